"""What the simulators share: a seeded source of chance. It has nothing in common with the exact solvers."""

from collections.abc import Iterator, Sequence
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
        """Share games among outcomes, with the law of playing each one. numpy's multinomial changes between releases."""
        import numpy as np

        chances = np.asarray(chances, dtype=float)
        order = np.argsort(chances, kind="stable")[np.count_nonzero(chances == 0) :]
        shares = chances[order] / np.cumsum(chances[order])  # of each outcome among itself and the rarer ones
        counts, binomial = np.zeros(len(chances), dtype=np.int64), self.random.binomial
        for outcome, share in zip(order[::-1].tolist(), shares[::-1].tolist()):
            counts[outcome] = count = binomial(games, share)
            games -= count
            if not games:
                break
        return counts

    def split_each(self, games: Any, chances: Sequence[float]) -> Iterator[Any]:
        """As `split`, for an array of numbers of games. Yield an array for each outcome."""
        for k, chance in enumerate(chances):
            share = chance / sum(chances[k:]) if chance else 0
            counts = self.random.binomial(games, share)
            yield counts
            games = games - counts
