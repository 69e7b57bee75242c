"""What a column or a macro shows, and its cell in one row."""

import ast
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from astragal.base.errors import InputError
from astragal.language.evaluator import Names, extended
from astragal.language.typeset import typeset
from astragal.language.vocabulary import VOCABULARY
from astragal.numbers.standings import noting
from astragal.numbers.typed import stands_for_no_number
from astragal.paper.data import DataRow
from astragal.paper.spec import Entry, Formula, Setting
from astragal.paper.styles import STYLE_KEYS, read_style
from astragal.present import present, resting_on
from astragal.present.cells import Cell, Style, formula_cell
from astragal.present.looks import Look

CONTENT_KEYS = ("value", "formula", "error", "error_style", *STYLE_KEYS)


@dataclass(frozen=True)
class Content:
    formula: Formula
    error: Formula | None
    style: Style
    best: str  # "max" or "min" if it competes for bold, or ""
    is_typeset: bool = False  # the formula is shown, and not evaluated
    scope: dict[str, Any] = field(default_factory=dict)  # from a column's `for`
    rests_on: frozenset[str] = frozenset()  # the unproved standings behind `scope`

    def doubts(self, names: Names, row: Names) -> list[str]:
        if self.is_typeset:
            return []
        return taken_for_columns([self.formula, self.error], extended(names, self.scope), row)


class _Named(NamedTuple):
    name: str
    is_header: bool  # as in row["Mean (s)"]; or else it is a variable


def read_content(entry: Entry, default: Style) -> Content:
    is_typeset = "formula" in entry
    if is_typeset and "value" in entry:
        raise InputError("give 'value' or 'formula', not both")
    entry.get("formula", str)  # refuses what is no text
    return Content(
        formula=entry.formula("formula" if is_typeset else "value"),
        error=entry.formula("error") if "error" in entry else None,
        style=read_style(entry, default),
        is_typeset=is_typeset,
        best=entry.choice("best", ("max", "min"), ""),
    )


def compute_cell(content: Content, setting: Setting, row: Names, rests_on: set[str]) -> tuple[Any, Cell]:
    """Return the value that competes for bold, and the cell. `rests_on` has the unproved standings behind the row."""
    if content.is_typeset:
        return None, _typeset(content, setting, row)
    style = content.style
    names = extended(setting.names, row, content.scope)
    if style.name == "text" and (text := as_typed(content.formula, row, content.scope)) is not None:
        value = content.formula(names) if content.best else None
        return value, present(text or None).cell(style)
    if isinstance(row, DataRow):
        row.has_read_decimals = False
    with noting() as standings:
        value = content.formula(names)
        error = None if content.error is None else content.error(names)
    is_computed = content.error is not None or not named(content.formula)
    if isinstance(row, DataRow) and row.has_read_decimals and is_computed:
        style = style.from_decimals
    standings |= rests_on | content.rests_on
    cell = _styled(resting_on(value, standings), style, error)
    if "conjectured" in standings:  # a Number can say no more than that it is numerical
        cell = replace(cell, standing="conjectured")
    return value, cell


def _styled(look: Look, style: Style, error: Any) -> Cell:
    if style.name == "text":
        return look.text_cell(style)
    return look.cell(style) if stands_for_no_number(error) else look.cell_with_error(style, error)


def _typeset(content: Content, setting: Setting, row: Names) -> Cell:
    assert content.formula.expression is not None
    text = as_typed(content.formula, row, content.scope)
    if text is not None and stands_for_no_number(text or None):
        return present(text or None).cell(content.style)
    variables = extended(row, content.scope)
    return formula_cell(typeset(content.formula.expression.source, setting.formulas, variables))


def named(formula: Formula | None) -> _Named | None:
    """If the formula only names a column of data, return the name."""
    if formula is None or formula.expression is None:
        return None
    source = formula.expression.source
    match source.tree:
        case ast.Name(id=name) as node if name not in source.literals:
            return _Named(source.spellings.get(node, name), is_header=False)
        case ast.Subscript(value=ast.Name(id="row"), slice=ast.Constant(value=str(header))):
            return _Named(header, is_header=True)
    return None


def as_typed(formula: Formula, row: Names, hidden: Collection[str] = ()) -> str | None:
    """If the formula only names a column of data, return the row's text there."""
    if not isinstance(row, DataRow) or (column := named(formula)) is None:
        return None
    if column.is_header:
        return row.text(column.name) if column.name in row.data.headers else None
    is_data = column.name in row.data.variables and column.name not in hidden
    return row.text(row.data.header_of(column.name)) if is_data else None


def shown_as_text(contents: Iterable[Content]) -> set[str]:
    """Return the names of the columns of data that are shown as they were typed."""
    columns = [named(content.formula) for content in contents if content.style.name == "text"]
    return {column.name for column in columns if column}


def taken_for_columns(formulas: list[Formula | None], names: Names, row: Names) -> list[str]:
    """Return a warning for each constant of ours, such as e, that stands where a column of data was surely meant."""
    if not isinstance(row, DataRow):
        return []
    names = extended(names, row)
    variables = [column.name for column in map(named, formulas) if column and not column.is_header]
    constants = [name for name in variables if name in VOCABULARY and names[name] is VOCABULARY[name]]
    return [f"the data has no column '{name}', so that is the constant" for name in constants]
