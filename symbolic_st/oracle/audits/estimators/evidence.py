"""Student's t-tests on means over seeds."""

import math
from collections.abc import Sequence
from functools import cache

import mpmath

from symbolic_st.exact.layers import Array


def margin(rate: float, samples: Sequence[Array]) -> float:
    """How far a sum of these samples' means may lie above its expectation, with no more than this probability.

    The smallest sample gives the degrees of freedom, which errs on the safe side.
    """
    variance = sum(float(sample.var(ddof=1)) / len(sample) for sample in samples)
    return _quantile(rate, min(map(len, samples)) - 1) * math.sqrt(variance)


def stays(earlier: Array, later: Array, floor: float, rate: float) -> bool:
    """Whether the later mean is above the floor, and above half of the earlier one.

    Both must be shown, so the rate of false alarms is no more than that of either test.
    """
    is_there = later.mean() - margin(rate, [later]) > floor
    return bool(is_there and later.mean() - earlier.mean() / 2 > margin(rate, [later, earlier / 2]))


@cache
def _quantile(rate: float, freedom: int) -> float:
    low, high = 0.0, 1e12
    for _ in range(60):
        middle = (low + high) / 2
        tail = mpmath.betainc(freedom / 2, 0.5, 0, freedom / (freedom + middle**2), regularized=True) / 2
        low, high = (middle, high) if tail > rate else (low, middle)
    return high
