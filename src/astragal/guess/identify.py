"""Closed forms for a number, each with the digits that it spends and the digits that are left over as evidence."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from time import process_time

from flint import arb, fmpq

from astragal.analysis.function import is_a_closed_form
from astragal.base.errors import LimitError, Undecided
from astragal.base.limits import IDENTIFY_DIGITS, OWN_CONSTANTS
from astragal.base.scope import working
from astragal.guess.forms import Form, bracketed
from astragal.guess.relations import blurred, digits_spent
from astragal.numbers.balls import hull, magnitude
from astragal.numbers.graph import ball_at, rational_of, require_real
from astragal.numbers.number import Number, Real, whole
from astragal.numbers.printed import Printed, read_printed
from astragal.numbers.records import Search


class _Unstated(int):
    """A count that the caller left to us, unlike the same count when it is passed."""


FIRST_DIGITS = _Unstated(50)
_LATER_DIGITS = (100, 250)
_CONFIRMING_DIGITS = 1000  # with only twice the digits of the search, tanh(200) would be 1
_QUICK_SECONDS = 0.1  # a number whose digits took longer is not asked for those
_SLOW_SECONDS = 2  # a number whose digits took this long is not asked for more


@dataclass(frozen=True)
class Candidate:
    """A closed form that matches. `form` is an expression, and `grade` is "likely" or "weak"."""

    form: str
    grade: str
    kind: str
    digits_spent: float
    digits_left: float
    minimal_polynomial: str | None = None
    standing = "conjectured"


@dataclass(frozen=True)
class Identification(Search):
    """The `candidates`, best first; what is proved to be `excluded`; and what was searched and merely `not_found`."""

    digits: int
    candidates: tuple[Candidate, ...]
    excluded: tuple[str, ...]
    not_found: tuple[str, ...]

    def __repr__(self) -> str:
        lines = [_line(candidate) for candidate in self.candidates] or [f"no closed form found in {self.digits} digits"]
        lines += [f"excluded: {text}" for text in self.excluded]
        lines += [f"not found: {text}" for text in self.not_found]
        return "\n".join(lines)


def _line(c: Candidate) -> str:
    remarks = [c.kind, f"spends {c.digits_spent:.0f} digits, {c.digits_left:.0f} left over"]
    if c.minimal_polynomial:
        remarks.append(f"a root of {c.minimal_polynomial}")
    return f"{c.grade:<7} {c.form}   ({'; '.join(remarks)})"


def identify(x: Real, constants: Mapping[str, Real] | None = None, digits: int = FIRST_DIGITS) -> Identification:
    """Look for a closed form: a fraction, an algebraic number, or sums, products and transforms of constants.

    A string is read as the interval that its digits allow, rounded or truncated. Any other number is searched with
    `digits` digits, and a candidate must hold with twice as many. If `digits` is left out, a search that fails is
    repeated with up to 250. `constants` adds your own, by their expressions.

    >>> identify("0.29540897515091933788").candidates[0].form
    'sqrt(pi)/6'
    """
    own = [Form(bracketed(name), Number(value)) for name, value in (constants or {}).items()]
    OWN_CONSTANTS.require(len(own))
    for constant in own:
        require_real(constant.value, "a constant to search with")
    later = _LATER_DIGITS if digits is FIRST_DIGITS else ()
    digits = int(whole(digits, "the number of digits", 1))
    IDENTIFY_DIGITS.require(digits)
    printed = read_printed(x) if isinstance(x, str) else None
    if isinstance(printed, Printed) and printed.error == 0:
        printed = printed.interval(may_be_truncated=False)[0]
    if isinstance(printed, Printed):
        ball = _ball_of(printed)
        return _search(ball, ball, own)
    number = Number(x if printed is None else printed)
    if (rational := rational_of(number)) is not None:
        return Identification(digits, (_exact(rational),), (), ())
    return _search_deeper(number, own, digits, later)


def simple_forms(x: Number, digits: int) -> tuple[Candidate, ...]:
    """Return the candidates that `identify` finds in its quick families."""
    if (rational := rational_of(x)) is not None:
        return (_exact(rational),)
    return _search(blurred(x, digits), blurred(x, 2 * digits), [], quick=True).candidates


def _exact(x: fmpq) -> Candidate:
    spent = round(digits_spent([int(x.p), int(x.q)]), 1)
    return Candidate(str(Number(x)), "likely", "exact", spent, 0.0)


def _ball_of(printed: Printed) -> arb:
    count = len(printed.digits.figures)
    IDENTIFY_DIGITS.require(count)
    with working(4 * count + 64):
        return hull(*printed.interval(may_be_truncated=True))


def _search_deeper(x: Number, own: list[Form], digits: int, later: tuple[int, ...]) -> Identification:
    """Search with `digits`, then with each of `later`, until a form is likely or more digits are not to be had."""
    rough, seconds = _timed_ball(x, digits)
    is_cheap = bool(later) and seconds < _QUICK_SECONDS and is_a_closed_form(x)
    least_confirmed = _CONFIRMING_DIGITS if is_cheap else 0
    found = _search(rough, blurred(x, max(2 * digits, least_confirmed)), own)
    for more in later:
        if seconds > _SLOW_SECONDS or any(c.grade == "likely" for c in found.candidates):
            break
        before = rough
        try:
            rough, seconds = _timed_ball(x, more)
        except (LimitError, Undecided):
            break
        if 2 * rough.rad() > before.rad():  # a given or numerical value has no more
            break
        found = _search(rough, blurred(x, max(2 * more, least_confirmed)), own)
    return found


def _timed_ball(x: Number, digits: int) -> tuple[arb, float]:
    """Return the ball to search with, and the seconds that it took to get twice its digits, which x then keeps."""
    began = process_time()
    blurred(x, 2 * digits)
    return blurred(x, digits), process_time() - began


def _search(rough: arb, fine: arb, own: list[Form], quick: bool = False) -> Identification:
    from astragal.guess.families.search import search  # not at the top, so that a plain question starts quickly

    if rough.contains(0):
        raise Undecided("the number is not told apart from zero")
    for ball in [rough, *(ball_at(constant.value, 64) for constant in own)]:
        if ball.is_finite():
            IDENTIFY_DIGITS.require(abs(magnitude(ball)) * 3 // 10)
    return search(rough, fine, own, quick)
