"""Ctrl-C in FLINT, which does not look for it."""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from flint import acb

T = TypeVar("T")


class _Carried(ValueError):
    """python-flint stops its integrator for a ValueError, but runs on past any other. This carries one as its cause."""


def _carried(callback: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        try:
            return callback(*arguments)
        except _Carried:
            raise
        except BaseException as error:
            raise _Carried from error

    return call


@contextmanager
def carrying_errors(integrand: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
    """Yield the integrand for flint to call, and afterwards raise its first error, or Ctrl-C's.

    After an error it is 0, on which flint ends at once. Ctrl-C's handler is wrapped too, since it may run before the
    integrand's first line.
    """
    carriers: list[_Carried] = []
    carried = _carried(integrand)

    def call(*arguments: Any) -> Any:
        try:
            return acb(0) if carriers else carried(*arguments)
        except _Carried as carrier:
            carriers.append(carrier)
            return acb(0)

    handler = signal.getsignal(signal.SIGINT) if threading.current_thread() is threading.main_thread() else None
    try:
        try:
            if callable(handler):
                signal.signal(signal.SIGINT, _carried(handler))
            yield call
        finally:
            if callable(handler):
                signal.signal(signal.SIGINT, handler)
    except _Carried as carrier:
        carriers.append(carrier)
    if carriers:
        assert carriers[0].__cause__ is not None
        raise carriers[0].__cause__ from None


def interruptibly(compute: Callable[[], T]) -> T:
    """Return compute(), from a forked process, which Ctrl-C can end in the middle of one long call."""
    import pickle  # a plain question starts without it

    if sys.platform == "win32":
        return compute()
    reading, writing = os.pipe()
    with warnings.catch_warnings(action="ignore"):  # about threads, whose locks the child never takes
        child = os.fork()
    if child == 0:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pickle.dump(compute(), pipe)
        finally:
            os._exit(0)
    try:
        os.close(writing)
        with open(reading, "rb") as pipe:
            return pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        raise MemoryError from None  # flint aborts when it runs out
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
