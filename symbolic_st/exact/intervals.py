"""Rigorous enclosures of values: the only way in which a value with atoms is shown not to be zero."""

import random
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import sympy
from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import ComplexResult, to_rational

from symbolic_st.errors import InputError
from symbolic_st.exact.form import LinearForm, Scalar

_POINTS_TRIED = 8  # To show that a value with symbols is not zero.
_BINARY_EXPONENT = 2**22  # Of a number that is enclosed in an interval.
Point = Mapping[sympy.Symbol, sympy.Rational]

_FUNCTIONS = {
    sympy.log: "log",
    sympy.exp: "exp",
    sympy.sin: "sin",
    sympy.cos: "cos",
    sympy.tan: "tan",
    sympy.gamma: "gamma",
}
_PRECISIONS = (64, 512, 4096)


class _NoEnclosure(Exception):
    """The expression is not real and finite here, or holds a function that has no interval version."""


def enclose(expression: sympy.Expr, bits: int, point: Point | None = None) -> tuple[Fraction, Fraction] | None:
    """Bounds on the value at a point, or None where none can be given."""
    context = MPIntervalContext()
    context.prec = bits
    try:
        low, high = _interval(expression, context, point or {})._mpi_
    except (_NoEnclosure, ComplexResult):
        return None
    return Fraction(*map(int, to_rational(low))), Fraction(*map(int, to_rational(high)))


def nonzero_at(form: LinearForm) -> Point | None:
    """Values of the symbols at which the form is certainly not zero, or None if none were found."""
    expression = form.expression()
    for point in _points(sorted(form.symbols, key=sympy.default_sort_key)):
        for bits in _PRECISIONS:
            bounds = enclose(expression, bits, point)
            if bounds is not None and (bounds[0] > 0 or bounds[1] < 0):
                return point
    return None


def size_of(constant: LinearForm) -> Scalar:
    """The absolute value of a rational, or a close upper bound on that of another constant."""
    if (number := constant.rational) is not None:
        return -number if number < 0 else number
    if constant.symbols or (bounds := enclose(constant.expression(), _PRECISIONS[1])) is None:
        raise InputError("This needs a game whose values are numbers.")
    return max(-bounds[0], bounds[1])


def is_positive(constant: sympy.Expr) -> bool:
    """Whether an enclosure shows that the constant is above zero."""
    return any(bounds is not None and bounds[0] > 0 for bounds in (enclose(constant, bits) for bits in _PRECISIONS))


def _points(symbols: list[sympy.Symbol]) -> Iterator[Point]:
    """A few whole-number points, small ones first, that respect the symbols' assumptions."""
    chance = random.Random(0)
    for attempt in range(_POINTS_TRIED if symbols else 1):
        reach = 3 ** (attempt + 1)
        lowest = 1 if attempt % 2 == 0 else -reach
        point = {symbol: sympy.Integer(chance.randint(lowest, reach)) for symbol in symbols}
        if not any(sympy.failing_assumptions(value, **symbol.assumptions0) for symbol, value in point.items()):
            yield point


def _interval(expression: sympy.Expr, context: Any, point: Point) -> Any:
    expression = point.get(expression, expression)
    parts = [_interval(part, context, point) for part in expression.args if isinstance(part, sympy.Expr)]
    if expression.is_Rational:
        result = context.mpf(int(expression.p)) / context.mpf(int(expression.q))
    elif expression in (sympy.pi, sympy.E):
        result = +context.pi if expression == sympy.pi else +context.e
    elif expression.is_Add:
        result = context.fsum(parts)
    elif expression.is_Mul:
        result = context.fprod(parts)
    elif expression.is_Pow and expression.exp.is_Integer:
        result = parts[0] ** int(expression.exp)
    elif expression.is_Pow:
        result = _apply("exp", parts[1] * _apply("log", parts[0], context), context)
    elif expression.func in _FUNCTIONS:
        result = _apply(_FUNCTIONS[expression.func], parts[0], context)
    elif expression.func is sympy.Abs:
        result = abs(parts[0])
    else:
        raise _NoEnclosure
    for _, mantissa, exponent, _ in result._mpi_:
        if (exponent and not mantissa) or abs(exponent) > _BINARY_EXPONENT:  # Infinite, or as good as.
            raise _NoEnclosure
    return result


def _apply(name: str, argument: Any, context: Any) -> Any:
    if name in ("log", "gamma") and not argument.a > 0:
        raise _NoEnclosure
    if name != "log" and not abs(argument).b < _BINARY_EXPONENT:
        raise _NoEnclosure
    return getattr(context, name)(argument)
