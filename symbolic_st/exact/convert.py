"""The edge of the API: users' values come in as forms, and forms go out as SymPy objects."""

import math
import numbers
import operator
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import numpy as np
import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError, brief, placed
from symbolic_st.exact.algebra import denominators, from_expression, is_small_rational_function, with_gammas_reduced
from symbolic_st.exact.form import LinearForm, scalar
from symbolic_st.exact.observer import Concealed, Label, Untraceable, has_unknowns, running
from symbolic_st.exact.parse import parse

_JOINED_TERMS = 2**10  # Of a value over its common denominator.
_DENOMINATORS_JOINED = 4  # In one value.
Floats = Literal["binary", "decimal"]
Value: TypeAlias = sympy.Expr
_FLOAT_TYPES = (float, np.floating, sympy.Float)


def check_floats(floats: object) -> None:
    if floats not in ("binary", "decimal"):
        raise InputError(f"floats={brief(floats)} must be 'binary' (a float's exact value) or 'decimal' (as printed).")


def to_form(value: object, floats: Floats = "binary") -> LinearForm:
    """A number, a text or a SymPy expression, exactly."""
    if isinstance(value, Concealed):
        return value._form
    if isinstance(value, LinearForm):
        return value
    if type(value) is int:
        return LinearForm.of(value)
    if isinstance(value, sympy.Rational):
        return LinearForm.of(scalar(value))
    if isinstance(value, str | Decimal):
        return parse(str(value))
    if isinstance(value, sympy.Expr):
        exact = value.xreplace({f: _exact_float(f, floats) for f in value.atoms(sympy.Float)})
        return from_expression(with_gammas_reduced(exact))
    if np.ma.is_masked(value) or isinstance(value, np.timedelta64):
        raise InputError(f"{brief(value)} is not a plain number")
    if isinstance(value, numbers.Integral | np.bool_):
        return LinearForm.of(int(value))
    if isinstance(value, numbers.Rational):
        return LinearForm.of(scalar(value))
    if isinstance(value, float | np.floating):
        if not np.isfinite(value):
            raise InputError(f"the value {value} is not finite")
        return parse(str(value)) if floats == "decimal" else LinearForm.of(Fraction(*value.as_integer_ratio()))
    if isinstance(value, np.ndarray) and value.size == 1:
        return to_form(value.ravel()[0], floats)
    with suppress(AttributeError, TypeError):  # The rationals of FLINT and of SymPy's domains are no `Rational`.
        return LinearForm.of(
            scalar(Fraction(*map(operator.index, operator.attrgetter("numerator", "denominator")(value))))
        )
    raise InputError(f"{brief(value)} is not a value: give a real number, a text such as '1/3', or a SymPy expression")


def has_decimals(values: Iterable[object]) -> bool:
    """Whether a user gave any of these values as a float, or with a decimal point."""
    return any(
        re.search("[.．]", str(value)) if isinstance(value, str | Decimal) else isinstance(value, _FLOAT_TYPES)
        for value in values
        if not isinstance(value, Concealed)
    )


def given_form(value: object, floats: Floats = "binary") -> LinearForm:
    """A value that a user gives to a game. Inside a claim, a float must not have been rounded."""
    trace = running.get()
    return trace.exactly(value) if trace and floats == "binary" else to_form(value, floats)


def form_at(place: str, value: object, floats: Floats = "binary") -> LinearForm:
    """`given_form`, with the place named in any error."""
    with placed(place):
        return given_form(value, floats)


def whole_number(name: str, value: Any, least: int, most: int | None = None, most_is: str = "") -> int:
    """An argument that must be an integer in a range."""
    is_integer = isinstance(value, numbers.Integral) and not isinstance(value, bool)
    if not is_integer or value < least or (most is not None and value > most):
        upper = f"{most_is} ({most})" if most_is else most
        rule = f"of at least {least}" if most is None else f"between {least} and {upper}"
        raise InputError(f"{name}={brief(value)} must be a whole number {rule}.")
    return int(value)


def one_or_many(things: Any) -> Iterable[Any]:
    """An argument that is one thing or several. A text is one thing, and a range is not written out."""
    return things if isinstance(things, Iterable) and not isinstance(things, str) else [things]


def export(form: LinearForm, label: Callable[[], Label | None] | None = None) -> Value:
    """The value as users get it. Fractions over a few different sums are joined. A trace asks for its label."""
    if trace := running.get():
        return trace.hand_out(form, label() if label else None)
    if (number := form.rational) is not None:
        return sympy.Rational.from_coprime_ints(int(number.numerator), int(number.denominator))
    if has_unknowns(form):
        raise Untraceable("the function uses a game outside the call that got it, as a memo or another thread does")
    return sympy.cancel(form.expression()) if _is_worth_joining(form) else form.expression()


def _is_worth_joining(form: LinearForm) -> bool:
    """Whether the common denominator is short. Its terms multiply, and so does the time to cancel it."""
    powers: dict[sympy.Expr, int] = {}
    for term in form.coefficients:
        for base, power in ({} if term.is_Atom else denominators(term)).items():
            powers[base] = max(power, powers.get(base, 0))
    if not 0 < len(powers) <= _DENOMINATORS_JOINED or not is_small_rational_function(form):
        return False
    terms = math.prod(math.comb(len(base.args) + power - 1, power) for base, power in powers.items())
    return terms * len(form) <= _JOINED_TERMS


def _exact_float(number: sympy.Float, floats: Floats) -> sympy.Rational:
    _, _, exponent, _ = number._mpf_
    limits.require(abs(exponent) * 3 // 10, limits.NUMBER_DIGITS, "digits in a number")
    if floats == "binary":
        return sympy.Rational(number)
    is_double = number._prec == 53 and sympy.Float(float(number)) == number
    return parse(repr(float(number)) if is_double else str(number)).expression()


_DOUBLE_BITS = 53


class RoundedFloatError(InputError):
    """A float in a user's formula cannot be the number that was meant."""


def floats_in(value: Any) -> list[Any]:
    kind = type(value)  # `isinstance` would put a question to a traced value.
    if issubclass(kind, sympy.Expr):
        return list(value.atoms(sympy.Float))
    cells = value.ravel() if issubclass(kind, np.ndarray) else [value]
    return [cell for cell in cells if issubclass(type(cell), float | np.floating | sympy.Float)]


def meant_exactly(value: object) -> LinearForm:
    """A float passes if it is short in binary, as 0.5 is. 1/3 has been rounded, in any precision."""
    for number in floats_in(value):
        if _may_be_rounded(number):
            raise RoundedFloatError(
                f"the float {number!s} has been rounded, so it is not the number that was meant. Write a fraction "
                "as fractions.Fraction(1, 3) or sympy.Rational(1, 3), or divide a value of the game by a whole number."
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
