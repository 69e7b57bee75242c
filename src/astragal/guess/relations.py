"""Integer relations by LLL, and how much evidence one is."""

from collections.abc import Iterable, Sequence
from math import log10

from flint import arb, fmpz, fmpz_mat

from astragal.base.errors import InputError
from astragal.base.limits import IDENTIFY_DIGITS, RELATION_TERMS
from astragal.base.scope import working
from astragal.numbers.balls import magnitude
from astragal.numbers.decide import accurate_ball
from astragal.numbers.number import Number, Real, whole
from astragal.numbers.records import Conjecture

LIKELY_MARGIN = 5  # digits left over, after all that the search has spent
_BITS_PAST_EXACT = 4000


def short_relation(values: Sequence[arb]) -> list[int] | None:
    """Return small integers c with Σ cᵢ·valuesᵢ consistent with zero, or None."""
    finest = max(map(magnitude, values)) - 4 * IDENTIFY_DIGITS.most  # a digit is under four bits
    unit = arb((1, max(finest, *map(_noise, values))))
    rows: list[list[int | fmpz]] = []
    for i, value in enumerate(values):
        units = (value.mid() / unit).mid().floor().fmpz()
        rows.append([*(int(i == j) for j in range(len(values))), units])
    coefficients = [int(c) for c in fmpz_mat(rows).lll().tolist()[0][:-1]]
    if not any(coefficients) or not _may_vanish(coefficients, values):
        return None
    return coefficients if next(c for c in coefficients if c) > 0 else [-c for c in coefficients]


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


def relation(numbers: Iterable[Real], digits: int = 100) -> Conjecture | None:
    """Integers c, not all zero, with Σ cᵢ·numbersᵢ = 0; or None if none is found with digits to spare.

    It is found with `digits` digits, and confirmed with twice as many where the numbers have them.

    >>> from astragal import pi, zeta
    >>> relation([zeta(2), pi**2, zeta(3)])["coefficients"]
    (6, -1, 0)
    """
    xs, digits = [Number(x) for x in numbers], whole(digits, "the number of digits", 1)
    if len(xs) < 2:
        raise InputError("a relation needs at least two numbers")
    RELATION_TERMS.require(len(xs))
    IDENTIFY_DIGITS.require(digits)
    rough, fine = ([blurred(x, count) for x in xs] for count in (digits, 2 * digits))
    with working(8 * digits + 64):
        found = short_relation(rough)
        if found is None or not _may_vanish(found, fine):
            return None
        matched = digits_matched(found, fine)
        spent = digits_spent(found) + found.count(0) * log10(2)
    if matched - spent < LIKELY_MARGIN:
        return None
    statement = " + ".join(f"{c}*x{i}" for i, c in enumerate(found) if c).replace("+ -", "- ") + " = 0"
    return Conjecture(
        statement, f"spends {spent:.0f} digits, with {matched - spent:.0f} left over", {"coefficients": tuple(found)}
    )


def blurred(x: Number, digits: int) -> arb:
    """Return a ball around x that is good to `digits` digits and no more, whatever has been computed before."""
    bits = digits * 10 // 3
    ball = accurate_ball(x, bits + 16)
    with working(bits + 64):
        return ball + arb(0, arb((1, (0 if ball.contains(0) else magnitude(ball)) - bits)))
