import json
import subprocess
import sys
from fractions import Fraction

import pytest
from twins import UNPROVED_ZERO


def test_json(astragal):
    data = json.loads(astragal("eval", "Countdown(2, 4).limit()", "--json").out)
    assert (data["standing"], data["exact"], data["decimal"]) == ("exact", "20/29", "0.68965517241379310345")
    assert json.loads(astragal("eval", "Branching([0, 2]).mean_length()", "--json").out)["exact"] == "inf"
    assert json.loads(astragal("eval", "(1 < 2, Countdown(2, 3).best(9))", "--json").out) == {"value": [True, [2, 3]]}


@pytest.mark.parametrize("flags", [[], ["--truncate"]])
@pytest.mark.parametrize(
    ("text", "value"), [("-sqrt(2)", "-1.41421356"), ("0.99996 + 0*pi", "0.99996"), ("2/3", "2/3")]
)
def test_bounds_contain_the_value(astragal, text, value, flags):
    data = json.loads(astragal("eval", text, "--digits", 4, "--json", *flags).out)
    assert Fraction(value) - Fraction(1, 500) < Fraction(data["lower"]) <= Fraction(value) <= Fraction(data["upper"])


def test_giant_fractions(astragal):
    assert len(json.loads(astragal("eval", "(2/3)^10000", "--json").out)["exact"]) == 3011 + 1 + 4772
    assert len(astragal("eval", "(10^5000, 1)").out) > 5000


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["eval", UNPROVED_ZERO], 3, "undecided"),
        (["eval", "Countdwn(2)"], 2, "did you mean 'Countdown'"),
        (["eval", "pi", "--digits", 10**10], 2, "limit"),
        (["eval", "pi", "--digits", 0], 2, "--digits"),
        (["eval", "Battle(10^9, 10^9).win()"], 2, "limit"),
        (["eval"], 2, "EXPRESSION"),
        (["evl"], 2, "did you mean 'eval'"),
        (["eval", "1", "--plugin", "absent.py"], 2, "absent.py: no such file"),
        (["series", "pi"], 2, "exact"),
        (["series", "1/(1 - q)", "--terms", 10**10], 2, "limit"),
        (["doc", "Battle.wn"], 2, "did you mean 'win'"),
    ],
)
def test_errors_are_one_line(astragal, arguments, code, words):
    result = astragal(*arguments)
    assert (result.code, result.out, result.err.count("\n")) == (code, "", 1)
    assert words in result.err


def test_plugins(astragal, tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text("import os\nfrom fractions import Fraction\ndef half(n):\n    return Fraction(1, n)\n")
    assert astragal("eval", "half(2) + 1", "--plugin", plugin).out.startswith("3/2 = 1.5")
    assert "unknown name 'os'" in astragal("eval", "os", "--plugin", plugin).err
    assert "in 'half(0)': ZeroDivisionError" in astragal("eval", "half(0)", "--plugin", plugin).err
    plugin.write_text("x = 1\nraise ValueError('no')")
    assert "mine.py, line 2: ValueError: no" in astragal("eval", "1", "--plugin", plugin).err


def test_a_name_of_the_users_own_wins_over_a_later_plugin_that_imports_ours(astragal, tmp_path):
    (tmp_path / "own.py").write_text("I = 7\ndef beta(x):\n    return 2*x\n")
    (tmp_path / "later.py").write_text("from astragal import *\nk = 3\n")
    result = astragal("eval", "beta(I) + k", "--plugin", tmp_path / "own.py", "--plugin", tmp_path / "later.py")
    assert result.out.startswith("17")


def test_series(astragal):
    assert astragal("series", "Daleks.series()", "--terms", 5).out == "0, 1, 0, -3, 3\n"
    assert astragal("series", "1/q + 2", "--terms", 2, "--format", "bfile").out == "-1 1\n0 2\n1 0\n"


def test_every_name_has_documentation(astragal):
    names = json.loads(astragal("doc", "--json").out)["names"]
    assert len(names) > 50
    assert [entry["name"] for entry in names if not entry["doc"]] == []


def test_a_plain_question_loads_no_slow_library():
    command = [sys.executable, "-X", "importtime", "-m", "astragal", "eval", "Countdown(2,4).limit()"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "20/29" in result.stdout
    assert "flint" in loaded
    assert loaded.isdisjoint({"numpy", "sympy", "mpmath", "rich", "matplotlib"})
