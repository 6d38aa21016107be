"""Putting exact values in for parameters, and telling whether an expression has a real value there."""

from collections.abc import Mapping
from functools import reduce

import sympy

from symbolic_st.exact import algebra
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import ONE, ZERO, Form, total
from symbolic_st.exact.intervals import enclose, is_positive
from symbolic_st.exact.zero import is_zero


class NotDefined(Exception):
    """It certainly has no real value at this point."""


class NotShown(Exception):
    """Exact algebra does not tell."""


def vanishes(form: Form) -> bool:
    if (answer := is_zero(form)) is None:
        raise NotShown
    return answer


def is_above_zero(constant: Form) -> bool:
    if is_positive(constant.expression()):
        return True
    if is_positive(-constant.expression()) or vanishes(constant):
        return False
    raise NotShown


def put_in(expression: sympy.Expr, point: Mapping[sympy.Expr, Form]) -> Form:
    """The point gives values to parameters, and may give them to other parts. Parameters that it leaves out stay."""
    if expression in point:
        return point[expression]
    if expression.free_symbols.isdisjoint(point):
        return algebra.from_expression(expression)
    for gamma in expression.atoms(sympy.gamma):
        argument = put_in(gamma.args[0], point)
        if argument.symbols or enclose(sympy.gamma(argument.expression(), evaluate=False), 64) is None:
            raise NotShown  # Another factor may cancel a pole of Γ.
    parts = [put_in(part, point) for part in expression.args if isinstance(part, sympy.Expr)]
    if expression.is_Add:
        return total(parts)
    if expression.is_Mul:
        return reduce(algebra.multiply, parts)
    if expression.is_Pow:
        return _power(*parts)
    if len(expression.args) != 1 or len(parts) != 1 or parts[0].symbols:
        raise NotShown
    return _function(expression.func, parts[0])


def _power(base: Form, exponent: Form) -> Form:
    number = exponent.rational
    if number is not None and number.denominator == 1:
        if number < 0 and vanishes(base):
            raise NotDefined
        return algebra.power(base, exponent)
    if base.symbols or exponent.symbols:
        raise NotShown
    if is_above_zero(base):
        return ONE if base == ONE else algebra.power(base, exponent)
    if number is None:
        raise NotShown
    if number > 0 and vanishes(base):
        return ZERO
    raise NotDefined


def _function(function: type, argument: Form) -> Form:
    if function is sympy.exp:
        return algebra.exponential(argument)
    if function is sympy.log:
        if not is_above_zero(argument):
            raise NotDefined
        return algebra.logarithm(argument)
    if enclose(function(argument.expression(), evaluate=False), 64) is None:
        raise NotShown
    return to_form(function(argument.expression(), evaluate=function is not sympy.gamma))
