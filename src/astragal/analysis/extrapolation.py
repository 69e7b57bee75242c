"""Sums without a proof. A ball from here has the radius by which two runs disagree."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from time import process_time

from flint import arb, ctx, fmpq

from astragal.analysis.acceleration import CAUTION, MOST_BITS, agreed, sequence_limit, tends_to_more_than_zero
from astragal.analysis.function import Function
from astragal.analysis.tanh_sinh import along, unit_integral, value_at
from astragal.base.errors import Undecided
from astragal.base.progress import track
from astragal.base.scope import working
from astragal.numbers.balls import error, magnitude

_SCANNED, _MOST_TERMS = 2**11, 2**17  # terms that are always added one by one, and the most that ever are
_FAST_DECAY = 300  # terms that fall faster than k^−this are simply added
_VAST_FALL, _LARGE_FALL = 2**32, 2**9  # in bits: after which no more terms are looked at, if they are quick or slow
_SLOW_SECONDS = 0.25
# How far out terms are sampled: those of a graph; and those of calls, for their size and for a later change.
_TRACED_DOUBLINGS, _CALLED_DOUBLINGS, _WATCHED_DOUBLINGS = 60, 15, 24
_LEAST_BEND = 0.001
_SLOWEST_DECAY, _SLOWEST_ALTERNATING_DECAY = 1.05, 0.01
_LONGEST_PERIOD, _STEADY = 120, 256  # a smooth term changes by less than one part in the second, at each step
_NOT_TO_ZERO = "the terms do not seem to tend to zero; the sum may diverge"

Terms = Callable[[int], arb]


def terms_of(function: Function) -> Terms:
    return lambda k: value_at(function, lambda: arb(k))


def numerical_sum(term: Terms, smooth: Function | None, start: int, whole: Terms | None = None) -> arb:
    """Return Σ term(k) over k ≥ start. `smooth` is the term as a function of a real k, if it is one.

    If the terms are a part of complex ones, the size of the `whole` says how they fall: a part may pass through zero.
    """
    sizes = _sizes_far_out(whole or term, start, _TRACED_DOUBLINGS if smooth else _CALLED_DOUBLINGS)
    count, decay, alternating = _survey(term, sizes, start)
    negligible = max(sizes) * arb((1, -min(ctx.prec, MOST_BITS)))
    out_of_reach = sizes[_MOST_TERMS.bit_length() - 2 :]
    if decay > _FAST_DECAY and all(size <= negligible for size in out_of_reach):
        return _direct(cache(term), start, count)
    period = 2 if alternating else 1
    if not (smooth or alternating):
        period = _period_of(term, start + count)
    if decay < (_SLOWEST_ALTERNATING_DECAY if period > 1 else _SLOWEST_DECAY):
        raise Undecided("no expansion bounds the tail, and the terms fall too slowly to extrapolate")
    if alternating and tends_to_more_than_zero(lambda n: abs(term(max(start, 0) + n))):
        raise Undecided(_NOT_TO_ZERO)
    with working(min(ctx.prec, MOST_BITS)):
        known, ends = cache(term), (start + count, start + 3 * count)
        has_an_integral = not alternating and smooth is not None and smooth.taylor(arb(ends[0]), 2)[0].is_finite()
        doublings = _TRACED_DOUBLINGS if smooth else _WATCHED_DOUBLINGS
        if not has_an_integral and _changes_later(term, start, count, period, doublings):
            raise Undecided(
                "no expansion bounds the tail, and the terms do not fall smoothly beyond those that are added"
            )
        if alternating or has_an_integral:
            heads = [sum(map(known, track(range(start, end), "summing")), arb(0)) for end in ends]
            tails = [_alternating_tail(known, end) if alternating else _euler_maclaurin(smooth, end) for end in ends]
            return agreed(*(head + tail for head, tail in zip(heads, tails)))
    return fitted_sum(term, start, is_dear=False, least=3 * count, period=period)


def _changes_later(term: Terms, start: int, count: int, period: int, doublings: int) -> bool:
    """The power of k by which the terms fall must change smoothly from one doubling to the next."""
    logs = []
    for j in range(count.bit_length() - 3, doublings + 1):
        began, first = process_time(), start + period * (2**j // period)
        size = sum((abs(term(first + i)) for i in range(period)), arb(0))
        if not size > 0:
            return size.is_zero()
        logs.append(float(size.log()))
        if process_time() - began > _SLOW_SECONDS / 8:
            break
    bends = [abs(a - 2 * b + c) for a, b, c in zip(logs, logs[1:], logs[2:])]
    return any(after > 4 * before + _LEAST_BEND * period for before, after in pairwise(bends))


def _period_of(term: Terms, first: int) -> int:
    """Return the least step after which the terms are nearly the same again, or 1."""
    terms = [term(first + i) for i in range(2 * _LONGEST_PERIOD)]
    for period in range(1, _LONGEST_PERIOD + 1):
        if not any(abs(a - b) > abs(a).max(abs(b)) * period / _STEADY for a, b in zip(terms, terms[period:])):
            return period
    return 1


def fitted_sum(term: Terms, start: int, is_dear: bool, least: int = 0, period: int = 1) -> arb:
    """Extrapolate the partial sums. This looks at nothing far out."""
    sums, skipped = [arb(0)], max(-start, 0)

    def partial_sum(n: int) -> arb:
        for k in track(range(start + len(sums) - 1, start + skipped + n), "summing"):
            sums.append(sums[-1] + term(k))
        return sums[skipped + n]

    value = sequence_limit(partial_sum, is_dear, least, period)
    if all(total.is_zero() for total in sums):
        raise Undecided("every term that was looked at is zero")
    return value


def _survey(term: Terms, sizes: list[arb], start: int) -> tuple[int, float, bool]:
    """From the sizes of terms ever farther out, return how many to add one by one, the power of k that they fall by in the
    end, and whether they alternate there."""
    doublings = len(sizes) - 1
    if sizes[-1].is_zero():
        if all(size.is_zero() for size in sizes):
            raise Undecided("every term that was looked at is zero")
        decay = float("inf")
    else:
        span = 4 if doublings > 4 and sizes[-5] > 0 else 1
        decay = float((sizes[-1 - span] / sizes[-1]).max(arb(0.5)).log_base(2).min(arb(10**6))) / span
    if decay <= 0:
        raise Undecided(_NOT_TO_ZERO)
    rising = [j for j in range(1, doublings + 1) if sizes[j] > 0 and not sizes[j] < sizes[j - 1] * 0.999]
    count = max(_SCANNED, 2 ** (max(rising, default=0) + 1))
    if count > _MOST_TERMS // 4:
        raise Undecided("the terms do not fall steadily within reach")
    late = [term(start + count + i) for i in range(64)], [term(start + 2**doublings + i) for i in range(6)]
    return count, decay, all(a * b < 0 for run in late for a, b in pairwise(run))


def _sizes_far_out(term: Terms, start: int, doublings: int) -> list[arb]:
    """A ball around zero is rounding noise, and no size. Past the last real size, the list ends."""
    sizes: list[arb] = []
    known = 0
    for j in range(doublings + 1):
        began = process_time()
        sample = [term(start + 2**j + i) for i in range(6)]
        if not all(t.is_finite() for t in sample):
            raise Undecided("a term is not proved to be finite")
        sizes.append(max(t.abs_lower() for t in sample))
        if sizes[-1] > 0 or all(t.is_zero() for t in sample):
            known = j + 1
        fall = _LARGE_FALL if process_time() - began > _SLOW_SECONDS else _VAST_FALL
        if j > 4 and 0 < sizes[-1] < max(sizes) * arb((1, -fall)):  # farther out, special functions get slow
            break
    if not known:
        raise Undecided("every term that was looked at is lost in rounding errors")
    return sizes[:known] if known > 12 else [*sizes[:known], arb(0)]


def _direct(term: Terms, start: int, count: int) -> arb:
    total = sum(map(term, track(range(start, start + count), "summing")), arb(0))
    while True:
        last = sum((abs(term(start + k)) for k in range(count // 2, count)), arb(0))
        if not (last + total).is_finite():
            raise Undecided("a term is not proved to be finite")
        if last.is_zero() and _ends_after_a_gap(term, start, count // 2):
            raise Undecided("the terms are zero but for a few, and those that are farther out cannot be found")
        if magnitude(last) < magnitude(total) - ctx.prec or last.contains(0) or count >= _MOST_TERMS:
            return total + error(CAUTION * last)
        total += sum(map(term, track(range(start + count, start + 2 * count), "summing")), arb(0))
        count *= 2


def _ends_after_a_gap(term: Terms, start: int, count: int) -> bool:
    """Do the terms that are not zero get ever rarer, as over the factorials?"""
    places = [k for k in range(count) if not term(start + k).is_zero()]
    gaps = [b - a for a, b in pairwise(places)][-3:]
    return len(gaps) == 3 and gaps[0] < gaps[1] < gaps[2] and 8 * gaps[2] > places[-1] > count // 16


def _alternating_tail(term: Terms, first: int) -> arb:
    """The method of Cohen, Rodriguez Villegas and Zagier: weights from a Chebyshev polynomial."""
    n = ctx.prec // 2
    scale = arb(3).chebyshev_t(n)
    coefficient, weight, total = arb(1), scale, arb(0)
    for k in range(n):
        weight -= coefficient
        total += weight * term(first + k)
        coefficient *= fmpq(4 * (n + k) * (n - k), (2 * k + 1) * (2 * k + 2))
    return total / scale


def _euler_maclaurin(f: Function | None, first: int) -> arb:
    assert f is not None
    taylor = f.taylor(arb(first), ctx.prec // 6)
    corrections = sum((arb(fmpq.bernoulli(k + 1)) / (k + 1) * taylor[k] for k in range(1, len(taylor), 2)), arb(0))
    far = along(f, lambda t: first / t, lambda t: first / (t * t))
    return unit_integral(far, lambda t, tolerance: far(1 - t, tolerance)) + taylor[0] / 2 - corrections
