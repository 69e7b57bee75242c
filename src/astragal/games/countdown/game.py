"""Countdown: reach exactly zero with the best choice of dice."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from flint import fmpz

from astragal.base.errors import InputError
from astragal.base.limits import COUNTDOWN_SIDES, COUNTDOWN_STEPS
from astragal.games.countdown import periodic
from astragal.games.countdown.orbit import ENCLOSURE, Dice, Position, advance, origin
from astragal.games.countdown.proof import DEFAULT_EFFORT, Proof, find_proof
from astragal.numbers.number import Number, describe, node, whole

_DIRECT_STEPS = 2_000  # up to here the recurrence is quicker than looking for a period
_EXACT_STEPS = 100_000  # without a period, win(n) is exact up to here
_EXACT_BITS = 2**23  # and with one, up to this cost


class Countdown:
    """Hold n points, choose a die, and subtract the roll. Exactly 0 wins, and below 0 loses.

    The dice may be written 4, 6, 8 or "d4", "d6", "d8" or [4, 6, 8], in any order. `effort` is how many steps to
    search for a period of best play.

    >>> Countdown(2, 4).limit()
    20/29 (exact)
    """

    def __init__(self, *dice: Any, effort: int = DEFAULT_EFFORT) -> None:
        self.dice: Dice = tuple(sorted(set(_read_dice(dice))))
        if not self.dice:
            raise InputError("give at least one die, as in Countdown(4, 6, 8)")
        COUNTDOWN_SIDES.require(self.dice[-1])
        self.effort = whole(effort, "the effort", 0)
        COUNTDOWN_STEPS.require(self.effort)
        self._latest: tuple[Position, list[Dice]] = origin(self.dice), []

    def __repr__(self) -> str:
        return f"Countdown({', '.join(map(str, self.dice))})"

    @cached_property
    def _proof(self) -> Proof | None:
        return find_proof(self.dice, self.effort)

    def _reach(self, n: int) -> tuple[Position, list[Dice]]:
        """Return the position at n, and best(1) … best(n) at least. Tables ask in order, so keep the latest."""
        COUNTDOWN_STEPS.require(n)
        before, choices = self._latest
        before = before if before.n <= n else origin(self.dice)
        position, more = advance(self.dice, before, n)
        self._latest = latest = position, choices if n <= len(choices) else choices[: before.n] + more
        return latest

    def win(self, n: int) -> Number:
        """The chance to win from n points with best play.

        It is exact up to n = 100,000, and further with a proved period. Beyond that it is enclosed.

        >>> Countdown(4, 6, 8).win(5)
        625/1536 (exact)
        """
        n = whole(n, "the number of points")
        if n < 0:
            return Number(0)
        proof = self._proof if n > _DIRECT_STEPS else None
        if proof and n >= proof.position.n and periodic.cost(proof, n) <= _EXACT_BITS:
            return Number(periodic.far_value(proof, n))
        return Number(self._reach(n)[0].value()) if n <= _EXACT_STEPS else node(ENCLOSURE, self.dice, n)

    def best(self, n: int) -> tuple[int, ...]:
        """Every die that is best at n ≥ 1 points, smallest first.

        >>> Countdown(4, 6, 8).best(13), Countdown(4, 6, 8).best(10**100)
        ((6,), (8,))
        """
        n = whole(n, "the number of points", 1)
        if n > _DIRECT_STEPS and self._proof:
            return self._proof.best(n)
        choices = self._latest[1]
        return (choices if n <= len(choices) else self._reach(n)[1])[n - 1]

    def limit(self) -> Number:
        """The limit of win(n) as n grows: exact if a period is proved within the effort, and otherwise enclosed."""
        return Number(self._proof.limit) if self._proof else self._enclosed_limit

    @cached_property
    def _enclosed_limit(self) -> Number:
        return node(ENCLOSURE, self.dice, None)

    def period(self) -> int | None:
        """The least period with which best(n) repeats in the end, or None if none is proved."""
        return len(self._proof.cycle) if self._proof else None

    def period_start(self) -> int | None:
        """The least n from which best(n) has that period, or None if none is proved."""
        return self._proof.period_start() if self._proof else None


def _read_dice(items: Iterable[Any]) -> Iterator[int]:
    for item in items:
        if isinstance(item, str):
            for word in re.split(r"[\s,;+]+", item.strip(" ,;{}[]()")):
                if not re.fullmatch("[dD]?[0-9]+", word):
                    raise InputError(f"{describe(word)} is not a die; write 6 or d6")
                yield whole(fmpz(word.lstrip("dD")), "a die's number of sides", 1)
        elif isinstance(item, Iterable):
            yield from _read_dice(item)
        else:
            yield whole(item, "a die's number of sides", 1)
