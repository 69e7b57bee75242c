"""The operations behind + − × ÷, powers, abs and floor: each on balls, and exactly on rationals."""

import operator
from functools import reduce
from math import log2

from flint import arb, fmpq

from astragal.base.errors import DomainError, NotReal
from astragal.base.limits import require_exact_bits
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, constant_term, hull, integer_power, magnitude, real_part, sign
from astragal.numbers.exact import settling, suspected_integer
from astragal.numbers.graph import Node, is_constant, narrowing, standing_of
from astragal.numbers.operation import Mode, Operation, Values, in_every_mode

_NO_REAL_POWER = (
    "a negative number has no real root or fractional power; for the complex one, write as in sqrt(-1 + 0*I)"
)
_LARGEST_WHOLE_EXPONENT = 2**64
_MOST_WHOLE_EXPONENTS = 8  # of those in one ball, to try one by one
_MOST_FLOOR_BITS = 2**20  # of an integer to write out


def _checked(x: fmpq) -> fmpq:
    """Return x, if it is within the limit. One sum or product at most doubles a size, so afterwards is soon enough."""
    require_exact_bits(x.height_bits())
    return x


def _exact_sum(x: fmpq, y: fmpq) -> fmpq:
    return _checked(x + y)


def _exact_difference(x: fmpq, y: fmpq) -> fmpq:
    return _checked(x - y)


def _exact_product(x: fmpq, y: fmpq) -> fmpq:
    return _checked(x * y)


def _exact_quotient(x: fmpq, y: fmpq) -> fmpq:
    if y == 0:
        raise DomainError("division by zero")
    return _checked(x / y)


def quotient(x: Ball, y: Ball) -> Ball:
    if isinstance(y, arb) and y.is_zero():
        raise DomainError("division by zero")
    return NAN if constant_term(y).contains(0) else x / y


def _exact_power(x: fmpq, exponent: fmpq) -> fmpq | None:
    if x == 0 and exponent < 0:
        raise DomainError("division by zero")
    if x < 0 and exponent.q != 1:
        raise NotReal(_NO_REAL_POWER)
    if exponent == 0:
        return fmpq(1)
    if x in (0, 1, -1):
        return x if exponent.p % 2 else x * x
    if exponent.q > x.height_bits():
        return None
    degree = int(exponent.q)
    root = x if degree == 1 else fmpq(x.p.root(degree), x.q.root(degree))
    if root**degree != x:
        return None
    bits_per_factor = fmpq(int(1024 * log2(int(max(abs(root.p), root.q)))), 1024)
    require_exact_bits((abs(exponent.p) * bits_per_factor).floor())
    return root ** int(exponent.p)


def _rational_power(mode: Mode, x: Ball, exponent: fmpq) -> Ball:
    power = int(exponent.p)
    if power < 0:
        return quotient(1, _rational_power(mode, x, -exponent))
    if exponent.q == 1:
        return integer_power(x, power)
    if exponent == fmpq(1, 2) and _has_logarithm(mode, x):
        return x.sqrt()
    return _real_power(mode, x, arb(exponent))


def _has_logarithm(mode: Mode, x: Ball) -> bool:
    """Is x clear of the branch cut (−∞, 0]?"""
    return bool(real_part(x) > 0) or (mode is Mode.ANALYTIC and not x.imag.contains(0))


def _real_power(mode: Mode, x: Ball, exponent: Ball) -> Ball:
    if _has_logarithm(mode, x):
        return (x.log() * exponent).exp()
    if isinstance(exponent, arb) and exponent.is_integer():
        if abs(exponent) < _LARGEST_WHOLE_EXPONENT:
            return _rational_power(mode, x, exponent.fmpq())
        if isinstance(x, arb) and x == -1:
            return exponent.cos_pi()
    if mode is Mode.ANALYTIC:
        return NAN
    base, power = constant_term(x), constant_term(exponent)
    if base < 0 and not power.contains_integer():
        raise NotReal(_NO_REAL_POWER)
    if isinstance(x, arb) and x.is_zero() and power > 0:
        return x
    return _power_range(base, power) if mode is Mode.RANGE else NAN


def _power_range(base: arb, power: arb) -> arb:
    """Enclose x^y wherever it is defined: for x ≥ 0, and for x < 0 at each whole y."""
    parts = []
    if not base < 0:
        if not power > 0:
            return NAN
        parts.append(hull(arb(0), base.abs_upper() ** power))
    if power.contains_integer() and not base >= 0:
        if not (power.rad() < _MOST_WHOLE_EXPONENTS and abs(power) < _LARGEST_WHOLE_EXPONENT):
            return NAN
        least, most = int(power.lower().ceil().fmpz()), int(power.upper().floor().fmpz())
        parts += [_rational_power(Mode.REAL, base, fmpq(n)) for n in range(least, most + 1)]
    return reduce(hull, parts)


def _absolute(mode: Mode, x: Ball) -> Ball:
    if side := sign(real_part(x)):
        return side * x
    return NAN if mode.is_smooth else hull(arb(0), x.abs_upper())


def _floor(mode: Mode, x: Ball) -> Ball:
    value = real_part(x)
    if mode.is_smooth and value.contains_integer():
        return NAN  # a jump has no derivative
    return value.floor()


def _exact_floor(x: fmpq) -> fmpq:
    return fmpq(x.floor())


def _decided_floor(x: Node) -> fmpq | None:
    if not is_constant(x) or standing_of(x) != "enclosed":
        return None
    for ball in settling(x, narrowing(x, 0), suspected_integer):
        if isinstance(ball, fmpq):
            return ball
        if ball.rad() < 1 and magnitude(ball) < _MOST_FLOOR_BITS:
            with working(max(magnitude(ball), ball.bits()) + 64):
                if (value := ball.floor()).is_exact():
                    return value.fmpq()
    return None


def _larger(mode: Mode, x: Ball, y: Ball) -> Ball:
    if not mode.is_smooth:
        return x.max(y)
    return {1: x, -1: y, 0: NAN}[sign(real_part(x - y))]


SUM = Operation("sum", in_every_mode(operator.add), _exact_sum, values=Values.EITHER)
DIFFERENCE = Operation("difference", in_every_mode(operator.sub), _exact_difference, values=Values.EITHER)
PRODUCT = Operation("product", in_every_mode(operator.mul), _exact_product, values=Values.EITHER)
QUOTIENT = Operation("quotient", in_every_mode(quotient), _exact_quotient, values=Values.EITHER)
NEGATIVE = Operation("negative", in_every_mode(operator.neg), operator.neg, values=Values.EITHER)
RATIONAL_POWER = Operation("rational power", _rational_power, _exact_power)  # the exponent is an fmpq, not a Number
REAL_POWER = Operation("real power", _real_power, _exact_power)
ABSOLUTE = Operation("abs", _absolute, abs)
FLOOR = Operation("floor", _floor, _exact_floor, recognised=_decided_floor)
LARGER = Operation("max", _larger, max)
