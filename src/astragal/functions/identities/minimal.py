"""The minimal polynomial, step by step: find a polynomial with the step as a root, and keep the one factor that has it."""

from collections.abc import Iterator
from math import comb, factorial, prod

from flint import fmpq, fmpq_poly, fmpq_series, fmpz_poly

from astragal.base.errors import InputError, Undecided
from astragal.base.limits import ALGEBRAIC_DEGREE, Limit, require_exact_bits
from astragal.base.progress import track
from astragal.base.scope import working
from astragal.functions.identities import algebraic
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

_X = fmpq_poly([0, 1])
_PRECISIONS = [2**k for k in range(7, 21)]
_NOT_ALGEBRAIC = (
    "the number is not built from rationals, I, radicals, roots of polynomials, and circular functions of rational "
    "multiples of pi; identify can suggest a polynomial"
)


def minimal_polynomial(x: Number, limit: Limit = ALGEBRAIC_DEGREE) -> fmpz_poly:
    require_constant(x)
    known: dict[int, fmpq_poly] = {}

    def of(y: Number) -> fmpq_poly:
        for step in track(list(nodes_under(y, lambda step: id(step) in known or algebraic.is_a_leaf(step))), "steps"):
            inputs = [of(a) for a in arguments_of(step) if isinstance(a, Number)]
            if _is_on_the_unit_circle(step):
                known[id(step)] = _factor_at(step, _from_the_real_part(inputs[0]))
                continue
            limit.require(prod(p.degree() for p in inputs))
            known[id(step)] = _factor_at(step, _of_a_step(step, inputs))
        if id(y) not in known:
            known[id(y)] = _factor_at(y, _of_a_leaf(y))
        return known[id(y)]

    require_existence(x)
    return of(x).numer()


def _factor_at(x: Number, p: fmpq_poly) -> fmpq_poly:
    """Just one of the irreducible factors vanishes at x, so a narrow ball rules out the others."""
    factors = [factor for factor, _ in p.numer().factor()[1]]
    for bits in _PRECISIONS:
        if len(factors) == 1:
            return fmpq_poly(factors[0])
        with working(bits):
            ball = ball_at(x, bits)
            factors = [
                factor for factor in factors if not ball.is_finite() or horner(factor.coeffs(), ball).contains(0)
            ]
    raise Undecided("the roots of a polynomial lie too close together to tell which one this is")


def _of_a_leaf(x: Number) -> fmpq_poly:
    if (rational := rational_of(x)) is not None:
        return _X - rational
    operation, arguments = operation_of(x), arguments_of(x)
    if operation is None:
        raise InputError(_NOT_ALGEBRAIC)
    if operation.name in algebraic.CIRCULAR and not is_complex(x) and (angle := pi_multiple(arguments[0])) is not None:
        ALGEBRAIC_DEGREE.require(angle.q.euler_phi() // 2 if angle.q < 10**9 else angle.q)
        if operation.name == "tan":  # (1 + i·tan)^q is real
            q = int(angle.q)
            return fmpq_poly([comb(q, k) * (0, 1, 0, -1)[k % 4] for k in range(q + 1)])
        turns = angle / 2 if operation.name == "cos" else fmpq(1, 4) - angle / 2
        return fmpq_poly(fmpz_poly.cos_minpoly(int(turns.q)))(2 * _X)
    if operation.polynomial is None or (p := operation.polynomial(*arguments)) is None:
        raise InputError(_NOT_ALGEBRAIC)
    return fmpq_poly(p)


def _is_on_the_unit_circle(step: Number) -> bool:
    return operation_of(step) is complexes.RECTANGULAR and bool(algebraic.is_zero(step.real**2 + step.imag**2 - 1))


def _from_the_real_part(p: fmpq_poly) -> fmpq_poly:
    """On the unit circle, the real part is (z + 1/z)/2."""
    return sum((c * ((_X**2 + 1) / 2) ** k * _X ** (p.degree() - k) for k, c in enumerate(p.coeffs())), 0 * _X)


def _of_a_step(step: Number, inputs: list[fmpq_poly]) -> fmpq_poly:
    arguments = arguments_of(step)
    p, q = inputs[0], inputs[-1]
    match operation_of(step):
        case arithmetic.SUM:
            return _sums(p, q)
        case arithmetic.DIFFERENCE:
            return _sums(p, q(-_X))
        case arithmetic.PRODUCT:
            return _products(p, q)
        case arithmetic.QUOTIENT:
            return _products(p, _inverses(q))
        case arithmetic.NEGATIVE | arithmetic.ABSOLUTE:
            return p * p(-_X)
        case arithmetic.LARGER:
            return p * q
        case arithmetic.RATIONAL_POWER | complexes.COMPLEX_POWER:
            if (exponent := rational_of(Number(arguments[1]))) is None:
                raise InputError(_NOT_ALGEBRAIC)
            return _powers(p, exponent)
        case complexes.RECTANGULAR:
            return _sums(p, _factor_at(arguments[1] * 1j, _products(q, _X**2 + 1)))
        case complexes.MODULUS:
            return fmpq_poly(minimal_polynomial(arguments[0] ** 2 + arguments[1] ** 2))(_X**2)
        case complexes.REAL_PART:  # the conjugate is a root of p too
            return _sums(p, p)(2 * _X)
        case complexes.IMAGINARY_PART:
            return _products(_factor_at(step * 2j, _sums(p, p(-_X))), 4 * _X**2 + 1)
    return p


def _power_sums(p: fmpq_poly, count: int) -> Iterator[fmpq]:
    """Yield the sums of the k-th powers of the roots, for 0 ≤ k ≤ count. They are the series of p′/p in 1/x."""
    with working(53, count + 1):
        series = fmpq_series(p.derivative().coeffs()[::-1]) / fmpq_series(p.coeffs()[::-1])
        return (series[k] for k in range(count + 1))


def _from_power_sums(sums: list[fmpq]) -> fmpq_poly:
    """Undo that, by Newton's identities."""
    with working(53, len(sums)):
        backwards = fmpq_series([0, *(-s / k for k, s in enumerate(sums[1:], 1))]).exp()
    return fmpq_poly([backwards[k] for k in reversed(range(len(sums)))])


def _degree_of_pairs(p: fmpq_poly, q: fmpq_poly) -> int:
    ALGEBRAIC_DEGREE.require(degree := p.degree() * q.degree())
    require_exact_bits(degree * (p.numer().height_bits() * q.degree() + q.numer().height_bits() * p.degree()))
    return degree


def _sums(p: fmpq_poly, q: fmpq_poly) -> fmpq_poly:
    """Return the polynomial whose roots are each root of p plus each of q, by the binomial theorem."""
    degree = _degree_of_pairs(p, q)
    first, second = (fmpq_poly([s / factorial(k) for k, s in enumerate(_power_sums(r, degree))]) for r in (p, q))
    product = first.mul_low(second, degree + 1)
    return _from_power_sums([product[k] * factorial(k) for k in range(degree + 1)])


def _products(p: fmpq_poly, q: fmpq_poly) -> fmpq_poly:
    degree = _degree_of_pairs(p, q)
    return _from_power_sums([a * b for a, b in zip(_power_sums(p, degree), _power_sums(q, degree))])


def _inverses(p: fmpq_poly) -> fmpq_poly:
    return fmpq_poly(p.coeffs()[::-1])


def _powers(p: fmpq_poly, exponent: fmpq) -> fmpq_poly:
    if exponent <= 0:
        return _inverses(_powers(p, -exponent)) if exponent else _X - 1
    ALGEBRAIC_DEGREE.require(p.degree() * exponent.q)
    count = p.degree() * exponent.p
    require_exact_bits(count * count * p.numer().height_bits())
    sums = list(_power_sums(p, int(count)))
    return _from_power_sums(sums[:: int(exponent.p)])(_X ** int(exponent.q))
