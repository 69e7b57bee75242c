"""A hash that depends on the value alone, so that equal numbers meet in a set, however they were built."""

import sys
from typing import Any

from flint import fmpq

from astragal.base.errors import AstragalError
from astragal.numbers import decide
from astragal.numbers.balls import simplest_between
from astragal.numbers.literals import to_fraction
from astragal.numbers.rounding import Rule
from astragal.numbers.standings import ROUGH

_PLACES = 40


def hashed(x: Any) -> int:
    """Hash the simplest fraction near the rounded value. That is x itself, if x is rational with a short denominator."""
    if x._standing in ROUGH:  # equal digits need not be equal numbers
        return id(x) >> 4
    if x._complex:  # as Python's own complex numbers do
        half = 2 ** (sys.hash_info.width - 1)
        return (hash(x.real) + sys.hash_info.imag * hash(x.imag) + half) % (2 * half) - half
    try:
        middle = decide.rounded(x, Rule(_PLACES, places=True)).value
    except AstragalError:
        return id(x) >> 4
    unit = fmpq(1, 10**_PLACES)
    return hash(to_fraction(simplest_between(middle - unit, middle + unit)))
