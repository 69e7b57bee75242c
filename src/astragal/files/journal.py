"""A file of JSON lines that one run appends to, and that a later run can go on with."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from astragal.base.errors import InputError
from astragal.files.text import touching


@dataclass
class Journal:
    file: IO[bytes]
    path: Path
    what: str  # for messages, such as "an atlas"

    def read(self, opening: bytes, keys: set[str]) -> Iterator[tuple[int, dict[str, Any]]]:
        """Yield each line with its number. Then cut off a half-written last line, if it starts as ours do."""
        self.file.seek(0)
        end = 0
        for number, raw in enumerate(self.file, 1):
            if not raw.endswith(b"\n") and opening.startswith(raw[: len(opening)]):
                self.file.truncate(end)
                return
            try:
                line = json.loads(raw)
            except (ValueError, RecursionError):
                line = None
            if not isinstance(line, dict) or not keys <= line.keys():
                raise InputError(f"{self.path}, line {number}: this is not {self.what}; nothing was changed")
            end += len(raw)
            yield number, line

    def append(self, line: dict[str, Any]) -> dict[str, Any]:
        self.file.write(json.dumps(line).encode() + b"\n")
        self.file.flush()
        return line


@contextmanager
def open_journal(path: Path, what: str) -> Iterator[Journal]:
    with touching(path), path.open("a+b") as file:
        try:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except ImportError:  # Windows has no advisory locks
            pass
        except BlockingIOError:
            raise InputError(f"{path}: another run is writing this file") from None
        yield Journal(file, path, what)
