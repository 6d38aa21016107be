"""Our reading of a model against the model itself, on rows built to reach each split. Any difference is a refusal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import positions
from symbolic_st.models.trees.batches import CELLS_AT_ONCE
from symbolic_st.models.trees.encoding import EncodedRows, Vocabulary
from symbolic_st.models.trees.ensemble import NO_EDGE, Ensemble, Nodes, Paths
from symbolic_st.models.trees.leaves import Arrival
from symbolic_st.models.trees.products import first_of_runs
from symbolic_st.models.trees.readers.reading import Reading, asking

_SUMMED_TRIALS = 256  # Trial rows on which the sum of a model's leaves is checked.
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
        if cells >= CELLS_AT_ONCE or arrival is found[-1]:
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
            seen, step = ensemble.seen(values), max(CELLS_AT_ONCE // len(values), 1)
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
        step = max(CELLS_AT_ONCE // len(x), 1)
        for first, last in pairwise([*first_of_runs(trees // together).tolist(), len(trees)]):
            for start in range(first, last, step):
                end = min(start + step, last)
                slots = changed[slice(*np.searchsorted(owners, [start, end]))]
                rows = np.tile(x, (end - start, 1))
                rows[paths.owners[slots] - start, paths.features[slots]] = self._values[paths.slots[slots]]
                leaves, numbers = nodes.leaves[start:end], trees[start:end]
                if (kept := is_reached[leaves]).any():
                    yield rows[kept], numbers[kept], (leaves - nodes.roots[numbers])[kept]

    def rows_around(self, ensemble: Ensemble, encoded: EncodedRows, together: int) -> Trials:
        """Rows that bring to each split the nearest of the given values on either side, and each special one.

        A split on a number cuts the other values in two, so that settles its routing for all the given rows.
        """
        paths, nodes = self._paths, self._paths.nodes
        splits, tried = [], []
        for feature in np.unique(nodes.feature[nodes.is_split]).tolist():
            own = np.flatnonzero(nodes.is_split & (nodes.feature == feature))
            values = np.unique(encoded.rows[:, feature])
            seen = ensemble.seen(encoded.known(feature, values))
            is_coded = feature in encoded.levels or nodes.is_categorical[own].any()
            is_special = ~np.isfinite(seen) | (seen == 0) | is_coded
            splits.append(np.repeat(own, is_special.sum()))
            tried.append(np.tile(values[is_special], len(own)))
            if len(plain := values[~is_special]):
                cuts = np.searchsorted(seen[~is_special], nodes.threshold[own], "right")
                is_tied = seen[~is_special][np.maximum(cuts - 1, 0)] == nodes.threshold[own]
                below = np.searchsorted(seen[~is_special], nodes.threshold[own[is_tied]])
                splits += [own, own, own[is_tied], own[is_tied]]
                tried += [plain.take(places, mode="clip") for places in (cuts - 1, cuts, below - 1, below)]
        at, values = np.concatenate([np.zeros(0, int), *splits]), np.concatenate([np.zeros(0), *tried])
        by_node = np.argsort(at, kind="stable")
        at, values = at[by_node], values[by_node]
        step = max(CELLS_AT_ONCE // encoded.rows.shape[1], 1)
        for first, last in pairwise([*first_of_runs(nodes.tree[at] // together).tolist(), len(at)]):
            for start in range(first, last, step):
                targets = at[start : min(start + step, last)]
                rows = np.tile(encoded.rows[0], (len(targets), 1))
                path = [targets]
                while (path[-1] != NO_EDGE).any():
                    path.append(np.where(path[-1] == NO_EDGE, NO_EDGE, paths.parent[path[-1]]))
                for edges, parents in reversed(list(pairwise(path))):
                    chosen = np.flatnonzero((parents != NO_EDGE) & self._is_found[edges])
                    rows[chosen, nodes.feature[parents[chosen]]] = self._values[edges[chosen]]
                rows[np.arange(len(rows)), nodes.feature[targets]] = values[start : start + len(rows)]
                numbers = nodes.tree[targets]
                leaves = nodes.reached(ensemble.seen(encoded.all_known(rows)), numbers[:, None])[:, 0]
                yield rows, numbers, leaves - nodes.roots[numbers]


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


_REFUSAL = "The game would not be this model's. Use from_model, which asks only for predictions."


class CrossCheck:
    """Each tree is asked about its own trial rows only, so the work is linear in the trees."""

    def __init__(self, reading: Reading, nodes: Nodes, encoded: EncodedRows) -> None:
        self._reading, self._nodes, self._encoded = reading, nodes, encoded
        self._kept: list[Array] = []

    def routing(self, trials: Trials) -> None:
        """The model's own tree must send each row to the very leaf that we expect."""
        for rows, numbers, expected in trials:
            trees = f"Tree {numbers[0]}" if numbers[0] == numbers[-1] else f"Trees {numbers[0]} to {numbers[-1]}"
            with asking(f"{trees} could not be asked about the rows that check the routing"):
                asked = np.clip(rows, -self._reading.largest, self._reading.largest)
                own = self._reading.leaves(numbers, self._encoded.shown(asked) if self._encoded.vocabulary else asked)
            if len(differing := np.flatnonzero(own != expected)):
                row = differing[0]
                number = numbers[row]
                raise InputError(
                    f"Tree {number}: the model's routing differs from ours. It sends a row to node {own[row]}, not "
                    f"{expected[row]}{self._parting(number, own[row], expected[row], rows[row])}. {_REFUSAL}"
                )
            starts = first_of_runs(numbers)
            middles = (starts + np.append(starts[1:], len(rows))) // 2
            self._kept += list(rows[middles[: _SUMMED_TRIALS - len(self._kept)]])

    def outputs(self, known: tuple[Array, Array] | None = None) -> None:
        """The whole model must give our sums, up to its rounding: on the input as given, and on some trial rows.

        For the first rows, `known` may hold those sums and the sizes of what they add up.
        """
        encoded, floats = self._encoded, np.finfo(self._reading.sums_in)
        rows, known = np.vstack([encoded.rows, *self._kept]), known or (np.zeros(0), np.zeros(0))
        ours, sizes = map(np.concatenate, zip(known, self._sums(rows[len(known[0]) :]), strict=True))
        allowed = (len(self._nodes.roots) + 4) * (float(floats.eps) * sizes + float(floats.smallest_subnormal))
        with asking("x and the background cannot be put in one table"):
            asked: list[tuple[int, Any]] = [*encoded.originals, (0, encoded.shown(rows))]
        for start, data in asked:
            with asking("The model cannot predict on x or the background"):
                own = np.asarray(self._reading.outputs(data), dtype=np.float64)
            part = slice(start, start + len(data))
            agrees = np.abs(own - ours[part]) <= allowed[part]  # False for NaN.
            if len(differing := np.flatnonzero(~agrees)):
                row = start + differing[0]
                place = self._place(row)
                raise InputError(
                    f"At {place} the model gives {own[differing[0]]}, but its trees as we read them give {ours[row]}. "
                    f"{_REFUSAL}"
                )

    def _place(self, row: int) -> str:
        if row >= len(self._encoded.rows):
            return "a mixed row"
        return self._encoded.place(row)

    def _sums(self, rows: Array) -> tuple[Array, Array]:
        ensemble = self._reading.ensemble
        seen = ensemble.seen(self._encoded.all_known(rows))
        weights = np.array([float(tree.weight) for tree in ensemble.trees])
        sums, sizes = np.empty((2, len(rows)))
        step = max(CELLS_AT_ONCE // max(len(weights), 1), 1)
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            shares = self._nodes.value[self._nodes.reached(seen[part])] * weights
            sums[part] = ensemble.intercept + shares.sum(axis=1)
            sizes[part] = abs(ensemble.intercept) + np.abs(shares).sum(axis=1)
        return sums, sizes

    def _parting(self, number: int, own: int, expected: int, row: Array) -> str:
        """Where the paths to two leaves part, in words."""
        splits = self._reading.ensemble.trees[number].splits
        parents = {child: node for node, split in splits.items() for child in (split.left, split.right)}
        above = set()
        while own in parents:
            own = parents[own]
            above.add(own)
        while expected in parents:
            expected = parents[expected]
            if expected in above:
                feature = splits[expected].feature
                name, cell = self._encoded.players[feature], self._encoded.cell(feature, float(row[feature]))
                return f", at node {expected}, where feature {brief(name)} is {brief(cell)}"
        return ""
