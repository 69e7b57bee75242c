"""The hyperbolic functions and their inverses."""

import math

from flint import acb

from astragal.functions.table import Domain, row, taylor_of
from astragal.numbers.arithmetic import quotient
from astragal.numbers.balls import Ball, centred
from astragal.numbers.number import Number, Real


@row(latex=r"\sinh", sympy="sinh", exact={0: 0}, slope=lambda x: taylor_of("cosh", x))
def sinh(x: Real) -> Ball:
    """The hyperbolic sine."""
    return x.sinh()


@row(
    latex=r"\cosh",
    sympy="cosh",
    exact={0: 1},
    values=(1, math.inf),
    on_complex=centred(acb.cosh, acb.sinh),
    slope=lambda x: taylor_of("sinh", x),
)
def cosh(x: Real) -> Ball:
    """The hyperbolic cosine."""
    return x.cosh()


@row(latex=r"\tanh", sympy="tanh", exact={0: 0}, values=(-1, 1), slope=lambda x: quotient(1, taylor_of("cosh", x)) ** 2)
def tanh(x: Real) -> Ball:
    """The hyperbolic tangent."""
    return x.tanh()


@row(latex=r"\coth", sympy="coth", composite=True)
def coth(x: Real) -> Number:
    """The hyperbolic cotangent."""
    return 1 / tanh(x)


@row(sympy="sech", composite=True)
def sech(x: Real) -> Number:
    """The hyperbolic secant."""
    return 1 / cosh(x)


@row(
    latex=r"\mathrm{arsinh}",
    sympy="asinh",
    exact={0: 0},
    domain=Domain(imaginary_cuts=True),
    slope=lambda x: (x * x + 1).rsqrt(),
)
def asinh(x: Real) -> Ball:
    """The inverse hyperbolic sine."""
    return x.asinh()


@row(
    latex=r"\mathrm{arcosh}",
    sympy="acosh",
    exact={1: 0},
    values=(0, math.inf),
    domain=Domain(1, closed=True),
    monotone=True,
    slope=lambda x: (x * x - 1).rsqrt(),
)
def acosh(x: Real) -> Ball:
    """The inverse hyperbolic cosine."""
    return x.acosh()


@row(
    latex=r"\mathrm{artanh}", sympy="atanh", exact={0: 0}, domain=Domain(-1, 1), slope=lambda x: quotient(1, 1 - x * x)
)
def atanh(x: Real) -> Ball:
    """The inverse hyperbolic tangent."""
    return x.atanh()
