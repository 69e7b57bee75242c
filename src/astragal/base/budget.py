"""Running many small jobs on all cores, each in its own process with a limit on its time and memory."""

import gc
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from time import monotonic
from typing import Any, TypeVar

from astragal.base.cores import core_count
from astragal.base.limits import limit_memory
from astragal.base.progress import task

T = TypeVar("T")
R = TypeVar("R")

_MEMORY = 2 * 2**30  # bytes that a job may add to those that it starts with


@dataclass
class _Running:
    place: int
    process: Any
    deadline: float


def within_budget(
    job: Callable[[T], Iterable[R]], items: Sequence[T], seconds: float, description: str
) -> list[R | None]:
    """Return, for each item, the last thing that job(item) yields before it ends or is stopped; or None."""
    context: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "fork")
    cores = core_count()
    results: list[R | None] = [None] * len(items)
    waiting = list(range(len(items)))[::-1]
    running: dict[Any, _Running] = {}

    def start(place: int) -> None:
        reading, writing = context.Pipe(duplex=False)
        process = context.Process(target=_work, args=(job, items[place], writing, seconds))
        with writing, warnings.catch_warnings(action="ignore"):  # about threads, which the child never meets
            process.start()
        running[reading] = _Running(place, process, monotonic() + seconds)

    def stop(pipe: Connection) -> None:
        process = running.pop(pipe).process
        process.kill()
        process.join()
        pipe.close()

    with task(description, len(items)) as advance:
        try:
            while waiting or running:
                while waiting and len(running) < cores:
                    start(waiting.pop())
                next_deadline = min(each.deadline for each in running.values())
                ready = wait(list(running), max(next_deadline - monotonic(), 0))
                for pipe, each in list(running.items()):
                    with suppress(EOFError, OSError):
                        if pipe in ready:
                            results[each.place] = pipe.recv()
                            continue
                    if pipe in ready or monotonic() >= each.deadline:
                        stop(pipe)
                        advance(1)
        finally:
            for pipe in list(running):
                stop(pipe)
    return results


def _work(job: Callable[[T], Iterable[R]], item: T, pipe: Connection, seconds: float) -> None:
    gc.freeze()  # a collection would copy all the memory that is shared with the owner
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(seconds) + 5)  # in case the owner is killed
        limit_memory(_MEMORY)
    with open(os.devnull, "w") as nowhere:  # FLINT prints as it runs out of memory
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
    with suppress(MemoryError):
        for result in job(item):
            pipe.send(result)
    os._exit(0)
