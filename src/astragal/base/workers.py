"""A pool of processes that stops at once when its owner is interrupted or killed."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any


class _Pool(ProcessPoolExecutor):
    def submit(self, *arguments: Any, **keywords: Any) -> Future[Any]:
        """Workers start here and inherit the mask, so that Ctrl-C cannot catch one among its imports."""
        if sys.platform == "win32":
            return super().submit(*arguments, **keywords)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(*arguments, **keywords)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextmanager
def pool_of(workers: int | None) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    lifeline, owners_end = context.Pipe(duplex=False)
    strangers = set(multiprocessing.active_children())
    with owners_end, _Pool(workers, context, _hold_lifeline, (lifeline,)) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - strangers:
                worker.kill()  # its lifeline's thread would have to wait for the end of a long call into flint
            raise


def _hold_lifeline(lifeline: Any) -> None:
    def watch() -> None:
        lifeline.poll(None)  # returns when the owner's end closes
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
