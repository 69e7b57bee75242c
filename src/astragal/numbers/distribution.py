"""Distribution: the exact law of something with finitely many outcomes."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate, islice
from typing import Any

from flint import fmpq, fmpz

from astragal.base.errors import InputError, NotANumber
from astragal.numbers.graph import taken
from astragal.numbers.number import Number, Real, describe, ratio, spelled_by
from astragal.numbers.standings import remembers_standing

_SHOWN = 12
_BAD_WEIGHTS = "the weights must be exact, not negative, and not all zero"


@remembers_standing
class Distribution(Mapping[Any, Number]):
    """The exact chance of each outcome: law[outcome], which is 0 for one that cannot happen.

    >>> law = Distribution({1: 1, 2: 1, 6: 2})
    >>> law[6], law.mean(), law.quantile("1/2")
    (1/2 (exact), 15/4 (exact), 2)
    """

    def __init__(self, weights: Mapping[Any, Real]) -> None:
        if not isinstance(weights, Mapping):
            raise InputError(f"a distribution is made from {{outcome: weight}}, not from {describe(weights)}")
        exact = {outcome: _exact_weight(w) for outcome, w in weights.items()}
        if not any(exact.values()):
            raise InputError(_BAD_WEIGHTS)
        # Integers over one total: reducing a giant fraction is slow, so it waits until that chance is asked for.
        common = fmpz(1)
        for weight in exact.values():
            common = common.lcm(weight.denominator)
        self._weights = {outcome: (w * common).numerator for outcome, w in exact.items() if w}
        for number, binary in list(self._floats.items()):
            if number in self._weights and hash(number) != hash(binary):  # one outcome under two keys
                self._weights[binary] += self._weights.pop(number)
        self._total = sum(self._weights.values(), fmpz(0))

    def __getitem__(self, outcome: Any) -> Number:
        return ratio(self._weights.get(self._key(outcome), 0), self._total)

    def __contains__(self, outcome: object) -> bool:
        return self._key(outcome) in self._weights

    def _key(self, outcome: Any) -> Any:
        """A string or a float that is no outcome itself stands for the number that it spells."""
        if outcome in self._weights:
            return outcome
        number = spelled_by(str(outcome) if isinstance(outcome, float) else outcome)
        value = outcome if number is None else number
        return self._floats.get(value, value)

    @cached_property
    def _floats(self) -> dict[Number, float]:
        """The outcomes that are floats, by their decimal values: 0.1 and 1/10 do not share a hash."""
        return {Number(x): x for x in self._weights if isinstance(x, float) and not math.isnan(x)}

    def __iter__(self) -> Iterator[Any]:
        try:
            return iter(sorted(self._weights))
        except (TypeError, InputError):
            return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __repr__(self) -> str:
        shown = [f"{outcome!r}: {self[outcome]}" for outcome in islice(self, _SHOWN)]
        if len(self) > _SHOWN:
            shown.append("…")
        return f"Distribution({{{', '.join(shown)}}})"

    def map(self, f: Callable[[Any], Any]) -> Distribution:
        """The law of f(outcome)."""
        weights: defaultdict[Any, fmpz] = defaultdict(fmpz)
        for outcome, weight in self._weights.items():
            weights[f(outcome)] += weight
        return Distribution(weights)

    def probability(self, event: Callable[[Any], Any]) -> Number:
        """The chance that event(outcome) is true."""
        return ratio(sum((w for outcome, w in self._weights.items() if event(outcome)), fmpz(0)), self._total)

    def mean(self) -> Number:
        """The mean outcome."""
        return self._moment(1)

    def variance(self) -> Number:
        """The variance of the outcome."""
        return self._moment(2) - self._moment(1) ** 2

    def _moment(self, order: int) -> Number:
        if all(type(outcome) is int for outcome in self._weights):
            return ratio(sum((w * outcome**order for outcome, w in self._weights.items()), fmpz(0)), self._total)
        return sum((Number(x) ** order * w for x, w in self._weights.items()), Number(0)) / fmpq(self._total)

    def mode(self) -> tuple[Any, ...]:
        """Every outcome that is most likely."""
        most = max(self._weights.values())
        return tuple(outcome for outcome in self if self._weights[outcome] == most)

    def quantile(self, p: Real) -> Any:
        """The least outcome x with P(outcome ≤ x) ≥ p."""
        needed = quantile_level(p) * self._total
        outcomes = self._in_order()
        totals = accumulate(self._weights[outcome] for outcome in outcomes)
        return next(outcome for outcome, total in zip(outcomes, totals) if needed <= total)

    def _in_order(self) -> list[Any]:
        """Strings that all spell numbers go by their values, as they do in the mean: "9" is below "10"."""
        values: dict[Any, Any] = {x: spelled_by(x) if isinstance(x, str) else x for x in self._weights}
        has_labels = any(value is None for value in values.values())
        try:
            return sorted(values, key=None if has_labels else values.__getitem__)
        except TypeError:
            raise NotANumber("a quantile needs outcomes that can be put in order") from None


def _exact_weight(weight: Real) -> fmpz | fmpq:
    value = weight if isinstance(weight, fmpz) else taken(Number(weight))._rational
    if value is None or value < 0:
        raise InputError(_BAD_WEIGHTS)
    return value


def quantile_level(p: Real) -> Number:
    if not 0 < (level := Number(p)) <= 1:
        raise InputError(f"a quantile needs a chance above 0 and at most 1, not {describe(p)}")
    return level
