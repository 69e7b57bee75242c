"""The signs and the size of coefficients."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from flint import fmpq

from astragal.base.errors import Undecided
from astragal.functions import log, sqrt
from astragal.guess.fit import fit
from astragal.guess.sample import DEFAULT_TERMS, Sample, finding, sample_of
from astragal.numbers.number import Number
from astragal.numbers.records import Conjecture, stable_range

MOST_SIGN_PERIOD = 24

# Each law lists the terms of log|c(n)|: two that it reports, and then some that absorb the error.
_LAWS: dict[str, Callable[[Number], list[Any]]] = {
    "n^({1})*exp({0}*sqrt(n))": lambda n: [sqrt(n), log(n), 1, 1 / sqrt(n), 1 / n],
    "n^({1})*exp({0}*n)": lambda n: [n, log(n), 1, 1 / n, 1 / n**2],
    "n^({0}*n)*exp({1}*n)": lambda n: [n * log(n), n, log(n), 1, 1 / n],
    "n^({0})": lambda n: [log(n), 1, 1 / n, 1 / n**2],
}


def sign_pattern(series: Any, terms: int = DEFAULT_TERMS) -> Conjecture | None:
    """A pattern that the signs repeat, with its "exceptions"; or that they keep or alternate between rare "slips"."""
    return find_signs(sample_of(series, terms))


def find_signs(sample: Sample) -> Conjecture | None:
    signs = ["+" if c > 0 else "-" if c < 0 else "0" for c in sample.values]
    half = len(signs) // 2
    if sample.modulus:
        return None
    for period in range(1, min(MOST_SIGN_PERIOD, (half - 16) // 2) + 1):
        if signs[half + period :] == signs[half:-period]:
            pattern = [signs[half + (r - sample.start - half) % period] for r in range(period)]
            exceptions = [n for n, sign in enumerate(signs, sample.start) if sign != pattern[n % period]]
            unless = f", except at n = {listed(exceptions)}" * bool(exceptions)
            statement = (
                f"the signs repeat {' '.join(pattern)}" + f" for n ≡ 0, 1, … mod {period}" * (period > 1) + unless
            )
            fitted = max(exceptions, default=sample.start - 1) + 1 - sample.start + period
            return finding(statement, fitted, len(signs), pattern="".join(pattern), exceptions=exceptions)
    for manner, slip in (("alternate", True), ("stay the same", False)):
        slips = [n for n, (a, b) in enumerate(pairwise(signs), sample.start) if (a == b) == slip or "0" in (a, b)]
        if half >= 50 and 8 * sum(n - sample.start >= half for n in slips) < half:
            return finding(
                f"the signs {manner}, but slip after n = {listed(slips)}", half, len(signs), pattern=manner, slips=slips
            )
    return None


def listed(indices: Sequence[int]) -> str:
    return ", ".join(map(str, indices[:8])) + f", … ({len(indices):,} in all)" * (len(indices) > 8)


def peaks(sizes: Sequence[Any], start: int = 0) -> dict[Number, fmpq]:
    """Return the place and height of each late local maximum, from a parabola through three terms of one parity."""
    found = {}
    for i in range(max(len(sizes) // 16, 2), len(sizes) - 2):
        if sizes[i - 1] < sizes[i] >= sizes[i + 1] and sizes[i] > max(sizes[i - 2], sizes[i + 2]):
            slope, bend = fmpq(sizes[i + 2] - sizes[i - 2]) / 4, fmpq(sizes[i + 2] - 2 * sizes[i] + sizes[i - 2]) / 4
            found[Number(start + i - slope / bend)] = sizes[i] - slope**2 / (2 * bend)
    return found


def growth_law(series: Any, terms: int = DEFAULT_TERMS) -> Conjecture | None:
    """How |c(n)| grows, up to a constant, with only the digits that stay put. Where signs slip, it is how the peaks grow.

    >>> from astragal import euler
    >>> float(growth_law(1 / euler(1))["parameters"][0].digits(4))
    2.565
    """
    return find_growth(sample_of(series, terms))


def find_growth(sample: Sample) -> Conjecture | None:
    signs, sizes = find_signs(sample), [abs(c) for c in sample.values]
    if signs is None:
        return None
    if slipping := "slips" in signs.details:
        points = peaks(sizes, sample.start)
    else:  # one residue class, where the coefficients are largest
        stride = len(signs["pattern"]) * (12 if len(sizes) > 1000 else 1)
        last = max(range(len(sizes) - stride, len(sizes)), key=sizes.__getitem__)
        chosen = range(last, max(len(sizes) // 8, -sample.start), -stride * max(len(sizes) // stride // 40, 1))
        points = {Number(sample.start + i): sizes[i] for i in reversed(chosen) if sizes[i]}
    laws = []
    for law, basis in _LAWS.items() if len(points) >= 10 else ():
        try:
            found = fit(lambda n: log(points[n]), partial(_first_terms, basis, 3 if slipping else 5), points)
        except Undecided:
            continue
        if (ends := stable_range(found[0])) and 300 * (ends[1] - ends[0]) < abs(ends[0]):
            laws.append(((ends[1] - ends[0]) / abs(ends[0]), law, found[: law.count("{")]))
    if not laws:
        return None
    _, law, parameters = min(laws, key=lambda entry: entry[0])
    text = law.format(*(p.digits(8) if stable_range(p) else "?" for p in parameters))
    details = {
        "law": law.format("a", "b"),
        "parameters": parameters,
        "fitted": len(points) // 2,
        "confirmed": len(points) - len(points) // 2,
    }
    return Conjecture(
        f"{'the peaks of |c(n)| grow' if slipping else '|c(n)| grows'} like {text}", parameters[0].evidence, details
    )


def _first_terms(basis: Callable[[Number], list[Any]], count: int, n: Number) -> list[Any]:
    return basis(n)[:count]
