"""Integrals: enclosed where each end is regular or has an expansion, and otherwise numerical."""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

from flint import arb

from astragal.analysis import integration, poles, trials
from astragal.analysis.function import Function, as_callable, open_trace, outer_variables
from astragal.analysis.held import held, is_provably_zero
from astragal.analysis.levels import one_level_deeper
from astragal.analysis.nesting import Running, at_a_sample, nested, somewhere_between
from astragal.analysis.numerical_integrals import MIDDLE, NUMERICAL_INTEGRAL, numerical_end
from astragal.analysis.quadrature import Unbounded
from astragal.analysis.separation import separated
from astragal.base.errors import AstragalError, InputError, Undecided
from astragal.base.scope import working
from astragal.numbers.balls import Ball, complex_error, hull
from astragal.numbers.graph import ball_at, is_complex, is_constant, taken
from astragal.numbers.number import Number, Real, inf, node
from astragal.numbers.pairs import by_parts
from astragal.numbers.standings import ROUGH, keeps_standing, unnoted

_RIGOROUS_BITS = 16  # of the trial that must be right, for an enclosure to be taken up
# How far toward infinity the rigorous quadrature goes, so that no narrow peak before there is missed. An integrand
# that keeps oscillating is too much work for the first.
_REACHES = (2**20, 2**8)
_MARGIN = Number("1/1024")  # the share of the interval that is left to the numerical method at a singular end
_NEAR = 2**-30
_MOST_SPLITS = 24  # one inside another
_ODD_PIECES = 8  # of half the interval, in a proof of symmetry: on one wide ball a divisor may contain zero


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
        with one_level_deeper():
            return _with_varying_ends(f, a, b)
    if a >= b:
        return Number(0) if a == b else -integral(f, b, a)
    with one_level_deeper():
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
    candidates = (nested(way, variable, [body, a, b], running) for way in (integration.INTEGRAL, NUMERICAL_INTEGRAL))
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
        if ball.contains(0) and _is_odd_about_the_middle(function, a, b):
            return Number(0)
    return node(integration.INTEGRAL, function, Function(a), Function(b))


def _is_odd_about_the_middle(function: Function, a: Number, b: Number) -> bool:
    """Is f(x) + f(a + b − x) proved to be zero? No ball could show that the integral is."""
    if function.is_dear or a.is_infinite or b.is_infinite:
        return False
    if any(part.standing in ROUGH for part in (function, a, b)):
        return False
    marks = [ball_at(a + (b - a) * j / (2 * _ODD_PIECES), trials.BITS) for j in range(_ODD_PIECES + 1)]
    unknowns = [held(hull(*piece)) for piece in pairwise(marks)]
    with unnoted(), suppress(AstragalError):
        return all(is_provably_zero(function.at(x) + function.at(a + b - x)) for x in unknowns)
    return False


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
    is_finite = len(finite_ends) == 2
    margin = _MARGIN * (b - a) if is_finite else _MARGIN
    for reach in _REACHES[:1] if is_finite else _REACHES:
        left = centre - reach if a.is_infinite else a + margin
        right = centre + reach if b.is_infinite else b - margin
        with working(trials.BITS):
            if not _is_narrow(integration.plain(function, left, right), function, left, right):
                continue
        total = (
            node(MIDDLE, function, left, right)
            + numerical_end(function, a, left, centre)
            + numerical_end(function, b, right, centre)
        )
        if not trials.is_settled(ball_at(total, trials.BITS)):
            raise Undecided(
                "the integrand has no expansion at an end, and the integral does not settle there numerically"
            )
        return total
    return None


def _numerical(function: Function, a: Number, b: Number) -> Number | None:
    value = node(NUMERICAL_INTEGRAL, function, Function(a), Function(b))
    ball = ball_at(value, trials.NUMERICAL_BITS)
    return value if trials.is_settled(ball, _RIGOROUS_BITS) and not ball.is_zero() else None  # or it saw nothing


_WAYS = (_enclosed, _with_numerical_ends, _numerical)  # each returns the integral, or None to leave it to the next
