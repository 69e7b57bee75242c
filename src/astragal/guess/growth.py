"""The signs and the size of coefficients."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from flint import arb, fmpq

from astragal.base.errors import Undecided
from astragal.base.scope import working
from astragal.functions import log, sqrt
from astragal.guess.fit import fit
from astragal.guess.sample import DEFAULT_TERMS, Sample, finding, sample_of
from astragal.numbers.balls import endpoints, hull
from astragal.numbers.number import Number
from astragal.numbers.records import Conjecture, conjectured_number, stable_range
from astragal.numbers.standings import unnoted

MOST_SIGN_PERIOD = 24
_SPARE_SIGNS = 16  # in the later half, after two periods
_FEWEST_FOR_SLIPS = 50  # signs in the later half
_RARE = 8  # fewer than one sign in so many may slip
_LISTED = 8
_FEWEST_POINTS, _USUAL_POINTS = 10, 40  # for a fit
_LONG_SAMPLE, _HIDDEN_PERIODS = 1000, 12  # a long sample steps over any period in the sizes that divides this
_STEADY = 300  # a law's first parameter moves by less than one part in so many
_PARAMETER_DIGITS = 8
_MOST_LOGARITHM = 500  # of a constant

# Each law lists the terms of log|c(n)|: those that it reports, then 1 for the constant, and some that absorb the error.
_LAWS: dict[str, Callable[[Number], list[Any]]] = {
    "n^({1})*exp({0}*sqrt(n))": lambda n: [sqrt(n), log(n), 1, 1 / sqrt(n), 1 / n],
    "n^({1})*exp({0}*n^(2/3))": lambda n: [n ** fmpq(2, 3), log(n), 1, n ** fmpq(-2, 3), n ** fmpq(-4, 3)],
    "n^({1})*exp({0}*n^(2/3) + {2}*n^(1/3))": lambda n: [n ** fmpq(2, 3), log(n), n ** fmpq(1, 3), 1, n ** fmpq(-1, 3)],
    "n^({1})*exp({0}*n)": lambda n: [n, log(n), 1, 1 / n, 1 / n**2],
    # Here the power of n is not reported, nor the constant.
    "n^({0}*n)*exp({1}*n)": lambda n: [n * log(n), n, log(n), 1, 1 / n],
    "n^({0})": lambda n: [log(n), 1, 1 / n, 1 / n**2],
}


def sign_pattern(series: Any, terms: int = DEFAULT_TERMS) -> Conjecture | None:
    """A pattern that the signs repeat, with its "exceptions"; or that they keep or alternate between rare "slips"."""
    return find_signs(sample_of(series, terms))


def find_signs(sample: Sample) -> Conjecture | None:
    if sample.modulus:
        return None
    signs = [_sign(c) for c in sample.values]
    return _repeating(signs, sample.start) or _slipping(signs, sample.start)


def _sign(c: fmpq) -> str:
    if c == 0:
        return "0"
    return "+" if c > 0 else "-"


def _repeating(signs: list[str], start: int) -> Conjecture | None:
    half = len(signs) // 2
    periods = range(1, min(MOST_SIGN_PERIOD, (half - _SPARE_SIGNS) // 2) + 1)
    period = next((p for p in periods if signs[half + p :] == signs[half:-p]), None)
    if period is None:
        return None
    pattern = [signs[half + (r - start - half) % period] for r in range(period)]
    exceptions = [n for n, sign in enumerate(signs, start) if sign != pattern[n % period]]
    statement = f"the signs repeat {' '.join(pattern)}"
    if period > 1:
        statement += f" for n ≡ 0, 1, … mod {period}"
    if exceptions:
        statement += f", except at n = {listed(exceptions)}"
    fitted = max(exceptions, default=start - 1) + 1 - start + period
    return finding(statement, fitted, len(signs), pattern="".join(pattern), exceptions=exceptions)


def _slipping(signs: list[str], start: int) -> Conjecture | None:
    half = len(signs) // 2
    for manner, is_slip in (("alternate", operator.eq), ("stay the same", operator.ne)):
        slips = [n for n, (a, b) in enumerate(pairwise(signs), start) if is_slip(a, b) or "0" in (a, b)]
        late = [n for n in slips if n - start >= half]
        if half >= _FEWEST_FOR_SLIPS and _RARE * len(late) < half:
            statement = f"the signs {manner}, but slip after n = {listed(slips)}"
            return finding(statement, half, len(signs), pattern=manner, slips=slips)
    return None


def listed(indices: Sequence[int]) -> str:
    first = ", ".join(map(str, indices[:_LISTED]))
    return f"{first}, … ({len(indices):,} in all)" if len(indices) > _LISTED else first


def peaks(sizes: Sequence[Any], start: int = 0) -> dict[Number, fmpq]:
    """Return the place and height of each late local maximum, from a parabola through three terms of one parity."""
    found = {}
    for i in range(max(len(sizes) // 16, 2), len(sizes) - 2):
        if sizes[i - 1] < sizes[i] >= sizes[i + 1] and sizes[i] > max(sizes[i - 2], sizes[i + 2]):
            slope, bend = fmpq(sizes[i + 2] - sizes[i - 2]) / 4, fmpq(sizes[i + 2] - 2 * sizes[i] + sizes[i - 2]) / 4
            found[Number(start + i - slope / bend)] = sizes[i] - slope**2 / (2 * bend)
    return found


def growth_law(series: Any, terms: int = DEFAULT_TERMS) -> Conjecture | None:
    """How |c(n)| grows, and the "constant" in front, with only the digits that stay put. Where signs slip, it is how the peaks grow.

    >>> from astragal import euler
    >>> float(growth_law(1 / euler(1))["parameters"][0].digits(4))
    2.565
    """
    return find_growth(sample_of(series, terms))


def find_growth(sample: Sample) -> Conjecture | None:
    signs = find_signs(sample)
    if signs is None:
        return None
    sizes = [abs(c) for c in sample.values]
    if "slips" in signs.details:
        return _law("the peaks of |c(n)| grow", peaks(sizes, sample.start), terms=3)
    return _law("|c(n)| grows", _largest_class(sizes, sample.start, len(signs["pattern"])), terms=5)


def _largest_class(sizes: list[fmpq], start: int, period: int) -> dict[Number, fmpq]:
    """Return some late sizes from one residue class, where the coefficients are largest."""
    stride = period * _HIDDEN_PERIODS if len(sizes) > _LONG_SAMPLE else period
    last = max(range(len(sizes) - stride, len(sizes)), key=sizes.__getitem__)
    step = stride * max(len(sizes) // stride // _USUAL_POINTS, 1)
    chosen = range(last, max(len(sizes) // 8, -start), -step)
    return {Number(start + i): sizes[i] for i in reversed(chosen) if sizes[i]}


@unnoted()
def _law(subject: str, points: dict[Number, fmpq], terms: int) -> Conjecture | None:
    """Fit each law, and return the one whose first parameter moves least."""
    if len(points) < _FEWEST_POINTS:
        return None
    steady = []
    for law, basis in _LAWS.items():
        try:
            found = fit(lambda n: log(points[n]), partial(_first_terms, basis, terms), points)
        except Undecided:
            continue
        if ends := stable_range(found[0]):
            lower, upper = ends
            if _STEADY * (upper - lower) < abs(lower):
                steady.append(((upper - lower) / abs(lower), law, found))
    if not steady:
        return None
    _, law, found = min(steady, key=lambda entry: entry[0])
    count = law.count("{")
    parameters = found[:count]
    constant = _exponential(found[count]) if len(found) > count and "*n)*" not in law else None
    text = law.format(*(p.digits(_PARAMETER_DIGITS) if stable_range(p) else "?" for p in parameters))
    if constant:
        text += f", times {constant.digits(_PARAMETER_DIGITS)}"
    fitted = len(points) // 2
    details = {
        "law": law.format("a", "b", "c"),
        "constant": constant,
        "parameters": parameters,
        "fitted": fitted,
        "confirmed": len(points) - fitted,
    }
    return Conjecture(f"{subject} like {text}", parameters[0].evidence, details)


def _exponential(x: Conjecture) -> Conjecture | None:
    """Return e^x, if it has a stable digit."""
    if (ends := stable_range(x)) is None or ends[1] - ends[0] > 1 or abs(ends[0]) > _MOST_LOGARITHM:
        return None
    with working(128):
        lower, upper = endpoints(hull(*map(arb, ends)).exp())
    constant = conjectured_number(lower, upper, x.evidence)
    return constant if stable_range(constant) and float(constant) else None


def _first_terms(basis: Callable[[Number], list[Any]], count: int, n: Number) -> list[Any]:
    return basis(n)[:count]
