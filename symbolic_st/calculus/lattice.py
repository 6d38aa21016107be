"""The subset lattice, and how many of its chains pass through each node. A maximal chain is an order of arrival."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np

from symbolic_st import limits
from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import Players, Roster, by_size, positions, sizes, submasks

_GRAPH_PLAYERS = 8  # Up to here chains are counted on a graph, and past it on arrays.


def subset_lattice(players: Players) -> nx.DiGraph:
    """All coalitions, as frozensets, with an edge from T to T ∪ {i}. Nodes carry `size`, and edges carry `player`.

    >>> lattice = subset_lattice([1, 2, 3])
    >>> len(lattice), lattice.edges[frozenset({1}), frozenset({1, 3})]
    (8, {'player': 3})
    """
    roster = Roster(players)
    limits.require(roster.n, limits.GRAPH_PLAYERS, "players in a lattice", "Use trace, which builds only a part of it.")
    return sub_cube(roster, roster.everyone, 0)


def sub_cube(roster: Roster, coalition: int, at: int) -> nx.DiGraph:
    """The part of the lattice from T up to T ∪ S."""
    nodes = {corner: frozenset(roster.members(at | corner)) for corner in sorted(submasks(coalition), key=by_size)}
    graph = nx.DiGraph()
    graph.add_nodes_from((node, {"size": len(node)}) for node in nodes.values())
    graph.add_edges_from(
        (node, nodes[corner | 1 << player], {"player": roster.labels[player]})
        for corner, node in nodes.items()
        for player in positions(coalition & ~corner)
    )
    return graph


@dataclass(frozen=True)
class Chains:
    """For each node, the number of chains from ∅ up to it, and from it up to N."""

    below: Array
    above: Array

    @property
    def maximal(self) -> int:
        return int(self.below[-1])


def chains(roster: Roster) -> Chains:
    if roster.n <= _GRAPH_PLAYERS:
        return chains_on_graph(subset_lattice(roster.labels), roster)
    return chains_on_arrays(roster.n)


def chains_on_graph(lattice: nx.DiGraph, roster: Roster) -> Chains:
    """Count by walking the edges."""

    def paths(nodes: Sequence[Any], start: int, neighbours: Any) -> Array:
        counts: dict[Any, int] = {}
        result = np.zeros(len(nodes), dtype=np.int64)
        for node in nodes:
            mask = roster.mask(node)
            result[mask] = counts[node] = 1 if mask == start else sum(counts[other] for other in neighbours(node))
        return result

    upwards = list(nx.topological_sort(lattice))
    return Chains(paths(upwards, 0, lattice.predecessors), paths(upwards[::-1], roster.everyone, lattice.successors))


def chains_on_arrays(n: int) -> Chains:
    """The same walk, a whole level at a time. Seen from above, the lattice is that of the complements."""
    limits.require(n, limits.CHAIN_PLAYERS, "players whose chains are counted node by node")
    below = np.zeros(1 << n, dtype=np.int64)
    below[0] = 1
    size = sizes(n)
    for level in range(n):
        nodes = np.flatnonzero(size == level)
        for player in range(n):
            tails = nodes[nodes >> player & 1 == 0]
            below[tails | 1 << player] += below[tails]
    return Chains(below, below[::-1])


def chains_by_size(n: int) -> list[int]:
    """Entry m counts the chains across m levels: the top node has m edges down, each to a node one level lower."""
    result = [1]
    for size in range(1, n + 1):
        result.append(size * result[-1])
    return result
