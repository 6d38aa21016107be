"""Coalitions as bit masks: bit i stands for the player at position i."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from symbolic_st.exact.layers import Array


def mask_of(positions: Iterable[int]) -> int:
    return sum(1 << position for position in positions)


def everyone(n: int) -> int:
    return (1 << n) - 1


def positions(coalition: int) -> list[int]:
    result = []
    while coalition:
        lowest = coalition & -coalition
        result.append(lowest.bit_length() - 1)
        coalition ^= lowest
    return result


def subsets(coalition: int) -> Iterator[int]:
    """Every subset, from the empty one up, in binary order."""
    subset = 0
    yield subset
    while subset := (subset - coalition) & coalition:
        yield subset


def of_size(n: int, size: int) -> Iterator[int]:
    return map(sum, combinations([1 << position for position in range(n)], size))


def up_to(n: int, order: int) -> Iterator[int]:
    """The coalitions of at most `order` players: by size, and in dictionary order within a size."""
    for size in range(order + 1):
        yield from of_size(n, size)


def count_up_to(n: int, order: int) -> int:
    return sum(math.comb(n, size) for size in range(order + 1))


def by_size(coalition: int) -> tuple[int, list[int]]:
    """The sort key that gives the sequence of `up_to`."""
    return coalition.bit_count(), positions(coalition)


def sizes(n: int) -> Array:
    """The size of each of the 2^n coalitions."""
    return np.bitwise_count(np.arange(1 << n, dtype=np.uint32))


def subset_array(coalition: int) -> Array:
    """`subsets` as an array."""
    result = np.zeros(1, dtype=np.int64)
    for position in positions(coalition):
        result = np.concatenate([result, result | (1 << position)])
    return result
