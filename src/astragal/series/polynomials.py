"""Truncated arithmetic on flint's polynomials, over the rationals (modulus 0), modulo m, or with z."""

from collections.abc import Callable, Mapping, Sequence
from math import lcm, log2
from typing import Any

from flint import fmpq, fmpq_poly, fmpz, fmpz_poly, nmod_poly

from astragal.base.errors import DomainError, InputError
from astragal.base.limits import require_memory
from astragal.base.progress import track
from astragal.base.splitting import by_squaring
from astragal.series.multiplication import SHORT, height, multiplied
from astragal.series.zpoly import ZPoly

Poly = Any  # an fmpq_poly, an nmod_poly or a ZPoly; the arithmetic here also takes an fmpz_poly

WITH_Z = -1  # in the place of a modulus: the coefficients are rational functions of z


def polynomial(coefficients: Sequence[Any] | fmpz_poly | fmpq_poly, modulus: int = 0) -> Poly:
    exact = fmpq_poly(coefficients)
    if not modulus:
        return exact
    if modulus == WITH_Z:
        return ZPoly.without_z(exact)
    if exact.denom().gcd(modulus) != 1:
        raise DomainError(f"a coefficient has a denominator that is not invertible modulo {modulus}")
    return nmod_poly(exact.numer(), modulus) * pow(int(exact.denom() % modulus), -1, modulus)


def sparse(coefficients: Mapping[int, fmpq | int], modulus: int) -> Poly:
    """Return the polynomial with these coefficients, by their places."""
    denominator = lcm(*(int(c.denominator) for c in coefficients.values()))
    numerators = fmpz_poly()
    for place in sorted(coefficients, reverse=True):
        numerators[place] = (coefficients[place] * denominator).numerator
    return polynomial(fmpq_poly(numerators, denominator), modulus)


def coefficient(p: Poly, k: int) -> fmpq:
    _require_numbers(p)
    return fmpq(int(p[k])) if isinstance(p, nmod_poly) else p[k]


def integers(p: Poly) -> tuple[list[fmpz], fmpz]:
    """Return the coefficients as numerators over one denominator."""
    _require_numbers(p)
    if isinstance(p, nmod_poly):
        return [fmpz(int(c)) for c in p.coeffs()], fmpz(1)
    return p.numer().coeffs(), p.denom()


def _require_numbers(p: Poly) -> None:
    if isinstance(p, ZPoly):
        raise InputError("the series has z in it; take z_coefficient, z_residues or at_z first")


def times(a: Poly, b: Poly, n: int) -> Poly:
    """Return a·b modulo q^n."""
    if n <= 0:
        return 0 * a
    return a.times(b, n) if isinstance(a, ZPoly) else multiplied(a, b, n)


def times_shifted(n: int) -> Callable[[Poly, Poly, int], Poly]:
    """Return the product q^shift·a·b modulo q^n, as binary splitting takes it."""
    return lambda a, b, shift: times(a, b, n - shift).left_shift(shift) if shift else times(a, b, n)


def power(a: Poly, exponent: int, n: int) -> Poly:
    """Return a^exponent modulo q^n, for exponent ≥ 0."""
    if exponent == 0:
        return (0 * a + 1).truncate(n)
    return by_squaring(a.truncate(n), exponent, lambda x, y: times(x, y, n))


def doubling(n: int) -> list[int]:
    """Return lengths from 2 up to n, each at most twice the one before."""
    lengths = []
    while n > 1:
        lengths.append(n)
        n = (n + 1) // 2
    return lengths[::-1]


def inverse(a: Poly, n: int) -> Poly:
    """Return 1/a modulo q^n, by Newton's iteration. The constant term must be a unit."""
    if isinstance(a, ZPoly):
        return a.inverse(n)
    if isinstance(a, nmod_poly):
        if fmpz(int(a[0])).gcd(a.modulus()) != 1:
            raise DomainError(f"the divisor's first coefficient is not invertible modulo {a.modulus()}")
        return a.inverse_series_trunc(n)
    result, have, size = 0 * a + 1 / a[0], 1, 1
    for length in track(doubling(n), "inverting a series"):
        excess = times(a.truncate(length), result, length).right_shift(have)
        result -= times(result, excess, length - have).left_shift(have)
        have, before, size = length, size, height(result)
        if 64 <= have < n:  # refuse now what the growth so far says, cautiously, cannot be finished
            final = size * (n / have) ** (0.8 * min(log2(size / before), 1))
            overhead = 2 if excess.length() >= SHORT else 1
            require_memory(overhead * n * final / 8, f"this quotient to {n:,} terms")
    return result


def quotient(a: Poly, b: Poly, n: int, reciprocal: Poly | None = None) -> Poly:
    """Return a/b modulo q^n. One Newton step on the quotient is cheaper than the last one on 1/b.

    `reciprocal` is 1/b to half as many terms, if that is at hand.
    """
    half = (n + 1) // 2
    reciprocal = inverse(b, max(half, 1)) if reciprocal is None else reciprocal
    low = times(a, reciprocal, half)
    rest = a.right_shift(half) - times(b, low, n).right_shift(half)
    rest = times(rest, reciprocal, n - half)
    return low + rest.left_shift(half)


def inverse_root(a: fmpq_poly, degree: int, n: int) -> fmpq_poly:
    """Return a^(−1/degree) modulo q^n, by Newton's iteration. The constant term must be 1."""
    result, have = fmpq_poly([1]), 1
    for length in track(doubling(n), "taking a root of a series"):
        excess = times(a.truncate(length), power(result, degree, length), length).right_shift(have)
        result -= times(result, excess, length - have).left_shift(have) / degree
        have = length
    return result


def inflated(p: Poly, k: int) -> Poly:
    """Return p(q^k)."""
    if isinstance(p, ZPoly):
        return p.inflated(k)
    if isinstance(p, fmpq_poly):
        return fmpq_poly(p.numer().inflate(k), p.denom())
    spread = [0] * (p.length() * k)
    spread[::k] = p.coeffs()
    return nmod_poly(spread, p.modulus())


def thinned(p: Poly, step: int, first: int) -> Poly:
    """Return the polynomial of every step-th coefficient, from the first on."""
    if isinstance(p, ZPoly):
        return p.thinned(step, first)
    places = range(first, p.length(), step)
    if isinstance(p, nmod_poly):
        return nmod_poly([p[k] for k in places], p.modulus())
    numerators = p.numer()
    return fmpq_poly([numerators[k] for k in places], p.denom())
