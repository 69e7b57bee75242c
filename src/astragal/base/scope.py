"""The one place where flint's global precision and series cap are set."""

from threading import RLock

from flint import ctx

# flint's settings are shared by all threads, so ball arithmetic takes turns.
LOCK = RLock()


class working:
    """Compute with `precision` bits, and flint's series to `length` terms; then restore the caller's settings."""

    __slots__ = ("_before", "_length", "_precision")

    def __init__(self, precision: int, length: int | None = None) -> None:
        self._precision, self._length = precision, length

    def __enter__(self) -> None:
        LOCK.acquire()
        self._before = ctx.prec, ctx.cap
        try:
            ctx.prec = self._precision
            if self._length:
                ctx.cap = self._length
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        ctx.prec, ctx.cap = self._before
        LOCK.release()
