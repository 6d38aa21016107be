"""Our reading of a model against the model itself. Any difference is a refusal."""

import math
from typing import Any

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.models.trees.encoding import EncodedRows
from symbolic_st.models.trees.nodes import Nodes
from symbolic_st.models.trees.readers.reading import Reading, asking
from symbolic_st.models.trees.sums import first_of_runs
from symbolic_st.models.trees.trial_rows import Trials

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
            self._kept += list(rows[middles[: limits.Effort.SUMMED_TRIALS - len(self._kept)]])

    def outputs(self) -> None:
        """The whole model must give our sums, up to its rounding: on the input as given, and on some trial rows."""
        encoded = self._encoded
        rows = np.vstack([encoded.rows, *self._kept])
        ours, allowed = self._sums(rows)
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
        return f"background row {row - 1}" if row else "x"

    def _sums(self, rows: Array) -> tuple[Array, Array]:
        ensemble = self._reading.ensemble
        seen = ensemble.seen(self._encoded.all_known(rows))
        weights = np.array([float(tree.weight) for tree in ensemble.trees])
        sums, sizes = np.empty((2, len(rows)))
        step = max(limits.Default.CELLS_AT_ONCE // max(len(weights), 1), 1)
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            shares = self._nodes.value[self._nodes.reached(seen[part])] * weights
            sums[part] = ensemble.intercept + shares.sum(axis=1)
            sizes[part] = abs(ensemble.intercept) + np.abs(shares).sum(axis=1)
        floats = np.finfo(self._reading.sums_in)
        return sums, (len(ensemble.trees) + 4) * (float(floats.eps) * sizes + float(floats.smallest_subnormal))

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
                name, cell = self._encoded.players[feature], self._cell(feature, float(row[feature]))
                return f", at node {expected}, where feature {brief(name)} is {brief(cell)}"
        return ""

    def _cell(self, feature: int, value: float) -> object:
        """A value as the user knows it: a category in place of its code."""
        if feature in self._encoded.levels and not math.isnan(value):
            return self._encoded.levels[feature][int(value)]
        return value
