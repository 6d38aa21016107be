"""g_S of a vote: one kernel for a small quota, and one for few players.

`verify` compares these with vote_counts.py, so the two share no code that computes.
"""

from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import accumulate

import numpy as np

from symbolic_st import progress
from symbolic_st.exact.layers import Array
from symbolic_st.exact.polynomials import raised
from symbolic_st.games.coalitions import everyone, positions
from symbolic_st.games.compact.base import Latest

# g_S of a vote, from a table with one polynomial for each weight.
#
# Let each player come with the chance u. Entry x of the table is the chance that those who stay away weigh at most x.
# The vote passes if they weigh at most the slack, which is the total less the quota, so that entry is f(u, ..., u).
#
# A polynomial is held as one integer, its value at u = 2^bits. Sums, and products and exact quotients by u, carry over.
# So only the last polynomial needs coefficients that fit in so many bits, and those of g_S are below 3^n in size.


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
        lightest_first = sorted(self._weights)  # So most entries stay 1 for longest.
        for weight in progress.track(lightest_first, len(lightest_first), "adding players"):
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


# g_S of a vote with any weights, by meeting in the middle.
#
# Fix who comes from the outer half of the players. The subsets of the inner half that then win are its heaviest few, so
# f is a running sum of their polynomials. That gives a polynomial at each corner of the outer half's cube, and f is
# multilinear in between. The weights serve only to sort.
#
# Every number is a coefficient of a derivative of a game of zeros and ones, so at most C(n, j) 2^j in size. That is
# below 2^63 for up to 41 players.


_GROUPS = 3
"""Of the outer half. One that S misses is put on the diagonal once, for all such S."""


class DiagonalByHalves:
    def __init__(self, quota: int, weights: Sequence[int]) -> None:
        self._weights, self._middle = weights, len(weights) // 2
        first, second = weights[: self._middle], weights[self._middle :]
        self._first_inside, self._second_inside = _Split(quota, first, second), _Split(quota, second, first)

    def integrand(self, coalition: int) -> list[int]:
        in_first, in_second = coalition & everyone(self._middle), coalition >> self._middle
        if in_second:
            return self._first_inside.integrand(in_first, in_second)
        return self._second_inside.integrand(0, in_first)


class _Split:
    def __init__(self, quota: int, inner: Sequence[int], outer: Sequence[int]) -> None:
        self._quota, self._inner, self._outer = quota, inner, outer
        players = range(len(outer))
        self._groups = [players[len(outer) * i // _GROUPS : len(outer) * (i + 1) // _GROUPS] for i in range(_GROUPS)]
        self._cubes: Latest[dict[range, Array]] = Latest()

    def integrand(self, in_inner: int, in_outer: int) -> list[int]:
        members, nobody = positions(in_outer), range(0)
        cubes = self._cubes.get(in_inner, lambda: {nobody: self._corners(in_inner)})
        missed = next((group for group in self._groups if not any(player in group for player in members)), nobody)
        if missed not in cubes:
            cubes[missed] = _on_the_diagonal(cubes[nobody], missed)
        cube, left = cubes[missed], [player for player in range(len(self._outer)) if player not in missed]
        for player in reversed(members):
            absent, present = _faces(cube, left.index(player))
            cube = (present - absent).reshape(len(cube), -1)
        coefficients: list[int] = _on_the_diagonal(cube, range(len(left) - len(members)))[:, 0].tolist()
        return coefficients

    def _corners(self, members: int) -> Array:
        """The derivative in these inner players, with a row for each power of u and a column for each outer subset."""
        heaviest_first, winners = self._staircase
        free = len(self._inner) - members.bit_count()
        products = np.array([(0,) * come + raised((1, -1), free - come) for come in range(free + 1)], dtype=np.int64)
        comers = np.bitwise_count(heaviest_first & ~members).astype(np.intp)
        signs = np.where(np.bitwise_count(members & ~heaviest_first) % 2, -1, 1)
        corners = np.empty((free + 1, len(winners)), dtype=np.int64)
        running = np.zeros(len(heaviest_first) + 1, dtype=np.int64)
        for power in range(free + 1):
            np.cumsum(signs * products[:, power].take(comers), out=running[1:])
            corners[power] = running.take(winners)
        return corners

    @cached_property
    def _staircase(self) -> tuple[Array, Array]:
        """The inner subsets from the heaviest down, and how many of them win with each outer subset."""
        fits = max(self._quota, sum(self._inner) + sum(self._outer)) < 2**63
        inner, outer = (_totals(half, np.int64 if fits else object) for half in (self._inner, self._outer))
        lightest_first = np.argsort(inner, kind="stable")
        too_light = np.searchsorted(inner[lightest_first], self._quota - outer)
        return lightest_first[::-1].astype(np.int64), len(inner) - too_light


def _totals(weights: Sequence[int], dtype: type) -> Array:
    totals: Array = np.zeros(1, dtype=dtype)
    for weight in weights:
        totals = np.concatenate([totals, totals + weight])
    return totals


def _faces(cube: Array, axis: int) -> tuple[Array, Array]:
    split = cube.reshape(len(cube), -1, 2, 1 << axis)
    return split[:, :, 0], split[:, :, 1]


def _on_the_diagonal(cube: Array, axes: range) -> Array:
    """Set each of these variables to u, which gives absent + u (present - absent)."""
    for axis in reversed(axes):
        absent, present = _faces(cube, axis)
        joined = np.empty((len(cube) + 1, *absent.shape[1:]), dtype=np.int64)
        joined[0] = 0
        np.subtract(present, absent, out=joined[1:])
        joined[:-1] += absent
        cube = joined.reshape(len(joined), -1)
    return cube
