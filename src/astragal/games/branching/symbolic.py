"""Answers as formulas in the weights. Each holds wherever no weight is negative and their sum is above zero."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from astragal.analysis.ranges import require_not_negative
from astragal.base.errors import InputError
from astragal.base.limits import BRANCHING_FORMULA, BRANCHING_FORMULA_DICE, BRANCHING_SERIES_WORK
from astragal.base.splitting import by_squaring
from astragal.functions.exponential import sqrt
from astragal.games.branching import steps
from astragal.games.branching.cases import has_symbols, steady_sign
from astragal.games.branching.moments import linear_moment
from astragal.numbers.arithmetic import LARGER
from astragal.numbers.graph import is_constant, require_real
from astragal.numbers.number import Number, apply, inf

# A function of the symbols, with arithmetic. What is known to be zero is the int 0, and is skipped.
Element = Any

_HIGHEST_SOLVED_FACE = 3


def no_formula(what: str) -> InputError:
    return InputError(f"{what} has no formula in these weights; give them as numbers")


class Symbolic(ABC):
    """`chances` are those of the faces 0, 1, 2, …. The mathematics is here, and a subclass presents the answers."""

    def __init__(self, chances: list[Element]) -> None:
        self.chances = chances
        self.highest_face = len(chances) - 1
        self.mean, self.pairs = steps.mean(chances), steps.pairs(chances)

    @abstractmethod
    def answer(self, x: Element) -> Any:
        """Return x as the user gets it."""

    @abstractmethod
    def if_subcritical(self, finite: Callable[[], Element]) -> Any:
        """Return the answer that is finite() where m < 1, and ∞ elsewhere."""

    @abstractmethod
    def extinction(self, start: int) -> Any:
        """Return e^start, for start ≥ 1."""

    def root_parts(self) -> tuple[Element, Element, Element]:
        """Return f(0), a and b, such that e solves f(0) = a·e + b·e² where m > 1."""
        if self.highest_face > _HIGHEST_SOLVED_FACE:
            raise no_formula(f"with a face above {_HIGHEST_SOLVED_FACE}, the chance that the game ends")
        blank, _, two, three, *_ = *self.chances, 0, 0, 0
        return blank, two + three, three

    def moment(self, start: int, order: int) -> Element:
        """Return E[T^order] where m < 1, if every face is 0 or 1."""
        BRANCHING_FORMULA.require(order * start * (start + 1) // 2)
        return linear_moment(start, order, self.mean)

    def coefficient(self, rolls: int, power: int, index: int) -> Element:
        """Return [s^index] of the iterate f^rolls, raised to a power of at least 1."""
        BRANCHING_FORMULA_DICE.require(index)
        BRANCHING_FORMULA.require(rolls)
        BRANCHING_FORMULA.require(power * sum(self.highest_face**roll for roll in range(rolls)))
        BRANCHING_SERIES_WORK.require((rolls - 1) * self.highest_face * (index + 1) ** 2)
        times = partial(_product, index + 1)
        x: list[Element] = [0, 1]
        for _ in range(rolls):
            after = [self.chances[-1]]
            for chance in self.chances[-2::-1]:
                after = times(after, x)
                after[0] += chance
            x = after
        x = by_squaring(x, power, times)
        return x[index] if index < len(x) else 0


def _product(length: int, x: list[Element], y: list[Element]) -> list[Element]:
    result: list[Element] = [0] * min(length, len(x) + len(y) - 1)
    right = [(j, b) for j, b in enumerate(y) if not _is_zero(b)]
    for i, a in enumerate(x):
        for j, b in right:
            if i + j < length and not _is_zero(a):
                result[i + j] += a * b
    return result


def _is_zero(x: Element) -> bool:
    return type(x) is int and x == 0


class Varying(Symbolic):
    """The weights depend on the variable of a function, or on the declared symbols of a claim. Answers are Numbers.

    A case that the variable's interval does not settle is Undecided, and a claim is then tried point by point.
    """

    def __init__(self, weights: Mapping[int, Number]) -> None:
        self._weights = weights
        # Zero, but with no value where a weight is negative: a claim is not to be refuted there.
        self._guard = Number(0)
        for face, weight in weights.items():
            require_real(weight, "a weight")
            if has_symbols(weight):
                self._guard += 0 * sqrt(weight)
            elif not is_constant(weight):
                require_not_negative(weight, f"the weight of face {face} must not be negative")
        total = sum(weights.values())
        super().__init__([weights[face] / total if face in weights else 0 for face in range(max(weights) + 1)])

    def __repr__(self) -> str:
        return repr(self._weights)

    def answer(self, x: Element) -> Number:
        return x + self._guard

    def if_subcritical(self, finite: Callable[[], Element]) -> Number:
        side = steady_sign(self.mean - 1)
        is_subcritical = side < 0 if side else self.mean < 1
        return self.answer(finite()) if is_subcritical else inf

    def extinction(self, start: int) -> Number:
        blank, a, b = self.root_parts()
        one = Number(self.chances[1] if self.highest_face >= 1 else 0)
        if not steady_sign(one - 1) and one == 1:
            return self.answer(0)
        # The positive root is f(0)/divisor, and it is below 1 just where m > 1.
        divisor = Number(a) if _is_zero(b) else (a + sqrt(a**2 + 4 * b * blank)) / 2
        return self.answer((blank / apply(LARGER, Number(blank), divisor)) ** start)
