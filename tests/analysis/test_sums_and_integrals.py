import math
import pickle
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import astragal
from astragal import DomainError, Number, Undecided, evaluate, inf
from astragal.analysis import integration
from astragal.analysis.expansions import verdicts
from astragal.analysis.expansions.effort import Approach
from astragal.analysis.expansions.evaluation import expanded
from astragal.analysis.expansions.failures import NoExpansion
from astragal.analysis.expansions.monomials import X
from astragal.analysis.function import trace
from astragal.base.scope import working
from astragal.numbers.decide import rounded
from astragal.numbers.graph import ball_at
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
        ("infinite_sum(lambda k: 0 if k < 3000 else 1/2^k)", "1/2^2999"),
        ("infinite_sum(lambda k: 1/k^2 if k % 2 else 0, 1)", "pi^2/8"),
        ("infinite_sum(lambda k: kronecker(-7, k)/k^2, 1)", "dirichlet_l(2, -7)"),
        ("infinite_sum(lambda k: kronecker(-4, k)/k, 1)", "pi/4"),
        ("infinite_sum(lambda k: kronecker(1, k)*(-1)^k/sqrt(k), 1)", "(sqrt(2) - 1)*zeta(1/2)"),
        ("infinite_sum(lambda k: kronecker(1, k)/k^1.3, 1)", "zeta(1.3)"),
        ("infinite_sum(lambda k: sum(1/j for j in range(1, k + 1) if j)/k^2, 1)", "2*zeta(3)"),
        ("infinite_sum(lambda k: lambertw(k*exp(k))/k^3, 1)", "zeta(2)"),
        ("infinite_sum(lambda k: lambertw(k)*exp(lambertw(k))*(zeta(k) - 1)/k, 2)", "1"),
        ("infinite_sum(lambda k: 1/(k + 10^7)^(3/2))", "zeta(3/2, 10^7)"),
        ("infinite_sum(lambda k: 0.9999^k/sqrt(k), 1)", "polylog(1/2, 0.9999)"),
        ("infinite_product(lambda k: 1 + kronecker(1, k)/k^2, 1)", "sinh(pi)/pi"),
        ("integral(lambda x: lambertw(x)/x^(3/2), 0, inf)", "sqrt(8*pi)"),
        ("integral(lambda x: lambertw(1/x^2), inf, 0)", "-sqrt(2*pi)"),
        ("integral(lambda x: derivative(sin, x), 0, 1)", "sin(1)"),
    ],
)
def test_numerical_values_show_only_right_digits(text, value):
    x = evaluate(text)
    digits = rounded(x, Rule(40))
    assert x.standing == "numerical"
    assert len(digits.figures) >= 20
    assert str(digits) == evaluate(value).digits(len(digits.figures))


SUMS = {
    "harmonic(k)^2/k^2": "17*pi^4/360",
    "binomial(2*k, k)^3/64^k": "pi/gamma(3/4)^4 - 1",
    "(-1)^k*log(k)/k": "euler_gamma*log(2) - log(2)^2/2",
    "zeta(k + 1) - 1": "1",
    "1/k - log(1 + 1/k)": "euler_gamma",
    "harmonic(k) - log(k) - euler_gamma - 1/(2*k)": "(1 + euler_gamma - log(2*pi))/2",
    "1 - (1 - (5/6)^k)^7": "sum((-1)^(j + 1)*binomial(7, j)/((6/5)^j - 1) for j in range(1, 8))",
    "sin(k*pi/3)/k^2": "clausen(2, pi/3)",
    "sin(k)/k": "(pi - 1)/2",
    "(k % 7)/k^3": "sum(r*zeta(3, r/7) for r in range(1, 7))/343",
    "(-1)^floor(k/2)/(k + 1)": "pi/4 + log(2)/2 - 1",
    "floor(k/3 + 1/3)/2^k": "4/7",
    "floor(atan(10 + 100*(-1)^k))/k^2": "-5*pi^2/24",
    "bessel_j(k, k/2)": "1/2",
    "1/k^(2 + 3*I)": "zeta(2 + 3*I)",
    "binomial(1/2, k)": "sqrt(2) - 1",
    "bessel_j(2*k, 1)": "(1 - bessel_j(0, 1))/2",
    "1/10^factorial(k)": "sum(1/10^factorial(k) for k in range(1, 6))",
    # A narrow feature far out, and a late change of sign.
    "1/k^pi + exp(-(k - 9000)^2*200)": "zeta(pi) + 1",
    "abs(k - 3000)/k^(7/2)": "zeta(5/2) - 3000*zeta(7/2) + 2*(3000*harmonic(3000, 7/2) - harmonic(3000, 5/2))",
}
INTEGRALS = {
    "log(x)*log(1 - x), 0, 1": "2 - pi^2/6",
    "x^(-x), 0, 1": "infinite_sum(lambda k: k^(-k), 1)",
    "x^2/sin(x)^2, 0, pi/4": "catalan + pi/4*log(2) - pi^2/16",
    "x^3/(exp(x) - 1), 0, inf": "pi^4/15",
    "x*bessel_k(0, x)^4, 0, inf": "7*zeta(3)/8",
    "sinc(x)*sinc(x/3), 0, inf": "pi/2",
    "1 - (1 - exp(-x/6))^6, 0, inf": "14.7",
    "1/gamma(x) - exp(-x)/(pi^2 + log(x)^2), 0, inf": "e",
    "1/(x^2 - 2*x + 1.01), 0, 2": "20*atan(10)",
    "1/(2 + cos(x)), 0, 100*pi": "100*pi/sqrt(3)",
    "floor(x), 0, 100": "4950",
    "1/sqrt(1 - x^2), 1, -1": "-pi",
    "cos(x)/(1 + x^2), -inf, inf": "pi/e",
    "sin(x^2), 0, inf": "sqrt(pi/8)",
    "sin(1/x), 0, 1": "sin(1) - ci(1)",
    "x^(-0.999), 0, 1": "1000",
    "log(-log(x)), 0, 1": "-euler_gamma",
    "x*exp(-x - exp(-x)), -inf, inf": "euler_gamma",
    "exp(-x)*abs(sin(x)), 0, inf": "coth(pi/2)/2",
    "ei(-x)^2, 0, inf": "2*log(2)",
    "max(x, 1 - x, 0.7), 0, 1": "0.79",
    "1/sqrt(abs(x - e)), 0, 3": "2*sqrt(e) + 2*sqrt(3 - e)",
    "1/sqrt(abs(x^2 - 2)), 0, 2": "pi/2 + acosh(sqrt(2))",
    "log(abs(sin(x))), 0, 3*pi": "-3*pi*log(2)",
    "exp(-x) + exp(-(x - 10^9)^2), 0, inf": "1 + sqrt(pi)",
    "log(x) + 1e-20/((x - 1e-9)^2 + 1e-40), 0, 1": "atan(1e11) + atan(1e20 - 1e11) - 1",
}
OTHERS = {
    "infinite_sum(lambda k: sinc(k)^3, -inf)": "3*pi/4",
    "infinite_product(lambda k: (1 + 1/(k*(k + 2)))^log(k, 2), 1)": "khinchin",
    "infinite_product(lambda k: 1/(1 - 4^(-k)), 1)": "1/euler(1).at(1/4)",
    "infinite_product(lambda k: cos(pi/2^k), 2)": "2/pi",
    "infinite_product(lambda k: 1 + (-1)^k/k, 2)": "1",
    "infinite_product(lambda k: 1 + I/k^2, 1)": "sinh(pi*sqrt(I))/(pi*sqrt(I))",
}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((f"infinite_sum(lambda k: {term}, 1)", value) for term, value in SUMS.items()),
        *((f"integral(lambda x: {integrand})", value) for integrand, value in INTEGRALS.items()),
        *OTHERS.items(),
    ],
)
def test_enclosed_by_an_expansion(text, value):
    x = pickle.loads(pickle.dumps(evaluate(text)))
    assert x.standing == "enclosed"
    assert ball_at(x, 200).rel_accuracy_bits() > 140
    assert abs(ball_at(x - evaluate(value), 200)).lower() < 1e-80


@pytest.mark.parametrize(
    "text",
    ["integral(lambda x: x^2, 0, 1) + exp(-1700) > 1/3", "pochhammer(exp(-1700), 1/2) < 1"],
)
def test_a_proper_integral_or_a_quick_product_is_compared_with_the_usual_effort(text):
    assert evaluate(text) is True


@pytest.mark.parametrize("text", ["sin(x)^2*cos(x), 0, pi", "x/(1 + x*x), -1, 1", "(x - 1)*abs(x - 1), 0, 2"])
def test_an_integrand_that_is_odd_about_the_middle_gives_exactly_zero(text):
    x = evaluate(f"integral(lambda x: {text})")
    assert (x.standing, x.exact) == ("exact", 0)


@pytest.mark.parametrize("excess", ["exp(-100)", "max(0, x - 9/10)/10^30", "max(0, 1/100 - abs(x))/10^30"])
def test_one_that_is_nearly_odd_does_not(excess):
    assert evaluate(f"integral(lambda x: sin(x) + {excess}, -1, 1) > 0") is True


def test_an_odd_integrand_must_still_converge():
    with pytest.raises(DomainError, match="diverges"):
        evaluate("integral(lambda x: x/(1 - x^2), -1, 1)")


def test_a_small_long_series_in_logarithms():
    product = evaluate("infinite_product(lambda k: 1 + li(4 + k)/factorial(k)^3)")
    first_factors = evaluate("prod(1 + li(4 + k)/factorial(k)^3 for k in range(20))")
    assert (product.standing, product.digits(30)) == ("enclosed", first_factors.digits(30))


def test_a_remainder_that_gains_only_logarithms_is_given_up_at_once():
    orders = []

    def attempt(end):
        orders.append(end.order)
        return verdicts.unless_it_diverges(expanded(term, end.term(X)))

    term = trace(evaluate("lambda n: (-1)^n/(2*harmonic(n) + 1)"), Number(1), inf, is_whole=True)
    with working(64), pytest.raises(NoExpansion):
        Approach(attempt, at_integers=True)
    assert len(set(orders)) == 1


def test_a_factor_that_is_zero():
    assert evaluate("infinite_product(lambda k: 1 - 9/3^k)") == 0


def test_constants_without_a_closed_form():
    assert evaluate("infinite_product(lambda k: cos(pi/k), 3)").digits(30) == "0.114942044853296200701040157470"
    assert evaluate("infinite_sum(lambda k: 1/(k*log(k)^2), 2)").digits(30) == "2.10974280123689197447925719762"
    assert evaluate("infinite_sum(lambda k: (-1)^k*(k^(1/k) - 1), 1)").digits(30) == "0.187859642462067120248517934054"


DIVERGENT_TERMS = """1/k; (-1)^k; 2^k; k; factorial(k)/10^(9*k); 1/sqrt(k); 1/(k*log(k)); sin(k); (-1)^k*log(k); k % 2; k^(I - 1)
1/k^2 + 1/(10^9*sqrt(k)); 1/2^k + 1/(10^50*k); (-1)^k/sqrt(k) + 1/k; (-1)^k/(sqrt(k) + (-1)^k)
1/k^2 + exp(-500)*log(k)/k; sin(k)^2/k"""
DIVERGENT_INTEGRANDS = """1/x, 0, 1; 1/x^2, -1, 1; 1/x, -1, 1; 1/x, 1, inf; sin(x), 0, inf;
1/(x*log(x)), 2, inf; tan(x), 0, 2; exp(-x)/(x - 300)^2, 0, inf"""


@pytest.mark.parametrize(
    "text",
    [
        *(f"infinite_sum(lambda k: {term}, 2)" for term in DIVERGENT_TERMS.replace("\n", ";").split(";")),
        *(f"integral(lambda x: {integrand.strip()})" for integrand in DIVERGENT_INTEGRANDS.split(";")),
        "infinite_sum(lambda k: 1/(k + 1/2), -inf)",
        "infinite_product(lambda k: 1 + 1/k, 1)",
        "infinite_product(lambda k: 1 + (-1)^k/sqrt(k), 2)",
    ],
)
def test_divergence_is_proved(text):
    with pytest.raises(DomainError, match="diverges"):
        evaluate(text)


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("infinite_sum(lambda k: 1/(k - 50)^2, 2)", DomainError, "at k = 50"),
        ("infinite_sum(lambda k: log(k)/(k - 5000)^2, 2)", DomainError, "at k = 5000"),
        ("infinite_sum(lambda k: log(k)/(k - 10^7)^2, 2)", DomainError, "at k = 10000000"),
        ("infinite_sum(lambda k: 1/k if k % 2 else 0, 2)", Undecided, "does not settle"),
        ("infinite_sum(lambda k: 1/(k*log(k)*log(log(k))^2), 3)", Undecided, "too slowly to extrapolate$"),
        (
            "infinite_sum(lambda k: sum(1/j for j in range(1, k) if j)/k^(1/2), 1)",
            Undecided,
            "settle|tend to zero|slowly",
        ),
        ("infinite_sum(lambda k: sin(log(k))/k^2 if k % 1 == 0 else 0, 1)", Undecided, "no expansion bounds the tail"),
        ("infinite_sum(lambda k: (-1)^k*(k + 100)/(k + 1) if k % 1 == 0 else 0)", Undecided, "tend to zero"),
        ("infinite_sum(lambda k: kronecker(-4, k)*(1/100 + 1/k), 1)", Undecided, "settle"),
        ("infinite_sum(lambda k: (-1)^k*ceil(k/10000)/k^2, 1)", Undecided, "do not fall smoothly"),
        ("infinite_sum(lambda k: (-1)^k*max(log(log(k)), 5/2)/k, 3)", Undecided, "do not fall smoothly"),
        ("infinite_sum(lambda k: 1/k^2 if k < 40000 else 1/k, 1)", Undecided, "do not fall smoothly"),
        ("infinite_sum(lambda k: 1/k if k in [1, 2, 6, 24, 120, 720, 5040] else 0, 1)", Undecided, "but for a few"),
        ("integral(sqrt, -1, 1)", DomainError, "negative"),
        ("integral(lambda x: 1/sqrt(abs(cos(x) - x)), 0, 1)", Undecided, "near 0.739085133215"),
        ("integral(lambda x: lambertw(x)/x, 1, inf)", Undecided, "does not settle"),
    ],
)
def test_a_refusal_says_what_is_true(text, error, words):
    with pytest.raises(error, match=words):
        evaluate(text).digits(3)


def test_a_phase_that_outgrows_every_power_is_not_integrated_by_parts():
    function = trace(lambda x: astragal.sin(astragal.exp(x)), Number(0), astragal.inf)
    with working(64):
        assert not integration.enclosure(function, Number(0), astragal.inf).is_finite()


@pytest.mark.parametrize(
    ("term", "value"), [(lambda k: 1 / math.factorial(k), "e - 1"), (lambda k: 1 / int(k) ** 2, "zeta(2)")]
)
def test_a_float_has_no_more_than_its_digits(term, value):
    digits = rounded(astragal.infinite_sum(term, 1), Rule(40))
    assert 6 < len(digits.figures) < 17
    assert str(digits) == evaluate(value).digits(len(digits.figures))


def test_kinks_cuts_and_tiny_integrals():
    assert evaluate("integral(lambda x: rising(x, 3), -3, 2)").digits(5) == "13.750"
    assert evaluate("integral(lambda x: abs(x - 1/3) + floor(3*x), 0, 1)").digits(30) == Number("23/18").digits(30)
    assert evaluate("integral(sqrt, 1, 4)").digits(60) == Number("14/3").digits(60)
    assert evaluate("integral(lambda x: exp(-x), 1000, 1001)").digits(30) == evaluate("exp(-1000) - exp(-1001)").digits(
        30
    )
