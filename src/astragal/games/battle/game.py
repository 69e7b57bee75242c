"""Battle: the dice of Risk."""

from collections.abc import Callable

from flint import fmpz

from astragal.base.errors import DomainError, InputError
from astragal.base.limits import BATTLE_CELLS, BATTLE_DICE, BATTLE_SIDES, BATTLE_TROOPS, LAW_DIGITS
from astragal.games.battle import solve
from astragal.games.battle.rules import Rules, round_counts
from astragal.games.sampling import Chance
from astragal.numbers.distribution import Distribution, quantile_level
from astragal.numbers.number import Number, Real, describe, inf, ratio, whole
from astragal.numbers.records import Estimate, estimated_chance
from astragal.numbers.standings import remembers_standing


@remembers_standing
class Battle:
    """Two armies roll dice until one is spent. `attackers` counts the troops that stay behind.

    Most published tables count only the troops that fight: their 4 v 3 is Battle(5, 3), or Battle(4, 3, stay_behind=0).
    Each round the armies roll a die for each fighting troop, up to `attack_dice` and `defend_dice`. The highest dice
    are compared in pairs, and the loser of each pair removes a troop. `ties` says who wins a tie. `attack_sides` and
    `defend_sides` override `sides`. A bonus is added to that army's highest die.

    >>> Battle(3, 2).win()
    235/648 (exact)
    """

    def __init__(
        self,
        attackers: int,
        defenders: int,
        stay_behind: int = 1,
        attack_dice: int = 3,
        defend_dice: int = 2,
        sides: int = 6,
        ties: str = "defender",
        *,
        attack_sides: int | None = None,
        defend_sides: int | None = None,
        attack_bonus: int = 0,
        defend_bonus: int = 0,
    ) -> None:
        self.stay_behind = whole(stay_behind, "stay_behind", 0)
        self.attackers = whole(attackers, "the number of attackers", 0)
        self.defenders = whole(defenders, "the number of defenders", 0)
        if not isinstance(ties, str) or ties not in ("defender", "attacker"):
            raise InputError(f'ties must be "defender" or "attacker", not {describe(ties)}')
        sides = whole(sides, "sides", 1)
        self._rules = rules = Rules(
            whole(attack_dice, "attack_dice", 1),
            whole(defend_dice, "defend_dice", 1),
            sides if attack_sides is None else whole(attack_sides, "attack_sides", 1),
            sides if defend_sides is None else whole(defend_sides, "defend_sides", 1),
            ties == "attacker",
            whole(attack_bonus, "attack_bonus") - whole(defend_bonus, "defend_bonus"),
        )
        BATTLE_TROOPS.require(max(self.attackers, self.defenders))
        BATTLE_DICE.require(max(rules.attack_dice, rules.defend_dice))
        BATTLE_SIDES.require(max(rules.attack_sides, rules.defend_sides))
        self._fighting = max(self.attackers - self.stay_behind, 0)

    def __repr__(self) -> str:
        return f"Battle({self.attackers}, {self.defenders}, stay_behind={self.stay_behind})"

    def win(self) -> Number:
        """The exact chance that the attacker removes every defender."""
        return self._mean(lambda a, d: d == 0)

    def grid(self) -> dict[tuple[int, int], Number]:
        """The attacker's chance for every pair of armies up to these, computed together: grid()[a, d].

        >>> Battle(10, 10).grid()[2, 1]
        5/12 (exact)
        """
        base = self._base
        wins = solve.win_grid(self._rules, self._fighting, self.defenders)
        chances = {(a, d): ratio(weight, base ** (a + d)) for (a, d), weight in wins.items()}
        return {
            (a, d): chances[max(a - self.stay_behind, 0), d]
            for a in range(self.attackers + 1)
            for d in range(self.defenders + 1)
        }

    def round(self) -> Distribution:
        """The law of (the attacker's losses, the defender's losses) in the first round.

        >>> Battle(4, 2).round()
        Distribution({(0, 2): 1445/3888, (1, 1): 2611/7776, (2, 0): 2275/7776})
        """
        dice = self._rules.dice(self._fighting, self.defenders)
        counts = round_counts(self._rules, *dice) if min(dice) else [1]
        return Distribution({(lost, min(dice) - lost): count for lost, count in enumerate(counts)})

    def survivors(self) -> Distribution:
        """The law of (attackers, defenders) at the end. The attackers include those that stay behind."""
        troops, behind = self._fighting + self.defenders, self.attackers - self._fighting
        LAW_DIGITS.require(troops**2 * self._base.bit_length() // 20)
        return Distribution(
            {
                (a + behind, d): weight * self._base ** (a + d)
                for states, _ in solve.flow(self._rules, self._fighting, self.defenders)
                for (a, d), weight in states.items()
                if a == 0 or d == 0
            }
        )

    def mean_losses(self) -> tuple[Number, Number]:
        """The mean losses of the attacker and of the defender."""
        return self._fighting - self._mean(lambda a, d: a), self.defenders - self._mean(lambda a, d: d)

    def mean_rounds(self) -> Number:
        """The mean number of rounds."""
        return solve.mean_rounds(self._rules, self._fighting, self.defenders)

    def attackers_needed(self, chance: Real) -> int:
        """The fewest attackers, with those that stay behind, that beat these defenders with at least this chance.

        >>> Battle(0, 10).attackers_needed("90%")
        17
        """
        level = quantile_level(chance)
        BATTLE_CELLS.require(self.defenders**2)
        if self.defenders == 0:
            return 0
        rules = self._rules
        kinds = [(a, min(self.defenders, rules.defend_dice)) for a in range(1, rules.attack_dice + 1)]
        if level == 1 and all(round_counts(rules, *dice)[-1] for dice in kinds):  # every pair can be lost, every round
            raise DomainError("no army is sure to win")
        fighting = solve.fewest_attackers(self._rules, self.defenders, lambda win: win >= level)
        return fighting + self.stay_behind

    def break_even(self) -> Number:
        """The ratio of attackers to defenders at which large armies are evenly matched: that of their mean losses."""
        counts = round_counts(self._rules, self._rules.attack_dice, self._rules.defend_dice)
        mine = sum(lost * count for lost, count in enumerate(counts))
        theirs = sum(lost * count for lost, count in enumerate(reversed(counts)))
        return ratio(mine, theirs) if theirs else inf

    def simulate(self, games: int, seed: int = 0) -> Estimate:
        """Estimate win() by playing. The histogram counts the survivors, as survivors() does."""
        from astragal.games.battle.simulate import final_armies

        chance, behind = Chance(games, seed), self.attackers - self._fighting
        final = final_armies(self._rules, self._fighting, self.defenders, chance)
        wins = sum(count for (_, d), count in final.items() if d == 0)
        histogram = {(a + behind, d): final[a, d] for a, d in sorted(final)}
        return estimated_chance(wins, chance.games, chance.seed, histogram)

    def counting(self) -> str:
        """Say whether the troops that stay behind are counted."""
        if self.stay_behind == 0:
            return "every attacker fights; none stays behind"
        return f"the attackers include {self.stay_behind} that {'stays' if self.stay_behind == 1 else 'stay'} behind"

    @property
    def _base(self) -> fmpz:
        return fmpz(solve.rounds_of(self._rules, self._fighting, self.defenders).base)

    def _mean(self, payoff: Callable[[int, int], int]) -> Number:
        return solve.mean(self._rules, self._fighting, self.defenders, payoff)
