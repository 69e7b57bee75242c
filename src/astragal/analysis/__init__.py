"""A user's function, traced once; and its roots, extrema, sums and integrals."""

from astragal.analysis.extrema import argmax, argmin, maximum, minimum
from astragal.analysis.function import derivative
from astragal.analysis.integrals import integral
from astragal.analysis.roots import roots
from astragal.analysis.sums import infinite_product, infinite_sum

__all__ = [
    "argmax",
    "argmin",
    "derivative",
    "infinite_product",
    "infinite_sum",
    "integral",
    "maximum",
    "minimum",
    "roots",
]
