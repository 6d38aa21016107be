"""The probes for backends that take a game. None of them knows of any library."""

import random
from collections.abc import Iterator
from fractions import Fraction

from symbolic_st import limits
from symbolic_st.exact.form import Scalar
from symbolic_st.games.coalitions import everyone, mask_of, positions
from symbolic_st.oracle.audits.games.probe import GameProbe, dividends_of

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

    small, dense = min(max_players, 4), min(max_players, limits.Effort.DENSE_PROBE_PLAYERS)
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
        if 6 < n <= limits.Effort.FULL_ORDER_PROBE_PLAYERS:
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
