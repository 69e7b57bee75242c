"""Integrals: enclosed where each end is regular or has an expansion, and otherwise numerical."""

from collections.abc import Callable

from flint import arb, ctx

from astragal.analysis import integration, poles, trials
from astragal.analysis.acceleration import MOST_BITS
from astragal.analysis.function import Function, as_callable, open_trace, outer_variables
from astragal.analysis.held import held
from astragal.analysis.nesting import Running, at_a_sample, nested, somewhere_between
from astragal.analysis.quadrature import Path, Unbounded
from astragal.analysis.separation import separated
from astragal.analysis.tanh_sinh import Side, along, unit_integral
from astragal.base.errors import InputError, Undecided
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, complex_error
from astragal.numbers.graph import ball_at, is_complex, is_constant, taken
from astragal.numbers.number import Number, Real, inf, node
from astragal.numbers.operation import Mode, Operation, real_only
from astragal.numbers.pairs import by_parts
from astragal.numbers.standings import ROUGH, keeps_standing

_RIGOROUS_BITS = 16  # of the trial that must be right, for an enclosure to be taken up
# How far toward infinity the rigorous quadrature goes, so that no narrow peak before there is missed. An integrand
# that keeps oscillating is too much work for the first.
_REACHES = (2**20, 2**8)
_MARGIN = Number("1/1024")  # the share of the interval that is left to the numerical method at a singular end
_NEAR = 2**-30
_MOST_SPLITS = 24  # one inside another


@keeps_standing
def integral(f: Callable[[Number], Real], lower: Real, upper: Real) -> Number:
    """The integral of f from `lower` to `upper`: along a straight line, if they are complex.

    It is enclosed if f has an expansion at each end that is infinite or singular, and otherwise numerical. It is split
    at a singularity inside, or else that is named. The ends may use the variable of an outer function.

    >>> integral(lambda x: 4 / (1 + x**2), 0, 1)
    3.1415926535897932385 (enclosed)
    """
    f, a, b = as_callable(f), taken(Number(lower)), taken(Number(upper))
    if is_complex(a) or is_complex(b):
        if a.is_infinite or b.is_infinite:
            raise InputError("a path with a complex end must be finite; integrate along a real parameter instead")
        return (b - a) * integral(lambda t: f(a + (b - a) * t), 0, 1)
    if not (is_constant(a) and is_constant(b)):
        return _with_varying_ends(f, a, b)
    if a >= b:
        return Number(0) if a == b else -integral(f, b, a)
    variable, body = open_trace(f, a, b)
    if outer_variables(variable, body):
        return by_parts(body, lambda part: _with_fixed_ends(variable, part, a, b))
    return by_parts(body, lambda part: _of_a_function(Function(part), a, b))


def _with_fixed_ends(variable: Number, body: Number, a: Number, b: Number) -> Number:
    factor, rest = separated(body, variable)
    if outer_variables(variable, rest):
        return factor * _inner(variable, rest, a, b)
    return factor * _of_a_function(Function(rest), a, b)


def _with_varying_ends(f: Callable[[Number], Real], a: Number, b: Number) -> Number:
    if (a.is_infinite and a > 0) or (b.is_infinite and b < 0):
        return -_with_varying_ends(f, b, a)
    try:
        variable, whole = open_trace(f, -inf, inf)
    except Exception:  # on the whole line it may branch, or leave its domain
        return _on_a_fixed_range(f, a, b)

    def of_a_part(body: Number) -> Number:
        factor, rest = separated(body, variable)
        if outer_variables(variable, rest):
            return _on_a_fixed_range(Function(body).at, a, b)
        return factor * _on_a_fixed_range(Function(rest).at, a, b, Running(Function(rest), a, b))

    return by_parts(whole, of_a_part)


def _on_a_fixed_range(f: Callable[[Number], Real], a: Number, b: Number, running: Running | None = None) -> Number:
    """A change of variable moves what varies into the integrand."""
    if a.is_infinite or b.is_infinite:
        far = inf
        variable, body = open_trace(lambda u: f(b - u if a.is_infinite else a + u), Number(0), far)
    else:
        far = Number(1)
        variable, body = open_trace(lambda u: (b - a) * Number(f(a + (b - a) * u)), Number(0), far)
    return by_parts(body, lambda part: _inner(variable, part, Number(0), far, running))


def _inner(variable: Number, body: Number, a: Number, b: Number, running: Running | None = None) -> Number:
    candidates = (nested(way, variable, [body, a, b], running) for way in (integration.INTEGRAL, _NUMERICAL))
    return trials.first_that_works(candidates, at_a_sample, "integral")


def _of_a_function(function: Function, a: Number, b: Number, splits: int = 0) -> Number:
    try:
        for way in _WAYS:
            if (value := way(function, a, b)) is not None:
                return value
    except Unbounded as failure:
        place = poles.singular_point(function, failure.place, a, b)
        if place is None or splits == _MOST_SPLITS:
            raise Undecided(
                f"the integrand is not proved to be bounded near {float(failure.place.mid()):.12g}; "
                "if it has an integrable singularity there, split the integral at its exact place"
            ) from None
        return _of_a_function(function, a, place, splits + 1) + _of_a_function(function, place, b, splits + 1)
    raise Undecided("the integral has no enclosure within reach, and does not settle numerically")


def _enclosed(function: Function, a: Number, b: Number) -> Number | None:
    if function.is_dear and not _is_analytic_somewhere(function, a, b):
        return None
    with working(trials.BITS):
        try:
            ball = integration.enclosure(function, a, b)
        except Unbounded as failure:
            if poles.is_at_an_end(failure.place, a, b):
                return None
            raise
        if not _is_narrow(ball, function, a, b):
            return None
    return node(integration.INTEGRAL, function, Function(a), Function(b))


def _is_analytic_somewhere(function: Function, a: Number, b: Number) -> bool:
    with working(trials.BITS):
        return function.analytic(ball_at(somewhere_between(a, b), trials.BITS) + complex_error(arb(_NEAR))).is_finite()


def _is_narrow(ball: Ball, function: Function, a: Number, b: Number) -> bool:
    if trials.is_settled(ball, _RIGOROUS_BITS) or not ball.is_finite():
        return ball.is_finite()
    if function.standing in ROUGH or any(end.standing in ROUGH for end in (a, b)):
        return True
    with working(2 * trials.BITS):  # its parts may cancel
        return bool(integration.enclosure(function, a, b).rad() * 2**_RIGOROUS_BITS < ball.rad())


def _with_numerical_ends(function: Function, a: Number, b: Number) -> Number | None:
    if function.is_dear:
        return None
    poles.require_no_pole_between(function, a, b)
    finite_ends = [end for end in (a, b) if not end.is_infinite]
    centre = finite_ends[0] if finite_ends else Number(0)
    margin = _MARGIN * (b - a) if len(finite_ends) == 2 else _MARGIN
    for reach in _REACHES[: 1 if len(finite_ends) == 2 else None]:
        left = centre - reach if a.is_infinite else a + margin
        right = centre + reach if b.is_infinite else b - margin
        with working(trials.BITS):
            if not _is_narrow(integration.plain(function, left, right), function, left, right):
                continue
        total = (
            node(_CAPPED, function, left, right) + _end(function, a, left, centre) + _end(function, b, right, centre)
        )
        if not trials.is_settled(ball_at(total, trials.BITS)):
            raise Undecided(
                "the integrand has no expansion at an end, and the integral does not settle there numerically"
            )
        return total
    return None


def _numerical(function: Function, a: Number, b: Number) -> Number | None:
    value = node(_NUMERICAL, function, Function(a), Function(b))
    return value if trials.is_settled(ball_at(value, trials.NUMERICAL_BITS), _RIGOROUS_BITS) else None


_WAYS = (_enclosed, _with_numerical_ends, _numerical)  # each returns the integral, or None to leave it to the next


def _end(function: Function, end: Number, inner: Number, centre: Number) -> Number:
    anchor, power = (centre, -1) if end.is_infinite else (end, 1)
    return node(_NUMERICAL_END, function, Function(anchor), Function(inner), power)


def _between_balls(function: Function, a: arb, b: arb) -> arb:
    try:
        return integration.plain(function, held(a), held(b))
    except Unbounded:
        return NAN


def _capped(function: Function, a: arb, b: arb) -> arb:
    with working(min(ctx.prec, MOST_BITS)):
        return _between_balls(function, a, b)


def _side(function: Function, anchor: Number, span: Number, is_infinite: bool) -> Side:
    """Return the integrand for x = anchor + span·t, or anchor + span/t."""
    path, size = Path(anchor, span), abs(ball_at(span, ctx.prec))
    if is_infinite:
        return along(function, lambda t: path.at(1 / t), lambda t: size / (t * t))
    return along(function, path.at, lambda t: size)


def _numerical_end(function: Function, anchor: Function, inner: Function, power: int) -> arb:
    """Integrate between `inner` and the anchor; or, if the power is negative, from `inner` away from it to infinity."""
    with working(min(ctx.prec, MOST_BITS)):
        side = _side(function, anchor.body, inner.body - anchor.body, is_infinite=power < 0)
        return unit_integral(side, lambda t, tolerance: side(1 - t, tolerance))


def _by_tanh_sinh(mode: Mode, function: Function, lower: Function, upper: Function) -> arb:
    a, b = lower.body, upper.body
    with working(min(ctx.prec, MOST_BITS)):
        if not (a.is_infinite or b.is_infinite):
            return unit_integral(_side(function, a, b - a, False), _side(function, b, a - b, False))
        if a.is_infinite and b.is_infinite:
            return _half_line(function, Number(0), -1) + _half_line(function, Number(0), 1)
        return _half_line(function, b, -1) if a.is_infinite else _half_line(function, a, 1)


def _half_line(function: Function, start: Number, side: int) -> arb:
    """With x = start + side·t/(1 − t)."""
    path = Path(start, Number(side))
    near = along(function, lambda t: path.at(t / (1 - t)), lambda t: 1 / (1 - t) ** 2)
    return unit_integral(near, _side(function, start - side, Number(side), is_infinite=True))


_CAPPED = Operation("middle of an integral", real_only(_capped))
_NUMERICAL_END = Operation("end of an integral", real_only(_numerical_end), standing="numerical")
_NUMERICAL = Operation("numerical integral", _by_tanh_sinh, standing="numerical")
Operation("integral", real_only(_between_balls))  # only in what release 0.1 stored
