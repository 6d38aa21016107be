"""An enclosure is the only evidence that a value with atoms is not zero, so it must hold the value or be withheld."""

from fractions import Fraction

import pytest
import sympy
from sympy import E, Rational, cos, exp, log, pi, sin, sqrt, tan

from symbolic_st.errors import InputError
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.intervals import enclose, is_positive, nonzero_at, size_of
from symbolic_st.exact.parse import parse
from symbolic_st.exact.zero import is_zero

a = sympy.Symbol("a")
HIDDEN_ZERO = sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2)


@pytest.mark.parametrize(
    "value",
    [pi, E, pi - E, log(Rational(1, 3)), sqrt(log(2)), 2**pi, exp(-3), sin(2), cos(2), tan(2), (1 - pi) ** -3],
    ids=str,
)
def test_an_enclosure_is_tight_around_the_value(value):
    low, high = enclose(value, 64)
    assert low <= Fraction(str(value.evalf(60))) <= high < low + Fraction(1, 10**15)


def test_an_absolute_value_is_enclosed_on_both_sides_of_zero():
    assert [enclose(abs(a), 64, {a: sympy.Integer(x)}) for x in (-3, 2)] == [(3, 3), (2, 2)]


@pytest.mark.parametrize(
    ("value", "at"),
    [
        (sympy.erf(a), 4),
        (sympy.gamma(a), 0),
        (sympy.floor(a), 4),
        (a + sympy.Symbol("b"), 1),
        (1 / a, 0),
        (log(a), 0),
        (sqrt(a), -1),
    ],
    ids=str,
)
def test_there_is_no_enclosure_of_what_is_unknown_infinite_or_complex(value, at):
    assert enclose(value, 64, {a: sympy.Integer(at)}) is None


@pytest.mark.parametrize("sign", [1, -1])
def test_there_is_no_enclosure_of_a_function_of_a_huge_argument(sign):
    assert enclose(sin(a), 64, {a: sympy.Integer(sign * 2**23)}) is None


@pytest.mark.parametrize("zero", [sympy.floor(a) - a, sin(a) ** 2 + cos(a) ** 2 - 1, sin(pi * a), HIDDEN_ZERO], ids=str)
def test_what_vanishes_at_every_whole_number_gets_no_answer(zero):
    assert nonzero_at(to_form(zero)) is None
    assert is_zero(to_form(zero)) is None


def test_only_what_is_certainly_above_zero_is_positive():
    tiny = Rational(1, 10**60)
    values = (HIDDEN_ZERO + tiny, HIDDEN_ZERO, HIDDEN_ZERO - tiny, 1 / HIDDEN_ZERO, sympy.erf(Rational(1, 3)))
    assert [is_positive(value) for value in values] == [True, False, False, False, False]


@pytest.mark.parametrize("sign", [1, -1])
def test_the_size_of_a_constant_is_never_understated(sign):
    assert 2 < size_of(parse("sqrt(2)") * sign) ** 2 < 2 + Fraction(1, 10**100)


@pytest.mark.parametrize("value", [a, sympy.erf(Rational(1, 3))], ids=str)
def test_a_value_without_an_enclosure_has_no_size(value):
    with pytest.raises(InputError, match="numbers"):
        size_of(to_form(value))


@pytest.mark.parametrize(
    "zero", ["a/(a+b)^2 + b/(a+b)^2 - 1/(a+b)", "a^2/(a+b) - b^2/(a+b) - a + b", "1/(a-1) - 1/(a+1) - 2/(a^2-1)"]
)
def test_denominators_of_different_depths_are_cleared(zero):
    assert is_zero(parse(zero)) is True
    assert is_zero(parse(f"{zero} + 1/(a+b)^3")) is False


def test_powers_that_are_not_whole_are_not_taken_to_be_independent():
    assert is_zero(to_form(a**HIDDEN_ZERO - 1)) is None


@pytest.mark.parametrize("value", [-log(3), log(a) + 1, log(-a) + 1, abs(a) - a], ids=str)
def test_a_value_is_shown_not_to_be_zero_on_either_side(value):
    assert is_zero(to_form(value)) is False


def test_a_root_times_itself_is_multiplied_out():
    assert parse("c*sqrt(a+b)*sqrt(a+b)") == parse("a*c + b*c")
