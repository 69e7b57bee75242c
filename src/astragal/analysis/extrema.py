"""Certified global extrema, by branch and bound."""

from collections.abc import Callable
from functools import partial, reduce
from heapq import heappop, heappush
from itertools import count

from flint import arb, ctx, fmpq

from astragal.analysis.boxes import MOST_BOXES, Box, describe_boxes, halves, merged, precision_for, share_of
from astragal.analysis.function import Function, Interval, as_callable
from astragal.analysis.ranges import over
from astragal.analysis.roots import only_root
from astragal.base.errors import Undecided
from astragal.base.scope import working
from astragal.numbers.arithmetic import LARGER
from astragal.numbers.balls import NAN, sign
from astragal.numbers.compare import is_surely_less
from astragal.numbers.graph import ball_at, rational_of
from astragal.numbers.number import Number, Real, apply, node
from astragal.numbers.operation import Operation, real_only
from astragal.numbers.standings import keeps_standing

_HALVINGS = 64  # a box still open after these is left to `_rough_maximum`
_MOST_ROUGH_BITS = 1024  # it converges only linearly: past this, say undecided rather than hang


@keeps_standing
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
    return reduce(partial(apply, LARGER), values)


def minimum(f: Callable[[Number], Real], lower: Real, upper: Real) -> Number:
    """The least value of f on the closed interval: global, and proved so. If f jumps, it is the infimum.

    >>> minimum(lambda x: x + 1 / x, "1/2", 3)
    2 (exact)
    """
    return -maximum(_negated(f), lower, upper)


@keeps_standing
def argmax(f: Callable[[Number], Real], lower: Real, upper: Real) -> Number:
    """The one point of the closed interval where f is greatest. Undecided unless that point is proved unique.

    >>> argmax(lambda x: x * (1 - x**2), 0, 1)
    0.57735026918962576451 (enclosed)
    """
    interval = Interval(lower, upper)
    points, rough = _candidates(interval.trace(f), interval)
    if rough:
        raise Undecided(f"the function is too flat or not smooth {describe_boxes(interval, rough)}")
    best = points[0]
    for point in points[1:]:
        best = point if is_surely_less(best[1], point[1]) else best
    for point in points:
        if point is not best and not is_surely_less(point[1], best[1]):
            places = " and ".join(interval.point(x).digits(8) for x, _ in (best, point))
            raise Undecided(f"the values at {places} are not told apart, so neither is proved the best")
    return interval.point(best[0])


def argmin(f: Callable[[Number], Real], lower: Real, upper: Real) -> Number:
    """The one point of the closed interval where f is least. Undecided unless that point is proved unique."""
    return argmax(_negated(f), lower, upper)


def _negated(f: Callable[[Number], Real]) -> Callable[[Number], Real]:
    function = as_callable(f)
    return lambda x: -Number(function(x))


def _candidates(function: Function, interval: Interval) -> tuple[list[tuple[Number, Number]], list[Box]]:
    """Return pairs (x, f(x)) and boxes, such that f is greatest only at those x or in those boxes."""
    points = [(Number(end), function.at(end)) for end in (interval.start, interval.stop)]
    floor, concave, rough = _search(function, (interval.start, interval.stop))
    for box in merged(concave):
        try:
            if (x := only_root(function, 1, box)) is not None and rational_of(x) not in (interval.start, interval.stop):
                points.append((x, function.at(x)))
        except Undecided:
            rough.append(box)
    for box in rough:
        with precision_for(box):
            if not over(function, *box)[0].is_finite():
                where = describe_boxes(interval, [box])
                raise Undecided(f"the function is not proved to be defined and bounded {where}")
    return [(x, value) for x, value in points if not ball_at(value, 128) < floor], rough


def _search(function: Function, whole: Box) -> tuple[arb, list[Box], list[Box]]:
    """Return a value that f reaches, and boxes (strictly concave, and other) that cover its inner global maxima.

    A box is dropped if f stays below that value on it, or has no local maximum in it: f′ ≠ 0 or f″ > 0 throughout.
    """
    with precision_for(whole):
        floor = _raised(_raised(arb.neg_inf(), function.on(arb(whole[0]))), function.on(arb(whole[1])))
    level, budget = [whole], share_of(function, MOST_BOXES)
    concave: list[tuple[arb, Box]] = []
    constant: list[tuple[arb, Box]] = []

    def in_the_running(boxes: list[tuple[arb, Box]]) -> list[Box]:
        return [box for value, box in boxes if not value < floor]

    for _ in range(_HALVINGS):
        unsettled: list[tuple[arb, Box]] = []
        for box in level:
            with precision_for(box):
                value, slope, bend = over(function, *box)
                if value.is_finite() and not value < floor:
                    floor = _raised(floor, function.on(arb((box[0] + box[1]) / 2)))
            if sign(slope) or bend > 0:
                continue
            if bend < 0:
                concave.append((value, box))
            elif slope.is_zero():
                constant.append((value, box))
            else:
                unsettled.append((value, box))
        level = [half for box in in_the_running(unsettled) for half in halves(box)]
        budget -= len(level)
        if not level or budget < 0:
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
        value = over(function, *box)[0]
        for x in (*box, (box[0] + box[1]) / 2):
            floor = _raised(floor, function.on(arb(x)))
        heappush(heap, (-(value.upper() if value.is_finite() else arb.pos_inf()), -next(order), box))

    precision = min(ctx.prec, _MOST_ROUGH_BITS)
    with working(precision + 32):
        for box in boxes:
            push(box)
        for _ in range(4 * precision):
            if -heap[0][0] - floor <= abs(floor) * arb(fmpq(1, 2**precision)):
                break
            for half in halves(heappop(heap)[2]):
                push(half)
        return floor.union(-heap[0][0]) if floor.is_finite() else NAN


_ROUGH_MAXIMUM = Operation("rough maximum", real_only(_rough_maximum))
