"""The constants in a user's formula. A float among them may be what is left of a fraction."""

from typing import Any

import numpy as np
import sympy

from symbolic_st.errors import InputError
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import Form

_DOUBLE_BITS = 53


class RoundedFloatError(InputError):
    """A float in a user's formula cannot be the number that was meant."""


def floats_in(value: Any) -> list[Any]:
    kind = type(value)  # `isinstance` would put a question to a traced value.
    if issubclass(kind, sympy.Expr):
        return list(value.atoms(sympy.Float))
    cells = value.ravel() if issubclass(kind, np.ndarray) else [value]
    return [cell for cell in cells if issubclass(type(cell), float | np.floating | sympy.Float)]


def meant_exactly(value: object) -> Form:
    """A float passes if it is short in binary, as 0.5 is. 1/3 has been rounded, in any precision."""
    for number in floats_in(value):
        if _may_be_rounded(number):
            raise RoundedFloatError(
                f"the float {number!s} has been rounded, so it is not the number that was meant. Write a fraction "
                "as fractions.Fraction(1, 3) or sympy.Rational(1, 3), or divide a value by a whole number."
            )
    return to_form(value)


def _may_be_rounded(number: float | np.floating | sympy.Float) -> bool:
    """Rounding fills the bits of a float's type. A float32 that was widened leaves some free, but prints cut short."""
    precision = number._prec if isinstance(number, sympy.Float) else np.finfo(type(number)).nmant + 1
    precision = min(precision, _DOUBLE_BITS)
    exact = to_form(number).rational or 0
    if exact.denominator == 1:
        return bool(abs(exact) > 2**precision)
    bits = exact.numerator.bit_length()
    if bits <= min(18, precision // 2):
        return False
    prints_in_full = to_form(number, "decimal") == to_form(number)
    return not (prints_in_full and bits <= min(24, precision - 8))
