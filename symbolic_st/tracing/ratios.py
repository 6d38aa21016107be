"""Rational functions of r and of powers c^r. Such a function is zero for all large r only if its numerator is empty."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import factorial

import sympy

from symbolic_st import limits
from symbolic_st.exact import algebra
from symbolic_st.exact.form import ONE, ZERO, LinearForm, Scalar, combine

Growth = tuple[Scalar, int]
"""c and d, for c^r r^d. The base c is not zero."""
GrowthSum = frozenset[tuple[Growth, LinearForm]]
"""A sum of multiples of these, each of which comes once. No multiple is zero."""

_STEADY: Growth = (1, 0)


@dataclass(frozen=True)
class Ratio:
    """The denominator is kept as its factors. Whoever divides sees to it that the divisor does not vanish."""

    numerator: GrowthSum
    factors: Counter[GrowthSum] = field(default_factory=Counter)

    @staticmethod
    def of(value: LinearForm | Scalar, growth: Growth = _STEADY) -> Ratio:
        return Ratio(_collected([(growth, value if isinstance(value, LinearForm) else LinearForm.of(value))]))

    @property
    def is_rational(self) -> bool:
        """Whether its values are rational numbers, free of parameters."""
        return all(c.rational is not None for terms in (self.numerator, *self.factors) for _, c in terms)

    @property
    def polynomial(self) -> list[Scalar] | None:
        """The coefficients from the constant up, if it is written as a polynomial over the rational numbers."""
        if self.factors or not self.is_rational or any(base != 1 for (base, _), _ in self.numerator):
            return None
        by_degree = {degree: c.rational or 0 for (_, degree), c in self.numerator}
        return [by_degree.get(degree, 0) for degree in range(max(by_degree, default=0) + 1)]

    def at(self, r: int) -> LinearForm:
        value = value_at(self.numerator, r)
        for factor in self.factors.elements():
            value = algebra.divide(value, value_at(factor, r))
        return value

    def expression(self, r: sympy.Expr) -> sympy.Expr:
        def summed(terms: GrowthSum) -> sympy.Expr:
            return sympy.Add(*(c.expression() * sympy.Rational(base) ** r * r**degree for (base, degree), c in terms))

        return summed(self.numerator) / sympy.Mul(*map(summed, self.factors.elements()))

    def __add__(self, other: Ratio) -> Ratio:
        common = self.factors | other.factors
        parts = (reduce(_product, (common - each.factors).elements(), each.numerator) for each in (self, other))
        return Ratio(_collected(term for part in parts for term in part), common)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + other * Ratio.of(-1)

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio(_product(self.numerator, other.numerator), self.factors + other.factors)

    def __truediv__(self, other: Ratio) -> Ratio:
        (base, _), leading = max(other.numerator, key=lambda term: term[0])
        scale = Ratio.of(algebra.divide(ONE, leading), (1 / Fraction(base), 0))
        divisor = _product(other.numerator, scale.numerator)
        numerator = reduce(_product, other.factors.elements(), _product(self.numerator, scale.numerator))
        is_one = divisor == Ratio.of(1).numerator
        return Ratio(numerator, self.factors if is_one else self.factors + Counter([divisor]))

    def falling(self, count: int) -> Ratio:
        """x (x - 1) … (x - count + 1)."""
        limits.require(count, limits.EVERY_N_TERMS, "factors in a formula in r")
        return reduce(Ratio.__mul__, (self - Ratio.of(j) for j in range(count)), Ratio.of(1))

    def choose(self, count: int) -> Ratio:
        return self.falling(count) * Ratio.of(Fraction(1, factorial(count)))


def value_at(terms: GrowthSum, r: int) -> LinearForm:
    return combine((base**r * r**degree, c) for (base, degree), c in terms)


def recurrence(terms: GrowthSum) -> list[Scalar]:
    """The roots of a linear recurrence that the sum obeys. If it is zero at so many r in a row, it is zero at all."""
    degrees = dict(sorted(growth for growth, _ in terms))
    return [base for base, degree in degrees.items() for _ in range(degree + 1)]


def settled(terms: GrowthSum, start: int) -> int | None:
    """A threshold, from `start` on, past which the sum is not zero and has one sign on the even r and one on the odd.

    The coefficients must be rational. None if there is no such threshold within the limit.

    If f(T) > 0, and f(r + 1) - c f(r) is never negative from T on for some c > 0, then f is positive from T on. That
    difference is a shorter sum of the same kind. So finitely many values of f settle it, and no root is looked for.
    """
    low, high = start - 1, start
    while not _keeps_its_signs(terms, high):
        if high >= limits.EVERY_N_THRESHOLD:
            return None
        low, high = high, min(2 * high + 1, limits.EVERY_N_THRESHOLD)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if _keeps_its_signs(terms, middle) else (middle, high)
    return high


def _keeps_its_signs(terms: GrowthSum, start: int) -> bool:
    """A negative base is positive in steps of two."""
    step = 2 if any(base < 0 for (base, _), _ in terms) else 1
    roots = sorted(base**step for base in recurrence(terms))
    for first in range(start, start + step):
        values = [value_at(terms, first + step * i).rational or 0 for i in range(len(roots))]
        if not values or values[0] == 0:
            return False
        sign = 1 if values[0] > 0 else -1
        for root in roots:
            if sign * values[0] < 0:
                return False
            values = [later - root * earlier for earlier, later in pairwise(values)]
    return True


def _product(left: GrowthSum, right: GrowthSum) -> GrowthSum:
    return _collected(((a * b, i + j), _times(x, y)) for (a, i), x in left for (b, j), y in right)


def _times(left: LinearForm, right: LinearForm) -> LinearForm:
    return algebra.multiply(left, right) if right.rational is None else left * right.rational


def _collected(terms: Iterable[tuple[Growth, LinearForm]]) -> GrowthSum:
    sums: dict[Growth, LinearForm] = {}
    for growth, c in terms:
        sums[growth] = sums.get(growth, ZERO) + c
    result = frozenset((growth, c) for growth, c in sums.items() if c)
    limits.require(len(recurrence(result)), limits.EVERY_N_TERMS, "terms in a formula in r")
    return result


R = Ratio.of(1, (1, 1))
