"""The sums of δ_S F by size in a vote with any weights, by counting the winning pairs of subsets of two halves.

A winning coalition C adds (-1)^|S - C| to the sum for the size |C - S|. No count is above 2^n.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import class_count, everyone
from symbolic_st.games.compact.votes.latest import Latest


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

    def seconds(self, order: int, count: float) -> float:
        n, bits = self._n, sum(self._weights).bit_length()
        subsets = 2 ** (n / 2)
        sorting = subsets * (3e-7 if bits < 63 else 2e-6 + 1e-9 * bits)
        tables = min(count, class_count(self._weights[: self._in_front], order))
        return sorting + tables * (5e-6 + 4e-9 * subsets) * n + count * (8e-6 + 1.3e-9 * subsets) * n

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
