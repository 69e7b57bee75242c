"""The hypergeometric function."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

from flint import acb, arb, arb_series, ctx, fmpq

from astragal.base.errors import DomainError, InputError, NotReal
from astragal.base.scope import working
from astragal.functions import continuation
from astragal.functions.gammas import is_natural
from astragal.functions.table import row, taylor_of
from astragal.numbers.arithmetic import quotient
from astragal.numbers.balls import NAN, Ball, hull, is_whole
from astragal.numbers.number import Number, Real

_MOST_EXACT_TERMS = 10_000
_MOST_TERMS = 100_000  # of a terminating series, on balls
_LOWER_POLE = "a lower parameter is zero or a negative integer"
_DIVERGES = "this hypergeometric series diverges, and has no continuation here"
_NOT_REAL = "beyond 1 a hypergeometric function is on its cut; for its value there, add 0*I to the argument"
_SPARE_BITS = 32  # beyond those that the argument has
_WELL_INSIDE = 0.97  # up to this modulus, the series itself converges quickly enough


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
    if excess > 1 or (excess == 1 and z == 1 and sum(lower) <= sum(upper)):
        raise DomainError(_DIVERGES)
    if excess == 1 and z > 1:
        raise NotReal(_NOT_REAL)
    return None


def _may_stop(x: Ball) -> bool:
    """May this be zero or a negative integer, so that its rising factorial ends in zeros?"""
    return x.contains_integer() and not x.real > 0


def _sum_if_it_ends(upper: Sequence[Ball], lower: Sequence[Ball], z: Ball) -> Ball | None:
    """Sum a series that is known to end, and refuse a pole. Return None where flint can take over.

    flint transforms the function, as by Kummer's relation. That is wrong at a lower parameter 0, −1, −2, …, where the
    function is not continuous in its parameters.
    """
    stops = [-a.real for a in upper if is_whole(a) and -_MOST_TERMS <= a.real <= 0]
    last = min((int(stop.fmpz()) for stop in stops), default=None)
    for b in lower:
        is_pole = is_whole(b) and b.real <= 0
        if is_pole and not any(_may_stop(a) and not a.real < b.real for a in upper):
            raise DomainError(_LOWER_POLE)
        if _may_stop(b) and (last is None or not b.real < 1 - last):
            return NAN
    return None if last is None else _terminating(upper, lower, z, last)


def _endless(upper: Sequence[Ball], lower: Sequence[Ball], z: Ball) -> Ball:
    """Return the principal value of a series that is not known to end. It may be a complex ball around a real number."""
    excess = len(upper) - len(lower)
    if excess < 1 or z.is_zero():
        return z.hypgeom(upper, lower)
    margin = (sum(lower, arb(0)) - sum(upper, arb(0))).real
    diverges = not z.contains(0) if excess > 1 else z == 1 and margin <= 0
    if diverges and not any(map(_may_stop, upper)):
        raise DomainError(_DIVERGES)
    if excess > 1 or (z.contains(1) and not (z == 1 and margin > 0)):
        return NAN
    if len(upper) <= 2 or abs(z) < _WELL_INSIDE:
        value = z.hypgeom(upper, lower)  # it fails on a ₂F₁ whose inexact parameters differ by an integer
        if value.is_finite():
            return value
    if z == 1:
        return continuation.at_one(upper, lower)
    with working(min(ctx.prec, max(z.rel_accuracy_bits(), 0) + _SPARE_BITS)):
        return continuation.along_a_path(upper, lower, acb(z))


def _is_wide(z: Ball) -> bool:
    return 2 * z.rel_accuracy_bits() < ctx.prec


def _principal(count: arb, *arguments: Ball) -> Ball:
    upper, lower, z = _parts(count, arguments)
    total = _sum_if_it_ends(upper, lower, z)
    return _endless(upper, lower, z) if total is None else total


def _meets_the_cut(count: arb, *arguments: Ball) -> bool:
    upper, lower, z = _parts(count, arguments)
    if any(is_whole(a) and a.real <= 0 for a in upper) or len(upper) <= len(lower):
        return False
    return len(upper) > len(lower) + 1 or (z.imag.contains(0) and not z.real < 1)


def _slope(count: arb, *arguments: Ball) -> Ball:
    upper, lower, z = _parts(count, arguments)
    if any(a.is_zero() for a in upper):
        return arb_series([])
    if _meets_the_cut(count, *arguments[:-1], z[0]):
        return NAN
    scale = quotient(prod(upper, start=arb(1)), prod(lower, start=arb(1)))
    return scale * taylor_of("pfq", count, *(p + 1 for p in arguments[:-1]), z)


@row(exact=_exact, edges=(1,), parameters=True, on_complex=_principal, meets_a_cut=_meets_the_cut, slope=_slope)
def _pfq(count: Real, *arguments: Real) -> Ball:
    """The first `count` arguments are the upper parameters, and the last is z."""
    upper, lower, z = _parts(count, arguments)
    if (total := _sum_if_it_ends(upper, lower, z)) is not None:
        return total
    has_a_cut = len(upper) == len(lower) + 1
    if has_a_cut and z > 1 and not any(map(_may_stop, upper)):
        raise NotReal(_NOT_REAL)
    if has_a_cut and not z <= 1:
        return NAN
    if has_a_cut and _is_wide(z) and 0 < z < 1 and all(p > 0 for p in (*upper, *lower)):
        # Every term rises with z. flint would spend a second on the whole ball.
        return hull(*(_endless(upper, lower, end).real for end in (z.lower(), z.upper())))
    return _endless(upper, lower, z).real


@row(composite=True)
def hypergeometric(upper: Iterable[Real], lower: Iterable[Real], z: Real) -> Number:
    """The generalised hypergeometric function pFq, wherever its series converges or can be continued.

    >>> hypergeometric([1, 1], [2], "1/2").digits(8), hypergeometric([-2, 1], [3], 5)
    ('1.3862944', 11/6 (exact))
    """
    if any(isinstance(side, str) or not isinstance(side, Iterable) for side in (upper, lower)):
        raise InputError("the parameters go in two lists, as in hypergeometric([a, b], [c], z)")
    above = list(upper)
    return _pfq(len(above), *above, *lower, z)
