import re
from pathlib import Path

import click

from astragal.base.errors import InputError
from astragal.cli import report
from astragal.games.daleks import Daleks, DaleksBoard
from astragal.language.vocabulary import evaluate
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number
from astragal.numbers.records import stable_range
from astragal.paper.plot import board_plot, plot_of


@click.command("daleks")
@click.option("--rho", help="The density, as an expression.  [default: the best]")
@click.option("--play", is_flag=True, help="Play one random board, turn by turn.")
@click.option("--board", help="Play the board with Daleks at these cells, such as '2,1 2,-1 3,0'.")
@click.option("--depth", type=click.IntRange(0), default=6, show_default=True, help="Rows of a random board.")
@report.game_options
def command(
    rho: str | None,
    play: bool,
    board: str | None,
    depth: int,
    simulate: int | None,
    seed: int,
    plot: Path | None,
    digits: int,
    as_json: bool,
) -> None:
    """Report on the Doctor's chances against the Daleks, or play a board.

    \b
    Examples:
      astragal daleks --rho 1/2 --simulate 100000
      astragal daleks --play --seed 4 --plot game.pdf
    """
    game = Daleks(Daleks.best_density() if rho is None else evaluate(rho))
    if play or board is not None:
        start = game.board(depth, seed) if board is None else _read_board(board)
        out = report.Report("Daleks: @ the Doctor, D a Dalek, * debris", digits, [start.picture()])
        out.fact("survives", "", start.survives())
        out.fact("turns", "", [{"daleks": sorted(b.daleks), "debris": sorted(b.debris)} for b in start.play()])
        return out.finish(as_json, plot, lambda: board_plot(start))
    out = report.Report("Daleks. Chances are for one quadrant, unless they say the plane.", digits)
    _at_density(out, game)
    if simulate:
        out.fact("survival_to_depth", f"Survival to depth {depth}", game.survival(depth))
        out.simulation(game.simulate(simulate, depth, seed), game.survival(depth))
    out.lines.append("")
    _over_all_densities(out)
    games = (Daleks(Number(k) / 200) for k in range(1, 200))
    rows = ([g.rho, g.survival(), g.tardis(), g.sonic()] for g in games)
    out.finish(
        as_json, plot, lambda: plot_of("curves", [r"$\rho$", "Survival", "TARDIS", "Sonic"], rows, y_label="Chance")
    )


def _at_density(out: report.Report, game: Daleks) -> None:
    out.fact("rho", "Density rho", game.rho)
    out.fact("survival", "Survival w", game.survival())
    out.fact("tardis", "With the TARDIS", game.tardis())
    if rational_of(game.q) != 0:
        out.fact("sonic", "With the sonic too", game.sonic())
        out.fact("conditional", "If the first cell is empty", game.conditional())
    out.fact("plane", "The plane", game.plane())
    out.fact("plane_tardis", "  with the TARDIS", game.tardis(4))
    if rational_of(game.q) != 0:
        out.fact("plane_sonic", "  with the sonic too", game.sonic(4))


def _over_all_densities(out: report.Report) -> None:
    best, worst = Daleks.best_density(), Daleks.worst_sonic_density()
    out.fact("best_density", "Best density, proved unique", best)
    out.fact("best_survival", "  survival there", Daleks(best).survival())
    out.fact("worst_sonic_density", "Worst with the sonic, likewise", worst)
    out.fact("worst_sonic", "  chance there", Daleks(worst).sonic())
    crossings = Daleks.sonic_crossings()
    out.fact("sonic_crossings", "  below 3/5 just between", crossings, out.brief(crossings, 10))
    out.fact("tardis_supremum", "TARDIS stays below its limit", Daleks.tardis_supremum())
    out.fact("coefficients", "w in q = 1 - rho", Daleks.series()[:10], repr(Daleks.series()))
    terms = {name: c for name, c in Daleks.small_density_terms().items() if stable_range(c)}
    law = " + ".join(f"{c.digits(6)}*{name}" for name, c in list(terms.items())[:4]).replace("+ -", "- ")
    out.fact("small_density", "w in tau = -log(q)", terms, f"{law} + … (conjectured)")
    growth = Daleks.coefficient_growth()
    out.fact(
        "growth",
        "Peaks of its coefficients",
        growth,
        f"n^({growth['power']})*exp({growth['rate']}*sqrt(n)) (conjectured)",
    )


def _read_board(text: str) -> DaleksBoard:
    numbers = re.split(r"[\s,;()\[\]]+", text.strip(" ()[]")) if text.strip() else []
    if len(numbers) % 2 or not all(re.fullmatch("-?[0-9]{1,9}", number) for number in numbers):
        raise InputError("--board takes pairs of whole numbers, such as '2,1 2,-1 3,0'")
    return DaleksBoard(zip(map(int, numbers[::2]), map(int, numbers[1::2])))
