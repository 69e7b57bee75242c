"""Searches along the law of the length: its mode and its quantiles."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from flint import arb

from astragal.base.errors import Undecided
from astragal.base.scope import working
from astragal.games.branching.iteration import any_of, lasting, length_between
from astragal.games.branching.steps import steps_of
from astragal.numbers.decide import accurate_ball
from astragal.numbers.graph import ball_at
from astragal.numbers.number import Number


def _lasting(die: Sequence[Any], bits: int) -> Iterator[arb]:
    return lasting(steps_of([ball_at(part, bits) if isinstance(part, Number) else part for part in die]))


def likeliest(start: int, die: Sequence[Any]) -> list[int]:
    """Return every n at which P(T = n) may be greatest, as far as 256 bits tell. The mean face is at most 1.

    P(T = n) ≤ start·(u_{n−1} − u_n), and that bound falls with n because 0 ≤ g′ ≤ 1. So the scan can stop.
    """
    bits = 256 + 2 * start.bit_length()
    with working(bits):
        floor = arb(0)
        found: list[tuple[int, arb]] = []
        for n, (before, after) in enumerate(pairwise(_lasting(die, bits)), 1):
            if start * (before - after) < floor or start * before < floor:
                break
            if not (chance := length_between(start, before, after)) < floor:
                floor = floor.max(chance.lower())
                found = [*(pair for pair in found if not pair[1] < floor), (n, chance)]
            if not chance.rad() < 2**-64:
                raise Undecided("the weights are too rough to find the mode")
    return [n for n, _ in found]


def first_not_above(start: int, die: Sequence[Any], bound: Number) -> int:
    """Return the first n at which P(T > n) is not proved to be above the bound."""
    bits = 256 + 2 * start.bit_length()
    ball = accurate_ball(bound, bits)
    with working(bits):
        return next(n for n, u in enumerate(_lasting(die, bits)) if not any_of(start, u) > ball)
