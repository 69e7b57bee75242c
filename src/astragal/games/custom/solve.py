"""Best play, component by component, each after those that it leads to."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from flint import fmpq

from astragal.base.errors import InputError
from astragal.base.progress import track
from astragal.games.custom import acyclic, iteration
from astragal.games.custom.field import Field
from astragal.games.custom.problem import DOWN, UNDEFINED, UP, Problem
from astragal.games.custom.structure import components_of, reaching
from astragal.games.custom.terms import GAIN, TOTAL, Option, Terms

Offered = dict[int, Sequence[int]]  # some states, with the actions that are worth a look


class Solver:
    """solver[i] is the value of state i, and solver[i, a] that of one action there, unless it has a fate."""

    def __init__(self, problem: Problem, field: Field) -> None:
        self.problem, self.field = problem, field
        self.discount = field.element(problem.discount)
        self.chosen = [0] * len(problem.actions)
        self.gains: dict[int, Any] = {}  # where they are not zero
        self.fates: dict[int, int] = {}  # where the total is not finite
        self.totals: Any = None
        self._solve_all()

    def _solve_all(self) -> None:
        if (totals := acyclic.solved(self.problem, self.chosen)) is not None:
            self.totals = totals
        else:
            self.totals = [self.field.zero] * len(self.chosen)
            self._go_through()

    def _go_through(self) -> None:
        actions = self.problem.actions
        for i, payoff in self.problem.payoffs.items():
            self.totals[i] = self.field.element(payoff)
        for component in track(components_of(actions), "solving"):
            offered: Offered = {i: range(len(actions[i])) for i in component}
            if self.fates and self.problem.drift != UNDEFINED:
                offered = self._without_the_doomed(offered)
            if offered and actions[component[0]]:
                self._solve(offered)

    def __getitem__(self, key: Any) -> Any:
        if type(key) is int:
            return self.gain(key) if self.problem.is_long_run else self.totals[key]
        return self.gain_of(*key) if self.problem.is_long_run else self.total_of(*key)

    def gain(self, i: int) -> Any:
        return self.gains.get(i, self.field.zero)

    def gain_of(self, i: int, a: int) -> Any:
        return self._mean(i, a, self.gain)

    def total_of(self, i: int, a: int) -> Any:
        return self.problem.mean_reward(i, a, self.field) + self.discount * self._mean(i, a, self.totals.__getitem__)

    def fate_of(self, i: int, a: int) -> int:
        fate = 0
        for j in self.problem.actions[i][a][0]:
            fate |= self.fates.get(j, 0)
        return fate

    def _mean(self, i: int, a: int, value: Callable[[int], Any]) -> Any:
        action = self.problem.actions[i][a]
        return sum([p * value(j) for p, j in zip(self.field.chances(action), action[0])], self.field.zero)

    def _without_the_doomed(self, offered: Offered) -> Offered:
        """With rewards of one sign, any chance of an infinite total makes the mean infinite, and the arrows decide."""
        problem = self.problem
        welcomes = 1 if problem.drift == UP else -1
        users = defaultdict(list)
        for i, offers in offered.items():
            for a in offers:
                for j in problem.actions[i][a][0]:
                    users[j].append((i, a))
        safe = {i: list(offers) for i, offers in offered.items()}
        doomed = [j for j in users if j in self.fates]
        for j in doomed:
            for i, a in users[j]:
                if a in safe.get(i, ()):
                    safe[i].remove(a)
                    if problem.sign(i) == welcomes or not safe[i]:
                        del safe[i]
                        self.fates[i], self.chosen[i] = problem.drift, a
                        doomed.append(i)
        return dict(safe)

    def _solve(self, offered: Offered) -> None:
        if len(offered) == 1 and not self.fates and not self.gains and self._solve_alone(*offered):
            return
        for i, total in self._exactly(offered, self.field, self.totals.__getitem__, self.gains).items():
            self.totals[i] = total

    def _solve_alone(self, i: int) -> bool:
        """A state that every action can leave, never to return, needs no iteration. Is this such a state?"""
        offers = range(len(self.problem.actions[i]))
        options = [self._option(i, a, {i: 0}, self.field, self.totals.__getitem__, {}) for a in offers]
        if not all(option.exits for option in options):
            return False
        worths = [option.total / (1 - option.inside[0]) if option.inside else option.total for option in options]
        choose = max if self.problem.sign(i) > 0 else min
        self.chosen[i] = choose(reversed(offers), key=worths.__getitem__)
        self.totals[i] = worths[self.chosen[i]]
        return True

    def _exactly(
        self, offered: Offered, field: Field, total: Callable[[int], Any], gains: dict[int, Any]
    ) -> dict[int, Any]:
        """Record the choices, the fates and the gains, given the totals and gains at the exits. Return the totals."""
        states = list(offered)
        if self.fates:  # the search starts from the last way out, so a tie goes to a total that is defined
            offered = {i: sorted(offered[i], key=partial(self.fate_of, i), reverse=True) for i in states}
        places = {i: k for k, i in enumerate(states)}
        options = [[self._option(i, a, places, field, total, gains) for a in offered[i]] for i in states]
        terms = iteration.solved(options, [self.problem.sign(i) for i in states])
        for i, option in zip(states, terms.policy):
            self.chosen[i] = option.action
        if not self.problem.is_long_run:
            self._record_fates(states, terms)
            if self.problem.drift != UNDEFINED and all(i in self.fates for i in states):
                return {}
        gains.update({states[k]: gain for k, gain in terms.values(GAIN).items() if gain})
        return {states[k]: value for k, value in terms.values(TOTAL).items()}

    def _option(
        self, i: int, a: int, places: dict[int, int], field: Field, total: Callable[[int], Any], gains: dict[int, Any]
    ) -> Option:
        problem = self.problem
        action = problem.actions[i][a]
        chances = field.chances(action)
        if is_discounted := problem.is_discounted:
            chances = tuple(field.element(problem.discount) * p for p in chances)
        option = Option(a, {}, field.zero, problem.mean_reward(i, a, field), exits=is_discounted)
        for j, p in zip(action[0], chances):
            if j in places:
                option.inside[places[j]] = p
                continue
            option.exits = True
            option.total += p * total(j)
            if j in gains:
                option.gain += p * gains[j]
        return option

    def _record_fates(self, states: list[int], terms: Terms) -> None:
        if not self.fates and not terms.classes:
            return
        seeds = {k: self.fate_of(i, self.chosen[i]) for k, i in enumerate(states)}
        for members in terms.classes:
            if not all(self.problem.is_quiet(states[k], self.chosen[states[k]]) for k in members):
                seeds[members[0]] = self._fate_of_a_class(terms, members[0])
        for flag in UP, DOWN:
            arrows = enumerate(option.inside for option in terms.policy)
            for k in reaching(arrows, (k for k, fate in seeds.items() if fate & flag)):
                self.fates[states[k]] = self.fates.get(states[k], 0) | flag

    def _fate_of_a_class(self, terms: Terms, k: int) -> int:
        """Play stays there and goes on earning. With no gain, its total never settles."""
        if self.problem.drift != UNDEFINED:
            return self.problem.drift
        if not (gain := terms[GAIN][0][k]):
            return UNDEFINED
        if not isinstance(gain, fmpq):
            raise InputError("the game may never end, and its total then depends on the symbols; see long_run")
        return UP if gain > 0 else DOWN
