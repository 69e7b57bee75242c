"""From a spec to its files."""

import re
from os import PathLike
from pathlib import Path

from astragal.base.errors import InputError, located
from astragal.base.progress import track
from astragal.files.text import as_bytes, touching, write_files
from astragal.language.evaluator import Names
from astragal.paper.formats import csv_table, latex_table, markdown_table
from astragal.paper.macros import macros_file
from astragal.paper.spec import Entry, Spec, read_spec
from astragal.paper.table import TABLE_KEYS, compute_table


def build(
    spec: str | PathLike[str], out: str | PathLike[str], check: bool = False, names: Names | None = None
) -> list[Path]:
    """Bring the files in `out` up to date with the spec, and return those that were missing or stale.

    With `check`, write nothing. `names` adds to the vocabulary.
    """
    parsed = read_spec(Path(spec), names)
    files = {Path(out) / name: content for name, content in _outputs(parsed).items()}
    if clash := {path.resolve() for path in files} & {parsed.path.resolve()}:
        raise InputError(f"{clash.pop()}: the build would overwrite its own input")
    stale = {path: content for path, content in files.items() if not _holds(path, content)}
    if not check:
        write_files(stale)
    return list(stale)


def _outputs(spec: Spec) -> dict[str, str | bytes]:
    if not any(spec.sections[section] for section in ("table", "macro")):
        raise InputError(f"{spec.path}: there is no [[table]] or [[macro]] to build")
    files: dict[str, str | bytes] = {}
    taken = {"macros"}
    for place, keys in track(list(spec.entries("table")), "tables"):
        with located(place):
            entry = Entry(keys, TABLE_KEYS)
            name, grid = _file_name(entry, taken), compute_table(entry, spec.names)
            files |= {
                f"{name}.tex": latex_table(grid),
                f"{name}.md": markdown_table(grid),
                f"{name}.csv": csv_table(grid),
            }
    return files | {"macros.tex": macros_file(spec)}


def _file_name(entry: Entry, taken: set[str]) -> str:
    entry.require("name")
    name = entry.get("name", str)
    if not re.fullmatch("[A-Za-z0-9][A-Za-z0-9_-]{0,99}", name):
        raise InputError("the name becomes a file's name, so it has only letters, digits, - and _")
    if name.lower() in taken:  # some file systems ignore case
        raise InputError("this name is taken")
    taken.add(name.lower())
    return name


def _holds(path: Path, content: str | bytes) -> bool:
    """Does the file have this content? Git on Windows may have changed its line ends."""
    with touching(path):
        return path.is_file() and as_bytes(content) in (old := path.read_bytes(), old.replace(b"\r\n", b"\n"))
