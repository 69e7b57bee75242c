from pathlib import Path

import click

from astragal.base.progress import track
from astragal.cli import common
from astragal.verify import judge


@click.command("verify")
@click.argument("files", nargs=-1, required=True, type=common.FILE)
@common.json_option
def command(files: tuple[Path, ...], as_json: bool) -> int:
    """Check countdown certificates, with code that shares nothing with the prover.

    \b
    Example:
      astragal verify proofs/certificates/*.json
    """
    verdicts = [judge(path) for path in track(files, "verifying")]
    if as_json:
        rows = [
            {"file": str(path), "valid": status == 0, "message": line} for path, (status, line) in zip(files, verdicts)
        ]
        common.say_json({"certificates": rows})
    for status, line in verdicts:
        if status == 2 or not as_json:
            common.say(line, error=status == 2)
    return max(status for status, _ in verdicts)
