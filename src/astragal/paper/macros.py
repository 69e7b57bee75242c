"""Macros: a number in the paper's prose, by name."""

import re
from functools import cache
from pathlib import Path

from astragal.base.errors import InputError, located
from astragal.base.progress import track
from astragal.numbers.standings import noting
from astragal.paper.content import CONTENT_KEYS, compute_cell, read_content, shown_as_text
from astragal.paper.latex import latex_file
from astragal.paper.rows import DATA_KEYS, Remarks, read_rows
from astragal.paper.spec import Entry, Setting, Spec
from astragal.present.cells import Cell, Style

_KEYS = ("name", *CONTENT_KEYS, *DATA_KEYS, "where")


@cache
def taken_names() -> dict[str, str]:
    """Return the names for which \\newcommand would stop the author's run, each with what has it."""
    taken: dict[str, str] = {}
    for section in Path(__file__).with_name("taken_names.txt").read_text().split("\n\n")[1:]:
        owner, *names = section.split()
        taken |= dict.fromkeys(names, owner.removesuffix(":"))
    return taken


def compute_macros(spec: Spec) -> tuple[dict[str, Cell], dict[str, Remarks]]:
    """Return the macros by their names, and the remarks by their places."""
    macros, remarks = {}, {}
    for place, keys in track(list(spec.entries("macro")), "macros"):
        with located(place):
            entry = Entry(keys, _KEYS)
            name = _name(entry)
            if name in macros:
                raise InputError("two macros have this name")
            macros[name], remarks[place] = _cell(entry, spec.setting)
        if package := taken_names().get(name):
            clash = f"\\{name} clashes with the package {package}, if the paper loads that"
            remarks[place] = remarks[place].warning(clash)
    return macros, remarks


def _name(entry: Entry) -> str:
    entry.require("name")
    name = entry.get("name", str).removeprefix("\\")
    if not re.fullmatch("[A-Za-z]+", name):
        raise InputError("a LaTeX macro's name has only the letters A to Z and a to z")
    if taken_names().get(name) == "LaTeX" or name.startswith("end"):
        raise InputError(f"LaTeX reserves the name \\{name}")
    return name


def macros_file(macros: dict[str, Cell]) -> str:
    return latex_file([_definition(name, cell) for name, cell in macros.items()])


def _definition(name: str, cell: Cell) -> str:
    body = cell.latex if cell.is_prose else rf"\ensuremath{{{cell.latex}}}"
    command = rf"\newcommand{{\{name}}}{{{body}}}"
    return command if cell.states_no_standing else f"{command}% {cell.standing}"


def _cell(entry: Entry, setting: Setting) -> tuple[Cell, Remarks]:
    content = read_content(entry, Style(giant="full"))
    with noting() as standings:
        rows, remarks = read_rows(entry, setting, shown_as_text([content]))
    if len(rows) > 1:
        raise InputError(f"a macro needs one row of the data, not {len(rows):,}; choose it with 'where'")
    _, cell = compute_cell(content, setting, rows[0], standings)
    return cell, remarks.warning(*content.doubts(setting.names, rows[0]))
