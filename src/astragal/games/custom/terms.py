"""The value of one policy on one component, when each turn is discounted by 1/(1 + ρ) for a tiny ρ.

It is y₀/ρ + y₁ + y₂ρ + …, where y₀ is the gain per move in the long run. Where the game ends, y₁ is the mean total.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from astragal.games.custom import linear
from astragal.games.custom.structure import components, reaching

GAIN, TOTAL = 0, 1

Scaled = tuple[dict[int, Any], Any]  # values times a positive scale, and that scale


@dataclass(eq=False)
class Option:
    """An action as one component sees it. States are numbered within the component."""

    action: int
    inside: dict[int, Any]  # the chance of each next state there
    gain: Any  # what the exits add to y₀
    total: Any  # what they and the reward add to y₁
    exits: bool

    def constant(self, order: int) -> Any:
        return (self.gain, self.total)[order] if order <= TOTAL else 0 * self.total

    def worth(self, order: int, term: Scaled) -> Any:
        values, scale = term
        worth = self.constant(order) * scale
        for j, p in self.inside.items():
            worth += p * values[j]
        return worth


class Terms:
    """terms[k] is yₖ. It solves yₖ + yₖ₋₁ = constant + P·yₖ, and is found when it is asked for."""

    def __init__(self, policy: list[Option]) -> None:
        self.policy = list(policy)
        self._known: list[Scaled] = []
        self._laws: dict[int, dict[int, Any]] = {}

    @cached_property
    def classes(self) -> list[list[int]]:
        """The sets of states that play never leaves, and goes all round."""
        policy = self.policy
        leaving = reaching(enumerate(o.inside for o in policy), (i for i, o in enumerate(policy) if o.exits))
        staying = [i for i in range(len(policy)) if i not in leaving]
        found = map(set, components(len(policy), lambda i: policy[i].inside, staying))
        return [sorted(members) for members in found if all(policy[i].inside.keys() <= members for i in members)]

    def __getitem__(self, order: int) -> Scaled:
        while len(self._known) <= order:
            self._known.append(self._next(len(self._known)))
        return self._known[order]

    def values(self, order: int) -> dict[int, Any]:
        values, scale = self[order]
        return values if scale == 1 else {i: value / scale for i, value in values.items()}

    def _next(self, order: int) -> Scaled:
        constants = {i: option.constant(order) for i, option in enumerate(self.policy)}
        if order and any(self[order - 1][0].values()):
            constants = {i: constants[i] - before for i, before in self.values(order - 1).items()}
        if not self.classes and not any(constants.values()):
            return constants, 1
        rows = {i: dict(option.inside) for i, option in enumerate(self.policy)}
        for members in self.classes:
            constants |= self._on_class(members, constants) if order else self._gain(members)
            rows |= {i: {} for i in members}
        return linear.solve(rows, constants) if any(constants.values()) else (constants, 1)

    def _gain(self, members: list[int]) -> dict[int, Any]:
        return dict.fromkeys(members, self._mean({i: self.policy[i].total for i in members}))

    def _on_class(self, members: list[int], constants: dict[int, Any]) -> dict[int, Any]:
        """The equations fix the term up to a constant, and the next ones make its mean zero."""
        constants = {i: constants[i] for i in members}
        if not any(constants.values()):
            return constants
        rows = {i: dict(self.policy[i].inside) for i in members}
        rows[members[0]] = {}
        values, scale = linear.solve(rows, constants)
        mean = self._mean({i: values[i] for i in members})
        return {i: (values[i] - mean) / scale for i in members}

    def _mean(self, values: dict[int, Any]) -> Any:
        first = next(iter(values))
        if all(value == values[first] for value in values.values()):
            return values[first]
        if first not in self._laws:
            self._laws[first] = linear.stationary({i: self.policy[i].inside for i in values})
        return sum(share * values[i] for i, share in self._laws[first].items())
