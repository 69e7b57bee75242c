"""The range of a traced function over part of its interval. It is finite only if the function is defined there.

A ball around 1 − x² dips below 0 near x = 1, though the function does not. A step such as a root may clip its ball to
its domain only once the true argument is proved to stay inside, over the whole interval.
"""

from functools import cache, partial
from math import inf, lcm, prod

from flint import arb, ctx, fmpq

from astragal.analysis import shapes
from astragal.analysis.boxes import MOST_HALVINGS, Box, halves, precision_for
from astragal.analysis.divisors import BallOf, bounded_quotient
from astragal.analysis.function import Function, Interval
from astragal.base.errors import DomainError, Undecided, located
from astragal.functions.table import rules_of
from astragal.numbers import arithmetic, tape
from astragal.numbers.balls import NAN, Ball, horner, hull, integer_power, sign, simplest_between
from astragal.numbers.graph import (
    apply_to_balls,
    arguments_of,
    ball_at,
    is_complex,
    is_constant,
    operation_of,
    refusal,
    taken,
    variable_of,
)
from astragal.numbers.number import Number, node, redone
from astragal.numbers.operation import Mode

_MOST_BOXES = 2_000
_MOST_ORDER = 6  # of a zero at which a function may touch the edge of a domain
_WITNESS_BITS = 2048


def range_on(function: Function, x: arb, holds_throughout: bool = True) -> arb:
    """Enclose f at the points of its interval that lie in the ball. A formula for a part of the interval clips nothing."""
    rescue = partial(_rescued, function) if holds_throughout else bounded_quotient
    return tape.run(function.body, function.steps, x, Mode.REAL, rescue)


def _rescued(function: Function, step: Number, ball_of: BallOf) -> Ball:
    return apply_to_balls(step, ball_of, Mode.RANGE) if _may_clip(function, step) else bounded_quotient(step, ball_of)


def over(function: Function, lower: fmpq | arb, upper: fmpq | arb) -> tuple[arb, arb, arb]:
    """Enclose f, f′ and f″/2 on a box, each by the better of direct evaluation and Taylor's theorem."""
    box = hull(lower, upper)
    value, slope, bend, jerk = function.taylor(box, 4)
    if not value.is_finite():
        return range_on(function, box), NAN, NAN
    middle = box.mid()
    step = box - middle
    f0, f1, f2 = function.taylor(middle, 3)
    bend = _tighter(bend, f2 + 3 * jerk * step)
    slope = _tighter(slope, f1 + 2 * bend * step)
    return _tighter(value, f0 + f1 * step + bend * integer_power(step, 2)), slope, bend


def _tighter(x: arb, y: arb) -> arb:
    return x.intersection(y) if y.is_finite() else x


def require_not_negative(x: Number, complaint: str) -> None:
    """Refuse x unless it is proved to be at least 0: over its whole interval, if it varies."""
    x = taken(x)
    if is_constant(x):
        if x < 0:
            raise DomainError(complaint)
        return
    is_proved, witness = _sign_search(Function(x))
    if witness is not None:
        raise refusal(x, DomainError(complaint))
    if not is_proved:
        raise refusal(x, Undecided(f"{complaint}, which is not proved over the whole interval"))


def _may_clip(function: Function, step: Number) -> bool:
    if id(step) not in function.defined_steps:
        if (margins := _margins(step)) is None:
            return False
        function.defined_steps[id(step)] = all(_holds(function, step, margin) for margin in margins)
    return function.defined_steps[id(step)]


def _margins(step: Number) -> list[Number] | None:
    """Return functions whose being ≥ 0 keeps the step inside its closed domain; or None if it has no such domain."""
    operation, arguments = operation_of(step), arguments_of(step)
    if is_complex(step):
        return None
    if operation is arithmetic.RATIONAL_POWER and arguments[1].q != 1:
        return [arguments[0]]
    if operation is arithmetic.REAL_POWER:
        return [] if shapes.is_whole(arguments[1]) else [arguments[0]]
    rules = rules_of(operation)
    if rules is None or not rules.monotone:
        return None
    ends = (1, rules.domain.lower), (-1, rules.domain.upper)
    return [side * (arguments[-1] - end) for side, end in ends if abs(end) < inf]


def _holds(function: Function, step: Number, margin: Number) -> bool:
    if is_constant(margin):
        return shapes.bounds(margin).lower >= 0
    is_proved, witness = _sign_search(function.part(margin))
    if witness is not None:
        with located("on part of the interval"):
            ball_at(Function(step).at(witness), _WITNESS_BITS)  # the step names its own domain
    return is_proved


def _sign_search(g: Function) -> tuple[bool, Number | None]:
    """Return whether g ≥ 0 is proved over its whole interval, and a point where g < 0 if one turned up."""
    if shapes.bounds(g.body).lower >= 0:
        return True, None
    ends = arguments_of(variable_of(g.body))
    if any(end.is_infinite or not is_constant(end) for end in ends):
        return False, None
    interval = Interval(*ends)
    g = _without_squares(g)
    if (degree := _degree_of_roots(g)) > 1 and interval.lower >= 0:
        is_proved, witness = _sign_search(_without_roots(g, interval, degree))
        return is_proved, None if witness is None else witness**degree
    sign_at = cache(lambda t: _sign_at(g, interval.point(t)))
    level, budget = [(interval.start, interval.stop)], _MOST_BOXES
    for _ in range(MOST_HALVINGS):
        boxes, level = level, []
        for box in boxes:
            with precision_for(box):
                balls = [ball_at(interval.point(end), ctx.prec) for end in box]
                if over(g, *balls)[0] >= 0:
                    continue
                anchors = [*box, simplest_between(*box)]
                if negative := [t for t in anchors if sign_at(t) == -1]:
                    return False, interval.point(negative[0])
                if not any(sign_at(t) == 0 and _rises_from(g, interval, box, t) for t in anchors):
                    level += halves(box)
        budget -= len(level)
        if not level or budget < 0:
            break
    return not level, None


def _without_squares(g: Function) -> Function:
    """A polynomial has the sign of its factors of odd multiplicity, or is zero."""
    p = shapes.polynomial_in(g.body)
    if p is None or p.is_zero():
        return g
    scale, factors = p.factor_squarefree()
    odd = [horner(factor.coeffs(), variable_of(g.body)) for factor, power in factors if power % 2]
    return Function(prod(odd, start=Number(scale)))


def _is_root_of_the_variable(step: Number) -> bool:
    return operation_of(step) is arithmetic.RATIONAL_POWER and arguments_of(step)[0] is variable_of(step)


def _degree_of_roots(g: Function) -> int:
    degree = lcm(*(int(arguments_of(step)[1].q) for step in g.steps if _is_root_of_the_variable(step)))
    return degree if degree <= _MOST_ORDER else 1


def _without_roots(g: Function, interval: Interval, degree: int) -> Function:
    """Return g(t^degree) for t ≥ 0, in which the roots of the variable are whole powers, and so smooth at 0."""
    t = node(tape.VARIABLE, interval.lower ** fmpq(1, degree), interval.upper ** fmpq(1, degree))

    def replacement(step: Number) -> Number | None:
        if _is_root_of_the_variable(step):
            return t ** (degree * arguments_of(step)[1])
        return t**degree if variable_of(step) is step else None

    return Function(redone(g.body, g.steps, replacement))


def _sign_at(g: Function, point: Number) -> int | None:
    """Return the sign of g at the point, 0 only if it is proved to be zero, or None."""
    try:
        return _sign_of(g.at(point))
    except DomainError:  # as at the singular end of an integral
        return None


def _sign_of(x: Number) -> int | None:
    for bits in (128, _WITNESS_BITS):
        ball = ball_at(x, bits)
        if sign(ball) or ball.is_zero():
            return sign(ball)
    from astragal.functions.identities import is_proved_zero  # rarely needed, so a plain question starts without it

    return 0 if ball.is_finite() and is_proved_zero(x) else None


def _rises_from(g: Function, interval: Interval, box: Box, zero: fmpq) -> bool:
    """If g vanishes to order m at p, then g(x) = c·(x − p)^m, where c is its m-th Taylor coefficient in between."""
    whole = hull(*(ball_at(interval.point(end), ctx.prec) for end in box))
    at_zero = g.taylor(ball_at(interval.point(zero), ctx.prec), _MOST_ORDER + 1)
    order = next((m for m in range(1, _MOST_ORDER) if not at_zero[m].is_zero()), _MOST_ORDER)
    side = sign(g.taylor(whole, order + 1)[order])
    rises_to_the_right = zero == box[1] or side > 0
    rises_to_the_left = zero == box[0] or side * (-1) ** order > 0
    return rises_to_the_right and rises_to_the_left
