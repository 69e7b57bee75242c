"""What the commands that report on a game share."""

from collections.abc import Callable
from pathlib import Path

import click

from astragal.cli import common
from astragal.language.vocabulary import evaluate
from astragal.numbers.number import whole
from astragal.paper.drawing import image_format, save
from astragal.present.reports.report import Report


def _count(ctx: click.Context, parameter: click.Parameter, text: str | None) -> int | None:
    return None if text is None else whole(evaluate(text), f"--{parameter.name}", 1)


def _image(ctx: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    if path is not None:
        image_format(path)  # refuses a wrong ending before the work starts
    return path


_simulate_option = click.option("--simulate", metavar="N", callback=_count, help="Also play N games, such as 1e6.")
_seed_option = click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="For the simulation.")
_full_option = click.option("--full", is_flag=True, help="Print long fractions whole.")
plot_option = click.option("--plot", type=common.FILE, callback=_image, help="Draw a figure: .pdf, .svg or .png.")


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (common.json_option, _full_option, common.digits_option, plot_option, _seed_option, _simulate_option):
        command = option(command)
    return command


def show(report: Report, as_json: bool, figure: Path | None, full: bool) -> None:
    if figure:
        save(report.plot(), figure)
    if as_json:
        common.say_json(report.data)
    else:
        common.say(report.text(full))
