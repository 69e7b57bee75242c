"""The limit of a sequence from a few of its values, without a proof. The radius is that by which two fits disagree."""

import operator
from collections.abc import Callable, Iterator
from functools import cache, partial
from math import ceil
from time import process_time
from typing import NamedTuple

from flint import arb, arb_mat, ctx

from astragal.base.scope import working
from astragal.numbers.balls import NAN, error
from astragal.numbers.decide import accurate_ball
from astragal.numbers.number import Number, Real

MOST_BITS = 420  # numerical work goes to at most about 120 digits
CAUTION = 100  # times the disagreement
_LEAST_BITS = 24  # on which two fits must agree
_RUN = 24  # neighbouring values that must all come closer to the limit
_MOST_LOGS = 3
_FEW_UNKNOWNS, _LEAST_UNKNOWNS, _MOST_UNKNOWNS = 5, 24, 60
_SMOOTH_BITS = 40
_FLOAT_ERROR = 2.0**-51
_SPARE_BITS = 28  # that a caller asks for beyond its digits
_LOST_BITS = 5  # for each unknown, since a fit cancels
_PERIOD, _MANY = 60, 6000  # cheap values are fitted far out, in steps that suit whatever repeats with a small period
_DEAR_SECONDS = 0.002  # for one call of a function that cannot be traced
_PROBES = (2**8, 2**10, 2**12)

Values = Callable[[int], arb]
Basis = Callable[[int, int], list[arb]]  # at n, so many functions of which value(n) − limit is to be a combination


class _Window(NamedTuple):
    """The points of a fit are last, last − stride, …: one more than its unknowns."""

    last: int
    unknowns: int
    stride: int


def agreed(rough: arb, fine: arb) -> arb:
    return fine + error(CAUTION * abs(fine - rough) + abs(fine) * arb((1, -ctx.prec)))


def is_dear_to_call(values: Values) -> bool:
    """A function with a loop in it gets slower as n grows, and only the clock can tell."""

    def seconds(n: int) -> float:
        began = process_time()
        values(n)
        return process_time() - began

    return any(seconds(n) > _DEAR_SECONDS and seconds(n + 1) > _DEAR_SECONDS for n in _PROBES)


def ball_of_a_call(value: Real) -> arb:
    """A float was rounded before it came back, so its last digits are noise."""
    ball = accurate_ball(Number(value), ctx.prec)
    return ball + error(ball * _FLOAT_ERROR) if isinstance(value, float) else ball


def sequence_limit(values: Values, is_dear: bool, least: int = 0, period: int = 1) -> arb:
    """Return the limit of values(n), or NaN. Dear values are taken below a few hundred, and others as far as `least` too."""
    bits = min(ctx.prec, MOST_BITS)
    unknowns = min(max(bits // 3, _LEAST_UNKNOWNS), _MOST_UNKNOWNS)
    if is_dear:
        fewer = unknowns * 3 // 4
        windows = [_Window(5 * fewer // 2 + 4, fewer, 2), _Window(4 * unknowns, unknowns, 2)]
    else:
        unit = _PERIOD if period == 1 else period * ceil(_PERIOD / period)
        stride = unit * max(least // _MANY, 1)
        last = max(least, _MANY, (unknowns + 8) * stride)
        for_noisy_values = _Window(last, _FEW_UNKNOWNS, stride * 8)
        windows = [_Window(last, unknowns, stride), for_noisy_values]
    precision = bits + _LOST_BITS * unknowns

    @cache
    def known(n: int) -> arb:
        with working(precision):
            return values(n)

    best = NAN
    with working(precision):
        for window in windows:
            if not best.rel_accuracy_bits() > bits - _SPARE_BITS:
                best = _narrower(best, _limit_from(known, window, bits))
    return best


def _narrower(best: arb, other: arb) -> arb:
    return other if other.is_finite() and not best.rad() <= other.rad() else best


def _limit_from(values: Values, window: _Window, bits: int) -> arb:
    last = window.last
    best = agreed(values(last - 3 * window.stride - 1), values(last))
    for model, stride in _models(values, window):
        best = _narrower(best, _twice_fitted(values, model, window._replace(stride=stride)))
        if best.rel_accuracy_bits() > bits:
            break
    size = abs(values(last)).max(abs(values(last // 2)))
    if not (best.rad() <= size * arb((1, -_LEAST_BITS)) and _comes_closer(values, last, best)):
        return NAN
    return NAN if _keeps_swinging(values, window) else best


def _models(values: Values, window: _Window) -> Iterator[tuple[Basis, int]]:
    """Yield each with the step between its points."""

    def change(n: int, back: int) -> arb:
        return values(n) - values(n - back)

    def levin(back: int, n: int, count: int) -> list[arb]:
        """The last change says how the rest fall, be it geometrically or by any power."""
        return [change(n, back) * arb(n) ** (back - 1 - j) for j in range(count)]

    yield partial(_powers, 1, 0), window.stride
    # Unless the ratio of two changes is smooth out to infinity, Levin's model finds the next turning point instead.
    ratio = _twice_fitted(lambda n: change(n, 2) / change(n - 2, 2), partial(_powers, 1, 0), window)
    if ratio.is_finite() and ratio.rad() < arb((1, -_SMOOTH_BITS)):
        yield partial(levin, 2), window.stride
    if all(change(n, 1) * change(n - 1, 1) < 0 for n in range(window.last - window.unknowns, window.last + 1)):
        yield partial(levin, 1), 1
    yield from ((partial(_powers, 1, logs), window.stride) for logs in range(1, _MOST_LOGS + 1))
    yield from ((partial(_powers, 2, logs), window.stride) for logs in (0, 1))


def _twice_fitted(values: Values, basis: Basis, window: _Window) -> arb:
    """The second fit is to earlier values, of another residue class, in case they alternate."""
    last, unknowns, stride = window
    fine = _fitted(values, basis, last, unknowns, stride)
    return agreed(_fitted(values, basis, last - 2 * stride - 1, unknowns - 2, stride), fine)


def _keeps_swinging(values: Values, window: _Window) -> bool:
    """A fit finds the middle of a swing that never dies down."""
    count = min(window.stride, _RUN // 2)
    return tends_to_more_than_zero(
        lambda n: sum((abs(values(n - i) - values(n - i - 1)) for i in range(count)), arb(0)), window
    )


def tends_to_more_than_zero(sizes: Values, window: _Window | None = None) -> bool:
    last, unknowns, stride = window or _Window(_MANY, _LEAST_UNKNOWNS, _PERIOD)
    window = _Window(last, min(unknowns, _LEAST_UNKNOWNS // 2), stride)
    limits = (_twice_fitted(sizes, partial(_powers, root, 0), window) for root in (1, 2))
    return any(limit > 0 and limit.rel_accuracy_bits() > _LEAST_BITS for limit in limits)


def _powers(root: int, logs: int, n: int, count: int) -> list[arb]:
    """Powers of a root of 1/n, each times the powers of log n up to `logs`."""
    t, log = 1 / arb(n).root(root), arb(n).log()
    return [t ** (j // (logs + 1) + 1) * log ** (j % (logs + 1)) for j in range(count)]


def _fitted(values: Values, basis: Basis, last: int, unknowns: int, stride: int) -> arb:
    points = range(last, last - unknowns * stride - 1, -stride)
    known = list(map(values, points))
    with working(ctx.prec + 2 * _LOST_BITS * unknowns):
        weights = _weights([[arb(1), *basis(n, unknowns)] for n in points])
        return sum(map(operator.mul, weights, known), arb(0)) if weights else NAN


def _weights(rows: list[list[arb]]) -> list[arb]:
    """Return those of the values in the limit. They are taken as exact, so that only the values' own errors are carried."""
    scales = [entry.abs_upper() for entry in rows[0]]
    if not (all(scale > 0 for scale in scales) and all(entry.is_finite() for row in rows for entry in row)):
        return []
    matrix = arb_mat([[(entry / scale).mid() for entry, scale in zip(row, scales)] for row in rows])
    try:
        weights = matrix.transpose().solve(arb_mat([[1]] + [[0]] * (len(rows) - 1)), algorithm="approx")
    except ZeroDivisionError:
        return []
    return [weight.mid() for weight in weights.entries()]


def _comes_closer(values: Values, last: int, limit: arb) -> bool:
    """A fit also finds a value for what grows or keeps swinging."""
    before, after = (max((values(n - i) - limit).abs_lower() for i in range(_RUN)) for n in (last // 2, last))
    return bool(after <= before * 0.99)
