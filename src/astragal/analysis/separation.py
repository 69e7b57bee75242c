"""Taking out of an inner sum or integral the factors that do not depend on its variable."""

from astragal.functions import exp
from astragal.numbers import arithmetic
from astragal.numbers.compare import is_surely_less
from astragal.numbers.graph import arguments_of, is_constant, operation_of, variable_of
from astragal.numbers.number import Number

_DEPTH = 12  # of steps to look into
_ZERO, _ONE = Number(0), Number(1)


def separated(x: Number, variable: Number, depth: int = _DEPTH) -> tuple[Number, Number]:
    """Return two factors of a real x, of which the first is free of the variable."""
    if variable_of(x) is not variable:
        return (_ONE, x) if is_constant(x) else (x, _ONE)
    operation, arguments = operation_of(x), arguments_of(x)
    assert operation is not None
    if depth == 0 or x is variable:
        return _ONE, x
    if operation in (arithmetic.PRODUCT, arithmetic.QUOTIENT):
        (a, f), (b, g) = (separated(part, variable, depth - 1) for part in arguments)
        parts = (a * b, f * g) if operation is arithmetic.PRODUCT else (a / b, f / g)
    elif operation is arithmetic.NEGATIVE:
        a, f = separated(arguments[0], variable, depth - 1)
        parts = a, -f
    elif operation is arithmetic.RATIONAL_POWER and arguments[1].q == 1:
        a, f = separated(arguments[0], variable, depth - 1)
        parts = a ** arguments[1], f ** arguments[1]
    elif operation.name == "exp":
        a, f = _summands(arguments[0], variable, depth)
        parts = exp(a), exp(f)
    elif operation is arithmetic.REAL_POWER and is_constant(arguments[0]) and is_surely_less(_ZERO, arguments[0]):
        a, f = _summands(arguments[1], variable, depth)
        parts = arguments[0] ** a, arguments[0] ** f
    else:
        return _ONE, x
    return (_ONE, x) if is_constant(parts[0]) else parts


def _summands(x: Number, variable: Number, depth: int) -> tuple[Number, Number]:
    """Likewise for a sum."""
    if variable_of(x) is not variable:
        return (_ZERO, x) if is_constant(x) else (x, _ZERO)
    operation, arguments = operation_of(x), arguments_of(x)
    if depth and operation in (arithmetic.SUM, arithmetic.DIFFERENCE):
        (a, f), (b, g) = (_summands(part, variable, depth - 1) for part in arguments)
        return (a + b, f + g) if operation is arithmetic.SUM else (a - b, f - g)
    if depth and operation is arithmetic.NEGATIVE:
        a, f = _summands(arguments[0], variable, depth - 1)
        return -a, -f
    if depth and operation is arithmetic.PRODUCT and any(map(is_constant, arguments)):
        scale, other = arguments if is_constant(arguments[0]) else arguments[::-1]
        a, f = _summands(other, variable, depth - 1)
        return (a, x) if is_constant(a) else (scale * a, scale * f)
    return _ZERO, x
