"""A computed table as Markdown and CSV, and the marks of standing that every format shares."""

import csv
import io
from collections.abc import Callable
from typing import NamedTuple

from astragal.paper.grid import Grid
from astragal.present.cells import Cell
from astragal.present.markup import to_csv, to_markdown


class Mark(NamedTuple):
    symbol: str
    latex: str
    meaning: str


# Exact and enclosed entries are right in every digit and need no mark. A mark is like no letter or digit, and stands
# on the line after a space, so that it cannot be taken for an exponent or a unit.
MARKS = {
    "numerical": Mark("†", r"\dagger", "Numerical: stable as the precision rises, with no proved error bound."),
    "given": Mark("‡", r"\ddagger", "Given: from outside, and only as good as its source."),
    "estimated": Mark("◇", r"\diamond", "Estimated by simulation."),
    "conjectured": Mark("☆", r"\star", "Conjectured from a fit or a pattern."),
    "assumed": Mark(
        "♯",
        r"\sharp",
        "Assumed: right, if every later term of a sum exists, with no negative power of q, "
        "and a generating function is one of chances.",
    ),
}
_MARKDOWN_RULES = {"left": ":--", "center": ":-:", "right": "--:"}


def mark_of(grid: Grid, cell: Cell) -> Mark | None:
    return MARKS.get(cell.standing) if grid.has_marks else None


def marks_used(grid: Grid) -> list[Mark]:
    used = {mark_of(grid, cell) for row in grid.rows for cell in row}
    return [mark for mark in MARKS.values() if mark in used]


def _full_headers(grid: Grid, written: Callable[[Cell], str]) -> list[str]:
    """Formats with one row of headers put the upper header in front of the lower."""
    pairs = [(column.group, column.header) for column in grid.columns]
    return [": ".join(written(cell) for cell in pair if cell and cell.text) for pair in pairs]


def markdown_table(grid: Grid) -> str:
    def shown(cell: Cell) -> str:
        text = f"**{to_markdown(cell.text)}**" if cell.bold else to_markdown(cell.text)
        return f"{text} {mark.symbol}" if (mark := mark_of(grid, cell)) else text

    rules = [_MARKDOWN_RULES[grid.alignment(i)] for i in range(len(grid.columns))]
    headers = _full_headers(grid, lambda cell: cell.text)
    rows = [list(map(to_markdown, headers)), rules, *(list(map(shown, row)) for row in grid.rows)]
    notes = [f"{mark.symbol} {mark.meaning}" for mark in marks_used(grid)] + [to_markdown(grid.note)]
    blocks = [to_markdown(grid.caption), "\n".join(f"| {' | '.join(row)} |" for row in rows), *notes]
    return "\n\n".join(block for block in blocks if block) + "\n"


def csv_table(grid: Grid) -> str:
    def written(cell: Cell) -> str:
        return to_csv(cell.raw) if cell.kind in ("words", "list", "formula") else cell.raw

    rows = [list(map(written, row)) for row in grid.rows]
    headers = _full_headers(grid, lambda cell: cell.raw)
    return csv_text([list(map(to_csv, headers)), *rows])


def csv_text(rows: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
