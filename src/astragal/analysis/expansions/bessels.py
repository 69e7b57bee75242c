"""The functions of Bessel and Airy of a real expansion, at zero and at infinity. None leaves it to Taylor's series.

`sign` is −1 for J and Y, and 1 for I and K.
"""

from math import factorial

from flint import arb, fmpq

from astragal import functions
from astragal.analysis.expansions.composition import PowerSeries, composed, geometric, with_coefficients, with_ratios
from astragal.analysis.expansions.elementary import (
    HALF,
    exp,
    heading,
    imaginary_part,
    inverse,
    log,
    offset_from,
    power,
    sqrt,
)
from astragal.analysis.expansions.failures import TooShort
from astragal.analysis.expansions.gammas import gamma
from astragal.analysis.expansions.laurent import ball_of
from astragal.analysis.expansions.ring import Expansion, total
from astragal.analysis.expansions.special import parameter, whole_order
from astragal.functions import euler_gamma, pi
from astragal.numbers.number import Number
from astragal.numbers.pairs import I

_THIRD = Number("1/3")


def _hankel(nu: Number, w: Expansion) -> Expansion:
    """Return K_ν(z)/(√(π/2z)·exp(−z)) at z = 1/w, for |arg z| ≤ π, with Olver's bound."""

    def rest(n: int, r: arb) -> arb:
        order = ball_of(nu)
        coefficient = abs((HALF - order).rising(n) * (HALF + order).rising(n)) / (factorial(n) * 2**n)
        return 2 * (n + 1) * coefficient * (2 * r * abs(order * order - fmpq(1, 4))).exp()

    return composed(PowerSeries(with_ratios(1, lambda j: (4 * nu * nu - (2 * j + 1) ** 2) / (8 * j + 8)), rest), w)


def _large_k(nu: Number, x: Expansion) -> Expansion:
    return power(x * (2 / pi), -HALF) * exp(-x) * _hankel(nu, inverse(x))


def _large_i(nu: Number, x: Expansion) -> Expansion:
    """π·I_ν(x) is −i·K_ν(x·exp(−πi)), and K_ν(x) times a number of modulus 1."""
    return power(x * (2 * pi), -HALF) * exp(x) * _hankel(nu, -inverse(x)) + _large_k(nu, x).at_most()


def _large_h(nu: Number, x: Expansion) -> Expansion:
    """Return J + iY."""
    phase = x - (2 * nu + 1) * pi / 4
    return power(x * (pi / 2), -HALF) * exp(phase * I) * _hankel(nu, inverse(x) * I)


def _small_regular(sign: int, nu: Number, x: Expansion) -> Expansion:
    if (n := whole_order(nu)) is not None and n < 0:
        return _small_regular(sign, -nu, x) * sign**-n

    def rest(n: int, r: arb) -> arb:
        order = ball_of(nu).real
        if not order + n > 0:
            raise TooShort
        return geometric((order + n + 1).rgamma() / factorial(n), r / (n + 1))

    series = PowerSeries(with_ratios(1 / functions.gamma(nu + 1), lambda j: 1 / ((j + 1) * (nu + j + 1))), rest)
    return power(x * HALF, nu) * composed(series, x * x * fmpq(sign, 4))


def _small_singular(sign: int, nu: Number, x: Expansion) -> Expansion:
    """Return 2·K or −π·Y."""
    n = whole_order(nu)
    if n is None:
        weight = 1 if sign > 0 else functions.cos(nu * pi)
        return (_small_regular(sign, -nu, x) - _small_regular(sign, nu, x) * weight) * (pi / functions.sin(nu * pi))
    if n < 0:
        return _small_singular(sign, -nu, x) * sign**-n
    half, w = x * HALF, x * x * fmpq(sign, 4)
    poles = total(x.end, [power(-w, j) * fmpq(factorial(n - j - 1), factorial(j)) for j in range(n)])
    harmonics = PowerSeries(
        with_coefficients(lambda j: (fmpq.harmonic(j) + fmpq.harmonic(n + j)) / (factorial(j) * factorial(n + j))),
        lambda j, r: geometric(arb(2) / (factorial(j) * factorial(n + j - 1)), r / (j + 1)),  # H_j + H_(n+j) ≤ 2(n + j)
    )
    logarithmic = power(half, n) * composed(harmonics, w) - (log(half) + euler_gamma) * _small_regular(sign, nu, x) * 2
    return poles * power(half, -n) + logarithmic * (-sign) ** n


def _of_a_large_order(sign: int, nu: Expansion, x: Expansion) -> Expansion | None:
    """For ν ≥ 0, |J_ν(x)| is at most (x/2)^ν/Γ(ν + 1), and I_ν(x) at most exp(x) times that."""
    if heading(nu) <= 0:
        return None
    return (exp(x * max(sign, 0) + nu * log(x * HALF)) * gamma(nu + 1, -1)).at_most()


def _regular(sign: int, order: Expansion, x: Expansion) -> Expansion | None:
    if order.as_constant() is None:
        return _of_a_large_order(sign, order, x)
    nu, side = parameter(order), heading(x)
    if side < 0 and (n := whole_order(nu)) is not None:
        return _large_regular(sign, nu, -x) * (-1) ** abs(n)
    if side > 0:
        return _large_regular(sign, nu, x)
    u = offset_from(x, 0)
    return None if u is None else _small_regular(sign, nu, u)


def _large_regular(sign: int, nu: Number, x: Expansion) -> Expansion:
    return _large_i(nu, x) if sign > 0 else _large_h(nu, x).real


def bessel_j(order: Expansion, x: Expansion) -> Expansion | None:
    return _regular(-1, order, x)


def bessel_i(order: Expansion, x: Expansion) -> Expansion | None:
    return _regular(1, order, x)


def bessel_y(order: Expansion, x: Expansion) -> Expansion | None:
    if heading(x) > 0:
        return imaginary_part(_large_h(parameter(order), x))
    u = offset_from(x, 0)
    return None if u is None else _small_singular(-1, parameter(order), u) * (-1 / pi)


def bessel_k(order: Expansion, x: Expansion) -> Expansion | None:
    if heading(x) > 0:
        return _large_k(parameter(order), x)
    u = offset_from(x, 0)
    return None if u is None else _small_singular(1, parameter(order), u) * HALF


def _airy_argument(x: Expansion) -> Expansion:
    return power(x, fmpq(3, 2)) * fmpq(2, 3)


def airy_ai(x: Expansion) -> Expansion | None:
    side = heading(x)
    if side > 0:
        return sqrt(x * _THIRD) * _large_k(_THIRD, _airy_argument(x)) * (1 / pi)
    return sqrt(-x) * _THIRD * _both_js(-x, 1) if side else None


def airy_bi(x: Expansion) -> Expansion | None:
    side = heading(x)
    if side > 0:
        return sqrt(x * _THIRD) * (_large_i(_THIRD, _airy_argument(x)) + _large_i(-_THIRD, _airy_argument(x)))
    return sqrt(-x * _THIRD) * _both_js(-x, -1) if side else None


def _both_js(x: Expansion, weight: int) -> Expansion:
    return (_large_h(-_THIRD, _airy_argument(x)) + _large_h(_THIRD, _airy_argument(x)) * weight).real
