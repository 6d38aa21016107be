"""The size r of a coalition, for every large r at once. All that a weight may do with it is defined here."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from enum import IntEnum
from fractions import Fraction
from functools import partial, reduce
from typing import Any, ClassVar

import sympy

from symbolic_st import limits
from symbolic_st.exact.convert import floats_in, to_form
from symbolic_st.tracing.ratios import R, Ratio, settled
from symbolic_st.tracing.rebinding import RULES, Rule
from symbolic_st.tracing.trace import Traced, current_trace
from symbolic_st.tracing.values import TracedValue, ValueTrace, plain, traced

_STEPS_FOLLOWED = 50_000  # Of a weight's arithmetic, with r as a symbol.


class SizeTrace(ValueTrace):
    """One run of a weight. All that it was told holds for every r from the threshold on."""

    def __init__(self, threshold: int) -> None:
        super().__init__(subject="the weight")
        self.threshold, self.steps = threshold, 0

    def signs(self, value: Ratio) -> set[int]:
        """Those that the value takes from the threshold on, which is raised as far as that needs."""
        if not value.is_rational:
            self.refuse("compares, or divides by, a value that holds both r and a parameter or an irrational number")
        if not value.numerator:
            return {0}
        for terms in (value.numerator, *value.factors):
            threshold = settled(terms, self.threshold)
            if threshold is None:
                self.refuse(
                    f"has a comparison or a divisor whose sign is not settled by r={limits.EVERY_N_THRESHOLD:,}"
                )
            self.threshold = threshold
        return {1 if (value.at(self.threshold + parity).rational or 0) > 0 else -1 for parity in (0, 1)}


class NumberType(IntEnum):
    """What a number would be in a plain run. Arithmetic gives the later of two."""

    INT = 0
    FRACTION = 1
    SYMPY = 2


class TracedPlayers(Traced):
    """The number of players, on which a weight for every n must not depend. So nothing is allowed."""

    def _unlisted(self, name: str, action: str, *arguments: Any) -> Any:
        current_trace().refuse("depends on n")

    def _asked(self, action: str) -> None:
        self._unlisted("", action)


SignTest = Callable[[int, int], bool]


def _operator(sign: str, is_reflected: bool = False) -> Callable[..., Any]:
    def method(self: FunctionOfSizes, other: object) -> object:
        self._begin(other, is_reflected)
        operation, operand = self._operations[sign], self._lifted(other)
        return operation(operand, self) if is_reflected else operation(self, operand)

    return method


def _comparison(relation: SignTest) -> Callable[..., Any]:
    def method(self: FunctionOfSizes, other: object) -> bool:
        self._begin(other, may_be_on_the_right=True)
        return self._compared(relation, other)

    return method


class FunctionOfSizes(Traced):
    """Python's operators, for a subclass that does the arithmetic and knows the sign of a difference."""

    _operations: ClassVar[Mapping[str, Callable[[Any, Any], object]]]

    def _lifted(self, number: object) -> FunctionOfSizes:
        raise NotImplementedError

    def _compared(self, relation: SignTest, other: object) -> bool:
        raise NotImplementedError

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __pow__, __rpow__ = _operator("^"), _operator("^", True)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __hash__ = Traced.__hash__

    def __neg__(self) -> Any:
        return self * -1

    def __bool__(self) -> bool:
        return bool(self != 0)


def _sum(left: Large, right: Large) -> Large:
    if left._factorials != right._factorials and left._value.numerator and right._value.numerator:
        current_trace().refuse("adds or compares values whose factorials of r do not cancel")
    factorials = left._factorials if left._value.numerator else right._factorials
    return Large(left._value + right._value, max(left._type, right._type), factorials)


def _difference(left: Large, right: Large) -> Large:
    return _sum(left, right * -1)


def _product(left: Large, right: Large) -> Large:
    factorials = left._factorials + right._factorials
    return Large(left._value * right._value, max(left._type, right._type), factorials)


def _quotient(left: Large, right: Large) -> Large:
    divisor = right._value
    if left._type == right._type == NumberType.INT:
        current_trace().refuse("divides two of Python's integers, which gives a float")
    is_constant = [growth for growth, _ in divisor.numerator] == [(1, 0)]
    if not is_constant and 0 in current_trace().signs(divisor):
        current_trace().refuse("divides by zero")
    return Large(left._value / divisor, max(left._type, right._type), left._factorials - right._factorials)


def _power(base: Large, exponent: Large) -> Large:
    """A fixed whole power of anything, or a rational number to the power a r + b."""
    number_type = max(base._type, exponent._type)
    offset, slope = _linear(exponent)
    limits.require(max(abs(offset), abs(slope)), limits.EVERY_N_TERMS, "the exponent in a formula in r")
    if number_type == NumberType.INT and exponent < 0:
        current_trace().refuse("takes a negative power of one of Python's integers, which gives a float")
    if not slope:
        one = Large(Ratio.of(1), number_type)
        result = reduce(_product, [base] * abs(offset), one)
        return result if offset >= 0 else _quotient(one, result)
    constant = _polynomial(base)
    if len(constant) > 1 or constant[0] == 0:
        current_trace().refuse("has r in the exponent of something other than a rational number that is not zero")
    c = Fraction(constant[0])
    return Large(Ratio.of(c**offset, (c**slope, 0)), number_type)


class Large(FunctionOfSizes):
    """A quotient times a power of r!. A comparison gets the answer that it has for all large r."""

    _noun = "a value that depends on r"
    _operations: ClassVar = {"+": _sum, "-": _difference, "*": _product, "/": _quotient, "^": _power}

    def __init__(self, value: Ratio, number_type: NumberType, factorials: int = 0) -> None:
        self._value, self._type, self._factorials = value, number_type, factorials
        trace = current_trace()
        trace.steps += 1
        if trace.steps > _STEPS_FOLLOWED:
            trace.refuse(f"takes more than {_STEPS_FOLLOWED:,} steps")

    def _lifted(self, number: object) -> Large:
        return lifted(number)

    def _compared(self, relation: SignTest, other: object) -> bool:
        trace = current_trace()
        right = lifted(traced(trace.exactly(other).expression()) if floats_in(other) else other)
        if not (self._value.is_rational and right._value.is_rational):
            trace.refuse("compares a value that holds a parameter or an irrational number")
        answers = {relation(sign, 0) for sign in trace.signs(_difference(self, right)._value)}
        if len(answers) > 1:
            trace.refuse("has a comparison whose answer alternates with r")
        return answers.pop()

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        return self if self >= 0 else -self


def lifted(number: Any) -> Large:
    """An exact constant is a function of r too."""
    if type(number) is Large:
        return number
    if type(number) in (int, bool, Fraction):
        return Large(Ratio.of(to_form(number)), NumberType(type(number) is Fraction))
    if type(number) is TracedPlayers:
        number._asked("")
    if type(number) is not TracedValue and (not isinstance(number, sympy.Expr) or number.has(sympy.Float)):
        current_trace().refuse(
            f"combines a size with a value of the type {type(number).__name__}, which may not be exact"
        )
    return Large(Ratio.of(to_form(number)), NumberType.SYMPY)


def formula_in_r(result: object) -> Ratio:
    """What a weight returned."""
    if type(result) is not Large:
        return Ratio.of(current_trace().exactly(result))
    if result._factorials and result._value.numerator:
        current_trace().refuse("has factorials of r that do not cancel")
    return result._value


def _polynomial(number: Large) -> list[int | Fraction]:
    coefficients = number._value.polynomial
    if coefficients is None or number._factorials:
        trace: SizeTrace = current_trace()
        trace.refuse("uses something other than a rational polynomial in r as a base or a whole number")
    return coefficients


def _linear(number: Large) -> tuple[int, int]:
    """b and a, for the whole number a r + b."""
    coefficients = [*_polynomial(number), 0]
    if any(coefficients[2:]) or any(c.denominator != 1 for c in coefficients):
        current_trace().refuse("has an exponent or a factorial of something other than a r + b with whole a and b")
    return int(coefficients[0]), int(coefficients[1])


def _whole(number: Large) -> Large:
    """A polynomial is whole everywhere if it is so at more points in a row than its degree."""
    values = (number._value.at(r).rational or 0 for r in range(len(_polynomial(number))))
    if any(value.denominator != 1 for value in values):
        current_trace().refuse("needs a whole number, and has one that is not whole for every r")
    return number


def _natural(number: Large) -> Large:
    if _whole(number) < 0:
        current_trace().refuse("takes a factorial or a binomial of a negative number")
    return number


def _count(number: Large) -> int:
    count, slope = _linear(_natural(number))
    if slope:
        current_trace().refuse("has a product whose number of factors grows with r")
    return count


def _ratio(numerator: Large, denominator: Large | int = 1) -> Large:
    if not all(lifted(each)._value.is_rational for each in (numerator, denominator)):
        current_trace().refuse("makes a fraction of something that is not rational")
    quotient: Large = numerator * Fraction(1) / denominator
    return quotient


def _factorial(number: Large) -> Large:
    """(r + b)! is r! times a rational function."""
    offset, slope = _linear(_natural(number))
    if slope > 1:
        current_trace().refuse("takes the factorial of a multiple of r")
    if not slope:
        return lifted(math.factorial(offset))
    value = number._value.falling(offset) if offset >= 0 else Ratio.of(1) / R.falling(-offset)
    return Large(value, number._type, factorials=1)


def _binomial(top: Large, bottom: Large) -> Large:
    if _linear(bottom)[1]:
        bottom = top - _natural(bottom)
    value = Ratio.of(0) if bottom < 0 else top._value.choose(_count(bottom))
    return Large(value, _natural(top)._type)


def _falling(top: Large, count: Large) -> Large:
    return Large(_natural(top)._value.falling(_count(count)), top._type)


_ON_LARGE: list[tuple[Callable[..., object], Callable[..., Large], NumberType]] = [
    (int, _whole, NumberType.INT),
    (Fraction, _ratio, NumberType.FRACTION),
    (math.comb, lambda top, bottom: _binomial(top, _natural(bottom)), NumberType.INT),
    (math.factorial, _factorial, NumberType.INT),
    (math.perm, _falling, NumberType.INT),
    (sympy.Integer, _whole, NumberType.SYMPY),
    (sympy.Rational, _ratio, NumberType.SYMPY),
    (sympy.binomial, _binomial, NumberType.SYMPY),
    (sympy.factorial, _factorial, NumberType.SYMPY),
    (sympy.gamma, lambda number: _factorial(number - 1), NumberType.SYMPY),
    (sympy.ff, _falling, NumberType.SYMPY),
    (sympy.rf, lambda bottom, count: _falling(_natural(bottom) + count - 1, count), NumberType.SYMPY),
]


def _rule(original: Any, on_large: Callable[..., Large], result: NumberType, /, *arguments: Any) -> object:
    if any(type(each) is Large for each in arguments):
        number = on_large(*map(lifted, arguments))
        return Large(number._value, result, number._factorials)
    if original is Fraction:  # Python's own would turn into a float in `Fraction(1, 3) ** r`.
        return traced(sympy.Rational(Fraction(*map(plain, arguments))))
    return None


SIZE_RULES: dict[Any, Rule] = RULES | {
    original: partial(_rule, original, on_large, result) for original, on_large, result in _ON_LARGE
}
