"""CSV as spreadsheets save it: any of four separators, decimal commas, titles, blank rows and empty columns."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import Any

from astragal.base.errors import InputError, located, shortened
from astragal.files.text import read_text
from astragal.numbers.literals import read_decimal, read_rational
from astragal.numbers.number import Number
from astragal.numbers.printed import given

Row = tuple[int, list[str]]  # a line's number, and its cells

_SEPARATORS = "\t;,|"
_NUMBER = re.compile(r"[+-]?(?=[.,]?[0-9])[0-9.,]+(?:[eE][+-]?[0-9]+)?%?")
_SPACE_IN_NUMBER = re.compile(r"(?<=[0-9])[ '’\xa0\u2009\u202f](?=[0-9]{3}(?![0-9]))|(?<=[0-9])\s+(?=%$)")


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


def split_rows(text: str) -> tuple[list[Row], str]:
    """Return the rows that are not blank, and the separator: the one that splits the most rows alike."""
    named = re.match(r'"?sep=(.)"?\n', text)
    text = "\n" + text[named.end() :] if named else text
    readings = [(_split(text, s), s) for s in (named[1] if named else _SEPARATORS)]

    def score(reading: tuple[list[Row], str]) -> int:
        widths = Counter(len(cells) for _, cells in reading[0])
        best = max((count for width, count in widths.items() if width > 1), default=0)
        # One column of decimal commas splits at every line but its header.
        single = reading[1] == "," and reading[0] and len(reading[0][0][1]) == 1 and set(widths) <= {1, 2}
        return 0 if single and all(_NUMBER.fullmatch(",".join(cells)) for _, cells in reading[0][1:]) else best

    return max(readings, key=score)


def _split(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    return [
        (line, cells)
        for line, cells in rows
        if any(cells) and not (cells[0].startswith(("#", "```")) and len(cells[0]) > 1 and not any(cells[1:]))
    ]


def header_and_body(rows: list[Row]) -> tuple[list[str] | None, list[Row]]:
    """Drop titles above the table and columns that are empty. The header is None if the table starts with numbers."""
    if not rows:
        raise InputError("the file has no rows")
    filled = [sum(map(bool, cells)) for _, cells in rows]
    numeric = [any(_NUMBER.fullmatch(_cleaned(cell)) for cell in cells) for _, cells in rows]
    usual = Counter(filled).most_common(1)[0][0]
    first = next(
        i
        for i, count in enumerate(filled)
        if count >= usual or (count > 1 and count == usual - 1 and numeric[min(i + 1, len(rows) - 1)])
    )
    if any(numeric[first:]):  # of several rows of words above the numbers, the last is the header
        while (
            not numeric[first]
            and not numeric[first + 1]
            and filled[first + 1] >= filled[first]
            and (usual == 1 or filled[first] < filled[first + 1])
        ):
            first += 1
    rows = rows[first:]
    width = len(rows[0][1])
    for line, cells in rows:
        if any(cells[width:]):
            raise InputError(
                f"line {line} has {len(cells)} cells and the header has {width}; quote a cell that holds the separator"
            )
        cells += [""] * (width - len(cells))
    used = [i for i in range(width) if any(cells[i] for _, cells in rows)]
    rows = [(line, [cells[i] for i in used]) for line, cells in rows]
    if all(_NUMBER.fullmatch(_cleaned(cell)) for cell in rows[0][1]):
        return None, rows
    header = [name or f"column{i}" for i, name in enumerate(rows[0][1], 1)]
    return header, [row for row in rows[1:] if row[1] != rows[0][1]]


def _cleaned(cell: str) -> str:
    return _SPACE_IN_NUMBER.sub("", cell.replace("−", "-"))


def _grouped_by(mark: str, number: str) -> bool:
    other = re.escape("," if mark == "." else ".")
    return bool(re.fullmatch(rf"[+-]?[1-9][0-9]{{0,2}}(?:{re.escape(mark)}[0-9]{{3}})+(?:{other}[0-9]*)?%?", number))


def _reads_with(decimal: str, number: str) -> bool:
    group = "," if decimal == "." else "."
    return number.count(decimal) <= 1 and (group not in number or _grouped_by(group, number))


def decimal_mark(body: list[Row], separator: str) -> str:
    numbers = [(line, n) for line, cells in body for cell in cells if _NUMBER.fullmatch(n := _cleaned(cell))]
    telling = {
        d: next(((line, n) for line, n in numbers if _reads_with(d, n) and not _reads_with(o, n)), None)
        for d, o in (".,", ",.")
    }
    point, comma = telling["."], telling[","]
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
