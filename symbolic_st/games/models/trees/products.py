"""Product games, of which a game from trees is a sum."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from symbolic_st import limits
from symbolic_st.games.coalitions import positions

Factor = tuple[int, int, int]
"""A player, the factor while it is absent, and the factor while it is present."""
Factors = tuple[Factor, ...]


class Product(NamedTuple):
    """The game F(T) = weight / denominators[group] * the product of the factors, each chosen by T."""

    group: int
    weight: int
    factors: Factors


@dataclass(frozen=True)
class Products:
    """A sum of product games. Neighbours share a denominator, so that most additions are of integers.

    One denominator for all would be as long as all the covers of the ensemble together.
    """

    members: list[Product]
    denominators: list[int]

    @staticmethod
    def of(weighted: Iterable[tuple[Fraction, Factors]]) -> "Products":
        denominators = [1]
        placed = []
        for weight, factors in weighted:
            if not weight:
                continue
            common = math.lcm(denominators[-1], weight.denominator)
            if common.bit_length() > max(limits.Default.SHARED_DENOMINATOR_BITS, 2 * weight.denominator.bit_length()):
                denominators.append(weight.denominator)
            else:
                denominators[-1] = common
            placed.append((len(denominators) - 1, weight, factors))
        members = [
            Product(group, weight.numerator * (denominators[group] // weight.denominator), factors)
            for group, weight, factors in placed
        ]
        return Products(members, denominators)

    def at(self, coalition: int) -> Fraction:
        inside = set(positions(coalition))
        sums = [0] * len(self.denominators)
        for group, weight, factors in self.members:
            for player, absent, present in factors:
                weight *= present if player in inside else absent
                if not weight:
                    break
            sums[group] += weight
        return sum(map(Fraction, sums, self.denominators), Fraction(0))
