"""What the game asks of a die whose chances are numbers, whether it lists its faces or gives its generating function."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

from flint import fmpq, fmpq_poly, fmpq_series

from astragal.base.errors import DomainError
from astragal.base.limits import BRANCHING_SERIES, BRANCHING_SERIES_WORK, EXACT_DIGITS
from astragal.base.scope import working
from astragal.base.splitting import by_squaring
from astragal.games.branching.coefficients import COEFFICIENT, Exact, Scaled, is_affordable
from astragal.games.branching.moments import MOMENT
from astragal.numbers.arithmetic import RATIONAL_POWER
from astragal.numbers.graph import ball_at, rational_of
from astragal.numbers.number import Number, node

_MOST_EXACT_TERMS = 2_000  # in the series of all the rolls


class Die(ABC):
    """`mean` is m = f′(1), and `pairs` is c = f″(1)/2. `arguments` stand for the die in an operation."""

    mean: Number
    pairs: Number
    arguments: tuple[Any, ...]
    can_end: bool  # f(0) > 0
    highest_face: int | None = None  # if it is known to have one

    @abstractmethod
    def ended_by(self, start: int, n: int) -> Number | None:
        """Return fⁿ(0)^start for n ≥ 1 and f(0) > 0, or None if that is too large to write out."""

    @abstractmethod
    def floats(self) -> list[float]:
        """Return the chances of the faces 0, 1, 2, …, for a simulation."""

    @abstractmethod
    def _root(self) -> Number:
        """Return the root of f(s) = s in (0, 1), given f(0) > 0 and m > 1."""

    @abstractmethod
    def _tilted(self, e: Number) -> Die:
        """Return the die f(e·s)/e."""

    @abstractmethod
    def _of_exact_series(self, x: fmpq_series) -> Scaled | None:
        """Return f(x), or None if it does not have that form or is too large."""

    @cached_property
    def extinction(self) -> Number:
        """The chance e that the line of one die ends."""
        if not self.can_end:
            return Number(0)
        return Number(1) if self.mean <= 1 else self._root()

    @cached_property
    def ending(self) -> Die:
        """The die of the same game given that it ends, whose mean is at most 1."""
        if not self.can_end:
            raise DomainError("this game never ends")
        return self if self.mean <= 1 else self._tilted(self.extinction)

    def polynomial(self) -> fmpq_poly | None:
        """Return f, if it is a polynomial with rational coefficients."""
        return None

    def moment(self, start: int, order: int) -> Number:
        """Return E[T^order], for 0 < m < 1."""
        return node(MOMENT, start, order, 1, *self.arguments)

    def coefficient(self, rolls: int, power: int, index: int) -> Number:
        """Return [s^index] of the iterate f^rolls, raised to a power of at least 1."""
        BRANCHING_SERIES.require(index)
        terms = index + 1
        products = (rolls - 1) * (self.highest_face or 0)  # of series, by Horner's rule; each counts a tenth of a roll
        BRANCHING_SERIES_WORK.require(rolls * terms + products * terms // 10)
        is_short = rolls * terms <= _MOST_EXACT_TERMS
        if is_short and (exact := self._exact_coefficient(rolls, power, index)) is not None:
            return exact
        value = node(COEFFICIENT, rolls, power, index, *self.arguments)
        return Number(0) if ball_at(value, 96).is_zero() else value

    def _exact_coefficient(self, rolls: int, power: int, index: int) -> Number | None:
        with working(64, index + 1):
            scale = Number(1)
            x: Exact = fmpq_series([0, 1])
            for _ in range(rolls):
                factor = rational_of(scale)
                if factor is None or (after := self._of_exact_series(x * factor)) is None:
                    return None
                scale, x = after
            if not is_affordable(x, power):
                return None
            rational = by_squaring(x, power)[index]
        return power_of(scale, power) * rational if rational else Number(0)


def power_of(x: Number, n: int) -> Number:
    """Return x^n, which is enclosed if the fraction would be too large."""
    rational = rational_of(x)
    if rational is not None and rational not in (0, 1) and n * rational.height_bits() > EXACT_DIGITS.most:
        return node(RATIONAL_POWER, x, fmpq(n))
    return x**n if n else Number(1)
