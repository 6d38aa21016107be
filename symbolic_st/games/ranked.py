"""The array kernel: g_S of a table, from the sums of δ_S F(T) over the T of each size.

    g_S(u) = Σ_t (Σ_{|T| = t} δ_S F(T)) u^t (1 - u)^(n - |S| - t)

Players are taken out of the table one at a time. A member of S leaves the difference of the two halves. Any other
player leaves their sum, with the half that holds the player moved up one size. Every number on the way is a signed sum
of distinct entries of a layer, and `layers.array_layers` makes entries so small that such a sum fits in an int64.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain, islice
from operator import mul

import numpy as np

from symbolic_st import progress
from symbolic_st.exact.algebra import multiply
from symbolic_st.exact.form import LinearForm, Scalar, Term, combine, total
from symbolic_st.exact.layers import SLAB_PLAYERS, Array, Layer, Layered, layered, machine_layers
from symbolic_st.exact.polynomials import on_sizes
from symbolic_st.games.coalitions import holds

_BATCHED_CELLS = 2**15  # Up to here small tables go through the kernel together.
SumsBySize = dict[int, Array]
"""From S to the sum of δ_S F(T) over the T of each size."""

LayerSums = list[tuple[LinearForm, SumsBySize]]
"""The same for each layer of a table, with the layer's unit."""

Group = tuple[list[int], Array]
"""Some S of one size, and an array whose axes are S, the size of T, and the players that are still in."""

_FIRST_PLAYERS = 12


def sums_of_layers(layers: Iterable[Layer], order: int, only: int | None = None) -> LayerSums:
    result: LayerSums = []
    for layer in layers:
        units, tables = zip(*machine_layers(*layer), strict=True)
        result += zip(units, derivative_sums((table[None] for table in tables), order, only), strict=True)
    return result


def derivative_sums(tables: Iterable[Array], order: int, only: int | None = None) -> Iterator[SumsBySize]:
    """For each table, the sums by size for every S of at most `order` players, or for the one S in `only`.

    The tables have one shape and type. Row t is for the T that hold t of the players who were taken out before, so a
    whole table has one row. Small tables are interleaved, and go through together.
    """
    tables = iter(tables)
    for table in tables:
        batch = list(chain([table], islice(tables, _BATCHED_CELLS // table.size)))
        interleaved = np.stack(batch, axis=2) if len(batch) > 1 else table[:, :, None]
        groups = _without_players(interleaved, order, only).values()
        for i in range(len(batch)):
            yield {mask: row for masks, sums in groups for mask, row in zip(masks, sums[:, :, i], strict=True)}


def _without_players(tables: Array, order: int, only: int | None) -> dict[int, Group]:
    rows, length, _ = tables.shape
    players = list(reversed(range(length.bit_length() - 1)))
    if len(players) <= SLAB_PLAYERS:
        return _take_out({0: ([0], tables.reshape(1, rows, -1))}, players, order, only)
    first, others = players[:_FIRST_PLAYERS], players[_FIRST_PLAYERS:]
    slabs = np.split(tables.reshape(rows, 1 << len(first), -1), length >> SLAB_PLAYERS, axis=2)
    each = progress.track(slabs, len(slabs), "summing the table")
    parts = [_take_out({0: ([0], slab.reshape(1, rows, -1))}, first, order, only) for slab in each]
    groups = {
        size: (coalitions, np.concatenate([part[size][1] for part in parts], axis=2))
        for size, (coalitions, _) in parts[0].items()
    }
    return _take_out(groups, others, order, only)


def _take_out(groups: dict[int, Group], players: list[int], order: int, only: int | None) -> dict[int, Group]:
    for player in players:
        progress.tick()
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


def integrand(layers: LayerSums, coalition: int) -> Layered:
    """g_S in powers of u."""
    result: list[tuple[LinearForm, Sequence[int]]] = []
    for unit, sums in layers:
        row = sums[coalition].tolist()
        if isinstance(row[0], LinearForm):
            result += [(form, _basis(len(row), size)) for size, form in enumerate(row)]
        else:
            result.append((unit, in_powers(row)))
    return result


def weighted(layers: LayerSums, weights: Sequence[LinearForm]) -> Callable[[int], LinearForm]:
    """For the S of one size, the sum of g_S's coefficients times these weights. No g_S is written out."""
    by_size = [(factor, on_sizes(row)) for factor, row in layered(weights)]
    if any(isinstance(next(iter(sums.values()))[0], LinearForm) for _, sums in layers):
        ((_, forms),) = layers
        return lambda coalition: total(
            multiply(combine(zip(row, forms[coalition], strict=True)), factor) for factor, row in by_size
        )
    pairs = [(sums, row) for _, sums in layers for _, row in by_size]
    units = layered([multiply(unit, factor) for unit, _ in layers for factor, _ in by_size])
    terms = [
        (term, share.denominator, [(multiple, *pair) for multiple, pair in zip(column, pairs, strict=True) if multiple])
        for unit, column in units
        for term, share in unit.coefficients.items()
    ]

    def value(coalition: int) -> LinearForm:
        coefficients: dict[Term, Scalar] = {}
        for term, denominator, parts in terms:
            numerator = 0
            for multiple, sums, row in parts:
                numerator += multiple * sum(map(mul, sums[coalition].tolist(), row))
            if numerator:
                coefficients[term] = Fraction(numerator, denominator)
        return LinearForm(coefficients)

    return value


def in_powers(sums: Sequence[int]) -> list[int]:
    """The coefficients of Σ_t sums[t] u^t (1 - u)^(m - t), where m is the last t."""
    result: list[int] = []
    for number in sums:
        result = [a - b for a, b in zip([*result, number], [0, *result], strict=True)]
    return result


@cache
def _basis(length: int, size: int) -> tuple[int, ...]:
    return tuple(in_powers([int(t == size) for t in range(length)]))
