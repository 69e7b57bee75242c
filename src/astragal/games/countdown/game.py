"""Countdown: reach exactly zero with the best choice of dice."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from flint import fmpq

from astragal.base.errors import DomainError, InputError, Undecided, located, shortened
from astragal.base.limits import COUNTDOWN_SIDES, COUNTDOWN_STEPS
from astragal.base.progress import track
from astragal.games.countdown import periodic
from astragal.games.countdown.dice import (
    Dice,
    Die,
    common_factor,
    divided,
    faces_of,
    moves_of,
    name_of,
    read_faced,
    read_faced_word,
    read_plain,
)
from astragal.games.countdown.fixed_word import limit_of_word
from astragal.games.countdown.orbit import ENCLOSURE, Policy, Position, advance, origin
from astragal.games.countdown.proof import DEFAULT_EFFORT, Proof, find_proof
from astragal.games.countdown.simulate import simulate
from astragal.games.sampling import Chance
from astragal.numbers.balls import simplest_between
from astragal.numbers.decide import rounded
from astragal.numbers.number import Number, node, whole
from astragal.numbers.records import Estimate, Proved
from astragal.numbers.rounding import Rule
from astragal.numbers.standings import remembers_standing

_DIRECT_STEPS = 2_000  # up to here the recurrence is quicker than looking for a period
_EXACT_STEPS = 100_000  # without a period, win(n) is exact up to here
_EXACT_BITS = 2**23  # and with one, up to this cost


@remembers_standing
class Countdown:
    """Hold n points, choose a die, and subtract the roll. Exactly 0 wins, and below 0 loses.

    The dice may be written 4, 6, 8 or "d4", "d6", "d8" or [4, 6, 8], in any order. `faces` gives dice with any faces,
    where a repeated face counts as often as it is there; each die is then known by the tuple of its faces, in order.
    `effort` is how many steps to search for a period of best play.

    >>> Countdown(2, 4).limit(), Countdown(faces=[[1, 2], [1, 3]]).limit()
    (20/29 (exact), 6/7 (exact))
    """

    def __init__(self, *dice: Any, faces: Any = None, effort: int = DEFAULT_EFFORT) -> None:
        plain = set(read_plain(dice))
        COUNTDOWN_SIDES.require(max(plain, default=0))
        self.dice: Dice = tuple(sorted(plain))
        if faces is not None:
            self.dice = tuple(sorted({*read_faced(faces), *(tuple(faces_of(die)) for die in plain)}))
        if not self.dice:
            raise InputError("give at least one die, as in Countdown(4, 6, 8)")
        self.effort = whole(effort, "the effort", 0)
        COUNTDOWN_STEPS.require(self.effort)
        self._latest: tuple[Position, list[Dice]] = origin(self._reduced), []

    def __repr__(self) -> str:
        if self._is_plain:
            return f"Countdown({', '.join(map(str, self.dice))})"
        return f"Countdown(faces={[list(faces_of(die)) for die in self.dice]})"

    @property
    def _is_plain(self) -> bool:
        return isinstance(self.dice[0], int)

    @cached_property
    def _stride(self) -> int:
        """Only from a multiple of this can the game be won. Best play is worked out on those points alone."""
        return common_factor(self.dice)

    @cached_property
    def _reduced(self) -> Dice:
        return tuple(divided(die, self._stride) for die in self.dice)

    @cached_property
    def _proof(self) -> Proof | None:
        return find_proof(self._reduced, self.effort)

    def _reach(self, n: int) -> tuple[Position, list[Dice]]:
        """Return the reduced position at n, and best(1) … best(n) at least. Tables ask in order, so keep the latest."""
        COUNTDOWN_STEPS.require(n)
        before, choices = self._latest
        if before.n > n:
            before = origin(self._reduced)
        position, more = advance(self._reduced, before, n)
        if n > len(choices):
            choices = choices[: before.n] + more
        self._latest = position, choices
        return position, choices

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
        n, rest = divmod(n, self._stride)
        if rest:
            return Number(0)
        proof = self._proof if n > _DIRECT_STEPS else None
        if proof and n >= proof.position.n and periodic.cost(proof, n) <= _EXACT_BITS:
            return Number(periodic.far_value(proof, n))
        return Number(self._reach(n)[0].value()) if n <= _EXACT_STEPS else node(ENCLOSURE, self._reduced, n)

    def chances(self, n: int) -> dict[Die, Number]:
        """For each die, the chance to win by rolling it at n points and playing best afterwards.

        So win(n) − chances(n)[die] is the cost of that choice.
        """
        n = whole(n, "the number of points", 1)
        faces = {face for die in self.dice for face in faces_of(die)}
        after = {face: self.win(n - face) for face in sorted(faces, reverse=True)}
        totals = {die: sum((after[face] for face in faces_of(die)), Number(0)) for die in self.dice}
        return {die: total / len(faces_of(die)) for die, total in totals.items()}

    def best(self, n: int) -> Dice:
        """Every die that is best at n ≥ 1 points, smallest first.

        >>> Countdown(4, 6, 8).best(13), Countdown(4, 6, 8).best(10**100)
        ((6,), (8,))
        """
        n, rest = divmod(whole(n, "the number of points", 1), self._stride)
        if rest:
            return self.dice
        best = self._reduced_best(n)
        if self._stride == 1:
            return best
        return tuple(die for die, reduced in zip(self.dice, self._reduced) if reduced in best)

    def _reduced_best(self, n: int) -> Dice:
        if n > _DIRECT_STEPS and self._proof:
            return self._proof.best(n)
        choices = self._latest[1]
        if n > len(choices):
            _, choices = self._reach(n)
        return choices[n - 1]

    def has_limit(self) -> bool:
        """Does win(n) converge? It does just when the faces of all the dice together have no common factor."""
        return self._stride == 1

    def limit(self, policy: Any = None) -> Number:
        """The limit of win(n) as n grows: exact if a period is proved within the effort, and otherwise enclosed.

        For a fixed policy, which here is a die or a list of dice to repeat, it is always exact. Where it is proved
        that there is no limit, this raises DomainError.
        """
        if policy is not None:
            return Number(limit_of_word(self._word(policy)))
        self._require_limit()
        if any(len(moves_of(die)) == 1 for die in self.dice):  # it wins from every multiple of its face
            return Number(1)
        return Number(self._proof.limit) if self._proof else self._enclosed_limit

    def _require_limit(self) -> None:
        if not self.has_limit():
            raise DomainError(
                f"there is no limit: every face is a multiple of {self._stride}, "
                "so the chance to win is 0 between the multiples, and does not fall to 0 on them"
            )

    @cached_property
    def _enclosed_limit(self) -> Number:
        return node(ENCLOSURE, self._reduced, None)

    def period(self) -> int | None:
        """The least period with which best(n) repeats in the end, or None if none is proved."""
        return self._proof.period(self._stride) if self._proof else None

    def period_start(self) -> int | None:
        """The least n from which best(n) has that period, or None if none is proved."""
        return self._proof.period_start(self._stride) if self._proof else None

    def proof_kind(self) -> str:
        """How the period and any limit are proved: "one die", "flat", "ray" or "cone"; or else "no period found"."""
        return self._proof.kind if self._proof else "no period found"

    def certificate(self) -> dict[str, Any]:
        """The proof of the period, and of the limit or its absence, as data for JSON that `astragal verify` checks."""
        return self._proved().certificate(self._stride)

    def cycle(self) -> list[Dice]:
        """One period of best(n), from n = period_start(), with its ties."""
        proof = self._proved()
        start = proof.period_start(self._stride)
        return [self.best(n) for n in range(start, start + proof.period(self._stride))]

    def usage(self) -> dict[Die, int]:
        """How often each die is best in one period. A tie counts for each die in it.

        >>> Countdown(4, 6, 8).usage()
        {4: 73, 6: 19, 8: 24}
        """
        cycle = self.cycle()
        return {die: sum(die in best for best in cycle) for die in self.dice}

    def rate(self) -> Number:
        """The factor by which win(n) − limit() shrinks in one period, in the end: exact where it is rational."""
        self._require_limit()
        return periodic.rate(self._proved())

    def least_denominator(self, digits: int = 100) -> int:
        """A proved lower bound for the limit's denominator, should the limit be rational, from `digits` of it."""
        limit = self.limit()
        if limit.exact is not None:
            return limit.exact.denominator
        middle = rounded(limit, Rule(whole(digits, "the number of digits", 1)))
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
    def lugo_family(up_to: int = 40) -> Proved:
        """Michael Lugo's family: the limit with a d2 and a dk, as a formula in k and t = (−1/2)^k.

        It is proved for every k ≥ 3, and held here against the limits that the search proves for k = 3 … up_to.
        """
        from astragal.games.countdown.symbolic import two_and_k

        formula, up_to = two_and_k(), whole(up_to, "up_to", 3)
        COUNTDOWN_SIDES.require(up_to)
        for k in track(range(3, up_to + 1), "checking the family"):
            if Countdown(2, k).limit() != formula.subs({"k": k, "t": (Number("-1/2") ** k).to_sympy()}):
                raise InputError(f"the formula fails at k = {k}")
        statement = str(formula).replace("**", "^")
        evidence = f"proved for every k ≥ 3; equal to the proved limit for k = 3 to {up_to}"
        return Proved(statement, evidence, {"formula": formula})

    def _proved(self) -> Proof:
        if self._proof is None:
            raise Undecided(f"no period found for {shortened(repr(self), 120)} in {self.effort:,} steps")
        return self._proof

    def _policy(self, policy: Any) -> Policy:
        if not callable(policy) and not isinstance(policy, Mapping):
            word = self._word(policy)
            return lambda n: word[(n - 1) % len(word)]

        def choose(n: int) -> Die:
            with located(f"the policy at n = {n}"):
                return self._word(policy(n) if callable(policy) else policy.get(n))[0]

        return choose

    def _word(self, policy: Any) -> list[Die]:
        word: list[Die] = [*read_plain([policy])] if self._is_plain else [*read_faced_word(policy)]
        if not word or not set(word) <= set(self.dice):
            names = ", ".join(map(str if self._is_plain else name_of, self.dice))
            raise InputError(f"a policy must choose among the dice {shortened(names, 200)}")
        return word
