"""A user's function, called once on a variable and kept as a graph."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from math import prod
from typing import Any

from flint import acb, arb, arb_series, ctx, fmpq

from astragal.base.errors import InputError
from astragal.base.scope import working
from astragal.numbers import tape
from astragal.numbers.balls import NAN, Ball, compose, constant_term, hull, integer_power
from astragal.numbers.graph import Node, Operation
from astragal.numbers.number import Number, Real, apply, describe, node


class Function:
    """The graph of f(x). Unlike a closure it pickles, and can be run on Taylor series and complex balls."""

    def __init__(self, body: Number) -> None:
        self.body = body
        self._standing = body.standing

    @cached_property
    def steps(self) -> list[Node]:
        return tape.steps_of(self.body)

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self.body,)

    def at(self, x: Real) -> Number:
        """Return f(x), exact wherever each step is."""
        values: dict[int, Number] = {}
        for step in self.steps:
            assert step._operation is not None
            arguments = [values.get(id(a), a) for a in step._arguments]
            values[id(step)] = Number(x) if step._variable is step else apply(step._operation, *arguments)
        return values.get(id(self.body), self.body)

    def on(self, x: Ball) -> Ball:
        return tape.run(self.body, self.steps, x)

    def taylor(self, x: arb, length: int) -> list[arb]:
        """Enclose f(ξ), f′(ξ), f″(ξ)/2, … for every ξ in the ball. All are NaN unless f is smooth there."""
        with working(ctx.prec, length):
            value = self.on(arb_series([x, 1]) if length > 1 else x)
        if isinstance(value, arb_series):
            return [value[k] for k in range(length)]
        return [value] + [NAN if value is NAN else arb(0)] * (length - 1)

    def over(self, lower: fmpq, upper: fmpq) -> tuple[arb, arb, arb]:
        """Enclose f, f′ and f″/2 on a box, each by the better of direct evaluation and Taylor's theorem."""
        box, middle = hull(lower, upper), arb((lower + upper) / 2)
        value, slope, bend, jerk = self.taylor(box, 4)
        if not value.is_finite():
            with working(ctx.prec, 1):
                return constant_term(self.on(arb_series([box]))), NAN, NAN
        step, (f0, f1, f2) = box - middle, self.taylor(middle, 3)
        bend = _tighter(bend, f2 + 3 * jerk * step)
        slope = _tighter(slope, f1 + 2 * bend * step)
        return _tighter(value, f0 + f1 * step + bend * integer_power(step, 2)), slope, bend


def _tighter(x: arb, y: arb) -> arb:
    return x.intersection(y) if y.is_finite() else x


def trace(f: Callable[[Number], Real], lower: Number, upper: Number, place: Callable[..., Number] = Number) -> Function:
    """Call f once, on place(x) for a variable x that ranges from `lower` to `upper`."""
    if hasattr(f, "free_symbols"):
        f = partial(_at_its_symbol, f)
    if not callable(f):
        raise InputError(f"expected a function, such as lambda x: x^2, not {describe(f)}")
    variable = node(tape.VARIABLE, lower, upper)
    body = Number(f(place(variable)))
    tape.shared_variable([variable, body])
    return Function(body)


def _at_its_symbol(formula: Any, x: Number) -> Number:
    if len(formula.free_symbols) > 1:
        raise InputError("the formula has more than one symbol; substitute for the others first")
    return substitute(formula, **{str(symbol): x for symbol in formula.free_symbols})


def substitute(formula: Any, **values: Any) -> Any:
    """A sympy formula made of arithmetic and powers, at these values of its symbols: numbers, or series.

    >>> from sympy import Symbol
    >>> substitute(1 / (1 + Symbol("p") ** 2), p=0.5)
    4/5 (exact)
    """
    if not hasattr(formula, "free_symbols") or formula.is_Rational:
        return Number(formula)
    if formula.is_Symbol:
        if (value := values.get(str(formula))) is None:
            raise InputError(f"give a value for {formula}")
        return value if hasattr(value, "_shift") else Number(value)
    if not (formula.is_Add or formula.is_Mul or formula.is_Pow):
        raise InputError(f"only arithmetic and powers can be substituted into, not {type(formula).__name__}")
    parts = [substitute(argument, **values) for argument in formula.args]
    return sum(parts) if formula.is_Add else prod(parts) if formula.is_Mul else parts[0] ** parts[1]


class Interval:
    """A closed interval, with a coordinate in which its ends are rational: itself, or else 0 to 1."""

    def __init__(self, lower: Real, upper: Real) -> None:
        self.lower, self.upper = Number(lower), Number(upper)
        for end in (self.lower, self.upper):
            if end._infinite or end._variable is not None:
                raise InputError(f"an end of the interval must be a finite constant, not {describe(end)}")
        if not self.lower < self.upper:
            raise InputError("the interval must run from a lower end to a higher one")
        start, stop = self.lower._rational, self.upper._rational
        self.is_rational = start is not None and stop is not None
        self.start, self.stop = (fmpq(0), fmpq(1)) if start is None or stop is None else (start, stop)

    def point(self, coordinate: Real) -> Number:
        t = Number(coordinate)
        if self.is_rational:
            return t
        if t._rational in (0, 1):
            return self.upper if t else self.lower
        return self.lower + (self.upper - self.lower) * t

    def trace(self, f: Callable[[Number], Real]) -> Function:
        return trace(f, Number(self.start), Number(self.stop), self.point)


def _derivative(function: Function, x: Ball) -> Ball:
    if isinstance(x, acb):
        return NAN
    length = ctx.cap if isinstance(x, arb_series) else 1
    slopes = [(k + 1) * c for k, c in enumerate(function.taylor(constant_term(x), length + 1)[1:])]
    return compose(slopes, x) if isinstance(x, arb_series) else slopes[0]


_DERIVATIVE = Operation(_derivative)


def derivative(f: Callable[[Number], Real], x: Real) -> Number:
    """The derivative of f at x, enclosed. f must be smooth around x.

    >>> derivative(lambda x: 1 / (1 + x**2), 2).digits(5)
    '-0.16000'
    """
    point, margin = Number(x), fmpq(1, 2**100)  # a branch must go one way on both sides of x
    return apply(_DERIVATIVE, trace(f, point - margin, point + margin), point)
