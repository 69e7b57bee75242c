"""Where balls cannot decide, because a number is exactly at a boundary, exact work takes over."""

from collections.abc import Callable, Iterable, Iterator
from functools import singledispatch
from typing import Any

from flint import arb, fmpq, fmpz

from astragal.numbers.balls import Ball

NARROW_BITS = 192  # exact work waits until a ball this narrow has failed

# The integers that the real and the imaginary part of a number are proved to be.
Pins = tuple[fmpz | None, fmpz | None]


@singledispatch
def is_exactly_zero(x: Any) -> bool | None:
    """True or False is a proof, for a constant with a finite ball. None claims nothing. The functions register this."""
    return None


def is_narrow(ball: Ball) -> bool:
    return ball.is_finite() and ball.rel_one_accuracy_bits() >= NARROW_BITS


def settling(x: Any, balls: Iterable[Ball], suspect: Callable[[Ball], fmpq | None]) -> Iterator[Ball | fmpq]:
    """Yield the balls around x. If x proves to be the rational that `suspect` sees in one, yield that and stop."""
    cleared = set()
    for ball in balls:
        yield ball
        if is_narrow(ball) and (value := suspect(ball)) is not None and value not in cleared:
            if is_exactly_zero(x - value):
                yield value
                return
            cleared.add(value)


def suspected_zero(ball: Ball) -> fmpq | None:
    return fmpq(0) if ball.contains(0) else None


def suspected_integer(ball: arb) -> fmpq | None:
    integer = ball.unique_fmpz() if ball.rad() < 1 else None
    return None if integer is None else fmpq(integer)


def pins_of(x: Any, ball: Ball) -> Pins:
    """Cuts, poles and the ends of domains lie at whole coordinates, so those are the ones worth proving."""
    real = _pin(x.real, ball.real)
    return real, _pin(x.imag, ball.imag) if x._complex else None


def _pin(part: Any, ball: arb) -> fmpz | None:
    integer = None if ball.is_exact() else suspected_integer(ball)
    return integer.p if integer is not None and is_exactly_zero(part - integer) else None
