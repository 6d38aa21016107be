"""Sparse linear algebra in exact fractions."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from symbolic_st import progress
from symbolic_st.exact.form import Scalar

Vector = Mapping[int, Scalar]
"""The entries that are left out are 0."""

CONSTANT = -1
"""The place of the constant term, in a vector that stands for an affine function."""


def value_at(affine: Vector, point: Vector) -> Scalar:
    return sum(c if place == CONSTANT else c * point.get(place, 0) for place, c in affine.items())


def in_whole_numbers(vector: Vector) -> tuple[dict[int, int], int]:
    """The numerators over a common denominator, and that. Sums of these are far quicker than sums of fractions."""
    scale = math.lcm(*(x.denominator for x in vector.values()))
    return {place: x.numerator * (scale // x.denominator) for place, x in vector.items()}, scale


def scaled_values(rows: Iterable[Vector], point: Vector) -> tuple[Iterator[Scalar], int]:
    """The value of each row times one positive number, and that number."""
    whole, scale = in_whole_numbers(point)
    whole[CONSTANT] = scale
    return (sum([c * whole.get(place, 0) for place, c in row.items()]) for row in rows), scale


def weighted_sum(terms: Iterable[tuple[Scalar, Vector]]) -> dict[int, Scalar]:
    sums: dict[int, Scalar] = defaultdict(int)
    for weight, vector in terms:
        for place, entry in vector.items():
            sums[place] += weight * entry
    return {place: entry for place, entry in sums.items() if entry}


def quotient(numerator: Scalar, denominator: Scalar) -> Scalar:
    """A whole number stays an `int`, which is far quicker than a `Fraction`."""
    if type(numerator) is int and type(denominator) is int and not numerator % denominator:
        return numerator // denominator
    result = Fraction(numerator, denominator)
    return result.numerator if result.denominator == 1 else result


def common_zero(equations: Sequence[Vector]) -> dict[int, Scalar]:
    """The point at which as many affine functions as unknowns vanish. Raises `ZeroDivisionError` if it is not unique.

    Gaussian elimination, with the shortest equation first so that the others stay short.
    """
    constants, scale = in_whole_numbers(dict(enumerate(equation.get(CONSTANT, 0) for equation in equations)))
    rows = {number: dict(equation) for number, equation in enumerate(equations)}
    for number, constant in constants.items():
        if constant:
            rows[number][CONSTANT] = constant
    holders: dict[int, set[int]] = defaultdict(set)
    for number, row in rows.items():
        for unknown in row:
            holders[unknown].add(number)
    waiting = sorted((len(row), number) for number, row in rows.items())
    eliminated = []
    while waiting:
        length, number = heapq.heappop(waiting)
        if number not in rows or len(rows[number]) != length:
            continue
        progress.tick()
        row = rows.pop(number)
        if not row.keys() - {CONSTANT}:
            raise ZeroDivisionError("The equations are not independent.")
        for unknown in row:
            holders[unknown].remove(number)
        pivot = min(row.keys() - {CONSTANT}, key=lambda unknown: len(holders[unknown]))
        for other in list(holders[pivot]):
            target, factor = rows[other], quotient(rows[other][pivot], row[pivot])
            for unknown, entry in row.items():
                if rest := target.pop(unknown, 0) - factor * entry:
                    target[unknown] = rest
                    holders[unknown].add(other)
                else:
                    holders[unknown].remove(other)
            heapq.heappush(waiting, (len(target), other))
        eliminated.append((pivot, row))
    point: dict[int, Scalar] = {}
    for pivot, row in reversed(eliminated):
        if rest := value_at(row, point):
            point[pivot] = quotient(-rest, row[pivot])
    return {unknown: quotient(x, scale) for unknown, x in point.items()}
