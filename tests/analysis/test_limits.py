"""Limits, sums over the primes, and continued fractions."""

import pickle
from fractions import Fraction

import pytest
from flint import fmpz
from hypothesis import given, settings
from hypothesis import strategies as st

import astragal
from astragal import DomainError, InputError, Undecided, evaluate
from astragal.numbers.graph import ball_at


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("harmonic(x) - log(x), inf", "euler_gamma"),
        ("x*(e - (1 + 1/x)^x), inf", "e/2"),
        ("factorial(x)*exp(x)/x^(x + 1/2), inf", "sqrt(2*pi)"),
        ("(sin(tan(x)) - tan(sin(x)))/x^7, 0", "-1/30"),
        ("gamma(x) - 1/x, 0", "-euler_gamma"),
        ("zeta(x) - 1/(x - 1), 1", "euler_gamma"),
        ("2^x*(zeta(x) - 1), inf", "1"),
        ("x^x, 0", "1"),
        ("atan(x), -inf", "-pi/2"),
        ("floor(x), 2, '-'", "1"),
        ("1/x^2, 0", "inf"),
        ("x*(2 + sin(x)), -inf", "-inf"),
        ("(-1)^x/x, inf", "0"),
        ("x*sin(2*pi*x + 1/x), inf, integers=True", "1"),
        ("1 if x > 50 else 0, inf", "1"),
        ("(1 + I/x)^x, inf", "exp(I)"),
        ("(2/3 - Daleks(rho=x).sonic())/sqrt(x), 0, side='+'", "sqrt(pi)/6"),
    ],
)
def test_a_limit_is_proved(text, value):
    assert evaluate(f"limit(lambda x: {text})") == evaluate(value)


@pytest.mark.parametrize(
    ("text", "value", "standing"),
    [
        ("limit(lambda n: sum(1/j for j in range(1, n + 1)) - log(n), inf)", "euler_gamma", "enclosed"),
        ("limit(lambda x: (barnes_g(1 + x) - 1)/x, 0)", "(log(2*pi) - 1)/2", "enclosed"),
        ("limit(lambda x: integral(lambda t: sin(t)/t, 0, x), inf)", "pi/2", "enclosed"),
        ("limit(lambda n: sum(1/(n + j) for j in range(1, n + 1)), inf)", "log(2)", "numerical"),
        ("limit(lambda n: Countdown(2, 4).win(n), inf)", "20/29", "numerical"),
        ("prime_product(lambda p: 1/(1 - p^-2))", "pi^2/6", "enclosed"),
        ("prime_product(lambda p: 1/(1 - p^(-2 - I)), 3)", "zeta(2 + I)*(1 - 2^(-2 - I))", "enclosed"),
        ("prime_sum(lambda p: log(p)/(p^2 - 1))", "-derivative(zeta, 2)/zeta(2)", "enclosed"),
        ("prime_sum(lambda p: -log(1 - p^-3), 100)", "log(zeta(3)*prod(1 - p^-3 for p in PRIMES))", "enclosed"),
        ("continued_fraction(lambda n: 2*n + 1, lambda n: n^2)", "4/pi", "enclosed"),
        ("continued_fraction(lambda n: 3 if n == 0 else 6, lambda n: (2*n - 1)^2)", "pi", "enclosed"),
        ("continued_fraction(lambda n: 34*n^3 + 51*n^2 + 27*n + 5, lambda n: -n^6)", "6/zeta(3)", "enclosed"),
        ("continued_fraction(lambda n: 2*n + 1, lambda n: I)", "sqrt(I)/tanh(sqrt(I))", "enclosed"),
        ("continued_fraction(lambda n: 1, lambda n: 0 if n == 9 else -2)", "11/17", "exact"),
        ("continued_fraction(lambda n: -1)", "-golden_ratio", "enclosed"),
        ("continued_fraction(lambda n: 1, lambda n: n)", "sqrt(2/(pi*e))/erfc(1/sqrt(2))", "enclosed"),
        ("continued_fraction(lambda n: 2*n^2 + 2*n + 1, lambda n: -n^4)", "6/pi^2", "numerical"),
        ("continued_fraction(lambda n: 2 if n == 0 else 2*(n + 1)/3 if n % 3 == 2 else 1)", "e", "numerical"),
    ],
)
def test_fifty_digits(text, value, standing):
    x = pickle.loads(pickle.dumps(evaluate(text)))
    assert x.standing == standing
    assert x.digits(50) == evaluate(value, {"PRIMES": [p for p in range(100) if fmpz(p).is_prime()]}).digits(50)


def test_constants_of_the_primes():
    assert evaluate("prime_product(lambda p: 1 - 1/(p - 1)^2, 3)").digits(30) == "0.660161815846869573927812110015"
    assert evaluate("prime_sum(lambda p: 1/2^p)").digits(30) == "0.414682509851111660248109622154"


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("limit(lambda x: abs(x)/x, 0)", DomainError, "from above is 1, and from below -1"),
        ("limit(sin, inf)", DomainError, "no finite limit"),
        ("limit(lambda x: sin(pi*x), inf)", DomainError, "integers=True"),
        ("limit(lambda x: cos(log(x)), 0)", DomainError, "no finite limit"),
        ("limit(lambda n: (-1)^n, inf)", DomainError, "no finite limit"),
        ("limit(lambda x: exp(sin(pi*x)), inf)", Undecided, "do not settle"),
        ("limit(lambda n: kronecker(-4, n), inf)", Undecided, "do not settle"),
        ("limit(lambda n: kronecker(1, n)*sqrt(n), inf)", Undecided, "do not settle"),
        ("limit(lambda x: log(1 + 1000*x)/x/(1 + lambertw(exp(-1/x))), 0)", Undecided, "below the point"),
        ("limit(lambda x: (-1)^(floor(x)*(floor(x) + 1)/2)/x + sin(pi*x), inf)", Undecided, "do not settle"),
        ("limit(lambda x: finite_sum(lambda j: 1, 1, floor(x)) - x, inf)", Undecided, "integers=True"),
        ("limit(lambda x: 1 if x % 1 < 1/2 else 0, inf)", Undecided, "integers=True"),
        ("limit(lambda x: max(0, 1 - 10^6/lambertw(exp(-1/x) + 1)), 0)", Undecided, "do not settle"),
        ("limit(lambda x: sin(lambertw(x)), inf)", Undecided, "do not settle"),
        ("limit(lambda x: floor(log(log(x))), inf)", Undecided, "do not settle"),
        ("limit(sqrt, -1)", DomainError, "no real value"),
        ("limit(sin, 0, side='left')", InputError, "side must be"),
        ("prime_sum(lambda p: 1/p)", DomainError, "diverges"),
        ("prime_product(lambda p: 1 - 1/p)", DomainError, "diverges"),
        ("prime_sum(lambda p: 1/(p*log(p)))", Undecided, "no expansion"),
        ("prime_sum(lambda p: 1/(p - 101)^2)", DomainError, "at p = 101"),
        ("continued_fraction(lambda n: 1000, lambda n: n^4)", Undecided, "different limits"),
        ("continued_fraction(lambda n: 1000*kronecker(1, n), lambda n: n^4)", Undecided, "different limits"),
        ("continued_fraction(lambda n: 1, lambda n: -1)", Undecided, "without a limit"),
        ("continued_fraction(lambda n: 1000, lambda n: -n)", Undecided, "without a limit"),
        ("continued_fraction(lambda n: 1000*kronecker(1, n), lambda n: -n)", Undecided, "without a limit"),
        ("continued_fraction(lambda n: 2*n - 99, lambda n: -n^2)", Undecided, "without a limit"),
        ("continued_fraction(lambda n: 2, lambda n: -1 - 1e-30)", Undecided, "without a limit"),
    ],
)
def test_refusals(text, kind, words):
    with pytest.raises(kind, match=words):
        evaluate(text)


def test_a_limit_rests_on_what_its_function_does():
    assert evaluate("limit(lambda x: 1 + given('1.5')/x, inf)").standing == "given"


@settings(max_examples=20)
@given(st.integers(1, 9), st.integers(-3, 9), st.integers(-9, 9), st.integers(-20, 20))
def test_a_continued_fraction_matches_a_deep_convergent(p, q, r, s):
    def a(n):
        return p * n + q + Fraction(1, 2)

    def b(n):
        return r * n + s

    tail = Fraction(0)
    for n in range(300, 0, -1):
        tail = b(n) / (a(n) + tail) if a(n) + tail else Fraction(10**99)
    difference = astragal.continued_fraction(a, b) - a(0) - tail
    assert abs(ball_at(difference, 128)) < 1e-25
