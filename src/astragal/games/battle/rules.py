"""The rules of a battle, and the outcome of one round."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from math import comb, gcd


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
    pairs, totals = min(attack, defend), (attack, defend)
    reach = abs(rules.bonus) + 1  # a gap of this much beats any bonus
    # (dice laid by each army, the attacker's losses, the gap since the only army to have laid any began) → ways
    ways = Counter({((0, 0), 0, 0): 1})
    for face in range(max(rules.attack_sides, rules.defend_sides), 0, -1):
        for army in (0, 1) if rules.attacker_wins_ties else (1, 0):
            if face > (rules.attack_sides, rules.defend_sides)[army]:
                continue
            before, ways = ways, Counter()
            for (laid, lost, gap), count in before.items():
                mine, theirs, left = laid[army], laid[1 - army], totals[army] - laid[army]
                for more in range(left + 1) if face > 1 else [left]:
                    now_lost, now_gap = lost, gap
                    if army == 1:
                        now_lost += max(0, min(mine + more, pairs) - max(mine, theirs, 1))
                    if more and theirs and not mine:
                        margin = (gap if army == 1 else -gap) + rules.bonus
                        now_lost += margin < 0 or (margin == 0 and not rules.attacker_wins_ties)
                        now_gap = 0
                    now_laid = (mine + more, theirs) if army == 0 else (theirs, mine + more)
                    ways[now_laid, now_lost, now_gap] += count * comb(left, more)
        before, ways = ways, Counter()
        for (laid, lost, gap), count in before.items():
            ways[laid, lost, min(gap + 1, reach) if any(laid) and not all(laid) else 0] += count
    counts = [ways[totals, lost, 0] for lost in range(pairs + 1)]
    return tuple(count // gcd(*counts) for count in counts)
