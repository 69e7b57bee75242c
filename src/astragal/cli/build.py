from pathlib import Path
from typing import Any

import click

from astragal.cli import common
from astragal.paper.build import built


@click.command("build")
@click.argument("spec", type=common.FILE)
@click.option("--out", type=common.FILE, help="The folder to write to.  [default: the spec's]")
@click.option("--check", is_flag=True, help="Write nothing, and fail if any file is stale.")
@common.json_option
@common.plugin_option
def command(spec: Path, out: Path | None, check: bool, as_json: bool, names: dict[str, Any]) -> int:
    """Write a spec's tables, macros and figures.

    \b
    Examples:
      astragal build tables/paper.toml --out tables
      astragal build tables/paper.toml --out tables --check
    """
    out = out or spec.parent
    stale, remarks = built(spec, out, check, names)
    changed = [str(path) for path in stale]
    for warning in remarks.warnings:
        common.say(f"astragal: warning: {warning}", error=True)
    if as_json:
        document: dict[str, Any] = {"stale" if check else "written": changed}
        if remarks.accounts:
            document["read"] = remarks.accounts
        if remarks.warnings:
            document["warnings"] = remarks.warnings
        common.say_json(document)
    else:
        lines = [f"{'stale' if check else 'wrote'} {path}" for path in changed] or [f"{out} is up to date"]
        common.say("\n".join([*remarks.accounts, *lines]))
    return int(check and bool(changed))
