"""Macros: a number in the paper's prose, by name."""

import re
from functools import cache
from pathlib import Path

from astragal.base.errors import InputError, located
from astragal.base.progress import track
from astragal.language.syntax import Source
from astragal.language.typeset import typeset
from astragal.numbers.standings import noting
from astragal.paper.latex import latex_file
from astragal.paper.spec import Entry, Setting, Spec
from astragal.paper.styles import STYLE_KEYS, read_style
from astragal.present import resting_on
from astragal.present.cells import Cell, Style, formula_cell

_KEYS = ("name", "value", "formula", *STYLE_KEYS)


@cache
def taken_names() -> dict[str, str]:
    """Return the names for which \\newcommand would stop the author's run, each with what has it."""
    taken: dict[str, str] = {}
    for section in Path(__file__).with_name("taken_names.txt").read_text().split("\n\n")[1:]:
        owner, *names = section.split()
        taken |= dict.fromkeys(names, owner.removesuffix(":"))
    return taken


def compute_macros(spec: Spec) -> tuple[dict[str, Cell], list[str]]:
    """Return the macros by their names, and warnings."""
    macros, warnings = {}, []
    for place, keys in track(list(spec.entries("macro")), "macros"):
        with located(place):
            entry = Entry(keys, _KEYS)
            name = _name(entry)
            if name in macros:
                raise InputError("two macros have this name")
            if package := taken_names().get(name):
                warnings.append(f"{place}: \\{name} clashes with the package {package}, if the paper loads that")
            macros[name] = _formula(entry, spec.setting) if "formula" in entry else _value(entry, spec.setting)
    return macros, warnings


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


def _value(entry: Entry, setting: Setting) -> Cell:
    style = read_style(entry, Style(giant="full"))
    with noting() as standings:
        value = entry.formula("value")(setting.names)
    look = resting_on(value, standings)
    return look.text_cell(style) if style.name == "text" else look.cell(style)


def _formula(entry: Entry, setting: Setting) -> Cell:
    if "value" in entry:
        raise InputError("give 'value' or 'formula', not both")
    return formula_cell(typeset(Source(entry.get("formula", str)), setting.formulas))
