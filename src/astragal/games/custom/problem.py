"""A question about a game, as plain data: none of the user's functions or states."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

from astragal.games.custom.graph import Graph
from astragal.games.custom.rules import Datum, Weights, are_integers, complaint, datum, signed_datum
from astragal.games.custom.structure import Actions
from astragal.numbers.literals import symbols_in
from astragal.numbers.number import Number
from astragal.numbers.standings import weakest

Earned = Any  # by an action: one datum whatever follows, or a tuple with one for each outcome

# What an endless game may add up to. As flags, both at once make an undefined total.
UP, DOWN, UNDEFINED = 1, 2, 3


@dataclass
class Problem:
    """We make side·(Σ discountᵗ·reward + discount^turns·payoff) greatest in the mean, and the opponent least."""

    actions: Actions
    weights: list[Weights]  # each list that the actions use
    against: set[int] = field(default_factory=set)
    side: int = 1
    payoffs: dict[int, Datum] = field(default_factory=dict)  # 0 at any other final state
    rewards: list[tuple[Earned, ...]] | None = None
    each_move: int = 0  # the reward, if there is no list
    discount: Datum = 1
    is_long_run: bool = False  # then the mean reward per move counts, in the limit

    def sign(self, i: int) -> int:
        """Return 1 where the player wants more, and −1 where less."""
        return -self.side if i in self.against else self.side

    def earned(self, i: int, a: int) -> Earned:
        return self.each_move if self.rewards is None else self.rewards[i][a]

    def is_quiet(self, i: int, a: int) -> bool:
        earned = self.earned(i, a)
        return type(earned) is int and earned == 0

    def mean_reward(self, i: int, a: int, numbers: Any) -> Any:
        earned = self.earned(i, a)
        if type(earned) is not tuple:
            return numbers.element(earned)
        chances = numbers.chances(self.actions[i][a])
        terms = [p * numbers.element(r) for p, r in zip(chances, earned) if type(r) is not int or r]
        return sum(terms, numbers.zero)

    @property
    def is_discounted(self) -> bool:
        return type(self.discount) is not int or self.discount != 1

    @cached_property
    def reward_values(self) -> list[Datum]:
        """Every reward that can be earned. Only integers are listed once: others may be slow to compare."""
        integers, others = {self.each_move}, []
        for earned in chain.from_iterable(self.rewards or ()):
            for reward in earned if type(earned) is tuple else (earned,):
                if type(reward) is int:
                    integers.add(reward)
                else:
                    others.append(reward)
        return [*integers, *others]

    @cached_property
    def drift(self) -> int:
        """UP if no reward is negative, DOWN if none is positive, and otherwise UNDEFINED."""
        flags = 0
        for reward in self.reward_values:
            if symbols_in(reward):
                return UNDEFINED
            if type(reward) is not int or reward:
                flags |= UP if reward > 0 else DOWN
        return flags

    @cached_property
    def _unusual(self) -> list[Datum]:
        weights = (w for ws, total in self.weights if type(total) is not int for w in ws)
        data: list[Iterable[Datum]] = [weights, self.payoffs.values(), self.reward_values, [self.discount]]
        return [x for part in data for x in part if type(x) is not int and (type(x) is Number or symbols_in(x))]

    @property
    def symbols(self) -> set[Any]:
        return set().union(*map(symbols_in, self._unusual))

    @cached_property
    def standing(self) -> str:
        """That of the weakest weight, payoff or reward."""
        return weakest(x.standing for x in self._unusual if type(x) is Number)

    @property
    def is_rational(self) -> bool:
        return not self._unusual


def read_payoffs(graph: Graph, payoff: Callable[[Any], Any], is_exact: bool) -> dict[int, Datum]:
    payoffs = {}
    for i, state in enumerate(graph.states):
        if not graph.actions[i]:
            try:
                payoffs[i] = datum(payoff(state), "a payoff", is_exact)
            except Exception as error:
                raise complaint(state, error) from error
    return payoffs


def read_rewards(graph: Graph, reward: Callable[[Any, Any, Any], Any], is_exact: bool) -> list[tuple[Earned, ...]]:
    states = graph.states

    def earned(state: Any, choice: Any, targets: tuple[int, ...]) -> Earned:
        data = [reward(state, choice, states[j]) for j in targets]
        if not are_integers(data):
            data = [signed_datum(x, "a reward", is_exact) for x in data]
        return data[0] if are_integers(data) and len(set(data)) == 1 else tuple(data)

    rewards = []
    for state, names, actions in zip(states, graph.names, graph.actions):
        try:
            rewards.append(tuple([earned(state, name, action[0]) for name, action in zip(names or [None], actions)]))
        except Exception as error:
            raise complaint(state, error) from error
    return rewards
