"""Arithmetic on complex numbers that are pairs of real ones.

As long as a number stays a pair, rational parts stay exact, a zero part stays zero, and every tool for real functions
serves for each part.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flint import fmpq

from astragal.base.errors import NotReal
from astragal.base.limits import require_exact_bits
from astragal.base.splitting import by_squaring
from astragal.numbers import arithmetic
from astragal.numbers.compare import is_surely_less
from astragal.numbers.complexes import COMPLEX_POWER, MODULUS, REAL_PART, RECTANGULAR
from astragal.numbers.graph import Node, ball_at
from astragal.numbers.number import Number, apply, node, on_complex
from astragal.numbers.operation import Operation, Values

Pair = tuple[Number, Number]

_ZERO, _ONE = Number(0), Number(1)
_HALF = fmpq(1, 2)
_MOST_FACTORS = 32  # of a whole power to multiply out, unless its parts are rational
_TRIAL_BITS = 64


def rectangular(real: Any, imag: Any = _ZERO) -> Number:
    """Return real + imag·i, from two real numbers."""
    return apply(RECTANGULAR, Number(real), Number(imag))


I = rectangular(0, 1)  # noqa: E741


def pair_of(z: Number) -> Pair | None:
    """Return the parts of a real number, or of a complex one that is written as a pair."""
    if not z._complex:
        return z, _ZERO
    return (z._arguments[0], z._arguments[1]) if z._operation is RECTANGULAR else None


def parts_of(z: Number) -> Pair:
    """Return both parts of any number. Use both: one may have a value where z has none."""
    return pair_of(z) or (z.real, z.imag)


def by_parts(z: Number, tool: Callable[[Number], Number]) -> Number:
    """Apply a linear tool for real numbers: to each part, if z is complex."""
    return rectangular(*map(tool, parts_of(z))) if z._complex else tool(z)


def on_the_axis(z: Number) -> Number | None:
    """Return z as a real number, if it is written with no imaginary part."""
    pair = pair_of(z)
    return pair[0] if pair is not None and _is_zero(pair[1]) else None


def as_complex(z: Number) -> Number:
    return z if z._complex else rectangular(z)


def _is_zero(x: Number) -> bool:
    return x._rational is not None and x._rational == 0


def _is_one(x: Number) -> bool:
    return x._rational is not None and x._rational == 1


@on_complex.register
def _applied(operation: Operation, *arguments: Any) -> Number:
    if operation in (arithmetic.RATIONAL_POWER, arithmetic.REAL_POWER, COMPLEX_POWER):
        return _power(as_complex(arguments[0]), Number(arguments[1]))
    if operation is arithmetic.ABSOLUTE:
        real = on_the_axis(arguments[0])
        return apply(MODULUS, *parts_of(arguments[0])) if real is None else abs(real)
    if operation in _ON_PAIRS:
        return _arithmetic(operation, *arguments)
    if operation.values is Values.PART and (pair := pair_of(arguments[0])):
        return _alone(*pair) if operation is REAL_PART else _alone(*reversed(pair))
    if operation.values is Values.EITHER and (value := _by_the_real_function(operation, arguments)) is not None:
        return value
    value = operation.of_complex(*arguments) if operation.of_complex else None
    return node(operation, *arguments) if value is None else value


def _alone(part: Number, other: Number) -> Number:
    """Return one part of a pair. Unless the other is known to have a value, it is kept, times zero."""
    return part if _has_a_value(other) else part + 0 * other


def _has_a_value(x: Number) -> bool:
    return x._rational is not None or (x._variable is None and ball_at(x, _TRIAL_BITS).is_finite())


def _by_the_real_function(operation: Operation, arguments: tuple[Any, ...]) -> Number | None:
    """Wherever the real function is defined it is the principal branch, and it knows its exact values."""
    reals = [on_the_axis(a) if isinstance(a, Number) else a for a in arguments]
    if any(real is None or (isinstance(real, Node) and real._variable is not None) for real in reals):
        return None
    with suppress(NotReal):
        if _has_a_value(value := apply(operation, *reals)):
            return rectangular(value)
    return None


def _arithmetic(operation: Operation, *arguments: Number) -> Number:
    pairs = [pair_of(z) for z in arguments]
    if all(pairs):
        return rectangular(*_ON_PAIRS[operation](*pairs))
    divisor = arguments[-1]
    if operation is arithmetic.QUOTIENT and divisor._operation is RECTANGULAR:
        return arguments[0] * (1 / divisor)  # a sum can read the parts of a factor, but not of a divisor
    return node(operation, *arguments)


def _plus(x: Number, y: Number) -> Number:
    if _is_zero(x):
        return y
    return x if _is_zero(y) else x + y


def _times(x: Number, y: Number) -> Number:
    if _is_zero(x) or _is_zero(y):
        return _ZERO
    if _is_one(x):
        return y
    return x if _is_one(y) else x * y


def _sum(z: Pair, w: Pair) -> Pair:
    return _plus(z[0], w[0]), _plus(z[1], w[1])


def _negative(z: Pair) -> Pair:
    return -z[0], -z[1]


def _product(z: Pair, w: Pair) -> Pair:
    (a, b), (c, d) = z, w
    for zero, other in ((z, w), (w, z)):
        if all(map(_is_zero, zero)):  # the other must still have a value
            return _alone(_ZERO, other[0]), _alone(_ZERO, other[1])
    return _plus(_times(a, c), -_times(b, d)), _plus(_times(a, d), _times(b, c))


def _quotient(z: Pair, w: Pair) -> Pair:
    c, d = w
    if _is_zero(d):
        top, bottom = z, c
    elif _is_zero(c):
        top, bottom = (z[1], -z[0]), d
    else:
        top, bottom = _product(z, (c, -d)), c**2 + d**2
    real, imag = top
    if _is_zero(real) and not _is_zero(imag):
        return real, imag / bottom
    return real / bottom, imag if _is_zero(imag) else imag / bottom


_ON_PAIRS: dict[Operation, Callable[..., Pair]] = {
    arithmetic.SUM: _sum,
    arithmetic.DIFFERENCE: lambda z, w: _sum(z, _negative(w)),
    arithmetic.NEGATIVE: _negative,
    arithmetic.PRODUCT: _product,
    arithmetic.QUOTIENT: _quotient,
}


def _power(z: Number, exponent: Number) -> Number:
    if (real_exponent := on_the_axis(exponent)) is not None:
        exponent = real_exponent
    base = on_the_axis(z)
    if base is not None and base._operation is not None and base._operation.name == "exp":  # as in e^(pi*I)
        return as_complex(apply(base._operation, base._arguments[0] * exponent))
    pair, r = pair_of(z), exponent._rational
    value = None if pair is None or r is None else _rational_power(pair, r)
    return node(COMPLEX_POWER, z, exponent) if value is None else value


def _rational_power(z: Pair, r: fmpq) -> Number | None:
    real, imag = z
    if _is_zero(imag):
        return _power_on_the_axis(real, r)
    if real._rational is None or imag._rational is None:
        return _whole_power(z, int(r)) if r.q == 1 and 0 < abs(r) <= _MOST_FACTORS else None
    if r.q == 2 and (root := _exact_square_root(real, imag)):
        return _rational_power(root, 2 * r)
    if r.q != 1:
        return None
    if not (_is_zero(real) and abs(imag) == 1):
        height = max(real._rational.height_bits(), imag._rational.height_bits())
        require_exact_bits(abs(r.p) * max(height - 1, 1) // 2)
    return _whole_power(z, int(r))


def _whole_power(z: Pair, n: int) -> Number:
    parts = by_squaring(z, abs(n), _product) if n else (_ONE, _ZERO)
    power = rectangular(*parts)
    return power if n >= 0 else 1 / power


def _exact_square_root(real: Number, imag: Number) -> Pair | None:
    """√(x + iy) = u + iy/(2u), where u² = (|x + iy| + x)/2."""
    u = ((apply(MODULUS, real, imag) + real) / 2) ** _HALF
    return None if u._rational is None else (u, imag / (2 * u))


def _power_on_the_axis(x: Number, r: fmpq) -> Number | None:
    """A real x may lie on the cut, where x^r = |x|^r·(−1)^r."""
    if r.q == 1 or _is_zero(x) or is_surely_less(_ZERO, x):
        return rectangular(x**r)
    turn = I ** int(r.p) if r.q == 2 else node(COMPLEX_POWER, rectangular(-1), Number(r))
    if is_surely_less(x, _ZERO):
        return (-x) ** r * turn
    if x._variable is None:
        return None
    above, below = (apply(arithmetic.LARGER, side, _ZERO) for side in (x, -x))
    return above**r + below**r * turn if r > 0 else 1 / (above**-r + below**-r / turn)
