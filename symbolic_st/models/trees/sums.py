"""Adding up many integers, and many fractions."""

import math

import numpy as np

from symbolic_st.exact.layers import Array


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
