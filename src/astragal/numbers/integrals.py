"""Integrals: enclosed by flint's rigorous integrator, or numerical where an end is infinite or singular."""

from collections.abc import Callable

from flint import acb, arb, arb_series, ctx

from astragal.base.errors import DomainError, InputError, Undecided
from astragal.base.scope import working
from astragal.numbers import extrapolation
from astragal.numbers.balls import NAN, constant_term, magnitude
from astragal.numbers.function import Function, trace
from astragal.numbers.graph import Operation, ball_at
from astragal.numbers.number import Number, Real, node

_TRIAL_BITS = 64
_FAR = 2**20  # how far toward infinity the rigorous integrator goes, so that no narrow peak before there is missed


def integral(f: Callable[[Number], Real], lower: Real, upper: Real) -> Number:
    """The integral of f from `lower` to `upper`.

    It is enclosed if f is bounded on a finite interval. It is numerical if an end is infinite or singular. A
    singularity inside the interval is undecided: split the integral there.

    >>> integral(lambda x: 4 / (1 + x**2), 0, 1)
    3.1415926535897932385 (enclosed)
    """
    a, b = Number(lower), Number(upper)
    if a._variable is not None or b._variable is not None:
        raise InputError("the ends of an integral must be constants")
    if a >= b:
        return Number(0) if a == b else -integral(f, b, a)
    function = trace(f, a, b)
    if not (a._infinite or b._infinite) and _settles(whole := node(_RIGOROUS, function, a, b), 16):
        return whole
    centre = Number(0) if a._infinite and b._infinite else b if a._infinite else a
    for far in (_FAR, 2**8):  # an integrand that keeps oscillating is too much work for the first
        margin = Number(1) / 1024 * (1 if a._infinite or b._infinite else b - a)
        left, right = (
            centre + end._infinite * far if end._infinite else end + side * margin for end, side in ((a, 1), (b, -1))
        )
        if _settles(middle := node(_CAPPED, function, left, right), 16):
            break
    else:
        raise Undecided("undecided: the integrand is not proved to be bounded inside the interval; split the integral")
    total = middle + _end(function, a, left, centre) + _end(function, b, right, centre)
    if not _settles(total, 6):
        raise Undecided("undecided: the integral does not settle at an end; it may diverge")
    return total


def _settles(x: Number, bits: int) -> bool:
    ball = ball_at(x, _TRIAL_BITS)
    return ball.is_finite() and (ball.rel_accuracy_bits() > bits or ball.rad() < 2**-40 or x.standing == "given")


def _end(function: Function, end: Number, inner: Number, centre: Number) -> Number:
    return node(
        _NUMERICAL_END,
        function,
        Function(centre if end._infinite else end),
        Function(inner),
        -8 if end._infinite else 8,
    )


def _rigorous(function: Function, a: arb, b: arb) -> arb:
    """flint asks for f on the real path, and on complex balls around it, where f must be analytic or else not
    finite."""

    def integrand(x: acb, analytic: bool) -> acb:
        if analytic:
            try:
                return acb(function.on(x))
            except DomainError:  # off the path, that only means that this ellipse will not do
                return acb(NAN)
        if (value := function.on(x.real)).is_finite():
            return acb(value)
        with working(ctx.prec, 1):
            return acb(constant_term(function.on(arb_series([x.real]))))

    # The tolerance is relative to the integrand's size, so that a tiny integral gets its digits too.
    samples = [integrand(acb(a + (b - a) * k / 17), False) for k in range(1, 17)]
    size = max((magnitude(abs(s)) for s in samples if s.is_finite() and not s.is_zero()), default=0)
    tolerance = arb((1, max(min(size + magnitude(b - a), 0), -16 * ctx.prec) - ctx.prec))
    return acb.integral(
        integrand, a, b, abs_tol=tolerance, use_heap=True, eval_limit=2000 * ctx.prec + ctx.prec**2 // 8
    ).real


def _capped(function: Function, a: arb, b: arb) -> arb:
    with working(min(ctx.prec, extrapolation.MOST_BITS)):
        return _rigorous(function, a, b)


def _numerical_end(function: Function, anchor: Function, inner: Function, power: int) -> arb:
    """Integrate between `inner` and the end, as x = anchor + (inner − anchor)·t^power. That softens a singularity."""

    def span() -> arb:
        return ball_at(inner.body, ctx.prec) - ball_at(anchor.body, ctx.prec)

    def g(t: arb) -> arb:
        value = extrapolation.value_at(function, lambda: ball_at(anchor.body, ctx.prec) + span() * t**power)
        return value * abs(power * span()) * t ** (power - 1)

    with working(min(ctx.prec, extrapolation.MOST_BITS)):
        return extrapolation.unit_integral(g)


_RIGOROUS = Operation(_rigorous)
_CAPPED = Operation(_capped)
_NUMERICAL_END = Operation(_numerical_end, standing="numerical")
