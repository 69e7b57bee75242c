import ast
import copy
import json
import shutil
import subprocess
import sys
import tomllib
from fractions import Fraction

import pytest
import twins
from hypothesis import given, settings
from hypothesis import strategies as st
from twins import ROOT

from astragal import Countdown, evaluate
from astragal.verify import Invalid, Malformed, verify

CERTIFICATES = sorted((ROOT / "proofs/certificates").glob("*.json"))
SAMPLES = {dice: Countdown(dice).certificate() for dice in [(5,), (2, 3), (2, 4), (2, 5, 9), (4, 6), (7, 9, 12)]}


def test_the_committed_certificates_are_valid_and_cover_the_tables(astragal):
    assert astragal("verify", *CERTIFICATES).code == 0
    (limits,) = (
        t for t in tomllib.loads((ROOT / "tables/paper.toml").read_text())["table"] if t["name"] == "countdown-limits"
    )
    sets = [*evaluate(limits["rows"]["dice"]), *evaluate("combinations(range(2, 13), 2)")]
    assert {"-".join(map(str, dice)) for dice in sets if Countdown(dice).period()} == {
        path.stem for path in CERTIFICATES
    }


def test_the_checker_stands_alone(tmp_path):
    copied = shutil.copy(ROOT / "src/astragal/verify.py", tmp_path)
    result = subprocess.run(
        [sys.executable, "-I", "-S", copied, ROOT / "proofs/certificates/3-6.json"], capture_output=True, text=True
    )
    assert result.returncode == 0
    assert "period 743 from n = 3635" in result.stdout
    modules = {
        n.module if isinstance(n, ast.ImportFrom) else n.names[0].name
        for n in ast.walk(ast.parse((tmp_path / "verify.py").read_text()))
        if isinstance(n, ast.Import | ast.ImportFrom)
    }
    assert modules <= sys.stdlib_module_names


@given(st.lists(st.integers(1, 20), min_size=1, max_size=5))
def test_every_proof_verifies(dice):
    game = Countdown(dice, effort=1024)
    if game.period():
        assert verify(json.loads(json.dumps(game.certificate()))) is None


@pytest.mark.parametrize(
    ("dice", "changes", "words"),
    [
        ((2, 4), {"limit": "21/29"}, "limit does not follow"),
        ((5,), {"limit": "1/2"}, "limit does not follow"),
        ((2, 4), {"limit": "0/0"}, "divides by zero"),
        ((2, 4), {"limit": "1/2", "recurrence": ["0", "0"]}, "divides by zero"),
        ((2, 4), {"dice": [2, 3, 4]}, "not in the cone"),
        ((2, 4), {"dice": [4, 2]}, "increasing"),
        ((2, 4), {"word": []}, "non-empty"),
        ((2, 4), {"word": [2, 2, 2, 3]}, "these dice"),
        ((2, 4), {"word": [2, 2, 4, 2]}, "not best play"),
        ((2, 4), {"start": 6}, "not best play"),
        ((2, 4), {"start": 1}, "not in the cone"),
        ((2, 4), {"repeats": 0}, "positive"),
        ((2, 4), {"period": 2}, "least period is 4"),
        ((2, 4), {"period_start": 2}, "starts at 1"),
        ((2, 4), {"weights": [["0"], ["1"]]}, "not in the cone"),
        ((2, 4), {"weights": [["1"], ["0"]]}, "leaves the cone"),
        ((2, 4), {"weights": [["1"], ["-1"]]}, "leaves the cone"),
        ((2, 4), {"weights": [["1"]]}, "weights for"),
        ((2, 4), {"generators": [], "weights": [[]]}, "not in the cone"),
        ((2, 4), {"generators": [["1", "2"]]}, "as many entries"),
        ((7, 9, 12), {"repeats": 1}, "leaves the cone"),
    ],
)
def test_each_altered_field_is_rejected(dice, changes, words):
    with pytest.raises(Invalid, match=words):
        verify(SAMPLES[dice] | changes)


@pytest.mark.parametrize("field", ["start", "repeats"])
def test_a_long_run_is_refused_before_it_is_played(field):
    with pytest.raises(Malformed, match="at most 50,000 steps"):
        verify(SAMPLES[2, 4] | {field: {"start": 9_000_001, "repeats": 1_000_000}[field]})


def test_a_long_window_has_fewer_free_steps():
    with pytest.raises(Malformed, match="at most 5,000 steps"):
        verify(SAMPLES[2, 4] | {"dice": [2, 4, 1000], "start": 49_999, "generators": [], "weights": [[]]})


def test_a_long_recurrence_is_refused_before_it_is_played():
    with pytest.raises(Malformed, match="recurrence"):
        verify(SAMPLES[2, 4] | {"recurrence": [1] * 1_000_000})


def test_padding_the_limit_earns_no_steps():
    zeros = "0" * 4000
    with pytest.raises(Malformed, match="at most 50,000 steps"):
        verify(SAMPLES[2, 4] | {"start": 100_001, "limit": f"20{zeros}/29{zeros}"})


def test_negative_weights_and_losing_generators_are_rejected():
    good = SAMPLES[2, 4]
    (g,) = good["generators"]
    with pytest.raises(Invalid, match="not in the cone"):
        verify(good | {"generators": [g, g], "weights": [[2, -1], [1, 0], [1, 0]]})
    with pytest.raises(Invalid, match="other dice are best on generator 2"):
        verify(good | {"generators": [g, [-int(x) for x in g]], "weights": [[1, 0], [1, 0], [0, 1]]})


def test_ties_must_be_the_same_throughout():
    # The next window is flat, so the limit is right. But then both dice tie, and the period does not start at 4.
    early = {
        "start": 4,
        "period_start": 4,
        "word": [2],
        "recurrence": [0, 1],
        "generators": [[2, 3, 3]],
        "weights": [[1], [0]],
    }
    with pytest.raises(Invalid, match="leaves the cone"):
        verify(SAMPLES[2, 3] | early)
    flat_too = {"generators": [[2, 3, 3], [1, 1, 1]], "weights": [[1, 0], [0, 1], [0, 1]]}
    with pytest.raises(Invalid, match="other dice are best on generator 2"):
        verify(SAMPLES[2, 3] | early | flat_too)


@settings(max_examples=400)
@given(st.sampled_from(list(SAMPLES)), st.data())
def test_whatever_is_accepted_is_true(dice, data):
    certificate = parent = copy.deepcopy(SAMPLES[dice])
    key = data.draw(st.sampled_from(list(parent)))
    while isinstance(parent[key], list) and parent[key] and data.draw(st.booleans()):
        parent, key = parent[key], data.draw(st.integers(0, len(parent[key]) - 1))
    parent[key] = data.draw(
        st.integers(-2, 14)
        | st.sampled_from([None, "x", "1/2", 1.0, True, [], [[]], {}])
        | st.lists(st.integers(0, 9), max_size=4)
    )
    try:
        verify(certificate)
    except (Invalid, Malformed):
        return
    values, best = twins.countdown(certificate["dice"], 300)
    start, period = certificate["period_start"], certificate["period"]
    assert abs(values[-1] - Fraction(certificate["limit"])) < 1e-15
    assert best[start:-period] == best[start + period :]


def test_the_commands(astragal, tmp_path):
    file = tmp_path / "c.json"
    assert astragal("prove", "d4", "d2", "--out", file).code == 0
    assert astragal("verify", file).code == 0
    text = file.read_text()
    for content, code in [
        (text.replace("20/29", "2/3"), 1),
        (text[:60], 2),
        ("[]", 2),
        ("[" * 10**5, 2),
        (text.replace("{", '{"limit": "1",'), 2),
    ]:
        file.write_text(content)
        assert astragal("verify", file).code == code
    file.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert astragal("verify", file).code == 0
    assert astragal("verify", file, tmp_path / "absent").code == 2
    assert astragal("prove", 5, 7, "--effort", 100, "--out", file).code == 3
    assert astragal("verify", file).code == 0


@pytest.mark.parametrize(
    "changes",
    [
        {"limit": "1/" + "7" * 10**6},
        {"start": "7" * 10**6},
        {"recurrence": [1, "7" * 10**6]},
        {"generators": [[1, 2, 3, "7" * 10**6]]},
        {"generators": [[1, 2, 3, 4]] * 9},
        {"weights": [[1] * 9]},
        {"word": [2, 2, 2, 4] * 10**5},
        {"dice": list(range(1, 2000))},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_a_long_list_or_number_is_refused_before_it_is_read(changes):
    with pytest.raises(Malformed, match=f"past this checker's limits: a .* in '{next(iter(changes))}'"):
        verify(SAMPLES[2, 4] | changes)


def test_padding_the_word_earns_no_steps():
    with pytest.raises(Malformed, match="at most 50,000 steps"):
        verify(SAMPLES[2, 4] | {"start": 100_001, "word": [2, 2, 2, 4] * 5_000})


def test_false_digits_in_the_limit_earn_no_steps(monkeypatch):
    monkeypatch.setattr("astragal.verify.FREE_STEPS", 100)
    with pytest.raises(Invalid, match="limit does not follow"):
        verify(SAMPLES[2, 4] | {"start": 10_001, "word": [4], "limit": f"{2**2000}/{3**1262}"})


def test_a_true_limit_lies_within_each_window(monkeypatch):
    monkeypatch.setattr("astragal.verify.FREE_STEPS", 100)
    assert verify(json.loads((ROOT / "proofs/certificates/3-6.json").read_text())) is None
