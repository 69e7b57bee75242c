"""A first policy for the exact iteration, from the same iteration in floats. It only ever suggests.

`Rough` is quicker on a large game, but importing scipy takes longer than most exact solves do.
"""

from astragal.games.custom import linear
from astragal.games.custom.terms import Option

LEAK = 2.0**-44  # a game ends with this chance at each turn, so that no policy has a singular matrix
TOLERANCE = 1e-11
ROUNDS_TOGETHER = 10  # in which both players improve at once, which is quick but may cycle
_MOST_ROUNDS = 100

_Row = tuple[dict[int, float], float]  # the chance of each next state, and a constant


def guessed(options: list[list[Option]], signs: list[int], policy: list[Option]) -> list[Option]:
    """Return a policy that is likely to be best. signs[i] is 1 where more is better, and −1 where less."""
    try:
        rows = [[_in_floats(option) for option in offered] for offered in options]
        chosen = [offered.index(option) for offered, option in zip(options, policy)]
        _iterate(rows, signs, chosen)
    except (ArithmeticError, ValueError):  # the numbers are too large for floats, or a matrix is singular to them
        return policy
    return [offered[k] for offered, k in zip(options, chosen)]


def _in_floats(option: Option) -> _Row:
    chances = {j: float(p) * (1 - LEAK) for j, p in option.inside.items()}
    return chances, float(option.total) + float(option.gain) / LEAK


def _iterate(rows: list[list[_Row]], signs: list[int], chosen: list[int]) -> None:
    states = list(reversed(range(len(rows))))  # a state tends to lead to later ones
    replying, leading = ([i for i in states if signs[i] == sign] for sign in (-1, 1))
    for count in range(_MOST_ROUNDS):
        policy = [offered[k] for offered, k in zip(rows, chosen)]
        values = linear.unknowns(
            {i: dict(chances) for i, (chances, _) in enumerate(policy)},
            {i: constant for i, (_, constant) in enumerate(policy)},
        )
        # A second sweep is cheaper than the round that it may save.
        groups = [states + states] if count < ROUNDS_TOGETHER else [replying, leading]
        if not any(_improve(group, rows, signs, chosen, dict(values)) for group in groups):
            return


def _improve(
    states: list[int], rows: list[list[_Row]], signs: list[int], chosen: list[int], values: dict[int, float]
) -> bool:
    """Switch to better options. A gain is passed on at once to the states that come after. Was there a switch?"""
    has_switched = False
    for i in states:
        worths = []
        for chances, worth in rows[i]:
            for j, p in chances.items():
                worth += p * values[j]
            worths.append(worth)
        best = max(worths) if signs[i] > 0 else min(worths)
        if abs(best - worths[chosen[i]]) > TOLERANCE * abs(best):
            chosen[i] = worths.index(best)
            has_switched = True
        values[i] = best
    return has_switched
