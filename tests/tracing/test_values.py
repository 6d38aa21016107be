"""Whatever could make a run on traced values differ from a run on some game must end the trace."""

import contextlib
import math
import operator
import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy

from symbolic_st.errors import InputError
from symbolic_st.exact.convert import meant_exactly
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.observer import Unknown, Untraceable
from symbolic_st.tracing.values import ValueTrace

UNKNOWN = Unknown("v")


def traced(function):
    """What the function makes of a value of a game."""
    trace = ValueTrace()
    return trace.run(lambda: trace.exactly(function(trace.hand_out(LinearForm({UNKNOWN: 1}), None)))).expression()


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda v: v ** Fraction(1, 2), "not defined in every game"),
        (lambda v: v ** sympy.Symbol("c"), "not defined in every game"),
        (lambda v: 2**v, "not defined in every game"),
        (lambda v: v**-2, "divides by a value"),
        (lambda v: 3 / v, "divides by a value"),
        (bool, "branches on a value"),
        (hash, "hashes a value"),
        (float, "turns a value into a float"),
        (math.sqrt, "turns a value into a float"),
        (int, "turns a value into an int"),
        (round, "rounds a value"),
        (str, "turns a value into text"),
        (lambda v: f"{v}", "turns a value into text"),
        (pickle.dumps, "serialises a value"),
        (lambda v: v % 2, "with remainder"),
        (lambda v: v.is_positive, "reads the attribute is_positive"),
        (lambda v: isinstance(v, int), "asks for the type"),
        (sympy.floor, "a value"),
    ],
)
def test_what_is_not_on_the_list_is_named_even_if_its_error_is_caught(function, reason):
    def swallowing(value):
        with contextlib.suppress(BaseException):
            function(value)
        return 0

    for each in (function, swallowing):
        with pytest.raises(Untraceable, match=reason):
            traced(each)


@pytest.mark.parametrize(
    "number", [2, Fraction(2, 3), sympy.Rational(2, 3), np.int64(2), 0.5, np.float32(0.5)], ids=repr
)
@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul])
def test_arithmetic_with_each_kind_of_number_on_either_side(operation, number):
    exact = meant_exactly(number).expression()
    assert traced(lambda v: operation(v, number)) == operation(UNKNOWN, exact)
    assert traced(lambda v: operation(number, v)) == operation(exact, UNKNOWN)


@pytest.mark.parametrize("exponent", [0, 1, 3])
def test_whole_powers(exponent):
    assert traced(lambda v: v**exponent) == UNKNOWN**exponent


@pytest.mark.parametrize(
    "arithmetic", [lambda v: 2 * v, lambda v: 1 - v, lambda v: v * sympy.Integer(2), lambda v: v, lambda v: 0]
)
def test_later_arithmetic_does_not_excuse_a_question(arithmetic):
    with pytest.raises(Untraceable, match="asks for the type"):
        traced(lambda v: arithmetic(v) if not isinstance(v, int) else 0)


def test_a_value_that_is_kept_cannot_be_used_later():
    kept = []
    traced(lambda v: kept.append(v) or 0)
    with pytest.raises(Untraceable, match="outside the call"):
        kept[0] + 1


@pytest.mark.parametrize("number", [0.0, -0.375, 1e15, -(2.0**53), (2**24 - 1) / 2])
def test_a_short_float_is_taken_exactly(number):
    assert meant_exactly(number) == LinearForm.of(Fraction(number))


@pytest.mark.parametrize("number", [1 / 3, -1 / 3, 2.0**53 + 2, -1e23, (2**24 + 1) / 2, sympy.Symbol("c") * -0.1])
def test_a_float_that_may_have_been_rounded_is_refused(number):
    with pytest.raises(InputError, match="has been rounded"):
        meant_exactly(number)
