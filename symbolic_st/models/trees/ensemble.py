"""One output of a tree ensemble, in terms that no library owns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import attrgetter

import numpy as np

from symbolic_st.exact.form import Scalar
from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import everyone
from symbolic_st.models.trees.products import require_room


@dataclass(frozen=True, slots=True)
class Split:
    feature: int
    left: int
    right: int
    threshold: float = 0.0
    tie_left: bool = True
    missing_left: bool = False
    zero_is_missing: bool = False
    categories: tuple[int, ...] | None = None
    """If given, these go to one side and all other values to the other, and there is no threshold."""
    categories_left: bool = True
    truncates: bool = False
    """Whether a value between -1 and 0 counts as category 0."""

    def goes_left(self, values: Array) -> Array:
        if self.categories is None:
            left = values <= self.threshold if self.tie_left else values < self.threshold
        else:
            codes = np.trunc(values) if self.truncates else np.floor(values)
            left = np.isin(codes, self.categories) == self.categories_left
        missing = np.isnan(values) | (values == 0) if self.zero_is_missing else np.isnan(values)
        return np.where(missing, self.missing_left, left)

    def sides(self, values: Array) -> tuple[tuple[int, int], tuple[int, int]]:
        """Each child, with the positions of the values that go to it as a bit mask."""
        packed = np.packbits(self.goes_left(values), bitorder="little")
        left = int.from_bytes(packed.tobytes(), "little")
        right = everyone(len(values)) & ~left
        return (self.left, left), (self.right, right)


@dataclass(frozen=True)
class Tree:
    """Node 0 is the root. The tree's output is `weight` times the value of the leaf that a row reaches."""

    splits: Mapping[int, Split]
    leaves: Mapping[int, float]
    covers: Sequence[float]
    """How much of the training data reached each node."""
    weight: Fraction = Fraction(1)

    @cached_property
    def means(self) -> dict[int, Fraction]:
        """Of the leaves below each node, by their covers."""
        means, nodes = {node: Fraction(value) for node, value in self.leaves.items()}, [0]
        for node in nodes:
            nodes += (self.splits[node].left, self.splits[node].right) if node in self.splits else ()
        for node in reversed(nodes):
            if split := self.splits.get(node):
                shares = (means[child] * Fraction(self.covers[child]) for child in (split.left, split.right))
                means[node] = sum(shares, Fraction(0)) / Fraction(self.covers[node] or 1)
        return means

    def bound(self, by_covers: bool) -> Fraction:
        """A bound on the mean absolute output. Rounded covers can add up to more than their parent's."""
        largest = abs(self.weight) * Fraction(max(map(abs, self.leaves.values())))
        if not by_covers:
            return largest
        grid, most = 2**30, 0
        stack = [(0, grid)]
        while stack:
            node, growth = stack.pop()
            most = max(most, growth)
            if (split := self.splits.get(node)) and self.covers[node]:
                left, right, own = self.covers[split.left], self.covers[split.right], self.covers[node]
                if math.fsum([left, right, -own]) > 0:
                    (a, b), (c, d), (e, f) = left.as_integer_ratio(), right.as_integer_ratio(), own.as_integer_ratio()
                    growth = -(-growth * (a * d + c * b) * f // (b * d * e))  # Rounded up.
                stack += [(split.left, growth), (split.right, growth)]
        return largest * Fraction(most, grid)


@dataclass(frozen=True)
class Ensemble:
    """The output is `intercept` plus the outputs of the trees."""

    trees: Sequence[Tree]
    intercept: float = 0.0
    precision: type[np.floating] = np.float64
    """Values are rounded to this type before they meet a split."""
    missing: float = math.nan
    """A value that stands for NaN."""
    zero_band: float = 0.0
    """Values no larger than this in size count as zero."""
    offset_replaces_intercept: bool = False

    def start(self, offset: Scalar | None) -> Fraction:
        """What the trees are added to, for a row with this offset."""
        is_replaced = offset is not None and self.offset_replaces_intercept
        return Fraction(0 if is_replaced else self.intercept) + (offset or 0)

    def seen(self, values: Array) -> Array:
        """The values as the splits see them."""
        with np.errstate(over="ignore", under="ignore"):
            rounded = values.astype(self.precision).astype(np.float64)
            rounded[rounded == float(self.precision(self.missing))] = np.nan
        rounded[np.abs(rounded) <= self.zero_band] = 0.0
        return rounded


_CODES = 2**32
"""No library has a category with a larger code."""


class Nodes:
    """Node i of tree t has the position `roots[t] + i`. A position that no tree uses counts as a leaf."""

    def __init__(self, ensemble: Ensemble) -> None:
        trees = ensemble.trees
        sizes = [max(*tree.splits, *tree.leaves, 0) + 1 for tree in trees]
        self.count = sum(sizes)
        self.roots = np.cumsum([0, *sizes])[:-1]
        self.tree = np.repeat(np.arange(len(trees)), sizes)
        inner = self._positions([list(tree.splits) for tree in trees])
        splits = [split for tree in trees for split in tree.splits.values()]

        def field(name: str, kind: type) -> Array:
            values: Array = np.zeros(self.count, kind)
            values[inner] = np.fromiter(map(attrgetter(name), splits), kind, len(splits))
            return values

        self.is_split = np.zeros(self.count, bool)
        self.is_split[inner] = True
        self.feature, self.threshold = field("feature", int), field("threshold", float)
        self.left, self.right = (field(side, int) + self.roots[self.tree] for side in ("left", "right"))
        self._tie_left, self._missing_left = field("tie_left", bool), field("missing_left", bool)
        self._zero_is_missing = field("zero_is_missing", bool)

        listed = {
            node: s.categories for node, s in zip(inner.tolist(), splits, strict=True) if s.categories is not None
        }
        self.is_categorical = np.zeros(self.count, bool)
        self.is_categorical[list(listed)] = True
        self._categories = np.sort([-1, *(node * _CODES + code for node, codes in listed.items() for code in codes)])
        if listed:
            self._categories_left, self._truncates = field("categories_left", bool), field("truncates", bool)

        self.leaves = self._positions([list(tree.leaves) for tree in trees])
        self.value = np.zeros(self.count)
        self.value[self.leaves] = [value for tree in trees for value in tree.leaves.values()]
        self.leaves.sort()

    def goes_left(self, nodes: Array, values: Array) -> Array:
        """`Split.goes_left`, with a split for each value."""
        thresholds = self.threshold[nodes]
        left = (values < thresholds) | ((values == thresholds) & self._tie_left[nodes])
        if len(chosen := np.flatnonzero(self.is_categorical[nodes])):
            left[chosen] = self._is_listed(nodes[chosen], values[chosen]) == self._categories_left[nodes[chosen]]
        missing = np.isnan(values) | ((values == 0) & self._zero_is_missing[nodes])
        return np.where(missing, self._missing_left[nodes], left)

    def go_left(self, splits: Array, columns: Array) -> Array:
        """`goes_left` for each of these splits and each row. `columns` has a line for each feature."""
        features, thresholds = self.feature[splits], self.threshold[splits]
        strict = np.where(thresholds == -np.inf, np.nan, np.nextafter(thresholds, -np.inf))
        left = columns[features] <= np.where(self._tie_left[splits], thresholds, strict)[:, None]
        is_plain = ~(self.is_categorical[splits] | self._zero_is_missing[splits])
        if len(gaps := np.flatnonzero(is_plain & self._missing_left[splits])):
            left[gaps] |= np.isnan(columns)[features[gaps]]
        for feature in np.unique(features[~is_plain]).tolist():
            chosen = np.flatnonzero(~is_plain & (features == feature))
            values, places = np.unique(columns[feature], return_inverse=True)
            ways = self.goes_left(np.repeat(splits[chosen], len(values)), np.tile(values, len(chosen)))
            left[chosen] = ways.reshape(len(chosen), -1).take(places, axis=1)
        return np.asarray(left)

    def covers(self, ensemble: Ensemble) -> Array:
        """NaN where a tree has none."""
        covers = np.full(self.count, np.nan)
        for root, size, tree in zip(self.roots, np.bincount(self.tree), ensemble.trees, strict=True):
            covers[root : root + min(size, len(tree.covers))] = tree.covers[:size]
        return covers

    def reached(self, rows: Array, trees: Array | None = None) -> Array:
        """For each row, the leaf in each tree, or in its own line of `trees`. The rows are as the splits see them."""
        starts = np.tile(self.roots, (len(rows), 1)) if trees is None else self.roots[trees]
        ends = starts.ravel()
        moving = np.flatnonzero(self.is_split[ends])
        while len(moving):
            nodes = ends[moving]
            left = self.goes_left(nodes, rows[moving // starts.shape[1], self.feature[nodes]])
            ends[moving] = np.where(left, self.left[nodes], self.right[nodes])
            moving = moving[self.is_split[ends[moving]]]
        return ends.reshape(starts.shape)

    def number(self, node: int) -> int:
        """The number that a node has in its own tree."""
        return int(node - self.roots[self.tree[node]])

    def place(self, node: int) -> str:
        return f"Tree {self.tree[node]}, node {self.number(node)}"

    def _is_listed(self, nodes: Array, values: Array) -> Array:
        codes = np.where(self._truncates[nodes], np.trunc(values), np.floor(values))
        is_code = (codes >= 0) & (codes < _CODES)
        keys = nodes * _CODES + np.where(is_code, codes, 0).astype(np.int64)
        nearest = self._categories[np.searchsorted(self._categories, keys, side="right") - 1]
        return np.asarray(is_code & (nearest == keys))

    def _positions(self, numbers: list[list[int]]) -> Array:
        own = np.array([number for of_tree in numbers for number in of_tree], dtype=np.int64)
        return np.asarray(own + np.repeat(self.roots, list(map(len, numbers))))


# The paths to all leaves, which do not depend on the explained row.
#
# An edge is named by the node that it leads to. A leaf has one slot for each feature on its path, and the slot is named
# by the last edge on that feature. A value follows a slot if it takes that edge and every earlier one on the feature.


NO_EDGE = -1
"""Arrays over the edges have one more entry, at their end, which stands for this."""


class Paths:
    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self.levels: list[Array] = []
        """The edges, by their distance from the root."""
        self.parent = np.full(nodes.count, NO_EDGE)
        self.earlier = np.full(nodes.count, NO_EDGE)
        """The last edge above this one on the same feature."""
        owners, slots = [], []
        level, held, count = nodes.roots, np.empty((len(nodes.roots), 0), dtype=np.int64), 0
        while True:
            goes_on = nodes.is_split[level]
            ended = held[~goes_on]
            is_slot = ended != NO_EDGE
            owners.append(np.repeat(level[~goes_on], is_slot.sum(axis=1)))
            slots.append(ended[is_slot])
            count += len(slots[-1])
            require_room(count + 2 * int(np.count_nonzero(held[goes_on] != NO_EDGE)))
            if not goes_on.any():
                break
            level, held = self._descend(level[goes_on], held[goes_on])
            self.levels.append(level)
        by_leaf = np.argsort(np.concatenate(owners), kind="stable")
        self.slots = np.concatenate(slots)[by_leaf]
        """The slots of all leaves, one leaf after another."""
        self.owners = np.searchsorted(nodes.leaves, np.concatenate(owners)[by_leaf])
        """For each slot, the position of its leaf in `nodes.leaves`."""
        self.features = nodes.feature[self.parent[self.slots]]

    def followed(self, x: Array) -> Array:
        """For each edge, whether x follows its slot. `x` is as the splits see it."""
        follows = np.ones(self.nodes.count + 1, bool)
        for edges in self.levels:
            values = x[self.nodes.feature[self.parent[edges]]]
            follows[edges] = self._takes(edges, values) & follows[self.earlier[edges]]
        return follows

    def admit(self, edges: Array, values: Array) -> Array:
        """Whether each value follows the slot of its own edge."""
        follows = np.ones(len(edges), bool)
        pending = np.arange(len(edges))
        while len(pending):
            follows[pending] = self._takes(edges, values[pending])
            goes_on = follows[pending] & (self.earlier[edges] != NO_EDGE)
            pending, edges = pending[goes_on], self.earlier[edges[goes_on]]
        return follows

    def open_from_root(self, is_open: Array) -> Array:
        """For each node, whether all edges on the way to it are open."""
        result = np.zeros(self.nodes.count, bool)
        result[self.nodes.roots] = True
        for edges in self.levels:
            result[edges] = is_open[edges] & result[self.parent[edges]]
        return result

    def _takes(self, edges: Array, values: Array) -> Array:
        parents = self.parent[edges]
        return np.asarray(self.nodes.goes_left(parents, values) == (self.nodes.left[parents] == edges))

    def _descend(self, splits: Array, held: Array) -> tuple[Array, Array]:
        """The children of these splits, each with a row of its slots that ends in NO_EDGE where it is short."""
        nodes, rows = self.nodes, np.arange(len(splits))
        held = np.column_stack([held, np.full(len(splits), NO_EDGE)])
        is_same = nodes.feature[self.parent[held]] == nodes.feature[splits, None]
        column = np.argmax(is_same | (held == NO_EDGE), axis=1)
        children = np.concatenate([nodes.left[splits], nodes.right[splits]])
        self.parent[children], self.earlier[children] = np.tile(splits, 2), np.tile(held[rows, column], 2)
        if column.max() < held.shape[1] - 1:
            held = held[:, :-1]
        held = np.vstack([held, held])
        held[np.arange(len(children)), np.tile(column, 2)] = children
        return children, held
