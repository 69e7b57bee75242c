import json
import random
from importlib import import_module
from itertools import combinations, product

import pytest
from flint import arb, fmpq

from astragal import (
    Countdown,
    Daleks,
    LimitError,
    Number,
    e,
    evaluate,
    gamma,
    given,
    identify,
    log,
    pi,
    relation,
    sqrt,
    zeta,
)
from astragal.base.scope import working
from astragal.guess import forms
from astragal.guess.families import sums
from astragal.guess.relations import excluded_bound


def assert_found(text, constants=(), digits=40):
    (candidate,) = identify(evaluate(text).digits(digits), {name: evaluate(name) for name in constants}).candidates
    assert candidate.grade == "likely"
    assert evaluate(candidate.form).digits(100) == evaluate(text).digits(100)
    return candidate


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
    assert_found(text)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("pi^2*(2 - sqrt(2))/32", "algebraic multiple"),
        ("-426880*sqrt(10005)/pi", "algebraic multiple"),
        ("7*sqrt(7)*dirichlet_l(2, -7)/24", "algebraic multiple"),
        ("11*sqrt(pi)/gamma(1/4)^2", "algebraic multiple"),
        ("gamma(1/4)^4/(4*pi^3)", "gamma product"),
        ("gamma(5/8)*gamma(1/12)", "gamma product"),
        ("exp(-euler_gamma)", "power product"),
        ("(1 + e)/(1 - e)", "Möbius transform"),
        ("1/3 + tanh(pi)/pi", "Möbius transform"),
        ("3*zeta(5) - zeta(2)*zeta(3)", "sum of products"),
        ("1/3 + pi/(3*sqrt(3))", "sum of products"),
        ("-pi^2/16 + pi*log(2)/4 + catalan", "sum of products"),
        ("log(2) - 4*catalan/pi", "sum of products"),
        ("polylog(4, 1/2) - pi*catalan + 1", "sum of products"),  # among more products than one lattice holds
        ("-exp(pi*sqrt(58))", "transform"),
        ("-log(4 + sqrt(19))/sqrt(7)", "transform"),
        ("1/(1 - pi - log(2))", "transform"),
        ("sqrt(pi^2/6 - 1)", "transform"),
    ],
)
def test_the_wide_families(text, kind):
    assert assert_found(text).kind == kind


@pytest.mark.parametrize("text", ["pi*cos(2)/3 + sin(1)*cos(2) - 1", "(1 - sin(1))/pi", "sin(1)*cos(2)^3*log(2)"])
def test_products_with_own_constants(text):
    assert_found(text, ["sin(1)", "cos(2)"])


def test_awkward_own_constants():
    assert_found("1 + pi*catalan", ["0", "2*pi", "given('0.0')"])
    with pytest.raises(LimitError):
        identify("1.2345", {"K": evaluate("exp(10^9)")})


def test_a_name_that_ends_in_1_is_kept_whole():
    term = forms.product(1, [(forms.Form("c1", e), 1), (forms.Form("pi", pi), 1)])
    assert forms.combination([1, -2], [term, forms.ONE]).text == "c1*pi - 2"


@pytest.mark.parametrize(("count", "capacity", "covered"), [(20, 13, 4), (27, 16, 3), (14, 4, 2), (200, 12, 1)])
def test_any_few_terms_lie_in_one_block(count, capacity, covered):
    blocks = [set(block) for block in sums._blocks(count, capacity)]
    assert max(map(len, blocks)) <= capacity
    assert all(any(block.issuperset(few) for block in blocks) for few in combinations(range(count), covered))


def test_nothing_is_invented():
    found = identify(Daleks.best_density(), digits=60)
    assert found.candidates == ()
    assert "no fraction with a denominator below" in found.excluded[0]
    assert "no root of a polynomial with degree up to 12" in found.excluded[1]
    rng = random.Random(1)
    for pattern in ["0.{}", "0.{}e-25", "0.{}e12", "1.00000000000000000000{}", "0.33333333333333333{}"]:
        assert all(c.grade == "weak" for c in identify(pattern.format(rng.randrange(10**9, 10**10))).candidates)


def test_a_transform_adds_no_digits():
    """The logarithm of this has 8 digits, and the number only 5."""
    assert identify(evaluate("exp(-900)").digits(5)).candidates == ()
    candidate = assert_found("exp(-900)", digits=20)
    assert candidate.digits_spent + candidate.digits_left < 20


def test_an_expression_is_confirmed_at_twice_the_precision():
    assert identify(pi + evaluate("1e-30"), digits=20).candidates == ()
    assert identify(pi).candidates[0].form == "pi"
    assert identify(given("1.41421356237309504880")).candidates[0].form == "sqrt(2)"
    assert identify("1.5 ± 0").candidates[0].kind == "exact"


def test_an_expression_gives_the_digits_that_are_needed(monkeypatch):
    x = evaluate("(3^40*pi + 5^25)/7^20")
    assert evaluate(identify(x).candidates[0].form).digits(300) == x.digits(300)
    assert identify(x, digits=50).candidates == ()
    monkeypatch.setattr(import_module("astragal.guess.identify"), "_SLOW_SECONDS", -1)
    assert identify(x).digits <= 50


def test_relations():
    assert relation([zeta(2) - 3 * log(2), pi**2, zeta(3), log(2)])["coefficients"] == (6, -1, 0, 18)
    assert relation([pi, sqrt(2), gamma("1/3")]) is None
    assert relation([given("3.14"), 1]) is None


def has_relation(middles, radii, most):
    """Some point of the balls has the relation c if |Σ c·middle| ≤ Σ |c|·radius."""
    vectors = (c for c in product(range(-most, most + 1), repeat=len(middles)) if any(c))
    return any(
        abs(sum(k * m for k, m in zip(c, middles))) <= sum(abs(k) * r for k, r in zip(c, radii)) for c in vectors
    )


def test_the_excluded_bound_against_brute_force():
    rng, sharp = random.Random(2), 0
    for _ in range(300):
        count = rng.choice([2, 3])
        middles = [rng.randint(-(2**13), 2**13) for _ in range(count)]
        radii = [rng.choice([1, 2, 7, 30]) for _ in range(count)]
        with working(64):
            bound = excluded_bound([arb(middle, radius) for middle, radius in zip(middles, radii)])
        assert not has_relation(middles, radii, bound)
        sharp += has_relation(middles, radii, bound + 1)
    assert sharp > 5


def test_the_excluded_bound_stays_below_a_planted_relation():
    rng, bounds = random.Random(3), []
    for _ in range(60):
        xs = [log(p) * Number(fmpq(10) ** rng.randint(-2, 2)) for p in (2, 3, 5, 7, 11)[: rng.randint(1, 5)]]
        planted = [rng.randint(10**5, 10**6) for _ in range(len(xs) + 1)]
        last = sum(c * x for c, x in zip(planted, xs)) / planted[-1]
        found = relation([*xs, last], digits=rng.randint(2, 5 * len(xs) + 2), explain=True)
        if not found:
            assert found.bound < max(planted)
            bounds.append(found.bound)
    assert max(bounds) > 10**5


def test_the_excluded_bound_is_no_stronger_than_the_numbers():
    proved, typed = relation([pi, e], explain=True), relation([given("3.14159"), e], explain=True)
    assert (proved.standing, typed.standing) == ("enclosed", "given")
    assert proved.bound > 10**90 > 1000 > typed.bound > 10
    assert "proved" in repr(proved)
    assert "proved" not in repr(typed)
    assert "exclude none" in repr(relation([given("3.0"), 3], explain=True))


def test_the_command(astragal):
    found = json.loads(astragal("identify", "1.8540746773013719184", "--constant", "gamma(1/4)", "--json").out)
    assert evaluate(found["candidates"][0]["form"]).digits(50) == evaluate("elliptic_k(1/2)").digits(50)
    assert astragal("identify", "1,234").code == 2
    assert "pi^2/6" in astragal("identify", "zeta(2)").out


def test_a_quick_value_is_confirmed_far_past_the_digits_of_the_search():
    assert "1" not in [c.form for c in identify(evaluate("1 + exp(-250)*1e-50")).candidates]
    assert identify(evaluate("11*pi/(8*zeta(3))")).candidates[0].form == "11*pi/(8*zeta(3))"


def test_a_form_that_is_zero_does_not_match_a_tiny_number():
    assert identify("0.488906325695612789150305353207735e-100").candidates == ()
