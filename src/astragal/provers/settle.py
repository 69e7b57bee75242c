"""Deciding whether two series are equal: by a proof, or by a counterexample."""

from math import lcm
from typing import Any, NamedTuple

from flint import fmpq

from astragal.base.errors import InputError, Undecided, reason_of
from astragal.numbers.number import describe
from astragal.numbers.standings import PROVED, note, weakest
from astragal.provers.proof import Proof
from astragal.provers.prover import Statement
from astragal.provers.search import place_of, search, search_far, stride_of, terms_through
from astragal.series.composition import stretched
from astragal.series.graph import modulus_of, root_of, shift_of
from astragal.series.leading import first_term, searched_terms
from astragal.series.series import Series, as_series

PATIENCE = 8.0  # seconds for the far search, since nothing bounds the cost of a series
_PATIENCE_WITH_FORMS = 60.0
_AT_A_GLANCE = 32  # terms


class Counterexample(NamedTuple):
    exponent: fmpq  # the first at which the sides differ
    is_between_forms: bool  # as in Statement


class Unproved(NamedTuple):
    why: str
    is_doubtful: bool = False  # the theorem points to a counterexample, which was not reached
    searched: str = ""

    def __str__(self) -> str:
        return f"{self.why}; {self.searched}" if self.searched else self.why


def settle(value: Series, equals: Series, patience: float = PATIENCE) -> Proof | Counterexample | Unproved:
    """With no patience, the far search is made only between modular forms, or where a theorem has failed."""
    difference = value - equals
    note(difference.standing)
    try:
        statement = Statement(value, equals, modulus_of(difference))
    except Undecided as error:
        return _searched(difference, Unproved(reason_of(error)), False, patience)
    if statement.is_between_forms:
        patience = _PATIENCE_WITH_FORMS
    try:
        outcome = statement.attempt()
    except Undecided as error:
        return _searched(difference, Unproved(reason_of(error)), statement.is_between_forms, patience)
    if isinstance(outcome, Proof):
        return outcome
    count = terms_through(difference, outcome.exponent)
    found = search(difference, count)
    if found.position is not None:
        return Counterexample(shift_of(difference) + found.position, statement.is_between_forms)
    is_doubtful = found.terms < count or statement.is_decisive
    unproved = Unproved(f"the terms of one weight do not cancel at {place_of(outcome.exponent)}", is_doubtful)
    return _searched(difference, unproved, statement.is_between_forms, max(patience, PATIENCE))


def _searched(
    difference: Series, unproved: Unproved, is_between_forms: bool, patience: float
) -> Counterexample | Unproved:
    position, searched = search_far(difference, patience) if patience else (None, "")
    if position is not None:
        return Counterexample(shift_of(difference) + position, is_between_forms)
    return unproved._replace(searched=searched)


def settled(value: Series, equals: Series) -> Proof | Counterexample:
    """Raise Undecided for what is unproved."""
    if (standing := weakest([value.standing, equals.standing])) not in PROVED:
        raise Undecided(f"not proved: one side is only {standing}")
    outcome = _after_a_glance(value, equals)
    if isinstance(outcome, Unproved):
        raise Undecided(f"not proved: {outcome}")
    return outcome


def is_equal(value: Series, equals: Series) -> bool:
    """Before it gives up, this looks at as many terms as a division would, however long that takes."""
    outcome = _after_a_glance(value, equals)
    if not isinstance(outcome, Unproved):
        return isinstance(outcome, Proof)
    difference = value - equals
    found = search(difference, searched_terms(difference))
    if found.position is not None:
        return False
    agreement = f"agree below {place_of(shift_of(difference) + found.terms)}, and " if found.terms else ""
    raise Undecided(f"the series {agreement}are not proved equal: {outcome.why}")


def _after_a_glance(value: Series, equals: Series) -> Proof | Counterexample | Unproved:
    difference = value - equals
    position = first_term(difference, max(int((_AT_A_GLANCE / stride_of(difference)).floor()), 1))
    return settle(value, equals) if position is None else Counterexample(shift_of(difference) + position, False)


def prove(value: Any, equals: Any = 0) -> Proof:
    """Prove that two series are equal; or congruent, if one is reduced modulo m. The proof has a certificate.

    A false statement raises InputError with its first counterexample, and one that is out of reach raises Undecided.

    >>> from astragal import euler
    >>> prove((1 / euler(1) % 7).dissect(7, 5), 0)
    proved by Radu's lemma on Γ₀(7)
    """
    f, g, root = both_series(value, equals)
    outcome = settled(f, g)
    if isinstance(outcome, Counterexample):
        raise InputError(f"the statement is false: the two sides differ at {place_of(outcome.exponent / root)}")
    return outcome


def both_series(left: Any, right: Any) -> tuple[Series, Series, int]:
    """Return both at q^k, and the k for which their powers of q then differ by whole numbers."""
    if not isinstance(left, Series) and not isinstance(right, Series):
        raise InputError("neither side is a series in q")
    f, g = as_series(left), as_series(right)
    if f is None or g is None:
        raise InputError(f"a series cannot be compared with {describe(left if f is None else right)}")
    root = lcm(root_of(f), root_of(g), root_of(f - g))
    return stretched(f, root), stretched(g, root), root
