"""The lowest power of q in a traced term, for every large index, from the term's form.

Orders are polynomials in the index. They are compared by their leading terms, and each comparison moves the threshold
past the last root of the difference. The indices before the threshold are left to be checked one by one.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from flint import fmpq_poly

from astragal.numbers.graph import is_constant
from astragal.numbers.number import Number
from astragal.series.deferred import CALLS, Deferred, index_of
from astragal.series.scalars import LargeIndices, Unknown
from astragal.series.series import Series, as_series, first_term
from astragal.series.summand import Summand

_FIRST_THRESHOLD = 8
_MOST_EARLY = 2_000  # indices to check one by one
_SEARCHED = 256  # terms of a constant series, for its first
_ZERO = fmpq_poly([])
_AS_HIGH_AS_NEEDED = fmpq_poly([0, 1]) ** 16  # 1 is 1 + O(q^this), as it is for any power


@dataclass(frozen=True)
class Order:
    """What holds of a series at every index past the threshold."""

    least: fmpq_poly  # it has no lower power of q
    is_tight: bool = False  # it is zero, or else it has that power
    is_nonzero: bool = False
    excess: fmpq_poly | None = None  # it is 1 + O(q^excess), and the excess is positive


def _unit(excess: fmpq_poly | None) -> Order:
    return Order(_ZERO, True, True, excess)


def unproved_indices(summand: Summand, start: int | None, excess: fmpq_poly | None) -> range | None:
    """Return the indices outside which the term is proved to exist, with no negative power of q; or None if too many.

    With an `excess`, it must be 1 + O(q^excess) instead.
    """
    ends = {}
    for side in (1, -1) if start is None else (1,):
        reader = _Reader(side, max(start or 0, _FIRST_THRESHOLD))
        try:
            if not reader.proves(summand, excess):
                return None
        except Unknown:
            return None
        ends[side] = reader.threshold
    first = -ends[-1] if start is None else start
    return range(first, ends[1]) if ends[1] - first <= _MOST_EARLY else None


class _Reader(LargeIndices):
    def __init__(self, side: int, threshold: int) -> None:
        super().__init__(side, threshold)
        self.orders: dict[int, Order] = {}

    def proves(self, summand: Summand, excess: fmpq_poly | None) -> bool:
        rules: dict[str, Callable[..., Order]] = {
            "sum": self._sum,
            "product": self._product,
            "reciprocal": self._reciprocal,
            "power": self._power,
            "composition": self._composition,
            "pochhammer": self._pochhammer,
            "qbinomial": self._qbinomial,
            "euler": self._euler,
        }
        for step in summand.steps:
            if isinstance(step, Deferred):
                self.orders[id(step)] = rules[step.name](*step.arguments)
            elif not self.has_value(step):
                return False
        order = self._of(summand.body)
        if excess is None:
            return self.sign(order.least) >= 0
        return order.excess is not None and self.sign(order.excess - self.in_m(excess)) >= 0

    def _smaller(self, p: fmpq_poly | None, r: fmpq_poly | None) -> fmpq_poly | None:
        if p is None or r is None:
            return None
        return p if self.sign(r - p) >= 0 else r

    def _of(self, value: Any) -> Order:
        if isinstance(value, Deferred):
            return self.orders[id(value)]
        if isinstance(value, Number) and not is_constant(value):
            return Order(_ZERO, True, self.is_nonzero(value))
        if (series := as_series(value)) is None:
            raise Unknown
        return _order_of_constant(series)

    def _sum(self, a: Any, b: Any) -> Order:
        low, high = self._of(a), self._of(b)
        side = self.sign(high.least - low.least)
        if side == 0:
            return Order(low.least)
        if side < 0:
            low, high = high, low
        leads = low.is_tight and low.is_nonzero
        return Order(low.least, leads, leads, self._smaller(low.excess, high.least))

    def _product(self, a: Any, b: Any) -> Order:
        x, y = self._of(a), self._of(b)
        return Order(
            x.least + y.least,
            x.is_tight and y.is_tight,
            x.is_nonzero and y.is_nonzero,
            self._smaller(x.excess, y.excess),
        )

    def _reciprocal(self, a: Any) -> Order:
        x = self._of(a)
        if not (x.is_tight and x.is_nonzero):
            raise Unknown
        return Order(-x.least, True, True, x.excess)

    def _power(self, a: Any, exponent: Any) -> Order:
        x = self._of(a)
        if not (x.is_nonzero or self.is_not_negative(exponent)):
            raise Unknown
        if x.is_tight and x.least.is_zero():
            return x
        p = self.polynomial(exponent)
        if p is not None and (x.is_tight or self.sign(p) >= 0):
            return replace(x, least=x.least * p)
        least = self.floor(exponent)
        if self.sign(least) < 0 or self.sign(x.least) < 0:
            raise Unknown
        return Order(x.least * least, is_nonzero=x.is_nonzero)

    def _composition(self, f: Any, inner: Any) -> Order:
        x, y = self._of(f), self._of(inner)
        if self.sign(y.least) <= 0 or not y.is_nonzero or (self.sign(x.least) < 0 and not y.is_tight):
            raise Unknown
        is_tight = x.is_tight and (y.is_tight or x.least.is_zero())
        excess = None if x.excess is None else x.excess * y.least
        return Order(x.least * y.least, is_tight, x.is_nonzero, excess)

    def _pochhammer(self, a: Any, base: Any, count: Any) -> Order:
        x, y = self._of(a), self._of(base)

        def has_factors(least: int) -> bool:
            return count is None or self.sign(self.floor(count) - least) >= 0

        converges = count is not None or self.sign(y.least) > 0
        if self.sign(y.least) < 0 or not converges or not has_factors(0):
            raise Unknown
        if self.sign(x.least) > 0:
            return _unit(x.least)
        if index_of(a) is None and index_of(base) is None and y.least[0] > 0:
            early = int((-x.least[0] / y.least[0]).floor()) + 1  # each later factor is 1 + O(q)
            if early <= _MOST_EARLY and has_factors(early):
                return replace(self._of(CALLS["pochhammer"](a, base, early)), excess=None)
        if self.sign(x.least) < 0:
            raise Unknown
        return Order(_ZERO)

    def _euler(self, k: Any) -> Order:
        if self.sign(self.floor(k)) <= 0:
            raise Unknown
        return _unit(self.floor(k))

    def _qbinomial(self, n: Any, k: Any, base: Any) -> Order:
        """It is a polynomial in the base that starts with 1 if 0 ≤ k ≤ n, and otherwise zero."""
        if self.sign(self._of(base).least) <= 0 or not self.is_not_negative(n):
            raise Unknown
        is_inside = self.is_not_negative(k) and self.is_not_negative(Number(n) - k)
        return Order(_ZERO, is_tight=True, is_nonzero=is_inside)


def _order_of_constant(f: Series) -> Order:
    first = first_term(f, _SEARCHED)
    if first is None:
        return Order(fmpq_poly([f._shift]), is_tight=_is_searched_whole(f))
    least = f._shift + first
    if least != 0 or f._coefficient(first) != 1:
        return Order(fmpq_poly([least]), True, True)
    rest = f - 1
    second = first_term(rest, _SEARCHED)
    if second is not None:
        return _unit(fmpq_poly([rest._shift + second]))
    return _unit(_AS_HIGH_AS_NEEDED if _is_searched_whole(rest) else fmpq_poly([1]))


def _is_searched_whole(f: Series) -> bool:
    return f._length is not None and f._length <= _SEARCHED
