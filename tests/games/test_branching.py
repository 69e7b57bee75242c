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
