"""Every rule of the expansion, by containment at random points of its range. Short expansions show their remainders best."""

from contextlib import suppress
from functools import partial
from random import Random

import pytest
from flint import acb, arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from astragal import AstragalError, Number, evaluate, inf
from astragal.analysis.expansions import (
    bessels,
    calculus,
    composition,
    elementary,
    evaluation,
    gammas,
    monomials,
    powers,
    special,
    taylor,
)
from astragal.analysis.expansions.constants import constant
from astragal.analysis.expansions.failures import NoExpansion
from astragal.analysis.expansions.monomials import LOG, Monomial, X
from astragal.analysis.expansions.ring import End
from astragal.analysis.function import trace
from astragal.analysis.held import held
from astragal.base.scope import working
from astragal.numbers.graph import ball_at, operation_of

BITS = 200
ORDERS = (2, 3, 4, 7, 12)

# Functions of x → ∞, or of t = 1/x.
REAL = """
1/(x + 3); (x + 1)^9; (x^3 + x + 1)*(x^4 - 2); 1/(1 - t - t^9); (x + 2)^(1/3); (x - 3)^(-7/2); (x + 1)^pi; (1 - t)^(-20)
(x + sqrt(x))^(1/2); 1/(x + log(x)); 1/log(x + 1); 1/(log(x) + 1); (1 + t)^x; x^t; x^x; 2^x/3^x; 1/(2^x - 1); log(log(x))
exp(t); exp(3*t + t^2); exp(x + 1 + t); exp(-x^2 + x); exp(sqrt(x))*t^3; exp(-exp(x)); exp(-x^40 + x); x/10^gamma(x); exp(t^9)
exp(1/(1 - 2*t) - 1); exp(1/(1 - 2*t^2)); log(1 + 1/(x - 3)); log(1 - 2*t); log(x^2 + x); log(2^x + x); log(x*exp(x))
(1 - 2^(-x))^30; cosh(x/9)^12; (exp(-x) + exp(-x/2) + exp(-x/3) + exp(-x/4) + 1)^2; x^9*exp(-x) + exp(-2*x)
sin(t); cos(1 + t); sin(I*t + 1); cos(x + I); sin(x); cos(x^2 + t)
tan(t); tan(pi/2 - t); sinc(t); sinc(x); sinh(t); cosh(x); tanh(x); tanh(t)
1/(2 + cos(x)); exp(sin(x)); sin(exp(x)*sin(x)); abs(sin(x))
abs(5 - x); max(sin(x), 1/2); max(x, 9); abs(x + I); sqrt(2 + sin(x)^9 - cos(x)/2)
floor(x); floor(3 - t); floor(3 + t); floor(5/2 + t); erf(x*sin(x))
real(x^I); imag(x^I); ceil(3 - t); (-1 + 0*I)^t; (x + I)^(1/2)
gamma(x); gamma(2*x + 1/3); 1/gamma(x); gamma(t); gamma(t - 2); gamma(5/2 + t); gamma(1 - t); gamma(1/2 + I*x); gamma(x*(I - 1/9))
digamma(x); digamma(t); digamma(1 - 2*t); digamma(I*x); harmonic(x)
harmonic(x, 2); harmonic(x, 1/2); rising(x, 3); rising(1/3, x); binomial(x, 4); binomial(2*x, x)
fibonacci(x); zeta(x); zeta(1 + t); zeta(1 - t); zeta(3, x)
zeta(-3/2, x); zeta(x, 1/2); zeta(x, 30); dirichlet_l(x, -4); polylog(x, 1); polylog(x, -1/2)
atan(x); atan(-x); atan(2 + t); atan(3*t); asin(t); asin(1 - t)
acos(t - 1); asinh(x); asinh(-x); acosh(1 + t); acosh(x); atanh(1 - t)
erf(t); erf(-x); erfc(x); erfc(x^(1/3)); ei(x); ei(-x); ei(t); ei(-3*t)
si(x); si(-x); si(t); ci(x); ci(t); gamma_upper(5/2, x); gamma_upper(1/3, t); gamma_upper(-1, t); gamma_upper(0, t)
polylog(2, 1 - t); polylog(1/2, 1 - t); polylog(-3/2, 1 - t); polylog(1, 1 - t)
polylog(3, -x); polylog(2, t); polylog(-2, t); clausen(2, t); clausen(3, 2*pi - t)
elliptic_k(1 - t); elliptic_e(1 - t); elliptic_k(-x); elliptic_e(-x)
bessel_j(0, x); bessel_j(1, -x); bessel_j(-3, t); bessel_j(1/3, t); bessel_y(2, x)
bessel_y(0, t); bessel_y(2, t); bessel_y(-1, t); bessel_y(1/3, t); bessel_j(x, 3); bessel_i(x, 3)
bessel_i(0, x); bessel_i(1/2, x); bessel_i(1, 3*t); bessel_k(0, x)
bessel_k(7/3, x); bessel_k(0, 3*t); bessel_k(1, t); bessel_k(1/4, t)
airy_ai(x); airy_ai(-x); airy_bi(x); airy_bi(-x); lambertw(t)
barnes_g(2 + t); hypergeometric([1, 1], [2], t); erf(1 + t); bessel_j(1 + t, 2); zeta(2 + I*t)
Daleks(rho=t).survival(); integral(lambda y: 1/(1 + y), 0, x)
integral(lambda y: sin(y)/y, x, inf); integral(log, 0, t); integral(lambda y: exp(-y), t, x)
"""
WHOLE = """
(-1)^x; (-2)^x/x; (t - 1)^x; (-1)^(x*(x + 1)/2); I^x; atan(1 + (-1)^x/9)
floor(x + 1/2); sin(pi*x + t); binomial(1/2, x); binomial(-3, x); digamma(1/2 - x); 1/gamma(1/3 - x)
finite_sum(lambda j: 1/j, 1, x); finite_sum(lambda j: (-1)^j/sqrt(j), x, 3*x)
finite_sum(log, 1, x); finite_sum(lambda j: 1/2^j, 9, x)
infinite_sum(lambda j: log(j)/j^2, 2*x); integral(lambda y: cos(2*pi*y)/y, 1, x)
"""
CASES = [
    (text.strip(), whole)
    for texts, whole in ((REAL, False), (WHOLE, True))
    for text in texts.strip().replace("\n", ";").split(";")
]


def function_of(text, at_integers=False):
    return trace(evaluate(f"lambda x: (lambda t: {text})(1/x)"), Number(4), inf, at_integers)


def expansion_of(function, end):
    return evaluation.expanded(function, end.term(X))


def value_at(f, x):
    """Return the ball in which the expansion puts its function at x."""
    terms = (monomials.value_of(family, x) * p.poly(1 / x) / x**p.start for family, p in f.terms.items())
    bound = sum((size * abs(monomials.value_of(monomial, x)) for monomial, size in f.errors.items()), arb(0))
    return sum(terms, acb(0)), bound


def require_containment(f, truth, points):
    for point in points:
        value, bound = value_at(f, arb(point))
        true = truth(point)
        assert value.is_finite()
        assert true.is_finite()
        assert not abs(true - value) > bound, (f.end.cutoff, f.end.order, point)


def points_of(end, seed, count=3):
    chance = Random(seed)
    steps = [chance.randint(1, 10**6) * fmpq(end.cutoff, 10**6) * 3**j / 3 for j in range(count)]
    return [fmpq(end.cutoff), *(end.cutoff + (fmpq(step.ceil()) if end.at_integers else step) for step in steps)]


def widest(expand, order, at_integers, cutoffs=(4, 6, 9, 16, 40, 200)):
    for cutoff in cutoffs:
        with suppress(NoExpansion):
            return expand(End(cutoff, order, at_integers))
    return None


@pytest.mark.parametrize(("text", "at_integers"), CASES)
def test_an_expansion_contains_its_function(text, at_integers):
    function, found = function_of(text, at_integers), 0
    with working(BITS // 2 if function.is_dear else BITS):
        for order in ORDERS:
            if f := widest(partial(expansion_of, function), order, at_integers):
                points = points_of(f.end, order, 1 if function.is_dear else 3)
                require_containment(f, lambda x: ball_at(function.at(x), 2 * ctx.prec), points)
                found += 1
    assert found >= 2


def test_each_remainder_of_a_series_covers_its_next_term(monkeypatch):
    """In an expansion, the bounds for what is cut off afterwards may hide this one."""
    seen = []
    for module in (bessels, elementary, gammas, special, taylor):
        monkeypatch.setattr(
            module, "composed", lambda series, u: seen.append(series) or composition.composed(series, u)
        )
    with working(64):
        for case in CASES:
            widest(partial(expansion_of, function_of(*case)), 4, case[1])
        for series in seen:
            with suppress(NoExpansion):
                assert not any(abs(series.first(n + 1)[n]) > series.rest(n, arb(0)) for n in (2, 5, 6))
    assert len(seen) > 200


def test_every_rule_has_a_case():
    used = {operation_of(step).name for case in CASES for step in function_of(*case).steps}
    assert {*evaluation._RULES, *evaluation._RULES_ON_THE_AXIS, *evaluation._REAL_RULES} <= used


def test_containment_can_fail():
    with working(BITS):
        f = evaluation.expanded(function_of("exp(t)"), End(4, 7).term(X))
        with pytest.raises(AssertionError):
            require_containment(f, lambda x: (1 / arb(x)).exp() + 1e-6, [4])


leaves = st.sampled_from(["x", "t", "t", "log(x)", "2", "1/3", "pi", "(x + 1)", "sqrt(x)", "2^(-x)", "(-1)", "I"])
UNARY = "exp log sqrt sin cos atan gamma digamma abs floor erfc asinh tanh zeta".split()
formulas = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds("{}({})".format, st.sampled_from(UNARY), inner),
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/^"), inner),
    ),
    max_leaves=6,
)


@settings(max_examples=3 * settings().max_examples)
@given(formulas, st.sampled_from(ORDERS[:4]), st.booleans())
def test_any_formula_that_expands_exists_and_is_contained(text, order, at_integers):
    f = None
    with working(BITS):
        with suppress(AstragalError, OverflowError):
            function = function_of(text, at_integers)
            f = widest(partial(expansion_of, function), order, at_integers, (4, 9, 40))
        for point in points_of(f.end, order, 2) if f else ():
            true = function.on(arb(point))  # it raises an error where the function does not exist
            value, bound = value_at(f, arb(point))
            assert not abs(true - value) > bound


# An integrand, and its integral from x on: or, where that diverges, minus the antiderivative without a constant term.
INTEGRALS = {
    "1/(x^2 + 1)": "atan(t)",
    "1/(x + 1)": "-log(x + 1)",
    "log(x)^3/x": "-log(x)^4/4",
    "log(x + 1)/(x + 1)^3": "(2*log(x + 1) + 1)/(4*(x + 1)^2)",
    "x^(I - 2)": "x^(I - 1)/(1 - I)",
    "exp(-x/3)": "3*exp(-x/3)",
    "sin(x)/x": "pi/2 - si(x)",
    "cos(x/5)/x": "-ci(x/5)",
    "(2*x + 1)*exp(I*(x^2 + x))/x - exp(I*(x^2 + x))/(I*x^2)": "I*exp(I*(x^2 + x))/x",
    "1/(x*log(x)^2)": "1/log(x)",
}
SUMS = {
    "1/x^2": "zeta(2, x)",
    "1/x": "-digamma(x)",
    "log(x)": "log(2*pi)/2 - log(gamma(x))",
    "1/(x + 1)^(3/2)": "zeta(3/2, x + 1)",
    "(-1)^x/x": "(-1)^x*(digamma((x + 1)/2) - digamma(x/2))/2",
    "exp(I*x/2)/x - exp(I*(x + 1)/2)/(x + 1)": "exp(I*x/2)/x",
    "exp(I*x/9)/x": "-log(1 - exp(I/9)) - finite_sum(lambda j: exp(I*j/9)/j, 1, x - 1)",
    "exp(I*sqrt(x))/x - exp(I*sqrt(x + 1))/(x + 1)": "exp(I*sqrt(x))/x",
    "abs(cos(pi*x))/x^2": "zeta(2, x)",
    "1/3^x": "3^(1 - x)/2",
    "0.9^x": "10*0.9^x",
}


@pytest.mark.parametrize(
    ("beyond", "text", "expected"),
    [
        *((calculus.integral_beyond, *case) for case in INTEGRALS.items()),
        *((calculus.sum_beyond, *case) for case in SUMS.items()),
    ],
)
def test_a_tail_contains_the_true_one(beyond, text, expected):
    at_integers = beyond is calculus.sum_beyond
    function, truth, found = function_of(text, at_integers), function_of(expected, at_integers), 0
    with working(BITS):
        for order in ORDERS:
            if f := widest(lambda end: beyond(expansion_of(function, end)), order, at_integers):
                require_containment(f, lambda x: ball_at(truth.at(x), 2 * BITS), points_of(f.end, order))
                found += 1
    assert found >= 2


@pytest.mark.parametrize(
    ("power", "logs", "integral", "total"),
    [
        (2, 0, "t", "zeta(2, x)"),
        (30, 0, "t^29/29", "zeta(30, x)"),
        (2, 1, "(log(x) + 1)*t", "-derivative(lambda s: zeta(s, x), 2)"),
        (1, -2, "1/log(x)", "1/log(x)"),
    ],
)
def test_a_bound_beyond_holds_for_the_bound_itself(power, logs, integral, total):
    bounds = [(Monomial(power=constant(power), logs=constant(logs)), arb(1))]
    with working(BITS):
        for is_a_sum, text in ((False, integral), (True, total)):
            f = calculus.bound_beyond(End(5, 6), bounds, is_a_sum)
            require_containment(
                f, lambda x, text=text: ball_at(evaluate(text, {"x": Number(x), "t": 1 / Number(x)}), BITS), [5, 6, 90]
            )


def test_a_fractional_power_of_a_logarithm_at_the_cutoff():
    with working(BITS):
        f = evaluation.expanded(function_of("1/(x^2*log(x))"), End(5, 6).term(X))
        value, bound = calculus.integral_beyond(f, only_at_the_cutoff=True).at_the_cutoff()
        assert bound == 0
        assert value.overlaps(-ball_at(evaluate("li(1/5)"), BITS))
        assert value.rel_accuracy_bits() > 150


rates = st.fractions(-3, 3, max_denominator=4)
GROWTHS = [X, monomials.raised(X, constant("1/2")), monomials.times(X, LOG), monomials.raised(LOG, constant(2))]


@settings(max_examples=3 * settings().max_examples)
@given(st.dictionaries(st.sampled_from(GROWTHS), rates, max_size=3), rates, rates, st.sampled_from([4, 7, 30]))
def test_a_supremum_is_one(scale, power, logs, cutoff):
    monomial = Monomial(
        monomials.scale_of((g, constant(c)) for g, c in scale.items()), constant(power), constant(3 * logs)
    )
    bound = End(cutoff, 6).supremum(monomial)
    assert monomials.trend(monomial) <= 0 or not bound.is_finite()
    with working(BITS):
        assert not any(monomials.value_of(monomial, cutoff * arb(1.25) ** j) > bound for j in range(60))


def test_a_power_of_a_base_that_may_be_zero():
    with working(BITS):
        end = End(4, 6, at_integers=True)
        f = powers.general_power(end.constant(held(arb(0, 0.5))), end.term(X))
        require_containment(f, lambda x: arb(-0.5) ** x, [4, 5, 40])


def test_coefficients_from_few_values(monkeypatch):
    monkeypatch.setattr(taylor, "stopping_bits", lambda: 8)
    with working(BITS):
        f = expansion_of(function_of("lambertw(t)"), End(64, 4))
        assert f.terms[monomials.ONE][2].contains(-1)
        assert f.terms[monomials.ONE][2].rad() > 1e-20


def test_only_a_proof_cancels_a_coefficient():
    with working(BITS):
        end = End(4, 6)
        zero = end.term(X, evaluate("log(6)")) - end.term(X, evaluate("log(2) + log(3)"))
        assert zero.terms
        assert zero.tidied(bool).is_zero
        assert (zero + end.term(X, evaluate("exp(-500)"))).tidied(bool).terms
