"""A user's Python file, run because they asked for it on the command line."""

import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

from astragal.base.errors import InputError, shortened
from astragal.files.text import read_text


def load_plugins(paths: Iterable[Path]) -> dict[str, Any]:
    """Return the files' public names: `__all__`, or else all but modules and names that start with an underscore."""
    names: dict[str, Any] = {}
    for path in paths:
        source, module = read_text(path), ModuleType(f"_plugin_{path.stem}")
        module.__file__, sys.modules[module.__name__] = str(path), module
        sys.path.append(str(path.resolve().parent))  # for the files beside it
        try:
            exec(compile(source, str(path), "exec"), vars(module))
            public = [n for n, v in vars(module).items() if not n.startswith("_") and not isinstance(v, ModuleType)]
            names |= {name: getattr(module, name) for name in getattr(module, "__all__", public)}
        except (Exception, SystemExit) as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
            line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
            place = f"{path}, line {line}" if line else str(path)
            raise InputError(f"{place}: {type(error).__name__}: {shortened(str(error), 200)}") from None
    return names
