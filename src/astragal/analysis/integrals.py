"""Integrals: enclosed by flint's rigorous integrator, or numerical where an end is infinite or singular."""

from collections.abc import Callable

from flint import acb, arb, ctx

from astragal.analysis import extrapolation, poles
from astragal.analysis.function import Function, as_callable, trace
from astragal.analysis.ranges import range_on
from astragal.base.errors import DomainError, InputError, Undecided
from astragal.base.interrupts import carrying_errors
from astragal.base.scope import working
from astragal.numbers.balls import NAN, magnitude
from astragal.numbers.graph import ball_at, is_complex, is_constant, taken
from astragal.numbers.number import Number, Real, node
from astragal.numbers.operation import Mode, Operation, real_only
from astragal.numbers.standings import keeps_standing

_TRIAL_BITS = 64
_RIGOROUS_BITS, _NUMERICAL_BITS = 16, 6  # how many of those must be right, for each kind of integral to be taken up
# How far toward infinity the rigorous integrator goes, so that no narrow peak before there is missed. An integrand
# that keeps oscillating is too much work for the first.
_REACHES = (2**20, 2**8)
_MARGIN = Number("1/1024")  # the share of the interval that is left to the numerical method at a singular end
_SOFTENING = 8  # x = t^8 turns x^a·dx into 8·t^(8a+7)·dt
_SAMPLES = 16
_EVALUATIONS_PER_BIT = 2000
_PIECES_PER_BIT = 64  # that may wait their turn


@keeps_standing
def integral(f: Callable[[Number], Real], lower: Real, upper: Real) -> Number:
    """The integral of f from `lower` to `upper`: along a straight line, if they are complex.

    It is enclosed if f is bounded on a finite interval. It is numerical if an end is infinite or singular. A
    singularity inside the interval is undecided: split the integral there.

    >>> integral(lambda x: 4 / (1 + x**2), 0, 1)
    3.1415926535897932385 (enclosed)
    """
    a, b = taken(Number(lower)), taken(Number(upper))
    if not (is_constant(a) and is_constant(b)):
        raise InputError("the ends of an integral must be constants")
    if is_complex(a) or is_complex(b):
        if a.is_infinite or b.is_infinite:
            raise InputError("a path with a complex end must be finite; integrate along a real parameter instead")
        along = as_callable(f)
        return (b - a) * integral(lambda t: along(a + (b - a) * t), 0, 1)
    if a >= b:
        return Number(0) if a == b else -integral(f, b, a)
    return trace(f, a, b).by_parts(lambda function: _by_the_first_way(function, a, b))


def _by_the_first_way(function: Function, a: Number, b: Number) -> Number:
    for way in _WAYS:
        if (value := way(function, a, b)) is not None:
            return value
    raise Undecided("the integrand is not proved to be bounded inside the interval; split the integral")


def _bounded(function: Function, a: Number, b: Number) -> Number | None:
    if a.is_infinite or b.is_infinite:
        return None
    value = node(_RIGOROUS, function, a, b)
    if _settles(value, _RIGOROUS_BITS):
        return value
    with working(_TRIAL_BITS):  # its parts may cancel
        scale = _scale(function, ball_at(a, _TRIAL_BITS), ball_at(b, _TRIAL_BITS))
        return value if ball_at(value, _TRIAL_BITS).rad() < arb((1, scale - 2 * _RIGOROUS_BITS)) else None


def _with_numerical_ends(function: Function, a: Number, b: Number) -> Number | None:
    if poles.divides_by_zero_between(function, a, b):
        return None
    finite_ends = [end for end in (a, b) if not end.is_infinite]
    centre = finite_ends[0] if finite_ends else Number(0)
    margin = _MARGIN * (b - a) if len(finite_ends) == 2 else _MARGIN
    for reach in _REACHES:
        left = centre - reach if a.is_infinite else a + margin
        right = centre + reach if b.is_infinite else b - margin
        middle = node(_CAPPED, function, left, right)
        if _settles(middle, _RIGOROUS_BITS):
            total = middle + _end(function, a, left, centre) + _end(function, b, right, centre)
            if not _settles(total, _NUMERICAL_BITS):
                raise Undecided("the integral does not settle at an end; it may diverge")
            return total
    return None


_WAYS = (_bounded, _with_numerical_ends)  # each returns the integral, or None to leave it to the next


def _settles(x: Number, bits: int) -> bool:
    ball = ball_at(x, _TRIAL_BITS)
    return extrapolation.is_settled(ball, bits) or (ball.is_finite() and x.standing == "given")


def _end(function: Function, end: Number, inner: Number, centre: Number) -> Number:
    anchor, power = (centre, -_SOFTENING) if end.is_infinite else (end, _SOFTENING)
    return node(_NUMERICAL_END, function, Function(anchor), Function(inner), power)


def _rigorous(function: Function, a: arb, b: arb) -> arb:
    """flint asks for f on the real path, and on complex balls around it, where f must be analytic or not finite."""

    narrowest = abs(b - a) * arb((1, -2 * ctx.prec))

    def integrand(x: acb, analytic: bool) -> acb:
        if not analytic:
            value = range_on(function, x.real)
            if not value.is_finite() and x.rad() < narrowest:
                raise _Unbounded
            return acb(value)
        try:
            return acb(function.on(x, Mode.ANALYTIC))
        except DomainError:  # off the path, that only means that this ellipse will not do
            return acb(NAN)

    # The tolerance is relative to the integrand's size, so that a tiny integral gets its digits too.
    tolerance = arb((1, max(min(_scale(function, a, b), 0), -16 * ctx.prec) - ctx.prec))
    evaluations = _EVALUATIONS_PER_BIT * ctx.prec + ctx.prec**2 // 8
    pieces = _PIECES_PER_BIT * ctx.prec
    try:
        with carrying_errors(integrand) as carried:
            value = acb.integral(
                carried, a, b, abs_tol=tolerance, use_heap=True, eval_limit=evaluations, depth_limit=pieces
            )
    except _Unbounded:
        return NAN
    return value.real


class _Unbounded(Exception):
    """The integrand has no bound on a tiny piece of the path, so the integrator need not go on."""


def _scale(function: Function, a: arb, b: arb) -> int:
    """Guess the power of two that the integral of |f| is near."""
    samples = [range_on(function, a + (b - a) * k / (_SAMPLES + 1)) for k in range(1, _SAMPLES + 1)]
    size = max((magnitude(s) for s in samples if s.is_finite() and not s.is_zero()), default=0)
    return size + magnitude(b - a)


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


_RIGOROUS = Operation("integral", real_only(_rigorous))
_CAPPED = Operation("middle of an integral", real_only(_capped))
_NUMERICAL_END = Operation("end of an integral", real_only(_numerical_end), standing="numerical")
