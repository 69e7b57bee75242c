"""The algebraic identities in proofs/, checked by sympy or flint."""

import sympy as sp
from flint import fmpz_poly
from twins import daleks_recurrence

q, z, u, x, k, w0, w1 = sp.symbols("q z u x k w0 w1")
rho = 1 - q


def is_zero(expression):
    return sp.simplify(expression) == 0


def test_the_one_die_invariant():
    for d in range(1, 9):
        v = sp.symbols(f"v:{d}")  # V(n), V(n−1), …
        after = [sum(v) / d, *v]
        assert is_zero(sum((1 - sp.Rational(j, d)) * (after[j] - v[j]) for j in range(d)))


def test_branching_identities():
    p = sp.symbols("p1:5")
    f = 1 - sum(p) + sum(c * x**j for j, c in enumerate(p, 1))
    assert is_zero((f - x) / (1 - x) - (1 - sum(sum(p[j:]) * x**j for j in range(4))))
    g = sp.Poly(1 - f.subs(x, 1 - u), u)
    assert is_zero(sum((-1) ** (j + 1) * g.coeff_monomial(u**j) * z**j for j in range(5)) - (f.subs(x, 1 + z) - 1))
    h = sp.symbols("h:6")
    assert is_zero(
        sum((2 * (k + j) + 1) * h[j] for j in range(6)) - (2 * k - 1) * sum(h) - 2 * sum(sum(h[j:]) for j in range(6))
    )


def test_the_daleks_recurrence_and_gap():
    w2 = (1 - 2 * x + 3 * q * x) * w1 - q * x * w0  # x = q^(2d)
    assert is_zero(w1 - w2 - (q * x * (w0 - w1) + 2 * rho * x * w1))
    saviour = 2 * x * rho * (w0 - w1) + x / q * rho**2 * w0
    assert is_zero(w2 - (w1 - x / q * w0 + saviour) - q * x * w1)
    w = [daleks_recurrence(fmpz_poly([0, 1]), d) for d in range(8)]
    for d in range(1, 8):
        assert w[d - 1] - w[d] == fmpz_poly([1, -1]) * sum(
            w[abs(y)].left_shift(d * d - y * y - 1) for y in range(1 - d, d)
        )


def test_the_functional_equation_and_what_follows():
    series = sum(sp.expand(daleks_recurrence(q, d)) * z**d for d in range(6))
    residue = sp.Poly((1 - z) * series - 1 - (1 - 2 * q) * z - z * (3 * q - 2 - q**3 * z) * series.subs(z, q**2 * z), z)
    assert all(residue.coeff_monomial(z**d) == 0 for d in range(6))
    assert is_zero(3 * q - 2 - q**3 + (2 + q) * rho**2)
    assert is_zero((3 * z - 2 - z * x) / (1 - x) - (1 - (1 - z) * (3 - x) / (1 - x)))
    assert is_zero((2 * q**2 * rho * rho + q * rho**2) / q - rho**2 * (3 - 2 * rho))
    assert is_zero(((2 - q) * w0 / (1 - q + w0)).subs(w0, x * rho) - (1 + rho) * x / (1 + x))


def test_the_battle_recurrence():
    r = fmpz_poly([3, 5, 0, 7])
    for power in range(6):
        a = r**power
        assert all(sum(r[t] * (n - t - power * t) * a[n - t] for t in range(min(n, 3) + 1)) == 0 for n in range(25))
