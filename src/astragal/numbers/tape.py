"""Evaluating the graph of a user's function, with a ball or a series in place of its variable."""

from flint import arb, ctx

from astragal.base.errors import InputError
from astragal.base.scope import working
from astragal.numbers.balls import Ball, constant_term, hull
from astragal.numbers.graph import Node, Operation, apply_to_balls, ball_at, walk

# The two arguments are constant Numbers: the ends of the interval over which the variable ranges.
VARIABLE = Operation(hull)


def steps_of(body: Node) -> list[Node]:
    """Return the nodes that depend on the variable, each after its arguments."""
    return list(walk(body, lambda node: node._variable is None or node._variable is not body._variable))


def run(body: Node, steps: list[Node], argument: Ball) -> Ball:
    """Return the value of `body` at the working precision, or NaN if any step of it is not finite."""
    values: dict[int, Ball] = {}

    def ball_of(node: Node) -> Ball:
        return ball_at(node, ctx.prec) if node._variable is None else values[id(node)]

    for node in steps:
        values[id(node)] = argument if node._variable is node else apply_to_balls(node, ball_of)
    return ball_of(body)


def range_of(body: Node) -> arb:
    """Enclose `body` over the whole interval of its variable."""
    assert body._variable is not None
    with working(128):
        lower, upper = (range_of(end) if end._variable else ball_at(end, 128) for end in body._variable._arguments)
        return constant_term(run(body, steps_of(body), hull(lower, upper)))


def shared_variable(nodes: list[Node]) -> Node | None:
    variables = {id(node._variable): node._variable for node in nodes if node._variable is not None}
    if len(variables) > 1:
        raise InputError("an inner function cannot use the variable of an outer one")
    return next(iter(variables.values()), None)
