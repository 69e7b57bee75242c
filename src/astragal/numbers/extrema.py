"""Certified global extrema, by branch and bound."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from typing import Any

from flint import arb, ctx, fmpq

from astragal.base.errors import Undecided
from astragal.base.scope import working
from astragal.numbers.arithmetic import LARGER
from astragal.numbers.balls import NAN, sign
from astragal.numbers.function import Function, Interval
from astragal.numbers.graph import Operation, ball_at
from astragal.numbers.number import Number, Real, apply, node
from astragal.numbers.roots import MOST_BOXES, Box, describe_boxes, halves, merged, only_root, precision_for

_HALVINGS = 64  # a box still open after these is left to `_rough_maximum`


def maximum(f: Callable[[Number], Real], lower: Real, upper: Real) -> Number:
    """The greatest value of f on the closed interval: global, and proved so. If f jumps, it is the supremum.

    >>> maximum(lambda x: x * (1 - x**2), 0, 1)
    0.38490017945975050967 (enclosed)
    """
    interval = Interval(lower, upper)
    function = interval.trace(f)
    points, rough = _candidates(function, interval)
    values = [value for _, value in points]
    if rough:
        values.append(node(_ROUGH_MAXIMUM, function, tuple(merged(rough))))
    best = values[0]
    for value in values[1:]:
        best = apply(LARGER, best, value)
    return best


def minimum(f: Callable[[Number], Real], lower: Real, upper: Real) -> Number:
    """The least value of f on the closed interval: global, and proved so. If f jumps, it is the infimum.

    >>> minimum(lambda x: x + 1 / x, "1/2", 3)
    2 (exact)
    """
    return -maximum(_negated(f), lower, upper)


def argmax(f: Callable[[Number], Real], lower: Real, upper: Real) -> Number:
    """The one point of the closed interval where f is greatest. Undecided unless that point is proved unique.

    >>> argmax(lambda x: x * (1 - x**2), 0, 1)
    0.57735026918962576451 (enclosed)
    """
    interval = Interval(lower, upper)
    points, rough = _candidates(interval.trace(f), interval)
    if rough:
        raise Undecided(f"undecided: the function is too flat or not smooth {describe_boxes(interval, rough)}")
    best = points[0]
    for point in points[1:]:
        best = point if _above(point[1], best[1]) else best
    for point in points:
        if point is not best and not _above(best[1], point[1]):
            places = " and ".join(interval.point(x).digits(8) for x, _ in (best, point))
            raise Undecided(f"undecided: the values at {places} are not told apart, so neither is proved the best")
    return interval.point(best[0])


def argmin(f: Callable[[Number], Real], lower: Real, upper: Real) -> Number:
    """The one point of the closed interval where f is least. Undecided unless that point is proved unique."""
    return argmax(_negated(f), lower, upper)


def _negated(f: Any) -> Callable[[Number], Real]:
    return -f if hasattr(f, "free_symbols") else (lambda x: -Number(f(x))) if callable(f) else f


def _above(x: Number, y: Number) -> bool:
    try:
        return x > y
    except Undecided:
        return False


def _candidates(function: Function, interval: Interval) -> tuple[list[tuple[Number, Number]], list[Box]]:
    """Return pairs (x, f(x)) and boxes, such that f is greatest only at those x or in those boxes."""
    points = [(Number(end), function.at(end)) for end in (interval.start, interval.stop)]
    floor, concave, rough = _search(function, (interval.start, interval.stop))
    for box in merged(concave):
        try:
            if (x := only_root(function, 1, box)) is not None and x._rational not in (interval.start, interval.stop):
                points.append((x, function.at(x)))
        except Undecided:
            rough.append(box)
    for box in rough:
        with precision_for(box):
            if not function.over(*box)[0].is_finite():
                where = describe_boxes(interval, [box])
                raise Undecided(f"undecided: the function is not proved to be defined and bounded {where}")
    return [(x, value) for x, value in points if not ball_at(value, 128) < floor], rough


def _search(function: Function, whole: Box) -> tuple[arb, list[Box], list[Box]]:
    """Return a value that f reaches, and boxes (strictly concave, and other) that cover its inner global maxima.

    A box is dropped if f stays below that value on it, or has no local maximum in it: f′ ≠ 0 or f″ > 0 throughout.
    """
    with precision_for(whole):
        floor = _raised(_raised(arb.neg_inf(), function.on(arb(whole[0]))), function.on(arb(whole[1])))
    level, budget = [whole], MOST_BOXES
    concave: list[tuple[arb, Box]] = []
    constant: list[tuple[arb, Box]] = []

    def in_the_running(boxes: list[tuple[arb, Box]]) -> list[Box]:
        return [box for value, box in boxes if not value < floor]

    for _ in range(_HALVINGS):
        unsettled: list[tuple[arb, Box]] = []
        for box in level:
            with precision_for(box):
                value, slope, bend = function.over(*box)
                if value.is_finite() and not value < floor:
                    floor = _raised(floor, function.on(arb((box[0] + box[1]) / 2)))
            if not sign(slope) and not bend > 0:
                (concave if bend < 0 else constant if slope.is_zero() else unsettled).append((value, box))
        level = [half for box in in_the_running(unsettled) for half in halves(box)]
        if not level or (budget := budget - len(level)) < 0:
            break
    return floor, in_the_running(concave), in_the_running(constant + unsettled)


def _raised(floor: arb, reached: arb) -> arb:
    return reached.lower() if reached.is_finite() and reached.lower() > floor else floor


def _rough_maximum(function: Function, boxes: tuple[Box, ...]) -> arb:
    """Enclose the maximum on the boxes by always halving the one with the highest upper bound."""
    floor, order = arb.neg_inf(), count()
    heap: list[tuple[arb, int, Box]] = []

    def push(box: Box) -> None:
        nonlocal floor
        value = function.over(*box)[0]
        for x in (*box, (box[0] + box[1]) / 2):
            floor = _raised(floor, function.on(arb(x)))
        heappush(heap, (-(value.upper() if value.is_finite() else arb.pos_inf()), -next(order), box))

    precision = min(ctx.prec, 1024)  # convergence is only linear: past this, say undecided rather than hang
    with working(precision + 32):
        for box in boxes:
            push(box)
        for _ in range(4 * precision):
            if -heap[0][0] - floor <= abs(floor) * arb(fmpq(1, 2**precision)):
                break
            for half in halves(heappop(heap)[2]):
                push(half)
        return floor.union(-heap[0][0]) if floor.is_finite() else NAN


_ROUGH_MAXIMUM = Operation(_rough_maximum)
