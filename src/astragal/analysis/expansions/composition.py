"""A power series, convergent or asymptotic, at a small expansion."""

from collections.abc import Callable
from math import ceil
from typing import Any, NamedTuple

from flint import acb_poly, acb_series, arb, arb_poly, ctx

from astragal.analysis.expansions.constants import constant
from astragal.analysis.expansions.failures import TooWide, Unsteady
from astragal.analysis.expansions.laurent import Laurent, Scalar, composition_twin
from astragal.analysis.expansions.monomials import ONE, Monomial, raised, shifted, trend
from astragal.analysis.expansions.ring import BOUND_BITS, End, Expansion, as_one_bound, total
from astragal.base.scope import working
from astragal.numbers.balls import NAN

_MOST_POWERS = 4  # for each unit of the order, of something that falls more slowly than t
_RADII = 32  # to try for Cauchy's estimate


class PowerSeries(NamedTuple):
    """`first(n)` has its first n ≥ 2 coefficients. Where |u| ≤ r, the rest is at most `rest(n, r)`·|u|ⁿ."""

    first: Callable[[int], Laurent]
    rest: Callable[[int, arb], arb]
    quickly: Callable[[Any], Any] | None = None  # the same function on flint's series


def with_coefficients(coefficient: Callable[[int], Scalar]) -> Callable[[int], Laurent]:
    return lambda n: Laurent.of([coefficient(j) for j in range(n)])


def with_ratios(first: Scalar, ratio: Callable[[int], Scalar]) -> Callable[[int], Laurent]:
    """Each coefficient is ratio(j) times the j-th."""

    def coefficients(n: int) -> Laurent:
        found: list[Any] = [first]
        for j in range(n - 1):
            found.append(found[-1] * ratio(j))
        return Laurent.of(found)

    return coefficients


def geometric(first: Any, ratio: arb) -> arb:
    """Bound a sum whose terms are at most `first` times the powers of `ratio`."""
    return abs(first) / (1 - ratio) if ratio < 1 else NAN


def composed(series: PowerSeries, u: Expansion) -> Expansion:
    end = u.end
    if u.is_zero:
        return Expansion(end, [(ONE, series.first(2).below(1))])
    top, size = as_one_bound(end, u.majorant)
    radius = u.supremum()
    count = _count(u, top, radius)
    with working(BOUND_BITS):
        rest = series.rest(count, radius) * size**count if radius.is_finite() else NAN
    if not rest.is_finite():
        raise TooWide if trend(top) < 0 else Unsteady
    polynomial = series.first(count)
    is_a_polynomial = list(u.terms) == [ONE] and top == u.starts()[0] and 0 < u.terms[ONE].start <= end.order
    body = _at_a_polynomial(polynomial, u, series.quickly) if is_a_polynomial else _power_by_power(polynomial, u)
    return body + Expansion(end, [], [(raised(top, constant(count)), rest)])


def _count(u: Expansion, top: Monomial, radius: arb) -> int:
    """Return how many powers of u to keep, for a remainder of about t^order."""
    end = u.end
    if trend(top) >= 0 or not radius < arb.pos_inf():
        return 2
    if top.scale:  # the powers of a long series in 1/L are longer still, and too small to matter
        return 2 if len({family.logs for family in u.terms}) > end.order else end.scales
    with working(BOUND_BITS):
        gain = top.power.about or float(-radius.log() / end.log)
    return ceil(end.order / max(gain, 1 / _MOST_POWERS)) + 1


def _power_by_power(polynomial: Laurent, u: Expansion) -> Expansion:
    summands, power = [], u.end.constant(1)
    for j in range(polynomial.stop):
        if j:
            power = power * u
        if coefficient := polynomial.since(j).below(j + 1).shifted(-j):
            summands.append(power * Expansion(u.end, [(ONE, coefficient)]))
    return total(u.end, summands)


def _at_a_polynomial(outer: Laurent, u: Expansion, quickly: Callable[[Any], Any] | None) -> Expansion:
    """Return P(U + e), where U is the one term of u, as the start of P(U) and two bounds."""
    end, inner = u.end, u.terms[ONE]
    length = end.order + inner.start
    outside, inside = (p.poly.left_shift(p.start) for p in (outer, inner))
    with working(ctx.prec, length):
        series = quickly(acb_series(inside)) if quickly else acb_series(outside)(acb_series(inside))
    result = Laurent(0, acb_poly(series.coeffs()), composition_twin(outer, inner))
    with working(BOUND_BITS):
        outside, inside = (arb_poly([c.abs_upper() for c in p.coeffs()]) for p in (outside, inside))
        slope = outside.derivative()(u.supremum())
        errors = [(monomial, slope * size) for monomial, size in u.errors.items()]
        if outside.degree() * inside.degree() >= length:
            errors.append((shifted(ONE, length), _cut_off(outside, inside, length, end)))
    return Expansion(end, [(ONE, result)], errors)


def _cut_off(outside: Any, inside: Any, length: int, end: End) -> arb:
    """If F has no negative coefficient and t ≤ R, its terms from tⁿ on sum to at most F(R)·(t/R)ⁿ."""
    radius = end.ts.upper()
    step = (end.log * 2 / _RADII).exp().max(2).upper()
    best = arb.pos_inf()
    for _ in range(_RADII):
        bound = (outside(inside(radius)) / radius**length).upper()
        if not bound < best:
            break
        best, radius = bound, radius * step
    return best
