"""A polynomial of degree 2 as a sum of squares, where some linear functions vanish; or a point at which it is negative.

With z = (the unknowns, 1), it is z'Qz. The equations are substituted, and then exact LDL' completes one square after
another. That ends either with nothing left, or with a direction in which what is left falls below 0.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from symbolic_st import progress
from symbolic_st.exact.form import UNIT, LinearForm, Scalar, Term
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.exact.observer import Unknown
from symbolic_st.theorems.linear.equations import quotient
from symbolic_st.tracing.formulas import Expression

Product = tuple[Scalar, LinearForm, LinearForm]
"""A number times two linear functions."""


class SumOfSquares(NamedTuple):
    """The polynomial is the constant, plus each weight times its square, plus each factor times its equation."""

    constant: Scalar
    squares: list[tuple[Scalar, LinearForm]]
    factors: list[LinearForm]


def as_products(form: LinearForm, named: Mapping[Term, Expression]) -> list[Product] | None:
    """None unless it is a polynomial of degree 2 or less in unknowns alone."""
    products = []
    for term, coefficient in form.coefficients.items():
        factors = (term.base,) * 2 if term.is_Pow and term.exp == 2 else term.args if term.is_Mul else (term, UNIT)
        if len(factors) != 2 or any(factor is not UNIT and type(factor) is not Unknown for factor in factors):
            return None
        left, right = (
            named[factor].operands[0].form
            if factor in named and named[factor].operator == "+"
            else LinearForm({factor: 1})
            for factor in factors
        )
        products.append((coefficient, left, right))
    return products


def sum_of_squares(
    products: list[Product], equations: Sequence[LinearForm], is_strict: bool
) -> SumOfSquares | dict[Term, Scalar]:
    """Or a point that meets the equations, at which the polynomial is negative; or is 0, if `is_strict`."""
    forms = [*(form for _, *pair in products for form in pair), *equations]
    terms = [*sorted({term for form in forms for term in form.coefficients} - {UNIT}, key=str), UNIT]
    places = {term: place for place, term in enumerate(terms)}

    def vector(form: LinearForm) -> Array:
        result = np.zeros(len(terms), dtype=object)
        result[[places[term] for term in form.coefficients]] = list(form.coefficients.values())
        return result

    def linear(entries: Array, factor: Scalar = 1) -> LinearForm:
        return LinearForm({terms[place]: entries[place] * factor for place in np.flatnonzero(entries)})

    matrix, scale = _matrix([(c, vector(left), vector(right)) for c, left, right in products], len(terms))
    rows, factors = _substitute(matrix, list(map(vector, equations)))
    (rest, unit), live, squares = _whole(matrix), np.arange(len(terms)), []
    while True:
        progress.tick()
        is_kept = rest.astype(bool).any(axis=1) | (live == len(terms) - 1)
        rest, live = rest[np.ix_(is_kept, is_kept)], live[is_kept]
        if len(live) == 1 or min(rest.diagonal()[:-1]) <= 0:
            break
        row, (entries, size) = np.zeros(len(terms), dtype=object), _whole(rest[0])
        row[live] = entries
        rows.append((live[0], row))
        squares.append((scale * unit * size**2 / rest[0, 0], linear(row)))
        smaller = rest[0, 0] * rest - np.outer(rest[0], rest[0])
        divisor = math.gcd(*smaller.flat) or 1
        rest, unit = smaller // divisor, unit * divisor / rest[0, 0]
    if len(live) == 1 and (rest[0, 0] > 0 or (rest[0, 0] == 0 and not is_strict)):
        return SumOfSquares(scale * unit * rest[0, 0], squares, [linear(factor, 2 * scale) for factor in factors])
    point = np.zeros(len(terms), dtype=object)
    point[live] = _falling(rest)
    for pivot, row in reversed(rows):  # Each equation, and each square, is made 0.
        point[pivot] = quotient(-sum(row * point), row[pivot])
    return {term: x for term, x in zip(terms[:-1], point, strict=False) if x}


def _whole(entries: Array) -> tuple[Array, Fraction]:
    """Integers without a common divisor, and their unit."""
    common = math.lcm(*{x.denominator for x in entries.flat})
    integers = object_array(x.numerator * (common // x.denominator) for x in entries.flat).reshape(entries.shape)
    divisor = math.gcd(*integers.flat) or 1
    return integers // divisor, Fraction(divisor, common)


def _add_both_ways(matrix: Array, left: Array, right: Array) -> None:
    """Add left right' and its transpose."""
    progress.tick()
    rows, columns = np.flatnonzero(left), np.flatnonzero(right)
    block = np.outer(left[rows], right[columns])
    matrix[np.ix_(rows, columns)] += block
    matrix[np.ix_(columns, rows)] += block.T


def _matrix(products: list[tuple[Scalar, Array, Array]], size: int) -> tuple[Array, Fraction]:
    """Q in integers with an even diagonal, and its unit."""
    scaled = [(c * a * b, left, right) for c, *pair in products for (left, a), (right, b) in [map(_whole, pair)]]
    multiples, unit = _whole(object_array(c for c, _, _ in scaled))
    matrix = np.zeros((size, size), dtype=object)
    for multiple, (_, left, right) in zip(multiples, scaled, strict=True):
        _add_both_ways(matrix, multiple * left, right)
    return matrix, unit / 2


def _substitute(matrix: Array, equations: list[Array]) -> tuple[list[tuple[int, Array]], list[Array]]:
    """Take multiples h e' + e h' of the equations off the matrix, until it is free of one unknown for each.

    Returns those unknowns, each with an equation that gives it from the later ones; and the h of each given equation.
    """
    size, count = len(matrix), len(equations)
    reduced: list[tuple[int, Array]] = []  # After its coefficients, a row says which multiples of the equations it is.
    factors = np.zeros((count, size), dtype=object)
    for number, equation in enumerate(equations):
        row = np.concatenate([equation, np.eye(1, count, number, dtype=object)[0]])
        for pivot, earlier in reduced:
            if row[pivot]:
                held = np.flatnonzero(earlier)
                row[held] -= row[pivot] * earlier[held]
        if len(unknowns := np.flatnonzero(row[: size - 1])):
            pivot = int(min(unknowns, key=lambda place: sum(bool(earlier[place]) for _, earlier in reduced)))
            row = object_array(quotient(x, row[pivot]) for x in row)
            reduced.append((pivot, row))
            factor = matrix[pivot] - quotient(matrix[pivot, pivot], 2) * row[:size]
            _add_both_ways(matrix, -factor, row[:size])
            for source in np.flatnonzero(row[size:]):
                factors[source] += row[size + source] * factor
    return [(pivot, row[:size]) for pivot, row in reduced], list(factors)


def _falling(rest: Array) -> Array:
    """A point z, ending in 1, with z'Qz < 0. Q is a constant, or some row is not 0 and has no positive diagonal."""
    point, direction = np.eye(1, len(rest), len(rest) - 1, dtype=object)[0], np.zeros(len(rest), dtype=object)
    if len(rest) == 1:
        return np.asarray(point)
    first = int(np.argmin(rest.diagonal()[:-1]))
    direction[first] = -1 if rest[first, -1] > 0 else 1
    if not rest[first, first] and len(others := np.flatnonzero(rest[first, :-1])):
        other = others[0]
        direction[first] = 1 + abs(rest[other, other])
        direction[other] = -1 if rest[first, other] > 0 else 1
    while (point + direction) @ rest @ (point + direction) >= 0:
        direction *= 2
    return np.asarray(point + direction)


def rounded_points(point: Mapping[int, Scalar]) -> Iterator[dict[int, Scalar]]:
    """Small points near a counterexample or near a multiple of it, and at last the point itself."""
    largest = max((max(x, -x) for x in point.values()), default=1)
    for unit in dict.fromkeys([largest, 1]):
        for most in 1, 4, 30, 10**3, 10**6:
            yield {place: Fraction(x, unit).limit_denominator(most) for place, x in point.items()}
    yield dict(point)
