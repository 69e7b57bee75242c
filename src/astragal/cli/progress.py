"""Progress bars on a terminal, for work that has lasted long enough to want one."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from astragal.base.progress import Advance, listening

_DELAY = 0.5  # seconds


@dataclass(eq=False)
class _Task:
    description: str
    total: int | None
    done: int = 0
    began: float = field(default_factory=monotonic)

    def advance(self, steps: int) -> None:
        self.done += steps


class _Display:
    def __init__(self) -> None:
        self.tasks = [_Task("working", None)]
        self.finished = threading.Event()
        self.thread = threading.Thread(target=self._show, daemon=True)

    @contextmanager
    def task(self, description: str, total: int | None) -> Iterator[Advance]:
        self.tasks.append(task := _Task(description, total))
        try:
            yield task.advance
        finally:
            self.tasks.remove(task)

    def _show(self) -> None:
        if self.finished.wait(_DELAY):
            return
        from rich.console import Console
        from rich.live import Live

        console = Console(stderr=True)
        with Live(
            get_renderable=self._bars, console=console, transient=True, redirect_stdout=False, redirect_stderr=False
        ):
            self.finished.wait()

    def _bars(self) -> Any:
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        bars, now = Table.grid(padding=(0, 1)), monotonic()
        for task in [task for task in self.tasks[1:] if now - task.began > _DELAY] or self.tasks[:1]:
            bars.add_row(
                Text(task.description), ProgressBar(task.total, task.done, width=30), f"{now - task.began:.0f} s"
            )
        return bars

    def stop(self) -> None:
        self.finished.set()
        self.thread.join()


_displays: list[_Display] = []


@contextmanager
def showing_progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    _displays.append(display := _Display())
    display.thread.start()
    try:
        with listening(display.task):
            yield
    finally:
        end_progress()


def end_progress() -> None:
    """Clear the bars, before anything else is printed."""
    while _displays:
        _displays.pop().stop()
