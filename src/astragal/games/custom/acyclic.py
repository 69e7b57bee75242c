"""A game without cycles, in integers over powers of one base. Nothing is reduced until a value is asked for."""

from collections.abc import Iterator, Mapping
from math import lcm

from flint import fmpq, fmpz

from astragal.base.limits import require_exact_bits, require_memory
from astragal.base.progress import track
from astragal.games.custom.graph import Graph


class Values(Mapping[int, fmpq]):
    """The greatest mean of the final payoff plus `per_turn` for each turn: the optimality equations, solved in order."""

    def __init__(self, graph: Graph, order: list[int], base: int, payoffs: dict[int, fmpq], per_turn: int) -> None:
        self.base, self.unit = fmpz(base), fmpz(lcm(*{int(payoff.q) for payoff in payoffs.values()}))
        self.numerators = numerators = [fmpz(0)] * len(order)
        self.levels = levels = [0] * len(order)
        small_powers, stored = [base**k for k in range(32)], 0
        for done, i in enumerate(track(order[::-1], "solving")):
            if not (actions := graph.actions[i]):
                numerators[i] = (payoffs[i] * self.unit).p
                continue
            level, best = max([levels[j] for targets, _, _ in actions for j in targets]), None
            for targets, weights, total in actions:
                value, share = fmpz(0), base // total
                for j, weight in zip(targets, weights):
                    gap = level - levels[j]
                    value += numerators[j] * (weight * share * (small_powers[gap] if gap < 32 else self.base**gap))
                if best is None or value > best:
                    best = value
            assert best is not None
            level += 1
            if per_turn:
                best += per_turn * self.unit * self.base**level
            while level and not best % base:  # so that small fractions stay small
                best, level = (best // base, level - 1) if best else (best, 0)
            numerators[i], levels[i] = best, level
            if not done % 256:
                require_exact_bits(bits := best.bit_length())
                require_memory(stored := stored + 48 * bits, "keeping the exact values")

    def __getitem__(self, i: int) -> fmpq:
        return fmpq(self.numerators[i], self.unit * self.base ** self.levels[i])

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self.levels)))

    def __len__(self) -> int:
        return len(self.levels)


def common_base(graph: Graph) -> int | None:
    """Return the least common multiple of the total weights, if it is small enough to be worth carrying."""
    base, largest = 1, 1
    for _, total in graph.weights.values():
        base, largest = lcm(base, total), max(largest, total)
        if base.bit_length() > 2 * largest.bit_length() + 16:
            return None
    return base
