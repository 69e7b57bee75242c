"""Numbers that state their standing, and the records that display like them."""

from astragal.numbers.distribution import Distribution
from astragal.numbers.imports import given
from astragal.numbers.number import Number, inf
from astragal.numbers.pairs import I
from astragal.numbers.records import Conjecture, Estimate

__all__ = ["Conjecture", "Distribution", "Estimate", "I", "Number", "given", "inf"]
