from typing import Any

import click

from astragal.base.errors import InputError, located, shortened
from astragal.base.limits import TERMS
from astragal.cli import common
from astragal.files.sequences import FORMATS, written
from astragal.language.vocabulary import evaluate
from astragal.numbers.number import describe
from astragal.series.series import as_series


@click.command("series", context_settings=common.TAKES_EXPRESSION)
@click.argument("expression")
@click.option("--terms", type=click.IntRange(0), default=20, show_default=True, help="How many coefficients.")
@click.option("--format", "form", type=click.Choice(FORMATS), default="list", show_default=True)
@common.json_option
@common.plugin_option
def command(expression: str, terms: int, form: str, as_json: bool, names: dict[str, Any]) -> None:
    """Print the coefficients of q^0 … q^(N−1).

    \b
    Examples:
      astragal series 'Daleks.series()' --terms 100
      astragal series 'q/(1 - q - q^2)' --terms 1000 --format bfile
    """
    TERMS.require(terms)
    value = evaluate(expression, names)
    with located(f"in '{shortened(expression)}'"):
        if (series := as_series(value)) is None:
            raise InputError(f"the value is {describe(value)}, not a series in q")
        common.say(written(series, terms, "json" if as_json else form))
    if series.standing != "exact" and not as_json and form in ("csv", "latex"):  # these have no place to say so
        common.say(f"astragal: the series is {series.standing}, not proved", error=True)
