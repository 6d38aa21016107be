"""One question to a backend: a game and an order."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.form import Form, Scalar
from symbolic_st.exact.layers import Array, object_array, subset_sums
from symbolic_st.games.coalitions import positions, without_player
from symbolic_st.games.compact.dividends import DividendGame, describe
from symbolic_st.games.game import Game, require_game
from symbolic_st.games.roster import Roster
from symbolic_st.games.table import ArrayGame
from symbolic_st.oracle.audits.probe import Probe
from symbolic_st.shrinking import without_a_run


@dataclass(frozen=True, eq=False)
class GameProbe(Probe):
    """A game given by its dividends. A small one is rounded to a table of doubles, and that table is then the game.

    In a large one every sum of dividends must be a double, as it is for small whole numbers.
    """

    fault: str
    n: int
    order: int
    dividends: Mapping[int, Scalar]
    hunts_scale: bool = False
    """Whether its values are tiny, huge, or of very different sizes."""

    may_be_all_offset = True

    @property
    def name(self) -> str:
        return f"{self.fault}-n{self.n}-k{self.order}"

    @property
    def traits(self) -> frozenset[str]:  # type: ignore[override]
        if self.hunts_scale:
            return frozenset(["scale"])
        return frozenset(["size"] if self.n > limits.Effort.DENSE_PROBE_PLAYERS else [])

    @cached_property
    def table(self) -> Array | None:
        if self.n > limits.Effort.TABLE_PROBE_PLAYERS:
            return None
        dividends = object_array(self.dividends.get(carrier, 0) for carrier in range(2**self.n))
        return subset_sums(dividends, 1).astype(float)

    @cached_property
    def game(self) -> Game:
        roster = Roster(range(self.n))
        return self._exact if self.table is None else ArrayGame(roster, self.table)

    def ask(self, backend: Callable[..., Any]) -> Any:
        return backend(value_function(self.game), self.n, self.order)

    def smaller(self) -> Iterator[Probe]:
        if self.n > 1:
            for player in reversed(range(self.n)):
                yield self._without(player, always_present=False)
                yield self._without(player, always_present=True)
        if self.order > 1:
            yield replace(self, order=self.order - 1)
        items = sorted(self.dividends.items(), key=lambda item: item[0].bit_count())
        yield from (self._with(dict(kept)) for kept in without_a_run(items, most_runs=16))
        if any(dividend != 1 for _, dividend in items):
            yield self._with(dict.fromkeys(self.dividends, 1))
        if len(items) <= 16:
            yield from (self._with({**self.dividends, carrier: 1}) for carrier, dividend in items if dividend != 1)

    def source(self) -> list[str]:
        if self.table is not None and (self.n <= 3 or not self._is_plain):
            game = f'sst.games.from_vector({self.table.tolist()}, "binary", range({self.n}))'
        else:
            dividends = {tuple(positions(carrier)): float(d) for carrier, d in self.dividends.items()}
            game = f"sst.games.from_dividends({dividends}, range({self.n}))"
        return [f"game = {game}", f"result = backend(sst.oracle.value_function(game), {self.n}, {self.order})"]

    def describe(self) -> str:
        return describe(self._exact) if self._is_plain else "a table of doubles"

    @property
    def _exact(self) -> DividendGame:
        return DividendGame(Roster(range(self.n)), {c: Form.of(d) for c, d in self.dividends.items()})

    @property
    def _is_plain(self) -> bool:
        return all(d.denominator == 1 and -(2**30) < d < 2**30 for d in self.dividends.values())

    def _without(self, player: int, *, always_present: bool) -> GameProbe:
        """The game of the others, with this player in every coalition or in none."""
        merged: dict[int, Scalar] = {}
        for carrier, dividend in self.dividends.items():
            if always_present or player not in positions(carrier):
                rest = without_player(carrier, player)
                merged[rest] = merged.get(rest, 0) + dividend
        return self._with(merged, self.n - 1)

    def _with(self, dividends: Mapping[int, Scalar], n: int | None = None) -> GameProbe:
        n = n or self.n
        return replace(self, n=n, order=min(self.order, n), dividends={c: d for c, d in dividends.items() if d})


def dividends_of(values: list[Any]) -> dict[int, Scalar]:
    """Those of a table in binary order."""
    return {carrier: d for carrier, d in enumerate(subset_sums(object_array(map(Fraction, values)), -1)) if d}


def coalition_rows(coalitions: Any, n: int) -> Array:
    """What a backend hands to its value function, as a boolean array of shape (m, n)."""
    cells = np.asarray(coalitions)
    if cells.dtype == object and any(isinstance(cell, Collection) for cell in cells.flat):
        raise ValueError(f"The value function takes booleans in the shape (m, {n}), and not sets of players.")
    rows = np.atleast_2d(cells.astype(bool, copy=False))
    if rows.ndim != 2 or rows.shape[1] != n:
        raise ValueError(f"The value function takes the shape (m, {n}), not {np.shape(coalitions)}.")
    return rows


def value_function(game: Game) -> Callable[[Any], Array]:
    """The game as a function that a backend can call.

    It maps m coalitions, as a boolean array of shape (m, n), to their m values, each rounded to the nearest double.
    """
    require_game(game)
    if game.symbols:
        raise InputError("This game has symbols among its values, and a backend can be given only numbers.")
    known: dict[bytes, float] = {}

    def value(packed: bytes) -> float:
        if packed not in known:
            form = game.at(int.from_bytes(packed, "little"))
            known[packed] = float(form.expression().evalf(40) if form.rational is None else form.rational)
        return known[packed]

    def values(coalitions: Any) -> Array:
        rows = coalition_rows(coalitions, game.n)
        return np.array([value(row.tobytes()) for row in np.packbits(rows, axis=1, bitorder="little")], dtype=float)

    return values
