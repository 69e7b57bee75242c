from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from astragal.base.errors import AstragalError, InputError
from astragal.cli import common
from astragal.paper.claims import Verdict, check, errata, exit_status


@click.command("check")
@click.argument("files", nargs=-1, type=common.FILE)
@click.option("--value", metavar="EXPR", help="Check one claim about this value, without a file.")
@click.option("--stated", metavar="DIGITS", help="The digits as printed.")
@click.option("--equals", metavar="EXPR")
@click.option("--holds", metavar="EXPR")
@click.option("--digits", type=int, help="For --equals.  [default: 100]")
@click.option("--order", type=int, help="For series.  [default: 100]")
@click.option("--symbols", metavar="NAMES", help="For an identity.")
@click.option("--trials", metavar="N", help="If the stated digits come from a simulation.")
@click.option("--deviation", metavar="EXPR", help="The standard deviation of one trial, for a mean.")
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
    counts, status = Counter(v.verdict for v in verdicts), exit_status(v.status for v in verdicts)
    if as_json:
        common.say_json({"claims": [asdict(v) for v in verdicts], "summary": counts})
    elif judged := [v for v in verdicts if v.verdict != "error"]:
        summary = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
        failing = sum(v.status != 0 for v in verdicts)
        ending = f"{failing} did not pass." if failing else "All pass."
        common.say(
            "\n".join(
                [
                    *map(_line, judged),
                    f"{len(verdicts)} {'claim' if len(verdicts) == 1 else 'claims'}: {summary}. {ending}",
                ]
            )
        )
    for verdict in verdicts:
        if verdict.verdict == "error":
            common.say(f"astragal: {verdict.detail}", error=True)
    if table and status != 2:  # a table that lacks the faulty claims would look complete
        errata(verdicts).save(table)
    return status


def _of_file(path: Path, names: dict[str, Any]) -> list[Verdict]:
    try:
        return check(path, names)
    except AstragalError as error:
        return [Verdict(str(path), "error", 2, str(error), file=str(path))]


def _line(v: Verdict) -> str:
    expected = "" if not v.expect else " [as expected]" if v.expect == v.verdict else f" [FAILS: expected {v.expect}]"
    return f"{v.verdict:<10}{v.name}" + f": {v.detail}" * bool(v.detail) + expected
