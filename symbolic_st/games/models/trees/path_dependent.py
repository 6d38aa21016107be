"""The game without a background: at a split on an absent feature, both children count, by their covers."""

import math
from collections.abc import Iterator
from fractions import Fraction

from symbolic_st.errors import InputError
from symbolic_st.exact.layers import Array
from symbolic_st.games.models.trees.ensemble import Tree
from symbolic_st.games.models.trees.products import Factors


def leaf_products(tree: Tree, x: Array, number: int) -> Iterator[tuple[Fraction, Factors]]:
    """One product for each leaf that some coalition reaches. `x` is as the splits see it."""
    covers = _whole_covers(tree, number)
    # For each feature on the path: its share of the cover, as a numerator and a denominator, and whether x follows.
    stack: list[tuple[int, dict[int, tuple[int, int, bool]]]] = [(0, {})]
    while stack:
        node, path = stack.pop()
        split = tree.splits.get(node)
        if split is None:
            weight = tree.weight * Fraction(tree.leaves[node]) / math.prod(whole for _, whole, _ in path.values())
            factors = [(feature, part, whole if follows else 0) for feature, (part, whole, follows) in path.items()]
            yield weight, tuple(factors)
            continue
        if not covers[node]:
            raise InputError(f"Tree {number}, node {node}: the cover is 0, so it has no shares. Give a background.")
        part, whole, follows = path.get(split.feature, (1, 1, True))
        left = bool(split.goes_left(x[split.feature : split.feature + 1])[0])
        for child, taken in (split.left, left), (split.right, not left):
            if (follows and taken) or part * covers[child]:
                numerator, denominator = part * covers[child], whole * covers[node]
                common = math.gcd(numerator, denominator)
                share = numerator // common, denominator // common, follows and taken
                stack.append((child, {**path, split.feature: share}))


def _whole_covers(tree: Tree, number: int) -> dict[int, int]:
    """The covers, all scaled by one power of two."""
    nodes = [*tree.splits, *tree.leaves]
    if not tree.splits:
        return {}
    if len(tree.covers) <= max(nodes) or not all(0 <= tree.covers[node] < math.inf for node in nodes):
        raise InputError(f"Tree {number} has covers that are missing, negative or not finite. Give a background.")
    ratios = {node: tree.covers[node].as_integer_ratio() for node in nodes}
    scale = max(denominator for _, denominator in ratios.values())
    return {node: numerator * (scale // denominator) for node, (numerator, denominator) in ratios.items()}
