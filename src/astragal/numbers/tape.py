"""Evaluating the graph of a user's function, with a ball or a series in place of its variable."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from itertools import count, repeat
from typing import Any

from flint import acb, arb, ctx

from astragal.base.errors import InputError
from astragal.base.graphs import walk
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, hull
from astragal.numbers.complexes import Mirrored
from astragal.numbers.graph import Nesting, Node, apply_to_balls, ball_at, nodes_under, refusal
from astragal.numbers.operation import Mode, Operation, real_only

_COMPARING_BITS = 128
_RANKS = count()

# The two arguments are Numbers: the ends of the interval over which the variable ranges.
VARIABLE = Operation("variable", real_only(hull))

# One of the declared symbols of an identity. They share a variable, the first argument; then come a name and a kind.
SYMBOL = Operation("symbol", lambda mode, *arguments: NAN)

# The variable while the term of a sum of series is traced. That is only ever run at integers, and exactly.
INDEX_OF_A_SERIES: ContextVar[Node | None] = ContextVar("index of a series", default=None)


def steps_of(body: Node) -> list[Any]:
    """Return the nodes that depend on the variable, each after its arguments."""
    return list(nodes_under(body, lambda node: node._variable is None or node._variable is not body._variable))


def run(
    body: Node, steps: Sequence[Node], argument: Ball, mode: Mode, rescue: Callable[..., Ball] | None = None
) -> Ball:
    """Return the value of `body` at the working precision, or NaN if any step of it is not finite.

    `rescue` gets such a step and the balls of the earlier ones, and may find a finite ball for it after all.
    """
    values: dict[int, Ball] = {}

    def ball_of(node: Node) -> Ball:
        if node._variable is None:
            return ball_at(node, ctx.prec)
        return values[id(node)] if id(node) in values else range_of(node)  # of an outer variable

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
        if value is NAN and rescue is not None:
            value = rescue(node, ball_of)
        if value is NAN:
            return NAN
        values[id(node)] = value
    return ball_of(body)


def run_on_each(body: Node, steps: Sequence[Node], arguments: list[arb]) -> list[Ball] | None:
    """Return what `run` would for each real argument, or None if any is not finite. A step at a time is far quicker."""
    columns: dict[int, list[Ball]] = {}

    def column(x: Any) -> Any:
        if isinstance(x, Node):
            return repeat(ball_at(x, ctx.prec), len(arguments)) if x._variable is None else columns[id(x)]
        return repeat(x, len(arguments))

    for node in steps:
        if node._variable is node:
            columns[id(node)] = arguments
            continue
        assert node._operation is not None
        if any(isinstance(a, Node) and a._variable is None and ball_at(a, ctx.prec) is NAN for a in node._arguments):
            return None
        rule = partial(node._operation.ball, Mode.COMPLEX if node._complex else Mode.REAL)
        values = list(map(rule, *map(column, node._arguments)))
        if not all(value.is_finite() for value in values):
            return None
        columns[id(node)] = list(map(acb, values)) if node._complex else values
    return list(column(body))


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


def allow_nesting(variable: Node, is_whole: bool) -> None:
    variable._nesting = Nesting(next(_RANKS), is_whole)


def nesting_of(variable: Node) -> Nesting | None:
    return variable._nesting


def shared_variable(nodes: list[Node]) -> Node | None:
    """Return the innermost of the variables that these depend on."""
    by_identity = {id(node._variable): node._variable for node in nodes if node._variable is not None}
    variables = list(by_identity.values())
    if len(variables) < 2:
        return variables[0] if variables else None
    if any(variable._nesting is None for variable in variables):
        raise refusal_of_nesting(variables)
    return max(variables, key=lambda variable: variable._nesting or ())


def refusal_of_nesting(variables: list[Node]) -> Exception:
    error = InputError("only an inner sum, product or integral can use the variable of an outer function")
    for variable in variables:
        refusal(variable, error)
    return error


def varying_under(root: Node) -> list[Any]:
    """Return the nodes that depend on any variable, each after its arguments. The ends of a variable are not entered."""

    def inputs(node: Node) -> list[Node]:
        return [] if node._variable is node else [a for a in node._arguments if isinstance(a, Node)]

    return list(walk(root, inputs, lambda node: node._variable is None))
