"""The lowest power of q in a traced term, throughout a region of its indices, from the term's form."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from math import lcm
from typing import Any, NamedTuple

from flint import fmpq

from astragal.base.errors import AstragalError
from astragal.numbers.graph import is_constant, rational_of
from astragal.numbers.number import Number
from astragal.series.composition import stretched
from astragal.series.deferred import CALLS, Deferred, index_of
from astragal.series.graph import has_z, terms
from astragal.series.leading import first_term
from astragal.series.nodes import constant, is_pole
from astragal.series.regions import (
    Polynomial,
    Region,
    Unknown,
    at_origin,
    denominator_of,
    floor_of,
    is_not_negative,
    sign,
)
from astragal.series.scalars import Scalars
from astragal.series.series import Series, as_series
from astragal.series.summand import Summand

_SEARCHED = 256  # terms of a constant series, for its first
_ONE, _NOTHING = constant(fmpq(1)), constant(fmpq(0))


class Near(NamedTuple):
    """The series is limit + O(q^error). An error of None means that it is the limit."""

    limit: Series
    error: Polynomial | None


class Monomial(NamedTuple):
    """The series starts with coefficient·z^z_power times its power of q."""

    coefficient: fmpq
    z_power: Polynomial
    is_all: bool  # it has no other term


@dataclass(frozen=True)
class Order:
    """What holds of a series throughout the region."""

    least: Any  # a polynomial: it has no lower power of q
    is_tight: bool = False  # it is zero, or else it has that power
    is_nonzero: bool = False
    near: Near | None = None
    monomial: Monomial | None = None

    @property
    def leads(self) -> bool:
        return self.is_tight and self.is_nonzero


ZERO, POLE = Order("zero"), Order("pole")  # a pole is such as (q; q)₋₁, whose reciprocal is zero


class Orders(Scalars):
    def __init__(self, region: Region) -> None:
        super().__init__(region)
        self.root = 1  # within each series that was read, the powers of q differ by multiples of 1/root
        self._orders: dict[int, Order] = {}

    def of_term(self, summand: Summand) -> Order:
        """Raise Unknown unless the term is proved to exist throughout the region."""
        rules: dict[str, Callable[..., Order]] = {
            "sum": self._sum,
            "product": self._product,
            "reciprocal": lambda a: _reciprocal(self._of(a)),
            "power": self._power,
            "composition": self._composition,
            "pochhammer": self._pochhammer,
            "qbinomial": self._qbinomial,
            "euler": self._euler,
        }
        for step in summand.steps:
            if isinstance(step, Deferred):
                self._orders[id(step)] = rules[step.name](*step.arguments)
            elif not self.has_value(step):
                raise Unknown
        return self._finite(summand.body)

    def is_near_one(self, order: Order, error: Polynomial) -> bool:
        """Is it 1 + O(q^error)?"""
        if order.near is None or not _is_zero(order.near.limit - 1):
            return False
        return order.near.error is None or is_not_negative(order.near.error - error)

    def _of(self, value: Any) -> Order:
        if isinstance(value, Deferred):
            return self._orders[id(value)]
        if isinstance(value, Number) and not is_constant(value):
            return Order(self.zero, True, self._is_plainly_nonzero(value))
        if (series := as_series(value)) is None:
            raise Unknown
        return self._of_constant(series)

    def _finite(self, value: Any) -> Order:
        if (order := self._of(value)) is POLE:
            raise Unknown
        return order

    def _is_plainly_nonzero(self, x: Number) -> bool:
        try:
            return self.is_nonzero(x)
        except Unknown:
            return False

    def _of_constant(self, f: Series) -> Order:
        if is_pole(f):
            return POLE
        self.root = lcm(self.root, f._root)
        whole = stretched(f, f._root)
        if (first := first_term(whole, _SEARCHED)) is None:
            is_zero = whole._length is not None and whole._length <= _SEARCHED
            return ZERO if is_zero else Order(self.zero + f._shift, near=Near(f, None))
        monomial = self._monomial(whole, first)
        return Order(self.zero + (whole._shift + first) / f._root, True, True, Near(f, None), monomial)

    def _monomial(self, f: Series, position: int) -> Monomial | None:
        p, is_all = terms(f, position + 1), f._length == position + 1
        if not has_z(f):
            return None if f._modulus else Monomial(p[position], self.zero, is_all)
        c = p.coefficient(position)
        return Monomial(c[0][0], self.zero + c.low, is_all) if c[0].degree() == 0 and c.bottom.is_one() else None

    def _in_steps_of(self, *gaps: Polynomial) -> None:
        self.root = lcm(self.root, *map(denominator_of, gaps))

    def _sum(self, a: Any, b: Any) -> Order:
        x, y = self._finite(a), self._finite(b)
        if x is ZERO or y is ZERO:
            return y if x is ZERO else x
        self._in_steps_of(x.least - y.least)
        side = sign(y.least - x.least)
        low, high = (y, x) if side < 0 else (x, y)
        if side:
            first = low.monomial._replace(is_all=False) if low.monomial else None
            return Order(low.least, low.leads, low.leads, _near_sum(low.near, _near_or_small(high)), first)
        near = _near_sum(x.near, y.near)
        if x.monomial and y.monomial:
            if x.monomial.coefficient + y.monomial.coefficient or sign(x.monomial.z_power - y.monomial.z_power):
                return Order(x.least, True, True, near)
            if x.monomial.is_all and y.monomial.is_all:
                return ZERO
        if near and near.error is not None and _is_zero(near.limit):  # as in a sum of tails
            return Order(near.error)
        return Order(x.least, near=near)

    def _product(self, a: Any, b: Any) -> Order:
        x, y = self._of(a), self._of(b)
        if x is POLE or y is POLE:
            if not all(side is POLE or side.is_nonzero for side in (x, y)):
                raise Unknown
            return POLE
        if x is ZERO or y is ZERO:
            return ZERO
        monomial = _monomial_product(x.monomial, y.monomial)
        is_tight, is_nonzero = x.is_tight and y.is_tight, x.is_nonzero and y.is_nonzero
        return Order(x.least + y.least, is_tight, is_nonzero, _near_product(x, y), monomial)

    def _power(self, a: Any, exponent: Any) -> Order:
        x, p = self._of(a), self.polynomial(exponent)
        if x is ZERO or x is POLE:
            if p is None or (side := sign(p)) == 0:
                raise Unknown
            return x if side > 0 else _reciprocal(x)
        if not (x.is_nonzero or self.is_not_negative(exponent)):
            raise Unknown
        if p is None:
            return self._power_by_bounds(x, exponent)
        if not x.is_tight and not is_not_negative(p):
            raise Unknown
        return Order(x.least * p, x.is_tight, x.is_nonzero, _near_power(x, p), _monomial_power(x.monomial, p))

    def _power_by_bounds(self, x: Order, exponent: Any) -> Order:
        if x.is_tight and x.least.is_zero():
            return replace(x, near=_near_power(x, None), monomial=None)
        least = self.floor(exponent)
        if not is_not_negative(least) or not is_not_negative(x.least):
            raise Unknown
        return Order(x.least * floor_of(least), is_nonzero=x.is_nonzero)

    def _composition(self, f: Any, inner: Any) -> Order:
        x, y = self._finite(f), self._finite(inner)
        if y is ZERO or not y.is_nonzero or sign(y.least) <= 0:
            raise Unknown
        if x is ZERO:
            return ZERO
        if not y.is_tight and not is_not_negative(x.least):
            raise Unknown
        self.root *= denominator_of(y.least)
        near = None
        if x.near and x.least.is_zero() and (error := _distance_from_one(x.near, self.zero)) is not None:
            near = Near(_ONE, error * y.least)
        return Order(x.least * y.least, x.is_tight and (y.is_tight or x.least.is_zero()), x.is_nonzero, near)

    def _pochhammer(self, a: Any, base: Any, count: Any) -> Order:
        x, y = self._finite(a), self._finite(base)
        if x is ZERO:
            return self._of(_ONE)
        if y is ZERO or (count is None and sign(y.least) <= 0):
            raise Unknown
        self._in_steps_of(x.least, y.least)
        if count is not None and self.polynomial(count) is not None and not self.is_whole(count):
            raise Unknown
        if not is_not_negative(y.least):
            return self._with_a_falling_base(x, y, self.exactly(count))
        if count is not None and not self.is_not_negative(count):
            return self._with_a_negative_count(x, y, self.exactly(count))
        if sign(x.least) > 0:
            return Order(self.zero, True, True, self._near_its_limit(a, base, count) or Near(_ONE, x.least))
        if not _are_plain_arguments(x, y):
            if not is_not_negative(x.least):
                raise Unknown
            if count is not None and _starts_with_one(x) and _starts_with_one(y):
                # Every factor vanishes at q = 0, as in (1 − q; 1 − q)ₙ.
                return Order(floor_of(self.floor(count)) / self.root)
            return Order(self.zero)
        order = self._of_factors(x, y, None if count is None else self.exactly(count))
        return order if order is ZERO else replace(order, near=self._near_its_limit(a, base, count))

    def _with_a_falling_base(self, x: Order, y: Order, count: Polynomial) -> Order:
        """(a; b)ₙ is (a·bⁿ⁻¹; 1/b)ₙ."""
        if not (_are_plain_arguments(x, y) and is_not_negative(count)):
            raise Unknown
        return self._of_factors(_moved(x, y, count - 1), _reciprocal(y), count)

    def _with_a_negative_count(self, x: Order, y: Order, count: Polynomial) -> Order:
        """(a; b)₋ₙ is 1/(a/bⁿ; b)ₙ."""
        if not _are_plain_arguments(x, y):
            raise Unknown
        divisor = self._of_factors(_moved(x, y, count), y, -count)
        return POLE if divisor is ZERO else _reciprocal(divisor)

    def _of_factors(self, x: Order, y: Order, count: Polynomial | None) -> Order:
        """Return the order of so many factors 1 − x·yʲ. The powers of q in x and y are known, and that in y is fixed."""
        step = at_origin(y.least)

        def with_negative_powers(factors: Polynomial) -> Order:
            return Order(factors * x.least + step * factors * (factors - 1) / 2, True, True)

        if sign(x.least) > 0:
            return with_negative_powers(self.zero)
        if count is not None and not is_not_negative(x.least + step * (count - 1)):
            return with_negative_powers(count)
        negative = -floor_of(x.least / step)
        order = with_negative_powers(negative)
        if not (x.least + step * negative).is_zero():
            return order
        first = _moved(x, y, negative).monomial  # one factor is 1 less this
        if first and (first.coefficient != 1 or sign(first.z_power)):
            return order
        return ZERO if first and first.is_all else Order(order.least)

    def _near_its_limit(self, a: Any, base: Any, count: Any) -> Near | None:
        """A finite product with fixed arguments lacks only the later factors of the infinite one."""
        x, y = self._of(a), self._of(base)
        if count is None or index_of(a) is not None or index_of(base) is not None:
            return None
        if at_origin(x.least) < 0 or at_origin(y.least) <= 0:
            return None
        return Near(CALLS["pochhammer"](a, base, None), x.least + y.least * self.floor(count))

    def _euler(self, k: Any) -> Order:
        if sign(least := self.floor(k)) <= 0:
            raise Unknown
        self._in_steps_of(least)
        return Order(self.zero, True, True, Near(_ONE, least))

    def _qbinomial(self, n: Any, k: Any, base: Any) -> Order:
        """It is a polynomial in the base that starts with 1 if 0 ≤ k ≤ n, and otherwise zero."""
        y = self._finite(base)
        if y is ZERO or sign(y.least) <= 0:
            raise Unknown
        self._in_steps_of(y.least)
        top, bottom = self.polynomial(n), self.polynomial(k)
        if top is None or bottom is None:
            return Order(self.zero, is_tight=True)
        return Order(self.zero, True, True) if is_not_negative(bottom) and is_not_negative(top - bottom) else ZERO


def _are_plain_arguments(x: Order, base: Order) -> bool:
    """Do both have a first term, and the base at a fixed power of q that is not 0?"""
    return x.leads and base.leads and base.least.total_degree() == 0


def _starts_with_one(x: Order) -> bool:
    return x.least.is_zero() and x.monomial is not None and x.monomial.coefficient == 1 and x.monomial.z_power.is_zero()


def _moved(x: Order, y: Order, j: Polynomial) -> Order:
    """Return that of x·yʲ, where both have a first term."""
    monomial = _monomial_product(x.monomial, _monomial_power(y.monomial, j))
    return Order(x.least + y.least * j, True, True, monomial=monomial)


def _reciprocal(x: Order) -> Order:
    if x is POLE:
        return ZERO
    if x is ZERO or not x.leads:
        raise Unknown
    minus_one = 0 * x.least - 1
    return Order(-x.least, True, True, _near_power(x, minus_one), _monomial_power(x.monomial, minus_one))


def _monomial_power(monomial: Monomial | None, p: Polynomial) -> Monomial | None:
    if monomial is None:
        return None
    c = monomial.coefficient
    if c == -1 and denominator_of(p) == 1:
        p_is_odd = not (p - 2 * floor_of(p / 2)).is_zero()
        return Monomial(c if p_is_odd else -c, monomial.z_power * p, monomial.is_all)
    if c == 1:
        return Monomial(c, monomial.z_power * p, monomial.is_all)
    power = rational_of(Number(c) ** Number(at_origin(p))) if p.is_constant() and c > 0 else None
    return None if power is None else Monomial(power, monomial.z_power * p, monomial.is_all)


def _monomial_product(x: Monomial | None, y: Monomial | None) -> Monomial | None:
    if x is None or y is None:
        return None
    return Monomial(x.coefficient * y.coefficient, x.z_power + y.z_power, x.is_all and y.is_all)


def _near_or_small(x: Order) -> Near:
    """A series whose order varies is best known by that."""
    return x.near if x.near and x.least.is_constant() else Near(_NOTHING, x.least)


def _smaller(p: Polynomial | None, r: Polynomial | None) -> Polynomial | None:
    if p is None or r is None:
        return r if p is None else p
    return p if is_not_negative(r - p) else r


def _near_sum(x: Near | None, y: Near | None) -> Near | None:
    return Near(x.limit + y.limit, _smaller(x.error, y.error)) if x and y else None


def _near_product(x: Order, y: Order) -> Near | None:
    """With x = X + δ and y = Y + ε, the product is XY + δy + Xε."""
    if not x.near or not y.near:
        return None
    of_x = None if x.near.error is None else x.near.error + y.least
    of_y = None if y.near.error is None else y.near.error + x.near.limit._shift
    return Near(x.near.limit * y.near.limit, _smaller(of_x, of_y))


def _near_power(x: Order, p: Polynomial | None) -> Near | None:
    """For a series that starts at q⁰, with an error in later terms only."""
    if not x.near or not x.leads or not x.least.is_zero():
        return None
    if x.near.error is not None and sign(x.near.error) <= 0:
        return None
    if _is_zero(x.near.limit - 1):
        return x.near
    if p is None or not p.is_constant() or at_origin(p).q != 1:
        return None
    return Near(x.near.limit ** int(at_origin(p)), x.near.error)


def _distance_from_one(near: Near, zero: Polynomial) -> Polynomial | None:
    """Return an e such that the series is 1 + O(q^e)."""
    rest = near.limit - 1
    if rest._root > 1:
        return None
    first = first_term(rest, _SEARCHED)
    return _smaller(zero + rest._shift + (_SEARCHED if first is None else first), near.error)


def _is_zero(f: Series) -> bool:
    with suppress(AstragalError):
        return f == 0
    return False
