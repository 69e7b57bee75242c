"""What is proved, what is refuted, and what is said of the rest."""

import json
import pickle

import pytest
from statements import OVER, ROGERS_RAMANUJAN, STATEMENTS, G, P, congruence

from astragal import InputError, Undecided, check, divisor_sigma, eisenstein, euler, evaluate, prove, q, theta3
from astragal.checkers import q_series
from astragal.provers import search
from astragal.series.leading import first_term

JACOBI = STATEMENTS["Jacobi's quartic"]


def verdict(value, equals, **keys):
    return check([{"value": value, "equals": equals, **keys}])[0]


@pytest.fixture
def a_short_search(monkeypatch):
    monkeypatch.setattr(search, "FAR", 3000)


@pytest.mark.parametrize("name", STATEMENTS)
def test_it_is_proved_and_the_certificate_states_it_and_is_valid(name):
    value, equals = STATEMENTS[name]
    found = verdict(value, equals)
    assert (found.verdict, found.detail[:3]) == ("exact", "by ")
    f, g = evaluate(value), evaluate(equals)
    assert f == g
    certificate = json.loads(json.dumps(prove(f, g).certificate()))
    q_series.verify(certificate)
    for text, side in (certificate["value"], f), (certificate["equals"], g):
        difference = evaluate(text) + 0 * q - side
        assert first_term(difference, 60) is None


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_late_change_makes_it_false(name):
    value, equals = STATEMENTS[name]
    found = verdict(value, f"{equals} + q^137")
    assert (found.verdict, found.place) == ("false", "q^137")


@pytest.mark.parametrize(
    ("statement", "theorem", "group", "level", "bound"),
    [
        (JACOBI, "valence", "Gamma0", 4, "1"),
        (STATEMENTS["forty, level 11"], "valence", "Gamma1", 55, "40"),
        (STATEMENTS["p mod 5"], "radu", "Gamma0", 5, "0"),
        (STATEMENTS["p mod 7"], "radu", "Gamma0", 7, "1"),
        (STATEMENTS["p mod 11"], "radu", "Gamma0", 11, "4"),
        (congruence(OVER, 40, 35, 5), "radu", "Gamma0", 40, "17"),
        (STATEMENTS["p(13n + 6)"], "sturm", "Gamma0", 13, "6"),
    ],
)
def test_groups_and_bounds(statement, theorem, group, level, bound):
    (part,) = prove(*map(evaluate, statement)).certificate()["parts"]
    assert [part[key] for key in ("theorem", "group", "level", "bound")] == [theorem, group, level, bound]


@pytest.mark.parametrize(
    ("value", "equals", "place"),
    [
        (*congruence(OVER, 499, 125, 4), "q^124"),
        ("euler(1)*euler(150)", "euler(1)", "q^150"),
        ("pochhammer(q, q, 150)", "euler(1)", "q^151"),
        ("theta3()^4 + q^120000", JACOBI[1], "q^120000"),
        ("theta3()", "1 + 2*sum(q^(n^2) for n in range(1, 20))", "q^400"),
        (f"{ROGERS_RAMANUJAN[0]} + q^1500", G, "q^1500"),
        ("-sqrt(eisenstein(8))", "eisenstein(4)", "q^0"),
        ("eisenstein(2)^2", "eisenstein(4)", "q^1"),
        (*congruence(P, 343, 243, 343), "q^0"),
    ],
)
def test_the_first_counterexample(value, equals, place):
    found = verdict(value, equals)
    assert (found.verdict, found.place, found.status) == ("false", place, 1)
    assert evaluate(value) != evaluate(equals)
    with pytest.raises(InputError, match="false"):
        prove(evaluate(value), evaluate(equals))


def test_a_progression_that_holds_up_to_radus_bound_but_not_on_its_orbit():
    found = verdict(*congruence("(euler(1)^4*euler(2)^6)", 25, 20, 2), order=5)
    assert (found.verdict, found.place) == ("false", "q^44")


@pytest.mark.parametrize(
    ("value", "equals", "why"),
    [
        (*ROGERS_RAMANUJAN, "qsum"),
        ("theta3()^4", "(4*eisenstein(2).compose(q^4) - eisenstein(2))/3", "is not modular"),
        ("(theta4() - 1)^3 % 8", "0", "do not cancel"),
        (*congruence(OVER, 4999, 3, 4), "out of reach"),
        ("pochhammer(2*q, q)", "(1 - 2*q)*pochhammer(2*q^2, q)", "other than 1 and -1"),
        ("(euler(1)^(-1/2) % 7).dissect(7, 2)", "0", "not modular"),
    ],
)
def test_what_is_out_of_reach_says_why(value, equals, why, a_short_search):
    found = verdict(value, equals, order=20)
    assert found.verdict == "checked"
    assert why in found.detail
    assert verdict(value, equals, order=20, expect="exact").status == 1


def test_the_far_search_says_how_far_it_went(a_short_search):
    assert "no counterexample below q^3000, modulo a large prime" in verdict(*ROGERS_RAMANUJAN).detail
    f, g = map(evaluate, ROGERS_RAMANUJAN)
    with pytest.raises(Undecided, match="qsum"):
        _ = f == g
    assert f != g + search._PRIME * q**4000


def test_a_difference_past_every_limit_is_not_passed(a_short_search):
    found = verdict("euler(1) % 2 + q^3000000", "euler(1)")
    assert (found.verdict, found.status) == ("undecided", 3)


def test_a_side_that_may_be_cut_off_on_purpose_still_passes():
    found = verdict("euler(1)", "1 - q - q^2 + q^5", order=7)
    assert (found.verdict, found.detail) == ("checked", "below q^7; they differ at q^7")
    assert verdict("Daleks.series()", "sum(Daleks.series()[k]*q^k for k in range(110))").verdict == "checked"
    assert verdict(JACOBI[0], f"{JACOBI[1]} + q^50", order=20).verdict == "checked"


@pytest.mark.parametrize("expect", ["checked", "agrees", "undecided", "exact"])
def test_a_weaker_expectation_is_met(expect):
    assert verdict(*JACOBI, expect=expect).status == 0
    assert check([{"holds": " == ".join(JACOBI), "expect": "undecided"}])[0].verdict == "true"


def test_a_proof_is_no_stronger_than_what_it_rests_on():
    found = verdict(
        f"{JACOBI[0]} if infinite_sum(lambda k: lambertw(k)/k^2, 1) > 0 else 0", JACOBI[1], expect="checked"
    )
    assert (found.verdict, found.status) == ("checked", 0)


def test_one_theorem_is_not_named_for_all_cases():
    found = verdict("(1/euler(1) % c[0]).dissect(c[0], c[1])", "0", **{"for": {"c": "[(5, 4), (7, 5)]"}})
    assert (found.verdict, found.detail) == ("checked", "2 cases; exact")


@pytest.mark.parametrize(
    ("value", "equals"),
    [
        ("qsum(lambda n: n^2)", "(theta3() + 1)/2"),
        ("qsum(lambda n: n^2, lambda n: (-1)^(n + 1), 1)", "(1 - theta4())/2"),
        ("qsum(lambda n: (n - 3)^2 + 1/3, lambda n: (-1)^n, 3)", "-q^(1/3)*(theta4() + 1)/2"),
        ("qsum(lambda n: n*(n + 1)/2, lambda n: 3)", "3*euler(2)^2/euler(1)"),
        ("qsum(lambda n: (n + 1/2)^2, None, -inf)", "theta2()"),
        ("qsum(lambda n: 2*n^2 + 7*n, lambda n: (-1)^n, -inf)", "theta(-q^9, -1/q^5)"),
        ("lambert(lambda n: n^5 - n^3)", "(1 - eisenstein(6))/504 + (1 - eisenstein(4))/240"),
    ],
)
def test_sums_that_are_modular_by_definition(value, equals):
    assert verdict(value, equals).verdict == "exact"


@pytest.mark.parametrize(
    "value",
    [
        "qsum(lambda n: n*(n + 1)/2, lambda n: (-1)^n)",
        "qsum(lambda n: n^2, None, 20)",
        "qsum(lambda n: n^2, lambda n: (-1)^(n*(n + 1)/2), -inf)",
        "qsum(lambda n: n^2, lambda n: n^2, -inf)",
        "lambert(lambda n: n^4)",
        "lambert(lambda n: n^3 + n)",
    ],
)
def test_sums_that_only_look_so(value):
    assert verdict(value, value, order=20).verdict == "checked"


@pytest.mark.parametrize("weight", [2, 4, 12, 30])
def test_eisenstein_series(weight):
    e = eisenstein(weight)
    factor = evaluate(f"-2*{weight}/bernoulli({weight})")
    assert [e[n] for n in range(30)] == [1] + [factor * divisor_sigma(n, weight - 1) for n in range(1, 30)]
    assert (e % 1009)[:30] == [c.numerator * pow(c.denominator, -1, 1009) % 1009 for c in e[:30]]
    assert pickle.loads(pickle.dumps(e))[:30] == e[:30]


@pytest.mark.parametrize("weight", [0, 3, -4, 10**6])
def test_eisenstein_refuses(weight):
    with pytest.raises(InputError, match="weight"):
        eisenstein(weight)


def test_prove_needs_a_series():
    assert repr(prove(theta3() * euler(1), euler(1) * theta3())) == "proved by multiplying out"
    with pytest.raises(InputError, match="neither side is a series"):
        prove(2, 2)


def test_series_with_fractional_powers_are_compared_with_zero():
    assert evaluate("theta2()^2 - 2*(theta2()*theta3()).compose(q^2) == 0") is True
    assert evaluate("[eta(1) == 0, theta2() == theta3(), not theta2(), eta(1) % 5 == 5*theta3()]") == [False] * 4
    assert evaluate("(eta(1)^5 - eta(5)) % 5 == 5*theta3()") is True
    assert verdict("(eta(1)^5 - eta(5)) % 5", "0").verdict == "exact"


def test_a_modulus_is_kept_by_a_zeroth_power_and_by_zero():
    assert (euler(1) % 5) ** 0 * euler(1) ** 5 == euler(5)
    assert (0 * q) % 5 + euler(1) ** 5 == euler(5)


@pytest.mark.parametrize(
    ("value", "equals"),
    [
        ("((25*q^100*euler(1)) % 25)/25 + euler(1)", "euler(1) + q^100*euler(1)"),
        ("(euler(1) + q^100/5) % 5", "euler(1) + q^100/5"),
    ],
)
def test_what_has_no_value_modulo_m_is_not_proved(value, equals):
    found = verdict(value, equals)
    assert found.verdict == "checked"
    assert "not invertible" in found.detail


def test_only_a_finite_side_stops_the_far_search():
    assert verdict("exp(q)", "exp(q) + q^101").place == "q^101"
    assert verdict("exp(q^200)", "1 + q^200").verdict == "checked"


@pytest.mark.parametrize(
    ("value", "equals"),
    [
        ("(1/(1 - q)^2)^(1/2) + euler(1)", "1/(1 - q) + euler(1)"),
        ("(1/(theta3() + theta4() - 1)^2)^(1/2)", "1/(2*theta3().compose(q^4) - 1)"),
        ("(theta4()^0).compose(-q)*euler(1)", "euler(1)"),
    ],
)
def test_awkward_claims_are_written_so_that_both_readers_take_them(value, equals):
    certificate = prove(evaluate(value), evaluate(equals)).certificate()
    q_series.verify(certificate)
    assert evaluate(certificate["value"])[:30] == evaluate(value)[:30]


def test_nothing_is_proved_of_a_series_that_rests_on_given_digits():
    with pytest.raises(Undecided, match="only given"):
        prove(evaluate("euler(1) if given('1.25') < 3 else q"), euler(1))


@pytest.mark.parametrize("start", range(-4, 5))
@pytest.mark.parametrize(("exponent", "term"), [("n^2", "2*(-1)^n"), ("(n + 1)^2", "-3"), ("n*(n + 1)/2", "1")])
def test_a_theta_series_may_start_off_its_axis(exponent, term, start):
    def total(first):
        return evaluate(f"qsum(lambda n: {exponent}, lambda n: {term}, {first})")

    assert prove(total(start), total(5) + evaluate(f"sum({term}*q^({exponent}) for n in range({start}, 5))"))
    written = evaluate(prove(total(start), total(start)).certificate()["value"])
    assert written.coefficients(80) == total(start).coefficients(80)
