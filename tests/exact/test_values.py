from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, log, sqrt

from symbolic_st import InputError
from symbolic_st.exact.convert import export, to_form
from symbolic_st.exact.intervals import enclose, nonzero_at
from symbolic_st.exact.layers import Functional, array_layers
from symbolic_st.exact.parse import parse
from symbolic_st.exact.text import decimal_text
from symbolic_st.exact.zero import is_zero

a, b = sympy.symbols("a b")


@pytest.mark.parametrize(
    ("value", "binary", "decimal"),
    [
        (0.1, Rational(3602879701896397, 2**55), Rational(1, 10)),
        (0.1 + 0.2, Rational(1351079888211149, 2**52), Rational(30000000000000004, 10**17)),
        (np.float32(0.1), Rational(13421773, 2**27), Rational(1, 10)),
        (sympy.Float(0.1) * a, Rational(3602879701896397, 2**55) * a, a / 10),
        (Decimal("0.1"), Rational(1, 10), Rational(1, 10)),
        (np.int8(-3), -3, -3),
        (True, 1, 1),
    ],
)
def test_no_float_is_rounded(value, binary, decimal):
    assert export(to_form(value)) == binary
    assert export(to_form(value, "decimal")) == decimal


@pytest.mark.parametrize(
    "value",
    [float("nan"), float("inf"), 1j, None, [1], sympy.I, sympy.oo, sympy.nan, sqrt(-2), a > 1, sympy.eye(2), b"1"],
    ids=repr,
)
def test_what_is_not_a_real_value_is_refused(value):
    with pytest.raises(InputError):
        to_form(value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("log(4) - 2*log(2)", True),
        ("a/(a+b) + b/(a+b) - 1", True),
        ("1/(a+1) - 1/(a+2) - 1/(a^2+3*a+2)", True),
        ("1/(a+1)^2 - 1/(a^2+2*a+1)", True),
        ("1/(1+sqrt(2)) - sqrt(2) + 1", True),
        ("1/(1+1/(1+a)) - (1+a)/(2+a)", True),
        ("a - b", False),
        ("1/(a+1) - 1/(a+2)", False),
        ("1/(a+1) - 1/(a+1+1e-3000)", False),
        ("sqrt(2) - 1.4142135623730950488016887242096980785696718753769", False),
        ("a*log(2) - a*log(3)", False),
        ("sqrt(a^2) - a", False),
        ("sqrt(3+2*sqrt(2)) - 1 - sqrt(2)", None),
        ("log(a*b) - log(a) - log(b)", None),
    ],
)
def test_zero_is_decided_or_left_open(text, expected):
    assert is_zero(parse(text)) is expected


def test_a_witness_point_respects_assumptions():
    p = sympy.Symbol("p", positive=True)
    assert nonzero_at(to_form(sympy.Abs(p + 1, evaluate=False) - p - 1)) is None


@pytest.mark.parametrize(
    "value",
    [log(3) - sqrt(2), sympy.pi * sympy.E, sympy.exp(Rational(-7, 3)), sympy.tan(2) * sympy.cos(1) / sympy.sin(3)],
)
def test_enclosures_hold_the_value_and_are_tight(value):
    low, high = enclose(value, 64)
    assert low < Fraction(str(value.evalf(60))) < high < low + Fraction(1, 2**55)


def test_decimals_are_correctly_rounded():
    with mpmath.workdps(60):
        assert decimal_text(log(3) + sqrt(2), 40) == mpmath.nstr(mpmath.log(3) + mpmath.sqrt(2), 40)
    assert decimal_text(Rational(2, 3), 3) == "0.667"
    assert decimal_text(a, 3) is None


@given(
    st.one_of(
        st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=4, max_size=4).map(np.array),
        st.lists(st.integers(-(2**63), 2**63 - 1), min_size=4, max_size=4).map(np.array),
        st.lists(st.integers(0, 2**64 - 1), min_size=4, max_size=4).map(lambda x: np.array(x, dtype=np.uint64)),
    )
)
def test_limbs_add_up_to_the_array_and_cannot_overflow(values):
    layers = list(array_layers(values))
    for position, value in enumerate(values.tolist()):
        assert sum(unit.rational * int(limb[position]) for unit, limb in layers) == Fraction(value)
    assert all(sum(abs(int(entry)) for entry in limb) < 2**63 for _, limb in layers)


def test_functionals_leave_int64_before_they_overflow():
    large = Functional.of({0: 2**62, 1: -(2**62)}, 1)
    assert (large + large)[0] == 2**63
    assert (large * 4)[1] == -(2**64)
    assert (large - Functional.of({0: Fraction(1, 3)}, 1))[0] == 2**62 - Fraction(1, 3)
    assert Functional.of({0: 2**62, 1: 2**62}, 1).on_unanimity_games()[0] == 2**63


def test_sympy_values_keep_their_meaning():
    assert export(to_form(log(8, 2, evaluate=False))) == 3
    assert export(to_form(sqrt(a) / sqrt(b))).subs({a: -4, b: -1}) == 2
    assert is_zero(to_form(1 / sqrt(a)) - parse("1/sqrt(a)")) is True
    assert export(to_form(sympy.Float("1.5e-400", 15), "decimal")) == Rational(15, 10**401)


def test_logistic_values_are_exported_as_they_stand():
    value = 1 / (1 + sympy.exp(Rational(-7312, 10**4))) + 1 / (1 + sympy.exp(Rational(-12047, 10**4)))
    assert export(to_form(value)) == value


@pytest.mark.parametrize("value", [np.ma.masked, np.timedelta64(5, "s"), sqrt(sympy.Symbol("m", negative=True) - 1)])
def test_values_that_only_look_like_numbers(value):
    with pytest.raises(InputError):
        to_form(value)
