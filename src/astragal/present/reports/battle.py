"""The report on a battle."""

from collections import Counter

from astragal.games.battle import Battle
from astragal.numbers.distribution import Distribution
from astragal.numbers.records import Estimate
from astragal.present.plots import Plot
from astragal.present.reports.report import BARS_TO_A_BIN, MOST_BINS, Options, Report, plot_of


def report_on(game: Battle, options: Options) -> Report:
    law = game.survivors().map(_lead)
    low, high = law.quantile("1/10000"), law.quantile("9999/10000")
    step = (high - low) // MOST_BINS + 1

    def plot() -> Plot:
        rows = ([n, law[n]] for n in range(low, high + 1, step // BARS_TO_A_BIN + 1))
        return plot_of("bars", [f"Survivors, defenders negative ({game.counting()})", "Chance"], rows)

    report = Report(f"Battle, {game.attackers:,} v {game.defenders:,}: {game.counting()}", options.digits, plot)
    report.record("attackers", game.attackers)
    report.record("defenders", game.defenders)
    report.record("stay_behind", game.stay_behind)
    report.record("counting", game.counting())
    win = game.win()
    report.fact("win", "The attacker wins", win)
    estimate = game.simulate(options.games, options.seed) if options.games else None
    if estimate:
        report.simulation(estimate, win)
    attacker_losses, defender_losses = game.mean_losses()
    report.fact("attacker_losses", "Mean losses, attacker", attacker_losses)
    report.fact("defender_losses", "Mean losses, defender", defender_losses)
    report.fact("mean_rounds", "Mean rounds", game.mean_rounds())
    report.fact("break_even", "Large armies break even at", game.break_even())
    first = game.round()
    losses = ", ".join(f"{a}:{d} {chance:.2%}" for (a, d), chance in first.items())
    report.fact("first_round", "First round's losses", first, losses)
    _survivors(report, law, range(low, high + 1), step, estimate)
    return report


def _lead(armies: tuple[int, int]) -> int:
    """The winner's troops, negative for the defender."""
    attackers, defenders = armies
    return -defenders if defenders else attackers


def _survivors(report: Report, law: Distribution, leads: range, step: int, estimate: Estimate | None) -> None:
    def bin_of(lead: int) -> int:
        return lead // step if lead < 0 else max(lead - 1, 0) // step

    binned = law.map(bin_of)
    shown = [b for b in range(bin_of(leads[0]), bin_of(leads[-1]) + 1) if b in binned]
    chances = {_label([lead for lead in law if bin_of(lead) == b]): binned[b] for b in shown}
    shares = None
    if estimate:
        counts: Counter[int] = Counter()
        for armies, count in estimate.histogram.items():
            counts[bin_of(_lead(armies))] += count
        shares = [counts[b] / estimate.trials for b in shown]
    report.histogram("Survivors", chances, shares)
    report.record("survivors", chances)


def _label(leads: list[int]) -> str:
    side = "defenders" if leads[0] < 0 else "attackers"
    fewest, most = min(map(abs, leads)), max(map(abs, leads))
    return f"{side} {fewest}–{most}" if most > fewest else f"{side} {fewest}"
