"""Sizes such as n and t, each for all numbers from some bound on, in a weight that is made of factorials and powers.

A value is a rational function of the sizes, of the parameters, and of symbols that stand for Γ(t + 1), q^t and the
like. Whole numbers are taken out of each argument and exponent, so Γ(t + 2) is (t + 1) Γ(t + 1). No other relation
among those symbols is used. So a value that cancels to 0 is 0 for all the sizes.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial, reduce
from typing import Any, ClassVar

import sympy

from symbolic_st import limits
from symbolic_st.exact.algebra import with_gammas_reduced
from symbolic_st.exact.convert import to_form
from symbolic_st.tracing.ratios import R, Ratio
from symbolic_st.tracing.rebinding import Rule
from symbolic_st.tracing.sizes import SIZE_RULES, FunctionOfSizes, NumberType, SignTest, lifted
from symbolic_st.tracing.trace import current_trace
from symbolic_st.tracing.values import ValueTrace


class RegionTrace(ValueTrace):
    """One run of a weight. All that it was told holds wherever each size is at least its bound."""

    def __init__(self, bounds: Mapping[sympy.Symbol, int], meanings: dict[sympy.Symbol, sympy.Expr]) -> None:
        super().__init__(subject="the weight")
        self.bounds, self.meanings, self.steps = bounds, meanings, 0
        self.needs_higher_bounds = False

    def sign(self, value: sympy.Expr) -> int:
        """A polynomial has a sign if, counted from the bounds, its constant has it and no coefficient has the other."""
        result = 1
        for part in sympy.fraction(sympy.cancel(value)):
            shifted = part.xreplace({size: size + bound for size, bound in self.bounds.items()})
            terms = dict(sympy.Poly(shifted, *self.bounds).terms()) if self.bounds else {(): shifted}
            if not all(coefficient.is_Rational for coefficient in terms.values()):
                self.refuse("compares, or divides by, something other than a rational function of the sizes")
            signs = {int(sympy.sign(coefficient)) for coefficient in terms.values()}
            if len(signs) > 1 or (0,) * len(self.bounds) not in terms:
                self.needs_higher_bounds = True
                self.refuse("has a comparison or a divisor whose sign is not the same for all large n and t")
            result *= signs.pop()
        return result

    def require_not_zero(self, value: sympy.Expr) -> None:
        """A factor with a parameter may vanish. The weight is then not defined, and nothing is claimed of it."""
        for factor in sympy.Mul.make_args(sympy.factor(sympy.fraction(sympy.cancel(value))[0])):
            base = factor.as_base_exp()[0]
            has_parameter = base.free_symbols - self.bounds.keys() - self.meanings.keys()
            is_constant = base.is_number and base.is_zero is False
            if not (base in self.meanings or has_parameter or is_constant) and not self.sign(base):
                self.refuse("divides by zero")

    def linear(self, value: sympy.Expr) -> tuple[sympy.Expr, dict[sympy.Symbol, int]]:
        """The part that is free of sizes, and the whole multiple of each size."""
        value = sympy.expand(value)
        slopes = {size: value.coeff(size) for size in self.bounds}
        rest = sympy.expand(value - sum(slope * size for size, slope in slopes.items()))
        if not all(slope.is_Integer for slope in slopes.values()) or rest.has(*self.bounds, *self.meanings):
            self.refuse("has an exponent or a factorial of something other than a sum of sizes and a constant")
        limits.require(abs(int(rest.as_coeff_Add()[0])), limits.EVERY_N_TERMS, "factors in a formula in n and t")
        return rest, {size: int(slope) for size, slope in slopes.items() if slope}

    def gamma(self, argument: sympy.Expr) -> sympy.Expr:
        rest, slopes = self.linear(argument)
        if not rest.free_symbols and self.sign(argument) <= 0:
            self.refuse("takes a factorial of a negative number")
        if not slopes:
            return with_gammas_reduced(sympy.gamma(rest))
        if min(slopes.values()) < 0:
            self.refuse("takes a factorial of something that falls as the sizes grow")
        steps = math.floor(rest.as_coeff_Add()[0]) - 1
        base = sympy.expand(argument - steps)
        above, below = (sympy.Mul(*(base + j for j in span)) for span in (range(steps), range(steps, 0)))
        return self._symbol(sympy.gamma(base)) * above / below

    def power(self, base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
        rest, slopes = self.linear(exponent)
        if not rest.is_Integer or (slopes and base.has(*self.bounds, *self.meanings)):
            self.refuse("has a power other than a constant to a sum of sizes, or a whole power")
        if slopes or rest < 0:
            self.require_not_zero(base)
        primes = sympy.factorrat(base, limit=10**4) if base.is_Rational and slopes else {base: 1}
        powers = (
            self._symbol(sympy.Pow(prime, size)) ** (times * slope)
            for prime, times in primes.items()
            for size, slope in slopes.items()
        )
        return sympy.Mul(base**rest, *powers)

    def _symbol(self, meaning: sympy.Expr) -> sympy.Symbol:
        symbol = sympy.Symbol(sympy.srepr(meaning))
        self.meanings[symbol] = meaning
        return symbol


def _plain(operation: Callable[[Any, Any], Any], left: Size, right: Size) -> Size:
    return Size(operation(left._value, right._value), max(left._type, right._type))


def _quotient(left: Size, right: Size) -> Size:
    if left._type == right._type == NumberType.INT:
        current_trace().refuse("divides two of Python's integers, which gives a float")
    current_trace().require_not_zero(right._value)
    return _plain(operator.truediv, left, right)


def _power(base: Size, exponent: Size) -> Size:
    if base._type != NumberType.SYMPY and exponent._type == NumberType.FRACTION:
        current_trace().refuse("has one of Python's fractions as an exponent, which may give a float")
    if base._type == exponent._type == NumberType.INT and exponent < 0:
        current_trace().refuse("takes a negative power of one of Python's integers, which gives a float")
    return _plain(current_trace().power, base, exponent)


class Size(FunctionOfSizes):
    """A value that depends on the sizes."""

    _noun = "a value that depends on n or t"
    _operations: ClassVar = {
        "+": partial(_plain, operator.add),
        "-": partial(_plain, operator.sub),
        "*": partial(_plain, operator.mul),
        "/": _quotient,
        "^": _power,
    }

    def __init__(self, value: sympy.Expr, number_type: NumberType = NumberType.SYMPY) -> None:
        self._value, self._type = value, number_type

    def _lifted(self, number: object) -> Size:
        return as_size(number)

    def _compared(self, relation: SignTest, other: object) -> bool:
        difference = self._value - as_size(other)._value
        if relation in (operator.ge, operator.lt) and _is_whole(difference):  # So 0 need not be set apart.
            difference += sympy.S.Half
        return bool(relation(current_trace().sign(difference), 0))


def as_size(number: Any) -> Size:
    """An exact constant is a function of the sizes too."""
    if type(number) is Size:
        return number
    constant = lifted(number)
    return Size(constant._value.at(0).expression(), constant._type)


def formula_in_sizes(result: object) -> sympy.Expr:
    """What a weight returned."""
    return result._value if type(result) is Size else current_trace().exactly(result).expression()


def as_ratio(value: sympy.Expr, r: sympy.Symbol, meanings: Mapping[sympy.Symbol, sympy.Expr]) -> Ratio:
    """A symbol other than a rational number to the power r becomes a parameter."""
    if value == r:
        return R
    base, exponent = meanings.get(value, value).as_base_exp()
    if base.is_Rational and exponent == r:
        return Ratio.of(1, (Fraction(base.p, base.q), 0))
    if value.is_Atom or not value.has(r, *meanings):
        return Ratio.of(to_form(value))
    if value.is_Pow:
        power = reduce(operator.mul, [as_ratio(value.base, r, meanings)] * abs(value.exp))
        return power if value.exp > 0 else Ratio.of(1) / power
    return reduce(operator.add if value.is_Add else operator.mul, (as_ratio(part, r, meanings) for part in value.args))


def _is_whole(value: sympy.Expr) -> bool:
    sizes = current_trace().bounds
    polynomial = value.as_poly(*sizes) if sizes else None
    return bool(value.is_Integer or (polynomial is not None and all(c.is_Integer for c in polynomial.coeffs())))


def _whole(number: Size) -> sympy.Expr:
    if number._type != NumberType.INT and not _is_whole(number._value):
        current_trace().refuse("needs a whole number, and has one that is not seen to be whole for all sizes")
    return number._value


def _natural(number: Size) -> Size:
    if Size(_whole(number)) < 0:
        current_trace().refuse("takes a factorial or a binomial of a negative number")
    return number


def _gamma(number: Size) -> sympy.Expr:
    return current_trace().gamma(number._value)


def _falling(top: Size, count: Size) -> sympy.Expr:
    _natural(count)
    if _is_whole(top._value) and _natural(top) < count:
        return sympy.S.Zero
    return _gamma(top + 1) / _gamma(top - count + 1)


def _binomial(top: Size, bottom: Size) -> sympy.Expr:
    return sympy.S.Zero if Size(_whole(bottom)) < 0 else _falling(top, bottom) / _gamma(bottom + 1)


def _ratio(numerator: Size, denominator: Size | int = 1) -> sympy.Expr:
    return _quotient(Size(numerator._value), as_size(denominator))._value


_ON_SIZES: list[tuple[Callable[..., object], Callable[..., sympy.Expr], NumberType]] = [
    (int, _whole, NumberType.INT),
    (Fraction, _ratio, NumberType.FRACTION),
    (math.comb, lambda top, bottom: _binomial(_natural(top), _natural(bottom)), NumberType.INT),
    (math.factorial, lambda number: _gamma(_natural(number) + 1), NumberType.INT),
    (math.perm, lambda top, count: _falling(_natural(top), count), NumberType.INT),
    (sympy.Integer, _whole, NumberType.SYMPY),
    (sympy.Rational, _ratio, NumberType.SYMPY),
    (sympy.binomial, _binomial, NumberType.SYMPY),
    (sympy.factorial, lambda number: _gamma(number + 1), NumberType.SYMPY),
    (sympy.gamma, _gamma, NumberType.SYMPY),
    (sympy.beta, lambda first, second: _gamma(first) * _gamma(second) / _gamma(first + second), NumberType.SYMPY),
    (sympy.ff, _falling, NumberType.SYMPY),
    (sympy.rf, lambda first, count: _gamma(first + _natural(count)) / _gamma(first), NumberType.SYMPY),
]


def _rule(original: Any, on_sizes: Callable[..., sympy.Expr], result: NumberType, /, *arguments: Any) -> object:
    if any(type(each) is Size for each in arguments):
        return Size(on_sizes(*map(as_size, arguments)), result)
    return SIZE_RULES[original](*arguments) if original in SIZE_RULES else None


FACTORIAL_RULES: dict[Any, Rule] = SIZE_RULES | {
    original: partial(_rule, original, on_sizes, result) for original, on_sizes, result in _ON_SIZES
}
