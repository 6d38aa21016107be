"""Each leaf as product games: by the covers on its path, or by the background rows that can reach it."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from symbolic_st.errors import InputError
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.games.coalitions import everyone, holds, positions
from symbolic_st.models.inputs import RowWeights
from symbolic_st.models.trees.ensemble import Ensemble, Paths, Tree
from symbolic_st.models.trees.products import Factors, Products, Slots


class Shares:
    """Each slot's share of the cover, part / whole, and each leaf's term in F(∅). None of it depends on x."""

    def __init__(self, ensemble: Ensemble, paths: Paths) -> None:
        self._paths, nodes = paths, paths.nodes
        covers = np.concatenate(
            [_whole_covers(tree, number) for number, tree in enumerate(ensemble.trees)] or [np.empty(0)]
        )
        self.has_cover = covers != 0
        divisors = np.where(self.has_cover, covers, 1)  # A split without a cover is refused if the game depends on it.
        self._part, self._whole = np.ones((2, nodes.count + 1), dtype=object)
        for edges in paths.levels:
            earlier = paths.earlier[edges]
            part, whole = self._part[earlier] * covers[edges], self._whole[earlier] * divisors[paths.parent[edges]]
            common = np.gcd(part, whole)
            self._part[edges], self._whole[edges] = part // common, whole // common
        self._has_share = self._part != 0

        # The shares of a leaf's slots multiply to its cover over the root's. A share of 0 is left out of that.
        leaves, trees = nodes.leaves, nodes.tree[nodes.leaves]
        numerators, denominators = covers[leaves], divisors[nodes.roots[trees]]
        bare = ~self.has_cover[leaves]
        earlier = paths.earlier[leaves[bare]]
        numerators[bare] = covers[paths.parent[leaves[bare]]] * self._whole[earlier]
        denominators[bare] *= self._part[earlier]
        values = [value.as_integer_ratio() for value in nodes.value[leaves].tolist()]
        weights = [tree.weight.as_integer_ratio() for tree in ensemble.trees]
        self._numerators, self._denominators = (
            shares * object_array(ratio[side] for ratio in values) * object_array(w[side] for w in weights)[trees]
            for side, shares in enumerate([numerators, denominators])
        )
        self._counts = self._numerators != 0

    def products(self, follows: Array, intercept: Fraction, features: list[int] | None = None) -> Products:
        """One product for each leaf that some coalition reaches, and one for the intercept.

        With `features`, only the leaves count whose paths have one of these.
        """
        paths, nodes = self._paths, self._paths.nodes
        is_reached = paths.open_from_root(follows | self._has_share)
        if len(bare := np.flatnonzero(is_reached & nodes.is_split & ~self.has_cover)):
            raise InputError(f"{nodes.place(bare[0])}: the cover is 0, so it has no shares. Give a background.")
        counts = is_reached[nodes.leaves] & self._counts
        if features is not None:
            counts &= np.bincount(paths.owners[np.isin(paths.features, features)], minlength=len(counts)) > 0
        kept = counts[paths.owners]
        edges, owners = paths.slots[kept], (np.cumsum(counts) - 1)[paths.owners[kept]]

        # A slot that x follows has the factor `part` or `whole`, so its share leaves the weight.
        is_followed = follows[edges]
        dividing = is_followed & self._has_share[edges]
        denominators = self._denominators[counts]
        np.multiply.at(denominators, owners[dividing], self._part[edges[dividing]])
        followed = edges[is_followed]
        slots = Slots(owners, paths.features[kept], is_followed, self._part[followed], self._whole[followed])
        numerators = np.append(self._numerators[counts], object_array([intercept.numerator]))
        return Products(numerators, [*denominators.tolist(), intercept.denominator], slots)


def _whole_covers(tree: Tree, number: int) -> Array:
    """The covers, all scaled by one power of two."""
    nodes = [*tree.splits, *tree.leaves]
    result = np.ones(max(nodes) + 1, dtype=object)
    if not tree.splits:
        return result
    covers = [tree.covers[node] for node in nodes] if len(tree.covers) >= len(result) else [math.nan]
    if not all(map(math.isfinite, covers)) or min(covers) < 0:
        raise InputError(f"Tree {number} has covers that are missing, negative or not finite. Give a background.")
    ratios = {cover: cover.as_integer_ratio() for cover in set(covers)}
    scale = max(denominator for _, denominator in ratios.values())
    scaled = {cover: numerator * (scale // denominator) for cover, (numerator, denominator) in ratios.items()}
    result[nodes] = object_array(map(scaled.__getitem__, covers))
    return result


class Arrival(NamedTuple):
    """Mixed with x, these rows reach the leaf just if S holds all of `present` and none of `absent`. All are masks."""

    leaf: int
    present: int
    absent: int
    rows: int


def arrivals(tree: Tree, rows: Array) -> Iterator[Arrival]:
    """Every way to reach a leaf: at most one for each leaf and background row. Row 0 is x, as the splits see it."""
    background = everyone(len(rows) - 1) << 1  # Every row but row 0.
    stack = [(0, [(0, 0, background)])]
    while stack:
        node, states = stack.pop()
        split = tree.splits.get(node)
        if split is None:
            yield from (Arrival(node, *state) for state in states)
            continue
        bit = 1 << split.feature
        for child, going in split.sides(rows[:, split.feature]):
            x_goes = holds(going, 0)
            onward: dict[tuple[int, int], int] = {}
            for present, absent, members in states:
                if present & bit:
                    ways = [(present, absent, members if x_goes else 0)]
                elif absent & bit or not x_goes:
                    ways = [(present, absent | bit, members & going)]
                else:
                    ways = [(present, absent, members & going), (present | bit, absent, members & ~going)]
                for needed, barred, these in ways:
                    if these:
                        onward[needed, barred] = onward.get((needed, barred), 0) | these
            if onward:
                stack.append((child, [(*key, members) for key, members in onward.items()]))


class ArrivalWeights:
    """Adds up the arrivals of all trees. Those that ask the same of S become one product."""

    def __init__(self, background_rows: int, row_weights: RowWeights | None = None) -> None:
        self._row_weights = row_weights
        self._whole = background_rows if row_weights is None else sum(row_weights)
        self._weights: dict[tuple[int, int], Fraction] = {}
        self.factors = 0

    def add(self, tree: Tree, found: list[Arrival]) -> None:
        values = {leaf: tree.weight * Fraction(tree.leaves[leaf]) for leaf in {arrival.leaf for arrival in found}}
        for leaf, present, absent, rows in found:
            weight = values[leaf] * self._weight_of(rows)
            if (present, absent) in self._weights:
                self._weights[present, absent] += weight
            else:
                self._weights[present, absent] = weight
                self.factors += (present | absent).bit_count()

    def products(self, n: int) -> Iterator[tuple[Fraction, Factors]]:
        needed, barred = [(player, 0, 1) for player in range(n)], [(player, 1, 0) for player in range(n)]
        for (present, absent), weight in self._weights.items():
            factors = *(needed[i] for i in positions(present)), *(barred[i] for i in positions(absent))
            yield weight / self._whole, factors

    def _weight_of(self, rows: int) -> int:
        if self._row_weights is None:
            return rows.bit_count()
        return sum(self._row_weights[row - 1] for row in positions(rows))  # Row 0 is x.
