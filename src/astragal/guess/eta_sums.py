"""A series as a short sum of eta quotients: one to each residue class, or a polynomial in a Hauptmodul."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from math import prod
from typing import Any

from flint import fmpq, fmpq_poly, fmpz_poly, nmod_mat, nmod_poly

from astragal.base.errors import InputError
from astragal.guess.kernels import PRIME, kernel, residue
from astragal.guess.patterns import eta_pattern
from astragal.guess.product_form import small_exponents
from astragal.guess.products import Product, details_of, series_of
from astragal.guess.sample import Sample, as_series, finding, sample_of
from astragal.numbers.records import Conjecture
from astragal.series.eisenstein import eisenstein
from astragal.series.graph import terms
from astragal.series.leading import first_term
from astragal.series.polynomials import Poly, quotient, times
from astragal.series.products import euler
from astragal.series.series import Series, q

_STEPS = (1, 2, 3, 4, 5)  # of a dissection
_MOST_DEGREE = 30
_SPARE = 12  # equations beyond the unknowns
_FOR_A_CUSP = 60  # terms

# For each Γ₀(N) of genus zero, the powers of euler(δ) in the function q + … that has its only pole at the cusp 0.
_HAUPTMODULN = [
    {1: -24, 2: 24},
    {1: -12, 3: 12},
    {1: -8, 4: 8},
    {1: -6, 5: 6},
    {1: -5, 2: 1, 3: -1, 6: 5},
    {1: -4, 7: 4},
    {1: -4, 2: 2, 4: -2, 8: 4},
    {1: -3, 9: 3},
    {1: -3, 2: 1, 5: -1, 10: 3},
    {1: -3, 2: 2, 3: 1, 4: -1, 6: -2, 12: 3},
    {1: -2, 13: 2},
    {1: -2, 2: 1, 8: -1, 16: 2},
    {1: -2, 2: 1, 3: 1, 6: -1, 9: -1, 18: 2},
    {1: -1, 25: 1},
]


def guess_eta_sum(series: Any, terms: int = 500) -> Conjecture | None:
    """The series as a short sum of eta quotients, with its "form", "short" and "latex". It is proved if that can be done.

    >>> from astragal import euler
    >>> found = guess_eta_sum((1 / euler(1)).dissect(7, 5))
    >>> found["short"], found.standing
    ('7*f7^3/f1^4 + 49*q*f7^7/f1^8', 'proved')
    """
    from astragal.guess.proving import Proving  # the provers are slow to import

    series = as_series(series)
    sample = sample_of(series, terms)
    if sample.modulus:
        raise InputError("a sum of eta quotients is sought over the rationals; modulo m, try guess_product")
    unit = sample.without_leading_zeros()
    if not unit.values:
        return None
    for products in sorted(_candidates(unit), key=len):
        details = details_of(products)
        difference = series - series_of(details)
        if first_term(difference, len(sample.values)) is None:
            fitted = sum(1 + len(product.blocks) for product in products)
            found = finding(details["form"], fitted, len(unit.values), kind="eta sum", **details)
            return next(iter(Proving(series, sample, is_thorough=True).tried([found])), None)
    return None


def _candidates(sample: Sample) -> Iterator[list[Product]]:
    for step in _STEPS:
        if products := _by_residues(sample, step):
            yield products
            if len(products) <= 2:
                return
    for powers in _HAUPTMODULN:
        if products := _in_a_hauptmodul(sample, powers):
            yield products


def _eta_quotient(sample: Sample) -> Product | None:
    unit = sample.without_leading_zeros()
    exponents = small_exponents(unit)
    pattern = None if exponents is None else eta_pattern(exponents)
    if pattern is None or any(power.q != 1 for power in pattern.blocks.values()):
        return None
    return Product(unit.values[0], unit.prefactor, pattern.blocks)


def _by_residues(sample: Sample, step: int) -> list[Product] | None:
    products = []
    for first in range(step):
        if any(values := sample.values[first::step]):
            if (found := _eta_quotient(Sample(values, 0, fmpq(0), 0))) is None:
                return None
            blocks = {(k * step, k * step): power for (k, _), power in found.blocks.items()}
            products.append(Product(found.scale, sample.prefactor + first + step * found.power, blocks))
    return products


def _in_a_hauptmodul(sample: Sample, powers: dict[int, int]) -> list[Product] | None:
    """Look for f = φ·P(t), with an eta quotient φ and a polynomial P."""
    t = q * prod(euler(delta) ** r for delta, r in powers.items())
    if (slope := _slope(sample.values, t)) is None:
        return None
    top, bottom = slope
    polynomial, count = fmpz_poly([1]), len(sample.values)
    for g, _ in bottom.factor()[1]:
        if _eta_quotient(_sample(_at(g, t, _FOR_A_CUSP), _FOR_A_CUSP)):
            continue  # it vanishes only at cusps, and belongs to φ
        # The residue of top/(t·bottom) at the roots of g is their multiplicity.
        above, below = (fmpq_poly(p) % g for p in (top, bottom.derivative().left_shift(1)))
        multiplicity = next((e for e in range(1, _MOST_DEGREE + 1) if above == e * below), None)
        if multiplicity is None:
            return None
        polynomial *= g**multiplicity
    rest = _sample(quotient(fmpq_poly(sample.values), _at(polynomial, t, count), count), count)
    if (front := _eta_quotient(replace(rest, prefactor=sample.prefactor))) is None:
        return None
    products = []
    for k, c in enumerate(polynomial.coeffs()):
        levels = sorted({delta for delta, _ in front.blocks} | set(powers))
        blocks = {(d, d): front.blocks.get((d, d), fmpq(0)) + k * powers.get(d, 0) for d in levels}
        if c:
            products.append(Product(front.scale * c, front.power + k, {b: e for b, e in blocks.items() if e}))
    return products


def _sample(p: Poly, count: int) -> Sample:
    return Sample([p[k] for k in range(count)], 0, fmpq(0), 0)


def _at(polynomial: fmpz_poly, t: Series, count: int) -> Poly:
    inner, total = terms(t, count - 1).left_shift(1), fmpq_poly([])
    for c in reversed(polynomial.coeffs()):
        total = times(total, inner, count) + c
    return total


def _slope(values: list[fmpq], t: Series) -> tuple[fmpz_poly, fmpz_poly] | None:
    """Return C and the least Q with Q(t)·q·f′/f = A(t) + B(t)·E₂ + C(t)·q·t′/t, for polynomials A, B and C.

    If f is φ·P(t), there is one whatever the weight of φ is, and its roots are those of P and some cusps.
    """
    rows = min(len(values) - 1, 4 * (_MOST_DEGREE + 1) + _SPARE)
    if (most := (rows - _SPARE) // 4 - 1) < 1:
        return None
    f, unit = fmpq_poly(values[: rows + 1]), terms(t, rows + 1)
    slopes = [quotient(p.derivative(), p, rows).left_shift(1) for p in (f, unit)]
    parts = [slopes[0], fmpq_poly([1]), terms(eisenstein(2), rows), slopes[1] + 1]

    def columns(parts: list[Poly], inner: Poly, degree: int) -> list[list[Any]]:
        found = []
        for part in parts:
            for _ in range(degree + 1):
                found.append([part[k] for k in range(rows)])
                part = times(part, inner, rows)
        return found

    *reduced, inner = (nmod_poly([residue(p[k]) for k in range(rows)], PRIME) for p in [*parts, unit.left_shift(1)])

    def is_solvable(degree: int) -> bool:
        return nmod_mat(columns(reduced, inner, degree), PRIME).rank() < 4 * (degree + 1)

    if not is_solvable(most):
        return None
    degree = bisect_left(range(most), True, key=is_solvable)
    solutions = kernel([column[: 4 * (degree + 1) + _SPARE] for column in columns(parts, unit.left_shift(1), degree)])
    if not solutions or not any(solutions[0][: degree + 1]):
        return None
    return -fmpz_poly(solutions[0][-degree - 1 :]), fmpz_poly(solutions[0][: degree + 1])
