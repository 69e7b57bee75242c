"""Infinite sums and products: enclosed where the tail is proved, and otherwise numerical."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import prod

from flint import arb, ctx, fmpq, fmpz

from astragal.analysis import extrapolation, poles, tails
from astragal.analysis.function import Function, trace
from astragal.analysis.terms import NotHypergeometric, Rational, Reading, Term
from astragal.base.errors import DomainError, Undecided, located, reason_of
from astragal.base.scope import working
from astragal.functions import exp, log
from astragal.numbers.balls import endpoints, error
from astragal.numbers.compare import is_surely_less
from astragal.numbers.decide import accurate_ball, require_existence
from astragal.numbers.graph import ball_at, is_complex, rational_of, require_real, standing_of, taken, variable_of
from astragal.numbers.number import Number, Real, inf, node, whole
from astragal.numbers.operation import Operation, real_only
from astragal.numbers.pairs import as_complex, parts_of, rectangular
from astragal.numbers.records import STABLE
from astragal.numbers.standings import keeps_standing

_MOST_IRREGULAR = 100_000  # terms before the last zero or pole of the ratio
_LEADING_FACTORS = 2**8  # factors of a numerical product that may be negative or zero
_TRIAL_BITS, _SETTLED_BITS = 128, 6


@dataclass(frozen=True)
class Sequence:
    """The values of a user's function from `start` on. `function` is its graph, if it can be traced."""

    term: Callable[[Real], Real]
    start: int
    function: Function | None
    whole: Function | None = None  # the complex term that this is a part of

    @staticmethod
    def of(term: Callable[[Real], Real], start: int) -> "Sequence":
        first = whole(start, "the first index")
        untraced = Sequence(term, first, None)
        require_existence(untraced.at(first))  # the function's own errors come out here
        try:
            return Sequence(term, first, trace(term, Number(first), inf))
        except Exception:  # it wants a real integer, or branches on it: whatever it raises, it can be called on each k
            return untraced

    @property
    def is_complex(self) -> bool:
        return is_complex(self.at(self.start) if self.function is None else self.function.body)

    def parts(self) -> list["Sequence"]:
        """Return the real sequences of the real and the imaginary parts."""
        graphs = [None, None] if self.function is None else map(Function, parts_of(self.function.body))
        terms = [partial(_part_of_term, self.term, which) for which in (0, 1)]
        return [Sequence(term, self.start, graph, self.function) for term, graph in zip(terms, graphs)]

    def at(self, k: int) -> Number:
        """k goes in as a Number, so that 1/k stays exact in Python too."""
        with located(f"at k = {k}"):
            return taken(Number(self.term(Number(k))))

    def before(self, stop: int) -> list[Number]:
        return [self.at(k) for k in range(self.start, stop)]


def _part_of_term(term: Callable[[Real], Real], which: int, k: Real) -> Number:
    return parts_of(Number(term(k)))[which]


Way = Callable[[Sequence], Number | None]


def _by_the_first_way(ways: tuple[Way, ...], sequence: Sequence) -> Number:
    for way in ways:
        if (value := way(sequence)) is not None:
            return value
    raise Undecided("the extrapolation does not settle; the sum may diverge")


@keeps_standing
def infinite_sum(term: Callable[[Real], Real], start: int = 0) -> Number:
    """Σ term(k) over k = start, start + 1, ….

    It is enclosed if the term is rational in k, perhaps times (−1)^k, or a sum of hypergeometric terms that converge
    geometrically. Otherwise it is numerical. A divergent sum is refused or undecided.

    >>> infinite_sum(lambda k: 1 / k**2, 1)
    1.6449340668482264365 (enclosed)
    """
    return _by_the_first_way(_WAYS_TO_SUM, Sequence.of(term, start))


@keeps_standing
def infinite_product(factor: Callable[[Real], Real], start: int = 0) -> Number:
    """Π factor(k) over k = start, start + 1, ….

    It is enclosed if the factor is rational in k, or 1 plus terms that fall geometrically. Otherwise it is numerical.

    >>> infinite_product(lambda k: 4 * k**2 / (4 * k**2 - 1), 1)
    1.5707963267948966192 (enclosed)
    """
    return _by_the_first_way(_WAYS_TO_MULTIPLY, Sequence.of(factor, start))


def _hypergeometric_sum(terms: Sequence) -> Number | None:
    try:
        reading = _reading(terms.function, terms.start)
        head = terms.before(reading.regular)
        require_existence(terms.at(reading.regular))  # if the first regular term exists, so do the rest
        parts = [_tail(t, reading.regular, alone=len(reading.terms) == 1) for t in reading.terms]
    except NotHypergeometric:
        return None
    total = sum(parts, sum(head, Number(0)))
    return as_complex(total) if terms.is_complex else total


def _hypergeometric_product(factors: Sequence) -> Number | None:
    if factors.function is None:
        return None
    try:
        reading = _reading(factors.function, factors.start)
        tail = _product_tail(factors.function, reading)
    except NotHypergeometric:
        return None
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


def _tail(term: Term, n: int, alone: bool) -> Number:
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
    if alone and _diverges(step, z) and first != 0:
        raise DomainError("the sum diverges")
    raise NotHypergeometric


def _alternating(r: Rational) -> Number:
    """Return r(0) − r(1) + r(2) − …. The terms tend to zero, so they may be taken in pairs."""
    return node(tails.RATIONAL_SUM, *_integers(r.at(2, 0) + r.at(2, 1) * Rational.of(-1)), 0)


def _diverges(step: Rational, z: Number) -> bool:
    """Apply the ratio test, and Gauss's test where the ratio is ±(1 + c/k + …), so that the terms grow like k^c."""
    limit, degree = z * step.top.leading_coefficient(), step.top.degree()
    if step.degree > 0 or (rational_of(limit) not in (1, -1) and abs(limit) > 1):
        return True
    if is_complex(limit):
        return False
    c = step.top[degree - 1] / step.top[degree] - step.bottom[degree - 1] if degree else fmpq(0)
    return c >= (-1 if limit > 0 else 0)


def _product_tail(function: Function, reading: Reading) -> Number:
    if len(reading.terms) == 1 and rational_of(reading.terms[0].core) == 1:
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
        parts.append((Function(term.at_variable(variable_of(function.body))), *_integers(step), Function(z)))
    operation = tails.COMPLEX_PRODUCT if is_complex(function.body) else tails.GEOMETRIC_PRODUCT
    return node(operation, function, parts, reading.regular)


def _sum_by_parts(terms: Sequence) -> Number | None:
    if not terms.is_complex:
        return None
    return rectangular(*(_by_the_first_way(_WAYS_TO_SUM, part) for part in terms.parts()))


def _extrapolated(function: Function, start: int, whole: Function | None = None) -> arb:
    def terms_of(f: Function) -> extrapolation.Terms:
        return lambda k: extrapolation.value_at(f, lambda: arb(k))

    with working(min(ctx.prec, 8 * extrapolation.MOST_BITS)):
        return extrapolation.numerical_sum(terms_of(function), function, start, terms_of(whole) if whole else None)


_EXTRAPOLATED = Operation("extrapolated sum", real_only(_extrapolated), standing="numerical")


def _extrapolated_sum(terms: Sequence) -> Number | None:
    if terms.function is None:
        return None
    poles.require_terms(terms.function, terms.start)
    value = node(_EXTRAPOLATED, terms.function, terms.start, terms.whole)
    return value if extrapolation.is_settled(ball_at(value, _TRIAL_BITS), _SETTLED_BITS) else None


def _sum_of_calls(terms: Sequence) -> Number | None:
    """A Number cannot keep a closure, so all the work is done now."""
    if terms.function is not None:
        return None
    bits = extrapolation.MOST_BITS
    with working(bits):
        ball = extrapolation.numerical_sum(lambda k: accurate_ball(_real_term(terms, k), bits), None, terms.start)
        if not extrapolation.is_settled(ball, _SETTLED_BITS):
            return None
        return node(STABLE, *endpoints(ball + error(abs(ball) / 2**bits)))


def _real_term(terms: Sequence, k: int) -> Number:
    with located(f"at k = {k}"):
        require_real(term := terms.at(k), "a sum whose first term is real")
    return term


def _product_by_logarithms(factors: Sequence) -> Number | None:
    first, function = factors.start + _LEADING_FACTORS, factors.function
    if function is not None:
        poles.require_terms(function, factors.start)
        function = Function(log(function.body))
    logarithms = Sequence(lambda k: log(factors.term(k)), first, function)
    try:
        rest = _by_the_first_way((_sum_by_parts, _extrapolated_sum, _sum_of_calls), logarithms)
    except DomainError as failure:  # of the logarithm, perhaps, and not of the factor
        raise Undecided(
            f"the factors after the first {_LEADING_FACTORS} must be positive: {reason_of(failure)}"
        ) from None
    return prod(factors.before(first), start=exp(rest))


# Each way returns the value, or None to leave it to the next.
_WAYS_TO_SUM = (_hypergeometric_sum, _sum_by_parts, _extrapolated_sum, _sum_of_calls)
_WAYS_TO_MULTIPLY = (_hypergeometric_product, _product_by_logarithms)
