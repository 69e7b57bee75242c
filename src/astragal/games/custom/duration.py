"""The number of turns of a game with no choice left, in any field."""

from collections import defaultdict
from functools import cached_property
from math import lcm
from typing import Any

from astragal.base.progress import track
from astragal.games.custom import laws, linear
from astragal.games.custom.field import Field
from astragal.games.custom.problem import Problem
from astragal.games.custom.structure import components_of

_KEPT = 20_000  # turns whose chances are remembered
_LARGEST_BASE = 2**256


class Duration:
    """Its keys are ("at", n) and ("after", n), for P(T = n) and P(T > n); "never"; "mean" and "variance".

    Pickles name this class.
    """

    def __init__(self, chain: Problem, field: Field) -> None:
        self._chain, self._field = chain, field
        # With rationals, the chances at turn n are integers over baseⁿ, which saves reducing them.
        base = lcm(*{total for _, total in chain.weights}) if type(field) is Field else 1
        self._base = base if base < _LARGEST_BASE else 1
        self._steps = [self._scaled_steps(i) for i in range(len(chain.actions))]
        self._kept: list[tuple[Any, Any]] = []
        self._restart()

    def _scaled_steps(self, i: int) -> list[tuple[int, Any]]:
        steps = laws.steps(self._chain, self._field, i).items()
        return list(steps) if self._base == 1 else [(j, (p * self._base).p) for j, p in steps]

    def _restart(self) -> None:
        self._turn = 0
        self._now: dict[int, Any] = {0: 1}

    def __getitem__(self, key: Any) -> Any:
        if key == "never":
            return self._never
        if key in ("mean", "variance"):
            return self._means[0] if key == "mean" else self._variance
        kind, n = key
        ended, going_on = self._kept[n] if n < len(self._kept) else self._follow(n)
        return self._field.one * (ended if kind == "at" else going_on) / self._base**n

    def _follow(self, turns: int) -> tuple[Any, Any]:
        if turns < self._turn:
            self._restart()
        for _ in track(range(self._turn, turns), "following the turns"):
            if self._turn == len(self._kept) < _KEPT:
                self._kept.append(self._split())
            after: defaultdict[int, Any] = defaultdict(int)
            for i, chance in self._now.items():
                for j, p in self._steps[i]:
                    after[j] += chance * p
            self._now, self._turn = after, self._turn + 1
        return self._split()

    def _split(self) -> tuple[Any, Any]:
        ended = sum(chance for i, chance in self._now.items() if not self._steps[i])
        return ended, sum(chance for i, chance in self._now.items() if self._steps[i])

    @cached_property
    def _never(self) -> Any:
        return laws.final_chances(self._chain, self._field)[laws.NEVER]

    @cached_property
    def _means(self) -> dict[int, Any]:
        return self._totals(dict.fromkeys(range(len(self._steps)), self._field.one))

    @cached_property
    def _variance(self) -> Any:
        """Since T² = 1 + 2T′ + T′², the mean of T² is that of a reward of 2·E[T] − 1 for each turn."""
        squares = self._totals({i: 2 * mean - 1 for i, mean in self._means.items()})
        return squares[0] - self._means[0] * self._means[0]

    def _totals(self, rewards: dict[int, Any]) -> dict[int, Any]:
        """Return the mean total from each state. The game must be sure to end."""
        totals = {i: self._field.zero for i, steps in enumerate(self._steps) if not steps}
        for component in track(components_of(self._chain.actions), "solving"):
            if component[0] in totals:
                continue
            rows, constants = {}, {}
            for i in component:
                steps = laws.steps(self._chain, self._field, i)
                rows[i] = {j: p for j, p in steps.items() if j not in totals}
                constants[i] = sum([p * totals[j] for j, p in steps.items() if j in totals], rewards[i])
            totals |= linear.unknowns(rows, constants)
        return totals
