"""Text as LaTeX that pdflatex compiles without any package. pylatexenc knows the characters, and this file the exceptions."""

import re
import unicodedata

from astragal.base.errors import InputError

# ASCII that LaTeX would obey, or print as something else.
_ESCAPED = {
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r'\texttt{"}', "`": r"\textasciigrave{}",
    "[": "{[}", "]": "{]}", "*": "{*}",
}  # fmt: skip

# pylatexenc spells these otherwise, often for text only. Built files have them so, and must not go stale.
_PUNCTUATION = {
    "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}", "\u202f": r"\,",
    "£": r"\pounds{}", "§": r"\S{}", "†": r"\dag{}", "‡": r"\ddag{}",
}  # fmt: skip
_SYMBOLS = {
    "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "×": r"\times", "÷": r"\div", "·": r"\cdot", "√": r"\surd", "→": r"\to",
    "←": r"\leftarrow", "∅": r"\emptyset", "′": "{}'", "″": "{}''", "°": r"{}^\circ", "µ": r"\mu",
    "½": r"\frac{1}{2}", "¼": r"\frac{1}{4}", "¾": r"\frac{3}{4}", "ο": "o",
    **{greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX")},
}  # fmt: skip
# pylatexenc has no letters with two accents, such as ệ.
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc"))
_ACCENTS["\u0326"] = "textcommabelow"

# Much else in pylatexenc needs a package, and would stop the user's run.
_PRINTABLE = re.compile(
    "[ -~\xa0-·¹-ĥĨ-ľŁ-ňŊ-ťŨ-žΑ-ΡΣ-Ωα-ωϑϕϖϱϵ\u2002-\u200a‐‒‖‚„•‰‹›€ℏℓ№℘™ℵ↑↓↔↦↪⇐⇒⇔⟵-⟺⟨⟩"
    "∀∂∃∆∇∈∉∋∏∑−∓∗∘∙∝∞∠∣∥∧-∫∮∼≃≅≈≡≢≪≫≺≻⊂⊃⊆⊇⊕⊗⊥⋅⋮⋯⌈-⌋ﬀ-ﬄ]"
)
_ONLY_IN_T1 = "«»‹›‚„ÐÞðþĄąĐđĘęĮįŊŋŲų"  # LaTeX's default font encoding lacks these
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def text_latex(text: str) -> str:
    parts = []
    for c, following in zip(text, text[1:] + " "):
        parts.append(_character(c))
        if c == following and c in "-',":
            parts.append("{}")  # no ligatures
    return "".join(parts)


def mathematics_latex(source: str) -> str:
    return "".join(c if c.isascii() else _in_mathematics(c) for c in source)


def _in_mathematics(c: str) -> str:
    latex = _character(c)
    symbol = re.fullmatch(r"\\ensuremath\{(.*)\}", latex)
    return f"{symbol[1]} " if symbol else rf"\mbox{{{latex}}}"


def _character(c: str) -> str:
    if c.isascii() and (c.isalnum() or c == " "):
        return c
    if c in _ESCAPED or c in _PUNCTUATION:
        return _ESCAPED.get(c) or _PUNCTUATION[c]
    if symbol := _SYMBOLS.get(c) or _raised_or_lowered(c):
        return rf"\ensuremath{{{symbol}}}"
    if accented := _accented(c):
        return accented
    if not _PRINTABLE.fullmatch(c):
        name = unicodedata.name(c, "unnamed").lower()
        raise InputError(f"pdflatex cannot print U+{ord(c):04X} ({name}); write it as $…$ in LaTeX")
    from pylatexenc.latexencode import unicode_to_latex

    latex = unicode_to_latex(c, replacement_latex_protection="braces-after-macro")
    return rf"{{\fontencoding{{T1}}\selectfont {latex}}}" if c in _ONLY_IN_T1 else latex


def _raised_or_lowered(c: str) -> str | None:
    script = _SCRIPTS.get(unicodedata.decomposition(c).partition(" ")[0])
    plain = unicodedata.normalize("NFKC", c).replace("−", "-")
    return f"{{}}{script}{{{plain}}}" if script and len(plain) == 1 and plain.isascii() else None


def _accented(c: str) -> str | None:
    letter, *marks = list(unicodedata.normalize("NFD", c))
    if not (letter.isascii() and marks and all(mark in _ACCENTS for mark in marks)):
        return None
    for mark in marks:
        letter = f"\\{_ACCENTS[mark]}{{{letter}}}"
    return letter
