"""Infinite sums and products: enclosed where the tail is proved, and otherwise numerical."""

from collections.abc import Callable
from math import prod

from flint import arb, ctx, fmpq, fmpz

from astragal.base.errors import DomainError, Undecided, located
from astragal.base.scope import working
from astragal.numbers import extrapolation, tails
from astragal.numbers.balls import endpoints, error
from astragal.numbers.decide import accurate_ball
from astragal.numbers.function import Function, trace
from astragal.numbers.functions import exp, log
from astragal.numbers.graph import Operation, ball_at
from astragal.numbers.number import Number, Real, inf, node, whole
from astragal.numbers.records import STABLE
from astragal.numbers.terms import NotHypergeometric, Rational, Reading, Term

_MOST_IRREGULAR = 100_000  # terms before the last zero or pole of the ratio
_LEADING_FACTORS = 2**8  # factors of a numerical product that may be negative or zero

Sequence = Callable[[Real], Real]


def infinite_sum(term: Sequence, start: int = 0) -> Number:
    """Σ term(k) over k = start, start + 1, ….

    It is enclosed if the term is rational in k, perhaps times (−1)^k, or a sum of hypergeometric terms that converge
    geometrically. Otherwise it is numerical. A divergent sum is refused or undecided.

    >>> infinite_sum(lambda k: 1 / k**2, 1)
    1.6449340668482264365 (enclosed)
    """
    start = whole(start, "the first index")
    function = _traced(term, start)
    try:
        reading = _reading(function, start)
        *head, _ = _values(term, start, reading.regular + 1)  # one more, to refuse a term that does not exist there
        parts = [_tail(t, reading.regular, alone=len(reading.terms) == 1) for t in reading.terms]
        return sum(parts, sum(head, Number(0)))
    except NotHypergeometric:
        return _numerical(term, function, start)


def infinite_product(factor: Sequence, start: int = 0) -> Number:
    """Π factor(k) over k = start, start + 1, ….

    It is enclosed if the factor is rational in k, or 1 plus terms that fall geometrically. Otherwise it is numerical.

    >>> infinite_product(lambda k: 4 * k**2 / (4 * k**2 - 1), 1)
    1.5707963267948966192 (enclosed)
    """
    start = whole(start, "the first index")
    function = _traced(factor, start)
    try:
        reading = _reading(function, start)
        assert function is not None
        tail = _product_tail(function, reading)
        return prod(_values(factor, start, reading.regular), start=tail)
    except NotHypergeometric:
        first = start + _LEADING_FACTORS
        rest = _numerical(lambda k: log(factor(k)), function and Function(log(function.body)), first)
        return prod(_values(factor, start, first), start=exp(rest))


def _traced(f: Sequence, start: int) -> Function | None:
    _values(f, start, start + 1)  # the function's own errors come out here
    try:
        return trace(f, Number(start), inf)
    except (
        Exception
    ):  # it wants a real integer, or branches on it: whatever it raises, it can still be called on each k
        return None


def _values(f: Sequence, start: int, stop: int) -> list[Number]:
    """k goes in as a Number, so that 1/k stays exact in Python too."""
    values = []
    for k in range(start, stop):
        with located(f"at k = {k}"):
            values.append(Number(f(Number(k))))
    return values


def _reading(function: Function | None, start: int) -> Reading:
    if function is None or (reading := Reading(function, start)).regular - start > _MOST_IRREGULAR:
        raise NotHypergeometric
    return reading


def _integers(r: Rational) -> tuple[list[fmpz], list[fmpz]]:
    return (r.top.numer() * r.bottom.denom()).coeffs(), (r.bottom.numer() * r.top.denom()).coeffs()


def _step(term: Term) -> tuple[Rational, Number]:
    """Return the term's ratio, with z folded into it if z is rational."""
    return (
        (term.step(), term.z) if term.z._rational is None else (term.step() * Rational.of(term.z._rational), Number(1))
    )


def _is_geometric(step: Rational, z: Number) -> bool:
    try:
        return step.degree < 0 or (step.degree == 0 and abs(z * step.top.leading_coefficient()) < 1)
    except Undecided:
        return False


def _tail(term: Term, n: int, alone: bool) -> Number:
    first, (step, z) = term.value(n), _step(term)
    if first._rational == 0:
        return first
    if _is_geometric(step, z):
        if step.bottom == 1:
            return first / (1 - z * step.top[0])
        return first * node(tails.GEOMETRIC, *_integers(step), n, z)
    if term.ratio == Rational.of(1) and term.z._rational in (1, -1):
        core, r = Function(term.core).at(n), term.factor
        if term.z == 1 and r.degree <= -2:
            return core * node(tails.RATIONAL_SUM, *_integers(r), n)
        if term.z == -1 and r.degree <= -1:  # the terms tend to zero, so they may be taken in pairs
            return core * node(tails.RATIONAL_SUM, *_integers(r.at(2, n) + r.at(2, n + 1) * Rational.of(-1)), 0)
    if alone and _diverges(step, z) and first != 0:
        raise DomainError("the sum diverges")
    raise NotHypergeometric


def _diverges(step: Rational, z: Number) -> bool:
    """Apply the ratio test, and Gauss's test where the ratio is ±(1 + c/k + …), so that the terms grow like k^c."""
    limit, degree = z * step.top.leading_coefficient(), step.top.degree()
    if step.degree > 0 or (limit._rational not in (1, -1) and abs(limit) > 1):
        return True
    c = step.top[degree - 1] / step.top[degree] - step.bottom[degree - 1] if degree else fmpq(0)
    return c >= (-1 if limit > 0 else 0)


def _product_tail(function: Function, reading: Reading) -> Number:
    if len(reading.terms) == 1 and reading.terms[0].core._rational == 1:
        r = reading.terms[0].factor
        excess = r + Rational.of(-1)
        if not excess.top.is_zero() and excess.degree > -2:
            raise DomainError("the product diverges, to zero or without a limit")
        return Number(1) if excess.top.is_zero() else node(tails.RATIONAL_PRODUCT, *_integers(r), reading.regular)
    excess_reading = _reading(Function(function.body - 1), reading.regular)
    reading.regular = excess_reading.regular
    parts = []
    for term in excess_reading.terms:
        step, z = _step(term)
        if not _is_geometric(step, z):
            raise NotHypergeometric
        parts.append((Function(term.at_variable(function.body._variable)), *_integers(step), Function(z)))
    return node(tails.GEOMETRIC_PRODUCT, function, parts, reading.regular)


def _extrapolated(function: Function, start: int) -> arb:
    with working(min(ctx.prec, 8 * extrapolation.MOST_BITS)):
        return extrapolation.numerical_sum(lambda k: extrapolation.value_at(function, lambda: arb(k)), function, start)


_EXTRAPOLATED = Operation(_extrapolated, standing="numerical")


def _numerical(term: Sequence, function: Function | None, start: int) -> Number:
    if function is not None:
        value = node(_EXTRAPOLATED, function, start)
        ball = ball_at(value, 128)
    else:  # a Number cannot keep a closure, so all the work is done now
        with working(bits := extrapolation.MOST_BITS):
            ball = extrapolation.numerical_sum(lambda k: accurate_ball(_values(term, k, k + 1)[0], bits), None, start)
            value = node(STABLE, *endpoints(ball + error(abs(ball) / 2**bits))) if ball.is_finite() else inf
    if not (ball.rel_accuracy_bits() > 6 or ball.rad() < 2**-40):
        raise Undecided("undecided: the extrapolation does not settle; the sum may diverge")
    return value
