"""Rows built to reach each split that a game depends on, each with the leaf at which we expect it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import positions
from symbolic_st.models.trees.encoding import EncodedRows, Vocabulary
from symbolic_st.models.trees.ensemble import Ensemble
from symbolic_st.models.trees.interventional import Arrival
from symbolic_st.models.trees.paths import NO_EDGE, Paths
from symbolic_st.models.trees.sums import first_of_runs

Trials = Iterator[tuple[Array, Array, Array]]
"""Batches of rows. Each row has its tree, in ascending order, and the leaf of that tree at which we expect it."""


def mixed_rows(number: int, found: Sequence[Arrival], encoded: EncodedRows) -> Trials:
    """For each arrival: all its background rows, with as little of x as it allows; and one with as much."""
    rows = encoded.rows
    batch: list[tuple[Array, int]] = []
    cells = 0
    for arrival in found:
        block = rows[np.concatenate([[0], _row_numbers(arrival.rows)])]
        for feature in positions(arrival.present):
            block[:, feature] = rows[0, feature]
        for feature in positions(arrival.absent):
            block[0, feature] = block[1, feature]
        batch.append((block, arrival.leaf))
        cells += block.size
        if cells >= limits.Default.CELLS_AT_ONCE or arrival is found[-1]:
            blocks, leaves = zip(*batch, strict=True)
            expected = np.repeat(leaves, list(map(len, blocks)))
            yield np.concatenate(blocks), np.full(len(expected), number), expected
            batch, cells = [], 0


def _row_numbers(mask: int) -> Array:
    """`positions`, at array speed."""
    packed = np.frombuffer(mask.to_bytes(mask.bit_length() // 8 + 1, "little"), dtype=np.uint8)
    return np.flatnonzero(np.unpackbits(packed, bitorder="little"))


class Steering:
    """For each slot, a value that follows it, next to its last threshold if possible. It stands in for x's."""

    def __init__(self, ensemble: Ensemble, vocabulary: Vocabulary, paths: Paths) -> None:
        self._paths, nodes = paths, paths.nodes
        self._values, self._is_found = np.zeros(nodes.count + 1), np.zeros(nodes.count + 1, bool)
        edges = np.flatnonzero(paths.parent != NO_EDGE)
        coded = [*vocabulary, *np.unique(nodes.feature[nodes.is_categorical])]
        pending = edges[~np.isin(nodes.feature[paths.parent[edges]], coded)]
        for step in range(len(_around(np.empty(0), ensemble.precision))):
            values = _around(nodes.threshold[paths.parent[pending]], ensemble.precision)[step]
            fits = np.isfinite(values) & paths.admit(pending, ensemble.seen(values))
            self._values[pending[fits]], self._is_found[pending[fits]] = values[fits], True
            pending = pending[~fits]

        rest: dict[tuple[int, int], list[int]] = defaultdict(list)
        for edge in edges[~self._is_found[edges]].tolist():
            rest[int(nodes.tree[edge]), int(nodes.feature[paths.parent[edge]])].append(edge)
        for (number, feature), listed in rest.items():
            values = _candidates(ensemble, number, feature, vocabulary)
            seen, step = ensemble.seen(values), max(limits.Default.CELLS_AT_ONCE // len(values), 1)
            for start in range(0, len(listed), step):
                own = np.array(listed[start : start + step])
                fits = paths.admit(np.repeat(own, len(values)), np.tile(seen, len(own))).reshape(len(own), -1)
                self._values[own], self._is_found[own] = values[fits.argmax(axis=1)], fits.any(axis=1)

    def rows(self, x: Array, follows: Array, has_cover: Array, together: int) -> Trials:
        """A row for each leaf, with x's value wherever that follows the path. A batch has at most so many trees."""
        paths, nodes = self._paths, self._paths.nodes
        is_reached = paths.open_from_root(follows | self._is_found)
        is_stuck = ~is_reached & is_reached[paths.parent] & (paths.parent != NO_EDGE)
        if len(stuck := np.flatnonzero(is_stuck & nodes.is_split & has_cover)):
            raise InputError(
                f"{nodes.place(stuck[0])}: no row was found that reaches it, so its routing cannot be checked. "
                "Give a background."
            )
        trees, changed = nodes.tree[nodes.leaves], np.flatnonzero(~follows[paths.slots])
        owners = paths.owners[changed]
        step = max(limits.Default.CELLS_AT_ONCE // len(x), 1)
        for first, last in pairwise([*first_of_runs(trees // together).tolist(), len(trees)]):
            for start in range(first, last, step):
                end = min(start + step, last)
                slots = changed[slice(*np.searchsorted(owners, [start, end]))]
                rows = np.tile(x, (end - start, 1))
                rows[paths.owners[slots] - start, paths.features[slots]] = self._values[paths.slots[slots]]
                leaves, numbers = nodes.leaves[start:end], trees[start:end]
                if (kept := is_reached[leaves]).any():
                    yield rows[kept], numbers[kept], (leaves - nodes.roots[numbers])[kept]


def _candidates(ensemble: Ensemble, number: int, feature: int, vocabulary: Vocabulary) -> Array:
    """Values for a feature of one tree, by preference. NaN is last, as not every model takes it."""
    if feature in vocabulary:
        return np.array([*range(len(vocabulary[feature])), np.nan])
    splits = [split for split in ensemble.trees[number].splits.values() if split.feature == feature]
    if listed := sorted({code for split in splits for code in split.categories or ()}):
        return np.array([*listed, listed[-1] + 1, np.nan])
    near = _around(np.array([split.threshold for split in splits]), ensemble.precision).ravel()
    return np.array([*near[np.isfinite(near)], 0.0, 1.0, -1.0, np.nan])


def _around(thresholds: Array, precision: type[np.floating]) -> Array:
    """On each threshold, a step up, and two steps down, as the value just below may be the one that stands for NaN."""
    with np.errstate(over="ignore", under="ignore"):
        on = thresholds.astype(precision)
        below = np.nextafter(on, precision(-np.inf))
        steps = [on, np.nextafter(on, precision(np.inf)), below, np.nextafter(below, precision(-np.inf))]
    return np.array(steps, dtype=np.float64)
