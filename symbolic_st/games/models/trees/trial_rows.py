"""Rows built to reach each split that a game depends on, each with the leaf at which we expect it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import everyone, lowest_position, positions
from symbolic_st.games.models.trees.encoding import EncodedRows
from symbolic_st.games.models.trees.ensemble import Ensemble, Split, Tree
from symbolic_st.games.models.trees.interventional import Arrival

Trials = Iterator[tuple[Array, Array]]
"""Batches of rows, each with the leaves at which we expect them."""


def mixed_rows(found: Sequence[Arrival], encoded: EncodedRows) -> Trials:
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
            yield np.concatenate(blocks), np.repeat(leaves, list(map(len, blocks)))
            batch, cells = [], 0


def _row_numbers(mask: int) -> Array:
    """`positions`, at array speed."""
    packed = np.frombuffer(mask.to_bytes(mask.bit_length() // 8 + 1, "little"), dtype=np.uint8)
    return np.flatnonzero(np.unpackbits(packed, bitorder="little"))


def steered_rows(ensemble: Ensemble, number: int, encoded: EncodedRows) -> Trials:
    """A row for each leaf. It keeps x's value wherever that follows the path, and else lies next to a threshold."""
    tree, x = ensemble.trees[number], encoded.rows[0]
    candidates = _candidates(ensemble, tree, encoded)
    seen = {feature: ensemble.seen(encoded.known(feature, values)) for feature, values in candidates.items()}
    paths = []
    stack: list[tuple[int, dict[int, int]]] = [(0, {})]
    while stack:
        node, allowed = stack.pop()
        split = tree.splits.get(node)
        if split is None:
            paths.append((node, allowed))
            continue
        for child, going in split.sides(seen[split.feature]):
            every_candidate = everyone(len(candidates[split.feature]))
            if remaining := going & allowed.get(split.feature, every_candidate):
                stack.append((child, {**allowed, split.feature: remaining}))
            elif child in tree.splits and tree.covers[child]:
                raise InputError(
                    f"Tree {number}, node {child}: no row was found that reaches it, so its routing cannot be checked. "
                    "Give a background."
                )
    step = max(limits.Default.CELLS_AT_ONCE // len(x), 1)
    for start in range(0, len(paths), step):
        batch = paths[start : start + step]
        rows = np.tile(x, (len(batch), 1))
        for row, (_, allowed) in zip(rows, batch, strict=True):
            for feature, mask in allowed.items():
                row[feature] = candidates[feature][lowest_position(mask)]
        yield rows, np.array([leaf for leaf, _ in batch])


def _candidates(ensemble: Ensemble, tree: Tree, encoded: EncodedRows) -> dict[int, Array]:
    """Values for each feature, by preference: x's first, and NaN last, as not every model takes it."""
    splits: dict[int, list[Split]] = defaultdict(list)
    for split in tree.splits.values():
        splits[split.feature].append(split)
    result = {}
    for feature, own in splits.items():
        listed = sorted({code for split in own for code in split.categories or ()})
        if feature in encoded.vocabulary:
            values = list(map(float, range(len(encoded.vocabulary[feature]))))
        elif listed:
            values = [*listed, listed[-1] + 1]
        else:
            values = [*_around([split.threshold for split in own], ensemble.precision), 0.0, 1.0, -1.0]
        result[feature] = np.array([encoded.rows[0, feature], *values, np.nan])
    return result


def _around(thresholds: list[float], precision: type[np.floating]) -> list[float]:
    """Two steps down, as the value just below a threshold may be the one that stands for NaN."""
    with np.errstate(over="ignore", under="ignore"):
        on = np.array(thresholds).astype(precision)
        below = np.nextafter(on, precision(-np.inf))
        values = np.concatenate(
            [on, np.nextafter(on, precision(np.inf)), below, np.nextafter(below, precision(-np.inf))]
        )
    return list(values[np.isfinite(values)].tolist())
