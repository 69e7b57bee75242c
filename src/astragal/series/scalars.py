"""What the form of a number in a traced term shows, for every large index: its sign, and that it has a value."""

from typing import Any

from flint import fmpq_poly

from astragal.analysis import shapes
from astragal.base.scope import working
from astragal.numbers import arithmetic
from astragal.numbers.graph import arguments_of, operation_of, rational_of, taken, variable_of
from astragal.numbers.number import Number, inf
from astragal.numbers.tape import steps_of

_ALWAYS_DEFINED = ("sum", "difference", "product", "negative", "abs", "floor", "max", "exp", "sin", "cos")


class Unknown(Exception):
    """The form does not show it."""


class LargeIndices:
    """The indices side·m, for every m from a threshold on, which each answer may move. The polynomials are in m."""

    def __init__(self, side: int, threshold: int) -> None:
        self.side = side
        self.threshold = threshold

    def in_m(self, p: fmpq_poly) -> fmpq_poly:
        return p(fmpq_poly([0, self.side]))

    def sign(self, p: fmpq_poly) -> int:
        """Return the sign that p has from the threshold on, after moving that as far as it must go."""
        if p.is_zero():
            return 0
        with working(64):
            roots: Any = p.numer().complex_roots()
            for root, _ in roots:
                if root.imag.contains(0):
                    self.threshold = max(self.threshold, int(root.real.upper().floor().fmpz()) + 1)
        return 1 if p.leading_coefficient() > 0 else -1

    def polynomial(self, x: Any) -> fmpq_poly | None:
        p = shapes.polynomial_in(taken(Number(x)), at_integers=True)
        return None if p is None else self.in_m(p)

    def floor(self, x: Any) -> fmpq_poly:
        """Return a polynomial that the number x is not below."""
        if (p := self.polynomial(x)) is not None:
            return p
        if (least := rational_of(self._bounds(x).lower)) is None:
            raise Unknown
        return fmpq_poly([least])

    def _bounds(self, x: Any) -> shapes.Bounds:
        ends = sorted(self.side * end for end in (Number(self.threshold), inf))
        return shapes.bounds(Number(x), shapes.Bounds(*ends))

    def is_positive(self, x: Any) -> bool:
        p = self.polynomial(x)
        return self._bounds(x).lower > 0 if p is None else self.sign(p) > 0

    def is_not_negative(self, x: Any) -> bool:
        p = self.polynomial(x)
        return self._bounds(x).lower >= 0 if p is None else self.sign(p) >= 0

    def _is_whole(self, x: Number) -> bool:
        p = self.polynomial(x)
        return shapes.is_whole(x) if p is None else shapes.takes_whole_values(p)

    def is_nonzero(self, x: Number) -> bool:
        operation, arguments = operation_of(x), arguments_of(x)
        match operation.name if operation else "":
            case "product":
                return all(map(self.is_nonzero, arguments))
            case "quotient" | "negative" | "abs" | "rational power" | "real power":
                return self.is_nonzero(arguments[0])
            case "gamma" | "exp":
                return True
            case "rising":
                return self.is_positive(arguments[0])
            case "binomial":
                return self.is_not_negative(arguments[1]) and self.is_not_negative(arguments[0] - arguments[1])
        return self.is_positive(x) or self.is_positive(-x)

    def has_value(self, x: Number) -> bool:
        return all(variable_of(step) is step or self._step_has_value(step) for step in steps_of(x))

    def _step_has_value(self, step: Number) -> bool:
        operation, arguments = operation_of(step), arguments_of(step)
        assert operation is not None
        if operation in (arithmetic.RATIONAL_POWER, arithmetic.REAL_POWER):
            base, exponent = map(Number, arguments)
            is_real = self._is_whole(exponent) or self.is_not_negative(base)
            return is_real and (self.is_nonzero(base) or self.is_not_negative(exponent))
        match operation.name:
            case "quotient":
                return self.is_nonzero(arguments[1])
            case "gamma" | "ln":
                return self.is_positive(arguments[0])
            case "harmonic":
                return self.is_not_negative(arguments[0])
            case "binomial":
                return self._is_whole(arguments[1])
            case "rising":
                return self._is_whole(arguments[1]) and self.is_not_negative(arguments[1])
        return operation.name in _ALWAYS_DEFINED
