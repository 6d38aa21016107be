"""A progress bar for a call from Python, where the command line has installed none."""

import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from symbolic_st import progress


@contextmanager
def shown_in_a_terminal(labels: Collection[str]) -> Iterator[None]:
    """Within this block, the loops with these labels get a bar on stderr, if that is a terminal."""
    if progress.reporter.get() is not None or sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress

    bars = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False)

    def counted_off(items: Iterable[Any], total: int, label: str) -> Iterator[Any]:
        task = bars.add_task(label, total=total)
        bars.start()  # Not sooner: it starts a thread, and a pool may have had to fork.
        try:
            for item in items:
                yield item
                bars.advance(task)
        finally:
            bars.remove_task(task)

    token = progress.reporter.set(
        lambda items, total, label: counted_off(items, total, label) if label in labels else items
    )
    try:
        yield
    finally:
        progress.reporter.reset(token)
        if bars.live.is_started:
            bars.stop()
