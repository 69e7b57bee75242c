"""A number as one of Python's, flint's, mpmath's or sympy's."""

import math
from typing import Any

from flint import acb, arb, fmpq

from astragal.base.errors import Undecided
from astragal.base.limits import DIGITS
from astragal.base.scope import working
from astragal.numbers import decide
from astragal.numbers.graph import require_real, taken
from astragal.numbers.parts import Vanishing, rounded_parts
from astragal.numbers.rounding import Rule
from astragal.numbers.standings import ROUGH

_FLOAT_DIGITS = 17
_FEWEST_BITS = 2


def known_rational(x: Any) -> fmpq | None:
    return None if x._standing in ROUGH else taken(x)._rational


def to_flint(x: Any, digits: int) -> Any:
    if x._infinite:
        return x._infinite * arb.pos_inf()
    if (rational := known_rational(x)) is not None:
        return rational
    DIGITS.require(digits)
    bits = digits * 10 // 3 + 4
    if not x._complex:
        return decide.accurate_ball(x, bits)
    rounded_parts(x, Rule(digits))  # that much work makes the next ball good for each part, and not just the whole
    with working(bits + 8):
        return acb(decide.accurate_ball(x, bits))


def to_sympy(x: Any, digits: int) -> Any:
    import sympy

    if x._complex:
        real, imag = (to_sympy(part, digits) for part in _parts_told_from_zero(x, digits))
        return real + imag * sympy.I
    if x._infinite:
        return x._infinite * sympy.oo
    if (rational := known_rational(x)) is not None:
        return sympy.Rational(int(rational.p), int(rational.q))
    return sympy.Float(to_mpmath(x, digits), len(decide.rounded(x, Rule(digits)).figures))


def to_mpmath(x: Any, digits: int) -> Any:
    import mpmath

    if x._complex:
        return mpmath.mp.make_mpc(tuple(to_mpmath(part, digits)._mpf_ for part in _parts_told_from_zero(x, digits)))
    if x._infinite:
        return x._infinite * mpmath.inf
    decide.rounded(x, Rule(digits))  # refuses a number that has no digits
    mantissa, exponent = decide.accurate_ball(x, digits * 10 // 3 + 8).mid().man_exp()
    return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(int(mantissa), int(exponent)))


def to_float(x: Any) -> float:
    require_real(x, "a float")
    if x._infinite:
        return x._infinite * math.inf
    if x._rational is not None:
        return int(x._rational.p) / int(x._rational.q)
    ball = decide.accurate_ball(x, 80)
    if ball.contains(0) and float(ball.abs_upper()) == 0:
        return 0.0
    if x._standing not in ROUGH and ball.rel_accuracy_bits() < 53:
        raise Undecided("the enclosure is too wide for a float")
    return float(ball.mid())


def to_complex(x: Any) -> complex:
    if not x._complex:
        return complex(to_float(x))
    real, imag = _parts_told_from_zero(x, _FLOAT_DIGITS)
    return complex(to_float(real), to_float(imag))


def _parts_told_from_zero(z: Any, digits: int) -> list[Any]:
    """A floating number cannot say that a part is too small to tell, so that part becomes zero."""
    rounded = rounded_parts(z, Rule(digits))
    if z._standing in ROUGH and decide.accurate_ball(z, _FEWEST_BITS).rel_one_accuracy_bits() < _FEWEST_BITS:
        raise Undecided(f"this {z._standing} value is too rough to settle one digit; it may be on either side of a cut")
    return [type(z)(0) if isinstance(shown, Vanishing) else part for part, shown in zip((z.real, z.imag), rounded)]
