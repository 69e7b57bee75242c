"""Findings and proofs, as the values of claims, cells and macros."""

import pytest

from astragal import Table, build, check, congruences, errata, euler, explore, guess_product, prove, sqrt
from astragal.claims.verdicts import Verdict
from astragal.numbers.standings import weakened


@pytest.fixture(scope="module")
def names():
    p = 1 / euler(1)
    found = explore(p, 60, max_step=5)
    return {
        "proved": found.congruences[0],
        "product": found.product,
        "guessed": congruences(p, 100)[0],
        "guessed_product": guess_product(p / 3, 50),
        "proof": prove((p % 5).dissect(5, 4), 0),
        "rough": weakened(sqrt(2), "numerical"),
    }


@pytest.mark.parametrize(
    ("claim", "verdict", "words"),
    [
        ({"holds": "proved"}, "true", "c(5n + 4) ≡ 0 mod 5 (proved by"),
        ({"holds": "proof"}, "true", "proved by Radu's lemma"),
        ({"holds": "guessed"}, "agrees", "rests on a conjectured value"),
        ({"holds": "proved if rough > 1 else False"}, "agrees", "rests on a numerical value"),
        ({"holds": "fit(lambda n: 1 + 1/n, lambda n: [1, 1/n], range(10, 20))[0]"}, "error", "'holds' must be"),
        ({"value": "proved", "equals": True}, "exact", ""),
        ({"value": "guessed", "equals": True}, "agrees", "conjectured"),
        ({"value": "proved", "equals": "'c(5n+4) ≡ 0 mod 5'"}, "exact", ""),
        ({"value": "proved", "equals": "'5 divides c(5n + 4)'"}, "undecided", "other words"),
        ({"value": "product", "equals": "1/euler(1)"}, "exact", ""),
        ({"value": "1/euler(2)", "equals": "product"}, "false", "q^1"),
        ({"value": "guessed_product", "equals": "1/euler(1)/3"}, "checked", "conjectured"),
        ({"value": "proved", "equals": "5"}, "error", "its parts: step, residue, modulus"),
        ({"value": "proved", "stated": "5"}, "error", "is no number"),
        ({"value": "Countdown(2, 4).has_limit", "equals": True}, "error", "cannot be compared"),
        ({"value": "1/3", "stated": "17/50", "trials": 50}, "sampling", "0.10 standard errors"),
        ({"value": "1/3", "stated": "0.5", "trials": 50, "deviation": -1}, "error", "negative"),
    ],
)
def test_claims(names, claim, verdict, words):
    (found,) = check([claim], names)
    assert (found.verdict, words in found.detail) == (verdict, True), found


@pytest.mark.filterwarnings("ignore:it may be too wide")
@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ({"value": "proof"}, "proved by Radu's lemma on Γ₀(5)"),
        ({"value": "proof if rough > 1 else None"}, "proved by Radu's lemma on Γ₀(5) †"),
        ({"value": "proved if rough > 1 else None"}, "c(5n + 4) ≡ 0 mod 5 †"),
        ({"value": "guessed_product['products'][0]['coefficient']"}, "1/3 ☆"),
        ({"value": "1/3", "error": "rough/100"}, "0.333(15) †"),
    ],
)
def test_a_cell_is_no_stronger_than_its_parts(names, column, cell):
    assert f"| {cell} |" in Table(names, columns=[{"header": "x", **column}]).markdown()


def test_a_proof_in_a_macro(names, tmp_path, pdflatex):
    (tmp_path / "s.toml").write_text('[[macro]]\nname = "why"\nvalue = "proof"')
    build(tmp_path / "s.toml", tmp_path, names=names)
    assert r"\newcommand{\why}{proved by Radu's lemma on " in (tmp_path / "macros.tex").read_text()
    pdflatex(tmp_path / "macros.tex", body=r"\why")


def test_a_verdict_shows_itself_as_its_line():
    verdicts = check([{"name": "pi", "value": "pi", "stated": "3.15", "expect": "false"}])
    assert repr(verdicts) == "[false     pi: the value is 3.1416; first wrong: decimal place 2 [as expected]]"


def test_the_errata_do_not_vouch_for_what_was_not_judged():
    assert "some were not judged" in errata([Verdict("a", "skipped", 0)]).csv()
    assert "No claim is wrong." in errata([Verdict("a", "exact", 0)]).csv()
