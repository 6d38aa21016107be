"""Many values as a few integer arrays, so that linear work on them runs at array speed.

A list of values is held as layers: entry i is the sum, over the layers, of unit * integers[i].
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbolic_st import limits, progress
from symbolic_st.exact.algebra import multiply
from symbolic_st.exact.form import ONE, LinearForm, Scalar, Term, combine

SLAB_PLAYERS = 16  # 2^16 entries, and what is made of them, stay in the processor's cache.
_CELLS_AS_LIMBS = 2**8  # From here a table of Python integers is cut into machine integers.
_BITS_AS_LIMBS = 384  # Past this, its integers are so long that they are faster whole.
_TERMS_AS_LAYERS = 32  # Past this, a table is held as one array of forms.
Array = NDArray[Any]
Layer = tuple[LinearForm, Array]
Layered = Sequence[tuple[LinearForm, Sequence[int]]]

_SMALLER_TABLE = "Round the values to a common number of decimals, or use fewer players."


class Places(NamedTuple):
    """Every entry of an array is a whole multiple of 2^bottom, and smaller in size than 2^top."""

    bottom: int
    top: int


def layered(forms: Sequence[LinearForm]) -> Layered:
    """One layer of Python integers for each term, over that term's common denominator."""
    columns: dict[Term, dict[int, Scalar]] = {}
    for position, form in enumerate(forms):
        for term, coefficient in form.coefficients.items():
            columns.setdefault(term, {})[position] = coefficient
    result = []
    for term, column in columns.items():
        common = common_denominator({c.denominator for c in column.values()}, len(column))
        integers = [0] * len(forms)
        for position, coefficient in column.items():
            integers[position] = coefficient.numerator * (common // coefficient.denominator)
        result.append((LinearForm({term: Fraction(1, common)}), integers))
    return result


def common_denominator(denominators: Iterable[int], cells: int) -> int:
    """Their least common multiple, unless so many cells over it would be too large to hold."""
    common = 1
    for denominator in denominators:
        progress.tick()
        common = math.lcm(common, denominator)
        limits.require(common.bit_length() * cells, limits.TABLE_BITS, "bits in the table", _SMALLER_TABLE)
    return common


def entries(vector: Layered, length: int) -> list[LinearForm]:
    """The inverse of `layered`. Short layers count as padded with zeros."""
    return [combine((row[i], unit) for unit, row in vector if i < len(row)) for i in range(length)]


def dot(left: Layered, right: Layered) -> LinearForm:
    """The sum of the products of entries."""
    return combine(
        (1, multiply(combine((sum(map(operator.mul, row, other)), unit) for unit, row in left), factor))
        for factor, other in right
    )


def form_layers(forms: Sequence[LinearForm]) -> Iterator[Layer]:
    """Layers of Python integers; or, if there are so many terms that most entries would be 0, the forms themselves."""
    if len({term for form in forms for term in form.coefficients}) > _TERMS_AS_LAYERS:
        yield ONE, object_array(forms)
    else:
        for unit, integers in layered(forms):
            yield unit, object_array(integers)


def fits_limbs(values: Array, floats: str) -> bool:
    """Whether `array_layers` takes an array of this type, and reads it as `floats` asks."""
    return values.dtype.kind in "biu" or (values.dtype.kind == "f" and values.itemsize <= 8 and floats == "binary")


def array_layers(values: Array) -> Iterator[Layer]:
    """Cut finite floats or machine integers into int64 limbs, so narrow that no signed sum of a layer overflows."""
    width = _limb_width(values)
    return _float_limbs(values, width) if values.dtype.kind == "f" else _integer_limbs(values, width)


def machine_layers(unit: LinearForm, table: Array) -> list[Layer]:
    """A layer of short Python integers as int64 limbs, of which no signed sum overflows. Any other stays as it is."""
    if table.dtype != object or len(table) < _CELLS_AS_LIMBS or isinstance(table[0], LinearForm):
        return [(unit, table)]
    integers = table.tolist()
    bits = max(map(int.bit_length, integers))
    if bits > _BITS_AS_LIMBS:
        return [(unit, table)]
    step = _limb_width(table) // 8  # In bytes.
    lower_limbs = bits // (8 * step)
    length = lower_limbs * step + 8  # Each limb is read as 8 bytes. In the highest, those beyond it hold the sign.
    packed = b"".join([integer.to_bytes(length, "little", signed=True) for integer in integers])
    words: Array = np.ndarray((lower_limbs + 1, len(table)), "<i8", packed, strides=(step, length))
    limbs = words.astype(np.int64, order="C")
    limbs[:-1] &= (1 << 8 * step) - 1
    return [(unit * (1 << 8 * step * i), limb) for i, limb in enumerate(limbs)]


def array_places(values: Array) -> Places | None:
    """The binary places in which an array can have bits set, or None if some entry is not finite."""
    if values.dtype.kind != "f":
        return Places(0, max(int(values.max()), -int(values.min()), 1).bit_length())
    largest, smallest = 0.0, math.inf
    length = 1 << SLAB_PLAYERS
    for first in range(0, len(values), length):
        sizes = np.abs(values[first : first + length])
        if not math.isfinite(high := float(sizes.max())):
            return None
        low = float(sizes.min() or sizes.min(where=sizes > 0, initial=math.inf))
        largest, smallest = max(largest, high), min(smallest, low)
    precision = np.finfo(values.dtype).nmant + 1
    return Places(math.frexp(min(smallest, largest))[1] - precision, math.frexp(largest)[1])


def subset_sums(table: Array, sign: int = 1) -> Array:
    """Turn dividends into values, in place; with the sign -1, values into dividends."""
    step = np.add if sign > 0 else np.subtract
    for player in range(len(table).bit_length() - 1):
        halves = table.reshape(-1, 2, 1 << player)
        step(halves[:, 1], halves[:, 0], out=halves[:, 1])
    return table


def object_array(items: Iterable[Any]) -> Array:
    return np.fromiter(items, dtype=object)


def _limb_width(values: Array) -> int:
    return 63 - len(values).bit_length()


def _integer_limbs(values: Array, width: int) -> Iterator[Layer]:
    rest = values.astype(np.uint64 if values.dtype.kind == "u" else np.int64, copy=False)
    shift = 0
    while max(int(rest.max()), -int(rest.min())) >> width:
        yield LinearForm.of(1 << shift), (rest & (2**width - 1)).astype(np.int64)
        rest, shift = rest >> width, shift + width
    yield LinearForm.of(1 << shift), rest.astype(np.int64)


def _float_limbs(values: Array, width: int) -> Iterator[Layer]:
    """Peel off the leading bits again and again. Each step is exact: it only scales by 2^e or drops bits.

    An entry that underflows when it is scaled down is below 1 either way, and is cut to 0 either way.
    """
    rest = values.astype(np.float64)
    while largest := max(float(rest.max()), -float(rest.min())):
        shift = max(math.frexp(largest)[1] - width, -1074)
        with np.errstate(under="ignore"):
            head = np.ldexp(rest, -shift)
            np.trunc(head, out=head)
            limb = head.astype(np.int64)
            rest -= np.ldexp(head, shift, out=head)
        del head
        yield LinearForm.of(Fraction(2) ** shift), limb


def widened(integers: Array, growth: int) -> Array:
    """The array in a type that still holds its entries after they have grown by this factor."""
    if integers.dtype == object:
        return integers
    largest = max(int(integers.max(initial=1)), -int(integers.min(initial=0)))
    return integers.astype(np.int64 if largest * abs(growth) < 2**63 else object, copy=False)


def integer_array(integers: Iterable[int]) -> Array:
    """An int64 array if the integers fit, and otherwise one of Python integers."""
    array = object_array(integers)
    return array.astype(np.int64) if np.abs(array).max(initial=0) < 2**63 else array


def over_common_denominator(numbers: Iterable[Scalar]) -> tuple[Array, int]:
    numbers = list(numbers)
    common = math.lcm(*{number.denominator for number in numbers})
    return integer_array(number.numerator * (common // number.denominator) for number in numbers), common


@dataclass(frozen=True, eq=False)
class Functional:
    """The sum over coalitions T of numerators[T] / denominator * F(T). It is also its own value on the generic game."""

    numerators: Array
    denominator: int = 1

    @staticmethod
    def of(coefficients: Mapping[int, Scalar], n: int) -> Functional:
        values, common = over_common_denominator(coefficients.values())
        numerators = np.zeros(1 << n, dtype=values.dtype)
        numerators[list(coefficients)] = values
        return Functional(numerators, common)

    def __add__(self, other: Functional) -> Functional:
        common = math.lcm(self.denominator, other.denominator)
        left, right = (widened(side._times(common // side.denominator), 2) for side in (self, other))
        return Functional(left + right, common)

    def __sub__(self, other: Functional) -> Functional:
        return self + other * -1

    def __mul__(self, factor: Scalar) -> Functional:
        return Functional(self._times(factor.numerator), self.denominator * factor.denominator)

    def __getitem__(self, coalition: int) -> Fraction:
        return Fraction(int(self.numerators[coalition]), self.denominator)

    def support(self) -> list[int]:
        return [int(coalition) for coalition in np.flatnonzero(self.numerators)]

    def on_unanimity_games(self) -> Functional:
        """Entry R is the value on the unanimity game of R, which is also the coefficient of δ_R F(∅)."""
        return self._folded(1)

    def from_unanimity_games(self) -> Functional:
        """The inverse of `on_unanimity_games`."""
        return self._folded(-1)

    def apply(self, layers: Iterable[Layer]) -> LinearForm:
        """The value on a table. Entries are added up by coefficient first, which cannot overflow a layer."""
        support = np.flatnonzero(self.numerators)
        distinct, group = np.unique(self.numerators[support], return_inverse=True)
        weighted: list[tuple[Scalar, LinearForm]] = []
        for unit, table in layers:
            sums = np.zeros(len(distinct), dtype=table.dtype)
            np.add.at(sums, group, table[support])
            for weight, part in zip(distinct.tolist(), sums.tolist(), strict=True):
                weighted.append((weight, part) if isinstance(part, LinearForm) else (weight * part, unit))
        return combine(weighted) / self.denominator

    def _times(self, factor: int) -> Array:
        return widened(self.numerators, factor) * factor

    def _folded(self, sign: int) -> Functional:
        by_complement = widened(self.numerators, len(self.numerators))[::-1].copy()
        return Functional(subset_sums(by_complement, sign)[::-1], self.denominator)
