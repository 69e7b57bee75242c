"""The expansion of a sum or an integral in which only the ends vary."""

from collections.abc import Sequence

from flint import acb_poly, fmpq_poly

from astragal.analysis import integration, summation
from astragal.analysis.expansions import verdicts
from astragal.analysis.expansions.calculus import derivative, integral_beyond, sum_beyond
from astragal.analysis.expansions.elementary import heading, offset_from
from astragal.analysis.expansions.evaluation import expanded
from astragal.analysis.expansions.failures import NoExpansion, TooWide
from astragal.analysis.expansions.laurent import Laurent
from astragal.analysis.expansions.monomials import ONE, X, is_positive
from astragal.analysis.expansions.powers import polynomial_of
from astragal.analysis.expansions.ring import End, Expansion, total
from astragal.analysis.function import Function
from astragal.analysis.held import held
from astragal.numbers.balls import Ball, error
from astragal.numbers.number import Number, inf
from astragal.numbers.operation import Mode, Operation

_STEEPEST = 64  # terms that the end of a sum may pass when x grows by 1


def running_total(
    operation: Operation, term: Function, lower: Function, upper: Function, parameters: Sequence[Expansion]
) -> Expansion | None:
    """With G(e) for the total from e on, this is G(lower) − G(upper) and a constant, which its value at the cutoff gives."""
    end = parameters[0].end
    if not all(map(_is_real, parameters)):
        return None
    a, b = (None if f.body.is_infinite else expanded(f, end.term(X), parameters) for f in (lower, upper))
    if any(e is not None and (e.errors or not _is_real(e)) for e in (a, b)):
        return None
    if operation is integration.INTEGRAL:
        reals = End(end.cutoff, end.order)  # an integral passes between the integers too
        a, b = (None if e is None else Expansion(reals, e.terms.items()) for e in (a, b))
        value = _integral(term, a, b, reals)
        return Expansion(end, value.terms.items(), value.errors.items())
    if a is not None and operation in (summation.SUM, summation.FINITE_SUM):
        return _sum(term, a, b)
    return None


def _is_real(f: Expansion) -> bool:
    """A continued parameter is not, and nor is a wave."""
    return all(is_positive(family) and all(c.imag.is_zero() for c in p.poly.coeffs()) for family, p in f.terms.items())


def _integral(term: Function, a: Expansion | None, b: Expansion | None, end: End) -> Expansion:
    """An end that is None is infinite."""
    from_a, from_b = (_integral_from(term, e, end) for e in (a, b))
    if _tend_to_one_place(a, b) and from_a.vanishes and from_b.vanishes:
        return from_a - from_b
    lower = -inf if a is None else _at_the_cutoff(a)
    upper = inf if b is None else _at_the_cutoff(b)
    return _matched(from_a - from_b, integration.INTEGRAL.ball(Mode.REAL, term, Function(lower), Function(upper)))


def _tend_to_one_place(a: Expansion | None, b: Expansion | None) -> bool:
    side_of_a = -1 if a is None else heading(a)
    side_of_b = 1 if b is None else heading(b)
    if side_of_a or side_of_b:
        return side_of_a == side_of_b
    return a is not None and b is not None and offset_from(a - b, 0) is not None


def _integral_from(term: Function, e: Expansion | None, end: End) -> Expansion:
    if e is None or e.as_constant() is not None:
        return Expansion(end)
    slope = derivative(e)
    return integral_beyond((expanded(term, e) * slope).tidied(verdicts.is_too_large_to_integrate))


def _at_the_cutoff(e: Expansion) -> Number:
    value = e.as_constant()
    return held(e.at_the_cutoff()[0].real) if value is None else value.real


def _sum(term: Function, a: Expansion, last: Expansion | None) -> Expansion:
    cutoff, start = a.end.cutoff, _line(a)
    from_a = _sum_from(term, a)
    if last is None:
        if start[1] and from_a.vanishes:
            return from_a
        raise NoExpansion
    stop = _line(last + 1)
    if stop[1] < start[1]:
        raise NoExpansion
    if stop(cutoff) < start(cutoff):  # an empty sum is zero, not a negative one
        raise TooWide
    from_b = _sum_from(term, last + 1)
    if start[1] and from_a.vanishes and from_b.vanishes:
        return from_a - from_b
    ends = (Function(Number(x)) for x in (start(cutoff), stop(cutoff) - 1))
    return _matched(from_a - from_b, summation.FINITE_SUM.ball(Mode.REAL, term, *ends))


def _line(e: Expansion) -> fmpq_poly:
    p = polynomial_of(e)
    if p is None or not e.end.at_integers or p.degree() > 1 or p.denom() != 1 or not 0 <= p[1] <= _STEEPEST:
        raise NoExpansion
    return p


def _sum_from(term: Function, e: Expansion) -> Expansion:
    """The terms come in runs, one for each step of x. Their sum is the sum of the runs only if they tend to zero."""
    run = [expanded(term, e + j) for j in range(int(_line(e)[1]))]
    beyond = sum_beyond(total(e.end, run).tidied(verdicts.is_too_large_to_integrate))
    if beyond.vanishes and not all(f.tidied(verdicts.persists).vanishes for f in run):
        raise NoExpansion
    return beyond


def _matched(change: Expansion, there: Ball) -> Expansion:
    value, bound = change.at_the_cutoff()
    constant = there - value.real + error(bound)
    if not constant.is_finite():
        raise NoExpansion
    return change + Expansion(change.end, [(ONE, Laurent(0, acb_poly([constant])))])
