"""Exact battles, in integers. Troops here are those that fight.

A state in which n troops have fallen has a chance that is an integer over base^n, so nothing is reduced on the way.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from math import gcd

from flint import fmpz, fmpz_poly

from astragal.base.errors import LimitError
from astragal.base.limits import BATTLE_CELLS, BATTLE_TROOPS, require_exact_bits, require_memory
from astragal.base.progress import track
from astragal.games.battle.rules import Rules, round_counts
from astragal.numbers.number import Number, ratio

State = tuple[int, int]

_LEFT = (-1, -1)  # a tally of the weight that has just left the region of full rounds
_FIXED_BITS = 96


class Rounds:
    """The weights of every kind of round that a battle can reach, scaled to one base for each fallen troop."""

    def __init__(self, rules: Rules, attack: int, defend: int) -> None:
        counts = {(a, d): round_counts(rules, a, d) for a in range(1, attack + 1) for d in range(1, defend + 1)}
        self.rules, self.base = rules, 1
        for dice, weights in counts.items():
            while (missing := sum(weights) // gcd(sum(weights), self.base ** min(dice))) > 1:
                self.base *= int(fmpz(missing).factor()[0][0])
        self.weights = {
            dice: [fmpz(weight * self.base ** min(dice) // sum(weights)) for weight in weights]
            for dice, weights in counts.items()
        }

    def moves(self, attackers: int, defenders: int) -> list[tuple[State, fmpz]]:
        weights = self.weights[self.rules.dice(attackers, defenders)]
        pairs = len(weights) - 1
        return [((attackers - lost, defenders - pairs + lost), w) for lost, w in enumerate(weights) if w]


_rounds = lru_cache(maxsize=64)(Rounds)


def rounds_of(rules: Rules, attackers: int, defenders: int) -> Rounds:
    return _rounds(rules, *rules.dice(attackers, defenders))


def flow(rules: Rules, attackers: int, defenders: int) -> Iterator[tuple[dict[State, fmpz], fmpz]]:
    """For n = 0, 1, … fallen troops, yield the states with that many, with weights over base^n; and a count of rounds.

    The states are those in which some army no longer rolls all its dice, final ones included. Summed over n, the
    counts give the mean number of rounds. While both armies roll all their dice, the weight of having lost i after
    k rounds is the coefficient of xⁱ in P(x)^k, and only those at the two edges of that region are needed.
    """
    rounds = rounds_of(rules, attackers, defenders)
    require_exact_bits((attackers + defenders) * rounds.base.bit_length())
    spare = attackers - rules.attack_dice, defenders - rules.defend_dice
    waiting: defaultdict[int, defaultdict[State, fmpz]] = defaultdict(lambda: defaultdict(fmpz))
    edges: Iterator[dict[int, fmpz]] = iter(())
    if min(spare) < 0:
        waiting[0][attackers, defenders] = fmpz(1)
        pairs = 1
    else:
        weights = rounds.weights[rules.attack_dice, rules.defend_dice]
        pairs, edges = len(weights) - 1, _edges(weights, *spare)
    for fallen in track(range(attackers + defenders + 1), "battle"):
        states: dict[State, fmpz] = waiting.pop(fallen, {})
        if fallen % pairs == 0:
            for lost, weight in next(edges, {}).items():
                for (a, d), chance in rounds.moves(attackers - lost, defenders - fallen + lost):
                    if a < rules.attack_dice or d < rules.defend_dice:
                        waiting[fallen + pairs][a, d] += weight * chance
                        waiting[fallen + pairs][_LEFT] += weight * chance
        count = states.pop(_LEFT, fmpz(0)) * (fallen // pairs)
        for state, weight in states.items():
            if min(state) > 0:
                count += weight
                for (a, d), chance in rounds.moves(*state):
                    waiting[attackers + defenders - a - d][a, d] += weight * chance
        yield states, count


def _edges(weights: Sequence[fmpz], spare_attackers: int, spare_defenders: int) -> Iterator[dict[int, fmpz]]:
    """For k = 0, 1, … full rounds, yield {attacker's losses: weight} for the states that one more can take out."""
    pairs = len(weights) - 1
    attackers_edge, defenders_edge = _walk(weights, spare_attackers), _walk(weights[::-1], spare_defenders)
    for k in range((spare_attackers + spare_defenders) // pairs + 1):
        edge = next(attackers_edge) | {pairs * k - lost: weight for lost, weight in next(defenders_edge).items()}
        yield {i: w for i, w in edge.items() if i <= spare_attackers and pairs * k - i <= spare_defenders}


def _walk(weights: Sequence[fmpz], top: int) -> Iterator[dict[int, fmpz]]:
    """For k = 0, 1, …, yield the non-zero coefficients of P^k at the deg P places that end at `top`.

    Write P = x^low·R with R(0) ≠ 0 and deg R = r. From R·(R^k)′ = k·R′·R^k, the coefficients a of R^k obey
    Σ_t R_t·(n − t − k·t)·a_{n−t} = 0. Solved for its last term, that extends a window downwards; then multiplying by
    P gives the next window.
    """
    pairs = len(weights) - 1
    low = next(t for t, w in enumerate(weights) if w)
    reduced = fmpz_poly(list(weights[low:])).coeffs()
    r, k, zero = len(reduced) - 1, 0, fmpz(0)
    window = {top - j: fmpz(top == j) for j in range(pairs)}
    while True:
        yield {i: weight for i, weight in window.items() if weight}
        for i in range(top - pairs, top - 2 * pairs, -1):
            m = i - low * k
            if not 0 <= m <= r * k:
                window[i] = zero
            elif m == r * k:
                window[i] = reduced[r] ** k
            else:
                known = sum((window[i + r - t] * (reduced[t] * (m + r - t - k * t)) for t in range(r)), zero)
                window[i] = known // (reduced[r] * (r * k - m))
        window = {top - j: sum((window[top - j - t] * w for t, w in enumerate(weights)), zero) for j in range(pairs)}
        k += 1


def win_grid(rules: Rules, attackers: int, defenders: int) -> dict[State, fmpz]:
    """Return the attacker's chance from every state up to these armies, each as an integer over base^(a+d)."""
    rounds = rounds_of(rules, attackers, defenders)
    cell_bytes = 400 + (attackers + defenders) * rounds.base.bit_length() / 5
    require_memory((attackers + 1) * (defenders + 1) * cell_bytes, "this grid")
    wins = {}
    for a in track(range(attackers + 1), "battle grid"):
        wins[a, 0] = fmpz(rounds.base) ** a
        for d in range(1, defenders + 1):
            wins[a, d] = sum((wins[state] * w for state, w in rounds.moves(a, d)), fmpz(0)) if a else fmpz(0)
    return wins


def fewest_attackers(rules: Rules, defenders: int, enough: Callable[[Number], bool]) -> int:
    """Return the fewest fighting attackers whose chance is enough.

    Under some rules one more attacker can hurt, so a bisection would prove nothing: every number is tried in turn. The
    rows are in fixed point, rounded down, which loses under one unit a round. The exact chance decides a close call.
    """
    rounds = rounds_of(rules, rules.attack_dice, defenders)
    one = 1 << _FIXED_BITS
    chances = {dice: ([int(w) for w in weights], int(sum(weights))) for dice, weights in rounds.weights.items()}
    rows = {0: [one] + [0] * defenders}
    for a in track(range(1, BATTLE_TROOPS.most + 1), "adding attackers"):
        BATTLE_CELLS.require(a * defenders)
        rows[a] = row = [one]
        for d in range(1, defenders + 1):
            weights, total = chances[rules.dice(a, d)]
            low = d - len(weights) + 1
            row.append(sum([w * rows[a - lost][low + lost] for lost, w in enumerate(weights)]) // total)
        rows.pop(a - rules.attack_dice, None)
        lower, upper = ratio(row[-1], one), ratio(row[-1] + a + defenders, one)
        if enough(lower) or (enough(upper) and enough(mean(rules, a, defenders, lambda _, d: d == 0))):
            return a
    raise LimitError(f"no army within the limit of {BATTLE_TROOPS.most:,} troops has that chance")


def mean(rules: Rules, attackers: int, defenders: int, payoff: Callable[[int, int], int]) -> Number:
    """Return the mean of a function of the final state."""
    levels = flow(rules, attackers, defenders)
    payoffs = (sum((w * payoff(*s) for s, w in states.items() if min(s) == 0), fmpz(0)) for states, _ in levels)
    return _over_powers(payoffs, rounds_of(rules, attackers, defenders).base)


def mean_rounds(rules: Rules, attackers: int, defenders: int) -> Number:
    counts = (count for _, count in flow(rules, attackers, defenders))
    return _over_powers(counts, rounds_of(rules, attackers, defenders).base)


def _over_powers(weights: Iterable[fmpz], base: int) -> Number:
    """Return Σ weights[n]/base^n."""
    total, n = fmpz(0), -1
    for weight in weights:
        total, n = total * base + weight, n + 1
    return ratio(total, fmpz(base) ** n)
