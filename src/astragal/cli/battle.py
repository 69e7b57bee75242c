from collections import Counter
from pathlib import Path
from typing import Any

import click

from astragal.cli import report
from astragal.games.battle import Battle
from astragal.numbers.distribution import Distribution
from astragal.paper.plot import plot_of

_BINS = 14


@click.command("battle")
@click.argument("attackers", type=int)
@click.argument("defenders", type=int)
@click.option("--stay-behind", default=1, show_default=True, help="Attackers that do not fight. ATTACKERS counts them.")
@click.option("--attack-dice", default=3, show_default=True)
@click.option("--defend-dice", default=2, show_default=True)
@click.option("--sides", default=6, show_default=True)
@click.option("--attack-sides", type=int, help="[default: --sides]")
@click.option("--defend-sides", type=int, help="[default: --sides]")
@click.option("--ties", type=click.Choice(["defender", "attacker"]), default="defender", show_default=True)
@click.option("--attack-bonus", default=0, help="Added to the attacker's highest die.")
@click.option("--defend-bonus", default=0, help="Added to the defender's highest die.")
@report.game_options
def command(simulate: int | None, seed: int, plot: Path | None, digits: int, as_json: bool, **rules: Any) -> None:
    """Report on a battle with the dice of Risk.

    \b
    Examples:
      astragal battle 5 3 --simulate 10000
      astragal battle 30 30 --defend-dice 3 --ties attacker
    """
    game = Battle(**rules)
    out = report.Report(f"Battle, {game.attackers:,} v {game.defenders:,}: {game.counting()}", digits)
    out.data |= {
        "attackers": game.attackers,
        "defenders": game.defenders,
        "stay_behind": game.stay_behind,
        "counting": game.counting(),
    }
    win, losses = game.win(), game.mean_losses()
    out.fact("win", "The attacker wins", win)
    estimate = game.simulate(simulate, seed) if simulate else None
    if estimate:
        out.simulation(estimate, win)
    out.fact("attacker_losses", "Mean losses, attacker", losses[0])
    out.fact("defender_losses", "Mean losses, defender", losses[1])
    out.fact("mean_rounds", "Mean rounds", game.mean_rounds())
    out.fact("break_even", "Large armies break even at", game.break_even())
    first = game.round()
    out.fact("first_round", "First round's losses", first, ", ".join(f"{a}:{d} {p:.2%}" for (a, d), p in first.items()))

    def lead(armies: tuple[int, int]) -> int:
        """The winner's troops, negative for the defender."""
        return -armies[1] or armies[0]

    law = game.survivors().map(lead)
    low, high = law.quantile("1/10000"), law.quantile("9999/10000")
    step = (high - low) // _BINS + 1

    def bin_of(troops: int) -> int:
        return troops // step if troops < 0 else max(troops - 1, 0) // step

    binned: Distribution = law.map(bin_of)
    shown = [b for b in range(bin_of(low), bin_of(high) + 1) if b in binned]
    counts: Counter[int] = Counter()
    for armies, count in estimate.histogram.items() if estimate else ():
        counts[bin_of(lead(armies))] += count
    chances = {_label([n for n in law if bin_of(n) == b]): binned[b] for b in shown}
    out.histogram("Survivors", chances, [counts[b] / estimate.trials for b in shown] if estimate else None)
    out.fact("survivors", "", chances)
    rows = ([n, law[n]] for n in range(low, high + 1, step // 8 + 1))
    out.finish(
        as_json, plot, lambda: plot_of("bars", [f"Survivors, defenders negative ({game.counting()})", "Chance"], rows)
    )


def _label(leads: list[int]) -> str:
    fewest, most = min(map(abs, leads)), max(map(abs, leads))
    return f"{'defenders' if leads[0] < 0 else 'attackers'} {fewest}" + f"–{most}" * (most > fewest)
