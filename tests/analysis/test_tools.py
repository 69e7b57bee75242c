"""Every tool on every function, against mpmath, on intervals that straddle poles and the ends of domains."""

import signal
from contextlib import contextmanager, suppress
from fractions import Fraction
from importlib import import_module
from itertools import pairwise
from math import ceil, floor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mpmath import mp
from references import FUNCTIONS, PUBLIC, TINY, edges, in_mpmath, integers, quarters, reference
from twins import mpf

import astragal
from astragal import InputError, Undecided
from astragal.base.homes import HOMES
from astragal.numbers.graph import ball_at, narrowing

NAMES = sorted(name for name, are_whole in FUNCTIONS.items() if not all(are_whole))
JUMPING = ("floor", "ceil")
SHARE = settings(max_examples=max(settings().max_examples // 20, 2))  # for each function under each tool
DIGITS = 60
PATIENCE = settings().max_examples / 100  # seconds of work on one example

centres = st.one_of(edges, integers)
reaches = st.sampled_from([0, TINY, Fraction(1, 4), Fraction(3, 4), 1])
intervals = st.builds(lambda c, a, b: (c - a, c + b), centres, reaches, reaches).filter(
    lambda ends: ends[1] - ends[0] > 0.1
)


@st.composite
def curves(draw, name, of_the_last):
    """Return the function of one of its arguments, and its twin."""
    if name == "hypergeometric":
        before, after = [[draw(integers), draw(quarters)], [draw(quarters)]], []
    else:
        places = [i for i, is_whole in enumerate(FUNCTIONS[name]) if not is_whole]
        place = places[-1] if of_the_last else draw(st.sampled_from(places))
        values = [draw(integers if is_whole else st.one_of(integers, quarters)) for is_whole in FUNCTIONS[name]]
        before, after = values[:place], values[place + 1 :]

    def theirs(x):
        return reference(name, *map(in_mpmath, before), x, *map(in_mpmath, after))

    return lambda x: PUBLIC[name](*before, x, *after), theirs


def samples(lower, upper):
    """The ends, and each sixteenth between them, which takes in every pole but those of tan and its kin."""
    return sorted({lower, upper, *(Fraction(k, 16) for k in range(ceil(16 * lower), floor(16 * upper) + 1))})


def middle(x):
    mantissa, exponent = next(narrowing(x, 68)).mid().man_exp()
    return mp.ldexp(int(mantissa), int(exponent))


def near(x, y, digits):
    return abs(x - y) <= (1 + abs(y)) * mp.mpf(10) ** -digits


def check_roots(name, ours, theirs, lower, upper):
    level = mp.mpf(5) / 16 + mp.mpf(1) / 1024
    found = [middle(root) for root in astragal.roots(lambda x: ours(x) - Fraction(321, 1024), lower, upper)]
    values = {mpf(x): theirs(mpf(x)) - level for x in samples(lower, upper)}
    assert all(near(theirs(root), level, 12) for root in found)
    for (a, before), (b, after) in pairwise(values.items()):
        assert name in JUMPING or before * after > 0 or any(a <= root <= b for root in found)


def check_extremum(tool, side):
    def check(name, ours, theirs, lower, upper):
        value = ball_at(tool(ours, lower, upper), 40)
        best = max(side * theirs(mpf(x)) for x in samples(lower, upper))
        assert not side * value < float(best) - 1e-9 * (1 + abs(float(best)))

    return check


def check_place(tool, value_tool, side):
    def check(name, ours, theirs, lower, upper):
        place = tool(ours, lower, upper)
        best = max(side * theirs(mpf(x)) for x in samples(lower, upper))
        there = theirs(middle(place) if place.exact is None else mpf(place.exact))
        assert lower <= place <= upper
        assert side * there >= best or near(side * there, best, 12)
        assert near(middle(value_tool(ours, lower, upper)), there, 12)

    return check


def check_integral(name, ours, theirs, lower, upper):
    area = astragal.integral(ours, lower, upper)
    points = [mpf(x) for x in samples(lower, upper)]
    for a, b in pairwise(points):  # it may be singular at the points themselves
        if b - a > 2 * mpf(TINY):
            theirs((2 * a + b) / 3)
    if area.standing == "enclosed" and TINY not in (abs(end - round(end)) for end in (lower, upper)):
        cuts = [x for x in points if mp.isint(4 * x)]
        with mp.workdps(15):
            expected, doubt = mp.quad(theirs, cuts, maxdegree=4, error=True)
        assert near(middle(area), expected, 5 if doubt < 1e-9 else 2)


def check_derivative(name, ours, theirs, lower, upper):
    if (slope := astragal.derivative(ours, lower)).standing == "enclosed" and ball_at(slope, 100).rad() < 1e-15:
        with mp.workdps(4 * DIGITS):
            x, h = mpf(lower), mp.mpf(2) ** -300
            theirs(x)
            assert near(middle(slope), (theirs(x + h) - theirs(x - h)) / (2 * h), 12)


def check_sum(name, ours, theirs, lower, upper):
    start = round(4 * lower) / Fraction(4)
    total = astragal.infinite_sum(lambda k: ours(start + k) / astragal.factorial(k) ** 3)
    assert near(middle(total), mp.fsum(theirs(mpf(start) + k) / mp.factorial(k) ** 3 for k in range(25)), 12)


def check_product(name, ours, theirs, lower, upper):
    start = round(4 * lower) / Fraction(4)
    total = astragal.infinite_product(lambda k: 1 + ours(start + k) / astragal.factorial(k) ** 3)
    assert near(middle(total), mp.fprod(1 + theirs(mpf(start) + k) / mp.factorial(k) ** 3 for k in range(25)), 12)


def check_limit(name, ours, theirs, lower, upper):
    for point, side, way in ((lower, "+", 1), (upper, "-", -1)):
        value = astragal.limit(ours, point, side)
        if value.standing == "numerical" and abs(point - round(point)) == TINY:
            continue  # its samples are all on the far side of the integer
        near_it, nearer = (theirs(mpf(point) + way * mp.mpf(10) ** -digits) for digits in (42, 48))
        if value.is_infinite:
            assert (nearer - near_it) * (1 if value > 0 else -1) > 0
        elif abs(point - round(point)) != TINY:
            assert near(middle(value) if value.exact is None else mpf(value.exact), nearer, 8)


CHECKS = {
    "roots": check_roots,
    "maximum": check_extremum(astragal.maximum, 1),
    "minimum": check_extremum(astragal.minimum, -1),
    "argmax": check_place(astragal.argmax, astragal.maximum, 1),
    "argmin": check_place(astragal.argmin, astragal.minimum, -1),
    "integral": check_integral,
    "derivative": check_derivative,
    "infinite_sum": check_sum,
    "infinite_product": check_product,
    "limit": check_limit,
}
# These meet a function only through the expansions that the last three try.
ON_THE_SAME_RULES = {"finite_sum", "prime_sum", "prime_product", "continued_fraction"}


def test_every_tool_is_drawn():
    assert {*CHECKS, *ON_THE_SAME_RULES} == {name for name, home in HOMES.items() if home.startswith("analysis.")}


@pytest.fixture
def little_effort(monkeypatch):
    """A search that is bound to fail uses up its effort. With less, it says undecided sooner, and is no less sound."""
    for module in ("roots", "extrema"):
        monkeypatch.setattr(import_module(f"astragal.analysis.{module}"), "MOST_BOXES", 100)
    monkeypatch.setattr(import_module("astragal.analysis.quadrature"), "_PIECES_PER_BIT", 10)
    monkeypatch.setattr(import_module("astragal.analysis.extrapolation"), "_VAST_FALL", 2**10)


class Abandoned(KeyboardInterrupt):
    pass


@contextmanager
def abandoned_if_slow():
    """A rare example takes minutes. It is interrupted as by Ctrl-C, and counts as undecided."""

    def interrupt(number, frame):
        raise Abandoned

    signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE, PATIENCE)  # again, since a callback of the collector swallows it
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.usefixtures("little_effort")
@pytest.mark.parametrize("tool", CHECKS)
@pytest.mark.parametrize("name", NAMES)
@SHARE
@given(data=st.data())
def test_an_answer_is_right_and_exists(name, tool, data):
    ours, theirs = data.draw(curves(name, of_the_last=tool.startswith("infinite")))  # vast orders take minutes
    lower, upper = data.draw(intervals)
    # If the twin raises Undefined, the tool has answered for a function that does not exist.
    with mp.workdps(DIGITS), suppress(InputError, Undecided, Abandoned), abandoned_if_slow():
        CHECKS[tool](name, ours, theirs, lower, upper)


@pytest.mark.parametrize("tool", CHECKS)
def test_each_check_is_reached_and_can_fail(tool):
    ends = Fraction(-2), Fraction(1)
    with mp.workdps(DIGITS):
        CHECKS[tool]("exp", astragal.exp, mp.exp, *ends)
        with pytest.raises(AssertionError):
            CHECKS[tool]("exp", astragal.exp, lambda x: 9 * mp.sin(3 * x), *ends)
