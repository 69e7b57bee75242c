import math
import pickle
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from twins import agrees

from astragal import (
    Daleks,
    InputError,
    Undecided,
    argmax,
    argmin,
    derivative,
    exp,
    log,
    maximum,
    minimum,
    pi,
    roots,
    sqrt,
)


@given(st.sets(st.fractions(-5, 5, max_denominator=9), max_size=5))
def test_planted_roots_are_all_found_exactly(planted):
    found = roots(lambda x: math.prod(x - r for r in planted) * (x * x + 1), -5, 5)
    assert [root.exact for root in found] == sorted(planted)


def test_many_digits_and_pickling():
    (root,) = pickle.loads(pickle.dumps(roots(lambda x: exp(-x) - x, 0, pi)))
    assert agrees(root, lambda: mpmath.lambertw(1), 2000)


def test_close_roots_are_separated():
    low, high = roots(lambda x: (x - 1) ** 2 - Fraction(2, 10**40), 0, 2)
    assert (high - low).digits(5) == "2.8284e-20"


@pytest.mark.parametrize(
    ("f", "message"),
    [
        (lambda x: (x - 1) ** 2 * (x - 2), "near 1 .* elsewhere: 2.0"),
        (lambda x: 1 / (x - 1), "near 1"),
        (lambda x: x - 2 if x < 1 else 5, "branches"),
        (lambda x: x // 1 - 1, "between 1 and 2"),
    ],
)
def test_what_is_not_settled_is_named(f, message):
    with pytest.raises(Undecided, match=message):
        roots(f, 0, 3)


def test_a_jump_is_no_root():
    with pytest.raises(Undecided, match="near 1"):
        roots(lambda x: x // 1 - Fraction(1, 2), "1/2", "3/2")


def test_a_branch_that_the_interval_decides():
    assert roots(lambda x: x - 2 if x >= 0 else 1, 0, 3) == (2,)


@pytest.mark.parametrize(
    "f",
    [
        math.sin,
        lambda x: 1 if x in {0, 1} else 0,
        lambda x: roots(lambda y: x - y, 0, 1)[0],
        lambda x: roots(lambda y: x, 0, 1),
        3,
    ],
)
def test_misuse(f):
    with pytest.raises(InputError):
        roots(f, 0, 1)


def test_a_narrow_spike_beats_a_broad_hill():
    def f(x):
        return 1 - (x - 1) ** 2 + 2 * exp(-(10**8) * (x - Fraction(1, 7)) ** 2)

    assert argmax(f, 0, 2).digits(5) == "0.14286"
    assert maximum(f, 0, 2).digits(5) == "2.2653"


@given(st.lists(st.integers(-9, 9), min_size=2, max_size=6))
def test_extrema_of_polynomials_match_sympy(coefficients):
    import sympy

    p = sympy.Poly(coefficients, sympy.Symbol("x"))
    points = [-1, 2, *(r for r in (p.diff().real_roots() if p.degree() > 1 else []) if -1 < r < 2)]
    values = [float(p.as_expr().subs(p.gen, sympy.N(x, 40))) for x in points]

    def f(x):
        return sum(c * x**k for k, c in enumerate(reversed(coefficients)))

    assert float(maximum(f, -1, 2).places(10)) == pytest.approx(max(values), abs=1e-9)
    assert float(minimum(f, -1, 2).places(10)) == pytest.approx(min(values), abs=1e-9)


def test_ends_kinks_and_ties():
    assert (argmin(lambda x: x * x, 0, 1), maximum(lambda x: x * x, -1, 3).exact) == (0, 9)
    assert argmax(log, 1, pi) == pi
    assert maximum(lambda x: sqrt(1 - x * x) + x, -1, 1).digits() == sqrt(2).digits()
    assert minimum(lambda x: abs(x - pi) + 1, 0, 4).digits(10) == "1.000000000"
    assert minimum(lambda x: (x * x - 2) ** 2 + 1, -2, 2).digits(5) == "1.0000"
    with pytest.raises(Undecided, match="not told apart"):
        argmin(lambda x: (x * x - 2) ** 2, -2, 2)
    with pytest.raises(Undecided, match="bounded"):
        maximum(lambda x: 1 / (x - 1), 0, 3)


def test_an_end_without_a_bound_is_named_at_once():
    with pytest.raises(Undecided, match="bounded"):
        maximum(lambda rho: Daleks(rho).survival(), 0, 1)


def test_derivatives_nest():
    assert maximum(lambda x: derivative(lambda y: y**2, log(x)), "1/4", "1/2").digits() == log("1/4").digits()
    assert derivative(lambda x: derivative(lambda y: y**5, x), 2) > 159.999
    assert roots(lambda x: derivative(lambda y: y * exp(-y), x), 0, 3)[0].digits(5) == "1.0000"
    with pytest.raises(Undecided):
        derivative(abs, 0).digits()
