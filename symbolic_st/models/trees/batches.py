"""An index on a sum of product games, for all coalitions of one size at once.

g_S of a product is the product of the lines absent (1 - u) + present u, in which each member of S has its slope
instead. Polynomials are held in the basis u^t (1 - u)^(degree - t). There the line of a barred player changes no
coefficient, and its slope is -1, so only the followed players need any work. The weights are pulled backwards through
the lines after the last member, and the lines before it are multiplied forwards. A value is then one dot product, and
nothing is divided.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from symbolic_st import progress
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.games.coalitions import positions
from symbolic_st.models.trees.products import ProductBlock, Products, first_of_runs, fraction_sum, sums_by_key

CELLS_AT_ONCE = 2**20  # Of trial rows, in one call of a model; and of terms, in one step of a batch.
_BATCHED_TERMS_PER_LEAF = 1024  # Past this, a game of trees computes the values of a size one by one.
_BATCHED_SUMS = 2**23  # So it does if a batch would hold more sums than this.
SlotPlaces = list[tuple[int, ...]]
"""Subsets of the rows of a block."""


def term_count(products: Products, size: int) -> int:
    """How often a coalition of this size lies within the players of a product."""
    return sum(len(block.weights) * math.comb(len(block.players), size) for block in products.blocks)


def fits_batch(products: Products, n: int, size: int) -> bool:
    """Whether all values of this size can be held, and cost so little that the first lookup may pay for them."""
    terms = term_count(products, size)
    held = min(terms, math.comb(n, size) * len(products.denominators))
    is_cheap = terms <= max(CELLS_AT_ONCE, _BATCHED_TERMS_PER_LEAF * products.count)
    return is_cheap and held <= _BATCHED_SUMS


class SizeBatch:
    """For each S of one size, the sum of g_S's coefficients times whole weights, which are listed by the power of u."""

    def __init__(self, products: Products, n: int, size: int, weights: Sequence[int]) -> None:
        self._n, self._groups = n, len(products.denominators)
        self._kind = np.int64 if n**size * self._groups < 2**63 else object
        basis = in_basis(weights)
        keys, sums = [np.empty(0, self._kind)], [np.empty(0, object)]
        waiting = 0
        for block in _parts(products, size):
            progress.tick()
            for places, values in _values(block, size, basis[len(block.players) - size]):
                keys.append(self._keys(block, places))
                sums.append(values.ravel())
                waiting += values.size
            if waiting > max(CELLS_AT_ONCE, len(keys[0])):
                merged = sums_by_key(np.concatenate(keys), np.concatenate(sums))
                keys, sums, waiting = [merged[0]], [merged[1]], 0
        found, totals = sums_by_key(np.concatenate(keys), np.concatenate(sums))
        found, totals = found[totals != 0], totals[totals != 0]
        codes, groups = found // self._groups, (found % self._groups).astype(np.int64)
        starts = first_of_runs(codes)[: len(codes)]
        self._spans = dict(zip(codes[starts].tolist(), pairwise([*starts.tolist(), len(codes)]), strict=True))
        self._numerators = totals.tolist()
        self._denominators = object_array(products.denominators)[groups].tolist()

    def value(self, coalition: int, unit: Fraction) -> Fraction:
        """The sum for S, times the unit of the weights."""
        code = 0
        for player in positions(coalition):
            code = code * self._n + player
        start, end = self._spans.get(code, (0, 0))
        numerator, denominator = fraction_sum(self._numerators[start:end], self._denominators[start:end])
        return Fraction(numerator * unit.numerator, denominator * unit.denominator)

    def _keys(self, block: ProductBlock, places: SlotPlaces) -> Array:
        """The players of S in ascending order as the digits of a number, and then the group of the denominator."""
        members = block.players[np.array(places, dtype=np.int64).T]
        members = (
            np.stack([members.min(axis=0), members.max(axis=0)]) if len(members) == 2 else np.sort(members, axis=0)
        )
        codes = np.zeros(members.shape[1:], self._kind)
        for players in members:
            codes = codes * self._n + players.astype(self._kind)
        return np.ravel(codes * self._groups + block.groups.astype(self._kind))


def in_basis(weights: Sequence[Any]) -> list[list[Any]]:
    """For each degree, the weight of each u^t (1 - u)^(degree - t). Zeros at the end are left out."""
    rows: list[list[Any]] = []
    row: list[Any] = []
    for weight in weights:
        longer = [weight]
        for lower in reversed(row):
            longer.append(lower - longer[-1])
        row = longer[::-1]
        rows.append(row[: max((t + 1 for t, entry in enumerate(row) if entry), default=1)])
    return rows


def _parts(products: Products, size: int) -> Iterator[ProductBlock]:
    """The blocks that hold a coalition of this size, cut so that the work on one fits in memory."""
    for block in products.blocks:
        if terms := math.comb(len(block.players), size):
            step = max(CELLS_AT_ONCE // (terms * (len(block.absent) + 1)), 1)
            for start in range(0, len(block.weights), step):
                yield ProductBlock(*(part[..., start : start + step] for part in block))


def _values(block: ProductBlock, size: int, weights: list[int]) -> Iterator[tuple[SlotPlaces, Array]]:
    """Each S, as rows of the block, with its value in each product."""
    absent, present = block.absent, block.present
    followed, barred = len(absent), range(len(absent), len(block.players))
    if all((lines[:, -1] == lines[:, 0]).all() and (lines == lines[:, :1]).all() for lines in (absent, present)):
        absent, present = absent[:, :1], present[:, :1]  # With a background, all products of a block have these lines.
    taken = range(max(size - len(barred), 0), min(size, followed) + 1)
    for count, places, values in of_followed(absent, present, taken, weights):
        others = list(combinations(barred, size - count))
        values = (-values if (size - count) % 2 else values) * block.weights
        yield [own + other for own in places for other in others], np.repeat(values, len(others), axis=0)


def of_followed(
    absent: Array, present: Array, taken: range, weights: list[Any]
) -> Iterator[tuple[int, SlotPlaces, Array]]:
    """For each count in `taken`, the subsets of so many followed players, with the weighted product of the lines."""
    followed, columns = absent.shape
    fewest, most = taken[0], taken[-1]
    pulled = {followed: np.repeat(np.array(weights[: followed - fewest + 1], absent.dtype)[:, None], columns, axis=1)}
    for row in reversed(range(fewest, followed)):
        pulled[row] = _pulled(pulled[row + 1], absent[row], present[row], row - fewest + 1)
    if not fewest:
        yield 0, [()], pulled[0]

    # For each count, the subsets of the rows so far, and for each subset the product of their slopes and lines.
    prefixes: dict[int, tuple[SlotPlaces, Array]] = {0: ([()], np.ones((1, 1, columns), dtype=absent.dtype))}
    finished: dict[int, list[tuple[SlotPlaces, Array]]] = {count: [] for count in taken if count}
    for row in range(followed if most else 0):
        slope, later = present[row] - absent[row], followed - row - 1
        onward: dict[int, list[tuple[SlotPlaces, Array]]] = {}
        for count, (places, polynomials) in prefixes.items():
            joined = [(*own, row) for own in places]
            if count + 1 in finished:
                dots = (polynomials * pulled[row + 1][: polynomials.shape[1]]).sum(axis=1)
                finished[count + 1].append((joined, dots * slope))
            if later and count + later >= fewest:
                longer = _times_line(polynomials, absent[row], present[row], len(weights))
                onward.setdefault(count, []).append((places, longer))
            if later and count + 1 < most:
                onward.setdefault(count + 1, []).append((joined, polynomials * slope))
        prefixes = {count: _stacked(parts) for count, parts in onward.items()}
    for count, parts in finished.items():
        yield count, *_stacked(parts)


def _pulled(weights: Array, absent: Array, present: Array, length: int) -> Array:
    """The first weights that give a polynomial the value which `weights` give its product with the line."""
    result = weights[:length] * absent
    higher = weights[1 : length + 1]
    result[: len(higher)] += higher * present
    return np.asarray(result)


def _times_line(polynomials: Array, absent: Array, present: Array, length: int) -> Array:
    """The first coefficients of the products with the line."""
    same, higher = polynomials * absent, polynomials[:, : length - 1] * present
    same[:, 1:] += higher[:, : same.shape[1] - 1]
    return np.concatenate([same, higher[:, same.shape[1] - 1 :]], axis=1)


def _stacked(parts: list[tuple[SlotPlaces, Array]]) -> tuple[SlotPlaces, Array]:
    return [own for places, _ in parts for own in places], np.concatenate([values for _, values in parts])
