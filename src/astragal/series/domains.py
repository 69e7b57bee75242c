"""The indices of a sum of series, cut into pieces on each of which its terms are proved to tend to zero."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from math import lcm
from typing import Any

from flint import fmpq

from astragal.base.errors import InputError, located
from astragal.base.limits import SUM_POINTS
from astragal.numbers.number import Number, describe
from astragal.numbers.standings import note
from astragal.series import regions
from astragal.series.graph import modulus_of
from astragal.series.leading import first_term, normalised
from astragal.series.nodes import is_pole
from astragal.series.orders import ZERO, Order, Orders
from astragal.series.regions import Polynomial, Region, Unknown, at_origin, univariate
from astragal.series.series import Series, as_series, exact_exponent
from astragal.series.summand import Summand

Indices = tuple[int, ...]
Point = tuple[Indices, fmpq]  # with the exponent there

_EARLY = 8  # terms of a single sum are taken one by one, since the form of the rest may show more


class Divergent(InputError):
    """The powers of q in a sum do not tend to +∞."""


def place_name(indices: Indices) -> str:
    return f"at n = {indices[0]}" if len(indices) == 1 else f"at the indices {indices}"


def term_at(term: Callable[..., Any] | None, indices: Indices, is_assumed: bool = False) -> Series:
    """An assumed term may have no negative power of q."""
    with located(place_name(indices)):
        value = 1 if term is None else term(*map(Number, indices))  # Numbers, so that 1/n stays exact in Python
        if (series := as_series(value)) is None or modulus_of(series):
            raise InputError(f"a term must be a series with rational coefficients, not {describe(value)}")
        if is_pole(series):
            series.valuation()  # says what is wrong
        note(series._standing)
        if is_assumed and series._shift < 0 and series._length != 0:
            if first_term(series, int((-series._shift * series._root).ceil())) is not None:
                raise InputError("the term has a negative power of q; move that into the exponent")
            series = series._dropping(int((-series._shift).ceil())) if series._root == 1 else normalised(series)
        return series


def first_regions(starts: tuple[int | None, ...]) -> list[Region]:
    found = regions.orthants(starts)
    if len(starts) > 1:
        return found
    return [regions.changed(ray, change) for ray in found for change in regions.peeled(ray[0], 0, _EARLY).changes]


def point_of(region: Region) -> Indices | None:
    if not all(index.is_constant() for index in region):
        return None
    return tuple(int(at_origin(index)) for index in region)


@dataclass(frozen=True)
class Piece:
    region: Region
    exponent: Polynomial
    least: Polynomial  # q^exponent times the term has no lower power
    bounds: list[Polynomial]  # on that, as regions.lower_bounds gives them
    root: int

    def points(self, order: fmpq) -> Iterator[Point]:
        """Yield the points at which `least` is below the order."""
        if (point := point_of(self.region)) is None:
            yield from self._points(order, regions.variables_of(*self.region), {})
        elif at_origin(self.least) < order:
            yield point, at_origin(self.exponent)

    def low_value(self) -> fmpq:
        """Return `least` at a point where it is low, so that few points are lower."""
        point: dict[Any, Any] = {}
        for i, bound in zip(regions.variables_of(*self.region), self.bounds):
            point[i] = regions.lowest_place(univariate(bound.subs(point), i))
        return at_origin(self.least.subs(point))

    def _points(self, order: fmpq, variables: list[int], earlier: dict[Any, Any]) -> Iterator[Point]:
        i = variables[len(earlier)]
        values = regions.below(univariate(self.bounds[len(earlier)].subs(earlier), i), order)
        if i != variables[-1]:
            for value in values:
                yield from self._points(order, variables, earlier | {i: value})
            return
        exponent = univariate(self.exponent.subs(earlier), i)
        lines = [univariate(index.subs(earlier), i) for index in self.region]
        starts_and_steps = [(int(line[0]), int(line[1])) for line in lines]
        for value in values:
            yield tuple([start + step * value for start, step in starts_and_steps]), exponent(value)


class Domain:
    """Each index runs from its start, or over all integers if that is None, wherever no constraint is negative.

    Without a traced `term`, the exponent alone must grow.
    """

    def __init__(
        self, exponent: Summand, starts: tuple[int | None, ...], constraints: list[Summand], term: Summand | None
    ) -> None:
        self.exponent, self.starts, self.constraints, self.term = exponent, starts, constraints, term

    def __reduce__(self) -> tuple[Any, ...]:
        return Domain, (self.exponent, self.starts, self.constraints, self.term)

    @cached_property
    def pieces(self) -> list[Piece]:
        """Raise Unknown if the forms do not show that the sum converges."""
        return [piece for piece in regions.on_each(first_regions(self.starts), self._piece) if piece]

    @cached_property
    def root(self) -> int:
        """The powers of q in the sum differ by multiples of 1/root."""
        first = at_origin(self.pieces[0].least)
        return lcm(*(lcm(piece.root, regions.denominator_of(piece.least - first)) for piece in self.pieces))

    @cached_property
    def least(self) -> fmpq:
        """No term has a lower power of q."""
        least = min(piece.low_value() for piece in self.pieces)
        for piece in self.pieces:
            by_least = replace(piece, exponent=piece.least)
            least = min([least, *(value for _, value in _counted(by_least.points(least)))])
        return least

    def points(self, order: fmpq) -> list[Point]:
        """Return, in order, all points whose terms may have a power of q below q^order."""
        return sorted(_counted(point for piece in self.pieces for point in piece.points(order)))

    def _piece(self, region: Region) -> Piece | None:
        reader = Orders(region)
        if not all(regions.is_not_negative(reader.exactly(constraint.body)) for constraint in self.constraints):
            return None
        if (exponent := reader.polynomial(self.exponent.body)) is None:
            raise InputError("the exponent must be a polynomial in the indices, such as lambda n: n*(n + 1)/2")
        for coefficient in exponent.coeffs():
            exact_exponent(coefficient, "the exponent")
        if (point := point_of(region)) is not None:
            series = term_at(self.term, point)
            return None if series._length == 0 else Piece(region, exponent, exponent + series._shift, [], series._root)
        order = Order(reader.zero, True, True) if self.term is None else reader.of_term(self.term)
        if order is ZERO:
            return None
        least = exponent + order.least
        try:
            bounds = regions.lower_bounds(least, regions.variables_of(*region))
        except ArithmeticError:
            if not order.leads:
                raise Unknown from None
            raise Divergent(
                "the powers of q in the terms must tend to +∞, or infinitely many would reach one coefficient"
            ) from None
        return Piece(region, exponent, least, bounds, reader.root)


def _counted(points: Iterator[Point]) -> Iterator[Point]:
    for count, point in enumerate(points):
        if count >= SUM_POINTS.most:
            SUM_POINTS.require(count + 1)
        yield point


def is_a_product(factor: Summand, start: int, exponent: Summand, check: Callable[[int], Any]) -> bool:
    """Is every factor proved to be 1 + O(q^exponent)? `check` is called on those that their form does not cover."""

    def holds(region: Region) -> bool:
        if (point := point_of(region)) is not None:
            check(point[0])
            return True
        reader = Orders(region)
        order = reader.of_term(factor)
        return reader.is_near_one(order, reader.exactly(exponent.body))

    with suppress(Unknown):
        return all(regions.on_each(first_regions((start,)), holds))
    return False
