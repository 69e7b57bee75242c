"""Where the rows of a table, a figure or a macro come from: variables that range, rows written inline, or a data file."""

import inspect
import math
import re
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from astragal.base.errors import AstragalError, InputError, located, placed, shortened
from astragal.files.cells import cell_value
from astragal.files.doubts import doubtful_rows
from astragal.files.tabular import Sheet, read_sheet
from astragal.files.text import read_text
from astragal.language.evaluator import Names, extended
from astragal.numbers.number import Number, describe
from astragal.numbers.typed import typed_decimal, typing_of
from astragal.paper.data import Data, DataRow, variables_for
from astragal.paper.spec import Entry, Setting, Typed

DATA_KEYS = ("data", "decimal", "separator", "header", "encoding")
ROW_KEYS = ("rows", *DATA_KEYS, "where")
_FORMULA_KEYS = ("value", "error", "formula", "where", "group", "x", "y")
_LISTED_LINES = 5


class Remarks(NamedTuple):
    """What a build has to say beside its files."""

    accounts: tuple[str, ...] = ()  # of what was read from each file
    warnings: tuple[str, ...] = ()

    def warning(self, *more: str) -> "Remarks":
        return self._replace(warnings=(*self.warnings, *more))

    def warn(self) -> None:
        """Pass the warnings on to a Python caller."""
        for text in self.warnings:
            warnings.warn(text, stacklevel=3)


def read_rows(
    entry: Entry, setting: Setting, as_text: Collection[str] = (), meaning: Callable[[Any], Any] = lambda value: value
) -> tuple[list[Names], Remarks]:
    """Return the variables of each row that passes `where`.

    `as_text` names the columns that are shown as typed. `meaning` turns a cell's value into its variable's.
    """
    inline = next((entry.keys[key] for key in ("rows", "data") if isinstance(entry.keys.get(key), list)), None)
    if "rows" in entry and "data" in entry:
        raise InputError("give 'rows' or 'data', not both")
    remarks = Remarks()
    if inline is not None:
        scopes = kept_rows(entry, _inline(inline, meaning), setting.names)
    elif "data" in entry:
        scopes, remarks = _from_file(entry, setting.names, setting.folder / entry.get("data", str), as_text, meaning)
    else:
        scopes = entry.scopes("rows", setting.names)
    if not scopes:
        raise InputError("there are no rows that 'where' keeps" if "where" in entry else "there are no rows")
    return scopes, remarks


def kept_rows(entry: Entry, data: Data, names: Names) -> list[Any]:
    if "where" not in entry:
        return data.rows()
    condition, kept = entry.formula("where"), []
    for number, row in enumerate(data.rows(), 1):
        try:
            if condition(extended(names, row)):
                kept.append(row)
        except AstragalError as error:
            raise placed_in_row(placed(error, "where"), number, row) from error.__cause__
    return kept


def _inline(rows: list[Any], meaning: Callable[[Any], Any]) -> Data:
    keys = {key: None for row in rows if isinstance(row, dict) for key in row}
    for number, row in enumerate(rows, 1):
        with located(f"row {number}"):
            Entry(row, keys)
    return Data(
        list(keys),
        len(rows),
        values=lambda header: [_inline_value(row.get(header)) for row in rows],
        text=lambda header, index: _inline_text(rows[index].get(header)),
        meaning=meaning,
    )


def _inline_value(value: Any) -> Any:
    if not isinstance(value, Typed | float | Decimal):
        return value
    if re.fullmatch("[+-]?(nan|inf.*)", str(value), re.IGNORECASE):
        return None if math.isnan(float(value)) else Number(float(value))
    return typed_decimal(str(value), value) if isinstance(value, float) else cell_value(str(value))


def _inline_text(value: Any) -> str | None:
    return str(value) if isinstance(value, str | float | Decimal) else None


def _from_file(
    entry: Entry, names: Names, path: Path, as_text: Collection[str], meaning: Callable[[Any], Any]
) -> tuple[list[Any], Remarks]:
    text = read_text(path, entry.get("encoding", str))
    with located(str(path)):
        words = set(_words(entry.keys))
        sheet = read_sheet(text, _header(entry), decimal_of(entry), _separator(entry), partial(_is_among, words))
        _require_a_used_column(sheet, words, names)
    sheet.text_columns = frozenset(header for header in sheet.header if _is_among(as_text, header))
    columns = {header: column for column, header in enumerate(sheet.header)}

    def values(header: str) -> list[Any]:
        with located(str(path)):
            return sheet.values(columns[header])

    def typed(header: str, index: int) -> str:
        return sheet.rows[index].cells[columns[header]]

    data = Data(sheet.header, len(sheet.rows), values, typed, meaning)
    data.lines = [row.number for row in sheet.rows]
    kept = kept_rows(entry, data, names)
    doubts = doubtful_rows(sheet.rows)
    doubted = tuple(
        f"{path}: line {sheet.rows[row.index].number} {doubts[row.index]}, but is read as data; drop it with 'where'"
        for row in kept
        if row.index in doubts
    )
    return kept, Remarks((_account(path, sheet, len(kept)),), doubted)


def decimal_of(entry: Entry) -> str:
    return entry.choice("decimal", (".", ","), "")


def _header(entry: Entry) -> int | None:
    header = entry.keys.get("header")
    if header is not None and (not isinstance(header, int) or header < 0):
        raise InputError("'header' is the number of the header's line, or false")
    return None if header is None else int(header)


def _separator(entry: Entry) -> str:
    separator = entry.get("separator", str, "")
    if "separator" in entry and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError("'separator' is one character, such as a space")
    return separator


def _require_a_used_column(sheet: Sheet, words: set[str], names: Names) -> None:
    wants_a_column = "row" not in words and any(word not in names for word in words)
    if wants_a_column and not any(_is_among(words, header) for header in sheet.header):
        columns = shortened(", ".join(f"'{header}'" for header in sheet.header), 200)
        advice = "if they are misread, set 'header' or 'separator'"
        raise InputError(f"no formula names any of the columns {columns}; {advice}")


def _words(value: Any, is_formula: bool = False) -> Iterator[str]:
    """Yield the names and the quoted texts in the formulas of a table or a figure."""
    if isinstance(value, Mapping):
        for key, part in value.items():
            yield from _words(part, is_formula or key in (*_FORMULA_KEYS, "for"))
    elif isinstance(value, list):
        for part in value:
            yield from _words(part, is_formula)
    elif inspect.isfunction(value):
        yield from inspect.signature(value).parameters
        yield from (constant for constant in value.__code__.co_consts if isinstance(constant, str))
    elif is_formula and isinstance(value, str):
        yield from map("".join, re.findall(r""""([^"]*)"|'([^']*)'|\b([^\W\d]\w*)""", value))


def _is_among(words: Collection[str], header: str) -> bool:
    return any(name in words for name in (header, *variables_for(header)) if name)


def _account(path: Path, sheet: Sheet, kept: int) -> str:
    count = len(sheet.rows)
    parts = [f"read {count:,} {'row' if count == 1 else 'rows'} from {path}"]
    parts.append(f"the header is line {sheet.header_line}" if sheet.header_line else "there is no header")
    if lines := sheet.passed_over:
        listed = ", ".join(map(str, lines[:_LISTED_LINES]))
        if len(lines) > _LISTED_LINES:
            listed += f" and {len(lines) - _LISTED_LINES:,} more"
        parts.append(f"passed over {'line' if len(lines) == 1 else 'lines'} {listed}")
    if kept < count:
        parts.append(f"'where' keeps {kept:,}")
    return "; ".join(parts)


def placed_in_row(error: AstragalError, number: int, scope: Names) -> AstragalError:
    return placed(error, f"row {number} ({describe_scope(scope)})" if scope else f"row {number}")


def describe_scope(scope: Names) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, tuple | list):
            return f"({', '.join(map(shown, value))})"
        if typing := typing_of(value):
            return typing.text
        is_given = isinstance(value, Number) and value.standing == "given"
        return str(value) if is_given else describe(value)

    if isinstance(scope, DataRow):
        texts = {header: scope.text(header) for header in scope.data.headers}
        parts = [f"{header} = {shown(scope.cell(header)) if text is None else text}" for header, text in texts.items()]
    else:
        parts = [f"{name} = {shown(value)}" for name, value in scope.items() if not isinstance(value, dict)]
    return shortened(", ".join(parts))
