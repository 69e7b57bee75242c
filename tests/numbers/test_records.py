from fractions import Fraction
from math import comb

import pytest

from astragal import Distribution, InputError, Number, Undecided, fit, given, log, pi, sqrt
from astragal.numbers.records import estimated_chance


@pytest.mark.parametrize("n", [1, 2, 7, 40, 300])
def test_the_interval_of_a_chance_covers_as_often_as_it_says(n):
    intervals = [estimated_chance(k, n, 0, {}) for k in range(n + 1)]
    for p in [i / 211 for i in range(212)] + [1e-9, *(e.upper + 1e-12 for e in intervals if e.upper < 1)]:
        assert (
            sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k, e in enumerate(intervals) if e.lower <= p <= e.upper)
            >= 0.95
        )


def test_no_wins_in_many_games():
    estimate = estimated_chance(0, 10**12, 0, {})
    assert estimate.lower == 0
    assert 3.68e-12 < estimate.upper < 5e-12
    with pytest.raises(TypeError):
        estimate + 1


def test_a_fit_shows_only_right_digits():
    def harmonic(n):
        return sum(Fraction(1, k) for k in range(1, n + 1))

    for points in (range(20, 400, 20), range(300, 310), [2**k for k in range(3, 11)]):
        slope, gamma, *_ = fit(harmonic, lambda n: [log(n), 1, Number(1) / n, Number(1) / n**2], points)
        shown = gamma.digits()
        assert 4 < len(shown) < 19
        assert shown == Number("0.57721566490153286061").digits(len(shown) - 2)
        assert slope.standing == "conjectured"
        assert float(slope) == 1


def test_a_wrong_basis_gives_no_digits():
    (coefficient,) = fit(sqrt, [log], range(10, 1000, 30))
    assert coefficient.statement == "no stable digits"
    with pytest.raises(Undecided):
        fit(sqrt, [log, log], range(10, 20))


def test_given_numbers_are_never_padded():
    x = given("1.6449")
    assert (x.digits(), x.digits(3), f"{x:.8f}", (x + pi).digits(), (x + pi).standing) == (
        "1.6449",
        "1.64",
        "1.6449",
        "4.79",
        "given",
    )
    assert x < 1.645
    assert given("5.4918(2)").digits() == "5.4918"
    assert given(0.1 + 0.2).digits(30) == "0.30000000000000"
    for undecided in (lambda: x == given("1.6449"), lambda: x < pi**2 / 6, lambda: (x - 1.6449).digits()):
        with pytest.raises(Undecided):
            undecided()


def test_distributions():
    law = Distribution({1: "1/4", 2: 0.25, 5: "1/2", 9: 0})
    assert (list(law), law[9], law.mode(), law.variance(), law.quantile(1)) == ([1, 2, 5], 0, (5,), Fraction(51, 16), 5)
    assert law.map(lambda x: x % 2)[1] == law.probability(lambda x: x != 2) == Fraction(3, 4)
    with pytest.raises(InputError):
        Distribution({1: -1, 2: 2})
