"""Best play in balls. A value moves by no more than the values at its component's exits do, so radii only add up."""

from functools import reduce
from itertools import chain
from typing import Any

import numpy as np
from flint import arb, fmpq

from astragal.base.errors import Undecided
from astragal.games.custom import linear
from astragal.games.custom.field import Rounding
from astragal.games.custom.problem import UNDEFINED
from astragal.games.custom.refinement import System, middles, objects, radii
from astragal.games.custom.solve import Offered, Solver
from astragal.games.custom.structure import can_stay, successors
from astragal.numbers.balls import NAN, error


class Enclosure(Solver):
    """`totals` holds the balls, also when they are gains. `gains` is exact, and only says how fast a total is infinite."""

    def _solve_all(self) -> None:
        self.totals = np.full(len(self.chosen), arb(0), object)
        self._places = np.full(len(self.chosen), -1)
        self._rounding = Rounding()
        self._go_through()

    def gain(self, i: int) -> Any:
        return self.totals[i]

    def _solve(self, offered: Offered) -> None:
        actions = self.problem.actions
        first = next(iter(offered))
        if self.fates and any(self.fate_of(i, a) for i, offers in offered.items() for a in offers):
            self._rounded(offered)
        elif len(offered) == 1 and first not in successors(actions, first):
            self._step(first, offered[first])
        elif self.problem.is_long_run and can_stay({i: [action[0] for action in actions[i]] for i in offered}):
            self._endless(offered)
        elif not self._refined(offered):
            self._rounded(offered)

    def _step(self, i: int, offers: Any) -> None:
        sign = self.problem.sign(i)
        worths = [sign * self[i, a] for a in offers]
        self.totals[i] = sign * reduce(arb.max, worths)
        middle = [worth.mid() for worth in worths]
        self.chosen[i] = offers[middle.index(max(middle))]

    def _mean(self, i: int, a: int, value: Any) -> Any:
        targets, weights, total = self.problem.actions[i][a]
        if type(total) is not int:
            return super()._mean(i, a, value)
        return sum([value(j) * weight for j, weight in zip(targets, weights)]) / total  # so that a sure win stays 1

    def _endless(self, offered: Offered) -> None:
        problem = self.problem
        if any(len(offers) > 1 for offers in offered.values()):
            self._rounded(offered)
            return
        rows = {i: dict(zip(problem.actions[i][0][0], self.field.chances(problem.actions[i][0]))) for i in offered}
        shares = linear.stationary(rows)
        self.totals[list(offered)] = sum(share * problem.mean_reward(i, 0, self.field) for i, share in shares.items())

    def _refined(self, offered: Offered) -> bool:
        problem = self.problem
        states = list(offered)
        pairs = [(i, a) for i, offers in offered.items() for a in offers]
        actions = [problem.actions[i][a] for i, a in pairs]
        lengths = np.array([len(action[0]) for action in actions])
        rows = np.repeat(np.arange(len(pairs)), lengths)
        targets = np.fromiter(chain.from_iterable([action[0] for action in actions]), int)
        chances = np.fromiter(chain.from_iterable(map(self.field.chances, actions)), object)
        if problem.is_discounted:
            chances *= self.discount
        self._places[states] = np.arange(len(states))
        columns = self._places[targets]
        self._places[states] = -1

        is_inside = columns >= 0
        outside, ways_out = np.unique(targets[~is_inside], return_inverse=True)
        inherited = max(radii(self.totals[outside]), default=arb(0))
        if not inherited.is_finite():
            return False
        exits = middles(self.totals[outside])
        constants = self._rewards(pairs)
        np.add.at(constants, rows[~is_inside], chances[~is_inside] * exits[ways_out])
        if all(map(arb.is_zero, exits)) and (problem.is_long_run or self._are_quiet(pairs)):
            self.totals[states] = error(inherited)
            for i, offers in offered.items():
                self.chosen[i] = offers[0]
            return True

        for k in np.flatnonzero(lengths == 1):
            i, a = pairs[k]
            if actions[k][0][0] == i and problem.is_quiet(i, a):  # to pass for ever is to stop with nothing
                is_inside[rows.searchsorted(k)] = False
        counts = np.array([len(offers) for offers in offered.values()])
        signs = np.array([problem.sign(i) for i in states])
        system = System(counts, signs, constants, rows[is_inside], columns[is_inside], chances[is_inside])
        if (found := system.enclosed(inherited)) is None:
            return False
        self.totals[states] = found[0]
        for i, k in zip(states, found[1].tolist()):
            self.chosen[i] = offered[i][k]
        return True

    def _are_quiet(self, pairs: list[tuple[int, int]]) -> bool:
        return not self.problem.drift or all(self.problem.is_quiet(i, a) for i, a in pairs)

    def _rewards(self, pairs: list[tuple[int, int]]) -> Any:
        problem = self.problem
        if problem.is_long_run:
            return np.full(len(pairs), arb(0), object)
        if problem.rewards is None:
            return np.full(len(pairs), arb(problem.each_move), object)
        return objects([problem.mean_reward(i, a, self.field) for i, a in pairs])

    def _rounded(self, offered: Offered) -> None:
        """Solve a rational game close by, exactly. This is for ties with endless play, and whatever floats cannot do."""
        problem = self.problem
        outside = {j for i, offers in offered.items() for a in offers for j in problem.actions[i][a][0]} - set(offered)
        if not all(self.totals[j].is_finite() for j in outside):
            self.totals[list(offered)] = NAN
            return
        exits = {j: self.totals[j].mid().fmpq() for j in outside}
        if problem.is_long_run:
            self._exactly(offered, self._rounding, lambda j: fmpq(0), exits)
            values = {i: exits.get(i, fmpq(0)) for i in offered}
        else:
            values = self._exactly(offered, self._rounding, exits.__getitem__, self.gains)
        radius = max((self.totals[j].rad() for j in outside), default=arb(0))
        if self._rounding.error > 0:
            radius += self._effect_of_rounding(offered, outside)
        for i, value in values.items():
            self.totals[i] = arb(value) + error(radius)

    def _effect_of_rounding(self, offered: Offered, outside: set[int]) -> arb:
        problem, field = self.problem, self.field
        if problem.drift == UNDEFINED and not problem.is_long_run and not problem.is_discounted:
            raise Undecided("with irrational numbers and rewards of both signs, the total is not proved to be finite")
        pairs = [(i, a) for i, offers in offered.items() for a in offers]
        earned = (problem.earned(i, a) for i, a in pairs)
        rewards = [field.element(r) for each in earned for r in (each if type(each) is tuple else [each])]
        largest = 2 * max(ball.abs_upper() for ball in [*rewards, *self.totals[list(outside)]])
        if problem.is_discounted:
            turns = 1 / (1 - self.discount)
        else:
            rarest = min(p.lower() for i, a in pairs for p in field.chances(problem.actions[i][a]))
            turns = len(offered) * (2 / rarest) ** len(offered)
        return 32 * self._rounding.error * turns**2 * largest if self._rounding.error < 0.1 else NAN
