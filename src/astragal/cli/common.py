"""What the commands share: their options, and values as text and JSON."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from flint import fmpz

from astragal.base.errors import AstragalError, InputError, Undecided
from astragal.base.limits import DIGITS
from astragal.cli.progress import end_progress
from astragal.files.plugins import load_plugins
from astragal.language.values import plain
from astragal.numbers import decide
from astragal.numbers.formatting import DEFAULT_DIGITS
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number, describe
from astragal.numbers.records import Conjecture, Estimate, stable_range
from astragal.numbers.rounding import Rounded, Rule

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
plugin_option = click.option(
    "--plugin",
    "names",
    type=FILE,
    multiple=True,
    callback=lambda ctx, parameter, paths: load_plugins(paths),
    help="Run this Python file, and add its public names to the vocabulary.",
)


def exit_code(error: AstragalError) -> int:
    return 3 if isinstance(error, Undecided) else 2


def say(text: str, error: bool = False) -> None:
    end_progress()
    click.echo(text, err=error)


def say_json(document: Any) -> None:
    say(json.dumps(document, ensure_ascii=False))


def as_text(value: Any, rule: Rule) -> str:
    value = plain(value)
    if type(value) is int:
        return str(fmpz(value))
    if isinstance(value, Number):
        if value.is_infinite:
            return f"{value} (exact)"
        return f"{value} = " * (value.standing == "exact") + f"{decide.rounded(value, rule)} ({value.standing})"
    if isinstance(value, tuple | list | range):
        return f"({', '.join(as_text(item, rule) for item in value)}{',' * (len(value) == 1)})"
    if isinstance(value, Mapping):
        return "\n".join(f"{as_text(key, rule)}: {as_text(item, rule)}" for key, item in value.items())
    if isinstance(value, Estimate | Conjecture):
        return repr(value)
    if callable(value):
        raise InputError(f"the value is {describe(value)}; call it with ()")
    return str(value)


def as_data(value: Any, rule: Rule) -> Any:
    """Return a value for JSON. An integer that a double cannot hold becomes a string."""
    value = plain(value)
    if isinstance(value, Number):
        return number_data(value, rule)
    if isinstance(value, Estimate):
        bounds = {
            key: None if (x := getattr(value, key)) is None else repr(x) for key in ("lower", "upper", "standard_error")
        }
        counts = {key: as_data(getattr(value, key), rule) for key in ("trials", "seed", "unfinished", "histogram")}
        return (
            {"standing": "estimated", "exact": None, "decimal": str(value), "confidence": value.confidence}
            | bounds
            | counts
        )
    if isinstance(value, Conjecture):
        said = (
            {"exact": None, "decimal": value.digits(rule.count)}
            if stable_range(value)
            else {"statement": value.statement}
        )
        return {"standing": "conjectured", "evidence": value.evidence} | said | as_data(value.details, rule)
    if isinstance(value, tuple | list | range):
        return [as_data(item, rule) for item in value]
    if isinstance(value, Mapping):
        return {as_text(key, rule): as_data(item, rule) for key, item in value.items()}
    return value if value is None or (isinstance(value, int) and abs(value) < 2**53) else as_text(value, rule)


def number_data(x: Number, rule: Rule) -> dict[str, Any]:
    """`lower` and `upper` follow from the digits alone, so that they do not depend on the precision that was
    reached."""
    if x.is_infinite:
        return {"standing": "exact"} | dict.fromkeys(("exact", "decimal", "lower", "upper"), str(x))
    rounded = decide.rounded(x, rule)
    exact = str(x) if x.standing == "exact" else None
    lower = upper = rounded
    if not rounded.mantissa or (rational_of(x) is not None and rounded.value == rational_of(x)):
        pass
    elif rule.mode == "truncate":
        lower, upper = (
            replace(rounded, mantissa=m)
            for m in sorted((rounded.mantissa, rounded.mantissa + (1 if rounded.mantissa > 0 else -1)))
        )
    else:
        lower, upper = (Rounded(10 * rounded.mantissa + half, rounded.exponent - 1) for half in (-5, 5))
    return {"standing": x.standing, "exact": exact, "decimal": str(rounded), "lower": str(lower), "upper": str(upper)}
