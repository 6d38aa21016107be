"""g_S of a vote, from a table with one polynomial for each weight.

Let each player come with the chance u. Entry x of the table is the chance that those who stay away weigh at most x.
The vote passes if they weigh at most the slack, which is the total less the quota, so that entry is f(u, ..., u).

A polynomial is held as one integer, its value at u = 2^bits. Sums, and products and exact quotients by u, carry over.
So only the last polynomial needs coefficients that fit in so many bits, and those of g_S are below 3^n in size.
"""

from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import accumulate

from symbolic_st.games.coalitions import class_count, positions
from symbolic_st.games.compact.votes.latest import Latest


class DiagonalByWeight:
    def __init__(self, quota: int, weights: Sequence[int]) -> None:
        self._weights = weights
        slack = sum(weights) - quota
        self._is_mirrored = not 0 <= slack < quota
        """If so, a shorter table is about those who come, and its variable is 1 - u: the vote fails on quota - 1."""
        self._length = quota if self._is_mirrored else slack + 1
        self._bytes: int = (3 ** len(weights)).bit_length() // 8 + 1
        self._bits = 8 * self._bytes
        self._of_first_members: Latest[list[int]] = Latest()

    def integrand(self, coalition: int) -> list[int]:
        members = [self._weights[player] for player in positions(coalition)]
        coefficients = self._unpacked(self._last_entry(members), len(self._weights) - len(members) + 1)
        if not self._is_mirrored:
            return coefficients
        sign = 1 if len(members) % 2 else -1  # f is 1 less the entry, and each derivative in 1 - u turns the sign.
        result = [sign * coefficient for coefficient in _at_one_minus_u(coefficients)]
        if not members:
            result[0] += 1
        return result

    def seconds(self, order: int, count: float) -> float:
        n, length = len(self._weights), self._length
        step = 1.5e-7 + 6e-10 * n * self._bytes
        reached = accumulate(sorted(self._weights))
        table = sum(1.2e-7 * length + min(total, length) * step * seen / n for seen, total in enumerate(reached, 1))
        first_members = min(count, class_count(self._weights, order - 1) - 1) * (order - 1) * length * step
        distinct = set(self._weights) - {0}
        last_member = step * sum(length // weight + 1 for weight in distinct) / max(len(distinct), 1)
        return table + first_members + count * (last_member + 5e-7 * n + 3e-8 * n * n * self._is_mirrored)

    def _last_entry(self, members: list[int]) -> int:
        if not members:
            return self._table[-1]
        if not all(members):
            return 0
        *first, last = members
        table = self._of_first_members.get(tuple(first), lambda: reduce(self._derivative, first, self._table))
        linked_to_the_end = table[(self._length - 1) % last :: last]
        return self._derivative(linked_to_the_end, 1)[-1]

    @cached_property
    def _table(self) -> list[int]:
        """A new player turns entry x into away + u (present - away), where away is entry x - weight."""
        table, bits = [1] * self._length, self._bits
        for weight in sorted(self._weights):  # With the light ones first, most entries stay 1 for longest.
            for x in reversed(range(self._length)):
                away = table[x - weight] if x >= weight else 0
                table[x] = away + ((table[x] - away) << bits)
        return table

    def _derivative(self, table: list[int], weight: int) -> list[int]:
        """The derivative in one player's chance is present - away. Solve the step of `_table` for it, from x = 0 up."""
        result, bits = [0] * len(table), self._bits
        for start in range(min(weight, len(table))):
            away = 0
            for x in range(start, len(table), weight):
                result[x] = (table[x] - away) >> bits
                away += result[x]
        return result

    def _unpacked(self, polynomial: int, length: int) -> list[int]:
        """Half the range is added to each coefficient, so that none is negative and borrows from the next."""
        half, size = 1 << (self._bits - 1), self._bytes
        halves = int.from_bytes(half.to_bytes(size, "little") * length, "little")
        digits = (polynomial + halves).to_bytes(size * length, "little")
        return [int.from_bytes(digits[start : start + size], "little") - half for start in range(0, len(digits), size)]


def _at_one_minus_u(coefficients: list[int]) -> list[int]:
    """The coefficients of p(1 - u). Each division by v - 1 leaves the next coefficient of p about v = 1."""
    rest, result = coefficients[::-1], []
    for power in range(len(coefficients)):
        rest = list(accumulate(rest))
        result.append((-1) ** power * rest.pop())
    return result
