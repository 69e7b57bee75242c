"""What the form of a number in a traced term shows, throughout a region: its sign, and that it has a value."""

from typing import Any

from flint import fmpq_mpoly

from astragal.analysis import shapes
from astragal.numbers import arithmetic
from astragal.numbers.graph import arguments_of, is_constant, operation_of, rational_of, taken
from astragal.numbers.number import Number, inf
from astragal.numbers.tape import steps_of
from astragal.series.regions import (
    Polynomial,
    Region,
    Unknown,
    denominator_of,
    floor_of,
    is_not_negative,
    sign,
    univariate,
)
from astragal.series.summand import place_of

_ALWAYS_DEFINED = ("sum", "difference", "product", "negative", "abs", "floor", "max", "exp", "sin", "cos")
_MOST_DEGREE = 64


class Scalars:
    """Each answer holds throughout the region, or else the region is asked to split."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.zero = region[0].context().constant(0)

    def polynomial(self, x: Any) -> Polynomial | None:
        """Return x as a polynomial on the region, or None."""
        x = taken(Number(x))
        values: dict[int, Polynomial | None] = {}

        def value_of(y: Number) -> Polynomial | None:
            if not is_constant(y):
                return values[id(y)]
            rational = rational_of(y)
            return None if rational is None else self.zero + rational

        for step in steps_of(x):
            if (place := place_of(step)) is not None:
                values[id(step)] = self.region[place]
                continue
            parts = [value_of(a) for a in arguments_of(step) if isinstance(a, Number)]
            values[id(step)] = None if any(part is None for part in parts) else _step_polynomial(step, *parts)
        return value_of(x)

    def exactly(self, x: Any) -> Polynomial:
        if (p := self.polynomial(x)) is None:
            raise Unknown
        return p

    def floor(self, x: Any) -> Polynomial:
        """Return a polynomial that the number x is not below."""
        if (p := self.polynomial(x)) is not None:
            return p
        if (least := rational_of(self._bounds(x).lower)) is None:
            raise Unknown
        return self.zero + least

    def _bounds(self, x: Any) -> shapes.Bounds:
        if len(self.region) > 1:
            return shapes.bounds(Number(x))
        ray = univariate(self.region[0], 0)
        return shapes.bounds(Number(x), shapes.Bounds(*sorted([Number(ray[0]), inf if ray[1] > 0 else -inf])))

    def is_positive(self, x: Any) -> bool:
        p = self.polynomial(x)
        return self._bounds(x).lower > 0 if p is None else not is_not_negative(-p)

    def is_not_negative(self, x: Any) -> bool:
        p = self.polynomial(x)
        return self._bounds(x).lower >= 0 if p is None else is_not_negative(p)

    def is_whole(self, x: Any) -> bool:
        p = self.polynomial(x)
        return shapes.is_whole(x) if p is None else denominator_of(p) == 1

    def is_nonzero(self, x: Number) -> bool:
        operation, arguments = operation_of(x), arguments_of(x)
        match operation.name if operation else "":
            case "product":
                return all(map(self.is_nonzero, arguments))
            case "quotient" | "negative" | "abs" | "rational power" | "real power":
                return self.is_nonzero(arguments[0])
            case "gamma" | "exp":
                return True
            case "rising":
                return self.is_positive(arguments[0])
            case "binomial":
                return self.is_not_negative(arguments[1]) and self.is_not_negative(arguments[0] - arguments[1])
        p = self.polynomial(x)
        return self.is_positive(x) or self.is_positive(-x) if p is None else sign(p) != 0

    def has_value(self, x: Number) -> bool:
        return all(place_of(step) is not None or self._step_has_value(step) for step in steps_of(x))

    def _step_has_value(self, step: Number) -> bool:
        operation, arguments = operation_of(step), arguments_of(step)
        assert operation is not None
        if operation in (arithmetic.RATIONAL_POWER, arithmetic.REAL_POWER):
            base, exponent = map(Number, arguments)
            is_real = self.is_whole(exponent) or self.is_not_negative(base)
            if is_constant(exponent) and exponent >= 0:
                return is_real
            return is_real and (self.is_nonzero(base) or self.is_not_negative(exponent))
        match operation.name:
            case "quotient":
                return self.is_nonzero(arguments[1])
            case "gamma" | "ln":
                return self.is_positive(arguments[0])
            case "harmonic":
                return self.is_not_negative(arguments[0])
            case "binomial":
                return self.is_whole(arguments[1])
            case "rising":
                return self.is_whole(arguments[1]) and self.is_not_negative(arguments[1])
            case "kronecker":
                return all(map(self.is_whole, arguments))
        return operation.name in _ALWAYS_DEFINED


def _step_polynomial(step: Number, *parts: Any) -> Polynomial | None:
    """Within a region, signs and floors are known, so more steps are polynomials than elsewhere."""
    x, y = parts[0], parts[-1]
    match operation_of(step):
        case arithmetic.ABSOLUTE:
            return x if is_not_negative(x) else -x
        case arithmetic.LARGER:
            return x if is_not_negative(x - y) else y
        case arithmetic.FLOOR:
            return floor_of(x)
    return shapes.step_polynomial(step, parts, fmpq_mpoly.total_degree, _MOST_DEGREE)
