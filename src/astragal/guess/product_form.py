"""A series as c·q^s·Π (1 − qⁿ)^(−a_n)."""

from fractions import Fraction
from math import gcd
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.base.errors import InputError
from astragal.guess.patterns import Pattern, eta_pattern, periodic_pattern
from astragal.guess.products import Product, details_of
from astragal.guess.residues import patterns_modulo
from astragal.guess.sample import DEFAULT_TERMS, Sample, as_series, finding, sample_of
from astragal.numbers.literals import to_fraction
from astragal.numbers.number import whole
from astragal.numbers.records import Conjecture
from astragal.series.graph import modulus_of, terms
from astragal.series.leading import normalised
from astragal.series.polynomials import Poly, integers, polynomial, quotient

_STAGES = (32, 480)  # without a pattern the exponents grow quickly, so a few are tried before all
_MOST_EXPONENT_BITS = 40


def product_exponents(series: Any, n: int) -> list[int | Fraction]:
    """The exact a₁ … a_n with series = c·q^s·Π (1 − q^k)^(−a_k).

    >>> from astragal import euler
    >>> product_exponents(euler(2) / euler(1), 6)
    [1, 0, 1, 0, 1, 0]
    """
    f = normalised(as_series(series))
    if modulus_of(f):
        raise InputError("modulo m the exponents are not unique; try guess_product")
    n = whole(n, "the number of exponents", 0)
    return [int(a.p) if a.q == 1 else to_fraction(a) for a in exponents_of(terms(f, n + 1), n)]


def exponents_of(p: Poly, n: int) -> list[fmpq]:
    """The coefficient of q^m in q·p′/p is the sum of k·a_k over the divisors k of m."""
    numerators, denominator = integers(quotient(p.derivative(), p, n))
    sums: list[Any] = [0, *numerators, *[0] * (n - len(numerators))]
    for k in range(1, n // 2 + 1):
        if sums[k]:
            sums[2 * k :: k] = [s - sums[k] for s in sums[2 * k :: k]]
    return [fmpq(sums[k], denominator * k) for k in range(1, n + 1)]


def guess_product(series: Any, terms: int = DEFAULT_TERMS) -> Conjecture | None:
    """The series as an eta quotient, or as a product whose exponents are periodic from some point on; also modulo m.

    Its "form" is an expression, and so is its "short" form, in which f2 is euler(2) and J1_5 is jacobi_product(q, q^5).

    >>> from astragal import theta3
    >>> found = guess_product(theta3())
    >>> str(found), found["short"]
    ('euler(2)^5/(euler(1)^2*euler(4)^2)', 'f2^5/(f1^2*f4^2)')
    """
    return find_product(sample_of(series, terms))


def leading_exponents(sample: Sample, n: int) -> list[fmpq]:
    values = sample.without_leading_zeros().values[: n + 1]
    if not values or sample.modulus:
        return []
    return exponents_of(fmpq_poly(values), len(values) - 1)


def small_exponents(sample: Sample) -> list[fmpq] | None:
    """Return all the exponents, unless they grow too large for a pattern."""
    for n in (*_STAGES, len(sample.values)):
        exponents = leading_exponents(sample, n)
        if not exponents or any(a.height_bits() > _MOST_EXPONENT_BITS for a in exponents):
            return None
    return exponents


def find_product(sample: Sample) -> Conjecture | None:
    unit = sample.without_leading_zeros()
    values = unit.values
    if not values:
        return None
    pattern = _pattern_modulo(values, sample.modulus) if sample.modulus else _pattern(sample)
    if pattern is None:
        return None
    found = Product(values[0], unit.prefactor, pattern.blocks)
    details = details_of([found], sample.modulus)
    statement = f"({details['form']}) % {sample.modulus}" if sample.modulus else details["form"]
    return finding(statement, pattern.fitted + 1, len(values), kind=pattern.kind, **details, **pattern.details)


def _pattern(sample: Sample) -> Pattern | None:
    exponents = small_exponents(sample)
    return None if exponents is None else eta_pattern(exponents) or periodic_pattern(exponents)


def _pattern_modulo(values: list[fmpq], modulus: int) -> Pattern | None:
    common = gcd(modulus, *map(int, values))  # 5·f modulo 25 says what f is modulo 5
    values, modulus = [c / common for c in values], modulus // common
    if gcd(int(values[0]), modulus) != 1:
        return None
    unit = polynomial(values, modulus) * pow(int(values[0]), -1, modulus)
    for pattern in filter(None, patterns_modulo(unit, len(values), modulus)):
        if terms(Product(fmpq(1), fmpq(0), pattern.blocks).series(), len(values), modulus) == unit:
            return pattern
    return None
