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
from astragal.numbers.standings import noting
from astragal.paper.rows import ROW_KEYS, describe_scope, row_scopes
from astragal.paper.spec import Entry, Formula
from astragal.paper.styles import STYLE_KEYS, read_style
from astragal.present import present, resting_on
from astragal.present.cells import Cell, Style, words
from astragal.present.markup import to_latex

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
    rests_on: frozenset[str] = frozenset()  # the unproved standings behind `scope`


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
        if self.columns[index].align:
            return self.columns[index].align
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


def compute_table(entry: Entry, names: Names, folder: Path) -> Grid:
    columns = _columns(entry, names)
    with noting() as standings:
        scopes = row_scopes(entry, names, folder)
    standings.discard("given")  # a table of data may choose its rows by that data
    TABLE_CELLS.require(len(scopes) * len(columns))
    group = entry.formula("group") if "group" in entry else None
    rows, groups = [], []
    for number, scope in enumerate(track(scopes, f"table {entry.get('name', str, '')}"), 1):
        with located(f"row {number} ({describe_scope(scope)})" if scope else f"row {number}"):
            rows.append(_row(columns, extended(names, scope), standings))
            groups.append(None if group is None else group(extended(names, scope)))
    caption, note = entry.get("caption", str, ""), entry.get("note", str, "")
    to_latex(caption + " " + note)  # a character that pdflatex lacks is reported here, with its table
    size = entry.choice("size", _SIZES, "normalsize")
    rules = {i for i in range(1, len(rows)) if groups[i] != groups[i - 1]}
    return Grid(caption, label_of(entry, "tab"), note, size, _layout(entry, len(rows)), columns, rows, rules)


def _layout(entry: Entry, rows: int) -> str:
    floats = entry.get("float", bool, True)
    if entry.get("long", bool, rows > _LONG_ROWS and "float" not in entry):
        return "long"
    return "float" if floats else "tabular"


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
        place = f"column {number} ('{shortened(header)}')" if isinstance(header, str) else f"column {number}"
        with located(place):
            entry = Entry(keys, _COLUMN_KEYS)
            column = _column(entry, Style(missing=table.get("missing", str, Style.missing)), place)
            columns += _spread(column, entry, names) if "for" in entry else [column]
    if not columns:
        raise InputError("the table has no columns")
    return columns


def _column(entry: Entry, style: Style, place: str) -> Column:
    formula = entry.formula("value")
    return Column(
        header=words(entry.get("header", str, str(formula.source))),
        group=words(entry.get("group", str)) if "group" in entry else None,
        align=entry.choice("align", ("left", "center", "right"), ""),
        wrap=_wrap(entry),
        best=entry.choice("best", ("max", "min"), ""),
        style=read_style(entry, style),
        formula=formula,
        error=entry.formula("error") if "error" in entry else None,
        scope={},
        place=place,
    )


def _spread(column: Column, entry: Entry, names: Names) -> list[Column]:
    """Make one column for each value of `for`, under the header: a two-way grid."""
    above = column.header if entry.get("header", str) else column.group
    with noting() as standings:
        scopes = entry.scopes("for", names)
    columns = []
    for scope in scopes:
        values = list(scope.values())
        header = present(values[0] if len(values) == 1 else values).cell(Style())
        place = f"{column.place}, {describe_scope(scope)}"
        rests_on = frozenset(standings - {"given"})
        columns.append(replace(column, header=header, group=above, scope=scope, place=place, rests_on=rests_on))
    return columns


def _wrap(entry: Entry) -> str:
    if "wrap" not in entry:
        return ""
    if not 0 < (share := Number(entry.keys["wrap"])) <= 1:
        raise InputError("'wrap' is a share of the line, above 0 and at most 1")
    return share.places(3)


def _row(columns: list[Column], names: Names, rests_on: set[str]) -> list[Cell]:
    values, cells = [], []
    for column in columns:
        with located(column.place):
            with noting() as standings:
                value = column.formula(extended(names, column.scope))
            look = resting_on(value, standings | rests_on | column.rests_on)
            error = None if column.error is None else column.error(extended(names, column.scope))
            cells.append(look.cell(column.style) if error is None else look.cell_with_error(column.style, error))
            values.append(value)
    for i in _winners(columns, values, "max") + _winners(columns, values, "min"):
        cells[i] = replace(cells[i], bold=True)
    return cells


def _winners(columns: list[Column], values: list[Any], best: str) -> list[int]:
    side = 1 if best == "max" else -1
    rivals = {}
    for i, (column, value) in enumerate(zip(columns, values)):
        if column.best == best and value is not None:
            rivals[i] = side * Number(float(value) if isinstance(value, Estimate | Conjecture) else value)
    return [i for i, value in rivals.items() if not any(_beats(other, value) for other in rivals.values())]


def _beats(x: Number, y: Number) -> bool:
    try:
        return x > y
    except Undecided:  # entries that cannot be told apart share the honour
        return False
