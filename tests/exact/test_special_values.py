"""The rationals of other libraries, and the gamma function and its relatives."""

from fractions import Fraction

import pytest
import sympy
from sympy import Rational, beta, binomial, factorial, gamma
from sympy.external.pythonmpq import PythonMPQ

import symbolic_st as sst
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.zero import is_zero

a, b = sympy.symbols("a b")


@pytest.mark.parametrize("rational", [sympy.QQ, PythonMPQ])  # CI also runs this where QQ is FLINT's.
def test_the_rationals_of_sympys_domains(rational):
    game = sst.games.from_vector([sympy.ZZ(0), rational(1, 3), rational(-(10**30), 7), sympy.ZZ(2)], "binary")
    assert (game[1], game[2], game[1, 2]) == (Fraction(1, 3), Fraction(-(10**30), 7), 2)
    assert sst.prove(lambda F: (F[1] * rational(1, 3), F[1] / 3), 1).verdict == "proved"


def test_a_quotient_of_polynomials_is_no_number():
    with pytest.raises(sst.InputError, match="is not a value"):
        to_form(sympy.QQ.frac_field(a)(1 / a))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (beta(2, 3), Rational(1, 12)),
        (beta(Rational(1, 2), Rational(3, 2)), sympy.pi / 2),
        (gamma(Rational(7, 3)) / gamma(Rational(1, 3)), Rational(4, 9)),
        (beta(a + 1, b + 1) / beta(a, b), a * b / ((a + b) * (a + b + 1))),
        (binomial(a, 2), a * (a - 1) / 2),
        (binomial(a + 2, a), (a + 1) * (a + 2) / 2),
        (binomial(Rational(1, 2), 3), Rational(1, 16)),
        (factorial(a + 1) / factorial(a), a + 1),
        (1 / gamma(a + 1), 1 / (a * gamma(a))),
    ],
    ids=str,
)
def test_gamma_and_its_relatives_cancel(value, expected):
    assert is_zero(to_form(value) - to_form(expected)) is True
    assert is_zero(to_form(value) - to_form(2 * expected)) is False


@pytest.mark.parametrize(("value", "message"), [(beta(0, 3), "not finite"), (gamma(a + 10**9), "argument of gamma")])
def test_poles_and_huge_arguments_are_refused(value, message):
    with pytest.raises(sst.InputError, match=message):
        to_form(value)


def beta_shapley(a, b):
    return sst.indices.from_derivative_weights(
        lambda n, s, t: beta(t + b, n - s - t + a) / beta(a, b), "Beta", baseline=True
    )


@pytest.mark.parametrize(("first", "is_shapley"), [(1, True), (4, False), (Rational(1, 2), False)])
def test_beta_shapley(first, is_shapley):
    table = sst.axioms(3, 1, beta_shapley(first, 1))
    assert table["Beta", "dummy"].verdict == "proved"
    assert table["Beta", "equals SV"].verdict == ("proved" if is_shapley else "refuted")


def test_beta_shapley_with_parameters():
    dummy, efficiency = sst.verify(sst.games.generic(3), 1, index=beta_shapley(a, b), claim=["dummy", "efficiency"])
    assert (dummy.verdict, efficiency.verdict) == ("proved", "refuted")
    assert [efficiency.condition.subs({a: x, b: x}) for x in (1, 2)] == [sympy.true, sympy.false]
