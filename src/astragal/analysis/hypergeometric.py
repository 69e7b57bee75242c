"""Sums and products with a quicker way than an expansion: hypergeometric terms that fall geometrically, and rational ones."""

from math import prod

from flint import fmpz

from astragal.analysis import tails
from astragal.analysis.function import Function
from astragal.analysis.sequences import Sequence
from astragal.analysis.terms import NotHypergeometric, Rational, Reading, Term
from astragal.numbers.compare import is_surely_less
from astragal.numbers.decide import require_existence
from astragal.numbers.graph import rational_of, standing_of
from astragal.numbers.number import Number, node
from astragal.numbers.pairs import as_complex

_MOST_IRREGULAR = 100_000  # terms before the last zero or pole of the ratio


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
