"""Branching dice: the total of one roll is the number of dice in the next."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from flint import fmpq_poly

from astragal.base.errors import DomainError, InputError, located
from astragal.base.limits import BRANCHING_FORMULA, BRANCHING_ROLLS, ITEMS, LAW_DIGITS
from astragal.functions.exactly import minimal_polynomial
from astragal.games.branching import iteration, length
from astragal.games.branching.die import Die, power_of
from astragal.games.branching.reading import read_die
from astragal.games.branching.symbolic import Symbolic, no_formula
from astragal.games.sampling import Chance
from astragal.numbers.distribution import Distribution, quantile_level
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number, Real, inf, node, whole
from astragal.numbers.records import Estimate
from astragal.numbers.standings import remembers_standing

Answer = Any  # a Number; or a sympy formula, if a weight has sympy's symbols in it


@remembers_standing
class Branching:
    """Roll `start` dice; their total is the next number of dice. The length T counts the rolls until the total is 0.

    `faces` lists the faces of one die, or maps each face to its weight, or is the die's generating function. Weights
    with symbols give formulas. Answers are `assumed` if a generating function is not proved to be one.

    >>> Branching([0, 0, 0, 0, 2, 3], start=5).mean_length()
    5.4918193918996902189 (enclosed)
    >>> from astragal import exp
    >>> Branching(lambda s: exp(2 * (s - 1))).extinction()
    0.20318786997997995384 (enclosed)
    """

    def __init__(self, faces: Iterable[int] | Mapping[int, Real] | Callable[[Number], Real], start: int = 1) -> None:
        self.start = whole(start, "the number of dice at the start", 0)
        self._die = read_die(faces)

    def __repr__(self) -> str:
        return f"Branching({self._die!r}, start={self.start})"

    def _in_numbers(self, what: str) -> Die:
        if isinstance(self._die, Symbolic):
            raise no_formula(what)
        return self._die

    def _answer(self, x: Any) -> Answer:
        return self._die.answer(x) if isinstance(self._die, Symbolic) else Number(x)

    def _if_subcritical(self, finite: Callable[[], Any]) -> Answer:
        """Return a mean or a variance: 0 without any dice, finite() if m < 1, and otherwise ∞."""
        if self.start == 0:
            return self._answer(0)
        if isinstance(self._die, Symbolic):
            return self._die.if_subcritical(finite)
        return finite() if self._die.mean < 1 else inf

    def mean_length(self) -> Answer:
        """E[T]. It is ∞ when the mean face is 1 or more."""
        self._require_moments("the mean length")
        return self._if_subcritical(lambda: self._moment(1))

    def length_variance(self) -> Answer:
        """The variance of T. It is ∞ where the mean is."""
        self._require_moments("the variance of the length")
        return self._if_subcritical(lambda: self._moment(2) - self._moment(1) ** 2)

    def _require_moments(self, what: str) -> None:
        if self.start and isinstance(self._die, Symbolic) and self._die.highest_face > 1:
            raise no_formula(f"with a face above 1, {what}")

    def _moment(self, order: int) -> Any:
        is_blank = isinstance(self._die, Die) and self._die.mean == 0
        return Number(1) if is_blank else self._die.moment(self.start, order)

    def length_mode(self) -> tuple[int, ...]:
        """Every most likely length, among the finite ones."""
        if self.start == 0:
            return (0,)
        die = self._in_numbers("the most likely length")
        rivals = {n: self.p_length(n) for n in length.likeliest(self.start, die.ending.arguments)}
        return tuple(n for n in rivals if all(rivals[n] >= rivals[k] for k in rivals if k != n))

    def length_quantile(self, p: Real) -> int | Number:
        """The least n with P(T ≤ n) ≥ p, or ∞ if there is none."""
        level = quantile_level(p)
        if self.start == 0:
            return 0
        die = self._in_numbers("a quantile of the length")
        if die.mean > 0 and level >= self.extinction():
            return inf
        n = length.first_not_above(self.start, die.ending.arguments, 1 - level / self.extinction())
        while self.p_longer(n) > 1 - level:
            n += 1
        return n

    def tail_constant(self) -> Number:
        """C such that P(T > n) ~ C·mⁿ, for a mean face 0 < m < 1."""
        die = self._in_numbers("the constant of the tail")
        if not 0 < die.mean < 1:
            raise DomainError("the tail is geometric only for a mean face between 0 and 1; try given_it_ends()")
        return self.start * (Number(1) if die.highest_face == 1 else node(iteration.TAIL_CONSTANT, *die.arguments))

    def mean_face(self) -> Answer:
        """m, the mean of one die. The game is sure to end if m ≤ 1, unless every face is 1."""
        return self._answer(self._die.mean)

    def longest_of(self, games: int) -> Branching:
        """A game whose length is that of the longest of so many: one that starts with all their dice.

        >>> Branching([0, 0, 0, 0, 2, 3], start=5).longest_of(1.2e12).length_quantile("1/2")
        153
        """
        return _game(self._die, self.start * whole(games, "the number of games", 1))

    def given_it_ends(self) -> Branching:
        """The same game, given that it ends."""
        return _game(self._in_numbers("the game given that it ends").ending, self.start) if self.start else self

    def dice_at(self, n: int) -> Distribution:
        """The law of the number of dice after n rolls."""
        law, f = fmpq_poly([0, 1]), self._polynomial()
        if f is None:
            raise InputError("the whole law needs a list of faces with exact weights; ask p_dice(n, dice) instead")
        BRANCHING_ROLLS.require(n := whole(n, "the number of rolls", 0))
        if n > 0:
            growth = max(f.degree(), 1) ** min(n - 1, 64)  # 2^64 is past the limit already
            _require_size(f, growth * self.start)
        for _ in range(n if self.start else 0):
            _require_size(law, f.degree() * self.start)
            law = f(law)
        _require_size(law, self.start)
        ITEMS.require(law.degree() * self.start)
        return Distribution(dict(enumerate((law**self.start).numer().coeffs())))

    def p_dice(self, n: int, dice: int) -> Answer:
        """The chance that there are exactly so many dice after n rolls.

        >>> Branching(lambda s: 1 / (2 - s)).p_dice(3, 2)
        3/64 (exact)
        """
        n, dice = whole(n, "the number of rolls", 0), whole(dice, "the number of dice")
        if self.start == 0 or n == 0 or dice < 0:
            return self._answer(int(dice == self.start))
        return self._answer(self._die.coefficient(n, self.start, dice))

    def mean_dice(self, n: int) -> Answer:
        """The mean number of dice after n rolls."""
        n = whole(n, "the number of rolls", 0)
        if isinstance(self._die, Symbolic):
            BRANCHING_FORMULA.require(n)
        return self._answer(self.start * self._die.mean**n)

    def p_total(self, total: int) -> Answer:
        """The chance that exactly so many dice are rolled in all: start/total·[s^(total − start)] f(s)^total."""
        total = whole(total, "the total")
        if self.start == 0 or total < self.start:
            return self._answer(int(total == self.start))
        f = self._polynomial()
        if f is None or _digits_in(f, total) > LAW_DIGITS.most:
            return self._answer(self._die.coefficient(1, total, total - self.start)) * self.start / total
        return Number(f.pow_trunc(total, total - self.start + 1)[total - self.start] * self.start / total)

    def mean_total(self) -> Answer:
        """The mean number of dice rolled in all."""
        return self._if_subcritical(lambda: self.start / (1 - self._die.mean))

    def total_variance(self) -> Answer:
        """The variance of the number of dice rolled in all. It is ∞ where the mean is."""
        m, c = self._die.mean, self._die.pairs
        return self._if_subcritical(lambda: self.start * (2 * c + m - m**2) / (1 - m) ** 3)

    def simulate(self, games: int, seed: int = 0, max_rolls: int = 10_000, max_dice: int | None = None) -> Estimate:
        """Estimate the mean length by playing. The histogram counts the lengths.

        A game is left unfinished after `max_rolls`, or once it has more than `max_dice`. By default that is ten times
        the start plus 1,000 if the mean face is 1 or more, and otherwise 10¹².
        """
        from astragal.games.branching.simulate import simulate

        if isinstance(self._die, Symbolic):
            raise InputError("a simulation needs numbers for the weights")
        default = 10 * self.start + 1000 if self._die.mean >= 1 else 10**12
        max_dice = default if max_dice is None else whole(max_dice, "max_dice", 1)
        BRANCHING_ROLLS.require(max_rolls := whole(max_rolls, "max_rolls", 0))
        return simulate(self._die.floats(), self.start, Chance(games, seed), max_rolls, min(max_dice, 10**15))

    def _polynomial(self) -> fmpq_poly | None:
        return self._die.polynomial() if isinstance(self._die, Die) else None

    def p_length(self, n: int) -> Answer:
        """P(T = n): exact while the fraction has under 80,000 digits, and then enclosed.

        >>> Branching([0, 0, 0, 0, 2, 3], start=5).p_length(1)
        32/243 (exact)
        """
        n = whole(n, "the length")
        after, before = self._ended_by(n), self._ended_by(n - 1)
        if after is not None and before is not None:
            return self._answer(after - before)
        ending = self._in_numbers("the law of the length").ending
        return self.extinction() * node(iteration.LENGTH, self.start, n, *ending.arguments)

    def p_longer(self, n: int) -> Answer:
        """P(T > n), which counts the games that never end."""
        n = whole(n, "the length")
        if (ended := self._ended_by(n)) is not None:
            return self._answer(1 - ended)
        die = self._in_numbers("the law of the length")
        longer = node(iteration.LONGER, self.start, n, *die.ending.arguments)
        return longer if die.mean <= 1 else 1 - self.extinction() + self.extinction() * longer

    def _ended_by(self, n: int) -> Any:
        """Return P(T ≤ n), or None if it can only be enclosed."""
        if n <= 0 or self.start == 0:
            return int(n >= 0 and self.start == 0)
        if isinstance(self._die, Symbolic):
            return self._die.coefficient(n, self.start, 0)
        return self._die.ended_by(self.start, n) if self._die.can_end else 0

    def extinction(self) -> Answer:
        """The chance that the game ends: e^start, where e is the least root of f(s) = s in [0, 1].

        >>> Branching([0, 2, 2], start=3).extinction()
        1/8 (exact)
        """
        if self.start == 0:
            return self._answer(1)
        if isinstance(self._die, Symbolic):
            return self._die.extinction(self.start)
        return power_of(self._die.extinction, self.start)

    def extinction_polynomial(self) -> list[int]:
        """The minimal polynomial of e, the chance that one die's line ends: its coefficients from the constant up."""
        e = self._in_numbers("the minimal polynomial").extinction
        if (rational := rational_of(e)) is not None:
            return [int(-rational.p), int(rational.q)]
        if (f := self._polynomial()) is None:
            with located("the chance that one die's line ends"):
                return list(minimal_polynomial(e))
        # e is the only root of f(s) − s strictly between 0 and 1, and it is simple: its factor changes sign there.
        factors = (f - fmpq_poly([0, 1])).numer().factor()[1]
        (factor,) = (factor for factor, _ in factors if factor(0) * factor(1) < 0)
        return [int(c) for c in factor.coeffs()]


def _game(die: Any, start: int) -> Branching:
    """The constructor also takes a die that has been read."""
    return Branching(die, start)


def _require_size(p: fmpq_poly, power: int) -> None:
    """Refuse p^power if all its coefficients together are too many digits."""
    LAW_DIGITS.require(_digits_in(p, power))


def _digits_in(p: fmpq_poly, power: int) -> int:
    return (p.degree() * power + 1) * power * p.denom().bit_length() * 3 // 10
