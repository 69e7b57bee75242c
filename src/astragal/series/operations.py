"""The ring operations on series nodes. See graph.py for the protocol."""

from flint import fmpq_poly, fmpz

from astragal.series.graph import SeriesNode, Steps
from astragal.series.polynomials import Poly, inverse, polynomial, power, times


def listed(n: int, modulus: int, numerators: list[fmpz], denominator: fmpz) -> Poly:
    return polynomial(fmpq_poly(numerators[:n], denominator), modulus)


def added(n: int, modulus: int, a: SeriesNode, b: SeriesNode, offset: int) -> Steps:
    """a + q^offset·b, for offset ≥ 0."""
    first = yield a, n, modulus
    return first + (yield b, n - offset, modulus).left_shift(offset) if offset < n else first


def multiplied(n: int, modulus: int, a: SeriesNode, b: SeriesNode) -> Steps:
    return times((yield a, n, modulus), (yield b, n, modulus), n)


def raised(n: int, modulus: int, a: SeriesNode, exponent: int) -> Steps:
    return power((yield a, n, modulus), exponent, n)


def inverted(n: int, modulus: int, a: SeriesNode) -> Steps:
    return inverse((yield a, n, modulus), n)


def dropped(n: int, modulus: int, a: SeriesNode, count: int) -> Steps:
    """a without its first `count` terms."""
    return (yield a, n + count, modulus).right_shift(count)
