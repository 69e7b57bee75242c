from fractions import Fraction

import pytest
import twins
from hypothesis import given, settings
from hypothesis import strategies as st

from astragal import Battle, InputError

rules = st.fixed_dictionaries(
    {
        "stay_behind": st.integers(0, 2),
        "attack_dice": st.integers(1, 4),
        "defend_dice": st.integers(1, 3),
        "attack_sides": st.integers(1, 4),
        "defend_sides": st.integers(1, 4),
        "ties": st.sampled_from(["attacker", "defender"]),
        "attack_bonus": st.sampled_from([0, 0, 1, 5]),
        "defend_bonus": st.sampled_from([0, 0, 2]),
    }
)


def test_known_battles():
    chances = [str(Battle(*armies).win()) for armies in [(2, 1), (3, 1), (3, 2), (5, 3)]]
    assert chances == ["5/12", "1955/2592", "235/648", "402241935565/626913312768"]
    assert Battle(11, 11).win() < Fraction(1, 2) < Battle(12, 12).win()
    assert f"{Battle(100, 100).win():.1%}" == "80.8%"


@settings(max_examples=150)
@given(st.integers(0, 16), st.integers(0, 16), rules)
def test_win_matches_the_twin(attackers, defenders, rules):
    final, rounds = twins.battle(attackers, defenders, **rules)
    game, expected = Battle(attackers, defenders, **rules), sum(p for (_, d), p in final.items() if d == 0)
    assert game.win().exact == game.grid()[attackers, defenders].exact == expected
    assert dict(game.survivors()) == final
    assert game.mean_rounds() == rounds
    assert game.mean_losses() == tuple(
        sum((n - state[i]) * p for state, p in final.items()) for i, n in enumerate((attackers, defenders))
    )
    assert abs(game.simulate(10**9).value - expected) < 1e-4


@pytest.mark.parametrize(
    "arguments", [(-1, 2), (2.5, 2), (3, 2, 1, 0), (3, 2, 1, 3, 2, 6, "both"), (10**9, 10**9), (5, 5, 1, 99)]
)
def test_refusals(arguments):
    with pytest.raises(InputError):
        Battle(*arguments)


def test_one_round_and_break_even():
    assert [7776 * chance for chance in Battle(4, 2).round().values()] == [2890, 2611, 2275]
    assert Battle(1, 1).break_even() == Fraction(2387, 2797)


def test_many_dice_agree_with_rolling_them():
    game = Battle(20, 15, attack_dice=8, defend_dice=6, attack_sides=20, defend_sides=18, defend_bonus=2)
    assert abs(game.simulate(50_000).distance(game.win())) < 4


@given(st.integers(1, 8), st.sampled_from(["1/10", "1/2", "0.99"]), st.integers(1, 4), st.integers(1, 3))
def test_fewest_attackers(defenders, chance, attack_dice, defend_dice):
    rules = {"attack_dice": attack_dice, "defend_dice": defend_dice}
    needed = Battle(0, defenders, **rules).attackers_needed(chance)
    assert [Battle(a, defenders, **rules).win() >= Fraction(chance) for a in range(needed + 1)] == [False] * needed + [
        True
    ]


def test_a_close_call_is_decided_exactly():
    assert Battle(0, 3).attackers_needed(Battle(5, 3).win()) == 5
    assert Battle(0, 3).attackers_needed(Battle(5, 3).win() + Fraction(1, 10**60)) == 6
    with pytest.raises(InputError, match="no army is sure"):
        Battle(0, 3).attackers_needed(1)


def test_large_unequal_armies():
    assert Battle(150, 170).win() == Battle(150, 170).grid()[150, 170]
