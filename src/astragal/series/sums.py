"""Sums and products of a user's own terms. The exponent says where they can stop."""

from collections.abc import Callable, Iterator
from itertools import count, pairwise
from math import isqrt
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.base.errors import DomainError, InputError, located
from astragal.base.limits import TERMS
from astragal.base.progress import track
from astragal.numbers.function import trace
from astragal.numbers.number import Number, Real, describe, inf, whole
from astragal.numbers.terms import NotHypergeometric, Reading
from astragal.series.factored import Factors, expanded, product
from astragal.series.graph import terms
from astragal.series.polynomials import Poly, inverse, polynomial, times
from astragal.series.series import Series, as_series, exact_rational, make

Term = Callable[[Any], Any]
_LOOK_AHEAD = 8  # terms past the last that is needed are checked too, since one that starts too early would be missed


class Indices:
    """The integers from `start` on, or all of them, with an exponent that is a polynomial tending to +∞."""

    def __init__(self, exponent: fmpq_poly, start: int | None) -> None:
        self.coefficients, self.start = exponent.coeffs(), start
        degree = exponent.degree()
        if degree < 1 or exponent[degree] < 0 or (start is None and degree % 2):
            raise InputError("the exponent must tend to +∞, or infinitely many terms would reach one coefficient")
        # By Cauchy's bound on the roots of its derivative, the exponent is monotone beyond ±turn.
        slope = exponent.derivative()
        self.turn = int(max(abs(c / slope[degree - 1]) for c in slope.coeffs()).ceil()) + 1
        TERMS.require(self.turn + (max(-start, 0) if start else 0))

    def exponent(self, n: int) -> fmpq:
        return fmpq_poly(self.coefficients)(n)

    def least(self) -> fmpq:
        first = -self.turn if self.start is None else self.start
        return min(map(fmpq_poly(self.coefficients), range(first, max(first, self.turn) + 1)))

    def below(self, order: fmpq) -> Iterator[list[int]]:
        """Yield, for each direction, every index whose exponent is below the order, and a few more."""
        exponent = fmpq_poly(self.coefficients)
        for run in [count(0), count(-1, -1)] if self.start is None else [count(self.start)]:
            found, extra = [], 0
            for n in run:
                if exponent(n) < order:
                    found.append(n)
                    TERMS.require(len(found))
                elif (n if self.start is not None else abs(n)) >= self.turn:
                    found.append(n)
                    if (extra := extra + 1) == _LOOK_AHEAD:
                        break
            yield found


def _indices(exponent: Term, start: Real) -> Indices:
    first = None if Number(start)._infinite < 0 else whole(start, "the first index")
    try:
        (term,) = Reading(trace(exponent, -inf, inf), 0).terms
        if term.core._rational != 1 or term.factor.bottom != 1:
            raise NotHypergeometric
    except (NotHypergeometric, ArithmeticError, TypeError, ValueError):
        raise InputError(
            "the exponent must be a polynomial in n that is not constant, such as lambda n: n*(n + 1)/2"
        ) from None
    return Indices(term.factor.top, first)


def qsum(exponent: Term, term: Term | None = None, start: Real = 0) -> Series:
    """Σ q^exponent(n)·term(n) over n ≥ start; with start=-inf, over all integers.

    The exponent is a polynomial in n. Each term is a number, or a series with no negative power of q.

    >>> from astragal import pochhammer, q
    >>> qsum(lambda n: n**2, lambda n: 1 / pochhammer(q, q, n)).coefficients(10)
    [1, 1, 1, 1, 2, 2, 3, 3, 4, 5]
    """
    return summed(_indices(exponent, start), term)


def summed(indices: Indices, term: Term | None) -> Series:
    series = make(_sum, indices, term, shift=indices.least(), denominator=1)
    terms(series, 1)  # a faulty term is reported now
    return series


def _term_at(term: Term | None, n: int) -> Series:
    with located(f"at n = {n}"):
        value = 1 if term is None else term(Number(n))  # a Number, so that 1/n stays exact in Python
        if (series := as_series(value)) is None or series._modulus:
            raise InputError(f"a term must be a series with rational coefficients, not {describe(value)}")
        if series._shift < 0 and series._length != 0 and (series := series._normalised())._shift < 0:
            raise InputError("the term has a negative power of q; move that into the exponent")
        return series


def _sum(n: int, modulus: int, indices: Indices, term: Term | None) -> Poly:
    try:
        return _summed_modulo(n, modulus, indices, term)
    except DomainError:
        if not modulus:
            raise
        return polynomial(_summed_modulo(n, 0, indices, term), modulus)  # a term's denominator may cancel in the sum


def _summed_modulo(n: int, modulus: int, indices: Indices, term: Term | None) -> Poly:
    shift, total = indices.least(), polynomial([], modulus)
    for run in indices.below(shift + n):
        factored: list[tuple[int, Factors]] = []
        for index in track(run, "summing terms"):
            t = _term_at(term, index)
            offset = indices.exponent(index) + t._shift - shift
            if t._length == 0 or offset >= n:
                continue
            if offset.q != 1:
                raise InputError(f"at n = {index}: the powers of q in one sum must differ by whole numbers")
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
        _, bottom, top, _ = _split(steps, n, modulus)
        return top if bottom.is_one() else times(top, inverse(bottom, n), n)
    total = polynomial([], modulus)
    for (offset, _), (gap, ratio) in track(list(zip(parts, steps))[::-1], "summing terms"):
        total = ratio.applied(total + 1, n - offset, modulus).left_shift(gap)
    return total


def _split(steps: list[tuple[int, Factors]], n: int, modulus: int, last: bool = True) -> tuple[Poly, Poly, Poly, int]:
    """Return P, D, T and s such that the ratios multiply to q^s·P/D, and their partial products sum to T/D."""
    if len(steps) == 1:
        gap, (top, bottom) = steps[0][0], steps[0][1].fraction(n, modulus)
        return top, bottom, top.truncate(n - gap).left_shift(gap), gap
    half = len(steps) // 2
    (p1, d1, t1, s1), (p2, d2, t2, s2) = _split(steps[:half], n, modulus, False), _split(steps[half:], n, modulus, last)
    total = times(t1, d2, n) + times(p1, t2, n - s1).left_shift(s1)
    return p1 if last else times(p1, p2, n), times(d1, d2, n), total, s1 + s2


def qproduct(exponent: Term, factor: Term, start: int = 1) -> Series:
    """Π factor(n) over n ≥ start, where factor(n) = 1 + O(q^exponent(n)) and the exponent is a polynomial in n.

    >>> from astragal import q
    >>> qproduct(lambda n: n, lambda n: (1 - q**n) ** -n).coefficients(7)
    [1, 1, 3, 6, 13, 24, 48]
    """
    return multiplied(_indices(exponent, start), factor)


def multiplied(indices: Indices, factor: Term) -> Series:
    series = make(_product, indices, factor)
    terms(series, 1)
    return series


def _product(n: int, modulus: int, indices: Indices, factor: Term) -> Poly:
    scale, others = fmpq(1), []
    powers: dict[tuple[fmpq, int], int] = {}
    for index in track([index for run in indices.below(fmpq(n)) for index in run], "multiplying factors"):
        f, promised = _term_at(factor, index), min(int(indices.exponent(index).ceil()), n)
        if f._shift.q != 1:
            raise InputError(f"at n = {index}: a factor must have whole powers of q")
        if (
            f._factors is not None
            and f._shift == 0
            and (promised <= 0 or (f._factors.scale == 1 and all(k >= promised for _, k in f._factors.powers)))
        ):
            scale *= f._factors.scale
            for binomial, e in f._factors.powers.items():
                powers[binomial] = powers.get(binomial, 0) + e
            continue
        others.append(terms(f, n - int(f._shift)).left_shift(min(int(f._shift), n)))
        if promised > 0 and not others[-1].truncate(promised).is_one():
            raise InputError(f"at n = {index}: the factor is not 1 + O(q^{promised})")
    return product([expanded(n, 0, Factors(scale, powers)), *others], n, 0)


def lambert(coefficient: Term) -> Series:
    """The Lambert series Σ coefficient(n)·qⁿ/(1 − qⁿ) over n ≥ 1.

    >>> lambert(lambda n: n).coefficients(7)
    [0, 1, 3, 4, 7, 6, 12]
    """
    series = make(_lambert, coefficient)
    terms(series, 2)
    return series


def _lambert(n: int, modulus: int, coefficient: Term) -> Poly:
    sums: list[Any] = [0] * n
    for d in track(range(1, n), "summing over divisors"):
        with located(f"at n = {d}"):
            c = exact_rational(coefficient(Number(d)), "a coefficient")
        sums[d::d] = [s + c for s in sums[d::d]]
    return polynomial(sums)
