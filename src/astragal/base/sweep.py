"""Running one function over many items, on any executor, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager
from itertools import islice
from typing import TypeVar

from astragal.base.cores import one_core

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
    with one_core():
        return [function(item) for item in batch]


def all_cores(workers: int | None = None) -> AbstractContextManager[Executor]:
    from astragal.base.workers import pool_of  # multiprocessing is slow to import

    return pool_of(workers)
