"""How many threads FLINT may use for a large product."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from flint import ctx

from astragal.base.limits import spare_memory
from astragal.base.scope import LOCK

_MOST_THREADS = 8
_ADDRESSES_FOR_A_THREAD = 2**27  # its stack and its heap count against `ulimit -v`
_shares_the_cores: ContextVar[bool] = ContextVar("shares the cores", default=False)


@contextmanager
def one_core() -> Iterator[None]:
    """For work of which other copies run at the same time."""
    token = _shares_the_cores.set(True)
    try:
        yield
    finally:
        _shares_the_cores.reset(token)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _threads(needed: float) -> int:
    multiprocessing = sys.modules.get("multiprocessing")  # a worker has imported it
    if _shares_the_cores.get() or (multiprocessing and multiprocessing.parent_process()):
        return 1
    room = int((spare_memory() - 2 * needed) // _ADDRESSES_FOR_A_THREAD)
    return max(min(core_count(), room, _MOST_THREADS), 1)


@contextmanager
def threaded(needed: float) -> Iterator[None]:
    """Use all cores for work that needs so many bytes, unless the caller has chosen a number of threads."""
    with LOCK:
        if ctx.threads != 1 or (threads := _threads(needed)) == 1:
            yield
            return
        ctx.threads = threads
        try:
            yield
        finally:
            ctx.threads = 1
