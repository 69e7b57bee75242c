"""Polynomial relations among several series."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement
from math import prod
from typing import Any

from flint import fmpq, fmpz, fmpz_poly

from astragal.base.errors import InputError
from astragal.base.limits import UNKNOWNS
from astragal.guess.forms import power_text
from astragal.guess.kernels import SPARE, informative_rows, kernel, kernel_modulo, sum_text
from astragal.guess.sample import as_series, finding
from astragal.numbers.number import whole
from astragal.numbers.records import Conjecture
from astragal.series.graph import known_terms_of, length_of, modulus_of, shift_of
from astragal.series.nodes import constant
from astragal.series.series import Series, q


def series_relations(series: Iterable[Any], degree: int = 1, terms: int = 500) -> list[Conjecture]:
    """A basis of the polynomial relations, up to a total degree, among series f0, f1, …; also modulo a prime.

    >>> from astragal import theta2, theta3, theta4
    >>> [str(r) for r in series_relations([theta2(), theta3(), theta4()], degree=4)]
    ['f0^4 - f1^4 + f2^4 = 0']
    """
    fs = [as_series(f) for f in series]
    degree, terms = whole(degree, "the degree", 1), whole(terms, "terms", 1)
    if moduli := {modulus_of(f) for f in fs} - {0}:
        if len(moduli) > 1 or not fmpz(min(moduli)).is_prime():
            raise InputError("relations are sought over the rationals, or modulo one prime")
        fs = [f % min(moduli) for f in fs]
    UNKNOWNS.require(fmpz.bin_uiui(len(fs) + min(degree, UNKNOWNS.most), len(fs)))
    # Only products whose exponents differ by whole numbers can cancel.
    classes: defaultdict[fmpq, dict[str, Series]] = defaultdict(dict)
    for size in range(degree + 1):
        for choice in combinations_with_replacement(range(len(fs)), size):
            name = "*".join(power_text(f"f{i}", count) for i, count in Counter(choice).items())
            monomial = prod((fs[i] for i in choice), start=constant(fmpq(1)))
            shift = shift_of(monomial)
            classes[shift - shift.floor()][name] = monomial
    return [relation for monomials in classes.values() for relation in _linear_relations(monomials, terms)]


def _linear_relations(monomials: dict[str, Series], terms: int) -> Iterator[Conjecture]:
    names, fs = list(monomials), list(monomials.values())
    low = min(map(shift_of, fs))
    known = [int(shift_of(f) - low) + count for f in fs if (count := known_terms_of(f)) is not None]
    total = min([terms, *known])
    columns = [[fmpq(c.numerator, c.denominator) for c in (f * q**-low)[:total]] for f in fs]
    are_polynomials = all(length_of(f) is not None for f in fs)
    if len(fs) > 1 and informative_rows(columns) < len(fs) + SPARE and not are_polynomials:
        raise InputError(f"{len(fs)} products need more than {total} terms to tell apart")
    prime = max(map(modulus_of, fs))
    for row in kernel_modulo(columns, prime) if prime else kernel(columns):
        statement = sum_text([fmpz_poly([c]) for c in row[::-1]], names[::-1], "q")
        coefficients = {name or "1": int(c) for name, c in zip(names, row) if c}
        if prime:
            yield finding(f"{statement} ≡ 0 mod {prime}", len(fs), total, coefficients=coefficients, modulus=prime)
        else:
            yield finding(f"{statement} = 0", len(fs), total, coefficients=coefficients)
