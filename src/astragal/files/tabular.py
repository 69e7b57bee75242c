"""CSV as spreadsheets save it: any of four separators, decimal commas, titles, blank rows and empty columns."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from astragal.base.errors import InputError, located, shortened
from astragal.files.text import read_text
from astragal.numbers.literals import read_decimal, read_rational
from astragal.numbers.number import Number
from astragal.numbers.printed import given

_SEPARATORS = "\t;,|"
_NUMBER = re.compile(r"[+-]?(?=[.,]?[0-9])[0-9.,]+(?:[eE][+-]?[0-9]+)?%?")
_SPACE_IN_NUMBER = re.compile(r"(?<=[0-9])[ '’\xa0\u2009\u202f](?=[0-9]{3}(?![0-9]))|(?<=[0-9])\s+(?=%$)")


class Line(NamedTuple):
    number: int
    cells: list[str]


def read_table(path: Path, decimal: str = "") -> list[dict[str, Any]]:
    """Return each row by its headers. Integers and fractions are exact, decimals are given, and an empty cell is None.

    `decimal` is the decimal mark, for a file whose own numbers do not settle it.
    """
    text = read_text(path)
    with located(str(path)):
        rows, separator = split_rows(text)
        header, body = header_and_body(rows)
        if header is None:
            raise InputError("there is no header row above the numbers")
        if repeated := [name for name, count in Counter(header).items() if count > 1]:
            raise InputError(f"two columns are headed '{shortened(repeated[0])}'")
        decimal = decimal or decimal_mark(body, separator)
        table = []
        for line, cells in body:
            with located(f"line {line}"):
                table.append({name: cell_value(cell, decimal) for name, cell in zip(header, cells)})
        return table


def split_rows(text: str) -> tuple[list[Line], str]:
    """Return the lines that are not blank, and the separator: the one that splits the most lines alike."""
    separators = _SEPARATORS
    if named := re.match(r'"?sep=(.)"?\n', text):
        text, separators = "\n" + text[named.end() :], named[1]
    readings = [(_split(text, separator), separator) for separator in separators]
    return max(readings, key=lambda reading: _alike(*reading))


def _alike(lines: list[Line], separator: str) -> int:
    """Count the lines that have the commonest number of cells, of two or more."""
    widths = Counter(len(line.cells) for line in lines)
    # One column of decimal commas splits at every line but its header.
    may_be_one_column = separator == "," and lines and len(lines[0].cells) == 1 and set(widths) <= {1, 2}
    if may_be_one_column and all(_NUMBER.fullmatch(",".join(line.cells)) for line in lines[1:]):
        return 0
    return max((count for width, count in widths.items() if width > 1), default=0)


def _split(text: str, separator: str) -> list[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        lines = [Line(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    return [line for line in lines if any(line.cells) and not _is_comment(line.cells)]


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(("#", "```")) and len(cells[0]) > 1 and not any(cells[1:])


def header_and_body(lines: list[Line]) -> tuple[list[str] | None, list[Line]]:
    """Drop titles above the table and columns that are empty. The header is None if the table starts with numbers."""
    if not lines:
        raise InputError("the file has no rows")
    lines = _without_empty_columns(lines[_count_titles(lines) :])
    first = lines[0].cells
    if all(map(_is_number, first)):
        return None, lines
    header = [name or f"column{i}" for i, name in enumerate(first, 1)]
    return header, [line for line in lines[1:] if line.cells != first]


def _count_titles(lines: list[Line]) -> int:
    filled = [sum(map(bool, line.cells)) for line in lines]
    has_number = [any(map(_is_number, line.cells)) for line in lines]
    usual = Counter(filled).most_common(1)[0][0]

    def may_be_header(i: int) -> bool:
        lacks_only_a_corner = filled[i] > 1 and filled[i] == usual - 1 and has_number[min(i + 1, len(lines) - 1)]
        return filled[i] >= usual or lacks_only_a_corner

    def is_above_header(i: int) -> bool:
        """Of several lines of words above the numbers, the last is the header."""
        if has_number[i] or has_number[i + 1]:
            return False
        return filled[i] < filled[i + 1] or (usual == 1 and filled[i] == filled[i + 1])

    first = next(filter(may_be_header, range(len(lines))))
    while any(has_number[first:]) and is_above_header(first):
        first += 1
    return first


def _without_empty_columns(lines: list[Line]) -> list[Line]:
    width = len(lines[0].cells)
    for number, cells in lines:
        if any(cells[width:]):
            advice = "quote a cell that holds the separator"
            raise InputError(f"line {number} has {len(cells)} cells and the header has {width}; {advice}")
        cells += [""] * (width - len(cells))
    used = [i for i in range(width) if any(line.cells[i] for line in lines)]
    return [Line(number, [cells[i] for i in used]) for number, cells in lines]


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(_cleaned(cell)) is not None


def _cleaned(cell: str) -> str:
    return _SPACE_IN_NUMBER.sub("", cell.replace("−", "-"))


def _grouped_by(mark: str, number: str) -> bool:
    other = re.escape("," if mark == "." else ".")
    return bool(re.fullmatch(rf"[+-]?[1-9][0-9]{{0,2}}(?:{re.escape(mark)}[0-9]{{3}})+(?:{other}[0-9]*)?%?", number))


def _reads_with(decimal: str, number: str) -> bool:
    group = "," if decimal == "." else "."
    return number.count(decimal) <= 1 and (group not in number or _grouped_by(group, number))


def decimal_mark(body: list[Line], separator: str) -> str:
    numbers = [(line, _cleaned(cell)) for line, cells in body for cell in cells if _is_number(cell)]

    def first_with_only(mark: str, other: str) -> tuple[int, str] | None:
        return next(((line, n) for line, n in numbers if _reads_with(mark, n) and not _reads_with(other, n)), None)

    point, comma = first_with_only(".", ","), first_with_only(",", ".")
    if point and comma:
        raise InputError(f"line {point[0]} has {point[1]} and line {comma[0]} has {comma[1]}: the decimal marks differ")
    if point or comma:
        return "." if point else ","
    for line, number in numbers:
        if ("," in number or ("." in number and separator == ";")) and _reads_with(".", number):
            raise InputError(f'line {line}: {number} may be a decimal or thousands; set decimal = "." or ","')
    return "."


def cell_value(cell: str, decimal: str = ".") -> Any:
    number = _cleaned(cell)
    if re.fullmatch(r"[+-]?[0-9]+/[1-9][0-9]*", number):
        return Number(read_rational(number))
    if (
        not _NUMBER.fullmatch(number)
        or re.match("0[0-9]", number)
        or not (_reads_with(".", number) or _reads_with(",", number))
    ):
        return cell or None  # 007 and 1.2.3 are labels
    if not _reads_with(decimal, number):
        raise InputError(f"{number} does not have '{decimal}' as its decimal mark")
    number = number.replace("," if decimal == "." else ".", "").replace(decimal, ".")
    if read_decimal(number.removesuffix("%")) is None:
        return cell
    return int(Number(number)) if re.fullmatch("[+-]?[0-9]+", number) else given(number)
