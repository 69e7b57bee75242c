"""Products of binomials, c·Π (1 − a·q^k)^e with k ≥ 1, kept factored so that equal factors cancel."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count
from math import lcm, prod
from typing import Any

from flint import fmpq

from astragal.base.limits import require_memory
from astragal.base.splitting import in_pairs
from astragal.series.polynomials import Poly, inverse, polynomial, power, times

_FEW = 24  # up to this many binomials are applied one by one, with shifts and additions
_FEW_FOR_SPARSE, _SPARSE = 3, 16  # binomials; and the places for each term


def plain(x: fmpq | int) -> fmpq | int:
    """A whole number is kept as an int, which is equal to its fmpq but far quicker to hash."""
    return int(x) if x.denominator == 1 else x


@dataclass(frozen=True)
class Factors:
    scale: fmpq
    powers: dict[tuple[fmpq | int, int], int] = field(default_factory=dict)  # (a, k) → e

    @staticmethod
    def geometric(c: fmpq, k: int, b: fmpq, step: int, length: int) -> Factors:
        """(c·q^k; b·q^step) with so many factors, for positive k and step."""
        scales = [plain(c)] * length if b == 1 else [plain(c * b**j) for j in range(length)]
        return Factors(fmpq(1), dict.fromkeys(zip(scales, count(k, step)), 1))

    def __truediv__(self, other: Factors) -> Factors:
        """Quick where the two have most factors in common."""
        mine, theirs = self.powers.items(), other.powers.items()
        return Factors(self.scale, dict(mine - theirs)) * Factors(other.scale, dict(theirs - mine)) ** -1

    def at_power(self, j: int) -> Factors:
        return Factors(self.scale, {(a, k * j): e for (a, k), e in self.powers.items()})

    def __mul__(self, other: Factors) -> Factors:
        powers = dict(self.powers)
        for binomial, e in other.powers.items():
            if total := powers.pop(binomial, 0) + e:
                powers[binomial] = total
        return Factors(self.scale * other.scale, powers)

    def __pow__(self, n: int) -> Factors:
        return Factors(self.scale**n, {binomial: e * n for binomial, e in self.powers.items()})

    @property
    def length(self) -> int | None:
        degree = 0
        for (_, k), e in self.powers.items():
            if e < 0:
                return None
            degree += k * e
        return degree + 1

    @property
    def denominator(self) -> int:
        return lcm(int(self.scale.q), *[int(a.denominator) for a, _ in self.powers if type(a) is not int])

    def sparse(self, n: int) -> dict[int, Any] | None:
        """Return the terms below q^n by their places, if they are plainly few; as they are in a Lambert series."""
        if len(self.powers) > _FEW_FOR_SPARSE:
            return None
        sizes = {(a, k): (n - 1) // k if e < 0 else min(e, (n - 1) // k) for (a, k), e in self.powers.items()}
        if _SPARSE * prod(size + 1 for size in sizes.values()) > n:
            return None
        terms: dict[int, Any] = {0: self.scale}
        for (a, k), e in self.powers.items():
            earlier, terms, binomial = terms, {}, fmpq(1)
            for j in range(sizes[a, k] + 1):
                for place, c in earlier.items():
                    if place + j * k < n:
                        terms[place + j * k] = terms.get(place + j * k, 0) + binomial * c
                binomial *= fmpq(j - e, j + 1) * a
        return terms

    def fraction(self, n: int, modulus: int) -> tuple[Poly, Poly]:
        """Return the numerator and the denominator modulo q^n."""
        powers = [(_binomial(fmpq(a), k, modulus), e) for (a, k), e in self.powers.items() if k < n]
        top = product([power(binomial, e, n) for binomial, e in powers if e > 0], n, modulus)
        bottom = product([power(binomial, -e, n) for binomial, e in powers if e < 0], n, modulus)
        return top * _scalar(self.scale, modulus), bottom

    def applied(self, p: Poly, n: int, modulus: int) -> Poly:
        """Return p times these factors, modulo q^n."""
        active = [(fmpq(a), k, e) for (a, k), e in self.powers.items() if k < n]
        if not modulus:
            for a, k, e in active:
                _require_room(a, k, e, n)
        if sum(abs(e) for _, _, e in active) > _FEW:
            top, bottom = self.fraction(n, modulus)
            return times(times(p, top, n), bottom if bottom.is_one() else inverse(bottom, n), n)
        p = p.truncate(n) if self.scale == 1 else p.truncate(n) * _scalar(self.scale, modulus)
        for a, k, e in active:
            for _ in range(abs(e)):
                if e > 0:
                    p = _times_binomial(p, _scalar(-a, modulus), k, n, modulus)
                else:
                    p = _over_binomial(p, a, k, n, modulus)
        return p


def _require_room(a: fmpq, k: int, e: int, n: int) -> None:
    terms = n // k if e < 0 else min(e, n // k)  # of (1 − a·q^k)^e, and then about the bits of the last
    bits = terms * (a.height_bits() - 1) + min(terms, abs(e) - 1) * max(terms, abs(e)).bit_length() / 4
    require_memory(terms * bits / 4, f"this product to {n:,} terms")


def _times_binomial(p: Poly, c: Any, k: int, n: int, modulus: int) -> Poly:
    """Return p·(1 + c·q^k)."""
    if c == -1:
        return p - p.truncate(n - k).left_shift(k)
    low = p.truncate(n - k) if c == 1 else times(p, polynomial([], modulus) + c, n - k)
    return p + low.left_shift(k)


def _over_binomial(p: Poly, a: fmpq, k: int, n: int, modulus: int) -> Poly:
    """Return p/(1 − a·q^k), by 1/(1 − x) = (1 + x)(1 + x²)(1 + x⁴)…."""
    c = _scalar(a, modulus)
    while k < n:
        p = _times_binomial(p, c, k, n, modulus)
        c, k = c * c, 2 * k
    return p


def _scalar(x: fmpq, modulus: int) -> Any:
    return polynomial([x], modulus)[0] if modulus else x


def _binomial(a: fmpq, k: int, modulus: int) -> Poly:
    return polynomial([-a], modulus).left_shift(k) + 1


def product(polynomials: list[Poly], n: int, modulus: int) -> Poly:
    return in_pairs(lambda a, b: times(a, b, n), polynomials or [polynomial([1], modulus)])
