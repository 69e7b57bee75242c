"""The hypergeometric function, and the functions that are cases of it."""

from collections.abc import Callable, Iterable, Sequence
from math import prod
from typing import Any

from flint import acb, arb, arb_series, ctx, fmpq

from astragal.base.errors import DomainError
from astragal.functions.constants import pi
from astragal.functions.exponential import sqrt
from astragal.functions.gammas import is_natural
from astragal.functions.table import Domain, row, taylor_of
from astragal.numbers.arithmetic import quotient
from astragal.numbers.balls import NAN, Ball, hull
from astragal.numbers.graph import is_constant, rational_of
from astragal.numbers.number import Number, Real
from astragal.numbers.standings import keeps_standing

_MOST_EXACT_TERMS = 10_000
_MOST_TERMS = 100_000  # of a terminating series, on balls
_LOWER_POLE = "a lower parameter is zero or a negative integer"
_NOT_REAL = "this hypergeometric function is not real and finite here"


def _parts(count: Any, arguments: Sequence[Any]) -> tuple[Sequence[Any], Sequence[Any], Any]:
    """Return the upper parameters, the lower ones and z."""
    size = int(count.fmpz() if isinstance(count, arb) else count)
    return arguments[:size], arguments[size:-1], arguments[-1]


def _terminating(upper: Sequence[Any], lower: Sequence[Any], z: Any, last: int) -> Any:
    """Add the terms up to z^last by Horner's rule, on rationals or any kind of ball."""
    total = 0 * z + 1
    for k in range(last - 1, -1, -1):
        total = 1 + total * z * (prod((a + k for a in upper), start=fmpq(1, k + 1)) / prod(b + k for b in lower))
    return total


def _exact(count: fmpq, *arguments: fmpq) -> fmpq | None:
    upper, lower, z = _parts(count, arguments)
    last = min((int(-a.p) for a in upper if is_natural(-a)), default=None)
    if any(is_natural(-b) and (last is None or -b < last) for b in lower):
        raise DomainError(_LOWER_POLE)
    if z == 0:
        return fmpq(1)
    if last is not None:
        return _terminating(upper, lower, z, last) if last <= _MOST_EXACT_TERMS else None
    excess = len(upper) - len(lower)
    if excess > 1 or (excess == 1 and (z > 1 or (z == 1 and sum(lower) <= sum(upper)))):
        raise DomainError(_NOT_REAL)
    return None


def _may_stop(x: arb) -> bool:
    """May this be zero or a negative integer, so that its rising factorial ends in zeros?"""
    return x.contains_integer() and not x > 0


def _sum_if_it_ends(upper: Sequence[arb], lower: Sequence[arb], z: Ball) -> Ball | None:
    """Sum a series that is known to end, and refuse a pole. Return None where flint can take over.

    flint transforms the function, as by Kummer's relation. That is wrong at a lower parameter 0, −1, −2, …, where the
    function is not continuous in its parameters.
    """
    stops = [-a for a in upper if a.is_integer() and a <= 0 and a >= -_MOST_TERMS]
    last = min((int(stop.fmpz()) for stop in stops), default=None)
    for b in lower:
        is_pole = b.is_integer() and b <= 0
        if is_pole and not any(_may_stop(a) and not a < b for a in upper):
            raise DomainError(_LOWER_POLE)
        if _may_stop(b) and (last is None or not b < 1 - last):
            return NAN
    return None if last is None else _terminating(upper, lower, z, last)


def _off_the_cut(count: arb, *arguments: Ball) -> Ball:
    upper, lower, z = _parts(count, arguments)
    if (total := _sum_if_it_ends(upper, lower, z)) is not None:
        return total
    excess = len(upper) - len(lower)
    if excess > 1 or (excess == 1 and z.imag.contains(0) and not z.real < 1):
        return NAN
    return z.hypgeom(upper, lower)


def _slope(count: arb, *arguments: Ball) -> Ball:
    upper, lower, z = _parts(count, arguments)
    if any(a.is_zero() for a in upper):
        return arb_series([])
    scale = quotient(prod(upper, start=arb(1)), prod(lower, start=arb(1)))
    return scale * taylor_of("pfq", count, *(p + 1 for p in arguments[:-1]), z)


@row(exact=_exact, edges=(1,), parameters=True, analytic=_off_the_cut, slope=_slope)
def _pfq(count: Real, *arguments: Real) -> Ball:
    """The first `count` arguments are the upper parameters, and the last is z."""
    upper, lower, z = _parts(count, arguments)
    if (total := _sum_if_it_ends(upper, lower, z)) is not None:
        return total
    excess = len(upper) - len(lower)
    converges_at_one = z == 1 and sum(lower, arb(0)) > sum(upper, arb(0))
    is_wide = 2 * z.rel_accuracy_bits() < ctx.prec
    if excess == 1 and is_wide and 0 < z < 1 and all(p > 0 for p in (*upper, *lower)):
        # Every term rises with z. flint would spend a second on the whole ball.
        return hull(*(end.hypgeom(upper, lower) for end in (z.lower(), z.upper())))
    if excess < 1 or (excess == 1 and (z < 1 or converges_at_one)):
        return z.hypgeom(upper, lower)
    diverges = z > 1 if excess == 1 else not z.contains(0)
    if diverges and not any(map(_may_stop, upper)):
        raise DomainError(_NOT_REAL)
    return NAN


@row(composite=True)
def hypergeometric(upper: Iterable[Real], lower: Iterable[Real], z: Real) -> Number:
    """The generalised hypergeometric function pFq.

    >>> hypergeometric([1, 1], [2], "1/2").digits(8), hypergeometric([-2, 1], [3], 5)
    ('1.3862944', 11/6 (exact))
    """
    above = list(upper)
    return _pfq(len(above), *above, *lower, z)


@row(sympy="erf", exact={0: 0}, values=(-1, 1))
def erf(x: Real) -> Ball:
    """The error function."""
    return x.erf()


@row(sympy="erfc", exact={0: 1}, values=(0, 2))
def erfc(x: Real) -> Ball:
    """1 − erf(x)."""
    return x.erfc()


def _elliptic_slope(first: fmpq) -> Callable[[Ball], Ball]:
    """K and E are (π/2)·₂F₁(first, 1/2; 1; m), with first = 1/2 and −1/2."""
    return lambda m: arb.pi() * first / 4 * taylor_of("pfq", arb(2), arb(first + 1), arb(fmpq(3, 2)), arb(2), m)


@row(latex="K", sympy="elliptic_k", domain=Domain(upper=1), analytic=acb.elliptic_k, slope=_elliptic_slope(fmpq(1, 2)))
def elliptic_k(m: Real) -> Ball:
    """The complete elliptic integral of the first kind, with m = k²."""
    return acb(m).elliptic_k().real


@row(
    latex="E",
    sympy="elliptic_e",
    exact={1: 1},
    domain=Domain(upper=1, closed=True),
    monotone=True,
    analytic=acb.elliptic_e,
    slope=_elliptic_slope(fmpq(-1, 2)),
)
def elliptic_e(m: Real) -> Ball:
    """The complete elliptic integral of the second kind, with m = k²."""
    return acb(m).elliptic_e().real


@row(composite=True)
@keeps_standing
def agm(a: Real, b: Real) -> Number:
    """The arithmetic-geometric mean of a, b ≥ 0."""
    a, b = Number(a), Number(b)
    total = a + b
    if not is_constant(total):
        total = sqrt(total) ** 2  # the formula below refuses opposite signs, but not two negative numbers
    elif a < 0 or b < 0:
        raise DomainError("agm needs numbers that are not negative")
    elif a == 0 or b == 0:
        return Number(0)
    elif rational_of(a - b) == 0:
        return a
    return pi * total / (4 * elliptic_k(((a - b) / total) ** 2))
