"""A piece of a formula in LaTeX, how tightly it holds together, and names as they are printed."""

import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

from astragal.base.errors import InputError
from astragal.functions.table import ROWS
from astragal.language.short_names import SHORT_NAME


class Tight(IntEnum):
    """A looser piece gets brackets inside a tighter one."""

    STATEMENT = 0
    RELATION = 1
    SUM = 2
    OPERATOR = 3  # such as Σ, which takes in the whole product to its right
    PRODUCT = 4
    FRACTION = 5  # or a power
    ATOM = 6


class Piece(NamedTuple):
    latex: str
    tightness: Tight = Tight.ATOM

    def within(self, least: Tight) -> str:
        return self.latex if self.tightness >= least else bracketed(self.latex)


_TALL = re.compile(r"\\(frac|sum|prod|int|binom|begin)(?![A-Za-z])")
GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi
omega varepsilon vartheta varphi Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell""".split()
_NAMES = {name: rf"\{name}" for name in [*GREEK, "min", "max", "gcd"]} | {"inf": r"\infty", "infty": r"\infty"}


def is_tall(latex: str) -> bool:
    return _TALL.search(latex) is not None


def bracketed(latex: str, left: str = "(", right: str = ")") -> str:
    return rf"\left{left}{latex}\right{right}" if is_tall(latex) else f"{left}{latex}{right}"


def stacked(rows: list[str]) -> str:
    """After a line's end, LaTeX would take a square bracket for an option."""
    return r" \\ ".join("{}" + row if row.startswith("[") else row for row in rows)


def called(function: str, inside: str) -> Piece:
    gap = r"\!" if is_tall(inside) else ""  # \left brings a space of its own
    return Piece(function + gap + bracketed(inside))


def name_latex(name: str, is_ours: bool = True) -> str:
    """Print rho or ρ as Greek, x_n and x1 with a subscript, and a longer word upright. A name of ours may have a symbol."""
    if is_ours and name in ROWS and ROWS[name].latex and "{0" not in ROWS[name].latex:
        return ROWS[name].latex
    if is_ours and name == "I":
        return r"\mathrm{i}"
    if known := _NAMES.get(name) or _greek(name):
        return known
    if (short := SHORT_NAME.fullmatch(name)) and short["a"]:
        return f"J_{{{short['a']},{short['m']}}}"
    if parts := re.fullmatch(r"([^\W\d_]+)(?:_([^\W_]+)|([0-9]+))", name):
        stem, subscript = parts[1], parts[2] or parts[3]
        if len(stem) == 1 or stem in GREEK:
            return f"{name_latex(stem)}_{{{subscript if subscript.isdigit() else name_latex(subscript)}}}"
    if not name.isascii():
        raise InputError(f"spell '{name}' in Latin letters, such as rho, to typeset it")
    return name if len(name) == 1 else upright(name)


def upright(word: str) -> str:
    return r"\mathrm{" + word.replace("_", r"\_") + "}"


def _greek(letter: str) -> str | None:
    if len(letter) != 1:
        return None
    found = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
    if not found:
        return None
    name = found[2].lower().replace("lamda", "lambda")
    return _NAMES.get(name if found[1] == "SMALL" else name.capitalize())
