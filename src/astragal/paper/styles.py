"""The keys that say how a column or a macro shows its value."""

from dataclasses import replace

from astragal.base.errors import InputError
from astragal.numbers.rounding import MODES
from astragal.paper.spec import Entry
from astragal.present.cells import STYLES, Style

STYLE_KEYS = ("style", "digits", "places", "rounding", "group_digits", "giant", "width")
_LEAST_WIDTH = 12  # what an abbreviated number keeps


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
        width=entry.count("width", _LEAST_WIDTH, default.width),
    )
