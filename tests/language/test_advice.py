import re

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
        "2pi": "as in 2*pi",
        "1 + 3i": "as in 3*I",
        "5!": "write factorial(5)",
        "1/(2 + 3)!": "write factorial(2 + 3)",
        "7!!": "prod(range(7, 0, -2))",
        "|1 - pi|": "abs(x)",
        "Re(I)": "did you mean 'real'",
    }.items(),
)
def test_habits_from_other_tools(text, words):
    with pytest.raises(AstragalError, match=re.escape(words)):
        evaluate(text)


def test_every_suggestion_is_a_name_of_ours():
    names = {re.match(r"\w+", ours)[0] for ours in advice._ELSEWHERE}
    assert names - set(VOCABULARY) == {"x"}
