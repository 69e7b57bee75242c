"""The ways to sum without a proof: from a graph, or from calls of a term that has none."""

from dataclasses import replace

from flint import arb, ctx

from astragal.analysis import extrapolation, poles, summation, tails, trials
from astragal.analysis.acceleration import MOST_BITS, ball_of_a_call, is_dear_to_call
from astragal.analysis.function import Function, is_a_closed_form
from astragal.analysis.nesting import inner_operations
from astragal.analysis.sequences import Sequence
from astragal.base.errors import located
from astragal.base.scope import working
from astragal.numbers.balls import NAN
from astragal.numbers.graph import ball_at, nodes_under, operation_of, require_real
from astragal.numbers.number import Number, node
from astragal.numbers.operation import Mode, Operation, real_only


def _extrapolated(function: Function, start: int, whole: Function | None = None) -> arb:
    terms = extrapolation.terms_of(function)
    if function.is_dear:
        return extrapolation.fitted_sum(terms, start, is_dear=True)
    with working(min(ctx.prec, 8 * MOST_BITS)):
        return extrapolation.numerical_sum(terms, function, start, extrapolation.terms_of(whole) if whole else None)


def _numerical_sum(mode: Mode, function: Function, first: Function) -> arb:
    start = summation.index_in(first)
    return NAN if start is None else extrapolation.fitted_sum(extrapolation.terms_of(function), start, is_dear=True)


_EXTRAPOLATED = Operation("extrapolated sum", real_only(_extrapolated), standing="numerical")
NUMERICAL_SUM = Operation("inner numerical sum", _numerical_sum, standing="numerical")


def extrapolated_sum(terms: Sequence) -> Number | None:
    if terms.function is None:
        return None
    if not terms.function.is_dear:
        poles.require_terms(terms.function, terms.start)
    value = node(_EXTRAPOLATED, terms.function, terms.start, terms.whole)
    return value if trials.is_settled(ball_at(value, trials.NUMERICAL_BITS)) else None


def sum_of_simpler_terms(terms: Sequence) -> Number | None:
    """With a number for the outer index, an inner sum may have a geometric tail. Calls are then quicker than the graph."""
    if terms.function is None or inner_operations(terms.function) != {summation.SUM}:
        return None
    sample = terms.at(terms.start + 1)
    if not is_a_closed_form(sample) or tails.GEOMETRIC not in map(operation_of, nodes_under(sample)):
        return None
    return sum_of_calls(replace(terms, function=None))


def sum_of_calls(terms: Sequence) -> Number | None:
    """A Number cannot keep a closure, so all the work is done now."""
    if terms.function is not None:
        return None

    def term(k: int) -> arb:
        with located(f"at k = {k}"):
            value = terms.term(Number(k))
            require_real(Number(value), "a sum whose first term is real")
            return ball_of_a_call(value)

    with working(MOST_BITS):
        if is_dear_to_call(lambda n: term(terms.start + n)):
            return trials.settled(extrapolation.fitted_sum(term, terms.start, is_dear=True))
        return trials.settled(extrapolation.numerical_sum(term, None, terms.start))
