import re

import mpmath
import pytest

from astragal import AstragalError, evaluate
from astragal.language import advice
from astragal.language.vocabulary import VOCABULARY


@pytest.mark.parametrize(
    ("text", "words"),
    {
        "besselk(0, 1)": "did you mean 'bessel_k'",
        "BesselK[0, 1]": "did you mean 'bessel_k(0, 1)'",
        "Sqrt[2]": "did you mean 'sqrt(2)'",
        "Pi/4": "did you mean 'pi'",
        "arctan(1)": "did you mean 'atan'",
        "Pochhammer[1/2, 3]": "did you mean 'rising(1/2, 3)'",
        "pochhammer(1/2, 3)": "write rising(1/2, 3)",
        "Log[2, 8]": "did you mean 'log(8, 2)'",
        "DivisorSigma[2, 6]": "did you mean 'divisor_sigma(6, 2)'",
        "Gamma[1/2, 1]": "did you mean 'gamma_upper(1/2, 1)'",
        "LogGamma[1/2]": "did you mean 'log(gamma(x))'",
        "Sqrtt[2]": "did you mean 'sqrt'?",
        "Euler": "did you mean 'euler_gamma'",
        "dirichlet_l(2, -1)": "has -4",
        "hypergeometric(1, 2, 1/2)": "two lists",
        "2pi": "as in 2*pi",
        "1 + 3i": "as in 3*I",
        "5!": "write factorial(5)",
        "1/(2 + 3)!": "write factorial(2 + 3)",
        "7!!": "prod(range(7, 0, -2))",
        "|1 - pi|": "abs(x)",
        "Daleks(12.5%)": "write 12.5/100 for 12.5%",
        "Re(I)": "did you mean 'real'",
    }.items(),
)
def test_habits_from_other_tools(text, words):
    with pytest.raises(AstragalError, match=re.escape(words)):
        evaluate(text)


def test_every_suggestion_is_a_name_of_ours():
    names = {name for ours in advice._ELSEWHERE for name in re.findall(r"\w+(?=\()|^\w+$", ours)}
    assert names - set(VOCABULARY) == set()


@pytest.mark.parametrize(
    ("name", "reference"),
    {
        "erfi": mpmath.erfi,
        "shi": mpmath.shi,
        "chi": mpmath.chi,
        "lngamma": mpmath.loggamma,
        "altzeta": lambda x: mpmath.altzeta(3),
        "expint": lambda x: mpmath.expint(3, x),
        "clsin": lambda x: mpmath.clsin(3, x),
        "clcos": lambda x: mpmath.clcos(3, x),
        "hankel1": lambda x: mpmath.hankel1(3, x),
        "hankel2": lambda x: mpmath.hankel2(3, x),
        "totient": lambda x: 2,
    }.items(),
)
def test_a_suggested_formula_has_the_same_value(name, reference):
    formula = advice.for_a_name(name, VOCABULARY).split("'")[1]
    value = evaluate(formula, {"x": 0.75, "n": 3, "s": 3, "nu": 3})
    assert complex(value) == pytest.approx(complex(reference(0.75)))
