"""A hypergeometric series with one more upper parameter than lower ones: at 1, and beyond its disc.

proofs/functions.tex has both error bounds.
"""

from collections.abc import Sequence
from math import prod

from flint import acb, acb_poly, arb, ctx

from astragal.base.limits import CONTINUED_PARAMETER
from astragal.base.progress import track
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, complex_error, stopping_bits

Parameters = Sequence[Ball]

_STRIDE = 0.4  # the share of the way to the nearest singularity that one step goes
_LONGEST_STRIDE = 0.75  # likewise, for the step from the middle of the last ball to all of it
_GUARD_BITS = 32


def _size(upper: Parameters, lower: Parameters) -> int:
    """Return an integer above the modulus of each parameter."""
    largest = max(abs(parameter).upper() for parameter in (*upper, *lower))
    size = int(largest.min(arb(10) ** 20).upper().floor().fmpz()) + 1
    CONTINUED_PARAMETER.require(size - 1)
    return size


def at_one(upper: Parameters, lower: Parameters) -> Ball:
    """Sum the series at 1, where it must converge.

    Its terms have t(k+1)/t(k) = P(k)/Q(k). Let e_j(k) = 1/(k·(k+1)·…·(k+j−1)). For any sum S of the e_j, and
    T(k) = t(k)·Q(k−1)·S(k), the difference T(k) − T(k+1) is t(k) times another such sum. Choose S to make that
    1 − (a residual with only large j). Then the terms from n on sum to T(n), but for the residual's share.
    """
    order = len(upper)
    growth = 2 * _size(upper, lower) * (2 * order - 1) + 2  # |P(k)/Q(k)| ≤ 1 + growth/k, for k ≥ growth
    n = order * max(stopping_bits(), 1) + 4 * growth
    total, term = acb(0), acb(1)
    for k in track(range(n), "summing"):
        total += term
        term *= prod(a + k for a in upper) / prod((b + k for b in lower), start=arb(k + 1))
    shifted_lower = [arb(0), *(b - 1 for b in lower)]  # Q(k−1) = Π (k + these)
    scale = term * prod(n + b for b in shifted_lower)
    residual = {0: acb(1)}
    for i in range(n):
        j = i + order - 1
        image = _difference(j, upper, shifted_lower)
        weight = residual.pop(i) / image[i]
        total += scale * weight / arb(n).rising(j)
        for index, coefficient in image.items():
            if index > i:  # that of e_(i−1) is zero
                residual[index] = residual.get(index, acb(0)) - weight * coefficient
        if i > growth:
            rest = abs(term) * sum(abs(c) / arb(n).rising(index - 1) for index, c in residual.items())
            if not rest > abs(total).upper() * arb((1, -stopping_bits())) or i == n - 1:
                return total + complex_error(rest)
    return NAN


def _difference(j: int, upper: Parameters, shifted_lower: Parameters) -> dict[int, acb]:
    """Return Q(k−1)·e_j(k) − P(k)·e_j(k+1) in the e_i, from e_j(k+1) = e_j(k) − j·e_(j+1)(k)."""
    here = _times_factors({j: acb(1)}, shifted_lower)
    there = _times_factors({j: acb(1), j + 1: acb(-j)}, upper)
    return {index: here.get(index, acb(0)) - coefficient for index, coefficient in there.items()}


def _times_factors(series: dict[int, acb], shifts: Parameters) -> dict[int, acb]:
    """Multiply by Π (k + shift), from (k + j − 1)·e_j = e_(j−1)."""
    for shift in shifts:
        product: dict[int, acb] = {}
        for j, coefficient in series.items():
            product[j - 1] = product.get(j - 1, acb(0)) + coefficient
            product[j] = product.get(j, acb(0)) + coefficient * (shift - j + 1)
        series = product
    return series


def along_a_path(upper: Parameters, lower: Parameters, z: acb) -> Ball:
    """Follow the differential equation from inside the disc to z. On the cut, this is the limit from below."""
    if z.imag.contains(0) and not z.imag.is_zero() and not z.real < 1:
        return NAN
    end = z.mid()
    side = 1 if end.imag > 0 else -1
    if end.real < 0.5:
        corners = [(end / (2 * abs(end))).mid(), end]
    else:
        corners = [acb(0.5, side / 2), acb(1, side), end]
    if not abs(z - end) < _LONGEST_STRIDE * _reach(end):
        return NAN
    with working(ctx.prec + _GUARD_BITS):
        equation = _Equation(upper, lower)
        here = corners[0]
        state = _first_state(upper, lower, here)
        for corner in track(corners[1:], "continuing"):
            while here != corner and state[0].is_finite():
                way, stride = corner - here, _STRIDE * _reach(here)
                there = corner if abs(way).mid() < stride.mid() else (here + way * stride / abs(way)).mid()
                if there == here:  # the precision is too low to get nearer to 1
                    return NAN
                state, here = equation.step(state, here, there - here), there
        return equation.step(state, end, z - end)[0] if state[0].is_finite() else NAN


def _reach(z: acb) -> arb:
    return abs(z).min(abs(1 - z)).lower()


def _first_state(upper: Parameters, lower: Parameters, z: acb) -> list[acb]:
    """Return y, θy, θ²y, … for θ = z·d/dz, from the Taylor series of y(z·exp(t)) in t."""
    order = len(upper)
    offset = acb_poly([0, *(z / arb.fac_ui(j) for j in range(1, order))])
    power, scale = acb_poly([1]), acb(1)
    series = acb_poly([])
    for j in range(order):
        series += power * scale * z.hypgeom([a + j for a in upper], [b + j for b in lower])
        power = (power * offset).truncate(order)
        scale *= prod(a + j for a in upper) / prod((b + j for b in lower), start=arb(j + 1))
    return [series[j] * arb.fac_ui(j) for j in range(order)]


class _Equation:
    """θ·Π (θ + b − 1)·y = z·Π (θ + a)·y, as Y′ = (A/z + B/(1 − z))·Y for Y = (y, θy, θ²y, …).

    A shifts Y up, and has the last row `at_zero`. B has only the last row `at_one`.
    """

    def __init__(self, upper: Parameters, lower: Parameters) -> None:
        order = len(upper)
        left = acb_poly.from_roots([acb(0), *(acb(1 - b) for b in lower)])
        right = acb_poly.from_roots([acb(-a) for a in upper])
        self.at_zero = [-left[j] for j in range(order)]
        self.at_one = [right[j] - left[j] for j in range(order)]
        # In the norm max |Y_j|/weight_j, the norms of A and B sum to at most `norm`.
        size = arb(_size(upper, lower))
        self.weights = [size**j for j in range(order)]
        self.norm = (self._norm_of(self.at_zero).max(size) + self._norm_of(self.at_one)).upper()

    def _norm_of(self, last_row: list[acb]) -> arb:
        return sum(abs(c) * w for c, w in zip(last_row, self.weights)) / self.weights[-1]

    def step(self, state: list[acb], z: acb, h: acb) -> list[acb]:
        """Return Y(z + h), given Y(z). Its Taylor series is dominated by that of ‖Y(z)‖·(1 − h/reach)^−norm."""
        ratio = (abs(h) / _reach(z)).upper()
        if not ratio < 1:
            return [acb(NAN)]
        size = max((abs(y) / w).upper() for y, w in zip(state, self.weights))
        over_z, over_rest = h / z, h / (1 - z)
        total, term = list(state), state
        u, v = [acb(0)] * len(state), acb(0)  # the terms of h·Y/z, and of the last entry of h·B·Y/(1 − z)
        majorant, n = arb(1), 0
        while True:
            majorant *= ratio * (self.norm + n) / (n + 1)
            later_ratio = ratio * (self.norm + n + 1) / (n + 2)
            if later_ratio < 1 and (rest := majorant / (1 - later_ratio)) < arb((1, -stopping_bits())):
                return [y + complex_error(rest * size * w) for y, w in zip(total, self.weights)]
            n += 1
            u = [(y - before) * over_z for y, before in zip(term, u)]
            v = (_dot(self.at_one, term) + v) * over_rest
            term = [y / n for y in (*u[1:], _dot(self.at_zero, u) + v)]
            total = [a + b for a, b in zip(total, term)]


def _dot(row: list[acb], column: list[acb]) -> acb:
    return sum((a * b for a, b in zip(row, column)), acb(0))
