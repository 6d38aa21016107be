"""The one clock. Long loops report here, so that a job is stopped at the time limit, and a terminal shows its progress.

Nothing is forecast from sizes. A loop is refused early only if its own measured rate shows that it will not fit.
"""

import math
import numbers
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import pairwise
from time import monotonic as monotonic
from typing import Any, NoReturn, TypeVar

from symbolic_st import limits
from symbolic_st.errors import InputError, LimitError, brief

T = TypeVar("T")
R = TypeVar("R")

_WINDOW_SECONDS = 0.3
_WINDOWS, _ITEMS = 3, 6
"""A rate is the best of so many windows in a row, with so many items in all. One slow item then refuses nothing."""
_MARGIN = 2
"""A loop must need so many times what is left, as its later items may be quicker."""


@dataclass
class _Job:
    name: str
    instead: str
    """The cheaper way."""
    seconds: float
    start: float
    """It moves on with any time that is not counted."""
    error: LimitError | None = None
    """Once a job is stopped it stays so, even if a user's function swallows the error."""

    def elapsed(self) -> float:
        return monotonic() - self.start

    def stop(self, needed: float | None = None) -> NoReturn:
        fate = "was stopped at" if needed is None else f"would take {_duration(needed)}, which is past"
        wait = "SECONDS" if needed is None or needed > 10**9 else math.ceil(1.5 * needed)
        self.error = self.error or LimitError(
            f"{self.name} {fate} the time limit. {self.instead} "
            f"To wait, pass --time-limit {wait}, or use `with symbolic_st.time_limit(...)`."
        )
        self.error.is_of_time = True
        raise self.error


_limit: ContextVar[float] = ContextVar("time_limit", default=limits.SECONDS)
_running: ContextVar[_Job | None] = ContextVar("job", default=None)
_bars: ContextVar[tuple[Any, Collection[str] | None] | None] = ContextVar("bars", default=None)


@contextmanager
def _set(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Within this block, let each job run for so many seconds. The default is 60.

    Values are computed when they are looked up, so look them up inside the block too.

    >>> import symbolic_st as sst
    >>> with sst.time_limit(3600):
    ...     values = dict(sst.shapley_taylor(sst.games.airport(range(1, 11)), order=2))
    """
    if isinstance(seconds, bool) or not isinstance(seconds, numbers.Real) or not float(seconds) > 0:
        raise InputError(f"The time limit must be a number of seconds above 0, and is {brief(seconds)}.")
    with _set(_limit, float(seconds)):
        yield


def allowed_seconds() -> float:
    return _limit.get()


def seconds_left() -> float:
    running = _running.get()
    return math.inf if running is None else max(running.seconds - running.elapsed(), 0)


@contextmanager
def job(name: str, instead: str, seconds: float | None = None) -> Iterator[None]:
    """Start the clock. Within another job this is only a part of that, unless it has `seconds` of its own."""
    outer = _running.get()
    if outer is not None and seconds is None:
        yield
        return
    start = monotonic()
    own = _Job(name, instead, min(allowed_seconds() if seconds is None else seconds, seconds_left()), start)
    try:
        with _set(_running, own):
            yield
    finally:
        if outer is not None:
            outer.start += own.start - start
        if own.error is not None:
            tick()
            raise own.error from None


def tick() -> None:
    """Stop here if the time is up. A loop of unknown length calls this."""
    running = _running.get()
    if running is not None and (running.error or monotonic() - running.start > running.seconds):
        running.stop()


@contextmanager
def uncounted() -> Iterator[None]:
    """For a call of the user's model."""
    running, start = _running.get(), monotonic()
    try:
        with _set(_running, None):
            yield
    finally:
        if running is not None:
            running.start += monotonic() - start


def track(items: Iterable[T], total: int, label: str, costly: int | None = None) -> Iterator[T]:
    """The same items, under the clock. If most are only looked up, `costly` says how many need work."""
    running, (bars, labels) = _running.get(), _bars.get() or (None, None)
    clock = monotonic if running is None else running.elapsed
    marks, task = deque([(0, clock())], maxlen=_WINDOWS + 1), None
    try:
        for done, item in enumerate(items):
            now = clock()
            if running is not None and (running.error or now > running.seconds):
                running.stop()
            if done and now > marks[-1][1] + _WINDOW_SECONDS:
                marks.append((done, now))
                if running is not None:
                    needed = _best_rate(list(marks)) * min((total if costly is None else costly) - done, 10**30)
                    if needed > _MARGIN * running.seconds - now:
                        running.stop(now + needed)
                if bars is not None and (labels is None or label in labels):
                    task = bars.add_task(label, total=total) if task is None else task
                    bars.update(task, completed=done)
                    bars.start()
            yield item
    finally:
        if bars is not None and task is not None:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()


def _best_rate(marks: list[tuple[int, float]]) -> float:
    """Seconds for one item, or 0 if too little has been seen."""
    if len(marks) <= _WINDOWS or marks[-1][0] < _ITEMS:
        return 0
    return min((end - start) / (after - before) for (before, start), (after, end) in pairwise(marks))


def _duration(seconds: float) -> str:
    for unit, length, most in (("seconds", 1, 120), ("minutes", 60, 120), ("hours", 3600, 48), ("days", 86400, 1000)):
        if seconds < most * length:
            return f"about {math.ceil(seconds / length)} {unit}"
    return "years"


def mapped(
    work: Callable[[T], R], items: Sequence[T], executor: Executor | None, label: str, costly: int | None = None
) -> Iterator[R]:
    """The results in sequence, computed here or on an executor, whose workers get the same limits.

    Dask's `map` refuses functions that it cannot hash reproducibly, and its `submit` does not.
    """
    if executor is None:
        for item in track(items, len(items), label, costly):  # `map` would end at a StopIteration in `work`.
            yield work(item)
        return
    running, start = _running.get(), monotonic()
    part = None if running is None else (running.name, running.instead, seconds_left())
    futures = deque(executor.submit(_on_a_worker, work, item, allowed_seconds(), part) for item in items)

    def results(start: float) -> Iterator[R]:
        while futures:
            result, uncounted_share = futures.popleft().result()
            if running is not None:
                running.start += uncounted_share * (monotonic() - start)
            start = monotonic()
            yield result

    try:
        yield from track(results(start), len(items), label, costly=0)  # They come in bursts, which show no rate.
    finally:
        for future in futures:
            future.cancel()


def _on_a_worker(work: Callable[[T], R], item: T, limit: float, of: tuple[str, str, float] | None) -> tuple[R, float]:
    """The result, and the share of its time that went into the user's model."""
    start = monotonic()
    own = None if of is None else _Job(*of, start)
    with _set(_limit, limit), _set(_running, own):
        result = work(item)
        if own is not None and own.error is not None:
            raise own.error
    return result, 0 if own is None else (own.start - start) / max(monotonic() - start, 1e-9)


@contextmanager
def progress_bars(labels: Collection[str] | None = None) -> Iterator[None]:
    """Within this block, long loops get a bar if stderr is a terminal: all of them, or those with these labels."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    if _bars.get() is not None or not console.is_terminal:
        yield
        return
    layout = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bars = Progress(*layout, console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
    try:
        with _set(_bars, (bars, labels)):
            yield
    finally:
        if bars.live.is_started:
            bars.stop()
