"""A function of the indices of a sum or a product of series, traced once, so that it can be read, and pickles."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from typing import Any

from astragal.analysis.function import called_once
from astragal.base.errors import AstragalError
from astragal.base.graphs import walk
from astragal.numbers.balls import NAN
from astragal.numbers.graph import arguments_of, operation_of, taken, variable_of
from astragal.numbers.number import Number, inf, node, redone
from astragal.numbers.operation import Operation
from astragal.numbers.tape import INDEX_OF_A_SERIES, steps_of
from astragal.series.composition import stretched
from astragal.series.deferred import CALLS, Deferred, deferred, index_of
from astragal.series.graph import has_z, terms
from astragal.series.series import Series, as_series, exact_rational
from astragal.series.z_operations import parts_of

_TRIED = 8  # terms, and coefficients of each, at which the trace must give what the function does
_MOST_PRODUCTS = 8

# One of several indices. They share a variable, the first argument, and the second is the place among them.
_INDEX = Operation("index", lambda mode, variable, place: NAN)


def place_of(step: Number) -> int | None:
    """Return which index the step is, or None if it is made from them."""
    if operation_of(step) is _INDEX:
        return arguments_of(step)[1]
    return 0 if variable_of(step) is step else None


class Summand:
    """A number or a series that depends on the indices, as the calls that make it."""

    def __init__(self, body: Any, term: Callable[..., Any] | None = None) -> None:
        self.body = body
        self._term = term  # a pickle does without

    def __reduce__(self) -> tuple[Any, ...]:
        return Summand, (self.body,)

    @cached_property
    def steps(self) -> list[Any]:
        """Whatever depends on an index, each after its arguments: a Number, or a Deferred."""

        def inputs(step: Any) -> list[Any]:
            return list(step.arguments) if isinstance(step, Deferred) else []

        return list(walk(self.body, inputs, lambda step: index_of(step) is None))

    @cached_property
    def scalars(self) -> dict[int, list[Number]]:
        """The steps of each number among the steps, by its id."""
        return {id(step): steps_of(step) for step in self.steps if isinstance(step, Number)}

    @cached_property
    def places(self) -> list[int]:
        """The indices on which it depends."""
        steps = [step for scalar in self.scalars.values() for step in scalar]
        if not steps:
            return []
        among_several = {arguments_of(step)[1] for step in steps if operation_of(step) is _INDEX}
        return sorted(among_several) or [0]

    def constants(self) -> Iterator[Series]:
        """Yield the series in it that depend on no index."""
        arguments = (a for step in self.steps if isinstance(step, Deferred) for a in step.arguments)
        return (a for a in [self.body, *arguments] if isinstance(a, Series) and not isinstance(a, Deferred))

    def with_constants(self, change: Callable[[Series], Series]) -> Summand:
        values = {id(constant): change(constant) for constant in self.constants()}
        for step in self.steps:
            if isinstance(step, Deferred):
                values[id(step)] = deferred(step.name, *(values.get(id(a), a) for a in step.arguments))
        return Summand(values.get(id(self.body), self.body))

    def multiplied_out(self) -> list[Product]:
        """Return products that add up to it. Only a sum with a Pochhammer symbol in it is taken apart."""
        products: list[Product] = []
        waiting: list[tuple[Product, list[tuple[Any, int]]]] = [([], [(self.body, 1)])]
        while waiting:
            found, left = waiting.pop()
            if not left:
                products.append(found)
                continue
            *others, (step, exponent) = left
            has_room = len(products) + len(waiting) < _MOST_PRODUCTS
            match (step.name, *step.arguments) if isinstance(step, Deferred) else None:
                case "product", a, b:
                    waiting.append((found, [*others, (a, exponent), (b, exponent)]))
                case "reciprocal", a:
                    waiting.append((found, [*others, (a, -exponent)]))
                case "power", a, int(n) if n:
                    waiting.append((found, [*others, (a, exponent * n)]))
                case "sum", a, b if exponent == 1 and has_room and _has_a_pochhammer_symbol(step):
                    waiting += [(found, [*others, (side, 1)]) for side in (a, b)]
                case _:
                    waiting.append(([*found, (Summand(step), exponent)], others))
        return products

    def __call__(self, *indices: Number) -> Any:
        try:
            return self.replayed(indices)
        except AstragalError:
            if self._term is None:
                raise
        # A direct call sees some rational values that a graph does not, such as log(100, 10).
        return self._term(*indices)

    def replayed(self, indices: Sequence[Number]) -> Any:
        def replacement(step: Number) -> Number | None:
            place = place_of(step)
            return None if place is None else indices[place]

        values: dict[int, Any] = {}
        for step in self.steps:
            if isinstance(step, Deferred):
                values[id(step)] = CALLS[step.name](*[values.get(id(a), a) for a in step.arguments])
            else:
                value = redone(step, self.scalars[id(step)], replacement)
                values[id(step)] = Number(exact_rational(value, "a coefficient"))
        return values.get(id(self.body), self.body)


Product = list[tuple[Summand, int]]  # factors, each with its exponent


def _has_a_pochhammer_symbol(body: Deferred) -> bool:
    return any(isinstance(step, Deferred) and step.name == "pochhammer" for step in Summand(body).steps)


def trace(function: Callable[..., Any], starts: Sequence[int | None]) -> Summand | None:
    """Call it on indices that run from their starts, or over all integers. Return None if it branches, or the like."""

    def call(variable: Number) -> Any:
        indices = [node(_INDEX, variable, place) for place in range(len(starts))] if len(starts) > 1 else [variable]
        token = INDEX_OF_A_SERIES.set(variable)
        try:
            return function(*indices)
        finally:
            INDEX_OF_A_SERIES.reset(token)

    lowest = starts[0] if len(starts) == 1 else None
    try:
        variable, body = called_once(call, -inf if lowest is None else Number(lowest), inf)
    except Exception:  # whatever it raises, it can still be called on each index
        return None
    summand = Summand(taken(body) if isinstance(body, Number) else body, function)
    return summand if all(index_of(step) is variable for step in summand.steps) else None


def traced(term: Callable[..., Any], starts: Sequence[int | None]) -> Summand | None:
    """As `trace`, but the trace must also give what the function does, at a few indices."""
    if (summand := trace(term, starts)) is None:
        return None
    reach = _TRIED if len(starts) == 1 else 3
    points = product(*(range(start or 0, (start or 0) + reach) for start in starts))
    for point in islice(sorted(points, key=sum), _TRIED + len(starts)):
        indices = list(map(Number, point))
        if _sample(summand.replayed, indices) != _sample(term, *indices):
            return None
    return summand


def _sample(function: Callable[..., Any], *arguments: Any) -> list[Any] | None:
    """Return the first few terms of the value, in a form to compare, or None if it has none."""
    try:
        if (series := as_series(function(*arguments))) is None:
            return None
        p = terms(stretched(series, series._root), _TRIED)
    except AstragalError:
        return None
    if p.is_zero():
        return []
    coefficients = list(map(parts_of, p.coeffs())) if has_z(series) else p.coeffs()
    return [series._shift, series._root, *coefficients]
