"""The graph behind a Number, and its evaluation in ball arithmetic. Nothing here recurses along the graph."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from flint import arb, ctx, fmpq

from astragal.base.errors import DomainError
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, is_finite

STANDINGS = ("exact", "enclosed", "given", "numerical")  # from the strongest to the weakest

# A question is undecided once the precision passes twice what it seemed to need, plus this many bits,
# plus twice the size of the largest rational in it.
EXTRA_BITS = 16_384


@dataclass(frozen=True)
class Operation:
    """A function of real numbers. Its parts are module-level functions, so that it pickles.

    `ball` gets a ball for each Number argument and the other arguments as they are. It returns a ball that
    contains the true value, or a non-finite one if the arguments are too wide to say. It raises DomainError only
    if the value is proved not to exist.

    `exact` gets an fmpq for each Number argument, and returns the value if it is rational, or else None.
    """

    ball: Callable[..., Ball]
    exact: Callable[..., fmpq | None] | None = None
    standing: str = "enclosed"


class Node:
    """A rational, ±∞, or an operation with its arguments."""

    __slots__ = ("_arguments", "_cached", "_infinite", "_operation", "_rational", "_standing", "_variable")

    _rational: fmpq | None
    _infinite: int  # the sign of ±∞, and otherwise 0
    _operation: Operation | None
    _arguments: tuple[Any, ...]
    _standing: str
    _variable: Node | None  # the variable of the user's function that this node depends on
    _cached: tuple[int, arb]  # the best ball so far, and the precision that gave it


def weakest(*standings: str) -> str:
    return max(standings, key=STANDINGS.index)


def walk(root: Node, skip: Callable[[Node], bool] = lambda node: False) -> Iterator[Node]:
    """Yield each node under `root` once, after its arguments. Do not enter those that `skip` picks."""
    seen: set[int] = set()
    stack = [(root, False)]
    while stack:
        node, ready = stack.pop()
        if ready:
            yield node
        elif id(node) not in seen and not skip(node):
            seen.add(id(node))
            stack.append((node, True))
            stack.extend((argument, False) for argument in node._arguments if isinstance(argument, Node))


def ball_at(root: Node, precision: int) -> arb:
    """Return a ball around a finite constant, working at `precision`. It is NaN if that is too little."""
    with working(precision):
        for node in walk(root, lambda node: node._operation is None or node._cached[0] >= precision):
            value = apply_to_balls(node, _known_ball)
            if not value.is_finite():
                return NAN
            node._cached = precision, value
        return _known_ball(root)


def apply_to_balls(node: Node, ball_of: Callable[[Node], Ball]) -> Ball:
    assert node._operation is not None
    arguments = [ball_of(a) if isinstance(a, Node) else a for a in node._arguments]
    if any(argument is NAN for argument in arguments):  # flint would forget it: nan**0 is 1
        return NAN
    value = node._operation.ball(*arguments)
    return value if is_finite(value) else NAN


def _known_ball(node: Node) -> arb:
    if node._rational is not None:
        return arb(node._rational)
    if node._infinite:
        raise DomainError("infinity is not a real number")
    precision, ball = node._cached
    return ball if precision == ctx.prec else +ball  # rounded, so that a finer cached ball settles nothing more


def narrowing(root: Node, bits: int) -> Iterator[arb]:
    """Yield ever narrower finite balls, starting from `bits`, until the effort is spent or they stop narrowing."""
    precision, last = max(bits + 32, 64), NAN
    ceiling = None
    while ceiling is None or precision <= ceiling:
        ball = ball_at(root, precision)
        if ball.is_finite():
            yield ball
            if root._standing in ("given", "numerical") and ball.rad() * 2 > last.rad():
                return
            last = ball
        if ceiling is None:
            ceiling = 2 * precision + EXTRA_BITS + 2 * _height(root)
        precision = min(2 * precision, ceiling) if precision < ceiling else 2 * ceiling


def _height(root: Node) -> int:
    return max((node._rational.height_bits() for node in walk(root) if node._rational is not None), default=0)


def same(first: Node, second: Node) -> bool:
    """Are these the same operations on the same rationals? Then they are equal, wherever they are defined."""
    pairs, seen = [(first, second)], set()
    while pairs:
        a, b = pairs.pop()
        if a is b or (id(a), id(b)) in seen:
            continue
        seen.add((id(a), id(b)))
        if a._operation != b._operation or a._rational != b._rational or len(a._arguments) != len(b._arguments):
            return False
        if a._variable is a or a._standing in ("given", "numerical"):  # equal digits need not be equal numbers
            return False
        for x, y in zip(a._arguments, b._arguments):
            if isinstance(x, Node) and isinstance(y, Node):
                pairs.append((x, y))
            elif type(x) is not type(y) or x != y:
                return False
    return True
