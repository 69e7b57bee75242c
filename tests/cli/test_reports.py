import json

import pytest

from astragal import Countdown


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("countdown d8,4 6 4 --simulate 1e9", "116 from n = 1"),
        ("countdown 5 7 --effort 100 --rows 1", "no period found"),
        ("countdown 1", "1 from n = 1"),
        ("branching 0 0 0 0 2 3 --start 5 --simulate 10^12", "5.4918193918996902189"),
        ("branching 0 3 --simulate 1000", "s^2 + s - 1"),
        ("branching 0 2", "inf"),
        ("branching 0", "Mean length"),
        ("branching 1 --start 0", "Mean length"),
        ("branching 0:0.5005 2:0.4995 --start 1000000", "8167.35"),
        ("battle 5 3 --simulate 100", "include 1 that stays behind"),
        ("battle 4 3 --stay-behind 0", "402241935565/626913312768"),
        ("battle 1 3", "defenders 3"),
        ("battle 300 0", "attackers 300"),
        ("battle 20 15", "attackers 19–20"),
        ("daleks --rho 1/2 --simulate 1000", "0.28094577926147422735"),
        ("daleks --rho 1", "0.51720790208786331780"),
        ("daleks --play", "turn 1"),
        ("daleks --board 2,1;2,-1", "survives"),
    ],
)
def test_reports_fit_a_screen_and_have_json_and_a_plot(astragal, tmp_path, command, words):
    result = astragal(*command.split(), "--plot", tmp_path / "figure.svg")
    assert result.code == 0, result
    assert words in result.out
    assert result.out.count("\n") <= 32
    assert max(map(len, result.out.splitlines())) <= 80
    assert (tmp_path / "figure.svg").read_text().count("<path") > 5
    assert json.loads(astragal(*command.split(), "--json").out)


def test_a_giant_fraction_is_shortened_unless_it_is_asked_for(astragal):
    assert "5359…4200/1173…4327 = 0.45661517876674401211" in astragal("countdown", 4, 6, 8).out
    assert str(Countdown(4, 6, 8).limit()) in astragal("countdown", 4, 6, 8, "--full").out


def test_a_shared_standing_is_said_once(astragal):
    out = astragal("daleks", "--rho", "1/2").out
    assert out.count("enclosed") == 1
    assert "2/3 = 0.66666666666666666667 (exact)" in out


@pytest.mark.parametrize(
    "command",
    [
        "countdown 0",
        "countdown 2d6",
        "branching x",
        "branching 0:-1 0:2",
        "branching 1 --plot a.png",
        "battle 5",
        "battle 5 3 --sides 0",
        "battle 5 3 --plot a.gif",
        "battle 5 3 --simulate 1e30",
        "daleks --rho 2",
        "daleks --board 1",
    ],
)
def test_bad_input(astragal, command):
    result = astragal(*command.split())
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
