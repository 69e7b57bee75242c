"""Coefficients as text: OEIS b-files, CSV, JSON, LaTeX and plain lists."""

import json
import re
from os import PathLike
from pathlib import Path
from typing import Any

from astragal.base.errors import Ambiguous, InputError, located, shortened
from astragal.files.cells import cell_value, decimal_mark, is_in_thousands, is_number
from astragal.files.records import starts_a_comment
from astragal.files.tabular import NoHeader, Sheet, read_sheet
from astragal.files.text import read_text
from astragal.numbers.literals import as_rational
from astragal.numbers.number import Number, whole
from astragal.numbers.standings import STANDINGS, weakened
from astragal.numbers.typed import typing_of
from astragal.series.graph import has_z, modulus_of, shift_of
from astragal.series.series import Series

FORMATS = ("list", "bfile", "csv", "json", "latex")
_PAIR = re.compile(r"-?[0-9]+\s+[+-]?[0-9]+(?:/[0-9]+)?")

_OPENING = re.compile(r"from q\^\(?(-?[0-9]{1,9})\)?:")
_INDEX_NAMES = ("n", "k", "i", "index", "$n$", "power", "exponent", "degree")


def written(series: Series, terms: int, form: str) -> str:
    """Write the coefficients below q^terms. Those of negative powers come too, so that none is lost."""
    if form == "latex":
        return series.latex(terms)
    start = min(int(shift_of(series).floor()), 0)
    values = [repr(c) if isinstance(c, Series) else str(as_rational(c)) for c in series[start:terms]]
    while start < 0 and values[0] == "0":
        start, values = start + 1, values[1:]
    if form == "json":
        record = {"standing": series.standing, "start": start, "coefficients": values}
        return json.dumps(record | {"modulus": modulus_of(series)} if modulus_of(series) else record)
    if form == "csv":
        return "\n".join(["n,coefficient", *(f"{n},{value}" for n, value in enumerate(values, start))])
    comments = [] if series.standing == "exact" else [f"# {series.standing}, not proved"]
    if form == "list":
        opening = f"from q^{start}: " if start < 0 else ""
        return "\n".join([opening + ", ".join(values), *comments])
    if has_z(series):
        raise InputError("a b-file holds integers, and this series has z in it; use --format csv")
    if any("/" in value for value in values):
        raise InputError("a b-file holds integers, and this series has fractions; use --format csv")
    return "\n".join([*comments, *(f"{n} {value}" for n, value in enumerate(values, start))])


def read_sequence(path: str | PathLike[str], column: str | None = None) -> Series:
    """Read coefficients from a b-file, a CSV column, a list with commas, or the JSON that `astragal series` writes.

    The series is known only as far as the file goes.
    """
    text = read_text(Path(path))
    with located(str(path)):
        if re.match(r'\s*\{\s*"', text):
            return _from_json(text)
        remark = re.search(r"^# (\w+), not proved$", text, re.MULTILINE)
        series = _from_lines(text, column)
        return weakened(series, remark[1]) if remark and remark[1] in STANDINGS else series


def _from_lines(text: str, column: str | None) -> Series:
    lines = _without_comments(text)
    if not lines:
        raise InputError("the file has no coefficients")
    number, first = next(iter(lines.items()))
    if len(lines) == 1:
        _require_no_z(first.rpartition(":")[2])
    if column is None and (opening := _OPENING.match(first)):
        return _from_list(lines | {number: first[opening.end() :]}, int(opening[1]))
    if column is None and _is_b_file(list(lines.values())):
        return _indexed([(number, line.split()) for number, line in lines.items()])
    if column is None and _is_plain_list(list(lines.values())):
        _require_no_thousands(lines)
        return _from_list(lines, 0)
    return _from_table(text, column)


def _without_comments(text: str) -> dict[int, str]:
    """Return the lines that say something, by their numbers."""
    lines = {}
    for number, raw in enumerate(text.replace("−", "-").split("\n"), 1):
        is_a_failed_cell = re.match("#[A-Z]", raw) and not starts_a_comment(raw)
        if line := (raw if is_a_failed_cell else raw.partition("#")[0]).strip():
            lines[number] = line
    return lines


def _is_b_file(lines: list[str]) -> bool:
    has_header = re.fullmatch(r"[A-Za-z]\S*\t[A-Za-z].*", lines[0])
    pairs = [line for line in lines if _PAIR.fullmatch(line)]
    return not has_header and 2 * len(pairs) > len(lines)


def _is_plain_list(lines: list[str]) -> bool:
    commas = {line.count(",") for line in lines}
    firsts = [line.partition(",")[0] for line in lines]
    is_numbered = any(firsts == [str(n) for n in range(start, start + len(lines))] for start in (0, 1))
    is_a_grid = len(lines) > 1 and not lines[0].endswith(",") and len(commas) == 1 and 0 not in commas
    has_columns = is_a_grid and (commas == {1} or is_numbered)
    return not has_columns and not re.search("[A-Za-z;]", " ".join(lines))


def _require_no_thousands(lines: dict[int, str]) -> None:
    """In a list with one term to a line, 1,255 may be one term or two."""
    grouped = {number: line for number, line in lines.items() if "," in line}
    if 0 < len(grouped) < len(lines) and all(is_in_thousands(line.strip('"')) for line in grouped.values()):
        number, line = next(iter(grouped.items()))
        raise Ambiguous(
            f"line {number}: {line} may be one term or several; remove the commas, or put a space after each"
        )


def _from_list(lines: dict[int, str], start: int) -> Series:
    if len(re.findall(r"[\[({]", "".join(lines.values()))) > 1:
        raise InputError("this is a list of lists; save the coefficients alone, or as CSV")
    values = []
    for number, line in lines.items():
        with located(f"line {number}"):
            values += parse_list(line)
    return Series(values, start)


def parse_list(text: str) -> list[Any]:
    inside = text.strip(" ,[](){}.…\t")
    return [_coefficient(word) for word in re.split(r"\s*,\s*|\s+", inside)] if inside else []


def _require_no_z(text: str) -> None:
    if "z" in text and re.fullmatch("[-+*/^(), 0-9z]*", text):
        raise InputError("the coefficients have z in them, and a file is read only for numbers; give the expression")


def _coefficient(value: Any) -> Number:
    if isinstance(value, str):
        _require_no_z(value)
    number = cell_value(value) if isinstance(value, str) and "," not in value else value
    if typing := typing_of(number):
        raise InputError(
            f"'{shortened(typing.text)}' is not an integer or a fraction; a spreadsheet may have rounded it"
        )
    if not isinstance(number, int | Number):
        raise InputError(f"'{shortened('' if value is None else str(value))}' is not an integer or a fraction")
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
    try:
        sheet = read_sheet(text, is_used=lambda name: name == column and not is_number(name))
        names = sheet.header
    except NoHeader:
        sheet = read_sheet(text, header=0)
        names = [str(place) for place in range(1, len(sheet.header) + 1)]
    if not sheet.rows:
        raise InputError("the file has no coefficients")
    sheet.decimal = _decimal_mark(sheet)
    if (column is None and len(names) > 2) or (column is not None and column not in names) or not names:
        raise InputError(f"choose the column of the coefficients from {shortened(', '.join(names), 200)}")
    index = _index_column(names, column)
    chosen = next(i for i in range(len(names)) if i != index) if column is None else names.index(column)
    places = range(len(sheet.rows)) if index is None else sheet.values(index)
    return _indexed([(row.number, [n, c]) for row, n, c in zip(sheet.rows, places, sheet.values(chosen))])


def _index_column(names: list[str], column: str | None) -> int | None:
    """It has a name such as n; or it is the first of two, unless that one holds the coefficients."""
    if len(names) == 1:
        return None
    for i, name in enumerate(names):
        if name != column and name.lower() in _INDEX_NAMES:
            return i
    if len(names) > 2 or names[0] == column:
        return None
    return 1 if column is None and names[0].lower().startswith("coef") else 0


def _decimal_mark(sheet: Sheet) -> str:
    """A coefficient is no decimal, so 1,255 is in thousands; but semicolons go with decimal commas."""
    cells = ((line, cell) for line, cells in sheet.rows for cell in cells)
    try:
        return decimal_mark(cells, sheet.separator, "write the coefficients as plain digits") or "."
    except Ambiguous:
        if sheet.separator == ";":
            raise
        return "."


def _from_json(text: str) -> Series:
    document = _json_object(text)
    if "coefficients" not in document:
        raise InputError(f"the JSON of a series needs 'coefficients', and this has {shortened(', '.join(document))}")
    if not isinstance(document["coefficients"], list):
        raise InputError("'coefficients' must be a list")
    standing = document.get("standing", "exact")
    if standing not in STANDINGS:
        raise InputError(f"'standing' must be one of {', '.join(STANDINGS)}")
    values = [_json_number(c, f"item {k} of 'coefficients'") for k, c in enumerate(document["coefficients"], 1)]
    series = Series(values, whole(_json_number(document.get("start", "0"), "'start'"), "'start'"))
    if "modulus" in document:
        series = series.mod(whole(_json_number(document["modulus"], "'modulus'"), "'modulus'", 2))
    return weakened(series, standing)


def _json_object(text: str) -> dict[str, Any]:
    """Numbers stay as they were typed, so that they are read as any other cell is."""
    try:
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: this is not JSON: {error.msg}") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None


def _json_number(value: Any, place: str) -> Number:
    if isinstance(value, list | dict):
        raise InputError(f"{place} is a list or an object, not an integer or a fraction")
    if not isinstance(value, str):
        raise InputError(f"{place} is {json.dumps(value)}, not an integer or a fraction")
    with located(place):
        return _coefficient(value)
