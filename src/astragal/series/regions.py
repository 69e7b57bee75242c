"""Regions of indices, cut up until a polynomial has one sign on each, and their points below a bound.

A region is the image of all u ≥ 0 under an affine map. A polynomial in u with no negative coefficient is plainly not
negative there. If that does not settle a question, `Split` asks for the region to be cut, and the question put again.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import count, product
from math import lcm
from typing import Any, TypeVar

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from astragal.base.limits import SUM_POINTS
from astragal.base.scope import working

T = TypeVar("T")
Polynomial = fmpq_mpoly
Region = tuple[Polynomial, ...]  # each index, in terms of u
Change = dict[int, Polynomial]  # what to put in place of some of the u

MOST_REGIONS = 4_000


class Unknown(Exception):
    """The form does not show it."""


class Split(Exception):
    """These changes of the u give regions that make up the one in hand, without overlap."""

    def __init__(self, changes: list[Change]) -> None:
        self.changes = changes


def orthants(starts: tuple[int | None, ...]) -> list[Region]:
    """Each index runs up from its start, or both ways if that is None."""
    u = fmpq_mpoly_ctx.get(("u", len(starts))).gens()
    return list(product(*([x, -1 - x] if start is None else [start + x] for x, start in zip(u, starts))))


def on_each(regions: list[Region], answer: Callable[[Region], T]) -> Iterator[T]:
    """Yield an answer for each of some regions that make up these."""
    waiting = regions[::-1]
    for done in count():
        if not waiting:
            return
        if done + len(waiting) > MOST_REGIONS:
            raise Unknown
        region = waiting.pop()
        try:
            yield answer(region)
        except Split as split:
            waiting += [changed(region, change) for change in reversed(split.changes)]


def changed(region: Region, change: Change) -> Region:
    images = [change.get(i, x) for i, x in enumerate(region[0].context().gens())]
    return tuple(index.compose(*images) for index in region)


def variables_of(*polynomials: Polynomial) -> list[int]:
    return [i for i, degrees in enumerate(zip(*(p.degrees() for p in polynomials))) if max(degrees) > 0]


def at_origin(p: Polynomial) -> fmpq:
    return p[(0,) * p.context().nvars()]


def peeled(p: Polynomial, i: int, layers: int) -> Split:
    """Cut off the layers on which u_i is 0, 1, …."""
    if layers > MOST_REGIONS:
        raise Unknown
    context = p.context()
    return Split([*({i: context.constant(k)} for k in range(layers)), {i: context.gen(i) + layers}])


def _wedges(p: Polynomial, i: int, j: int) -> Split:
    """Cut along u_i = u_j. On a linear form, this is a step of Euclid's algorithm."""
    u = p.context().gens()
    return Split([{i: u[i] + u[j]}, {j: u[i] + u[j] + 1}])


def is_not_negative(p: Polynomial) -> bool:
    """Return True if p ≥ 0 throughout, and False if p < 0 throughout."""
    terms = p.to_dict()
    if all(c > 0 for c in terms.values()):
        return True
    if at_origin(p) < 0 and all(c < 0 for c in terms.values()):
        return False
    variables = variables_of(p)
    if len(variables) == 1:
        raise peeled(p, variables[0], _past_the_roots(univariate(p, variables[0])))
    highest = {powers: c for powers, c in terms.items() if sum(powers) == p.total_degree()}
    largest, least = max(highest, key=highest.__getitem__), min(highest, key=highest.__getitem__)
    if highest[least] < 0 < highest[largest]:
        if p.total_degree() > 1:
            raise Unknown
        raise _wedges(p, largest.index(1), least.index(1))
    # Moving along a variable mends a coefficient of the wrong sign only if a highest term is a multiple of its term.
    wrong = next((powers for powers, c in terms.items() if c * highest[largest] < 0), (0,) * len(largest))
    for powers in sorted(highest, key=lambda powers: -abs(highest[powers])):
        if all(high >= low for high, low in zip(powers, wrong)):
            raise peeled(p, next(i for i, (high, low) in enumerate(zip(powers, wrong)) if high > low), 1)
    raise Unknown


def sign(p: Polynomial) -> int:
    """Return the sign that p has throughout."""
    if not is_not_negative(p):
        return -1
    return 0 if is_not_negative(-p) else 1


def univariate(p: Polynomial, i: int) -> fmpq_poly:
    """Return p with every other variable at 0."""
    ray = fmpq_poly()
    for powers, c in zip(p.monoms(), p.coeffs()):
        if sum(powers) == powers[i]:
            ray[int(powers[i])] = c
    return ray


def _past_the_roots(p: fmpq_poly) -> int:
    """Return a whole number, at least 1, beyond the real part of every root. Moved there, p has one sign in all terms."""
    with working(64):
        roots: Any = p.numer().complex_roots()
        return max([1, *(int(root.real.upper().floor().fmpz()) + 1 for root, _ in roots)])


def denominator_of(p: Polynomial) -> int:
    """Return the least common denominator of the values of p. Those up to its degree in each variable generate all."""
    points = product(*(range(max(degree, 0) + 1) for degree in p.degrees()))
    return lcm(*(int(p(*point).q) for point in points if sum(point) <= p.total_degree()))


def floor_of(p: Polynomial) -> Polynomial:
    """Return ⌊p⌋, cutting the region into residue classes until p has one fractional part."""
    start = at_origin(p)
    if denominator_of(p - start) == 1:
        return p - start + start.floor()
    u = p.context().gens()
    for i in variables_of(p):
        moved = p.compose(*u[:i], u[i] + 1, *u[i + 1 :])
        if (step := denominator_of(moved - p)) > 1:
            if step > MOST_REGIONS:
                raise Unknown
            raise Split([{i: step * u[i] + residue} for residue in range(step)])
    raise Unknown


def lower_bounds(p: Polynomial, variables: list[int]) -> list[Polynomial]:
    """Return, for each variable, a polynomial in it and the earlier ones that p is not below, whatever the later are.

    Each tends to +∞ with its own variable, so that p is below any bound at only finitely many points. The last is p.
    Raise ArithmeticError if p plainly does not grow.
    """
    rays = {i: univariate(p, i) for i in variables}
    if any(ray.degree() < 1 or ray.leading_coefficient() < 0 for ray in rays.values()):
        raise ArithmeticError
    negative = [powers for powers, c in p.to_dict().items() if c < 0 and sum(map(bool, powers)) > 1]
    if not negative:
        bounds = [p]
        for i in reversed(variables[1:]):
            dip = rays[i](lowest_place(rays[i])) - rays[i][0]
            bounds.insert(0, bounds[0].subs({i: 0}) + dip)
        return bounds
    higher = {powers: c for powers, c in p.to_dict().items() if sum(powers) > 2}
    quadratic = p - p.context().from_dict(higher)
    if all(c > 0 for c in higher.values()) and _is_positive_definite(quadratic, variables):
        bounds = [quadratic]
        for i in reversed(variables[1:]):  # complete the square
            slope = bounds[0].derivative(i)
            bounds.insert(0, bounds[0] - slope**2 / (2 * at_origin(slope.derivative(i))))
        return [*bounds[:-1], p]
    worst = min(negative, key=lambda powers: p[powers])
    i, j, *_ = (k for k, power in enumerate(worst) if power)
    if sum(worst) == 2 and (steep := [k for k in (i, j) if rays[k].degree() > 2]):  # further out, its square gains
        raise peeled(p, steep[0], 1)
    raise _wedges(p, i, j)


def _is_positive_definite(p: Polynomial, variables: list[int]) -> bool:
    rows = [[at_origin(p.derivative(i).derivative(j)) for j in variables] for i in variables]
    return all(fmpq_mat([row[:size] for row in rows[:size]]).det() > 0 for size in range(1, len(rows) + 1))


def _turn(p: fmpq_poly) -> int:
    """Return a whole number from which on p rises."""
    if p.degree() == 2:
        turn = max(int((-p[1] / (2 * p[2])).ceil()), 0)
    else:
        turn = 0 if min(p.coeffs()[1:]) >= 0 else _past_the_roots(p.derivative())
    SUM_POINTS.require(turn)  # each point before it may have to be looked at
    return turn


def lowest_place(p: fmpq_poly) -> int:
    """Return the whole number from 0 on at which p is least, for a polynomial that tends to +∞."""
    turn = _turn(p)
    first = max(turn - 1, 0) if p.degree() == 2 else 0
    return min(range(first, turn + 1), key=p)


def below(p: fmpq_poly, bound: fmpq) -> Iterator[int]:
    """Yield the whole numbers from 0 on at which p is below the bound."""
    turn, first = _turn(p), 0
    if p.degree() == 2:  # it falls all the way to its turn
        first = bisect_left(range(turn), True, key=lambda k: p(k) < bound)
    for k in count(first):
        if p(k) < bound:
            yield k
        elif k >= turn:
            return
