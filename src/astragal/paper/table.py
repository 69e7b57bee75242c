"""A table: from its description to its cells."""

import ast
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from astragal.base.errors import AstragalError, InputError, Undecided, placed
from astragal.base.limits import TABLE_CELLS
from astragal.base.progress import track
from astragal.language.evaluator import Names, extended
from astragal.language.typeset import typeset
from astragal.language.vocabulary import VOCABULARY
from astragal.numbers.number import Number
from astragal.numbers.records import Conjecture, Estimate
from astragal.numbers.standings import noting
from astragal.numbers.typed import stands_for_no_number
from astragal.paper.columns import read_columns
from astragal.paper.data import DataRow
from astragal.paper.grid import Column, Grid
from astragal.paper.rows import ROW_KEYS, Remarks, placed_in_row, read_rows
from astragal.paper.spec import Entry, Formula, Setting
from astragal.paper.styles import read_prose
from astragal.paper.width import width_warnings
from astragal.present import present, resting_on
from astragal.present.cells import Cell, formula_cell

TABLE_KEYS = (
    *("name", "caption", "caption_latex", "label", "note", "note_latex"),
    *ROW_KEYS,
    *("columns", "group", "missing", "float", "long", "size", "marks", "siunitx"),
)
_SIZES = ("normalsize", "small", "footnotesize", "scriptsize")
_LONG_ROWS = 45  # more rows than this do not fit a page


def compute_table(entry: Entry, setting: Setting) -> tuple[Grid, Remarks]:
    columns = read_columns(entry, setting.names, entry.get("siunitx", bool, setting.siunitx))
    as_text = {name[0] for column in columns if column.style.name == "text" and (name := _named(column.formula))}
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
    (caption, caption_latex), (note, note_latex) = read_prose(entry, "caption"), read_prose(entry, "note")
    grid = Grid(
        caption=caption,
        label=label_of(entry, "tab"),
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
    return grid, remarks.warning(*_taken_for_columns(columns, setting, scopes[0]), *width_warnings(grid))


def _group_of(group: Formula, as_text: set[str], setting: Setting, scope: Names) -> Any:
    """In a column of text, the versions 3.1 and 3.10 differ."""
    named = _named(group)
    text = _as_typed(group, scope) if named and named[0] in as_text else None
    return group(extended(setting.names, scope)) if text is None else text


def _taken_for_columns(columns: list[Column], setting: Setting, scope: Names) -> list[str]:
    """Return a warning for each constant of ours, such as e, that stands where a column of data was surely meant."""
    warnings = []
    for column in columns if isinstance(scope, DataRow) else ():
        names = extended(setting.names, scope, column.scope)
        for name, is_header in filter(None, map(_named, filter(None, [column.formula, column.error]))):
            if not (is_header or column.is_typeset) and name in VOCABULARY and names[name] is VOCABULARY[name]:
                warnings.append(f"{column.place}: the data has no column '{name}', so that is the constant")
    return warnings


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


def _row(columns: list[Column], setting: Setting, scope: Names, rests_on: set[str]) -> list[Cell]:
    values, cells = [], []
    for column in columns:
        try:
            value, cell = _entry(column, setting, scope, rests_on)
        except AstragalError as error:
            raise placed(error, column.place) from error.__cause__
        values.append(value)
        cells.append(cell)
    for i in _winners(columns, values, "max") + _winners(columns, values, "min"):
        cells[i] = replace(cells[i], bold=True)
    return cells


def _entry(column: Column, setting: Setting, scope: Names, rests_on: set[str]) -> tuple[Any, Cell]:
    """Return the value that competes for bold, and the cell."""
    if column.is_typeset:
        return None, _typeset(column, setting, scope)
    style = column.style
    names = extended(setting.names, scope, column.scope)
    if style.name == "text" and (text := _as_typed(column.formula, scope, column.scope)) is not None:
        return column.formula(names) if column.best else None, present(text or None).cell(style)
    if isinstance(scope, DataRow):
        scope.has_read_decimals = False
    with noting() as standings:
        value = column.formula(names)
        error = None if column.error is None else column.error(names)
    is_computed = column.error is not None or not _named(column.formula)
    if isinstance(scope, DataRow) and scope.has_read_decimals and is_computed:
        style = style.from_decimals
    look = resting_on(value, standings | rests_on | column.rests_on)
    if style.name == "text":
        return value, look.text_cell(style)
    return value, look.cell(style) if stands_for_no_number(error) else look.cell_with_error(style, error)


def _named(formula: Formula) -> tuple[str, bool] | None:
    """If the formula only names a column of data, return the name, and whether it is a header or a variable."""
    if formula.expression is None:
        return None
    source = formula.expression.source
    match source.tree:
        case ast.Name(id=name) as node if name not in source.literals:
            return source.spellings.get(node, name), False
        case ast.Subscript(value=ast.Name(id="row"), slice=ast.Constant(value=str(header))):
            return header, True
    return None


def _as_typed(formula: Formula, scope: Names, hidden: Collection[str] = ()) -> str | None:
    if not isinstance(scope, DataRow) or (named := _named(formula)) is None:
        return None
    name, is_header = named
    if is_header:
        return scope.text(name) if name in scope.data.headers else None
    is_data = name in scope.data.variables and name not in hidden
    return scope.text(scope.data.header_of(name)) if is_data else None


def _typeset(column: Column, setting: Setting, scope: Names) -> Cell:
    assert column.formula.expression is not None
    variables = extended(scope, column.scope)
    text = _as_typed(column.formula, scope, column.scope)
    if text is not None and stands_for_no_number(text or None):
        return present(text or None).cell(column.style)
    return formula_cell(typeset(column.formula.expression.source, setting.formulas, variables))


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
