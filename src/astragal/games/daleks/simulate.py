"""Many boards at once, played by the rules."""

import numpy as np

from astragal.base.limits import SIMULATED_STEPS
from astragal.base.progress import track
from astragal.games.sampling import Chance
from astragal.numbers.records import Estimate, estimated_chance


def simulate(rho: float, depth: int, chance: Chance) -> Estimate:
    """The histogram counts the boards by the turn on which the Doctor is caught; 0 stands for never."""
    SIMULATED_STEPS.require(chance.games * depth**2)
    x, y = np.ogrid[: depth + 1, -depth : depth + 1]
    inside, caught = abs(y) < x, np.zeros(depth + 1, dtype=np.int64)
    batch = max(2**22 // inside.size, 1)
    for done in track(range(0, chance.games, batch), "playing boards"):
        boards = min(batch, chance.games - done)
        daleks = np.zeros((boards, *inside.shape), dtype=np.int8)
        daleks[:, inside] = chance.random.random_sample((boards, depth**2)) < rho
        debris = np.zeros(daleks.shape, dtype=bool)
        for turn in range(1, depth + 1):
            arrivals = np.zeros_like(daleks)
            arrivals[:, :-1, 1 : depth + 1] += daleks[:, 1:, :depth]
            arrivals[:, :-1, depth] += daleks[:, 1:, depth]
            arrivals[:, :-1, depth:-1] += daleks[:, 1:, depth + 1 :]
            alive = arrivals[:, 0, depth] == 0
            caught[turn] += np.count_nonzero(~alive)
            debris = (debris | (arrivals > 1))[alive]
            daleks = ((arrivals[alive] == 1) & ~debris).astype(np.int8)
        caught[0] += len(daleks)
    histogram = {turn: int(count) for turn, count in enumerate(caught) if count}
    return estimated_chance(int(caught[0]), chance.games, chance.seed, histogram)
