"""A table: from its description to its cells."""

from dataclasses import replace
from typing import Any

from astragal.base.errors import AstragalError, Undecided, placed
from astragal.base.limits import TABLE_CELLS
from astragal.base.progress import track
from astragal.language.evaluator import Names, extended
from astragal.numbers.number import Number
from astragal.numbers.records import Conjecture, Estimate
from astragal.numbers.standings import noting
from astragal.numbers.typed import stands_for_no_number
from astragal.paper.columns import read_columns
from astragal.paper.content import as_typed, compute_cell, named, shown_as_text
from astragal.paper.grid import Column, Grid
from astragal.paper.rows import ROW_KEYS, Remarks, placed_in_row, read_rows
from astragal.paper.spec import Entry, Formula, Setting
from astragal.paper.styles import read_label, read_prose
from astragal.paper.width import width_warnings
from astragal.present.cells import Cell

TABLE_KEYS = (
    *("name", "caption", "caption_latex", "label", "note", "note_latex"),
    *ROW_KEYS,
    *("columns", "group", "missing", "float", "long", "size", "marks", "siunitx"),
)
_SIZES = ("normalsize", "small", "footnotesize", "scriptsize")
_LONG_ROWS = 45  # more rows than this do not fit a page


def compute_table(entry: Entry, setting: Setting) -> tuple[Grid, Remarks]:
    columns = read_columns(entry, setting.names, entry.get("siunitx", bool, setting.siunitx))
    as_text = shown_as_text(columns)
    with noting() as standings:
        scopes, remarks = read_rows(entry, setting, as_text)
    TABLE_CELLS.require(len(scopes) * len(columns))
    group = entry.formula("group") if "group" in entry else None
    rows, groups = [], []
    for number, scope in enumerate(track(scopes, f"table {entry.get('name', str, '')}"), 1):
        try:
            rows.append(_row(columns, setting, scope, standings))
            groups.append(None if group is None else _group_of(group, as_text, setting, scope))
        except AstragalError as error:
            raise placed_in_row(error, number, scope) from error.__cause__
    caption, caption_latex = read_prose(entry, "caption")
    note, note_latex = read_prose(entry, "note")
    grid = Grid(
        caption=caption,
        label=read_label(entry, "tab"),
        note=note,
        size=entry.choice("size", _SIZES, "normalsize"),
        layout=_layout(entry, len(rows)),
        columns=columns,
        rows=rows,
        rules={i for i in range(1, len(rows)) if groups[i] != groups[i - 1]},
        has_marks=entry.get("marks", bool, setting.has_marks),
        caption_latex=caption_latex,
        note_latex=note_latex,
    )
    for column in columns:
        doubts = column.doubts(setting.names, scopes[0])
        remarks = remarks.warning(*(f"{column.place}: {doubt}" for doubt in doubts))
    return grid, remarks.warning(*width_warnings(grid))


def _group_of(group: Formula, as_text: set[str], setting: Setting, scope: Names) -> Any:
    """In a column of text, the versions 3.1 and 3.10 differ."""
    column = named(group)
    text = as_typed(group, scope) if column and column.name in as_text else None
    return group(extended(setting.names, scope)) if text is None else text


def _layout(entry: Entry, rows: int) -> str:
    floats = entry.get("float", bool, True)
    if entry.get("long", bool, rows > _LONG_ROWS and "float" not in entry):
        return "long"
    return "float" if floats else "tabular"


def _row(columns: list[Column], setting: Setting, scope: Names, rests_on: set[str]) -> list[Cell]:
    values, cells = [], []
    for column in columns:
        try:
            value, cell = compute_cell(column, setting, scope, rests_on)
        except AstragalError as error:
            raise placed(error, column.place) from error.__cause__
        values.append(value)
        cells.append(cell)
    for i in _winners(columns, values, "max") + _winners(columns, values, "min"):
        cells[i] = replace(cells[i], bold=True)
    return cells


def _winners(columns: list[Column], values: list[Any], best: str) -> list[int]:
    side = 1 if best == "max" else -1
    rivals = {}
    for i, (column, value) in enumerate(zip(columns, values)):
        if column.best == best and not stands_for_no_number(value):
            rivals[i] = side * Number(float(value) if isinstance(value, Estimate | Conjecture) else value)
    return [i for i, value in rivals.items() if not any(_beats(other, value) for other in rivals.values())]


def _beats(x: Number, y: Number) -> bool:
    try:
        return x > y
    except Undecided:  # entries that cannot be told apart share the honour
        return False
