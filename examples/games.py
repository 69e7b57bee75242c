"""Games in a few lines each. Try: astragal eval 'craps.probability(won)' --plugin examples/games.py"""

from collections import Counter
from itertools import product

from astragal import Battle, Game

TWO_DICE = Counter(a + b for a, b in product(range(1, 7), repeat=2))


def won(state):
    return state == "won"


def _craps(point):
    if point in ("won", "lost"):
        return None
    ends = {7: "won", 11: "won", 2: "lost", 3: "lost", 12: "lost"} if point == 0 else {point: "won", 7: "lost"}
    outcomes = Counter()
    for total, ways in TWO_DICE.items():
        outcomes[ends.get(total, point or total)] += ways
    return outcomes


craps = Game(0, _craps)


def tennis(p):
    """One game, for a server who wins each point with chance p: a number or a sympy symbol."""

    def score(a, b):
        return (3, 3) if a == b > 3 else "won" if a >= max(4, b + 2) else "lost" if b >= max(4, a + 2) else (a, b)

    return Game(
        (0, 0), lambda s: None if isinstance(s, str) else {score(s[0] + 1, s[1]): p, score(s[0], s[1] + 1): 1 - p}
    )


def penney(mine, yours):
    """The chance that my run of coins comes before yours. If both end on the same toss, it does not."""
    memory = max(len(mine), len(yours))

    def moves(last):
        return None if last.endswith((mine, yours)) else {(last + coin)[-memory:]: 1 for coin in "HT"}

    return Game("", moves).probability(lambda last: last.endswith(mine) and not last.endswith(yours))


def ruin(stake, target, p):
    return Game(stake, lambda n: {n + 1: p, n - 1: 1 - p} if 0 < n < target else None)


def _pig(state):
    """One turn of Pig. Past 100 the player must hold, which best play does long before."""
    total, over = state
    if over:
        return None
    roll = {(0, True): 1} | {(total + face, False): 1 for face in range(2, 7)}
    return {"hold": {(total, True): 1}} | ({"roll": roll} if total < 100 else {})


pig = Game((0, False), _pig)


def snakes_and_ladders(last, jumps, dice=(6,)):
    """A roll past the last square is wasted. With several dice, the player chooses one on each turn."""

    def roll(square, sides):
        return Counter(jumps.get(to, to) if to <= last else square for to in range(square + 1, square + sides + 1))

    return Game(0, lambda square: {sides: roll(square, sides) for sides in dice} if square < last else None)


def wary_battle(attackers, defenders):
    """The defender chooses to roll one die or two. The attackers include the one troop that stays behind."""

    def moves(state):
        a, d = state
        rounds = {dice: Battle(min(a, 4), dice).round() for dice in range(1, min(d, 2) + 1)} if a > 1 else {}
        return {dice: {(a - i, d - j): p for (i, j), p in law.items()} for dice, law in rounds.items()}

    return Game((attackers, defenders), moves)
