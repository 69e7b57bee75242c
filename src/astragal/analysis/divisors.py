"""Dividing by something whose ball contains zero, though it is never zero there.

On a wide ball exp(x) is large and turns all the way round, so no ball around its values leaves out zero. A bound from
below on the modulus does, and lets a quadrature take long steps.
"""

from collections.abc import Callable
from typing import Any

from flint import acb, arb

from astragal.numbers import arithmetic
from astragal.numbers.balls import NAN, Ball, complex_error, error
from astragal.numbers.graph import arguments_of, is_complex, is_constant, operation_of
from astragal.numbers.number import Number

_DEPTH = 6  # of steps to look into
_LEAST_GAMMA = 0.88  # on the positive axis
_RISING_FROM = 1.5

BallOf = Callable[[Any], Ball]


def bounded_quotient(step: Number, ball_of: BallOf) -> Ball:
    """Enclose a real quotient or negative whole power whose arguments have finite balls, or return NaN."""
    operation, arguments = operation_of(step), arguments_of(step)
    if is_complex(step):
        return NAN
    if operation is arithmetic.QUOTIENT:
        size = abs(ball_of(arguments[0])) / _least(arguments[1], ball_of, _DEPTH)
    elif operation is arithmetic.RATIONAL_POWER and arguments[1].q == 1 and arguments[1] < 0:
        size = 1 / _least(arguments[0], ball_of, _DEPTH) ** int(-arguments[1])
    else:
        return NAN
    if not size.is_finite():
        return NAN
    is_real = all(isinstance(ball_of(a), arb) for a in arguments if isinstance(a, Number))
    return error(size) if is_real else complex_error(size)


def _least(x: Number, ball_of: BallOf, depth: int) -> arb:
    """Bound |x| from below."""
    ball = ball_of(x)
    if not ball.is_finite():
        return arb(0)
    if is_constant(x) or depth == 0:
        return ball.abs_lower()
    return _by_its_form(x, ball_of, depth - 1).max(ball.abs_lower()).lower().max(0).lower()


def _by_its_form(x: Number, ball_of: BallOf, depth: int) -> arb:
    operation, arguments = operation_of(x), arguments_of(x)
    assert operation is not None

    def least(place: int) -> arb:
        return _least(arguments[place], ball_of, depth)

    def most(place: int) -> arb:
        return ball_of(arguments[place]).abs_upper()

    match operation.name:
        case "sum" | "difference":
            return (least(0) - most(1)).max(least(1) - most(0))
        case "negative":
            return least(0)
        case "product":
            return least(0) * least(1)
        case "quotient" if most(1) > 0:
            return least(0) / most(1)
        case "rational power" if arguments[1] > 0 and (base := least(0)) > 0:
            return base ** arb(arguments[1])
        case "real power" if ball_of(arguments[0]).real > 0:
            return (ball_of(arguments[0]).log() * ball_of(arguments[1])).real.lower().exp()
        case "exp":
            return ball_of(arguments[0]).real.lower().exp()
        case "sinh" | "cosh":
            return ball_of(arguments[0]).real.abs_lower().sinh()
        case "gamma" if ball_of(arguments[0]).real > 0:
            return _least_gamma(acb(ball_of(arguments[0])))
    return arb(0)


def _least_gamma(z: acb) -> arb:
    """|Γ(x)/Γ(x + iy)|² = Π (1 + y²/(x + k)²), which is at most (1 + y²/x²)·exp(y²/x)."""
    x, square = z.real.lower(), z.imag.abs_upper() ** 2
    on_the_axis = x.gamma() if x > _RISING_FROM else arb(_LEAST_GAMMA)
    return on_the_axis / ((1 + square / (x * x)) * (square / x).exp()).sqrt()
