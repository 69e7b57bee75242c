"""The reachable states of a game, and their strongly connected components."""

from collections.abc import Callable, Iterator
from typing import Any

from astragal.base.errors import LimitError
from astragal.base.progress import task
from astragal.games.custom.rules import CHANCE, Moves, State, Weights, checked, complaint, options

Action = tuple[tuple[int, ...], tuple[Any, ...], Any]  # the next states, their weights, and the total weight


class Graph:
    """State 0 is the start. A state with no actions is over, or is a goal, where the search stops."""

    def __init__(
        self, start: State, moves: Moves, policy: Moves | None, goal: Callable[[Any], Any] | None, most: int
    ) -> None:
        self.states, self.goals = [start], set[int]()
        self.actions: list[list[Action]] = []
        self.choices: dict[int, list[Any]] = {}  # the names of the actions, where the player chooses
        self.weights: dict[
            tuple[Any, ...], Weights
        ] = {}  # most games have few different lists, and each is checked once
        with task("finding the states") as advance:
            self.index: dict[State, int] = {}
            try:
                self.index[state := start] = 0
                for i, state in enumerate(self.states):
                    if goal is not None and goal(state):
                        self.goals.add(i)
                        self.actions.append([])
                        continue
                    offered = options(moves, state, policy)
                    self.actions.append([self._action(outcomes) for outcomes in offered.values()])
                    if offered and CHANCE not in offered:
                        self.choices[i] = list(offered)
                    if len(self.states) > most:
                        raise LimitError(f"the game has more than {most:,} states; if it is finite, raise max_states")
                    if not i % 4096:
                        advance(4096)
            except Exception as error:
                raise complaint(state, error) from error
        self.symbols = {
            s for ws, total in self.weights.values() if type(total) is not int for w in ws for s in w.free_symbols
        }

    def _action(self, outcomes: Any) -> Action:
        raw, index, states = tuple(outcomes.values()), self.index, self.states
        try:
            weights, total = self.weights[raw]
        except KeyError:
            weights, total = self.weights[raw] = checked(raw)
        except TypeError:  # a weight that cannot be hashed is no number, and this says so
            weights, total = checked(raw)
        if 0 in weights:
            outcomes, weights = [s for s, w in zip(outcomes, weights) if w != 0], tuple(w for w in weights if w != 0)
        targets = []
        for state in outcomes:
            if (j := index.get(state)) is None:
                j = index[state] = len(states)
                states.append(state)
            targets.append(j)
        return tuple(targets), weights, total

    @property
    def has_decisions(self) -> bool:
        return any(len(names) > 1 for names in self.choices.values())

    def successors(self, i: int) -> Iterator[int]:
        actions = self.actions[i]
        return iter(actions[0][0] if len(actions) == 1 else [j for action in actions for j in action[0]])

    def acyclic_order(self) -> list[int] | None:
        """Return the states, each before those that it leads to; or None if there is a cycle."""
        waiting = [0] * len(self.states)
        for actions in self.actions:
            for targets, _, _ in actions:
                for j in targets:
                    waiting[j] += 1
        order = [] if waiting[0] else [0]
        for i in order:
            for targets, _, _ in self.actions[i]:
                for j in targets:
                    waiting[j] -= 1
                    if not waiting[j]:
                        order.append(j)
        return order if len(order) == len(self.states) else None

    def components(self) -> Iterator[list[int]]:
        """Yield the strongly connected components, each after those that it leads to: Tarjan's algorithm, on a stack."""
        done = len(self.states) + 1
        low, open_states, path = [0] * len(self.states), [0], [(0, 1, self.successors(0))]
        low[0] = 1
        while path:
            i, number, successors = path[-1]
            for j in successors:
                if not low[j]:
                    open_states.append(j)
                    low[j] = len(open_states)
                    path.append((j, low[j], self.successors(j)))
                    break
                low[i] = min(low[i], low[j])
            else:
                path.pop()
                if low[i] == number:
                    component, open_states[number - 1 :] = open_states[number - 1 :], []
                    for j in component:
                        low[j] = done
                    yield component
                else:
                    low[path[-1][0]] = min(low[path[-1][0]], low[i])
