"""Inputs at about ten times their usual size, and past their limits. Each has a new process, and 2 GB of addresses."""

from timing import Python

_SETUP = r"""
import pathlib, tempfile
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
from astragal import *
from astragal.files.manuscript import Formula, pieces_of, tokens_of

from_latex("1")  # builds the parser
folder = tempfile.TemporaryDirectory()

def manuscript(main, **parts):
    for name, text in (parts | {"main": main}).items():
        pathlib.Path(folder.name, f"{name}.tex").write_text(text)
    return list(pieces_of(tokens_of(pathlib.Path(folder.name, "main.tex"))))

def formulas(pieces):
    return sum(isinstance(piece, Formula) for piece in pieces)

def faults(pieces):
    return [piece.text for piece in pieces if getattr(piece, "kind", None) == "fault"]

def refusal(work):
    try:
        work()
    except (LimitError, Undecided) as error:
        return str(error)
    return ""

def harmonic_nest(n, depth):
    return finite_sum(lambda k: harmonic_nest(k, depth - 1) / k, 1, n) if depth else 1

def dissected_theta(n):
    return prove(theta(q, q ** (n - 1)), theta(q ** (n + 2), q ** (3 * n - 2)) + q * theta(q ** (n - 2), q ** (3 * n + 2)))

def coupled_sum():
    return infinite_sum(lambda a: infinite_sum(lambda b: infinite_sum(lambda c: 1 / (a + b + c) ** 5, 1), 1), 1)

def race(length):
    return Game(0, lambda n: {n + 1: 1, n + 2: 1} if n < length else None)
"""

# The input; the work; and what must then hold, so that no failure is timed as a success.
LARGE = [
    ("20 sums, one inside another", "x = infinite_sum(lambda n: harmonic_nest(n, 19) / 2**n, 1).digits(30)", "x[:6] == '1.9999'"),
    (
        "a double integral to 30 digits",
        "x = integral(lambda s: integral(lambda t: exp(s * t), 0, 1), 0, 1).digits(30)",
        "x[:6] == '1.3179'",
    ),
    (
        "a minimal polynomial of degree 512",
        "x = minimal_polynomial(sum(map(sqrt, [2, 3, 5, 7, 11, 13, 17, 19, 23])))",
        "len(x) == 513",
    ),
    ("a proof on Γ₁(400)", "x = dissected_theta(50)", "'400' in str(x)"),
    ("a game of 30,000 states, solved exactly", "x = race(30_000).mean_turns()", "20_000 < x < 20_001"),
    ("a formula of 18,000 characters", r"x = from_latex('+'.join([r'\frac{\pi^2}{n+1}'] * 1000))", "x.count('pi') == 1000"),
    ("a formula 45 fractions deep", r"x = from_latex(r'1+\frac{1}{' * 45 + '2' + '}' * 45)", "x.count('/') == 45"),
    (
        "reading 100 files with 5,000 formulas and uses of a macro",
        r"x = manuscript(r'\def\half#1{\frac{#1}{2}}' + r'\input{part}' * 100, part=r'So we find that $\half{x} = y$. ' * 50)",
        "formulas(x) == 5000",
    ),
]  # fmt: skip
PAST_A_LIMIT = [
    ("degree 5,000", "x = refusal(lambda: minimal_polynomial(Number(2) ** Number('1/5000')))"),
    ("a coupled triple sum", "x = refusal(coupled_sum)"),
    ("Γ₁(16,000)", "x = refusal(lambda: dissected_theta(2000))"),
    ("an endless game", "x = refusal(Game(0, lambda n: {n + 1: 1, n + 2: 1}).mean_turns)"),
    ("a formula of 1,000,000 characters", "x = refusal(lambda: from_latex('1+' * 500_000))"),
    ("one 1,000 deep", r"x = refusal(lambda: from_latex(r'\log ' * 1000 + '2'))"),
    ("an endless macro", r"(x,) = faults(manuscript(r'\def\a{\a\a}\a'))"),
    ("1,001 includes", r"(x,) = faults(manuscript(r'\input{part}' * 1001, part='a'))"),
]  # fmt: skip


def _measured(title, work, test):
    run = Python(title, work, test, _SETUP).run()
    assert run.answer == "True", title
    return f"{title} {run.seconds:.2f} s, {run.megabytes:.0f} MB"


def ten_times():
    large = "; ".join(_measured(*case) for case in LARGE)
    refused = "; ".join(_measured(title, work, "'limit is' in x or 'max_states' in x") for title, work in PAST_A_LIMIT)
    return "Large inputs, with 2 GB of addresses", f"Answered: {large}<br>Refused: {refused}"
