from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from astragal import AstragalError, InputError, LimitError, evaluate


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1 + 0.2 == 3/10", True),
        ("-2^2 + 2^3^2 * 2", 1020),
        ("2^-1", Fraction(1, 2)),
        ("1e-400 * 10^400", 1),
        ("1_000 // 7 % 5", 2),
        ("3 × 2 − 1 ≤ π", False),
        ("1 < 2 < 2", False),
        ("1 if 0 else (2 and 3)", 3),
        ("(lambda pi, q: pi * q)(2, 3)", 6),
        ("sum(a * b for a in range(4) for b in range(a) if b != 1)", 6),
        ("prod(1 - 1/k for k in range(2, 11))", Fraction(1, 10)),
        ("max(Countdown(*d).limit() for d in combinations(range(2, 5), 2))", Fraction(3, 4)),
        ("[a - b for a, b in zip([5, 7], (1, 2))][-1]", 5),
        ("len([0] * 4 + [2, 3])", 6),
        ("4 in Countdown(4, 6).best(1)", True),
        ("Battle(2, 1, ties='attacker').win().exact", Fraction(7, 12)),
        ("{1: 'a^b'}[2/2]", "a^b"),
        ("(1/(1 - q)^2)[2:4]", [3, 4]),
        ("max(sqrt(2)^2, 2, 1).digits(3)", "2.00"),
        ("1" * 5000 + " % 7", 4),
        ("+".join("1" * 1000), 1000),
        ("  1 +\n 2", 3),
    ],
    ids=lambda text: str(text)[:30],
)
def test_values(text, value):
    assert evaluate(text) == value


@pytest.mark.parametrize(
    "text",
    [
        *("__import__('os')", "().__class__", "pi._cached", "open('x')", "eval('1')", "'{0}'.format(1)", "f'{1}'"),
        *("symbol.subs('a', 1)", "symbol + '1'", "Number.mro()", "(x for x in [1]).gi_frame", "(a := 1)", "'a' * 3"),
        *("1j", "0x10", "1 # 2", "", "1 +", "2pi", "1 << 2", "lambda *a: 1", "range(1/2)", "[1][2]", "-[1]", "sum(3)"),
        *("Battle(2, 1).win > 0", "Battle(2, 1).win == 0", "sqrt()", "min([])"),
    ],
)
def test_refusals(text):
    with pytest.raises(InputError) as caught:
        evaluate(text, {"symbol": sympy.Symbol("x")})
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9",
        "range(10^12)",
        "[0] * 10^12",
        "combinations(range(60), 30)",
        "-" * 500 + "1",
        "1+" * 10**5 + "1",
        "(lambda f: f(f))(lambda f: f(f))",
    ],
    ids=lambda text: text[:30],
)
def test_limits(text):
    with pytest.raises(LimitError):
        evaluate(text)


def test_messages_name_the_place():
    with pytest.raises(InputError, match=r"in 'ρ\^2/\(1-1\)': division by zero"):
        evaluate("5 + sqrt(ρ^2/(1-1))", {"ρ": 1})
    with pytest.raises(InputError, match="did you mean 'survival'"):
        evaluate("Daleks(rho=0.5).survivl()")


TOKENS = "0 1 2.5 q pi inf x ( ) ( ) [ ] , : + - * / ^ % < == . ' if else for in lambda sqrt sum range max".split()


@settings(max_examples=500)
@given(st.lists(st.sampled_from(TOKENS), max_size=9).map(" ".join) | st.text(max_size=8))
def test_only_our_errors_come_out(text):
    try:
        repr(evaluate(text))
    except AstragalError as error:
        assert str(error)


@pytest.mark.parametrize("question", ["all(congruences(1/euler(1), 300, 5))", "not guess_product(1/euler(1), 50)"])
def test_the_truth_of_a_finding_is_conjectured(question, astragal):
    assert astragal("eval", question).out.endswith("(conjectured)\n")


def test_two_dice_need_a_counter():
    rolls = "for a in range(1, 7) for b in range(1, 7)"
    assert evaluate(f"Counter(a + b {rolls})[7]") == 6
    with pytest.warns(UserWarning, match="repeated key"):
        assert evaluate(f"{{a + b: 1 {rolls}}}[7]") == 1


def test_a_search_can_be_asked_whether_it_found_anything():
    assert evaluate("guess_product(euler(1), 50) is None") is False


def test_an_enclosed_game_prints_the_digits_that_a_given_weight_allows(astragal):
    game = "Game(0, lambda s: {1: 1, 2: given('0.500')} if s == 0 else None, exact=False)"
    assert astragal("eval", f"{game}.probability(lambda s: s == 1)").out == "0.67 (given)\n"


def test_a_congruence_does_not_depend_on_how_the_series_is_written():
    for series in ("q^(3/2)/f1", "q^(1/2)*(1 + q/f1) - q^(1/2)"):
        assert list(map(str, evaluate(f"congruences({series}, 300, 5)"))) == ["c(5n + 4) ≡ 0 mod 5"]
