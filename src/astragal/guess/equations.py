"""Guessing equations. Each is a linear relation Σ pᵢ·Fᵢ = 0 with polynomial pᵢ: sought modulo a prime, solved exactly on
the first terms, and confirmed exactly on all the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement
from math import prod
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz, fmpz_mat, fmpz_poly, nmod_mat

from astragal.base.errors import InputError
from astragal.base.limits import UNKNOWNS
from astragal.guess.forms import polynomial_text
from astragal.guess.sample import DEFAULT_TERMS, Sample, finding, sample_of
from astragal.numbers.number import whole
from astragal.numbers.records import Conjecture
from astragal.series.graph import known_terms_of, length_of, modulus_of, shift_of
from astragal.series.polynomials import inflated, times
from astragal.series.series import Series, constant, q

MOST_UNKNOWNS, MOST_ORDER = 120, 6
RATIOS = tuple(
    fmpq(*pair) for pair in [(-1, 1), (1, 2), (-1, 2), (1, 3), (-1, 3), (2, 3), (1, 4), (1, 5), (1, 6), (5, 6)]
)
_PRIME = 2**62 - 57
_SPARE = 5  # equations that must be left over to confirm with

Column = Callable[[int], list[fmpq]]  # the first so many entries


def _residue(x: fmpq) -> int:
    return int(x.p % _PRIME) * pow(int(x.q % _PRIME) or 1, -1, _PRIME) % _PRIME if x.q != 1 else int(x.p % _PRIME)


def kernel(columns: Sequence[Sequence[fmpq]]) -> list[list[fmpz]]:
    """Return a basis of the integer relations among the columns, in reduced echelon form."""
    null, nullity = fmpq_mat([list(c) for c in columns]).transpose().numer_denom()[0].nullspace()
    if not nullity:
        return []
    rows = fmpz_mat(null.transpose().tolist()[:nullity]).rref()[0].tolist()
    return [[x // (fmpz_poly(row).content() * (1 if next(filter(None, row)) > 0 else -1)) for x in row] for row in rows]


def _relation(parts: Sequence[Column], total: int, first: int | None = None) -> tuple[list[fmpz_poly], int] | None:
    """Return polynomials pᵢ of least degree with Σ pᵢ·partsᵢ = 0 throughout, and how many unknowns were fitted.

    The polynomials are in q; or, if the parts are sequences that start at index `first`, in n.
    """
    most = min(MOST_UNKNOWNS, 2 * total // 3, total - _SPARE) // len(parts) - 1
    rows = min(total, 2 * MOST_UNKNOWNS)
    if most < 0:
        return None

    def spread(part: list[Any], degree: int) -> list[Any]:
        if first is None:
            return ([0] * degree + part)[: len(part)]
        return [x * (first + n) ** degree for n, x in enumerate(part)]

    exact = [part(rows) for part in parts]
    residues = [[_residue(x) for x in part] for part in exact]

    def solvable(degree: int) -> bool:
        columns = []
        for column in residues:
            for _ in range(degree + 1):
                columns.append(column)
                column = [x % _PRIME for x in spread(column, 1)]
        matrix = nmod_mat(columns, _PRIME)
        return matrix.rank() < matrix.nrows()

    if not solvable(most):
        return None
    degree = next(d for d in range(most + 1) if solvable(d))
    columns = [spread(part, d) for part in exact for d in range(degree + 1)]
    if sum(map(any, zip(*columns))) < len(columns) + _SPARE - 1:
        return None  # long gaps leave too few real equations
    for size in (len(columns) + _SPARE, rows):
        if len(solutions := kernel([column[:size] for column in columns])) == 1:
            break
    if not solutions:
        return None
    ps = [fmpz_poly(solutions[0][i : i + degree + 1]) for i in range(0, len(columns), degree + 1)]
    if first is None:
        holds = sum(
            (times(fmpq_poly(part(total)), fmpq_poly(p), total) for p, part in zip(ps, parts)), fmpq_poly()
        ).is_zero()
    else:
        holds = not any(
            sum(p(n) * x for p, x in zip(ps, row)) for n, row in enumerate(zip(*(part(total) for part in parts)), first)
        )
    return (ps, min(size, len(columns))) if holds else None


def _equation(ps: Sequence[fmpz_poly], names: Sequence[str], variable: str) -> str:
    sign, texts = 1 if next(p for p in reversed(ps) if p).leading_coefficient() > 0 else -1, []
    for p, name in reversed(list(zip(ps, names))):
        if p:
            minus = (sign * p).leading_coefficient() < 0
            text = polynomial_text(-sign * p if minus else sign * p).replace("x", variable)
            text = f"({text})" if " " in text and (name or minus) else text
            texts.append(
                ("- " if minus else "+ ") + ("*".join(filter(None, [text if text != "1" else "", name])) or "1")
            )
    return " ".join(texts)[2:]


def _found(
    kind: str, parts: Sequence[Column], names: Sequence[str], total: int, first: int | None = None
) -> Conjecture | None:
    if not (relation := _relation(parts, total, first)) or not relation[0][-1]:
        return None
    ps, fitted = relation
    statement = _equation(ps, names, "q" if first is None else "n") + " = 0"
    return finding(
        statement, fitted, total, kind=kind, terms=list(names), polynomials=[[int(c) for c in p.coeffs()] for p in ps]
    )


def _padded(p: fmpq_poly, n: int) -> list[fmpq]:
    return [p[k] for k in range(n)]


def _power_series(sample: Sample) -> tuple[Callable[[int], fmpq_poly], int]:
    """f has the listed coefficients, in their places; one with negative powers is moved up to start at q⁰."""
    values = [fmpq(0)] * (sample.start if 0 < sample.start < 1000 else 0) + sample.values
    return cache(lambda n: fmpq_poly(values[:n])), len(values)


def _algebraic(sample: Sample) -> Iterator[Conjecture | None]:
    f, total = _power_series(sample)
    for order in range(1, MOST_ORDER + 1):
        parts = [lambda n, k=k: _padded(f(n).pow_trunc(k, n), n) for k in range(order + 1)]
        yield _found(
            "algebraic" if order > 1 else "rational", parts, ["", "f", *(f"f^{k}" for k in range(2, order + 1))], total
        )


def _recurrences(sample: Sample) -> Iterator[Conjecture | None]:
    for order in range(1, MOST_ORDER + 1):
        parts = [lambda n, k=k: sample.values[k : k + n] for k in range(order + 1)]
        names = ["c(n)", *(f"c(n + {k})" for k in range(1, order + 1))]
        yield _found("D-finite", parts, names, len(sample.values) - order, sample.start)


def _q_differences(sample: Sample) -> Iterator[Conjecture | None]:
    """Relations among 1, f(q), f(σq), f(σσq), …, where σ multiplies q by 2 or 3, or raises it to that power."""
    f, total = _power_series(sample)
    for order in range(1, 4):
        for base in (2, 3):
            ks = [base**i for i in range(order + 1)]
            scaled = [lambda n, k=k: [c * k**i for i, c in enumerate(_padded(f(n), n))] for k in ks]
            raised = [lambda n, k=k: _padded(inflated(f(n // k + 1), k), n) for k in ks]
            for parts, name in ((raised, "f(q^{})"), (scaled, "f({}*q)")):
                names = ["", "f(q)", *map(name.format, ks[1:])]
                found = _found("q-difference", [lambda n: _padded(fmpq_poly([1]), n), *parts], names, total)
                yield found if found and found["polynomials"][1] else None  # without f(q) it predicts almost nothing


def _formulas(sample: Sample) -> Iterator[Conjecture | None]:
    """c(n) as a rational function of n, and perhaps of t = z^n."""
    for degree, z in [(0, fmpq(1)), *((degree, z) for degree in (1, 2) for z in RATIOS if degree == 1 or z != -1)]:
        tops = [lambda n, k=k, z=z: [-(z ** (k * (sample.start + i))) for i in range(n)] for k in range(degree + 1)]
        bottoms = [lambda n, top=top: [-t * c for t, c in zip(top(n), sample.values)] for top in tops]
        if relation := _relation([*tops, *bottoms], len(sample.values), sample.start):
            ps, names = relation[0], ["", "t", "t^2"]
            if any(ps[: degree + 1]) and any(ps[degree + 1 :]):
                top, bottom = ps[: degree + 1], ps[degree + 1 :]
                signs = [next(p for p in reversed(side) if p).leading_coefficient() > 0 for side in (top, bottom)]
                form = f"{'-' * (signs[0] != signs[1])}({_equation(top, names, 'n')})/({_equation(bottom, names, 'n')})".removesuffix(
                    "/(1)"
                )
                where = f", where t = ({z})^n" * bool(degree)
                yield finding(
                    f"c(n) = {form}{where}",
                    relation[1],
                    len(sample.values),
                    kind="formula",
                    form=form.replace("t", f"(({z})^n)"),
                )


def _first(search: Callable[[Sample], Iterator[Conjecture | None]], sample: Sample) -> Conjecture | None:
    return None if sample.modulus or not any(sample.values) else next(filter(None, search(sample)), None)


def find_equations(sample: Sample) -> list[Conjecture]:
    algebraic = _first(_algebraic, sample)
    rest = [_formulas] if algebraic and algebraic["kind"] == "rational" else [_recurrences, _q_differences, _formulas]
    return list(filter(None, [algebraic, *(_first(search, sample) for search in rest)]))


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


def series_relations(series: Iterable[Any], degree: int = 1, terms: int = 500) -> list[Conjecture]:
    """A basis of the polynomial relations, up to a total degree, among series f0, f1, ….

    >>> from astragal import theta2, theta3, theta4
    >>> [str(r) for r in series_relations([theta2(), theta3(), theta4()], degree=4)]
    ['f0^4 - f1^4 + f2^4 = 0']
    """
    fs, degree, terms = (
        [f if isinstance(f, Series) else Series(f) for f in series],
        whole(degree, "the degree", 1),
        whole(terms, "terms", 1),
    )
    if any(modulus_of(f) for f in fs):
        raise InputError("relations are sought over the rationals, not modulo m")
    UNKNOWNS.require(fmpz.bin_uiui(len(fs) + min(degree, 10**4), len(fs)))
    classes: dict[fmpq, list[tuple[str, Series]]] = {}
    for size in range(degree + 1):
        for choice in combinations_with_replacement(range(len(fs)), size):
            name = "*".join(f"f{i}" + f"^{choice.count(i)}" * (choice.count(i) > 1) for i in sorted(set(choice)))
            monomial = prod((fs[i] for i in choice), start=constant(fmpq(1)))
            classes.setdefault(shift_of(monomial) - shift_of(monomial).floor(), []).append((name, monomial))
    return [relation for monomials in classes.values() for relation in _linear_relations(monomials, terms)]


def _linear_relations(named: list[tuple[str, Series]], terms: int) -> Iterator[Conjecture]:
    low = min(shift_of(f) for _, f in named)
    known = [int(shift_of(f) - low) + count for _, f in named if (count := known_terms_of(f)) is not None]
    total = min([terms, *known])
    columns = [[fmpq(c.numerator, c.denominator) for c in (f * q**-low)[:total]] for _, f in named]
    informative = sum(map(any, zip(*columns)))
    if len(named) > 1 and informative < len(named) + _SPARE and any(length_of(f) is None for _, f in named):
        raise InputError(f"{len(named)} products need more than {total} terms to tell apart")
    for row in kernel(columns):
        names = [name for name, _ in named]
        statement = _equation([fmpz_poly([c]) for c in row[::-1]], names[::-1], "q") + " = 0"
        yield finding(
            statement, len(named), total, coefficients={name or "1": int(c) for name, c in zip(names, row) if c}
        )
