"""Infinite tails with proofs: hypergeometric ones that converge geometrically, and rational ones.

Polynomials arrive as lists of integer coefficients, so that the nodes pickle.
"""

from typing import Any

from flint import acb, acb_poly, acb_series, arb, arb_poly, ctx, fmpq, fmpz, fmpz_poly

from astragal.base.limits import SUM_TERMS
from astragal.base.progress import task
from astragal.base.scope import working
from astragal.numbers.balls import NAN, error, hull, magnitude, stopping_bits
from astragal.numbers.function import Function
from astragal.numbers.graph import Operation, ball_at

Coefficients = list[fmpz]


def ratio_bound(top: Coefficients, bottom: Coefficients, z: arb, n: int) -> arb:
    """Bound |z·top(k)/bottom(k)| for all k ≥ n, by evaluating it in 1/k on the ball [0, 1/n]. Needs deg top ≤ deg
    bottom."""
    if n < 1:
        return NAN
    x, padded = hull(arb(0), fmpq(1, n)), top + [fmpz(0)] * (len(bottom) - len(top))
    return abs(z * arb_poly(padded[::-1])(x) / arb_poly(bottom[::-1])(x)).upper()


def _geometric(top: Coefficients, bottom: Coefficients, n: int, z: arb) -> arb:
    """Return Σ t_k over k ≥ n, where t_n = 1 and t_{k+1}/t_k = z·top(k)/bottom(k).

    Once every later ratio is at most θ < 1, the terms from t on sum to at most |t|/(1 − θ).
    """
    p, q, first = fmpz_poly(top), fmpz_poly(bottom), n
    total, term, size = arb(0), arb(1), 16
    with task("summing"):
        while term.is_finite():
            theta = ratio_bound(top, bottom, z, n)
            if theta < 1:
                missing = magnitude(rest := abs(term) / (1 - theta)) - magnitude(total) + stopping_bits()
                if missing <= 0 or term.is_zero():
                    return total + error(rest)
                size = min(size, int(missing / max(float(-theta.log_base(2)), 1e-30)) + 1) if theta > 0 else 1
            SUM_TERMS.require(n + size - first)
            product, denominator, numerator = _split(p, q, 1 if z == 1 else z, n, n + size)
            total, term = total + term * numerator / denominator, term * product / denominator
            n, size = n + size, min(4 * size, 2**15)
    return NAN


def _split(p: fmpz_poly, q: fmpz_poly, z: Any, a: int, b: int) -> tuple[Any, fmpz, Any]:
    """Return P, Q and T with t_b/t_a = P/Q and (t_a + … + t_{b−1})/t_a = T/Q."""
    if b - a <= 16:
        product, denominator, total = fmpz(1), fmpz(1), fmpz(0)
        for k in range(a, b):
            below = q(k)
            product, denominator, total = product * p(k) * z, denominator * below, (total + product) * below
        return product, denominator, total
    (p1, q1, t1), (p2, q2, t2) = _split(p, q, z, a, (a + b) // 2), _split(p, q, z, (a + b) // 2, b)
    return p1 * p2, q1 * q2, t1 * q2 + p1 * t2


def _roots(coefficients: Coefficients) -> list[tuple[acb, int]]:
    roots: Any = fmpz_poly(coefficients).complex_roots()
    return roots


def _rational_sum(top: Coefficients, bottom: Coefficients, n: int) -> arb:
    """Return Σ top(k)/bottom(k) over k ≥ n by partial fractions, for deg bottom ≥ deg top + 2.

    Σ 1/(k − r)^m is Hurwitz's ζ(m, n − r). For m = 1 the residues sum to zero, so −ψ(n − r) stands in for it.
    """
    total = acb(0)
    for root, order in _roots(bottom):
        SUM_TERMS.require(100 * float(root.real - n) if order > 1 and root.real > n else 0)  # ζ walks up to the pole
        with working(ctx.prec, order):
            above, below = (acb_poly(p)(acb_poly([root, 1])).coeffs() for p in (top, bottom))
            if below[order].contains(0):
                return NAN
            parts = acb_series(above) / acb_series(below[order:])
        for m in range(1, order + 1):
            total += parts[order - m] * (acb(m).zeta(n - root) if m > 1 else -(n - root).digamma())
    return total.real


def _rational_product(top: Coefficients, bottom: Coefficients, n: int) -> arb:
    """Return Π top(k)/bottom(k) over k ≥ n, for a ratio 1 + O(1/k²), from Euler's product for Γ."""
    total = acb(1)
    for polynomial, power in ((top, -1), (bottom, 1)):
        for root, order in _roots(polynomial):
            total *= (n - root).gamma() ** (power * order)
    return total.real


def _geometric_product(
    factor: Function, parts: list[tuple[Function, Coefficients, Coefficients, Function]], n: int
) -> arb:
    """Return Π factor(k) over k ≥ n, where factor − 1 is the sum of the `parts`: terms, with their ratios.

    If the later |factor − 1| sum to s, their product is within exp(s) − 1 of 1.
    """
    total, first = arb(1), n
    with task("multiplying"):
        while total.is_finite():
            rest = arb(0)
            for term, top, bottom, z in parts:
                theta = ratio_bound(top, bottom, ball_at(z.body, ctx.prec), n)
                rest += abs(ball_at(term.at(n), ctx.prec)) / (1 - theta) if theta < 1 else NAN
            if rest < arb((1, -stopping_bits())):
                return total * (1 + error(rest.expm1()))
            SUM_TERMS.require(100 * (n - first))
            for k in range(n, n + 16):
                total *= ball_at(factor.at(k), ctx.prec)
            n += 16
    return NAN


GEOMETRIC = Operation(_geometric)
RATIONAL_SUM = Operation(_rational_sum)
RATIONAL_PRODUCT = Operation(_rational_product)
GEOMETRIC_PRODUCT = Operation(_geometric_product)
