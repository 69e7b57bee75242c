"""The reachable states of a game, and their actions."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import compress
from time import process_time
from typing import Any

from astragal.base.errors import LimitError
from astragal.base.limits import spare_memory
from astragal.base.progress import task
from astragal.games.custom import scout
from astragal.games.custom.rules import CHANCE, OfState, Rules, State, are_integers, checked, complaint
from astragal.games.custom.structure import Actions
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number

_STATE_BYTES, _ACTION_BYTES, _OUTCOME_BYTES = 200, 110, 8
_BETWEEN_CHECKS = 2**14  # outcomes
_LONG_SEARCH, _MANY_MOVES = 2**19, 4  # outcomes in all, and for each state, that are worth a scout
_SCOUT_SPEED = 3  # times that of the search, or it gives up
_NEVER = 2**30  # as a threshold of the garbage collector


class Graph:
    """State 0 is the start. A state with no actions is over, or is a goal, where the search stops."""

    def __init__(self, rules: Rules, goal: OfState | None = None) -> None:
        self.states = [rules.start]
        self.index: dict[State, int] = {}
        self.goals = set[int]()
        self.against = set[int]()  # where the opponent chooses
        self.actions: Actions = []
        self.names: list[tuple[Any, ...]] = []  # of each state's choices
        self._is_exact = rules.is_exact
        self._weights: dict[Any, Any] = {}  # most games have few different lists, and each is checked once
        try:
            with _no_full_collections():
                self._search(rules, goal)
        except MemoryError:
            found = len(self.index)
            vars(self).clear()  # the error holds on to the graph
            raise LimitError(f"the game does not fit in memory: it has at least {found:,} states") from None
        self.weights = [(weights, total) for weights, total, _, _ in self._weights.values()]

    @property
    def has_decisions(self) -> bool:
        return any(len(names) > 1 for names in self.names)

    def _search(self, rules: Rules, goal: OfState | None) -> None:
        began, room = process_time(), spare_memory()
        actions = outcomes = 0
        has_scouted = False
        with task("finding the states") as advance:
            while (done := len(self.actions)) < len(self.states):
                new_actions, new_outcomes = self._expand_some(rules, goal)
                advance(len(self.actions) - done)
                actions += new_actions
                outcomes += new_outcomes
                size = _STATE_BYTES * len(self.states) + _ACTION_BYTES * actions + _OUTCOME_BYTES * outcomes
                if size > room:  # without `ulimit -v`, Python may never say so
                    raise MemoryError
                if not has_scouted and outcomes > max(_LONG_SEARCH, _MANY_MOVES * len(self.states)):
                    self._scout(rules, goal, process_time() - began)
                    has_scouted = True

    def _expand_some(self, rules: Rules, goal: OfState | None) -> tuple[int, int]:
        """Record the actions of the next states that have none yet. Return how many actions and outcomes they have."""
        states, index = self.states, self.index
        action_count = outcome_count = 0
        state = rules.start
        try:
            index[state] = 0
            while (i := len(self.actions)) < len(states) and outcome_count < _BETWEEN_CHECKS:
                state = states[i]
                if goal is not None and goal(state):
                    self.goals.add(i)
                    self.actions.append(())
                    self.names.append(())
                    continue
                offered, is_against = rules.options(state)
                if is_against:
                    self.against.add(i)
                actions = []
                for outcomes in offered.values():
                    possible, weights, total = self._read(outcomes)
                    targets = []
                    for after in possible:
                        if (j := index.get(after)) is None:
                            j = index[after] = len(states)
                            states.append(after)
                        targets.append(j)
                    actions.append((tuple(targets), weights, total))
                    outcome_count += len(targets)
                action_count += len(actions)
                self.actions.append(tuple(actions))
                self.names.append(() if CHANCE in offered else tuple(offered))
                if len(states) > rules.max_states:
                    raise _too_many(rules)
        except Exception as error:
            raise complaint(state, error) from error
        return action_count, outcome_count

    def _read(self, outcomes: Mapping[State, Any]) -> tuple[Iterable[State], tuple[Any, ...], Any]:
        """Return the states that may follow, their weights, and the total weight."""
        raw = tuple(outcomes.values())
        key = raw if are_integers(raw) else tuple(map(_key, raw))
        try:
            weights, total, mask, _ = self._weights[key]
        except (KeyError, TypeError):  # a weight that cannot be hashed is no number, and `checked` says so
            every, total = checked(raw, self._is_exact)
            are_possible = [type(w) is Number or w != 0 for w in every]
            weights = tuple(compress(every, are_possible))
            mask = None if all(are_possible) else are_possible
            self._weights[key] = weights, total, mask, raw  # the ids in the key last as long as `raw`
        return outcomes if mask is None else compress(outcomes, mask), weights, total

    def _scout(self, rules: Rules, goal: OfState | None, seconds: float) -> None:
        """Refuse the game now, if running ahead of the search shows that it would be refused in the end."""

        def following(state: State) -> list[State]:
            try:
                offered = {} if goal is not None and goal(state) else rules.options(state)[0]
                return [after for outcomes in offered.values() for after in self._read(outcomes)[0]]
            except Exception as error:
                raise complaint(state, error) from error

        def seconds_for(count: int) -> float:
            return seconds * (1 + count / len(self.states)) / _SCOUT_SPEED

        if scout.finds_more(rules.max_states, self.states[-1], following, seconds_for):
            raise _too_many(rules)


def _too_many(rules: Rules) -> LimitError:
    return LimitError(f"the game has more than {rules.max_states:,} states; if it is finite, raise max_states")


def _key(weight: Any) -> Any:
    """Return what is equal only for weights that are read alike. The float 0.1 is a tenth, and Fraction(0.1) is not."""
    if type(weight) is not Number:
        return type(weight), weight
    rational = rational_of(weight)
    return ("the object", id(weight)) if rational is None else rational  # to compare others may take long, or fail


@contextmanager
def _no_full_collections() -> Iterator[None]:
    """Python would search the whole graph for garbage again and again, which takes longer than building it."""
    young, middle, old = gc.get_threshold()
    gc.set_threshold(young, middle, _NEVER)
    try:
        yield
    finally:
        if old != _NEVER:  # or another search is under way, and will restore it
            gc.set_threshold(young, middle, old)
