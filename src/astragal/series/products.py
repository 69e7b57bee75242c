"""The building blocks: q-Pochhammer symbols, eta quotients, theta functions and q-binomials."""

from collections.abc import Mapping
from functools import lru_cache, partial
from itertools import count
from math import prod
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.analysis.sums import infinite_product
from astragal.base.errors import DomainError, InputError
from astragal.base.limits import TERMS
from astragal.numbers.graph import is_constant, rational_of
from astragal.numbers.number import Number, describe, whole
from astragal.numbers.standings import keeps_standing
from astragal.series import sums
from astragal.series.deferred import deferrable
from astragal.series.factored import Factors
from astragal.series.graph import SeriesOperation, Value
from astragal.series.indices import Indices
from astragal.series.polynomials import Poly, polynomial
from astragal.series.series import Series, as_series, constant, factored, make, normalised, q
from astragal.series.values import inside

Monomial = tuple[fmpq, fmpq]  # c·q^k as (c, k)


def _series(value: Any) -> Series:
    if (series := as_series(value)) is None:
        raise InputError(f"expected a series in q, not {describe(value)}")
    return series


def _monomial(f: Series) -> Monomial | None:
    if f._factors is not None:
        return None if f._factors.powers else (f._factors.scale, f._shift)
    is_one_term = f._length == 1 and not f._modulus and f._coefficient(0) != 0
    return (f._coefficient(0), f._shift) if is_one_term else None


@keeps_standing
def pochhammer(a: Any, base: Any = q, n: int | None = None) -> Any:
    """(a; base)_n = Π (1 − a·base^j) over 0 ≤ j < n; without n, the infinite product. n may be negative.

    With numbers for both `a` and `base`, the result is a Number.

    >>> pochhammer(q, q, 3)
    1 - q - q^2 + q^4 + q^5 - q^6
    """
    if isinstance(n, Number) and n.is_infinite and n > 0:
        n = None
    if isinstance(a, Series) or isinstance(base, Series):
        return _of_series(a, base, n)
    a, base = Number(a), Number(base)
    if n is not None:
        return _finite(a, base, whole(n, "the number of factors"))
    if (size := rational_of(abs(base))) is not None and size >= 1 and rational_of(a) != 0:
        rising = f"rising({describe(a) if rational_of(a) is not None else 'a'}, {base})"
        raise DomainError(f"this q-product needs a base of size below 1; for the rising factorial, write {rising}")
    return 1 - a if size == 0 else infinite_product(lambda j: 1 - a * base**j)


@deferrable("pochhammer")
def _of_series(a: Any, base: Any, n: int | None) -> Series:
    if n is not None:
        return _finite(_series(a), _series(base), whole(n, "the number of factors"))
    a, base = _series(a), normalised(_series(base))
    if base._shift <= 0:
        raise DomainError("an infinite product needs a base with only positive powers of q")
    if a._length == 0:
        return 1 - a
    if a._shift.q != 1 or base._shift.q != 1:
        raise InputError("the factors of a product must have whole powers of q")
    if a._shift <= 0:
        early = int((-a._shift / base._shift).floor()) + 1
        return _finite(a, base, early) * pochhammer(a * base**early, base)
    first, ratio = _monomial(a), _monomial(base)
    if first and ratio:
        return make(POCHHAMMER, first, ratio, denominator=int(first[0].q * ratio[0].q))
    return sums.multiplied(Indices(fmpq_poly([a._shift, base._shift]), 0), lambda j: 1 - a * base**j)


def _pochhammer_terms(n: int, modulus: int, first: Monomial, ratio: Monomial) -> Poly:
    (c, k), (b, step) = first, ratio
    if first == ratio:  # Euler's pentagonal theorem
        return _theta_terms(n, modulus, -c, int(k), -c * c, 2 * int(k), 0)
    # Euler's sum Σ (−a)^j·base^(j(j−1)/2)/(base; base)_j, which needs only about √n terms
    indices = Indices(fmpq_poly([0, k - step / 2, step / 2]), 0)
    return sums.SUM.terms(n, modulus, indices, partial(_euler_term, c, b, factored(Factors(b), step)))


def _euler_term(c: fmpq, b: fmpq, base: Series, index: Number) -> Series:
    j = int(index)
    return Number(-c) ** j * Number(b) ** (j * (j - 1) // 2) / _finite(base, base, j)


def _finite(a: Any, base: Any, n: int) -> Any:
    """Both `a` and `base` are series, or both are numbers."""
    TERMS.require(abs(n))
    if n < 0:
        return 1 / _finite(a * base**n, base, -n)
    if isinstance(a, Series) and (first := _monomial(a)) and (ratio := _monomial(base)):
        (c, k), (b, step) = first, ratio
        if min(k, step) > 0 and k.q == step.q == 1:
            same = int(c) if c.q == 1 else c
            scales = [same] * n if b == 1 else [c * b**j for j in range(n)]
            binomials = zip(scales, count(int(k), int(step)))
            return factored(Factors(fmpq(1), dict.fromkeys(binomials, 1)), 0)
    one = constant(fmpq(1)) if isinstance(a, Series) else Number(1)
    return prod((1 - a * base**j for j in range(n)), start=one)


def _products_at(x: Number, firsts: list[Monomial], ratio: Monomial) -> Value | None:
    """Return Π (first; ratio)∞ at x. It has no zero in the disc if the ratio and each first are below 1 there."""
    base = ratio[0] * x ** ratio[1]
    starts = [c * x**k for c, k in firsts]
    if not is_constant(x) or not inside(base):
        return None
    return prod((pochhammer(a, base) for a in starts), start=Number(1)), all(map(inside, starts))


POCHHAMMER = SeriesOperation("pochhammer", _pochhammer_terms, lambda x, first, ratio: _products_at(x, [first], ratio))


@keeps_standing
def euler(k: int = 1) -> Series:
    """Euler's function (q^k; q^k)∞.

    >>> (1 / euler(1))[100]
    190569292 (exact)
    """
    return _euler_of(k)


@deferrable("euler")
def _euler_of(k: int) -> Series:
    return _euler(whole(k, "the power of q", 1))


@lru_cache(maxsize=256)
def _euler(k: int) -> Series:
    return pochhammer(q**k, q**k)


@keeps_standing
def eta(k: int = 1) -> Series:
    """Dedekind's η(kτ) = q^(k/24)·euler(k). A quotient of these is an eta quotient."""
    return q ** fmpq(whole(k, "the power of q", 1), 24) * euler(k)


@keeps_standing
def eta_quotient(powers: Mapping[int, int]) -> Series:
    """Π eta(k)^e, from a dictionary {k: e}."""
    return prod((eta(k) ** e for k, e in powers.items()), start=constant(fmpq(1)))


@keeps_standing
def theta(a: Any, b: Any) -> Series:
    """Ramanujan's f(a, b) = Σ a^(n(n+1)/2)·b^(n(n−1)/2) over all integers, for a and b of the form c·q^k."""
    first, second = _monomial(_series(a)), _monomial(_series(b))
    if not first or not second or first[1].q != 1 or second[1].q != 1 or first[1] + second[1] <= 0:
        raise InputError("theta needs two terms c·q^k with whole k, whose product has a positive power of q")
    (c, j), (d, k) = first, second
    shift = Indices(fmpq_poly([0, (j - k) / 2, (j + k) / 2]), None).least()
    return make(THETA, c, int(j), d, int(k), int(shift), shift=shift, denominator=int(c.q * d.q))


def _theta_terms(n: int, modulus: int, c: fmpq, j: int, d: fmpq, k: int, shift: int) -> Poly:
    coefficients: list[Any] = [0] * n
    for run in count(0), count(-1, -1):
        for m in run:
            up, down = m * (m + 1) // 2, m * (m - 1) // 2
            if (place := j * up + k * down - shift) < n:
                value = rational_of(Number(c) ** up * Number(d) ** down)
                coefficients[place] += int(value) if value is not None and value.q == 1 else value
            elif abs(m) * (j + k) > abs(j - k):
                break
    return polynomial(coefficients, modulus)


def _theta_at(x: Number, c: fmpq, j: int, d: fmpq, k: int, shift: int) -> Value | None:
    """By Jacobi's triple product."""
    if min(j, k) < 0:
        return None
    ratio = c * d, fmpq(j + k)
    return _products_at(x, [(-c, fmpq(j)), (-d, fmpq(k)), ratio], ratio)


THETA = SeriesOperation("theta", _theta_terms, _theta_at)


def jacobi_product(a: Any, base: Any = q) -> Series:
    """Jacobi's triple product (a; base)∞·(base/a; base)∞·(base; base)∞."""
    return theta(-_series(a), -_series(base) / a)


def theta2() -> Series:
    """Σ q^((n + 1/2)²) over all integers."""
    return q ** fmpq(1, 4) * theta(1, q**2)


def theta3() -> Series:
    """Σ q^(n²) over all integers."""
    return theta(q, q)


def theta4() -> Series:
    """Σ (−1)ⁿ·q^(n²) over all integers."""
    return theta(-q, -q)


@keeps_standing
def qbinomial(n: int, k: int, base: Any = q) -> Any:
    """The Gaussian binomial coefficient, for n ≥ 0.

    >>> qbinomial(4, 2)
    1 + q + 2*q^2 + q^3 + q^4
    """
    return _qbinomial(n, k, base) if isinstance(base, Series) else _qbinomial(n, k, q).at(base)


@deferrable("qbinomial")
def _qbinomial(n: int, k: int, base: Series) -> Series:
    n, k = whole(n, "n", 0), whole(k, "k")
    if not 0 <= k <= n:
        return 0 * base
    result = _finite(base ** (n - k + 1), base, k) / _finite(base, base, k)
    if _monomial(base) and base._shift > 0 and base._shift.q == 1:
        result._length = k * (n - k) * int(base._shift) + 1
    return result
