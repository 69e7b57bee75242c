"""Exponentials, logarithms, roots and Lambert's W."""

import math

from flint import acb, arb, fmpq

from astragal.base.errors import NotReal
from astragal.base.scope import working
from astragal.functions.constants import pi
from astragal.functions.table import Domain, row
from astragal.functions.trigonometric import cos, sin
from astragal.numbers.balls import NAN, Ball, constant_term, endpoints, error, simplest_between
from astragal.numbers.exact import is_exactly_zero
from astragal.numbers.graph import ball_at, is_constant, rational_of
from astragal.numbers.number import Number, Real
from astragal.numbers.pairs import I, on_the_axis, pair_of, rectangular

_GUESSING_BITS = 128
_BLUR = 2.0**-64


def _by_eulers_formula(z: Number) -> Number | None:
    """Then exp(pi*I*r) has the exact values of sine and cosine. A function stays whole, so that a sum sees its ratio."""
    if not is_constant(z) or (pair := pair_of(z)) is None:
        return None
    x, y = pair
    return exp(x) * (cos(y) + I * sin(y))


@row(latex=r"\exp", sympy="exp", exact={0: 1}, values=(0, math.inf), of_complex=_by_eulers_formula)
def exp(x: Real) -> Ball:
    """The exponential function."""
    return x.exp()


@row(sympy="E", composite=True)
def e() -> Number:
    return exp(1)


def _log_on_the_axis(z: Number) -> Number | None:
    """Written so, a function that runs along the cut is analytic there."""
    x = on_the_axis(z)
    return None if x is None else rectangular(ln(abs(x)), pi * ((1 - abs(x) / x) / 2))


@row(latex=r"\ln", sympy="log", called="log", exact={1: 0}, domain=Domain(lower=0), of_complex=_log_on_the_axis)
def ln(x: Real) -> Ball:
    """The natural logarithm."""
    return x.log()


@row(latex=r"\log", composite=True)
def log(x: Real, base: Real = None) -> Number:
    """The logarithm: natural, or to a base.

    >>> log(8, 4)
    3/2 (exact)
    """
    if base is None:
        return ln(x)
    value = ln(x) / ln(base)
    power = _rational_logarithm(Number(x), Number(base), value)
    return value if power is None else Number(power)


def _rational_logarithm(x: Number, base: Number, value: Number) -> fmpq | None:
    """Guess the simplest fraction near the value, and check it exactly unless its size already rules it out."""
    number, radix = rational_of(x), rational_of(base)
    if number is None or radix is None or not (ball := ball_at(value, 256)).is_finite():
        return None
    power = simplest_between(*endpoints(ball))
    if abs(power.p) * radix.height_bits() > 4 * power.q * number.height_bits():
        return None
    return power if rational_of(base**power) == number else None


@row(latex=r"\sqrt{{{0}}}", composite=True)
def sqrt(x: Real) -> Number:
    """The square root."""
    return Number(x) ** fmpq(1, 2)


def _rational_w(x: Number) -> fmpq | None:
    """Return a simple fraction w ≥ −1 for which x is proved to be w·exp(w)."""
    if not is_constant(x) or not (ball := ball_at(x, _GUESSING_BITS)).is_finite():
        return None
    with working(_GUESSING_BITS):
        rough = arb(-1) if ball.overlaps(-arb(-1).exp()) else ball.lambertw()
        if not (rough.rad() < _BLUR and abs(rough) < 1 / _BLUR):
            return None
        w = simplest_between(*endpoints(rough + error(arb(_BLUR))))
    is_simple = w >= -1 and w.height_bits() < _GUESSING_BITS // 8
    return w if is_simple and is_exactly_zero(x - w * exp(w)) else None


@row(
    latex="W",
    sympy="LambertW",
    exact={0: 0},
    recognised=_rational_w,
    edges=(-0.3678794412,),
    on_complex=acb.lambertw,
    meets_a_cut=lambda z: z.imag.contains(0) and not z.real > -arb(-1).exp(),
)
def lambertw(x: Real) -> Ball:
    """The w with w·exp(w) = x on the principal branch, where a real w is at least −1."""
    branch_point = -arb(-1).exp()
    if constant_term(x) < branch_point:
        raise NotReal("lambertw needs a number at least -1/e; for its complex value, add 0*I to the argument")
    return x.lambertw() if constant_term(x) > branch_point else NAN
