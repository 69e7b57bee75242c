"""Integer relations by LLL: how much evidence one is, and which are excluded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log10

from flint import arb, fmpq, fmpz, fmpz_mat

from astragal.base.errors import InputError
from astragal.base.limits import IDENTIFY_DIGITS, RELATION_TERMS
from astragal.base.scope import working
from astragal.numbers.balls import magnitude
from astragal.numbers.decide import accurate_ball
from astragal.numbers.graph import require_real
from astragal.numbers.number import Number, Real, whole
from astragal.numbers.records import Conjecture
from astragal.numbers.standings import PROVED, noting, weakest

LIKELY_MARGIN = 5  # digits left over, after all that the search has spent
_BITS_PAST_EXACT = 4000


@dataclass(frozen=True)
class NoRelation:
    """No relation has all its coefficients between −`bound` and `bound`. This is as sure as `standing`, which is that of
    the weakest number. Like None, it is false."""

    bound: int
    standing: str

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        if self.bound == 0:
            return "no relation found, and these digits exclude none"
        basis = "proved" if self.standing in PROVED else f"if the {self.standing} values are right"
        return f"no relation has all its coefficients at most {bound_text(self.bound)} in size ({basis})"


def bound_text(bound: int) -> str:
    """Write a lower bound. A long one is cut, never rounded up."""
    return f"{bound:,}" if bound < 10**12 else Number(bound).digits(3, truncate=True)


def _lattice(values: Sequence[arb]) -> tuple[fmpz_mat, arb]:
    """Return the rows (0, …, 1, …, 0, about valuesᵢ/unit), and the unit, below which some value says nothing."""
    finest = max(map(magnitude, values)) - 4 * IDENTIFY_DIGITS.most  # a digit is under four bits
    unit = arb((1, max(finest, *map(_noise, values))))
    count = len(values)
    rows = fmpz_mat(count, count + 1)
    for i, value in enumerate(values):
        rows[i, i] = 1
        rows[i, count] = (value.mid() / unit).mid().floor().fmpz()
    return rows, unit


def short_relation(values: Sequence[arb], needed: int | None = None) -> list[int] | None:
    """Return small integers c with Σ cᵢ·valuesᵢ consistent with zero, or None.

    With `needed`, one of that many first values must take part. So a relation among the others hides nothing.
    """
    reduced = _lattice(values)[0].lll()
    count = len(values)
    row = next(i for i in range(count) if any(reduced[i, j] for j in range(needed or count)))
    coefficients = [int(reduced[row, j]) for j in range(count)]
    if not _may_vanish(coefficients, values):
        return None
    return coefficients if next(c for c in coefficients if c) > 0 else [-c for c in coefficients]


def excluded_bound(values: Sequence[arb]) -> int:
    """Return a B such that Σ cᵢ·xᵢ ≠ 0 for all xᵢ in the balls, and all integers cᵢ, not all zero, with |cᵢ| ≤ B.

    A relation c gives a lattice vector whose squared length is at most |c|²·(1 + Σ slackᵢ²), and no lattice vector is
    shorter than the shortest Gram–Schmidt vector of a basis. See proofs/relations.tex.
    """
    rows, unit = _lattice(values)
    count = len(values)
    slacks = [(value / unit - rows[i, count]).abs_upper() for i, value in enumerate(values)]
    stretch = sum((slack**2 for slack in slacks), arb(1)).upper().ceil().fmpz()
    ceiling = _least_gram_schmidt(rows.lll()) / (count * stretch)  # B² must be less than this
    return int((ceiling.ceil() - 1).isqrt())


def _least_gram_schmidt(basis: fmpz_mat) -> fmpq:
    """Return the least squared length of a Gram–Schmidt vector. Each is a ratio of leading minors of the Gram matrix."""
    gram = (basis * basis.transpose()).tolist()
    minors = [fmpz(1)]
    for size in range(1, len(gram) + 1):
        minors.append(fmpz_mat([row[:size] for row in gram[:size]]).det())
    return min(fmpq(minor, before) for before, minor in pairwise(minors))


def _noise(x: arb) -> int:
    """Return the power of two below which x says nothing."""
    return magnitude(x.rad()) if x.rad() > 0 else magnitude(x) - x.bits() - _BITS_PAST_EXACT


def _may_vanish(coefficients: Sequence[int], values: Sequence[arb]) -> bool:
    return sum((c * v for c, v in zip(coefficients, values)), arb(0)).contains(0)


def digits_spent(coefficients: Iterable[int]) -> float:
    """The length, in digits, of a code for the coefficients that are not zero.

    No code word starts another, so among all lists of integers the chance of an accidental match this much better than
    its cost is about 10^−(the difference). One code gives each integer its own size, the other gives all the largest.
    """

    def size_cost(size: int) -> float:
        return 2 * log10(1 + size.bit_length())

    sizes = [abs(c) for c in coefficients if c]
    apart = sum(log10(2 * size) + size_cost(size) - 0.3 for size in sizes)
    return min(apart, len(sizes) * log10(3 * max(sizes, default=1)) + size_cost(max(sizes, default=1)))


def digits_matched(coefficients: Sequence[int], values: Sequence[arb]) -> float:
    """How many digits cancel in the relation, as far as the values are known."""
    terms = [c * v for c, v in zip(coefficients, values) if c]
    return (max(map(magnitude, terms)) - magnitude(sum(terms, arb(0)).rad()) - 1) * log10(2)


def relation(numbers: Iterable[Real], digits: int = 100, *, explain: bool = False) -> Conjecture | NoRelation | None:
    """Integers c, not all zero, with Σ cᵢ·numbersᵢ = 0; or None if none is found with digits to spare.

    It is found with `digits` digits, and confirmed with twice as many where the numbers have them. With `explain`, a
    search that fails returns a `bound` up to which coefficients are excluded, in place of None.

    >>> from astragal import pi, zeta
    >>> relation([zeta(2), pi**2, zeta(3)])["coefficients"]
    (6, -1, 0)
    >>> relation([zeta(3), pi**3], explain=True).bound > 10**90
    True
    """
    with noting() as standings:
        xs = [Number(x) for x in numbers]
        digits = whole(digits, "the number of digits", 1)
        if len(xs) < 2:
            raise InputError("a relation needs at least two numbers")
        RELATION_TERMS.require(len(xs))
        IDENTIFY_DIGITS.require(digits)
        rough = [blurred(x, digits) for x in xs]
        fine = [blurred(x, 2 * digits) for x in xs]
    with working(8 * digits + 64):
        found = _likely_relation(rough, fine)
        if found is None and explain:
            return NoRelation(excluded_bound(fine), weakest(["enclosed", *standings]))
    return found


def _likely_relation(rough: Sequence[arb], fine: Sequence[arb]) -> Conjecture | None:
    found = short_relation(rough)
    if found is None or not _may_vanish(found, fine):
        return None
    spent = digits_spent(found) + found.count(0) * log10(2)
    left = digits_matched(found, fine) - spent
    if left < LIKELY_MARGIN:
        return None
    statement = " + ".join(f"{c}*x{i}" for i, c in enumerate(found) if c).replace("+ -", "- ") + " = 0"
    return Conjecture(
        statement, f"spends {spent:.0f} digits, with {left:.0f} left over", {"coefficients": tuple(found)}
    )


def blurred(x: Number, digits: int) -> arb:
    """Return a ball around x that is good to `digits` digits and no more, whatever has been computed before."""
    require_real(x, "a search for a closed form or a relation")
    bits = digits * 10 // 3
    ball = accurate_ball(x, bits + 16)
    with working(bits + 64):
        return ball + arb(0, arb((1, (0 if ball.contains(0) else magnitude(ball)) - bits)))
