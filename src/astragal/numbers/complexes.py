"""The operations that make and take apart complex numbers, and the complex power."""

from typing import Any, NamedTuple

from flint import acb, arb, fmpq

from astragal.base.errors import DomainError
from astragal.numbers.arithmetic import RATIONAL_POWER
from astragal.numbers.balls import NAN, Ball, complex_error, integer_power, is_whole
from astragal.numbers.operation import Mode, Operation, Values


class Mirrored(NamedTuple):
    """A complex function F of a real variable, continued off the axis: F(x), and F(x̄).

    Its real and imaginary parts are no analytic functions of F(x), but they are of the two together.
    """

    value: Ball
    mirror: Ball

    def parts(self) -> tuple[acb, acb]:
        conjugate = acb(self.mirror).conjugate()
        return (self.value + conjugate) / 2, (self.value - conjugate) / acb(0, 2)


def _rectangular(mode: Mode, real: Ball, imag: Ball) -> Ball:
    return real + imag * acb(0, 1) if mode is Mode.ANALYTIC else acb(real, imag)


def _real_part(mode: Mode, z: Any) -> Ball:
    return z.parts()[0] if mode is Mode.ANALYTIC else z.real


def _imaginary_part(mode: Mode, z: Any) -> Ball:
    return z.parts()[1] if mode is Mode.ANALYTIC else z.imag


def _modulus(mode: Mode, real: Ball, imag: Ball) -> Ball:
    if not mode.is_smooth:
        return abs(acb(real, imag))
    return RATIONAL_POWER.ball(mode, integer_power(real, 2) + integer_power(imag, 2), fmpq(1, 2))


def _exact_modulus(real: fmpq, imag: fmpq) -> fmpq | None:
    assert RATIONAL_POWER.exact is not None
    return RATIONAL_POWER.exact(real * real + imag * imag, fmpq(1, 2))


def _power(mode: Mode, z: acb, exponent: Ball) -> Ball:
    if is_whole(exponent) and exponent.real >= 0:
        return z**exponent
    if z.is_zero() and mode is Mode.COMPLEX:
        if exponent.real <= 0 and not exponent.contains(0):
            raise DomainError("zero has a power only if the exponent's real part is positive")
        return z if exponent.real > 0 else NAN
    # An analytic function that is exactly real throughout a complex ball is constant, so it crosses nothing.
    crosses_the_cut = z.imag.contains(0) and not z.imag.is_zero() and not z.real > 0
    if mode is Mode.ANALYTIC and (z.contains(0) or (crosses_the_cut and not is_whole(exponent))):
        return NAN
    if z.contains(0):
        return _power_near_zero(z, exponent)
    return z**exponent


def _power_near_zero(z: acb, exponent: Ball) -> Ball:
    """|z^w| ≤ |z|^Re(w)·exp(π·|Im w|), which rises with |z| if Re w > 0."""
    if not exponent.real > 0:
        return NAN
    return complex_error(z.abs_upper() ** exponent.real * (arb.pi() * abs(exponent.imag)).exp())


RECTANGULAR = Operation("rectangular", _rectangular, standing="exact", values=Values.COMPLEX)  # x + iy, from x and y
REAL_PART = Operation("real part", _real_part, values=Values.PART)
IMAGINARY_PART = Operation("imaginary part", _imaginary_part, values=Values.PART)
MODULUS = Operation("modulus", _modulus, _exact_modulus)  # |x + iy|, from x and y
COMPLEX_POWER = Operation("complex power", _power, values=Values.EITHER)  # the base is complex
