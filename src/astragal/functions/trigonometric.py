"""The circular functions and their inverses."""

from collections.abc import Callable

from flint import acb, arb, fmpq

from astragal.base.errors import DomainError
from astragal.functions.constants import pi
from astragal.functions.table import Domain, row, taylor_of
from astragal.numbers.arithmetic import DIFFERENCE, NEGATIVE, PRODUCT, QUOTIENT, SUM
from astragal.numbers.balls import Ball, centred, constant_term
from astragal.numbers.graph import arguments_of, operation_of, rational_of
from astragal.numbers.number import Number, Real

_HALF = fmpq(1, 2)
_UNIT_INTERVAL = Domain(-1, 1, closed=True)
_DEPTH = 8  # of arithmetic in which to look for a multiple of π


def pi_multiple(x: Number, depth: int = _DEPTH) -> fmpq | None:
    """Return r if x is written as r·π."""
    operation, arguments = operation_of(x), arguments_of(x)
    if operation is operation_of(pi):
        return fmpq(1)
    if rational_of(x) == 0:
        return fmpq(0)
    if depth == 0 or operation not in (SUM, DIFFERENCE, NEGATIVE, PRODUCT, QUOTIENT):
        return None
    parts = [pi_multiple(argument, depth - 1) for argument in arguments]
    if operation in (PRODUCT, QUOTIENT):  # one side must be a plain factor
        side = 0 if operation is PRODUCT and rational_of(arguments[1]) is None else 1
        parts[side] = rational_of(arguments[side])
    assert operation.exact is not None
    return None if any(part is None for part in parts) else operation.exact(*parts)


def _at_pi_times(rule: Callable[[fmpq], fmpq | None]) -> Callable[[Number], fmpq | None]:
    def recognised(x: Number) -> fmpq | None:
        multiple = pi_multiple(x)
        return None if multiple is None else rule(multiple)

    return recognised


# By Niven's theorem these give every rational value at a rational multiple of π.
_SINES = {fmpq(0): fmpq(0), fmpq(1, 6): _HALF, _HALF: fmpq(1), fmpq(5, 6): _HALF}
_TANGENTS = {fmpq(0): fmpq(0), fmpq(1, 4): fmpq(1), fmpq(3, 4): fmpq(-1)}


def _sine(multiple: fmpq) -> fmpq | None:
    half_turns = multiple.floor()
    value = _SINES.get(multiple - half_turns)
    if value is None:
        return None
    return -value if half_turns % 2 else value


def _tangent(multiple: fmpq) -> fmpq | None:
    rest = multiple - multiple.floor()
    if rest == _HALF:
        raise DomainError("there is a pole here")
    return _TANGENTS.get(rest)


@row(
    latex=r"\sin",
    sympy="sin",
    exact={0: 0},
    values=(-1, 1),
    recognised=_at_pi_times(_sine),
    on_complex=centred(acb.sin, acb.cos),
)
def sin(x: Real) -> Ball:
    """The sine."""
    return x.sin()


@row(
    latex=r"\cos",
    sympy="cos",
    exact={0: 1},
    values=(-1, 1),
    recognised=_at_pi_times(lambda multiple: _sine(multiple + _HALF)),
    on_complex=centred(acb.cos, lambda x: -x.sin()),
)
def cos(x: Real) -> Ball:
    """The cosine."""
    return x.cos()


@row(latex=r"\tan", sympy="tan", exact={0: 0}, recognised=_at_pi_times(_tangent))
def tan(x: Real) -> Ball:
    """The tangent."""
    return x.tan()


@row(latex=r"\cot", sympy="cot", composite=True)
def cot(x: Real) -> Number:
    """The cotangent."""
    x = Number(x)
    return cos(x) / sin(x) if pi_multiple(x) is None else tan(pi / 2 - x)


@row(latex=r"\sec", sympy="sec", composite=True)
def sec(x: Real) -> Number:
    """The secant."""
    return 1 / cos(x)


@row(latex=r"\csc", sympy="csc", composite=True)
def csc(x: Real) -> Number:
    """The cosecant."""
    return 1 / sin(x)


def _sinc_series(x: Ball) -> Ball:
    """Near 0 it is ₀F₁(; 3/2; −x²/4), which divides by nothing."""
    if abs(constant_term(x)) > 1:
        return x.sin() / x
    return taylor_of("pfq", arb(0), arb(fmpq(3, 2)), -x * x / 4)


@row(
    sympy="sinc",
    exact={0: 1},
    values=(-1, 1),
    recognised=_at_pi_times(lambda multiple: fmpq(int(multiple == 0)) if multiple.q == 1 else None),
    taylor=_sinc_series,
)
def sinc(x: Real) -> Ball:
    """sin(x)/x, and 1 at 0."""
    return x.sinc()


@row(latex=r"\arcsin", sympy="asin", exact={0: 0}, domain=_UNIT_INTERVAL, monotone=True)
def asin(x: Real) -> Ball:
    """The inverse sine."""
    return x.asin()


@row(latex=r"\arccos", sympy="acos", exact={1: 0}, values=(0, 4), domain=_UNIT_INTERVAL, monotone=True)
def acos(x: Real) -> Ball:
    """The inverse cosine."""
    return x.acos()


@row(latex=r"\arctan", sympy="atan", exact={0: 0}, domain=Domain(imaginary_cuts=True))
def atan(x: Real) -> Ball:
    """The inverse tangent."""
    return x.atan()
