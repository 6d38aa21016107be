"""The kernel for a large array of numbers and a low order k. It shrinks the table before `ranked` takes players out.

Of k + 1 disjoint groups of players, every S misses one. For that S it matters only how many members of the group are in
T, and not which. So k + 1 small tables, in each of which one group is summed by size, hold all that is needed.

The sums are made in doubles, and none is rounded. The table is cut into limbs: the entries of a limb are whole
multiples of one power of two, and so small that the sum of any that meet is below 2^53 of them. A product with a matrix
of zeros and ones is then exact in any sequence of additions, fused or not. No entry of a limb is subnormal.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np

from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.layers import SLAB_PLAYERS, Array, Places
from symbolic_st.games import ranked
from symbolic_st.games.coalitions import everyone, sizes

_FOLDED_CELLS = 2**25  # Past this, the limbs of a table are not folded, and are taken one at a time.
_PRECISION = 53
_LOWEST_NORMAL_PLACE, _HIGHEST_PLACE = -1022, 1023
_SMALLEST_GROUP, _LARGEST_GROUP = 3, 10


@dataclass(frozen=True)
class Folding:
    """How a table is folded for one order."""

    n: int
    order: int
    group_size: int
    limb_places: range
    """The exponent of each limb's unit, from the highest down."""

    @property
    def cells(self) -> int:
        """The size of one limb, with one group summed by size."""
        return (self.group_size + 1) << (self.n - self.group_size)


def plan(dtype: np.dtype[np.generic], places: Places, n: int, order: int) -> Folding | None:
    """The way to fold such an array; or None if that would not be exact, gain nothing, or take too much memory."""
    group_size = min(n // (order + 1), _LARGEST_GROUP)
    if group_size < _SMALLEST_GROUP or (dtype.kind != "f" and places.top > _PRECISION):
        return None
    entries_in_a_sum = math.comb(n - order, (n - order) // 2) << order
    width = min(63 - entries_in_a_sum.bit_length(), _PRECISION - group_size)
    limb_places = range(places.top - width, places.bottom - width, -width)
    if limb_places[-1] < _LOWEST_NORMAL_PLACE or limb_places[0] + _PRECISION > _HIGHEST_PLACE:
        return None
    folding = Folding(n, order, group_size, limb_places)
    return folding if len(limb_places) * (order + 1) * folding.cells <= _FOLDED_CELLS else None


def sums_of_array(values: Array, folding: Folding, only: int | None = None) -> ranked.LayerSums:
    """The sums by size for every S of at most `folding.order` players, or for the one S in `only`."""
    size = folding.group_size
    starts = [size * group for group in range(folding.order + 1)]
    if only is not None:
        start = next(start for start in starts if not only >> start & everyone(size))
        starts, only = [start], (only >> (start + size) << start) | (only & everyone(start))
    with np.errstate(all="ignore"):  # Some libraries raise flags in a product from lanes that hold no entry.
        limbs = _folded_limbs(values, folding, starts)
    tables = (_as_integers(table, place) for place, folded in limbs.items() for table in folded)
    each = ranked.derivative_sums(tables, folding.order, only)
    result = []
    for place in limbs:
        sums: ranked.SumsBySize = {}
        for start in starts:
            earlier = everyone(start)
            sums |= {(mask & ~earlier) << size | mask & earlier: row for mask, row in next(each).items()}
        result.append((LinearForm.of(Fraction(2) ** place), sums))
    return result


def _folded_limbs(values: Array, folding: Folding, starts: list[int]) -> dict[int, list[Array]]:
    """For each limb and group, an array whose axes are the later players, the size in the group, and the earlier."""
    size = folding.group_size
    shapes = [(len(values) >> (start + size), size + 1, 1 << start) for start in starts]
    length = min(len(values), 1 << SLAB_PLAYERS)
    rest, limb = np.empty(length), np.empty(length)
    limbs: dict[int, list[Array]] = {}
    for first in range(0, len(values), length):
        source = values[first : first + length].astype(np.float64, copy=False)
        for place in folding.limb_places:
            rounder = math.ldexp(1.5, place + _PRECISION - 1)  # Doubles near it are 2^place apart.
            np.add(source, rounder, out=limb)
            limb -= rounder
            if place not in limbs:
                limbs[place] = [np.zeros(shape) for shape in shapes]
            for start, folded in zip(starts, limbs[place], strict=True):
                _add_slab(folded, limb, first, start, size)
            if (source == limb).all():
                break
            source = np.subtract(source, limb, out=rest)
    return limbs


def _add_slab(folded: Array, slab: Array, first: int, start: int, size: int) -> None:
    """Add the entries from the coalition `first` on. Some of the group vary within them, and the others are fixed."""
    slab_players = len(slab).bit_length() - 1
    varying = min(max(slab_players - start, 0), size)
    cube = slab.reshape(-1, 1 << varying, 1 << min(start, slab_players))
    if not varying:
        sums = cube
    elif not start:
        sums = (cube[:, :, 0] @ _by_size(varying).T)[:, :, None]
    else:
        sums = _by_size(varying) @ cube
    later, members, earlier = first >> (start + size), first >> start & everyone(size), first & everyone(start)
    from_corner = folded[later:, members.bit_count() :, earlier:]
    from_corner[: sums.shape[0], : sums.shape[1], : sums.shape[2]] += sums


@cache
def _by_size(players: int) -> Array:
    """Row t marks the coalitions of t players."""
    marks: Array = np.equal.outer(np.arange(players + 1), sizes(players)).astype(np.float64)
    return marks


def _as_integers(folded: Array, place: int) -> Array:
    """The multiples of 2^place, with a row for each size."""
    by_size = folded.transpose(1, 0, 2)
    integers = np.empty(by_size.shape, dtype=np.int64)
    np.multiply(by_size, math.ldexp(1, -place), out=integers, casting="unsafe")
    return integers.reshape(len(integers), -1)
