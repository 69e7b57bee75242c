import json
import random

import pytest

from astragal import Countdown, Daleks, evaluate, gamma, given, identify, log, pi, relation, sqrt, zeta


@pytest.mark.parametrize(
    ("digits", "form", "grade"),
    [
        ("68.965%", "20/29", "weak"),
        ("0.574635241301908", "512/891", "likely"),
        ("0.29540897515091933788", "sqrt(pi)/6", "likely"),
    ],
)
def test_known_decimals(digits, form, grade):
    assert (identify(digits).candidates[0].form, identify(digits).candidates[0].grade) == (form, grade)


def test_the_countdown_fraction():
    limit = Countdown(4, 6, 8).limit()
    assert identify(limit.digits(170)).candidates[0].form == str(limit)


@pytest.mark.parametrize(
    "text",
    [
        "(1 - sqrt(13))/2",
        "1 + 2^(1/3)",
        "-sqrt(5 - sqrt(7))",
        "2*cos(2*pi/7)",
        "3/pi - 2*log(2) + 1/7",
        "2^(1/3)*e/pi^2",
        "-7*zeta(3)/pi^2",
        "pi^4/90",
        "11 - 11*catalan",
    ],
)
def test_each_form_is_an_expression_for_the_number(text):
    (candidate,) = identify(evaluate(text).digits(40)).candidates
    assert candidate.grade == "likely"
    assert evaluate(candidate.form).digits(100) == evaluate(text).digits(100)


def test_nothing_is_invented():
    found = identify(Daleks.best_density(), digits=200)
    assert found.candidates == ()
    assert "no fraction with a denominator below" in found.excluded[0]
    rng = random.Random(1)
    for _ in range(25):
        assert all(
            c.grade == "weak" for c in identify(f"0.{rng.randrange(10**9, 10 ** rng.randint(10, 40))}").candidates
        )


def test_an_expression_is_confirmed_at_twice_the_precision():
    assert identify(pi + evaluate("1e-70")).candidates == ()
    assert identify(pi).candidates[0].form == "pi"
    assert identify(given("1.41421356237309504880")).candidates[0].form == "sqrt(2)"


def test_relations():
    assert relation([zeta(2) - 3 * log(2), pi**2, zeta(3), log(2)])["coefficients"] == (6, -1, 0, 18)
    assert relation([pi, sqrt(2), gamma("1/3")]) is None
    assert relation([given("3.14"), 1]) is None


def test_the_command(astragal):
    found = json.loads(astragal("identify", "1.8540746773013719184", "--constant", "gamma(1/4)", "--json").out)
    assert evaluate(found["candidates"][0]["form"]).digits(50) == evaluate("elliptic_k(1/2)").digits(50)
    assert astragal("identify", "1,234").code == 2
    assert "pi^2/6" in astragal("identify", "zeta(2)").out
