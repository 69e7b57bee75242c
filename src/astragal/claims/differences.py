"""Showing how two numbers differ."""

from math import log10
from typing import Any

from astragal.base.errors import AstragalError, InputError, Undecided, shortened
from astragal.claims.findings import Finding
from astragal.claims.statements import is_a_statement
from astragal.guess.identify import simple_forms
from astragal.numbers import decide
from astragal.numbers.balls import magnitude
from astragal.numbers.graph import is_complex, rational_of, standing_of, taken
from astragal.numbers.number import Number, describe
from astragal.numbers.records import Conjecture, stable_number, stable_range
from astragal.numbers.rounding import Rounded, Rule
from astragal.numbers.standings import ROUGH, note

_FEW_DIGITS = 3
_COMPLEX_DIGITS = 12
_MOST_PLACES = 10_000  # past this, two numbers are too small or too large to line up place by place
_RATIO_DIGITS = 30
_SIMPLE_DIGITS = 7  # that a simple ratio may spend


def number_in(value: Any) -> Number:
    """Return the number that a claim speaks of."""
    if is_a_statement(value):
        raise InputError(f"the finding '{shortened(value.statement)}' is no number; use 'holds', or one of its parts")
    if isinstance(value, Conjecture):
        if stable_range(value) is None:
            raise Undecided(f"the fit has {value.statement}")
        note("conjectured")
        return stable_number(value)
    if isinstance(value, str | bool):
        raise InputError(f"the value is {describe(value)}, not a number")
    return taken(Number(value))


def digits_at(x: Number, places: int) -> Rounded:
    """Round x to about so many places, or to a few digits if it vanishes there."""
    for count in (places, places + 1):  # one of two neighbouring places is not a tie
        try:
            rounded = decide.rounded(x, Rule(count, places=True))
            return rounded if rounded.mantissa or rational_of(x) == 0 else decide.rounded(x, Rule(_FEW_DIGITS))
        except Undecided:
            continue
    return decide.rounded(x, Rule(20) if standing_of(x) in ROUGH else Rule(places, places=True))


def first_difference(stated: Rounded, right: Rounded) -> str:
    if stated.mantissa * right.mantissa < 0:
        return "the sign"
    power = max(stated.leading, right.leading)
    if stated.leading == right.leading:
        pairs = list(zip(stated.figures, right.figures))
        power -= next((i for i, (a, b) in enumerate(pairs) if a != b), len(pairs) - 1)
    if power < 0:
        return f"decimal place {-power}"
    return f"the 10^{power} place" if power else "the units"


def different(x: Number, y: Number, with_ratio: bool = True) -> Finding:
    """Show both of two numbers that are proved to differ, their difference, and their ratio if it is simple."""
    if is_complex(x) or is_complex(y):
        return _different_complex(x, y)
    if x.is_infinite or y.is_infinite or rational_of(x) == 0 or rational_of(y) == 0:
        mine, theirs, place = _briefly(x), _briefly(y), None
    else:
        mine, theirs, place = _lined_up(x, y)
    finding = Finding("false", f"the value is {shortened(mine)}, not {shortened(theirs)}", mine, place)
    if place:
        finding = finding.adding(f"first wrong: {place}")
    return finding.adding(contrast(x, y, with_ratio))


def _different_complex(x: Number, y: Number) -> Finding:
    mine, theirs = (str(side) if standing_of(side) == "exact" else side.digits(_COMPLEX_DIGITS) for side in (x, y))
    finding = Finding("false", f"the value is {shortened(mine)}, not {shortened(theirs)}", mine)
    return finding if x.is_infinite or y.is_infinite else finding.adding(f"the difference is {_few_digits(x - y)}")


def _briefly(x: Number) -> str:
    try:
        return str(x)
    except Undecided:  # it is zero, or on a boundary, in disguise
        return str(digits_at(x, 20))


def _lined_up(x: Number, y: Number) -> tuple[str, str, str | None]:
    """Print both to a few places past the first at which they differ."""
    gap = decide.accurate_ball(x - y, 4)
    places = _FEW_DIGITS - int(magnitude(gap.abs_lower()) * log10(2))
    if abs(places) > _MOST_PLACES:
        return _briefly(x), _briefly(y), None
    mine, theirs = digits_at(x, places), digits_at(y, places)
    texts = [str(rounded if rational_of(side) is None else side) for side, rounded in ((x, mine), (y, theirs))]
    return texts[0], texts[1], first_difference(theirs, mine)


def contrast(x: Number, y: Number, with_ratio: bool = True) -> str:
    if x.is_infinite or y.is_infinite:
        return ""
    remarks = [f"the difference is {_few_digits(x - y)}"]
    if with_ratio and (ratio := simple_ratio(x, y)):
        remarks.append(ratio)
    return "; ".join(remarks)


def _few_digits(x: Number) -> str:
    if standing_of(x) == "exact" and len(text := str(x)) <= 12:
        return text
    for count in (_FEW_DIGITS + 1, _FEW_DIGITS + 2):  # one of the two is not a tie
        try:
            return x.digits(count)
        except Undecided:
            continue
    return "too roughly known to print"


def simple_ratio(x: Number, y: Number) -> str | None:
    """Say what x/y is, if it is a small fraction, perhaps times a well-known constant."""
    if x.is_infinite or y.is_infinite or rational_of(x) == 0:
        return None
    try:
        candidates = simple_forms(x / y, _RATIO_DIGITS)
    except AstragalError:
        return None
    for found in candidates:
        if found.grade == "likely" and found.digits_spent <= _SIMPLE_DIGITS and found.form != "1":
            return f"the ratio is {found.form}" if found.kind == "exact" else f"the ratio seems to be {found.form}"
    return None
