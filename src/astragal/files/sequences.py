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
from astragal.numbers.standings import STANDINGS, weakened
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
        return json.dumps({"standing": series.standing, "start": start, "coefficients": values})
    if form == "csv":
        return "\n".join(["n,coefficient", *(f"{n},{value}" for n, value in enumerate(values, start))])
    comments = [] if series.standing == "exact" else [f"# {series.standing}, not proved"]
    if form == "list":
        opening = f"from q^{start}: " if start < 0 else ""
        return "\n".join([opening + ", ".join(values), *comments])
    if any("/" in value for value in values):
        raise InputError("a b-file holds integers, and this series has fractions; use --format csv")
    return "\n".join([*comments, *(f"{n} {value}" for n, value in enumerate(values, start))])


def read_sequence(path: str | PathLike[str], column: str | None = None) -> Series:
    """Read coefficients from a b-file, a CSV column, a list with commas, or the JSON that `astragal series` writes.

    The series is known only as far as the file goes.
    """
    text = read_text(Path(path))
    with located(str(path)):
        if text.lstrip().startswith('{"'):
            return _from_json(text)
        lines = _without_comments(text)
        if not lines:
            raise InputError("the file has no coefficients")
        if column is None and _is_b_file(list(lines.values())):
            return _indexed([(number, line.split()) for number, line in lines.items()])
        if column is None and _is_plain_list(list(lines.values())):
            return _from_list(lines)
        return _from_table(text, column)


def _without_comments(text: str) -> dict[int, str]:
    """Return the lines that say something, by their numbers."""
    lines = (raw.partition("#")[0].strip() for raw in text.replace("−", "-").split("\n"))
    return {number: line for number, line in enumerate(lines, 1) if line}


def _is_b_file(lines: list[str]) -> bool:
    has_header = re.fullmatch(r"[A-Za-z]\S*\t[A-Za-z].*", lines[0])
    pairs = [line for line in lines if _PAIR.fullmatch(line)]
    return not has_header and 2 * len(pairs) > len(lines)


def _is_plain_list(lines: list[str]) -> bool:
    has_two_columns = len(lines) > 1 and not lines[0].endswith(",") and all(line.count(",") == 1 for line in lines)
    return not has_two_columns and not re.search("[A-Za-z;]", " ".join(lines))


def _from_list(lines: dict[int, str]) -> Series:
    values = []
    for number, line in lines.items():
        with located(f"line {number}"):
            values += parse_list(line)
    return Series(values)


def parse_list(text: str) -> list[Any]:
    inside = text.strip(" ,[](){}.…\t")
    return [_coefficient(word) for word in re.split(r"\s*,\s*|\s+", inside)] if inside else []


def _coefficient(value: Any) -> Number:
    number = cell_value(value) if isinstance(value, str) and "," not in value else value
    if not isinstance(number, int | Number) or Number(number).standing != "exact":
        hint = "; a spreadsheet may have rounded it" if isinstance(number, Number) else ""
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
    names = header or [str(i) for i in range(1, len(body[0].cells) + 1)]
    mark = decimal_mark(body, separator)
    if (column is None and len(names) > 2) or (column is not None and column not in names):
        raise InputError(f"choose the column of the coefficients from {shortened(', '.join(names), 200)}")
    chosen = len(names) - 1 if column is None else names.index(column)
    has_index = chosen > 0 and (len(names) == 2 or names[0].lower() in ("n", "k", "i", "index", "$n$"))
    pairs = []
    for i, (number, cells) in enumerate(body):
        index = cell_value(cells[0], mark) if has_index else i
        pairs.append((number, [index, cell_value(cells[chosen], mark)]))
    return _indexed(pairs)


def _from_json(text: str) -> Series:
    try:
        document = json.loads(text, parse_int=str)
        series = Series([_coefficient(c) for c in document["coefficients"]], document.get("start", 0))
        return weakened(series, document["standing"]) if document.get("standing") in STANDINGS else series
    except (json.JSONDecodeError, KeyError, TypeError, RecursionError):
        raise InputError("this is not the JSON of a series: it needs a list of 'coefficients'") from None
