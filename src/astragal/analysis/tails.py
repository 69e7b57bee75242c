"""Infinite tails with proofs: hypergeometric ones that converge geometrically, and rational ones.

Polynomials arrive as lists of integer coefficients, so that the nodes pickle.
"""

from math import inf
from typing import Any

from flint import acb, acb_poly, acb_series, arb, arb_poly, ctx, fmpq, fmpz, fmpz_poly

from astragal.base.limits import SUM_TERMS
from astragal.base.progress import task
from astragal.base.scope import working
from astragal.base.splitting import Block, split
from astragal.numbers.balls import NAN, Ball, complex_error, error, hull, magnitude, stopping_bits
from astragal.numbers.operation import Mode, Operation, Values, real_only

Coefficients = list[fmpz]

_LEAF = 16  # terms or factors that are taken one by one
_LARGEST_STRIDE = 2**15  # terms between two looks at the tail
_DEAR = 100  # what a step costs against the limit on terms, where it is more than a few integer operations


def ratio_bound(top: Coefficients, bottom: Coefficients, z: Ball, n: int) -> arb:
    """Bound |z·top(k)/bottom(k)| for all k ≥ n, by evaluating it in 1/k on [0, 1/n]. Needs deg top ≤ deg bottom."""
    if n < 1:
        return NAN
    x = hull(arb(0), fmpq(1, n))
    padded = top + [fmpz(0)] * (len(bottom) - len(top))
    return abs(abs(z) * arb_poly(padded[::-1])(x) / arb_poly(bottom[::-1])(x)).upper()


def _geometric(mode: Mode, top: Coefficients, bottom: Coefficients, n: int, z: Ball) -> Ball:
    """Return Σ t_k over k ≥ n, where t_n = 1 and t_{k+1}/t_k = z·top(k)/bottom(k).

    Once every later ratio is at most θ < 1, the terms from t on sum to at most |t|/(1 − θ).
    """
    if mode.is_smooth:
        return NAN
    p, q = fmpz_poly(top), fmpz_poly(bottom)
    first, stride = n, _LEAF
    total, term = arb(0), arb(1)
    with task("summing"):
        while term.is_finite():
            theta = ratio_bound(top, bottom, z, n)
            if theta < 1:
                rest = abs(term) / (1 - theta)
                missing_bits = magnitude(rest) - magnitude(total) + stopping_bits()
                if missing_bits <= 0 or term.is_zero():
                    return total + (complex_error(rest) if mode is Mode.COMPLEX else error(rest))
                bits_per_term = max(float(-theta.log_base(2)), 1e-30) if theta > 0 else inf
                stride = min(stride, int(missing_bits / bits_per_term) + 1)
            SUM_TERMS.require(n + stride - first)
            block = _terms(p, q, 1 if z == 1 else z, range(n, n + stride))
            total += term * block.total / block.denominator
            term = term * block.product / block.denominator
            n += stride
            stride = min(4 * stride, _LARGEST_STRIDE)
    return NAN


def _terms(p: fmpz_poly, q: fmpz_poly, z: Any, indices: range) -> Block:
    """Return the block of these terms, counted from 1 at the first."""

    def leaf(number: int) -> Block:
        product, denominator, total = fmpz(1), fmpz(1), fmpz(0)
        for k in indices[number * _LEAF : (number + 1) * _LEAF]:
            below = q(k)
            total = (total + product) * below
            product = product * p(k) * z
            denominator *= below
        return Block(product, denominator, total)

    return split(leaf, -(-len(indices) // _LEAF))


def _roots(coefficients: Coefficients) -> list[tuple[acb, int]]:
    roots: Any = fmpz_poly(coefficients).complex_roots()
    return roots


def _rational_sum(top: Coefficients, bottom: Coefficients, n: int) -> arb:
    """Return Σ top(k)/bottom(k) over k ≥ n by partial fractions, for deg bottom ≥ deg top + 2.

    Σ 1/(k − r)^m is Hurwitz's ζ(m, n − r). For m = 1 the residues sum to zero, so −ψ(n − r) stands in for it.
    """
    total = acb(0)
    for root, order in _roots(bottom):
        if order > 1 and root.real > n:  # ζ walks up to the pole
            SUM_TERMS.require(_DEAR * (root.real - n).upper().ceil().fmpz())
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


GEOMETRIC = Operation("geometric sum", _geometric, values=Values.EITHER)
RATIONAL_SUM = Operation("rational sum", real_only(_rational_sum))
RATIONAL_PRODUCT = Operation("rational product", real_only(_rational_product))
