"""Certified roots: subdivision finds and separates them all, and interval Newton narrows each."""

from collections.abc import Callable
from math import prod

from flint import arb, ctx, fmpq, fmpz_poly

from astragal.analysis.annihilators import annihilator
from astragal.analysis.boxes import (
    MOST_BOXES,
    MOST_HALVINGS,
    Box,
    describe_boxes,
    halves,
    merged,
    precision_for,
    share_of,
)
from astragal.analysis.function import Function, Interval
from astragal.analysis.ranges import over
from astragal.base.errors import AstragalError, Undecided
from astragal.base.scope import working
from astragal.numbers.balls import endpoints, hull, sign, simplest_between
from astragal.numbers.graph import ball_at, rational_of
from astragal.numbers.number import Number, Real, node
from astragal.numbers.operation import Operation, real_only
from astragal.numbers.standings import PROVED, keeps_standing

_NAMED_ROOTS = 5
_SIMPLE = 2**48  # a root is tried as a fraction if the simplest one near it has a denominator below this
_GUESSING_BITS = 128


@keeps_standing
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
            if root is not None:
                found.append(interval.point(root))
    if unsettled:
        elsewhere = ", ".join(root.digits(8) for root in found[:_NAMED_ROOTS])
        if len(found) > _NAMED_ROOTS:
            elsewhere += ", …"
        raise Undecided(
            f"the roots {describe_boxes(interval, unsettled)} are not settled (a multiple root, a pole or a "
            f"root at an inexact end may be there); elsewhere: {elsewhere or 'none'}"
        )
    return tuple(found)


def _subdivided(function: Function, start: fmpq, stop: fmpq) -> tuple[list[Box], list[Box]]:
    """Return boxes where f is strictly monotone, and boxes left unsettled. Outside them f has no root."""
    monotone, zero, level = [], [], [(start, stop)]
    budget = share_of(function, MOST_BOXES)
    for _ in range(MOST_HALVINGS):
        budget -= len(level)
        if not level or budget < 0:
            break
        boxes, level = level, []
        for box in boxes:
            with precision_for(box):
                value, slope, _ = over(function, *box)
            if sign(value):
                continue
            if sign(slope):
                monotone.append(box)
            elif value.is_zero():
                zero.append(box)
            else:
                level += halves(box)
    return monotone, zero + level


def only_root(function: Function, order: int, box: Box) -> Number | None:
    """Given that g = f or f′ (`order` 0 or 1) is strictly monotone on the box, return its root there, or None."""
    lower_sign, upper_sign = (_sign_at(function, order, end, box) for end in box)
    if lower_sign == 0 or upper_sign == 0:
        return Number(box[0] if lower_sign == 0 else box[1])
    if lower_sign == upper_sign:
        return None
    root = node(_ROOT, function, order, *_bracketed(function, order, box, upper_sign))
    if function.standing in PROVED:
        with working(_GUESSING_BITS):
            near = simplest_between(*endpoints(ball_at(root, _GUESSING_BITS)))
        if near.q < _SIMPLE and box[0] <= near <= box[1] and _vanishes(function, order, near):
            return Number(near)
    return root


def _value(function: Function, order: int, x: arb) -> arb:
    return function.taylor(x, order + 1)[order]


def _vanishes(function: Function, order: int, x: fmpq) -> bool:
    try:
        with working(_GUESSING_BITS):
            if _value(function, order, arb(x)).is_zero():
                return True
            return order == 0 and rational_of(function.at(x)) == 0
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
    raise Undecided("a root may lie at the end of the interval")


def _bracketed(function: Function, order: int, box: Box, rising: int) -> Box:
    """Bisect until one evaluation bounds the slope on the whole box within a factor of 3, so that Newton contracts."""
    lower, upper = box
    for _ in range(MOST_HALVINGS):
        with precision_for((lower, upper)):
            slope = _value(function, order + 1, hull(lower, upper))
            if 2 * slope.rad() < abs(slope.mid()):
                break
            # The middle may be the root itself; then points on both sides of it have signs.
            trials = (lower + (upper - lower) * fmpq(eighths, 8) for eighths in (4, 3, 5))
            signed = ((x, side) for x in trials if (side := sign(_value(function, order, arb(x)))))
            x, side = next(signed, (lower, 0))
        if not side:
            break
        lower, upper = (lower, x) if side == rising else (x, upper)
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


def _polynomial(function: Function, order: int, lower: fmpq, upper: fmpq) -> fmpz_poly | None:
    """Return the factor of the annihilator that vanishes at the root, or all those that may."""
    if (multiple := annihilator(function, order)) is None:
        return None
    with working(2 * _GUESSING_BITS):
        root = _newton(function, order, lower, upper)
        return prod((factor for factor, _ in multiple.factor()[1] if factor(root).contains(0)), start=fmpz_poly([1]))


_ROOT = Operation("root", real_only(_newton), polynomial=_polynomial)
