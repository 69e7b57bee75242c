"""Settling questions about a node: its digits and its sign. The answer is right, or it is Undecided."""

from dataclasses import replace
from functools import partial
from math import ceil, log2

from flint import arb, fmpq

from astragal.base.errors import DomainError, Undecided
from astragal.base.limits import DIGITS
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, hull, magnitude, negligible, sign
from astragal.numbers.exact import settling, suspected_zero
from astragal.numbers.graph import Node, ball_at, narrowing, require_constant, require_real, taken
from astragal.numbers.operation import Operation, real_only
from astragal.numbers.rounding import Rounded, Rule
from astragal.numbers.standings import ROUGH, note


# A number from outside: its arguments are the two fmpq ends of the interval, and the digits as they were typed.
def _interval(lower: fmpq, upper: fmpq, typed: Rounded | None) -> arb:
    return hull(lower, upper)


GIVEN = Operation("given", real_only(_interval), standing="given")

_MOST_BOUNDARY_BITS = 2**20  # of a boundary to write as a fraction
NOT_FINITE = "no finite enclosure was found; a divisor may be zero, or an argument at the edge of its domain"


def typed_digits(x: Node) -> Rounded | None:
    """Return the digits of a given number as they were typed, or None for any other number."""
    return x._arguments[2] if x._operation is GIVEN else None


def rounded(x: Node, rule: Rule) -> Rounded:
    """Round x correctly. A given or numerical x may come back with fewer digits: those that it has."""
    require_constant(x)
    require_real(x, "this rounding")
    DIGITS.require(abs(rule.count))
    x = taken(x)
    if x._infinite:
        raise DomainError("infinity has no digits")
    if x._rational is not None:
        return rule.of_rational(x._rational)
    bits = ceil(rule.count * log2(10))
    if rule.places:
        size = max(0, magnitude(_leading_ball(x)))
        DIGITS.require(size * 3 // 10)
        bits += size
    ball: Ball = NAN
    for ball in settling(x, narrowing(x, bits), partial(_suspected_boundary, rule)):
        if isinstance(ball, fmpq):
            return rule.of_rational(ball)
        if result := rule.of_ball(ball):
            return result
    if x._standing in ROUGH and ball.is_finite() and (result := _fewer_digits(x, ball, rule)):
        return result
    raise Undecided(_why_unsettled(x, ball, rule))


def _suspected_boundary(rule: Rule, ball: arb) -> fmpq | None:
    """A boundary of rounding is zero, or has at most one digit more."""
    if ball.contains(0):
        return fmpq(0)
    if abs(magnitude(ball)) > _MOST_BOUNDARY_BITS:
        return None
    boundary = Rule(rule.count + 1, rule.places).of_ball(ball)
    return None if boundary is None else boundary.value


def _leading_ball(x: Node) -> arb:
    ball = NAN
    for ball in narrowing(x, 0):
        if ball.rad() < 1 or ball.rel_accuracy_bits() > 1:
            break
    if not ball.is_finite():
        raise Undecided(NOT_FINITE)
    return ball


def _fewer_digits(x: Node, ball: arb, rule: Rule) -> Rounded | None:
    if (typed := typed_digits(x)) is not None and rule.mode != "truncate":
        has = -typed.exponent if rule.places else len(typed.figures)
        if 0 <= has <= rule.count:
            return typed
    most = ceil(-magnitude(ball.rad()) / log2(10))
    if not rule.places:
        most += ceil(magnitude(ball) / log2(10)) + 1
    for count in range(min(rule.count - 1, most + 1), -1 if rule.places else 0, -1):
        if result := replace(rule, count=count).of_ball(ball):
            return result
    return None


def _why_unsettled(x: Node, ball: arb, rule: Rule) -> str:
    if not ball.is_finite():
        return NOT_FINITE
    if ball.contains(0) and not rule.places:
        return f"the value is within {_bound(ball)} of zero, and is not proved to be zero"
    if x._standing in ROUGH:
        return f"this {x._standing} value is too rough to settle one digit"
    return (
        f"the value is within {_bound(2 * ball.rad())} of a rounding boundary near "
        f"{Rule(min(abs(rule.count) + 2, 20)).of_ball(ball.mid())}, and is not proved to lie on it"
    )


def _bound(ball: arb) -> str:
    """Return a power of ten above the ball. 0.30102 is just under log₁₀ 2."""
    return f"1e{-(-magnitude(ball) * 30102 // 100000) + 1}"


def possible_signs(ball: arb) -> set[int]:
    if side := sign(ball):
        return {side}
    signs = {0}
    if not ball >= 0:
        signs.add(-1)
    if not ball <= 0:
        signs.add(1)
    return signs


def sign_is(x: Node, accepted: set[int]) -> bool:
    """Is the sign of the constant x one of `accepted`? That of a complex x is the sign of its modulus."""
    note(x._standing)
    ball: Ball = NAN
    for ball in settling(x, narrowing(x, 0), suspected_zero):
        if isinstance(ball, fmpq):
            return 0 in accepted
        signs = possible_signs(abs(ball) if x._complex else ball)
        if signs <= accepted or signs.isdisjoint(accepted):
            return signs <= accepted
    if not ball.is_finite():
        raise Undecided(NOT_FINITE)
    raise Undecided(f"the two sides differ by less than {_bound(ball)}, and are not proved equal")


def require_existence(x: Node) -> None:
    """Refuse a constant that is not proved to have a value, where nothing else would look at it."""
    if x._operation is not None and x._variable is None and next(narrowing(x, 0), None) is None:
        raise Undecided(NOT_FINITE)


def accurate_ball(x: Node, bits: int) -> Ball:
    """Return a ball with `bits` of relative accuracy, or else the narrowest that the effort allows."""
    require_constant(x)
    x = taken(x)
    if x._rational is not None:
        return ball_at(x, bits + 8)
    ball: Ball = NAN
    for ball in settling(x, narrowing(x, bits), suspected_zero):
        if isinstance(ball, fmpq):
            return arb(0)
        with working(bits):
            if negligible(ball.rad(), ball) or ball.is_exact():
                break
    if not ball.is_finite():
        raise Undecided(NOT_FINITE)
    return ball
