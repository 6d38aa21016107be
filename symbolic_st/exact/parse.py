"""Reading a value from text. The text is never executed: this grammar is all that it can mean.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = {"+" | "-"} primary [("^" | "**") signed]
primary = number | name | function "(" sum ")" | "(" sum ")"
"""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact import algebra
from symbolic_st.exact.form import LinearForm, Scalar, combine

_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_SIGNED_NUMBER = re.compile(rf"[+-]?{_NUMBER}")
_PLAYER = r"""(?:-?\w+|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_GENERIC_VALUE = rf"F\((?:{_PLAYER}(?:,{_PLAYER})*)?\)"  # As the generic game names its symbols: F(1,2).
_TOKEN = re.compile(rf"{_GENERIC_VALUE}|{_NUMBER}|\w+|\*\*|\S")
_TYPOGRAPHY = str.maketrans("−–×·⋅÷０１２３４５６７８９．", "--***/0123456789.")
_NOT_FINITE = {"nan", "snan", "inf", "infinity", "oo", "zoo", "∞"}
_NOT_A_VALUE = {
    "",
    "-",
    "na",
    "n/a",
    "#n/a",
    "<na>",
    "null",
    "none",
    "nat",
    "na_real_",
    "missing",
    "unknown",
    "tbd",
    "true",
    "false",
}
_FUNCTIONS: dict[str, Callable[[LinearForm], LinearForm]] = {
    "log": algebra.logarithm,
    "ln": algebra.logarithm,
    "exp": algebra.exponential,
    "sqrt": lambda form: algebra.power(form, LinearForm.of(Fraction(1, 2))),
}


def parse(text: str) -> LinearForm:
    """The exact value of a text. Every name that is not called as a function is a plain symbol.

    >>> parse("0.1 + (E + 1)^2").expression()
    E**2 + 2*E + 11/10
    """
    limits.require(len(text), limits.EXPRESSION_LENGTH, "characters in a value")
    clean = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).strip()
    try:
        if _SIGNED_NUMBER.fullmatch(clean):
            return LinearForm.of(parse_number(clean))
        if clean.lower() in _NOT_A_VALUE:
            raise InputError("it stands for no number; write the value out, as 0, 1/3 or 0.25")
        return _Parser(clean).whole()
    except InputError as error:
        raise type(error)(f"cannot read the value {brief(text)}: {error}") from None


def parse_number(text: str) -> Scalar:
    """A decimal numeral, exactly."""
    mantissa, _, exponent = text.lower().partition("e")
    size = len(mantissa) + abs(int(Decimal(exponent[:30] or 0)))
    limits.require(max(size, len(exponent) ** 3), limits.NUMBER_DIGITS, "digits in a number")
    numerator, denominator = Decimal(text).as_integer_ratio()
    return numerator if denominator == 1 else Fraction(numerator, denominator)


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = _TOKEN.finditer(text)
        self.token, self.column = "", 0
        self.depth = self.work = 0
        self.budget = limits.EXPRESSION_WORK + 10 * len(text)
        self.advance()

    def advance(self) -> str:
        passed, match = self.token, next(self.tokens, None)
        self.token, self.column = (match.group(), match.start() + 1) if match else ("", 0)
        return passed

    def unexpected(self, wanted: str) -> InputError:
        found = f"{brief(self.token)} at character {self.column}" if self.token else "the end"
        return InputError(f"expected {wanted}, found {found}")

    def counted(self, form: LinearForm) -> LinearForm:
        """Charge a result to the budget of the whole text, so that many allowed steps cannot add up to a hang."""
        length = algebra.digits(form)
        limits.require(length, limits.NUMBER_DIGITS, "digits in a number")
        self.work += len(form) * (1 + 4 * (form.rational is None) + length // 100 + (length // 2000) ** 2)
        limits.require(self.work, self.budget, "steps to multiply the value out")
        return form

    def whole(self) -> LinearForm:
        result = self.sum()
        if self.token:
            raise self.unexpected("one of + - * / ^")
        return result

    def sum(self) -> LinearForm:
        result = [(1, self.product())]
        while self.token in ("+", "-"):
            result.append((1 if self.advance() == "+" else -1, self.product()))
        if len(result) > 1:
            common = {c.denominator for _, form in result for c in form.coefficients.values()}
            limits.require(sum(d.bit_length() for d in common) // 10, limits.NUMBER_DIGITS, "digits in a sum")
        return combine(result)

    def product(self) -> LinearForm:
        result = self.signed()
        while self.token in ("*", "/"):
            operation = algebra.multiply if self.advance() == "*" else algebra.divide
            result = self.counted(operation(result, self.signed()))
        return result

    def signed(self) -> LinearForm:
        self.depth += 1
        limits.require(self.depth, limits.EXPRESSION_DEPTH, "depth of brackets and powers")
        sign = 1
        while self.token in ("+", "-"):
            sign *= 1 if self.advance() == "+" else -1
        result = self.primary()
        if self.token in ("^", "**"):
            self.advance()
            result = algebra.power(result, self.signed())
        self.depth -= 1
        return self.counted(result * sign)

    def primary(self) -> LinearForm:
        if self.token == "(":
            return self.bracketed()
        if _SIGNED_NUMBER.fullmatch(self.token):
            return LinearForm.of(parse_number(self.advance()))
        if self.token.lower() in _NOT_FINITE:
            raise InputError("it is not finite")
        if self.token.startswith("F("):
            return LinearForm({sympy.Symbol(self.advance()): 1})
        if not self.token.isidentifier():
            raise self.unexpected("a number, a name or (")
        name = self.advance()
        if self.token != "(":
            return LinearForm({sympy.Symbol(name): 1})
        if name.lower() not in _FUNCTIONS:
            raise InputError(f"{brief(name)} is not one of the functions {', '.join(_FUNCTIONS)}; a product needs *")
        argument = self.bracketed()
        self.work += 50
        return _FUNCTIONS[name.lower()](argument)

    def bracketed(self) -> LinearForm:
        self.advance()
        result = self.sum()
        if self.token != ")":
            raise self.unexpected(")")
        self.advance()
        return result
