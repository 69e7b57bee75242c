"""The rules of a battle, and the outcome of one round."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from math import comb, gcd

_ATTACKER, _DEFENDER = 0, 1

# The dice laid by each army, the attacker's losses, and the gap in faces since the only army to have laid any began.
_Table = tuple[tuple[int, int], int, int]


@dataclass(frozen=True)
class Rules:
    attack_dice: int
    defend_dice: int
    attack_sides: int
    defend_sides: int
    attacker_wins_ties: bool
    bonus: int  # added to the attacker's highest die; negative if it favours the defender

    def dice(self, attackers: int, defenders: int) -> tuple[int, int]:
        """How many dice each army rolls, given the troops that fight."""
        return min(attackers, self.attack_dice), min(defenders, self.defend_dice)


@lru_cache(maxsize=1024)
def round_counts(rules: Rules, attack: int, defend: int) -> tuple[int, ...]:
    """Return weights, in lowest terms, that the attacker loses 0, 1, … of the min(attack, defend) pairs.

    Lay the dice down from the highest face to the lowest, and on each face the tie winner's first. Whoever lays
    their k-th die first wins the k-th pair. Only the first pair, with its bonus, depends on the gap between faces.
    """
    dice, sides = (attack, defend), (rules.attack_sides, rules.defend_sides)
    reach = abs(rules.bonus) + 1  # a gap of this much beats any bonus
    ways: Counter[_Table] = Counter({((0, 0), 0, 0): 1})
    for face in range(max(sides), 0, -1):
        for army in (_ATTACKER, _DEFENDER) if rules.attacker_wins_ties else (_DEFENDER, _ATTACKER):
            if face > sides[army]:
                continue
            before, ways = ways, Counter()
            for table, count in before.items():
                left = dice[army] - table[0][army]
                for more in range(left + 1) if face > 1 else [left]:
                    ways[_after_laying(table, army, more, min(dice), rules)] += count * comb(left, more)
        before, ways = ways, Counter()
        for (laid, lost, gap), count in before.items():
            is_one_ahead = any(laid) and not all(laid)
            ways[laid, lost, min(gap + 1, reach) if is_one_ahead else 0] += count
    counts = [ways[dice, lost, 0] for lost in range(min(dice) + 1)]
    return tuple(count // gcd(*counts) for count in counts)


def _after_laying(table: _Table, army: int, more: int, pairs: int, rules: Rules) -> _Table:
    if not more:
        return table
    laid, lost, gap = table
    mine, theirs = laid[army], laid[1 - army]
    if army == _DEFENDER:  # it wins each pair after the first that it is the first to reach
        lost += max(0, min(mine + more, pairs) - max(mine, theirs, 1))
    if theirs and not mine:  # the first pair is complete
        margin = (gap if army == _DEFENDER else -gap) + rules.bonus
        if margin < 0 or (margin == 0 and not rules.attacker_wins_ties):
            lost += 1
        gap = 0
    laid = (mine + more, theirs) if army == _ATTACKER else (theirs, mine + more)
    return laid, lost, gap
