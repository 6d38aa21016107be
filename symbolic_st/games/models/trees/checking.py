"""Our reading of a model against the model itself. Any difference is a refusal."""

import math
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.games.models.trees.encoding import EncodedRows
from symbolic_st.games.models.trees.readers.reading import Reading, asking
from symbolic_st.games.models.trees.trial_rows import Probes

_REFUSAL = "The game would not be this model's. Use from_model, which asks only for predictions."
_MOST_SUMMED_PROBES = 256


class CrossCheck:
    """Each tree is asked about its own probes only, so the work is linear in the trees."""

    def __init__(self, reading: Reading, table: EncodedRows) -> None:
        self._reading, self._table = reading, table
        self._kept: list[Array] = []

    def routing(self, number: int, probes: Probes) -> None:
        """The model's own tree must send each row to the very leaf that we expect."""
        for rows, expected in probes:
            with asking(f"Tree {number} could not be asked about the rows that check its routing"):
                own = self._reading.leaves(number, self._table.shown(rows) if self._table.vocabulary else rows)
            if len(differing := np.flatnonzero(own != expected)):
                row = differing[0]
                raise InputError(
                    f"Tree {number}: the model's routing differs from ours. It sends a row to node {own[row]}, not "
                    f"{expected[row]}{self._parting(number, own[row], expected[row], rows[row])}. {_REFUSAL}"
                )
            if len(self._kept) < _MOST_SUMMED_PROBES:
                self._kept.append(rows[len(rows) // 2].copy())

    def outputs(self) -> None:
        """The whole model must give our sums, up to its rounding: on the input as it was given, and on some probes."""
        table = self._table
        rows = np.vstack([table.rows, *self._kept])
        ours, allowed = self._sums(rows)
        asked: list[tuple[int, Any]] = [*table.originals, (0, table.shown(rows))]
        for start, data in asked:
            with asking("The model cannot predict on x or the background"):
                own = np.asarray(self._reading.outputs(data), dtype=np.float64)
            part = slice(start, start + len(data))
            if len(differing := np.flatnonzero(~(np.abs(own - ours[part]) <= allowed[part]))):
                row = start + differing[0]
                place = "a mixed row" if row >= len(table.rows) else f"background row {row - 1}" if row else "x"
                raise InputError(
                    f"At {place} the model gives {own[differing[0]]}, but its trees as we read them give {ours[row]}. "
                    f"{_REFUSAL}"
                )

    def _sums(self, rows: Array) -> tuple[Array, Array]:
        ensemble = self._reading.ensemble
        seen = ensemble.seen(self._table.all_known(rows))
        sums = np.full(len(rows), ensemble.intercept)
        sizes = np.abs(sums)
        shares = np.empty(len(rows))
        for tree in ensemble.trees:
            for leaf, members in tree.reached(seen):
                shares[members] = tree.leaves[leaf]
            shares *= float(tree.weight)
            sums += shares
            sizes += np.abs(shares)
        limits = np.finfo(self._reading.sums_in)
        return sums, (len(ensemble.trees) + 4) * (float(limits.eps) * sizes + float(limits.smallest_subnormal))

    def _parting(self, number: int, own: int, expected: int, row: Array) -> str:
        """Where the paths to two leaves part, in words."""
        splits = self._reading.ensemble.trees[number].splits
        parents = {child: node for node, split in splits.items() for child in (split.left, split.right)}
        above = set()
        while own in parents:
            above.add(own := parents[own])
        while expected in parents:
            if (expected := parents[expected]) in above:
                feature = splits[expected].feature
                value = float(row[feature])
                shown = value if feature not in self._table.levels or math.isnan(value) else self._level(feature, value)
                return f", at node {expected}, where feature {brief(self._table.players[feature])} is {brief(shown)}"
        return ""

    def _level(self, feature: int, code: float) -> object:
        return self._table.levels[feature][int(code)]
