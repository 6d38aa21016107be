"""Polynomials in one variable with integer coefficients, as tuples that start at the constant term."""

import math
import operator
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from symbolic_st import progress

Polynomial = tuple[int, ...]


def times(left: Sequence[int], right: Sequence[int]) -> Polynomial:
    result = [0] * (len(left) + len(right) - 1)
    for j, b in enumerate(right):
        if b:
            for i, a in enumerate(left, j):
                result[i] += a * b
    return tuple(result)


@lru_cache(maxsize=256)
def raised(base: Polynomial, exponent: int) -> Polynomial:
    result: Polynomial = (1,)
    for _ in range(exponent):
        result = times(result, base)
    return result


def differentiated(polynomial: Polynomial) -> Polynomial:
    return tuple(power * coefficient for power, coefficient in enumerate(polynomial))[1:] or (0,)


def on_sizes(weights: Sequence[Any]) -> list[Any]:
    """From a weight on each power of u up to u^m, the weight on each u^t (1 - u)^(m - t).

    So weights on the dividends, by size, become weights on the derivatives or on the values, by size. The weights may
    be numbers or forms. The last entry of each round of differences is the weight for an ever smaller t.
    """
    result = []
    while weights:
        progress.tick()
        result.append(weights[-1])
        weights = [a - b for a, b in pairwise(weights)]
    return result[::-1]


class UnitIntegral:
    """Integrates over [0, 1], power by power. Results are numerators over one `denominator`."""

    def __init__(self, degree: int) -> None:
        self.denominator = math.lcm(*range(1, degree + 2))
        self._of_powers = [self.denominator // (power + 1) for power in range(degree + 1)]

    def __call__(self, polynomial: Sequence[int], shift: int = 0) -> int:
        """The integral of u^shift times the polynomial."""
        if shift + len(polynomial) > len(self._of_powers):
            raise ValueError("The polynomial's degree is above the one that was declared.")
        return int(sum(map(operator.mul, polynomial, self._of_powers[shift:])))


@lru_cache(maxsize=256)
def binomials(n: int) -> Polynomial:
    """Row n of Pascal's triangle."""
    row = [1]
    for j in range(n):
        row.append(row[-1] * (n - j) // (j + 1))
    return tuple(row)
