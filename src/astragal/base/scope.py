"""The one place where flint's global precision and series cap are set."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

# flint's settings are shared by all threads, so ball arithmetic takes turns.
LOCK = RLock()


@contextmanager
def working(precision: int, length: int | None = None) -> Iterator[None]:
    """Compute with `precision` bits, and flint's series to `length` terms; then restore the caller's settings."""
    with LOCK:
        before = ctx.prec, ctx.cap
        try:
            ctx.prec, ctx.cap = precision, length or ctx.cap
            yield
        finally:
            ctx.prec, ctx.cap = before
