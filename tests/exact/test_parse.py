import re
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, log, sqrt

from symbolic_st import InputError, LimitError
from symbolic_st.exact.convert import export, to_form
from symbolic_st.exact.parse import parse
from symbolic_st.exact.text import exact_text
from tests.support import symbolic

a, b = sympy.symbols("a b")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1", Rational(1, 10)),
        (" -1/3 ", Rational(-1, 3)),
        ("−2.50e-1", Rational(-1, 4)),
        (".5+5.", Rational(11, 2)),
        ("a + 2*b^2", a + 2 * b**2),
        ("-a^2", -(a**2)),
        ("2^3^2", 512),
        ("2**-2", Rational(1, 4)),
        ("1/2/4 - 1 - 1", Rational(-15, 8)),
        ("a - -b", a + b),
        ("(a+b)^3", sympy.expand((a + b) ** 3)),
        ("(a^2 - b^2)/(a - b)", a + b),
        ("1/(-2*a - 2*b)", -1 / (2 * a + 2 * b)),
        ("1/(1/(a+b))", a + b),
        ("log(12/5)", 2 * log(2) + log(3) - log(5)),
        ("ln(1) + 0^2 + a^0 + sqrt(0)", 1),
        ("sqrt(8)*sqrt(3)", 2 * sqrt(6)),
        ("8^(4/3)", 16),
        ("sqrt(a+b)^2", a + b),
        ("exp(log(2))", 2),
        ("E*I*N*lambda*pi", sympy.Mul(*sympy.symbols("E I N lambda pi"))),
        ("年齢 × 2", 2 * sympy.Symbol("年齢")),
    ],
)
def test_text_is_read_as_written(text, expected):
    assert export(parse(text)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2", "found '2' at character 3"),
        ("2a", "found 'a'"),
        ("(a", "expected ), found the end"),
        ("50%", "found '%'"),
        ("", "no number"),
        ("N/A", "no number"),
        ("TRUE", "no number"),
        ("NaN", "not finite"),
        ("-inf", "not finite"),
        ("1/0", "division by zero"),
        ("0^-1", "division by zero"),
        ("1/(log(4) - 2*log(2))", "division by zero"),
        ("1/(a/(a+b) + b/(a+b) - 1)", "cannot be shown to differ from zero"),
        ("1/(sqrt(3+2*sqrt(2)) - 1 - sqrt(2))", "cannot be shown to differ from zero"),
        ("log(0)", "must be positive"),
        ("sqrt(1 - sqrt(2))", "must be positive"),
        ("(-2)^a", "must be positive"),
        ("__import__('os')", "not one of the functions"),
        ("a.b", "found '.'"),
    ],
)
def test_bad_text_names_its_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9",
        "1e999999999",
        "1e-" + "9" * 5000,
        "(a+b+c+d)^500",
        "((a^999)^999)^999",
        "(sqrt(99999989)^9999)^9999",
        "exp(99999999*log(9))",
        "exp(exp(exp(exp(9))))",
        "(" * 100_000 + "1" + ")" * 100_000,
        "2^" * 100 + "2",
        "*".join(["9^99999"] * 50),
        "*".join(f"(a{i}+b{i})" for i in range(40)),
        "sqrt(" + "7" * 5000 + ")",
        "1" * 2_000_000,
    ],
    ids=lambda text: text[:20],
)
def test_text_that_would_explode_is_refused(text):
    with pytest.raises(InputError) as caught:
        parse(text)
    assert isinstance(caught.value, LimitError) or "too large" in str(caught.value)


def test_ten_thousand_digits_go_both_ways():
    number = Fraction(7**12000, 3**20001)
    value = export(to_form(number)) * a + 1
    assert parse(exact_text(value)) == to_form(value)


@given(st.lists(symbolic, min_size=1, max_size=4))
def test_printed_values_read_back(values):
    value = export(to_form(sympy.Add(*values)))
    assert export(parse(exact_text(value))) == value


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"ab()+-*/^ .e0129", "log(", "sqrt(", "exp(", "**"]), max_size=12).map("".join))
def test_any_text_gives_a_value_or_an_input_error(text):
    try:
        form = parse(text)
    except InputError as error:
        assert str(error).startswith("cannot read the value")
    else:
        assert all(form.coefficients.values())
