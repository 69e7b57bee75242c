"""Countdown: reach exactly zero with the best choice of dice."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from flint import fmpq, fmpz

from astragal.base.errors import InputError, Undecided, located
from astragal.base.limits import COUNTDOWN_SIDES, COUNTDOWN_STEPS
from astragal.base.progress import track
from astragal.games.countdown import periodic
from astragal.games.countdown.orbit import ENCLOSURE, Dice, Policy, Position, advance, origin
from astragal.games.countdown.proof import DEFAULT_EFFORT, Proof, find_proof
from astragal.games.countdown.simulate import simulate
from astragal.games.sampling import Chance
from astragal.numbers.balls import simplest_between
from astragal.numbers.decide import rounded
from astragal.numbers.number import Number, describe, node, whole
from astragal.numbers.records import Conjecture, Estimate
from astragal.numbers.rounding import Rule
from astragal.numbers.standings import remembers_standing

_DIRECT_STEPS = 2_000  # up to here the recurrence is quicker than looking for a period
_EXACT_STEPS = 100_000  # without a period, win(n) is exact up to here
_EXACT_BITS = 2**23  # and with one, up to this cost


@remembers_standing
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

    def win(self, n: int, policy: Any = None) -> Number:
        """The chance to win from n points with best play, or with a fixed policy.

        It is exact up to n = 100,000, and further with a proved period. Beyond that it is enclosed.
        A policy is a die, a list of dice to repeat from n = 1, or a function or dictionary from points to a die.

        >>> Countdown(4, 6, 8).win(5), Countdown(4, 6, 8).win(5, policy=4)
        (625/1536 (exact), 369/1024 (exact))
        """
        n = whole(n, "the number of points")
        if n < 0:
            return Number(0)
        if policy is not None:
            COUNTDOWN_STEPS.require(n)
            return Number(advance(self.dice, origin(self.dice), n, self._policy(policy))[0].value())
        proof = self._proof if n > _DIRECT_STEPS else None
        if proof and n >= proof.position.n and periodic.cost(proof, n) <= _EXACT_BITS:
            return Number(periodic.far_value(proof, n))
        return Number(self._reach(n)[0].value()) if n <= _EXACT_STEPS else node(ENCLOSURE, self.dice, n)

    def chances(self, n: int) -> dict[int, Number]:
        """For each die, the chance to win by rolling it at n points and playing best afterwards.

        So win(n) − chances(n)[die] is the cost of that choice.
        """
        n = whole(n, "the number of points", 1)
        values = [self.win(k) for k in range(n - self.dice[-1], n)]
        return {die: sum(values[-die:], Number(0)) / die for die in self.dice}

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

    def limit(self, policy: Any = None) -> Number:
        """The limit of win(n) as n grows: exact if a period is proved within the effort, and otherwise enclosed.

        For a fixed policy, which here is a die or a list of dice to repeat, it is always exact.
        """
        if policy is not None:
            return Number(periodic.limit_of_word(self._word(policy)))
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

    def proof_kind(self) -> str:
        """How the limit is proved: "one die", "flat", "ray" or "cone"; or else "no period found"."""
        return self._proof.kind if self._proof else "no period found"

    def certificate(self) -> dict[str, Any]:
        """The proof of the limit and the period, as data for JSON that `astragal verify` checks."""
        return self._proved().certificate()

    def cycle(self) -> list[tuple[int, ...]]:
        """One period of best(n), from n = period_start(), with its ties."""
        proof = self._proved()
        start = proof.period_start()
        return [proof.best(n) for n in range(start, start + len(proof.cycle))]

    def usage(self) -> dict[int, int]:
        """How often each die is best in one period. A tie counts for each die in it.

        >>> Countdown(4, 6, 8).usage()
        {4: 73, 6: 19, 8: 24}
        """
        return {die: sum(die in best for best in self._proved().cycle) for die in self.dice}

    def rate(self) -> Number:
        """The factor by which win(n) − limit() shrinks in one period, in the end: exact where it is rational."""
        return periodic.rate(self._proved())

    def least_denominator(self, digits: int = 100) -> int:
        """A proved lower bound for the limit's denominator, should the limit be rational, from `digits` of it."""
        if self._proof:
            return int(self._proof.limit.q)
        middle = rounded(self.limit(), Rule(whole(digits, "the number of digits", 1)))
        half = fmpq(10) ** middle.exponent / 2
        return int(simplest_between(middle.value - half, middle.value + half).q)

    def simulate(self, n: int, games: int, seed: int = 0, policy: Any = None) -> Estimate:
        """Estimate win(n) by playing, with best play or a policy. The histogram counts the final points."""
        choose = (lambda k: self.best(k)[0]) if policy is None else self._policy(policy)
        return simulate(whole(n, "the number of points"), choose, Chance(games, seed))

    @staticmethod
    def one_die_formula() -> Any:
        """The limit with one die of d sides, derived as a sympy formula."""
        from astragal.games.countdown.symbolic import one_die

        return one_die()

    @staticmethod
    def lugo_family(up_to: int = 40) -> Conjecture:
        """Michael Lugo's family: the limit with a d2 and a dk, as a formula in k and t = (−1/2)^k.

        It is derived for one policy, and checked against the proved limits for k = 3 … up_to.
        """
        from astragal.games.countdown.symbolic import two_and_k

        formula, up_to = two_and_k(), whole(up_to, "up_to", 3)
        COUNTDOWN_SIDES.require(up_to)
        for k in track(range(3, up_to + 1), "checking the family"):
            if Countdown(2, k).limit() != formula.subs({"k": k, "t": (Number("-1/2") ** k).to_sympy()}):
                raise InputError(f"the formula fails at k = {k}")
        statement = str(formula).replace("**", "^")
        return Conjecture(statement, f"equal to the proved limit for k = 3 to {up_to}", {"formula": formula})

    def _proved(self) -> Proof:
        if self._proof is None:
            raise Undecided(f"no period found for {self!r} in {self.effort:,} steps")
        return self._proof

    def _policy(self, policy: Any) -> Policy:
        if not callable(policy) and not isinstance(policy, Mapping):
            word = self._word(policy)
            return lambda n: word[(n - 1) % len(word)]

        def choose(n: int) -> int:
            with located(f"the policy at n = {n}"):
                return self._word(policy(n) if callable(policy) else policy.get(n))[0]

        return choose

    def _word(self, policy: Any) -> list[int]:
        word = list(_read_dice([policy]))
        if not word or not set(word) <= set(self.dice):
            raise InputError(f"a policy must choose among the dice {', '.join(map(str, self.dice))}")
        return word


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
