"""Choosing the cutoff and the order. No proof rests on the choice."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import ceil, log2
from typing import Generic, NamedTuple, TypeVar

from flint import acb, arb, ctx

from astragal.analysis.expansions import verdicts
from astragal.analysis.expansions.calculus import bound_beyond
from astragal.analysis.expansions.failures import Diverges, NoExpansion, TooShort, TooWide
from astragal.analysis.expansions.monomials import modulus, trend
from astragal.analysis.expansions.ring import End, Expansion
from astragal.base.errors import AstragalError
from astragal.numbers.balls import Ball, magnitude
from astragal.numbers.standings import unnoted

T = TypeVar("T")

_ROUGH_ORDER, _LONGEST_ROUGH_ORDER = 6, 48
_NEAREST, _FARTHEST = 4, 2**640  # in the search for a range on which there is an expansion at all
# Of the cutoff, past where the expansion begins to hold: each is a bit gained by every power of t, but costs more terms.
_DOUBLINGS, _FEW_DOUBLINGS = 4, 2
_SLOW = 2**24  # a distance beyond which it is squared
_MOST_ATTEMPTS = 100
_GAIN = 64


class Rest(NamedTuple):
    """What lies past the cutoff is within `error` of `value`."""

    value: Ball
    error: arb
    farther: Callable[[End], arb] | None = None  # where it is only bounded: the bound past a later cutoff
    falls_fast: bool = False

    @staticmethod
    def bounded(f: Expansion, is_a_sum: bool) -> "Rest":
        def farther(end: End) -> arb:
            return bound_beyond(end, f.majorant, is_a_sum).supremum()

        return Rest(acb(0), farther(f.end), farther, falls_fast(f))

    @staticmethod
    def of_a_tail(beyond: Expansion) -> "Rest":
        """`beyond` is minus an antiderivative or an antidifference. It is the true tail if it tends to zero."""
        beyond = beyond.tidied(verdicts.persists)
        if not beyond.vanishes:
            raise Diverges if verdicts.does_not_vanish(beyond) else TooShort
        return Rest(*beyond.at_the_cutoff())


def falls_fast(f: Expansion) -> bool:
    """Does it fall faster than any power?"""
    return all(modulus(monomial).scale and trend(monomial) < 0 for monomial in (*f.terms, *f.errors))


class Approach(Generic[T]):
    """The search for a range on which `attempt` succeeds. Its cutoffs are `distance` past `base`."""

    def __init__(self, attempt: Callable[[End], T], base: int = 0, at_integers: bool = False) -> None:
        self._attempt, self._base, self._at_integers = attempt, base, at_integers
        self.distance, self.order = _NEAREST, _ROUGH_ORDER
        self.result = self._first_success()
        self._rough_order = self.order

    @property
    def cutoff(self) -> int:
        return self._base + self.distance

    def _first_success(self) -> T:
        while True:
            try:
                with _without_a_claim():
                    return self._attempt(End(self.cutoff, self.order, self._at_integers))
            except TooShort:
                self.order *= 2
                if self.order > _LONGEST_ROUGH_ORDER:
                    raise
            except TooWide:
                self.distance *= _stride(self.distance)
                if self.distance > _FARTHEST:
                    raise

    def refine(self: "Approach[Rest]", tolerance: arb, least: int, most: int) -> None:
        """Go on until the error is within the tolerance, or the distance would pass `most`.

        An asymptotic series needs a distance of at least `least`.
        """
        if self.result.farther is None and self.result.error > tolerance:
            ahead = _FEW_DOUBLINGS if 0 < least < 4 * self.distance else _DOUBLINGS
            missing = min(magnitude(self.result.error) - magnitude(tolerance), ctx.prec)
            self.order += missing // (ahead + 2) + 1
            self._move_to(max(self.distance << ahead, least), most)
        gain = self.order * 3 / 4  # in bits, for each doubling of the distance
        for _ in range(_MOST_ATTEMPTS):
            error, distance = self.result.error, self.distance
            if error <= tolerance or distance >= most:
                return
            if self.result.falls_fast:
                self._move_to(distance * 4 // 3 if distance < _SLOW else distance * _stride(distance), most)
                continue
            doublings = (magnitude(error) - magnitude(tolerance) + 2) / gain
            if doublings > most.bit_length():
                return
            self._move_to((distance * ceil(8 * 2 ** (doublings % 1)) << int(doublings)) // 8 + 1, most)
            gain = max(magnitude(error) - magnitude(self.result.error), 1 / 8) / (log2(self.distance) - log2(distance))

    def gains_by_its_order(self: "Approach[Rest]") -> bool:
        """If more terms make the error no smaller, some step has only a bound, and many digits are out of reach."""
        with _without_a_claim():
            shorter = self._attempt(End(self.cutoff, self._rough_order, self._at_integers))
        return self.order == self._rough_order or self.result.error * _GAIN <= shorter.error

    def _move_to(self: "Approach[Rest]", distance: int, most: int) -> None:
        self.distance = max(min(distance, most), self.distance)
        if self.result.farther is None:
            self.result = self._first_success()
            return
        with suppress(TooWide):
            self.result = self.result._replace(error=self.result.farther(End(self.cutoff, self.order)))


def _stride(distance: int) -> int:
    """Steps grow, since a feature that is not near may be very far."""
    if distance >= _SLOW:
        return distance
    return 2 if distance < 2**10 else 4


@contextmanager
def _without_a_claim() -> Iterator[None]:
    """An exact coefficient may be past a limit, or too deep to build. That says nothing about the function."""
    try:
        with unnoted():
            yield
    except (AstragalError, RecursionError, OverflowError):
        raise NoExpansion from None
