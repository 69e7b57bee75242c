"""Exponentials, logarithms, roots and Lambert's W."""

import math

from flint import acb, arb, fmpq

from astragal.base.errors import DomainError
from astragal.functions.table import Domain, row
from astragal.numbers.balls import NAN, Ball, constant_term, endpoints, simplest_between
from astragal.numbers.graph import ball_at, rational_of
from astragal.numbers.number import Number, Real


@row(latex=r"\exp", sympy="exp", exact={0: 1}, values=(0, math.inf))
def exp(x: Real) -> Ball:
    """The exponential function."""
    return x.exp()


@row(sympy="E", composite=True)
def e() -> Number:
    return exp(1)


@row(sympy="log", called="log", exact={1: 0}, domain=Domain(lower=0))
def _ln(x: Real) -> Ball:
    return x.log()


@row(latex=r"\log", composite=True)
def log(x: Real, base: Real = None) -> Number:
    """The logarithm of x > 0: natural, or to a base.

    >>> log(8, 4)
    3/2 (exact)
    """
    if base is None:
        return _ln(x)
    value = _ln(x) / _ln(base)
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
    """The square root of x ≥ 0."""
    return Number(x) ** fmpq(1, 2)


def _lambertw_off_its_cut(x: acb) -> Ball:
    return x.lambertw() if not x.imag.contains(0) or x.real > -arb(-1).exp() else NAN


@row(latex="W", sympy="LambertW", exact={0: 0}, edges=(-0.3678794412,), analytic=_lambertw_off_its_cut)
def lambertw(x: Real) -> Ball:
    """The w ≥ −1 with w·exp(w) = x."""
    branch_point = -arb(-1).exp()
    if constant_term(x) < branch_point:
        raise DomainError("lambertw needs a number at least -1/e")
    return x.lambertw() if constant_term(x) > branch_point else NAN
