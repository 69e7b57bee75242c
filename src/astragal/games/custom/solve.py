"""Best play, component by component, by policy iteration.

The aim is the greatest mean of the final payoff plus a reward for each turn. With no reward, a game that never ends pays
0, so wherever the player can stall for ever that is one more action. With a reward, a game that may never end is worth
±∞, written None.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from astragal.base.progress import track
from astragal.games.custom import linear
from astragal.games.custom.graph import Graph

STALL = -1


@dataclass
class Option:
    """An action as one component sees it: its value is constant + Σ inside[j]·value(j)."""

    action: int
    inside: dict[int, Any]
    constant: Any
    exits: bool

    def value(self, values: dict[int, Any], scale: Any) -> Any:
        return sum([p * values[j] for j, p in self.inside.items()], self.constant * scale)


Options = dict[int, list[Option]]
Policy = dict[int, Option]
Chance = Callable[[Any, Any], Any]  # a weight and a total, to an element of the field


class Solver:
    """`reward(i)` is earned on each turn from state i. `endless` is +1 or −1 as an endless game earns +∞ or −∞, or 0."""

    def __init__(
        self, graph: Graph, chance: Chance, payoffs: dict[int, Any], reward: Callable[[int], Any], endless: int
    ) -> None:
        self.graph, self.chance, self.reward, self.endless = graph, chance, reward, endless
        self.values: dict[int, Any] = dict(payoffs)
        self.chosen: dict[int, int] = {}
        for component in track(graph.components(), "solving"):
            if graph.actions[component[0]]:
                self._solve(component)

    def _solve(self, component: list[int]) -> None:
        members = set(component)
        options = {i: self._options(i, members) for i in component}
        stalling = _stalling(options) if self.endless >= 0 else {}
        if self.endless > 0 and (stalling or any(o.constant is None for os in options.values() for o in os)):
            endless = stalling or {i: o for i, os in options.items() for o in os if o.constant is None}
            self._record(_reaching(options, endless), dict.fromkeys(component))
            return
        if not self.endless and not any(o.exits for os in options.values() for o in os):
            self._record(stalling, {i: self.reward(i) for i in component})  # no way out, so nothing to compare
            return
        for i in stalling:
            options[i].append(Option(STALL, {}, self.reward(i), True))
        self._record({i: os[0] for i, os in options.items()}, dict.fromkeys(component))
        if not (policy := _surely_ending(options)):
            return
        if len(policy) > 20 and any(len(options[i]) > 1 for i in policy):
            policy = _warm_start(options, policy)
        values, scale = _iterated(options, policy, lambda gain, value: gain > 0)
        for i, option in policy.items():  # the optimality equations; `_iterated` has seen that nothing does better
            if option.value(values, scale) != values[i]:
                raise AssertionError("the solution fails its own equations")
        # Where stalling is best the value is 0. It is no less at the stalling states that follow, so it is 0 there too,
        # and they can go on stalling or end the game as they like.
        policy |= {i: stalling[i] for i, option in policy.items() if option.action == STALL}
        self._record(policy, {i: value / scale for i, value in values.items()})

    def _record(self, policy: Policy, values: dict[int, Any]) -> None:
        self.values |= values
        self.chosen |= {i: option.action for i, option in policy.items()}

    def _options(self, i: int, members: set[int]) -> list[Option]:
        found = []
        for action, (targets, weights, total) in enumerate(self.graph.actions[i]):
            inside, constant = {}, self.reward(i)
            for j, weight in zip(targets, weights):
                if j in members:
                    inside[j] = self.chance(weight, total)
                elif constant is not None:
                    constant = (
                        None if self.values[j] is None else constant + self.chance(weight, total) * self.values[j]
                    )
            found.append(Option(action, inside, constant, len(inside) < len(targets)))
        return found


def _users(options: Options) -> dict[int, list[tuple[int, Option]]]:
    users: dict[int, list[tuple[int, Option]]] = {i: [] for i in options}
    for i, choices in options.items():
        for option in choices:
            for j in option.inside:
                users[j].append((i, option))
    return users


def _stalling(options: Options) -> Policy:
    """Return the largest set of states with a way to stay inside it for ever, and that way."""
    staying = {i: {o.action: o for o in choices if not o.exits} for i, choices in options.items()}
    users, lost = _users(options), [i for i, ways in staying.items() if not ways]
    for j in lost:
        for i, option in users[j]:
            if staying[i].pop(option.action, None) and not staying[i]:
                lost.append(i)
    return {i: next(iter(ways.values())) for i, ways in staying.items() if ways}


def _reaching(options: Options, seeds: Policy) -> Policy:
    """Extend the policy to every state that can reach a seed, so that it has a chance to do so."""
    policy, users, reached = dict(seeds), _users(options), list(seeds)
    for j in reached:
        for i, option in users[j]:
            if i not in policy:
                policy[i] = option
                reached.append(i)
    return policy


def _surely_ending(options: Options) -> Policy:
    """Return a policy that is sure to leave for a finite value, on the states that have one. Drop the other options."""
    policy: Any = options
    while True:
        for i, choices in options.items():
            choices[:] = [
                o for o in choices if i in policy and o.constant is not None and all(j in policy for j in o.inside)
            ]
        before, policy = (
            len(policy),
            _reaching(options, {i: o for i, choices in options.items() for o in choices if o.exits}),
        )
        if len(policy) == before:
            return policy


def _iterated(
    options: Options, policy: Policy, improves: Callable[[Any, Any], bool], rounds: int = -1
) -> tuple[dict[int, Any], Any]:
    """Improve the policy in place until nothing does better. Only strict gains count, so it stays sure to leave."""
    while True:
        values, scale = linear.solve(
            {i: dict(o.inside) for i, o in policy.items()}, {i: o.constant for i, o in policy.items()}
        )
        changed = False
        for i, best in values.items():
            for option in options[i]:
                if option is not policy[i] and improves((value := option.value(values, scale)) - best, best):
                    policy[i], best, changed = option, value, True
        if not changed or not (rounds := rounds - 1):
            return values, scale


def _warm_start(options: Options, policy: Policy) -> Policy:
    """Run the iteration in floats first. It only suggests a policy."""
    try:
        rough = {
            i: [
                Option(k, {j: float(p) for j, p in o.inside.items()}, float(o.constant), o.exits)
                for k, o in enumerate(options[i])
            ]
            for i in policy
        }
        guess = {i: next(r for r, o in zip(rough[i], options[i]) if o is policy[i]) for i in policy}
        _iterated(rough, guess, lambda gain, value: gain > 1e-11 * abs(value), rounds=100)
    except (OverflowError, ZeroDivisionError):
        return policy
    suggested = {i: options[i][option.action] for i, option in guess.items()}
    leaves = _reaching({i: [o] for i, o in suggested.items()}, {i: o for i, o in suggested.items() if o.exits})
    return suggested if len(leaves) == len(policy) else policy
