"""A function is one row. This says what a row holds, and how it is evaluated in each mode."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import singledispatch, wraps
from math import inf
from typing import Any

from flint import acb, arb, arb_series, ctx, fmpq

from astragal.base.errors import DomainError
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, hull, is_finite
from astragal.numbers.number import Number, apply
from astragal.numbers.operation import Mode, Operation

BallFormula = Callable[..., Ball]


@dataclass(frozen=True)
class Domain:
    """Where a function is real: between `lower` and `upper`, and at them too if `closed`.

    Off the real axis it is meromorphic, except that `imaginary_cuts` run from ±i outwards.
    """

    lower: float = -inf
    upper: float = inf
    closed: bool = False
    imaginary_cuts: bool = False

    def surrounds(self, x: arb) -> bool:
        return bool(self.lower < x < self.upper)

    def contains(self, x: arb) -> bool:
        return bool(self.lower <= x <= self.upper) if self.closed else self.surrounds(x)

    def excludes(self, x: arb) -> bool:
        if self.closed:
            return bool(x < self.lower or x > self.upper)
        return bool(x <= self.lower or x >= self.upper)

    def has_no_cut_in(self, x: acb) -> bool:
        if self.imaginary_cuts and x.real.contains(0) and not abs(x.imag) < 1:
            return False
        return not x.imag.contains(0) or self.surrounds(x.real)

    def __str__(self) -> str:
        above, below = ("at least", "at most") if self.closed else ("above", "below")
        ends = (above, self.lower), (below, self.upper)
        return " and ".join(f"{word} {end:g}" for word, end in ends if abs(end) < inf)


@dataclass(frozen=True)
class BallRules:
    """How to evaluate a function. The domain, and the derivative, concern its last argument."""

    name: str
    formula: BallFormula  # on real balls; and on the other kinds, unless one of the next three says otherwise
    analytic: BallFormula | None = None  # on complex balls: not finite on any cut that the domain does not show
    taylor: BallFormula | None = None  # on series
    slope: BallFormula | None = None  # the derivative on series, which the Taylor series is then integrated from
    domain: Domain = Domain()
    edges: tuple[float, ...] = ()  # besides the ends of the domain: about where poles or a cut begin
    values: tuple[float, float] = (-inf, inf)  # bounds on every value
    # The rational values: a table, or a function that returns None elsewhere and raises DomainError at a pole.
    exact: Mapping[int, int] | Callable[..., Any] | None = None
    recognised: Callable[..., fmpq | None] | None = None  # as in Operation
    parameters: bool = False  # there is no rule for derivatives in the arguments before the last
    monotone: bool = False  # so its range on a ball that overshoots a closed end comes from two points

    def on_rationals(self, *arguments: fmpq) -> fmpq | None:
        if not arguments:
            return None
        x = arguments[-1]
        with working(x.height_bits() + 64):
            self._require_inside(arb(x))
        if callable(self.exact):
            value = self.exact(*arguments)
        else:
            value = self.exact.get(int(x.p)) if self.exact and x.q == 1 else None
        return None if value is None else fmpq(value)

    def on_balls(self, mode: Mode, *arguments: Ball) -> Ball:
        if not arguments:
            return self.formula()
        *others, x = arguments
        if mode.is_smooth and self.parameters and not all(isinstance(p, arb) for p in others):
            return NAN
        if mode is Mode.ANALYTIC:
            return (self.analytic or self.formula)(*arguments) if self.domain.has_no_cut_in(acb(x)) else NAN
        if mode is Mode.TAYLOR:
            return self._on_series(others, x)
        self._require_inside(x)
        if mode is Mode.RANGE and self.monotone:
            ends = x.lower().max(arb(self.domain.lower)), x.upper().min(arb(self.domain.upper))
            return hull(*(self.formula(*others, end) for end in ends))
        if self.domain.contains(x):
            return self.formula(*arguments)
        return NAN  # flint might return the real part of a complex value

    def _on_series(self, others: list[Ball], x: Ball) -> Ball:
        point = x[0] if isinstance(x, arb_series) else x
        self._require_inside(point)
        if not self.domain.surrounds(point):
            return NAN
        if self.slope is None:
            return (self.taylor or self.formula)(*others, x)
        value = self.formula(*others, point)
        if not value.is_finite():
            return NAN
        if ctx.cap < 2:
            return arb_series([value])
        with working(ctx.prec, ctx.cap - 1):
            slope = self.slope(*others, arb_series(x.coeffs()))
            if not is_finite(slope):
                return NAN
            derivative = (slope * x.derivative()).coeffs()
        return arb_series([value, *(c / k for k, c in enumerate(derivative, 1))])

    def _require_inside(self, x: arb) -> None:
        if self.domain.excludes(x):
            raise DomainError(f"{self.name} needs a number {self.domain}")


@dataclass(frozen=True)
class Row:
    """What the vocabulary, the reference, the typesetter and the tests know of a function or a constant."""

    value: Any  # the function that users call, or the constant
    latex: str  # a name such as \sin, or a template with {0}, {1}, …; {0:atom} gets brackets unless it is one piece
    sympy: str  # the name of the same function in sympy, or ""
    rules: BallRules | None  # None for a composite
    operation: Operation | None
    is_public: bool


ROWS: dict[str, Row] = {}


@singledispatch
def of_other(x: Any, name: str) -> Any:
    """Return the function of this name at something that is no number, or NotImplemented. Series register here."""
    return NotImplemented


def row(latex: str = "", sympy: str = "", composite: bool = False, **rules: Any) -> Callable[[BallFormula], Any]:
    """Make a row from a formula, whose name, parameters and docstring become those of the public function.

    The formula is on balls, with the further `rules` that BallRules lists; or, if `composite`, on Numbers. One without
    parameters is a constant. One whose name starts with an underscore is not in the vocabulary.
    """

    def register(formula: BallFormula) -> Any:
        name = formula.__name__.lstrip("_")
        own_rules = operation = None
        if not composite:
            own_rules = BallRules(rules.pop("called", name), formula, **rules)
            operation = Operation(name, own_rules.on_balls, own_rules.on_rationals, recognised=own_rules.recognised)
        function = _callable_by_users(formula, operation)
        value = function if inspect.signature(formula).parameters else function()
        ROWS[name] = Row(value, latex, sympy, own_rules, operation, is_public=name == formula.__name__)
        return value

    return register


def _callable_by_users(formula: BallFormula, operation: Operation | None) -> Callable[..., Any]:
    signature = inspect.signature(formula)
    count = len(signature.parameters)

    @wraps(formula)
    def function(*arguments: Any, **keywords: Any) -> Any:
        if keywords or len(arguments) != count:
            try:
                arguments = signature.bind(*arguments, **keywords).args
            except TypeError as error:
                raise TypeError(f"{formula.__name__}({', '.join(signature.parameters)}): {error}") from None
        is_alone = len(arguments) == 1 or (len(arguments) == 2 and arguments[1] is None)  # as in log(x, base=None)
        if is_alone and (value := of_other(arguments[0], formula.__name__)) is not NotImplemented:
            return value
        return apply(operation, *map(Number, arguments)) if operation else formula(*arguments)

    function.__module__ = "astragal"  # where pickles look for it, whichever family it is in
    return function


def taylor_of(name: str, *arguments: Ball) -> Ball:
    """Return another row's Taylor series, for a `slope`."""
    rules = ROWS[name].rules
    assert rules is not None
    return rules.on_balls(Mode.TAYLOR, *arguments)


def rules_of(operation: Operation | None) -> BallRules | None:
    """Return the rules behind an operation, if it is a row's."""
    found = ROWS.get(operation.name) if operation else None
    return found.rules if found and found.operation is operation else None
