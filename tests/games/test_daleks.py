from fractions import Fraction

import mpmath
import pytest
import twins
from flint import fmpz_poly
from hypothesis import given
from hypothesis import strategies as st
from twins import agrees, mpf

from astragal import Daleks, DomainError, InputError, derivative, pi

densities = st.fractions(Fraction(1, 20), Fraction(99, 100), max_denominator=100)


def limit(q):
    return twins.daleks_recurrence(q, int(mpmath.mp.dps * 1.2 / -mpmath.log10(q)) // 2 + 5)


@given(densities, st.integers(0, 3))
def test_finite_depth_matches_the_literal_game(rho, depth):
    chance = sum(count * rho**k * (1 - rho) ** (depth**2 - k) for k, count in twins.winning_boards(depth).items())
    assert Daleks(rho).survival(depth).exact == chance


@given(densities, st.integers(1, 12))
def test_the_two_sided_enclosure(rho, n):
    game, q = Daleks(rho), 1 - rho
    assert game.survival(n).exact == twins.daleks_recurrence(q, n)
    assert game.survival(n) - game.saved(n) == q ** (2 * n - 1) * game.survival(n - 1)
    assert game.saved(n) < game.survival() < game.survival(n)


@given(densities, st.integers(1, 80))
def test_closed_form_matches_the_recurrence(rho, digits):
    assert agrees(Daleks(rho).survival(), lambda: limit(mpf(1 - rho)), digits)


@pytest.mark.parametrize("rho", ["1/4", "1/2", "99/100"])
def test_derivatives_match_mpmath(rho):
    second = derivative(lambda x: derivative(lambda y: Daleks(y).survival(), x), rho)
    assert agrees(second, lambda: mpmath.diff(lambda x: limit(1 - x), mpf(rho), 2), 15)


def test_enclosed_densities_and_great_depths():
    assert agrees(Daleks(1 / pi).survival(depth=30), lambda: twins.daleks_recurrence(1 - 1 / mpmath.pi, 30))
    assert Daleks("1/2").saved(10**12).digits(50) == Daleks(q=0.5).survival().digits(50)


def test_reference_values():
    best, worst = Daleks.best_density(), Daleks.worst_sonic_density()
    values = best, Daleks(best).survival(), worst, Daleks(worst).sonic()
    assert [x.digits(40, truncate=True) for x in values] == [
        "0.5172079020878633178035145348530640463491",
        "0.2812697244535233396427191177924455600574",
        "0.1270244481179201699311212835195273640282",
        "0.5988585267125525355748560056925223066023",
    ]
    assert (1 / Daleks(best).plane()).places(2, truncate=True) == "159.77"
    assert Daleks("1e-4").survival().digits(26, truncate=True) == "0.00019724106413372398768817677"


@pytest.mark.parametrize("n", [1, 2, 3, 7, 31, 300])
def test_coefficients_match_the_recurrence(n):
    from astragal.games.daleks.expansion import limit_terms

    assert limit_terms(n, 0) == twins.daleks_recurrence(fmpz_poly([0, 1]), n // 2 + 1).truncate(n)


def test_reference_coefficients():
    assert (Daleks.series()[100], Daleks.series()[1000]) == (-1004271, 41089849261451696758970)


def test_the_ends():
    empty, full = Daleks(0), Daleks(1)
    assert [empty.survival(), empty.survival(10**9), empty.saved(9), empty.tardis(), empty.sonic(), empty.plane()] == [
        1,
        1,
        0,
        1,
        1,
        1,
    ]
    assert [full.survival(), full.survival(0), full.saved(9), full.tardis()] == [0, 1, 0, 0]
    for refused in (full.conditional, full.sonic, lambda: Daleks(1.5), lambda: Daleks(q=-pi)):
        with pytest.raises(DomainError):
            refused()
    with pytest.raises(InputError):
        Daleks(rho=0.5, q=0.5)
