"""Battles by the population method: keep how many battles stand at each pair of armies."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod

import numpy as np

from astragal.base.limits import SIMULATED_AT_ONCE
from astragal.base.progress import track
from astragal.games.battle.rules import Rules
from astragal.games.sampling import Chance

_MOST_LISTED = 2_000_000  # pairs of sorted rolls; past this, every battle rolls its own dice
_DECISIVE = 1_000  # a bonus above any gap between faces, which still fits in 16 bits


def final_armies(rules: Rules, attackers: int, defenders: int, chance: Chance) -> Counter[tuple[int, int]]:
    """Count the battles by the fighting troops that are left at the end."""
    by_troops: defaultdict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    by_troops[attackers + defenders][attackers, defenders] = chance.games
    final: Counter[tuple[int, int]] = Counter()
    for troops in track(range(attackers + defenders, -1, -1), "playing battles"):
        for (a, d), games in by_troops.pop(troops, Counter()).items():
            if a == 0 or d == 0:
                final[a, d] = games
                continue
            dice = min(a, rules.attack_dice), min(d, rules.defend_dice)
            for lost, count in enumerate(_round(rules, *dice, games, chance).tolist()):
                if count:
                    by_troops[troops - min(dice)][a - lost, d - min(dice) + lost] += count
    return final


def _round(rules: Rules, attack: int, defend: int, games: int, chance: Chance) -> np.ndarray:
    if comb(rules.attack_sides + attack - 1, attack) * comb(rules.defend_sides + defend - 1, defend) <= _MOST_LISTED:
        return chance.split(games, _listed(rules, attack, defend))
    SIMULATED_AT_ONCE.require(games)
    mine = -np.sort(-chance.random.randint(rules.attack_sides, size=(games, attack), dtype=np.int16))
    theirs = -np.sort(-chance.random.randint(rules.defend_sides, size=(games, defend), dtype=np.int16))
    return np.bincount(_losses(rules, mine, theirs), minlength=min(attack, defend) + 1)


@cache
def _listed(rules: Rules, attack: int, defend: int) -> np.ndarray:
    mine, my_ways = _rolls(rules.attack_sides, attack)
    theirs, their_ways = _rolls(rules.defend_sides, defend)
    losses = _losses(rules, mine[:, None], theirs[None, :])
    return np.bincount(losses.ravel(), np.outer(my_ways, their_ways).ravel(), minlength=min(attack, defend) + 1)


def _rolls(sides: int, dice: int) -> tuple[np.ndarray, list[int]]:
    """Return every roll, highest die first, and in how many orders it can fall."""
    rolls = list(combinations_with_replacement(range(sides - 1, -1, -1), dice))
    ways = [factorial(dice) // prod(map(factorial, Counter(roll).values())) for roll in rolls]
    return np.array(rolls, dtype=np.int16), ways


def _losses(rules: Rules, mine: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    pairs = min(mine.shape[-1], theirs.shape[-1])
    margins = mine[..., :pairs] - theirs[..., :pairs]
    margins[..., 0] += max(-_DECISIVE, min(rules.bonus, _DECISIVE))
    return (margins < 0 if rules.attacker_wins_ties else margins <= 0).sum(axis=-1)
