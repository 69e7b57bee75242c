"""Measurements that are counts or rates, not one timing."""

import compileall
import random
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import analysis
import page
import sizes
from timing import Python, best_of
from workloads import WORKLOADS

import astragal
from astragal import Branching, Table, evaluate, identify


def simulation():
    game = Branching([0, 0, 0, 0, 2, 3], 5)
    game.simulate(1)
    began = time.perf_counter()
    game.simulate(1.2e12)
    text = f"{1.2e12 / (time.perf_counter() - began):.1e} games a second by the population method"
    if shutil.which("cc"):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["cc", "-O2", Path(__file__).with_name("branching.c"), "-o", f"{folder}/a"], check=True)
            began = time.perf_counter()
            mean = float(subprocess.run([f"{folder}/a"], capture_output=True, check=True).stdout)
            text += f"; a plain C loop plays {1e7 / (time.perf_counter() - began):.1e}"
            assert abs(mean - game.mean_length()) < 0.01
    return "Simulating branching dice", text


def start_up():
    def best(*command):
        times = []
        for _ in range(15):
            began = time.perf_counter()
            subprocess.run([sys.executable, *command], check=True, capture_output=True)
            times.append(time.perf_counter() - began)
        return min(times)

    compileall.compile_dir(Path(astragal.__file__).parent, quiet=1)  # as an installation does
    ours, bare = best("-m", "astragal", "eval", "Countdown(2,4).limit()"), best("-c", "import flint")
    return (
        "`astragal eval 'Countdown(2,4).limit()'`",
        f"{ours:.3f} s, which is {ours / bare:.1f}× `python -c 'import flint'`",
    )


def one_core():
    """The same jobs in a process that may use only one core. PARI/GP's series use one anyway."""
    ratios = []
    for workload in WORKLOADS:
        if workload.key in ("partitions", "discriminant", "rogers-ramanujan", "product-form"):
            setup = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n" + workload.ours.setup
            if peer := best_of(workload.peers[0]):
                ratios.append((workload.key, peer.seconds / best_of(replace(workload.ours, setup=setup)).seconds))
    text = "; ".join(f"`{key}` {ratio:.1f}×" for key, ratio in ratios)
    return "The four general jobs on series, on one core, beside PARI/GP", text


def million():
    setup = "import resource; resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9, 3 * 10**9))\nfrom astragal import *"
    run = Python("Astragal", "x = Daleks.series().coefficients(10**6)", "len(x)", setup, is_patient=True).run()
    return "w∞, 1,000,000 coefficients, with 3 GB of addresses", f"{run.seconds:.0f} s, and {run.megabytes:,.0f} MB"


def _gets_a_likely_form(text):
    return any(c.grade == "likely" for c in identify(text).candidates)


def _awkward_decimal(rng):
    """Return random digits at a place where a logarithm or an exponential gains or loses digits."""
    count, zeros = rng.randint(6, 40), rng.randint(3, 40)
    figures = rng.randrange(10 ** (count - 1), 10**count)
    offset = f"{rng.choice('+-')} {figures}/10^{count + zeros}"
    return rng.choice(
        [
            f"0.{figures}e-{zeros * rng.choice([1, 10])}",
            f"0.{figures}e{zeros * rng.choice([1, 10])}",
            evaluate(f"1 {offset}").digits(count + zeros),
            evaluate(f"{rng.randint(1, 9)}/{rng.randint(2, 9)} {offset}").digits(count + zeros),
        ]
    )


def false_alarms():
    import mpmath
    import sympy

    rng = random.Random(0)
    decimals = [
        f"{rng.randrange(10)}.{rng.randrange(10 ** (n - 1)):0{n - 1}}"
        for n in (rng.randint(10, 60) for _ in range(1000))
    ]
    likely = sum(map(_gets_a_likely_form, decimals))
    awkward = sum(_gets_a_likely_form(_awkward_decimal(rng)) for _ in range(300))
    by_mpmath = by_sympy = 0
    for text in decimals[:40]:
        with mpmath.workdps(max(len(text) - 1, 15)):
            by_mpmath += mpmath.identify(mpmath.mpf(text), ["pi", "e"]) is not None
        by_sympy += sympy.nsimplify(sympy.Float(text), [sympy.pi, sympy.E]) != sympy.Rational(text)
    peers = f"of the first 40, with π and e, `mpmath.identify` offers a form for {by_mpmath} and `sympy.nsimplify` for {by_sympy}"
    ours = f"{likely} get a likely form, and {awkward} of 300 more that are tiny, huge, or near 1 or a simple fraction"
    return "`identify` on 1,000 random decimals of 10 to 60 digits", f"{ours}; {peers}"


def _planted(rng):
    """Return a form within the documented search, and the digits that it spends: those of its integers, and one a
    name."""

    def n(most=99):
        return rng.randint(1, most)

    a, b, c = rng.sample(
        ["pi", "pi^2", "sqrt(pi)", "e", "log(2)", "log(3)", "sqrt(2)", "euler_gamma", "zeta(3)", "catalan"], 3
    )
    form = rng.choice(
        [
            f"{n(10**6)}/{n(10**6)}",
            f"({n()} + {n(9)}*sqrt({rng.choice([2, 3, 5, 7, 11, 13, 19])}))/{n()}",
            f"roots(lambda x: {n(9)}*x^{rng.randint(3, 5)} + {n()}*x - {n()}, 0, 99)[0]",
            f"{n(999)}*{a}/{n(999)}",
            f"({n()}*{a} - {n()}*{b} + {n()})/{n()}",
            f"({n()}*{a} + {n()}*{b} - {n()}*{c})/{n(9)}",
            f"{rng.choice([2, 3, 5])}^({n(5)}/{n(5)})*pi^({n(5)}/{n(3)})*e^{n(3)}",
        ]
    )
    return form, sum(character.isdigit() for character in form) + sum(
        name in form for name in ("pi", "e^", "euler", "catalan")
    )


def planted_forms():
    rng, found, graded = random.Random(0), 0, 0
    for _ in range(200):
        form, spent = _planted(rng)
        value = evaluate(form)
        hits = [c for c in identify(value.digits(2 * spent + 10)).candidates if abs(evaluate(c.form) - value) < 1e-150]
        found, graded = found + bool(hits), graded + any(c.grade == "likely" for c in hits)
    began = time.perf_counter()
    identify(evaluate("gamma(1/11)").digits(50))
    seconds = time.perf_counter() - began
    text = f"{found} found, {graded} of them as likely; a search at 50 digits that finds nothing takes {seconds:.2f} s"
    return "`identify` on 200 planted forms, given twice the digits that they spend plus ten", text


def literature():
    lines = Path(__file__).with_name("closed_forms.txt").read_text(encoding="utf-8").splitlines()
    values = [evaluate(line) for line in lines if not line.startswith("#")]

    def is_found(question, value):
        likely = [evaluate(c.form) for c in identify(question).candidates if c.grade == "likely"]
        assert all(abs(form - value) < 1e-150 for form in likely)
        return bool(likely)

    from_digits = sum(is_found(value.digits(40), value) for value in values)
    from_expression = sum(is_found(value, value) for value in values)
    text = f"{from_digits} found as likely from 40 digits, and {from_expression} from the expression"
    return f"`identify` on the {len(values)} closed forms in `benchmarks/closed_forms.txt`", text


def long_table():
    rng, seconds = random.Random(0), []
    columns = [{"value": "name"}, {"value": "mean", "error": "error"}, {"value": "2*mean", "places": 2}]
    with tempfile.TemporaryDirectory() as folder:
        for count in (10_000, 100_000):
            lines = (f"run{i},{rng.random():.4f},{rng.random() / 10:.3f}\n" for i in range(count))
            (path := Path(folder) / "runs.csv").write_text("name,mean,error\n" + "".join(lines))
            began = time.perf_counter()
            Table(data=str(path), columns=columns).latex()
            seconds.append(time.perf_counter() - began)
    text = f"{seconds[1]:.1f} s, which is {seconds[1] / seconds[0]:.1f}× the time for 10,000"
    return "A table of three columns from a CSV file of 100,000 rows, as LaTeX", text


def proofs():
    """Each statement is proved in a new process, so that no other has computed its series."""
    statements = runpy.run_path(Path(__file__).parent.parent / "tests/statements.py")["STATEMENTS"]
    proving, verifying = {}, {}
    for name, (value, equals) in statements.items():
        work = f"x = prove(evaluate({value!r}), evaluate({equals!r})).certificate()"
        proving[name] = Python("Astragal", work).run().seconds
        setup = f"from astragal import *\nfrom astragal.checkers.q_series import verify\n{work}"
        verifying[name] = Python("Astragal", "verify(x)", setup=setup).run().seconds
    slowest = [f"{max(times.values()):.2g} s ({max(times, key=times.get)})" for times in (proving, verifying)]
    title = f"The {len(statements)} identities and congruences in `tests/statements.py`"
    return title, f"the slowest proof takes {slowest[0]}, and the slowest check of a certificate {slowest[1]}"


STUDIES = {
    "ten-times": sizes.ten_times,  # first, since its processes would inherit the peak memory of the others
    "start-up": start_up,
    "one-core": one_core,
    "million": million,
    "simulation": simulation,
    "false-alarms": false_alarms,
    "planted": planted_forms,
    "literature": literature,
    "proofs": proofs,
    "long-table": long_table,
    "page": page.first_blocks,
    **analysis.STUDIES,
}
