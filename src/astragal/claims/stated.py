"""Judging a value against its digits as a paper prints them."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from astragal.base.errors import InputError, Undecided
from astragal.claims.differences import digits_at, first_difference, number_in
from astragal.claims.equal import Depth, judge_equal
from astragal.claims.findings import Finding, combined
from astragal.functions import sqrt
from astragal.numbers import decide
from astragal.numbers.graph import arguments_of, is_complex
from astragal.numbers.number import Number
from astragal.numbers.printed import Printed, printed_parts, read_printed
from astragal.numbers.rounding import Rounded

_STANDARD_ERRORS = 3
_PLAIN_POWERS = 7  # a right value beyond 10^±this is printed with an exponent
_SPELLINGS_OF_TABLES = (
    (r"^([^(]*[0-9])\(([0-9]+\.[0-9]+)\)", r"(\1 ± \2)"),  # 2.5(0.034): an error with a point is not in the last places
    (r"^([+-]?)\(([^()]*/[^()]*|\\frac.*)\)$", r"\1\2"),  # the fraction in (1/2)i
    (r"\\pm *10\^\{(-?[0-9]+)\}", r"± 1e\1"),  # the bound on a part that may be zero
)


class Stated(NamedTuple):
    """The parts of a printed number. One that is left out is None."""

    real: Printed | fmpq | None
    imag: Printed | fmpq | None = None


def read_stated(text: str) -> Stated:
    real, imag = printed_parts(text) or (text, None)
    return Stated(*(None if part is None else read_printed(_respelled(part)) for part in (real, imag)))


def _respelled(text: str) -> str:
    for pattern, replacement in _SPELLINGS_OF_TABLES:
        text = re.sub(pattern, replacement, text)
    return text


def judge_printed(value: Any, stated: Stated, trials: int | None = None, deviation: Number | None = None) -> Finding:
    if stated.real is None or stated.imag is not None or (isinstance(value, Number) and is_complex(value)):
        return _judge_parts(number_in(value), stated)
    if isinstance(stated.real, Printed):
        return judge_stated(value, stated.real, trials, deviation)
    finding = judge_equal(value, stated.real, Depth())
    if finding.verdict == "false" and trials:
        return _as_a_sample(finding, number_in(value), stated.real, trials, deviation)
    return finding


def judge_stated(value: Any, stated: Printed, trials: int | None, deviation: Number | None) -> Finding:
    x = number_in(value)
    finding = _at_its_places(1 / x if stated.odds else x, stated)
    if finding.verdict == "false" and trials:
        observed = 1 / stated.digits.value if stated.odds else stated.digits.value
        finding = _as_a_sample(finding, x, observed, trials, deviation)
    if stated.bare_integer and finding.verdict != "false":
        finding = finding.adding("checked to no decimal places; use 'equals' to claim the integer itself")
    return finding


def _judge_parts(z: Number, stated: Stated) -> Finding:
    """A part that is left out is zero, to the places of the other."""
    shown = next(part for part in stated if part is not None)
    zero = Printed(Rounded(fmpz(0), shown.digits.exponent)) if isinstance(shown, Printed) else fmpq(0)
    findings = []
    for name, part, digits in zip(("the real part", "the imaginary part"), (z.real, z.imag), stated):
        findings.append((name, judge_printed(part, Stated(zero if digits is None else digits))))
    return combined(findings)


def _as_a_sample(finding: Finding, x: Number, observed: fmpq, trials: int, deviation: Number | None) -> Finding:
    if x.is_infinite:
        return finding
    if deviation is None:
        if not 0 <= x <= 1:
            raise InputError("for a mean, 'trials' needs 'deviation': the standard deviation of one trial")
        deviation = sqrt(x * (1 - x))
    elif deviation < 0:
        raise InputError("'deviation' cannot be negative")
    error = deviation / sqrt(trials)
    off = abs(observed - x)
    if error:
        finding = finding.adding(f"{(off / error).digits(2)} standard errors away")
    return finding._replace(verdict="sampling" if off <= _STANDARD_ERRORS * error else "false")


def _at_its_places(x: Number, stated: Printed) -> Finding:
    if x.is_infinite:
        return Finding("false", f"the value is {x}", str(x))
    is_rounded = _settled(_rounds_to, x, stated)
    if stated.error is not None:
        is_truncated: bool | None = False
    else:
        is_truncated = _settled(_truncates_to, x, stated) if stated.ellipsis or not is_rounded else None
    if is_rounded:
        if stated.error is not None:
            return Finding("rounded", "within the stated error")
        if is_truncated is False:
            text, _ = _right(x, stated)
            return Finding("rounded", f"the digits before the ellipsis are rounded: the value is {text}")
        return Finding("rounded")
    if is_truncated:
        return Finding("truncated")
    if is_rounded is None or is_truncated is None:
        return Finding("undecided", f"the value, {x!r}, does not settle the stated digits")
    text, place = _right(x, stated)
    return Finding("false", f"the value is {text}; first wrong: {place}", text, place)


def _settled(test: Callable[[Number, Printed], bool], x: Number, stated: Printed) -> bool | None:
    try:
        return test(x, stated)
    except Undecided:
        return None


def _rounds_to(x: Number, stated: Printed) -> bool:
    if stated.error is not None:
        return abs(x - stated.digits.value) <= stated.error
    # A given value's own digits count as right, though its interval reaches the boundaries of rounding.
    if decide.typed_digits(x) == stated.digits:
        lower, upper, _ = arguments_of(x)
        if upper - lower <= stated.unit:
            return True
    return abs(x - stated.digits.value) <= stated.unit / 2


def _truncates_to(x: Number, stated: Printed) -> bool:
    v = stated.digits.value
    if (v > 0 and x < v) or (v < 0 and x > v):
        return False
    return abs(x - v) < stated.unit


def _right(x: Number, stated: Printed) -> tuple[str, str]:
    """Return the value in the stated form, with two more places; and the first place at which the two differ."""
    shift = 2 if stated.percent else 0
    right = digits_at(x, 2 - stated.digits.exponent).shifted(shift)
    text = right.positional() if abs(right.leading) < _PLAIN_POWERS else str(right)
    if stated.odds:
        text = f"1 in {text}"
    if stated.percent:
        text += "%"
    return text, first_difference(stated.digits.shifted(shift), right)
