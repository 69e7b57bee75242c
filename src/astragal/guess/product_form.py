"""A series as c·q^s·Π (1 − qⁿ)^(−a_n), and patterns in the exponents."""

from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from astragal.base.errors import InputError
from astragal.guess.forms import Form, power_text, product
from astragal.guess.sample import DEFAULT_TERMS, Sample, finding, sample_of
from astragal.numbers.literals import to_fraction
from astragal.numbers.number import Number, whole
from astragal.numbers.records import Conjecture
from astragal.series.graph import modulus_of, terms
from astragal.series.polynomials import Poly, inverse, times
from astragal.series.series import Series, normalised

MOST_PERIOD = 120
_FIRST_FEW = 32
_MOST_EXPONENT_BITS = 40
_SPARE = 6  # exponents that must be left over, after two periods


class _Pattern(NamedTuple):
    kind: str
    fitted: int
    factors: list[tuple[str, fmpq]]  # each base, and its power
    details: dict[str, Any]


def product_exponents(series: Any, n: int) -> list[int | Fraction]:
    """The exact a₁ … a_n with series = c·q^s·Π (1 − q^k)^(−a_k).

    >>> from astragal import euler
    >>> product_exponents(euler(2) / euler(1), 6)
    [1, 0, 1, 0, 1, 0]
    """
    f = normalised(series if isinstance(series, Series) else Series(series))
    if modulus_of(f):
        raise InputError("a series modulo m has no product form")
    n = whole(n, "the number of exponents", 0)
    return [int(a.p) if a.q == 1 else to_fraction(a) for a in exponents_of(terms(f, n + 1), n)]


def exponents_of(p: Poly, n: int) -> list[fmpq]:
    """The coefficient of q^m in q·p′/p is the sum of k·a_k over the divisors k of m."""
    half = (n + 1) // 2  # one Newton step on the quotient is cheaper than the last one on the inverse
    slope, reciprocal = p.derivative(), inverse(p, max(half, 1))
    low = times(slope, reciprocal, half)
    quotient = low + times((slope - times(p, low, n)).right_shift(half), reciprocal, n - half).left_shift(half)
    numerators, denominator = quotient.numer().coeffs(), quotient.denom()
    sums = [0, *numerators, *[0] * (n - len(numerators))]
    for k in range(1, n // 2 + 1):
        if sums[k]:
            sums[2 * k :: k] = [s - sums[k] for s in sums[2 * k :: k]]
    return [fmpq(sums[k], denominator * k) for k in range(1, n + 1)]


def guess_product(series: Any, terms: int = DEFAULT_TERMS) -> Conjecture | None:
    """The series as an eta quotient, or as a product with periodic exponents. Its "form" is an expression.

    >>> from astragal import theta3
    >>> str(guess_product(theta3()))
    'euler(2)^5/(euler(1)^2*euler(4)^2)'
    """
    return find_product(sample_of(series, terms))


def leading_exponents(sample: Sample, n: int) -> list[fmpq]:
    first = next((i for i, c in enumerate(sample.values) if c), None)
    if first is None or sample.modulus:
        return []
    return exponents_of(fmpq_poly(sample.values[first : first + n + 1]), min(n, len(sample.values) - first - 1))


def find_product(sample: Sample) -> Conjecture | None:
    # Without a pattern the exponents grow quickly, so a few are tried before all.
    pattern = None
    for n in (_FIRST_FEW, 4 * MOST_PERIOD, len(sample.values)):
        exponents = leading_exponents(sample, n)
        if not exponents or any(a.height_bits() > _MOST_EXPONENT_BITS for a in exponents):
            return None
        if n > _FIRST_FEW:
            pattern = _eta_quotient(exponents) or _periodic_product(exponents)
            if pattern is None:
                return None
    if pattern is None:
        return None
    first = next(i for i, c in enumerate(sample.values) if c)
    factors = [("q", sample.prefactor + sample.start + first), *pattern.factors]
    irrational = Number(2) ** fmpq(1, 2)  # a Form needs a value; one that is not rational keeps its text whole
    form = product(sample.values[first], [(Form(text, irrational), power) for text, power in factors]).text
    return finding(form, pattern.fitted + 1, len(exponents) + 1, kind=pattern.kind, form=form, **pattern.details)


def longest_period(exponents: int) -> int:
    """Return the longest period, or the highest level, that so many exponents can show."""
    return max(min(MOST_PERIOD, (exponents - _SPARE) // 2), 0)


def _eta_quotient(exponents: list[fmpq]) -> _Pattern | None:
    powers = [fmpq(0), *(-a for a in exponents)]  # −a_n is the sum of the powers of euler(d) over the divisors d of n
    for d in range(1, len(exponents) // 2 + 1):
        if powers[d]:
            powers[2 * d :: d] = [power - powers[d] for power in powers[2 * d :: d]]
    levels = {d: power for d, power in enumerate(powers) if power}
    highest = max(levels, default=0)
    if max(highest, 1) > longest_period(len(exponents)):
        return None
    factors = [(f"euler({d})", power) for d, power in levels.items()]
    return _Pattern("eta quotient", highest, factors, {"powers": {d: Number(power) for d, power in levels.items()}})


def _periodic_product(exponents: list[fmpq]) -> _Pattern | None:
    for period in range(1, longest_period(len(exponents)) + 1):
        if exponents[period:] == exponents[:-period]:
            cycle = exponents[:period]
            factors = [(f"pochhammer({power_text('q', k)}, q^{period})", -a) for k, a in enumerate(cycle, 1)]
            details = {"period": period, "exponents": [Number(a) for a in cycle]}
            return _Pattern("periodic product", period, factors, details)
    return None
