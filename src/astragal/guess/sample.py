"""The coefficients that a search looks at, and the form of what it finds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from flint import fmpq

from astragal.base.errors import InputError
from astragal.numbers.number import whole
from astragal.numbers.records import Conjecture
from astragal.series.graph import known_terms_of, modulus_of, shift_of, terms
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

    def without_leading_zeros(self) -> Sample:
        """Return the same series, with c(0) its first coefficient that is not zero. If there is none, it has no values."""
        zeros = next((i for i, c in enumerate(self.values) if c), len(self.values))
        return Sample(self.values[zeros:], 0, self.prefactor + self.start + zeros, self.modulus)


def as_series(series: Any) -> Series:
    """A search also takes a list of coefficients."""
    return series if isinstance(series, Series) else Series(series)


def sample_of(series: Any, count: int) -> Sample:
    f = as_series(series)
    count = whole(count, "the number of terms", 1)
    shift, known = shift_of(f), known_terms_of(f)
    if shift.q != 1:
        prefactor, start, lead = shift, 0, 0
    else:  # a list starts where it says; before that, nothing is known to be part of the pattern
        prefactor = fmpq(0)
        start = min(int(shift), 0) if known is None else int(shift)
        lead = min(int(shift) - start, count)
    size = count - lead if known is None else min(count - lead, known)
    p = terms(f, size)
    if lead + size < 4:
        raise InputError("a search needs at least four coefficients")
    sample = Sample([fmpq(0)] * lead + [coefficient(p, k) for k in range(size)], start, prefactor, modulus_of(f))
    if prefactor and sample.values[0] == 0 and any(sample.values):  # c(0) must not depend on how f was written
        return sample.without_leading_zeros()
    return sample


def finding(statement: str, fitted: int, total: int, **details: Any) -> Conjecture:
    counts = {"fitted": fitted, "confirmed": total - fitted}
    return Conjecture(statement, f"fitted on {fitted:,}, confirmed on {total - fitted:,} more terms", details | counts)
