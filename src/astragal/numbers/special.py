"""How one row of the table of functions is evaluated: on rationals, balls, Taylor series and complex balls."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

from flint import acb, arb, arb_series, ctx, fmpq

from astragal.base.errors import DomainError
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, constant_term, hull, is_finite, is_range
from astragal.numbers.graph import Operation
from astragal.numbers.number import Number, Real, apply

Exact = Callable[..., fmpq | int | None]


@dataclass(frozen=True)
class Row:
    """A function of its last argument x; any others are parameters.

    It is real between `lower` and `upper`, and at them too if `closed`, in which case it is monotone unless it has
    parameters. Off the real axis it is meromorphic, except that `imaginary_cut` adds the cuts from ±i outwards. `value`
    takes an arb or an acb, and a series too unless `slope` gives the derivative. `exact` may raise DomainError at a
    pole.
    """

    name: str
    value: Callable[..., Ball]
    exact: Exact | dict[int, int]
    slope: Callable[..., Ball] | None = None
    lower: float = -inf
    upper: float = inf
    closed: bool = False
    imaginary_cut: bool = False

    def require_inside(self, x: arb) -> None:
        outside = (x < self.lower or x > self.upper) if self.closed else (x <= self.lower or x >= self.upper)
        if outside:
            above, below = ("at least", "at most") if self.closed else ("above", "below")
            bounds = [f"{word} {end:.4g}" for word, end in ((above, self.lower), (below, self.upper)) if abs(end) < inf]
            raise DomainError(f"{self.name} needs a number {' and '.join(bounds)}")

    def is_analytic_on(self, x: acb) -> bool:
        if self.imaginary_cut and x.real.contains(0) and not abs(x.imag) < 1:
            return False
        return not x.imag.contains(0) or bool(self.lower < x.real < self.upper)


ROWS: dict[str, Row] = {}


def on_balls(name: str, *arguments: Ball) -> Ball:
    row, (*parameters, x) = ROWS[name], arguments
    if any(isinstance(p, acb) or (isinstance(p, arb_series) and not is_range(p)) for p in parameters):
        return NAN  # there is no rule for derivatives in a parameter
    parameters = [constant_term(p) for p in parameters]
    if isinstance(x, acb):
        return row.value(*map(acb, parameters), x) if row.is_analytic_on(x) else NAN
    row.require_inside(point := constant_term(x))
    if is_range(x) and row.closed and not parameters and not row.lower < point < row.upper:
        ends = point.lower().max(arb(row.lower)), point.upper().min(arb(row.upper))
        return arb_series([hull(*(row.value(*parameters, end) for end in ends))])
    if isinstance(x, arb) or is_range(x):
        value = row.value(*parameters, point)
        return arb_series([value]) if is_range(x) else value
    if not row.lower < point < row.upper or not (value := row.value(*parameters, point)).is_finite():
        return NAN
    if row.slope is None:
        return row.value(*parameters, x)
    with working(ctx.prec, ctx.cap - 1):
        slope = row.slope(*parameters, arb_series(x.coeffs()))
        slope = is_finite(slope) and (slope * x.derivative()).coeffs()
    return NAN if slope is False else arb_series([value, *(c / k for k, c in enumerate(slope, 1))])


def _on_rationals(name: str, *arguments: fmpq) -> fmpq | None:
    row, x = ROWS[name], arguments[-1]
    with working(x.height_bits() + 64):
        row.require_inside(arb(x))
    if isinstance(row.exact, dict):
        value: Any = row.exact.get(int(x.p)) if x.q == 1 else None
    else:
        value = row.exact(*arguments)
    return None if value is None else fmpq(value)


SPECIAL = Operation(on_balls, _on_rationals)


def define(
    signature: str, doc: str, value: Callable[..., Ball] | str, exact: Any, **more: Any
) -> Callable[..., Number]:
    """Add a row, and return its public function. A string for `value` names flint's method."""
    name, *parameters = signature.replace("(", " ").replace(",", " ").rstrip(")").split()
    ROWS[name] = Row(name, (lambda x: getattr(x, value)()) if isinstance(value, str) else value, exact, **more)
    shape = inspect.Signature([inspect.Parameter(p, inspect.Parameter.POSITIONAL_ONLY) for p in parameters])

    def function(*arguments: Real) -> Number:
        if len(arguments) != len(parameters):
            raise TypeError(f"{signature} takes {len(parameters)}, not {len(arguments)}")
        if name in ("exp", "log") and hasattr(arguments[0], "_shift"):  # a Series, from the layer below
            return getattr(arguments[0], name)()
        return apply(SPECIAL, name, *map(Number, arguments))

    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__, function.__signature__ = "astragal", doc, shape  # type: ignore[attr-defined]
    return function
