"""A user's text in each output format. Text stays text; `$…$` is the author's mathematics."""

import re
import unicodedata
from collections.abc import Iterator

from astragal.base.errors import InputError

# As in pandoc: no space just inside the dollars and no digit after them, so "$5 or $10" is money.
_MATHEMATICS = re.compile(r"(?<!\\)\$(?![\s$])((?:\\.|[^$\\])+?)(?<!\s)\$(?![0-9])")

_TEXT = {c: "\\" + c for c in "%&_#{}$"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r'\texttt{"}', "`": r"\textasciigrave{}", "[": "{[}", "]": "{]}",
    "*": "{*}", "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}", "\xa0": "~",
    "\u2009": r"\,", "\u202f": r"\,", "ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}",
    "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}", "€": r"\texteuro{}", "£": r"\pounds{}",
    "¥": r"\textyen{}", "§": r"\S{}", "©": r"\textcopyright{}", "®": r"\textregistered{}", "™": r"\texttrademark{}",
    "†": r"\dag{}", "‡": r"\ddag{}", "•": r"\textbullet{}", "‰": r"\textperthousand{}", "¿": r"\textquestiondown{}",
    "¡": r"\textexclamdown{}",
}  # fmt: skip
_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi _ pi rho varsigma sigma tau"
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_SYMBOLS = {
    **{chr(0x3B1 + i): rf"\{name}" for i, name in enumerate(f"{_GREEK} upsilon varphi chi psi omega".split())},
    **{c: rf"\{name}" for c, name in zip("ΓΔΘΛΞΠΣΥΦΨΩ", _CAPITALS.split())},
    **{c: rf"\mathrm{{{latin}}}" for c, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX")},
    **{c: f"{{}}^{{{plain}}}" for c, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵏ", "0123456789+-nik")},
    **{c: f"{{}}_{{{plain}}}" for c, plain in zip("₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢₖ", "0123456789+-nik")},
    "ο": "o", "µ": r"\mu", "ϵ": r"\epsilon", "ϕ": r"\phi", "−": "-", "≤": r"\le", "≥": r"\ge", "≠": r"\ne",
    "≈": r"\approx", "≡": r"\equiv", "∼": r"\sim", "±": r"\pm", "×": r"\times", "÷": r"\div", "·": r"\cdot",
    "∞": r"\infty", "√": r"\surd", "→": r"\to", "←": r"\leftarrow", "↔": r"\leftrightarrow", "⇒": r"\Rightarrow",
    "↦": r"\mapsto", "∈": r"\in", "∉": r"\notin", "⊂": r"\subset", "⊆": r"\subseteq", "∪": r"\cup", "∩": r"\cap",
    "∅": r"\emptyset", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∂": r"\partial", "′": "{}'", "″": "{}''",
    "°": r"{}^\circ", "ℓ": r"\ell", "∀": r"\forall", "∃": r"\exists", "½": r"\frac{1}{2}", "¼": r"\frac{1}{4}",
    "¾": r"\frac{3}{4}", "⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil", "∗": "*",
}  # fmt: skip
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc"))


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Split text into runs, and say of each whether it is mathematics."""
    text = re.sub(r"[ \t\r\n]+", " ", unicodedata.normalize("NFC", text))
    for index, piece in enumerate(_MATHEMATICS.split(text)):
        if piece:
            yield piece, index % 2 == 1


def to_latex(text: str) -> str:
    return "".join(f"${_latex_mathematics(run)}$" if is_math else _latex_text(run) for run, is_math in pieces(text))


def _latex_mathematics(source: str) -> str:
    source = re.sub(r"(?<!\\)([%#])", r"\\\1", source)
    return "".join(
        c if c.isascii() else f"{_SYMBOLS[c]} " if c in _SYMBOLS else rf"\mbox{{{_latex_text(c)}}}" for c in source
    )


def _latex_text(text: str) -> str:
    out = []
    for c, following in zip(text, text[1:] + " "):
        base, *marks = list(unicodedata.normalize("NFD", c))
        if c in _TEXT:
            out.append(_TEXT[c])
        elif c in _SYMBOLS:
            out.append(rf"\ensuremath{{{_SYMBOLS[c]}}}")
        elif c.isascii() and c.isprintable():
            out.append(c + "{}" * (c == following and c in "-',"))  # no ligatures
        elif base.isascii() and marks and all(mark in _ACCENTS for mark in marks):
            for mark in marks:
                base = f"\\{_ACCENTS[mark]}{{{base}}}"
            out.append(base)
        else:
            name = unicodedata.name(c, "unnamed").lower()
            raise InputError(f"pdflatex cannot print U+{ord(c):04X} ({name}); write it as $…$ in LaTeX")
    return "".join(out)


def to_markdown(text: str) -> str:
    return "".join(
        "$" + run.replace(r"\|", r"\Vert ").replace("|", r"\vert ").replace("<", r"\lt ") + "$"
        if is_math
        else re.sub(r"([\\`*_{}\[\]<>#|~^&$])", r"\\\1", run)
        for run, is_math in pieces(text)
    )


def to_csv(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    is_number = re.fullmatch(r"[+-]?[0-9]*\.?[0-9]+(?:[eE][+-]?[0-9]+)?%?", text)
    return "'" + text if text.lstrip()[:1] in tuple("=+-@") and not is_number else text
