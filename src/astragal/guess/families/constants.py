"""The constants that the families are made of."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from math import isqrt
from typing import NamedTuple

from flint import fmpq

from astragal.functions import (
    catalan,
    dirichlet_l,
    e,
    euler_gamma,
    exp,
    gamma,
    log,
    pi,
    polylog,
    sinh,
    sqrt,
    tanh,
    zeta,
)
from astragal.guess.forms import ONE, Form, as_factor, call, combination, product

HALF = fmpq(1, 2)
PI = Form("pi", pi)
E = Form("e", e)
EULER_GAMMA = Form("euler_gamma", euler_gamma)
CATALAN = Form("catalan", catalan)
LOG = {p: call(log, p) for p in (2, 3, 5, 7)}
ZETA = {s: call(zeta, s) for s in range(3, 15, 2)}
LI_HALF = {s: call(polylog, s, HALF) for s in range(4, 8)}  # the lower ones are sums of products of the others


@cache
def l_value(s: int, discriminant: int) -> Form:
    return call(dirichlet_l, s, discriminant)


@cache
def gamma_at(top: int, bottom: int) -> Form:
    return call(gamma, fmpq(top, bottom))


@cache
def quadratic_unit(n: int) -> Form:
    """Return the fundamental unit of ℚ(√n), which is the least (a + b√n)/2 with a² − n·b² = ±4."""
    squares = ((n * b * b + side, b) for b in count(1) for side in (-4, 4))
    a, b = next((isqrt(square), b) for square, b in squares if square > 0 and isqrt(square) ** 2 == square)
    terms = [ONE, call(sqrt, n)]
    return combination([a, b], terms, 2) if a % 2 else combination([a // 2, b // 2], terms)


# Multiples and power products have the powers of π and the square roots in every search, so they take only the rest.
_EXPONENTS = (fmpq(1), fmpq(2), HALF, fmpq(-1))
_POWERS = [product(1, [(PI, exponent)]) for exponent in _EXPONENTS]
_ROOTS = [call(sqrt, n) for n in (2, 3, 5)]
_OTHERS = [E, LOG[2], LOG[3], LOG[5], EULER_GAMMA, ZETA[3], CATALAN]


def _with_own(standard: Sequence[Form], own: Sequence[Form]) -> list[Form]:
    return list({form.text: form for form in [*standard, *own]}.values())


def basis(own: Sequence[Form]) -> list[Form]:
    return _with_own([*_POWERS, *_ROOTS, *_OTHERS], own)


def times_basis(constant: Form) -> list[Form]:
    factors = [(PI, exponent) for exponent in _EXPONENTS] + [(form, fmpq(1)) for form in _ROOTS + _OTHERS]
    return [product(1, [(constant, 1), factor]) for factor in factors]


def other_constants(own: Sequence[Form]) -> list[Form]:
    """Return the basis without its powers of π and its square roots."""
    built_in = {form.text for form in _POWERS + _ROOTS}
    return [form for form in _with_own(_OTHERS, own) if form.text not in built_in]


@cache
def exponentials() -> list[Form]:
    exponents: list[Form | fmpq | int] = [fmpq(1, 3), HALF, 2, 3, 4, EULER_GAMMA, call(sqrt, 2)]
    exponents += [product(scale, [(PI, 1)]) for scale in (HALF, 1, 2)]
    # These are in Σ ±1/(n² + 1) and Σ ±1/(4n² + 1).
    angles = [PI, product(HALF, [(PI, 1)])]
    hyperbolic = [product(1, [(PI, 1), (call(f, angle), -1)]) for f in (sinh, tanh) for angle in angles]
    return [*(call(exp, exponent) for exponent in exponents), *hyperbolic]


@cache
def special_values() -> list[Form]:
    """Return the values of ζ and of L-functions that the basis lacks."""
    zetas = [value for s, value in ZETA.items() if s > 3]
    # At the other parity of s, an L-value is an algebraic multiple of π^s.
    weight_two = [l_value(2, d) for d in (-3, -7, -8, -11, -15, -20, -24)]
    higher = [l_value(3, d) for d in (5, 8, 12)] + [l_value(4, d) for d in (-3, -4)]
    return zetas + weight_two + higher


@cache
def gamma_powers() -> list[tuple[Form, int]]:
    return [(gamma_at(1, 4), power) for power in (1, 2, 4)] + [(gamma_at(1, 3), power) for power in (1, 3, 6)]


class Generator(NamedTuple):
    """A factor of a product. `weight` is that of the base, whose exponent is a multiple of `step`."""

    base: Form
    weight: int
    step: int = 1


class Ring(NamedTuple):
    """The sums of products of generators, with coefficients in ℚ(√root).

    Sums of one weight are searched up to the weight `pure`, and sums of several up to `mixed`.
    """

    generators: Sequence[Generator]
    pure: int
    mixed: int
    root: int = 1

    def products(self, weight: int) -> list[Form]:
        roots = [ONE] if self.root == 1 else [ONE, call(sqrt, self.root)]
        return [product(1, [(root, 1), *powers]) for powers in _powers(self.generators, weight) for root in roots]


def _powers(generators: Sequence[Generator], weight: int) -> Iterator[list[tuple[Form, int]]]:
    """Yield each product of this weight, as bases and exponents."""
    if weight == 0:
        yield []
    elif generators:
        first, *rest = generators
        for exponent in range(0, weight // first.weight + 1, first.step):
            for others in _powers(rest, weight - exponent * first.weight):
                yield [(first.base, exponent), *others]


def of_weight_one(*bases: Form) -> list[Generator]:
    return [Generator(base, 1) for base in bases]


def rings() -> list[Ring]:
    pi_squared = Generator(PI, 1, step=2)
    zetas = [Generator(value, s) for s, value in ZETA.items()]
    polylogs = [Generator(value, s) for s, value in LI_HALF.items()]
    unit_log = {n: call(log, quadratic_unit(n)) for n in (2, 3, 5, 6, 7, 10, 11, 13, 15)}
    betas = [Generator(CATALAN, 2), Generator(l_value(4, -4), 4)]
    thirds = [Generator(l_value(s, -3), s) for s in (2, 4)]
    eighths = [Generator(l_value(2, -8), 2)]
    log_pi = call(log, PI)
    return [
        Ring(of_weight_one(PI), pure=0, mixed=8),
        # Euler sums: plain, alternating, and at the fourth, third and sixth roots of unity
        Ring([pi_squared, *zetas], pure=13, mixed=9),
        Ring([pi_squared, *of_weight_one(LOG[2]), *zetas, *polylogs], pure=7, mixed=5),
        Ring([*of_weight_one(PI, LOG[2]), *betas, *zetas, *polylogs], pure=5, mixed=4),
        Ring([*of_weight_one(PI), *thirds, *zetas], pure=5, mixed=3, root=3),
        Ring([*of_weight_one(PI, LOG[3]), *thirds, *zetas], pure=4, mixed=2, root=3),
        Ring([*of_weight_one(PI, LOG[2], LOG[3]), *thirds], pure=2, mixed=1, root=3),
        # Logarithms of primes and of units
        Ring(of_weight_one(PI, *LOG.values()), pure=2, mixed=1),
        Ring([pi_squared, *of_weight_one(LOG[2], LOG[3]), *zetas], pure=3, mixed=2),
        Ring([*of_weight_one(PI, unit_log[2]), *betas, *eighths, *zetas], pure=3, mixed=2, root=2),
        Ring([*of_weight_one(PI, unit_log[3]), *betas, *thirds], pure=2, mixed=2, root=3),
        Ring([*of_weight_one(PI, unit_log[5]), *zetas], pure=3, mixed=2, root=5),
        Ring(of_weight_one(PI, LOG[5], unit_log[5]), pure=1, mixed=1, root=5),
        *(Ring(of_weight_one(PI, LOG[2], value), pure=1, mixed=1, root=n) for n, value in unit_log.items()),
        # Derivatives of Γ and ζ
        Ring([pi_squared, *of_weight_one(EULER_GAMMA, LOG[2]), *zetas], pure=4, mixed=3),
        Ring(of_weight_one(PI, EULER_GAMMA, LOG[2], LOG[3]), pure=1, mixed=1, root=3),
        Ring(of_weight_one(PI, EULER_GAMMA, LOG[2], log_pi, call(log, gamma_at(1, 4))), pure=2, mixed=1),
    ]


def ungraded_pools() -> list[list[Form]]:
    """Return the powers of e, the terms of the elliptic integrals at the lemniscate, and those of Γ′ at half-integers."""
    powers_of_e = [product(1, [(E, fmpq(halves, 2))]) for halves in (0, 2, -2, 4, -4, 6, 1, -1)]
    shapes = [(2, -1), (2, -3), (-2, 3), (-2, 1)]
    periods = [[(gamma_at(1, 4), fmpq(power)), (PI, fmpq(halves, 2))] for power, halves in shapes]
    lemniscate = [product(1, [(root, 1), *powers]) for powers in periods for root in (ONE, call(sqrt, 2))]
    slopes = [product(1, [(PI, HALF), (factor, 1)]) for factor in (ONE, EULER_GAMMA, LOG[2])]
    return [powers_of_e, [ONE, PI, *lemniscate], slopes]


@cache
def gamma_groups() -> list[list[Form]]:
    """Return sets of gamma values, each with the algebraic numbers that the reflection formula brings in."""
    third, quarter, eighth = gamma_at(1, 3), gamma_at(1, 4), gamma_at(1, 8)
    root_2, root_3 = call(sqrt, 2), call(sqrt, 3)
    silver = as_factor(quadratic_unit(2))
    golden = as_factor(quadratic_unit(5))
    twelfths = as_factor(combination([1, 1], [ONE, root_3]))
    mixed = as_factor(combination([1, 1], [root_2, root_3]))
    return [
        [third],
        [quarter],
        [third, quarter, silver, twelfths],
        [eighth, gamma_at(3, 8), silver],
        [gamma_at(1, 5), gamma_at(2, 5), golden],
        [gamma_at(k, 7) for k in (1, 2, 4)],
        [gamma_at(k, 15) for k in (1, 2, 4, 8)] + [golden],
        [gamma_at(k, 20) for k in (1, 3, 7, 9)] + [golden],
        [gamma_at(k, 24) for k in (1, 5, 7, 11)],
        [third, quarter, eighth, gamma_at(1, 24), silver, twelfths, mixed],
    ]
