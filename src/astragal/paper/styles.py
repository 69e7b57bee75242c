"""The keys that say how a column or a macro shows its value, and those that hold prose or a label."""

import re
from dataclasses import replace

from astragal.base.errors import InputError, located
from astragal.numbers.rounding import MODES
from astragal.paper.spec import Entry
from astragal.present.cells import LEAST_WIDTH, STYLES, Style
from astragal.present.markup import to_latex

STYLE_KEYS = ("style", "digits", "places", "rounding", "group_digits", "giant", "width")


def read_prose(entry: Entry, key: str, default: str = "") -> tuple[str, str]:
    """Return the text under a key, and its LaTeX: the author's own from KEY_latex, if that is there."""
    own = f"{key}_latex"
    if own not in entry:
        text = entry.get(key, str, default)
        return text, to_latex(text)
    latex = entry.get(own, str)
    with located(own):
        _require_whole(latex)
    # After a rule or a line's end, LaTeX would take a bracket or a star for an option.
    guard = "{}" if latex.lstrip().startswith(("[", "*")) else ""
    return entry.get(key, str, latex), guard + latex.strip()


def _require_whole(latex: str) -> None:
    """Refuse what would swallow the LaTeX after it."""
    bare = re.sub(r"\\.", "", latex, flags=re.DOTALL)
    if re.search("[\x00-\x08\x0b-\x1f]", latex):
        raise InputError("a backslash was read as an escape; put LaTeX in 'single quotes'")
    if "%" in bare.rpartition("\n")[2]:
        raise InputError("% would start a comment; write \\%")
    if bare.count("{") != bare.count("}"):
        raise InputError("the braces do not match")


def read_label(entry: Entry, prefix: str) -> str:
    label = entry.get("label", str, f"{prefix}:{entry.get('name', str)}" if "name" in entry else "")
    if not all(c.isascii() and (c.isalnum() or c in ":._-") for c in label):
        raise InputError("a label has only letters, digits and : . _ -")
    return label


def read_style(entry: Entry, default: Style) -> Style:
    if "digits" in entry and "places" in entry:
        raise InputError("give 'digits' or 'places', not both")
    return replace(
        default,
        name=entry.choice("style", STYLES, default.name),
        digits=entry.count("digits", 1),
        places=entry.count("places", 0),
        rounding=entry.choice("rounding", MODES, default.rounding),
        group_digits=entry.get("group_digits", bool, default.group_digits),
        giant=entry.choice("giant", ("abbreviate", "break", "full"), default.giant),
        error_style=entry.choice("error_style", ("parentheses", "pm"), default.error_style),
        width=entry.count("width", LEAST_WIDTH, default.width),
    )
