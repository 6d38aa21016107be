"""The one representation of a value: a sparse linear form with rational coefficients."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

import sympy

Scalar = int | Fraction
Term: TypeAlias = sympy.Expr
UNIT: Term = sympy.S.One


class LinearForm:
    """A sum of rational multiples of terms. It is never changed once made.

    A term is a product of powers of symbols, atoms such as log(3), and reciprocals of sums. The term of the rational
    part is 1. The calculus is linear, so it never looks inside a term. `==` compares term by term: equal forms are
    equal values, but only `zero.is_zero` can say that two values differ.
    """

    __slots__ = ("coefficients",)

    def __init__(self, coefficients: dict[Term, Scalar]) -> None:
        self.coefficients = coefficients  # None of them is zero.

    @staticmethod
    def of(number: Scalar) -> LinearForm:
        return LinearForm({UNIT: number} if number else {})

    @property
    def rational(self) -> Scalar | None:
        """The value as a rational number, if it has no other term."""
        if len(self.coefficients) > 1:
            return None
        return self.coefficients.get(UNIT) if self.coefficients else 0

    @property
    def symbols(self) -> set[sympy.Symbol]:
        return {symbol for term in self.coefficients for symbol in term.free_symbols}

    def expression(self) -> sympy.Expr:
        """The terms added up in SymPy, as they stand."""
        return sympy.Add(*(sympy.Rational(c.numerator, c.denominator) * term for term, c in self.coefficients.items()))

    def __add__(self, other: LinearForm | Scalar) -> LinearForm:
        return combine([(1, self), (1, other if isinstance(other, LinearForm) else LinearForm.of(other))])

    __radd__ = __add__

    def __sub__(self, other: LinearForm | Scalar) -> LinearForm:
        return combine([(1, self), (-1, other if isinstance(other, LinearForm) else LinearForm.of(other))])

    def __neg__(self) -> LinearForm:
        return self * -1

    def __mul__(self, factor: Scalar) -> LinearForm:
        return LinearForm({term: c * factor for term, c in self.coefficients.items()} if factor else {})

    __rmul__ = __mul__

    def __truediv__(self, divisor: Scalar) -> LinearForm:
        return self * Fraction(1, divisor)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LinearForm) and self.coefficients == other.coefficients

    def __hash__(self) -> int:
        return hash(frozenset(self.coefficients.items()))

    def __len__(self) -> int:
        return len(self.coefficients)

    def __repr__(self) -> str:
        return f"LinearForm({self.coefficients})"


ZERO = LinearForm({})
ONE = LinearForm.of(1)


def combine(weighted: Iterable[tuple[Scalar, LinearForm]]) -> LinearForm:
    """The sum of weight * form."""
    sums: dict[Term, Scalar] = {}
    for weight, form in weighted:
        if not weight:
            continue
        for term, coefficient in form.coefficients.items():
            share = coefficient if weight == 1 else coefficient * weight
            earlier = sums.get(term)
            sums[term] = share if earlier is None else earlier + share
    return LinearForm(sums if all(sums.values()) else {term: c for term, c in sums.items() if c})


def total(forms: Iterable[LinearForm]) -> LinearForm:
    return combine((1, form) for form in forms)


def scalar(number: sympy.Rational) -> Scalar:
    """A SymPy or ground-domain rational as a Python number."""
    numerator, denominator = int(number.numerator), int(number.denominator)
    return numerator if denominator == 1 else Fraction(numerator, denominator)
