"""Running one function over many items, on any executor, in order and in bounded memory."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_BATCH = 16
_BATCHES_IN_FLIGHT = 256


def sweep(function: Callable[[T], R], items: Iterable[T], executor: Executor | None = None) -> Iterator[R]:
    """Yield function(item) for each item. Unlike Executor.map, this reads the items only a little ahead."""
    if executor is None:
        yield from map(function, items)
        return
    source = iter(items)
    pending: deque[Future[list[R]]] = deque()
    while True:
        while len(pending) < _BATCHES_IN_FLIGHT and (batch := list(islice(source, _BATCH))):
            pending.append(executor.submit(_each, function, batch))
        if not pending:
            return
        yield from pending.popleft().result()


def _each(function: Callable[[T], R], batch: list[T]) -> list[R]:
    return [function(item) for item in batch]


@contextmanager
def all_cores(workers: int | None = None) -> Iterator[Executor]:
    """A pool of processes that stops at once when its owner is interrupted or killed."""
    context = multiprocessing.get_context("spawn")
    lifeline, owners_end = context.Pipe(duplex=False)
    with ProcessPoolExecutor(workers, context, _hold_lifeline, (lifeline,)) as pool:
        try:
            yield pool
        except BaseException:
            owners_end.close()
            raise


def _hold_lifeline(lifeline: Any) -> None:
    def watch() -> None:
        lifeline.poll(None)  # returns when the owner's end closes
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
