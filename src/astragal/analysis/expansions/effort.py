"""Choosing the cutoff and the order. No proof rests on the choice."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil, log2
from typing import Generic, NamedTuple, TypeVar

from flint import arb, ctx

from astragal.analysis.expansions.failures import NoExpansion, TooShort, TooWide
from astragal.analysis.expansions.ring import End, Expansion
from astragal.base.errors import AstragalError
from astragal.numbers.balls import Ball, magnitude
from astragal.numbers.standings import unnoted

T = TypeVar("T")

_ROUGH_ORDER, _LONGEST_ROUGH_ORDER = 6, 48
_NEAREST, _FARTHEST = 4, 2**640  # in the search for a range on which there is an expansion at all
_BITS_PER_ORDER = 6  # that each power of t is to gain, so the cutoff goes well past where the expansion begins to hold
_SLOW = 2**24  # a distance beyond which it is squared
_MOST_ATTEMPTS = 64
_GAIN = 64


class Rest(NamedTuple):
    """What lies past the cutoff is within `error` of `value`."""

    value: Ball
    error: arb
    falls_fast: bool  # faster than any power, so that it is only bounded

    @staticmethod
    def of(f: Expansion, rest: Expansion) -> "Rest":
        """Read the expansion of the sum or the integral of f."""
        falls_fast = not rest.terms and all(monomial.scale for monomial in (*f.terms, *f.errors))
        return Rest(*rest.at_the_cutoff(), falls_fast)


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
        if not self.result.falls_fast and self.result.error > tolerance:
            self.order += ctx.prec // _BITS_PER_ORDER
            self._move_to(max(self.distance << (_BITS_PER_ORDER - 2), least), most)
        gain = float(self.order)  # in bits, for each doubling of the distance
        for _ in range(_MOST_ATTEMPTS):
            error, distance = self.result.error, self.distance
            if error <= tolerance or distance >= most:
                return
            if self.result.falls_fast:
                self._move_to(distance * 3 // 2 if distance < _SLOW else distance * _stride(distance), most)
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

    def _move_to(self, distance: int, most: int) -> None:
        self.distance = max(min(distance, most), self.distance)
        self.result = self._first_success()


def _stride(distance: int) -> int:
    """Steps grow, since a feature that is not near may be very far."""
    if distance >= _SLOW:
        return distance
    return 2 if distance < 16 else 4


@contextmanager
def _without_a_claim() -> Iterator[None]:
    """An exact coefficient may be past a limit, or too deep to build. That says nothing about the function."""
    try:
        with unnoted():
            yield
    except (AstragalError, RecursionError, OverflowError):
        raise NoExpansion from None
