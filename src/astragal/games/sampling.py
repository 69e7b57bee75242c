"""What the simulators share: a seeded source of chance. It has nothing in common with the exact solvers."""

from collections.abc import Sequence
from typing import Any

from astragal.base.limits import GAMES
from astragal.numbers.number import Real, whole


class Chance:
    """Draws for a simulation of so many games."""

    def __init__(self, games: Real, seed: int) -> None:
        import numpy as np

        self.games, self.seed = whole(games, "the number of games", 1), whole(seed, "the seed", 0)
        GAMES.require(self.games)
        # numpy keeps RandomState's streams the same from release to release, and does not promise so of Generator's.
        self.random = np.random.RandomState(np.random.PCG64(self.seed))

    def split(self, games: int, chances: Sequence[float] | Any) -> Any:
        """Share games among outcomes, with the law of playing each one."""
        import numpy as np

        chances = np.asarray(chances, dtype=float)
        order = np.argsort(chances, kind="stable")  # rare outcomes first, so that rounding errors fall on common ones
        counts = np.empty(len(order), dtype=np.int64)
        counts[order] = self.random.multinomial(games, chances[order] / chances.sum())
        return counts
