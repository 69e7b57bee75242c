"""Polynomials in t and 1/t whose coefficients are constants, known twice: as balls, and exactly on demand.

Balls do the work. They cannot show that a coefficient has cancelled, and only then is its exact twin built.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from flint import acb, acb_poly, ctx, fmpq

from astragal.analysis.expansions.constants import Constant
from astragal.analysis.expansions.failures import NoExpansion
from astragal.analysis.held import held, is_provably_zero
from astragal.numbers.balls import Ball
from astragal.numbers.graph import ball_at
from astragal.numbers.number import Number

Exact = Callable[[int], Any]  # from a power of t to its coefficient
Scalar = int | fmpq | Number

_ZERO = Number(0)
_EXTRA_BITS = 2048  # with which to look at a coefficient that is tiny, and not proved to be zero


def ball_of(value: Scalar) -> acb:
    ball = acb(ball_at(value, ctx.prec) if isinstance(value, Number) else value)
    if not ball.is_finite():
        raise NoExpansion
    return ball


class Laurent:
    """t^start·poly(t). Without `exact`, each coefficient is some unknown in its ball.

    A twin refers only to other twins, so that the balls of earlier steps can be freed.
    """

    __slots__ = ("exact", "poly", "start", "stop")

    def __init__(self, start: int, poly: Any, exact: Exact | None = None) -> None:
        zeros, length = 0, poly.length()
        while zeros < length and poly[zeros].is_zero():
            zeros += 1
        self.poly = poly.right_shift(zeros) if zeros else poly
        self.start, self.stop = start + zeros, start + length
        self.exact = _twin(self.start, self.stop, exact or (lambda j: held(poly[j - start])))

    @staticmethod
    def of(coefficients: Sequence[Scalar]) -> Laurent:
        return Laurent(0, acb_poly([ball_of(c) for c in coefficients]), coefficients.__getitem__)

    def __bool__(self) -> bool:
        return self.start < self.stop

    def __getitem__(self, j: int) -> acb:
        return self.poly[j - self.start] if j >= self.start else acb(0)

    def __mul__(self, other: Laurent) -> Laurent:
        first, second, powers = self.exact, other.exact, range(self.start, self.stop)
        least, most = other.start, other.stop - 1

        def exact(j: int) -> Number:
            return sum((first(i) * second(j - i) for i in powers if least <= j - i <= most), _ZERO)

        return Laurent(self.start + other.start, self.poly * other.poly, exact)

    def __neg__(self) -> Laurent:
        exact = self.exact
        return Laurent(self.start, -self.poly, lambda j: -exact(j))

    def shifted(self, steps: int) -> Laurent:
        exact = self.exact
        return Laurent(self.start + steps, self.poly, lambda j: exact(j - steps)) if steps else self

    def below(self, stop: int) -> Laurent:
        return Laurent(self.start, self.poly.truncate(max(stop - self.start, 0)), self.exact)

    def since(self, start: int) -> Laurent:
        return self if start <= self.start else Laurent(start, self.poly.right_shift(start - self.start), self.exact)

    def mapped(self, rule: Callable[[Any], Any]) -> Laurent:
        """Apply to each coefficient a rule that works on balls and on Numbers, and keeps zero."""
        exact = self.exact
        return Laurent(self.start, acb_poly([rule(c) for c in self.poly.coeffs()]), lambda j: rule(exact(j)))

    def conjugate(self) -> Laurent:
        return self.mapped(lambda c: 2 * c.real - c if isinstance(c, Number) else c.conjugate())

    def scaled(self, factor: Scalar) -> Laurent:
        exact = self.exact
        return Laurent(self.start, self.poly * ball_of(factor), lambda j: exact(j) * factor)

    def derived(self, offset: Constant) -> Laurent:
        """Differentiate t^offset times this in x = 1/t, and divide by t^offset: t^j turns into −(j + offset)·t^(j+1)."""
        exact = self.exact
        poly = self.poly * acb(-offset.ball - self.start) - self.poly.derivative().left_shift(1)
        return Laurent(self.start + 1, poly, lambda j: exact(j - 1) * (1 - j - offset.number))

    def over_exponents(self, offset: Constant) -> Laurent:
        """Divide the coefficient of t^j by j + offset, unless it is exactly zero."""
        exact, first = self.exact, offset.ball + self.start
        coefficients = [c if c.is_zero() else c / (first + i) for i, c in enumerate(self.poly.coeffs())]
        if not all(c.is_finite() for c in coefficients):
            raise NoExpansion
        return Laurent(self.start, acb_poly(coefficients), lambda j: _quotient(exact(j), offset.number + j))

    def decided(self) -> Laurent:
        """Return it without its first coefficient if that is proved to be zero, and else with a narrow ball for it."""
        first = self.exact(self.start)
        if is_provably_zero(first):
            return self.since(self.start + 1)
        ball: Ball = acb(ball_at(first, ctx.prec + _EXTRA_BITS))
        if ball.contains(0):
            raise NoExpansion
        return Laurent(self.start, acb_poly([ball, *self.poly.coeffs()[1:]]), self.exact)


def _twin(start: int, stop: int, exact: Exact) -> Callable[[int], Number]:
    known: dict[int, Number] = {}

    def coefficient(j: int) -> Number:
        if j not in known:
            known[j] = Number(exact(j)) if start <= j < stop else _ZERO
        return known[j]

    return coefficient


def _quotient(top: Number, bottom: Number) -> Number:
    return _ZERO if is_provably_zero(bottom) else top / bottom


def added(summands: Sequence[Laurent]) -> Laurent:
    if len(summands) == 1:
        return summands[0]
    start = min(p.start for p in summands)
    polys = [p.poly.left_shift(p.start - start) for p in summands]
    twins = [(range(p.start, p.stop), p.exact) for p in summands]
    return Laurent(
        start, sum(polys[1:], polys[0]), lambda j: sum((exact(j) for powers, exact in twins if j in powers), _ZERO)
    )


def composition_twin(outer: Laurent, inner: Laurent) -> Exact:
    """Return the exact coefficients of outer(inner), where inner starts at a positive power."""
    outside, inside, least = outer.exact, inner.exact, inner.start

    @cache
    def of_power(n: int, j: int) -> Number:
        if n == 0:
            return Number(int(j == 0))
        return sum((inside(i) * of_power(n - 1, j - i) for i in range(least, j - (n - 1) * least + 1)), _ZERO)

    return lambda j: sum((outside(n) * of_power(n, j) for n in range(j // least + 1)), _ZERO)
