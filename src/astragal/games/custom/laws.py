"""Where a game with no choice left goes: its final states, and its share of each state in the long run."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from astragal.base.progress import track
from astragal.games.custom import linear
from astragal.games.custom.field import Field
from astragal.games.custom.problem import Problem
from astragal.games.custom.structure import components_of

NEVER = -1


def steps(chain: Problem, field: Field, i: int) -> dict[int, Any]:
    return {j: p for action in chain.actions[i] for j, p in zip(action[0], field.chances(action))}


def final_chances(chain: Problem, field: Field) -> dict[int, Any]:
    """Pickles name this function."""
    law: dict[int, Any] = {}
    for members, chance in _closed_classes(chain, field):
        key = NEVER if chain.actions[members[0]] else members[0]
        law[key] = law.get(key, field.zero) + chance
    return law


def long_run_shares(chain: Problem, field: Field) -> dict[int, Any]:
    """Pickles name this function."""
    law: dict[int, Any] = {}
    for members, chance in _closed_classes(chain, field):
        rows = {i: steps(chain, field, i) or {i: field.one} for i in members}
        law |= {i: chance * share for i, share in linear.stationary(rows).items()}
    return law


def _closed_classes(chain: Problem, field: Field) -> Iterator[tuple[list[int], Any]]:
    """Yield each set of states that is never left, with the chance of getting there.

    The chance is pushed forward through the components. Inside one, the mean numbers of visits solve a linear system.
    """
    arriving: defaultdict[int, Any] = defaultdict(lambda: field.zero, {0: field.one})
    for component in track(list(components_of(chain.actions))[::-1], "following the game"):
        rows: linear.Rows = {i: {} for i in component}
        exits = []
        for i in component:
            for j, p in steps(chain, field, i).items():
                if j in rows:
                    rows[j][i] = p
                else:
                    exits.append((i, j, p))
        entering = {i: arriving.pop(i, field.zero) for i in component}
        if not exits:
            yield component, sum(entering.values(), field.zero)
            continue
        visits = linear.unknowns(rows, entering)
        for i, j, p in exits:
            arriving[j] += visits[i] * p
