"""A function is one row. This says what a row holds, and how it is evaluated in each mode."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import singledispatch, wraps
from math import inf
from typing import Any

from flint import acb, arb, arb_series, ctx, fmpq, fmpz_poly

from astragal.base.errors import DomainError, NotReal
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, hull, is_finite, is_whole
from astragal.numbers.number import Number, apply
from astragal.numbers.operation import Mode, Operation, Values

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

    def is_open_at(self, x: Ball) -> bool:
        """Is x exactly an end that is left out? There the complex function is singular too."""
        return not self.closed and x.is_finite() and any(x == end for end in (self.lower, self.upper))

    def has_no_cut_in(self, x: acb) -> bool:
        if self.imaginary_cuts and x.real.contains(0) and not abs(x.imag) < 1:
            return False
        return not x.imag.contains(0) or self.surrounds(x.real)

    def __str__(self) -> str:
        above, below = ("at least", "at most") if self.closed else ("above", "below")
        ends = (above, self.lower), (below, self.upper)
        return " and ".join(f"{word} {end:g}" for word, end in ends if abs(end) < inf)


_EVERYWHERE = Domain()


@dataclass(frozen=True)
class BallRules:
    """How to evaluate a function. The domain, and the derivative, concern its last argument."""

    name: str
    formula: BallFormula  # on real balls; and on the other kinds, unless one of the next four says otherwise
    through_complex: bool = False  # the formula wants a complex last argument, and the real function is its real part
    on_complex: BallFormula | None = None  # the principal value
    taylor: BallFormula | None = None  # on series
    slope: BallFormula | None = None  # the derivative on series, which the Taylor series is then integrated from
    has_series: bool = True  # without a rule for series, derivatives come from values on complex balls
    parameters: bool = False  # likewise, but only in the arguments before the last
    domain: Domain = _EVERYWHERE
    uncut_from: float = inf  # if the first argument is whole and at least this, the domain is the whole line,
    uncut_to: float = inf  # unless it is above this
    meets_a_cut: Callable[..., bool] | None = None  # on complex balls, for any cut that the domain does not show
    edges: tuple[float, ...] = ()  # besides the ends of the domain: about where poles or a cut begin
    values: tuple[float, float] = (-inf, inf)  # bounds on every real value
    # The rational values: a table, or a function that returns None elsewhere and raises DomainError at a pole.
    exact: Mapping[int, int] | Callable[..., Any] | None = None
    recognised: Callable[..., fmpq | None] | None = None  # these three as in Operation
    of_complex: Callable[..., Number | None] | None = None
    polynomial: Callable[..., fmpz_poly | None] | None = None
    monotone: bool = False  # so its range on a ball that overshoots a closed end comes from two points

    def on_rationals(self, *arguments: fmpq) -> fmpq | None:
        if not arguments:
            return None
        *others, x = arguments
        with working(max(argument.height_bits() for argument in arguments) + 64):
            self._require_inside([arb(other) for other in others], arb(x))
        if callable(self.exact):
            value = self.exact(*arguments)
        else:
            value = self.exact.get(int(x.p)) if self.exact and x.q == 1 else None
        return None if value is None else fmpq(value)

    def on_balls(self, mode: Mode, *arguments: Ball) -> Ball:
        if not arguments:
            return self.formula()
        *others, x = arguments
        if mode in (Mode.COMPLEX, Mode.ANALYTIC):
            return self._on_complex(mode, [p.real if p.imag.is_zero() else p for p in others], acb(x))
        if mode is Mode.TAYLOR:
            return self._on_series(others, x)
        if mode is Mode.REAL and (self.domain is _EVERYWHERE or self.domain.surrounds(x)) and x.is_finite():
            return self._on_reals(others, x)  # as at nearly every node of a quadrature
        self._require_inside(others, x)
        if mode is Mode.RANGE and self.monotone:
            ends = x.lower().max(arb(self.domain.lower)), x.upper().min(arb(self.domain.upper))
            return hull(*(self._on_reals(others, end) for end in ends))
        if self._domain_for(others).contains(x):
            return self._on_reals(others, x)
        return NAN  # flint might return the real part of a complex value

    def _domain_for(self, others: list[Ball]) -> Domain:
        is_uncut = self.uncut_from < inf and is_whole(others[0]) and self.uncut_from <= others[0] <= self.uncut_to
        return _EVERYWHERE if is_uncut else self.domain

    def _on_reals(self, others: list[Ball], x: arb) -> arb:
        return self.formula(*others, acb(x)).real if self.through_complex else self.formula(*others, x)

    def _on_complex(self, mode: Mode, others: list[Ball], z: acb) -> Ball:
        domain = self._domain_for(others)
        if mode is Mode.COMPLEX and domain.is_open_at(z) and not self._may_be_uncut(others):
            raise DomainError(f"{self.name} has a singularity here")
        if mode is Mode.ANALYTIC and not domain.has_no_cut_in(z):
            return NAN
        if mode is Mode.ANALYTIC and self.meets_a_cut and self.meets_a_cut(*others, z):
            return NAN
        return (self.on_complex or self.formula)(*others, z)

    def _on_series(self, others: list[Ball], x: Ball) -> Ball:
        point = x[0] if isinstance(x, arb_series) else x
        self._require_inside(others, point)
        if not self._domain_for(others).surrounds(point):
            return NAN
        if self.slope is None:
            return (self.taylor or self.formula)(*others, x)
        value = self._on_reals(others, point)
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

    def _may_be_uncut(self, others: list[Ball]) -> bool:
        if self.uncut_from == inf or not others[0].contains_integer():
            return False
        return not (others[0].real < self.uncut_from or others[0].real > self.uncut_to)

    def _require_inside(self, others: list[Ball], x: arb) -> None:
        if not self.domain.excludes(x) or self._may_be_uncut(others):
            return
        complaint = f"{self.name} needs a number {self.domain}"
        if self.domain.is_open_at(x):
            raise DomainError(complaint)
        raise NotReal(f"{complaint}; for its complex value, add 0*I to the argument")


@dataclass(frozen=True)
class Row:
    """What the vocabulary, the reference, the typesetter and the tests know of a function or a constant."""

    value: Any  # the function that users call, or the constant
    latex: str  # a name such as \sin, or a template with {0}, {1}, …; {0:atom} gets brackets unless it is one piece
    sympy: str  # the name of the same function in sympy, or ""
    is_public: bool


ROWS: dict[str, Row] = {}
_RULES: dict[str, tuple[Operation, BallRules]] = {}  # of the rows that are not composite


@singledispatch
def of_other(x: Any, name: str) -> Any:
    """Return the function of this name at something that is no number, or NotImplemented. Series register here."""
    return NotImplemented


def row(latex: str = "", sympy: str = "", composite: bool = False, **rules: Any) -> Callable[[BallFormula], Any]:
    """Make a row from a formula, whose name, parameters and docstring become those of the public function.

    The formula is on balls, with the further `rules` that BallRules lists; or, if `composite`, on Numbers. One without
    parameters is a constant. One whose name starts with an underscore is not in the vocabulary, and a composite
    may then take the same name.
    """

    def register(formula: BallFormula) -> Any:
        name = formula.__name__.lstrip("_")
        called = rules.pop("called", name)  # in error messages
        operation = None if composite else _registered(name, BallRules(called, formula, **rules))
        signature = inspect.signature(formula)
        function = _callable_by_users(formula, signature, operation)
        value = function if signature.parameters else function()
        ROWS[name] = Row(value, latex, sympy, is_public=name == formula.__name__)
        return value

    return register


def _registered(name: str, rules: BallRules) -> Operation:
    operation = Operation(
        name,
        rules.on_balls,
        rules.on_rationals,
        recognised=rules.recognised,
        values=Values.EITHER,
        of_complex=rules.of_complex,
        polynomial=rules.polynomial,
    )
    _RULES[name] = operation, rules
    return operation


def _callable_by_users(
    formula: BallFormula, signature: inspect.Signature, operation: Operation | None
) -> Callable[..., Any]:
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
    _, rules = _RULES[name]
    return rules.on_balls(Mode.TAYLOR, *arguments)


def rules_of(operation: Operation | None) -> BallRules | None:
    """Return the rules behind an operation, if it is a row's."""
    found = _RULES.get(operation.name) if operation else None
    return found[1] if found and found[0] is operation else None
