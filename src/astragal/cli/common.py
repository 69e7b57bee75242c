"""What the commands share: their options, and their output."""

import json
from pathlib import Path
from typing import Any

import click

from astragal.base.errors import AstragalError, Undecided
from astragal.base.limits import DIGITS
from astragal.cli.progress import end_progress
from astragal.files.plugins import load_plugins
from astragal.language.vocabulary import as_an_expression, evaluate
from astragal.numbers.formatting import DEFAULT_DIGITS

FILE = click.Path(path_type=Path)
TAKES_EXPRESSION = {"ignore_unknown_options": True}  # so that an expression may start with a minus


def _within_limit(ctx: click.Context, parameter: click.Parameter, digits: int) -> int:
    DIGITS.require(digits)
    return digits


digits_option = click.option(
    "--digits",
    type=click.IntRange(1),
    default=DEFAULT_DIGITS,
    callback=_within_limit,
    help="Significant digits.",
    show_default=True,
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
latex_option = click.option(
    "--latex", "is_latex", is_flag=True, help="Read it as LaTeX, as is done if it has a backslash."
)
PLUGIN_HELP = "Run this Python file, and add its public names to the vocabulary."
plugin_option = click.option(
    "--plugin",
    "names",
    type=FILE,
    multiple=True,
    callback=lambda ctx, parameter, paths: load_plugins(paths),
    help=PLUGIN_HELP,
)


def evaluated(text: str, names: dict[str, Any], is_latex: bool = False) -> Any:
    """Evaluate an expression, or LaTeX. How that was read goes to the error stream, if it needed an assumption."""
    expression, assumptions = as_an_expression(text, is_latex)
    if assumptions:
        say(f"read as {expression}, assuming that {'; '.join(assumptions)}", error=True)
    return evaluate(expression, names)


def exit_code(error: AstragalError) -> int:
    return 3 if isinstance(error, Undecided) else 2


def say(text: str, error: bool = False) -> None:
    end_progress()
    click.echo(text, err=error)


def say_json(document: Any) -> None:
    say(json.dumps(document, ensure_ascii=False))
