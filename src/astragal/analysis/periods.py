"""Guessing a period of the parts of a term that repeat. Splitting a sum by any period is right, so no proof rests on it."""

from contextlib import suppress
from math import lcm

from astragal.analysis.function import Function
from astragal.analysis.shapes import polynomial_in
from astragal.base.errors import AstragalError
from astragal.functions.trigonometric import pi_multiple
from astragal.numbers import arithmetic
from astragal.numbers.graph import arguments_of, ball_at, is_constant, operation_of, rational_of, variable_of
from astragal.numbers.number import Number

_LONGEST = 1024
_BITS = 64
_CIRCULAR = ("sin", "cos", "tan")


def period_of(function: Function) -> int:
    period = lcm(*(_of_a_step(step) for step in function.steps if variable_of(step) is not step))
    return period if period <= _LONGEST else 1


def _of_a_step(step: Number) -> int:
    operation, arguments = operation_of(step), arguments_of(step)
    assert operation is not None
    if operation is arithmetic.FLOOR:
        return _denominator(arguments[0])
    if operation is arithmetic.REAL_POWER and is_constant(arguments[0]) and ball_at(arguments[0], _BITS) < 0:
        return 2 * _denominator(arguments[1])
    if operation.name in _CIRCULAR:
        with suppress(AstragalError):
            angle = Function(arguments[0])
            turns = [pi_multiple(angle.at(k)) for k in (1, 2, 3)]
            if all(turn is not None for turn in turns):
                return lcm(*(int((turn / 2).q) for turn in turns if turn is not None))
    return 1


def _denominator(x: Number) -> int:
    """Return a step in the variable that changes x by a whole number."""
    if (p := polynomial_in(x)) is not None:
        return int(p.right_shift(1).denom())
    period = 1
    for step in Function(x).steps:  # as in ⌊⌊k/2⌋/3⌋
        operation, arguments = operation_of(step), arguments_of(step)
        if operation is arithmetic.FLOOR:
            period *= _denominator(arguments[0])
        elif operation is arithmetic.QUOTIENT and (divisor := rational_of(arguments[1])):
            period *= abs(int(divisor.p))
    return period
