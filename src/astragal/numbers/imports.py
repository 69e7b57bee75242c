"""Numbers from outside: text, `given`, and the numbers of flint, mpmath and sympy."""

import sys
from functools import singledispatch
from typing import Any

from flint import acb, arb, fmpq

from astragal.base.errors import InputError
from astragal.base.limits import require_exact_bits
from astragal.numbers.balls import endpoints, magnitude
from astragal.numbers.decide import GIVEN, rounded
from astragal.numbers.literals import is_formula, read_rational
from astragal.numbers.number import Number, comparable, describe, imported, node
from astragal.numbers.pairs import rectangular
from astragal.numbers.printed import printed_parts, read_printed
from astragal.numbers.rounding import Rule

_DOUBLE_BITS, _DOUBLE_DIGITS = 53, 15
_FEWEST_OF_A_DOUBLE = 44  # bits in the mantissa of a computed double, all but once in a thousand


@imported.register(str)
def _from_text(text: str) -> Number:
    if (parts := printed_parts(text)) is None:
        return Number(read_rational(text))
    return rectangular(read_rational(parts[0] or "0"), read_rational(parts[1]))


@imported.register(object)
def _from_a_library(value: Any) -> Number:
    """Only a rational is exact. What floats is `given`."""
    if (parts := _library_parts(value)) is not None:
        return rectangular(*parts)
    if isinstance(value, arb):
        return _from_ball(value)
    if is_binary_float(value):
        return _from_binary(value)
    if is_formula(value) and value.is_number:
        return value_of_formula(value)
    raise InputError(f"expected a number, not {describe(value)}")


@singledispatch
def value_of_formula(formula: Any) -> Number:
    """Return a sympy formula without symbols as a Number. The table of functions registers this."""
    raise NotImplementedError


@comparable.register(object)
def _comparable(value: Any) -> Number | None:
    """Left to itself, mpmath would round our number, and sympy would compare forms. An mpf counts as the fraction it is."""
    if is_binary_complex(value):
        return rectangular(_comparable(value.real), _comparable(value.imag))
    if is_binary_float(value):
        negative, mantissa, exponent, bits = value._mpf_
        if bits < 0:  # it is not finite
            return Number(float(value))
        return (-1) ** negative * Number(int(mantissa)) * Number(2) ** int(exponent)
    is_a_number = type(value) in (arb, acb) or (is_formula(value) and value.is_number)
    return Number(value) if is_a_number else None


def _library_parts(value: Any) -> tuple[Any, Any] | None:
    """Return the parts of a complex number of Python's, flint's, mpmath's or sympy's."""
    if is_formula(value):
        if not value.is_number:
            return None
        real, rest = value.as_coeff_Add()
        imag, unit = rest.as_coeff_Mul()
        return (real, imag) if unit is sys.modules["sympy"].I else None
    if is_binary_complex(value) or type(value) is acb:
        return value.real, value.imag
    return None


def is_binary_complex(value: Any) -> bool:
    """Is this a complex number of Python's or mpmath's?"""
    return isinstance(value, complex) or getattr(value, "_mpc_", None) is not None


def _from_ball(ball: arb) -> Number:
    if not ball.is_finite():
        raise InputError("the ball is not finite")
    require_exact_bits(max(abs(magnitude(ball.mid())), abs(magnitude(ball.rad()))))
    return Number(ball.fmpq()) if ball.is_exact() else node(GIVEN, *endpoints(ball), None)


def given(value: Any) -> Number:
    """A number from outside: the interval that its digits allow. It never shows more digits than it has.

    The digits count as rounded; after an ellipsis, as rounded or truncated. "5.4918(2)" and "5.49 ± 0.01" give their
    own interval. A float is trusted to a unit in its fifteenth digit, and an mpf or a sympy Float in the last that it has.
    An arb gives its own interval, and a complex number is read part by part.

    >>> given("1.6449"), given("1.6449") * 6
    (1.6449 (given), 9.87 (given))
    """
    if is_binary_float(value):
        return _from_binary(value)
    if isinstance(value, arb):
        return _from_ball(value)
    parts = printed_parts(value) if isinstance(value, str) else _library_parts(value)
    if parts is not None:
        return rectangular(*map(_given_part, parts))
    if not isinstance(value, str):
        raise InputError(f'given needs the digits in quotes, as in given("1.6449"), not {describe(value)}')
    printed = read_printed(value)
    if isinstance(printed, fmpq):
        raise InputError("a fraction is exact: write it without given")
    return node(GIVEN, *printed.interval(printed.ellipsis), None if printed.odds else printed.digits)


def _given_part(part: Any) -> Number:
    """A part that is left out, or is a fraction, is exact."""
    value: Any = read_printed(part) if isinstance(part, str) else part
    if value is None or isinstance(value, fmpq) or (is_formula(value) and value.is_Rational):
        return Number(value or 0)
    return given(part)


def is_binary_float(value: Any) -> bool:
    """Is this a float of Python's, mpmath's or sympy's?"""
    if is_formula(value):
        return bool(value.is_Float)
    return isinstance(value, float) or getattr(value, "_mpf_", None) is not None


def _from_binary(value: Any) -> Number:
    if isinstance(value, float):
        text, digits = repr(float(value)), _DOUBLE_DIGITS
    else:
        import mpmath

        bits = value._prec if is_formula(value) else _bits_of_mpf(value)
        digits = _DOUBLE_DIGITS if bits == _DOUBLE_BITS else max(mpmath.libmp.prec_to_dps(bits), 1)
        text = mpmath.libmp.to_str(value._mpf_, digits + 5)
    if text.lstrip("+-") == "inf":
        return Number(float(text))
    middle = rounded(Number(text), Rule(digits))
    unit = fmpq(10) ** (middle.exponent if middle.mantissa else -digits)
    if is_formula(value) and digits < _DOUBLE_DIGITS:  # sympy keeps a spare digit, and so few can spare none
        exact = read_rational(text)
        return node(GIVEN, exact - unit / 2, exact + unit / 2, None)
    return node(GIVEN, middle.value - unit, middle.value + unit, None)


def _bits_of_mpf(value: Any) -> int:
    """An mpf does not remember its precision, but its mantissa is never longer. A short one may also be a round number."""
    _, mantissa, exponent, bits = value._mpf_
    if bits <= value.context.prec < _DOUBLE_BITS:
        return value.context.prec
    if bits >= _FEWEST_OF_A_DOUBLE:
        return max(bits, _DOUBLE_BITS)
    if abs(exponent) >= _DOUBLE_BITS:
        return bits
    figures = mantissa * (2**exponent if exponent > 0 else 5**-exponent)  # in decimal, without the point
    return max(bits, min(value.context.prec, _DOUBLE_BITS)) if figures < 10**12 else bits
