from pathlib import Path
from typing import Any

import click

from astragal.cli import report
from astragal.games.battle import Battle
from astragal.present.reports.battle import report_on
from astragal.present.reports.report import Options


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
def command(
    simulate: int | None, seed: int, plot: Path | None, digits: int, full: bool, as_json: bool, **rules: Any
) -> None:
    """Report on a battle with the dice of Risk.

    \b
    Examples:
      astragal battle 5 3 --simulate 10000
      astragal battle 30 30 --defend-dice 3 --ties attacker
    """
    report.show(report_on(Battle(**rules), Options(digits, simulate, seed)), as_json, plot, full)
