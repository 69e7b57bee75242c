"""Sums and products with a quicker way than an expansion: hypergeometric terms that fall geometrically, and rational ones."""

from math import prod

from flint import arb, ctx, fmpq, fmpz

from astragal.analysis import tails
from astragal.analysis.function import Function
from astragal.analysis.sequences import Sequence
from astragal.analysis.summation import factors_between, values_at
from astragal.analysis.tails import Coefficients
from astragal.analysis.terms import NotHypergeometric, Rational, Reading, Term
from astragal.base.limits import SUM_TERMS
from astragal.numbers.balls import NAN, Ball, error, horner
from astragal.numbers.compare import is_surely_less
from astragal.numbers.decide import require_existence
from astragal.numbers.graph import ball_at, rational_of, standing_of, variable_of
from astragal.numbers.number import Number, node
from astragal.numbers.operation import Mode, Operation
from astragal.numbers.pairs import as_complex

_MOST_IRREGULAR = 100_000  # terms before the last zero or pole of the ratio
_SLOWEST = fmpq(99, 100)  # ratio in a product; for a slower one, the time that an expansion takes hardly counts
_LEAST_STRIDE = 16  # factors between two looks at the tail


def hypergeometric_sum(terms: Sequence) -> Number | None:
    try:
        reading = _reading(terms.function, terms.start)
        parts = [_tail(t, reading.regular) for t in reading.terms]
    except NotHypergeometric:
        return None
    head = terms.before(reading.regular)
    require_existence(terms.at(reading.regular))  # if the first regular term exists, so do the rest
    total = sum(parts, sum(head, Number(0)))
    return as_complex(total) if terms.is_complex else total


def rational_product(factors: Sequence) -> Number | None:
    try:
        reading = _reading(factors.function, factors.start)
        if len(reading.terms) != 1 or rational_of(reading.terms[0].core) != 1:
            return None
        r = reading.terms[0].factor
        excess = r + Rational.of(-1)
    except NotHypergeometric:
        return None
    if not excess.top.is_zero() and excess.degree > -2:
        return None
    tail = Number(1) if excess.top.is_zero() else node(tails.RATIONAL_PRODUCT, *_integers(r), reading.regular)
    require_existence(factors.at(reading.regular))
    return prod(factors.before(reading.regular), start=tail)


def geometric_product(factors: Sequence) -> Number | None:
    """Of factors that are 1 plus terms that fall geometrically."""
    if factors.function is None or factors.is_complex or (k := variable_of(factors.function.body)) is None:
        return None
    parts = []
    try:
        reading = _reading(Function(factors.function.body - 1), factors.start)
        for term in reading.terms:
            step, z = _step(term)
            if not _is_geometric(step, z / _SLOWEST):
                return None
            top, bottom = (horner(p, k) for p in _integers(term.factor))
            parts.append((Function(term.core * top / bottom), *_integers(step), Function(z)))
    except NotHypergeometric:
        return None
    require_existence(factors.at(reading.regular))
    tail = node(_GEOMETRIC_PRODUCT, factors.function, parts, reading.regular)
    return prod(factors.before(reading.regular), start=tail)


def _geometric_product(
    mode: Mode, factor: Function, parts: list[tuple[Function, Coefficients, Coefficients, Function]], start: int
) -> Ball:
    """Return Π factor(k) over k ≥ start, where factor − 1 is the sum of the `parts`: terms, with their ratios.

    If the later |factor − 1| sum to s, their product is within exp(s) − 1 of 1.
    """
    stop = max(start, 0)
    while True:
        stop += max(_LEAST_STRIDE, (stop - start) // 4)
        SUM_TERMS.require(stop - start)
        rest = arb(0)
        for term, top, bottom, z in parts:
            [first] = next(values_at(term, [stop]))
            ratio = ball_at(z.body, ctx.prec)
            if not (first.is_finite() and ratio.is_finite()):
                return NAN
            theta = tails.ratio_bound(top, bottom, ratio, stop)
            rest += abs(first) / (1 - theta) if theta < 1 else NAN
        if rest < arb((1, -factor.goal())):
            return prod(factors_between(factor, start, stop)) * (1 + error(rest.expm1()))


_GEOMETRIC_PRODUCT = Operation("geometric product", _geometric_product)


def _reading(function: Function | None, start: int) -> Reading:
    if function is None or (reading := Reading(function, start)).regular - start > _MOST_IRREGULAR:
        raise NotHypergeometric
    return reading


def _integers(r: Rational) -> tuple[list[fmpz], list[fmpz]]:
    return (r.top.numer() * r.bottom.denom()).coeffs(), (r.bottom.numer() * r.top.denom()).coeffs()


def _step(term: Term) -> tuple[Rational, Number]:
    """Return the term's ratio, with z folded into it if z is rational."""
    z = rational_of(term.z)
    return (term.step(), term.z) if z is None else (term.step() * Rational.of(z), Number(1))


def _is_geometric(step: Rational, z: Number) -> bool:
    if step.degree != 0:
        return step.degree < 0
    return is_surely_less(abs(z * step.top.leading_coefficient()), Number(1))


def _tail(term: Term, n: int) -> Number:
    first, (step, z) = term.value(n), _step(term)
    if rational_of(first) == 0:
        return first
    if _is_geometric(step, z):
        if step.bottom == 1:
            return first / (1 - z * step.top[0])
        return first * node(tails.GEOMETRIC, *_integers(step), n, z)
    if term.ratio == Rational.of(1) and standing_of(term.z) == "exact":
        core, r = Function(term.core).at(n), term.factor
        if term.z == 1 and r.degree <= -2:
            return core * node(tails.RATIONAL_SUM, *_integers(r), n)
        if term.z == -1 and r.degree <= -1:
            return core * _alternating(r.at(1, n))
        if term.z**2 == -1 and r.degree <= -1:
            return core * (_alternating(r.at(2, n)) + term.z * _alternating(r.at(2, n + 1)))
    raise NotHypergeometric


def _alternating(r: Rational) -> Number:
    """Return r(0) − r(1) + r(2) − …. The terms tend to zero, so they may be taken in pairs."""
    return node(tails.RATIONAL_SUM, *_integers(r.at(2, 0) + r.at(2, 1) * Rational.of(-1)), 0)
