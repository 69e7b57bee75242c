from typing import Any

import click

from astragal.base.errors import located, shortened
from astragal.cli import common
from astragal.language.vocabulary import evaluate
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number
from astragal.numbers.records import Conjecture, Estimate
from astragal.numbers.rounding import Rule


@click.command("eval", context_settings=common.TAKES_EXPRESSION)
@click.argument("expression")
@common.digits_option
@click.option("--truncate", is_flag=True, help="Cut the digits off instead of rounding them.")
@common.json_option
@common.plugin_option
def command(expression: str, digits: int, truncate: bool, as_json: bool, names: dict[str, Any]) -> None:
    """Print one value and its standing.

    \b
    Examples:
      astragal eval 'Countdown(4, 6, 8).limit()'
      astragal eval 'Daleks(rho=1/2).survival()' --digits 100
      astragal eval 'Battle(12, 12).win() > 1/2' --json
    """
    value, rule = evaluate(expression, names), Rule(digits, mode="truncate" if truncate else "nearest")
    with located(f"in '{shortened(expression)}'"):
        if not as_json:
            is_integer = isinstance(value, Number) and rational_of(value) is not None and rational_of(value).q == 1
            common.say(common.as_text(value, rule) + " (exact)" * is_integer)
        elif isinstance(value, Number):
            common.say_json(common.number_data(value, rule))
        else:
            data = common.as_data(value, rule)
            common.say_json(data if isinstance(value, Estimate | Conjecture) else {"value": data})
