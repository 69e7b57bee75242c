import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from twins import ROOT, UNPROVED_ZERO

from astragal import AstragalError, check, errata, evaluate
from astragal.numbers.printed import read_printed

ARTICLES = [ROOT / f"examples/{name}.toml" for name in ("countdown", "branching", "daleks", "battle")]


def verdict(**claim):
    return check([claim])[0]


@pytest.mark.parametrize(
    ("value", "stated", "expected"),
    [
        *(("0.456615", s, "rounded") for s in ["45.66%", r"45.66 \%", "45,66 %", ".4566", "$45{,}66\\,\\%$", "~0.5", "0.456 62"]),
        *(("0.5172079", s, "rounded") for s in ["0.517208…", "0.517208...", r"0.517208\ldots"]),
        *(("1234567890123", s, "rounded") for s in ["1.2×10^12", r"1.2 \times 10^{12}", "1.2·10¹²"]),
        *(("1234567890123", s, "rounded") for s in ["1 234 567 890 123", "1,234,567,890,123"]),
        ("-0.00251", "−2.5e-3", "rounded"), ("-2/3", "-0.66", "truncated"), ("2/3", "0.66", "truncated"),
        ("1/159.77", "1 in 160", "rounded"), ("0.52", "0.5", "rounded"), ("0.52", "0.50", "false"),
        ("1/8", "0.12", "rounded"), ("1/8", "0.13", "rounded"), ("0.66", "0.65", "false"), ("0.001", "-0.01", "false"),
        ("5.49199", "5.4918(2)", "rounded"), ("5.4921", "5.4918(2)", "false"), ("5.481", "5.49 ± 0.01", "rounded"),
        ("512/891", r"\frac{512}{891}", "exact"), ("512/891 + 1e-30", "512/891", "false"), ("inf", "3.0", "false"),
        ("sqrt(2)^2", "2.00", "rounded"), (f"{UNPROVED_ZERO} + 5/2", "3", "undecided"),
        ("1234", "1,234", "error"), ("1", "one", "error"),
        ("given('1.6449')", "1.6449", "rounded"), ("given('1.6449')", "1.644934", "undecided"), ("given('1.6449')", "1.7449", "false"),
    ],
)  # fmt: skip
def test_stated_digits(value, stated, expected):
    assert verdict(value=value, stated=stated).verdict == expected


def test_what_is_wrong_is_shown():
    wrong = verdict(value="Daleks(rho=Daleks.best_density()).survival()", stated="0.28116")
    assert (wrong.right, wrong.place, wrong.status) == ("0.2812697", "decimal place 4", 1)
    assert "use 'equals'" in verdict(value="pi", stated=3).detail
    assert "ambiguous" in verdict(value="1", stated="1,234").detail


@pytest.mark.parametrize(
    ("value", "stated", "expected"),
    [
        ("0.68975", "0.6897 ± 1e-4", "rounded"),
        ("0.6899", "0.6897 ± 1e-4", "false"),
        ("0.00006897", "0.6897 ± 1e-4", "false"),
        ("0.00006897", "(0.6897 ± 0.001)e-4", "rounded"),
        ("0.517208", "0.517,208", "rounded"),
        ("517.208", "0.517,208", "false"),
        ("7", "6.02 ± 0.003e23", "error"),
        ("5e7", "50000 ± 2 × 10^3", "error"),
        ("e", "0.(3)", "error"),
        ("2127/128", "2 127/128", "error"),
    ],
)
def test_errors_with_exponents_and_commas_after_the_point(value, stated, expected):
    assert verdict(value=value, stated=stated).verdict == expected


def test_rounded_digits_before_an_ellipsis_are_named():
    assert "ellipsis are rounded" in verdict(value="pi", stated="3.1416…").detail
    assert "ellipsis" not in verdict(value="pi", stated="3.14159…").detail


def test_a_numerical_value_owes_the_digits_that_are_asked_for():
    claim = {
        "value": "infinite_sum(lambda n: kronecker(1, n)*log(n)^3/n^2, 1)",
        "equals": "infinite_sum(lambda n: log(n)^3/n^2, 1)",
    }
    assert verdict(**claim, digits=90).verdict == "undecided"
    assert "digits only" in verdict(**claim).detail


def test_a_false_equation_shows_both_sides_their_difference_and_their_ratio():
    detail = verdict(value="zeta(2)", equals="pi^2/4").detail
    for part in ("1.645", "2.467", "-0.8225", "2/3"):
        assert part in detail


def test_errata_are_written_though_a_claim_has_an_error(astragal, tmp_path):
    (tmp_path / "c.toml").write_text('[[claim]]\nvalue = "pi"\nstated = "3.15"\n[[claim]]\nholds = "1 +"\n')
    assert astragal("check", tmp_path / "c.toml", "--errata", tmp_path / "errata.md").code == 2
    assert "3.15" in (tmp_path / "errata.md").read_text()


def test_a_number_without_digits_still_gets_a_verdict():
    assert verdict(value=evaluate(UNPROVED_ZERO), equals="0").verdict == "agrees"


def test_sampling():
    assert [verdict(value="Battle(5, 3).win()", stated=s, trials=10000).verdict for s in ("65%", "66%", "64%")] == [
        "sampling",
        "false",
        "rounded",
    ]
    assert [
        verdict(value="3.5", stated="3.52", trials=10000, **more).verdict for more in ({}, {"deviation": "1.7"})
    ] == ["error", "sampling"]


@pytest.mark.parametrize(
    ("claim", "expected", "words"),
    [
        ({"value": "1/3 + 1/6", "equals": "0.5"}, "exact", ""),
        ({"value": "zeta(2)", "equals": "pi^2/6"}, "exact", ""),
        ({"value": "multizeta(2, 1)", "equals": "zeta(3)"}, "agrees", "100 digits"),
        ({"value": "exp(pi*sqrt(163))", "equals": "262537412640768744"}, "false", "262537412640768743.9999999999992"),
        ({"value": "pi + 1e-200", "equals": "pi"}, "agrees", ""),
        ({"value": "pi + 1e-200", "equals": "pi", "digits": 250}, "false", "place 200"),
        ({"value": "sqrt(2)^2 - 2", "equals": "0"}, "exact", ""),
        ({"value": UNPROVED_ZERO, "equals": "0"}, "agrees", "100 places"),
        ({"value": "exp(-1000)", "equals": "0"}, "false", "e-435"),
        ({"value": "exp(-1000)", "equals": "exp(-1001)"}, "false", ""),
        (
            {"value": "given('1.6449')", "equals": "zeta(2)"},
            "agrees",
            "4 digits only, unproved; rests on a given value",
        ),
        ({"value": "given('1.6459')", "equals": "zeta(2)"}, "false", "given"),
        ({"holds": "infinite_sum(lambda k: lambertw(k)/k^2, 1) > 0"}, "agrees", "numerical"),
        ({"value": "1/(1 - q)", "equals": "1 + q + q^2 + 2*q^3"}, "false", "q^3 is 1, not 2"),
        ({"value": "1/(1 - q)", "equals": "1 + q + q^2", "order": 3}, "checked", "below q^3"),
        ({"value": "Series([1, 1])", "equals": "1/(1 - q)"}, "undecided", "known only"),
        ({"value": "(1 + q)^200", "equals": "(1 + q)^200 + q^150"}, "false", "q^150"),
        ({"value": "sin(x)^2 + cos(x)^2", "equals": "1", "symbols": ["x"]}, "exact", ""),
        ({"value": "sqrt(x^2)", "equals": "x", "symbols": "x"}, "false", "at x = -"),
        ({"value": "sqrt(x^2)", "equals": "x", "symbols": {"x": "positive"}}, "exact", ""),
        ({"value": "x + 1e-60", "equals": "x", "symbols": ["x"]}, "false", ""),
        ({"value": "x * Daleks(0.5).survival()", "equals": "x", "symbols": ["x"]}, "false", "at x = 1"),
        ({"value": "sqrt('x')", "equals": "x", "symbols": ["x"]}, "error", "not a number"),
        ({"holds": "n^2 < 50", "for": {"n": "range(20)"}}, "false", "at n = 8"),
        ({"holds": "n < 50", "for": {"n": "range(20)"}}, "checked", "20 cases"),
        ({"holds": "n < 50", "for": {"n": "range(0)"}}, "error", "no case"),
        ({"holds": "minimum(lambda x: exp(x) - x, -1, 2) > 0.99"}, "true", ""),
        ({"holds": "sqrt(2)^2 == 2"}, "true", ""),
        ({"holds": f"{UNPROVED_ZERO} == 0"}, "undecided", ""),
        ({"value": "(euler(1)/2) % 2", "equals": "theta3()"}, "error", "not invertible"),
        ({"holds": "exp(q) % 2 == 1 + q + q^7"}, "error", "not invertible"),
        (
            {
                "value": f"qsum(lambda n: n, lambda n: 1 if n < 20 or {UNPROVED_ZERO} == 0 else 3)",
                "equals": "1/(1 - q)",
            },
            "undecided",
            "",
        ),
        ({"value": "sqrt(66)", "equals": "8.1242", "digits": 5}, "false", ""),
        ({"value": "sqrt(66)", "equals": "8.124", "digits": 5}, "agrees", "5 digits"),
        ({"value": "11/2", "stated": r"1\frac{1}{2}"}, "error", "mixed number"),
        ({"value": "0.4566", "stated": "45.66% ± 0.01"}, "rounded", ""),
        ({"value": "2", "stated": "200 ± 1%"}, "error", "ambiguous"),
        ({"value": "1/100", "stated": "1 in 0", "trials": 10}, "error", "positive"),
        ({"holds": "b", "for": {"b": "[given('2.5') > 2]"}}, "checked", "rests on a given"),
        ({"holds": "3"}, "error", "true or false"),
        (
            {"value": "fit(harmonic, lambda n: [log(n), 1, 1/n, 1/n^2], range(20, 400, 20))[1]", "stated": "0.5772"},
            "agrees",
            "conjectured",
        ),
        ({"value": "1", "stated": "1.0", "digits": 5}, "error", "no meaning"),
        ({"value": "1", "staetd": "1.0"}, "error", "did you mean 'stated'"),
    ],
)
def test_equations_and_conditions(claim, expected, words):
    found = verdict(**claim)
    assert found.verdict == expected, found
    assert words in found.detail


@pytest.mark.parametrize(
    ("claims", "code"),
    [
        (["value = 0.52\nstated = 0.5"], 0), (["value = 0.52\nstated = 0.50"], 1), (['holds = "1 > 2"\nexpect = "false"'], 0),
        (['holds = "1 < 2"\nexpect = "false"'], 1), ([f'holds = "{UNPROVED_ZERO} == 0"'], 3),
        ([f'holds = "{UNPROVED_ZERO} == 0"', 'holds = "1 > 2"'], 1),
        (['holds = "1 +"', 'holds = "1 > 2"'], 2), (['manual = "history"'], 0), ([], 2),
    ],
)  # fmt: skip
def test_exit_codes(astragal, tmp_path, claims, code):
    (path := tmp_path / "c.toml").write_bytes(
        "".join(f"[[claim]]\n{c}\n" for c in claims).replace("\n", "\r\n").encode("utf-8-sig")
    )
    result = astragal("check", path, "--json")
    assert result.code == code
    assert len(json.loads(result.out)["claims"]) == max(len(claims), 1)


def test_a_definition_keeps_its_standing(tmp_path):
    define = '[define]\nok = "infinite_sum(lambda k: lambertw(k)/k^2, 1) > 0"\n"f(n)" = "ok"\n'
    (path := tmp_path / "c.toml").write_text(define + '[[claim]]\nholds = "ok"\n[[claim]]\nholds = "f(1)"\n' * 2)
    assert [v.verdict for v in check(path)] == ["agrees"] * 4


def test_the_audit(tmp_path, pdflatex):
    verdicts = [v for path in ARTICLES for v in check(path)]
    assert len(verdicts) > 140
    assert [v for v in verdicts if v.status] == []
    assert sum(v.verdict == "manual" for v in verdicts) <= 5
    table = errata(verdicts)
    assert table.markdown().split("\n\n")[1] in (ROOT / "docs/errata.md").read_text(), "run `make audit`"
    table.save(tmp_path / "errata.tex")
    assert "Overfull" not in pdflatex(tmp_path / "errata.tex")


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"0123456789.,%() e-+±×^{}…/~", "1 in ", "\\frac", "10"]), max_size=9).map("".join))
def test_only_our_errors_come_from_stated_values(text):
    try:
        read_printed(text)
    except AstragalError as error:
        assert "\n" not in str(error)
    else:
        assert verdict(value="pi", stated=text).verdict in ("false", "rounded", "truncated", "error")
