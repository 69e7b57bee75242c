"""The keys of a table's columns."""

from dataclasses import replace

from astragal.base.errors import InputError, located, shortened
from astragal.language.evaluator import Names
from astragal.numbers.number import Number
from astragal.numbers.standings import noting
from astragal.paper.content import CONTENT_KEYS, read_content
from astragal.paper.grid import Column
from astragal.paper.rows import describe_scope
from astragal.paper.spec import Entry
from astragal.paper.styles import read_prose
from astragal.present import present
from astragal.present.cells import Cell, Style

_KEYS = ("header", "header_latex", "group", "group_latex", "for", "align", "wrap", "best", "siunitx", *CONTENT_KEYS)


def read_columns(table: Entry, names: Names, siunitx: bool) -> list[Column]:
    table.require("columns")
    style = Style(missing=table.get("missing", str, Style.missing))
    columns = []
    for number, keys in enumerate(table.get("columns", list), 1):
        header = keys.get("header") if isinstance(keys, dict) else None
        place = f"column {number} ('{shortened(header)}')" if isinstance(header, str) else f"column {number}"
        with located(place):
            entry = Entry(keys, _KEYS)
            column = _column(entry, style, place, siunitx)
            columns += _spread(column, entry, names) if "for" in entry else [column]
    if not columns:
        raise InputError("the table has no columns")
    return columns


def _column(entry: Entry, style: Style, place: str, siunitx: bool) -> Column:
    content = read_content(entry, style)
    return Column(
        **vars(content),
        header=_heading(entry, "header", str(content.formula.source)),
        group=_heading(entry, "group") if "group" in entry or "group_latex" in entry else None,
        align=entry.choice("align", ("left", "center", "right"), ""),
        wrap=_wrap(entry),
        place=place,
        siunitx=entry.get("siunitx", bool, siunitx),
    )


def _heading(entry: Entry, key: str, default: str = "") -> Cell:
    text, latex = read_prose(entry, key, default)
    return Cell(text, latex, text, "words")


def _spread(column: Column, entry: Entry, names: Names) -> list[Column]:
    """Make one column for each value of `for`, under the header: a two-way grid."""
    has_header = entry.get("header", str) or entry.get("header_latex", str)
    above = column.header if has_header else column.group
    with noting() as standings:
        scopes = entry.scopes("for", names)
    columns = []
    for scope in scopes:
        values = list(scope.values())
        header = present(values[0] if len(values) == 1 else values).cell(Style())
        place = f"{column.place}, {describe_scope(scope)}"
        rests_on = frozenset(standings)
        columns.append(replace(column, header=header, group=above, scope=scope, place=place, rests_on=rests_on))
    return columns


def _wrap(entry: Entry) -> str:
    if "wrap" not in entry:
        return ""
    if not 0 < (share := Number(entry.keys["wrap"])) <= 1:
        raise InputError("'wrap' is a share of the line, above 0 and at most 1")
    return share.places(3)
