"""What a sum or a product of series takes for granted is proved from its form, refused, or said to be assumed."""

import json
import pickle
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from twins import agree

from astragal import (
    AstragalError,
    InputError,
    LimitError,
    Series,
    check,
    euler,
    evaluate,
    q,
    qsum,
    read_sequence,
    theta3,
)
from astragal.series.graph import structure_of

ASSUMED = "qsum(lambda n: n, lambda n: sum(q^k for k in range(n)))"


@pytest.mark.parametrize(
    "text",
    [
        "qsum(lambda n: n, lambda n: q^(n*(40 - n)))[0]",
        "qsum(lambda n: n, lambda n: q^(-floor(n/50)*10^3))[0]",
        *(
            f"qsum(lambda n: n, lambda n: {term})[3]"
            for term in ["q/(2^n - 2^100)", "1/((n + 1) % 25)", "1/qbinomial(100, n)", "1/rising(-100, n)"]
        ),
        "qsum(lambda n: n, lambda n: euler(100 - n))[3]",
        "qproduct(lambda n: n, lambda n: 1 - q^(abs(n - 30) + 1))[1]",
    ],
)
def test_no_exact_answer_comes_before_its_precondition(text):
    with suppress(InputError):
        assert evaluate(text).standing == "assumed"


@pytest.mark.parametrize(
    "text",
    [
        "qsum(lambda n: n^2, lambda n: 1/pochhammer(q, q, n))",
        "qsum(lambda n: n^2, lambda n: 1/pochhammer(-q, q, n)^2)",
        "qsum(lambda n: n*(3*n + 1)/2, lambda n: (-1)^n/(1 + q^n), -inf)",
        "qsum(lambda n: n, lambda n: n*pochhammer(-1, q, n)/(1 - q^n), 1)",
        "qsum(lambda n: n^2, lambda n: qbinomial(2*n, n))",
        "qsum(lambda n: n, lambda n: rising(1/2, n)*harmonic(n)/binomial(2*n, n)/(2^n - 1), 1)",
        "qsum(lambda n: n, lambda n: q/factorial(n)/qbinomial(2*n, n))",
        "qproduct(lambda n: n, lambda n: (1 - q^n)^(-n))",
    ],
)
def test_a_traced_term_is_exact_and_pickles(text):
    series = evaluate(text)
    assert series.standing == "exact"
    assert pickle.loads(pickle.dumps(series))[:40] == series[:40]


def test_the_function_is_called_where_its_trace_falls_short():
    def term(n):
        try:
            return 1 / (n - 10)
        except AstragalError:
            return 0

    series = qsum(lambda n: n, term)
    assert series[9:12] == [-1, 0, 1]
    assert evaluate("lambert(lambda n: floor(log(n, 10)))")[100] == 6


def test_a_trace_that_differs_from_its_function_is_not_used():
    assert qsum(lambda n: n, lambda n: int(type(q**n) is Series))[:3] == [1, 1, 1]


def test_a_series_keeps_its_structure():
    assert structure_of(euler(3))[0] == "pochhammer"
    name, (_, summand) = structure_of(evaluate("qsum(lambda n: n^2, lambda n: 1/pochhammer(q, q, n))"))
    assert name == "sum"
    assert "pochhammer" in [step.name for step in summand.steps[1:]]


exponents = st.sampled_from(
    ["n", "(n - 12)", "(2*n + 1)", "(15 - n)", "n^2", "(n*(n - 14))", "(20*n - n^2)", "1", "(-1)", "0"]
)
terms = st.recursive(
    st.one_of(
        exponents.map("q^{}".format),
        st.sampled_from(["1", "n", "(n - 13)", "(-1)^n", "(n % 23 - 22)", "binomial(20, n)", "factorial(20 - n)"]),
        st.builds(
            "pochhammer({}*q^{}, q, {})".format, st.sampled_from([1, -1]), exponents, st.sampled_from(["n", "2"])
        ),
    ),
    lambda parts: st.one_of(
        st.builds("({} {} {})".format, parts, st.sampled_from("+-*/"), parts),
        st.builds("({})^{}".format, parts, st.sampled_from(["2", "(-1)"])),
    ),
    max_leaves=4,
)


@settings(max_examples=4 * settings().max_examples)
@given(terms)
def test_a_term_that_is_proved_exists_and_its_lowest_power_is_found(term):
    try:
        series = evaluate(f"qsum(lambda n: n^2, lambda n: {term})")
    except AstragalError:
        return
    if series.standing == "exact":
        values = [evaluate(f"({term})*q^(n^2)", {"n": n}) for n in range(36)]
        if all(agree(value, 0, 6) for value in values[-6:]):
            assert agree(series, sum(values), 5)


def test_an_assumed_series_says_so_everywhere(astragal, tmp_path):
    assert astragal("eval", f"{ASSUMED}[5]").out == "3 (assumed)\n"
    assert astragal("eval", f"1/(1 + {ASSUMED})").out.endswith("(assumed)\n")
    assert json.loads(astragal("series", ASSUMED, "--json").out)["standing"] == "assumed"
    for form in ("list", "bfile", "csv", "latex"):
        result = astragal("series", ASSUMED, "--format", form)
        assert "assumed" in result.out + result.err
    (tmp_path / "s.json").write_text(astragal("series", ASSUMED, "--json").out)
    assert read_sequence(tmp_path / "s.json").standing == "assumed"


def test_a_released_claim_about_an_assumed_series_passes_with_a_warning():
    (verdict,) = check([{"value": f"{ASSUMED}[5]", "equals": "3", "expect": "exact"}])
    assert (verdict.verdict, verdict.status) == ("agrees", 0)
    assert verdict.warning


@pytest.mark.parametrize(
    "exponent", [lambda n: (n - 10**9) ** 2, lambda n: (n - 10**9) ** 4, lambda m, n: m**2 + (n - 10**9) ** 4]
)
def test_an_exponent_that_falls_too_long_is_refused_at_once(exponent):
    with pytest.raises(LimitError, match=r"terms to add in a sum of series: (999|1,000),"):
        qsum(exponent)


def test_a_far_lowest_power_is_found_without_a_search():
    assert qsum(lambda n: (n - 4 * 10**6) ** 2)[:50] == theta3()[:50]
    assert qsum(lambda m, n: (m - 10**5) ** 2 + (n - m) ** 2)[:50] == (theta3() ** 2)[:50]
