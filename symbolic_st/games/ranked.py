"""The array kernel: g_S of a table, from the sums of δ_S F(T) over the T of each size.

    g_S(u) = Σ_t (Σ_{|T| = t} δ_S F(T)) u^t (1 - u)^(n - |S| - t)

Players are taken out of the table one at a time. A member of S leaves the difference of the two halves. Any other
player leaves their sum, with the half that holds the player moved up one size. Every number on the way is a signed sum
of distinct entries of a layer, and `layers.array_layers` makes entries so small that such a sum fits in an int64.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from symbolic_st.exact.form import Form
from symbolic_st.exact.layers import Array, Layer, Layered

SumsBySize = dict[int, list[int] | list[Form]]


def derivative_sums(table: Array, order: int, only: int | None = None) -> SumsBySize:
    """The sums by size for every S of at most `order` players, or for the one S in `only`."""
    groups: dict[int, tuple[list[int], Array]] = {0: ([0], table.reshape(1, 1, -1))}  # Axes: S, size of T, the rest.
    for player in reversed(range(len(table).bit_length() - 1)):
        bit = 1 << player
        outside = groups if only is None or not only & bit else {}
        inside = {size + 1: group for size, group in groups.items() if size < order and (only is None or only & bit)}
        groups = {size: _take_out(bit, outside.get(size), inside.get(size)) for size in outside | inside}
    return {
        coalition: row
        for coalitions, sums in groups.values()
        for coalition, row in zip(coalitions, sums[:, :, 0].tolist(), strict=True)
    }


def _take_out(
    bit: int, outside: tuple[list[int], Array] | None, inside: tuple[list[int], Array] | None
) -> tuple[list[int], Array]:
    coalitions: list[int] = []
    parts = []
    if outside is not None:
        absent, present = outside[1][:, :, :bit], outside[1][:, :, bit:]
        coalitions += outside[0]
        parts.append(np.concatenate([absent[:, :1], absent[:, 1:] + present[:, :-1], present[:, -1:]], axis=1))
    if inside is not None:
        coalitions += [coalition | bit for coalition in inside[0]]
        parts.append(inside[1][:, :, bit:] - inside[1][:, :, :bit])
    return coalitions, parts[0] if len(parts) == 1 else np.concatenate(parts)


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
