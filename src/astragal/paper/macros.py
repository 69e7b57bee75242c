"""Macros: a number in the paper's prose, by name."""

import re

from astragal.base.errors import InputError, located
from astragal.base.progress import track
from astragal.language.syntax import Source
from astragal.language.typeset import typeset
from astragal.numbers.standings import noting
from astragal.paper.latex import GENERATED
from astragal.paper.spec import Entry, Spec
from astragal.paper.styles import STYLE_KEYS, read_style
from astragal.present import resting_on
from astragal.present.cells import Cell, Style

_KEYS = ("name", "value", "formula", *STYLE_KEYS)

# Names that a number is likely to be given, and that LaTeX has already: \newcommand would stop the user's run.
_TAKEN = frozenset(
    """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi
    omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega a b c d i j k l o r t u v H L O P S arg begin caption
    count date day deg det dim exp frac gcd index inf input int item label lim line ln log lower max min month number
    par part Pr prod ref relax section sin cos tan sqrt sum sup table figure text time title value year""".split()
)


def macros_file(spec: Spec) -> str:
    lines = {}
    for place, keys in track(list(spec.entries("macro")), "macros"):
        with located(place):
            entry = Entry(keys, _KEYS)
            entry.require("name")
            name = entry.get("name", str).removeprefix("\\")
            if not re.fullmatch("[A-Za-z]+", name):
                raise InputError("a LaTeX macro's name has only the letters A to Z and a to z")
            if name in lines:
                raise InputError("two macros have this name")
            if name in _TAKEN or name.startswith("end"):
                raise InputError(f"LaTeX reserves the name \\{name}")
            cell = _formula(entry, spec) if "formula" in entry else _value(entry, spec)
            lines[name] = _definition(name, cell)
    return "\n".join([f"% {GENERATED}", *lines.values()]) + "\n"


def _definition(name: str, cell: Cell) -> str:
    body = cell.latex if cell.is_prose else rf"\ensuremath{{{cell.latex}}}"
    command = rf"\newcommand{{\{name}}}{{{body}}}"
    goes_without_saying = cell.kind in ("words", "formula") and cell.standing == "exact"
    return command if goes_without_saying else f"{command}% {cell.standing}"


def _value(entry: Entry, spec: Spec) -> Cell:
    style = read_style(entry, Style(giant="full"))
    with noting() as standings:
        value = entry.formula("value")(spec.names)
    return resting_on(value, standings).cell(style)


def _formula(entry: Entry, spec: Spec) -> Cell:
    if "value" in entry:
        raise InputError("give 'value' or 'formula', not both")
    sources = {
        name: (parameters, f.expression.source)
        for name, (parameters, f) in spec.definitions.formulas.items()
        if f.expression
    }
    return Cell("", typeset(Source(entry.get("formula", str)), sources), "", "formula")
