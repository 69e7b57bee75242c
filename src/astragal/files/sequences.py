"""Coefficients as text: OEIS b-files, CSV, JSON, LaTeX and plain lists."""

import json
import re
from os import PathLike
from pathlib import Path
from typing import Any

from astragal.base.errors import InputError, located, shortened
from astragal.files.tabular import cell_value, decimal_mark, header_and_body, split_rows
from astragal.files.text import read_text
from astragal.numbers.literals import as_rational
from astragal.numbers.number import Number, whole
from astragal.series.graph import shift_of
from astragal.series.series import Series

FORMATS = ("list", "bfile", "csv", "json", "latex")
_PAIR = re.compile(r"-?[0-9]+\s+[+-]?[0-9]+(?:/[0-9]+)?")


def written(series: Series, terms: int, form: str) -> str:
    """Write the coefficients below q^terms. Those of negative powers come too, so that none is lost."""
    if form == "latex":
        return series.latex(terms)
    start = min(int(shift_of(series).floor()), 0)
    values = [str(as_rational(c)) for c in series[start:terms]]
    while start < 0 and values[0] == "0":
        start, values = start + 1, values[1:]
    if form == "json":
        return json.dumps({"standing": "exact", "start": start, "coefficients": values})
    if form == "list":
        return f"from q^{start}: " * (start < 0) + ", ".join(values)
    if form == "bfile" and any("/" in value for value in values):
        raise InputError("a b-file holds integers, and this series has fractions; use --format csv")
    lines = [f"{n}{' ' if form == 'bfile' else ','}{value}" for n, value in enumerate(values, start)]
    return "\n".join(["n,coefficient"] * (form == "csv") + lines)


def read_sequence(path: str | PathLike[str], column: str | None = None) -> Series:
    """Read coefficients from a b-file, a CSV column, a list with commas, or the JSON that `astragal series` writes.

    The series is known only as far as the file goes.
    """
    text = read_text(Path(path))
    with located(str(path)):
        if text.lstrip().startswith('{"'):
            return _from_json(text)
        lines = [
            (n, line)
            for n, raw in enumerate(text.replace("−", "-").split("\n"), 1)
            if (line := raw.split("#")[0].strip())
        ]
        if not lines:
            raise InputError("the file has no coefficients")
        headed = re.fullmatch(r"[A-Za-z]\S*\t[A-Za-z].*", lines[0][1])
        if column is None and not headed and sum(bool(_PAIR.fullmatch(line)) for _, line in lines) * 2 > len(lines):
            return _indexed([(n, line.split()) for n, line in lines])
        widths = {line.count(",") for _, line in lines}
        if (
            column is None
            and not re.search("[A-Za-z;]", " ".join(line for _, line in lines))
            and (widths != {1} or lines[0][1].endswith(",") or len(lines) == 1)
        ):
            values = []
            for n, line in lines:
                with located(f"line {n}"):
                    values += parse_list(line)
            return Series(values)
        return _from_table(text, column)


def parse_list(text: str) -> list[Any]:
    return [
        _coefficient(word)
        for word in re.split(r"\s*,\s*|\s+", text.strip(" ,[](){}.…\t"))
        if word or text.strip(" ,[](){}.…\t")
    ]


def _coefficient(value: Any) -> Number:
    number = cell_value(value) if isinstance(value, str) and "," not in value else value
    if not isinstance(number, int | Number) or Number(number).standing != "exact":
        hint = "; a spreadsheet may have rounded it" * isinstance(number, Number)
        raise InputError(f"'{shortened('' if value is None else str(value))}' is not an integer or a fraction{hint}")
    return Number(number)


def _indexed(rows: list[tuple[int, list[Any]]]) -> Series:
    start, values = 0, list[Number]()
    for line, cells in rows:
        with located(f"line {line}"):
            if len(cells) != 2:
                raise InputError("expected an index and a value")
            index = whole(_coefficient(cells[0]), "the index")
            start = start if values else index
            if index != start + len(values):
                raise InputError(f"the index is {index}, where {start + len(values)} should come")
            values.append(_coefficient(cells[1]))
    return Series(values, start)


def _from_table(text: str, column: str | None) -> Series:
    rows, separator = split_rows(text)
    header, body = header_and_body(rows)
    names, mark = header or [str(i) for i in range(1, len(body[0][1]) + 1)], decimal_mark(body, separator)
    if (column is None and len(names) > 2) or (column is not None and column not in names):
        raise InputError(f"choose the column of the coefficients from {shortened(', '.join(names), 200)}")
    chosen = len(names) - 1 if column is None else names.index(column)
    has_index = chosen > 0 and (len(names) == 2 or names[0].lower() in ("n", "k", "i", "index", "$n$"))
    return _indexed(
        [
            (line, [cell_value(cells[0], mark) if has_index else i, cell_value(cells[chosen], mark)])
            for i, (line, cells) in enumerate(body)
        ]
    )


def _from_json(text: str) -> Series:
    try:
        document = json.loads(text, parse_int=str)
        return Series([_coefficient(c) for c in document["coefficients"]], document.get("start", 0))
    except (json.JSONDecodeError, KeyError, TypeError, RecursionError):
        raise InputError("this is not the JSON of a series: it needs a list of 'coefficients'") from None
