"""The steps of a traced function that are polynomials, multiplied out."""

from itertools import zip_longest
from typing import Any

from flint import fmpq_poly

from astragal.analysis.function import Function
from astragal.base.limits import BRANCHING_FACE
from astragal.base.splitting import by_squaring
from astragal.numbers import arithmetic
from astragal.numbers.graph import arguments_of, is_constant, operation_of, rational_of, variable_of
from astragal.numbers.number import Number

_MOST_IRRATIONAL_DEGREE = 32
_MOST_POWER_BITS = 2**16  # in a coefficient of a power

# An fmpq_poly; or, if a coefficient is not rational, the list of them from the constant up.
Polynomial = Any


class Polynomials:
    def __init__(self, f: Function) -> None:
        self._known: dict[int, Polynomial | None] = {}
        for step in f.steps:
            self._known[id(step)] = fmpq_poly([0, 1]) if variable_of(step) is step else self._of_step(step)

    def of(self, x: Number) -> Polynomial | None:
        """Return a constant or a step as a polynomial, or None if it is none or its degree is too high."""
        if not is_constant(x):
            return self._known[id(x)]
        rational = rational_of(x)
        return [x] if rational is None else fmpq_poly([rational])

    def _of_step(self, step: Number) -> Polynomial | None:
        parts: list[Any] = [self.of(a) for a in arguments_of(step) if isinstance(a, Number)]
        if any(part is None for part in parts):
            return None
        x, y = parts[0], parts[-1]
        match operation_of(step):
            case arithmetic.SUM:
                return _sum(x, y)
            case arithmetic.DIFFERENCE:
                return _sum(x, _negative(y))
            case arithmetic.NEGATIVE:
                return _negative(x)
            case arithmetic.PRODUCT:
                return _product(x, y) if _fits(_degree(x) + _degree(y), x, y) else None
            case arithmetic.QUOTIENT:
                return _quotient(x, y)
            case arithmetic.RATIONAL_POWER if (n := arguments_of(step)[1]).q == 1 and n >= 0:
                return _power(x, int(n))
        return None


def coefficients_of(p: Polynomial) -> list[Number]:
    return p if isinstance(p, list) else [Number(c) for c in p.coeffs() or [0]]


def _degree(p: Polynomial) -> int:
    return len(p) - 1 if isinstance(p, list) else max(p.degree(), 0)


def _are_rational(*parts: Polynomial) -> bool:
    return not any(isinstance(part, list) for part in parts)


def _fits(degree: int, *parts: Polynomial) -> bool:
    return degree <= (BRANCHING_FACE.most if _are_rational(*parts) else _MOST_IRRATIONAL_DEGREE)


def _sum(x: Polynomial, y: Polynomial) -> Polynomial:
    if _are_rational(x, y):
        return x + y
    return [a + b for a, b in zip_longest(coefficients_of(x), coefficients_of(y), fillvalue=Number(0))]


def _negative(x: Polynomial) -> Polynomial:
    return -x if _are_rational(x) else [-c for c in x]


def _product(x: Polynomial, y: Polynomial) -> Polynomial:
    if _are_rational(x, y):
        return x * y
    result = [Number(0)] * (_degree(x) + _degree(y) + 1)
    for i, a in enumerate(coefficients_of(x)):
        for j, b in enumerate(coefficients_of(y)):
            if rational_of(a) != 0 and rational_of(b) != 0:  # so that a missing face stays an exact zero
                result[i + j] += a * b
    return result


def _quotient(x: Polynomial, y: Polynomial) -> Polynomial | None:
    if _degree(y) == 0:
        inverse = 1 / coefficients_of(y)[0]
        return x * rational_of(inverse) if _are_rational(x, y) else _product(x, [inverse])
    return x // y if _are_rational(x, y) and x % y == 0 else None


def _power(x: Polynomial, n: int) -> Polynomial | None:
    height = max(x.numer().height_bits(), x.denom().bit_length()) if _are_rational(x) else 0
    if not _fits(_degree(x) * n, x) or height * n > _MOST_POWER_BITS:
        return None
    return by_squaring(x, n, _product) if n else fmpq_poly([1])
