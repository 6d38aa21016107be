"""The one rule for rounding: a short value is written exactly, and a decimal that is not the value stands after ≈."""

from decimal import Decimal
from typing import NamedTuple

import sympy

from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import Scalar, scalar
from symbolic_st.exact.text import decimal_text, exact_text, readable, short_decimal

DEFAULT_DIGITS = 10
_SHORT = 12  # Characters.


class Numeral(NamedTuple):
    text: str
    is_exact: bool = True

    def __str__(self) -> str:
        return self.text if self.is_exact else f"≈ {self.text}"


def is_short(value: Value, in_decimals: bool = False) -> bool:
    """Whether a value is easy to take in. To someone who typed decimals, those are, and no fraction is."""
    if in_decimals and value.is_Rational:
        return short_decimal(scalar(value)) is not None
    return len(exact_text(value)) <= _SHORT


def rounded(value: Value, digits: int, for_example: bool = False) -> Numeral:
    """A constant, rounded to significant digits, or as `readable` does for a worked example. Symbols stay exact."""
    decimal = readable(scalar(value), digits) if for_example and value.is_Rational else decimal_text(value, digits)
    if decimal is None:
        return Numeral(exact_text(value))
    return Numeral(decimal, bool(value.is_Rational) and Decimal(decimal) == scalar(value))


def shortened(number: Value | Scalar, digits: int, in_decimals: bool = False, for_example: bool = False) -> Numeral:
    """The value itself if it is short, or no longer than a decimal that equals it. Otherwise it is rounded.

    >>> [str(shortened(sympy.Rational(2, below), 4)) for below in (3, 3**40, 10**40)]
    ['2/3', '≈ 1.645e-19', '2e-40']
    """
    value = number if isinstance(number, sympy.Basic) else sympy.Rational(number.numerator, number.denominator)
    exact = Numeral(exact_text(value, in_decimals))
    if is_short(value, in_decimals and not value.is_Integer):
        return exact
    decimal = rounded(value, digits, for_example)
    return exact if decimal.is_exact and len(exact.text) <= len(decimal.text) else decimal


def approximation(value: Value, digits: int | None = None, in_decimals: bool = False) -> str | None:
    """A decimal to stand beside the exact value: if digits are asked for, or unless that is a short rational."""
    if value.is_infinite or (digits is None and value.is_Rational and is_short(value, in_decimals)):
        return None
    return decimal_text(value, digits or DEFAULT_DIGITS)
