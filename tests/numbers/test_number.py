import math
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

import flint
import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from twins import UNPROVED_ZERO, agrees, mpf

from astragal import DomainError, InputError, LimitError, Number, Undecided, evaluate, exp, inf, log, pi, sqrt
from astragal.numbers.graph import same

rationals = st.fractions(-1000, 1000, max_denominator=1000)


@given(rationals.filter(bool), st.integers(-40, 40), st.integers(1, 30), st.booleans())
def test_digits_match_decimal(x, power, n, truncate):
    x *= Fraction(10) ** power
    expected = Context(n, ROUND_DOWN if truncate else ROUND_HALF_EVEN).divide(x.numerator, x.denominator)
    printed = Decimal(Number(x).digits(n, truncate))
    assert printed == expected
    assert len(printed.as_tuple().digits) == n


@pytest.mark.parametrize(
    ("value", "n", "text"),
    [
        ("0.125", 2, "0.12"),
        ("0.375", 2, "0.38"),
        ("-9.995", 3, "-10.0"),
        (999, 2, "1.0e+3"),
        (0, 5, "0"),
        ("1e-7", 1, "1e-7"),
    ],
)
def test_ties_and_carries(value, n, text):
    assert Number(value).digits(n) == text


@given(rationals, rationals.filter(bool))
def test_exact_arithmetic_matches_fractions(a, b):
    x, y = Number(a), Number(b)
    results = [x + b, a - y, x * y, a / y, x // y, x % y, y**-3, -x, abs(x), round(x, 1)]
    assert [r.exact for r in results] == [a + b, a - b, a * b, a / b, a // b, a % b, b**-3, -a, abs(a), round(a, 1)]
    assert (x < b, x == a, hash(x), float(x), int(x), math.ceil(x)) == (
        a < b,
        True,
        hash(a),
        float(a),
        int(a),
        math.ceil(a),
    )


@given(rationals.filter(lambda x: x > 0), rationals.filter(bool), st.integers(1, 80))
def test_enclosures_match_mpmath(a, b, digits):
    x = (sqrt(a) + pi) ** (Number(b) / 100) / exp(b) + abs(log(a + 1))
    assert agrees(
        x,
        lambda: (mpmath.sqrt(mpf(a)) + mpmath.pi) ** (mpf(b) / 100) / mpmath.exp(mpf(b)) + mpmath.log(mpf(a + 1)),
        digits,
    )


@pytest.mark.parametrize(
    "value", [0.1, "1/10", "10%", "1e-1", Fraction(1, 10), Decimal("0.1"), sympy.Rational(1, 10), flint.fmpq(1, 10)]
)
def test_parameters(value):
    assert Number(value).exact == Fraction(1, 10)


@pytest.mark.parametrize(
    "value",
    [
        "",
        "abc",
        "1/2/3",
        "1/0",
        math.nan,
        None,
        [1],
        sympy.Symbol("x"),
        sympy.nan,
        sympy.zoo,
        sympy.Si(1) + sympy.erfi(1),
    ],
)
def test_not_numbers(value):
    with pytest.raises(InputError):
        Number(value)


def test_rational_roots_stay_exact():
    assert (sqrt("9/4").exact, (Number(8) ** Fraction(-2, 3)).exact, (Number(-1) ** 10**30).exact) == (1.5, 0.25, 1)
    assert (sqrt(2).standing, sqrt(2).exact) == ("enclosed", None)


def test_cancellation():
    assert ((pi + Number(1) / 10**500) - pi).digits(3) == "1.00e-500"
    assert ((pi + Number("1e-20000")) - pi).digits(3) == "1.00e-20000"
    assert (Number("0.125") + exp(-1000)).digits(2) == "0.13"


@pytest.mark.parametrize(
    "question",
    [
        lambda zero: zero.digits(5),
        lambda zero: (1 / zero).digits(5),
        lambda zero: ((1 / zero) ** 0).digits(5),
        lambda zero: (0 * (1 / zero)).places(5),
        lambda zero: 1 / zero == 1 / zero,
        lambda zero: zero == 0,
        lambda zero: zero >= 0,
        lambda zero: float(zero + exp(-(10**5))) + float(sqrt(zero)),
        lambda zero: (zero + 2).digits(5, truncate=True),
        lambda zero: (zero + 2.5).digits(1),
        lambda zero: math.floor(zero),
    ],
)
def test_undecided(question):
    with pytest.raises(Undecided, match="undecided"):
        question(evaluate(UNPROVED_ZERO))


def test_what_is_decided_near_zero():
    zero = sqrt(2) ** 2 - 2
    assert (zero.places(3), (zero + 2).digits(3), zero < 1e-300, sqrt(2) == sqrt(2), pi != 3) == (
        "0.000",
        "2.00",
        True,
        True,
        True,
    )


@pytest.mark.parametrize(
    "value",
    [
        lambda: sqrt(-1),
        lambda: sqrt(3 - pi),
        lambda: log(3 - pi),
        lambda: pi / 0,
        lambda: Number(0) ** -1,
        lambda: inf - inf,
        lambda: 0 * inf,
    ],
)
def test_domain(value):
    with pytest.raises(DomainError):
        value().digits()


def test_infinity():
    assert (inf + 1, -2 * inf, pi / inf, inf.exact, inf.standing, str(-inf)) == (
        math.inf,
        -inf,
        0,
        None,
        "exact",
        "-inf",
    )
    assert -inf < pi < inf


def test_extreme_magnitudes():
    assert agrees(exp(-(10**12)), lambda: mpmath.exp(-(10**12)))
    assert exp(-(10**12)).places(2) == "0.00"
    assert (1 + exp(-(10**12))).places(2) == "1.00"
    assert len(exp(20000).places(1)) == 8688


def test_giant_fractions_leave_pythons_limit_alone():
    limit, x = sys.get_int_max_str_digits(), Number(2) ** 20000 / Number(3) ** 20000
    assert Number(str(x)) == x
    assert x.exact == Fraction(2, 3) ** 20000
    assert len(x.latex()) > 15000
    assert sys.get_int_max_str_digits() == limit


@pytest.mark.parametrize(
    "work",
    [
        lambda: Number(9) ** 9**9,
        lambda: pi.digits(10**10),
        lambda: Number("1e99999999999"),
        lambda: exp(10**9).places(1),
        lambda: Number(2) ** 10**400,
    ],
)
def test_limits(work):
    with pytest.raises(LimitError):
        work()


def test_long_and_shared_graphs_evaluate_and_pickle():
    root, total, doubled = sqrt(2), Number(0), pi
    for _ in range(100_000):
        total += root
    for _ in range(200):
        doubled += doubled
    assert pickle.loads(pickle.dumps(total)).digits(12) == "141421.356237"
    assert agrees(pickle.loads(pickle.dumps(doubled)), lambda: mpmath.pi * 2**200)


def test_format_specs():
    assert (
        f"{pi:8.3f}|{pi:<+8.2e}|{pi:.1%}|{1000 * pi:,.1f}|{pi:.4}|{Number('1/3'):>5}"
        == "   3.142|+3.14e+0|314.2%|3,141.6|3.142|  1/3"
    )
    assert f"{pi:.40f}" == "3.1415926535897932384626433832795028841972"


def test_conversions():
    assert Number("1/3").to_sympy() == sympy.Rational(1, 3)
    assert Number("1/3").to_flint() == flint.fmpq(1, 3)
    assert abs(pi.to_sympy(50) - sympy.pi.evalf(60)) < 1e-49
    assert pi.to_flint(50).rel_accuracy_bits() > 166
    fine = pi.to_mpmath(50)
    with mpmath.workdps(60):
        assert abs(fine - mpmath.pi) < 1e-49
    assert Number("-1/3")._repr_latex_() == r"$-\frac{1}{3}$"


def test_threads_and_settings():
    before = flint.ctx.prec, flint.ctx.cap
    with ThreadPoolExecutor(4) as pool:
        printed = list(pool.map(lambda n: exp(sqrt(2)).digits(n), range(1, 300)))
    assert printed == [exp(sqrt(2)).digits(n) for n in range(1, 300)]
    assert (flint.ctx.prec, flint.ctx.cap) == before


@given(st.integers(-20, 20), st.integers(-20, 20))
def test_rounding_to_any_place(power, places):
    assert round(pi * Number(10) ** power, places).exact == round(
        Fraction(pi.digits(60)) * Fraction(10) ** power, places
    )


def test_layout_without_a_precision():
    assert f"{1000 * pi:+,}|{-pi:025}|{Number(1234):,}" == "+3,141.5926535897932385|-0003.1415926535897932385|1,234"


def test_the_two_infinities_are_not_built_alike():
    assert same(inf, Number(math.inf))
    assert not same(inf, -inf)
