"""Sums that are theta series or Eisenstein series by definition. Each function returns None for any other."""

from typing import Any

from flint import fmpq, fmpq_poly

from astragal.analysis.shapes import polynomial_in, takes_whole_values
from astragal.base.limits import EISENSTEIN_WEIGHT
from astragal.numbers import arithmetic
from astragal.numbers.graph import arguments_of, operation_of, rational_of
from astragal.numbers.number import Number
from astragal.series.domains import Domain
from astragal.series.eisenstein import first_coefficient
from astragal.series.summand import Summand

_MOST_STRAY_TERMS = 10  # between the start of a sum and its axis


def theta_sum(kind: Any, domain: Domain, summand: Any) -> Any:
    """Σ c·(±1)ⁿ·q^(An² + Bn + C), over all integers or from near its axis of symmetry on."""
    if len(domain.starts) > 1 or domain.constraints:
        return None
    (start,), exponent = domain.starts, polynomial_in(Number(domain.exponent.body))
    term = (fmpq(1), 1) if summand is None else _alternating(_body_of(summand))
    if term is None or exponent is None or exponent.degree() != 2:
        return None
    (scale, sign), (constant, linear, square) = term, exponent.coeffs()
    if not takes_whole_values(exponent - constant):
        return None
    theta = kind.theta((fmpq(sign), int(square + linear)), (fmpq(sign), int(square - linear)))
    if start is None:
        return kind.monomial(scale, constant) * theta
    half = kind.monomial(scale / 2, constant) * theta
    axis = -linear / (2 * square)
    is_symmetric = axis.q == 1 or (axis.q == 2 and sign == 1)
    if not is_symmetric or abs(start - axis) > _MOST_STRAY_TERMS:
        return None

    def weight(n: int) -> fmpq:
        """How often the sum has term n, less how often half the theta series has it."""
        in_half = fmpq(1, 2) if n == axis else int(n > axis)
        return fmpq(int(n >= start)) - in_half

    for n in range(int(axis.floor()) - _MOST_STRAY_TERMS, int(axis.ceil()) + _MOST_STRAY_TERMS):
        if weight(n):
            half += kind.monomial(weight(n) * scale * sign ** (n % 2), exponent(n))
    return half


def lambert_sum(kind: Any, summand: Any) -> Any:
    """Σ p(n)·qⁿ/(1 − qⁿ), for an odd polynomial p."""
    body = _body_of(summand)
    polynomial = None if body is None else polynomial_in(body)
    if polynomial is None or any(polynomial.coeffs()[::2]) or polynomial.degree() >= EISENSTEIN_WEIGHT.most:
        return None
    total = kind.monomial(0, 0)
    for weight, c in enumerate(polynomial.coeffs(), 1):
        if c:
            total += kind.monomial(c / first_coefficient(weight), 0) * (kind.eisenstein(weight) + kind.monomial(-1, 0))
    return total


def _body_of(summand: Any) -> Number | None:
    if not isinstance(summand, Summand) or not isinstance(summand.body, Number | int):
        return None
    return Number(summand.body)


def _alternating(x: Number | None) -> tuple[fmpq, int] | None:
    """Return (c, s) such that x is c·sⁿ at every integer n, with s = ±1."""
    if x is None:
        return None
    if (rational := rational_of(x)) is not None:
        return rational, 1
    if operation_of(x) is arithmetic.PRODUCT:
        first, second = map(_alternating, arguments_of(x))
        return first and second and (first[0] * second[0], first[1] * second[1])
    if operation_of(x) is not arithmetic.REAL_POWER:
        return None
    base, exponent = arguments_of(x)
    line: fmpq_poly | None = polynomial_in(exponent)
    if rational_of(base) != -1 or line is None or line.degree() > 1 or not takes_whole_values(line):
        return None
    return fmpq((-1) ** (int(line[0]) % 2)), (-1) ** (int(line[1]) % 2)
