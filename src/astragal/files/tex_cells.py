"""One cell of a manuscript's tabular: its LaTeX, and what it prints."""

import re
from contextlib import suppress
from functools import cache
from typing import Any, Self

from astragal.base.errors import InputError
from astragal.present.markup import to_latex

EMPTY_CELL = re.compile(r"|[-–—*?]+|n/?a|\\[cvld]?dots|\.\.\.|…", re.IGNORECASE)
BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
GREEK = (
    r"\\(?:var)?(?i:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|upsilon"
    r"|phi|chi|psi|omega)(?![A-Za-z])"
)

_FONTS = rf"\\(?:textbf|mathbf|emph|textit|text|mbox|num|tablenum|boldsymbol|rlap)\s*{BRACED}"
_SWITCHES = r"\\(bf|bfseries|boldmath|displaystyle)\b"
_DOLLARS = r"(?<!\\)\$|\\[()]"
_MATHEMATICS = r"(?<!\\)\$(?:\\.|[^$\\])*\$|\\\(.*?\\\)"
_LAYOUT = r"\\parbox\s*(\[\w\])?\s*\{[^{}]*\}|\\allowbreak\s*(\{\})?|\\(raggedright|strut)\b"
_BROKEN_INTEGER = r"\\begin\{array\}\{@\{\}l@\{\}\}([0-9\\]*)\\end\{array\}"
_SIGNS = {"textless": "<", "textgreater": ">", "textbar": "|", "textasciigrave": "`"}  # that pylatexenc would drop


def unformatted(cell: str) -> str:
    """Return a cell without its boxes, fonts and dollars, and with no more spaces than it needs."""
    cell = re.sub(_DOLLARS, "", _unboxed(cell)).strip()
    if braced := re.fullmatch(BRACED, cell):
        cell = braced[1]
    cell = re.sub(r"(\\[A-Za-z]+) +(?![A-Za-z])", r"\1", cell)
    cell = re.sub(r"(?<=[0-9)])\{((?:\\ldots|\\%)+)\}", r"\1", cell)
    return " ".join(cell.split())


def _unboxed(cell: str) -> str:
    cell = re.sub(_LAYOUT, "", cell)
    cell = re.sub(_BROKEN_INTEGER, lambda found: found[1].replace("\\", ""), cell)
    cell = re.sub(_FONTS, r"\1", cell)
    return re.sub(_SWITCHES, "", cell)


def is_a_value(cell: str) -> bool:
    """Does it have a digit, and no letter but π and the e of an exponent?"""
    latex = re.sub(r"(?<=\d)[eE](?=[-+\d])|\\pi\b", "", unformatted(cell))
    has_a_letter = re.search(rf"[A-Za-z]\w*\(|(?<![\\\w])[A-Za-z]|{GREEK}", latex)
    return re.search(r"\d", latex) is not None and not has_a_letter


def is_a_formula(cell: str) -> bool:
    """Is it set as mathematics, but perhaps for some digits?"""
    outside, count = re.subn(_MATHEMATICS, "", _unboxed(cell))
    has_words = re.search(r"\\(text|mbox)\b", cell)
    return count > 0 and not has_words and re.fullmatch(r"[\s{]*[-+]?[\s{}0-9./]*", outside) is not None


class Label(str):
    """What a cell prints, with its mathematics left as LaTeX. It also equals its LaTeX, and a spec's text for that."""

    source: str

    def __new__(cls, cell: str) -> Self:
        printed = unformatted(_decoder().latex_to_text(_unboxed(cell)))
        label = super().__new__(cls, printed or unformatted(cell))
        label.source = cell
        return label

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, str):
            return NotImplemented
        spellings = [other]
        with suppress(InputError):  # a character that no table can have
            spellings.append(to_latex(other))
        return super().__eq__(other) or unformatted(self.source) in map(unformatted, spellings)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


@cache
def _decoder() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    context = get_default_latex_context_db()
    context.add_context_category("signs", [MacroTextSpec(*sign) for sign in _SIGNS.items()], prepend=True)
    return LatexNodes2Text(context, math_mode="verbatim")
