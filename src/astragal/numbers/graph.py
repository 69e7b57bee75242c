"""The graph behind a Number, its accessors, and its evaluation in ball arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from flint import acb, arb, ctx, fmpq

from astragal.base.errors import DomainError, InputError
from astragal.base.graphs import walk
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, is_finite
from astragal.numbers.exact import NARROW_BITS, Pins, is_narrow, pins_of
from astragal.numbers.operation import Mode, Operation, Values, in_every_mode
from astragal.numbers.standings import ROUGH, note

# A question is undecided once the precision passes twice what it seemed to need, plus this many bits,
# plus twice the size of the largest rational in it.
EXTRA_BITS = 16_384


class Nesting(NamedTuple):
    rank: int  # higher for a later variable, and so for an inner one
    is_whole: bool  # it takes only whole values


class Node:
    """A rational, ±∞, or an operation with its arguments."""

    __slots__ = (
        "_arguments",
        "_cached",
        "_complex",
        "_infinite",
        "_nesting",
        "_operation",
        "_pins",
        "_rational",
        "_refusal",
        "_standing",
        "_variable",
    )

    _rational: fmpq | None
    _infinite: int  # the sign of ±∞, and otherwise 0
    _complex: bool  # by its making: the imaginary part may still be zero
    _operation: Operation | None
    _arguments: tuple[Any, ...]
    _standing: str
    _variable: Node | None  # the innermost variable of a user's function that this node depends on
    _cached: tuple[int, Ball]  # the best ball so far, and the precision that gave it
    _pins: Pins | None  # once a function of this node has needed to know
    _nesting: Nesting | None  # on a variable that may share a step with another
    _refusal: Exception | None  # on a variable: a question about it that had no answer


# A value that is no stronger than the decisions that led to it. Arithmetic keeps this node outermost.
RESTING = {
    standing: Operation(f"resting on {standing}", in_every_mode(lambda x: x), standing=standing, values=Values.EITHER)
    for standing in ("assumed", "given", "numerical")
}
_RESTING = frozenset(RESTING.values())


# The accessors are functions, since an expression can read any public attribute, and these must stay out of its reach.


def rational_of(x: Node) -> fmpq | None:
    """Return the value, if it is exact and finite."""
    return x._rational


def operation_of(x: Node) -> Operation | None:
    return x._operation


def arguments_of(x: Node) -> tuple[Any, ...]:
    return x._arguments


def standing_of(x: Node) -> str:
    """Return the standing, also of a function of a variable."""
    return x._standing


def variable_of(x: Node) -> Any:
    """Return the variable that x depends on, or None."""
    return x._variable


def is_constant(x: Node) -> bool:
    return x._variable is None


def is_complex(x: Node) -> bool:
    return x._complex


def require_real(x: Node, what: str) -> None:
    if x._complex:
        raise refusal(x, InputError(f"{what} needs a real number, not a complex one; take its real(), imag() or abs()"))


def is_resting(x: Node) -> bool:
    return x._operation in _RESTING


def taken(x: Node) -> Any:
    """Return x without the mark of the decisions that led to it, and note that the work in hand rests on x."""
    note(x._standing)
    return x._arguments[0] if is_resting(x) else x


def refusal(x: Node, error: Exception) -> Exception:
    """Return the error for a question about x. If x varies, remember it, in case the user's function swallows it."""
    if x._variable is not None:
        x._variable._refusal = error
    return error


def refusal_of(variable: Node) -> Exception | None:
    return variable._refusal


def require_constant(x: Node) -> None:
    if x._variable is not None:
        message = (
            "the function's variable stands for a whole interval, so it has no single value; "
            "use Astragal's functions on it, not math, numpy, a set or a cache"
        )
        raise refusal(x, InputError(message))


def nodes_under(root: Node, skip: Callable[[Node], bool] | None = None) -> Iterator[Any]:
    """Yield each node once, after its arguments. Do not enter those that `skip` picks."""
    return walk(root, _inputs, skip)


def _inputs(x: Node) -> list[Node]:
    return [argument for argument in x._arguments if isinstance(argument, Node)]


def ball_at(root: Node, precision: int) -> Ball:
    """Return a ball around a finite constant, working at `precision`. It is NaN if that is too little."""

    def is_known(node: Node) -> bool:
        return node._operation is None or node._cached[0] >= precision

    with working(precision):
        if is_known(root):
            return _known_ball(root)
        for node in nodes_under(root, is_known):
            value = apply_to_balls(node, _known_ball, Mode.REAL)
            has_jumped = node._complex and value.rel_one_accuracy_bits() < precision // 2
            if (value is NAN or has_jumped) and _pins_an_argument(node, precision):
                value = apply_to_balls(node, _known_ball, Mode.REAL)
            if value is NAN:
                return NAN
            node._cached = precision, value if node._pins is None else _pinned(node, value)
        return _known_ball(root)


def _pins_an_argument(node: Node, precision: int) -> bool:
    """No ball around an argument that is exactly on a cut or an edge will do. Try to prove that it is there."""
    has_pinned = False
    for argument in _inputs(node):
        if argument._operation is None or argument._pins is not None or argument._standing in ROUGH:
            continue
        rough = _known_ball(argument)
        parts = rough.real, rough.imag
        if not any(part.contains_integer() and not part.is_exact() and part.rad() < 1 for part in parts):
            continue
        if is_narrow(ball := ball_at(argument, max(precision, NARROW_BITS + 64))):
            argument._pins = None, None  # the proof asks for balls too
            argument._pins = pins_of(argument, ball)
            argument._cached = argument._cached[0], _pinned(argument, argument._cached[1])
            has_pinned |= argument._pins != (None, None)
    return has_pinned


def _pinned(node: Node, ball: Ball) -> Ball:
    assert node._pins is not None
    real, imag = (part if pin is None else arb(pin) for part, pin in zip((ball.real, ball.imag), node._pins))
    return acb(real, imag) if node._complex else real


def apply_to_balls(node: Node, ball_of: Callable[[Node], Ball], mode: Mode) -> Ball:
    """Return the node's ball, given those of its arguments. Whatever is not finite comes back as NAN itself."""
    assert node._operation is not None
    arguments = [ball_of(a) if isinstance(a, Node) else a for a in node._arguments]
    for argument in arguments:
        if argument is NAN:  # flint would forget it: nan**0 is 1
            return NAN
    if node._complex and not mode.is_smooth:
        value = acb(node._operation.ball(Mode.COMPLEX, *arguments))
    else:
        value = node._operation.ball(mode, *arguments)
    return value if is_finite(value) else NAN


def _known_ball(node: Node) -> Ball:
    if node._rational is not None:
        return arb(node._rational)
    if node._infinite:
        raise DomainError("infinity is not a real number")
    precision, ball = node._cached
    return ball if precision == ctx.prec else +ball  # rounded, so that a finer cached ball settles nothing more


def narrowing(root: Node, bits: int) -> Iterator[Ball]:
    """Yield ever narrower finite balls, starting from `bits`, until the effort is spent or they stop narrowing."""
    precision = max(bits + 32, 64)
    last = NAN
    ceiling = None
    while ceiling is None or precision <= ceiling:
        ball = ball_at(root, precision)
        if ball.is_finite():
            yield ball
            if root._standing in ROUGH and ball.rad() * 2 > last.rad():
                return
            last = ball
        if ceiling is None:
            ceiling = 2 * precision + _patience(root) + 2 * _height(root)
        precision = min(2 * precision, ceiling) if precision < ceiling else 2 * ceiling


def _patience(root: Node) -> int:
    stated = []
    for node in nodes_under(root):
        if node._operation is not None and node._operation.patience is not None:
            stated.append(node._operation.patience(*node._arguments))
    return min(stated, default=EXTRA_BITS)


def _height(root: Node) -> int:
    return max((node._rational.height_bits() for node in nodes_under(root) if node._rational is not None), default=0)


def same(first: Node, second: Node) -> bool:
    """Are these the same operations on the same rationals? Then they are equal, wherever they are defined."""
    pairs = [(first, second)]
    seen = set()
    while pairs:
        a, b = pairs.pop()
        if a is b or (id(a), id(b)) in seen:
            continue
        seen.add((id(a), id(b)))
        if a._operation is not b._operation or len(a._arguments) != len(b._arguments):
            return False
        if (a._rational, a._infinite) != (b._rational, b._infinite):
            return False
        if a._variable is a or a._standing in ROUGH:  # equal digits need not be equal numbers
            return False
        for x, y in zip(a._arguments, b._arguments):
            if isinstance(x, Node) and isinstance(y, Node):
                pairs.append((x, y))
            elif type(x) is not type(y) or x != y:
                return False
    return True
