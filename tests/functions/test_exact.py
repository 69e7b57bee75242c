"""Exact comparisons: the bound on an algebraic number's size against minimal polynomials, and the normal form against balls."""

from fractions import Fraction
from math import floor

import pytest
import sympy
from flint import fmpq, fmpq_poly, fmpz_poly
from hypothesis import assume, given
from hypothesis import strategies as st
from twins import UNPROVED_ZERO

import astragal
from astragal import AstragalError, I, InputError, LimitError, Number, check, evaluate, minimal_polynomial, pi
from astragal.base.scope import working
from astragal.functions.identities import algebraic, conjugates
from astragal.functions.identities.conjugates import X
from astragal.functions.identities.values import INVERSES, VALUES
from astragal.numbers.graph import ball_at
from astragal.numbers.number import node
from astragal.numbers.operation import operation_named

EQUAL = {
    "sqrt(2)^2": "2",
    "(2^(1/3) - 1)^(1/3)": "(1/9)^(1/3) - (2/9)^(1/3) + (4/9)^(1/3)",
    "tan(3*pi/11) + 4*sin(2*pi/11)": "sqrt(11)",
    "sqrt(5 + 2*sqrt(6))": "sqrt(2) + sqrt(3)",
    "16*cos(2*pi/17)": "sqrt(17) - 1 + sqrt(34 - 2*sqrt(17)) + "
    "2*sqrt(17 + 3*sqrt(17) - sqrt(34 - 2*sqrt(17)) - 2*sqrt(34 + 2*sqrt(17)))",
    "sum(exp(2*pi*I*k^2/23) for k in range(23))": "I*sqrt(23)",
    "prod(2*sin(k*pi/30) for k in range(1, 30))": "30",
    "(2 + 11*I)^(1/3) + (2 - 11*I)^(1/3)": "4",
    "roots(lambda x: x^2 - x - 1, 1, 2)[0]": "golden_ratio",
    "roots(lambda x: x^3 - x - 1, 1, 2)[0]^5": "roots(lambda x: x^3 - x - 1, 1, 2)[0]^4 + 1",
    "klein_j((1 + sqrt(163)*I)/2)": "-640320^3",
    "klein_j(sqrt(5)*I)": "632000 + 282880*sqrt(5)",
    "zeta(2)": "pi^2/6",
    "zeta(2)*zeta(4)": "7*zeta(6)/4",
    "(pi + catalan)^2": "pi^2 + 2*pi*catalan + catalan^2",
    "(pi + sqrt(2))*(pi - sqrt(2))": "6*zeta(2) - 2",
    "4*atan(1/5) - atan(1/239)": "pi/4",
    "log(3 + 2*sqrt(2))": "2*asinh(1)",
    "abs(pi - 3) + max(pi, e) + sqrt(log(1/2)^2)": "2*pi - 3 + log(2)",
    "pi*exp(5*pi*I/4)^(2/3)": "-I*pi",
    "atanh(I) + asinh(I) + acosh(-1 + 0*I)": "7*pi*I/4",
    "sum(kronecker(k, 163)*exp(2*pi*I*k/163) for k in range(163))": "I*sqrt(163)",
    "floor((1 + sqrt(2))^60) + 1": "(1 + sqrt(2))^60 + (1 - sqrt(2))^60",
    "dirichlet_l(1, -3)": "pi/sqrt(27)",
}


def verdict(value, equals):
    return check([{"value": value, "equals": equals}])[0].verdict


@pytest.mark.parametrize(("left", "right"), EQUAL.items())
def test_equal_numbers_and_their_near_misses(left, right):
    assert verdict(left, right) == "exact"
    assert verdict(left, f"{right} + 1e-150") in ("false", "agrees")
    assert evaluate(f"{left} != {right} + 1e-150")


@pytest.mark.parametrize(
    ("left", "right"),
    {
        "(1 + sqrt(2))^400": "(1 + sqrt(2))^400 + (1 - sqrt(2))^400",
        "sqrt(10^200 + 1)": "10^100",
        "cos(pi/7 + 1e-200)": "cos(pi/7)",
        "log(-1 + 0*I) + log(-1 + 0*I)": "log(1 + 0*I)",
        "abs(3 - pi)": "3 - pi",
        "atan(2) + atan(3)": "atan(-1)",
    }.items(),
)
def test_unequal_numbers_are_never_equal(left, right):
    assert verdict(left, right) != "exact"
    assert evaluate(f"{left} != {right}")


def test_decisions_on_a_boundary():
    assert evaluate("(floor(sqrt(2)^2), ceil(4*cos(pi/5)*cos(2*pi/5)), sqrt(2)^2 <= 2, sqrt(2)^2 < 2)") == (
        2,
        1,
        True,
        False,
    )
    assert evaluate("sqrt(2)^2/16").places(2) == "0.12"
    assert evaluate("sqrt(sqrt(2)^2 - 2) + asin(sqrt(3)^2/3)").digits(5) == "1.5708"
    assert (evaluate("sqrt(2)").standing, evaluate("sqrt(2)").exact) == ("enclosed", None)


def test_rough_numbers_and_unknown_rules_prove_nothing():
    assert verdict("given('1.41421356')^2", "given('1.41421356')^2") != "exact"
    assert verdict(UNPROVED_ZERO, "0") == "agrees"


# Each is a function of a module, so that it can be built in Astragal and in sympy.
small = st.fractions(-3, 3, max_denominator=3)
positive = st.fractions(Fraction(1, 3), 4, max_denominator=3)
exponents = st.sampled_from([Fraction(1, 2), Fraction(1, 3), Fraction(-1, 2), Fraction(2, 3)])
angles = st.builds(Fraction, st.integers(-9, 9), st.sampled_from([3, 5, 7]))
leaves = st.one_of(
    small.map("({})".format),
    st.builds("({})^({})".format, positive, exponents),
    st.builds("{}(pi*({}))".format, st.sampled_from(["sin", "cos", "tan"]), angles),
    angles.map("exp(pi*I*({}))".format),
    st.just("I"),
)
texts = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner),
        st.builds("({} + 0*I)^({})".format, inner, exponents),
        st.builds("{}({})".format, st.sampled_from(["abs", "real", "imag"]), inner),
    ),
    max_leaves=3,
)


def with_its_polynomial(text):
    try:
        x = Number(evaluate(text))
        return x, minimal_polynomial(x)
    except AstragalError:  # a division by zero, or too high a degree
        assume(False)


@given(texts)
def test_a_minimal_polynomial_is_irreducible_and_vanishes(text):
    x, coefficients = with_its_polynomial(text)
    assume(len(coefficients) < 50)
    polynomial = sympy.Poly(coefficients[::-1], sympy.Symbol("x"))
    assert polynomial.is_irreducible
    assert (polynomial.content(), polynomial.LC() > 0) == (1, True)
    value = ball_at(sum(c * x**k for k, c in enumerate(coefficients[1:], 1)) + coefficients[0], 2000)
    assert value.contains(0)
    assert value.rad() < 1e-100


@given(texts)
def test_the_degree_and_the_least_size_are_bounds(text):
    x, coefficients = with_its_polynomial(text)
    assume(algebraic.is_algebraic(x))
    assert algebraic.Reading(x).degree >= len(coefficients) - 1
    assert algebraic.is_zero(x) is (coefficients == (0, 1))
    # A close fraction makes a difference that is as small as these numbers allow.
    if 2 < len(coefficients) <= 32 and len(minimal_polynomial(x.real)) > 2:  # which may have the square of that degree
        close = Fraction(floor(x.real * 10**40), 10**40).limit_denominator(10**15)
        difference = x.real - close
        with working(400):
            assert abs(ball_at(difference, 400)) > algebraic.Reading(difference).least_size()


def test_the_least_size_is_nearly_reached():
    difference = astragal.sqrt(2) - Fraction(665857, 470832)
    with working(200):
        assert 1 <= abs(ball_at(difference, 200)) / algebraic.Reading(difference).least_size() < 1.01


@pytest.mark.parametrize("x", [pi, astragal.sin(1), 2**I, astragal.given("1.5")])
def test_what_is_not_algebraic_by_its_form(x):
    with pytest.raises(InputError, match="identify"):
        minimal_polynomial(x)


def sum_of_roots(*radicands):
    return sum(map(astragal.sqrt, radicands))


def test_a_sum_of_nine_square_roots():
    assert minimal_polynomial(sum_of_roots(2, 3, 5, 7, 11, 13, 17, 19, 23)) == tuple(
        fmpz_poly.swinnerton_dyer(9).coeffs()
    )


def test_a_polynomial_that_is_too_hard_to_factor_is_refused():
    with pytest.raises(LimitError, match="factors, modulo a prime"):
        minimal_polynomial(sum_of_roots(2, 3, 5, 7) + sum_of_roots(11, 13, 17, 19, 23))


IRREDUCIBLE = [[-2, 0, 1], [-3, 0, 1], [-6, 0, 1], [-1, 0, 18], [3, 0, 1], [-2, 0, 0, 1], [-4, 0, 0, 27]]
IRREDUCIBLE += [[-3, 0, 0, 1], [1, 0, -10, 0, 1], [-2, 0, 0, 0, 1], [2, 0, 0, 0, 1], [1, 1, 1, 1, 1], [-5, 0, 4]]


@pytest.mark.parametrize("p", IRREDUCIBLE)
def test_sums_and_products_that_skip_factoring_agree_with_it(p, monkeypatch):
    def results():
        pairs = [(fmpq_poly(p), fmpq_poly(q)(X / 7)) for q in IRREDUCIBLE]
        found = [step(*pair) for pair in pairs for step in (conjugates.sums, conjugates.products)]
        return [sorted(str(r / r.leading_coefficient()) for r in factors) for factors in found]

    by_factoring = results()
    monkeypatch.setattr(conjugates, "_QUICK_DEGREE", 0)
    assert results() == by_factoring


def test_a_root_of_unity_has_the_cyclotomic_polynomial():
    expected = sympy.Poly(sympy.cyclotomic_poly(105)).all_coeffs()
    assert list(minimal_polynomial(astragal.exp(2 * pi * I / 105))) == expected


@pytest.mark.parametrize("name", INVERSES)
def test_an_inverse_function_is_its_logarithm_on_the_cuts_too(name):
    coordinates = [-2, Fraction(-1, 2), 0, Fraction(1, 2), 2]
    for z in (x + y * I for x in coordinates for y in coordinates):
        assert ball_at(abs(INVERSES[name](z) - node(operation_named(name), z)), 100) < 1e-20


POINTS = [fmpq(k, 4) for k in (-4, 0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24)]
DISCRIMINANTS = [fmpq(d) for d in (-3, -4, -7, -8, -12, -16, -20, -23, 4, 5, 8, 9, 12, 13, 20, 28)]


@pytest.mark.parametrize("name", VALUES)
def test_each_written_value_is_the_functions_own(name):
    firsts = {"dirichlet_l": DISCRIMINANTS, "clausen": [fmpq(3), fmpq(5)]}.get(name, POINTS)
    has_two = VALUES[name].__code__.co_argcount == 2
    operation, compared = operation_named(name), 0
    for arguments in [(a, b) for a in firsts for b in POINTS] if has_two else [(b,) for b in POINTS]:
        try:
            is_irrational = operation.exact(*arguments) is None
            direct = ball_at(node(operation, *map(Number, arguments)), 150)
        except AstragalError:
            continue
        if is_irrational and (written := VALUES[name](*arguments)) is not None:
            assert direct.rad() < 1e-30
            assert direct.overlaps(ball_at(written, 150))
            compared += 1
    assert compared
