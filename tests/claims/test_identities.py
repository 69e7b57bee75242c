"""Identities in symbols: what is proved, what is refuted, and that nothing false is ever called exact."""

import re

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from astragal import AstragalError, Number, check, evaluate, inf
from astragal.analysis.function import called_once
from astragal.functions.identities import is_proved_zero
from astragal.numbers import tape
from astragal.numbers.graph import ball_at
from astragal.numbers.number import node

KINDS = {"x": "real", "y": "real", "p": "positive", "r": "positive", "n": "integer", "m": "positive integer"}

PROVED = """
(x^2 - 1)/(x - 1) = x + 1
erf(sin(x)^2 + cos(x)^2 - 1) = 0
sqrt(x)*sqrt(y) = sqrt(x*y)
sqrt(x^2) = abs(x)
sqrt(4*p^2) = 2*p
sqrt(x^2 - 2*x + 1) = abs(1 - x)
(p*r)^(1/3) = p^(1/3)*r^(1/3)
log(p*r) = log(p) + log(r)
log(x^2) = 2*log(abs(x))
log(exp(2*x)) = 2*x
exp(x + y) = exp(x)*exp(y)
4^x = (2^x)^2
p^(n + 1) = p*p^n
m^m = exp(m*log(m))
sin(x + y) = sin(x)*cos(y) + cos(x)*sin(y)
cos(3*x) = 4*cos(x)^3 - 3*cos(x)
tan(x/2) = sin(x)/(1 + cos(x))
sin(x + pi/4) = (sin(x) + cos(x))/sqrt(2)
cosh(x)^2 - sinh(x)^2 = 1
tanh(2*x) = 2*tanh(x)/(1 + tanh(x)^2)
asinh(x) = log(x + sqrt(x^2 + 1))
cos(asin(x)) = sqrt(1 - x^2)
sin(atan(x)) = x/sqrt(1 + x^2)
acos(x) + asin(x) = pi/2
erf(x) + erfc(x) = 1
gamma(x + 1) = x*gamma(x)
gamma(x)*gamma(1 - x) = pi/sin(pi*x)
digamma(x + 1) = digamma(x) + 1/x
harmonic(m + 1) = harmonic(m) + 1/(m + 1)
binomial(x, 2) = x*(x - 1)/2
rising(p, 3) = gamma(p + 3)/gamma(p)
floor(n + 1/2) = n
floor(n/2) + floor((n + 1)/2) = n
(n + 3) % 3 = n % 3
(-1)^n = cos(pi*n)
max(x, y) + min(x, y) = x + y
""".strip().split("\n")

UNPROVED = [
    "acos(tanh(3*x)) = 2*atan(exp(-3*x))",
    "gamma(2*x) = 2^(2*x - 1)*gamma(x)*gamma(x + 1/2)/sqrt(pi)",
    "atan(p) + atan(1/p) = pi/2",
    "polylog(2, x) + polylog(2, -x) = polylog(2, x^2)/2",
    "sum(k for k in range(m + 1)) = m*(m + 1)/2",
]

FALSE = {
    "x*acosh(1 + 1e-20) = 0": "at x = 1",
    "1 if n % 2 else 0 = 1": "at n = 2",
    "(2*(n % 3)) % 5 = (2*(n % 3)^2) % 5": "at n = 2",
    "binomial(n + 20, n + 20) = 1": "at n = -21",
    "zeta(1 + exp(-x^2)) = exp(x^2)": "at x = 1",
    "sqrt(x^2) = x": "at x = -1",
    "asin(sin(x)) = x": "at x = 2",
    "atan(x) + atan(1/x) = pi/2": "at x = -1",
    "abs(x - 10^6) = 10^6 - x": "at x = 1000001",
    "exp(x) = exp(x) + 1e-200*x": "at x = 1",
    "(x^2)^(1/4) = abs(x)^(1/4)": "at x = 2",
    "floor(x + y) = floor(x) + floor(y)": "at x = ",
}

POINTS = {
    "real": ["-7/3", "-1", "-2/7", "0", "3/11", "1", "9/4"],
    "positive": ["1/5", "1", "9/4"],
    "integer": ["-5", "-2", "-1", "0", "1", "3", "4"],
    "positive integer": ["1", "2", "5"],
}


def kinds_in(text):
    return {name: kind for name, kind in KINDS.items() if re.search(rf"\b{name}\b", text)}


def judged(identity, **keys):
    value, equals = identity.split(" = ")
    (verdict,) = check([{"value": value, "equals": equals, "symbols": kinds_in(identity), **keys}])
    return verdict


def has_normal_form_zero(text):
    """The prover alone. A claim is also tried at points, which would hide a rule that is unsound."""

    def traced(variable):
        return evaluate(text, {name: node(tape.SYMBOL, variable, name, kind) for name, kind in KINDS.items()})

    try:
        return is_proved_zero(called_once(traced, -inf, inf)[1])
    except AstragalError:
        return False


def assert_zero_where_defined(text, random):
    for _ in range(25):
        point = {name: Number(random.choice(POINTS[kind])) for name, kind in kinds_in(text).items()}
        try:
            ball = ball_at(evaluate(text, point), 200)
        except AstragalError:
            continue
        assert ball.contains(0), point


@pytest.mark.parametrize("identity", PROVED)
def test_proved(identity):
    assert judged(identity).verdict == "exact"


@pytest.mark.parametrize("identity", UNPROVED)
def test_what_only_agrees_meets_exact_with_a_warning(identity):
    verdict = judged(identity, expect="exact")
    assert verdict.verdict == "agrees"
    assert verdict.status == 0
    assert "not proved" in verdict.warning


@pytest.mark.parametrize("identity", FALSE)
def test_refuted(identity):
    verdict = judged(identity, expect="exact")
    assert verdict.verdict == "false"
    assert verdict.status == 1
    assert verdict.detail.startswith(FALSE[identity])


def test_sides_that_are_defined_nowhere_prove_nothing():
    assert judged("sqrt(-1 - x^2) = sqrt(-1 - x^2)").verdict == "undecided"


@pytest.mark.parametrize(
    ("identity", "expected"),
    [
        ("sin(asin(100*x - 37)) = 100*x - 37", "exact"),
        ("log(x*(1 - x)) + log(y*(1 - y)) + log(p*(1 - p)) + log(r*(1 - r)) = log(x*y*p*r)", "false"),
        ("min((m^2 + m + 1) % 103, 1) = 1", "false"),
    ],
)
def test_narrow_domains_and_late_integers_are_reached(identity, expected):
    assert judged(identity).verdict == expected


def test_a_tiny_common_domain_is_named():
    assert "at only 1 of the points" in judged("sqrt(x) = sqrt(-x)").detail


def test_a_plugin_may_be_written_for_sympy():
    claim = {"value": "slope(x)", "equals": "cos(x)", "symbols": ["x"]}
    names = {"slope": lambda x: sympy.diff(sympy.sin(x), x)}
    verdicts = check([claim, claim | {"equals": "sin(x)"}], names)
    assert [verdict.verdict for verdict in verdicts] == ["exact", "false"]


def test_a_plugin_that_branches_is_never_given_a_symbol():
    (verdict,) = check([{"value": "f(x)", "equals": "1", "symbols": ["x"]}], {"f": lambda x: 0 if x == 2 else 1})
    assert verdict.verdict == "false"


def test_symbols_may_be_declared_one_by_one(astragal):
    result = astragal("check", "--value", "x*(-1)^(2*n)", "--equals", "x", "--symbols", "x", "--symbols", "n:integer")
    assert result.out.startswith("exact")


_SWAPS = [
    *({"+": "-", "-": "+", "*": "/", "sin": "cos", "cos": "sin", "cosh": "cos", "abs": "", "floor": "ceil"}.items()),
    *({"p": "x", "r": "y", "m": "n", "n": "x", "x": "(-x)", "y": "x", "sqrt": "abs", "max": "min"}.items()),
    *({"1": "(1 + 1e-300)", "2": "3", "3": "2", "4": "(-4)", "pi": "(2*pi)", "log": "exp"}.items()),
]


def mutants(identity):
    for old, new in _SWAPS:
        pattern = rf"\b{old}\b" if old.isalnum() else re.escape(old)
        yield re.sub(pattern, new, identity)
        yield from (
            identity[: found.start()] + new + identity[found.end() :] for found in re.finditer(pattern, identity)
        )


@pytest.mark.parametrize("identity", PROVED)
@settings(max_examples=1)
@given(random=st.randoms(use_true_random=True))
def test_no_false_mutant_is_proved(identity, random):
    differences = ["({}) - ({})".format(*mutant.split(" = ")) for mutant in sorted(set(mutants(identity)))]
    proved = list(filter(has_normal_form_zero, differences))
    assert len(proved) < len(differences)
    for text in proved:
        assert_zero_where_defined(text, random)


@given(st.sampled_from(PROVED + UNPROVED), st.sampled_from(["1e-300", "x*1e-40", "floor(abs(y)/1000)", "(n % 7 // 6)"]))
def test_a_slight_or_distant_change_is_found(identity, change):
    assert judged(f"{identity} + {change}").verdict in (("false", "agrees") if change == "1e-300" else ("false",))


_CALLS = "sqrt abs log exp sin cos tan asin atan acos asinh acosh atanh tanh floor gamma digamma erf".split()
expressions = st.recursive(
    st.sampled_from([*KINDS, "x", "n", "1", "2", "(-1)", "(1/2)", "pi"]),
    lambda parts: st.one_of(
        st.builds("{}({})".format, st.sampled_from(_CALLS), parts),
        st.builds("({} {} {})".format, parts, st.sampled_from("+-*/^"), parts),
    ),
    max_leaves=3,
)
TEMPTING = """
sqrt(A*B) - sqrt(A)*sqrt(B); sqrt(A^2) - A; sqrt(A^2*B) - A*sqrt(B); log(A*B) - log(A) - log(B); log(A^2) - 2*log(A);
(A^B)^2 - A^(2*B); (A^2)^B - A^(2*B); (A^2)^(1/4) - sqrt(A); (A*B)^x - A^x*B^x; A^(B + 1) - A*A^B; abs(A*B) - A*abs(B); abs(A) - A;
exp(log(A)) - A; log(exp(A)) - A; sin(pi*A); cos(2*pi*A) - 1; floor(A + B) - A - floor(B); floor(A) - A; cos(asin(A)) - sqrt(1 - A^2);
gamma(A + 1) - A*gamma(A); gamma(A)*gamma(2 - A)*sin(pi*A) - pi*(1 - A); binomial(A, B) - binomial(A, A - B); binomial(A, A) - 1;
rising(A, B)*gamma(A) - gamma(A + B); max(A, B) - A; abs(A) - A + 0*sqrt(A*B); abs(A) - A + 0*log(A*B^2); (-1)^(2*A) - 1; 0^A; A^0 - 1
""".split(";")


@settings(max_examples=5 * settings().max_examples)
@given(st.sampled_from(TEMPTING), expressions, expressions, st.randoms(use_true_random=True))
def test_a_rule_holds_wherever_the_prover_uses_it(template, a, b, random):
    text = template.strip().replace("A", a).replace("B", b)
    if has_normal_form_zero(text):
        assert_zero_where_defined(text, random)


@pytest.mark.parametrize(
    ("weights", "equals", "kind", "verdict"),
    [
        ("{0: k, 1: 6 - k}", "1", "positive integer", "false"),
        ("{0: 1 - k, 1: k}", "1", "real", "false"),
        ("{1: k, 2: 1 - k}", "min(k, 1)", "positive", "agrees"),
        ("{1: k, 2: 1 - k}", "k", "real", "exact"),
    ],
)
def test_a_game_in_symbols_is_tried_just_where_it_exists(astragal, weights, equals, kind, verdict):
    chance = f"Game(0, lambda s: {weights} if s == 0 else None).probability(lambda s: s == 1)"
    assert astragal("check", "--value", chance, "--equals", equals, "--symbols", f"k:{kind}").out.startswith(verdict)
