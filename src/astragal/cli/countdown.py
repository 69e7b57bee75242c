from pathlib import Path

import click

from astragal.cli import report
from astragal.games.countdown import Countdown
from astragal.games.countdown.proof import DEFAULT_EFFORT
from astragal.numbers.number import Number
from astragal.paper.plot import plot_of

effort_option = click.option(
    "--effort", type=click.IntRange(0), default=DEFAULT_EFFORT, show_default=True, help="Steps to search for a period."
)


@click.command("countdown")
@click.argument("dice", nargs=-1, required=True)
@click.option("--rows", type=click.IntRange(1, 10_000), default=20, show_default=True, help="Show best play this far.")
@effort_option
@report.game_options
def command(
    dice: tuple[str, ...],
    rows: int,
    effort: int,
    simulate: int | None,
    seed: int,
    plot: Path | None,
    digits: int,
    as_json: bool,
) -> None:
    """Report on countdown: best play, the limit and the period.

    \b
    Examples:
      astragal countdown 4 6 8
      astragal countdown d5,d10,d11 --effort 20000
    """
    game = Countdown(*dice, effort=effort)
    out, points = report.Report(f"Countdown with {_named(game.dice)}", digits), range(1, rows + 1)
    out.fact("dice", "", game.dice)
    out.fact("policy", "", [{"n": n, "best": game.best(n), "win": game.win(n)} for n in points])
    entries = [f"{n:>5}  {game.win(n):7.2%}  {_named(game.best(n))}" for n in points]
    width, half = max(map(len, entries)) + 6, (rows + 1) // 2
    heading = f"{'n':>5}  {'Win':>7}  Best"
    out.lines += [
        (a.ljust(max(width, 24)) + b).rstrip()
        for a, b in zip([heading, *entries[:half]], [heading * (rows > 1), *entries[half:], ""])
    ]
    out.lines.append("")
    out.fact("limit", "Limit", game.limit())
    out.fact("period_start", "", game.period_start())
    out.fact("kind", "", game.proof_kind())
    if game.period() is None:
        out.fact("period", "Period", None, f"no period found in {effort:,} steps")
        least = game.least_denominator()
        out.fact(
            "least_denominator",
            "If the limit is rational",
            least,
            f"its denominator is at least {Number(least).digits(3, True)}",
        )
    else:
        out.fact(
            "period",
            "Period",
            game.period(),
            f"{game.period()} from n = {game.period_start()} (proved: {game.proof_kind()})",
        )
        out.fact(
            "usage", "Best in one period", game.usage(), ", ".join(f"{n} × d{die}" for die, n in game.usage().items())
        )
        if len(game.dice) > 1:
            out.fact("rate", "Convergence per period", game.rate(), out.brief(game.rate(), 6))
    if simulate:
        out.fact("win", f"Win from n = {rows}", game.win(rows))
        out.simulation(game.simulate(rows, simulate, seed), game.win(rows))
    values = ([n, *(game.win(n) if die in game.best(n) else None for die in game.dice)] for n in points)
    labels = ["Points $n$", *(f"d{die}" for die in game.dice)]
    out.finish(as_json, plot, lambda: plot_of("points", labels, values, y_label="Chance to win"))


def _named(dice: tuple[int, ...]) -> str:
    return " ".join(f"d{die}" for die in dice)
