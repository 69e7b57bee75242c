from collections import Counter
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

from astragal.base.errors import AstragalError, InputError
from astragal.base.limits import FORMULA_SECONDS
from astragal.claims.check import MANUSCRIPTS, check, exit_status
from astragal.claims.errata import errata
from astragal.claims.verdicts import NO_CLAIM, Verdict
from astragal.cli import common


def _once(ctx: click.Context, parameter: click.Parameter, values: tuple[Any, ...]) -> Any:
    if len(values) > 1:
        raise InputError(f"{parameter.opts[0]} is given {len(values)} times; put several claims in a file")
    return values[0] if values else None


_key = partial(click.option, multiple=True, callback=_once)  # click itself would keep only the last


@click.command("check")
@click.argument("files", nargs=-1, type=common.FILE)
@_key("--value", metavar="EXPR", help="Check one claim about this value, without a file.")
@_key("--stated", metavar="DIGITS", help="The digits as printed.")
@_key("--equals", metavar="EXPR")
@_key("--holds", metavar="EXPR")
@_key("--digits", type=int, help="For --equals.  [default: 100]")
@_key("--order", type=int, help="For series.  [default: 100]")
@click.option(
    "--symbols",
    metavar="NAMES",
    multiple=True,
    callback=lambda ctx, parameter, names: list(names) or None,
    help="For an identity, such as x,y or n:integer.",
)
@_key("--trials", metavar="N", help="If the stated digits come from a simulation.")
@_key("--deviation", metavar="EXPR", help="The standard deviation of one trial, for a mean.")
@click.option("--errata", "table", type=common.FILE, help="Write what is wrong as a table: .tex, .md, .csv or .html.")
@click.option("--strict", is_flag=True, help="Fail on what is doubtful or skipped in a manuscript.")
@click.option(
    "--budget",
    type=click.FloatRange(0, 10**6, min_open=True),
    default=FORMULA_SECONDS.most,
    show_default=True,
    help="Seconds for each relation in a manuscript.",
)
@common.json_option
@common.plugin_option
def command(
    files: tuple[Path, ...],
    table: Path | None,
    strict: bool,
    budget: float,
    as_json: bool,
    names: dict[str, Any],
    **keys: Any,
) -> int:
    """Judge a manuscript as it is written, or a file of claims.

    \b
    Examples:
      astragal check paper.tex
      astragal check claims.toml --errata errata.tex
      astragal check --value 'Countdown(4, 6, 8).limit()' --stated 45.66%
      astragal check --holds 'Battle(12, 12).win() > 1/2'
    """
    single = {key: value for key, value in keys.items() if value is not None}
    if bool(files) == bool(single):
        raise InputError("give manuscripts or claims files, or else one claim with --value or --holds")
    if single:
        verdicts = check([single], names)
    else:
        verdicts = [v for path in files for v in _of_file(path, names, strict, budget)]
    has_a_manuscript = any(path.suffix.lower() in MANUSCRIPTS for path in files)
    judged = [v for v in verdicts if v.verdict != "error"]
    if as_json:
        common.say_json({"claims": [asdict(v) for v in verdicts], "summary": Counter(v.verdict for v in verdicts)})
    elif judged or not verdicts:
        summary = _coverage(verdicts) if has_a_manuscript else _summary(verdicts)
        common.say("\n".join([*map(repr, _claims_among(judged)), summary]))
    for verdict in verdicts:
        if verdict.verdict == "error":
            place = "" if verdict.line is None else f"{verdict.file}:{verdict.line}: {verdict.name}: "
            common.say(f"astragal: {place}{verdict.detail}", error=True)
    if table:
        errata(verdicts).save(table)
    return exit_status(v.status for v in verdicts)


def _of_file(path: Path, names: dict[str, Any], strict: bool, budget: float) -> list[Verdict]:
    try:
        return check(path, names, strict=strict, budget=budget)
    except AstragalError as error:
        return [Verdict(str(path), "error", 2, str(error), file=str(path))]


def _claims_among(verdicts: list[Verdict]) -> list[Verdict]:
    return [v for v in verdicts if v.line is None or v.note != NO_CLAIM]


def _tally(verdicts: list[Verdict]) -> str:
    counts = Counter(v.verdict for v in verdicts)
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())


def _failures(verdicts: list[Verdict]) -> str:
    failing = sum(v.status != 0 for v in verdicts)
    return f"{failing} did not pass." if failing else ""


def _summary(verdicts: list[Verdict]) -> str:
    claims = "1 claim" if len(verdicts) == 1 else f"{len(verdicts)} claims"
    return f"{claims}: {_tally(verdicts)}. {_failures(verdicts) or 'All pass.'}"


def _coverage(verdicts: list[Verdict]) -> str:
    """Say how much of a manuscript was judged."""
    claims = _claims_among(verdicts)
    judged = sum(v.verdict not in ("skipped", "undecided", "error") for v in claims)
    if claims:
        sentences = [f"Judged {judged} of {len(claims)} relations: {_tally(claims)}."]
    else:
        sentences = ["No relation was found to judge."]
    if others := len(verdicts) - len(claims):
        sentences.append(f"Set aside as no claim, such as a hypothesis: {others}.")
    return " ".join([*sentences, _failures(verdicts) or "None fails."])
