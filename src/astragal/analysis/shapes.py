"""What the form of a traced function shows at once: exact bounds, and whether it is whole or a polynomial.

Each claim holds at the points of the variable's interval where the function is defined.
"""

from collections.abc import Callable, Sequence
from math import factorial, prod
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from astragal.base.errors import LimitError
from astragal.functions.table import rules_of
from astragal.numbers import arithmetic, complexes
from astragal.numbers.balls import endpoints, magnitude
from astragal.numbers.graph import (
    arguments_of,
    ball_at,
    is_complex,
    is_constant,
    operation_of,
    rational_of,
    same,
    variable_of,
)
from astragal.numbers.number import Number, inf
from astragal.numbers.tape import steps_of

_MOST_DEGREE = 400
_MOST_BITS = 2**16  # a constant beyond 2^±this is not worth writing as a fraction


class Bounds(NamedTuple):
    """Exact numbers, or ±∞."""

    lower: Number
    upper: Number


_ZERO, _ONE = Number(0), Number(1)
_ANYTHING = Bounds(-inf, inf)


def _folded(x: Number, of_constant: Callable[[Number], Any], of_step: Callable[..., Any], unknown: Any) -> Any:
    """Return of_step(step, *what its Number arguments gave) for the last step of x. An outer variable gives `unknown`."""
    known: dict[int, Any] = {}

    def result(y: Number) -> Any:
        return of_constant(y) if is_constant(y) else known.get(id(y), unknown)

    for step in steps_of(x):
        arguments = [] if variable_of(step) is step else [a for a in arguments_of(step) if isinstance(a, Number)]
        known[id(step)] = of_step(step, *map(result, arguments))
    return result(x)


def bounds(x: Number, within: Bounds | None = None) -> Bounds:
    """Bound x over its variable's interval, or over `within`. Unlike a ball, these can end exactly at 0 or 1."""

    def of_step(step: Number, *parts: Bounds) -> Bounds:
        if variable_of(step) is step:
            lower, upper = map(bounds, arguments_of(step))
            return within or Bounds(lower.lower, upper.upper)
        if is_complex(step):
            return _ANYTHING
        try:
            return _step_bounds(step, *parts)
        except LimitError:
            return _ANYTHING

    return _folded(x, _constant_bounds, of_step, _ANYTHING)


def _constant_bounds(x: Number) -> Bounds:
    if is_complex(x):
        return _ANYTHING
    if operation_of(x) is None:
        return Bounds(x, x)
    ball = ball_at(x, 64)
    if ball.is_finite() and abs(magnitude(ball)) < _MOST_BITS and abs(magnitude(ball.rad())) < _MOST_BITS:
        return Bounds(*map(Number, endpoints(ball)))
    return _ANYTHING


def _step_bounds(step: Number, *parts: Bounds) -> Bounds:
    operation, arguments = operation_of(step), arguments_of(step)
    x, y = parts[0], parts[-1]
    match operation:
        case arithmetic.SUM:
            return Bounds(x.lower + y.lower, x.upper + y.upper)
        case arithmetic.DIFFERENCE if (modulus := _modulus_of(*arguments)) is not None:
            return Bounds(_ZERO, modulus)
        case arithmetic.DIFFERENCE:
            return Bounds(x.lower - y.upper, x.upper - y.lower)
        case arithmetic.NEGATIVE:
            return Bounds(-x.upper, -x.lower)
        case arithmetic.PRODUCT:
            return _product(_absolute(x), _absolute(x)) if arguments[0] is arguments[1] else _product(x, y)
        case arithmetic.QUOTIENT:
            return _product(x, _reciprocal(y))
        case arithmetic.ABSOLUTE:
            return _absolute(x)
        case complexes.MODULUS:
            return Bounds(_ZERO, inf)
        case arithmetic.FLOOR:
            return Bounds(*(end if end.is_infinite else end // 1 for end in x))
        case arithmetic.LARGER:
            return Bounds(max(x.lower, y.lower), max(x.upper, y.upper))
        case arithmetic.RATIONAL_POWER if arguments[1].q == 1:
            return _whole_power(x, int(arguments[1]))
        case arithmetic.RATIONAL_POWER:
            return _power(Bounds(max(x.lower, _ZERO), x.upper), bounds(Number(arguments[1])))
        case arithmetic.REAL_POWER if x.lower >= 0:
            return _power(x, y)
        case arithmetic.REAL_POWER if x.lower == x.upper == -1:
            return Bounds(-_ONE, _ONE)
    rules = rules_of(operation)
    return Bounds(*map(Number, rules.values)) if rules else _ANYTHING


def _modulus_of(x: Number, y: Number) -> Number | None:
    """Return m if x − y is written as x − ⌊x/m⌋·m for a rational m > 0, or 1 if as x − ⌊x⌋ or ⌈y⌉ − y."""
    if operation_of(x) is arithmetic.NEGATIVE and operation_of(arguments_of(x)[0]) is arithmetic.FLOOR:
        x, y = -y, arguments_of(x)[0]  # −⌊u⌋ − y = (−y) − ⌊u⌋
    if operation_of(y) is arithmetic.FLOOR:
        return _ONE if same(arguments_of(y)[0], x) else None
    if operation_of(y) is not arithmetic.PRODUCT:
        return None
    whole, modulus = arguments_of(y)
    if operation_of(whole) is not arithmetic.FLOOR or rational_of(modulus) is None or modulus <= 0:
        return None
    return modulus if same(arguments_of(whole)[0], x / modulus) else None


def _product(x: Bounds, y: Bounds) -> Bounds:
    corners = [a * b if a and b else _ZERO for a in x for b in y]  # the values are finite, so 0 beats ∞
    return Bounds(min(corners), max(corners))


def _reciprocal(x: Bounds) -> Bounds:
    if x.lower >= 0 and x.upper > 0:
        return Bounds(1 / x.upper, 1 / x.lower if x.lower else inf)
    if x.upper <= 0 and x.lower < 0:
        return Bounds(1 / x.upper if x.upper else -inf, 1 / x.lower)
    return _ANYTHING


def _absolute(x: Bounds) -> Bounds:
    return Bounds(max(x.lower, -x.upper, _ZERO), max(-x.lower, x.upper))


def _whole_power(x: Bounds, n: int) -> Bounds:
    if n <= 0:
        return _reciprocal(_whole_power(x, -n)) if n else Bounds(_ONE, _ONE)
    base = x if n % 2 else _absolute(x)
    return Bounds(*(end if end.is_infinite else end**n for end in base))


def _power(base: Bounds, exponent: Bounds) -> Bounds:
    """Bound a power of a base ≥ 0, by the side of 1 that it is on."""
    if exponent.lower >= 0 and base.upper <= 1:
        return Bounds(_ZERO, _ONE)
    if exponent.lower >= 1 and base.lower >= 1:
        return Bounds(base.lower, inf)
    return Bounds(_ONE if exponent.lower >= 0 and base.lower >= 1 else _ZERO, inf)


_KEEP_WHOLE = (
    arithmetic.SUM,
    arithmetic.DIFFERENCE,
    arithmetic.NEGATIVE,
    arithmetic.PRODUCT,
    arithmetic.ABSOLUTE,
    arithmetic.LARGER,
)


def is_whole(x: Number) -> bool:
    """Does the form of x show that it is an integer, whatever real number its variable is?"""

    def of_constant(y: Number) -> bool:
        rational = rational_of(y)
        return rational is not None and rational.q == 1

    def of_step(step: Number, *parts: bool) -> bool:
        return operation_of(step) is arithmetic.FLOOR or (operation_of(step) in _KEEP_WHOLE and all(parts))

    return _folded(x, of_constant, of_step, False)


def polynomial_in(x: Number, at_integers: bool = False) -> fmpq_poly | None:
    """Return x as a polynomial in its variable, or None. `at_integers` asks for equality at the integers only."""

    def of_constant(y: Number) -> fmpq_poly | None:
        rational = rational_of(y)
        return None if rational is None else fmpq_poly([rational])

    def of_step(step: Number, *parts: Any) -> fmpq_poly | None:
        if variable_of(step) is step:
            return fmpq_poly([0, 1])
        if any(part is None for part in parts):
            return None
        if operation_of(step) is arithmetic.FLOOR:
            return parts[0] if at_integers and takes_whole_values(parts[0]) else None
        result = step_polynomial(step, parts, fmpq_poly.degree, _MOST_DEGREE)
        return result if result is not None and result.degree() <= _MOST_DEGREE else None

    return _folded(x, of_constant, of_step, None)


def takes_whole_values(p: fmpq_poly) -> bool:
    """A polynomial is whole at every integer if it is so at more neighbouring ones than its degree."""
    return all(p(n).q == 1 for n in range(p.degree() + 1))


def step_polynomial(step: Number, parts: Sequence[Any], degree: Callable[[Any], int], most_degree: int) -> Any:
    """Return the step at these polynomials, in one variable or in several; or None if that is none, or a vast power."""
    operation = operation_of(step)
    assert operation is not None
    x, y = parts[0], parts[-1]

    def is_small_count(n: fmpq) -> bool:
        return n.q == 1 and 0 <= n * max(degree(x), 1) <= most_degree

    match operation:
        case arithmetic.SUM:
            return x + y
        case arithmetic.DIFFERENCE:
            return x - y
        case arithmetic.NEGATIVE:
            return -x
        case arithmetic.PRODUCT:
            return x * y
        case arithmetic.QUOTIENT if degree(y) == 0:
            return x / y.leading_coefficient()
        case arithmetic.RATIONAL_POWER if is_small_count(arguments_of(step)[1]):
            return x ** int(arguments_of(step)[1])
    if operation.name == "binomial" and degree(y) <= 0 and is_small_count(y.leading_coefficient()):
        count = int(y.leading_coefficient())
        return prod((x - j for j in range(count)), start=0 * x + 1) / factorial(count)
    return None
