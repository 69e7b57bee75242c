"""A user's function on the integers from some start on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from astragal.analysis.function import Function, as_callable, open_trace, outer_variables
from astragal.analysis.levels import TooCoupled, is_an_index, one_level_deeper
from astragal.base.errors import located
from astragal.numbers import arithmetic, tape
from astragal.numbers.decide import require_existence
from astragal.numbers.graph import arguments_of, is_complex, is_constant, operation_of, rational_of, taken, variable_of
from astragal.numbers.number import Number, Real, inf, whole
from astragal.numbers.pairs import parts_of

_KEEP_WHOLE = (arithmetic.SUM, arithmetic.DIFFERENCE, arithmetic.NEGATIVE, arithmetic.PRODUCT)


@dataclass(frozen=True)
class Sequence:
    """The values of a user's function from `start` on. `function` is its graph, if it can be traced."""

    term: Callable[[Real], Real]
    start: int
    function: Function | None
    whole: Function | None = None  # the complex term that this is a part of

    @property
    def is_complex(self) -> bool:
        return is_complex(self.at(self.start) if self.function is None else self.function.body)

    def parts(self) -> list[Sequence]:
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


@dataclass(frozen=True)
class InnerSequence:
    """One whose terms or start use the variable of an outer function."""

    variable: Number
    body: Number
    start: Number


@one_level_deeper()
def sequence_of(term: Callable[[Real], Real], start: Real) -> Sequence | InnerSequence:
    term, first = as_callable(term), index_of(start, "the first index")
    if not is_constant(first):
        return InnerSequence(*open_trace(term, first, inf, is_whole=True), first)
    try:
        traced = open_trace(term, first, inf, is_whole=True)
    except TooCoupled:
        raise
    except Exception:  # it wants a real integer, or branches on it: whatever it raises, it can be called on each k
        traced = None
    untraced = Sequence(term, int(first), None)
    try:
        require_existence(untraced.at(untraced.start))  # the function's own errors come out here
    except TypeError as error:
        error.add_note("The index is a Number, so that 1/k is exact; int(k) is the same as an int.")
        raise
    if traced is None:
        return untraced
    variable, body = traced
    if outer_variables(variable, body):
        return InnerSequence(variable, body, first)
    return Sequence(term, untraced.start, Function(body))


def index_of(value: Real, what: str) -> Number:
    """Return a whole number, or a function of outer indices that is whole by its form."""
    if isinstance(value, Number) and varies_in_whole_numbers(taken(value)):
        return taken(value)
    return Number(whole(value, what))


def varies_in_whole_numbers(x: Number) -> bool:
    known: dict[int, bool] = {}

    def is_whole(y: Number) -> bool:
        rational = rational_of(y)
        return known.get(id(y), rational is not None and rational.q == 1)

    for step in tape.varying_under(x):
        operation, arguments = operation_of(step), arguments_of(step)
        if variable_of(step) is step:
            if not is_an_index(step):
                return False
            known[id(step)] = True
        elif operation is arithmetic.RATIONAL_POWER:
            known[id(step)] = is_whole(arguments[0]) and arguments[1].q == 1 and arguments[1] >= 0
        elif operation in _KEEP_WHOLE:
            known[id(step)] = all(map(is_whole, arguments))
        else:
            known[id(step)] = operation is arithmetic.FLOOR
    return known.get(id(x), False)
