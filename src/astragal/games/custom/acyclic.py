"""A game without cycles, in integers over powers of one base. Nothing is reduced until a value is asked for."""

from math import lcm
from operator import mul

from flint import fmpq, fmpz

from astragal.base.limits import require_exact_bits, require_memory
from astragal.base.progress import track
from astragal.games.custom.problem import Problem
from astragal.games.custom.structure import acyclic_order

_SMALL_POWERS = 32
_BETWEEN_CHECKS = 256  # states


class Totals:
    """The optimality equations, solved in order. State i is worth numerators[i]/(unit·base^levels[i])."""

    def __init__(self, problem: Problem, order: list[int], base: int, chosen: list[int]) -> None:
        data = *problem.payoffs.values(), *problem.reward_values
        self.base, self.unit = fmpz(base), fmpz(lcm(*{int(x.q) for x in data if type(x) is fmpq}))
        self.numerators = [fmpz(0)] * len(order)
        self.levels = [0] * len(order)
        for i, payoff in problem.payoffs.items():
            self.numerators[i] = fmpq(payoff * self.unit).p
        self._fill(problem, [i for i in reversed(order) if problem.actions[i]], chosen)

    def _fill(self, problem: Problem, states: list[int], chosen: list[int]) -> None:
        numerators, levels, base = self.numerators, self.levels, int(self.base)
        powers = [base**k for k in range(_SMALL_POWERS)]
        zero, stored = fmpz(0), 0
        for done, i in enumerate(track(states, "solving")):
            actions = problem.actions[i]
            level = max([levels[j] for targets, _, _ in actions for j in targets])
            best, wants_more = zero, problem.sign(i) > 0
            for a, (targets, weights, total) in enumerate(actions):
                value, share = zero, base // total
                for j, weight in zip(targets, weights):
                    gap = level - levels[j]
                    value += numerators[j] * (weight * share * (powers[gap] if gap < _SMALL_POWERS else self.base**gap))
                if problem.rewards is not None:
                    value += self._reward(problem, i, a) * share * self.base**level
                if not a or (value > best if wants_more else value < best):
                    best, chosen[i] = value, a
            level += 1
            if problem.each_move:
                best += problem.each_move * self.unit * self.base**level
            if not best:
                level = 0
            while level and not best % base:  # so that small fractions stay small
                best //= base
                level -= 1
            numerators[i], levels[i] = best, level
            if not done % _BETWEEN_CHECKS:
                require_exact_bits(best.bit_length())
                stored += 48 * best.bit_length()
                require_memory(stored, "keeping the exact values")

    def _reward(self, problem: Problem, i: int, a: int) -> fmpz:
        """Return the mean reward, times the unit and the total weight."""
        _, weights, total = problem.actions[i][a]
        earned = problem.earned(i, a)
        weighted = sum(map(mul, weights, earned)) if type(earned) is tuple else total * earned
        return fmpq(weighted * self.unit).p

    def __getitem__(self, i: int) -> fmpq:
        return fmpq(self.numerators[i], self.unit * self.base ** self.levels[i])


def solved(problem: Problem, chosen: list[int]) -> Totals | None:
    """Return the totals, and fill in the choices; or None if this method does not apply."""
    if problem.is_discounted or problem.is_long_run or not problem.is_rational:
        return None
    if (base := _common_base(problem)) and (order := acyclic_order(problem.actions)):
        return Totals(problem, order, base, chosen)
    return None


def _common_base(problem: Problem) -> int | None:
    """Return the least common multiple of the total weights, if it is small enough to be worth carrying."""
    base, largest = 1, 1
    for _, total in problem.weights:
        base, largest = lcm(base, total), max(largest, total)
        if base.bit_length() > 2 * largest.bit_length() + 16:
            return None
    return base
