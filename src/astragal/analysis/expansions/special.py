"""Inverse and special functions of a real expansion, at their singular points. A rule returns None where Taylor's series serves."""

from math import comb, factorial
from typing import Any

from flint import arb, fmpq, fmpq_poly

from astragal import functions
from astragal.analysis.expansions.composition import PowerSeries, composed, geometric, with_coefficients, with_ratios
from astragal.analysis.expansions.elementary import (
    HALF,
    Factored,
    absolute,
    centred,
    exp,
    heading,
    imaginary_part,
    inverse,
    log,
    offset_from,
    power,
    sqrt,
)
from astragal.analysis.expansions.failures import NoExpansion, TooShort
from astragal.analysis.expansions.gammas import dirichlet_series
from astragal.analysis.expansions.laurent import Scalar, ball_of
from astragal.analysis.expansions.ring import Expansion, total
from astragal.functions import euler_gamma, pi
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number
from astragal.numbers.pairs import I

_MOST_ORDER = 1000  # that a rule takes as a whole number

_ATAN = PowerSeries(
    with_coefficients(lambda j: fmpq((-1) ** (j // 2), j) if j % 2 else 0),
    lambda n, r: geometric(arb(1) / n, r),
    lambda u: u.atan(),
)


def parameter(f: Expansion) -> Number:
    """Return an argument that must not vary."""
    if (value := f.as_constant()) is None:
        raise NoExpansion
    return value.real


def whole_order(x: Number) -> int | None:
    rational = rational_of(x)
    if rational is None or rational.q != 1:
        return None
    if abs(rational) > _MOST_ORDER:
        raise NoExpansion
    return int(rational)


def atan(x: Expansion) -> Expansion:
    if (parts := centred(x)) is None:
        return heading(x) * pi / 2 - composed(_ATAN, inverse(x))
    c, u = parts[0].exact(0).real, parts[1]
    divisor = u * c + (1 + c * c)
    if Factored(divisor).side() < 0:  # the addition formula would be off by π
        raise NoExpansion
    return composed(_ATAN, u * inverse(divisor)) + functions.atan(c)


def asin(x: Expansion) -> Expansion | None:
    if not any(offset_from(x, value) for value in (0, 1, -1)):
        return None
    return atan(x * inverse(sqrt(1 - x * x) + 1)) * 2


def acos(x: Expansion) -> Expansion | None:
    angle = asin(x)
    return None if angle is None else pi / 2 - angle


def asinh(x: Expansion) -> Expansion:
    return -asinh(-x) if heading(x) < 0 else log(x + sqrt(x * x + 1))


def acosh(x: Expansion) -> Expansion:
    return log(x + sqrt(x - 1) * sqrt(x + 1))


def atanh(x: Expansion) -> Expansion:
    return (log(1 + x) - log(1 - x)) * HALF


def _lower_series(s: Number, w: Expansion) -> Expansion:
    """Return Σ w^j/(j!·(j + s)), without any term that divides by zero."""

    def rest(n: int, r: arb) -> arb:
        if not ball_of(s).real + n >= 1:
            raise TooShort
        return r.exp() / factorial(n)

    return composed(
        PowerSeries(with_coefficients(lambda j: 0 if rational_of(s) == -j else 1 / (s + j) / factorial(j)), rest), w
    )


def _upper_series(s: Number, z: Expansion) -> Expansion:
    """Return Γ(s, z), for a large z with |arg z| ≤ π.

    After n terms, the next is multiplied by ∫exp(−y)·(1 + y/z)^(s−1−n). On a ray at 45°, |1 + y/z| is at least 1/√2.
    """

    def rest(n: int, r: arb) -> arb:
        excess = n + 1 - ball_of(s).real
        if not excess >= 0:
            raise TooShort
        return abs((1 - ball_of(s)).rising(n)) * arb(2).sqrt() ** (excess + 1)

    return power(z, s - 1) * exp(-z) * composed(PowerSeries(with_ratios(1, lambda j: s - 1 - j), rest), inverse(z))


def gamma_upper(order: Expansion, x: Expansion) -> Expansion | None:
    if order.as_constant() is None:
        return None
    s = parameter(order)
    if heading(x) > 0:
        return _upper_series(s, x)
    if (u := offset_from(x, 0)) is None:
        return None
    series, m = power(u, s) * _lower_series(s, -u), whole_order(-s)
    if m is None or m < 0:
        return functions.gamma(s) - series
    return (functions.harmonic(m) - euler_gamma - log(u)) * fmpq((-1) ** m, factorial(m)) - series


def erfc(x: Expansion) -> Expansion | None:
    scale = 1 / functions.sqrt(pi)
    if side := heading(x):
        return _upper_series(Number(HALF), x * x) * (side * scale) + (1 - side)
    u = offset_from(x, 0)
    return None if u is None else 1 - u * _lower_series(Number(HALF), -u * u) * scale


def erf(x: Expansion) -> Expansion | None:
    complement = erfc(x)
    return None if complement is None else 1 - complement


def ei(x: Expansion) -> Expansion | None:
    if heading(x):
        return -_upper_series(Number(0), -x).real
    u = offset_from(x, 0)
    return None if u is None else log(absolute(u)) + euler_gamma + _lower_series(Number(0), u)


def si(x: Expansion) -> Expansion | None:
    if side := heading(x):
        return imaginary_part(_upper_series(Number(0), x * I)) + side * pi / 2
    u = offset_from(x, 0)
    return None if u is None else imaginary_part(_lower_series(Number(0), u * I))


def ci(x: Expansion) -> Expansion | None:
    if heading(x) > 0:
        return -_upper_series(Number(0), x * I).real
    u = offset_from(x, 0)
    return None if u is None else log(u) + euler_gamma + _lower_series(Number(0), u * I).real


def _polylog_around_one(s: Number, mu: Expansion) -> Expansion:
    """Return Li_s(exp μ) = Γ(1 − s)·(−μ)^(s−1) + Σ ζ(s − j)·μ^j/j!. For a natural s, two poles in it join to a logarithm."""

    def rest(n: int, r: arb) -> arb:
        """By the functional equation, |ζ(1 − y)| ≤ 4·Γ(y)/(2π)^y for y ≥ 2."""
        y, turn = n + 1 - ball_of(s).real, 2 * arb.pi()
        if not y >= 2:
            raise TooShort
        return geometric(4 * y.gamma() / turn**y / factorial(n), r * (y / (n + 1)).max(1) / turn)

    def coefficient(j: int) -> Scalar:
        return 0 if rational_of(s - j) == 1 else functions.zeta(s - j) / factorial(j)

    series, n = composed(PowerSeries(with_coefficients(coefficient), rest), mu), whole_order(s)
    if n is None or n < 1:
        return series + power(-mu, s - 1) * functions.gamma(1 - s)
    return series + power(mu, n - 1) * (functions.harmonic(n - 1) - log(-mu)) * fmpq(1, factorial(n - 1))


def _polylog_around_zero(s: Number, z: Expansion) -> Expansion:
    def rest(n: int, r: arb) -> arb:
        exponent = -ball_of(s).real
        return geometric(arb(n) ** exponent, r * (1 + arb(1) / n) ** exponent.max(0))

    return composed(PowerSeries(with_coefficients(lambda j: Number(j) ** -s if j else 0), rest), z)


def _polylog_far_left(n: int, z: Expansion) -> Expansion:
    """Li_n(z) + (−1)ⁿ·Li_n(1/z) = −(2πi)ⁿ/n!·B_n(1/2 + log(−z)/(2πi))."""
    turn, logarithm = 2 * pi * I, log(-z)
    bernoulli: Any = fmpq_poly.bernoulli_poly(n)(fmpq_poly([HALF, 1]))
    terms = [power(logarithm, j) * (turn ** (n - j) * c / factorial(n)) for j, c in enumerate(bernoulli.coeffs()) if c]
    return -total(z.end, terms) - _polylog_around_zero(Number(n), inverse(z)) * (-1) ** n


def polylog(order: Expansion, z: Expansion) -> Expansion | None:
    if order.as_constant() is None:
        if heading(order) <= 0 or not abs(ball_of(base := parameter(z))) <= 1:
            return None
        return dirichlet_series(order, Number(1), lambda j: base ** (j + 1))
    s = parameter(order)
    if heading(z) < 0 and (n := whole_order(s)) is not None and n > 0:
        return _polylog_far_left(n, z)
    if (u := offset_from(z, 1)) is not None:
        return _polylog_around_one(s, log(u + 1))
    u = offset_from(z, 0)
    return None if u is None else _polylog_around_zero(s, u)


def clausen(order: Expansion, x: Expansion) -> Expansion | None:
    if (parts := centred(x)) is None:
        return None
    turns = round(float(parts[0][0].real / (2 * arb.pi())))
    if (u := offset_from(x, 2 * turns * pi)) is None:
        return None
    both = _polylog_around_one(n := parameter(order), u * I)
    return both.real if n % 2 else imaginary_part(both)


def _elliptic_around_one(m1: Expansion, is_second_kind: bool) -> Expansion:
    """Return Σ a_j·m₁^j·(log(4/√m₁) − b_j), where m₁ = 1 − m. Each a_j and each a_j·b_j is at most 2."""

    def weight(j: int) -> fmpq:
        square = fmpq(comb(2 * j, j), 4**j) ** 2
        return square * fmpq(2 * j + 1, 2 * j + 2) if is_second_kind else square

    def lowering(j: int) -> fmpq:
        twice = 2 * (fmpq.harmonic(2 * j) - fmpq.harmonic(j))
        return twice + fmpq(1, (2 * j + 1) * (2 * j + 2)) if is_second_kind else twice

    def series(coefficient: Any) -> Expansion:
        return composed(PowerSeries(with_coefficients(coefficient), lambda n, r: geometric(arb(2), r)), m1)

    return series(weight) * (functions.ln(4) - log(m1) * HALF) - series(lambda j: weight(j) * lowering(j))


def elliptic_k(m: Expansion) -> Expansion | None:
    if heading(m) < 0:  # K(m) = K(m/(m − 1))/√(1 − m)
        return _elliptic_around_one(inverse(1 - m), is_second_kind=False) * power(1 - m, -HALF)
    u = offset_from(m, 1)
    return None if u is None else _elliptic_around_one(-u, is_second_kind=False)


def elliptic_e(m: Expansion) -> Expansion | None:
    if heading(m) < 0:  # E(m) = E(m/(m − 1))·√(1 − m)
        m1 = inverse(1 - m)
        return (m1 * _elliptic_around_one(m1, is_second_kind=True) + 1) * sqrt(1 - m)
    u = offset_from(m, 1)
    return None if u is None else 1 - u * _elliptic_around_one(-u, is_second_kind=True)
