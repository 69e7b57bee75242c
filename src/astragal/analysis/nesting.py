"""A sum, product or integral inside a function, which uses that function's variable."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from flint import arb, ctx, fmpq

from astragal.analysis.antiderivatives import from_nearby
from astragal.analysis.expansions.ring import Expansion
from astragal.analysis.function import CONTINUED, PARAMETER, Function, outer_variables
from astragal.analysis.held import held
from astragal.analysis.integration import INTEGRAL
from astragal.analysis.levels import is_an_index, require_few_levels, weight_of
from astragal.analysis.running import running_total
from astragal.analysis.summation import FINITE_SUM, is_empty
from astragal.base.errors import Undecided
from astragal.base.scope import working
from astragal.numbers import tape
from astragal.numbers.balls import NAN, Ball
from astragal.numbers.graph import arguments_of, is_constant, operation_of, variable_of
from astragal.numbers.number import Number, apply, inf, node, redone
from astragal.numbers.operation import Mode, Operation, Values
from astragal.numbers.standings import Graded, unnoted, weakest

_LEAST_BITS = 64  # to work at, however wide a parameter is
_SPARE_BITS = 2  # beyond those that the parameters have
_SOMEWHERE = fmpq(5, 13)  # of the way along an interval: no place where anything is likely to happen


class Running(NamedTuple):
    """A sum or an integral in which only the ends vary."""

    term: Function
    lower: Number
    upper: Number


class Nest(Graded):
    """An operation on functions, whose templates have a PARAMETER for each outer variable.

    If only its ends vary, `running` has its term, and the templates of those two ends. `levels` counts it and
    those inside it that use its variable.
    """

    def __init__(
        self, operation: Operation, templates: Sequence[Function], running: Sequence[Function], levels: int
    ) -> None:
        self.operation, self.templates, self.running, self.levels = operation, templates, running, levels

    @property
    def standing(self) -> str:
        return weakest([self.operation.standing, *(template.standing for template in self.templates)])


def nested(operation: Operation, variable: Number, bodies: Sequence[Number], running: Running | None = None) -> Number:
    """Return the operation on the functions with these bodies, as a function of the outer variables that they use."""
    outer = outer_variables(variable, *bodies)
    levels = weight_of(operation, variable, running is not None) + _levels_inside(bodies[0], variable)
    require_few_levels(levels, outer)
    templates = [_template(body, variable, outer) for body in bodies]
    course = [running.term, *(_template(end, variable, outer) for end in running[1:])] if running else []
    step = _COMPLEX_NESTED if operation.values is Values.COMPLEX else _NESTED
    return node(step, Nest(operation, templates, course, levels), *outer)


def _levels_inside(body: Number, variable: Number) -> int:
    steps = (step for step in tape.varying_under(body) if variable_of(step) is variable)
    return max((a.levels for step in steps for a in arguments_of(step) if isinstance(a, Nest)), default=0)


def inner_operations(function: Function) -> set[Operation]:
    """Return the kinds of sum, product and integral that stand directly inside."""
    return {a.operation for step in function.steps for a in arguments_of(step) if isinstance(a, Nest)}


def running_sum(variable: Number, body: Number, first: Number, last: Number) -> Running | None:
    return None if outer_variables(variable, body) else Running(_template(body, variable, []), first, last)


def _with_variables(body: Number, replacement: Callable[[Number], Number], make: Callable[..., Number]) -> Number:
    values: dict[int, Number] = {}
    for step in tape.varying_under(body):
        if variable_of(step) is step:
            values[id(step)] = replacement(step)
        else:
            values[id(step)] = make(operation_of(step), *(values.get(id(a), a) for a in arguments_of(step)))
    return values.get(id(body), body)


def _template(body: Number, variable: Number, outer: Sequence[Number]) -> Function:
    ends = (end if is_constant(end) else farthest for end, farthest in zip(arguments_of(variable), (-inf, inf)))
    own = node(tape.VARIABLE, *ends)
    stand_ins = {id(other): node(PARAMETER, own, place) for place, other in enumerate(outer)}
    return Function(_with_variables(body, lambda step: stand_ins.get(id(step), own), node))


def at_a_sample(x: Number) -> Number:
    """Return x at one value of each variable, to try which method works."""
    samples: dict[int, Number] = {}

    def sample(variable: Number) -> Number:
        if id(variable) not in samples:
            lower, upper = (_with_variables(end, sample, apply) for end in arguments_of(variable))
            samples[id(variable)] = somewhere_between(lower, upper, is_an_index(variable))
        return samples[id(variable)]

    return _with_variables(x, sample, apply)


def somewhere_between(lower: Number, upper: Number, is_whole: bool = False) -> Number:
    step = 1 if is_whole else 1 + _SOMEWHERE
    if lower.is_infinite:
        return Number(step) if upper.is_infinite else upper - step
    if upper.is_infinite:
        return lower + step
    return lower if is_whole else lower + (upper - lower) * _SOMEWHERE


def _bound(template: Function, balls: Sequence[Ball], values: Sequence[Number], useful_bits: int) -> Function:
    """Give each parameter its value. A complex ball stays a step, so that whatever uses it is checked to be analytic."""
    if not any(operation_of(step) is PARAMETER for step in template.steps):
        return template

    def replacement(step: Number) -> Number | None:
        if operation_of(step) is not PARAMETER:
            return step if variable_of(step) is step else None
        variable, place = arguments_of(step)
        if isinstance(balls[place], arb):
            return values[place]
        return node(CONTINUED, variable, (balls[place], values[place]))

    return Function(redone(template.body, template.steps, replacement), useful_bits)


def _on_balls(mode: Mode, nest: Nest, *balls: Ball) -> Ball:
    if mode is Mode.TAYLOR or (mode is Mode.COMPLEX and not all(isinstance(ball, arb) for ball in balls)):
        return NAN
    accuracy = min(max(ball.rel_accuracy_bits(), ball.rel_one_accuracy_bits(), 0) for ball in balls)
    if nest.operation.standing == "numerical" and (mode.is_smooth or accuracy < min(ctx.prec, _LEAST_BITS) // 2):
        return NAN
    values = list(map(held, balls))
    with working(min(ctx.prec, accuracy + _LEAST_BITS)), unnoted(), suppress(Undecided):
        bind = partial(_bound, balls=balls, values=values, useful_bits=accuracy + _SPARE_BITS)
        if nest.operation is FINITE_SUM and is_empty(*map(bind, nest.templates[1:])):
            return arb(0)  # its term need not exist
        if nest.running and nest.operation is INTEGRAL and (value := from_nearby(*map(bind, nest.running))).is_finite():
            return value
        return nest.operation.ball(Mode.REAL, *map(bind, nest.templates))
    return NAN


def _expanded(nest: Nest, *parameters: Expansion) -> Expansion | None:
    if not nest.running:
        return None
    term, lower, upper = nest.running
    return running_total(nest.operation, term, lower, upper, parameters)


_NESTED = Operation("nested", _on_balls, expanded=_expanded)
_COMPLEX_NESTED = Operation("complex nested", _on_balls, values=Values.COMPLEX)
