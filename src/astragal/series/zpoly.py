"""Polynomials in q whose coefficients are rational functions of z, with the methods of flint's that series use."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from itertools import zip_longest

from flint import fmpq, fmpq_poly

from astragal.base.limits import require_memory
from astragal.series.multiplication import multiplied

_ZERO, _ONE = fmpq_poly([]), fmpq_poly([1])
_FEW = 3  # a factor with at most so many powers of q is multiplied row by row


class ZPoly:
    """z^low·Σ rows[k](z)·q^k/bottom(z). The bottom is monic, and has no factor that all rows share, nor z."""

    def __init__(self, rows: Iterable[fmpq_poly], low: int = 0, bottom: fmpq_poly = _ONE) -> None:
        self.rows = list(rows)
        while self.rows and self.rows[-1].is_zero():
            self.rows.pop()
        if not self.rows:
            low, bottom = 0, _ONE
        if zeros := _valuation(self.rows):
            self.rows = [row.right_shift(zeros) for row in self.rows]
        if not bottom.is_one():
            common = _content([bottom, *self.rows])
            common *= (bottom // common).leading_coefficient()
            self.rows, bottom = [row // common for row in self.rows], bottom // common
            poles = _valuation([bottom])
            low, bottom = low - poles, bottom.right_shift(poles)
        self.low, self.bottom = low + zeros, bottom

    @staticmethod
    def without_z(p: fmpq_poly) -> ZPoly:
        return ZPoly(fmpq_poly([c]) for c in p.coeffs())

    def _with(self, rows: Iterable[fmpq_poly]) -> ZPoly:
        return ZPoly(rows, self.low, self.bottom)

    def length(self) -> int:
        return len(self.rows)

    def degree(self) -> int:
        return len(self.rows) - 1

    def is_zero(self) -> bool:
        return not self.rows

    def is_one(self) -> bool:
        return self.rows == [_ONE] and not self.low and self.bottom.is_one()

    def __getitem__(self, k: int) -> fmpq_poly:
        """The row, which is zero just if the coefficient is."""
        return self.rows[k] if k < len(self.rows) else _ZERO

    def coefficient(self, k: int) -> ZPoly:
        return self._with([self[k]])

    def coeffs(self) -> list[ZPoly]:
        return list(map(self.coefficient, range(len(self.rows))))

    def truncate(self, n: int) -> ZPoly:
        return self._with(self.rows[: max(n, 0)])

    def left_shift(self, k: int) -> ZPoly:
        return self._with([_ZERO] * k + self.rows)

    def right_shift(self, k: int) -> ZPoly:
        return self._with(self.rows[k:])

    def thinned(self, step: int, first: int) -> ZPoly:
        return self._with(self.rows[first::step])

    def inflated(self, k: int) -> ZPoly:
        rows = [_ZERO] * (k * len(self.rows))
        rows[::k] = self.rows
        return self._with(rows)

    def derivative(self) -> ZPoly:
        return self._with(k * row for k, row in enumerate(self.rows[1:], 1))

    def __add__(self, other: ZPoly | int) -> ZPoly:
        if isinstance(other, int):
            other = ZPoly([fmpq_poly([other])])
        if not self.rows or not other.rows:
            return self if self.rows else other
        low = min(self.low, other.low)
        bottom = self.bottom * (other.bottom // self.bottom.gcd(other.bottom))
        mine, theirs = self._over(low, bottom), other._over(low, bottom)
        return ZPoly((a + b for a, b in zip_longest(mine, theirs, fillvalue=_ZERO)), low, bottom)

    def _over(self, low: int, bottom: fmpq_poly) -> list[fmpq_poly]:
        require_memory(8 * (self.low - low) * len(self.rows), "this sum of series in z")
        rows = self.rows if bottom == self.bottom else [row * (bottom // self.bottom) for row in self.rows]
        return rows if low == self.low else [row.left_shift(self.low - low) for row in rows]

    def __mul__(self, number: fmpq | int) -> ZPoly:
        return self._with(row * number for row in self.rows)

    __rmul__ = __mul__

    def __sub__(self, other: ZPoly) -> ZPoly:
        return self + other * -1

    def times(self, other: ZPoly, n: int) -> ZPoly:
        """The product modulo q^n."""
        return ZPoly(_product(self.rows[:n], other.rows[:n], n), self.low + other.low, self.bottom * other.bottom)

    def inverse(self, n: int) -> ZPoly:
        """The reciprocal modulo q^n. The first row must not be zero."""
        common = _content(self.rows[:n])
        rows = [row // common for row in self.rows[:n]]
        zeros = _valuation(rows[:1])
        first = rows[0].right_shift(zeros)
        if first.degree() == 0:
            unit = _inverse_of_unit(ZPoly((row / first[0] for row in rows), -zeros), n)
            return unit.times(ZPoly([self.bottom / first[0]], -self.low - zeros, common), n)
        # With first·q in place of q, the first row divides all the others.
        require_memory(n**3 * first.degree() ** 2 * max(c.height_bits() for c in first.coeffs()) / 4, "this quotient")
        scaled = [_ONE.left_shift(zeros), *(row * first**k for k, row in enumerate(rows[1:]))]
        unit = _inverse_of_unit(ZPoly(scaled, -zeros), n)
        rows = [unit[k] * first ** (n - 1 - k) * self.bottom for k in range(n)]
        return ZPoly(rows, unit.low - self.low - zeros, common * first**n)


def _inverse_of_unit(a: ZPoly, n: int) -> ZPoly:
    """By Newton's iteration, for a series that starts with 1."""
    result, have = ZPoly([_ONE]), 1
    for length in sorted({-(-n >> halvings) for halvings in range(n.bit_length())} - {1}):
        excess = a.truncate(length).times(result, length).right_shift(have)
        result -= result.truncate(length - have).times(excess, length - have).left_shift(have)
        have = length
    return result


def _valuation(rows: list[fmpq_poly]) -> int:
    """Return the highest power of z that divides all the rows, or 0 if they are all zero."""
    least = max((row.length() for row in rows), default=0)
    for row in reversed(rows):  # the late rows mostly reach lowest
        if least and not row.truncate(least).is_zero():
            least = bisect_left(range(1, least), True, key=lambda k: not row.truncate(k).is_zero())
    return least


def _content(rows: list[fmpq_poly]) -> fmpq_poly:
    common = _ZERO
    for row in rows:
        if (common := common.gcd(row)).is_one():
            break
    return common


def _product(a: list[fmpq_poly], b: list[fmpq_poly], n: int) -> list[fmpq_poly]:
    a, b = sorted((a, b), key=lambda rows: sum(map(bool, rows)))
    count = min(n, len(a) + len(b) - 1)
    stride = max(map(len, a), default=0) + max(map(len, b), default=0)
    require_memory(24 * count * stride, "this product of series in z")
    if sum(map(bool, a)) > _FEW:  # put q = z^stride
        return _unpacked(multiplied(_packed(a, stride), _packed(b, stride), count * stride), count, stride)
    rows = [_ZERO] * count
    for i, left in enumerate(a):
        for k, right in enumerate(b[: count - i] if left else [], i):
            rows[k] = rows[k] + left * right
    return rows


def _packed(rows: list[fmpq_poly], stride: int) -> fmpq_poly:
    if len(rows) == 1:
        return rows[0]
    half = len(rows) // 2
    return _packed(rows[:half], stride) + _packed(rows[half:], stride).left_shift(half * stride)


def _unpacked(p: fmpq_poly, count: int, stride: int) -> list[fmpq_poly]:
    if count == 1:
        return [p]
    half = count // 2
    low, high = p.truncate(half * stride), p.right_shift(half * stride)
    return _unpacked(low, half, stride) + _unpacked(high, count - half, stride)
