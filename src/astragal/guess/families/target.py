"""What a family is given, what it yields, and the one linear search that most families share."""

from collections.abc import Callable, Iterator, Sequence
from math import comb, log10
from typing import NamedTuple

from flint import arb, ctx

from astragal.guess.forms import Form
from astragal.guess.relations import digits_matched, digits_spent, short_relation
from astragal.numbers.balls import magnitude
from astragal.numbers.graph import ball_at

WEAK_MARGIN = 1  # digits left over, below which a form is not worth writing down
_SEARCHED_DIGITS = 300  # lattices use this many; a candidate must still match all the rest


class Target(NamedTuple):
    """A ball that excludes zero, and the user's own constants."""

    whole: arb
    own: Sequence[Form]

    @property
    def x(self) -> arb:
        """The ball, cut to the digits that a lattice can use."""
        return self.whole + arb(0, arb((1, magnitude(self.whole) - _SEARCHED_DIGITS * 10 // 3)))

    @property
    def digits(self) -> float:
        return digits_of(self.x)


class Find(NamedTuple):
    """A form that matches `matched` digits. `spent` pays for every choice made within its family."""

    form: Form
    spent: float
    matched: float
    polynomial: str | None = None


Family = Callable[[Target], Iterator[Find]]


class Match(NamedTuple):
    """An integer relation, with its evidence."""

    coefficients: list[int]
    spent: float
    matched: float


def digits_of(x: arb) -> float:
    """Return the digits in the ratio of the ball's size to its width."""
    return float((abs(x.mid()) / (2 * x.rad())).log_base(10))


def ball(form: Form) -> arb:
    return ball_at(form.value, ctx.prec)


def linear(x: arb, terms: Sequence[arb], pool: int, choices: float = 1) -> Match | None:
    """Return a relation among x and the terms, with a positive coefficient of x, if it leaves any evidence.

    It pays for one of `choices` pools, for how many terms it uses, and for which of the `pool` terms they are.
    """
    if _is_out_of_reach(x, terms):
        return None
    values = [x, *terms]
    found = short_relation(values, needed=1)
    if found is None or not any(found[1:]):
        return None
    used = sum(map(bool, found[1:]))
    counts = used * (used + 1)  # Σ 1/(k·(k + 1)) = 1
    spent = digits_spent(found) + log10(choices) + log10(counts * comb(pool, used))
    matched = digits_matched(found, values)
    return Match(found, spent, matched) if matched - spent >= WEAK_MARGIN else None


def _is_out_of_reach(x: arb, terms: Sequence[arb]) -> bool:
    """Is x so far from the terms in size that its digits cannot pay for the coefficients? LLL is slow there."""
    sizes = [magnitude(term) for term in terms]
    above = magnitude(x) - max(sizes, default=0)
    below = min(sizes, default=0) - magnitude(x)
    return max(above * len(terms), below) > x.rel_accuracy_bits()
