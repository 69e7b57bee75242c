"""Ctrl-C in FLINT, which does not look for it."""

import os
import signal
import sys
import warnings
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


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
