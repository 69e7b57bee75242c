"""A solved game: the value of every state, and the best choices."""

from collections.abc import Callable, Mapping
from typing import Any

from astragal.base.errors import InputError
from astragal.games.custom import acyclic
from astragal.games.custom.field import Field
from astragal.games.custom.graph import Graph
from astragal.games.custom.rules import State, complaint, named
from astragal.games.custom.solve import Solver
from astragal.numbers.literals import symbols_in
from astragal.numbers.number import inf
from astragal.numbers.standings import remembers_standing


class _Start:
    """The default for a state. None cannot serve: it may be a state."""

    def __repr__(self) -> str:
        return "start"


_START = _Start()


@remembers_standing
class Solution:
    """The values and best choices of a game, from Game.solve."""

    def __init__(self, graph: Graph, payoff: Callable[[int], Any] | None, side: int) -> None:
        """Make side·payoff greatest; or, without a payoff, side·turns."""
        ends = {}
        for i, actions in enumerate(graph.actions):
            if not actions:
                try:
                    ends[i] = payoff(i) if payoff else 0
                    if type(ends[i]) is not int and not symbols_in(ends[i]):
                        ends[i] = Field(()).element(ends[i])
                except Exception as error:
                    raise complaint(graph.states[i], error) from error
        self._field = field = Field(graph.symbols.union(*map(symbols_in, ends.values())))
        if field.symbols and graph.has_decisions:
            raise InputError("with symbols, best play depends on their values; give a policy as `play`")
        self._graph, self._side = graph, side
        self._per_turn = 0 if payoff else side
        payoffs = {i: side * field.element(end) for i, end in ends.items()}
        reward = field.element(self._per_turn)
        self._values: Mapping[int, Any]
        self._chosen: dict[int, int] = {}
        if not field.symbols and (base := acyclic.common_base(graph)) and (order := graph.acyclic_order()):
            self._values = acyclic.Values(graph, order, base, payoffs, self._per_turn)
        else:
            solver = Solver(graph, field.chance, payoffs, lambda i: reward, self._per_turn)
            self._values, self._chosen = solver.values, solver.chosen

    def value(self, state: State = _START) -> Any:
        """The value of a state that can be reached; by default, of the start."""
        return self._result(self._values[self._index(state)])

    def choices(self, state: State = _START) -> dict[Any, Any]:
        """The value of making each choice in a state, and playing best afterwards."""
        i = self._index(state)
        return {
            name: self._result(value) for name, value in zip(self._graph.choices.get(i, ()), self._action_values(i))
        }

    def best(self, state: State = _START) -> tuple[Any, ...]:
        """Every choice that keeps the state's value. A pass may do so, though passing for ever would not: see policy()."""
        i = self._index(state)
        return tuple(
            name
            for name, value in zip(self._graph.choices.get(i, ()), self._action_values(i))
            if value == self._values[i]
        )

    def policy(self) -> dict[State, Any]:
        """One best choice for each state that has any, such that following them all does achieve the value."""
        states = self._graph.states
        return {
            states[i]: names[self._chosen[i]] if i in self._chosen else self.best(states[i])[0]
            for i, names in self._graph.choices.items()
        }

    def __repr__(self) -> str:
        return f"<a solved game of {len(self._graph.states):,} states, with value {self.value()!r}>"

    def _action_values(self, i: int) -> list[Any]:
        values: list[Any] = []
        for targets, weights, total in self._graph.actions[i]:
            after = [self._values[j] for j in targets]
            if any(value is None for value in after):
                values.append(None)
            else:
                values.append(self._per_turn + sum(self._field.chance(w, total) * v for w, v in zip(weights, after)))
        return values

    def _index(self, state: State) -> int:
        if state is not _START and state not in self._graph.index:
            raise InputError(f"{named(state)}: the game never comes here")
        return 0 if state is _START else self._graph.index[state]

    def _result(self, value: Any) -> Any:
        return inf if value is None else self._field.result(self._side * value)
