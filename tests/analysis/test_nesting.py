"""Sums and integrals inside functions."""

import pickle
from math import comb

import pytest
from flint import acb, arb
from hypothesis import given, settings
from hypothesis import strategies as st

from astragal import (
    DomainError,
    InputError,
    LimitError,
    Number,
    Undecided,
    evaluate,
    factorial,
    finite_sum,
    infinite_sum,
    pi,
    sqrt,
)
from astragal.analysis.function import trace
from astragal.base.scope import working
from astragal.numbers.balls import complex_error

DOMB = "sum(binomial(n, j)^2*binomial(2*j, j)*binomial(2*n - 2*j, n - j) for j in range(n + 1))"
COUPLED = "infinite_sum(lambda b: infinite_sum(lambda c: 1/(a + b + c)^5, 1), 1)"


@pytest.mark.parametrize(
    ("text", "value", "standing"),
    [
        ("integral(lambda x: integral(lambda y: exp(x*y), 0, x), 0, 1)", "(ei(1) - euler_gamma)/2", "enclosed"),
        ("integral(lambda x: integral(lambda y: 1/(1 + x^2*y^2), 0, 1), 0, 1)", "catalan", "enclosed"),
        ("integral(lambda x: integral(lambda y: exp(-x^2 - y^2), 0, inf), 0, inf)", "pi/4", "enclosed"),
        ("integral(lambda x: integral(lambda y: exp(-y^2), x, inf), 0, inf)", "1/2", "enclosed"),
        ("integral(lambda x: integral(lambda y: y, x, 0), -1, 2)", "-3/2", "enclosed"),
        ("integral(lambda x: integral(lambda y: integral(lambda z: x*y*z, 0, y), 0, x), 0, 1)", "1/48", "enclosed"),
        (
            "integral(lambda x: exp(-2*integral(lambda y: (1 - exp(-y))/y, 0, x)), 0, inf)",
            "0.7475979202534114351787309438302",
            "enclosed",
        ),
        ("integral(lambda x: integral(lambda y: 1, 0, sqrt(1 - x^2)), 0, 1)", "pi/4", "numerical"),
        ("integral(lambda x: infinite_sum(lambda k: x^k/factorial(k)), -1, 1)", "2*sinh(1)", "enclosed"),
        (
            "roots(lambda c: infinite_sum(lambda j: c^j/(j*factorial(j)), 1) - 1, 1/2, 1)[0]",
            "roots(lambda c: ei(c) - log(c) - euler_gamma - 1, 1/2, 1)[0]",
            "enclosed",
        ),
        ("derivative(lambda s: integral(lambda x: x^s*exp(-x), 0, inf), 1)", "1 - euler_gamma", "enclosed"),
        ("derivative(lambda x: infinite_product(lambda k: 1 - x^2/k^2, 1), 1/2)", "-4/pi", "enclosed"),
        ("infinite_sum(lambda k: sum(1/j^2 for j in range(1, k))/(k^2*binomial(2*k, k)), 1)", "pi^4/1944", "enclosed"),
        (
            "infinite_sum(lambda k: finite_sum(lambda j: (-1)^j/j, 1, k)/k^2, 1)",
            "zeta(3)/4 - pi^2*log(2)/4",
            "enclosed",
        ),
        ("infinite_sum(lambda k: finite_sum(lambda j: 1, 9, k)/k^3, 1)", "zeta(2, 9) - 8*zeta(3, 9)", "enclosed"),
        ("infinite_sum(lambda m: infinite_sum(lambda n: 1/(m*n^2), m + 1), 1)", "zeta(3)", "enclosed"),
        (
            "infinite_sum(lambda a: infinite_sum(lambda b: infinite_sum(lambda c: 1/(a*b*c^2), b + 1), a + 1), 1)",
            "zeta(4)",
            "enclosed",
        ),
        ("infinite_sum(lambda m: 9^m*infinite_sum(lambda n: 1/factorial(n), m))", "(9*exp(9) - e)/8", "numerical"),
        (f"infinite_sum(lambda n: {DOMB}*(5*n + 1)/64^n)", "8/(sqrt(3)*pi)", "numerical"),
        ("infinite_sum(lambda k: finite_sum(lambda j: 1/(k - 1), 1, k - 1)/k^2, 1)", "zeta(2) - 1", "numerical"),
        ("infinite_sum(lambda m: infinite_sum(lambda n: 1/n^m, 2), 2)", "1", "numerical"),
        ("infinite_sum(lambda k: integral(lambda u: u/(k + u)^2, 0, 1), 1)", "1 - euler_gamma", "numerical"),
    ],
)
def test_thirty_digits(text, value, standing):
    x = evaluate(text)
    assert x.standing == standing
    assert pickle.loads(pickle.dumps(x)).digits(30) == evaluate(value).digits(30)


def test_a_loop_in_python_is_numerical():
    def term(n):
        domb = sum(comb(n, j) ** 2 * comb(2 * j, j) * comb(2 * n - 2 * j, n - j) for j in range(n + 1))
        return domb * (5 * n + 1) / 64**n

    total = infinite_sum(term)
    assert (total.standing, total.digits(30)) == ("numerical", (8 / (sqrt(3) * pi)).digits(30))


def test_a_finite_sum_with_constant_ends_is_exact():
    assert finite_sum(lambda k: 1 / k, 1, 3).exact == Number("11/6").exact
    assert finite_sum(lambda k: 1 / k, 5, 2).exact == 0


# A function of x, and the same by a formula, which is analytic wherever the first may claim to be.
TWINS = {
    "integral(lambda y: 1/(y + x), 0, 1)": lambda z: (1 + 1 / z).log(),
    "integral(lambda y: y^x, 0, 1)": lambda z: 1 / (z + 1),
    "integral(lambda y: exp(-x*y)*sqrt(y), 0, inf)": lambda z: arb.pi().sqrt() / (2 * z * z.sqrt()),
    "integral(lambda y: 1/(1 + y^2), 0, x)": lambda z: z.atan(),
    "infinite_sum(lambda k: x^k/k, 1)": lambda z: -(1 - z).log(),
    "infinite_sum(lambda k: 1/k^(2*x), 1)": lambda z: (2 * z).zeta(),
}


@pytest.mark.parametrize("text", TWINS)
@settings(max_examples=12)
@given(st.integers(-12, 12), st.sampled_from([1 / 64, 1 / 8, 1 / 2, 2]), st.integers(-1, 1), st.integers(-1, 1))
def test_a_finite_value_on_a_complex_ball_contains_the_continuation(text, eighths, radius, right, up):
    function = trace(evaluate(f"lambda x: {text}"), Number("3/4"), Number("7/8"))
    with working(64):
        centre = arb(eighths) / 8
        value = function.analytic(centre + complex_error(arb(radius)))
        assert not value.is_finite() or acb(value).contains(TWINS[text](centre + acb(right, up) * radius))
        assert function.analytic(arb(0.8) + complex_error(arb(1 / 64))).is_finite()


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("integral(lambda x: maximum(lambda y: x*y, 0, 1), 0, 1)", InputError, "only an inner sum"),
        ("integral(lambda x: integral(lambda y: 1 + y/(y^2 - x^2), -1, 1), 1/4, 1/2)", Undecided, "inner integral"),
        ("integral(lambda x: finite_sum(lambda k: k, 1, x), 0, 1)", InputError, "whole number"),
        (f"infinite_sum(lambda a: {COUPLED}, 1)", LimitError, "coupled levels .*: 6, and the limit is 4"),
        (f"integral(lambda a: {COUPLED}, 0, 1)", LimitError, "coupled levels .*: 5,"),
        (f"limit(lambda a: {COUPLED}, inf)", LimitError, "coupled levels"),
        (f"infinite_product(lambda a: 1 + {COUPLED}, 1)", LimitError, "coupled levels"),
        ("integral(lambda x: infinite_sum(lambda k: 1/(k + x), 1), 0, 1)", DomainError, "diverges"),
        ("infinite_sum(lambda k: integral(lambda x: 1/(x + k), 0, 1), 1)", Undecided, "does not settle"),
        ("infinite_sum(lambda k: integral(lambda x: sinc((k + x)/40), 0, 1))", Undecided, "does not settle"),
        ("infinite_sum(lambda k: integral(lambda x: cos(log(x + k))/(x + k), 0, 1), 1)", Undecided, "does not settle"),
    ],
)
def test_refusals(text, kind, words):
    with pytest.raises(kind, match=words):
        evaluate(text)


def test_deep_finite_sums_are_not_written_out():
    """With a number for n, they would have exponentially many terms."""

    def nest(n, depth):
        return finite_sum(lambda k: nest(k, depth - 1) / k, 1, n) if depth else 1

    assert infinite_sum(lambda n: nest(n, 19) / 2**n, 1).digits(12) == evaluate("2*(1 - 2^-18)*zeta(19)").digits(12)


def test_an_inner_sum_that_is_hypergeometric_at_each_index():
    total = infinite_sum(lambda a: infinite_sum(lambda b: 1 / factorial(a + b)))
    assert total.digits(30) == evaluate("2*e").digits(30)
