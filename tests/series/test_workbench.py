"""Roots of q, Hecke operators, late coefficients, values near the circle, and large products."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import mpmath
import pytest
from flint import ctx, fmpq_poly, fmpz_poly
from twins import agree

from astragal import InputError, Number, Series, check, eisenstein, eta, euler, evaluate, pochhammer, prove, q, theta3
from astragal.base import cores
from astragal.base.sweep import sweep
from astragal.checkers import q_series
from astragal.series import multiplication
from astragal.series.polynomials import inverse, quotient, times

HALF = Number(1) / 2


@pytest.mark.parametrize(
    "text",
    [
        "t^3 + t^2 - 1/t",
        "(1 + t^3)/(1 - t^2)^2",
        "pochhammer(-t^3, t^2)*pochhammer(t, t^6, 4)",
        "theta(t^3, -t^2)*jacobi_product(t^-2, t^9)",
        "exp(t^2 + t^3) + log(1 - t^3) + sqrt(1 + t^2)",
        "qbinomial(5, 2, t^3)",
        "qsum(lambda n: 0, lambda n: t^(3*n^2 + n)/pochhammer(t^2, t^2, n))",
        "(1/pochhammer(t^3, t^2)) % 3",
        "euler(1).compose(-t^3).compose(q)",
    ],
)
def test_a_series_in_a_root_of_q_is_the_same_series(text):
    rooted, plain = (evaluate(text, {"t": t}) for t in (q ** (HALF / 3), q))
    assert [rooted[Number(k) / 6] for k in range(-3, 40)] == plain[-3:40]
    assert agree(pickle.loads(pickle.dumps(rooted)).compose(q**6), plain, 40)
    assert rooted.valuation() * 6 == plain.valuation()
    assert rooted.dissect(1, 0)[:6] == plain[:36:6]


def test_what_else_takes_a_root_of_q():
    f = 1 + q**HALF + 3 * q**2
    assert (repr(f), f.latex(1)) == ("1 + q^(1/2) + 3*q^2", "1 + q^{1/2} + O(q)")
    assert f.derivative() == q**-HALF / 2 + 6 * q
    assert f.at("1/4") == Number(27) / 16
    assert evaluate(str(f.to_sympy())) == f
    assert ((f - 1) * (q**HALF - 3 * q**2))[:5] == [0, 1, 0, 0, -9]
    assert Series([1, 2, 3]).compose(q**HALF)[HALF] == 2
    with pytest.raises(InputError, match=r"compose\(q\^2\)"):
        f[:3]
    with pytest.raises(InputError, match="known only"):
        Series([1, 2, 3]).compose(q**HALF)[3 * HALF]


def test_claims_with_roots_of_q():
    weber = "eta(1/2)^8 + 16*eta(2)^8", "eta(1)^24/(eta(1/2)*eta(2))^8"
    q_series.verify(prove(*map(evaluate, weber)).certificate())
    (found,) = check([{"value": weber[0], "equals": f"{weber[1]} + q^(7/3)"}])
    assert (found.verdict, found.place) == ("false", "q^(7/3)")


def test_hecke_operators():
    delta = eta(1) ** 24
    for n in 1, 2, 4, 6, 9:
        assert delta.hecke(n, 12) == delta[n] * delta
    assert (eta(4) ** 6).hecke(5, 3, -4) == -6 * eta(4) ** 6
    assert (eta(4) ** 6).hecke(3, 3, -4) == 0
    j = eisenstein(4) ** 3 / delta - 744
    assert 2 * j.hecke(2, 0) == j**2 - 2 * 196884
    with pytest.raises(InputError):
        theta3().hecke(3, HALF)


def test_a_late_partition_number():
    assert (1 / euler(1))[10**6] % 10**12 == 3467104673818 % 10**12
    known = (1 / euler(1))[:6100]
    assert (1 / euler(1))[6001] == known[6001]
    assert [(3 * q / euler(2))[n] for n in (12001, 12002)] == [3 * known[6000], 0]
    assert (1 / euler(1) % 1000).compose(q)[6002] == known[6002] % 1000
    assert (1 / euler(1) % 25).dissect(25, 24)[10**5] == 0


@pytest.mark.parametrize("power", [3, 4, 8, 24])
def test_powers_of_eulers_function(power):
    assert (euler(2) ** power)[:200] == (pochhammer(q**2, q**2, 100) ** power)[:200]


@pytest.mark.parametrize(
    ("a", "b"), [("0.95", "0.95"), ("-0.95", "-0.95"), ("-0.3", "0.99"), ("0.5 + 0.5*I", "0.93*I")]
)
def test_products_near_the_circle(a, b):
    value = evaluate(f"pochhammer({a}, {b})")
    assert value.standing == "enclosed"
    with mpmath.workdps(50):
        x, y = (mpmath.mpmathify(text.replace("*I", "j").replace(" ", "")) for text in (a, b))
        right = mpmath.fprod(1 - x * y**j for j in range(12_000))
        for part, expected in ("real", right.real), ("imag", right.imag):
            if expected:
                assert mpmath.almosteq(mpmath.mpf(evaluate(f"{part}(v)", {"v": value}).digits(40)), expected, 1e-38, 0)


def test_values_near_one():
    assert euler(1).at("999/1000").digits(12) == "7.42101909697e-713"
    mock = evaluate("qsum(lambda n: n^2, lambda n: 1/pochhammer(-q, q, n)^2)").at("99/100")
    assert (mock.digits(9), mock.standing) == ("1.33184688", "numerical")
    nahm = evaluate("qsum(lambda i, j: i^2 - i*j + j^2, lambda i, j: 1/(pochhammer(q, q, i)*pochhammer(q, q, j)))")
    assert nahm.at("1/2").digits(25) == (theta3() / euler(1)).at("1/2").digits(25)


def test_products_in_blocks_and_quotients(monkeypatch):
    monkeypatch.setattr(multiplication, "_WORTH_THREADS", 0)
    monkeypatch.setattr(multiplication, "_MOST_AT_ONCE", 5000)
    rng = random.Random(0)
    for _ in range(60):
        a, b = (fmpz_poly([1] + [rng.randint(-(10**30), 10**30) for _ in range(rng.randint(6, 90))]) for _ in range(2))
        n = rng.randint(1, 200)
        assert times(a, b, n) == a.mul_low(b, n)
        assert times(fmpq_poly(a) / 6, fmpq_poly(b) / 5, n) == fmpq_poly(a.mul_low(b, n)) / 30
        assert quotient(a, b, n // 8 + 1) == a.mul_low(inverse(b, n // 8 + 1), n // 8 + 1)


def threads_inside(_=None):
    with cores.threaded(0):
        return ctx.threads


def test_threads_leave_the_callers_settings_and_a_sweep_alone(monkeypatch):
    monkeypatch.setattr(cores.os, "sched_getaffinity", lambda _: range(3), raising=False)
    assert (threads_inside() > 1, ctx.threads) == (True, 1)
    with ThreadPoolExecutor(1) as executor:
        assert list(sweep(threads_inside, range(2), executor)) == [1, 1]
    try:
        ctx.threads = 2
        assert (threads_inside(), ctx.threads) == (2, 2)
    finally:
        ctx.threads = 1


@pytest.mark.parametrize("text", ["(1/f1 % 5 * 5 / 5)[100002]", "(1/f1 % 5 / 5)[100009]", "(1/f1/5 % 5 * 5)[10001]"])
def test_a_late_coefficient_is_not_divided_by_its_modulus(text):
    with pytest.raises(InputError, match="modulo 5"):
        evaluate(text)
