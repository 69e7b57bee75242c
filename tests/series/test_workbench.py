import json
import pickle
import random
from fractions import Fraction
from math import comb, prod

import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from twins import agrees

import astragal
from astragal import (
    Countdown,
    Daleks,
    DomainError,
    InputError,
    Series,
    Undecided,
    euler,
    evaluate,
    explore,
    pochhammer,
    q,
    qsum,
)

small = st.lists(st.fractions(-3, 3, max_denominator=3), min_size=1, max_size=5)
OMEGA = "qsum(lambda n: 2*n*(n + 1), lambda n: 1/pochhammer(q, q^2, n + 1)^2)"


def polynomial(coefficients, x=q):
    return sum((c * x**k for k, c in enumerate(coefficients)), 0 * x)


def unfactored(coefficients):
    return Series([*coefficients, *[0] * 60])


@given(small, small, st.integers(1, 3), st.integers(-3, 3))
def test_operations_match_their_definitions(a, b, k, r):
    f, g = 1 / (1 + q * polynomial(a)), q**k * (1 + q * polynomial(b))
    c = f[:80]
    assert f.compose(g)[:20] == (1 / (1 + g * polynomial(a, g)))[:20]
    assert (f / q).compose(-2 * q**k)[-3:20] == (f.compose(-2 * q**k) / (-2 * q**k))[-3:20] and f.compose(-q)[7] == -c[
        7
    ]
    assert f.dissect(k, r)[-3:20] == [c[k * n + r] if k * n + r >= 0 else 0 for n in range(-3, 20)]
    assert (f / q).derivative()[-2:20] == [(n - 1) * c[n] for n in range(22)]
    assert astragal.exp(astragal.log(f))[:20] == ((4 * f) ** Fraction(3, 2) / astragal.sqrt(f) / 8)[:20] == c[:20]
    assert (f % 25)[:40] == [x.numerator * pow(x.denominator, -1, 25) % 25 for x in c[:40]]
    assert (f % 35 * g).compose(-(q**k)).mod(7)[:30] == ((f * g).compose(-(q**k)) % 7)[:30]


@given(small, st.fractions(-4, 4, max_denominator=6))
def test_a_rational_power_is_the_exponential_of_a_logarithm(a, r):
    f = 1 + q * polynomial(a)
    plain = astragal.exp(astragal.log(f) * r)
    assert (f**r)[:25] == plain[:25] and (f**r % 49)[:25] == (plain % 49)[:25]
    if r:
        cut = Series(f[:9]) ** r
        assert cut[:9] == plain[:9]
        with pytest.raises(InputError, match="known only"):
            cut[9]


@given(
    st.lists(st.tuples(st.sampled_from([1, -1, 2, Fraction(1, 2)]), st.integers(1, 9), st.integers(-9, 9)), max_size=7)
)
def test_factored_products_match_plain_ones(binomials):
    fast = prod(((1 - a * q**k) ** e for a, k, e in binomials), start=q**0)
    plain = prod((unfactored([1, *[0] * (k - 1), -a]) ** e for a, k, e in binomials), start=q**0)
    assert fast[:50] == plain[:50] and (fast % 11)[:50] == (plain % 11)[:50]


@given(st.integers(0, 2), st.integers(1, 3), st.sampled_from([1, -1, 2]), st.integers(1, 60))
def test_qsum_matches_adding_the_terms(square, linear, a, order):
    def term(n):
        return pochhammer(a * q, q**2, n) / pochhammer(-q, q, n) / (n + 1)

    plain = sum(q ** (square * n * n + linear * n) * term(n) for n in range(order))
    assert qsum(lambda n: square * n * n + linear * n, term)[:order] == plain[:order]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("qproduct(lambda n: n, lambda n: 1 - q^n)", "qsum(lambda n: n*(3*n - 1)/2, lambda n: (-1)^n, -inf)"),
        ("euler(1)", "prod(1 - q^n for n in range(1, 120))"),
        ("pochhammer(-1/q, q^2)", "prod(1 + q^(2*n - 1) for n in range(70))"),
        ("pochhammer(q + q^2, q)", "prod(1 - q^n - q^(n + 1) for n in range(1, 120))"),
        ("pochhammer(2, q, -2)", "1/((1 - 2/q)*(1 - 2/q^2))"),
        ("jacobi_product(q^2, q^5)", "pochhammer(q^2, q^5)*pochhammer(q^3, q^5)*euler(5)"),
        ("theta2()^4 + theta4()^4", "theta3()^4"),
        ("eta_quotient({1: 24})*1728", "(1 + 240*lambert(lambda n: n^3))^3 - (1 - 504*lambert(lambda n: n^5))^2"),
        ("sum(qbinomial(9, k)*q^(k*(k + 1)/2) for k in range(11))", "pochhammer(-q, q, 9)"),
        (
            "qsum(lambda n: n^2, lambda n: 1/pochhammer(-q, q, n)^2)",
            "2/euler(1)*qsum(lambda n: n*(3*n + 1)/2, lambda n: (-1)^n/(1 + q^n), -inf)",
        ),
        ("qsum(lambda n: (6*n + 1)^2/24, lambda n: (-1)^n, -inf)/eta(1)", "q^0"),
        ("qsum(lambda n: (n - 50)^2)", "theta3() - qsum(lambda n: n^2, start=51)"),
        ("qsum(lambda n: n, lambda n: n/(1 - q^n), 1)", "-q*euler(1).derivative()/euler(1)"),
    ],
)
def test_identities(left, right):
    assert evaluate(left)[-3:100] == evaluate(right)[-3:100]


@pytest.mark.parametrize(
    "text",
    [
        "qsum(lambda n: -n)", "qsum(lambda n: 3)", "qsum(lambda n: n, start=-inf)", "qsum(lambda n: 2^n)", "qsum(lambda n: n/2)[3]",
        "qsum(lambda n: n^2, lambda n: q^-n)", "qproduct(lambda n: n^2, lambda n: 1 - q^n)[30]", "pochhammer(q, 1 + q)",
        "exp(1 + q)",
        "log(2 + q)", "sqrt(2 + q)", "(q/2 % 2)[1]", "(1/((2 + q) % 4))[1]", "q^(1/24) + 1", "Series([1, 2])[2]",
        "euler(1).compose(1 + q)",
    ],
)  # fmt: skip
def test_refusals(text):
    with pytest.raises(InputError):
        evaluate(text)


def test_a_modulus_passes_only_where_it_may():
    assert (((1 / (1 - q) ** 2 * 5 - 5) / 5) % 5)[:4] == [0, 2, 3, 4]
    assert (1 / euler(1) % 5).dissect(5, 4)[:5000] == [0] * 5000


def test_values():
    rogers = evaluate("qsum(lambda n: n^2, lambda n: 1/pochhammer(q, q, n))").at("9/10")
    product = evaluate("1/(pochhammer(q, q^5)*pochhammer(q^4, q^5))").at("9/10")
    assert (rogers.standing, product.standing) == ("numerical", "enclosed") and rogers.digits(25) == product.digits(25)
    assert agrees(astragal.theta2().at("1/3"), lambda: mpmath.jtheta(2, 0, mpmath.mpf(1) / 3))
    assert agrees(pickle.loads(pickle.dumps(1 / euler(1))).at("-1/2"), lambda: 1 / mpmath.qp(-0.5))
    assert Daleks.series().at("1/2").digits(40) == Daleks("1/2").survival().digits(40)
    assert (1 / (1 - q - q**2)).at("1/2").exact == 4
    for diverging in (1 / (1 - q - q**2), 1 / (1 - 2 * q)):
        with pytest.raises((Undecided, DomainError)):
            diverging.at("9/10")


def test_sympy():
    x = sympy.Symbol("q")
    expression = sympy.exp(x) / sympy.sqrt(1 - x) / x
    assert Series.from_sympy(expression).to_sympy(5) == sympy.series(expression, x, 0, 5)
    assert repr(Series.from_sympy(sympy.series(sympy.sin(x), x, 0, 4))) == "q - 1/6*q^3 + O(q^4)"


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("qsum(lambda n: n*(3*n - 1)/2, lambda n: (-1)^n, -inf)", "euler(1)"),
        ("qsum(lambda n: n^2, lambda n: 1/pochhammer(q, q, n))", "1/(pochhammer(q, q^5)*pochhammer(q^4, q^5))"),
        ("qsum(lambda n: n^2 + n, lambda n: 1/pochhammer(q, q, n))", "1/(pochhammer(q^2, q^5)*pochhammer(q^3, q^5))"),
        ("(1/euler(1)).dissect(5, 4)", "5*euler(5)^5/euler(1)^6"),
        ("-eta(2)^3", "-q^(1/4)*euler(2)^3"),
    ],
)
def test_products_are_rediscovered(text, form):
    assert astragal.guess_product(evaluate(text), 600)["form"] == form


def progressions(found):
    return {(c["step"], c["residue"], c["modulus"]) for c in found}


def test_ramanujans_congruences():
    found = progressions(astragal.congruences(1 / euler(1)))
    assert (
        {(5, 4, 5), (7, 5, 7), (11, 6, 11), (25, 24, 25)} <= found
        and (10, 4, 5) not in found
        and (35, 19, 35) not in found
    )
    assert progressions(astragal.congruences(1 / euler(1) % 7, max_step=30)) == {(7, 5, 7)}
    assert progressions(astragal.congruences(1 / euler(1), moduli=[11])) == {(11, 6, 11)}
    assert {(5, 3, 0), (5, 4, 0)} <= progressions(astragal.congruences(euler(1)))


def test_watsons_omega_is_not_believed_too_soon():
    omega = evaluate(OMEGA)
    found, later = explore(omega), omega[:30000]
    assert [str(c) for c in found.almost_always] == ["c(n) is almost always even"]
    assert {(40, 27), (40, 35)} <= {(a, b) for a, b, m in progressions(found.congruences) if m % 5 == 0}
    assert all(c % m == 0 for a, b, m in progressions(found.congruences) for c in later[b::a])


def test_equations_are_rediscovered():
    apery = [sum(comb(n, k) ** 2 * comb(n + k, k) ** 2 for k in range(n + 1)) for n in range(40)]
    assert astragal.guess_recurrence(apery)["polynomials"] == [[1, 3, 3, 1], [-117, -231, -153, -34], [8, 12, 6, 1]]
    assert str(astragal.guess_algebraic([comb(2 * n, n) // (n + 1) for n in range(30)])) == "q*f^2 - f + 1 = 0"
    assert astragal.guess_algebraic(q / (1 - q - q**2))["kind"] == "rational"
    assert str(astragal.guess_q_difference([(-1) ** n.bit_count() for n in range(200)])) == "(q - 1)*f(q^2) + f(q) = 0"
    assert str(astragal.guess_q_difference([2 ** comb(n, 2) for n in range(30)])) == "q*f(2*q) - f(q) + 1 = 0"
    family = astragal.guess_formula(Series([Countdown(2, k).limit() for k in range(3, 25)], start=3))
    assert evaluate(family["form"], {"n": 40}) == Countdown(2, 40).limit()


@pytest.mark.parametrize("seed", range(6))
def test_random_sequences_yield_nothing(seed):
    rng, (low, high) = random.Random(seed), [(-1, 1), (-9, 9), (-(10**9), 10**9)][seed % 3]
    assert not any(explore([rng.randint(low, high) for _ in range([60, 1500][seed % 2])]).findings().values())


def test_the_daleks_series(astragal, tmp_path):
    found = json.loads(astragal("explore", "Daleks.series()", "--json", "--plot", tmp_path / "c.png").out)
    assert (found["equations"], found["product"], found["signs"]["pattern"]) == ([], None, "alternate")
    assert (4, 2, 2) in progressions(found["congruences"]) and found["almost_always"][0]["modulus"] == 2
    assert set(found["not_found"]) >= {"product", "equations"} and (tmp_path / "c.png").exists()


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("\ufeff# A000045\r\n\r\n3 2\r\n4\t3\r\n5 -5 # odd\r\n6 8\r\n", 3), ("2, 3, -5,\n8, ...\n", 0),
        ("[2,3,−5,8]", 0), ("2\n3\n-5\n8", 0),
        ("Title\n\nn;a(n)\n-1;2\n0;3\n1;-5\n2;8\n", -1), ("1,2\n2,3\n3,-5\n4,8", 1),
        ('{"start": 0, "coefficients": ["2", 3, "-5", 8]}', 0),
    ],
)  # fmt: skip
def test_files(tmp_path, text, start):
    (tmp_path / "b").write_bytes(text.encode())
    assert astragal.read_sequence(tmp_path / "b")[start:] == [2, 3, -5, 8]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0 1\n1 1\n\n3 2\n", "line 4: the index is 3"),
        ("n,c\n0,1\n1,1.2E+15\n", "line 3.*spreadsheet"),
        ("1, 2,, 3", "line 1"),
        ("a,b,c\n1,2,3", "choose"),
        ("# x", "no coeff"),
    ],
)
def test_faulty_files(tmp_path, text, words):
    (tmp_path / "b").write_text(text)
    with pytest.raises(InputError, match=words):
        astragal.read_sequence(tmp_path / "b")


@pytest.mark.parametrize("form", ["list", "bfile", "csv", "json"])
def test_what_is_written_reads_back(astragal, tmp_path, form):
    from astragal import read_sequence

    (tmp_path / "b").write_text(astragal("series", "1/(1 + 10^900*q)", "--terms", 7, "--format", form).out)
    assert read_sequence(tmp_path / "b")[:] == [(-(10**900)) ** n for n in range(7)]


def test_the_daleks_series_modulo_two():
    assert (Daleks.series() % 2)[:3000] == ((1 + (1 + q) * qsum(lambda d: d * d - 1, start=1)) % 2)[:3000]


def test_only_the_terms_that_are_asked_for_must_exist():
    f = astragal.exp(q) % 5
    assert [f[i] for i in range(5)] == [1, 1, 3, 1, 4]


def test_polynomials_have_a_value_everywhere():
    assert (astragal.qbinomial(4, 2, 1), astragal.qbinomial(4, 2).at(2), pochhammer("1/2", 0)) == (6, 35, 0.5)
