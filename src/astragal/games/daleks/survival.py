"""w∞, w_d, t_d and A as operations on balls and Taylor series."""

from collections.abc import Callable, Iterator
from itertools import count, islice
from math import log

from flint import acb, arb, arb_series, ctx, fmpq

from astragal.analysis.expansions import elementary
from astragal.analysis.expansions.elementary import HALF, inverse, offset_from, power
from astragal.analysis.expansions.ring import Expansion
from astragal.base.errors import DomainError
from astragal.base.limits import DALEKS_TERMS
from astragal.base.progress import task
from astragal.functions import pi
from astragal.games.daleks import formulas
from astragal.numbers.balls import NAN, Ball, compose, constant_term, error, hull, is_finite, magnitude
from astragal.numbers.operation import Mode, Operation

TailBound = Callable[[int, arb, arb], arb]

EXACT_BITS = 2**21  # a finite depth is exact up to this size, and enclosed beyond it
_NEARLY_EMPTY = 0.99


def _require_probability(mode: Mode, q: Ball) -> None:
    if mode is not Mode.ANALYTIC and (constant_term(q) < 0 or constant_term(q) > 1):
        raise DomainError("the density must lie between 0 and 1")


def _limit(mode: Mode, q: Ball) -> Ball:
    _require_probability(mode, q)
    centre = constant_term(q)
    if mode is not Mode.ANALYTIC and _NEARLY_EMPTY < centre < 1 and 4 * centre.rad() > 1 - centre:
        return NAN if mode.is_smooth else hull(arb(0), 2 * (1 - q))  # too wide to be worth summing; 0 ≤ w∞ ≤ 2ρ
    return _summed(mode, q, _limit_terms(q), _limit_tail)


def _limit_terms(q: Ball) -> Iterator[tuple[Ball, Ball]]:
    square = q * q
    u = even = 0 * q + 1
    while True:
        yield u, formulas.term_weight(q, even)
        next_even = even * square
        numerator, denominator = formulas.term_ratio(q, next_even)
        if constant_term(denominator).contains(0):
            return
        u, even = u * even * numerator / denominator, next_even


def _limit_tail(n: int, reach: arb, distance: arb) -> arb:
    """Each weight is at most 4, and for j ≥ n the ratio u_{j+1}/u_j = z^(2j)·(1 − (1−z)(3 − z^(2j+2))/(1 − z^(2j+2)))
    is at most θ = R^(2n)·(1 + 4D/(1 − R^(2n+2)))."""
    theta = reach ** (2 * n) * (1 + 4 * distance / (1 - reach ** (2 * n + 2)))
    return 4 / (1 - theta) if theta < 1 else NAN


def _lower_bound(mode: Mode, q: Ball) -> Ball:
    _require_probability(mode, q)
    return (1 - q) * (1 - q) * _summed(mode, q, _lower_bound_terms(q), _lower_bound_tail)


def _lower_bound_terms(q: Ball) -> Iterator[tuple[Ball, Ball]]:
    """Counting from 0, u_n = q^(n² + 4n + 2) and its weight is 4n + 3."""
    u = square = q * q
    ratio = square * square * q
    for n in count():
        yield u, 4 * n + 3
        u, ratio = u * ratio, ratio * square


def _lower_bound_tail(n: int, reach: arb, distance: arb) -> arb:
    """Later ratios are at most θ = R^(2n+5), and Σ (4(n+i) + 3)·θ^i ≤ (4n + 4)/(1 − θ)²."""
    return (4 * n + 4) / (1 - reach ** (2 * n + 5)) ** 2


def _summed(mode: Mode, q: Ball, terms: Iterator[tuple[Ball, Ball]], tail_bound: TailBound) -> Ball:
    """Sum u_n·weight_n. The u_n fall like |q|^(n²), so p bits take about √(p/log₂(1/|q|)) of them."""
    size = abs(constant_term(q)).upper()
    if not size < 1:
        return NAN
    decay = -size.max(arb(2) ** -64).log()
    needed = _ceiling((ctx.prec * log(2) / decay).sqrt())
    DALEKS_TERMS.require(needed)
    total = 0 * q
    with task("summing the Daleks series", needed) as advance:
        for n, (u, weight) in enumerate(islice(terms, 4 * needed + 64)):
            if n > needed // 2 and n % (1 + needed // 16) == 0:
                if not is_finite(u):
                    break
                if _is_lost_in(u, total) and is_finite(tail := _tail_factor(mode, q, n, tail_bound)):
                    return total + u * tail
            if n % 1024 == 1023:
                advance(1024)
            total += u * weight
    return NAN


def _ceiling(x: arb) -> int:
    return int(x.upper().ceil().fmpz())


def _is_lost_in(term: Ball, total: Ball) -> bool:
    pairs = [(term[k], total[k]) for k in range(ctx.cap)] if isinstance(term, arb_series) else [(term, total)]
    return all(t.is_zero() or magnitude(abs(t)) < max(magnitude(abs(s)) - ctx.prec, _noise(s)) for t, s in pairs)


def _noise(x: arb | acb) -> int:
    return magnitude(x.rad()) - 16 if x.rad() > 0 else -4 * ctx.prec


def _tail_factor(mode: Mode, q: Ball, n: int, tail_bound: TailBound) -> Ball:
    """Enclose G(q), where the terms from the n-th on sum to u_n·G(q).

    A disc of radius δ around any point of q lies inside |z| ≤ R < 1 and |1 − z| ≤ D, where |G| ≤ tail_bound(n, R, D).
    By Cauchy's estimate, the k-th Taylor coefficient of G is at most that over δ^k.
    """
    centre = constant_term(q)
    size = abs(centre).upper()
    delta = ((1 - size) / 2).lower()
    if not (delta > 0 and size + delta < 1):
        return NAN
    bound = tail_bound(n, size + delta, abs(1 - centre) + delta)
    if not bound > 0:
        return NAN
    if mode is Mode.TAYLOR:
        return compose([error(bound / delta**k) for k in range(ctx.cap)], q)
    return acb(error(bound), error(bound)) if mode is Mode.ANALYTIC else error(bound)


def _exact_limit(q: fmpq) -> fmpq | None:
    return q if q in (0, 1) else None  # a full board kills at once, and an empty one never


def _exact_lower_bound(q: fmpq) -> fmpq | None:
    return fmpq(0) if q in (0, 1) else None


def _row(mode: Mode, q: Ball, depth: int, which: int) -> Ball:
    """Return w_depth (`which` 0) or t_depth (1). Every later w and t lies between these, so a ball can stop early."""
    _require_probability(mode, q)
    can_stop = not mode.is_smooth and q >= 0 and q < 1
    DALEKS_TERMS.require(min(depth, _ceiling(ctx.prec / (1 - q))) if can_stop else depth)
    for d, row in enumerate(formulas.rows(q)):
        if d == depth:
            return row[which]
        if can_stop and d % 16 == 15 and magnitude(q.upper() ** (2 * d - 1)) < magnitude(row[1]) - ctx.prec:
            return hull(*row)  # the gap is q^(2d−1)·w_{d−1}


def _exact_row(q: fmpq, depth: int, which: int) -> fmpq | None:
    if q in (0, 1):
        depth = min(depth, 2)  # later rows change nothing
    if depth**2 * q.height_bits() > EXACT_BITS and depth > 2:
        return None
    return next(islice(formulas.rows(q), depth, None))[which]


def _near_an_empty_board(q: Expansion) -> Expansion | None:
    """w∞ = 2ρ − (2 + q)·ρ²·S, where S is within 1/q + 2·log(1/ρ) of √(π/τ)/(2q), and τ = −log q."""
    if (offset := offset_from(q, 1)) is None:
        return None
    rho, over_q = -offset, inverse(q)
    main = power(-elementary.log(q) * (4 / pi), -HALF) * over_q
    return rho * 2 - (q + 2) * rho * rho * (main + over_q.at_most() + elementary.log(rho).at_most(2))


LIMIT = Operation("daleks limit", _limit, _exact_limit, expanded=_near_an_empty_board)
ROW = Operation("daleks row", _row, _exact_row)
LOWER_BOUND = Operation("daleks lower bound", _lower_bound, _exact_lower_bound)
