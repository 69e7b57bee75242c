"""Taylor coefficients from values alone, for any function that can be proved analytic on complex balls."""

from collections.abc import Callable, Iterator

from flint import acb, acb_poly, arb, ctx, fmpq

from astragal.base.errors import DomainError
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, complex_error, error, magnitude

_SPARE_TERMS = 5  # beyond those asked for, so that Cauchy's crude bound meets only a high power of the ball's radius


def taylor(f: Callable[[acb], Ball], x: arb, length: int) -> list[arb]:
    """Enclose f(ξ), f′(ξ), f″(ξ)/2, … for every ξ in x. f is real on the axis, and finite only where it is analytic.

    If f is within M of a constant on a disc of radius R, its k-th coefficient at the centre is at most M/R^k.
    """
    middle, radius = x.mid(), x.rad()
    for reach in _reaches(radius):
        if (values := finite_or_nan(f, middle + complex_error(reach))).is_finite():
            break
    else:
        return [NAN] * length
    variation = values.rad()
    count = length + _SPARE_TERMS
    coefficients = _at_a_point(f, middle, reach, variation, count)
    # By Taylor's theorem, the last coefficient may be taken at some point of x.
    coefficients.append(error(variation / (reach - radius) ** count))
    shifted = acb_poly(coefficients)(acb_poly([x - middle, 1]))
    return [shifted[k].real for k in range(length)]


def _reaches(radius: arb) -> Iterator[arb]:
    least = 4 * radius
    exponent = 3
    while (reach := arb((1, -exponent))) > least and exponent < 2 * ctx.prec:
        yield reach
        exponent *= 2
    if least > 0:
        yield least.upper()


def finite_or_nan(f: Callable[[acb], Ball], z: acb) -> acb:
    try:
        return acb(f(z))
    except DomainError:  # off the axis, that only means that this disc will not do
        return acb(NAN)


def _at_a_point(f: Callable[[acb], Ball], middle: arb, reach: arb, variation: arb, count: int) -> list[arb]:
    """Average over `count` points on a small circle. That mixes the k-th coefficient only with every count-th after it."""
    shrinking = ctx.prec // count + 2
    radius = reach * arb((1, -shrinking))
    lost_bits = count * shrinking + max(magnitude(middle) - magnitude(radius), 0)
    with working(ctx.prec + lost_bits + 16):
        turns = [acb(fmpq(2 * j, count)).exp_pi_i() for j in range(count // 2 + 1)]
        upper = [finite_or_nan(f, middle + radius * turn) for turn in turns]
        lower = [value.conjugate() for value in upper[(count - 1) // 2 : 0 : -1]]
        sums = acb.dft(upper + lower)
        mixed = 2 * variation * arb((1, -count * shrinking))
        return [sums[k].real / (count * radius**k) + error(mixed / reach**k) for k in range(count)]
