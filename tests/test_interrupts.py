"""Ctrl-C gives one line and exit 130. Each piece of work here would otherwise run for far longer than the test waits."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from astragal.base.interrupts import interruptibly

PLUGIN = """
import random
from pathlib import Path
from astragal import Game, integral, sin
from astragal.games.custom import linear

def begin():
    Path(__file__).with_name("begun").touch()

def area():
    value = integral(lambda x: abs(sin(x)), 0, 30)
    begin()
    return value

def dense():
    def moves(state):
        chance = random.Random(state)
        return {after: chance.getrandbits(6000) for after in range(152)} if state < 150 else None

    solve = linear._dense
    linear._dense = lambda *parts: (begin(), solve(*parts))[1]
    return Game(0, moves).probability(lambda state: state == 150)
"""


@pytest.mark.parametrize(
    "arguments",
    [
        "eval area() --digits 1000 --plugin p.py",
        "eval dense() --plugin p.py",
        "atlas --max-die 60 --max-size 2 --effort 500000 --workers 2 --out begun",
    ],
)
def test_ctrl_c(arguments, tmp_path):
    (tmp_path / "p.py").write_text(PLUGIN)
    process = subprocess.Popen(
        [sys.executable, "-m", "astragal", *arguments.split()],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        while not (tmp_path / "begun").exists() and process.poll() is None:
            time.sleep(0.05)
        time.sleep(1)
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=30)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert errors.strip() == "astragal: interrupted"
    assert process.returncode == 130


def test_a_result_comes_back_from_its_process():
    assert interruptibly(lambda: (os.getppid(), 7**100_000)) == (os.getpid(), 7**100_000)
