import pickle
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import astragal
from astragal import DomainError, Number, Undecided, evaluate
from astragal.numbers.decide import rounded
from astragal.numbers.rounding import Rule


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("infinite_sum(lambda k: (4/(8*k+1) - 2/(8*k+4) - 1/(8*k+5) - 1/(8*k+6))/16^k)", "pi"),
        ("5/2*infinite_sum(lambda k: (-1)^(k+1)/(k^3*binomial(2*k, k)), 1)", "zeta(3)"),
        ("infinite_sum(lambda n: (1 + 14*n + 76*n^2 + 168*n^3)*binomial(2*n, n)^7/2^(20*n))", "32/pi^3"),
        ("integral(lambda x: atan(sqrt(2 + x^2))/((1 + x^2)*sqrt(2 + x^2)), 0, 1)", "5*pi^2/96"),
        ("gamma(1/14)*gamma(9/14)*gamma(11/14)", "4*pi^(3/2)"),
        ("infinite_sum(lambda k: (-1)^k/(2*k + 1)^3)", "pi^3/32"),
        ("infinite_sum(lambda k: 1/(k^2 + 1))", "(1 + pi*coth(pi))/2"),
        ("infinite_sum(lambda k: 1/(k - 1/2)^2, -3)", "pi^2/2 + 4*(1 + 1/9 + 1/25 + 1/49)"),
        ("infinite_sum(lambda k: (-500)^k/factorial(k))", "exp(-500)"),
        ("infinite_sum(lambda k: binomial(k, 300)/pi^k)", "pi/(pi - 1)^301"),
        (
            "infinite_sum(lambda k: (k + 1)*exp(-sqrt(2)*k) + binomial(1/2, k)/3^k)",
            "1/(1 - exp(-sqrt(2)))^2 + sqrt(4/3)",
        ),
        ("infinite_product(lambda k: 1 + 1/k^2, 1)", "sinh(pi)/pi"),
        ("infinite_product(lambda k: 1 + 1/2^k, 1)", "1/infinite_product(lambda k: 1 - 2/4^k, 1)"),
    ],
)
def test_enclosed_to_a_thousand_digits(text, value):
    x = pickle.loads(pickle.dumps(evaluate(text)))
    assert x.standing == "enclosed"
    assert x.digits(1000) == evaluate(value).digits(1000)


@given(
    st.lists(st.fractions(-6, 6, max_denominator=3), max_size=3),
    st.fractions(Fraction(-4, 5), Fraction(4, 5), max_denominator=10),
    st.integers(-2, 3),
)
def test_hypergeometric_sums_match_adding_the_terms(roots, z, start):
    def term(k):
        value = Number(z or 0.5) ** k
        for root in roots:
            value *= (k - root) / (k * k + 1)
        return value

    total = sum(term(Fraction(k)) for k in range(start, 500))
    assert abs(astragal.infinite_sum(term, start) - total) < 1e-20


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("infinite_sum(lambda k: harmonic(k)/k^2, 1)", "2*zeta(3)"),
        ("infinite_sum(lambda k: 1/k^(3/2), 1)", "zeta(3/2)"),
        ("infinite_sum(lambda k: (-1)^k*log(k)/k, 1)", "euler_gamma*log(2) - log(2)^2/2"),
        ("infinite_sum(lambda k: exp(-(k - 5000)^2/100))", "10*sqrt(pi)"),
        ("infinite_sum(lambda k: 0 if k < 3000 else 1/2^k)", "1/2^2999"),
        ("infinite_sum(lambda k: 1/k^2 if k % 2 else 0, 1)", "pi^2/8"),
        ("infinite_sum(lambda k: binomial(2*k, k)/4^k/(2*k + 1))", "pi/2"),
        ("infinite_product(lambda k: cos(pi/2^k), 2)", "2/pi"),
        ("integral(lambda x: log(x)^2/sqrt(x), 0, 1)", "16"),
        ("integral(lambda x: 1/sqrt(1 - x^2), 1, -1)", "-pi"),
        ("integral(lambda x: x/(exp(x) - 1), 0, inf)", "zeta(2)"),
        ("integral(lambda x: exp(-(x - 1000)^2), -inf, inf)", "sqrt(pi)"),
    ],
)
def test_numerical_values_show_only_right_digits(text, value):
    x = evaluate(text)
    digits = rounded(x, Rule(40))
    assert x.standing == "numerical"
    assert len(digits.figures) >= 20
    assert str(digits) == evaluate(value).digits(len(digits.figures))


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"infinite_sum(lambda k: {t}, 2)"
            for t in ["1/k", "(-1)^k", "2^k", "k", "factorial(k)/10^(9*k)", "1/(k - 50)^2", "1/sqrt(k)"]
        ),
        *(
            f"infinite_sum(lambda k: {t}, 2)"
            for t in ["1/(k*log(k))", "sin(k)", "(-1)^k*log(k)", "1/k^2 + 1/(10^9*sqrt(k))", "k % 2"]
        ),
        *(
            f"infinite_sum(lambda k: {t}, 2)"
            for t in ["1/2^k + 1/(10^50*k)", "(-1)^k/sqrt(k) + 1/k", "1/k if k % 2 else 0"]
        ),
        *(
            "infinite_product(lambda k: 1 + 1/k, 1)",
            "integral(lambda x: 1/x, 0, 1)",
            "integral(lambda x: 1/x^2, -1, 1)",
        ),
        *(
            "integral(lambda x: 1/x, 1, inf)",
            "integral(sin, 0, inf)",
            "integral(sqrt, -1, 1)",
            "integral(lambda x: 1/(x*log(x)), 2, inf)",
        ),
    ],
)
def test_what_diverges_is_never_a_number(text):
    with pytest.raises((DomainError, Undecided)):
        evaluate(text).digits(3)


def test_kinks_cuts_and_tiny_integrals():
    assert evaluate("integral(lambda x: rising(x, 3), -3, 2)").digits(5) == "13.750"
    assert evaluate("integral(lambda x: abs(x - 1/3) + floor(3*x), 0, 1)").digits(30) == Number("23/18").digits(30)
    assert evaluate("integral(sqrt, 1, 4)").digits(60) == Number("14/3").digits(60)
    assert evaluate("integral(lambda x: exp(-x), 1000, 1001)").digits(30) == evaluate("exp(-1000) - exp(-1001)").digits(
        30
    )
