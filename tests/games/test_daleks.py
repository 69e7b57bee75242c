from fractions import Fraction
from functools import cache
from itertools import combinations

import mpmath
import pytest
import sympy
import twins
from flint import fmpz_poly
from hypothesis import given
from hypothesis import strategies as st
from twins import agrees, mpf

from astragal import Daleks, DaleksBoard, DomainError, InputError, Undecided, derivative, log, pi, q, sqrt

Q = sympy.Symbol("q", positive=True)
formulas = cache(Daleks.formula)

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
    from astragal.games.daleks.expansion import LIMIT

    assert LIMIT.terms(n, 0) == twins.daleks_recurrence(fmpz_poly([0, 1]), n // 2 + 1).truncate(n)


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


@pytest.mark.parametrize("depth", range(5))
def test_all_boards_agree_with_the_polynomial(depth):
    cells = [(x, y) for x in range(1, depth + 1) for y in range(1 - x, x)]
    counts = [sum(DaleksBoard(board).survives() for board in combinations(cells, k)) for k in range(len(cells) + 1)]
    polynomial = sum(count * (1 - q) ** k * q ** (len(cells) - k) for k, count in enumerate(counts))
    assert polynomial == Daleks.series("survival", depth)
    assert sum(counts) == [1, 1, 5, 147, 18509][depth]
    assert sympy.Poly(Daleks.formula("w", depth), Q).all_coeffs()[::-1] == polynomial[: depth**2 + 1]


@given(st.sets(st.tuples(st.integers(-6, 6), st.integers(-6, 6)).filter(any), max_size=25))
def test_boards_anywhere_in_the_plane(cells):
    assert DaleksBoard(cells).survives() == twins.doctor_survives(cells)


def test_occludation():
    assert all(len(DaleksBoard.occludation(x, y)) == x * x - y * y - 1 for x in range(1, 9) for y in range(1 - x, x))


@given(densities, st.sampled_from([1, 4]))
def test_derived_formulas_match_the_numbers(rho, quadrants):
    game, prefix = Daleks(rho), "plane_" * (quadrants == 4)
    for name, value in {prefix + "tardis": game.tardis(quadrants), prefix + "sonic": game.sonic(quadrants)}.items():
        formula = formulas(name)
        values = {s: game.q.to_sympy() if s == Q else game.survival().to_sympy(40) for s in formula.free_symbols}
        assert float(formula.subs(values)) == pytest.approx(float(value), rel=1e-14)


def test_general_formulas():
    w, game = sympy.IndexedBase("w"), Daleks("1/3")
    known = {w[d]: game.survival(d).to_sympy() for d in range(7)} | {Q: sympy.Rational(2, 3)}

    def value(formula, **indices):
        return formula.subs({s: indices[s.name] for s in formula.free_symbols if str(s) in indices}).doit().subs(known)

    assert value(Daleks.formula("recurrence"), d=4) is sympy.true
    assert value(Daleks.formula("t"), d=5) == game.saved(5).to_sympy()
    assert (
        value(Daleks.formula("s"), n=5) == value(Daleks.formula("s", 5)) == (game.saved(5) - game.saved(4)).to_sympy()
    )
    for name, number in {"w": game.survival(), "lower_bound": game.lower_bound()}.items():
        assert float(value(Daleks.formula(name).subs(sympy.oo, 12))) == pytest.approx(float(number), rel=1e-14)
    assert Daleks.formula("tardis_small_density").limit(sympy.Symbol("rho", positive=True), 0) == sympy.Rational(2, 3)


@pytest.mark.parametrize("name", ["survival", "conditional", "tardis", "sonic", "plane", "lower_bound"])
def test_each_series_sums_to_its_number(name):
    total = sum(c * Fraction(1, 10) ** n for n, c in enumerate(Daleks.series(name)[:80]))
    assert abs(getattr(Daleks(q="1/10"), name)() - total) < 1e-50


def test_series_of_finite_depth():
    assert (Daleks.series("survival", 40) - Daleks.series("saved", 40))[:200] == (
        q**79 * Daleks.series("survival", 39)
    )[:200]
    assert Daleks.series("saved", 10**9)[:50] == Daleks.series()[:50]


@pytest.mark.parametrize("rho", ["1e-6", "1e-3", "0.3", 1 - Fraction(1, 10**30)])
def test_the_proved_bounds_hold_at_any_density(rho):
    game = Daleks(rho)
    rho, w = game.rho, game.survival()
    assert game.lower_bound() < w < min(2 * rho, game.q)
    assert game.tardis() < Daleks.tardis_supremum() == Fraction(2, 3)
    assert w / rho > 2 - 3 * sqrt(pi * rho) / (2 * game.q) - 6 * rho * log(1 / rho)
    step = rho * game.q / 10**30
    assert game.slope().digits(15) == ((Daleks(rho + step).survival() - w) / step).digits(15)


def test_sonic_crossings():
    assert [x.places(13, truncate=True) for x in Daleks.sonic_crossings()] == ["0.0992204822560", "0.1572248713761"]
    assert Daleks.sonic_crossings("1/2") == ()
    with pytest.raises(Undecided):
        Daleks.sonic_crossings("0.65")


def test_fits():
    terms, growth = Daleks.small_density_terms(), Daleks.coefficient_growth()
    assert terms["tau"].digits(12) == "2.00000000000"
    assert terms["tau^2*log(tau)"].digits(6) == "1.50000"
    second = terms["tau^(3/2)"].digits()
    assert len(second) > 10
    assert second == (-3 * sqrt(pi) / 2).digits(len(second) - 2)
    assert (growth["rate"].digits(4), growth["power"].digits(2), growth["rate"].standing) == (
        "1.847",
        "-0.75",
        "conjectured",
    )


@given(densities, st.integers(0, 6))
def test_simulation(rho, depth):
    estimate = Daleks(rho).simulate(3000, depth, seed=depth)
    assert abs(estimate.value - float(Daleks(rho).survival(depth))) < 0.04
    assert sum(estimate.histogram.values()) == 3000
