"""Numbers that state their standing, and the records that display like them."""

from astragal.numbers.distribution import Distribution
from astragal.numbers.number import Number, inf
from astragal.numbers.printed import given
from astragal.numbers.records import Conjecture, Estimate

__all__ = ["Conjecture", "Distribution", "Estimate", "Number", "given", "inf"]
