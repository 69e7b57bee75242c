"""Numbers that state their standing, and the analysis done on them."""

from astragal.numbers.distribution import Distribution
from astragal.numbers.elementary import e, exp, log, pi, sqrt
from astragal.numbers.extrema import argmax, argmin, maximum, minimum
from astragal.numbers.fit import fit
from astragal.numbers.function import derivative
from astragal.numbers.number import Number, inf
from astragal.numbers.printed import given
from astragal.numbers.records import Conjecture, Estimate
from astragal.numbers.roots import roots

__all__ = [
    "Conjecture",
    "Distribution",
    "Estimate",
    "Number",
    "argmax",
    "argmin",
    "derivative",
    "e",
    "exp",
    "fit",
    "given",
    "inf",
    "log",
    "maximum",
    "minimum",
    "pi",
    "roots",
    "sqrt",
]
