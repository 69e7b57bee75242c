"""Dirichlet's L-functions of real characters."""

from functools import lru_cache
from math import gcd, isqrt

from flint import acb, dirichlet_char, fmpq, fmpq_poly

from astragal.base.errors import DomainError, InputError
from astragal.base.limits import CONDUCTOR, POLYNOMIAL_DEGREE
from astragal.functions.gammas import is_natural
from astragal.functions.integers import kronecker_symbol
from astragal.functions.table import row
from astragal.functions.zetas import zeta
from astragal.numbers.balls import Ball, complex_error
from astragal.numbers.number import Number, Real, whole
from astragal.numbers.standings import keeps_standing


def _is_principal(d: int) -> bool:
    return d > 0 and isqrt(d) ** 2 == d


@lru_cache(maxsize=32)
def _character(d: int) -> dirichlet_char:
    """Find (d/·) among flint's real characters, whose labels are the square roots of 1."""
    modulus = abs(d)
    candidates = [dirichlet_char(modulus, label) for label in range(1, modulus) if label * label % modulus == 1]
    for a in range(2, modulus):
        if len(candidates) == 1:
            break
        if gcd(a, modulus) == 1:
            candidates = [chi for chi in candidates if (chi.chi_exponent(a) == 0) == (kronecker_symbol(d, a) == 1)]
    return candidates[0]


def generalised_bernoulli(n: int, d: int) -> fmpq:
    """Return B_(n,χ) = q^(n−1)·Σ χ(a)·B_n(a/q) over 0 < a < q, for χ = (d/·) and q = |d| > 1."""
    POLYNOMIAL_DEGREE.require(n)
    CONDUCTOR.require(abs(d) * max(n * n // 100, 1))
    modulus, polynomial = abs(d), fmpq_poly.bernoulli_poly(n)
    total = sum((kronecker_symbol(d, a) * polynomial(fmpq(a, modulus)) for a in range(1, modulus)), fmpq(0))
    return total * modulus ** (n - 1)


def _exact_l(d: fmpq, s: fmpq) -> fmpq | None:
    if s == 1 and _is_principal(int(d)):
        raise DomainError("dirichlet_l has a pole at 1 if the discriminant is a square")
    if not is_natural(-s):
        return None
    n = int(1 - s)
    return -generalised_bernoulli(n, int(d)) / n


@row(exact=_exact_l, edges=(1,), through_complex=True, has_series=False)
def _dirichlet_l(d: Real, s: Real) -> Ball:
    discriminant = int(d.fmpz())
    if discriminant > 0 and not s.is_exact() and abs(s) < 0.5:  # flint would reflect it, to a pole of Γ times a zero
        terms = (kronecker_symbol(discriminant, a) * s.zeta(a / d) for a in range(1, discriminant))
        return sum(terms, acb(0)) / d**s
    character = _character(discriminant)
    value = character.l(s)
    if _is_principal(discriminant) or s.is_exact() or not abs(s - 1) < 0.5:
        return value
    # flint adds functions that each have a pole at 1. On |s − 1| ≤ 1/2, |L| ≤ 3|d|, and so Schwarz's lemma gives this.
    near_one = character.l(acb(1)) + complex_error(12 * abs(d) * abs(s - 1))
    return value if value.is_finite() and value.rad() < near_one.rad() else near_one


def _hint(d: int) -> str:
    if d == 0:
        return ""
    by_modulus = f", and a real character modulo {abs(d)} has {-d}" if d % 2 and d != -1 else ""
    return f"; Q(sqrt({d})) has {4 * d}{by_modulus}"


@row(latex=r"L({0}, \chi_{{{1}}})", composite=True)
@keeps_standing
def dirichlet_l(s: Real, d: int) -> Number:
    """Σ kronecker(d, k)/k^s over k ≥ 1, and its continuation. The discriminant d is 0 or 1 modulo 4.

    >>> dirichlet_l(2, -4), dirichlet_l(0, -3)
    (0.91596559417721901505 (enclosed), 1/3 (exact))
    """
    discriminant = whole(d, "the discriminant")
    if discriminant == 0 or discriminant % 4 > 1:
        raise InputError(f"the discriminant must be 0 or 1 modulo 4, and not zero{_hint(discriminant)}")
    CONDUCTOR.require(abs(discriminant))
    return zeta(s) if discriminant == 1 else _dirichlet_l(discriminant, s)
