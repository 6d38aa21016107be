"""Values as plain text, at any length. `decimal` does the conversions that Python's `int` refuses past 4300 digits."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction

import sympy
from sympy.printing.str import StrPrinter

from symbolic_st.exact.form import Scalar, scalar
from symbolic_st.exact.intervals import enclose


def rational_text(number: Scalar) -> str:
    numerator = f"{Decimal(number.numerator):f}"
    return numerator if number.denominator == 1 else f"{numerator}/{Decimal(number.denominator):f}"


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Rational(self, number: sympy.Rational) -> str:
        return rational_text(scalar(number))

    _print_Integer = _print_Rational

    def _print_Exp1(self, _: sympy.Expr) -> str:
        return "exp(1)"  # In our own text, E is a plain symbol.


def exact_text(value: sympy.Expr) -> str:
    """The value in full, in the syntax that `parse` reads."""
    return str(_Printer().doprint(value))


def rounded(number: Scalar, digits: int) -> str:
    """A rational, correctly rounded to so many significant digits."""
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    return f"{context.divide(Decimal(number.numerator), Decimal(number.denominator)):g}"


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
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
