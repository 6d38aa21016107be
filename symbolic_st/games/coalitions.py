"""Coalitions as bit masks: bit i stands for the player at position i."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, combinations

import numpy as np

from symbolic_st.exact.layers import Array
from symbolic_st.exact.polynomials import binomials


def mask_of(positions: Iterable[int]) -> int:
    return sum(1 << position for position in positions)


def everyone(n: int) -> int:
    return (1 << n) - 1


def holds(coalition: int, position: int) -> bool:
    return bool(coalition >> position & 1)


def membership(coalitions: Sequence[int], players: Sequence[int]) -> Array:
    """`holds`, with a row for each coalition and a column for each player's position."""
    flags: Array = (np.array(coalitions)[:, None] >> np.array(players) & 1).astype(bool)
    return flags


def is_subset(part: int, whole: int) -> bool:
    return part & whole == part


def lowest_position(coalition: int) -> int:
    lowest_bit = coalition & -coalition  # Negation flips every bit above the lowest one that is set.
    return lowest_bit.bit_length() - 1


def positions(coalition: int) -> list[int]:
    result = []
    while coalition:
        position = lowest_position(coalition)
        result.append(position)
        coalition ^= 1 << position
    return result


def without_player(coalition: int, position: int) -> int:
    """The coalition once the player at this position has left the game, and each later player has moved down by one.

    >>> positions(without_player(mask_of([0, 1, 3]), 1))
    [0, 2]
    """
    earlier = coalition & everyone(position)
    later = coalition >> (position + 1)
    return earlier | (later << position)


def subsets(coalition: int) -> Iterator[int]:
    """Every subset, from the empty one up, in binary order."""
    subset = 0
    yield subset
    while subset != coalition:
        subset = (subset - coalition) & coalition  # Adds 1, with the carry passing over the bits of non-members.
        yield subset


def of_size(n: int, size: int) -> Iterator[int]:
    return map(sum, combinations([1 << position for position in range(n)], size))


def up_to(n: int, order: int) -> Iterator[int]:
    """The coalitions of at most `order` players: by size, and in dictionary order within a size."""
    for size in range(order + 1):
        yield from of_size(n, size)


def count_up_to(n: int, order: int) -> int:
    return sum(binomials(n)[: order + 1])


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


def representatives(classes: Sequence[Hashable], order: int) -> Iterator[tuple[int, int]]:
    """One coalition for each way to take at most `order` players by class, and how many coalitions it stands for."""
    groups: dict[Hashable, list[int]] = {}
    for player, key in enumerate(classes):
        groups.setdefault(key, []).append(player)
    members = list(groups.values())
    # Each entry: a coalition, its count, the last class that it drew from, and how many players it took from that.
    level = [(0, 1, 0, 0)]
    yield 0, 1
    for _ in range(order):
        larger = []
        for coalition, count, last, taken_from_last in level:
            for group in range(last, len(members)):
                taken = taken_from_last if group == last else 0
                if left := len(members[group]) - taken:
                    newcomer = 1 << members[group][taken]
                    larger.append((coalition | newcomer, count * left // (taken + 1), group, taken + 1))
        level = larger
        yield from ((coalition, count) for coalition, count, _, _ in level)


def class_count(classes: Sequence[Hashable], order: int) -> int:
    """How many `representatives` there are."""
    ways = [1] + [0] * order
    for size in Counter(classes).values():
        running = list(accumulate(ways, initial=0))
        ways = [running[total + 1] - running[max(total - size, 0)] for total in range(order + 1)]
    return sum(ways)
