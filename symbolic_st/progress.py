"""Long loops report here. Nothing is shown unless the command line has installed a reporter."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

reporter: ContextVar[Callable[[Iterable[Any], int, str], Iterable[Any]] | None] = ContextVar("reporter", default=None)


def track(items: Iterable[T], total: int, label: str) -> Iterable[T]:
    """The same items, counted off on the reporter if there is one."""
    report = reporter.get()
    return items if report is None else report(items, total, label)
