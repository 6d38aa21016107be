"""The verdicts of many rows of a tree model, from floats whose error is bounded.

A row is settled only if the bound puts each of its errors on one side of each threshold. So it has the verdict that
exact values would give it. Any other row is left to those.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from symbolic_st import progress
from symbolic_st.errors import brief, counted
from symbolic_st.exact.form import Scalar
from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import positions
from symbolic_st.games.data import Table
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import MOEBIUS, SV
from symbolic_st.models.inputs import players_of
from symbolic_st.models.trees.building import Prepared, TreeModel
from symbolic_st.models.trees.encoding import EncodedRows
from symbolic_st.models.trees.many_rows import ManyRows, Request
from symbolic_st.oracle.comparison import LEAVES_OUT_THE_EMPTY_SET, index_of_cell, too_small_an_order
from symbolic_st.oracle.judgement import VERDICTS
from symbolic_st.oracle.judging import JUDGING
from symbolic_st.oracle.options import CheckOptions, small_share
from symbolic_st.oracle.reading.arrays import ArrayRows
from symbolic_st.oracle.reading.names import OutputRow

UNSETTLED = -1
ROUNDING, INCONCLUSIVE, WRONG = map(VERDICTS.index, ("rounding", "inconclusive", "wrong"))
_SLACK = 1e-9
"""For the few roundings in a threshold, or in the difference of two floats."""
_ORDINARY = 1e-20, 1e20
"""The sizes of a model's output at which nothing overflows, and underflow does not matter."""
_BATCH_ROWS, _BATCH_CELLS = 5000, 2**19

FINDINGS = np.dtype(
    [
        ("verdict", "i1"),
        ("failed", "i4"),
        ("untested", "i4"),
        ("worst", "i4"),  # The cell whose error is the most allowances,
        ("badness", "f4"),  # and how many.
        ("spread", "f8"),  # A lower bound on max F - min F.
        ("doubt", "f8"),  # An upper bound on the relative errors that are in doubt.
        ("is_unusual", "?"),
    ]
)
"""Of one row."""


class Screened(NamedTuple):
    """One class of a result."""

    findings: Array
    template: OutputRow
    """The cells that each row has, and the notes on the settled rows."""


def screened(
    trees: TreeModel, table: Table, rows: Sequence[OutputRow], offsets: Array | None, options: CheckOptions, order: int
) -> Screened | None:
    """None for a result or a model that floats cannot judge."""
    is_exact = options.precision.name == "exact" and not options.precision.tolerance
    if is_exact or not isinstance(rows, ArrayRows) or options.conventions & {"normalised", "ignore-empty"}:
        return None
    if not options.index.has_weights:
        return None
    prepared, inputs, given = trees.prepared(table.row(0))
    nodes, by_covers = prepared.nodes, given.rows is None
    if by_covers:
        covers, splits = nodes.covers(prepared.ensemble), np.flatnonzero(nodes.is_split)
        children = covers[np.concatenate([nodes.left[splits], nodes.right[splits]])]
        if not (
            (covers[splits] > 0).all() and (children >= 0).all() and np.isfinite(covers[splits].sum() + children.sum())
        ):
            return None
    roster, owners = players_of(inputs.labels, trees.groups)
    background = None if by_covers else prepared.seen(EncodedRows(inputs, prepared.reading.vocabulary))[1:]
    kernel = ManyRows(prepared.ensemble, nodes, owners, background, given.weights)
    if kernel.depth > 64 or not _ORDINARY[0] < (bound := prepared.bound(by_covers)) < _ORDINARY[1]:
        return None
    with suppress(_NotRational):
        screen = _Screen(prepared, kernel, bound, rows, roster.n, options, order)
        findings = np.zeros(len(table), FINDINGS)
        step = max(min(_BATCH_ROWS, _BATCH_CELLS // roster.n**order, 2**25 // int(np.bincount(nodes.tree).max())), 1)
        for part, encoded in _batches(trees, table, step):
            findings[part] = screen.findings(part, encoded, None if offsets is None else offsets[part])
        return Screened(findings, screen.template)
    return None


def _batches(trees: TreeModel, table: Table, step: int) -> Iterator[tuple[slice, EncodedRows]]:
    starts = range(0, len(table), step)
    for start in progress.track(starts, len(starts), JUDGING):
        prepared, inputs, _ = trees.prepared(table.rows(start, start + step), start)
        yield slice(start, start + step), EncodedRows(inputs, prepared.reading.vocabulary)


class _NotRational(Exception):
    """The weights of the index are not."""


class _Screen:
    """Arrays here have a line for each cell of the template, and a column for each row."""

    def __init__(
        self,
        prepared: Prepared,
        kernel: ManyRows,
        bound: Fraction,
        rows: ArrayRows,
        n: int,
        options: CheckOptions,
        order: int,
    ) -> None:
        self._prepared, self._kernel, self._bound, self._rows, self._n = prepared, kernel, float(bound), rows, n
        self._has_border = "bias-border" in options.conventions and order == 2
        self.template = rows.template()
        self.template.problems.clear()
        cells = self.template.cells
        if all(cell.coalition for cell in cells):
            self.template.not_compared.append(LEAVES_OUT_THE_EMPTY_SET)
        kinds = [(MOEBIUS if c.is_bias else index_of_cell(options.index, c.on_diagonal), c.size) for c in cells]
        self._kinds = [(SV, 1), *(kind for kind in dict.fromkeys(kinds) if kind[1] and kind != (SV, 1))]
        self._requests = [_request(index, n, 1 if index is SV else order, size) for index, size in self._kinds]
        self._lines = {
            kind: [line for line, cell in enumerate(cells) if kinds[line] == kind and cell.divisor]
            for kind in dict.fromkeys(kinds)
        }
        self._sizes = np.array([cell.size for cell in cells])
        self._baseline = kernel.baseline(self._bound)

        of_kind = {}
        for index, size in self._lines:
            weight = index.total_weight(n, order, size)
            least, usual, limit = options.precision.thresholds(n, bound, weight, lambda _: 0)
            of_kind[index, size] = [float(x) for x in (least, usual, limit, bound * weight, small_share(weight))]
        self._thresholds = np.array([of_kind[kind] for kind in kinds]).T[:, :, None]
        """For a row that starts from 0. All but the last grow in proportion to the magnitude."""

    def findings(self, part: slice, encoded: EncodedRows, offsets: Array | None) -> Array:
        ensemble, count = self._prepared.ensemble, encoded.explained
        values = self._kernel.values(self._prepared.seen(encoded)[:count], self._requests, self._bound)
        shapley, error = values[0]
        gain, gain_error = shapley.sum(axis=0), self._n * (error + 2.0**-52 * np.abs(shapley).sum(axis=0))
        sizes = np.full(count, abs(ensemble.intercept) + self._bound) + 2.0**52 * gain_error / len(ensemble.trees)
        self._prepared.check(encoded, ensemble.intercept + self._baseline[0] + gain, sizes)

        start = np.full(count, ensemble.intercept) if offsets is None else float(ensemble.start(0)) + _floats(offsets)
        exact, bounds = np.zeros((2, len(self._sizes), count))
        for kind, (found, bound) in zip(self._kinds, values, strict=True):
            if lines := self._lines.get(kind):
                cells = [self.template.cells[line] for line in lines]
                members = np.array([list(positions(cell.coalition)) for cell in cells]).T
                exact[lines], bounds[lines] = found[*members] / [[cell.divisor] for cell in cells], bound
        exact[self._sizes == 0] = start + self._baseline[0]
        bounds[self._sizes == 0] = self._baseline[1] + 2.0**-51 * (np.abs(start) + abs(ensemble.intercept))
        spread = np.maximum(np.abs(gain), np.abs(shapley).max(axis=0))
        with np.errstate(all="ignore"):
            return self._compared(
                self._reported(part), exact, bounds, spread, gain_error, 1 + np.abs(start) / self._bound
            )

    def _reported(self, part: slice) -> Array:
        """NaN stands in for all that is not a float's worth, and leaves its row unsettled."""
        blocks = self._rows.blocks(part.start, part.stop)
        flat = blocks.reshape(len(blocks), -1)
        numbers = (
            _floats(flat)
            if self._rows.bases is None
            else np.column_stack([_floats(flat), _floats(self._rows.bases[part])])
        )
        if self._has_border and blocks.shape[1] > self._n:
            border = np.hstack([blocks[:, -1, :-1], blocks[:, :-1, -1]])
            numbers[(border != border[:, :1]).any(axis=1)] = np.nan
        return np.asarray(numbers.T[np.array([cell.value for cell in self.template.cells])])

    def _compared(
        self, got: Array, exact: Array, bounds: Array, spread: Array, spread_error: Array, growth: Array
    ) -> Array:
        least, usual, limit, scale = self._thresholds[:4] * growth
        share, low, high = self._thresholds[4], 1 - _SLACK, 1 + _SLACK
        surely = np.minimum(usual, np.maximum(least, share * (spread - spread_error))) * low
        maybe = np.minimum(usual, np.maximum(least, share * (spread + spread_error))) * high
        maybe = np.where(spread > spread_error, maybe, usual * high)  # The game may be constant.
        distance = np.abs(got - exact)
        margin = bounds + 2.0**-52 * (np.abs(got) + np.abs(exact))  # A number in text has been rounded too.
        passes, is_wrong = distance + margin <= surely, distance - margin > limit * high
        in_doubt = (distance - margin > maybe) & (distance + margin <= limit * low)
        is_zero, discriminates = np.abs(exact) <= bounds, np.abs(exact) - margin > maybe

        findings = np.zeros(got.shape[1], FINDINGS)
        findings["verdict"] = np.select(
            [
                ~(passes | in_doubt | is_wrong).all(axis=0),
                is_wrong.any(axis=0),
                in_doubt.any(axis=0),
                discriminates[self._sizes > 0].any(axis=0),
            ],
            [UNSETTLED, WRONG, INCONCLUSIVE, ROUNDING],
            UNSETTLED,
        )
        findings["failed"] = (~passes).sum(axis=0)
        findings["untested"] = (passes & ~is_zero & ~discriminates).sum(axis=0)
        badness = np.nan_to_num(distance / maybe)
        findings["worst"], findings["badness"] = badness.argmax(axis=0), badness.max(axis=0)
        findings["spread"] = np.maximum(spread - spread_error, 0)
        findings["doubt"] = np.where(in_doubt, (distance + margin) / scale, 0).max(axis=0)
        findings["is_unusual"] = (in_doubt & (distance > usual)).any(axis=0)
        for size in 1, 2:
            of_size = self._sizes == size
            is_untested = (~is_zero[of_size]).any(axis=0) & ~discriminates[of_size].any(axis=0)
            if (is_untested & (findings["verdict"] == ROUNDING)).any():
                self.template.not_compared.append(too_small_an_order(size))
        return findings


def _request(index: Index, n: int, order: int, size: int) -> Request:
    weights: list[Scalar] = []
    for weight in index.weights(n, order, size):
        if weight.rational is None:
            raise _NotRational
        weights.append(weight.rational)
    return Request(size, weights, index.total_weight(n, order, size))


def _floats(cells: Array) -> Array:
    if cells.dtype != object:
        return cells.astype(np.float64)

    def double(cell: object) -> float:
        with suppress(ValueError, OverflowError):
            if isinstance(cell, str | int | float | np.floating | Fraction):
                return float(cell)
        return np.nan

    return np.fromiter(map(double, cells.flat), np.float64, cells.size).reshape(cells.shape)


class _Trait(NamedTuple):
    text: str
    fitted: int
    """How many wrong rows it takes to state it. Only the others are evidence."""


def shared_by(trees: TreeModel, table: Table, is_wrong: Array) -> str | None:
    """One thing about a feature that all the wrong rows have, and so few others that chance would not explain it."""
    prepared = trees.prepared(table.row(0))[0]
    nodes = prepared.nodes
    thresholds = {
        feature: np.unique(nodes.threshold[nodes.is_split & ~nodes.is_categorical & (nodes.feature == feature)])
        for feature in np.unique(nodes.feature[nodes.is_split]).tolist()
    }
    first = int(is_wrong.argmax())
    example = EncodedRows(trees.prepared(table.row(first))[1], prepared.reading.vocabulary)
    lowest, highest = np.full(table.shape[1], np.inf), np.full(table.shape[1], -np.inf)

    def rows_by_batch() -> Iterator[tuple[Array, Array, Array]]:
        for part, encoded in _batches(trees, table, _BATCH_ROWS):
            yield is_wrong[part], encoded.rows[: encoded.explained], prepared.seen(encoded)[: encoded.explained]

    for wrong, _, seen in rows_by_batch():
        lowest, highest = np.vstack([lowest, seen[wrong]]).min(axis=0), np.vstack([highest, seen[wrong]]).max(axis=0)

    def traits(rows: Array, seen: Array) -> Iterator[tuple[_Trait, Array]]:
        for feature, own in thresholds.items():
            name, value, column = brief(example.players[feature]), example.rows[0, feature], seen[:, feature]
            yield _Trait(f"{name} is missing", 0), np.isnan(column)
            yield _Trait(f"{name} lies on a threshold", 0), np.isin(column.astype(np.float32), own.astype(np.float32))
            yield _Trait(f"{name} is {brief(example.cell(feature, float(value)))}", 1), rows[:, feature] == value
            for threshold in own[own > highest[feature]][:1]:
                yield _Trait(f"{name} is below the threshold {threshold:.9g}", 1), column < threshold
            for threshold in own[own < lowest[feature]][-1:]:
                yield _Trait(f"{name} is above the threshold {threshold:.9g}", 1), column > threshold

    among_wrong, among_others = Counter[_Trait](), Counter[_Trait]()
    for wrong, rows, seen in rows_by_batch():
        with np.errstate(over="ignore"):
            for trait, has_it in traits(rows, seen):
                among_wrong[trait] += int(has_it[wrong].sum())
                among_others[trait] += int(has_it[~wrong].sum())
    count = int(is_wrong.sum())
    shared = [trait for trait in among_wrong if among_wrong[trait] == count]
    for trait in sorted(shared, key=lambda trait: (among_others[trait], trait.fitted))[:1]:
        if ((count + among_others[trait]) / len(table)) ** (count - trait.fitted) * len(among_wrong) < 0.05:
            others = f"{among_others[trait]:,} of the {counted(len(table) - count, 'other row')}"
            return f"In every wrong row, feature {trait.text}. That is so in {others}."
    return None
