import ast
import csv
import json
import random
import re
import runpy
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest
import twins
from twins import ROOT

from astragal import Countdown, InputError, LimitError, Undecided
from astragal.base.scope import working
from astragal.checkers import long_period as checker
from astragal.games.countdown import long_period
from astragal.games.countdown.blocks import Player, first_direction
from astragal.games.countdown.grammar import grammar_of

FOLDER = ROOT / "proofs/certificates/long"
CERTIFICATES = {path.stem: json.loads(path.read_text()) for path in sorted(FOLDER.glob("*.json"))}
SAMPLE = CERTIFICATES["7-12"]
PAPER = (ROOT / "proofs/long-periods.tex").read_text()


@pytest.mark.parametrize("name", CERTIFICATES)
def test_the_committed_certificates_are_valid_and_as_the_paper_says(name):
    c = CERTIFICATES[name]
    checker.verify(c)
    lower, upper = c["limit_between"]
    assert Fraction(lower) < Countdown(c["dice"], effort=0).limit() < Fraction(upper)
    assert f"{name.replace('-', ', ')} & {c['period']:,} & {c['period_start']:,} & {lower[:22]}" in PAPER


def test_the_paper_accounts_for_every_open_set():
    listed = re.findall(r"\\\{([0-9,]+)\\\}", PAPER.partition("flushleft")[2])
    names = {dice.replace(",", "-") for dice in listed} | set(CERTIFICATES)
    counts = {row[0]: row[1] for row in csv.reader((ROOT / "tables/countdown-atlas.csv").read_text().splitlines())}
    assert len(names) == len(listed) + len(CERTIFICATES) == int(counts["no period found"])


@pytest.mark.parametrize("dice", [(5, 7), (3, 6), (6, 8, 9, 12)])
def test_play_in_balls_is_exact_play(dice):
    with working(4000):
        word = Player(dice).play(first_direction(dice[-1]), 5000)
    game = Countdown(dice, effort=0)
    game.best(5000)
    assert [(dice[letter],) for letter in word] == [game.best(n) for n in range(1, 5001)]


def test_a_ball_that_grows_too_wide_decides_nothing():
    with working(1200):
        assert Player((5, 7)).play(first_direction(7), 50_000) is None


def test_a_false_period_is_refuted():
    # These dice repeat with period 117 from n = 546, and break at 1,228.
    seen = bytes((3, 6).index(best[0]) for best in twins.countdown((3, 6), 1000)[1][1:])
    assert seen[545:-117] == seen[545 + 117 :]
    assert long_period._settled(Player((3, 6)), seen, 545, 117) is None


def test_the_horizon_is_sharp():
    assert long_period.find_long_period((7, 12), 2367) is None
    assert long_period.find_long_period((7, 12), 2368).certificate() == SAMPLE


def test_what_the_search_refuses():
    with pytest.raises(Undecided, match="tie"):
        long_period.find_long_period((2, 3))
    with pytest.raises(Undecided, match="neither proved nor refuted"):
        long_period.find_long_period((2, 4), 100)
    with pytest.raises(InputError, match="two dice"):
        long_period.find_long_period((6,))
    with pytest.raises(LimitError):
        long_period.find_long_period((5, 100))


def test_a_grammar_spells_its_words():
    chance = random.Random(0)
    words = [bytes(chance.choices(range(3), k=length)) for length in (1, 500, 37)]
    grammar = grammar_of(words, 3)
    spelling = checker.Words([2, 3, 4], grammar.rules)
    assert [bytes(die - 2 for die in spelling.spelt(symbol)) for symbol in grammar.words] == words


def test_a_product_of_balls_holds_every_product_of_their_points():
    chance = random.Random(0)
    for _ in range(200):
        radius = chance.randint(0, 9)
        a, b = ([[chance.randint(-9, 9) for _ in range(3)] for _ in range(3)] for _ in "ab")
        moved = ([[x + chance.choice([radius, -radius]) for x in column] for column in m] for m in (a, b))
        true = checker.times(*(checker.Ball(m, 0) for m in moved))
        ball = checker.times(checker.Ball(a, radius), checker.Ball(b, radius))
        assert all(abs(x - y) <= ball.radius for u, v in zip(true.columns, ball.columns) for x, y in zip(u, v))


def stretched(ends, factor):
    """Move the second end along the segment."""
    u, v = ([int(x) for x in end] for end in ends)
    return [u, [a + int((b - a) * factor) for a, b in zip(u, v)]]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"period": 4736}, "least period is 2368"),
        ({"period_start": 61}, "starts at 60"),
        ({"limit_between": ["0.26", "0.2667"]}, "bounds on the limit"),
        ({"limit_between": ["0.2668", "0.27"]}, "bounds on the limit"),
        ({"dice": [12, 7]}, "increase"),
        ({"radius": 0}, "positive"),
        ({"radius": 1}, "tube"),
        ({"radius": str(2**600)}, "tube|not shown to be best"),
        ({"ends": SAMPLE["ends"][:1]}, "two ends"),
        ({"ends": SAMPLE["ends"][:1] * 2}, "does not end in the tube"),
        ({"ends": stretched(SAMPLE["ends"], Fraction(1, 2))}, "end 2 leaves the tube"),
        ({"ends": stretched(SAMPLE["ends"], 50)}, "not shown to be best from end 2"),
        ({"rules": [[0, 2]]}, "earlier symbols"),
        ({"cycle": -1}, "must be symbols"),
    ],
)
def test_each_altered_field_is_rejected(changes, words):
    with pytest.raises(checker.Invalid, match=words):
        checker.verify(SAMPLE | changes)


def test_a_die_that_would_be_better_is_noticed():
    # With a d11 as the second symbol, the later symbols move up by one. Every matrix is as before.
    def moved(symbol):
        return symbol + 1 if symbol else 0

    changes = {"dice": [7, 11, 12], "rules": [[moved(a), moved(b)] for a, b in SAMPLE["rules"]]}
    with pytest.raises(checker.Invalid, match="opening is not shown to be best"):
        checker.verify(SAMPLE | changes | {name: moved(SAMPLE[name]) for name in ("opening", "cycle")})


@pytest.mark.parametrize(
    "changes",
    [
        {"format": 2},
        {"more": 1},
        {"rules": 3},
        {"radius": 1.5},
        {"limit_between": [0, 1]},
        {"dice": [7, 1000]},
        {"radius": 10**600},
        {"rules": [[0, 1]] * 5001},
        {"ends": [[1] * 31] * 2},
        {"rules": [[i, i] for i in range(1, 40)]},
    ],
)
def test_what_is_no_certificate(changes):
    with pytest.raises(checker.Malformed):
        checker.verify(SAMPLE | changes)


def test_the_checker_stands_alone(tmp_path):
    copied = shutil.copy(checker.__file__, tmp_path)
    result = subprocess.run([sys.executable, "-I", "-S", copied, FOLDER / "7-12.json"], capture_output=True, text=True)
    assert (result.returncode, "period 2368 from n = 60" in result.stdout) == (0, True)
    nodes = ast.walk(ast.parse((tmp_path / "long_period.py").read_text()))
    assert {node.module for node in nodes if isinstance(node, ast.ImportFrom)} <= sys.stdlib_module_names


def test_the_script(tmp_path):
    outcome = runpy.run_path(ROOT / "examples/long_periods.py")["outcome"]
    assert outcome((5, 7), tmp_path, 1000, True) == "no period of at most 1,000 has begun by n = 1,000"
    assert outcome((7, 12), tmp_path, 3000, False) == "period 2,368 from n = 60"
    assert (tmp_path / "7-12.json").read_text() == (FOLDER / "7-12.json").read_text()


def test_long_gives_the_exact_certificate_where_the_effort_is_enough(astragal):
    assert json.loads(astragal("prove", 2, 4, "--long").out) == Countdown(2, 4).certificate()
