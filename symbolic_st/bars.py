"""Progress bars on stderr, for loops that turn out to be long."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from symbolic_st import progress

_PATIENCE_SECONDS = 0.5


@contextmanager
def progress_bars(labels: Collection[str] | None = None) -> Iterator[None]:
    """Within this block, long loops get a bar if stderr is a terminal: all of them, or those with these labels."""
    if progress.reporter.get() is not None:
        yield
        return
    console = Console(stderr=True)
    layout = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bars = Progress(*layout, console=console, transient=True, redirect_stdout=False, redirect_stderr=False)

    def report(items: Iterable[Any], total: int, label: str) -> Iterator[Any]:
        start, task = time.monotonic(), None
        try:
            for done, item in enumerate(items):
                if task is not None:
                    bars.update(task, completed=done)
                elif time.monotonic() - start > _PATIENCE_SECONDS and (labels is None or label in labels):
                    task = bars.add_task(label, total=total, completed=done)
                    bars.start()
                yield item
        finally:
            if task is not None:
                bars.remove_task(task)
                if not bars.tasks:
                    bars.stop()

    token = progress.reporter.set(report if console.is_terminal else None)
    try:
        yield
    finally:
        progress.reporter.reset(token)
        if bars.live.is_started:
            bars.stop()
