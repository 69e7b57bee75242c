"""The building blocks: q-Pochhammer symbols, eta quotients, theta functions and q-binomials."""

from collections.abc import Mapping
from functools import lru_cache, partial
from itertools import count
from math import prod
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.base.errors import DomainError, InputError
from astragal.base.limits import TERMS
from astragal.numbers.number import Number, describe, whole
from astragal.numbers.sums import infinite_product
from astragal.series import sums
from astragal.series.factored import Factors
from astragal.series.polynomials import Poly, polynomial
from astragal.series.series import Series, as_series, constant, factored, make, q
from astragal.series.values import Known, inside

Monomial = tuple[fmpq, fmpq]  # c·q^k as (c, k)


def _series(value: Any) -> Series:
    if (series := as_series(value)) is None:
        raise InputError(f"expected a series in q, not {describe(value)}")
    return series


def _monomial(f: Series) -> Monomial | None:
    return (f._factors.scale, f._shift) if f._factors is not None and not f._factors.powers else None


def pochhammer(a: Any, base: Any = q, n: int | None = None) -> Any:
    """(a; base)_n = Π (1 − a·base^j) over 0 ≤ j < n; without n, the infinite product. n may be negative.

    With numbers for both `a` and `base`, the result is a Number.

    >>> pochhammer(q, q, 3)
    1 - q - q^2 + q^4 + q^5 - q^6
    """
    if n is not None and not (isinstance(n, Number) and n._infinite > 0):
        return _finite(a, base, whole(n, "the number of factors"))
    if not isinstance(a, Series) and not isinstance(base, Series):
        return (
            1 - Number(a)
            if Number(base)._rational == 0
            else infinite_product(lambda j: 1 - Number(a) * Number(base) ** j)
        )
    a, base = _series(a), _series(base)._normalised()
    if base._shift <= 0:
        raise DomainError("an infinite product needs a base with only positive powers of q")
    if a._length == 0:
        return constant(fmpq(1))
    if a._shift <= 0:
        early = int((-a._shift / base._shift).floor()) + 1
        return _finite(a, base, early) * pochhammer(a * base**early, base)
    if not ((first := _monomial(a)) and (ratio := _monomial(base))):
        return sums.multiplied(sums.Indices(fmpq_poly([a._shift, base._shift]), 0), partial(_factor, a, base))
    if first == ratio:
        series = theta(-a, -(a**2))  # Euler's pentagonal theorem
    else:  # Euler's sum Σ (−a)^n·base^(n(n−1)/2)/(base; base)_n, which needs only about √N terms
        exponent = fmpq_poly([0, first[1] - ratio[1] / 2, ratio[1] / 2])
        series = sums.summed(sums.Indices(exponent, 0), partial(_euler_term, first[0], ratio[0], base))
    series._at = partial(_products_at, [first], ratio)
    return series


def _factor(a: Series, base: Series, j: Number) -> Series:
    return 1 - a * base**j


def _euler_term(c: fmpq, b: fmpq, base: Series, index: Number) -> Series:
    n = int(index)
    return Number(-c) ** n * Number(b) ** (n * (n - 1) // 2) / _finite(base, base, n)


def _finite(a: Any, base: Any, n: int) -> Any:
    TERMS.require(abs(n))
    if not isinstance(a, Series) and not isinstance(base, Series):
        a, base = Number(a), Number(base)
    if n < 0:
        return 1 / _finite(a * base**n if isinstance(base, Series | Number) else a * Number(base) ** n, base, -n)
    if isinstance(a, Series) or isinstance(base, Series):
        a, base = _series(a), _series(base)
        first, ratio = _monomial(a), _monomial(base)
        if first and ratio and min(first[1], ratio[1]) > 0 and first[1].q == ratio[1].q == 1:
            (c, k), (b, step) = first, ratio
            return factored(
                Factors(fmpq(1), {(c * b**j if b != 1 else c, int(k) + j * int(step)): 1 for j in range(n)}), 0
            )
    return prod((1 - a * base**j for j in range(n)), start=constant(fmpq(1)) if isinstance(a, Series) else Number(1))


def _products_at(firsts: list[Monomial], ratio: Monomial, x: Number) -> Known:
    """Return Π (first; ratio)∞ at x. It has no zero in the disc if the ratio and each first are below 1 there."""
    base, starts = ratio[0] * x ** ratio[1], [c * x**k for c, k in firsts]
    if x._variable is not None or not inside(base):
        return None
    values = (pochhammer(a, base) for a in starts)
    return prod(values, start=Number(1)), all(map(inside, starts))


def euler(k: int = 1) -> Series:
    """Euler's function (q^k; q^k)∞.

    >>> (1 / euler(1))[100]
    190569292 (exact)
    """
    return _euler(whole(k, "the power of q", 1))


@lru_cache(maxsize=256)
def _euler(k: int) -> Series:
    return pochhammer(q**k, q**k)


def eta(k: int = 1) -> Series:
    """Dedekind's η(kτ) = q^(k/24)·euler(k). A quotient of these is an eta quotient."""
    return q ** fmpq(whole(k, "the power of q", 1), 24) * euler(k)


def eta_quotient(powers: Mapping[int, int]) -> Series:
    """Π eta(k)^e, from a dictionary {k: e}."""
    return prod((eta(k) ** e for k, e in powers.items()), start=constant(fmpq(1)))


def theta(a: Any, b: Any) -> Series:
    """Ramanujan's f(a, b) = Σ a^(n(n+1)/2)·b^(n(n−1)/2) over all integers, for a and b of the form c·q^k."""
    first, second = _monomial(_series(a)), _monomial(_series(b))
    if not first or not second or first[1].q != 1 or second[1].q != 1 or first[1] + second[1] <= 0:
        raise InputError("theta needs two terms c·q^k with whole k, whose product has a positive power of q")
    (c, j), (d, k) = first, second
    shift = sums.Indices(fmpq_poly([0, (j - k) / 2, (j + k) / 2]), None).least()
    series = make(_theta, c, int(j), d, int(k), int(shift), shift=shift, denominator=int(c.q * d.q))
    if shift == 0 and min(j, k) >= 0:  # Jacobi's triple product
        series._at = partial(_products_at, [(-c, j), (-d, k), (c * d, j + k)], (c * d, j + k))
    return series


def _theta(n: int, modulus: int, c: fmpq, j: int, d: fmpq, k: int, shift: int) -> Poly:
    coefficients: list[Any] = [0] * n
    for run in count(0), count(-1, -1):
        for m in run:
            up, down = m * (m + 1) // 2, m * (m - 1) // 2
            if (place := j * up + k * down - shift) < n:
                value = (Number(c) ** up * Number(d) ** down)._rational
                coefficients[place] += int(value) if value is not None and value.q == 1 else value
            elif abs(m) * (j + k) > abs(j - k):
                break
    return polynomial(coefficients, modulus)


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


def qbinomial(n: int, k: int, base: Any = q) -> Any:
    """The Gaussian binomial coefficient, for n ≥ 0.

    >>> qbinomial(4, 2)
    1 + q + 2*q^2 + q^3 + q^4
    """
    n, k, base = whole(n, "n", 0), whole(k, "k"), base if isinstance(base, Series) else Number(base)
    if not 0 <= k <= n:
        return 0 * base
    if isinstance(base, Number):
        return qbinomial(n, k).at(base)
    result = _finite(base ** (n - k + 1), base, k) / _finite(base, base, k)
    if _monomial(base) and base._shift > 0:
        result._length = k * (n - k) * int(base._shift) + 1
    return result
