"""The sums of δ_S F by size in a vote, from a count of the losing coalitions by size and weight."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from symbolic_st.exact.layers import Array, object_array
from symbolic_st.exact.polynomials import binomials
from symbolic_st.games.coalitions import class_count, positions
from symbolic_st.games.compact.votes.latest import Latest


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

    def seconds(self, order: int, count: float) -> float:
        n, quota = self._n, self._quota
        cell = 1.5e-9 if self._fits else 2.5e-8 + 5e-11 * n
        table = n * n / 2 * (2e-6 + quota * cell)
        first_members = min(count, class_count(self._weights, order - 1) - 1) * order * n * (2e-6 + quota * cell)
        distinct = set(self._weights) - {0}
        steps = sum(min(quota // weight + 1, n) for weight in distinct) / max(len(distinct), 1)
        totals = min(2**order, quota, (order + 1) ** len(distinct))
        return table + first_members + count * totals * (1e-5 + 1e-7 * n + steps * (1.2e-6 + n * cell / 2))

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
        for seen, weight in enumerate(self._weights, 1):
            for size in range(seen, 0, -1):
                counts[size, weight:] += counts[size - 1, : max(self._quota - weight, 0)]
        return counts


def _at_most(counts: Array, most: int, left_out: int) -> Array:
    """Column `most` of the counts, once a player of the weight `left_out` is taken away."""
    column = np.zeros(len(counts), dtype=counts.dtype)
    for times in reversed(range(min(most // left_out + 1, len(counts)))):
        sizes = len(counts) - times
        column[1:sizes] = counts[1:sizes, most - times * left_out] - column[: sizes - 1]
        column[0] = 1
    return column
