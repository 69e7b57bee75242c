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
    final, _ = twins.battle(attackers, defenders, **rules)
    game, expected = Battle(attackers, defenders, **rules), sum(p for (_, d), p in final.items() if d == 0)
    assert game.win().exact == game.grid()[attackers, defenders].exact == expected


@pytest.mark.parametrize(
    "arguments", [(-1, 2), (2.5, 2), (3, 2, 1, 0), (3, 2, 1, 3, 2, 6, "both"), (10**9, 10**9), (5, 5, 1, 99)]
)
def test_refusals(arguments):
    with pytest.raises(InputError):
        Battle(*arguments)
