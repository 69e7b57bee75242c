"""Countdown by the population method: keep how many games stand at each number of points."""

from collections import Counter
from collections.abc import Callable

from astragal.base.limits import COUNTDOWN_STEPS
from astragal.base.progress import track
from astragal.games.sampling import Chance
from astragal.numbers.records import Estimate, estimated_chance


def simulate(points: int, policy: Callable[[int], int], chance: Chance) -> Estimate:
    COUNTDOWN_STEPS.require(points)
    standing = Counter({points: chance.games})
    for n in track(range(points, 0, -1), "playing games"):
        if games := standing.pop(n, 0):
            rolls = chance.split(games, [1] * policy(n)).tolist()
            standing.update({n - roll: count for roll, count in enumerate(rolls, 1) if count})
    return estimated_chance(standing[0], chance.games, chance.seed, dict(sorted(standing.items())))
