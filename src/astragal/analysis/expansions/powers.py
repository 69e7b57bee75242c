"""Powers whose exponent varies, and floors: the steps for which it matters that x is whole."""

from typing import Any

from flint import arb, fmpq_poly

from astragal import functions
from astragal.analysis.expansions.elementary import HALF, Factored, centred, exp, log, offset_from, power
from astragal.analysis.expansions.failures import NoExpansion, TooShort, TooWide
from astragal.analysis.expansions.laurent import ball_of
from astragal.analysis.expansions.monomials import ONE
from astragal.analysis.expansions.ring import BOUND_BITS, Expansion
from astragal.analysis.shapes import takes_whole_values
from astragal.base.scope import working
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number
from astragal.numbers.pairs import I, as_complex


def polynomial_of(f: Expansion) -> fmpq_poly | None:
    """Return f as a polynomial in x, if it is one with rational coefficients."""
    if f.errors or set(f.terms) - {ONE}:
        return None
    if f.is_zero:
        return fmpq_poly([])
    p = f.terms[ONE]
    coefficients: list[Any] = [rational_of(p.exact(-j)) for j in range(1 - p.start)]
    return None if p.stop > 1 or any(c is None for c in coefficients) else fmpq_poly(coefficients)


def is_whole(f: Expansion) -> bool:
    p = polynomial_of(f)
    return f.end.at_integers and p is not None and takes_whole_values(p)


def general_power(base: Expansion, exponent: Expansion) -> Expansion:
    if (fixed := exponent.as_constant()) is not None:
        return power(base, fixed)
    if not is_whole(exponent):
        return exp(exponent * log(base))
    if (value := base.as_constant()) is not None and ball_of(value).contains(0):
        return _of_a_small_base(value, exponent)
    if Factored(base).c[0].real < 0:
        return exp(exponent * (functions.pi * I)) * exp(exponent * log(-base))
    return exp(exponent * log(base))


def _of_a_small_base(base: Number, exponent: Expansion) -> Expansion:
    if Factored(exponent).side() < 0:
        raise NoExpansion
    with working(BOUND_BITS):
        size = ball_of(base).abs_upper()
    return exponent * 0 if size.is_zero() else exp(exponent * functions.ln(size.fmpq())).at_most()


def complex_power(base: Expansion, exponent: Expansion) -> Expansion:
    """A constant base has its principal logarithm even on the cut."""
    value = base.as_constant()
    if value is None or ball_of(value).contains(0):
        return general_power(base, exponent)
    return exp(exponent * functions.ln(as_complex(value)))


def floor(f: Expansion) -> Expansion:
    """Of a real function."""
    whole, rest = _whole_part(f)
    try:
        value = _settled_floor(rest)
    except TooShort:
        value = None
    if value is None:
        return f - HALF + Expansion(f.end, [], [(ONE, arb(HALF))])
    return whole + value


def _whole_part(f: Expansion) -> tuple[Expansion, Expansion]:
    """Set apart the powers of x, if they are whole."""
    if ONE in f.terms:
        growing = Expansion(f.end, [(ONE, f.terms[ONE].below(0))])
        if is_whole(growing):
            return growing, Expansion(f.end, {**f.terms, ONE: f.terms[ONE].since(0)}.items(), f.errors.items())
    return Expansion(f.end), f


def _settled_floor(f: Expansion) -> int | None:
    if (parts := centred(f)) is None:
        return None
    values = f.range().real
    if not values.contains_integer() and values.is_finite():
        return int(values.floor().fmpz())
    if not parts[1].vanishes:
        return None
    nearest = int((parts[0][0].real.mid().fmpq() + HALF).floor())
    offset = offset_from(f, nearest)
    if offset is None or not offset.supremum() < 1:
        raise TooWide
    return nearest if offset.is_zero or Factored(offset).side() > 0 else nearest - 1
