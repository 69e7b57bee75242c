"""A computed table as Markdown and CSV, and the marks of standing that every format shares."""

import csv
import io
from collections.abc import Callable

from astragal.paper.table import Grid
from astragal.present.cells import Cell
from astragal.present.markup import to_csv, to_markdown

# Exact and enclosed entries are right in every digit and need no mark.
MARKS = {
    "assumed": ("a", "Assumed: exact, if no later term of a sum has a negative power of q."),
    "given": ("g", "Given: from outside, and only as good as its source."),
    "numerical": ("n", "Numerical: stable as the precision rises, with no proved error bound."),
    "estimated": ("e", "Estimated by simulation."),
    "conjectured": ("c", "Conjectured from a fit or a pattern."),
}


def marks_used(grid: Grid) -> list[tuple[str, str]]:
    standings = {cell.standing for row in grid.rows for cell in row}
    return [mark for standing, mark in MARKS.items() if standing in standings]


def _full_headers(grid: Grid, written: Callable[[Cell], str]) -> list[str]:
    """Formats with one row of headers put the upper header in front of the lower."""
    pairs = [(column.group, column.header) for column in grid.columns]
    return [": ".join(written(cell) for cell in pair if cell and cell.text) for pair in pairs]


def markdown_table(grid: Grid) -> str:
    def shown(cell: Cell) -> str:
        text = f"**{to_markdown(cell.text)}**" if cell.bold else to_markdown(cell.text)
        return text + (f"<sup>{MARKS[cell.standing][0]}</sup>" if cell.standing in MARKS else "")

    rules = [{"left": ":--", "center": ":-:", "right": "--:"}[grid.alignment(i)] for i in range(len(grid.columns))]
    headers = _full_headers(grid, lambda cell: cell.text)
    rows = [list(map(to_markdown, headers)), rules, *(list(map(shown, row)) for row in grid.rows)]
    notes = [f"<sup>{mark}</sup> {meaning}" for mark, meaning in marks_used(grid)] + [to_markdown(grid.note)]
    blocks = [to_markdown(grid.caption), "\n".join(f"| {' | '.join(row)} |" for row in rows), *notes]
    return "\n\n".join(block for block in blocks if block) + "\n"


def csv_table(grid: Grid) -> str:
    rows = [
        [to_csv(cell.raw) if cell.kind in ("words", "list", "formula") else cell.raw for cell in row]
        for row in grid.rows
    ]
    headers = _full_headers(grid, lambda cell: cell.raw)
    return csv_text([list(map(to_csv, headers)), *rows])


def csv_text(rows: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
