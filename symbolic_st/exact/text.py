"""Values as plain text, at any length. `decimal` does the conversions that Python's `int` refuses past 4300 digits."""

import unicodedata
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction

import sympy
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from symbolic_st.exact.form import Scalar, scalar
from symbolic_st.exact.intervals import enclose

DECIMAL_DIGITS = 15  # Of a number that is written as an exact decimal.
TYPED_DIGITS = 12  # Of a float that is taken to be a numeral which somebody typed.
_SPELLING_MARKS = "\u200c\u200d\u200e\u200f\u061c"
"""The joiners and the marks of direction, which belong to the spelling of Persian, Hebrew and emoji."""


def rational_text(number: Scalar, in_decimals: bool = False) -> str:
    """With `in_decimals`, a number whose decimal expansion ends soon is written as that, and is still exact.

    >>> [rational_text(Fraction(2053, below), in_decimals=True) for below in (50, 150)]
    ['41.06', '2053/150']
    """
    numerator = f"{Decimal(number.numerator):f}"
    if number.denominator == 1:
        return numerator
    return (in_decimals and short_decimal(number)) or f"{numerator}/{Decimal(number.denominator):f}"


def short_decimal(number: Scalar) -> str | None:
    """The decimal numeral that is exactly this number, if it has no more digits than people type."""
    if 10**DECIMAL_DIGITS % number.denominator:
        return None
    numeral = Decimal(rounded(number, DECIMAL_DIGITS))
    return f"{numeral:f}" if numeral == number else None


class _Printer(StrPrinter):  # type: ignore[misc]
    def __init__(self, in_decimals: bool) -> None:
        super().__init__()
        self._in_decimals = in_decimals

    def _print_Rational(self, number: sympy.Rational) -> str:
        return rational_text(scalar(number), self._in_decimals)

    _print_Integer = _print_Rational

    def _print_Mul(self, product: sympy.Mul) -> str:
        """SymPy would split the coefficient into its numerator and its denominator."""
        coefficient, rest = product.as_coeff_Mul(rational=True)
        if self._in_decimals and not coefficient.is_Integer and short_decimal(scalar(coefficient)):
            return f"{self._print(coefficient)}*{self.parenthesize(rest, PRECEDENCE['Add'])}"
        return str(super()._print_Mul(product))

    def _print_Exp1(self, _: sympy.Expr) -> str:
        return "exp(1)"  # In our own text, E is a plain symbol.


def exact_text(value: sympy.Expr, in_decimals: bool = False) -> str:
    """The value in full, in the syntax that `parse` reads."""
    return str(_Printer(in_decimals).doprint(value))


def rounded(number: Scalar, digits: int) -> str:
    """A rational, correctly rounded to so many significant digits."""
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    return f"{context.divide(Decimal(number.numerator), Decimal(number.denominator)):g}"


def readable(number: Scalar, digits: int) -> str:
    """A rational, rounded for a reader. From 100 up, the digits count from the decimal point, so that amounts of money
    stay apart. A float that was typed with few digits gets them all back.

    >>> [readable(Fraction(number), 4) for number in (2 / 3, 1234567.89, 1.0000001, 1e30 / 3)]
    ['0.6667', '1234567.89', '1.0000001', '3.333e+29']
    """
    most = DECIMAL_DIGITS
    if 100 <= (whole := abs(int(number))) < 10**most:
        digits = min(digits + len(str(whole)), most)
    as_typed = rounded(number, TYPED_DIGITS)
    mantissa, e, exponent = (as_typed if float(as_typed) == number else rounded(number, digits)).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent


def decimal_text(value: sympy.Expr, digits: int) -> str | None:
    """A constant, correctly rounded. None if it has symbols, or if its digits cannot be settled."""
    if value.is_Rational:
        return rounded(scalar(value), digits)
    if value.free_symbols:
        return None
    for spare_bits in (64, 512, 4096):
        bounds: tuple[Fraction, Fraction] | None = enclose(value, 4 * digits + spare_bits)
        if bounds is not None and Decimal(low := rounded(bounds[0], digits)) == Decimal(rounded(bounds[1], digits)):
            return low
    return None


def printable(text: str) -> str:
    """The text with control characters spelt out, so that it cannot steer a terminal or break a line."""
    if text.isprintable():
        return text
    return "".join(c if _is_harmless(c) else c.encode("unicode_escape").decode() for c in text)


def _is_harmless(character: str) -> bool:
    """Python also counts as unprintable every space but the plain one, and the private characters of a font."""
    return character.isprintable() or character in _SPELLING_MARKS or unicodedata.category(character) in ("Zs", "Co")
