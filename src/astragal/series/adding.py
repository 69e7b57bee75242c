"""Adding up the terms of a sum over its indices, one index inside another.

A factor of the term that depends only on the outer indices multiplies the inner sum as a whole.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import groupby
from math import prod
from operator import mul
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from astragal.base.errors import DomainError, InputError, located
from astragal.base.progress import track
from astragal.numbers import arithmetic
from astragal.numbers.graph import arguments_of, is_constant, operation_of
from astragal.numbers.number import Number
from astragal.numbers.tape import steps_of
from astragal.series.composition import stretched
from astragal.series.domains import Domain, Indices, Point, place_name, term_at
from astragal.series.factored import Factors, plain
from astragal.series.graph import terms
from astragal.series.polynomials import WITH_Z, Poly, polynomial, sparse, times
from astragal.series.regions import Polynomial, at_origin
from astragal.series.scalars import Scalars
from astragal.series.series import Series, exact_rational
from astragal.series.summand import Product, Summand, place_of
from astragal.series.telescoping import Addend, telescoped

_LOOK_AHEAD = 8  # assumed terms past the last that is needed are checked too, to catch a fault early
_RING_OPERATIONS = (arithmetic.SUM, arithmetic.DIFFERENCE, arithmetic.NEGATIVE, arithmetic.PRODUCT)


class _Shifted(NamedTuple):
    """q^low·terms."""

    low: fmpq
    terms: Poly


class _Remembered:
    """A function of the indices, which is computed once for each value of the polynomials that it is made from."""

    def __init__(self, value: Callable[[Indices], Any], factors: list[Summand], count: int) -> None:
        self._value = value
        self._values: dict[Any, Any] = {}
        self._places = sorted({place for factor in factors for place in factor.places})
        self._polynomials = [p for factor in factors for p in _polynomials_in(factor, count)]

    def __call__(self, indices: Indices) -> Any:
        if len(self._places) > 1:
            key: Any = tuple([str(p(*indices)) for p in self._polynomials])
        else:
            key = indices[self._places[0]] if self._places else None
        if key not in self._values:
            self._values[key] = self._value(indices)
        return self._values[key]


def _polynomials_in(factor: Summand, count: int) -> list[Polynomial]:
    """Return the largest sums and products of the indices in it."""
    reader = Scalars(fmpq_mpoly_ctx.get(("u", count)).gens())
    found, waiting = [], [step for step in factor.steps if isinstance(step, Number)]
    while waiting:
        x = waiting.pop()
        is_plain = all(place_of(step) is not None or operation_of(step) in _RING_OPERATIONS for step in steps_of(x))
        if is_plain and (p := reader.polynomial(x)) is not None:
            found.append(p)
        else:
            waiting += [a for a in arguments_of(x) if isinstance(a, Number) and not is_constant(a)]
    return found


class _Level(NamedTuple):
    """The factors whose last index is the same."""

    scale: Callable[[Indices], fmpq] | None
    series: Callable[[Indices], Series] | None
    recurs: bool = False  # does each series come up again for other outer indices?


def _untraced_levels(domain: Domain, term: Any) -> list[_Level]:
    def series_at(indices: Indices) -> Series:
        return stretched(term_at(term, indices, is_assumed=True), domain.root)

    return [*[_Level(None, None)] * len(domain.starts), _Level(None, None if term is None else series_at)]


def _levels(domain: Domain, product: Product) -> list[_Level]:
    """Return the factors that depend on no index, and then those of each index."""
    count, root = len(domain.starts), domain.root

    def product_of(factors: list[tuple[Summand, int]], value: Callable[[Any, Indices], Any]) -> Any:
        def at(indices: Indices) -> Any:
            with located(place_name(indices)):
                return reduce(mul, (_raised(value(factor, indices), exponent) for factor, exponent in factors))

        return _Remembered(at, [factor for factor, _ in factors], count) if factors else None

    def number_at(factor: Summand, indices: Indices) -> fmpq:
        return exact_rational(factor(*map(Number, indices)), "a coefficient")

    def series_at(factor: Summand, indices: Indices) -> Series:
        return stretched(factor(*map(Number, indices)), root)

    levels = []
    for place in range(-1, count):
        own = [(factor, exponent) for factor, exponent in product if max(factor.places, default=-1) == place]
        series = [(factor, exponent) for factor, exponent in own if isinstance(factor.body, Series)]
        numbers = [(factor, exponent) for factor, exponent in own if not isinstance(factor.body, Series)]
        recurs = place > 0 and bool(series) and all(factor.places == [place] for factor, _ in series)
        levels.append(_Level(product_of(numbers, number_at), product_of(series, series_at), recurs))
    return levels


def _raised(value: Any, exponent: int) -> Any:
    return value if exponent == 1 else value**exponent


def sum_terms(n: int, modulus: int, domain: Domain, term: Any) -> Poly:
    try:
        return _sum_terms(n, modulus, domain, term)
    except DomainError:
        if modulus in (0, WITH_Z):
            raise
        return polynomial(_sum_terms(n, 0, domain, term), modulus)  # a term's denominator may cancel in the sum


def _sum_terms(n: int, modulus: int, domain: Domain, term: Any) -> Poly:
    """All powers of q from here on count in steps of 1/root."""
    first = domain.least * domain.root
    points = domain.points((first + n) / domain.root)
    if domain.term is None and term is not None and len(domain.starts) == 1:
        _look_ahead(domain, term, points)
    if domain.term is None:
        ways = [_untraced_levels(domain, term)]
    else:
        ways = [_levels(domain, product) for product in domain.term.multiplied_out()]
    total = polynomial([], modulus)
    for levels in ways:
        if not any(level.series for level in levels):
            total += _of_numbers(levels, points, first, domain.root, n, modulus)
        elif part := _Adder(levels, domain.root, modulus).sum(points, -1, first + n):
            gap = _whole(part.low - first, points[0][0])  # what lies below the first power cancels
            total += part.terms.left_shift(gap) if gap >= 0 else part.terms.right_shift(-gap)
    return total


def _of_numbers(levels: list[_Level], points: list[Point], first: fmpq, root: int, n: int, modulus: int) -> Poly:
    scales = [level.scale for level in levels if level.scale]
    coefficients: dict[int, Any] = {}
    for indices, exponent in points:
        if 0 <= (place := _whole(exponent * root - first, indices)) < n:
            coefficients[place] = coefficients.get(place, 0) + prod([scale(indices) for scale in scales])
    return sparse(coefficients, modulus)


def _look_ahead(domain: Domain, term: Any, points: list[Point]) -> None:
    used = [index for (index,), _ in points]
    for (ray,) in (piece.region for piece in domain.pieces):
        if direction := int(ray[(1,)]):
            last = max(direction * index for index in [int(at_origin(ray)) - direction, *used])
            for k in range(1, _LOOK_AHEAD + 1):
                term_at(term, (direction * (last + k),), is_assumed=True)


class _Part(NamedTuple):
    """q^power·scale·series·rest, where either of the last two may be None for 1."""

    power: Any
    scale: fmpq | int
    series: Series | None
    rest: Poly | None


class _Adder:
    def __init__(self, levels: list[_Level], root: int, modulus: int) -> None:
        self._levels, self._root, self._modulus = levels, root, modulus
        self._inner_sums: dict[Any, tuple[list[_Part], int, Poly]] = {}

    def sum(self, points: list[Point], place: int, order: fmpq) -> _Shifted | None:
        """Return, below q^order, the sum over this index and the later ones. The points agree in the earlier ones."""
        level, is_last = self._levels[place + 1], place + 2 == len(self._levels)
        groups = [list(group) for _, group in groupby(points, lambda point: point[0][: place + 1])]
        parts = []
        for group in track(groups, "summing terms") if place == 0 else groups:
            indices, exponent = group[0]
            scale = level.scale(indices) if level.scale else 1
            series = level.series(indices) if level.series and scale else None
            if not scale or (series is not None and series._length == 0):
                continue
            shift = 0 if series is None else series._shift
            inner = _Shifted(exponent * self._root, None) if is_last else self.sum(group, place + 1, order - shift)
            if inner and inner.low + shift < order:
                parts.append(_Part(inner.low + shift, scale, series, inner.terms))
        if not parts:
            return None
        low = min(part.power for part in parts)
        parts = [_Part(_whole(part.power - low, indices), *part[1:]) for part in parts]
        n = int((order - low).ceil())
        is_innermost = is_last and place > 0
        return _Shifted(low, self._added_again(parts, n, level.recurs) if is_innermost else self._added(parts, n))

    def _added_again(self, parts: list[_Part], n: int, are_kept: bool) -> Poly:
        """An innermost sum often differs from an earlier one only by a power of q, and in where it is cut off."""
        key = tuple(sorted(map(_identity, parts), key=lambda identity: identity[0])[:2])
        earlier, length, total = self._inner_sums.get(key, ([], 0, None))
        if length >= n and [_identity(part) for part in earlier if part.power < n] == list(map(_identity, parts)):
            return total.truncate(n)
        total = self._added(parts, n, are_kept)
        self._inner_sums[key] = parts, n, total
        return total

    def _added(self, parts: list[_Part], n: int, are_kept: bool = False) -> Poly:
        """If the series `are_kept`, their terms are computed once. Otherwise neighbours are divided by each other."""
        modulus = self._modulus
        total = polynomial([], modulus)
        addends: list[Addend] = []
        numbers: dict[int, Any] = {}
        for offset, scale, series, rest in parts:
            length = n - offset
            if series is None and rest is None:
                numbers[offset] = numbers.get(offset, 0) + scale
                continue
            is_divided = series is not None and modulus != WITH_Z and not are_kept
            if series is not None and is_divided and (factors := _factors_below(series, length)) is not None:
                if rest is None and (few := factors.sparse(length)) is not None:
                    for place, c in few.items():
                        numbers[offset + place] = numbers.get(offset + place, 0) + scale * c
                else:
                    addends.append(Addend(offset, factors if scale == 1 else factors * Factors(fmpq(scale)), rest))
                continue
            value: Poly = rest if series is None else terms(series, length, modulus)
            if series is not None and rest is not None:
                value = times(value, rest, length)
            if scale != 1:
                value = times(value, polynomial([scale], modulus), length)
            total += value.left_shift(offset)
        if numbers:
            total += sparse(numbers, modulus)
        return total + telescoped(addends, n, modulus) if addends else total


def _identity(part: _Part) -> tuple[int, Any, int]:
    return part.power, plain(part.scale), id(part.series)


def _whole(offset: fmpq, indices: Indices) -> int:
    if offset.q != 1:
        raise InputError(f"{place_name(indices)}: the term has a fractional power of q; move that into the exponent")
    return int(offset)


def _factors_below(series: Series, n: int, depth: int = 16) -> Factors | None:
    """Return binomials whose product has the same first n terms, if the series is plainly a product of such."""
    if series._factors is not None or not depth:
        return series._factors
    name, arguments = series._operation.name, series._arguments
    if name == "pochhammer":
        (c, k), (b, step) = arguments
        return Factors.geometric(c, int(k), b, int(step), max(-((int(k) - n) // int(step)), 0))
    inputs = [_factors_below(a, n, depth - 1) for a in arguments if isinstance(a, Series)]
    match name, inputs:
        case "multiplied", [Factors() as a, Factors() as b]:
            return a * b
        case "inverted", [Factors() as a]:
            return a**-1
        case "raised", [Factors() as a]:
            return a ** arguments[1]
    return None
