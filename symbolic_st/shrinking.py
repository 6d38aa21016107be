"""Making a counterexample small. Proofs and audits share this search, and each says what is simpler."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from symbolic_st import limits

T = TypeVar("T")


def shrink(failing: T, simpler: Callable[[T], Iterable[T]], fails: Callable[[T], bool], seconds: float = math.inf) -> T:
    """Move to the first simpler case that still fails, again and again, until none does or the budget is spent.

    >>> shrink(1000, lambda number: [number // 2, number - 1], lambda number: number >= 37)
    37
    """
    deadline = time.monotonic() + seconds
    candidates = iter(simpler(failing))
    for _ in range(limits.SHRINKING_TRIES):
        candidate = next(candidates, None) if time.monotonic() < deadline else None
        if candidate is None:
            break
        if fails(candidate):
            failing, candidates = candidate, iter(simpler(candidate))
    return failing


def without_a_run(items: list[T], most_runs: int) -> Iterator[list[T]]:
    """What is left when each half is taken out, then each quarter, and so on while there are few enough runs.

    >>> list(without_a_run([1, 2, 3, 4], most_runs=4))
    [[3, 4], [1, 2], [2, 3, 4], [1, 3, 4], [1, 2, 4], [1, 2, 3]]
    """
    length = len(items) // 2
    while length and len(items) // length <= most_runs:
        for start in range(0, len(items), length):
            yield items[:start] + items[start + length :]
        length //= 2
