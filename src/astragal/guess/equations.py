"""Guessing an equation for a series, or a formula for its coefficients."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.guess.forms import power_text
from astragal.guess.kernels import Column, find_relation, leading_sign, sum_text
from astragal.guess.sample import DEFAULT_TERMS, Sample, finding, sample_of
from astragal.numbers.records import Conjecture
from astragal.series.polynomials import inflated

MOST_ORDER = 6
MOST_Q_ORDER = 3
RATIOS = tuple(fmpq(text) for text in "-1 1/2 -1/2 1/3 -1/3 2/3 1/4 1/5 1/6 5/6".split())
_MOST_LEADING_ZEROS = 1000

Truncations = Callable[[int], fmpq_poly]  # the first so many terms of a series
Attempts = Iterator[Conjecture | None]


def _found(
    kind: str, parts: Sequence[Column], names: list[str], total: int, first: int | None = None
) -> Conjecture | None:
    relation = find_relation(parts, total, first)
    if relation is None or not relation.polynomials[-1]:
        return None
    statement = sum_text(relation.polynomials, names, "q" if first is None else "n") + " = 0"
    polynomials = [[int(c) for c in p.coeffs()] for p in relation.polynomials]
    return finding(statement, relation.fitted, total, kind=kind, terms=names, polynomials=polynomials)


def _padded(p: fmpq_poly, n: int) -> list[fmpq]:
    return [p[k] for k in range(n)]


def _power_series(sample: Sample) -> tuple[Truncations, int]:
    """f has the listed coefficients, in their places; one with negative powers is moved up to start at q⁰."""
    zeros = sample.start if 0 < sample.start < _MOST_LEADING_ZEROS else 0
    values = [fmpq(0)] * zeros + sample.values
    return cache(lambda n: fmpq_poly(values[:n])), len(values)


def _algebraic(sample: Sample) -> Attempts:
    f, total = _power_series(sample)

    def power(k: int, n: int) -> list[fmpq]:
        return _padded(f(n).pow_trunc(k, n), n)

    for order in range(1, MOST_ORDER + 1):
        parts = [partial(power, k) for k in range(order + 1)]
        names = ["", *(power_text("f", k) for k in range(1, order + 1))]
        yield _found("algebraic" if order > 1 else "rational", parts, names, total)


def _recurrences(sample: Sample) -> Attempts:
    def shifted(k: int, n: int) -> list[fmpq]:
        return sample.values[k : k + n]

    for order in range(1, MOST_ORDER + 1):
        parts = [partial(shifted, k) for k in range(order + 1)]
        names = ["c(n)", *(f"c(n + {k})" for k in range(1, order + 1))]
        yield _found("D-finite", parts, names, len(sample.values) - order, sample.start)


def _q_differences(sample: Sample) -> Attempts:
    """Relations among 1, f(q), f(σq), f(σσq), …, where σ multiplies q by 2 or 3, or raises it to that power."""
    f, total = _power_series(sample)
    one = partial(_padded, fmpq_poly([1]))

    def raised(k: int, n: int) -> list[fmpq]:
        return _padded(inflated(f(n // k + 1), k), n)

    def scaled(k: int, n: int) -> list[fmpq]:
        return [c * k**i for i, c in enumerate(_padded(f(n), n))]

    for order in range(1, MOST_Q_ORDER + 1):
        for base in (2, 3):
            ks = [base**i for i in range(order + 1)]
            for moved, name in ((raised, "f(q^{})"), (scaled, "f({}*q)")):
                parts = [one, *(partial(moved, k) for k in ks)]
                found = _found("q-difference", parts, ["", "f(q)", *map(name.format, ks[1:])], total)
                yield found if found and found["polynomials"][1] else None  # without f(q) it predicts almost nothing


def _formulas(sample: Sample) -> Attempts:
    """c(n) as a rational function of n, and perhaps of t = z^n."""
    yield _formula(sample, 0, fmpq(1))
    yield from (_formula(sample, 1, z) for z in RATIOS)
    yield from (_formula(sample, 2, z) for z in RATIOS if z != -1)


def _formula(sample: Sample, degree: int, z: fmpq) -> Conjecture | None:
    """Solve −top(n, t) + c(n)·bottom(n, t) = 0, where both have this degree in t."""

    def above(k: int, n: int) -> list[fmpq]:
        return [-(z ** (k * (sample.start + i))) for i in range(n)]

    def below(k: int, n: int) -> list[fmpq]:
        return [-t * c for t, c in zip(above(k, n), sample.values)]

    parts = [partial(side, k) for side in (above, below) for k in range(degree + 1)]
    relation = find_relation(parts, len(sample.values), sample.start)
    if relation is None:
        return None
    top, bottom = relation.polynomials[: degree + 1], relation.polynomials[degree + 1 :]
    if not any(top) or not any(bottom):
        return None
    names = ["", "t", "t^2"]
    sign = "" if leading_sign(top) == leading_sign(bottom) else "-"
    form = f"{sign}({sum_text(top, names, 'n')})/({sum_text(bottom, names, 'n')})".removesuffix("/(1)")
    statement = f"c(n) = {form}, where t = ({z})^n" if degree else f"c(n) = {form}"
    in_n = form.replace("t", f"(({z})^n)")
    return finding(statement, relation.fitted, len(sample.values), kind="formula", form=in_n)


def _first(search: Callable[[Sample], Attempts], sample: Sample) -> Conjecture | None:
    if sample.modulus or not any(sample.values):
        return None
    return next(filter(None, search(sample)), None)


def find_equations(sample: Sample) -> list[Conjecture]:
    algebraic = _first(_algebraic, sample)
    is_rational = algebraic is not None and algebraic["kind"] == "rational"
    others = [_formulas] if is_rational else [_recurrences, _q_differences, _formulas]
    return list(filter(None, [algebraic, *(_first(search, sample) for search in others)]))


def guess_algebraic(series: Any, terms: int = DEFAULT_TERMS) -> Conjecture | None:
    """A polynomial equation in f and q, rational if it can be, for the generating function f of a series or list.

    >>> str(guess_algebraic([1, 1, 2, 5, 14, 42, 132, 429, 1430, 4862, 16796, 58786]))
    'q*f^2 - f + 1 = 0'
    """
    return _first(_algebraic, sample_of(series, terms))


def guess_recurrence(series: Any, terms: int = DEFAULT_TERMS) -> Conjecture | None:
    """A linear recurrence with coefficients that are polynomials in n: the series has one just if it is D-finite."""
    return _first(_recurrences, sample_of(series, terms))


def guess_q_difference(series: Any, terms: int = DEFAULT_TERMS) -> Conjecture | None:
    """A linear equation among f(q), f(k·q), f(k²·q), … or among f(q), f(q^k), f(q^(k²)), …, for k = 2 or 3."""
    return _first(_q_differences, sample_of(series, terms))


def guess_formula(series: Any, terms: int = DEFAULT_TERMS) -> Conjecture | None:
    """The n-th coefficient as a rational function of n and a power z^n. Its "form" is an expression in n."""
    return _first(_formulas, sample_of(series, terms))
