from collections import Counter
from fractions import Fraction

import mpmath
import pytest
import twins
from hypothesis import assume, given
from hypothesis import strategies as st
from twins import agrees

from astragal import Branching, InputError, inf, pi, sqrt

GRIME = [0, 0, 0, 0, 2, 3]
dice = st.lists(st.sampled_from([0, 0, 0, 1, 2, 3]), min_size=1, max_size=7)


def longer(faces, start):
    """Yield P(T > 0), P(T > 1), … in mpmath."""
    s = mpmath.mpf(0)
    while True:
        yield 1 - s**start
        s = sum(s**face for face in faces) / len(faces)


def direct_sum(faces, start, weight=lambda n: 1):
    total = 0
    for n, chance in enumerate(longer(faces, start)):
        total += weight(n) * chance
        if chance < mpmath.mpf(10) ** (25 - mpmath.mp.dps):
            return total


def test_known_means():
    means = [Branching(GRIME, start=k).mean_length().digits(25) for k in (1, 5)]
    assert means == ["2.223075442818030662139811", "5.491819391899690218925192"]


@given(dice, st.sampled_from([1, 2, 7, 1000, 10**6]), st.integers(5, 60))
def test_mean_matches_the_direct_sum(faces, start, digits):
    assume(sum(faces) < len(faces))
    assert agrees(Branching(faces, start).mean_length(), lambda: direct_sum(faces, start), digits)


@given(dice, st.integers(0, 4), st.integers(1, 5))
def test_short_games_are_exact(faces, start, n):
    game, ended = Branching(faces, start), twins.branching_ended(faces, start, n)
    assert game.p_longer(n).exact == 1 - ended
    assert game.p_length(n).exact == ended - twins.branching_ended(faces, start, n - 1)


@given(dice, st.sampled_from([1, 3, 500]), st.integers(20, 60))
def test_long_games_match_mpmath(faces, start, n):
    assume(0 in faces and any(faces))
    with mpmath.workdps(1500):
        before, after = [chance for chance, _ in zip(longer(faces, start), range(n + 1))][-2:]
        difference = before - after
    assert agrees(Branching(faces, start).p_longer(n), lambda: after)
    assert agrees(Branching(faces, start).p_length(n), lambda: difference)


def test_extinction_is_the_least_root():
    assert Branching([0, 2, 2], 2).extinction().exact == Fraction(1, 4)
    assert Branching([0, 3]).extinction().digits(50) == ((sqrt(5) - 1) / 2).digits(50)
    assert [Branching(faces).extinction() for faces in ([0, 2], [1], [1, 2], GRIME)] == [1, 0, 0, 1]


def test_degenerate_games():
    assert [Branching(faces).mean_length() for faces in ([0], [1], [0, 2], [0, 3], [0, 1])] == [1, inf, inf, inf, 2]
    nothing = Branching([5], start=0)
    assert (nothing.mean_length(), nothing.extinction(), nothing.p_length(0), nothing.p_longer(0)) == (0, 1, 1, 0)


def test_weights():
    assert Branching({0: 4, 2: 1, 3: "1", 9: 0}).mean_length().digits() == Branching(GRIME).mean_length().digits()
    assert Branching({0: pi, 1: 1}).mean_length().digits() == (1 + 1 / pi).digits()
    for faces in ([], [-1], [0.5], "002", 3, {0: -1, 1: 2}, {0: 0}, [10**9]):
        with pytest.raises(InputError):
            Branching(faces)


@given(dice, st.sampled_from([1, 4, 10**6]))
def test_variance_mode_and_quantiles(faces, start):
    assume(0 < sum(faces) < len(faces))
    game = Branching(faces, start)
    assert agrees(
        game.length_variance(),
        lambda: direct_sum(faces, start, lambda n: 2 * n + 1) - direct_sum(faces, start) ** 2,
        20,
    )
    with mpmath.workdps(50):
        tail = [chance for chance, _ in zip(longer(faces, start), range(300))]
        chances = {n: tail[n - 1] - tail[n] for n in range(1, 300)}
    assert max(chances, key=chances.get) in game.length_mode()
    assert game.length_quantile("0.9001") == next(n for n, chance in enumerate(tail) if chance <= 0.0999)


def test_a_mean_near_one():
    assert agrees(Branching({0: 1001, 2: 999}).mean_length(), near_critical, 12)


def near_critical():
    u, total = 1.0, 0.0
    while u > 1e-20:
        total, u = total + u, 0.4995 * u * (2 - u)
    return total


def test_the_tail_and_the_longest_game():
    game = Branching(GRIME, 5)
    assert (game.tail_constant() / 5).digits(11) == "0.14659852675"
    assert game.length_mode() == (2,)
    assert (game.p_longer(1000) / Fraction(5, 6) ** 1000).digits(50) == game.tail_constant().digits(50)
    assert game.longest_of(3).p_longer(4) == 1 - (1 - game.p_longer(4)) ** 3


@given(dice, st.integers(0, 3), st.integers(0, 3))
def test_numbers_of_dice_match_listing_the_rolls(faces, start, rolls):
    law = Counter({(start, start): Fraction(1)})  # (dice to roll, dice so far)
    for _ in range(rolls):
        after = Counter()
        for (count, so_far), chance in law.items():
            totals = Counter({0: chance})
            for _ in range(count):
                totals = sum(
                    (Counter({t + face: p / len(faces) for t, p in totals.items()}) for face in faces), Counter()
                )
            after.update({(total, so_far + total): p for total, p in totals.items()})
        law = after
    game, counts = Branching(faces, start), sum((Counter({count: p}) for (count, _), p in law.items()), Counter())
    assert dict(game.dice_at(rolls)) == counts
    assert game.mean_dice(rolls) == game.dice_at(rolls).mean()
    assert game.p_total(rolls).exact == law[0, rolls]


def test_the_total():
    game = Branching([0, 0, 0, 0, 1, 2], 2)
    assert float(sum(t * game.p_total(t) for t in range(400))) == pytest.approx(float(game.mean_total()))
    assert float(sum((t - 4) ** 2 * game.p_total(t) for t in range(400))) == pytest.approx(float(game.total_variance()))


def test_supercritical_dice():
    game = Branching([0, 3], 2)
    assert game.extinction_polynomial() == [-1, 1, 1]
    assert game.length_quantile("1/2") == inf
    assert (game.given_it_ends().p_length(3) * game.extinction()).digits(30) == game.p_length(3).digits(30)
    assert Branching([0, 2, 2]).given_it_ends().mean_length().digits() == Branching([0, 0, 2]).mean_length().digits()


def test_simulation():
    game = Branching(GRIME, 5)
    estimate = game.simulate(1.2e12, seed=3)
    assert estimate == game.simulate(1.2e12, seed=3)
    assert abs(estimate.distance(game.mean_length())) < 4
    assert abs(Branching(GRIME, 10**6).simulate(2000).distance(Branching(GRIME, 10**6).mean_length())) < 4
    covered = sum((e := game.simulate(2000, seed)).lower < game.mean_length() < e.upper for seed in range(300))
    assert 273 <= covered <= 295


def test_games_that_may_not_end_get_no_interval():
    estimate = Branching([0, 3]).simulate(10**6)
    assert estimate.lower is None
    assert estimate.unfinished / 10**6 == pytest.approx(0.382, abs=0.003)
    assert Branching([0, 2]).simulate(200, seed=1).lower is None
    assert Branching([1]).simulate(5, max_rolls=50).unfinished == 5
