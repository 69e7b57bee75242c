"""Values of special functions at rationals, written in π and other constants that the normal form knows."""

from collections.abc import Callable
from math import factorial

from flint import fmpq, fmpz

from astragal.functions.constants import catalan, euler_gamma, pi
from astragal.functions.dirichlet import generalised_bernoulli
from astragal.functions.exponential import log, sqrt
from astragal.functions.gammas import digamma, gamma
from astragal.functions.zetas import zeta
from astragal.numbers.number import Number
from astragal.numbers.pairs import I

_MOST_ORDER = 200
_MOST_SHIFT = 200
_HALF = fmpq(1, 2)


def _zeta(s: fmpq) -> Number | None:
    """Euler: ζ(n) = |B_n|·(2π)ⁿ/(2·n!) for an even n > 0."""
    if s.q != 1 or s.p % 2 or not 0 < s <= _MOST_ORDER:
        return None
    n = int(s)
    return (2 * pi) ** n * (abs(fmpq.bernoulli(n)) / (2 * factorial(n)))


def _hurwitz(s: fmpq, a: fmpq) -> Number | None:
    if 1 < a <= _MOST_SHIFT:
        steps = int(a.ceil()) - 1
        return zeta(s, a - steps) - sum(Number(a - j) ** -s for j in range(1, steps + 1))
    if s == 2 and a.q == 4 and 0 < a < 1:
        return pi**2 + (8 if a < _HALF else -8) * catalan
    return (Number(2) ** s - 1) * zeta(s) if a == _HALF else None


def _digamma(x: fmpq) -> Number | None:
    if x == 1:
        return -euler_gamma
    if x == _HALF:
        return -euler_gamma - 2 * log(2)
    if x.q > 2 or not 1 < x <= _MOST_SHIFT:
        return None
    first = x - (x.ceil() - 1)
    return digamma(first) + sum(1 / (first + j) for j in range(int(x - first)))


def _polylog(s: fmpq, z: fmpq) -> Number | None:
    if s == 1:
        return -log(1 - z)
    if z == 1:
        return zeta(s)
    if z == -1:
        return (Number(2) ** (1 - s) - 1) * zeta(s)
    return pi**2 / 12 - log(2) ** 2 / 2 if (s, z) == (2, _HALF) else None


def _dirichlet_l(d: fmpq, s: fmpq) -> Number | None:
    """For a fundamental d, and n odd just if d < 0: L(n) = |B_(n,χ)|·√|d|·(2π/|d|)ⁿ/(2·n!), since L(n) > 0."""
    if (d, s) == (-4, 2):
        return catalan
    if s.q != 1 or not 0 < s <= _MOST_ORDER or (s.p % 2 == 1) != (d < 0) or not _is_fundamental(d.p):
        return None
    n = int(s)
    return sqrt(abs(d)) * (2 * pi / abs(d)) ** n * (abs(generalised_bernoulli(n, int(d))) / (2 * factorial(n)))


def _is_fundamental(d: fmpz) -> bool:
    if d % 4 == 1:
        return abs(d).moebius_mu() != 0
    return d % 16 in (8, 12) and abs(d // 4).moebius_mu() != 0


# By the name of the operation. Each gets rationals at which the function is defined, and may return None.
VALUES: dict[str, Callable[..., Number | None]] = {
    "zeta": _zeta,
    "hurwitz": _hurwitz,
    "digamma": _digamma,
    "harmonic": lambda n: digamma(n + 1) + euler_gamma,
    "polylog": _polylog,
    "dirichlet_l": _dirichlet_l,
    "gamma_upper": lambda s, x: gamma(s) if x == 0 else None,
    "clausen": lambda n, x: zeta(n) if x == 0 else None,
    "elliptic_k": lambda m: pi / 2 if m == 0 else None,
    "elliptic_e": lambda m: pi / 2 if m == 0 else None,
}

# The principal branches on complex numbers, as flint defines them, cuts included.
INVERSES: dict[str, Callable[[Number], Number]] = {
    "asin": lambda z: -I * log(I * z + sqrt(1 - z * z)),
    "acos": lambda z: pi / 2 + I * log(I * z + sqrt(1 - z * z)),
    "atan": lambda z: I * (log(1 - I * z) - log(1 + I * z)) / 2,
    "asinh": lambda z: log(z + sqrt(1 + z * z)),
    "acosh": lambda z: log(z + sqrt(z + 1) * sqrt(z - 1)),
    "atanh": lambda z: (log(1 + z) - log(1 - z)) / 2,
}
