"""The rows of a data file that are read as data, but may be none: units, totals and comments."""

import re

from astragal.files.cells import is_number
from astragal.files.records import Line
from astragal.numbers.typed import stands_for_no_number

_SAMPLE = 50  # rows, which show what a column holds
_TOTAL = re.compile(r"(grand |sub)?totals?|sum|summe|gesamt|mean|average|avg\.?|overall|all|Σ|∑", re.IGNORECASE)


def doubtful_rows(rows: list[Line]) -> dict[int, str]:
    """Return the doubts by the index of their row."""
    doubts = {}
    if len(rows) > 1 and _starts_with_units(rows):
        doubts[0] = "looks like units or a second header"
    last = next((i for i in reversed(range(len(rows))) if any(map(is_number, rows[i].cells))), 0)
    if last > 1 and _ends_with_totals(rows[: last + 1]):
        doubts[last] = "looks like totals"
    comment = next((i for i, row in enumerate(rows) if row.cells[0].startswith("# ")), None)
    if comment is not None:
        doubts[comment] = "looks like a comment"
    return doubts


def _starts_with_units(rows: list[Line]) -> bool:
    first, *others = (row.cells for row in rows[:_SAMPLE])
    if any(map(is_number, first)):
        return False
    return any(_is_word(cell) and _are_numbers(below) for cell, *below in zip(first, *others))


def _ends_with_totals(rows: list[Line]) -> bool:
    last = rows[-1].cells
    if any(_TOTAL.fullmatch(cell.rstrip(":")) for cell in last):
        return not any(_TOTAL.fullmatch(cell) for row in rows[:-1] for cell in row.cells)
    above = [[row.cells[column] for row in rows[:-1]] for column in range(len(last))]
    lacks_its_label = not is_number(last[0]) and (_are_numbers(above[0]) or not last[0])
    return lacks_its_label and any(_is_sum(total, cells) for total, cells in zip(last, above))


def _is_word(cell: str) -> bool:
    return bool(cell) and not is_number(cell) and not stands_for_no_number(cell)


def _are_numbers(cells: list[str]) -> bool:
    return any(map(is_number, cells)) and not any(map(_is_word, cells))


def _is_sum(total: str, cells: list[str]) -> bool:
    try:
        *parts, whole = (float(cell.replace(",", ".")) for cell in (*cells, total))
    except ValueError:
        return False
    return whole != 0 and abs(sum(parts) - whole) <= 1e-3 * abs(whole)
