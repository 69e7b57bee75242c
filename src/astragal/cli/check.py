from collections import Counter
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

from astragal.base.errors import AstragalError, InputError
from astragal.claims.check import Verdict, check, exit_status
from astragal.claims.errata import errata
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
@common.json_option
@common.plugin_option
def command(files: tuple[Path, ...], table: Path | None, as_json: bool, names: dict[str, Any], **keys: Any) -> int:
    """Judge a paper's claims.

    \b
    Examples:
      astragal check claims.toml --errata errata.tex
      astragal check --value 'Countdown(4, 6, 8).limit()' --stated 45.66%
      astragal check --holds 'Battle(12, 12).win() > 1/2'
    """
    single = {key: value for key, value in keys.items() if value is not None}
    if bool(files) == bool(single):
        raise InputError("give claims files, or else one claim with --value or --holds")
    verdicts = check([single], names) if single else [verdict for path in files for verdict in _of_file(path, names)]
    counts = Counter(v.verdict for v in verdicts)
    if as_json:
        common.say_json({"claims": [asdict(v) for v in verdicts], "summary": counts})
    elif judged := [v for v in verdicts if v.verdict != "error"]:
        common.say("\n".join([*map(_line, judged), _summary(verdicts, counts)]))
    for verdict in verdicts:
        if verdict.verdict == "error":
            common.say(f"astragal: {verdict.detail}", error=True)
    if table:
        errata(verdicts).save(table)
    return exit_status(v.status for v in verdicts)


def _of_file(path: Path, names: dict[str, Any]) -> list[Verdict]:
    try:
        return check(path, names)
    except AstragalError as error:
        return [Verdict(str(path), "error", 2, str(error), file=str(path))]


def _line(v: Verdict) -> str:
    line = f"{v.verdict:<10}{v.name}: {v.detail}" if v.detail else f"{v.verdict:<10}{v.name}"
    if v.warning:
        return f"{line} [warning: {v.warning}]"
    if v.status and v.expect:
        return f"{line} [FAILS: expected {v.expect}]"
    if v.expect:
        return f"{line} [as expected]" if v.expect == v.verdict else f"{line} [better than {v.expect}]"
    return line


def _summary(verdicts: list[Verdict], counts: Counter[str]) -> str:
    claims = "1 claim" if len(verdicts) == 1 else f"{len(verdicts)} claims"
    kinds = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    failing = sum(v.status != 0 for v in verdicts)
    return f"{claims}: {kinds}. " + (f"{failing} did not pass." if failing else "All pass.")
