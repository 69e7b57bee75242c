"""Integrals without a proof, by the tanh-sinh rule. The radius is that by which two steps disagree."""

from collections.abc import Callable
from itertools import count

from flint import arb, ctx

from astragal.analysis.acceleration import CAUTION, agreed
from astragal.analysis.function import Function
from astragal.base.errors import Undecided
from astragal.base.progress import track
from astragal.base.scope import working
from astragal.numbers.balls import NAN, error, magnitude

_CLOSEST = 12  # the rule stops once it is within 2^(−this·bits) of an end
_CLOSE = 2**-20  # and not before it is within this
_LEAST_LEVEL = 5  # halvings of the step, which leave no gap of more than a fortieth of the range
_SPARE_BITS = 16  # by which the result may fall short of the precision

# From a distance t ≤ 1/2 to the end, and an error that is small enough, to the integrand there.
Side = Callable[[arb, arb], arb]


def value_at(function: Function, point: Callable[[], arb], tolerance: arb | int = 0) -> arb:
    """Evaluate with whatever more precision the point needs, as it does close to a singularity or where steps cancel."""
    for factor in (1, 3, 12, 48):
        with working(ctx.prec * factor + 16):
            value = function.on(point())
        if value.is_finite() and (value.rel_accuracy_bits() > ctx.prec - _SPARE_BITS or value.rad() <= tolerance):
            break
        if value.is_finite() and factor > 1 and (function.is_dear or value.rad() < arb((1, -2 * ctx.prec))):
            break
    return value


def along(function: Function, point: Callable[[arb], arb], slope: Callable[[arb], arb]) -> Side:
    """Return the side f(point(t))·slope(t)."""

    def side(t: arb, tolerance: arb) -> arb:
        scale = slope(t)
        return scale * value_at(function, lambda: point(t), (tolerance / abs(scale)).lower())

    return side


def unit_integral(near_zero: Side, near_one: Side) -> arb:
    """Integrate over 0 < t < 1. Each halving of the step uses the points of the one before."""
    total, size, last = arb(0), arb(0), NAN
    for level in track(range(ctx.prec.bit_length() + 1), "integrating"):
        edges = arb(0)
        for side in (near_zero, near_one):
            part, size, edge = _one_side(side, level, side is near_zero and level == 0, size)
            total, edges = total + part, edges + edge
        value = total * arb((1, -level))
        result = agreed(last.mid(), value) + error(CAUTION * edges)
        is_down_to_noise = abs(last.mid() - value.mid()) <= 4 * value.rad() + edges
        if level >= _LEAST_LEVEL and (is_down_to_noise or _is_small(result, size)):
            break
        last = value
    return result


def _is_small(result: arb, size: arb) -> bool:
    return bool(result.rad() <= size * arb((1, _SPARE_BITS - ctx.prec)))


def _one_side(side: Side, level: int, has_the_middle: bool, size: arb) -> tuple[arb, arb, arb]:
    """Return the sum over the new points, the largest term so far, and the last term if it was not yet negligible."""
    total = arb(0)
    first = 0 if has_the_middle else 1
    steps = count(first, 2 if level else 1)
    while True:
        u = arb((next(steps), -level))
        t = (1 / (1 + (arb.pi() * u.sinh()).exp())).mid()
        weight = arb.pi() * u.cosh() * t * (1 - t)
        tolerance = size * arb((1, -ctx.prec))
        term = weight * side(t, tolerance / weight)
        if not term.is_finite():
            raise Undecided("the function is not finite at a point where it is needed")
        total, size = total + term, size.max(term.abs_lower())
        if t < _CLOSE and term.abs_lower() <= tolerance:
            return total, size, arb(0)
        if magnitude(t) < -_CLOSEST * ctx.prec:
            return total, size, abs(term)
