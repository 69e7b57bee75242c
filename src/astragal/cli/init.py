import os
from importlib.resources import files
from pathlib import Path

import click

from astragal.base.errors import InputError
from astragal.cli import common
from astragal.files.text import write_files


@click.command("init")
@click.argument("folder", type=common.FILE)
def command(folder: Path) -> None:
    """Write a small working paper: a spec, claims, paper.tex and a Makefile. Nothing is overwritten.

    \b
    Example:
      astragal init my-paper && make -C my-paper
    """
    starter = {folder / file.name: file.read_bytes() for file in files("astragal.paper").joinpath("starter").iterdir()}
    if taken := sorted(path for path in starter if os.path.lexists(path)):
        raise InputError(f"{taken[0]} is already there; nothing was written")
    write_files(starter)
    common.say("\n".join(f"wrote {path}" for path in sorted(starter)))
