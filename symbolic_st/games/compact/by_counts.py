"""Games in which only the number of players of each class matters: symmetric games and glove games."""

import math
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, reduce
from itertools import product
from typing import Any

import numpy as np
import sympy

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Floats, check_floats, form_at, has_decimals
from symbolic_st.exact.form import LinearForm, Scalar
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.layers import Array, Layered, layered, object_array
from symbolic_st.exact.polynomials import binomials
from symbolic_st.games.coalitions import Player, Players, Roster, labels_in, sorted_labels
from symbolic_st.games.compact.base import CompactGame, listed, roster_for
from symbolic_st.games.data import read_table
from symbolic_st.games.game import Game


class CountGame(CompactGame):
    """`values[i, j, ...]` is the worth of i players of the first class, j of the second, and so on."""

    def __init__(self, kind: str, roster: Roster, groups: Sequence[int], values: Array) -> None:
        super().__init__(roster)
        self.kind, self.groups, self.values = kind, groups, values

    def at(self, coalition: int) -> LinearForm:
        value: LinearForm = self.values[self._counts(coalition)]
        return value

    @cached_property
    def terms(self) -> frozenset[sympy.Expr]:
        return frozenset(term for form in self.values.flat for term in form.coefficients)

    @cached_property
    def magnitude(self) -> Scalar:
        return max(map(size_of, self.values.flat))

    @cached_property
    def classes(self) -> tuple[Hashable, ...]:
        return tuple(self._counts(1 << player) for player in range(self.n))

    def integrand(self, coalition: int) -> Layered:
        """Add up the dividends of the supersets."""
        corner = tuple(slice(count, None) for count in self._counts(coalition))
        return [(unit, _by_total(dividends[corner])) for unit, dividends in self._dividends]

    def sums_by_size(self, coalition: int) -> Layered:
        counts = self._counts(coalition)
        result = []
        for unit, values in self._layers:
            derivatives: Any = 0
            for taken in product(*(range(count + 1) for count in counts)):  # The subsets W of S, by class.
                ways = math.prod(map(math.comb, counts, taken))
                sign = (-1) ** (sum(counts) - sum(taken))
                with_every_t = tuple(
                    slice(in_w, in_w + length - in_s)
                    for in_w, in_s, length in zip(taken, counts, values.shape, strict=True)
                )
                derivatives = derivatives + sign * ways * values[with_every_t]
            result.append((unit, _by_total(np.asarray(derivatives))))
        return result

    def _counts(self, coalition: int) -> tuple[int, ...]:
        return tuple((coalition & group).bit_count() for group in self.groups)

    @cached_property
    def _layers(self) -> list[tuple[LinearForm, Array]]:
        shape = self.values.shape
        return [(unit, object_array(row).reshape(shape)) for unit, row in layered(list(self.values.flat))]

    @cached_property
    def _dividends(self) -> list[tuple[LinearForm, Array]]:
        length = max(self.values.shape)
        inverse = np.zeros((length, length), dtype=object)
        for r in range(length):
            inverse[r, : r + 1] = [c if (r - j) % 2 == 0 else -c for j, c in enumerate(binomials(r))]
        result = []
        for unit, table in progress.track(self._layers, len(self._layers), "dividends"):
            for _ in range(table.ndim):  # Transform the first axis, and move it to the end.
                used = np.flatnonzero(table.reshape(len(table), -1).any(axis=1))
                table = np.moveaxis(np.tensordot(inverse[: len(table), used], table[used], 1), 0, -1)
            result.append((unit, table))
        return result


def _by_total(cells: Array) -> list[int]:
    """Entry t adds up the cells whose counts total t, each as often as players can be chosen in those numbers."""
    progress.tick()
    weighted = cells * reduce(np.multiply.outer, (object_array(binomials(length - 1)) for length in cells.shape))
    result = np.zeros(sum(cells.shape) - cells.ndim + 1, dtype=object)
    np.add.at(result, np.indices(cells.shape).sum(axis=0), weighted)
    return list(result)


def symmetric(values_by_size: Iterable[object], players: Players | None = None, *, floats: Floats = "binary") -> Game:
    """The game that gives each coalition the value of its size. The n + 1 values start with that of ∅.

    >>> symmetric([0, 1, "a", 6])[1, 3]
    a
    """
    check_floats(floats)
    table = read_table("values_by_size", values_by_size)
    values = list(table.vector())
    if table.column_labels is not None and list(table.column_labels) != list(range(len(values))):
        raise InputError(
            f"values_by_size has the index {brief(list(table.column_labels))}, and not the sizes 0, 1, … in sequence. "
            "Sort it and start with the size 0, or give a list."
        )
    roster = roster_for(len(values) - 1, players, "values_by_size, which starts with the value of ∅,")
    limits.require(roster.n, limits.SYMMETRIC_PLAYERS, "players in a symmetric game")
    forms = object_array(form_at(f"the value for size {size}", value, floats) for size, value in enumerate(values))
    game = CountGame("symmetric game", roster, [roster.everyone], forms)
    game.in_decimals = has_decimals(values)
    return game


def glove(left: Iterable[Player], right: Iterable[Player]) -> Game:
    """The game in which a coalition is worth its pairs of gloves. `left` and `right` list who holds each kind.

    >>> glove([1], [2, 3])[1, 2, 3]
    1
    """
    return glove_game(listed("left", left), listed("right", right), None)


def glove_game(left: list[Player], right: list[Player], players: Players | None) -> Game:
    left, right = labels_in(left), labels_in(right)
    if both := set(left) & set(right):
        raise InputError(f"Player {sorted_labels(both)[0]!r} is in both left and right; each player holds one glove.")
    roster = Roster(sorted_labels(left + right) if players is None else players)
    if neither := roster.everyone & ~roster.mask(left + right):
        raise InputError(f"{roster.text(neither)} is in neither left nor right; each player holds one glove.")
    limits.require(roster.n, limits.GLOVE_PLAYERS, "players in a glove game")
    pairs = object_array(LinearForm.of(min(counts)) for counts in product(range(len(left) + 1), range(len(right) + 1)))
    return CountGame("glove game", roster, [roster.mask(left), roster.mask(right)], pairs.reshape(len(left) + 1, -1))
