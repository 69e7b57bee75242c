"""Battle: the dice of Risk."""

from functools import cached_property

from flint import fmpz

from astragal.base.errors import InputError
from astragal.base.limits import BATTLE_DICE, BATTLE_SIDES, BATTLE_TROOPS
from astragal.games.battle import solve
from astragal.games.battle.rules import Rules
from astragal.numbers.number import Number, describe, ratio, whole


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
        return self._win

    @cached_property
    def _win(self) -> Number:
        base, total = solve.rounds_of(self._rules, self._fighting, self.defenders).base, fmpz(0)
        for states, _ in solve.flow(self._rules, self._fighting, self.defenders):
            total = total * base + sum(weight for (_, d), weight in states.items() if d == 0)
        return ratio(total, fmpz(base) ** (self._fighting + self.defenders))

    def grid(self) -> dict[tuple[int, int], Number]:
        """The attacker's chance for every pair of armies up to these, computed together: grid()[a, d].

        >>> Battle(10, 10).grid()[2, 1]
        5/12 (exact)
        """
        base = fmpz(solve.rounds_of(self._rules, self._fighting, self.defenders).base)
        wins = solve.win_grid(self._rules, self._fighting, self.defenders)
        chances = {(a, d): ratio(weight, base ** (a + d)) for (a, d), weight in wins.items()}
        return {
            (a, d): chances[max(a - self.stay_behind, 0), d]
            for a in range(self.attackers + 1)
            for d in range(self.defenders + 1)
        }
