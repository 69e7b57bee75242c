"""A user's Python file, run because they asked for it on the command line."""

import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

from astragal.base.errors import InputError, shortened
from astragal.files.text import read_text
from astragal.language.vocabulary import VOCABULARY
from astragal.numbers.standings import note, noting


class PluginNames(dict[str, Any]):
    """Plugins' names. Using one notes whatever unproved number its file looked at while it was loaded."""

    def __init__(self) -> None:
        super().__init__()
        self.rests_on: dict[str, set[str]] = {}

    def __getitem__(self, name: str) -> Any:
        note(*self.rests_on.get(name, ()))
        return super().__getitem__(name)


def load_plugins(paths: Iterable[Path]) -> PluginNames:
    names = PluginNames()
    for path in paths:
        with noting() as standings:
            loaded = _public_names(path)
        for name, value in loaded.items():
            is_ours = name in VOCABULARY and value is VOCABULARY[name]
            if is_ours and name in names:  # `from astragal import *` must not hide an earlier plugin's own I or beta
                continue
            names[name] = value
            names.rests_on[name] = set() if is_ours else standings
    return names


def _public_names(path: Path) -> dict[str, Any]:
    """Run the file, and return its `__all__`, or else all but modules and names that start with an underscore."""
    source = read_text(path)
    module = ModuleType(f"_plugin_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.resolve().parent))  # for the files beside it
    contents = vars(module)
    try:
        exec(compile(source, str(path), "exec"), contents)
        public = [name for name, value in contents.items() if name[0] != "_" and not isinstance(value, ModuleType)]
        return {name: getattr(module, name) for name in contents.get("__all__", public)}
    except (Exception, SystemExit) as error:
        raise InputError(f"{_place_of(error, path)}: {type(error).__name__}: {shortened(str(error), 200)}") from None


def _place_of(error: BaseException, path: Path) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    if isinstance(error, SyntaxError) and error.lineno:
        lines.append(error.lineno)
    return f"{path}, line {lines[-1]}" if lines else str(path)
