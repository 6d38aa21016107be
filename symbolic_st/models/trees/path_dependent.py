"""The game without a background: at a split on an absent feature, both children count, by their covers."""

import math
from fractions import Fraction

import numpy as np

from symbolic_st.errors import InputError
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.models.trees.ensemble import Ensemble, Tree
from symbolic_st.models.trees.paths import Paths
from symbolic_st.models.trees.products import Products, Slots


class Shares:
    """Each slot's share of the cover, part / whole, and each leaf's term in F(∅). None of it depends on x."""

    def __init__(self, ensemble: Ensemble, paths: Paths) -> None:
        self._paths, self._intercept = paths, Fraction(ensemble.intercept)
        nodes = paths.nodes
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

    def products(self, follows: Array) -> Products:
        """One product for each leaf that some coalition reaches, and one for the intercept."""
        paths, nodes = self._paths, self._paths.nodes
        is_reached = paths.open_from_root(follows | self._has_share)
        if len(bare := np.flatnonzero(is_reached & nodes.is_split & ~self.has_cover)):
            raise InputError(f"{nodes.place(bare[0])}: the cover is 0, so it has no shares. Give a background.")
        counts = is_reached[nodes.leaves] & self._counts
        kept = counts[paths.owners]
        edges, owners = paths.slots[kept], (np.cumsum(counts) - 1)[paths.owners[kept]]

        # A slot that x follows has the factor `part` or `whole`, so its share leaves the weight.
        is_followed = follows[edges]
        dividing = is_followed & self._has_share[edges]
        denominators = self._denominators[counts]
        np.multiply.at(denominators, owners[dividing], self._part[edges[dividing]])
        followed = edges[is_followed]
        slots = Slots(owners, paths.features[kept], is_followed, self._part[followed], self._whole[followed])
        numerators = np.append(self._numerators[counts], object_array([self._intercept.numerator]))
        return Products(numerators, [*denominators.tolist(), self._intercept.denominator], slots)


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
