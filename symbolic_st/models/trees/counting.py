"""Sums of δ_S F(T) by the size of T: the side of Theorem 3 that counts. It knows nothing of g_S."""

import math
from collections.abc import Iterable
from fractions import Fraction

from symbolic_st.exact.form import Form
from symbolic_st.exact.layers import Layered
from symbolic_st.games.coalitions import positions
from symbolic_st.models.trees.products import Factor, Products


def sums_by_size(products: Products, n: int, coalition: int) -> Layered:
    """T is a choice among the players on a leaf's path, and a choice among the rest, on which the leaf is silent."""
    members = set(positions(coalition))
    size = len(members)
    on_paths: dict[tuple[int, int], list[int]] = {}
    for group, weight, factors in products.members:
        inside = [factor for factor in factors if factor[0] in members]
        if len(inside) < size:
            continue  # The subsets of S cancel in pairs, with and without a player on which the leaf is silent.
        signed = sum((-1) ** (size - chosen) * total for chosen, total in enumerate(_over_subsets(inside)))
        totals = _over_subsets(factor for factor in factors if factor[0] not in members)
        row = on_paths.setdefault((group, len(totals) - 1), [0] * len(totals))
        for chosen, total in enumerate(totals):
            row[chosen] += weight * signed * total

    choices: dict[int, list[int]] = {}
    sums: dict[int, list[int]] = {}
    for (group, on_path), totals in on_paths.items():
        silent = n - size - on_path
        if silent not in choices:
            choices[silent] = [math.comb(silent, others) for others in range(silent + 1)]
        row = sums.setdefault(group, [0] * (n - size + 1))
        for chosen, total in enumerate(totals):
            for t, ways in enumerate(choices[silent], chosen):
                row[t] += total * ways
    return [(Form.of(Fraction(1, products.denominators[group])), row) for group, row in sums.items()]


def _over_subsets(factors: Iterable[Factor]) -> list[int]:
    """Entry j is the sum of the product's values over the subsets of j of these players."""
    totals = [1]
    for _, absent, present in factors:
        totals = [same * absent + fewer * present for same, fewer in zip([*totals, 0], [0, *totals], strict=True)]
    return totals
