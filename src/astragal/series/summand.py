"""The term of a sum or a product of series, traced once, so that it can be read, and pickles."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.analysis.function import Function, called_once
from astragal.analysis.shapes import polynomial_in
from astragal.base.errors import AstragalError
from astragal.base.graphs import walk
from astragal.numbers.graph import taken
from astragal.numbers.number import Number, inf
from astragal.series.deferred import CALLS, Deferred, index_of
from astragal.series.series import as_series, exact_rational, first_term

_TRIED = 8  # terms, and coefficients of each, at which the trace must give what the function does


class Summand:
    """A number or a series that depends on the index, as the calls that make it."""

    def __init__(self, body: Any, term: Callable[[Any], Any] | None = None) -> None:
        self.body = body
        self._term = term  # a pickle does without

    def __reduce__(self) -> tuple[Any, ...]:
        return Summand, (self.body,)

    @cached_property
    def steps(self) -> list[Any]:
        """Whatever depends on the index, each after its arguments: a Number, or a Deferred."""

        def inputs(step: Any) -> list[Any]:
            return list(step.arguments) if isinstance(step, Deferred) else []

        return list(walk(self.body, inputs, lambda step: index_of(step) is None))

    @cached_property
    def scalars(self) -> dict[int, Function]:
        """The numbers among the steps, by their ids."""
        return {id(step): Function(step) for step in self.steps if isinstance(step, Number)}

    @cached_property
    def _polynomials(self) -> dict[int, fmpq_poly | None]:
        return {key: polynomial_in(scalar.body) for key, scalar in self.scalars.items()}

    def _scalar_at(self, step: Number, index: Number) -> fmpq:
        if (p := self._polynomials[id(step)]) is not None:
            return p(exact_rational(index, "an index"))
        return exact_rational(self.scalars[id(step)].at(index), "a coefficient")

    def __call__(self, index: Number) -> Any:
        try:
            return self.replayed(index)
        except AstragalError:
            if self._term is None:
                raise
        return self._term(index)  # a direct call sees some rational values that a graph does not, such as log(100, 10)

    def replayed(self, index: Number) -> Any:
        values: dict[int, Any] = {}
        for step in self.steps:
            if isinstance(step, Deferred):
                values[id(step)] = CALLS[step.name](*[values.get(id(a), a) for a in step.arguments])
            else:
                values[id(step)] = Number(self._scalar_at(step, index))
        return values.get(id(self.body), self.body)


def traced(term: Callable[[Any], Any], start: int | None) -> Summand | None:
    """Trace the term from `start` on, or over all integers. Return None if it branches on its index, or the like."""
    try:
        variable, body = called_once(term, -inf if start is None else Number(start), inf)
    except Exception:  # whatever it raises, it can still be called on each index
        return None
    summand = Summand(taken(body) if isinstance(body, Number) else body, term)
    if any(index_of(step) is not variable for step in summand.steps):
        return None
    try:
        for n in map(Number, range(start or 0, (start or 0) + _TRIED)):
            replayed, called = as_series(summand.replayed(n)), as_series(term(n))
            if replayed is None or called is None or first_term(replayed - called, _TRIED) is not None:
                return None
    except AstragalError:
        return None
    return summand
