"""Product games, of which a game from trees is a sum. Their numbers are Python's integers, so none can overflow."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from symbolic_st import limits
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.games.coalitions import positions

_SHARED_DENOMINATOR_BITS = 1024  # Past this, leaves start a new common denominator.
_DENSE_TREE_PLAYERS = 24  # With more, a coalition meets few of the leaves that share a denominator,
_SPARSE_DENOMINATOR_BITS = 192  # and so they start a new one sooner.
Factor = tuple[int, int, int]
"""A player, the factor while it is absent, and the factor while it is present."""
Factors = tuple[Factor, ...]


class Product(NamedTuple):
    """The game F(T) = weight / denominators[group] * the product of the factors, each chosen by T."""

    group: int
    weight: int
    factors: Factors


class Slots(NamedTuple):
    """The factors of many products, one product after another.

    A player that is not followed is barred: its factor is 1 while it is absent, and 0 while it is present. `absent` and
    `present` list the factors of the followed players only.
    """

    owners: Array
    players: Array
    is_followed: Array
    absent: Array
    present: Array


class ProductBlock(NamedTuple):
    """Products with equally many followed players, who come first, and barred ones. Each product is a column."""

    groups: Array
    weights: Array
    players: Array
    absent: Array
    present: Array


class Products:
    """A sum of product games. Neighbours share a denominator, so that most additions are of integers.

    One denominator for all would be as long as all the covers of the ensemble together.
    """

    def __init__(self, numerators: Array, denominators: list[int], slots: Slots) -> None:
        self.count, self.factors = len(denominators), len(slots.players)
        is_sparse = np.count_nonzero(np.bincount(slots.players)) > _DENSE_TREE_PLAYERS
        bits = _SPARSE_DENOMINATOR_BITS if is_sparse else _SHARED_DENOMINATOR_BITS
        groups, self.denominators = _shared(denominators, bits)
        weights = numerators * (object_array(self.denominators)[groups] // object_array(denominators))

        sizes = np.bincount(slots.owners, minlength=self.count)
        followed = np.bincount(slots.owners[slots.is_followed], minlength=self.count)
        players = slots.players[np.argsort(2 * slots.owners + ~slots.is_followed, kind="stable")]
        starts, followed_starts = np.cumsum(sizes) - sizes, np.cumsum(followed) - followed
        shapes = sizes * (sizes.max(initial=0) + 1) + followed
        by_shape = np.argsort(shapes, kind="stable")
        self.blocks: list[ProductBlock] = []
        for chosen in filter(len, np.split(by_shape, np.flatnonzero(np.diff(shapes[by_shape])) + 1)):
            own = players[starts[chosen] + np.arange(sizes[chosen[0]])[:, None]]
            lines = followed_starts[chosen] + np.arange(followed[chosen[0]])[:, None]
            self.blocks.append(
                ProductBlock(groups[chosen], weights[chosen], own, slots.absent[lines], slots.present[lines])
            )

    @staticmethod
    def of(weighted: Iterable[tuple[Fraction, Factors]]) -> "Products":
        kept = [(weight, factors) for weight, factors in weighted if weight and all(a or p for _, a, p in factors)]
        owners = np.repeat(np.arange(len(kept)), [len(factors) for _, factors in kept])
        flat = [factor for _, factors in kept for factor in factors]
        players, absent, present = (object_array(factor[place] for factor in flat) for place in range(3))
        is_followed = (absent != 1) | (present != 0)
        slots = Slots(owners, players.astype(np.int64), is_followed, absent[is_followed], present[is_followed])
        return Products(object_array(w.numerator for w, _ in kept), [w.denominator for w, _ in kept], slots)

    @property
    def depth(self) -> int:
        """The most players in one product."""
        return max((len(block.players) for block in self.blocks), default=0)

    @cached_property
    def members(self) -> list[Product]:
        """The products one by one, for the routes that take one coalition at a time."""
        members = []
        known: dict[Factor, Factor] = {}
        for block in self.blocks:
            barred = len(block.players) - len(block.absent)
            for group, weight, players, absent, present in zip(*(part.T.tolist() for part in block), strict=True):
                factors = zip(players, absent + [1] * barred, present + [0] * barred, strict=True)
                members.append(Product(group, weight, tuple(known.setdefault(f, f) for f in factors)))
        return members

    def at(self, coalition: int) -> Fraction:
        if not self.blocks:
            return Fraction(0)
        inside = np.zeros(max(self._last_player + 1, coalition.bit_length()), bool)
        inside[list(positions(coalition))] = True
        groups, values = [], []
        for block in self.blocks:
            is_present, followed = inside[block.players], len(block.absent)
            counts = ~is_present[followed:].any(axis=0)
            factors = np.where(is_present[:followed], block.present, block.absent)[:, counts]
            groups.append(block.groups[counts])
            values.append(factors.prod(axis=0) * block.weights[counts])
        found, sums = sums_by_key(np.concatenate(groups), np.concatenate(values))
        return Fraction(*fraction_sum(sums.tolist(), [self.denominators[group] for group in found.tolist()]))

    @cached_property
    def _last_player(self) -> int:
        return max(int(block.players.max(initial=0)) for block in self.blocks)


def require_room(factors: int) -> None:
    limits.require(factors, limits.TREE_FACTORS, "factors in a game of trees", "Use fewer trees or background rows.")


def _shared(denominators: Sequence[int], bits: int) -> tuple[Array, list[int]]:
    """For each denominator its group, and for each group a common multiple of about so many bits."""
    commons, starts, common = [], np.zeros(len(denominators), np.int64), 1
    for position, denominator in enumerate(denominators):
        if rest := common % denominator:
            if common.bit_length() > bits:
                commons.append(common)
                common, starts[position] = denominator, 1
            else:
                common *= denominator // math.gcd(denominator, rest)
    return np.cumsum(starts), [*commons, common]


def sums_by_key(keys: Array, values: Array) -> tuple[Array, Array]:
    """The distinct keys in ascending order, and the sum of the values of each."""
    if not len(keys):
        return keys, values
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = first_of_runs(keys)
    return keys[starts], np.add.reduceat(values[order], starts)


def first_of_runs(keys: Array) -> Array:
    """The positions at which a key differs from the one before it."""
    return np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))


def fraction_sum(numerators: list[int], denominators: list[int]) -> tuple[int, int]:
    """A numerator and a denominator, not in lowest terms. Halves are added, so that few numbers are long."""
    if len(numerators) > 16:
        half = len(numerators) // 2
        halves = (
            fraction_sum(numerators[:half], denominators[:half]),
            fraction_sum(numerators[half:], denominators[half:]),
        )
        numerators, denominators = [top for top, _ in halves], [bottom for _, bottom in halves]
    total, common = 0, 1
    for numerator, denominator in zip(numerators, denominators, strict=True):
        shared = math.gcd(common, denominator)
        new = denominator // shared
        total, common = total * new + numerator * (common // shared), common * new
    return total, common


def grouped(products: Products, owners: list[int]) -> Products:
    """The features of one player are present or absent together, so in each product their factors multiply."""

    def merged() -> Iterator[tuple[Fraction, Factors]]:
        for group, weight, factors in products.members:
            by_owner: dict[int, tuple[int, int]] = {}
            for feature, absent, present in factors:
                absent_so_far, present_so_far = by_owner.get(owners[feature], (1, 1))
                by_owner[owners[feature]] = absent_so_far * absent, present_so_far * present
            joined = tuple((owner, *pair) for owner, pair in by_owner.items())
            yield Fraction(weight, products.denominators[group]), joined

    return Products.of(merged())
