"""The parts of an integral without a proof: an end, the rigorous middle between two such, or the whole."""

from flint import arb, ctx

from astragal.analysis import integration
from astragal.analysis.acceleration import MOST_BITS
from astragal.analysis.function import Function
from astragal.analysis.held import held
from astragal.analysis.quadrature import Path, Unbounded
from astragal.analysis.tanh_sinh import Side, along, unit_integral
from astragal.base.scope import working
from astragal.numbers.balls import NAN
from astragal.numbers.graph import ball_at
from astragal.numbers.number import Number, node
from astragal.numbers.operation import Mode, Operation, real_only


def numerical_end(function: Function, end: Number, inner: Number, centre: Number) -> Number:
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


def _of_an_end(function: Function, anchor: Function, inner: Function, power: int) -> arb:
    """Integrate between `inner` and the anchor; or, if the power is negative, from `inner` away from it to infinity."""
    with working(min(ctx.prec, MOST_BITS)):
        side = _side(function, anchor.body, inner.body - anchor.body, is_infinite=power < 0)
        return unit_integral(side, lambda t, tolerance: side(1 - t, tolerance))


def _by_tanh_sinh(mode: Mode, function: Function, lower: Function, upper: Function) -> arb:
    a, b = lower.body, upper.body
    with working(min(ctx.prec, MOST_BITS)):
        if not (a.is_infinite or b.is_infinite):
            return unit_integral(_skewed(function, a, b - a, 1), _skewed(function, b, a - b, -1))
        if a.is_infinite and b.is_infinite:
            return _half_line(function, Number(0), -1) + _half_line(function, Number(0), 1)
        return _half_line(function, b, -1) if a.is_infinite else _half_line(function, a, 1)


def _skewed(function: Function, end: Number, span: Number, side: int) -> Side:
    """With x = end + span·t·(1 ± (1 − t)/5). Nodes that lie symmetrically would find a principal value."""
    path, size = Path(end, span), abs(ball_at(span, ctx.prec))
    return along(
        function, lambda t: path.at(t * (1 + side * (1 - t) / 5)), lambda t: size * (1 + side * (1 - 2 * t) / 5)
    )


def _half_line(function: Function, start: Number, side: int) -> arb:
    """With x = start + side·t/(1 − t)."""
    path = Path(start, Number(side))
    near = along(function, lambda t: path.at(t / (1 - t)), lambda t: 1 / (1 - t) ** 2)
    return unit_integral(near, _side(function, start - side, Number(side), is_infinite=True))


MIDDLE = Operation("middle of an integral", real_only(_capped))
_NUMERICAL_END = Operation("end of an integral", real_only(_of_an_end), standing="numerical")
NUMERICAL_INTEGRAL = Operation("numerical integral", _by_tanh_sinh, standing="numerical")
Operation("integral", real_only(_between_balls))  # only in what release 0.1 stored
