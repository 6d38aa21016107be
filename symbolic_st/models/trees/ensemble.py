"""One output of a tree ensemble, in terms that no library owns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import everyone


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
                children = Fraction(self.covers[split.left]) + Fraction(self.covers[split.right])
                growth = max(growth, math.ceil(growth * children / Fraction(self.covers[node])))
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

    def seen(self, values: Array) -> Array:
        """The values as the splits see them."""
        with np.errstate(over="ignore", under="ignore"):
            rounded = values.astype(self.precision).astype(np.float64)
            rounded[rounded == float(self.precision(self.missing))] = np.nan
        rounded[np.abs(rounded) <= self.zero_band] = 0.0
        return rounded
