"""Making a counterexample small. Proofs and audits share this search, and each says what is simpler."""

import math
import time
from collections.abc import Callable, Iterable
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
