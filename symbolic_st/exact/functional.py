"""A linear function of a game, written out: one rational coefficient for each of the 2^n coalitions."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from symbolic_st.exact.form import Form, Scalar, combine
from symbolic_st.exact.layers import Array, Layer, object_array, subset_sums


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

    def apply(self, layers: Iterable[Layer]) -> Form:
        """The value on a table. Entries are added up by coefficient first, which cannot overflow a layer."""
        support = np.flatnonzero(self.numerators)
        distinct, group = np.unique(self.numerators[support], return_inverse=True)
        weighted: list[tuple[Scalar, Form]] = []
        for unit, table in layers:
            sums = np.zeros(len(distinct), dtype=table.dtype)
            np.add.at(sums, group, table[support])
            for weight, part in zip(distinct.tolist(), sums.tolist(), strict=True):
                weighted.append((weight, part) if isinstance(part, Form) else (weight * part, unit))
        return combine(weighted) / self.denominator

    def _times(self, factor: int) -> Array:
        return widened(self.numerators, factor) * factor

    def _folded(self, sign: int) -> Functional:
        by_complement = widened(self.numerators, len(self.numerators))[::-1].copy()
        return Functional(subset_sums(by_complement, sign)[::-1], self.denominator)
