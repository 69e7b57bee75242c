"""Infinite sums and products: enclosed where the tail is proved, and otherwise numerical."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import prod

from astragal.analysis import poles, summation, trials
from astragal.analysis.acceleration import MOST_BITS
from astragal.analysis.expansions.failures import NoExpansion
from astragal.analysis.function import Function, as_callable, open_trace, outer_variables
from astragal.analysis.hypergeometric import geometric_product, hypergeometric_sum, rational_product
from astragal.analysis.nesting import at_a_sample, nested, running_sum
from astragal.analysis.numerical_sums import NUMERICAL_SUM, extrapolated_sum, sum_of_calls, sum_of_simpler_terms
from astragal.analysis.separation import separated
from astragal.analysis.sequences import InnerSequence, Sequence, index_of, sequence_of
from astragal.analysis.shapes import bounds, polynomial_in
from astragal.base.errors import DomainError, Undecided, located, reason_of
from astragal.base.limits import ITEMS
from astragal.base.scope import working
from astragal.base.splitting import in_pairs
from astragal.functions import exp, log
from astragal.numbers.graph import is_complex, is_constant
from astragal.numbers.number import Number, Real, inf, node
from astragal.numbers.operation import Operation
from astragal.numbers.pairs import by_parts, rectangular
from astragal.numbers.standings import keeps_standing

_LEADING_FACTORS = 2**8  # factors of a numerical product that may be negative or zero

Way = Callable[[Sequence], Number | None]


@keeps_standing
def infinite_sum(term: Callable[[Real], Real], start: Real = 0) -> Number:
    """Σ term(k) over k = start, start + 1, …; over all integers if start is -inf.

    It is enclosed if the term has an expansion at infinity, as most do that are made of Astragal's functions. Otherwise
    it is numerical. A divergent sum is refused or undecided.

    >>> infinite_sum(lambda k: 1 / k**2, 1)
    1.6449340668482264365 (enclosed)
    """
    if _is_minus_infinity(start):
        return infinite_sum(term) + _mirrored(infinite_sum, term)
    terms = sequence_of(term, start)
    if isinstance(terms, Sequence):
        return _by_the_first_way(_WAYS_TO_SUM, terms)
    return by_parts(terms.body, lambda body: _inner_sum(terms, body))


@keeps_standing
def infinite_product(factor: Callable[[Real], Real], start: Real = 0) -> Number:
    """Π factor(k) over k = start, start + 1, …; over all integers if start is -inf.

    It is enclosed if the factor has an expansion at infinity, and otherwise numerical.

    >>> infinite_product(lambda k: 4 * k**2 / (4 * k**2 - 1), 1)
    1.5707963267948966192 (enclosed)
    """
    if _is_minus_infinity(start):
        return infinite_product(factor) * _mirrored(infinite_product, factor)
    factors = sequence_of(factor, start)
    if isinstance(factors, Sequence):
        return _by_the_first_way(_WAYS_TO_MULTIPLY, factors)
    product = nested(_product_for(factors.body), factors.variable, [factors.body, factors.start])
    return trials.first_that_works([product], at_a_sample, "product")


@keeps_standing
def finite_sum(term: Callable[[Real], Real], first: Real, last: Real) -> Number:
    """Σ term(k) over k = first, …, last. Unlike Python's `range`, its ends may use the index of an outer sum or limit.

    >>> infinite_sum(lambda k: finite_sum(lambda j: 1 / j**2, 1, k) / k**2, 1)
    1.8940656589944918352 (enclosed)
    """
    ends = index_of(first, "the first index"), index_of(last, "the last index")
    if all(map(is_constant, ends)):
        start, stop = int(ends[0]), int(ends[1]) + 1
        ITEMS.require(stop - start)
        return in_pairs(Number.__add__, [Number(0), *Sequence(as_callable(term), start, None).before(stop)])
    variable, whole = open_trace(term, *ends, is_whole=True)
    return by_parts(whole, lambda body: _inner_finite_sum(variable, body, *ends))


def _is_minus_infinity(start: Real) -> bool:
    return isinstance(start, Number | float) and Number(start).is_infinite and start < 0


def _mirrored(tool: Callable[..., Number], term: Callable[[Real], Real]) -> Number:
    with located("with -k for k"):
        return tool(lambda k: as_callable(term)(-k), 1)


def _inner_sum(terms: InnerSequence, body: Number) -> Number:
    factor, rest = separated(body, terms.variable)
    if is_constant(terms.start) and not outer_variables(terms.variable, rest):
        return factor * infinite_sum(Function(rest).at, terms.start)
    running = running_sum(terms.variable, rest, terms.start, inf)
    candidates = (nested(way, terms.variable, [rest, terms.start], running) for way in (summation.SUM, NUMERICAL_SUM))
    return factor * trials.first_that_works(candidates, at_a_sample, "sum")


def _inner_finite_sum(variable: Number, body: Number, first: Number, last: Number) -> Number:
    factor, rest = separated(body, variable)
    is_defined = polynomial_in(factor) is not None or not any(end.is_infinite for end in bounds(factor))
    if not is_defined and bounds(last - first).lower < 0:  # an empty sum has a value even where the factor has none
        factor, rest = Number(1), body
    return factor * nested(
        summation.FINITE_SUM, variable, [rest, first, last], running_sum(variable, rest, first, last)
    )


def _product_for(body: Number) -> Operation:
    return summation.COMPLEX_PRODUCT if is_complex(body) else summation.PRODUCT


def _by_the_first_way(ways: tuple[Way, ...], sequence: Sequence) -> Number:
    for way in ways:
        if (value := way(sequence)) is not None:
            return value
    raise Undecided("no expansion bounds the tail, and the extrapolation does not settle")


def _sum_by_parts(terms: Sequence) -> Number | None:
    if not terms.is_complex:
        return None
    return rectangular(*(_by_the_first_way(_WAYS_TO_SUM, part) for part in terms.parts()))


def _expanded_sum(terms: Sequence) -> Number | None:
    return _by_an_expansion(terms, summation.SUM, summation.tail_of_a_sum, extrapolated_sum)


def _expanded_product(factors: Sequence) -> Number | None:
    if factors.function is None:
        return None
    return _by_an_expansion(
        factors, _product_for(factors.function.body), summation.tail_of_a_product, _product_by_logarithms
    )


def _by_an_expansion(
    terms: Sequence, operation: Operation, tail_of: Callable[..., summation.Tail], otherwise: Way
) -> Number | None:
    """A bound that gives only a few digits is taken only if no numerical way gives more."""
    if terms.function is None or (terms.function.standing == "numerical" and terms.function.is_dear):
        return None
    with working(trials.BITS):
        try:
            tail = tail_of(terms.function, terms.start)
        except NoExpansion:
            return None
        if not summation.sum_between(terms.function, terms.start, tail.stop).is_finite():
            return None
        is_sharp = tail.is_sharp(MOST_BITS)
    if not is_sharp:
        with suppress(Undecided):
            if (value := otherwise(terms)) is not None:
                return value
    return node(operation, terms.function, Function(Number(terms.start)))


def _product_by_logarithms(factors: Sequence) -> Number | None:
    first, function = factors.start + _LEADING_FACTORS, factors.function
    if function is not None:
        poles.require_terms(function, factors.start)
        function = Function(log(function.body))
    logarithms = Sequence(partial(_logarithm, factors.term), first, function)
    try:
        rest = _by_the_first_way((_sum_by_parts, extrapolated_sum, sum_of_calls), logarithms)
    except DomainError as failure:  # of the logarithm, perhaps, and not of the factor
        raise Undecided(
            f"the factors after the first {_LEADING_FACTORS} must be positive: {reason_of(failure)}"
        ) from None
    return prod(factors.before(first), start=exp(rest))


def _logarithm(factor: Callable[[Real], Real], k: Real) -> Real:
    """That of a float is a float, so that it does not gain digits."""
    value = factor(k)
    return float(log(value)) if isinstance(value, float) else log(value)


# Each way returns the value, or None to leave it to the next.
_WAYS_TO_SUM = (hypergeometric_sum, _sum_by_parts, _expanded_sum, sum_of_simpler_terms, extrapolated_sum, sum_of_calls)
_WAYS_TO_MULTIPLY = (rational_product, geometric_product, _expanded_product, _product_by_logarithms)
