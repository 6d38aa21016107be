"""The array kernel: g_S of a table, from the sums of δ_S F(T) over the T of each size.

    g_S(u) = Σ_t (Σ_{|T| = t} δ_S F(T)) u^t (1 - u)^(n - |S| - t)

Players are taken out of the table one at a time. A member of S leaves the difference of the two halves. Any other
player leaves their sum, with the half that holds the player moved up one size. Every number on the way is a signed sum
of distinct entries of a layer, and `layers.array_layers` makes entries so small that such a sum fits in an int64.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from symbolic_st import limits
from symbolic_st.exact.form import Form
from symbolic_st.exact.layers import Array, Layer, Layered
from symbolic_st.games.coalitions import holds

SumsBySize = dict[int, list[int] | list[Form]]


Group = tuple[list[int], Array]
"""Some S of one size, and an array whose axes are S, the size of T, and the players that are still in."""

_FIRST_PLAYERS = 12


def derivative_sums(table: Array, order: int, only: int | None = None) -> SumsBySize:
    """The sums by size for every S of at most `order` players, or for the one S in `only`."""
    players = list(reversed(range(len(table).bit_length() - 1)))
    first = _FIRST_PLAYERS if len(players) > limits.Default.SLAB_PLAYERS else 0
    slabs = np.split(table.reshape(1 << first, -1), max(len(table) >> limits.Default.SLAB_PLAYERS, 1), axis=1)
    parts = [_take_out({0: ([0], slab.reshape(1, 1, -1))}, players[:first], order, only) for slab in slabs]
    groups = {
        size: (coalitions, np.concatenate([part[size][1] for part in parts], axis=2))
        for size, (coalitions, _) in parts[0].items()
    }
    return {
        coalition: row
        for coalitions, sums in _take_out(groups, players[first:], order, only).values()
        for coalition, row in zip(coalitions, sums[:, :, 0].tolist(), strict=True)
    }


def _take_out(groups: dict[int, Group], players: list[int], order: int, only: int | None) -> dict[int, Group]:
    for player in players:
        bit = 1 << player
        may_stay_out = only is None or not holds(only, player)
        may_join = only is None or holds(only, player)
        outside = groups if may_stay_out else {}
        inside = {size + 1: group for size, group in groups.items() if may_join and size < order}
        groups = {size: _halved(bit, outside.get(size), inside.get(size)) for size in outside | inside}
    return groups


def _halved(bit: int, outside: Group | None, inside: Group | None) -> Group:
    """The S that leave the player out, and those that take the player in."""
    kept = outside[0] if outside else []
    joined = [coalition | bit for coalition in inside[0]] if inside else []
    sample = next(group[1] for group in (inside, outside) if group)
    half = sample.shape[2] // 2
    sizes = sample.shape[1] if inside else sample.shape[1] + 1  # A player outside S may be in T.
    result = np.empty((len(kept) + len(joined), sizes, half), dtype=sample.dtype)
    if outside:
        absent, present, sums = outside[1][:, :, :half], outside[1][:, :, half:], result[: len(kept)]
        sums[:, 0], sums[:, -1] = absent[:, 0], present[:, -1]
        np.add(absent[:, 1:], present[:, :-1], out=sums[:, 1:-1])
    if inside:
        np.subtract(inside[1][:, :, half:], inside[1][:, :, :half], out=result[len(kept) :])
    return kept + joined, result


def sums_of_layers(layers: Iterable[Layer], order: int, only: int | None = None) -> list[tuple[Form, SumsBySize]]:
    return [(unit, derivative_sums(table, order, only)) for unit, table in layers]


def integrand(layers: list[tuple[Form, SumsBySize]], coalition: int) -> Layered:
    """g_S in powers of u."""
    result: list[tuple[Form, Sequence[int]]] = []
    for unit, sums in layers:
        row = sums[coalition]
        if isinstance(row[0], Form):
            result += [(form, _basis(len(row), size)) for size, form in enumerate(row) if isinstance(form, Form)]
        else:
            result.append((unit, in_powers([number for number in row if isinstance(number, int)])))
    return result


def in_powers(sums: Sequence[int]) -> list[int]:
    """The coefficients of Σ_t sums[t] u^t (1 - u)^(m - t), where m is the last t."""
    result: list[int] = []
    for number in sums:
        result = [a - b for a, b in zip([*result, number], [0, *result], strict=True)]
    return result


@cache
def _basis(length: int, size: int) -> tuple[int, ...]:
    return tuple(in_powers([int(t == size) for t in range(length)]))
