import pickle
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from twins import agrees, mpf

import astragal
from astragal import DomainError, Number, derivative, evaluate, integral

SAME_NAME = "exp log sqrt sin cos tan cot sec csc asin acos atan sinh cosh tanh coth sech asinh atanh gamma digamma"
SAME_NAME += " harmonic zeta erf erfc lambertw factorial"
TWINS = {name: (getattr(astragal, name), getattr(mpmath, name)) for name in SAME_NAME.split()} | {
    "acosh": (lambda x: astragal.acosh(1 + x), lambda x: mpmath.acosh(1 + x)),
    "digamma below 0": (lambda x: astragal.digamma(-x), lambda x: mpmath.digamma(-x)),
    "polylog": (lambda x: astragal.polylog(3, x - 0.5), lambda x: mpmath.polylog(3, x - 0.5).real),
    "elliptic_k": (astragal.elliptic_k, mpmath.ellipk),
    "elliptic_e": (astragal.elliptic_e, mpmath.ellipe),
    "agm": (lambda x: astragal.agm(x, 2), lambda x: mpmath.agm(x, 2)),
    "hypergeometric": (
        lambda x: astragal.hypergeometric([0.5, 2], [1.25], -x),
        lambda x: mpmath.hyp2f1(0.5, 2, 1.25, -x),
    ),
    "binomial": (lambda x: astragal.binomial(x + 3, x / 2), lambda x: mpmath.binomial(x + 3, x / 2)),
    "rising": (lambda x: astragal.rising(x, 2 * x), lambda x: mpmath.rf(x, 2 * x)),
}


@pytest.mark.parametrize("name", TWINS)
@given(st.fractions(Fraction(1, 50), Fraction(49, 50), max_denominator=50), st.integers(1, 60))
def test_values_match_mpmath(name, x, digits):
    ours, theirs = TWINS[name]
    assert agrees(pickle.loads(pickle.dumps(ours(Number(x)))), lambda: theirs(mpf(x)), digits)


@pytest.mark.parametrize("name", TWINS)
def test_derivatives_and_integrals_match_mpmath(name):
    ours, theirs = TWINS[name]
    third = derivative(lambda x: derivative(lambda y: derivative(lambda z: ours(z * z), y), x), "0.7")
    assert float(third.places(15)) == pytest.approx(
        float(mpmath.diff(lambda x: theirs(x * x), mpmath.mpf(0.7), 3)), rel=1e-9
    )
    area = integral(ours, "1/4", "3/4")
    assert area.standing == "enclosed"
    assert float(area) == pytest.approx(float(mpmath.quad(theirs, [0.25, 0.75])), rel=1e-12)


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "sin(-7*pi/6)": "1/2", "cos(pi - pi/3)": "-1/2", "tan(3*pi/4)": -1, "cot(pi/2)": 0, "gamma(6)": 120,
        "zeta(-3)": "1/120", "zeta(-2)": 0, "zeta(0)": "-1/2", "log(1/27, 9)": "-3/2", "binomial(-2, 3)": -4,
        "binomial(3, 5)": 0, "binomial(10^30, 2)/10^30": Fraction(10**30 - 1, 2), "binomial(5/2, 3/2)": "5/2",
        "harmonic(4)": "25/12", "bernoulli(12)": "-691/2730", "polylog(-2, 1/2)": 6, "agm(3, 3)": 3, "rising(1/2, 3)": "15/8",
        "rising(5, -2)": "1/12", "floor(-pi)": -4, "ceil(exp(pi*sqrt(163)))": 262537412640768744, "acos(1)": 0,
    }.items(),
)  # fmt: skip
def test_rational_values_stay_exact(text, value):
    assert evaluate(text).exact == Fraction(value)


@pytest.mark.parametrize(
    "text",
    "gamma(-2) zeta(1) log(0) asin(pi) atanh(1) acosh(0) tan(pi/2) csc(pi) digamma(0) lambertw(-1) polylog(1,1) polylog(2,3) "
    "elliptic_k(1) agm(-1,2) hypergeometric([1],[-2],1) hypergeometric([1,1],[2],2) factorial(-1) log(2,1)".split(),
)
def test_poles_and_domains(text):
    with pytest.raises(DomainError):
        evaluate(text).digits()
