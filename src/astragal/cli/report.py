"""A game's report: facts, a table and a histogram, as one screen of text or as JSON."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from astragal.cli import common
from astragal.language.vocabulary import evaluate
from astragal.numbers import decide
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number, whole
from astragal.numbers.records import Conjecture, Estimate
from astragal.numbers.rounding import Rule
from astragal.paper.plot import Plot, image_format, save

_BAR = 40


def _count(ctx: click.Context, parameter: click.Parameter, text: str | None) -> int | None:
    return None if text is None else whole(evaluate(text), f"--{parameter.name}", 1)


def _image(ctx: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    return path if path is None or image_format(path) else None


_simulate_option = click.option("--simulate", metavar="N", callback=_count, help="Also play N games, such as 1e6.")
_seed_option = click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="For the simulation.")
plot_option = click.option("--plot", type=common.FILE, callback=_image, help="Draw a figure: .pdf, .svg or .png.")


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (common.json_option, common.digits_option, plot_option, _seed_option, _simulate_option):
        command = option(command)
    return command


@dataclass
class Report:
    title: str
    digits: int
    lines: list[str] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)

    def fact(self, key: str, label: str, value: Any, text: str | None = None) -> None:
        """Record a value under `key` for JSON, and show it if it has a label."""
        self.data[key] = common.as_data(value, Rule(self.digits))
        if label:
            self.lines.append(f"{label:<30} {text or self.brief(value)}")

    def brief(self, value: Any, digits: int | None = None) -> str:
        """Like `eval`, but a fraction that would fill the screen is left to --json."""
        rule = Rule(digits or self.digits)
        if isinstance(value, Number) and rational_of(value) is not None and rational_of(value).height_bits() > 300:
            return (
                f"{decide.rounded(value, rule)} (exact; its denominator has {len(str(rational_of(value).q)):,} digits)"
            )
        if isinstance(value, Conjecture):
            return f"{value} (conjectured)"
        if isinstance(value, tuple):
            return ", ".join(self.brief(item, digits) for item in value)
        return common.as_text(value, rule)

    def simulation(self, estimate: Estimate, exact: Number) -> None:
        self.fact("simulation", "Simulated", estimate)
        if not exact.is_infinite and (distance := estimate.distance(exact)) is not None:
            self.data["standard_errors"] = distance
            self.lines.append(f"{'':<30} {distance:+.2f} standard errors from the true value")

    def histogram(self, heading: str, chances: Mapping[str, Number], counts: Sequence[float] | None = None) -> None:
        top, width = max(map(float, chances.values())) or 1, max(map(len, [heading, *chances]))
        self.lines += ["", f"{heading:>{width}}   Chance" + "  Simulated" * (counts is not None)]
        for i, (label, chance) in enumerate(chances.items()):
            simulated = "" if counts is None else f"{counts[i]:11.3%}"
            bar = "#" * round(_BAR * float(chance) / top)
            self.lines.append(f"{label:>{width}} {chance:8.3%}{simulated}  {bar}".rstrip())

    def finish(self, as_json: bool, path: Path | None = None, draw: Callable[[], Plot] | None = None) -> None:
        if path and draw:
            save(draw(), path)
        if as_json:
            common.say_json(self.data)
        else:
            common.say("\n".join([self.title, "", *self.lines]))
