"""Certified roots: subdivision finds and separates them all, and interval Newton narrows each."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from flint import arb, ctx, fmpq

from astragal.base.errors import AstragalError, Undecided
from astragal.base.scope import working
from astragal.numbers.balls import endpoints, hull, sign, simplest_between
from astragal.numbers.function import Function, Interval
from astragal.numbers.graph import Operation, ball_at
from astragal.numbers.number import Number, Real, node

Box = tuple[fmpq, fmpq]

# The effort of one search: how many boxes it looks at, and how often it halves one.
MOST_BOXES = 40_000
MOST_HALVINGS = 300


def roots(f: Callable[[Number], Real], lower: Real, upper: Real) -> tuple[Number, ...]:
    """All the roots of f in the closed interval, in increasing order.

    Each is proved to be the only root near it, and the rest of the interval is proved to have none. A root that is a
    simple fraction comes out exact. A part that cannot be settled (a multiple root, a pole) is named in Undecided.

    >>> roots(lambda x: (x**2 - 2) * (3 * x - 1), 0, 2)
    (1/3 (exact), 1.4142135623730950488 (enclosed))
    """
    interval = Interval(lower, upper)
    function = interval.trace(f)
    monotone, unsettled = _subdivided(function, interval.start, interval.stop)
    found = []
    for box in merged(monotone):
        try:
            root = only_root(function, 0, box)
        except Undecided:
            unsettled.append(box)
        else:
            found += [] if root is None else [interval.point(root)]
    if unsettled:
        elsewhere = ", ".join(root.digits(8) for root in found[:5]) + ", …" * (len(found) > 5)
        raise Undecided(
            f"undecided: the roots {describe_boxes(interval, unsettled)} are not settled (a multiple root, a pole or a "
            f"root at an inexact end may be there); elsewhere: {elsewhere or 'none'}"
        )
    return tuple(found)


def _subdivided(function: Function, start: fmpq, stop: fmpq) -> tuple[list[Box], list[Box]]:
    """Return boxes where f is strictly monotone, and boxes left unsettled. Outside them f has no root."""
    monotone, zero, level = [], [], [(start, stop)]
    budget = MOST_BOXES
    for _ in range(MOST_HALVINGS):
        if not level or (budget := budget - len(level)) < 0:
            break
        boxes, level = level, []
        for box in boxes:
            with precision_for(box):
                value, slope, _ = function.over(*box)
            if sign(value):
                continue
            if sign(slope):
                monotone.append(box)
            elif value.is_zero():
                zero.append(box)
            else:
                level += halves(box)
    return monotone, zero + level


def precision_for(box: Box) -> AbstractContextManager[None]:
    return working(96 + 3 * max(end.height_bits() for end in box))


def halves(box: Box) -> list[Box]:
    middle = (box[0] + box[1]) / 2
    return [(box[0], middle), (middle, box[1])]


def merged(boxes: list[Box]) -> list[Box]:
    """Join boxes that touch. A derivative with a strict sign on each has the same sign on both."""
    runs: list[Box] = []
    for lower, upper in sorted(boxes):
        if runs and runs[-1][1] >= lower:
            lower = runs.pop()[0]
        runs.append((lower, upper))
    return runs


def describe_boxes(interval: Interval, boxes: list[Box]) -> str:
    places = []
    for box in merged(boxes):
        lower, upper = (f"{float(interval.point(end)):.8g}" for end in box)
        narrow = box[1] - box[0] < (interval.stop - interval.start) / 2**100 and box[0] <= 0 <= box[1]
        places.append(f"near {lower}" if lower == upper else "near 0" if narrow else f"between {lower} and {upper}")
    places = list(dict.fromkeys(places))
    return " and ".join(places[:3]) + (f" and in {len(places) - 3} more places" if len(places) > 3 else "")


def only_root(function: Function, order: int, box: Box) -> Number | None:
    """Given that g = f or f′ (`order` 0 or 1) is strictly monotone on the box, return its root there, or None."""
    lower_sign, upper_sign = (_sign_at(function, order, end, box) for end in box)
    if lower_sign == 0 or upper_sign == 0:
        return Number(box[0] if lower_sign == 0 else box[1])
    if lower_sign == upper_sign:
        return None
    root = node(_ROOT, function, order, *_bracketed(function, order, box, upper_sign))
    if function._standing in ("exact", "enclosed"):
        with working(128):
            near = simplest_between(*endpoints(ball_at(root, 128)))
        if near.q < 2**48 and box[0] <= near <= box[1] and _vanishes(function, order, near):
            return Number(near)
    return root


def _value(function: Function, order: int, x: arb) -> arb:
    return function.taylor(x, order + 1)[order]


def _vanishes(function: Function, order: int, x: fmpq) -> bool:
    try:
        with working(128):
            return _value(function, order, arb(x)).is_zero() or (order == 0 and function.at(x)._rational == 0)
    except AstragalError:
        return False


def _sign_at(function: Function, order: int, x: fmpq, box: Box) -> int:
    with precision_for(box):
        if found := sign(_value(function, order, arb(x))):
            return found
    if _vanishes(function, order, x):
        return 0
    with precision_for(box), working(ctx.prec + 2048):
        if found := sign(_value(function, order, arb(x))):
            return found
    raise Undecided("undecided: a root may lie at the end of the interval")


def _bracketed(function: Function, order: int, box: Box, rising: int) -> Box:
    """Bisect until one evaluation bounds the slope on the whole box within a factor of 3, so that Newton contracts."""
    lower, upper = box
    for _ in range(MOST_HALVINGS):
        with precision_for((lower, upper)):
            slope = _value(function, order + 1, hull(lower, upper))
            if 2 * slope.rad() < abs(slope.mid()):
                break
            # The middle may be the root itself; then points on both sides of it have signs.
            moved = False
            for x in [lower + (upper - lower) * fmpq(k, 8) for k in (4, 3, 5)]:
                if side := sign(_value(function, order, arb(x))):
                    lower, upper, moved = (lower, x, True) if side == rising else (x, upper, True)
                    break
            if not moved:
                break
    return lower, upper


def _newton(function: Function, order: int, lower: fmpq, upper: fmpq) -> arb:
    """Narrow the one root r of g in [lower, upper].

    For m in a ball X around r, the mean value theorem puts r in m − g(m)/g′(X). Each step about doubles the correct
    bits, so each works at just the precision that it can fill.
    """
    goal, guard = ctx.prec, 32
    with precision_for((lower, upper)):
        x = hull(lower, upper)
    while x.rel_accuracy_bits() < goal and guard <= 4 * goal and not x.rad() < arb((1, -4 * goal)):
        have, target = max(x.rel_accuracy_bits(), 32), goal + 8
        while target > 2 * have:
            target = target // 2 + 8
        with working(have + guard):
            slope = (order + 1) * _value(function, order + 1, x)
        with working(target + guard):
            step = x.mid() - _value(function, order, x.mid()) / slope
            narrower = x.intersection(step) if step.is_finite() else x
        if not narrower.rad() * 4 < x.rad() * 3:
            guard *= 2
        x = narrower
    return x


_ROOT = Operation(_newton)
