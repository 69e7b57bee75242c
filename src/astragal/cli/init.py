import os
from pathlib import Path

import click

from astragal.base.errors import InputError
from astragal.cli import common
from astragal.files.text import write_files

_PACKAGE = Path(__file__).parent.parent


@click.command("init")
@click.argument("folder", type=common.FILE)
@click.option("--standard", is_flag=True, help="Write the standard tables' spec, the audit and the checker instead.")
def command(folder: Path, standard: bool) -> None:
    """Write a small working paper: a spec, claims, paper.tex and a Makefile. Nothing is overwritten.

    \b
    Examples:
      astragal init my-paper && make -C my-paper
      astragal init copy --standard && astragal build copy/tables/paper.toml
    """
    if standard:
        root = _PACKAGE / "standard" if (_PACKAGE / "standard").is_dir() else _PACKAGE.parent.parent  # or a checkout
        sources = {path.relative_to(root): path for path in [root / "tables/paper.toml", *root.glob("examples/*.toml")]}
        sources[Path("verify.py")] = _PACKAGE / "verify.py"
    else:
        sources = {Path(path.name): path for path in (_PACKAGE / "paper/starter").iterdir()}
    files = {folder / name: path.read_bytes() for name, path in sorted(sources.items())}
    if taken := [path for path in files if os.path.lexists(path)]:
        raise InputError(f"{taken[0]} is already there; nothing was written")
    write_files(files)
    common.say("\n".join(f"wrote {path}" for path in files))
