"""The sums of δ_S F by size in a vote: one kernel for a small quota, and one for few players."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from symbolic_st import progress
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.exact.polynomials import binomials
from symbolic_st.games.coalitions import everyone, positions
from symbolic_st.games.compact.base import Latest


class CountsByWeight:
    def __init__(self, quota: int, weights: Sequence[int]) -> None:
        self._quota, self._weights, self._n = quota, weights, len(weights)
        self._fits = math.comb(self._n, self._n // 2) < 2**63  # Each entry counts coalitions of one size.
        self._without_first_members: Latest[Array] = Latest()

    def sums_by_size(self, coalition: int) -> list[int]:
        members = [self._weights[player] for player in positions(coalition)]
        others = self._n - len(members)
        every = object_array(binomials(others))
        if not members:
            return list(every - self._counts[:, -1].astype(object))
        sums = np.zeros(others + 1, dtype=object)
        if all(members):
            *first, last = members
            counts = self._without_first_members.get(tuple(first), lambda: self._without(first))
            for weight, sign in self._signs(members).items():  # The signs add up to 0, so only the losers matter.
                sums -= sign * _at_most(counts, self._quota - 1 - weight, last)[: others + 1].astype(object)
        return list(sums)

    def _signs(self, members: list[int]) -> Counter[int]:
        """For each weight below the quota that a subset W of S has, the sum of the signs of those W."""
        signs = Counter({0: 1})
        for weight in members:
            reachable = {*signs, *(total + weight for total in signs if total + weight < self._quota)}
            signs = Counter({total: signs[total - weight] - signs[total] for total in reachable})
        return signs

    def _without(self, members: list[int]) -> Array:
        counts = self._counts.copy() if members else self._counts
        for weight in members:
            for size in range(1, self._n + 1):  # Take away the coalitions that hold this player.
                counts[size, weight:] -= counts[size - 1, : max(self._quota - weight, 0)]
        return counts

    @cached_property
    def _counts(self) -> Array:
        """Entry (t, x) is the number of coalitions of t players that weigh at most x."""
        counts = np.zeros((self._n + 1, self._quota), dtype=np.int64 if self._fits else object)
        counts[0] = 1
        for seen, weight in enumerate(progress.track(self._weights, self._n, "adding players"), 1):
            for size in range(seen, 0, -1):
                counts[size, weight:] += counts[size - 1, : max(self._quota - weight, 0)]
        return counts


def _at_most(counts: Array, most: int, left_out: int) -> Array:
    """Column `most` of the counts, once a player of the weight `left_out` is taken away."""
    progress.tick()
    column = np.zeros(len(counts), dtype=counts.dtype)
    for times in reversed(range(min(most // left_out + 1, len(counts)))):
        sizes = len(counts) - times
        column[1:sizes] = counts[1:sizes, most - times * left_out] - column[: sizes - 1]
        column[0] = 1
    return column


# The sums of δ_S F by size in a vote with any weights, by counting the winning pairs of subsets of two halves.
#
# A winning coalition C adds (-1)^|S - C| to the sum for the size |C - S|. No count is above 2^n.


class CountsByHalves:
    def __init__(self, quota: int, weights: Sequence[int]) -> None:
        self._quota, self._weights, self._n = quota, weights, len(weights)
        self._in_front = (self._n + 1) // 2
        self._partners_of: Latest[Array] = Latest()

    def sums_by_size(self, coalition: int) -> list[int]:
        front, back = coalition & everyone(self._in_front), coalition >> self._in_front
        partners = self._partners_of.get(front, lambda: self._partners(front))
        subsets = self._queue[1]
        sizes, is_negative = _sizes_and_signs(subsets, back)
        sums = np.zeros(self._n - coalition.bit_count() + 1, dtype=np.int64)
        for size in range(self._n - self._in_front - back.bit_count() + 1):
            chosen = np.flatnonzero(sizes == size)
            signs = np.where(is_negative[chosen], -1, 1).astype(np.int64)
            sums[size : size + partners.shape[1]] += np.einsum("i,ij->j", signs, partners.take(chosen, axis=0))
        result: list[int] = sums.tolist()
        return result

    def _partners(self, members: int) -> Array:
        """For each subset of the back half, the signed number of front subsets of each size with which it wins."""
        front, _, ahead = self._queue
        sizes, is_negative = _sizes_and_signs(front, members)
        tally = np.zeros((len(front) + 1, self._in_front - members.bit_count() + 1), dtype=np.int32)
        tally[np.arange(1, len(front) + 1), sizes] = np.where(is_negative, -1, 1)
        np.cumsum(tally, axis=0, out=tally)
        partners: Array = tally.take(ahead, axis=0)
        return partners

    @cached_property
    def _queue(self) -> tuple[Array, Array, Array]:
        """The subsets of the front, those of the back, and for each of the latter how many of the former are ahead.

        All stand in one queue: a front subset by what it lacks of the quota, and a back subset by what it brings. In a
        tie the front subset goes first. So a pair wins exactly if its front subset is ahead.
        """
        fronts = 1 << self._in_front
        dtype = np.int64 if max(self._quota, sum(self._weights)).bit_length() < 64 else object
        keys: Array = np.zeros(fronts + (1 << self._n - self._in_front), dtype=dtype)
        lacks, brings = keys[:fronts], keys[fronts:]
        lacks[0] = self._quota
        for player, weight in enumerate(self._weights[: self._in_front]):
            lacks[1 << player : 2 << player] = lacks[: 1 << player] - weight
        for player, weight in enumerate(self._weights[self._in_front :]):
            brings[1 << player : 2 << player] = brings[: 1 << player] + weight
        queue = np.argsort(keys, kind="stable")
        is_front = queue < fronts
        return queue[is_front], queue[~is_front] - fronts, np.cumsum(is_front)[~is_front]


def _sizes_and_signs(subsets: Array, members: int) -> tuple[Array, Array]:
    """For each subset, its players outside S, and whether it lacks an odd number of the members."""
    held = np.bitwise_count(subsets & members)
    return np.bitwise_count(subsets) - held, held % 2 != members.bit_count() % 2
