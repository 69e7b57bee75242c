"""Numbers that state their standing, and the analysis done on them."""

from astragal.numbers.elementary import e, exp, log, pi, sqrt
from astragal.numbers.extrema import argmax, argmin, maximum, minimum
from astragal.numbers.function import derivative
from astragal.numbers.number import Number, inf
from astragal.numbers.roots import roots

__all__ = [
    "Number",
    "argmax",
    "argmin",
    "derivative",
    "e",
    "exp",
    "inf",
    "log",
    "maximum",
    "minimum",
    "pi",
    "roots",
    "sqrt",
]
