"""Solving x = A·x + b, for a sparse A ≥ 0 whose powers tend to zero, in any field."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from math import inf
from typing import Any

from flint import arb, fmpq, fmpq_mat

from astragal.base.interrupts import interruptibly
from astragal.base.limits import require_memory
from astragal.base.progress import task

Rows = dict[int, dict[int, Any]]

# A core is dense once a step changes more entries than its cost here, and than this share of all.
_DENSE_COSTS: dict[type, float] = {fmpq: 64, float: 2_000}
_DENSE_SHARE = 16
_QUICK_WORK = 10**8  # states³ times bits: a few tenths of a second
_BYTES_PER_ENTRY = 400
_WORTH_REFINING = 60  # states, in balls


def solve(rows: Rows, constants: dict[int, Any]) -> tuple[dict[int, Any], Any]:
    """Return y and a positive scale with x = y/scale. The arguments are used up.

    Unknowns are eliminated cheapest first. No pivot is zero, since I − A is an M-matrix. A core that has become dense
    goes to numpy or flint. With rationals its denominator is the scale, which keeps the gcds of the last step small.
    """
    sample = next(iter(constants.values()))
    if isinstance(sample, arb) and len(rows) > _WORTH_REFINING and (values := _refined(rows, constants)):
        return values, 1
    eliminated = list(_eliminations(rows, constants, list(rows)))
    values, scale = _dense(rows, constants) if rows else ({}, 1)
    for i, row in reversed(eliminated):
        value = constants[i] * scale if rows else constants[i]
        for j, a in row.items():
            value += a * values[j]
        values[i] = value
    return values, scale


def unknowns(rows: Rows, constants: dict[int, Any]) -> dict[int, Any]:
    """Return x itself."""
    if not any(rows.values()):
        return constants
    values, scale = solve(rows, constants)
    return values if scale == 1 else {i: value / scale for i, value in values.items()}


def one_unknown(i: int, rows: Rows, constants: dict[int, Any]) -> Any:
    """Return x[i] alone, in a field of formulas, where going back for the others would cost the most."""
    for _ in _eliminations(rows, constants, [j for j in rows if j != i]):
        pass
    return constants[i] / (1 - rows[i].get(i, 0))


def _eliminations(rows: Rows, constants: dict[int, Any], wanted: list[int]) -> Iterator[tuple[int, dict[int, Any]]]:
    """Yield each unknown as it goes, with its row in terms of those that are left. Stop at a dense core."""
    users: dict[int, set[int]] = {i: set() for i in rows}
    for i, row in rows.items():
        for j in row:
            users[j].add(i)
    heap = [(len(users[i]) * len(rows[i]), i) for i in wanted]
    heapify(heap)
    dense_cost = _DENSE_COSTS.get(type(next(iter(constants.values()))), inf)
    with task("eliminating states", len(rows)) as advance:
        while heap:
            cost, i = heappop(heap)
            if (now := len(users[i]) * len(rows[i])) > cost:
                heappush(heap, (now, i))
                continue
            if now > dense_cost and _DENSE_SHARE * now > len(rows) ** 2:
                break
            yield i, _eliminate(i, rows, constants, users)
            advance(1)


def stationary(rows: Rows) -> dict[int, Any]:
    """Return the stationary law of an irreducible chain: the mean visits between two to its first state, scaled."""
    first = next(iter(rows))
    zero = 0 * next(iter(rows[first].values()))
    into: Rows = {i: {} for i in rows}
    for i, row in rows.items():
        for j, p in row.items():
            if j != first:
                into[j][i] = p
    visits, _ = solve(into, dict.fromkeys(rows, zero) | {first: zero + 1})
    total = sum(visits.values(), zero)
    return {i: visits[i] / total for i in rows}


def _refined(rows: Rows, constants: dict[int, arb]) -> dict[int, Any] | None:
    import numpy as np

    from astragal.games.custom.refinement import System, objects

    places = {i: k for k, i in enumerate(rows)}
    ones = np.ones(len(rows), int)
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows.values()])
    columns = np.array([places[j] for row in rows.values() for j in row], int)
    entries = objects([a for row in rows.values() for a in row.values()])
    found = System(ones, ones, objects([constants[i] for i in rows]), owners, columns, entries).enclosed(arb(0))
    return None if found is None else dict(zip(rows, found[0]))


def _eliminate(i: int, rows: Rows, constants: dict[int, Any], users: dict[int, set[int]]) -> dict[int, Any]:
    row = rows.pop(i)
    if i in row:
        factor = 1 / (1 - row.pop(i))
        row = {j: a * factor for j, a in row.items()}
        constants[i] *= factor
        users[i].remove(i)
    for j in row:
        users[j].discard(i)
    constant = constants[i]
    for user in users.pop(i):
        target = rows[user]
        weight = target.pop(i)
        constants[user] += weight * constant
        for j, a in row.items():
            if j in target:
                target[j] += weight * a
            else:
                target[j] = weight * a
                users[j].add(user)
    return row


def _dense(rows: Rows, constants: dict[int, Any]) -> tuple[dict[int, Any], Any]:
    require_memory(_BYTES_PER_ENTRY * len(rows) ** 2, f"a dense system of {len(rows):,} states")
    matrix = [[int(i == j) - row.get(j, 0) for j in rows] for i, row in rows.items()]
    column = [constants[i] for i in rows]
    if isinstance(column[0], float):
        import numpy as np

        return dict(zip(rows, np.linalg.solve(matrix, column).tolist())), 1

    def solved() -> tuple[list[Any], Any]:
        numerators, denominator = fmpq_mat(matrix).solve(fmpq_mat(len(rows), 1, column)).numer_denom()
        return numerators.entries(), denominator

    bits = max((a.height_bits() for row in rows.values() for a in row.values()), default=0)
    numerators, denominator = interruptibly(solved) if len(rows) ** 3 * bits > _QUICK_WORK else solved()
    return dict(zip(rows, map(fmpq, numerators))), denominator
