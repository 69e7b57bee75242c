"""A user's function, called once on a variable and kept as a graph."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from flint import arb, arb_series, ctx, fmpq

from astragal.analysis import cauchy
from astragal.analysis.divisors import bounded_quotient
from astragal.base.errors import DomainError, InputError
from astragal.base.scope import working
from astragal.functions.formulas import substitute
from astragal.functions.table import rules_of
from astragal.numbers import tape
from astragal.numbers.balls import NAN, Ball, compose, constant_term, stopping_bits
from astragal.numbers.complexes import Mirrored
from astragal.numbers.graph import (
    arguments_of,
    is_complex,
    is_constant,
    nodes_under,
    operation_of,
    rational_of,
    refusal_of,
    require_real,
    standing_of,
    taken,
    variable_of,
)
from astragal.numbers.literals import is_formula
from astragal.numbers.number import Number, Real, apply, describe, node, redone
from astragal.numbers.operation import Mode, Operation
from astragal.numbers.pairs import by_parts
from astragal.numbers.standings import Graded, keeps_standing

_MARGIN = fmpq(1, 2**100)  # on both sides of a point, within which a branch must go one way for a derivative


# What an outer variable is inside a function of an inner one. The first argument of each is the inner variable.
PARAMETER = Operation("parameter", lambda mode, x, place: NAN)  # until it is given a value
CONTINUED = Operation(  # a complex ball around a real value, and the same as a Number
    "continued parameter",
    lambda mode, x, value: value[0],
    standing="given",
    expanded=lambda x, value: x.end.constant(value[1]),
)


class Function(Graded):
    """The graph of f(x). Unlike a closure it pickles, and can be run on Taylor series and complex balls."""

    def __init__(self, body: Number, useful_bits: int | None = None) -> None:
        self.body = body
        self.useful_bits = useful_bits  # of a value, if its parameters are balls
        self.defined_steps: dict[int, bool] = {}  # what ranges.py has found out, by the id of the step

    @property
    def standing(self) -> str:
        return standing_of(self.body)

    @cached_property
    def steps(self) -> list[Number]:
        return tape.steps_of(self.body)

    @cached_property
    def has_series(self) -> bool:
        return all(map(_has_a_rule_for_series, self.steps))

    @cached_property
    def is_continued(self) -> bool:
        """Has it a parameter off the real axis? Then a finite value must show that it is analytic in that."""
        return any(operation_of(step) is CONTINUED for step in self.steps)

    @cached_property
    def is_dear(self) -> bool:
        """Has it a function inside it?"""
        return any(isinstance(argument, Graded) for step in self.steps for argument in arguments_of(step))

    def goal(self) -> int:
        """Return the bits to which a sum or an integral of it is worth finding."""
        return min(stopping_bits(), self.useful_bits or ctx.prec)

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self.body,)

    def part(self, body: Number) -> Function:
        """Return a function that is made from this one's steps."""
        other = Function(body)
        other.defined_steps = self.defined_steps
        return other

    def at(self, x: Real) -> Number:
        """Return f(x), exact wherever each step is."""
        point = Number(x)
        return redone(self.body, self.steps, lambda step: point if variable_of(step) is step else None)

    def on(self, x: Ball, mode: Mode = Mode.REAL) -> Ball:
        return tape.run(self.body, self.steps, x, mode)

    def analytic(self, x: Ball) -> Ball:
        """Return a ball that is finite only if f is analytic there, in its variable and its parameters."""
        try:
            value = tape.run(self.body, self.steps, x, Mode.ANALYTIC, bounded_quotient)
        except DomainError:  # off the axis, that only means that this ball will not do
            return NAN
        return value.value if isinstance(value, Mirrored) else value

    def on_each(self, points: list[arb]) -> list[Ball] | None:
        """Return the values at real points, or None unless all are finite."""
        if not self.is_continued:
            return tape.run_on_each(self.body, self.steps, points)
        values = list(map(self.analytic, points))
        return values if all(value.is_finite() for value in values) else None

    def taylor(self, x: arb, length: int) -> list[arb]:
        """Enclose f(ξ), f′(ξ), f″(ξ)/2, … for every ξ in the ball. All are NaN unless f is smooth there."""
        if length == 1:
            return [self.on(x)]
        if not self.has_series:
            if not self.on(x).is_finite():
                return [NAN] * length
            return cauchy.taylor(partial(self.on, mode=Mode.ANALYTIC), x, length)
        with working(ctx.prec, length):
            value = self.on(arb_series([x, 1]), Mode.TAYLOR)
        if isinstance(value, arb_series):
            return [value[k] for k in range(length)]
        return [NAN] * length if value is NAN else [value] + [arb(0)] * (length - 1)


def _has_a_rule_for_series(step: Number) -> bool:
    if is_complex(step):
        return False
    rules = rules_of(operation_of(step))
    if rules is None:
        return not any(isinstance(a, Graded) and not isinstance(a, Function) for a in arguments_of(step))
    return rules.has_series and (not rules.parameters or all(map(is_constant, arguments_of(step)[:-1])))


def called_once(f: Callable[[Number], Any], lower: Number, upper: Number) -> tuple[Number, Any]:
    """Call f on a variable that ranges from `lower` to `upper`. Return the variable, and what f made of it."""
    variable = node(tape.VARIABLE, lower, upper)
    result = f(variable)
    if (error := refusal_of(variable)) is not None:
        raise error  # f caught it and went on, perhaps along a branch that no number would take
    return variable, result


def trace(f: Callable[[Number], Real], lower: Number, upper: Number, is_whole: bool = False) -> Function:
    """Return the graph of f(x), for x from `lower` to `upper`. It may use no other variable."""
    variable, body = open_trace(f, lower, upper, is_whole)
    if outer := outer_variables(variable, body):
        raise tape.refusal_of_nesting([variable, *outer])
    return Function(body)


def open_trace(
    f: Callable[[Number], Real], lower: Number, upper: Number, is_whole: bool = False
) -> tuple[Number, Number]:
    """Return a variable and f at it, which may also use the variables of outer functions."""

    def call(x: Number) -> Real:
        tape.allow_nesting(x, is_whole)
        return as_callable(f)(x)

    variable, result = called_once(call, lower, upper)
    body = taken(Number(result))
    tape.shared_variable([variable, body])
    return variable, body


def outer_variables(variable: Number | None, *bodies: Number) -> list[Number]:
    steps = (step for body in bodies for step in tape.varying_under(body))
    return list({id(step): step for step in steps if variable_of(step) is step and step is not variable}.values())


def as_callable(f: Any) -> Callable[[Number], Real]:
    """A sympy formula in one symbol serves as a function."""
    if is_formula(f):
        return partial(_at_its_symbol, f)
    if not callable(f):
        raise InputError(f"expected a function, such as lambda x: x^2, not {describe(f)}")
    return f


def _at_its_symbol(formula: Any, x: Number) -> Number:
    if len(formula.free_symbols) > 1:
        raise InputError("the formula has more than one symbol; substitute for the others first")
    return substitute(formula, **{str(symbol): x for symbol in formula.free_symbols})


class Interval:
    """A closed interval, with a coordinate in which its ends are rational: itself, or else 0 to 1."""

    def __init__(self, lower: Real, upper: Real) -> None:
        self.lower = taken(Number(lower))
        self.upper = taken(Number(upper))
        for end in (self.lower, self.upper):
            require_real(end, "an interval")
            if end.is_infinite or not is_constant(end):
                raise InputError(f"an end of the interval must be a finite constant, not {describe(end)}")
        if not self.lower < self.upper:
            raise InputError("the interval must run from a lower end to a higher one")
        start, stop = rational_of(self.lower), rational_of(self.upper)
        self.is_rational = start is not None and stop is not None
        self.start, self.stop = (fmpq(0), fmpq(1)) if start is None or stop is None else (start, stop)

    def point(self, coordinate: Real) -> Number:
        t = Number(coordinate)
        if self.is_rational:
            return t
        if rational_of(t) in (0, 1):
            return self.upper if t else self.lower
        return self.lower + (self.upper - self.lower) * t

    def trace(self, f: Callable[[Number], Real]) -> Function:
        function = trace(lambda t: as_callable(f)(self.point(t)), Number(self.start), Number(self.stop))
        require_real(function.body, "a search for roots or extrema")
        return function


def _derivative(mode: Mode, function: Function, x: Ball) -> Ball:
    if mode is Mode.ANALYTIC:
        return NAN
    length = ctx.cap if mode is Mode.TAYLOR else 1
    coefficients = function.taylor(constant_term(x), length + 1)
    slopes = [k * c for k, c in enumerate(coefficients[1:], 1)]
    return compose(slopes, x) if mode is Mode.TAYLOR else slopes[0]


_DERIVATIVE = Operation("derivative", _derivative)


@keeps_standing
def derivative(f: Callable[[Number], Real], x: Real) -> Number:
    """The derivative of f at x, enclosed. f must be smooth around x, which is real.

    >>> derivative(lambda x: 1 / (1 + x**2), 2).digits(5)
    '-0.16000'
    """
    point = taken(Number(x))
    require_real(point, "the point of a derivative")
    function = trace(f, point - _MARGIN, point + _MARGIN)
    return by_parts(function.body, lambda part: apply(_DERIVATIVE, Function(part), point))


def is_a_closed_form(x: Number) -> bool:
    """Is x built without a function of a variable, so that many more digits cost little?"""
    return not any(isinstance(argument, Function) for step in nodes_under(x) for argument in arguments_of(step))
