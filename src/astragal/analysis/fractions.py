"""Continued fractions. Their tails are w(n) = b(n+1)/(a(n+1) + w(n+1)); with c(n) = b(n+1)/(a(n)·a(n+1)), v = w/a has
v(n) = c(n)/(1 + v(n+1)), and the expansion of c says whether they converge and where v lies.
"""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from functools import partial

from flint import arb, ctx, fmpq

from astragal.analysis import trials
from astragal.analysis.acceleration import MOST_BITS, sequence_limit
from astragal.analysis.expansions.effort import Approach
from astragal.analysis.expansions.elementary import HALF, Factored, inverse
from astragal.analysis.expansions.evaluation import expanded
from astragal.analysis.expansions.failures import NoExpansion, TooWide
from astragal.analysis.expansions.monomials import ONE, X, compared, shifted
from astragal.analysis.expansions.ring import End, Expansion
from astragal.analysis.function import Function, as_callable, trace
from astragal.analysis.integration import patience
from astragal.analysis.slow_tails import is_slow, slow_tail
from astragal.analysis.summation import values_at
from astragal.base.errors import Undecided, located
from astragal.base.limits import SUM_TERMS
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, complex_error, hull
from astragal.numbers.decide import accurate_ball, require_existence
from astragal.numbers.graph import is_complex, rational_of, require_real
from astragal.numbers.number import Number, Real, inf, node
from astragal.numbers.operation import Mode, Operation, Values
from astragal.numbers.standings import ROUGH, keeps_standing

Terms = Callable[[Real], Real]

_CALLED = 8  # the terms are called on each n below this, so they may treat those apart
_DEPTH_PER_BIT = 2**8
_SPARE_BITS = 8
_FAR = 2**10  # where the terms are looked at, if they cannot be traced
_SQUARE = shifted(ONE, -2)


class _Kind(Enum):
    SMALL = auto()  # |c| ≤ 1/4: it converges, and |v| ≤ 1/2 (Worpitzky)
    POSITIVE = auto()  # 0 < c = O(n²): it converges (Seidel and Stern), and 0 ≤ v ≤ c
    SLOW = auto()  # the same, where c grows like n², and v has an expansion
    TOO_LARGE = auto()  # c is positive and outgrows n²


@keeps_standing
def continued_fraction(a: Terms, b: Terms | None = None) -> Number:
    """a(0) + b(1)/(a(1) + b(2)/(a(2) + …)), where b is 1 unless it is given.

    It is enclosed where it is proved to converge and its tails are bounded, and otherwise numerical.

    >>> continued_fraction(lambda n: 2 * n + 1, lambda n: n**2)
    1.2732395447351626862 (enclosed)
    """
    a, b = as_callable(a), as_callable((lambda n: 1) if b is None else b)
    before, convergent = (Number(1), Number(0)), (_term(a, "a", 0), Number(1))
    for n in range(1, _CALLED):
        if rational_of(top := _term(b, "b", n)) == 0:
            return convergent[0] / convergent[1]
        bottom = _term(a, "a", n)
        before, convergent = (
            convergent,
            (bottom * convergent[0] + top * before[0], bottom * convergent[1] + top * before[1]),
        )
    tail = _enclosed_tail(a, b)
    if tail is None:
        return _numerical(a, b)
    return (convergent[0] + tail * before[0]) / (convergent[1] + tail * before[1])


def _term(f: Terms, name: str, n: int) -> Number:
    with located(f"in {name}({n})"):
        require_existence(value := Number(f(Number(n))))
    return value


def _enclosed_tail(a: Terms, b: Terms) -> Number | None:
    try:
        functions = [trace(f, Number(_CALLED), inf, is_whole=True) for f in (a, b)]
    except Exception:  # whatever it raises, it can be called on each n
        return None
    operation = _COMPLEX_TAIL if any(is_complex(f.body) for f in functions) else _TAIL
    with working(trials.BITS), suppress(NoExpansion):
        if _enclosure(*functions).is_finite():
            return node(operation, *functions)
    return None


def _ratio(a: Function, b: Function, end: End) -> Expansion:
    x = end.term(X)
    return expanded(b, x + 1) * inverse(expanded(a, x) * expanded(a, x + 1))


def _kind(a: Function, b: Function, end: End) -> _Kind:
    c = _ratio(a, b, end)
    if c.supremum() <= fmpq(1, 4):
        return _Kind.SMALL
    if is_complex(a.body) or is_complex(b.body) or Factored(c).side() < 0:
        raise TooWide
    if compared(Factored(c).monomial, _SQUARE) > 0:
        return _Kind.TOO_LARGE
    return _Kind.SLOW if is_slow(c) else _Kind.POSITIVE


_MAY_NOT_CONVERGE = "b(n+1)/(a(n)*a(n+1)) outgrows n^2, so the even and the odd convergents may have different limits"


def _enclosure(a: Function, b: Function) -> Ball:
    """Enclose w(7)."""
    approach = Approach(partial(_kind, a, b), _CALLED, at_integers=True)
    kind, settled, most = approach.result, approach.cutoff, min(_DEPTH_PER_BIT * ctx.prec, SUM_TERMS.most)
    if kind is _Kind.TOO_LARGE:
        raise Undecided(_MAY_NOT_CONVERGE)
    if settled > most:
        raise NoExpansion
    if kind is _Kind.SLOW:
        settled, v = slow_tail(partial(_ratio, a, b), settled, most, a.goal())
        tail = v * _values(a, settled, settled + 1)[0]
    else:
        tail = _by_depth(a, b, kind, settled, most)
    return _backwards(a, b, _CALLED - 1, settled, [tail])[0]


def _by_depth(a: Function, b: Function, kind: _Kind, settled: int, most: int) -> Ball:
    """Enclose w(settled). Each step is monotone in a real tail, so the ends of its interval are followed."""
    is_real = not (is_complex(a.body) or is_complex(b.body))
    is_rough = a.standing in ROUGH or b.standing in ROUGH
    depth, last = a.goal() // 4, NAN
    while depth <= most:
        n = settled + depth
        here, after = _values(a, n, n + 2)
        if kind is _Kind.POSITIVE:
            ends = [arb(0), _values(b, n + 1, n + 2)[0] / after]
        else:
            ends = [here * -HALF, here * HALF] if is_real else [complex_error(abs(here) * HALF)]
        ends = _backwards(a, b, settled, n, ends)
        tail = hull(*ends) if is_real else ends[0]
        has_stalled = is_rough and tail.rad() * 2 > last.rad()
        if tail.rel_accuracy_bits() > a.goal() - _SPARE_BITS or has_stalled or (is_real and ends[0].overlaps(ends[1])):
            return tail
        depth, last = 2 * depth, tail
    raise NoExpansion


def _values(f: Function, start: int, stop: int) -> list[Ball]:
    return [value for block in values_at(f, range(start, stop), "n") for value in block]


def _backwards(a: Function, b: Function, start: int, stop: int, tails: list[Ball]) -> list[Ball]:
    """From values of w(stop) to those of w(start). They go as fractions, since one on the way may be infinite."""
    steps = list(zip(_values(a, start + 1, stop + 1), _values(b, start + 1, stop + 1)))[::-1]
    results = []
    for top in tails:
        bottom: Ball = arb(1)
        for a_n, b_n in steps:
            top, bottom = b_n * bottom, a_n * bottom + top
            if not bottom.contains(0):
                top, bottom = top / bottom, arb(1)
        results.append(top / bottom)
    return results


def _on_balls(mode: Mode, a: Function, b: Function) -> Ball:
    try:
        return _enclosure(a, b)
    except NoExpansion:
        raise Undecided("the continued fraction converges too slowly for so many digits") from None


_TAIL = Operation("continued fraction", _on_balls, patience=patience)
_COMPLEX_TAIL = Operation("complex continued fraction", _on_balls, values=Values.COMPLEX, patience=patience)


def _numerical(a: Terms, b: Terms) -> Number:
    def ball(f: Terms, name: str, n: int) -> arb:
        require_real(value := _term(f, name, n), "a continued fraction whose tails have no bound")
        return accurate_ball(value, ctx.prec)

    def size(n: int) -> arb:
        return max(abs(ball(b, "b", k + 1) / (ball(a, "a", k) * ball(a, "a", k + 1))).upper() for k in range(n, n + 12))

    with working(trials.BITS):
        if size(4 * _FAR) > 17 * size(_FAR):
            raise Undecided(_MAY_NOT_CONVERGE)
    pairs: list[list[arb]] = []

    def convergent(n: int) -> arb:
        if not pairs:
            pairs.extend([[arb(1), arb(0)], [ball(a, "a", 0), arb(1)]])
        for k in range(len(pairs) - 1, n + 1):
            top, bottom = ball(b, "b", k), ball(a, "a", k)
            pair = [bottom * last + top * before for last, before in zip(pairs[-1], pairs[-2])]
            is_accurate = min(top.rel_accuracy_bits(), bottom.rel_accuracy_bits()) > ctx.prec // 2
            pairs.append([part.mid() for part in pair] if is_accurate else pair)  # radii grow far faster than errors do
        return pairs[n + 1][0] / pairs[n + 1][1]

    with working(MOST_BITS):
        value = trials.settled(sequence_limit(convergent, is_dear=False))
    if value is None:
        raise Undecided("the continued fraction is not proved to converge, and its convergents do not settle")
    return value
