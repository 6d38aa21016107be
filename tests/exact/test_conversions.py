"""Values on their way in and out, where a slip would give another number rather than an error."""

from fractions import Fraction

import numpy as np
import pytest
import sympy

from symbolic_st.errors import InputError, LimitError
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.parse import parse
from symbolic_st.exact.polynomials import UnitIntegral, differentiated
from symbolic_st.exact.text import decimal_text

a, b = sympy.symbols("a b")


@pytest.mark.parametrize(
    ("text", "value"),
    [("+a", a), ("-+-a", a), ("2 * +3", 6), ("2^a", 2**a), ("a^b", a**b), ("exp(a)", sympy.exp(a))],
)
def test_signs_and_symbolic_exponents(text, value):
    assert parse(text).expression() == value


@pytest.mark.parametrize("text", ["a + ?", "2 * )", "a +"])
def test_a_stray_character_is_not_a_symbol(text):
    with pytest.raises(InputError, match="expected a number, a name"):
        parse(text)


@pytest.mark.parametrize(
    "value",
    [
        np.array([1, 2]),
        sympy.I,
        sympy.asin(2),
        -sympy.oo,
        sympy.Max(a, b) - sympy.oo,
        sympy.Integral(a, (a, 0, b)),
        sympy.Symbol("A", commutative=False),
        sympy.Function("f", commutative=False)(a),
    ],
    ids=str,
)
def test_what_is_not_one_real_number_is_refused(value):
    with pytest.raises(InputError):
        to_form(value)


def test_a_sympy_float_read_as_decimal_keeps_the_digits_that_it_has():
    assert to_form(sympy.Float(0.1 + 0.2), "decimal").rational == Fraction("0.30000000000000004")
    long = "0.1000000000000000055511151231257827021181583404541015625"
    assert to_form(sympy.Float(long), "decimal").rational == Fraction(long)


@pytest.mark.parametrize("text", ["1e400000", "1e-400000"])
def test_a_sympy_float_with_a_huge_exponent_is_refused(text):
    with pytest.raises(LimitError):
        to_form(sympy.Float(text, 15))


def test_digits_are_given_only_once_they_are_settled():
    hidden_zero = sympy.sqrt(3 + 2 * sympy.sqrt(2)) - 1 - sympy.sqrt(2)
    assert decimal_text(hidden_zero + sympy.Rational(1, 3 * 10**60), 3) == "3.33e-61"
    assert decimal_text(hidden_zero, 3) is None
    assert decimal_text(sympy.erf(sympy.Rational(1, 3)), 3) is None


def test_polynomials_at_the_ends_of_their_range():
    assert [differentiated(polynomial) for polynomial in [(5,), (5, 3, 2)]] == [(0,), (3, 4)]
    integrate = UnitIntegral(2)
    assert Fraction(integrate((1, 1, 1)), integrate.denominator) == Fraction(11, 6)
    with pytest.raises(ValueError, match="degree"):
        integrate((1, 1, 1), shift=1)
