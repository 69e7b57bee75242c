"""Sums and products of a user's own terms."""

from collections.abc import Callable
from itertools import pairwise
from math import isqrt
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.base.errors import DomainError, InputError, located
from astragal.base.progress import track
from astragal.base.splitting import Block, split
from astragal.numbers.number import Number, Real, describe
from astragal.numbers.standings import keeps_standing, note
from astragal.series.factored import Factors, product
from astragal.series.graph import SeriesOperation, terms
from astragal.series.indices import Indices, indices_of
from astragal.series.orders import unproved_indices
from astragal.series.polynomials import Poly, inverse, polynomial, times, times_shifted
from astragal.series.series import Series, as_series, exact_rational, make, normalised
from astragal.series.summand import Summand, traced

OfIndex = Callable[[Any], Any]


@keeps_standing
def qsum(exponent: OfIndex, term: OfIndex | None = None, start: Real = 0) -> Series:
    """Σ q^exponent(n)·term(n) over n ≥ start; with start=-inf, over all integers.

    The exponent is a polynomial in n. Each term is a number, or a series with no negative power of q. Where the
    term's form does not prove that for every n, the result is `assumed`.

    >>> from astragal import pochhammer, q
    >>> qsum(lambda n: n**2, lambda n: 1 / pochhammer(q, q, n)).coefficients(10)
    [1, 1, 1, 1, 2, 2, 3, 3, 4, 5]
    """
    return summed(indices_of(exponent, start), term)


def summed(indices: Indices, term: OfIndex | None) -> Series:
    def made(summand: OfIndex | None) -> Series:
        return _started(make(SUM, indices, summand, shift=indices.least(), denominator=1))

    return made(None) if term is None else _checked(made, indices, term, _term_at, None)


def _started(series: Series) -> Series:
    terms(series, 1)  # a faulty term is reported now
    return series


def _checked(
    made: Callable[[OfIndex], Series],
    indices: Indices,
    term: OfIndex,
    check: Callable[[Summand, int], Any],
    excess: fmpq_poly | None,
) -> Series:
    """Make the series from the traced term, and prove what it takes for granted; or else note that it is assumed."""
    if (summand := traced(term, indices.start)) is None:
        note("assumed")
        return made(term)
    series = made(summand)
    early = unproved_indices(summand, indices.start, excess)
    if early is None:
        note("assumed")
    for n in early or ():
        check(summand, n)
    return series


def _term_at(term: OfIndex | None, n: int) -> Series:
    with located(f"at n = {n}"):
        value = 1 if term is None else term(Number(n))  # a Number, so that 1/n stays exact in Python
        if (series := as_series(value)) is None or series._modulus:
            raise InputError(f"a term must be a series with rational coefficients, not {describe(value)}")
        note(series._standing)
        if series._shift < 0 and series._length != 0:
            series = normalised(series)
            if series._shift < 0:
                raise InputError("the term has a negative power of q; move that into the exponent")
        return series


def _sum(n: int, modulus: int, indices: Indices, term: OfIndex | None) -> Poly:
    try:
        return _summed_modulo(n, modulus, indices, term)
    except DomainError:
        if not modulus:
            raise
        return polynomial(_summed_modulo(n, 0, indices, term), modulus)  # a term's denominator may cancel in the sum


def _summed_modulo(n: int, modulus: int, indices: Indices, term: OfIndex | None) -> Poly:
    shift, exponent = indices.least(), indices.exponent
    total = polynomial([], modulus)
    for run in indices.below(shift + n):
        factored: list[tuple[int, Factors]] = []
        for index in track(run, "summing terms"):
            t = _term_at(term, index)
            offset = exponent(index) + t._shift - shift
            if t._length == 0:
                continue
            if offset.q != 1:
                raise InputError(f"at n = {index}: the powers of q in one sum must differ by whole numbers")
            if offset >= n:
                continue
            if t._factors is None:
                total += polynomial(terms(t, n - int(offset)), modulus).left_shift(int(offset))
            else:
                factored.append((int(offset), t._factors))
        if factored:
            total += _telescoped(sorted(factored, key=lambda pair: pair[0]), n, modulus)
    return total


def _telescoped(parts: list[tuple[int, Factors]], n: int, modulus: int) -> Poly:
    """Return Σ q^offset·factors as r₀·(1 + r₁·(1 + …)), where most factors cancel in each ratio r of neighbours."""
    steps = [parts[0], *((b - a, g * f**-1) for (a, f), (b, g) in pairwise(parts))]
    if len(steps) <= 4 * isqrt(n):
        return _by_splitting(steps, n, modulus)
    total = polynomial([], modulus)
    for (offset, _), (gap, ratio) in track(list(zip(parts, steps))[::-1], "summing terms"):
        total = ratio.applied(total + 1, n - offset, modulus).left_shift(gap)
    return total


def _by_splitting(steps: list[tuple[int, Factors]], n: int, modulus: int) -> Poly:
    def block_at(k: int) -> Block:
        gap, ratio = steps[k]
        top, bottom = ratio.fraction(n, modulus)
        return Block(top, bottom, top.truncate(n - gap).left_shift(gap), gap)

    _, bottom, top, _ = split(block_at, len(steps), times_shifted(n), need_product=False)
    return top if bottom.is_one() else times(top, inverse(bottom, n), n)


@keeps_standing
def qproduct(exponent: OfIndex, factor: OfIndex, start: int = 1) -> Series:
    """Π factor(n) over n ≥ start, where factor(n) = 1 + O(q^exponent(n)) and the exponent is a polynomial in n.

    Where the factor's form does not prove that for every n, the result is `assumed`.

    >>> from astragal import q
    >>> qproduct(lambda n: n, lambda n: (1 - q**n) ** -n).coefficients(7)
    [1, 1, 3, 6, 13, 24, 48]
    """
    return multiplied(indices_of(exponent, start), factor)


def multiplied(indices: Indices, factor: OfIndex) -> Series:
    def check(summand: Summand, index: int) -> None:
        _factor_at(summand, index, int(indices.exponent(index).ceil()))

    return _checked(lambda summand: _started(make(PRODUCT, indices, summand)), indices, factor, check, indices.exponent)


def _factor_at(factor: OfIndex, index: int, promised: int) -> Series:
    """Return a factor, once it is seen to be 1 + O(q^promised)."""
    f = _term_at(factor, index)
    if f._shift.q != 1:
        raise InputError(f"at n = {index}: a factor must have whole powers of q")
    is_plainly_so = (
        f._factors is not None
        and f._shift == 0
        and f._factors.scale == 1
        and all(k >= promised for _, k in f._factors.powers)
    )
    if promised > 0 and not is_plainly_so and not _from_zero(f, promised).is_one():
        raise InputError(f"at n = {index}: the factor is not 1 + O(q^{promised})")
    return f


def _from_zero(f: Series, n: int) -> Poly:
    shift = int(f._shift)
    return terms(f, n - shift).left_shift(min(shift, n))


def _product(n: int, modulus: int, indices: Indices, factor: OfIndex) -> Poly:
    scale, exponent = fmpq(1), indices.exponent
    powers: dict[tuple[fmpq | int, int], int] = {}
    others = []
    for index in track([index for run in indices.below(fmpq(n)) for index in run], "multiplying factors"):
        f = _factor_at(factor, index, min(int(exponent(index).ceil()), n))
        if f._factors is None or f._shift != 0:
            others.append(_from_zero(f, n))
            continue
        scale *= f._factors.scale
        for binomial, e in f._factors.powers.items():
            powers[binomial] = powers.get(binomial, 0) + e
    return product([Factors(scale, powers).applied(polynomial([1]), n, 0), *others], n, 0)


@keeps_standing
def lambert(coefficient: OfIndex) -> Series:
    """The Lambert series Σ coefficient(n)·qⁿ/(1 − qⁿ) over n ≥ 1.

    >>> lambert(lambda n: n).coefficients(7)
    [0, 1, 3, 4, 7, 6, 12]
    """
    series = make(LAMBERT, traced(coefficient, 1) or coefficient)
    terms(series, 2)
    return series


def _lambert(n: int, modulus: int, coefficient: OfIndex) -> Poly:
    sums: list[Any] = [0] * n
    for d in track(range(1, n), "summing over divisors"):
        with located(f"at n = {d}"):
            c = exact_rational(coefficient(Number(d)), "a coefficient")
        sums[d::d] = [s + c for s in sums[d::d]]
    return polynomial(sums)


SUM = SeriesOperation("sum", _sum)
PRODUCT = SeriesOperation("product", _product)
LAMBERT = SeriesOperation("lambert", _lambert)
