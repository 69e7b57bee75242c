"""From a spec to its files."""

import re
from collections.abc import Iterator
from itertools import chain
from os import PathLike
from pathlib import Path

from astragal.base.errors import InputError, located
from astragal.base.progress import track
from astragal.files.text import as_bytes, touching, write_files
from astragal.language.evaluator import Names
from astragal.paper import html
from astragal.paper.drawing import render
from astragal.paper.figure import FIGURE_KEYS, Figure, compute_figure
from astragal.paper.formats import csv_table, markdown_table
from astragal.paper.latex import latex_table
from astragal.paper.macros import compute_macros, macros_file
from astragal.paper.rows import Remarks
from astragal.paper.spec import Entry, Spec, read_spec
from astragal.paper.table import TABLE_KEYS, compute_table

Files = dict[Path, str | bytes]


def build(
    spec: str | PathLike[str], out: str | PathLike[str], check: bool = False, names: Names | None = None
) -> list[Path]:
    """Bring the files in `out` up to date with the spec, and return those that were missing or stale.

    With `check`, write nothing. `names` adds to the vocabulary. No file is ever deleted. Doubts come as warnings.
    """
    stale, remarks = built(Path(spec), Path(out), check, names)
    remarks.warn()
    return stale


def built(path: Path, out: Path, check: bool, names: Names | None) -> tuple[list[Path], Remarks]:
    spec = read_spec(path, names)
    files, remarks = _outputs(spec, out, draw=not check)
    if clash := {file.resolve() for file in files} & {file.resolve() for file in _inputs(spec)}:
        raise InputError(f"{min(clash)}: the build would overwrite its own input; choose another name or folder")
    stale = {file: content for file, content in files.items() if not _holds(file, content)}
    if not check:
        write_files(stale)
    return list(stale), remarks


def _inputs(spec: Spec) -> Iterator[Path]:
    yield spec.path
    for keys in chain.from_iterable(spec.sections.values()):
        data = keys.get("data") if isinstance(keys, dict) else None  # a faulty claim does not stop a build
        if isinstance(data, str):
            yield spec.path.parent / data


def _outputs(spec: Spec, out: Path, draw: bool) -> tuple[Files, Remarks]:
    if not any(spec.sections[section] for section in ("table", "macro", "figure")):
        raise InputError(f"{spec.path}: there is no [[table]], [[macro]] or [[figure]] to build")
    files: Files = {}
    taken, sections = {"macros"}, []
    remarks: dict[str, Remarks] = {}
    for place, keys in track(list(spec.entries("table")), "tables"):
        with located(place):
            entry = Entry(keys, TABLE_KEYS)
            stem = out / _file_name(entry, taken)
            grid, remarks[place] = compute_table(entry, spec.setting)
            for suffix, writer in {".tex": latex_table, ".md": markdown_table, ".csv": csv_table}.items():
                files[stem.with_suffix(suffix)] = writer(grid)
            sections.append(html.html_table(grid))
    for place, keys in track(list(spec.entries("figure")), "figures"):
        with located(place):
            entry = Entry(keys, FIGURE_KEYS)
            stem = out / _file_name(entry, taken)
            figure, remarks[place] = compute_figure(entry, spec.setting)
            files |= _figure_files(figure, stem, draw)
            sections.append(html.html_figure(figure.caption, as_bytes(files[stem.with_suffix(".svg")])))
    macros, on_macros = compute_macros(spec)
    remarks |= on_macros
    if macros:
        sections.append(html.html_macros(macros))
    files |= {out / "macros.tex": macros_file(macros), out / "index.html": html.page(spec.title, sections)}
    accounts = dict.fromkeys(account for said in remarks.values() for account in said.accounts)
    warnings = [f"{place}: {warning}" for place, said in remarks.items() for warning in said.warnings]
    return files, Remarks(tuple(accounts), tuple(warnings))


def _figure_files(figure: Figure, stem: Path, draw: bool) -> Files:
    """A picture is drawn again only if its data or description has changed, or it is missing."""
    files: Files = {stem.with_suffix(".csv"): figure.csv(), stem.with_suffix(".tex"): figure.latex(stem.name)}
    unchanged = all(_holds(path, content) for path, content in files.items())
    images: Files = {}
    for form in figure.formats:
        with touching(path := stem.with_suffix(f".{form}")):
            images[path] = path.read_bytes() if unchanged and path.is_file() else b""
        if not images[path]:
            images[path] = render(figure.plot, form) if draw else b"not drawn"
    return images | files  # pictures first: if the writing is cut short, the old description still asks for new ones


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
    with touching(path):
        if not path.is_file():
            return False
        old, new = path.read_bytes(), as_bytes(content)
    if isinstance(content, str):
        old = old.replace(b"\r\n", b"\n")  # git on Windows changes line ends
    return html.without_renderings(old) == html.without_renderings(new) if path.suffix == ".html" else old == new
