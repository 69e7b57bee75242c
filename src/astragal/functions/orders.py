"""Functions that are entire in their order, on a ball around a whole one. There flint's formulas divide by zero."""

from collections.abc import Callable

from flint import acb, arb, fmpq

from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, complex_error

_RADIUS = 0.5
_FIRST_ARCS, _MOST_ARCS = 32, 4096
_ROUGH_BITS = 32


def across_a_whole_order(f: Callable[[Ball], Ball], order: Ball) -> Ball:
    """Enclose an entire f on the ball. If |f − f(n)| ≤ M on a circle of radius R, then it is at most M·|ν − n|/R inside."""
    if order.is_exact() or not order.contains_integer() or not order.rad() < _RADIUS / 2:
        return f(order)
    n = arb(order.real.unique_fmpz())
    centre = acb(f(n))
    with working(_ROUGH_BITS):
        variation = _largest_on_a_circle(lambda offset: f(n + offset) - centre)
    return centre + complex_error(variation * abs(order - n) / _RADIUS)


def _largest_on_a_circle(f: Callable[[acb], acb]) -> arb:
    """Cover the circle with balls, and halve each arc on which f is not finite."""
    largest = arb(0)
    arcs = [(k, _FIRST_ARCS) for k in range(_FIRST_ARCS)]
    while arcs:
        k, count = arcs.pop()
        middle = _RADIUS * acb(fmpq(2 * k + 1, count)).exp_pi_i()
        value = f(middle + complex_error(arb.pi() * _RADIUS / count))
        if value.is_finite():
            largest = largest.max(value.abs_upper())
        elif count < _MOST_ARCS:
            arcs += [(2 * k, 2 * count), (2 * k + 1, 2 * count)]
        else:
            return NAN
    return largest
