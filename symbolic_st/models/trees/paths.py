"""The paths to all leaves, which do not depend on the explained row.

An edge is named by the node that it leads to. A leaf has one slot for each feature on its path, and the slot is named
by the last edge on that feature. A value follows a slot if it takes that edge and every earlier one on the feature.
"""

import numpy as np

from symbolic_st.exact.layers import Array
from symbolic_st.models.trees.nodes import Nodes
from symbolic_st.models.trees.products import require_room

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
