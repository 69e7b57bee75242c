"""An author's data as the variables of each row. A column is read when it is first used."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from astragal.base.errors import Ambiguous
from astragal.numbers.number import Number
from astragal.numbers.typed import typed_decimal, typing_of

_LONG = 10**20  # a longer integer keeps the ways of exact giants
_INFINITY = re.compile("[+-]?inf(inity)?", re.IGNORECASE | re.ASCII)


def variables_for(header: str) -> tuple[str, str]:
    """Return a header's variable, "Mean (s)" being Mean_s; and that as Python reads it, to which µ and μ are one."""
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFC", str(header))).strip("_")
    return name, unicodedata.normalize("NFKC", name)


class Data:
    def __init__(
        self,
        headers: list[str],
        count: int,
        values: Callable[[str], list[Any]],
        text: Callable[[str, int], str | None],
        meaning: Callable[[Any], Any],
    ) -> None:
        self.headers = headers
        self.text = text  # of a cell as it was typed, or None if it came as a value
        self.lines: Sequence[int] = range(1, count + 1)  # of the rows, in their file
        self.meaning = meaning  # of a cell that a formula uses
        self._count = count
        self._values = values
        self._columns: dict[str, tuple[list[Any], bool]] = {}
        spelled, normalised = defaultdict(list), defaultdict(list)
        for header in headers:
            name, normal = variables_for(header)
            spelled[name].append(header)
            normalised[normal].append(header)
        self.variables: dict[str, list[str]] = {**normalised, **spelled, **{h: [h] for h in headers if h in spelled}}

    def rows(self) -> list[DataRow]:
        return [DataRow(self, index) for index in range(self._count)]

    def column(self, header: str) -> tuple[list[Any], bool]:
        """Return its values, and whether it has decimals."""
        if header not in self._columns:
            values = self._values(header)
            if any(isinstance(x, int | Number) for x in values):
                values = [Number(float(x)) if isinstance(x, str) and _INFINITY.fullmatch(x) else x for x in values]
            has_decimals = any(map(typing_of, values))
            if has_decimals:  # a spreadsheet writes 1.0 as 1, which is then no more to be padded than its neighbours
                values = [typed_decimal(str(x), str(x)) if type(x) is int and abs(x) < _LONG else x for x in values]
            self._columns[header] = values, has_decimals
        return self._columns[header]

    def header_of(self, variable: str) -> str:
        first, *others = self.variables[variable]
        if others:
            raise Ambiguous(f"'{variable}' may be the column '{first}' or '{others[0]}'; write row[\"{first}\"]")
        return first


class DataRow(Mapping[str, Any]):
    """Each column by its variable, and `row`, which has each by its header."""

    __slots__ = ("data", "has_read_decimals", "index")

    def __init__(self, data: Data, index: int) -> None:
        self.data = data
        self.index = index
        self.has_read_decimals = False

    def cell(self, header: str) -> Any:
        values, has_decimals = self.data.column(header)
        self.has_read_decimals |= has_decimals
        return self.data.meaning(values[self.index])

    def text(self, header: str) -> str | None:
        return self.data.text(header, self.index)

    def __contains__(self, name: object) -> bool:
        return name in self.data.variables or name == "row"

    def __getitem__(self, name: str) -> Any:
        if name == "row" and name not in self.data.variables:
            return _ByHeader(self)
        return self.cell(self.data.header_of(name))

    def __iter__(self) -> Iterator[str]:
        return iter({"row": None} | self.data.variables)

    def __len__(self) -> int:
        return len({"row", *self.data.variables})


class _ByHeader(Mapping[str, Any]):
    def __init__(self, row: DataRow) -> None:
        self._row = row

    def __getitem__(self, header: str) -> Any:
        if header not in self._row.data.headers:
            raise KeyError(header)
        return self._row.cell(header)

    def __iter__(self) -> Iterator[str]:
        return iter(self._row.data.headers)

    def __len__(self) -> int:
        return len(self._row.data.headers)
