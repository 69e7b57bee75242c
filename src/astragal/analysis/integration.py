"""The enclosure of an integral: an expansion close to each end that is infinite or singular, and quadrature between."""

from math import inf

from flint import arb, ctx, fmpq

from astragal.analysis.expansions import verdicts
from astragal.analysis.expansions.calculus import integral_beyond
from astragal.analysis.expansions.effort import Approach, Rest, falls_fast
from astragal.analysis.expansions.evaluation import expanded
from astragal.analysis.expansions.failures import Diverges, NoExpansion
from astragal.analysis.expansions.monomials import T, X, shifted
from astragal.analysis.expansions.ring import End, Expansion
from astragal.analysis.function import Function
from astragal.analysis.quadrature import Path, Quadrature, Unbounded
from astragal.base.errors import NoLimit
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, complex_error, error
from astragal.numbers.graph import EXTRA_BITS, ball_at
from astragal.numbers.number import Number, describe
from astragal.numbers.operation import Mode, Operation

_NEAR = fmpq(1, 2**40)  # of the interval: an end is regular if the integrand is analytic this far around it
_BITS = 128
_PLAINLY_INTEGRABLE = 1.1  # a power of t
_FARTHEST_PER_BIT = 16  # doublings of the cutoff, where the end is only bounded
PATIENCE, DEAR_PATIENCE = 2048, 64


def enclosure(function: Function, a: Number, b: Number) -> Ball:
    """Enclose the integral from a to b > a, or return NaN. This raises Unbounded, and DomainError if it diverges."""
    if a.is_infinite and b.is_infinite:
        return _to_infinity(function, Number(0), -1) + _to_infinity(function, Number(0), 1)
    if a.is_infinite or b.is_infinite:
        end, side = (b, -1) if a.is_infinite else (a, 1)
        if _is_regular(function, end, Number(1)):
            return _to_infinity(function, end, side)
        return side * _from_an_end(function, end, end + side) + _to_infinity(function, end + side, side)
    is_regular_at_a, is_regular_at_b = (_is_regular(function, end, b - a) for end in (a, b))
    if is_regular_at_a:
        return plain(function, a, b) if is_regular_at_b else -_from_an_end(function, b, a)
    if is_regular_at_b:
        return _from_an_end(function, a, b)
    middle = (a + b) / 2
    return _from_an_end(function, a, middle) - _from_an_end(function, b, middle)


def _is_regular(function: Function, end: Number, span: Number) -> bool:
    with working(_BITS):
        return function.analytic(Path(end, span).at(complex_error(arb(_NEAR)))).is_finite()


def plain(function: Function, a: Number, b: Number) -> Ball:
    """By quadrature alone."""
    quadrature, breaks = Quadrature(function, Path(a, b - a)), [fmpq(0), fmpq(1)]
    quadrature.sample(breaks)
    return quadrature.between(breaks) * ball_at(b - a, ctx.prec)


def _from_an_end(function: Function, end: Number, other: Number) -> Ball:
    """With x = end + span·t, the integral is that of f(x)·t² over 1/t."""
    span = other - end
    quadrature = Quadrature(function, Path(end, span))

    def integrand(near: End) -> Expansion:
        return expanded(function, near.term(T, span) + end) * near.term(shifted(T, 1))

    try:
        approach = Approach(lambda near: _rest(integrand(near)))
        quadrature.sample([fmpq(1, approach.cutoff), fmpq(1)])
        rest = _refined(approach, quadrature, least=0)
    except NoExpansion:  # it may still be bounded, and then needs as many pieces as there are bits
        return NAN if function.is_dear else plain(function, end, other)
    except Diverges:
        raise NoLimit(f"the integral diverges at {place_of(end)}") from None
    breaks = [1 / fmpq(x) for x in reversed(_doublings(approach.cutoff))]
    return (quadrature.between(breaks) + rest) * ball_at(span, ctx.prec)


def place_of(x: Number) -> str:
    return describe(x) if x.standing == "exact" else f"about {float(ball_at(x, _BITS).mid()):.12g}"


def _to_infinity(function: Function, start: Number, side: int) -> Ball:
    """Return the integral of f(start + side·y) over y ≥ 0. Its expansion is in y + base, which is about |x|."""
    ahead = side * ball_at(start, _BITS)
    base = int(ahead.mid().floor().unique_fmpz()) if 0 < ahead.mid() < arb(2) ** _BITS else 0
    quadrature = Quadrature(function, Path(start, Number(side)))
    try:
        approach = Approach(lambda far: _rest(expanded(function, far.term(X, side) + (start - side * base))), base)
        quadrature.sample([fmpq(0), *map(fmpq, _doublings(approach.distance))])
        rest = _refined(approach, quadrature, least=1)
    except NoExpansion:
        return NAN
    except Diverges:
        raise NoLimit(f"the integral diverges at {'inf' if side > 0 else '-inf'}") from None
    return quadrature.between([fmpq(0), *map(fmpq, _doublings(approach.distance))]) + rest


def _doublings(last: int) -> list[int]:
    return [*(2**j for j in range((last - 1).bit_length())), last]


def _refined(approach: Approach[Rest], quadrature: Quadrature, least: int) -> Ball:
    """Return the part beyond the cutoff, once that is within the tolerance."""
    quadrature.has_size(approach.result.value.abs_lower())
    if quadrature.tolerance.is_zero():
        quadrature.has_size(approach.result.error)
    approach.refine(quadrature.tolerance, least, most=2 ** (_FARTHEST_PER_BIT * ctx.prec))
    value, bound, *_ = approach.result
    if bound > quadrature.tolerance:
        raise NoExpansion
    return value + complex_error(bound) if quadrature.function.is_continued else value.real + error(bound)


def _rest(f: Expansion) -> Rest:
    f = verdicts.unless_it_diverges(f)
    if falls_fast(f) or _gains_no_power(f):
        return Rest.bounded(f, is_a_sum=False)
    return Rest.of_a_tail(integral_beyond(f, only_at_the_cutoff=True))


def _gains_no_power(f: Expansion) -> bool:
    """Is it integrable by a power of t, with a remainder of that power too?

    Quadrature gets close to an end in few steps, which beats a long expansion in 1/L.
    """
    if any(family.scale for family in f.terms):
        return False
    first = min((monomial.power.about for monomial in f.starts()), default=inf)
    least = min((error.power.about for error in f.errors if not error.scale), default=inf)
    return _PLAINLY_INTEGRABLE < least <= first and least < inf


def _on_balls(mode: Mode, function: Function, a: Function, b: Function) -> Ball:
    try:
        return enclosure(function, a.body, b.body)
    except Unbounded:
        return NAN


def patience(function: Function, *_: object) -> int:
    return DEAR_PATIENCE if function.is_dear else PATIENCE


def _patience_of_an_integral(function: Function, lower: Function, upper: Function) -> int:
    """One that needs no expansion gets the usual effort."""
    a, b = lower.body, upper.body
    if function.is_dear or a.is_infinite or b.is_infinite:
        return patience(function)
    return EXTRA_BITS if all(_is_regular(function, end, b - a) for end in (a, b)) else PATIENCE


INTEGRAL = Operation("enclosed integral", _on_balls, patience=_patience_of_an_integral)
