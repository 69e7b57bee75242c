import re
from itertools import pairwise
from pathlib import Path

import click
from flint import fmpz_poly

from astragal.base.errors import InputError
from astragal.cli import report
from astragal.games.branching import Branching
from astragal.numbers.number import Number, whole
from astragal.paper.plot import plot_of

_BINS = 14
_MOST_CRITICAL = 500


@click.command("branching")
@click.argument("faces", nargs=-1, required=True)
@click.option("--start", type=click.IntRange(0), default=1, show_default=True, help="Dice in the first roll.")
@report.game_options
def command(
    faces: tuple[str, ...], start: int, simulate: int | None, seed: int, plot: Path | None, digits: int, as_json: bool
) -> None:
    """Report on branching dice. Write FACE:WEIGHT for a loaded die.

    \b
    Examples:
      astragal branching 0 0 0 0 2 3 --start 5 --simulate 1.2e12
      astragal branching 0:0.5005 2:0.4995
    """
    words = re.split(r"[\s,]+", " ".join(faces).strip(" ,[]"))
    game = Branching(_weights(words), start)
    out = report.Report(f"Branching dice with faces {' '.join(words)}, starting with {start:,}", digits)
    out.fact("mean_face", "Mean face m", game.mean_face())
    out.fact("extinction", "Chance that the game ends", game.extinction())
    if game.extinction().standing != "exact":
        polynomial = game.extinction_polynomial()
        out.fact("extinction_polynomial", "  for one die, a root of", polynomial, _written(polynomial))
    out.fact("mean_length", "Mean length", game.mean_length())
    out.fact("length_variance", "Variance", game.length_variance())
    out.fact("mean_total", "Mean number of dice rolled", game.mean_total())
    if 0 < game.mean_face() < 1:
        out.fact("tail_constant", "C in P(length > n) ~ C·m^n", game.tail_constant())
    estimate = game.simulate(simulate, seed) if simulate else None
    if estimate:
        out.simulation(estimate, game.mean_length())
        out.fact("longest", "Longest finished game", max(estimate.histogram, default=None))
    if game.extinction() == 0:
        if plot:
            raise InputError("this game never ends, so there are no lengths to draw")
        return out.finish(as_json)
    if game.mean_face() == 1 and start > _MOST_CRITICAL:
        out.fact(
            "lengths",
            "The law of the length",
            None,
            f"left out: at m = 1 it is slow for a start above {_MOST_CRITICAL:,}",
        )
        if plot:
            raise InputError(f"at a mean face of 1, --plot needs a start of at most {_MOST_CRITICAL:,}")
        return out.finish(as_json)
    ending = game.given_it_ends()
    if game.mean_face() > 1:
        out.fact("mean_length_if_it_ends", "Mean length, if it ends", ending.mean_length())
    out.fact("mode", "Most likely length", game.length_mode())
    out.fact("median", "Median length", game.length_quantile("1/2"))
    first, last = (int(ending.length_quantile(p)) for p in ("1/1000", "19/20"))
    step = (last - first) // _BINS + 1
    bins = list(pairwise(range(first - 1, last + step, step)))
    chances = {f"{a + 1}" + f"–{b}" * (step > 1): game.p_longer(a) - game.p_longer(b) for a, b in bins}
    counts = None
    if estimate:
        counts = [sum(c for n, c in estimate.histogram.items() if a < n <= b) / estimate.trials for a, b in bins]
    out.histogram("Length", chances, counts)
    out.fact("lengths", "", [{"from": a + 1, "to": b, "chance": p} for (a, b), p in zip(bins, chances.values())])
    rows = ([n, game.p_length(n)] for n in range(first, 2 * last + 1, step // 8 + 1))
    out.finish(as_json, plot, lambda: plot_of("bars", ["Length", "Chance"], rows))


def _weights(words: list[str]) -> dict[int, Number]:
    weights: dict[int, Number] = {}
    for word in words:
        text, colon, weight = word.partition(":")
        face = whole(text, "a face", 0)
        if (amount := Number(weight if colon else 1)) < 0:
            raise InputError(f"the weight of face {face} must not be negative")
        weights[face] = weights.get(face, 0) + amount
    return weights


def _written(polynomial: list[int]) -> str:
    return re.sub(r"\+ \(-([0-9]+)\)", r"- \1", fmpz_poly(polynomial).str(var="s"))
