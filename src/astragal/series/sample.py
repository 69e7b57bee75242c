"""The coefficients that a search looks at, and the form of what it finds."""

from dataclasses import dataclass
from typing import Any

from flint import fmpq

from astragal.base.errors import InputError
from astragal.numbers.number import whole
from astragal.numbers.records import Conjecture
from astragal.series.graph import terms
from astragal.series.polynomials import coefficient
from astragal.series.series import Series

DEFAULT_TERMS = 2000


@dataclass(frozen=True)
class Sample:
    """The series is q^prefactor·Σ c(n)·qⁿ, and `values` are c(start), c(start + 1), …."""

    values: list[fmpq]
    start: int
    prefactor: fmpq
    modulus: int


def sample_of(series: Any, count: int) -> Sample:
    f = series if isinstance(series, Series) else Series(series)
    count = whole(count, "the number of terms", 1)
    if f._shift.q != 1:
        prefactor, start, lead = f._shift, 0, 0
    else:  # a list starts where it says; before that, nothing is known to be part of the pattern
        prefactor, start = fmpq(0), int(f._shift) if f._known is not None else min(int(f._shift), 0)
        lead = min(int(f._shift) - start, count)
    p = terms(f, size := min(count - lead, count if f._known is None else f._known))
    if lead + size < 4:
        raise InputError("a search needs at least four coefficients")
    return Sample([fmpq(0)] * lead + [coefficient(p, k) for k in range(size)], start, prefactor, f._modulus)


def finding(statement: str, fitted: int, total: int, **details: Any) -> Conjecture:
    counts = {"fitted": fitted, "confirmed": total - fitted}
    return Conjecture(statement, f"fitted on {fitted:,}, confirmed on {total - fitted:,} more terms", details | counts)
