"""The game with a background: the mean output over rows that have x's values on S and a background row's elsewhere."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import everyone, holds, positions
from symbolic_st.models.inputs import RowWeights
from symbolic_st.models.trees.ensemble import Tree
from symbolic_st.models.trees.products import Factors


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
