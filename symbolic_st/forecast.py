"""The one forecast of work. A job is its coalitions times the cost of each, and is refused if that is too long.

Costs are in seconds on one core of an ordinary machine. They come from sizes alone, and not from a clock.
"""

import math
import numbers
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from symbolic_st import limits
from symbolic_st.errors import InputError, LimitError, brief, count_text

_raised_to: ContextVar[float | None] = ContextVar("time_limit", default=None)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Within this block, accept any job that is forecast to end in so many seconds. The default is 60.

    Values are computed when they are looked up, so look them up inside the block too.

    >>> import symbolic_st as sst
    >>> with sst.time_limit(3600):
    ...     values = dict(sst.shapley_taylor(sst.games.airport(range(1, 11)), order=2))
    """
    if isinstance(seconds, bool) or not isinstance(seconds, numbers.Real) or not float(seconds) > 0:
        raise InputError(f"The time limit must be a number of seconds above 0, and is {brief(seconds)}.")
    token = _raised_to.set(float(seconds))
    try:
        yield
    finally:
        _raised_to.reset(token)


def allowed_seconds() -> float:
    return _raised_to.get() or limits.SECONDS


def require_time(seconds: float, job: str, instead: str, jobs: int = 1) -> None:
    """Refuse a job whose forecast is too long. One that is made of several `jobs` gets the time for so many."""
    if seconds > jobs * allowed_seconds():
        needed = count_text(math.ceil(1.2 * seconds / jobs)) if seconds < 10**12 else "SECONDS"
        raise LimitError(
            f"{job} would take {duration_text(seconds)}, which is past the time limit. {instead} "
            f"To wait, pass --time-limit {needed.replace(',', '')}, or use `with symbolic_st.time_limit(...)`."
        )


def duration_text(seconds: float) -> str:
    for unit, length, most in (("seconds", 1, 120), ("minutes", 60, 120), ("hours", 3600, 48), ("days", 86400, 1000)):
        if seconds < most * length:
            return f"about {math.ceil(seconds / length)} {unit}"
    return "years"
