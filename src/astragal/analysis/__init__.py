"""A user's function, traced once; and its roots, extrema, sums, integrals and limits."""

from astragal.analysis.extrema import argmax, argmin, maximum, minimum
from astragal.analysis.fractions import continued_fraction
from astragal.analysis.function import derivative
from astragal.analysis.integrals import integral
from astragal.analysis.limits import limit
from astragal.analysis.primes import prime_product, prime_sum
from astragal.analysis.roots import roots
from astragal.analysis.sums import finite_sum, infinite_product, infinite_sum

__all__ = [
    "argmax",
    "argmin",
    "continued_fraction",
    "derivative",
    "finite_sum",
    "infinite_product",
    "infinite_sum",
    "integral",
    "limit",
    "maximum",
    "minimum",
    "prime_product",
    "prime_sum",
    "roots",
]
