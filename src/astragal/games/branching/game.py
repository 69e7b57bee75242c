"""Branching dice: the total of one roll is the number of dice in the next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.analysis.roots import roots
from astragal.base.errors import DomainError, InputError
from astragal.base.limits import BRANCHING_FACE, BRANCHING_ROLLS, EXACT_DIGITS, ITEMS, LAW_DIGITS
from astragal.games.branching import iteration, length
from astragal.games.branching.moments import MOMENT
from astragal.games.sampling import Chance
from astragal.numbers.arithmetic import RATIONAL_POWER
from astragal.numbers.balls import horner
from astragal.numbers.distribution import Distribution, quantile_level
from astragal.numbers.graph import rational_of, require_constant
from astragal.numbers.number import Number, Real, apply, describe, inf, node, whole
from astragal.numbers.records import Estimate
from astragal.numbers.standings import remembers_standing


@remembers_standing
class Branching:
    """Roll `start` dice; their total is the next number of dice. The length T counts the rolls until the total is 0.

    `faces` lists the faces of one die, or maps each face to its weight.

    >>> Branching([0, 0, 0, 0, 2, 3], start=5).mean_length()
    5.4918193918996902189 (enclosed)
    """

    def __init__(self, faces: Iterable[int] | Mapping[int, Real], start: int = 1) -> None:
        self.start = whole(start, "the number of dice at the start", 0)
        self._chances = _read_chances(faces)
        self._mean: Number = iteration.mean(self._chances)

    def __repr__(self) -> str:
        chances = {face: chance for face, chance in enumerate(self._chances) if rational_of(chance) != 0}
        return f"Branching({chances}, start={self.start})"

    def mean_length(self) -> Number:
        """E[T]. It is ∞ when the mean face is 1 or more."""
        return self._moment(1)

    def length_variance(self) -> Number:
        """The variance of T. It is ∞ where the mean is."""
        mean = self._moment(1)
        return mean if mean.is_infinite else self._moment(2) - mean**2

    def length_mode(self) -> tuple[int, ...]:
        """Every most likely length, among the finite ones."""
        if self.start == 0:
            return (0,)
        rivals = {n: self.p_length(n) for n in length.likeliest(self.start, self._ending_chances)}
        return tuple(n for n in rivals if all(rivals[n] >= rivals[k] for k in rivals if k != n))

    def length_quantile(self, p: Real) -> int | Number:
        """The least n with P(T ≤ n) ≥ p, or ∞ if there is none."""
        level = quantile_level(p)
        if self.start and len(self._chances) > 1 and level >= self.extinction():
            return inf
        if self.start == 0:
            return 0
        n = length.first_not_above(self.start, self._ending_chances, 1 - level / self.extinction())
        while self.p_longer(n) > 1 - level:
            n += 1
        return n

    def tail_constant(self) -> Number:
        """C such that P(T > n) ~ C·mⁿ, for a mean face 0 < m < 1."""
        if not 0 < self._mean < 1:
            raise DomainError("the tail is geometric only for a mean face between 0 and 1; try given_it_ends()")
        return self.start * (Number(1) if len(self._chances) == 2 else node(iteration.TAIL_CONSTANT, *self._chances))

    def mean_face(self) -> Number:
        """m, the mean of one die. The game is sure to end if m ≤ 1, unless every face is 1."""
        return self._mean

    def longest_of(self, games: int) -> Branching:
        """A game whose length is that of the longest of so many: one that starts with all their dice.

        >>> Branching([0, 0, 0, 0, 2, 3], start=5).longest_of(1.2e12).length_quantile("1/2")
        153
        """
        return Branching(dict(enumerate(self._chances)), self.start * whole(games, "the number of games", 1))

    def given_it_ends(self) -> Branching:
        """The same game, given that it ends."""
        return Branching(dict(enumerate(self._ending_chances)), self.start) if self.start else self

    def dice_at(self, n: int) -> Distribution:
        """The law of the number of dice after n rolls."""
        law, f = fmpq_poly([0, 1]), self._generating_function()
        BRANCHING_ROLLS.require(n := whole(n, "the number of rolls", 0))
        if n > 0:  # 2^64 is past the limit already
            _require_size(f, max(f.degree(), 1) ** min(n - 1, 64) * self.start)
        for _ in range(n if self.start else 0):
            _require_size(law, f.degree() * self.start)
            law = f(law)
        _require_size(law, self.start)
        ITEMS.require(law.degree() * self.start)
        return Distribution(dict(enumerate((law**self.start).numer().coeffs())))

    def mean_dice(self, n: int) -> Number:
        """The mean number of dice after n rolls."""
        return self.start * self._mean ** whole(n, "the number of rolls", 0)

    def p_total(self, total: int) -> Number:
        """The chance that exactly so many dice are rolled in all: start/total·[s^(total − start)] f(s)^total."""
        total, f = whole(total, "the total"), self._generating_function()
        if self.start == 0 or total < self.start:
            return Number(int(total == self.start))
        _require_size(f, total)
        return Number(f.pow_trunc(total, total - self.start + 1)[total - self.start] * self.start / total)

    def mean_total(self) -> Number:
        """The mean number of dice rolled in all."""
        if self.start == 0:
            return Number(0)
        return inf if self._mean >= 1 else self.start / (1 - self._mean)

    def total_variance(self) -> Number:
        """The variance of the number of dice rolled in all. It is ∞ where the mean is."""
        if self.start == 0 or self._mean >= 1:
            return self.mean_total()
        return self.start * (2 * iteration.pairs(self._chances) + self._mean - self._mean**2) / (1 - self._mean) ** 3

    def simulate(self, games: int, seed: int = 0, max_rolls: int = 10_000, max_dice: int | None = None) -> Estimate:
        """Estimate the mean length by playing. The histogram counts the lengths.

        A game is left unfinished after `max_rolls`, or once it has more than `max_dice`. By default that is ten times
        the start plus 1,000 if the mean face is 1 or more, and otherwise 10¹².
        """
        from astragal.games.branching.simulate import simulate

        die = [float(chance) for chance in self._chances]
        default = 10 * self.start + 1000 if self._mean >= 1 else 10**12
        max_dice = default if max_dice is None else whole(max_dice, "max_dice", 1)
        BRANCHING_ROLLS.require(max_rolls := whole(max_rolls, "max_rolls", 0))
        return simulate(die, self.start, Chance(games, seed), max_rolls, min(max_dice, 10**15))

    def _generating_function(self) -> fmpq_poly:
        if self._rationals is None:
            raise InputError("this needs exact weights")
        return fmpq_poly(self._rationals)

    def _moment(self, order: int) -> Number:
        if self.start == 0 or len(self._chances) == 1:
            return Number(min(self.start, 1))
        scale = int(self._generating_function().denom()) if self._rationals else 1
        return inf if self._mean >= 1 else apply(MOMENT, self.start, order, scale, *(c * scale for c in self._chances))

    def p_length(self, n: int) -> Number:
        """P(T = n): exact while the fraction has under 80,000 digits, and then enclosed.

        >>> Branching([0, 0, 0, 0, 2, 3], start=5).p_length(1)
        32/243 (exact)
        """
        n = whole(n, "the length")
        after, before = self._ended_by(n), self._ended_by(n - 1)
        if after is not None and before is not None:
            return Number(after - before)
        if n <= 0:
            return Number(0)
        return self.extinction() * node(iteration.LENGTH, self.start, n, *self._ending_chances)

    def p_longer(self, n: int) -> Number:
        """P(T > n), which counts the games that never end."""
        n = whole(n, "the length")
        if (ended := self._ended_by(n)) is not None:
            return Number(1 - ended)
        longer = node(iteration.LONGER, self.start, n, *self._ending_chances)
        return longer if self._mean <= 1 else 1 - self.extinction() + self.extinction() * longer

    def _ended_by(self, n: int) -> fmpq | None:
        if n <= 0 or self.start == 0 or self._chances[0] == 0:
            return fmpq(int(n >= 0 and self.start == 0))
        return None if self._rationals is None else iteration.ended_by(self.start, n, self._rationals)

    @cached_property
    def _rationals(self) -> list[fmpq] | None:
        rationals = [rational for rational in map(rational_of, self._chances) if rational is not None]
        return rationals if len(rationals) == len(self._chances) else None

    def extinction(self) -> Number:
        """The chance that the game ends: e^start, where e is the least root of f(s) = s in [0, 1].

        >>> Branching([0, 2, 2], start=3).extinction()
        1/8 (exact)
        """
        e = self._extinction_of_one
        rational = rational_of(e)
        if rational is not None and 0 < rational < 1 and self.start * rational.height_bits() > EXACT_DIGITS.most:
            return node(RATIONAL_POWER, e, fmpq(self.start))
        return e**self.start if self.start else Number(1)

    def extinction_polynomial(self) -> list[int]:
        """The minimal polynomial of e, the chance that one die's line ends: its coefficients from the constant up."""
        if (e := rational_of(self._extinction_of_one)) is not None:
            return [int(-e.p), int(e.q)]
        # e is the only root of f(s) − s strictly between 0 and 1, and it is simple: its factor changes sign there.
        factors = (self._generating_function() - fmpq_poly([0, 1])).numer().factor()[1]
        (factor,) = (factor for factor, _ in factors if factor(0) * factor(1) < 0)
        return [int(c) for c in factor.coeffs()]

    @cached_property
    def _extinction_of_one(self) -> Number:
        if self._chances[0] == 0:
            return Number(0)
        if self._mean <= 1:
            return Number(1)
        # (f(s) − s)/(1 − s) = 1 − Σ P(face > j)·s^j falls from f(0) to 1 − m, so it has one root.
        above = [sum(self._chances[j + 1 :], Number(0)) for j in range(len(self._chances) - 1)]
        (root,) = roots(lambda s: 1 - horner(above, s), 0, 1)
        if self._rationals is not None:
            for rational, _ in (fmpq_poly(self._rationals) - fmpq_poly([0, 1])).roots():
                if 0 < rational < 1:
                    return Number(rational)
        return root

    @cached_property
    def _ending_chances(self) -> list[Number]:
        """The die of the same game given that it ends: f(e·s)/e, whose mean is at most 1."""
        e = self._extinction_of_one
        if rational_of(e) == 0:
            raise DomainError("this game never ends")
        if rational_of(e) == 1:
            return self._chances
        return [
            chance if rational_of(chance) == 0 else chance * e ** (face - 1)
            for face, chance in enumerate(self._chances)
        ]


def _require_size(p: fmpq_poly, power: int) -> None:
    """Refuse p^power if all its coefficients together are too many digits."""
    LAW_DIGITS.require((p.degree() * power + 1) * power * p.denom().bit_length() * 3 // 10)


def _read_chances(faces: Any) -> list[Number]:
    """Return the chances of the faces 0, 1, 2, …, up to the last that is not 0."""
    if isinstance(faces, str) or not isinstance(faces, Iterable):
        raise InputError(f"the faces must be a list such as [0, 0, 2], or map faces to weights, not {describe(faces)}")
    weights: dict[int, Number] = {}
    listed = faces if isinstance(faces, Mapping) else Counter(whole(face, "a face", 0) for face in faces)
    for face, weight in listed.items():
        face, weight = whole(face, "a face", 0), Number(weight)
        require_constant(weight)
        if not 0 <= weight < inf:
            raise InputError(f"the weight of face {face} must be finite and not negative")
        if weight > 0:
            weights[face] = weights[face] + weight if face in weights else weight
    if not weights:
        raise InputError("the die needs at least one face")
    BRANCHING_FACE.require(max(weights))
    if len(weights) == 1:
        weights = dict.fromkeys(weights, Number(1))
    total = sum(weights.values())
    return [weights[face] / total if face in weights else Number(0) for face in range(max(weights) + 1)]
