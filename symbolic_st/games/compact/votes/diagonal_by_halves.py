"""g_S of a vote with any weights, by meeting in the middle.

Fix who comes from the outer half of the players. The subsets of the inner half that then win are its heaviest few, so
f is a running sum of their polynomials. That gives a polynomial at each corner of the outer half's cube, and f is
multilinear in between. The weights serve only to sort.

Every number is a coefficient of a derivative of a game of zeros and ones, so at most C(n, j) 2^j in size. That is
below 2^63 for up to 41 players.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from symbolic_st.exact.layers import Array
from symbolic_st.exact.polynomials import raised
from symbolic_st.games.coalitions import class_count, everyone, positions
from symbolic_st.games.compact.votes.latest import Latest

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

    def seconds(self, order: int, count: float) -> float:
        n, bits = len(self._weights), sum(self._weights).bit_length()
        subsets = 2 ** (n / 2)
        sorting = min(count, 2) * subsets * (3e-7 if bits < 63 else 1.5e-6 + 1e-9 * bits)
        tables = min(count, 1 + class_count(self._weights[: self._middle], order - 1))
        return sorting + tables * (1e-4 + 5e-9 * n * subsets) + count * (8e-6 * n + 1.2e-10 * order * n * subsets)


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
