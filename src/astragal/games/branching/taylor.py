"""Taylor coefficients of a traced function that are exact wherever its steps allow: at 1, and as a series."""

from collections.abc import Callable
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpq_series

from astragal.analysis.function import Function
from astragal.base.splitting import by_squaring
from astragal.functions.exponential import exp, ln
from astragal.functions.hyperbolic import cosh, sinh
from astragal.games.branching.coefficients import Exact, Scaled, is_affordable
from astragal.numbers import arithmetic
from astragal.numbers.balls import endpoints, magnitude, simplest_between
from astragal.numbers.exact import is_exactly_zero
from astragal.numbers.graph import arguments_of, ball_at, is_constant, operation_of, rational_of, variable_of
from astragal.numbers.number import Number, node
from astragal.numbers.operation import Operation, real_only

_GUESSING_BITS = 192
_SIMPLE_BITS = 64  # of a fraction that a number is tried against


def _folded(f: Function, variable: Any, of_constant: Callable[[Number], Any], of_step: Callable[..., Any]) -> Any:
    """Redo f on another kind of value. Return None if `of_step` does for any step."""
    values: dict[int, Any] = {}

    def of(x: Number) -> Any:
        return of_constant(x) if is_constant(x) else values[id(x)]

    for step in f.steps:
        if variable_of(step) is step:
            values[id(step)] = variable
            continue
        value = of_step(operation_of(step), *(of(a) if isinstance(a, Number) else a for a in arguments_of(step)))
        if value is None:
            return None
        values[id(step)] = value
    return of(f.body)


class Jet(NamedTuple):
    """x(1), x′(1) and x″(1)/2."""

    value: Number
    slope: Number
    curve: Number

    def times(self, other: "Jet") -> "Jet":
        slope = self.value * other.slope + self.slope * other.value
        curve = self.value * other.curve + self.slope * other.slope + self.curve * other.value
        return Jet(self.value * other.value, slope, curve)

    def through(self, value: Number, first: Number, second: Number) -> "Jet":
        """Return φ(x), given φ, φ′ and φ″ at x(1)."""
        return Jet(value, first * self.slope, first * self.curve + second * self.slope**2 / 2)

    def power(self, r: fmpq) -> "Jet":
        x = self.value
        first = r * x ** (r - 1) if r != 0 else Number(0)
        second = r * (r - 1) * x ** (r - 2) if r not in (0, 1) else Number(0)
        return self.through(x**r, first, second)

    def exp(self) -> "Jet":
        return self.through(*[exp(self.value)] * 3)

    def ln(self) -> "Jet":
        return self.through(ln(self.value), 1 / self.value, -1 / self.value**2)


def _jet_step(operation: Operation, x: Any, y: Any = None, *_: Any) -> Jet | None:
    match operation.name:
        case "sum":
            return Jet(*(a + b for a, b in zip(x, y)))
        case "difference":
            return Jet(*(a - b for a, b in zip(x, y)))
        case "negative":
            return Jet(*(-a for a in x))
        case "product":
            return x.times(y)
        case "quotient":
            return x.times(y.power(fmpq(-1)))
        case "rational power":
            return x.power(y)
        case "real power" if x.value > 0:
            return y.times(x.ln()).exp()
        case "exp":
            return x.exp()
        case "ln":
            return x.ln()
        case "sinh":
            return x.through(sinh(x.value), cosh(x.value), sinh(x.value))
        case "cosh":
            return x.through(cosh(x.value), sinh(x.value), cosh(x.value))
    return None


def mean_and_pairs(f: Function) -> tuple[Number, Number]:
    """Return f′(1) and f″(1)/2. Only exact work can show that the mean is just 1."""
    zero, one = Number(0), Number(1)
    jet = _folded(f, Jet(one, one, zero), lambda c: Jet(c, zero, zero), _jet_step)
    if jet is None:
        return node(AT_ONE, f, 1), node(AT_ONE, f, 2)
    return _as_a_fraction(jet.slope), _as_a_fraction(jet.curve)


def _as_a_fraction(x: Number) -> Number:
    """Return x: as a simple fraction, if it is proved to be one."""
    ball = ball_at(x, _GUESSING_BITS)
    if rational_of(x) is not None or not ball.is_finite() or abs(magnitude(ball)) > _GUESSING_BITS:
        return x
    near = simplest_between(*endpoints(ball))
    return Number(near) if near.height_bits() < _SIMPLE_BITS and is_exactly_zero(x - near) else x


def of_exact_series(f: Function, x: fmpq_series) -> Scaled | None:
    """Return f(x) as a constant times a rational series, or None."""
    return _folded(f, (Number(1), x), lambda c: (c, fmpq_series([1])), _series_step)


def _series_step(operation: Operation, x: Any, y: Any = None, *_: Any) -> Scaled | None:
    match operation:
        case arithmetic.NEGATIVE:
            return x[0], -x[1]
        case arithmetic.PRODUCT:
            return x[0] * y[0], x[1] * y[1]
        case arithmetic.QUOTIENT if y[1][0] != 0:
            return x[0] / y[0], x[1] / y[1]
        case arithmetic.RATIONAL_POWER:
            return _series_power(x[0], x[1], y)
        case arithmetic.SUM | arithmetic.DIFFERENCE:
            a, b = _rational_series(x), _rational_series(y)
            if a is None or b is None:
                return None
            return Number(1), a + b if operation is arithmetic.SUM else a - b
    if operation.name not in ("exp", "ln") or (a := _rational_series(x)) is None:
        return None
    if operation.name == "exp":
        return exp(a[0]), (a - a[0]).exp()
    return (Number(1), a.log()) if a[0] == 1 else None


def _rational_series(x: Scaled) -> Exact | None:
    scale = rational_of(x[0])
    return None if scale is None else x[1] * scale


def _series_power(scale: Number, x: Exact, r: fmpq) -> Scaled | None:
    if r == 0:
        return Number(1), fmpq_series([1])
    rational = rational_of(scale)
    size = int(abs(r).ceil())
    if not is_affordable(x if rational is None else x * rational, size):
        return None
    if x[0] != 0:
        return (scale * x[0]) ** r, ((x / x[0]).log() * r).exp()
    return (scale**r, by_squaring(x, size)) if r == size else None


def _at_one(f: Function, order: int) -> arb:
    return f.taylor(arb(1), order + 1)[order]


AT_ONE = Operation("branching derivative", real_only(_at_one))
