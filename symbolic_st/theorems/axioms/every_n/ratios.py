"""Rational functions of r and of powers c^r. Such a function is zero for all large r only if its numerator is empty."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from math import factorial

from symbolic_st import limits
from symbolic_st.exact import algebra
from symbolic_st.exact.form import ONE, ZERO, Form, Scalar, combine

Growth = tuple[Scalar, int]
"""c and d, for c^r r^d. The base c is not zero."""
GrowthSum = frozenset[tuple[Growth, Form]]
"""A sum of multiples of these, each of which comes once. No multiple is zero."""

_STEADY: Growth = (1, 0)


@dataclass(frozen=True)
class Ratio:
    """The denominator is kept as its factors. Whoever divides sees to it that the divisor does not vanish."""

    numerator: GrowthSum
    factors: Counter[GrowthSum] = field(default_factory=Counter)

    @staticmethod
    def of(value: Form | Scalar, growth: Growth = _STEADY) -> Ratio:
        return Ratio(_collected([(growth, value if isinstance(value, Form) else Form.of(value))]))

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

    def at(self, r: int) -> Form:
        value = value_at(self.numerator, r)
        for factor in self.factors.elements():
            value = algebra.divide(value, value_at(factor, r))
        return value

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


def value_at(terms: GrowthSum, r: int) -> Form:
    return combine((base**r * r**degree, c) for (base, degree), c in terms)


def recurrence(terms: GrowthSum) -> list[Scalar]:
    """The roots of a linear recurrence that the sum obeys. If it is zero at so many r in a row, it is zero at all."""
    degrees = dict(sorted(growth for growth, _ in terms))
    return [base for base, degree in degrees.items() for _ in range(degree + 1)]


def _product(left: GrowthSum, right: GrowthSum) -> GrowthSum:
    return _collected(((a * b, i + j), _times(x, y)) for (a, i), x in left for (b, j), y in right)


def _times(left: Form, right: Form) -> Form:
    return algebra.multiply(left, right) if right.rational is None else left * right.rational


def _collected(terms: Iterable[tuple[Growth, Form]]) -> GrowthSum:
    sums: dict[Growth, Form] = {}
    for growth, c in terms:
        sums[growth] = sums.get(growth, ZERO) + c
    result = frozenset((growth, c) for growth, c in sums.items() if c)
    limits.require(len(recurrence(result)), limits.EVERY_N_TERMS, "terms in a formula in r")
    return result


R = Ratio.of(1, (1, 1))
