"""The first two moments of the length, for a mean 0 < m < 1: a direct sum, and a polynomial for its tail.

With h(u) = 1 − (1 − u)^k, E[T] = Σ h(u_n) and E[T²] = Σ (2n + 1)·h(u_n).
"""

from math import comb
from typing import Any

from flint import arb, arb_poly, ctx, fmpq

from astragal.base.scope import working
from astragal.games.branching.iteration import lasting, require_few_rolls
from astragal.games.branching.steps import Steps, steps_of
from astragal.numbers.balls import NAN, error, integer_power, stopping_bits
from astragal.numbers.operation import Operation, real_only

_EXACT_BITS = 2**20


class _Tail:
    """Polynomials of degree N for S(u) = Σ_{n≥0} h(gⁿ(u)) and S₂(u) = Σ_{n≥0} S(gⁿ(u)), with bounds on their errors.

    S = h + S∘g. Solving that up to u^N gives P, with a residual r = P − h − P∘g that starts at u^(N+1). Write |·| for
    a series with its coefficients made positive. Then |r| is dominated by |h| + |P|∘|g|, so for u ≤ R,
    |r(u)| ≤ (u/R)^(N+1)·(|h|(R) + |P|(|g|(R))). And S − P = −Σ r∘gⁿ with gⁿ(u) ≤ mⁿ·u, which divides that by
    1 − m^(N+1).
    """

    def __init__(self, start: int, die: Steps, degree: int) -> None:
        self.m, self.scale, self.degree = die.m, die.scale, degree
        # Any radius R is sound. This one is near where P stops converging, and keeps |h|(R) small.
        radius = ((1 - self.m) / (4 * die.c + 1)).min(arb(fmpq(1, start))).mid()
        self.radius, self.reach = die.reach(radius)  # the reach is at least |g|(R)
        self.scaled_g = die.scaled_g(degree)
        h = arb_poly([0] + [(-1) ** (j + 1) * comb(start, j) for j in range(1, min(start, degree) + 1)])
        self.first, self.first_error = self._solved(h, (start * self.radius).exp())

    def _solved(self, h: arb_poly, h_bound: arb) -> tuple[arb_poly, arb]:
        """Return P, and E with |Σ h(gⁿ(u)) − P(u)| ≤ E·(u/R)^(N+1), given h up to u^N and a bound on its rest at R."""
        coefficients, known, power = [arb(0)], h, arb_poly([1])
        precision = ctx.prec
        for j in range(1, self.degree + 1):
            # P is used where u^N is below the precision, so each further coefficient needs fewer bits.
            with working(precision - (j - 1) * precision // (self.degree + 1) + 4 * self.degree + 64):
                power = (power * self.scaled_g).truncate(self.degree + 1)
                coefficients.append(known[j] / (1 - power[j] / self.scale**j))
                known += power * (coefficients[j] / self.scale**j)
        majorant = arb_poly([abs(c) for c in coefficients])(self.reach)
        return arb_poly(coefficients), (h_bound + majorant) / (1 - self.m ** (self.degree + 1))

    def second(self) -> tuple[arb_poly, arb]:
        polynomial, bound = self._solved(self.first, arb(0))
        return polynomial, bound + self.first_error / (1 - self.m ** (self.degree + 1))


def _moment(start: int, order: int, scale: int, *arguments: Any) -> arb:
    """If the die lists its faces, their chances are multiplied by `scale`."""
    die = steps_of(arguments, scale)
    m = die.m
    if not 0 < m < 1:
        return NAN
    require_few_rolls(m)
    # The direct sum takes about steps/N terms, and the polynomial about N² operations.
    steps = ctx.prec / max(float(-m.log()), 1e-300)
    tail = _Tail(start, die, min(int(2.6 * steps ** (1 / 3)) + 2, die.most_degree))
    second, second_error = tail.second() if order == 2 else (None, arb(0))
    bound = (tail.first_error + second_error).upper()
    if not bound.is_finite():
        return NAN
    # The tail takes over once (u/R)^(N+1) is small enough to make its error negligible.
    small_enough = arb((1, -stopping_bits())) / bound.max(arb(1))
    small = (tail.radius * (small_enough.log() / (tail.degree + 1)).exp()).lower()
    total = arb(0)
    for n, u in enumerate(lasting(die)):
        if u < small:
            break
        if not u.rad() < 1:
            return NAN
        total += (2 * n + 1 if order == 2 else 1) * (1 - integer_power(1 - u, start))
    shrink = (u.abs_upper() / tail.radius) ** (tail.degree + 1)
    rest = tail.first(u) + error(tail.first_error * shrink)
    if second is None:
        return total + rest
    # Σ_{j≥0} (2(n + j) + 1)·h(gʲ(u)) = (2n − 1)·S(u) + 2·S₂(u)
    return total + (2 * n - 1) * rest + 2 * (second(u) + error(second_error * shrink))


def linear_moment(start: int, order: int, m: Any) -> Any:
    """Return E[T^order] if every face is 0 or 1. Then u_n = mⁿ, and expanding h leaves geometric series."""
    total = 0
    for j in range(1, start + 1):
        x = m**j
        series = 1 / (1 - x) if order == 1 else (1 + x) / (1 - x) ** 2
        total += (-1) ** (j + 1) * comb(start, j) * series
    return total


def _exact_moment(start: int, order: int, scale: int, *weights: fmpq) -> fmpq | None:
    if len(weights) > 2 or start**2 * scale.bit_length() > _EXACT_BITS:
        return None
    return linear_moment(start, order, weights[1] / scale)


MOMENT = Operation("branching moment", real_only(_moment), _exact_moment)
