"""An integer polynomial that vanishes at the roots of a rational function whose constants are algebraic."""

from typing import Any

from flint import fmpq_mpoly_ctx, fmpq_poly, fmpz_poly

from astragal.analysis.function import Function
from astragal.base.errors import AstragalError
from astragal.functions.exactly import minimal_polynomial
from astragal.numbers import arithmetic
from astragal.numbers.balls import horner
from astragal.numbers.graph import arguments_of, is_constant, operation_of, rational_of, variable_of
from astragal.numbers.number import Number

_MOST_DEGREE = 400
_MOST_CONSTANTS = 6

Poly = Any  # an fmpq_mpoly, in the variable and then the irrational constants
Quotient = tuple[Poly, Poly]  # the second is not zero wherever the function is defined


class _NotRational(Exception):
    pass


def annihilator(function: Function, order: int) -> fmpz_poly | None:
    """Return a polynomial, not zero, that vanishes wherever f (`order` 0) or f′ (1) does; or None."""
    from astragal.functions.identities import is_algebraic  # a plain question starts without it

    inputs = (a for step in function.steps if variable_of(step) is not step for a in arguments_of(step))
    constants = {id(a): a for a in inputs if isinstance(a, Number) and is_constant(a) and rational_of(a) is None}
    if len(constants) > _MOST_CONSTANTS or not all(map(is_algebraic, constants.values())):
        return None
    ring = fmpq_mpoly_ctx.get(("x", 1 + len(constants)), "lex")
    x, *symbols = ring.gens()
    try:
        top, bottom = _quotient(function, x, {key: (s, x**0) for key, s in zip(constants, symbols)})
        if order:
            top = top.derivative(0) * bottom - top * bottom.derivative(0)
        for place, constant in enumerate(constants.values(), 1):
            relation = horner(minimal_polynomial(constant), ring.gen(place))
            if top.degrees()[0] * relation.total_degree() > _MOST_DEGREE:
                return None
            if top.degrees()[place] > 0:
                top = top.resultant(relation, place)
    except (_NotRational, AstragalError):
        return None
    coefficients = {int(exponents[0]): c for exponents, c in top.terms()}
    polynomial = fmpq_poly([coefficients.get(k, 0) for k in range(max(coefficients, default=0) + 1)]).numer()
    return None if polynomial.degree() < 1 else polynomial


def _quotient(function: Function, x: Poly, known: dict[int, Quotient]) -> Quotient:
    def of(y: Number) -> Quotient:
        return known.get(id(y)) or (x**0 * rational_of(y), x**0)

    for step in function.steps:
        if variable_of(step) is step:
            known[id(step)] = x, x**0
            continue
        top, bottom = _step(step, *(of(a) for a in arguments_of(step) if isinstance(a, Number)))
        if max(top.total_degree(), bottom.total_degree()) > _MOST_DEGREE:
            raise _NotRational
        common = top.gcd(bottom)
        known[id(step)] = top / common, bottom / common
    return known[id(function.body)]


def _step(step: Number, *parts: Quotient) -> Quotient:
    (a, b), (c, d) = parts[0], parts[-1]
    match operation_of(step):
        case arithmetic.SUM:
            return a * d + c * b, b * d
        case arithmetic.DIFFERENCE:
            return a * d - c * b, b * d
        case arithmetic.NEGATIVE:
            return -a, b
        case arithmetic.PRODUCT:
            return a * c, b * d
        case arithmetic.QUOTIENT:
            return a * d, b * c
        case arithmetic.RATIONAL_POWER if (n := arguments_of(step)[1]).q == 1:
            if abs(n) * max(a.total_degree(), b.total_degree()) <= _MOST_DEGREE:
                return (a ** int(n), b ** int(n)) if n >= 0 else (b ** int(-n), a ** int(-n))
    raise _NotRational
