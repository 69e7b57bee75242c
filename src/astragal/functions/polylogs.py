"""Polylogarithms, Clausen's functions and multiple zeta values."""

import math
from itertools import accumulate

from flint import acb, arb, arb_series, ctx, fmpq, fmpq_poly

from astragal.base.errors import DomainError, InputError
from astragal.base.limits import MULTIZETA_WEIGHT
from astragal.base.progress import track
from astragal.functions.gammas import is_natural
from astragal.functions.orders import across_a_whole_order
from astragal.functions.table import Domain, row, taylor_of
from astragal.functions.trigonometric import pi_multiple
from astragal.functions.zetas import zeta
from astragal.numbers.arithmetic import quotient
from astragal.numbers.balls import NAN, Ball, compose, error, hull, stopping_bits
from astragal.numbers.number import Number, Real, node, whole
from astragal.numbers.operation import Operation, real_only
from astragal.numbers.standings import keeps_standing

_MOST_ORDER = 1000  # of a polylogarithm to write as a rational or a hypergeometric function


def _exact_polylog(s: fmpq, z: fmpq) -> fmpq | None:
    if z == 1 and s <= 1:
        raise DomainError("polylog diverges at 1 unless s > 1")
    if z == 0:
        return z
    if not is_natural(-s) or s < -_MOST_ORDER:
        return None
    numerator = x = fmpq_poly([0, 1])
    for power in range(1, 1 - int(s.p)):  # apply z·d/dz to numerator/(1 − z)^power
        numerator = x * (numerator.derivative() * (1 - x) + power * numerator)
    return numerator(z) / (1 - z) ** (1 - int(s.p))


def _polylog_slope(s: arb, z: arb_series) -> Ball:
    """The derivative is Li_{s−1}(z)/z. For a whole s that is hypergeometric, which serves at z = 0."""
    if z[0].contains(0) and s.is_integer() and 0 < s < _MOST_ORDER:
        n = int(s.fmpz())
        return taylor_of("pfq", arb(n), *[arb(1)] * n, *[arb(2)] * (n - 1), z)
    if z[0].is_zero():
        return compose([arb(k + 1) ** (1 - s) for k in range(ctx.cap)], z)
    lower_order = taylor_of("polylog", s - 1, z)
    return NAN if lower_order is NAN else quotient(lower_order, z)


def _complex_polylog(s: Ball, z: acb) -> Ball:
    return z.polylog(s) if z.contains(1) else across_a_whole_order(z.polylog, s)


@row(
    latex=r"\mathrm{{Li}}_{{{0}}}({1})",
    sympy="polylog",
    exact=_exact_polylog,
    domain=Domain(upper=1, closed=True),
    parameters=True,
    uncut_from=-math.inf,
    uncut_to=0,
    on_complex=_complex_polylog,
    slope=_polylog_slope,
)
def polylog(s: Real, z: Real) -> Ball:
    """Σ z^k/k^s over k ≥ 1, and its continuation."""
    if z == 1:
        return s.zeta() if s > 1 else NAN
    return NAN if z.contains(1) else _complex_polylog(s, acb(z)).real


def _is_even(n: arb) -> bool:
    return (n / 2).is_integer()


def _complex_clausen(n: arb, x: acb) -> Ball:
    turn = x * acb(0, 1)
    forward, backward = turn.exp().polylog(n), (-turn).exp().polylog(n)
    return (forward - backward) / acb(0, 2) if _is_even(n) else (forward + backward) / 2


def _clausen_slope(n: arb, x: arb_series) -> Ball:
    if n == 1:
        return quotient(-(x / 2).cos(), 2 * (x / 2).sin())
    lower_order = taylor_of("clausen", n - 1, x)
    return lower_order if _is_even(n) else -lower_order


def _clausen_at_pi_times(n: fmpq, multiple: fmpq | None) -> fmpq | None:
    if multiple is None or multiple.q != 1:
        return None
    if n == 1 and multiple.p % 2 == 0:
        raise DomainError("clausen(1, x) has a singularity here")
    return None if n.p % 2 else fmpq(0)


@row(
    exact=lambda n, x: _clausen_at_pi_times(n, x if x == 0 else None),
    recognised=lambda n, x: _clausen_at_pi_times(fmpq(int(n)), pi_multiple(x)),
    on_complex=_complex_clausen,
    meets_a_cut=lambda n, x: (x.real / (2 * arb.pi())).contains_integer(),
    slope=_clausen_slope,
)
def _clausen(n: Real, x: Real) -> Ball:
    if n == 1:
        return -abs(2 * (x / 2).sin()).log()
    turns = x / (2 * arb.pi())
    if not turns.contains_integer():
        value = acb(0, x).exp().polylog(n)
        return value.imag if _is_even(n) else value.real
    # At a distance d from a whole turn, the k-th term has moved by at most min(2, kd)/k² ≤ √(2kd)/k².
    distance = 4 * arb.pi() * turns.rad()
    return (arb(0) if _is_even(n) else n.zeta()) + error(4 * distance.upper().sqrt())


@row(latex=r"\mathrm{{Cl}}_{{{0}}}({1})", composite=True)
@keeps_standing
def clausen(n: int, x: Real) -> Number:
    """Clausen's function: Σ sin(kx)/kⁿ over k ≥ 1 for an even n, and Σ cos(kx)/kⁿ for an odd one."""
    return _clausen(whole(n, "the order", 1), x)


def _at_one_half(letters: list[int], terms: int) -> list[arb]:
    """Return the iterated integrals from 0 to 1/2 of each beginning of the word, innermost letter first.

    The letter 0 is dt/t, and 1 is dt/(1 − t); the first is 1. Neither takes a power series' coefficients out of
    [0, 1], so the terms after the n-th add at most 2^−n.
    """
    coefficients = [arb(1)] + [arb(0)] * terms
    values = [arb(1)]
    tail = hull(arb(0), arb((1, -terms)))
    for letter in track(letters, "summing"):
        numerators = list(accumulate(coefficients)) if letter else coefficients[1:]
        coefficients = [arb(0), *(numerator / n for n, numerator in zip(range(1, terms + 1), numerators))]
        total = arb(0)
        for coefficient in reversed(coefficients):
            total = total / 2 + coefficient
        values.append(total + tail)
    return values


def _multizeta(orders: tuple[int, ...]) -> arb:
    """Split the path from 0 to 1 at 1/2. Under t ↦ 1 − t the second half is the reversed word, with its letters swapped."""
    letters = [letter for order in reversed(orders) for letter in [1] + [0] * (order - 1)]
    first_halves = _at_one_half(letters, stopping_bits())
    second_halves = _at_one_half([1 - letter for letter in reversed(letters)], stopping_bits())
    return sum((a * b for a, b in zip(first_halves, reversed(second_halves))), arb(0))


_MULTIZETA = Operation("multizeta", real_only(_multizeta))


@row(latex=r"\zeta", composite=True)
@keeps_standing
def multizeta(*orders: int) -> Number:
    """Σ 1/(k₁^s₁·k₂^s₂·…) over k₁ > k₂ > … ≥ 1, for whole orders s₁ ≥ 2 and s₂, … ≥ 1.

    >>> multizeta(2, 1)
    1.2020569031595942854 (enclosed)
    """
    if not orders:
        raise InputError("multizeta needs at least one order")
    wholes = tuple(whole(order, "each order", 1) for order in orders)
    if wholes[0] == 1:
        raise DomainError("multizeta diverges if its first order, which is that of the largest index, is 1")
    MULTIZETA_WEIGHT.require(sum(wholes))
    return zeta(wholes[0]) if len(wholes) == 1 else node(_MULTIZETA, wholes)
