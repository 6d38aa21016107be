"""An index of order 1 or 2 on the games of many rows, in floats, with a proven bound on the error.

A leaf with d players on its path adds v P(T) to F(T) if x follows the path for every player in T, and otherwise
nothing. P(T) is the chance of following it for the others: a product of shares of the cover, or a share of the
background. So

    I(S) = Σ_leaves v Σ_{T followed by x} A(S, T) P(T),

where A(S, T) is the coefficient of F(T) in the index on d players. A leaf sees a row only through the set of players
whom it follows. If d is small, the inner sum is tabulated for every such set. Otherwise it is multiplied out for each
row.

**The bound.** Let M bound the sum over the trees of their mean absolute outputs, and let W be Σ_T |A(S, T)| on all
players. In one tree the P(T) of the leaves that x follows add up to 1, up to the growth that M allows for. So the
absolute values of all terms add up to at most M W. No term is a difference, apart from a slope b - c, whose two sides
count as terms of their own. Each term goes through at most K roundings, of the relative size u = 2^-53:

    2 for each level of the tree     a quotient of covers, and its product with the others
    6                                v, the tree's weight, A, and their products
    d in a table                     the sum over subsets, one player at a time
    or 3 d + 4 for a single row      a product and a sum for each line, the dot product, and the slopes

That gives K u M W, to first order. The terms are then rounded to a grid and added as integers, which is exact, and
costs half a step of the grid for each. A background's weights are rounded to 2^-62 of their sum, which moves each F by
at most that share of M for each row. Turning the sum into a float is one more rounding. The factor 1.01 covers the
second order and any underflow, as M is of an ordinary size.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from symbolic_st import progress
from symbolic_st.exact.form import Scalar
from symbolic_st.exact.layers import Array
from symbolic_st.models.inputs import RowWeights
from symbolic_st.models.trees.batches import in_basis, of_followed
from symbolic_st.models.trees.ensemble import Ensemble, Nodes

_UNIT_ROUNDOFF = 2.0**-53
_TABLE_PLAYERS = 12
_CELLS = 2**19
"""Of one array of floats. Arrays of bytes may have eight times as many."""
_FINE_BITS = 24
"""Of a second grid, for the rest of each term if there are so many terms that the first is too coarse."""


class Request(NamedTuple):
    """The values of all coalitions of one size."""

    size: int
    weights: Sequence[Scalar]
    """On each power of u in g_S."""
    total_weight: Scalar


class _Leaves(NamedTuple):
    """Those with equally many players, in rising sequence. Bit j of a pattern stands for column j."""

    nodes: Array
    players: Array
    shares: Array

    def part(self, key: slice | Array) -> "_Leaves":
        return _Leaves(self.nodes[key], self.players[key], self.shares[key])


class ManyRows:
    """One output of a model. The background, like all rows, is given as the splits see it."""

    def __init__(
        self, ensemble: Ensemble, nodes: Nodes, owners: list[int], background: Array | None, weights: RowWeights | None
    ) -> None:
        self._nodes, self._n, self._background = nodes, max(owners) + 1, background
        self._values = nodes.value * np.array([float(tree.weight) for tree in ensemble.trees])[nodes.tree]
        count = 0 if background is None else len(background)
        weights = weights or (1,) * count
        whole = sum(weights)
        self._row_weights = np.array([(weight << 62) // whole for weight in weights], dtype=np.int64)
        self._levels: list[tuple[Array, Array]] = []
        """The splits of each level, with the bit of each one's player."""
        self._leaves: dict[int, _Leaves] = {}
        self._find_leaves(np.array(owners), nodes.covers(ensemble) if background is None else np.ones(nodes.count))

    @property
    def depth(self) -> int:
        """The most players on one path."""
        return max(self._leaves, default=0)

    def _find_leaves(self, owners: Array, covers: Array) -> None:
        nodes, found = self._nodes, dict[int, list[_Leaves]]()
        level = _Leaves(nodes.roots, np.full((len(nodes.roots), 1), -1), np.ones((len(nodes.roots), 1)))
        while len(level.nodes):
            ends = level.part(~nodes.is_split[level.nodes])
            counts = (ends.players >= 0).sum(axis=1)
            for d in np.unique(counts).tolist():
                these = ends.part(counts == d)
                found.setdefault(d, []).append(_Leaves(these.nodes, these.players[:, :d], these.shares[:, :d]))
            splits, players, shares = level.part(nodes.is_split[level.nodes])
            player, each = owners[nodes.feature[splits]], np.arange(len(splits))
            column = np.argmax((players == player[:, None]) | (players < 0), axis=1)
            players[each, column] = player
            if (players[:, -1] >= 0).any():  # The last column stays free.
                players = np.column_stack([players, np.full(len(splits), -1)])
                shares = np.column_stack([shares, np.ones(len(splits))])
            self._levels.append((splits, column))
            children = np.concatenate([nodes.left[splits], nodes.right[splits]])
            level = _Leaves(children, np.vstack([players, players]), np.vstack([shares, shares]))
            level.shares[np.arange(len(children)), np.tile(column, 2)] *= covers[children] / np.tile(covers[splits], 2)
            level = level.part(np.argsort(children))
        for d, parts in found.items():
            leaves = _Leaves(*map(np.concatenate, zip(*parts, strict=True)))
            self._leaves[d] = leaves.part(np.argsort(leaves.nodes))

    def baseline(self, magnitude: float) -> tuple[float, float]:
        """What the trees add to F(∅), and a bound on its error."""
        terms = []
        for leaves, _, missed in self._by_chunk(np.empty((0, 0))):
            chances = leaves.shares.prod(axis=1) if missed is None else (missed == 0) @ self._row_weights / 2.0**62
            terms.append(self._values[leaves.nodes] * chances)
        return math.fsum(np.concatenate([[0], *terms])), self._relative_bound(0) * magnitude

    def values(self, rows: Array, requests: Sequence[Request], magnitude: float) -> list[tuple[Array, float]]:
        """For each request its values, with an axis for each member and the rows last; and a bound on their errors.

        The members of a pair rise. `magnitude` is M.
        """
        starts = np.cumsum([0, *(self._n**request.size for request in requests)]).tolist()
        largest = magnitude * float(max(request.total_weight for request in requests))
        grid = 2.0 ** (math.frexp(1.01 * largest)[1] - 63)  # Partial sums may wrap around, but no result does.
        tabulated = min(_TABLE_PLAYERS, max(8 * len(rows), 64).bit_length() - 1)
        repeats = max(len(self._row_weights), 1)
        count = sum(len(leaves.nodes) * (1 if d <= tabulated else repeats) for d, leaves in self._leaves.items())
        limbs = 1 if count <= 2**15 else 2
        sums = np.zeros((limbs, starts[-1], len(rows)), dtype=np.int64)
        bases = [in_basis(request.weights[: self.depth + 1]) for request in requests]
        coefficients = cache(
            lambda d: np.vstack([_coefficients(d, r.size, b) for r, b in zip(requests, bases, strict=True)])
        )
        for leaves, own, others in self._by_chunk(rows):
            d = leaves.players.shape[1]
            if not d:
                continue
            if d <= tabulated:
                keys = [
                    start + self._keys(leaves, _subsets(d, r.size)) for start, r in zip(starts, requests, strict=False)
                ]
                self._add_tables(sums, np.vstack(keys).T, leaves, own, others, coefficients(d), grid)
                continue
            for leaf, row, absent, factors in self._pairs(leaves, own, others):
                present = 1 - _bits(own[leaf, row], d)
                for start, request, basis in zip(starts, requests, bases, strict=False):
                    weights = [float(weight) for weight in basis[d - request.size]]
                    for _, places, terms in of_followed(
                        absent, present, range(request.size, request.size + 1), weights
                    ):
                        cells = (start + self._keys(leaves, places)[:, leaf]) * len(rows) + row
                        for limb, whole in zip(sums, _on_grids(terms * (factors / grid), limbs), strict=True):
                            np.add.at(limb.reshape(-1), cells.ravel(), whole.ravel())
        totals = sums[0] * grid if limbs == 1 else (sums[0] + sums[1] / 2**_FINE_BITS) * grid
        coarseness = count * grid / 2 ** (1 + _FINE_BITS * (limbs - 1))
        relative = self._relative_bound(self.depth if self.depth <= tabulated else 3 * self.depth + 4)
        return [
            (totals[start:end].reshape(*[self._n] * size, -1), relative * magnitude * float(weight) + coarseness)
            for start, end, (size, _, weight) in zip(starts, starts[1:], requests, strict=False)
        ]

    def _relative_bound(self, roundings_in_a_leaf: int) -> float:
        roundings = 2 * len(self._levels) + 6 + roundings_in_a_leaf + 2
        return 1.01 * (roundings * _UNIT_ROUNDOFF + len(self._row_weights) * 2.0**-62)

    def _by_chunk(self, rows: Array) -> Iterator[tuple[_Leaves, Array, Array | None]]:
        """Some leaves, and for each the players whom each row misses; and the same for the background."""
        nodes, background = self._nodes, self._background
        both = rows if background is None else np.vstack([rows.reshape(-1, background.shape[1]), background])
        columns, step = np.ascontiguousarray(both.T), max(8 * _CELLS // max(len(both), 1), 1)
        firsts = nodes.roots[np.unique(nodes.roots // step, return_index=True)[1]].tolist()
        kind = np.min_scalar_type(2**self.depth - 1)
        for first, last in zip(firsts, [*firsts[1:], nodes.count], strict=True):
            progress.tick()
            missed = np.zeros((last - first, len(both)), kind)
            for splits, bits in self._levels if len(both) else ():
                own = slice(*np.searchsorted(splits, [first, last]))
                splits, bit = splits[own], kind.type(1) << bits[own, None].astype(kind)
                above, on_the_left = missed[splits - first], nodes.go_left(splits, columns) * bit
                missed[nodes.right[splits] - first] = above | on_the_left
                missed[nodes.left[splits] - first] = above | (on_the_left ^ bit)
            for leaves in self._leaves.values():
                leaves = leaves.part(slice(*np.searchsorted(leaves.nodes, [first, last])))
                patterns = missed[leaves.nodes - first]
                yield leaves, patterns[:, : len(rows)], None if background is None else patterns[:, len(rows) :]

    def _keys(self, leaves: _Leaves, subsets: list[tuple[int, ...]]) -> Array:
        """For each subset of the columns and each leaf, its rising players as the digits of a number."""
        keys = np.zeros((len(subsets), len(leaves.nodes)), dtype=np.int64)
        for digits in np.sort(leaves.players.T[np.array(subsets, dtype=int).T], axis=0):
            keys = keys * self._n + digits
        return keys

    def _add_tables(
        self, sums: Array, keys: Array, leaves: _Leaves, own: Array, others: Array | None, matrix: Array, grid: float
    ) -> None:
        step, d = max(_CELLS // max(matrix.size, 1), 1), leaves.players.shape[1]
        for start in range(0, len(leaves.nodes), step):
            part = slice(start, start + step)
            if others is None:
                chances = np.ones((1, len(leaves.nodes[part])))
                for shares in leaves.shares[part].T:
                    chances = np.vstack([chances * shares, chances])
            else:
                counts = np.zeros((1 << d, len(leaves.nodes[part])), dtype=np.int64)
                np.add.at(counts, (others[part], np.arange(counts.shape[1])[:, None]), self._row_weights)
                chances = _sums_of_subsets(counts) / 2.0**62
            terms = (chances * (self._values[leaves.nodes[part]] / grid))[:, :, None] * matrix.T[:, None, :]
            by_missed = _sums_of_subsets(terms)[::-1].transpose(1, 2, 0)
            for limb, tables in zip(sums, _on_grids(by_missed, len(sums)), strict=True):
                for table, places, pattern in zip(tables, keys[part], own[part], strict=True):
                    limb[places] += table.take(pattern.astype(np.intp), axis=1)

    def _pairs(self, leaves: _Leaves, own: Array, others: Array | None) -> Iterator[tuple[Array, Array, Array, Array]]:
        """Batches of a leaf and a row, with the chances of following each player, and the factor of the term.

        A background row has the chances 0 and 1. It adds nothing where x misses a player whom it misses too.
        """
        d = leaves.players.shape[1]
        for other in range(1 if others is None else others.shape[1]):
            pairs = np.arange(own.size) if others is None else np.flatnonzero((own & others[:, other, None]) == 0)
            for start in range(0, len(pairs), step := max(_CELLS // d**2, 1)):
                progress.tick()
                leaf, row = np.divmod(pairs[start : start + step], own.shape[1])
                values = self._values[leaves.nodes[leaf]]
                if others is None:
                    yield leaf, row, np.ascontiguousarray(leaves.shares[leaf].T), values
                else:
                    yield leaf, row, 1 - _bits(others[leaf, other], d), values * (self._row_weights[other] / 2.0**62)


def _subsets(d: int, size: int) -> list[tuple[int, ...]]:
    return list(combinations(range(d), size))


def _coefficients(d: int, size: int, basis: Sequence[Sequence[Scalar]]) -> Array:
    """A(S, T) on d players, with a row for each S of this size."""
    if d < size:
        return np.zeros((0, 1 << d))
    weights = np.array([*(float(Fraction(weight)) for weight in basis[d - size]), *[0.0] * d])
    members, at = np.array([sum(1 << j for j in each) for each in _subsets(d, size)])[:, None], np.arange(1 << d)
    return np.asarray(np.where(np.bitwise_count(members & ~at) % 2, -1, 1) * weights[np.bitwise_count(at & ~members)])


def _sums_of_subsets(table: Array) -> Array:
    """Along the first axis. The table itself may be overwritten."""
    table = np.ascontiguousarray(table)
    for player in range(len(table).bit_length() - 1):
        halves = table.reshape(-1, 2, table.size // len(table) << player)
        halves[:, 1] += halves[:, 0]
    return table


def _bits(patterns: Array, d: int) -> Array:
    return np.asarray(patterns >> np.arange(d, dtype=patterns.dtype)[:, None] & 1, dtype=float)


def _on_grids(steps: Array, limbs: int) -> Iterator[Array]:
    whole = np.rint(steps)
    yield whole.astype(np.int64, order="C")
    if limbs == 2:
        yield np.rint((steps - whole) * 2**_FINE_BITS).astype(np.int64, order="C")
