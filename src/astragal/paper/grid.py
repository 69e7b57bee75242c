"""A table with its cells computed, ready for any format."""

from dataclasses import dataclass

from astragal.paper.content import Content
from astragal.present.cells import Cell


@dataclass(frozen=True, kw_only=True)
class Column(Content):
    header: Cell
    group: Cell | None  # a header above this column and its neighbours of the same group
    align: str  # "left", "center", "right", or "" to follow the cells
    wrap: str  # the share of the line that the column takes if its text wraps, or ""
    place: str
    siunitx: bool = False


@dataclass(frozen=True)
class Grid:
    caption: str
    label: str
    note: str
    size: str
    layout: str  # "float", "long" or "tabular"
    columns: list[Column]
    rows: list[list[Cell]]
    rules: set[int]  # the rows that start a new group
    has_marks: bool = True
    caption_latex: str = ""  # the author's own, in place of the text
    note_latex: str = ""

    def cells(self, index: int) -> list[Cell]:
        return [row[index] for row in self.rows]

    def alignment(self, index: int) -> str:
        if self.columns[index].align:
            return self.columns[index].align
        kinds = {cell.kind for cell in self.cells(index)} - {"missing"}
        if kinds == {"words"}:
            return "left"
        return "right" if kinds == {"decimal"} else "center"

    def groups(self) -> list[tuple[Cell | None, int, int]]:
        """Return each run of columns under one upper header, as (header, first, count); none if no column has one."""
        runs: list[tuple[Cell | None, int, int]] = []
        for index, column in enumerate(self.columns):
            if runs and column.group and runs[-1][0] == column.group:
                runs[-1] = column.group, runs[-1][1], runs[-1][2] + 1
            else:
                runs.append((column.group, index, 1))
        return runs if any(group for group, _, _ in runs) else []
