"""The games on which a backend is audited: fixed ones, each for one kind of fault, and generated ones."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings

from symbolic_st.errors import InputError
from symbolic_st.exact.form import LinearForm, Scalar
from symbolic_st.exact.layers import Array, object_array, subset_sums
from symbolic_st.games.coalitions import Roster, everyone, mask_of, positions, without_player
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Game, require_game
from symbolic_st.games.table import ArrayGame
from symbolic_st.oracle import strategies
from symbolic_st.oracle.audits.probe import Probe
from symbolic_st.shrinking import without_a_run
from symbolic_st.theorems.witnesses import describe

_GENERATED_PROBES = 30  # Drawn at random in one audit.
DENSE_PROBE_PLAYERS = 10  # In a probe with a dividend for every coalition.
_TABLE_PROBE_PLAYERS = 12  # In a probe that is rounded to a table of doubles.
_FULL_ORDER_PROBE_PLAYERS = 8  # In a probe whose order is n.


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
        return frozenset(["size"] if self.n > DENSE_PROBE_PLAYERS else [])

    @cached_property
    def table(self) -> Array | None:
        if self.n > _TABLE_PROBE_PLAYERS:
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
        return DividendGame(Roster(range(self.n)), {c: LinearForm.of(d) for c, d in self.dividends.items()})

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


FAULTS = {
    "one-player": "loops and weights that assume a second player",
    "order-one": "a special case for the Shapley value that differs from the general one",
    "full-order": "k = n, where systems are square and sums have one term",
    "unanimity": "a wrong weight for one size of coalition or of dividend",
    "null-player": "credit for a player who changes nothing, in any position",
    "dummy-player": "interactions of a player who only adds a constant, in any position",
    "baseline": "assuming that F(∅) is 0",
    "constant": "division by a total or a spread that is 0",
    "high-degree": "dividends of high degree that are cut off",
    "dense": "faults that cancel on sparse or symmetric games, and ill-conditioning",
    "tiny-scale": "absolute thresholds below which values are dropped",
    "huge-scale": "overflow, clipping and narrow types",
    "mixed-scale": "small effects that are lost beside large ones",
    "many-players": "keeping only the largest effects; masks and factorials that overflow",
    "generated": "whatever the other probes did not think of",
}
_FAULTS_OF_SCALE = ("tiny-scale", "huge-scale", "mixed-scale")

_WORD_SIZES = (13, 17, 21, 33, 34, 65)  # Just past what factorials and masks of 16, 32 and 64 bits can hold.


def fixed_probes(max_players: int, orders: list[int] | None) -> list[GameProbe]:
    """The same on every run. Without `orders`, each game is probed at orders 1 to 3, and a few at all orders."""
    probes = [
        GameProbe(fault, n, order, dividends, hunts_scale=fault in _FAULTS_OF_SCALE)
        for fault, n, dividends in _games(max_players)
        for order in _orders_for(fault, n, orders)
        if order <= n <= max_players
    ]
    return sorted(probes, key=lambda probe: probe.n)


def _orders_for(fault: str, n: int, asked: list[int] | None) -> list[int]:
    if fault in ("order-one", "full-order"):
        only = 1 if fault == "order-one" else n
        return [only] if asked is None or only in asked else []
    if asked is not None:
        return asked
    if fault in ("unanimity", "dense") and n <= 6:
        return list(range(1, n + 1))
    return [1, 2] if fault == "many-players" else [1, 2, 3]


def _games(max_players: int) -> Iterator[tuple[str, int, dict[int, Scalar]]]:
    """The fault that each game hunts, its number of players, and its dividends."""

    def table(n: int, scale: Scalar = 1, offset: int = 0) -> dict[int, Scalar]:
        chance = random.Random(n)  # Only `random()` is promised to give the same numbers in every Python.
        return dividends_of([(Fraction(chance.random()) * 2 - 1) * scale + offset for _ in range(2**n)])

    small, dense = min(max_players, 4), min(max_players, DENSE_PROBE_PLAYERS)
    yield "one-player", 1, {1: 1}
    yield "one-player", 1, {0: 2, 1: -3}
    for n in range(2, min(max_players, 6) + 1):
        for size in range(1, n + 1) if n in (small, 6) else [n]:
            yield "unanimity", n, {_last_players(size, n): 1}
    for player in range(small if small > 1 else 0):
        others: dict[int, Scalar] = {c: 1 + c * c % 7 for c in range(1, 2**small) if player not in positions(c)}
        yield "null-player", small, dict(others)
        yield "dummy-player", small, others | {mask_of([player]): 5}
    yield "baseline", small, table(small, offset=100)
    yield "baseline", min(max_players, 3), {0: -7, 1: 1, everyone(min(max_players, 3)): 2}
    yield "constant", small, {0: 3, 1: 0}
    yield "constant", small, {1: 1, everyone(small): -1}
    for fault, scale in (("tiny-scale", Fraction(1, 2**80)), ("huge-scale", 2**80)):
        yield fault, small, table(small, scale)
    yield "mixed-scale", small, {c: Fraction(1, 32 ** (c % 7)) for c in range(1, 2**small)}
    for n in range(2, dense + 1):
        yield "order-one" if n % 2 and 6 < n < dense else "dense", n, table(n)
        if 6 < n <= _FULL_ORDER_PROBE_PLAYERS:
            yield "full-order", n, table(n)
    yield "full-order", small, table(small, offset=3)
    yield "order-one", small, table(small, offset=-3)
    yield "high-degree", dense, {everyone(dense): 1, everyone(dense - 1): -2}
    for n in sorted({11, 12, *_WORD_SIZES, max_players}):
        if dense < n <= max_players:
            slopes: dict[int, Scalar] = {mask_of([player]): player + 1 for player in range(n)}
            yield "many-players", n, slopes
            interactions: dict[int, Scalar] = {0: 4, mask_of([0, n - 1]): 3, _last_players(3, n): -5, everyone(n): 7}
            yield "many-players", n, slopes | interactions


def _last_players(count: int, n: int) -> int:
    return mask_of(range(n - count, n))


def generated_probes(least: int, most: int, orders: list[int] | None) -> list[GameProbe]:
    drawn: list[tuple[Game, int]] = []
    least = max(least, min(orders or [1]))
    if least > min(most, DENSE_PROBE_PLAYERS):
        return []
    source = strategies.sparse_games(least, min(most, DENSE_PROBE_PLAYERS))
    if least <= 5:
        source |= strategies.games(least, min(most, 5))

    @seed(0)
    @settings(
        max_examples=_GENERATED_PROBES,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategies.games_and_orders(source))
    def draw(case: tuple[Game, int]) -> None:
        drawn.append(case)

    draw()
    probes = []
    for game, order in drawn:
        table = [game.at(coalition).rational for coalition in range(2**game.n)]
        probes.append(GameProbe("generated", game.n, _order_near(order, game.n, orders), dividends_of(table)))
    return probes


def _order_near(drawn: int, n: int, asked: list[int] | None) -> int:
    """The nearest order below that was asked for, or else the lowest. Unasked, larger games keep to low orders."""
    if asked is None:
        return min(drawn, 3) if n > 6 else drawn
    return max((order for order in asked if order <= drawn), default=min(asked))
