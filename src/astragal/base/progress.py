"""A progress hook. The mathematics reports to it; it is silent until a front end listens."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Advance = Callable[[int], None]
Listener = Callable[[str, int | None], AbstractContextManager[Advance]]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def task(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Open a task of `total` steps. The context gives a function that advances it."""
    listener = _listener.get()
    return listener(description, total) if listener else nullcontext(lambda steps: None)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    with task(description, len(items) if isinstance(items, Sized) else total) as advance:
        for item in items:
            yield item
            advance(1)
