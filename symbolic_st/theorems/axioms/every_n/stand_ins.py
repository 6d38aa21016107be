"""A weight's own code, with `comb`, `Fraction` and their like replaced by functions that also take a large r."""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from types import CellType, FunctionType, ModuleType
from typing import Any

import sympy

from symbolic_st.indices import catalogue
from symbolic_st.theorems.axioms.every_n.large import Large, NumberType, lifted, linear, polynomial
from symbolic_st.theorems.axioms.every_n.ratios import R, Ratio
from symbolic_st.theorems.conjectures.scanning import is_users


def _whole(number: Large) -> Large:
    """A polynomial is whole everywhere if it is so at more points in a row than its degree."""
    values = (number._value.at(r).rational or 0 for r in range(len(polynomial(number))))
    if any(value.denominator != 1 for value in values):
        number._following.refuse("needs a whole number, and has one that is not whole for every r")
    return number


def _natural(number: Large) -> Large:
    if _whole(number) < 0:
        number._following.refuse("takes a factorial or a binomial of a negative number")
    return number


def _count(number: Large) -> int:
    count, slope = linear(_natural(number))
    if slope:
        number._following.refuse("has a product whose number of factors grows with r")
    return count


def _ratio(numerator: Large, denominator: Large | int = 1) -> Large:
    if not all(lifted(each, numerator._following)._value.is_rational for each in (numerator, denominator)):
        numerator._following.refuse("makes a fraction of something that is not rational")
    quotient: Large = numerator * Fraction(1) / denominator
    return quotient


def _factorial(number: Large) -> Large:
    """(r + b)! is r! times a rational function."""
    offset, slope = linear(_natural(number))
    if slope > 1:
        number._following.refuse("takes the factorial of a multiple of r")
    if not slope:
        return lifted(math.factorial(offset), number._following)
    value = number._value.falling(offset) if offset >= 0 else Ratio.of(1) / R.falling(-offset)
    return Large(number._following, value, number._type, factorials=1)


def _binomial(top: Large, bottom: Large) -> Large:
    if linear(bottom)[1]:
        bottom = top - _natural(bottom)
    value = Ratio.of(0) if bottom < 0 else top._value.choose(_count(bottom))
    return Large(top._following, value, _natural(top)._type)


def _falling(top: Large, count: Large) -> Large:
    return Large(top._following, _natural(top)._value.falling(_count(count)), top._type)


_RULES: list[tuple[Callable[..., object], Callable[..., Large], NumberType]] = [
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


def _stand_in(
    plain: Callable[..., object], rule: Callable[..., Large], result: NumberType, /, *arguments: Any, **named: Any
) -> object:
    following = next((each._following for each in arguments if type(each) is Large), None)
    if following is None or named:
        return plain(*arguments, **named)
    number = rule(*(lifted(each, following) for each in arguments))
    return Large(following, number._value, result, number._factorials)


def with_stand_ins(thing: Any, copies: dict[int, Any] | None = None) -> Any:
    """A copy that runs the same code, as do the user's and the catalogue's functions that it names.

    The original is not changed. What is not reached stays as it is, and then refuses a large r.
    """
    is_outermost, copies = copies is None, {} if copies is None else copies
    for plain, rule, result in _RULES:
        if thing is plain:
            return partial(_stand_in, plain, rule, result)
    if any(thing is module for module in (math, sympy)) or (
        type(thing) is ModuleType and thing.__name__ == "fractions"
    ):
        module = ModuleType(thing.__name__)
        vars(module)["__getattr__"] = lambda name: with_stand_ins(getattr(thing, name), {})
        return module
    if type(thing) is partial:
        return partial(with_stand_ins(thing.func, copies), *thing.args, **thing.keywords)
    if type(thing) is FunctionType and (is_users(thing) or thing.__module__ == catalogue.__name__ or is_outermost):
        return copies.get(id(thing)) or _copied(thing, copies)
    return thing


def _copied(function: FunctionType, copies: dict[int, Any]) -> FunctionType:
    scope = {"int": int, **function.__globals__}
    cells = tuple(CellType() for _ in function.__closure__ or ())
    copy = copies[id(function)] = FunctionType(function.__code__, scope, None, function.__defaults__, cells)
    copy.__kwdefaults__ = function.__kwdefaults__
    codes = [function.__code__]
    for code in codes:
        codes.extend(each for each in code.co_consts if type(each) is type(code))
    for name in {name for code in codes for name in code.co_names} & scope.keys():
        scope[name] = with_stand_ins(scope[name], copies)
    for cell, original in zip(cells, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The cell is empty.
            cell.cell_contents = with_stand_ins(original.cell_contents, copies)
    return copy
