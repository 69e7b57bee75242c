"""The table of families, and the weighing of what they find."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log10
from typing import NamedTuple

from flint import arb

from astragal.base.errors import shortened
from astragal.base.scope import working
from astragal.guess.families import constants, multiples, products, sums, transforms
from astragal.guess.families.target import WEAK_MARGIN, Family, Find, Target, digits_of
from astragal.guess.forms import Form
from astragal.guess.identify import Candidate, Identification
from astragal.guess.relations import LIKELY_MARGIN, bound_text, excluded_bound
from astragal.numbers.balls import endpoints, magnitude, simplest_between
from astragal.numbers.graph import ball_at

_SHOWN_WEAK = 3
_DECISIVE_MARGIN = 12  # with this many digits left over, later families are not searched
_GUARD_BITS = 256

# Each family has the kind of its candidates. The quick ones are always searched, and the wide ones in this order.
_QUICK: list[tuple[str, Family]] = [
    ("multiple", multiples.multiples),
    ("algebraic", multiples.algebraic_numbers),
    ("sum", sums.sums),
    ("power product", products.power_products),
]
_WIDE: list[tuple[str, Family]] = [
    ("sum of products", sums.own_sums),
    ("power product", products.own_products),
    ("algebraic multiple", multiples.pi_multiples),
    ("gamma product", products.gamma_products),
    ("power product", products.exponential_products),
    ("algebraic multiple", multiples.special_multiples),
    ("power product", products.wider_products),
    ("Möbius transform", transforms.moebius),
    ("sum of products", sums.graded_sums),
    ("transform", transforms.transformed),
]
# Fractions are free. Each quick family pays for one share of the rest, and the wide ones divide one share.
_SHARES = len(_QUICK) + 1
_QUICK_COST = log10(_SHARES)
_WIDE_COST = log10(_SHARES * len(_WIDE))


class _Weighed(NamedTuple):
    """A find that matches all the digits, with its value, and the cost of its family included."""

    find: Find
    kind: str
    value: arb
    spent: float
    left: float


def search(rough: arb, fine: arb, own: Sequence[Form], quick: bool) -> Identification:
    """Look for forms in the ball `rough`, and keep those that are in `fine` too."""
    bits = max(rough.rel_accuracy_bits() + 1, 0)
    digits = int(bits * log10(2))
    target = Target(rough, own)
    with working(bits + _GUARD_BITS):
        found = list(_weighed("fraction", multiples.fractions, 0, target, fine))
        for kind, family in _QUICK:
            found += _weighed(kind, family, _QUICK_COST, target, fine)
        lattice_bits = max(target.x.rel_accuracy_bits(), 0) + _GUARD_BITS
    with working(lattice_bits):
        for kind, family in [] if quick else _WIDE:
            if any(entry.left >= _DECISIVE_MARGIN for entry in found):
                break
            found += _weighed(kind, family, _WIDE_COST, target, fine)
    candidates = _distinct(found)
    likely = tuple(candidate for candidate in candidates if candidate.grade == "likely")
    if likely or quick:
        return Identification(digits, likely, (), ())
    with working(2 * lattice_bits):
        excluded = tuple(_excluded(fine, multiples.most_degree(target)))
        return Identification(digits, tuple(candidates[:_SHOWN_WEAK]), excluded, _not_found(target))


def _weighed(kind: str, family: Family, cost: float, target: Target, fine: arb) -> Iterator[_Weighed]:
    # A logarithm, an exponential or a sum may show more digits than the number has. They are no evidence.
    most_matched = digits_of(target.whole)
    bits = 2 * max(fine.rel_accuracy_bits(), 0) + abs(magnitude(fine)) + 128
    seen = set()
    for find in family(target):
        spent = find.spent + cost
        left = min(find.matched, most_matched) - spent
        if left < WEAK_MARGIN or (find.form.text, spent) in seen:
            continue
        seen.add((find.form.text, spent))
        value = ball_at(find.form.value, bits)
        left = min(left, value.rel_accuracy_bits() * log10(2) - spent)  # a wide ball overlaps anything
        if left >= WEAK_MARGIN and value.is_finite() and value.overlaps(fine):
            yield _Weighed(find, kind, value, spent, left)


def _distinct(found: list[_Weighed]) -> list[Candidate]:
    """Return the best form of each value, best first."""
    candidates: list[Candidate] = []
    values: list[arb] = []
    for find, kind, value, spent, left in sorted(found, key=lambda entry: (-entry.left, len(entry.find.form.text))):
        same = next((i for i, other in enumerate(values) if other.overlaps(value)), None)
        if same is None:
            grade = "likely" if left >= LIKELY_MARGIN else "weak"
            candidates.append(Candidate(find.form.text, grade, kind, round(spent, 1), round(left, 1), find.polynomial))
            values.append(value)
        elif find.polynomial and candidates[same].kind != "fraction":
            candidates[same] = replace(candidates[same], minimal_polynomial=find.polynomial)
    return candidates


def _excluded(fine: arb, degree: int) -> Iterator[str]:
    """Yield what is proved of every number in the ball."""
    least = int(simplest_between(*endpoints(fine)).q)
    if least > 1:
        yield f"no fraction with a denominator below {bound_text(least)} has these digits"
    x = Target(fine, []).x
    if bound := excluded_bound([x**k for k in range(degree + 1)]):
        polynomials = f"degree up to {degree} and integer coefficients up to {bound_text(bound)} in size"
        yield f"no root of a polynomial with {polynomials} has these digits"


def _not_found(target: Target) -> tuple[str, ...]:
    names = ", ".join(constant.text for constant in constants.basis(target.own))
    return (
        f"a likely algebraic number of degree up to {multiples.most_degree(target)}",
        f"a likely multiple, sum or power product of {shortened(names, 300)}",
        "a likely sum of products, algebraic multiple, gamma product or transform",
    )
