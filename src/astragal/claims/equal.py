"""Judging that two values are equal."""

from dataclasses import dataclass
from typing import Any

from flint import arb

from astragal.base.errors import InputError
from astragal.base.limits import DIGITS
from astragal.base.scope import working
from astragal.claims.differences import different, number_in
from astragal.claims.findings import Finding, combined
from astragal.claims.statements import comparable_with, is_a_statement
from astragal.language.values import plain
from astragal.numbers import decide
from astragal.numbers.balls import NAN, leading_power
from astragal.numbers.exact import is_exactly_zero
from astragal.numbers.graph import narrowing, standing_of
from astragal.numbers.number import Number, describe
from astragal.numbers.records import Conjecture
from astragal.numbers.standings import ROUGH
from astragal.series.series import Series

DEFAULT_DIGITS = 100


@dataclass(frozen=True)
class Depth:
    """How far to compare. `digits_asked` and `order_asked` are None unless the claim gives them."""

    digits_asked: int | None = None
    order_asked: int | None = None
    patience: float | None = None  # seconds for a far search among series, if not the provers' own

    def __post_init__(self) -> None:
        DIGITS.require(self.digits)

    @property
    def digits(self) -> int:
        return self.digits_asked or DEFAULT_DIGITS

    @property
    def bits(self) -> int:
        return self.digits * 10 // 3 + 16


def judge_equal(left: Any, right: Any, depth: Depth) -> Finding:
    left, right = plain(left), plain(right)
    if is_a_statement(left):
        left = comparable_with(right, left)
    if is_a_statement(right):
        right = comparable_with(left, right)
    if isinstance(left, Series) or isinstance(right, Series):
        from astragal.claims.series import judge_series  # with the provers, which are slow to import

        return judge_series(left, right, depth.order_asked, depth.patience)
    if isinstance(left, tuple | list | range) and isinstance(right, tuple | list | range):
        if len(left) != len(right):
            return Finding("false", f"the value has {len(left)} entries, not {len(right)}")
        return combined((f"entry {i}", judge_equal(a, b, depth)) for i, (a, b) in enumerate(zip(left, right), 1))
    if _is_a_word(left) or _is_a_word(right):
        return _equal_words(left, right)
    # A fit or a given value has the digits that it has, but a numerical one owes all that were asked for.
    numbers = [number_in(side) for side in (left, right)]
    unfitted = [x for x, side in zip(numbers, (left, right)) if not isinstance(side, Conjecture)]
    owing = [x for x in unfitted if standing_of(x) == "numerical"]
    return _equal_numbers(numbers[0], numbers[1], depth, owing if depth.digits_asked else [])


def _is_a_word(value: Any) -> bool:
    return value is None or isinstance(value, str | bool)


def _equal_words(left: Any, right: Any) -> Finding:
    """One side is text, a truth value or None. Against a function or an estimate, "false" would mislead."""
    for side in (left, right):
        is_a_value = _is_a_word(side) or isinstance(side, int | Number | tuple | list | range)
        if not is_a_value and left is not None and right is not None:
            raise InputError(f"{describe(left)} cannot be compared with {describe(right)}")
    if type(left) is type(right) and left == right:
        return Finding("exact")
    return Finding("false", f"the value is {describe(left)}, not {describe(right)}", describe(left))


def _equal_numbers(x: Number, y: Number, depth: Depth, owing: list[Number]) -> Finding:
    if x.is_infinite or y.is_infinite or standing_of(x) == standing_of(y) == "exact":
        return Finding("exact") if x == y else different(x, y)
    sizes = [decide.accurate_ball(side, 16) for side in (x, y)]
    apart_from_zero = [size for size in sizes if not size.contains(0)]
    if apart_from_zero and any(size.is_zero() for size in sizes):
        return different(x, y)  # however small, a number that is proved not to be zero has no digit in common with it
    # To agree is to differ by at most half a unit in the last digit asked for. Without a scale, the digits are places.
    unit = "digits" if apart_from_zero else "places"
    first = max(map(leading_power, apart_from_zero), default=-1)
    with working(64):
        tolerance = arb(10) ** (first + 1 - depth.digits) / 2
    difference, ball = x - y, NAN
    for ball in narrowing(difference, depth.bits):
        with working(64):
            if abs(ball) > tolerance:
                return different(x, y)
            if abs(ball) <= tolerance:
                return _beyond_the_digits(x, y, depth, unit)
    have = min(first - leading_power(2 * ball.abs_upper()), depth.digits) if ball.is_finite() else 0
    if standing_of(difference) not in ROUGH or have < 1:
        return Finding("undecided", f"the two sides are not known to {depth.digits} {unit}")
    excused = [side for side in (x, y) if not any(side is other for other in owing)]
    is_a_given_value_at_fault = any(standing_of(side) in ROUGH for side in excused)
    if owing and (not is_a_given_value_at_fault or any(_radius(side, depth) > tolerance for side in owing)):
        known = f"the {have} {unit} that are known, of {depth.digits} asked for"
        return Finding("undecided", f"the two sides agree to {known}")
    return Finding("agrees", f"to {have} {unit} only, unproved")


def _beyond_the_digits(x: Number, y: Number, depth: Depth, unit: str) -> Finding:
    """Two numbers agree. Unless the claim is only about so many digits, exact work may also tell them apart."""
    is_equal = is_exactly_zero(x - y)
    if is_equal:
        return Finding("exact")
    if is_equal is False and depth.digits_asked is None:
        return different(x, y)
    return Finding("agrees", f"to {depth.digits} {unit}, unproved")


def _radius(x: Number, depth: Depth) -> arb:
    return decide.accurate_ball(x, depth.bits).rad()
