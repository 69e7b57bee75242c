"""Reading text as people save it, and writing it so that nothing is lost."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from astragal.base.errors import InputError, located, shortened
from astragal.base.limits import FILE_BYTES

_ANY_BYTES = "latin-1"  # it never fails, so the library never goes on to guess
_MARK_BYTES = b"\xef\xbb\xbf\xff\xfe"


@contextmanager
def touching(path: Path) -> Iterator[None]:
    """Turn the system's complaints about a file into one line."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or str(error)).lower()}") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    """Return the file with \\n for every line end."""
    with touching(path), path.open("rb") as file, located(str(path)):
        FILE_BYTES.require(os.fstat(file.fileno()).st_size)
        data = file.read(FILE_BYTES.most + 1) if not path.is_file() else file.read()
        FILE_BYTES.require(len(data))
    with located(str(path)):
        text = _in_a_usual_encoding(data) if encoding is None else _decoded(data, encoding)
    if text is None or "\0" in text:
        if data.startswith(b"PK"):
            raise InputError(f"{path}: the file is a spreadsheet or archive; save it as CSV or text")
        raise InputError(f"{path}: the file is not text; save it as UTF-8, or for a table's data set 'encoding'")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _in_a_usual_encoding(data: bytes) -> str | None:
    """It may be UTF-8, UTF-16 or UTF-32 with a BOM, or Windows-1252."""
    from bs4 import UnicodeDammit  # slow to import, and most commands read no file

    if not data.strip(_MARK_BYTES):  # the library takes an empty text for a failure
        return ""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", _ANY_BYTES])
    return None if decoded.original_encoding == _ANY_BYTES else decoded.unicode_markup


def _decoded(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (LookupError, ValueError) as error:
        raise InputError(f"'encoding' is '{shortened(encoding)}': {shortened(str(error), 120)}") from None


def write_files(files: Mapping[Path, str | bytes]) -> None:
    """Write every file under a temporary name, and only then give each its own: a failure leaves the old ones whole."""
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.tmp") for path in files if path.name}
    for path in files:
        if path.is_dir():
            raise InputError(f"{path}: is a directory")
    try:
        for path, content in files.items():
            with touching(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                with drafts[path].open("wb") as file:
                    file.write(as_bytes(content))
                    file.flush()
                    os.fsync(file.fileno())
        for path, draft in drafts.items():
            with touching(path):
                draft.replace(path)
    finally:
        for draft in drafts.values():
            if os.path.lexists(draft):
                draft.unlink()


def as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
