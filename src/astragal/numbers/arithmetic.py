"""The operations behind + − × ÷, powers, abs and floor: each on balls, and exactly on rationals."""

import operator
from math import log2

from flint import acb, arb, arb_series, fmpq

from astragal.base.errors import DomainError
from astragal.base.limits import require_exact_bits
from astragal.numbers.balls import NAN, Ball, avoids_cut, constant_term, hull, integer_power, is_range, sign
from astragal.numbers.graph import Operation


def checked(x: fmpq) -> fmpq:
    """Return x, if it is within the limit. One sum or product at most doubles a size, so afterwards is soon enough."""
    require_exact_bits(x.height_bits())
    return x


def _exact_sum(x: fmpq, y: fmpq) -> fmpq:
    return checked(x + y)


def _exact_difference(x: fmpq, y: fmpq) -> fmpq:
    return checked(x - y)


def _exact_product(x: fmpq, y: fmpq) -> fmpq:
    return checked(x * y)


def _exact_quotient(x: fmpq, y: fmpq) -> fmpq:
    if y == 0:
        raise DomainError("division by zero")
    return checked(x / y)


def quotient(x: Ball, y: Ball) -> Ball:
    if isinstance(y, arb) and y.is_zero():
        raise DomainError("division by zero")
    return NAN if constant_term(y).contains(0) else x / y


def _exact_power(x: fmpq, exponent: fmpq) -> fmpq | None:
    if x == 0 and exponent < 0:
        raise DomainError("division by zero")
    if x < 0 and exponent.q != 1:
        raise DomainError("a negative number has no real root or fractional power")
    if x in (0, 1, -1):
        return fmpq(1) if exponent == 0 else x ** (2 - int(exponent.p % 2))
    if exponent.q > x.height_bits():
        return None
    degree = int(exponent.q)
    root = x if degree == 1 else fmpq(x.p.root(degree), x.q.root(degree))
    if root**degree != x:
        return None
    require_exact_bits(int(abs(exponent.p)) * int(1024 * log2(int(max(abs(root.p), root.q)))) // 1024)
    return root ** int(exponent.p)


def rational_power(x: Ball, exponent: fmpq) -> Ball:
    if exponent < 0:
        return quotient(1, rational_power(x, -exponent))
    if exponent.q == 1:
        return integer_power(x, int(exponent.p))
    if isinstance(x, arb) and x.is_zero():
        return x
    return x.sqrt() if exponent == fmpq(1, 2) and _is_safe_base(x) else _real_power(x, arb(exponent))


def _is_safe_base(x: Ball) -> bool:
    return avoids_cut(x) if isinstance(x, acb) else bool(constant_term(x) > 0)


def _real_power(x: Ball, exponent: Ball) -> Ball:
    if isinstance(exponent, arb) and exponent.is_integer() and abs(exponent) < 2**64 and not _is_safe_base(x):
        return rational_power(x, exponent.fmpq())
    if _is_safe_base(x):
        return (x.log() * exponent).exp()
    if isinstance(x, acb) or isinstance(exponent, acb):
        return NAN
    base, power = constant_term(x), constant_term(exponent)
    if base < 0 and not power.contains_integer():
        raise DomainError("a negative number has no real root or fractional power")
    if isinstance(x, arb) and x.is_zero() and power > 0:
        return x
    if is_range(x) and power > 0 and not base < 0:
        return hull(arb(0), base.abs_upper() ** power)
    return NAN


def _absolute(x: Ball) -> Ball:
    if isinstance(x, arb) or is_range(x):
        value = constant_term(x)
        return abs(value) if sign(value) else hull(arb(0), value.abs_upper())
    side = sign(x.real if isinstance(x, acb) else x[0])
    return side * x if side else NAN


def _floor(x: Ball) -> Ball:
    value = x.real if isinstance(x, acb) else constant_term(x)
    if isinstance(x, arb) or is_range(x) or not value.contains_integer():
        return value.floor()
    return NAN  # a jump has no derivative


def _exact_floor(x: fmpq) -> fmpq:
    return fmpq(x.floor())


def _larger(x: Ball, y: Ball) -> Ball:
    if not any(isinstance(z, acb) or (isinstance(z, arb_series) and not is_range(z)) for z in (x, y)):
        return constant_term(x).max(constant_term(y))
    side = sign(constant_term(x - y).real)
    return x if side > 0 else y if side < 0 else NAN


SUM = Operation(operator.add, _exact_sum)
DIFFERENCE = Operation(operator.sub, _exact_difference)
PRODUCT = Operation(operator.mul, _exact_product)
QUOTIENT = Operation(quotient, _exact_quotient)
NEGATIVE = Operation(operator.neg, operator.neg)
RATIONAL_POWER = Operation(rational_power, _exact_power)  # the exponent is an fmpq, not a Number
REAL_POWER = Operation(_real_power, _exact_power)
ABSOLUTE = Operation(_absolute, abs)
FLOOR = Operation(_floor, _exact_floor)
LARGER = Operation(_larger, max)
