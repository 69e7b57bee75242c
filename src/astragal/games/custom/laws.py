"""The laws of a game in which no choice is left: of its final state, and of its number of turns."""

from collections import defaultdict
from typing import Any

from astragal.base.limits import GAME_TURNS
from astragal.base.progress import track
from astragal.games.custom import linear
from astragal.games.custom.field import Field
from astragal.games.custom.graph import Graph
from astragal.games.custom.solve import Solver


def _steps(graph: Graph, field: Field, i: int) -> list[tuple[int, Any]]:
    return [
        (j, field.chance(w, total)) for targets, weights, total in graph.actions[i] for j, w in zip(targets, weights)
    ]


def final_chances(graph: Graph, field: Field) -> dict[int, Any]:
    """Push the chance forward through the components. Inside one, the mean numbers of visits solve a linear system."""
    zero, final = field.element(0), {}
    arriving: defaultdict[int, Any] = defaultdict(lambda: zero, {0: field.element(1)})
    for component in track(list(graph.components())[::-1], "following the game"):
        if not graph.actions[component[0]]:
            final[component[0]] = arriving.pop(component[0])
            continue
        rows: linear.Rows = {i: {} for i in component}
        exits = []
        for i in component:
            for j, p in _steps(graph, field, i):
                if j in rows:
                    rows[j][i] = p
                else:
                    exits.append((i, j, p))
        if exits:  # otherwise whoever enters stays for ever
            visits, scale = linear.solve(rows, {i: arriving.pop(i, zero) for i in component})
            for i, j, p in exits:
                arriving[j] += visits[i] * p / scale
    return final


def chance_of_turns(graph: Graph, field: Field, turns: int) -> Any:
    GAME_TURNS.require(turns)
    zero = field.element(0)
    now = {0: field.element(1)} if turns >= 0 else {}
    for _ in track(range(turns), "following the turns"):
        after: defaultdict[int, Any] = defaultdict(lambda: zero)
        for i, chance in now.items():
            for j, p in _steps(graph, field, i):
                after[j] += chance * p
        now = after
    return sum((chance for i, chance in now.items() if not graph.actions[i]), zero)


def variance_of_turns(graph: Graph, field: Field) -> Any:
    """Since T² = 1 + 2T′ + T′², the mean of T² is that of a reward of 2·E[T] − 1 for each turn. None stands for ∞."""
    ends, one = {i: field.element(0) for i, actions in enumerate(graph.actions) if not actions}, field.element(1)
    means = Solver(graph, field.chance, ends, lambda i: one, 1).values
    if means[0] is None:
        return None
    return Solver(graph, field.chance, ends, lambda i: 2 * means[i] - 1, 1).values[0] - means[0] ** 2


def generating_function(graph: Graph, z: Any) -> Any:
    field = Field(graph.symbols | {z})
    ends = {i: field.element(1) for i, actions in enumerate(graph.actions) if not actions}
    zero, turn = field.element(0), field.element(z)
    return field.result(
        Solver(graph, lambda w, total: turn * field.chance(w, total), ends, lambda i: zero, 0).values[0]
    )
