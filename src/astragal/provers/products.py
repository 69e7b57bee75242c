"""Infinite products Π (1 − q^k)^e(k) over k ≥ 1, where e is periodic."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import gcd, lcm, prod

from flint import fmpq, fmpz

from astragal.base.limits import PRODUCT_PERIOD
from astragal.series.factored import plain

Rational = int | fmpq


def divisors(n: int) -> list[int]:
    found = [1]
    for prime, most in fmpz(n).factor():
        found = [d * int(prime) ** k for d in found for k in range(most + 1)]
    return sorted(found)


def squarefree_part(n: int) -> int:
    return prod(int(prime) for prime, exponent in fmpz(n).factor() if exponent % 2)


@dataclass(frozen=True)
class Product:
    """e(k) is exponents[k mod period], and the period is the least, so that equal products compare equal."""

    exponents: tuple[Rational, ...]

    @staticmethod
    def periodic(period: int, exponent: Callable[[int], Rational]) -> Product:
        PRODUCT_PERIOD.require(period)
        values = tuple(plain(exponent(k)) for k in range(period))
        least = next(d for d in divisors(period) if values[d:] == values[: period - d])
        return Product(values[:least])

    @staticmethod
    def block(first: int, step: int) -> Product:
        """(q^first; q^step)∞, for 1 ≤ first ≤ step."""
        return Product.periodic(step, lambda k: int(k == first % step))

    @staticmethod
    def of_eulers(powers: Mapping[int, int]) -> Product:
        """Π (q^δ; q^δ)∞^r, from {δ: r}."""
        return Product.periodic(lcm(*powers), lambda k: sum(r for delta, r in powers.items() if k % delta == 0))

    @property
    def period(self) -> int:
        return len(self.exponents)

    def __getitem__(self, k: int) -> Rational:
        return self.exponents[k % len(self.exponents)]

    def __mul__(self, other: Product) -> Product:
        if ONE in (self, other):
            return other if self == ONE else self
        return Product.periodic(lcm(self.period, other.period), lambda k: self[k] + other[k])

    def __pow__(self, n: Rational) -> Product:
        return Product.periodic(self.period, lambda k: self[k] * n)

    def at_power(self, j: int) -> Product:
        """The product at q^j."""
        if self == ONE:
            return self
        return Product.periodic(self.period * j, lambda k: 0 if k % j else self[k // j])

    def at_minus(self) -> Product:
        """The product at −q. For odd k, 1 − q^k becomes (1 − q^(2k))/(1 − q^k)."""

        def exponent(k: int) -> Rational:
            if k % 2:
                return -self[k]
            return self[k] + self[k // 2] if k % 4 else self[k]

        return Product.periodic(2 * lcm(self.period, 2), exponent)

    @cached_property
    def defect(self) -> tuple[Product, Product]:
        """What keeps it from being modular: e(k) − e(−k), and e(k) modulo 1. A quotient is modular if these agree."""
        skew = Product.periodic(self.period, lambda k: self[k] - self[-k])
        return skew, Product.periodic(self.period, lambda k: self[k] - int(fmpq(self[k]).floor()))

    @property
    def is_modular(self) -> bool:
        return self.defect == (ONE, ONE)

    @cached_property
    def eulers(self) -> dict[int, Rational] | None:
        """{δ: r} if the product is Π (q^δ; q^δ)∞^r, and otherwise None."""
        if any(self[k] != self[gcd(k, self.period)] for k in range(self.period)):
            return None
        powers: dict[int, Rational] = {}
        for delta in divisors(self.period):
            if rest := self[delta] - sum(r for d, r in powers.items() if delta % d == 0):
                powers[delta] = plain(rest)
        return powers

    @cached_property
    def blocks(self) -> dict[tuple[int, int], Rational]:
        """{(first, step): r}, with few entries, such that the product is Π (q^first; q^step)∞^r."""
        if self.eulers is not None:
            return {(delta, delta): r for delta, r in self.eulers.items()}
        left, blocks = list(self.exponents), {}
        for step in divisors(self.period):
            for first in range(1, step + 1):
                places = slice(first % step, None, step)
                ((usual, count),) = Counter(left[places]).most_common(1)
                if usual and 2 * count > self.period // step:
                    blocks[first, step] = plain(usual)
                    left[places] = [e - usual for e in left[places]]
        return blocks

    @property
    def weight(self) -> fmpq:
        return fmpq(1, 2) * self[0]

    @cached_property
    def lead(self) -> fmpq:
        """The power of q in front that makes it modular."""
        return self.order_at(1, 0)

    def order_at(self, a: int, c: int) -> fmpq:
        """The order of q^lead times the product at the cusp a/c: Σ r·d²/(4·step)·B₂({a·first/d}), for d = gcd(step, c)."""
        total = fmpq(0)
        for (first, step), r in self.blocks.items():
            d = gcd(step, c)
            x = a * first % d
            total += r * fmpq(6 * x * x - 6 * x * d + d * d, 24 * step)
        return total

    @cached_property
    def character(self) -> int | None:
        """The squarefree part of Π δ^r for a quotient of eta functions, and otherwise None."""
        if self.eulers is None:
            return None
        return squarefree_part(prod(delta for delta, r in self.eulers.items() if r % 2))


ONE = Product((0,))
