"""Judging every cell of a column, in a CSV file or in a manuscript's tabular."""

import re
from pathlib import Path
from typing import Any

from astragal.base.errors import (
    AstragalError,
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
from astragal.files.cells import cell_value, decimal_mark, is_number
from astragal.files.tex_tables import EMPTY_CELL, read_tabular
from astragal.language.evaluator import Names, extended
from astragal.language.latex import from_latex
from astragal.language.vocabulary import evaluate
from astragal.numbers.number import Number
from astragal.numbers.standings import noting
from astragal.numbers.typed import stands_for_no_number, typing_of
from astragal.paper.data import Data, DataRow, variables_for
from astragal.paper.rows import decimal_of, kept_rows, read_rows
from astragal.paper.spec import Definitions, Entry, Formula, Setting

_SHOWN = 3  # of a row's other cells, to say which it is


def judge_column(entry: Entry, definitions: Definitions, scope: Names) -> Finding:
    names = extended(definitions.names, scope)
    rows = _rows(entry, names, definitions.folder)
    header, value = _header(entry.get("column", str), rows[0].data.headers), entry.formula("value")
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
        cell = row.cell(header)
        if typing := typing_of(cell):  # the file's own marks for decimals and thousands have been settled
            text = typing.text
        elif type(cell) is int and is_number(_ungrouped(text)):
            text = str(Number(cell))
        try:
            return judge_cell(value(extended(names, row)), text)
        except Undecided as error:
            return Finding("undecided", reason_of(error))
        except NotReal:  # the cell may have the complex value
            raise
        except DomainError as error:
            return None if r"\infty" in text else Finding("false", right=f"left empty ({error})")


def _header(wanted: str, headers: list[str]) -> str:
    for spelling in (lambda text: text, lambda text: variables_for(text)[1]):
        if found := [header for header in headers if spelling(header) == spelling(wanted)]:
            return found[0]
    hint = suggestion(wanted, headers) or f"; the columns are {', '.join(headers)}"
    raise InputError(f"there is no column '{wanted}'{hint}")


def _rows(entry: Entry, names: Names, folder: Path) -> list[Any]:
    entry.require("data")
    file, is_a_tabular, label = entry.get("data", str).partition("#")
    if not is_a_tabular or not file.lower().endswith(".tex"):
        return read_rows(entry, Setting(names, folder))[0]
    headers, lines = read_tabular(folder / file, label)

    def text(header: str, row: int) -> str:
        return lines[row].cells[headers.index(header)]

    def values(header: str) -> list[Any]:
        cells = [text(header, row) for row in range(len(lines))]
        mark = decimal_of(entry)
        if not mark and any("," in _ungrouped(cell) for cell in cells):
            everywhere = ((line.number, _ungrouped(cell)) for line in lines for cell in line.cells)
            mark = decimal_mark(everywhere, ",", 'set decimal = "." or ","')
        return [_value(cell, mark or ".") for cell in cells]

    data = Data(headers, len(lines), values, text)
    data.lines = [line.number for line in lines]
    if not (rows := kept_rows(entry, data, names)):
        raise InputError("there are no rows")
    return rows


def _ungrouped(latex: str) -> str:
    return re.sub(r"\\[,;! ]", "", latex).replace("{,}", ",")


def _value(latex: str, decimal: str) -> Any:
    try:
        value = cell_value(_ungrouped(latex), decimal)
        return evaluate(from_latex(latex)) if isinstance(value, str) else value
    except AstragalError:
        return latex
