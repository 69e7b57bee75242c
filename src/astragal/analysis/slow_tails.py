"""The tails of a positive continued fraction where c(n) grows like n², so that its convergents gain only a power of n.

v(x)·(1 + v(x+1)) = c(x) has a formal solution V in powers of t. The step v ↦ c/(1 + v) brings logarithms no farther
apart, so |log(v/V)| at x is at most the sum, from x on, of the logarithms by which V misses the equation.
"""

from collections.abc import Callable

from flint import acb, acb_poly, arb

from astragal.analysis.expansions.calculus import bound_beyond
from astragal.analysis.expansions.composition import PowerSeries, composed
from astragal.analysis.expansions.effort import Approach, Rest
from astragal.analysis.expansions.elementary import HALF, Factored, inverse
from astragal.analysis.expansions.failures import NoExpansion, TooWide
from astragal.analysis.expansions.laurent import Laurent
from astragal.analysis.expansions.monomials import ONE, X
from astragal.analysis.expansions.ring import End, Expansion
from astragal.numbers.balls import error


def is_slow(c: Expansion) -> bool:
    return list(c.terms) == [ONE] and c.terms[ONE].start == -2 and bool(c.terms[ONE][-2].real > 0)


def slow_tail(ratio: Callable[[End], Expansion], settled: int, most: int, bits: int) -> tuple[int, arb]:
    """Return an n ≥ settled, and an enclosure of v(n)."""
    approach = Approach(lambda end: _attempt(ratio(end)), settled, at_integers=True)
    tolerance = arb((1, -bits))
    approach.refine(tolerance, bits, most)
    value, bound, *_ = approach.result
    if bound > tolerance:
        raise NoExpansion
    return approach.cutoff, value.real * error(bound).exp()


def _formal_solution(c: Laurent, count: int) -> list[acb]:
    """Return the v_j in V = Σ v_j·t^(j−1). Each makes one more coefficient of V(x)·(1 + V(x+1)) that of c."""
    v = [c[-2].sqrt()]
    later = [v[0], v[0] + 1] + [acb(0)] * count  # 1 + V(x+1) as far as V is known, from t^−1 on
    for j in range(1, count):
        known = sum((v[i] * later[j - i] for i in range(j)), acb(0))
        v.append((c[j - 2] - known) / (2 * v[0]))
        term = v[j]
        for i in range(j, count):  # (t/(1 + t))^(j−1), by the binomial theorem
            later[i] += term
            term = term * (1 - i) / (i - j + 1)
    return v


def _attempt(c: Expansion) -> Rest:
    end = c.end
    if not is_slow(c):
        raise NoExpansion
    count = end.order - 1
    v = _formal_solution(c.terms[ONE], count)
    solution = Expansion(end, [(ONE, Laurent(-1, acb_poly(v)))])
    x_after = end.term(X) + 1
    series = PowerSeries(lambda n: Laurent(0, acb_poly(v)), lambda n, r: arb(0))
    miss = solution * (x_after * composed(series, inverse(x_after)) + 1) - c
    # Its first coefficients are balls around what is exactly zero.
    miss = Expansion(end, [(family, p.since(count - 2)) for family, p in miss.terms.items()], miss.errors.items())
    relative = miss * inverse(c)
    if Factored(solution).side() < 0 or not relative.supremum() <= HALF:
        raise TooWide
    total = bound_beyond(end, relative.at_most(2).majorant, is_a_sum=True)  # |log(1 + u)| ≤ 2|u|
    return Rest(solution.at_the_cutoff()[0], total.supremum())
