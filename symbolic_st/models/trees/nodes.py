"""The nodes of all the trees of an ensemble as flat arrays, so that a whole level is routed in one step."""

from operator import attrgetter

import numpy as np

from symbolic_st.exact.layers import Array
from symbolic_st.models.trees.ensemble import Ensemble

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

    def reached(self, rows: Array) -> Array:
        """For each row and each tree, the leaf. The rows are as the splits see them."""
        ends = np.tile(self.roots, len(rows))
        moving = np.flatnonzero(self.is_split[ends])
        while len(moving):
            nodes = ends[moving]
            left = self.goes_left(nodes, rows[moving // len(self.roots), self.feature[nodes]])
            ends[moving] = np.where(left, self.left[nodes], self.right[nodes])
            moving = moving[self.is_split[ends[moving]]]
        return ends.reshape(len(rows), len(self.roots))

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
