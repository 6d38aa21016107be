"""Long loops report here. Nothing is shown unless the command line has installed a reporter."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

reporter: ContextVar[Callable[[Iterable[Any], int, str], Iterable[Any]] | None] = ContextVar("reporter", default=None)


def track(items: Iterable[T], total: int, label: str) -> Iterable[T]:
    """The same items, counted off on the reporter if there is one."""
    report = reporter.get()
    return items if report is None else report(items, total, label)


def mapped(work: Callable[[T], R], items: Sequence[T], executor: Executor | None, label: str) -> Iterator[R]:
    """The results in sequence, computed here or on an executor.

    Dask's `map` refuses functions that it cannot hash reproducibly, and its `submit` does not.
    """
    if executor is None:
        for item in track(items, len(items), label):  # `map` would take a StopIteration in `work` for the end.
            yield work(item)
        return
    futures = deque(executor.submit(work, item) for item in items)
    try:
        for _ in track(items, len(items), label):
            yield futures.popleft().result()
    finally:
        for future in futures:
            future.cancel()
