"""A table: from its description to its cells."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from astragal.base.errors import InputError, Undecided, located, shortened
from astragal.base.limits import TABLE_CELLS
from astragal.base.progress import track
from astragal.language.evaluator import Names, extended
from astragal.numbers.number import Number
from astragal.numbers.records import Conjecture, Estimate
from astragal.paper.cells import STYLE_KEYS, Cell, Style, words
from astragal.paper.markup import to_latex
from astragal.paper.rows import ROW_KEYS, describe_scope, row_scopes
from astragal.paper.spec import Entry, Formula

TABLE_KEYS = (
    "name",
    "caption",
    "label",
    "note",
    *ROW_KEYS,
    "columns",
    "group",
    "missing",
    "float",
    "long",
    "size",
)
_COLUMN_KEYS = ("header", "value", "group", "for", "error", "error_style", "align", "wrap", "best", *STYLE_KEYS)
_SIZES = ("normalsize", "small", "footnotesize", "scriptsize")
_LONG_ROWS = 45  # more rows than this do not fit a page


@dataclass(frozen=True)
class Column:
    header: Cell
    group: Cell | None  # a header above this column and its neighbours of the same group
    align: str  # "left", "center", "right", or "" to follow the cells
    wrap: str  # the share of the line that the column takes if its text wraps, or ""
    best: str  # "max" or "min" if the column competes for bold, or ""
    style: Style
    formula: Formula
    error: Formula | None
    scope: dict[str, Any]
    place: str


@dataclass(frozen=True)
class Grid:
    """A table with its cells computed, ready for any format."""

    caption: str
    label: str
    note: str
    size: str
    layout: str  # "float", "long" or "tabular"
    columns: list[Column]
    rows: list[list[Cell]]
    rules: set[int]  # the rows that start a new group

    def alignment(self, index: int) -> str:
        kinds = {row[index].kind for row in self.rows} - {"missing"}
        return self.columns[index].align or (
            "left" if kinds == {"words"} else "right" if kinds == {"decimal"} else "center"
        )

    def groups(self) -> list[tuple[Cell | None, int, int]]:
        """Return each run of columns under one upper header, as (header, first, count); none if no column has one."""
        runs: list[tuple[Cell | None, int, int]] = []
        for index, column in enumerate(self.columns):
            if runs and column.group and runs[-1][0] == column.group:
                runs[-1] = column.group, runs[-1][1], runs[-1][2] + 1
            else:
                runs.append((column.group, index, 1))
        return runs if any(group for group, _, _ in runs) else []


def compute_table(entry: Entry, names: Names, folder: Path) -> Grid:
    columns, scopes = _columns(entry, names), row_scopes(entry, names, folder)
    TABLE_CELLS.require(len(scopes) * len(columns))
    group = entry.formula("group") if "group" in entry else None
    rows, groups = [], []
    for number, scope in enumerate(track(scopes, f"table {entry.get('name', str, '')}"), 1):
        with located(f"row {number}" + f" ({describe_scope(scope)})" * bool(scope)):
            rows.append(_row(columns, extended(names, scope)))
            groups.append(group and group(extended(names, scope)))
    caption, note = entry.get("caption", str, ""), entry.get("note", str, "")
    to_latex(caption + " " + note)  # a character that pdflatex lacks is reported here, with its table
    layout = "long" if entry.get("long", bool, len(rows) > _LONG_ROWS and "float" not in entry) else "float"
    return Grid(
        caption,
        label_of(entry, "tab"),
        note,
        entry.choice("size", _SIZES, "normalsize"),
        layout if entry.get("float", bool, True) or layout == "long" else "tabular",
        columns,
        rows,
        {i for i in range(1, len(rows)) if groups[i] != groups[i - 1]},
    )


def label_of(entry: Entry, prefix: str) -> str:
    label = entry.get("label", str, f"{prefix}:{entry.get('name', str)}" if "name" in entry else "")
    if not all(c.isascii() and (c.isalnum() or c in ":._-") for c in label):
        raise InputError("a label has only letters, digits and : . _ -")
    return label


def _columns(table: Entry, names: Names) -> list[Column]:
    table.require("columns")
    columns = []
    for number, keys in enumerate(table.get("columns", list), 1):
        header = keys.get("header") if isinstance(keys, dict) else None
        with located(place := f"column {number}" + (f" ('{shortened(header)}')" if isinstance(header, str) else "")):
            entry = Entry(keys, _COLUMN_KEYS)
            formula, title = entry.formula("value"), words(entry.get("header", str, ""))
            column = Column(
                title if "header" in entry else words(str(formula.source)),
                words(entry.get("group", str)) if "group" in entry else None,
                entry.choice("align", ("left", "center", "right"), ""),
                _wrap(entry),
                entry.choice("best", ("max", "min"), ""),
                Style.read(entry, missing=table.get("missing", str, Style.missing)),
                formula,
                entry.formula("error") if "error" in entry else None,
                {},
                place,
            )
            if "for" not in entry:
                columns.append(column)
                continue
            # One column for each value, under the header: a two-way grid.
            for scope in entry.scopes("for", names):
                values = list(scope.values())
                own = Style().cell(values[0] if len(values) == 1 else values)
                above = title if title.text else column.group
                columns.append(
                    replace(column, header=own, group=above, scope=scope, place=f"{place}, {describe_scope(scope)}")
                )
    if not columns:
        raise InputError("the table has no columns")
    return columns


def _wrap(entry: Entry) -> str:
    if "wrap" not in entry:
        return ""
    if not 0 < (share := Number(entry.keys["wrap"])) <= 1:
        raise InputError("'wrap' is a share of the line, above 0 and at most 1")
    return share.places(3)


def _row(columns: list[Column], names: Names) -> list[Cell]:
    values, cells = [], []
    for column in columns:
        with located(column.place):
            values.append(column.formula(extended(names, column.scope)))
            error = column.error and column.error(extended(names, column.scope))
            cells.append(column.style.cell(values[-1], error))
    for best, side in (("max", 1), ("min", -1)):
        rivals = {
            i: side * Number(float(values[i]) if isinstance(values[i], Estimate | Conjecture) else values[i])
            for i, c in enumerate(columns)
            if c.best == best and values[i] is not None
        }
        for i, value in rivals.items():
            if not any(_beats(other, value) for other in rivals.values()):
                cells[i] = replace(cells[i], bold=True)
    return cells


def _beats(x: Number, y: Number) -> bool:
    try:
        return x > y
    except Undecided:  # entries that cannot be told apart share the honour
        return False
