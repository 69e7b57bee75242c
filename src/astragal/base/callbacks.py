"""Errors, and Ctrl-C, on their way out of a function that FLINT calls."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class _Carried(ValueError):
    """python-flint stops its integrator for a ValueError, but runs on past any other. This carries one as its cause."""


@contextmanager
def carrying_errors() -> Iterator[Callable[[Any], Any]]:
    """Yield a wrapper for callbacks. Ctrl-C's handler gets it too, since it may run before a callback's first line."""

    def carried(callback: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            try:
                return callback(*arguments)
            except _Carried:
                raise
            except BaseException as error:
                raise _Carried from error

        return call

    handler = signal.getsignal(signal.SIGINT) if threading.current_thread() is threading.main_thread() else None
    try:
        try:
            if callable(handler):
                signal.signal(signal.SIGINT, carried(handler))
            yield carried
        finally:
            if callable(handler):
                signal.signal(signal.SIGINT, handler)
    except _Carried as carrier:
        assert carrier.__cause__ is not None
        raise carrier.__cause__ from None
