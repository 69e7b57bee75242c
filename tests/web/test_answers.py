"""What the page says, beside what the commands say. These tests need no server."""

import re
import shlex
from html import unescape

import pytest

from astragal.cli import cli
from astragal.paper.html import mathml
from astragal.web.jobs import Job, messages
from astragal.web.pages import PAGES

ROUGH = "given('1.25')"


def blocks(page, **typed):
    """Later blocks are not worked out until they are taken."""
    for message in messages(Job(page, typed), {}, []):
        assert "error" not in message, message
        if "html" in message:
            yield message["html"]


def badges(html):
    return re.findall(r'class="badge is-(\w+)', html)


def copies(html):
    return {label: unescape(text) for text, label in re.findall(r'data-copy="([^"]*)">Copy (\w+)', html)}


@pytest.mark.parametrize(
    ("question", "standing"),
    [
        ("1/3", "exact"),
        ("(1 + I)/2", "exact"),
        ("sqrt(2) + sqrt(3)", "enclosed"),
        ("zeta(1/2 + 14*I)", "enclosed"),
        ("Game(1, lambda m: {m + 1: 1, m - 1: 1} if 0 < m < 3 else None).mean_turns()", "exact"),
        (f"{ROUGH}*I", "given"),
        (f"{ROUGH} < 3", "given"),
        (f"1/3 if {ROUGH} < 3 else 0", "given"),
        (f"1/euler(1) % 5 if {ROUGH} < 3 else q", "given"),
        (f"[1, 2] if {ROUGH} < 3 else []", "given"),
    ],
)
def test_the_standing_is_that_of_the_copied_command(question, standing, astragal):
    html = next(blocks("ask", q=question))
    assert badges(html) == [standing]
    assert astragal(*shlex.split(copies(html)["command"])[1:]).out.endswith(f"({standing})\n")


@pytest.mark.parametrize(
    "question",
    [
        f"({ROUGH}, 1/2)",
        f"{{{ROUGH} < 3: 1/2}}",
        "Battle(3, 2).survivors()",
        "Battle(3, 2).simulate(100)",
        "guess_recurrence([2^n for n in range(12)])",
        "'pi (exact)'",
        "pi > 3",
    ],
)
def test_other_values_keep_the_words_of_the_command(question, astragal):
    html = next(blocks("ask", q=question))
    assert astragal("eval", question).out.strip() in unescape(html)
    assert badges(html) == []


@pytest.mark.parametrize(
    ("question", "latex"),
    [
        ("2/4", r"\frac{2}{4} = \frac{1}{2}"),
        ("pi", r"\pi \approx 3.14"),
        ("pi > 3", r"\pi > 3"),
        ("pi < 3", r"\pi < 3 \quad \mbox{(false)}"),
        (f"{ROUGH} < 3", r"1.25 < 3 \quad \mbox{(given)}"),
        (f"{ROUGH} > 3", r"1.25 > 3 \quad \mbox{(false, given)}"),
    ],
)
def test_copied_latex_says_no_more_than_is_known(question, latex):
    assert copies(next(blocks("ask", q=question, digits="3")))["LaTeX"] == latex


def test_copied_python_runs(capsys):
    exec(copies(next(blocks("ask", q=r"\sqrt{2}", digits="5")))["Python"], {})
    assert capsys.readouterr().out == "1.4142 enclosed\n"


@pytest.mark.parametrize(
    ("question", "cells"),
    [
        ("eta(1)", "1/24 1 25/24 -1 49/24 -1"),
        ("q^(1/2) + 2*q^(1/3)", "1/3 2 1/2 1"),
        ("1/q + 3*q", "-1 1 0 0 1 3"),
        ("1/euler(1) % 2", "0 1 1 1 2 0"),
        ("1/pochhammer(z*q)", "0 1 1 z 2 z+z2"),
        (f"1 + q if {ROUGH} < 3 else q", "0 1 given 1 1 given"),
    ],
)
def test_coefficients(question, cells):
    table = next(html for html in blocks("ask", q=question, terms="3") if "<table>" in html)
    assert [re.sub("<[^>]*>", "", cell) for cell in re.findall("<td>(.*?)</td>", table)] == cells.split()


def test_nothing_is_proved_of_a_series_that_is_not():
    *_, findings = blocks("ask", q=f"euler(1) % 2 if {ROUGH} < 3 else q")
    assert set(badges(findings)) == {"conjectured"}
    *_, findings = blocks("ask", q="euler(1) % 2")
    assert "proved" in badges(findings)


def test_a_closed_form_is_a_conjecture():
    value, forms = blocks("ask", q="1.6449340668482264")
    assert (badges(value), badges(forms)) == (["given"], ["conjectured"])
    assert "<code>pi^2/6</code>" in forms


@pytest.mark.parametrize("game", ["battle", "countdown", "branching", "daleks"])
def test_a_game_has_a_field_for_each_rule(game):
    options = {parameter.name for parameter in cli.get_command(None, game).params}
    assert options - {field.name for field in PAGES[game].fields} <= {"plot", "full", "as_json", "play"}


@pytest.mark.parametrize(
    ("page", "field", "text", "command"),
    [
        ("ask", "q", "1/0", "eval 1/0"),
        ("battle", "defend_dice", "11", "battle 10 10 --defend-dice 11"),
        ("countdown", "dice", "4 x", "countdown 4 x"),
        ("branching", "faces", "0:-1", "branching 0:-1"),
        ("daleks", "rho", "2", "daleks --rho 2"),
        ("daleks", "board", "1", "daleks --board 1"),
    ],
)
def test_an_error_has_its_field_and_the_words_of_the_command(page, field, text, command, astragal):
    (message,) = messages(Job(page, {field: text}), {}, [])
    assert message["field"] == field
    assert astragal(*command.split()).err == f"astragal: {message['error']}\n"


def test_an_escaped_character_is_typeset_without_its_backslash():
    assert "<mtext>5%_&amp;</mtext>" in mathml(r"\text{5\%\_\&}")


@pytest.mark.parametrize("ending", [", ...", "…", ""])
def test_a_sequence_is_read_as_it_is_printed(ending):
    html = next(blocks("ask", q="1 1 2 5 14 42 132 429" + ending))
    assert shlex.split(copies(html)["command"])[2] == "1, 1, 2, 5, 14, 42, 132, 429"


def test_a_long_difference_is_no_sequence():
    html = next(blocks("ask", q="100 -1 -2 -3 -4 -5 -6 -7"))
    assert "72" in copies(html)["LaTeX"]
