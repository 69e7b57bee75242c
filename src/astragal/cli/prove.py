import json
from pathlib import Path

import click

from astragal.cli import common
from astragal.cli.countdown import effort_option
from astragal.files.text import write_files
from astragal.games.countdown import Countdown


@click.command("prove")
@click.argument("dice", nargs=-1, required=True)
@click.option("--out", type=common.FILE, help="Where to write the certificate.  [default: standard output]")
@effort_option
@common.json_option
def command(dice: tuple[str, ...], out: Path | None, effort: int, as_json: bool) -> None:
    """Write a certificate for a countdown limit and period.

    \b
    Example:
      astragal prove 4 6 8 --out 4-6-8.json
    """
    certificate = Countdown(*dice, effort=effort).certificate()
    text = "{\n" + ",\n".join(f' "{key}": {json.dumps(value)}' for key, value in certificate.items()) + "\n}"
    if out:
        write_files({out: text + "\n"})
    common.say(text if as_json or not out else f"wrote {out}")
