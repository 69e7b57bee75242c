"""The parts of a complex number."""

from astragal.functions.exponential import ln
from astragal.functions.table import row
from astragal.numbers.graph import is_complex
from astragal.numbers.number import Number, Real
from astragal.numbers.pairs import as_complex, parts_of, rectangular


@row(latex=r"\mathrm{{Re}}({0})", sympy="re", composite=True)
def real(z: Real) -> Number:
    """The real part."""
    return Number(z).real


@row(latex=r"\mathrm{{Im}}({0})", sympy="im", composite=True)
def imag(z: Real) -> Number:
    """The imaginary part, as a real number."""
    return Number(z).imag


@row(latex=r"\arg({0})", sympy="arg", composite=True)
def arg(z: Real) -> Number:
    """The argument of z ≠ 0: above −π, and at most π."""
    return ln(as_complex(Number(z))).imag


@row(latex=r"\overline{{{0}}}", sympy="conjugate", composite=True)
def conjugate(z: Real) -> Number:
    """The complex conjugate."""
    z = Number(z)
    if not is_complex(z):
        return z
    x, y = parts_of(z)
    return rectangular(x, -y)
