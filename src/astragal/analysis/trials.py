"""Trying a way to sum or integrate at a low precision, before it is taken up."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from flint import arb

from astragal.analysis.acceleration import MOST_BITS
from astragal.base.errors import Undecided
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, endpoints, error
from astragal.numbers.graph import ball_at
from astragal.numbers.number import Number, node
from astragal.numbers.records import STABLE

BITS = 64
NUMERICAL_BITS = 132  # a numerical trial is no quicker at less, and this serves for 30 digits afterwards
_SETTLED_BITS = 6
_ABOUT_ZERO = 2**-40


def is_settled(ball: arb, bits: int = _SETTLED_BITS) -> bool:
    """Is the ball good to so many bits, or else about zero?"""
    return ball.is_finite() and (ball.rel_accuracy_bits() > bits or bool(ball.rad() < _ABOUT_ZERO))


def first_that_works(candidates: Iterable[Number], at_a_sample: Callable[[Number], Number], what: str) -> Number:
    """Of the ways to find an inner sum or integral, return the first that gives a value at one point."""
    for candidate in candidates:
        ball: Ball = NAN
        with suppress(Undecided):
            ball = ball_at(at_a_sample(candidate), BITS)
        if is_settled(ball):
            return candidate
    raise Undecided(f"the inner {what} has no expansion that bounds it, and does not settle numerically")


def settled(ball: arb) -> Number | None:
    """Return a numerical value that has the digits of this ball, if it has any."""
    with working(MOST_BITS):
        return node(STABLE, *endpoints(ball + error(abs(ball) / 2**MOST_BITS))) if is_settled(ball) else None
