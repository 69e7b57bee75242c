"""The operations on series nodes that bring z in, or take it out. See graph.py for the protocol."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.base.errors import DomainError
from astragal.base.limits import require_memory
from astragal.series.graph import SeriesNode, SeriesOperation, Steps
from astragal.series.polynomials import WITH_Z, Poly, inverse, polynomial, times
from astragal.series.zpoly import ZPoly


def parts_of(coefficient: ZPoly) -> tuple[list[fmpq], int, list[fmpq]]:
    """Return the arguments of FUNCTION_OF_Z. They are lists, since flint's polynomials do not pickle."""
    return coefficient[0].coeffs(), coefficient.low, coefficient.bottom.coeffs()


def _function(n: int, modulus: int, top: list[fmpq], low: int, bottom: list[fmpq]) -> Poly:
    return ZPoly([fmpq_poly(top)], low, fmpq_poly(bottom))


def _function_at(value: Any, top: list[fmpq], low: int, bottom: list[fmpq]) -> Any:
    above, below = (sum(c * value**k for k, c in enumerate(part) if c) for part in (top, bottom))
    return above * value**low / below


def _laurent_rows(p: ZPoly, a: SeriesNode) -> Iterator[fmpq_poly]:
    for k, row in enumerate(p.rows):
        quotient, remainder = divmod(row, p.bottom)
        if remainder:
            raise DomainError(f"the coefficient of q^{a._shift + k} has a denominator in z; multiply by that first")
        yield quotient


def _coefficient_of_z(n: int, modulus: int, a: SeriesNode, power: int) -> Steps:
    p = yield a, n, WITH_Z
    return fmpq_poly([row[power - p.low] if power >= p.low else 0 for row in _laurent_rows(p, a)])


def _residue_class(n: int, modulus: int, a: SeriesNode, step: int, residue: int) -> Steps:
    p = yield a, n, WITH_Z
    places = slice((residue - p.low) % step, None, step)
    return fmpq_poly([fmpq(sum(row.numer().coeffs()[places]), row.denom()) for row in _laurent_rows(p, a)])


def _at_monomial(n: int, modulus: int, a: SeriesNode, c: fmpq, power: int) -> Steps:
    """Put c·z^power in place of z, in each coefficient."""
    p = yield a, n, WITH_Z
    if power == 0:
        return fmpq_poly([_value(coefficient, c, a._shift + k) for k, coefficient in enumerate(p.coeffs())])
    width = max(map(len, [p.bottom, *p.rows]))
    require_memory(16 * abs(power) * width * p.length(), "this substitution")
    scales = [c**k for k in range(width)]

    def moved(row: fmpq_poly) -> fmpq_poly:
        """For a negative power this has a factor z^(|power|·(width − 1)) too, which cancels with that of the bottom."""
        spread = [fmpq(0)] * (abs(power) * (width - 1) + 1)
        spread[:: abs(power)] = [row[k] * scale for k, scale in enumerate(scales)]
        return fmpq_poly(spread if power > 0 else spread[::-1])

    return ZPoly(map(moved, p.rows), power * p.low, moved(p.bottom)) * c**p.low


def _value(coefficient: ZPoly, c: fmpq, exponent: fmpq) -> fmpq:
    if coefficient.bottom(c) == 0 or (c == 0 and coefficient.low < 0):
        raise DomainError(f"the coefficient of q^{exponent} has a pole at z = {c}")
    return coefficient[0](c) * c**coefficient.low / coefficient.bottom(c)


def pochhammer_terms(n: int, modulus: int, a: SeriesNode, base: SeriesNode) -> Steps:
    """Euler's sum Σ (−a)^j·base^(j(j−1)/2)/(base; base)_j, for positive whole powers of q in both."""
    first, ratio = (yield a, n, WITH_Z), (yield base, n, WITH_Z)
    one = polynomial([1], WITH_Z)
    total = term = power = one  # the term and the power of the base are without their powers of q
    offset = 0
    for j in count(1):
        offset += int(a._shift + (j - 1) * base._shift)
        if (length := n - offset) <= 0:
            break
        term = times(times(term, first, length), power, length) * -1
        power = times(power, ratio, length)
        term = times(term, inverse(one - power.left_shift(min(j * int(base._shift), length)), length), length)
        total += term.left_shift(offset)
    return total


FUNCTION_OF_Z = SeriesOperation("function of z", _function, at_z=_function_at)
Z_COEFFICIENT = SeriesOperation("coefficient of z", _coefficient_of_z)
Z_RESIDUE_CLASS = SeriesOperation("residue class of z", _residue_class)
AT_MONOMIAL = SeriesOperation("at a monomial in z", _at_monomial)
