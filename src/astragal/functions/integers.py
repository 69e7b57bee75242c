"""Rounding to integers."""

from astragal.functions.table import row
from astragal.numbers.arithmetic import FLOOR
from astragal.numbers.number import Number, Real, apply


@row(latex=r"\left\lfloor {0}\right\rfloor", sympy="floor", composite=True)
def floor(x: Real) -> Number:
    """The greatest integer that is at most x: exact once it is decided."""
    return apply(FLOOR, Number(x))


@row(latex=r"\left\lceil {0}\right\rceil", sympy="ceiling", composite=True)
def ceil(x: Real) -> Number:
    """The least integer that is at least x."""
    return -floor(-Number(x))
