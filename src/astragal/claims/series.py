"""Judging that two series are equal, or congruent."""

from typing import Any

from flint import fmpq

from astragal.base.errors import shortened
from astragal.base.limits import TERMS
from astragal.claims.differences import contrast
from astragal.claims.findings import Finding
from astragal.numbers.graph import taken
from astragal.numbers.number import describe
from astragal.provers.search import place_of, stride_of
from astragal.provers.settle import PATIENCE, Counterexample, Unproved, both_series, settle
from astragal.series.graph import has_z, in_order, known_terms_of, length_of, modulus_of, shift_of, structure_of
from astragal.series.leading import first_term
from astragal.series.series import Series, q

DEFAULT_ORDER = 100
_WIDEST = 300  # characters of a coefficient with z
_MOST_DEGREE = 10**5  # of polynomials to compare whole
_ARITHMETIC = ("listed", "expanded", "added", "multiplied", "raised", "inverted", "dropped", "composed", "reduced")


def judge_series(left: Any, right: Any, order_asked: int | None, patience: float | None) -> Finding:
    f, g, root = both_series(left, right)
    difference = f - g
    shift, length, known = shift_of(difference), length_of(difference), known_terms_of(difference)
    within_the_limit = max(int((TERMS.most / stride_of(difference) / root).floor()) - 1, 1)
    order = order_asked or min(DEFAULT_ORDER, within_the_limit)
    is_whole = length is not None and length <= _MOST_DEGREE
    position = first_term(difference, None if is_whole else max(int((order * root - shift).ceil()), 0))
    if position is not None:
        return counterexample(f, g, shift + position, root)
    if known is not None and shift + known < order * root:
        return Finding("undecided", f"the series agree, but are known only below {place_of((shift + known) / root)}")
    if is_whole:
        return Finding("exact")
    checked = Finding("checked", f"below q^{order}")
    if known is not None:
        return checked
    # A side may have been cut off on purpose, and a search would only find where. No modular form is such a side.
    if order_asked or _is_a_finite_sum(f) or _is_a_finite_sum(g):
        patience = 0
    match settle(f, g, PATIENCE if patience is None else patience):
        case Counterexample(exponent, is_between_forms) if is_between_forms or not order_asked:
            return counterexample(f, g, exponent, root)
        case Counterexample(exponent, _):
            return checked.adding(f"they differ at {place_of(exponent / root)}")
        case Unproved(is_doubtful=True) as unproved if not order_asked:
            return Finding("undecided", str(unproved))
        case Unproved() as unproved:
            stretch = f", with q^{root} for q" if root > 1 else ""
            return checked.adding(f"not proved{stretch}: {unproved}")
        case proof:
            return Finding("exact", str(proof), falls_to="checked")


def _is_a_finite_sum(f: Series) -> bool:
    """Is it made by arithmetic from powers of q, and neither one of them nor a plain product of binomials?"""
    name, arguments = structure_of(f)
    if length_of(f) == 0 or (name == "expanded" and len(arguments[0].powers) != 1):
        return False
    return all(structure_of(node)[0] in _ARITHMETIC for node in in_order(f))


def counterexample(f: Series, g: Series, exponent: fmpq, root: int) -> Finding:
    """The series are the claim's at q^root."""
    if modulus := modulus_of(f - g):
        f, g = f % modulus, g % modulus
    place = place_of(exponent / root)
    if has_z(f - g):
        in_f, in_g = (shortened(repr(q**0 * side[exponent]), _WIDEST) for side in (f, g))
        return Finding("false", f"the coefficient of {place} is {in_f}, not {in_g}", in_f, place)
    mine, theirs = taken(f[exponent]), taken(g[exponent])
    detail = f"the coefficient of {place} is {describe(mine)}, not {describe(theirs)}"
    finding = Finding("false", detail, str(mine), place)
    return finding if modulus else finding.adding(contrast(mine, theirs))
