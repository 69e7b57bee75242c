"""The indices of a product of series, or of a theta series. The exponent says where they can stop."""

from collections.abc import Callable
from itertools import count
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.analysis.function import trace
from astragal.analysis.shapes import polynomial_in
from astragal.base.errors import InputError
from astragal.base.limits import TERMS
from astragal.numbers.number import inf

_LOOK_AHEAD = 8  # terms past the last that is needed are checked too, to catch a fault early


class Indices:
    """The integers from `start` on, or all of them, with an exponent that is a polynomial tending to +∞."""

    def __init__(self, exponent: fmpq_poly, start: int | None) -> None:
        self.coefficients, self.start = exponent.coeffs(), start
        degree = exponent.degree()
        if degree < 1 or exponent[degree] < 0 or (start is None and degree % 2):
            raise InputError("the exponent must tend to +∞, or infinitely many terms would reach one coefficient")
        # By Cauchy's bound on the roots of its derivative, the exponent is monotone beyond ±turn.
        slope = exponent.derivative()
        self.turn = int(max(abs(c / slope[degree - 1]) for c in slope.coeffs()).ceil()) + 1
        TERMS.require(self.turn - min(start or 0, 0))

    @property
    def exponent(self) -> fmpq_poly:
        return fmpq_poly(self.coefficients)  # flint's polynomials do not pickle

    def least(self) -> fmpq:
        first = -self.turn if self.start is None else self.start
        return min(map(self.exponent, range(first, max(first, self.turn) + 1)))

    def below(self, order: fmpq) -> list[int]:
        """Return every index from the start on whose exponent is below the order, and a few more."""
        assert self.start is not None
        exponent, found = self.exponent, []
        for n in count(self.start):
            if exponent(n) < order:
                found.append(n)
                TERMS.require(len(found))
            elif n >= self.turn:
                break
        return [*found, *range(n, n + _LOOK_AHEAD)]


def indices_of(exponent: Callable[[Any], Any], start: int) -> Indices:
    try:
        polynomial = polynomial_in(trace(exponent, -inf, inf).body, at_integers=True)
    except (ArithmeticError, TypeError, ValueError):
        polynomial = None
    if polynomial is None or polynomial.degree() < 1:
        raise InputError("the exponent must be a polynomial in n that is not constant, such as lambda n: n*(n + 1)/2")
    return Indices(polynomial, start)
