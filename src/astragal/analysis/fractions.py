"""Continued fractions. Their tails are w(n) = b(n+1)/(a(n+1) + w(n+1)); with c(n) = b(n+1)/(a(n)·a(n+1)), v = w/a has
v(n) = c(n)/(1 + v(n+1)), and the expansion of c says whether they converge and where v lies.
"""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from functools import partial

from flint import arb, ctx, fmpq

from astragal.analysis import trials
from astragal.analysis.expansions.effort import Approach
from astragal.analysis.expansions.elementary import HALF, Factored, inverse
from astragal.analysis.expansions.evaluation import expanded
from astragal.analysis.expansions.failures import NoExpansion, TooWide
from astragal.analysis.expansions.monomials import ONE, X, compared, shifted
from astragal.analysis.expansions.ring import End, Expansion
from astragal.analysis.function import Function, as_callable, trace
from astragal.analysis.integration import patience
from astragal.analysis.numerical_fractions import TWO_LIMITS, numerical_fraction
from astragal.analysis.slow_tails import is_slow, slow_tail
from astragal.analysis.summation import all_values
from astragal.base.errors import Undecided, located
from astragal.base.limits import SUM_TERMS
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, complex_error, hull
from astragal.numbers.decide import require_existence
from astragal.numbers.graph import is_complex, rational_of
from astragal.numbers.number import Number, Real, inf, node
from astragal.numbers.operation import Mode, Operation, Values
from astragal.numbers.standings import ROUGH, keeps_standing

Terms = Callable[[Real], Real]

_CALLED = 8  # the terms are called on each n below this, so they may treat those apart
_DEPTH_PER_BIT = 2**8
_SPARE_BITS = 8
_LONGEST_FINITE = 2**10  # of a fraction that is found to end, though its terms would not converge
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
    if (last := _last_index(b, _CALLED)) is not None:
        return _with_a_tail(a, b, last, Number(0))
    functions = _traced(a, b)
    if functions is not None and (tail := _enclosed_tail(*functions)) is not None:
        return _with_a_tail(a, b, _CALLED - 1, tail)
    if (last := _last_index(b, _LONGEST_FINITE)) is not None:
        return _with_a_tail(a, b, last, Number(0))
    return numerical_fraction(partial(_term, a, "a"), partial(_term, b, "b"), functions)


def _term(f: Terms, name: str, n: int) -> Number:
    with located(f"in {name}({n})"):
        require_existence(value := Number(f(Number(n))))
    return value


def _last_index(b: Terms, stop: int) -> int | None:
    """The fraction ends before a numerator that is zero."""
    return next((n - 1 for n in range(1, stop) if rational_of(_term(b, "b", n)) == 0), None)


def _with_a_tail(a: Terms, b: Terms, last: int, tail: Number) -> Number:
    """Return the value, given w(last), from the last two convergents."""
    before, convergent = [Number(1), Number(0)], [_term(a, "a", 0), Number(1)]
    for n in range(1, last + 1):
        top, bottom = _term(b, "b", n), _term(a, "a", n)
        before, convergent = convergent, [bottom * now + top * then for now, then in zip(convergent, before)]
    return (convergent[0] + tail * before[0]) / (convergent[1] + tail * before[1])


def _traced(a: Terms, b: Terms) -> list[Function] | None:
    with suppress(Exception):  # whatever it raises, it can be called on each n
        return [trace(f, Number(_CALLED), inf, is_whole=True) for f in (a, b)]
    return None


def _enclosed_tail(a: Function, b: Function) -> Number | None:
    with working(trials.BITS), suppress(NoExpansion):
        if _enclosure(a, b).is_finite():
            return node(_COMPLEX_TAIL if is_complex(a.body) or is_complex(b.body) else _TAIL, a, b)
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


def _enclosure(a: Function, b: Function) -> Ball:
    """Enclose w(7)."""
    approach = Approach(partial(_kind, a, b), _CALLED, at_integers=True)
    kind, settled = approach.result, approach.cutoff
    most = min(_DEPTH_PER_BIT * ctx.prec, SUM_TERMS.most)
    if kind is _Kind.TOO_LARGE:
        raise Undecided(TWO_LIMITS)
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
        elif is_real:
            ends = [here * -HALF, here * HALF]
        else:
            ends = [complex_error(abs(here) * HALF)]
        ends = _backwards(a, b, settled, n, ends)
        tail = hull(*ends) if is_real else ends[0]
        has_stalled = is_rough and tail.rad() * 2 > last.rad()
        have_met = is_real and ends[0].overlaps(ends[1])
        if tail.rel_accuracy_bits() > a.goal() - _SPARE_BITS or has_stalled or have_met:
            return tail
        depth, last = 2 * depth, tail
    raise NoExpansion


def _values(f: Function, start: int, stop: int) -> list[Ball]:
    return all_values(f, range(start, stop), "n")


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
