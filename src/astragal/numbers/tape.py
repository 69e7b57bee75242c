"""Evaluating the graph of a user's function, with a ball or a series in place of its variable."""

from collections.abc import Callable, Sequence
from typing import Any

from flint import acb, arb, ctx

from astragal.base.errors import InputError
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, hull
from astragal.numbers.complexes import Mirrored
from astragal.numbers.graph import Node, apply_to_balls, ball_at, nodes_under, refusal
from astragal.numbers.operation import Mode, Operation, real_only

_COMPARING_BITS = 128

# The two arguments are Numbers: the ends of the interval over which the variable ranges.
VARIABLE = Operation("variable", real_only(hull))

# One of the declared symbols of an identity. They share a variable, the first argument; then come a name and a kind.
SYMBOL = Operation("symbol", lambda mode, *arguments: NAN)


def steps_of(body: Node) -> list[Any]:
    """Return the nodes that depend on the variable, each after its arguments."""
    return list(nodes_under(body, lambda node: node._variable is None or node._variable is not body._variable))


def run(
    body: Node, steps: Sequence[Node], argument: Ball, mode: Mode, may_clip: Callable[[Any], bool] | None = None
) -> Ball:
    """Return the value of `body` at the working precision, or NaN if any step of it is not finite.

    A step that is not finite is tried again in RANGE mode, if `may_clip` proves that it is defined.
    """
    values: dict[int, Ball] = {}

    def ball_of(node: Node) -> Ball:
        return ball_at(node, ctx.prec) if node._variable is None else values[id(node)]

    def varies(node: Any) -> bool:
        return not isinstance(values.get(id(node), NAN), arb)

    for node in steps:
        if node._variable is node:
            values[id(node)] = argument
            continue
        if node._complex and mode is Mode.ANALYTIC:
            value = _mirrored(node, ball_of)
        else:  # between its jumps a floor is constant, and so is whatever is made from it
            value = apply_to_balls(node, ball_of, mode if any(map(varies, node._arguments)) else Mode.REAL)
        if value is NAN and may_clip is not None and may_clip(node):
            value = apply_to_balls(node, ball_of, Mode.RANGE)
        if value is NAN:
            return NAN
        values[id(node)] = value
    return ball_of(body)


def _mirrored(node: Node, ball_of: Callable[[Node], Ball]) -> Ball:
    """Return a complex step at the argument and at its conjugate, or NaN."""

    def value_of(x: Node) -> Ball:
        ball = ball_of(x)
        return ball.value if isinstance(ball, Mirrored) else ball

    def mirror_of(x: Node) -> Ball:
        ball = ball_of(x)
        if isinstance(ball, Mirrored):
            return ball.mirror
        return ball if x._variable is None or isinstance(ball, arb) else ball.conjugate()

    value = apply_to_balls(node, value_of, Mode.ANALYTIC)
    mirror = NAN if value is NAN else apply_to_balls(node, mirror_of, Mode.ANALYTIC)
    return NAN if mirror is NAN else Mirrored(acb(value), acb(mirror))


def range_of(body: Node) -> arb:
    """Enclose `body` over the whole interval of its variable. The ball is finite only if it is defined throughout."""
    if body._infinite:
        return NAN
    if body._variable is None:
        return ball_at(body, _COMPARING_BITS)
    with working(_COMPARING_BITS):
        lower, upper = map(range_of, body._variable._arguments)
        if not (lower.is_finite() and upper.is_finite()):
            return NAN
        return run(body, steps_of(body), hull(lower, upper), Mode.REAL)


def shared_variable(nodes: list[Node]) -> Node | None:
    variables = {id(node._variable): node._variable for node in nodes if node._variable is not None}
    if len(variables) > 1:
        error = InputError("an inner function cannot use the variable of an outer one")
        for variable in variables.values():
            refusal(variable, error)
        raise error
    return next(iter(variables.values()), None)
