"""The limit of a sequence from a few of its values, without a proof. The radius is that by which two fits disagree."""

from collections.abc import Callable, Iterator
from functools import cache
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
_LOST_BITS = 8  # for each unknown, since a fit cancels
_PERIOD, _MANY = 60, 6000  # cheap values are fitted far out, in steps that suit whatever repeats with a small period
_DEAR_SECONDS = 0.002  # for one call of a function that cannot be traced
_PROBES = (2**8, 2**10, 2**12)

Values = Callable[[int], arb]
Basis = Callable[[int], list[arb]]  # at n, the functions of which value(n) − limit is to be a combination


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
    """Return the limit of values(n), or NaN. Dear values are taken at no more than a few hundred places past `least`."""
    bits = min(ctx.prec, MOST_BITS)
    unknowns = min(max(bits // 3, _LEAST_UNKNOWNS), _MOST_UNKNOWNS)
    last, stride = (4 * unknowns + least, 2) if is_dear else (max(_MANY, least), _PERIOD * max(least // _MANY, 1))
    with working(bits + _LOST_BITS * unknowns):
        return _best_fit(cache(values), last, unknowns, stride, bits)


def _best_fit(values: Values, last: int, unknowns: int, stride: int, bits: int) -> arb:
    """Fit each model to values(n) at n = last, last − stride, …, and again to earlier ones."""
    earlier = last - stride * (unknowns // 8) - 1  # in another residue class, in case the values alternate
    best = agreed(values(earlier), values(last))
    for model in _models(values, stride):
        if best.rel_accuracy_bits() > bits:
            break
        fine = _fitted(values, model(unknowns), range(last, last - unknowns * stride - 1, -stride))
        fewer = unknowns - unknowns // 8 - 1
        rough = _fitted(values, model(fewer), range(earlier, earlier - fewer * stride - 1, -stride))
        if (ball := agreed(rough, fine)).is_finite() and ball.rad() < best.rad():
            best = ball
    is_known = best.rad() <= max(abs(values(last)).upper(), abs(values(last // 2)).upper()) * arb((1, -_LEAST_BITS))
    return best if is_known and _comes_closer(values, last, best) else NAN


def _models(values: Values, stride: int) -> Iterator[Callable[[int], Basis]]:
    def powers(step: arb, logs: int) -> Callable[[int], Basis]:
        def basis(count: int, n: int) -> list[arb]:
            t, log = arb(n) ** -step, arb(n).log()
            return [t ** (j // (logs + 1) + 1) * log ** (j % (logs + 1)) for j in range(count)]

        return lambda count: lambda n: basis(count, n)

    def levin(count: int) -> Basis:
        """The last change says how the rest fall, be it geometrically or by any power."""
        return lambda n: [(values(n) - values(n - 2)) * arb(n) ** (1 - j) for j in range(count)]

    yield powers(arb(1), 0)
    yield levin
    yield from (powers(arb(1), logs) for logs in range(1, _MOST_LOGS + 1))
    yield from (powers(arb(1) / 2, logs) for logs in (0, 1))


def _fitted(values: Values, basis: Basis, points: range) -> arb:
    rows = [[arb(1), *basis(n)] for n in points]
    scales = [entry.abs_upper() for entry in rows[0]]
    if not all(scale > 0 for scale in scales):
        return NAN
    matrix = arb_mat([[(entry / scale).mid() for entry, scale in zip(row, scales)] for row in rows])
    try:  # the weights of the values in the limit; so the values' own errors are carried, and no more
        weights = matrix.transpose().solve(arb_mat([[1]] + [[0]] * (len(rows) - 1)), algorithm="approx")
    except ZeroDivisionError:
        return NAN
    return sum((weights[i, 0].mid() * values(n) for i, n in enumerate(points)), arb(0))


def _comes_closer(values: Values, last: int, limit: arb) -> bool:
    """A fit also finds a value for what grows or keeps swinging."""
    before, after = (max((values(n - i) - limit).abs_lower() for i in range(_RUN)) for n in (last // 2, last))
    return bool(after <= before * 0.99)
