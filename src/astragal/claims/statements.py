"""A finding of a search, or a proof, as the value of a claim."""

from typing import Any

from astragal.base.errors import InputError, Undecided, shortened
from astragal.numbers.number import describe
from astragal.numbers.records import Conjecture, Proved, stable_range
from astragal.numbers.standings import note
from astragal.series.series import Series


def is_a_statement(value: Any) -> bool:
    """A fit is none, even if it has no stable digits: it has no parts."""
    return isinstance(value, Conjecture) and stable_range(value) is None and bool(value.details)


def statement_in(value: Any) -> str | None:
    """Return what a finding or a proof says, with its grounds; or None for any other value."""
    from astragal.provers.proof import Proof  # slow to import

    if is_a_statement(value):
        _note_if_unproved(value)
    elif not isinstance(value, Proof):
        return None
    return repr(value)


def comparable_with(other: Any, finding: Conjecture) -> Any:
    """Return the finding as a value of the other's kind: true, its own words, or the product that it found."""
    _note_if_unproved(finding)
    if isinstance(other, bool):
        return True
    if isinstance(other, str):
        if "".join(other.split()) != "".join(finding.statement.split()):
            raise Undecided(f"the finding has other words, which may say the same: {shortened(finding.statement, 200)}")
        return other
    if isinstance(other, Series) and "products" in finding.details:
        from astragal.guess.products import series_of

        return series_of(finding.details)
    parts = ", ".join(finding.details)
    raise InputError(f"a finding cannot be compared with {describe(other)}; use 'holds', or one of its parts: {parts}")


def _note_if_unproved(finding: Conjecture) -> None:
    if not isinstance(finding, Proved):
        note("conjectured")
