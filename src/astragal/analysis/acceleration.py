"""The limit of a sequence from a few of its values, without a proof. The radius is that by which two fits disagree."""

import operator
from collections.abc import Callable, Iterator
from functools import cache, partial
from time import process_time

from flint import arb, arb_mat, ctx

from astragal.base.scope import working
from astragal.numbers.balls import NAN, error

MOST_BITS = 420  # numerical work goes to at most about 120 digits
CAUTION = 100  # times the disagreement
_LEAST_BITS = 24  # on which two fits must agree
_RUN = 24  # neighbouring values that must all come closer to the limit
_MOST_LOGS = 3
_LEAST_UNKNOWNS, _MOST_UNKNOWNS = 24, 60
_SPARE_BITS = 28  # that a caller asks for beyond its digits
_LOST_BITS = 5  # for each unknown, since a fit cancels
_PERIOD, _MANY = 60, 6000  # cheap values are fitted far out, in steps that suit whatever repeats with a small period
_DEAR_SECONDS = 0.002  # for one call of a function that cannot be traced
_PROBES = (2**8, 2**10, 2**12)

Values = Callable[[int], arb]
Basis = Callable[[int, int], list[arb]]  # at n, so many functions of which value(n) − limit is to be a combination


def agreed(rough: arb, fine: arb) -> arb:
    return fine + error(CAUTION * abs(fine - rough) + abs(fine) * arb((1, -ctx.prec)))


def is_dear_to_call(values: Values) -> bool:
    """A function with a loop in it gets slower as n grows, and only the clock can tell."""

    def seconds(n: int) -> float:
        began = process_time()
        values(n)
        return process_time() - began

    return any(seconds(n) > _DEAR_SECONDS and seconds(n + 1) > _DEAR_SECONDS for n in _PROBES)


def sequence_limit(values: Values, is_dear: bool, least: int = 0) -> arb:
    """Return the limit of values(n), or NaN. Dear values are taken below a few hundred, and others as far as `least` too."""
    bits = min(ctx.prec, MOST_BITS)
    unknowns = min(max(bits // 3, _LEAST_UNKNOWNS), _MOST_UNKNOWNS)
    values = cache(values)
    with working(bits + _LOST_BITS * unknowns):
        if not is_dear:
            return _best_fit(values, max(_MANY, least), unknowns, _PERIOD * max(least // _MANY, 1), bits)
        fewer = unknowns * 3 // 4
        quick = _best_fit(values, 5 * fewer // 2 + 4, fewer, 2, bits)
        return (
            quick
            if quick.rel_accuracy_bits() > bits - _SPARE_BITS
            else _best_fit(values, 4 * unknowns, unknowns, 2, bits)
        )


def _best_fit(values: Values, last: int, unknowns: int, stride: int, bits: int) -> arb:
    """Fit each model to values(n) at n = last, last − stride, …, and again to earlier ones."""
    earlier = last - 3 * stride - 1  # in another residue class, in case the values alternate
    best = agreed(values(earlier), values(last))
    for model, step in _models(values, stride):
        if best.rel_accuracy_bits() > bits:
            break
        fine, rough = (
            _fitted(values, model, n, count, step) for n, count in ((last, unknowns), (earlier, unknowns - 2))
        )
        if (ball := agreed(rough, fine)).is_finite() and ball.rad() < best.rad():
            best = ball
    is_known = best.rad() <= max(abs(values(last)).upper(), abs(values(last // 2)).upper()) * arb((1, -_LEAST_BITS))
    return best if is_known and _comes_closer(values, last, best) else NAN


def _models(values: Values, stride: int) -> Iterator[tuple[Basis, int]]:
    """Yield each with the step between its points."""

    def alternating(n: int, count: int) -> list[arb]:
        return [(values(n) - values(n - 1)) * arb(n) ** -j for j in range(count)]

    def levin(n: int, count: int) -> list[arb]:
        """The last change says how the rest fall, be it geometrically or by any power."""
        return [(values(n) - values(n - 2)) * arb(n) ** (1 - j) for j in range(count)]

    yield partial(_powers, 1, 0), stride
    yield levin, stride
    yield alternating, 1
    yield from ((partial(_powers, 1, logs), stride) for logs in range(1, _MOST_LOGS + 1))
    yield from ((partial(_powers, 2, logs), stride) for logs in (0, 1))


def _powers(root: int, logs: int, n: int, count: int) -> list[arb]:
    """Powers of a root of 1/n, each times the powers of log n up to `logs`."""
    t, log = 1 / arb(n).root(root), arb(n).log()
    return [t ** (j // (logs + 1) + 1) * log ** (j % (logs + 1)) for j in range(count)]


def _fitted(values: Values, basis: Basis, last: int, unknowns: int, stride: int) -> arb:
    points = range(last, last - unknowns * stride - 1, -stride)
    known = [values(n - back) for n in points for back in (0, 1, 2)][::3]  # at the precision that they need
    with working(ctx.prec + 2 * _LOST_BITS * unknowns):
        weights = _weights([[arb(1), *basis(n, unknowns)] for n in points])
        return sum(map(operator.mul, weights, known), arb(0)) if weights else NAN


def _weights(rows: list[list[arb]]) -> list[arb]:
    """Return those of the values in the limit. They are taken as exact, so that only the values' own errors are carried."""
    scales = [entry.abs_upper() for entry in rows[0]]
    if not all(scale > 0 and scale.is_finite() for scale in scales):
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
