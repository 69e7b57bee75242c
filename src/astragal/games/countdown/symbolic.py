"""Two countdown limits, derived for every size of die."""

from typing import Any

import sympy as sp


def one_die() -> Any:
    """V(n) + Σ (1 − j/d)·V(n−j) over 0 < j < d is constant. It starts at 1, and ends at L times its weights."""
    d, j = sp.symbols("d j", integer=True, positive=True)
    return sp.factor(1 / sp.summation(1 - j / d, (j, 0, d - 1)))


def two_and_k() -> Any:
    """The limit of the policy that rolls the dk at multiples of k, and the d2 elsewhere. t stands for (−1/2)^k.

    The proofs show that this policy is best for every k ≥ 3.

    Under the d2, V = a + b·(−1/2)^j at j steps past a multiple of k. The dk then sets new a and b, linearly.
    """
    k, t, a, b = sp.symbols("k t a b")
    before = a - 2 * b * t  # V one step before the next multiple
    at = a + b * (1 - t) / (k * sp.Rational(3, 2))  # and at it
    new_a, new_b = (before + 2 * at) / 3, (at - before) / 3
    gain, shrink = sp.simplify((new_a - a) / b), sp.simplify(new_b / b)
    return sp.factor(sp.Rational(2, 3) + sp.Rational(1, 3) * gain / (1 - shrink))  # from V(−1) = 0 and V(0) = 1
