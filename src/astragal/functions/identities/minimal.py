"""The minimal polynomial, step by step: find the irreducible polynomials that the step may be a root of, and keep the right one."""

from math import prod

from flint import fmpq, fmpq_poly, fmpz_poly

from astragal.base.errors import InputError, Undecided
from astragal.base.limits import ALGEBRAIC_DEGREE, Limit
from astragal.base.progress import track
from astragal.base.scope import working
from astragal.functions.identities import algebraic, conjugates
from astragal.functions.identities.conjugates import X
from astragal.functions.trigonometric import pi_multiple
from astragal.numbers import arithmetic, complexes
from astragal.numbers.balls import horner
from astragal.numbers.decide import require_existence
from astragal.numbers.graph import (
    arguments_of,
    ball_at,
    is_complex,
    nodes_under,
    operation_of,
    rational_of,
    require_constant,
)
from astragal.numbers.number import Number

_PRECISIONS = [2**k for k in range(7, 21)]
_NOT_ALGEBRAIC = (
    "the number is not built from rationals, I, radicals, roots of polynomials, and circular functions of rational "
    "multiples of pi; identify can suggest a polynomial"
)


def minimal_polynomial(x: Number, limit: Limit = ALGEBRAIC_DEGREE) -> fmpz_poly:
    require_constant(x)
    require_existence(x)
    known: dict[int, fmpq_poly] = {}

    def polynomial_of(y: Number) -> fmpq_poly:
        if id(y) not in known:  # the loop below has been to every step but the leaves
            known[id(y)] = _vanishing_at(y, _of_a_leaf(y))
        return known[id(y)]

    for step in track(list(nodes_under(x, algebraic.is_a_leaf)), "steps"):
        inputs = [polynomial_of(a) for a in arguments_of(step) if isinstance(a, Number)]
        if _is_on_the_unit_circle(step):
            candidates = [conjugates.on_the_unit_circle(inputs[0])]
        else:
            limit.require(prod(p.degree() for p in inputs))
            candidates = _of_a_step(step, inputs)
        known[id(step)] = _vanishing_at(step, candidates)
    return polynomial_of(x).numer()


def _vanishing_at(x: Number, candidates: list[fmpq_poly]) -> fmpq_poly:
    """Return the candidate that has the root x, with coprime whole coefficients. A narrow ball rules out the others."""
    left: list[fmpz_poly] = []
    for candidate in candidates:
        whole = (candidate / candidate.leading_coefficient()).numer()
        if whole not in left:
            left.append(whole)
    for bits in _PRECISIONS:
        if len(left) == 1:
            return fmpq_poly(left[0])
        with working(bits):
            if (ball := ball_at(x, bits)).is_finite():
                left = [p for p in left if horner(p.coeffs(), ball).contains(0)]
    raise Undecided("the roots of a polynomial lie too close together to tell which one this is")


def _of_a_leaf(x: Number) -> list[fmpq_poly]:
    if (rational := rational_of(x)) is not None:
        return [X - rational]
    operation, arguments = operation_of(x), arguments_of(x)
    if operation is None:
        raise InputError(_NOT_ALGEBRAIC)
    if operation.name in algebraic.CIRCULAR and not is_complex(x) and (angle := pi_multiple(arguments[0])) is not None:
        return _of_a_circular_function(operation.name, angle)
    if operation.polynomial is None or (p := operation.polynomial(*arguments)) is None:
        raise InputError(_NOT_ALGEBRAIC)
    return conjugates.factors(fmpq_poly(p))


def _of_a_circular_function(name: str, angle: fmpq) -> list[fmpq_poly]:
    ALGEBRAIC_DEGREE.require(angle.q.euler_phi() // 2 if angle.q < 10**9 else angle.q)
    if name == "cos":
        return [_of_a_cosine(angle)]
    if name == "sin":
        return [_of_a_cosine(fmpq(1, 2) - angle)]
    inverse = conjugates.inverse(_of_a_cosine(2 * angle)(X - 1))  # 1/(1 + cos 2θ) = (1 + tan² θ)/2
    return conjugates.factors(inverse((1 + X**2) / 2))


def _of_a_cosine(angle: fmpq) -> fmpq_poly:
    """Return the minimal polynomial of cos(π·angle). flint has that of 2·cos(2π/n)."""
    turns = angle / 2
    return fmpq_poly(fmpz_poly.cos_minpoly(int(turns.q)))(2 * X)


def _is_on_the_unit_circle(step: Number) -> bool:
    return operation_of(step) is complexes.RECTANGULAR and bool(algebraic.is_zero(step.real**2 + step.imag**2 - 1))


def _of_a_step(step: Number, inputs: list[fmpq_poly]) -> list[fmpq_poly]:
    arguments = arguments_of(step)
    p, q = inputs[0], inputs[-1]
    match operation_of(step):
        case arithmetic.SUM:
            return conjugates.sums(p, q)
        case arithmetic.DIFFERENCE:
            return conjugates.sums(p, q(-X))
        case arithmetic.PRODUCT:
            return conjugates.products(p, q)
        case arithmetic.QUOTIENT:
            return conjugates.products(p, conjugates.inverse(q))
        case arithmetic.NEGATIVE:
            return [p(-X)]
        case arithmetic.ABSOLUTE:
            return [p, p(-X)]
        case arithmetic.LARGER:
            return [p, q]
        case arithmetic.RATIONAL_POWER | complexes.COMPLEX_POWER:
            if (exponent := rational_of(Number(arguments[1]))) is None:
                raise InputError(_NOT_ALGEBRAIC)
            return conjugates.powers(p, exponent)
        case complexes.RECTANGULAR:
            turned = _vanishing_at(arguments[1] * 1j, conjugates.products(q, X**2 + 1))
            return conjugates.sums(p, turned)
        case complexes.MODULUS:
            square = minimal_polynomial(arguments[0] ** 2 + arguments[1] ** 2)
            return conjugates.powers(fmpq_poly(square), fmpq(1, 2))
        case complexes.REAL_PART:  # the conjugate is a root of p too
            return [twice(2 * X) for twice in conjugates.sums(p, p)]
        case complexes.IMAGINARY_PART:
            difference = _vanishing_at(step * 2j, conjugates.sums(p, p(-X)))
            return conjugates.products(difference, 4 * X**2 + 1)
    return [p]  # the step only marks a standing
