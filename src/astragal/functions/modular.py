"""Functions of a point in the upper half plane."""

from typing import Any

from flint import acb, fmpq, fmpz_poly

from astragal.base.errors import DomainError, InputError
from astragal.functions.table import row
from astragal.numbers.balls import NAN, Ball, endpoints, magnitude, simplest_between
from astragal.numbers.exact import is_exactly_zero
from astragal.numbers.graph import ball_at, is_constant, rational_of, standing_of
from astragal.numbers.number import Number, Real, whole
from astragal.numbers.pairs import rectangular
from astragal.numbers.standings import PROVED, keeps_standing

_UPPER_HALF_PLANE = "tau must be a complex number with a positive imaginary part"
_MOST_DISCRIMINANT = 10_000  # of a quadratic tau, for the class polynomial that j(tau) is a root of
_GUESSING_BITS = 128


def _refuse_a_real_tau(*arguments: fmpq) -> None:
    raise DomainError(_UPPER_HALF_PLANE)


def _is_above_the_axis(tau: acb) -> bool:
    if tau.imag <= 0:
        raise DomainError(_UPPER_HALF_PLANE)
    return bool(tau.imag > 0)


_OF_TAU: dict[str, Any] = {"exact": _refuse_a_real_tau, "through_complex": True, "has_series": False}


@row(latex=r"\eta({0})", **_OF_TAU)
def dedekind_eta(tau: Real) -> Ball:
    """exp(πiτ/12)·Π (1 − exp(2πikτ)) over k ≥ 1."""
    return tau.modular_eta() if _is_above_the_axis(tau) else NAN


def _proved_rational(x: Number) -> fmpq | None:
    if (rational := rational_of(x)) is not None:
        return rational
    ball = ball_at(x, _GUESSING_BITS)
    if not ball.is_finite() or max(abs(magnitude(ball)), abs(magnitude(ball.rad()))) > 4 * _GUESSING_BITS:
        return None
    guess = simplest_between(*endpoints(ball))
    return guess if guess.height_bits() < _GUESSING_BITS // 4 and is_exactly_zero(x - guess) else None


def _class_polynomial(tau: Number) -> fmpz_poly | None:
    """At a root of aτ² + bτ + c, with no common factor, j is a root of Hilbert's polynomial for b² − 4ac."""
    if not is_constant(tau) or standing_of(tau) not in PROVED or not ball_at(tau, _GUESSING_BITS).imag > 0:
        return None
    real, norm = _proved_rational(tau.real), _proved_rational(tau.real**2 + tau.imag**2)
    if real is None or norm is None:
        return None
    a = (2 * real).q.lcm(norm.q)
    discriminant = int(4 * a * a * (real * real - norm))
    return fmpz_poly.hilbert_class_poly(discriminant) if -discriminant <= _MOST_DISCRIMINANT else None


def _whole_j(tau: Number) -> Number | None:
    polynomial = _class_polynomial(tau)
    return rectangular(-polynomial[0]) if polynomial is not None and polynomial.degree() == 1 else None


@row(latex="j({0})", of_complex=_whole_j, polynomial=_class_polynomial, **_OF_TAU)
def klein_j(tau: Real) -> Ball:
    """The modular invariant, with j(i) = 1728."""
    return tau.modular_j() if _is_above_the_axis(tau) else NAN


@row(called="jacobi_theta", **_OF_TAU)
def _theta(n: Real, z: Real, tau: Real) -> Ball:
    point: Ball = acb(z)  # flint's stub for this method is wrong
    return point.modular_theta(tau)[int(n.fmpz()) - 1] if _is_above_the_axis(tau) else NAN


@row(latex=r"\theta_{{{0}}}({1} \mid {2})", composite=True)
@keeps_standing
def jacobi_theta(n: int, z: Real, tau: Real) -> Number:
    """Jacobi's θ₁ to θ₄, where θ₃ = Σ exp(πi(k²τ + 2kz)) over all integers k."""
    if (index := whole(n, "the index", 1)) > 4:
        raise InputError("the index must be 1, 2, 3 or 4")
    return _theta(index, z, tau)
