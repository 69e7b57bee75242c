"""Text and digits in each output format. Text stays text; `$…$` is the author's mathematics."""

import re
import unicodedata
from collections.abc import Iterator

from flint import fmpq, fmpz

from astragal.numbers.rounding import Rounded
from astragal.present.characters import mathematics_latex, text_latex

# As in pandoc: no space just inside the dollars and no digit after them, so "$5 or $10" is money.
_MATHEMATICS = re.compile(r"(?<!\\)\$(?![\s$])((?:\\.|[^$\\])+?)(?<!\s)\$(?![0-9])")


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Split text into runs, and say of each whether it is mathematics."""
    text = re.sub(r"[ \t\r\n]+", " ", unicodedata.normalize("NFC", text))
    for index, piece in enumerate(_MATHEMATICS.split(text)):
        if index % 2 == 1:
            yield re.sub(r"(?<!\\)([%#])", r"\\\1", piece), True  # in every format, 50% is no comment
        elif piece:
            yield piece, False


def to_latex(text: str) -> str:
    return "".join(f"${mathematics_latex(run)}$" if is_math else text_latex(run) for run, is_math in pieces(text))


def to_markdown(text: str) -> str:
    return "".join(_markdown_mathematics(run) if is_math else _markdown_text(run) for run, is_math in pieces(text))


def _markdown_mathematics(source: str) -> str:
    return "$" + source.replace(r"\|", r"\Vert ").replace("|", r"\vert ").replace("<", r"\lt ") + "$"


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_{}\[\]<>#|~^&$])", r"\\\1", text)


def to_csv(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    is_number = re.fullmatch(r"[+-]?[0-9]*\.?[0-9]+(?:[eE][+-]?[0-9]+)?%?", text)
    return "'" + text if text.lstrip()[:1] in tuple("=+-@") and not is_number else text


def rational_latex(x: fmpq) -> str:
    sign = "-" if x < 0 else ""
    return str(x.p) if x.q == 1 else rf"{sign}\frac{{{abs(x.p)}}}{{{x.q}}}"


def decimal_latex(x: Rounded) -> str:
    return rf"{x.significand()} \times 10^{{{fmpz(x.leading)}}}" if x.needs_exponent() else x.positional()


def in_a_notebook(latex: str, standing: str) -> str:
    return f"${latex}$" if standing == "exact" else rf"$\approx {latex}\ \text{{({standing})}}$"
