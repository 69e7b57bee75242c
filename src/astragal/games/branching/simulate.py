"""Branching dice by the population method: keep how many games hold each number of dice."""

from collections import Counter
from collections.abc import Sequence
from math import fsum

import numpy as np

from astragal.base.limits import SIMULATED_AT_ONCE
from astragal.base.progress import track
from astragal.games.sampling import Chance
from astragal.numbers.records import Estimate, estimated_mean

_LARGEST_TABLE = 5_000  # past this total, games roll their dice one game at a time


def simulate(die: Sequence[float], start: int, chance: Chance, max_rolls: int, max_dice: int) -> Estimate:
    totals = [np.ones(1)]  # totals[k] is the law of the total of k dice
    playing, lengths, unfinished = Counter({start: chance.games}), {}, 0
    for roll in track(range(max_rolls + 1), "playing games"):
        if ended := playing.pop(0, 0):
            lengths[roll] = ended
        unfinished += sum(playing.pop(dice) for dice in list(playing) if dice > max_dice or roll == max_rolls)
        if not playing:
            break
        singly, after = {}, np.zeros(_LARGEST_TABLE + 1, dtype=np.int64)
        for dice, games in sorted(playing.items()):
            if dice * (len(die) - 1) > min(_LARGEST_TABLE, games) or dice > _LARGEST_TABLE:
                singly[dice] = games
                continue
            while len(totals) <= dice:
                totals.append(_one_more(totals[-1], die))
            after[: len(totals[dice])] += chance.split(games, totals[dice])
        from_tables = Counter({int(dice): int(after[dice]) for dice in np.flatnonzero(after)})
        playing = _rolled_singly(singly, die, chance) + from_tables
    subcritical = fsum(face * p for face, p in enumerate(die)) < 1 - 1e-12
    return estimated_mean(lengths, chance.seed, unfinished, finite=subcritical)


def _one_more(total: np.ndarray, die: Sequence[float]) -> np.ndarray:
    """Convolve by hand: np.convolve rounds differently from one processor to the next."""
    result = np.zeros(len(total) + len(die) - 1)
    for face, p in enumerate(die):
        if p:
            result[face : face + len(total)] += p * total
    return result


def _rolled_singly(playing: dict[int, int], die: Sequence[float], chance: Chance) -> Counter[int]:
    """Find, face by face, how many of each game's remaining dice show it."""
    SIMULATED_AT_ONCE.require(sum(playing.values()))
    left = np.repeat(np.array(list(playing), dtype=np.int64), list(playing.values()))
    total = np.zeros_like(left)
    for face in range(len(die) - 1, 0, -1):
        if die[face]:  # fsum, because the rounding of sum() depends on the version of Python
            showing = chance.random.binomial(left, min(die[face] / fsum(die[: face + 1]), 1))
            total, left = total + face * showing, left - showing
    totals, counts = np.unique(total, return_counts=True)
    return Counter(dict(zip(totals.tolist(), counts.tolist())))
