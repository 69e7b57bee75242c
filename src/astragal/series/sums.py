"""Sums and products of a user's own terms."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from flint import fmpq

from astragal.analysis.function import as_callable
from astragal.base.errors import InputError, located
from astragal.base.homes import keep_released
from astragal.base.limits import SUM_INDICES
from astragal.base.progress import track
from astragal.numbers.literals import as_rational, is_formula
from astragal.numbers.number import Number, Real, inf, whole
from astragal.numbers.standings import keeps_standing, note
from astragal.series.adding import sum_terms
from astragal.series.domains import Divergent, Domain, is_a_product, point_of, term_at
from astragal.series.factored import Factors, product
from astragal.series.graph import SeriesOperation, has_z, terms
from astragal.series.indices import Indices, indices_of
from astragal.series.leading import first_term
from astragal.series.nodes import constant, make, rooted
from astragal.series.polynomials import WITH_Z, Poly, polynomial
from astragal.series.regions import MOST_REGIONS, Unknown, at_origin
from astragal.series.series import Series, exact_rational, q
from astragal.series.sum_values import sum_value
from astragal.series.summand import Summand, trace, traced

OfIndex = Callable[..., Any]
End = Real | OfIndex

_WRITTEN_OUT = 200  # a sum with no more terms is made by adding them, so that it is known to end
_FOR_THE_FIRST_TERM = 64  # terms


@keeps_standing
def qsum(
    exponent: OfIndex | Real,
    term: OfIndex | None = None,
    start: End | Sequence[End] = 0,
    stop: End | Sequence[End] = inf,
) -> Series:
    """Σ q^exponent(n)·term(n) over start ≤ n ≤ stop; with start=-inf, over all integers.

    There is an index for each parameter without a default. `start` and `stop` serve for all, or are lists, in which an
    entry may be a linear function of the earlier indices. The exponent is a polynomial. The lowest power of q in each
    term is read from its form, and with the exponent it must tend to +∞. If the form does not show it, the term may have
    no negative power of q, and the result is `assumed`.

    >>> from astragal import pochhammer, q
    >>> qsum(lambda n: n**2, lambda n: 1 / pochhammer(q, q, n)).coefficients(10)
    [1, 1, 1, 1, 2, 2, 3, 3, 4, 5]
    >>> qsum(lambda m, n: m**2 + m * n + n**2, start=-inf).coefficients(8)
    [1, 6, 0, 6, 6, 0, 0, 12]
    """
    is_a_number = isinstance(exponent, Number) or as_rational(exponent) is not None
    count = _count_of_indices(term if is_a_number else exponent)
    starts, constraints = _ranges(_for_each(start, count, "start"), _for_each(stop, count, "stop"))
    power = trace((lambda *_: exponent) if is_a_number else as_callable(exponent), starts)
    if power is None or isinstance(power.body, Series):
        raise InputError("the exponent must be a polynomial in the indices, such as lambda n: n*(n + 1)/2")
    if term is not None:
        term = traced(term, starts) or term
    return summed(power, starts, constraints, term)


def _count_of_indices(function: Any) -> int:
    if is_formula(function) or not callable(function):
        return 1
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # a builtin may have no signature
        return 1
    count = sum(p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD) for p in parameters)
    SUM_INDICES.require(count)
    return max(count, 1)


def _for_each(ends: Any, count: int, name: str) -> list[Any]:
    if not isinstance(ends, list | tuple):
        return [ends] * count
    if len(ends) != count:
        raise InputError(f"'{name}' has {len(ends)} entries, but the sum has {count} indices")
    return list(ends)


def _ranges(starts: list[Any], stops: list[Any]) -> tuple[tuple[int | None, ...], list[Summand]]:
    """Return the fixed starts, and for the other ends what must not be negative."""
    fixed = tuple(None if callable(x) or Number(x) == -inf else whole(x, "the first index") for x in starts)
    ends = [(place, end, 1) for place, end in enumerate(starts) if callable(end)]
    ends += [(place, end, -1) for place, end in enumerate(stops) if callable(end) or Number(end) != inf]
    return fixed, [_constraint(fixed, *end) for end in ends]


def _constraint(starts: tuple[int | None, ...], place: int, end: Any, side: int) -> Summand:
    last = None if callable(end) else whole(end, "the last index")
    constraint = trace(
        lambda *indices: side * (indices[place] - (end(*indices[:place]) if last is None else last)), starts
    )
    if constraint is None or isinstance(constraint.body, Series):
        raise InputError(f"an end of index {place + 1} must be a number, or a linear function of the {place} before it")
    return constraint


def summed(exponent: Summand, starts: tuple[int | None, ...], constraints: list[Summand], term: Any) -> Series:
    """The term is None, a Summand, or a function that could not be traced."""
    domain = _domain(exponent, starts, constraints, term)
    is_assumed = term is not None and domain.term is None
    points = [point_of(piece.region) for piece in domain.pieces]
    early = []
    if len(points) <= _WRITTEN_OUT:
        early = [term_at(term, point, is_assumed) for point in points if point is not None]
    if len(early) == len(points):
        powers = (q ** Number(at_origin(piece.exponent)) for piece in domain.pieces)
        return sum((power * value for power, value in zip(powers, early)), constant(fmpq(0)))
    if is_assumed:
        note("assumed")
    series = make(SUM, domain, term, shift=domain.least * domain.root, denominator=1, modulus=_ring_of(term, starts))
    terms(series, 1)  # a faulty term is reported now
    if domain.root > 1 and (first := first_term(series, _FOR_THE_FIRST_TERM)):
        series = series._dropping(first)  # the first term that is there may have another fractional power
    return rooted(series, domain.root)


def _domain(exponent: Summand, starts: tuple[int | None, ...], constraints: list[Summand], term: Any) -> Domain:
    """Read the term's form if that can be done. Otherwise the exponent alone must grow."""
    if term is None or isinstance(term, Summand):
        with suppress(Unknown):
            if (domain := Domain(exponent, starts, constraints, term)).pieces is not None:
                return domain
    if term is None:
        ranges = f", or the ends cut the sum into more than {MOST_REGIONS:,} pieces" if constraints else ""
        raise InputError(f"the exponent is not proved to tend to +∞{ranges}")
    with suppress(Unknown, Divergent):
        if (domain := Domain(exponent, starts, constraints, None)).pieces is not None:
            return domain
    term_at(term, tuple(start or 0 for start in starts))  # a term that is simply faulty says so
    raise InputError(
        "the exponent alone does not tend to +∞, and the term's form does not show its lowest power of q: "
        "it may branch, loop, or divide by what can be zero"
    )


def _ring_of(term: Any, starts: tuple[int | None, ...]) -> int:
    """Has the term a z in it? A function that could not be traced is asked at its first few indices."""
    if isinstance(term, Summand):
        samples = list(term.constants())
    else:
        samples = [term_at(term, tuple((start or 0) + k for start in starts)) for k in range(4)]
    return WITH_Z if any(map(has_z, samples)) else 0


def _at_z(term: Any, value: Series) -> Any:
    if isinstance(term, Summand):
        return term.with_constants(lambda f: f.at_z(value))
    return lambda *indices: (q**0 * term(*indices)).at_z(value)


def _sum_at_z(value: Series, domain: Domain, term: Any) -> Series:
    """The node is in powers of q^(1/root), and so is the value."""
    inner = value.compose(q ** fmpq(1, domain.root))
    return summed(domain.exponent, domain.starts, domain.constraints, _at_z(term, inner)).compose(q**domain.root)


@keeps_standing
def qproduct(exponent: OfIndex, factor: OfIndex, start: int = 1) -> Series:
    """Π factor(n) over n ≥ start, where factor(n) = 1 + O(q^exponent(n)) and the exponent is a polynomial in n.

    Where the factor's form does not prove that for every n, the result is `assumed`.

    >>> from astragal import q
    >>> qproduct(lambda n: n, lambda n: (1 - q**n) ** -n).coefficients(7)
    [1, 1, 3, 6, 13, 24, 48]
    """
    return multiplied(indices_of(exponent, whole(start, "the first index")), factor)


def multiplied(indices: Indices, factor: OfIndex) -> Series:
    assert indices.start is not None
    starts = (indices.start,)
    summand = factor if isinstance(factor, Summand) else traced(factor, starts)
    factor = summand or factor
    series = make(PRODUCT, indices, factor, modulus=_ring_of(factor, starts))
    terms(series, 1)  # a faulty factor is reported now

    def check(index: int) -> None:
        _factor_at(factor, index, int(indices.exponent(index).ceil()), series._modulus)

    exponent = trace(lambda n: sum(Number(c) * n**k for k, c in enumerate(indices.coefficients)), starts)
    if summand is None or exponent is None or not is_a_product(summand, indices.start, exponent, check):
        note("assumed")
    return series


def _factor_at(factor: OfIndex, index: int, promised: int, ring: int) -> Series:
    """Return a factor, once it is seen to be 1 + O(q^promised)."""
    f = term_at(factor, (index,), is_assumed=True)
    if f._shift.q != 1 or f._root != 1:
        raise InputError(f"at n = {index}: a factor must have whole powers of q")
    is_plainly_so = (
        f._factors is not None
        and f._shift == 0
        and f._factors.scale == 1
        and all(k >= promised for _, k in f._factors.powers)
    )
    if promised > 0 and not is_plainly_so and not _from_zero(f, promised, ring).is_one():
        raise InputError(f"at n = {index}: the factor is not 1 + O(q^{promised})")
    return f


def _from_zero(f: Series, n: int, ring: int) -> Poly:
    shift = int(f._shift)
    return terms(f, n - shift, ring).left_shift(min(shift, n))


def _product(n: int, modulus: int, indices: Indices, factor: OfIndex) -> Poly:
    scale, exponent = fmpq(1), indices.exponent
    powers: dict[tuple[fmpq | int, int], int] = {}
    others = []
    for index in track(indices.below(fmpq(n)), "multiplying factors"):
        f = _factor_at(factor, index, min(int(exponent(index).ceil()), n), modulus)
        if f._factors is None or f._shift != 0:
            others.append(_from_zero(f, n, modulus))
            continue
        scale *= f._factors.scale
        for binomial, e in f._factors.powers.items():
            powers[binomial] = powers.get(binomial, 0) + e
    binomials = polynomial(Factors(scale, powers).applied(polynomial([1]), n, 0), modulus)
    return product([binomials, *others], n, modulus)


@keeps_standing
def lambert(coefficient: OfIndex) -> Series:
    """The Lambert series Σ coefficient(n)·qⁿ/(1 − qⁿ) over n ≥ 1.

    >>> lambert(lambda n: n).coefficients(7)
    [0, 1, 3, 4, 7, 6, 12]
    """
    series = make(LAMBERT, traced(coefficient, (1,)) or coefficient)
    terms(series, 2)  # a faulty coefficient is reported now
    return series


def _lambert(n: int, modulus: int, coefficient: OfIndex) -> Poly:
    sums: list[Any] = [0] * n
    for d in track(range(1, n), "summing over divisors"):
        with located(f"at n = {d}"):
            c = exact_rational(coefficient(Number(d)), "a coefficient")
        sums[d::d] = [s + c for s in sums[d::d]]
    return polynomial(sums)


SUM = SeriesOperation("sum", sum_terms, sum_value, at_z=_sum_at_z)
PRODUCT = SeriesOperation("product", _product, at_z=lambda value, indices, f: multiplied(indices, _at_z(f, value)))
LAMBERT = SeriesOperation("lambert", _lambert)


keep_released(__name__)
