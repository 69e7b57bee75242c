"""A ball as a Number: an unknown that is the same wherever the Number is used, so that x − x is still zero."""

from astragal.numbers.balls import Ball, magnitude
from astragal.numbers.exact import is_exactly_zero
from astragal.numbers.graph import ball_at, nodes_under, operation_of, rational_of, standing_of
from astragal.numbers.number import Number, node
from astragal.numbers.operation import Operation, Values
from astragal.numbers.standings import ROUGH

_MOST_BITS = 2**16  # an exact ball beyond 2^±this is not worth writing as a fraction
_BITS = 128

# Their standing keeps everything else from taking two equal balls for equal numbers.
_HELD = Operation("held", lambda mode, ball: ball, standing="given")
_HELD_COMPLEX = Operation("held complex", lambda mode, ball: ball, standing="given", values=Values.COMPLEX)


def held(ball: Ball) -> Number:
    if not ball.imag.is_zero():
        return node(_HELD_COMPLEX, ball)
    if ball.is_exact() and abs(magnitude(ball)) < _MOST_BITS:
        return Number(ball.real.fmpq())
    return node(_HELD, ball.real)


def held_in(x: Number) -> frozenset[int]:
    """Return the identities of the balls that x holds."""
    steps = nodes_under(x, lambda step: standing_of(step) not in ROUGH)
    return frozenset(id(step) for step in steps if operation_of(step) in (_HELD, _HELD_COMPLEX))


def is_provably_zero(x: Number) -> bool:
    """True proves it, for every value of the balls that x holds. False claims nothing."""
    if (rational := rational_of(x)) is not None:
        return rational == 0
    ball = ball_at(x, _BITS)
    if ball.is_zero() and standing_of(x) != "numerical":
        return True
    if not (ball.is_finite() and ball.contains(0)):
        return False
    if standing_of(x) not in ROUGH:
        return bool(is_exactly_zero(x))
    from astragal.functions.identities import is_proved_zero  # a plain question starts without it

    return is_proved_zero(x)
