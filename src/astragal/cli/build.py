from pathlib import Path
from typing import Any

import click

from astragal.cli import common
from astragal.paper.build import build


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
    changed = [str(path) for path in build(spec, out, check, names)]
    if as_json:
        common.say_json({"stale" if check else "written": changed})
    else:
        common.say("\n".join(f"{'stale' if check else 'wrote'} {path}" for path in changed) or f"{out} is up to date")
    return int(check and bool(changed))
