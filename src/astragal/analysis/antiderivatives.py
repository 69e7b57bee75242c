"""An integral in which only the ends vary, found from one between nearby ends that is remembered."""

from functools import lru_cache

from flint import arb, ctx, fmpq

from astragal.analysis import integration
from astragal.analysis.function import Function
from astragal.analysis.quadrature import Unbounded
from astragal.base.errors import DomainError
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, magnitude
from astragal.numbers.graph import ball_at, is_constant
from astragal.numbers.number import Number

_GRID_BITS = 3  # of an end whose integrals are remembered
_MOST_BITS = 2**12  # in the size of an end


def from_nearby(term: Function, lower: Function, upper: Function) -> Ball:
    """Return the integral between these ends, which may be continued off the axis; or NaN, which claims nothing."""
    try:
        a, to_a = _anchored(term, lower)
        b, to_b = _anchored(term, upper)
        if not (to_a.is_finite() and to_b.is_finite()):
            return NAN
        return _between(term, a, b, ctx.prec) + to_b - to_a
    except (Unbounded, DomainError):  # an anchor may lie past a singularity
        return NAN


@lru_cache(maxsize=256)
def _between(term: Function, a: fmpq | Function, b: fmpq | Function, precision: int) -> Ball:
    if a == b:
        return arb(0)
    return integration.enclosure(term, *(end.body if isinstance(end, Function) else Number(end) for end in (a, b)))


def _anchored(term: Function, end: Function) -> tuple[fmpq | Function, Ball]:
    """Return a simple point near the end, and the integral from there to the end."""
    if end.useful_bits is None:  # it has no parameter
        return end, arb(0)
    ball = ball_at(end.body, ctx.prec) if is_constant(end.body) else end.analytic(arb(0))
    middle = ball.real.mid()
    if not ball.imag.contains(0) or not ball.is_finite() or middle.is_zero() or abs(magnitude(middle)) > _MOST_BITS:
        return end, NAN
    with working(_GRID_BITS):
        anchor = (+middle).mid().fmpq()
    to_the_middle = (
        integration.plain(term, Number(anchor), Number(middle.fmpq())) if anchor != middle.fmpq() else arb(0)
    )
    # The mean of f along a segment lies in any convex ball around its values.
    return anchor, to_the_middle + (ball - middle) * term.analytic(ball)
