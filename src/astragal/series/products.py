"""The building blocks: q-Pochhammer symbols, eta quotients, theta functions and q-binomials."""

from collections.abc import Mapping
from functools import lru_cache, reduce
from itertools import count
from math import lcm, prod
from operator import mul
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.base.errors import DomainError, InputError
from astragal.base.homes import keep_released
from astragal.base.limits import TERMS
from astragal.base.splitting import in_pairs
from astragal.numbers.compare import is_surely_less
from astragal.numbers.graph import is_constant, rational_of
from astragal.numbers.number import Number, Real, describe, inf, whole
from astragal.numbers.standings import keeps_standing
from astragal.series import sums, z_operations
from astragal.series.composition import at_power_and_back
from astragal.series.deferred import deferrable
from astragal.series.factored import Factors
from astragal.series.graph import SeriesOperation, Value, has_z
from astragal.series.indices import Indices
from astragal.series.leading import normalised
from astragal.series.nodes import constant, derived, factored, make, rooted
from astragal.series.pochhammer_values import near_the_circle
from astragal.series.polynomials import Poly, sparse
from astragal.series.series import POLE, Series, as_series, exact_exponent, exact_rational, q
from astragal.series.telescoping import Addend, telescoped
from astragal.series.values import inside

Monomial = tuple[fmpq, fmpq]  # c·q^k as (c, k)

_NEAR_THE_CIRCLE = Number(fmpq(9, 10))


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

    With numbers for both `a` and `base`, the result is a Number. A list for `a` gives the product over its entries.

    >>> pochhammer(q, q, 3)
    1 - q - q^2 + q^4 + q^5 - q^6
    """
    if isinstance(a, list | tuple) and a:
        return reduce(mul, (pochhammer(entry, base, n) for entry in a))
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
    are_constants = is_constant(a) and is_constant(base)
    if are_constants and is_surely_less(_NEAR_THE_CIRCLE, abs(base)) and inside(base) and inside(a):
        return near_the_circle(a, base, is_eulers=rational_of(a - base) == 0)
    from astragal.analysis.sums import infinite_product  # a plain question starts without it

    return 1 - a if size == 0 else infinite_product(lambda j: 1 - a * base**j)


def _root_for(*arguments: Series) -> int:
    """Return the k at which these have only whole powers of q^k."""
    return lcm(*(lcm(f._root, int(f._shift.q)) for f in arguments))


@deferrable("pochhammer")
def _of_series(a: Any, base: Any, n: int | None) -> Series:
    a, base = _series(a), _series(base)
    if (root := _root_for(a, base)) > 1:
        return at_power_and_back(root, _of_series, a, base, n)
    if n is not None:
        return _finite(a, base, whole(n, "the number of factors"))
    base = normalised(base)
    if base._shift <= 0:
        raise DomainError("an infinite product needs a base with only positive powers of q")
    if a._length == 0:
        return 1 - a
    if a._shift <= 0:
        early = int((-a._shift / base._shift).floor()) + 1
        return _finite(a, base, early) * pochhammer(a * base**early, base)
    first, ratio = _monomial(a), _monomial(base)
    if first and ratio:
        return make(POCHHAMMER, first, ratio, denominator=int(first[0].q * ratio[0].q))
    if has_z(a) or has_z(base):
        return derived(_POCHHAMMER_WITH_Z, a, base)
    return sums.multiplied(Indices(fmpq_poly([a._shift, base._shift]), 0), lambda j: 1 - a * base**j)


def _pochhammer_terms(n: int, modulus: int, first: Monomial, ratio: Monomial) -> Poly:
    (c, k), (b, step) = first, ratio
    if n <= k:
        return sparse({0: 1}, modulus)
    if first == ratio:  # Euler's pentagonal theorem
        return _theta_terms(n, modulus, -c, int(k), -c * c, 2 * int(k), 0)
    # Euler's sum Σ (−a)^j·base^(j(j−1)/2)/(base; base)_j, which needs only about √n terms
    addends: list[Addend] = []
    for j in count():
        offset = int(k * j + step * j * (j - 1) / 2)
        if offset >= n:
            break
        scale = exact_rational(Number(-c) ** j * Number(b) ** (j * (j - 1) // 2), "a coefficient")
        addends.append(Addend(offset, Factors(scale) / Factors.geometric(b, int(step), b, int(step), j)))
    return telescoped(addends, n, modulus)


def _finite(a: Any, base: Any, n: int) -> Any:
    """Both `a` and `base` are series, or both are numbers."""
    TERMS.require(abs(n))
    if n < 0:
        divisor = _finite(a * base**n, base, -n)
        return POLE if isinstance(divisor, Series) and divisor._length == 0 else 1 / divisor
    if isinstance(a, Series) and (first := _monomial(a)) and (ratio := _monomial(base)):
        (c, k), (b, step) = first, ratio
        if min(k, step) > 0 and k.q == step.q == 1:
            return factored(Factors.geometric(c, int(k), b, int(step), n), 0)
    one = constant(fmpq(1)) if isinstance(a, Series) else Number(1)
    return in_pairs(mul, [one, *(1 - a * base**j for j in range(n))])


def _products_at(x: Number, firsts: list[Monomial], ratio: Monomial) -> Value | None:
    """Return Π (first; ratio)∞ at x. It has no zero in the disc if the ratio and each first are below 1 there."""
    base = ratio[0] * x ** ratio[1]
    starts = [c * x**k for c, k in firsts]
    if not is_constant(x) or not inside(base):
        return None
    return prod((pochhammer(a, base) for a in starts), start=Number(1)), all(map(inside, starts))


POCHHAMMER = SeriesOperation("pochhammer", _pochhammer_terms, lambda x, first, ratio: _products_at(x, [first], ratio))
_POCHHAMMER_WITH_Z = SeriesOperation(
    "pochhammer with z", z_operations.pochhammer_terms, at_z=lambda value, a, base: pochhammer(a, base)
)


@keeps_standing
def euler(k: Real = 1) -> Series:
    """Euler's function (q^k; q^k)∞.

    >>> (1 / euler(1))[100]
    190569292 (exact)
    """
    return _euler_of(k)


@deferrable("euler")
def _euler_of(k: Real) -> Series:
    power = _power_of_q(k)
    return rooted(_euler(int(power.p)), int(power.q))


def _power_of_q(k: Real) -> fmpq:
    if (power := exact_exponent(k, "the power of q")) <= 0:
        raise InputError(f"the power of q must be positive, not {power}")
    return power


@lru_cache(maxsize=256)
def _euler(k: int) -> Series:
    return pochhammer(q**k, q**k)


@keeps_standing
def eta(k: Real = 1) -> Series:
    """Dedekind's η(kτ) = q^(k/24)·euler(k). A quotient of these is an eta quotient."""
    return q ** (_power_of_q(k) / 24) * euler(k)


@keeps_standing
def eta_quotient(powers: Mapping[int, int]) -> Series:
    """Π eta(k)^e, from a dictionary {k: e}."""
    return prod((eta(k) ** e for k, e in powers.items()), start=constant(fmpq(1)))


@keeps_standing
def theta(a: Any, b: Any) -> Series:
    """Ramanujan's f(a, b) = Σ a^(n(n+1)/2)·b^(n(n−1)/2) over all integers, for a and b of the form c·q^k, or with z in c."""
    a, b = _series(a), _series(b)
    if (root := _root_for(a, b)) > 1:
        return at_power_and_back(root, theta, a, b)
    if a._length == b._length == 1 and (has_z(a) or has_z(b)) and a._shift + b._shift > 0:
        return sums.qsum(0, lambda n: a ** (n * (n + 1) / 2) * b ** (n * (n - 1) / 2), -inf)
    first, second = _monomial(a), _monomial(b)
    if not first or not second or first[1] + second[1] <= 0:
        raise InputError("theta needs two terms c·q^k, whose product has a positive power of q")
    (c, j), (d, k) = first, second
    shift = Indices(fmpq_poly([0, (j - k) / 2, (j + k) / 2]), None).least()
    return make(THETA, c, int(j), d, int(k), int(shift), shift=shift, denominator=int(c.q * d.q))


def _theta_terms(n: int, modulus: int, c: fmpq, j: int, d: fmpq, k: int, shift: int) -> Poly:
    coefficients: dict[int, Any] = {}
    are_signs = abs(c) == abs(d) == 1
    for run in count(0), count(-1, -1):
        for m in run:
            up, down = m * (m + 1) // 2, m * (m - 1) // 2
            if (place := j * up + k * down - shift) < n:
                if are_signs:
                    value: Any = c ** (up % 2) * d ** (down % 2)
                else:
                    value = rational_of(Number(c) ** up * Number(d) ** down)
                coefficients[place] = coefficients.get(place, 0) + value
            elif abs(m) * (j + k) > abs(j - k):
                break
    return sparse(coefficients, modulus)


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
    """The Gaussian binomial coefficient, which is 0 unless 0 ≤ k ≤ n.

    >>> qbinomial(4, 2)
    1 + q + 2*q^2 + q^3 + q^4
    """
    return _qbinomial(n, k, base) if isinstance(base, Series) else _qbinomial(n, k, q).at(base)


@deferrable("qbinomial")
def _qbinomial(n: int, k: int, base: Series) -> Series:
    n, k = whole(n, "the top of a q-binomial"), whole(k, "the bottom of a q-binomial")
    if not 0 <= k <= n:
        return 0 * base
    if (root := _root_for(base)) > 1:
        return at_power_and_back(root, _qbinomial, n, k, base)
    result = _finite(base ** (n - k + 1), base, k) / _finite(base, base, k)
    if _monomial(base) and base._shift > 0 and base._shift.q == 1:
        result._length = k * (n - k) * int(base._shift) + 1
    return result


keep_released(__name__)
