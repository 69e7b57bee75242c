"""Sums and integrals without a proof, on mpmath. A ball from here has the radius by which two runs disagree."""

from collections.abc import Callable
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from flint import arb, ctx, fmpq

from astragal.analysis.function import Function
from astragal.base.errors import Undecided
from astragal.base.progress import track
from astragal.base.scope import working
from astragal.numbers.balls import NAN, error, magnitude

MOST_BITS = 420  # extrapolation works to at most about 120 digits
_SCANNED, _MOST_TERMS = 2**11, 2**17  # terms that are always added one by one, and the most that ever are
_CAUTION = 100

_FAST_DECAY = 300  # terms that fall faster than k^−this are simply added
_VAST_FALL = 2**32  # in bits
_SLOWEST_DECAY, _SLOWEST_ALTERNATING_DECAY = 1.05, 0.01
_ABOUT_ZERO = 2**-40

Terms = Callable[[int], arb]


def is_settled(ball: arb, bits: int) -> bool:
    """Is the ball good to so many bits, or else about zero?"""
    return ball.is_finite() and (ball.rel_accuracy_bits() > bits or bool(ball.rad() < _ABOUT_ZERO))


def _context(bits: int) -> Any:
    import mpmath

    context = mpmath.mp.clone()
    context.prec = bits
    return context


def _to_mpf(context: Any, x: arb) -> Any:
    if not x.is_finite():
        raise Undecided("the function is not finite at a point where it is needed")
    return context.mpf(tuple(map(int, x.mid().man_exp())))


def _to_ball(x: Any) -> arb:
    negative, mantissa, exponent, bits = x._mpf_
    if bits < 0:
        return NAN
    return arb((int(-mantissa if negative else mantissa), int(exponent)))


def _agreed(rough: arb, fine: arb) -> arb:
    return fine + error(_CAUTION * abs(fine - rough) + abs(fine) * arb((1, -ctx.prec)))


def value_at(function: Function, point: Callable[[], arb]) -> arb:
    """Evaluate with whatever more precision the point needs, as it does close to a singularity."""
    for factor in (1, 3, 12, 48):
        with working(ctx.prec * factor + 16):
            value = function.on(point())
        if value.is_finite() and (
            value.rel_accuracy_bits() > ctx.prec or (factor > 1 and value.rad() < arb((1, -ctx.prec)))
        ):
            break
    return value


def unit_integral(g: Callable[[arb], arb]) -> arb:
    """Integrate over 0 < t ≤ 1 by tanh-sinh quadrature, where g may be singular at 0."""
    bits, runs = ctx.prec, []
    for used in (bits * 3 // 4, bits):
        context = _context(used)
        size = abs(g(arb(1) / 3)).max(abs(g(arb(1) / 7))).mid()
        scale = size if size > 0 else arb(1)  # mpmath's tolerance is absolute
        value, estimate = context.quad(lambda t, c=context, s=scale: _to_mpf(c, g(_to_ball(t)) / s), [0, 1], error=True)
        runs.append(scale * (_to_ball(value) + error(_to_ball(estimate))))
    # The quadrature leaves out t < 2^-bits. Where the integral diverges, that part is not small.
    edge = arb((1, -bits))
    return _agreed(*runs) + error(g(edge) * edge * bits**2)


def numerical_sum(term: Terms, smooth: Function | None, start: int, whole: Terms | None = None) -> arb:
    """Return Σ term(k) over k ≥ start. `smooth` is the term as a function of a real k, if it is one.

    If the terms are a part of complex ones, the size of the `whole` says how they fall: a part may pass through zero.
    """
    term = cache(term)
    count, decay, alternating = _survey(term, whole or term, start, 60 if smooth else 15)
    if decay > _FAST_DECAY:
        return _direct(term, start, count)
    if decay < (_SLOWEST_ALTERNATING_DECAY if alternating else _SLOWEST_DECAY):
        raise Undecided("the terms fall too slowly; the sum may diverge")
    with working(min(ctx.prec, MOST_BITS)):
        ends = start + count, start + 3 * count
        heads = [sum(map(term, track(range(start, end), "summing")), arb(0)) for end in ends]
        if alternating:
            return _agreed(*(head + _alternating_tail(term, end) for head, end in zip(heads, ends)))
        if smooth and smooth.taylor(arb(ends[0]), 2)[0].is_finite():
            return _agreed(*(head + _euler_maclaurin(smooth, end) for head, end in zip(heads, ends)))
        return _agreed(*(_richardson(term, start, end - start) for end in ends))


def _survey(term: Terms, whole: Terms, start: int, doublings: int) -> tuple[int, float, bool]:
    """Look at terms ever farther out. Return how many to add one by one, the power of k that they fall by in the
    end, and whether they alternate there."""
    sizes = _sizes_far_out(whole, start, doublings)
    doublings = len(sizes) - 1
    if sizes[-1].is_zero():
        if all(size.is_zero() for size in sizes):
            raise Undecided("every term that was looked at is zero")
        decay = float("inf")
    else:
        span = 4 if sizes[-5] > 0 else 1
        decay = float((sizes[-1 - span] / sizes[-1]).max(arb(0.5)).log_base(2).min(arb(10**6))) / span
    if decay <= 0:
        raise Undecided("the terms do not seem to tend to zero; the sum may diverge")
    rising = [j for j in range(1, doublings + 1) if sizes[j] > 0 and not sizes[j] < sizes[j - 1] * 0.999]
    count = max(_SCANNED, 2 ** (max(rising, default=0) + 1))
    if count > _MOST_TERMS // 4:
        raise Undecided("the terms do not fall steadily within reach")
    late = [term(start + count + i) for i in range(64)], [term(start + 2**doublings + i) for i in range(6)]
    return count, decay, all(a * b < 0 for run in late for a, b in pairwise(run))


def _sizes_far_out(term: Terms, start: int, doublings: int) -> list[arb]:
    sizes: list[arb] = []
    for j in range(doublings + 1):
        sample = [term(start + 2**j + i) for i in range(6)]
        if not all(t.is_finite() for t in sample):
            raise Undecided("a term is not proved to be finite")
        sizes.append(max(t.abs_upper() for t in sample))
        if j > 4 and 0 < sizes[-1] < max(sizes) * arb((1, -_VAST_FALL)):  # farther out, special functions get slow
            break
    return sizes


def _direct(term: Terms, start: int, count: int) -> arb:
    total = sum(map(term, track(range(start, start + count), "summing")), arb(0))
    while True:
        last = sum((abs(term(start + k)) for k in range(count // 2, count)), arb(0))
        if magnitude(last) < magnitude(total) - ctx.prec or last.is_zero() or count >= _MOST_TERMS:
            return total + error(_CAUTION * last)
        total += sum(map(term, track(range(start + count, start + 2 * count), "summing")), arb(0))
        count *= 2


def _alternating_tail(term: Terms, first: int) -> arb:
    context = _context(ctx.prec + 32)
    return _to_ball(context.cohen_alt().update([_to_mpf(context, term(first + i)) for i in range(ctx.prec // 2)])[0])


def _euler_maclaurin(f: Function, first: int) -> arb:
    taylor = f.taylor(arb(first), ctx.prec // 6)
    corrections = sum((arb(fmpq.bernoulli(k + 1)) / (k + 1) * taylor[k] for k in range(1, len(taylor), 2)), arb(0))
    return unit_integral(lambda t: 8 * first * value_at(f, lambda: first / t**8) / t**9) + taylor[0] / 2 - corrections


def _richardson(term: Terms, start: int, count: int) -> arb:
    """Extrapolate the partial sums after count/2 … count terms to infinity, as a polynomial in 1/n."""
    sums = list(accumulate(term(start + k) for k in range(count)))
    step = count // 48 // 12 * 12  # a multiple of 12, to suit terms that depend on k modulo a small number
    places = [count // 12 * 12 - i * step for i in range(24)]
    total = arb(0)
    for n in places:
        weight = arb(1)
        for m in places:
            weight *= 1 if m == n else arb(n) / (n - m)
        total += weight * sums[n - 1]
    return total
