"""Judging every cell of a column, in a CSV file or in a manuscript's tabular."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

from astragal.base.errors import (
    Ambiguous,
    DomainError,
    InputError,
    NotReal,
    Undecided,
    located,
    reason_of,
    shortened,
    suggestion,
)
from astragal.base.progress import track
from astragal.claims.cells import judge_cell
from astragal.claims.findings import Finding, combined, resting_on
from astragal.claims.variables import data_of, meaning_in_csv, ungrouped
from astragal.files.cells import is_number
from astragal.files.tex_cells import EMPTY_CELL
from astragal.files.tex_tables import Tabular, read_tabular
from astragal.language.evaluator import Names, extended
from astragal.numbers.number import Number
from astragal.numbers.standings import noting
from astragal.numbers.typed import stands_for_no_number, typing_of
from astragal.paper.data import DataRow, variables_for
from astragal.paper.rows import decimal_of, kept_rows, read_rows
from astragal.paper.spec import Definitions, Entry, Formula, Setting

_SHOWN = 3  # of a row's other cells, to say which it is


def judge_column(entry: Entry, definitions: Definitions, scope: Names) -> Finding:
    names = extended(definitions.names, scope)
    rows, header = _rows(entry, names, definitions.folder)
    value = entry.formula("value")
    cells = [row for row in rows if not _is_empty((row.text(header) or "").strip())]
    with noting() as standings:
        judged = [(row, found) for row in track(cells, "cells") if (found := _judged(value, names, row, header))]
    if not judged:
        raise InputError(f"the column '{header}' has no cell to check")
    if wrong := [(row, found.right or "") for row, found in judged if found.verdict == "false"]:
        each = "; ".join(f"{_place(row, header)}: {row.text(header)} should be {right}" for row, right in wrong)
        rights = ", ".join(right for _, right in wrong)
        return Finding("false", f"{len(wrong):,} of {len(judged):,} cells are wrong: {each}", rights)
    weakest = combined((_place(row, header), found) for row, found in judged)
    if weakest.verdict == "undecided":
        return weakest
    count = "1 cell" if len(judged) == 1 else f"{len(judged):,} cells"
    finding = Finding("checked", f"{count}; {resting_on(weakest, standings).verdict}")
    if passed_over := len(cells) - len(judged):
        return finding.adding(f"passed over {passed_over:,} with ∞ where the value is not defined")
    return finding


def _is_empty(text: str) -> bool:
    return EMPTY_CELL.fullmatch(text) is not None or stands_for_no_number(text)


def _place(row: DataRow, header: str) -> str:
    others = [f"{other} = {row.text(other)}" for other in row.data.headers if other != header][:_SHOWN]
    line = f"line {row.data.lines[row.index]}"
    return f"{line} ({shortened(', '.join(others))})" if others else line


def _judged(value: Formula, names: Names, row: DataRow, header: str) -> Finding | None:
    """Return None for ∞ where the value is not defined: that is the custom at a pole, and nothing proves it."""
    text = row.text(header) or ""
    with located(_place(row, header)):
        cell = row.data.column(header)[0][row.index]
        if typing := typing_of(cell):  # the file's own marks for decimals and thousands have been settled
            text = typing.text
        elif type(cell) is int and is_number(ungrouped(text)):
            text = str(Number(cell))
        try:
            return judge_cell(value(extended(names, row)), text)
        except Undecided as error:
            return Finding("undecided", reason_of(error))
        except NotReal:  # the cell may have the complex value
            raise
        except DomainError as error:
            return None if r"\infty" in text else Finding("false", right=f"left empty ({error})")


def _named(wanted: str, headers: Mapping[str, list[str]]) -> list[str]:
    """Return the headers that a name may mean: whole ones before those of which it is a part."""

    def is_its_variable(text: str) -> bool:
        variable = variables_for(text)[1]
        return variable.isidentifier() and variable == variables_for(wanted)[1]  # but −1 is not 1

    whole = {header: [header] for header in headers}
    for names, matches in product((whole, headers), (lambda text: text == wanted, is_its_variable)):
        if found := [header for header in headers if any(map(matches, names[header]))]:
            return found
    return []


def _header(wanted: str, headers: Mapping[str, list[str]]) -> str:
    found = _named(wanted, headers)
    if len(found) > 1:
        raise Ambiguous(f"'{wanted}' may be the column '{found[0]}' or '{found[1]}'; name it in full")
    if not found:
        hint = suggestion(wanted, headers) or f"; the columns are {', '.join(headers)}"
        raise InputError(f"there is no column '{wanted}'{hint}")
    return found[0]


def _rows(entry: Entry, names: Names, folder: Path) -> tuple[list[Any], str]:
    """Return the rows, and the header of the claim's column."""
    entry.require("data")
    wanted = entry.get("column", str)
    file, is_a_tabular, label = entry.get("data", str).partition("#")
    if not is_a_tabular or not file.lower().endswith(".tex"):
        rows: list[Any] = read_rows(entry, Setting(names, folder), meaning=meaning_in_csv)[0]
        return rows, _header(wanted, {header: [] for header in rows[0].data.headers})
    tabular = _right_way_up(wanted, *read_tabular(folder / file, label))
    header = _header(wanted, tabular.headers)
    if not (rows := kept_rows(entry, data_of(tabular, decimal_of(entry)), names)):
        raise InputError("there are no rows")
    return rows, header


def _right_way_up(wanted: str, upright: Tabular, sideways: Tabular | None) -> Tabular:
    """The claim tells which it is, by naming a column or a row."""
    if sideways is None or not _named(wanted, sideways.headers):
        return upright
    if not _named(wanted, upright.headers):
        return sideways
    raise Ambiguous(f"'{wanted}' heads both a row and a column, and the table may lie on its side")
