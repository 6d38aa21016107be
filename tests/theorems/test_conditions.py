"""A condition on parameters is exactly the set of values at which a claim holds."""

import random

import pytest
import sympy
from sympy import Eq, Ne, Rational, exp, false, gamma, log, sqrt

import symbolic_st as sst
from symbolic_st.exact.convert import to_form
from symbolic_st.theorems.axioms.conditions import vanishing
from symbolic_st.theorems.solving import Ideal

p, q, r = sympy.symbols("p q r")
positive, whole = sympy.Symbol("c", positive=True), sympy.Symbol("m", integer=True)


def solved(residuals, values=()):
    return vanishing(map(to_form, residuals), map(to_form, values))


@pytest.mark.parametrize(
    ("residuals", "values", "expected"),
    [
        ([2 - 2**q, 3 - 2 * 2**q], [], false),
        ([2**q - 2], [], Eq(q, 1)),
        ([2**q + 2], [], false),
        ([2**q - 3], [], Eq(q, log(3) / log(2))),
        ([4**q - 2], [], Eq(q, Rational(1, 2))),
        ([Rational(1, 2) ** q - 4], [], Eq(q, -2)),
        ([2 ** (q / 2 + 1) - 8], [], Eq(q, 4)),
        ([4**q - 3 * 2**q + 2], [], Eq(q, 0) | Eq(q, 1)),
        ([4**q - 3 * 2**q + 2], [1 / q], Eq(q, 1)),
        ([2**-q - Rational(1, 2), 3**-q - Rational(1, 3)], [], Eq(q, 1)),
        ([2**q - 2, 3**q - 9], [], false),
        ([2**q - q - 1], [], Eq(2**q - q - 1, 0)),
        ([q * (2**q - 2)], [], Eq(q * (2**q - 2), 0)),
        ([exp(q) - 2], [], Eq(q, log(2))),
        ([log(q) - 1], [], Eq(q, sympy.E)),
        ([sqrt(q) - 2], [], Eq(q, 4)),
        ([sqrt(q) + 2], [], false),
        ([q - sqrt(2)], [], Eq(q, sqrt(2))),
        ([q**2 - 1], [log(q)], Eq(q, 1)),
        ([q**2 - 1], [sqrt(q)], Eq(q, 1)),
        ([q**2 - 3 * q + 2, gamma(q + 1) - 2], [], Eq(q, 2)),
        ([q], [gamma(q + 1), 1 / gamma(q + 1)], Eq(q, 0)),
        ([q**2 - q], [1 / (1 + 1 / q)], Eq(q, 1)),
        ([2**positive - 1], [], false),
        ([2 * whole**2 - 3 * whole + 1], [], Eq(whole, 1)),
        ([q**5 - q - 1], [], Eq(q, sympy.CRootOf(q**5 - q - 1, 0))),
        ([p**2 - 2, p + q], [], Eq(p, sqrt(2)) & Eq(q, -sqrt(2)) | Eq(p, -sqrt(2)) & Eq(q, sqrt(2))),
        ([p**2 + 1, p - q * r], [], false),
        ([(p - 1) ** 2 + (p - q) ** 2], [], Eq(p, 1) & Eq(q, 1)),
        ([p**2 + q**2 + 1], [], false),
        ([p**2 + q**2 - 1], [], Eq(p**2 + q**2 - 1, 0)),
        ([p * (p - 1), p * (q - 2)], [1 / p], Eq(p, 1) & Eq(q, 2)),
        ([p - 1], [1 / (p + q)], Eq(p, 1) & Ne(q + 1, 0)),
    ],
    ids=str,
)
def test_solutions(residuals, values, expected):
    assert solved(residuals, values) == expected


def test_no_solution_is_lost_where_a_pole_of_gamma_cancels():
    assert solved([q, gamma(q + 1) - 1]) == Eq(q, 0) & Eq(q * gamma(q) - 1, 0)


@pytest.mark.parametrize("seed", range(8))
def test_the_basis_is_that_of_sympy(seed):
    chance = random.Random(seed)
    equations = [sum(chance.randint(-2, 2) * m for m in (1, p, q, p * q, q * r, r**2)) for _ in range(2 + seed % 2)]
    ideal = Ideal([p, q, r])
    ideal.add(map(ideal.polynomial, equations))
    expected = sympy.groebner(equations, p, q, r, order="grevlex", domain=sympy.QQ)
    assert {each.as_expr() for each in ideal.basis} == set(expected.exprs)


def test_what_takes_too_much_work_is_left_as_it_stands(monkeypatch):
    assert solved([q**1000 - q - 1]) == Eq(q**1000 - q - 1, 0)
    assert solved([q - 10**30], [2**q]) == Eq(q - 10**30, 0)
    monkeypatch.setattr("symbolic_st.theorems.solving._SOLVING_STEPS", 5)
    assert solved([p + q - 2, p - q]) == Eq(p + q - 2, 0) & Eq(p - q, 0)


@pytest.mark.slow
@pytest.mark.parametrize("n", [3, 5])
def test_beta_shapley_is_efficient_only_if_it_is_the_shapley_value(n):
    weights = lambda n, s, t: sympy.beta(t + q, n - s - t + p) / sympy.beta(p, q)  # noqa: E731
    index = sst.indices.from_derivative_weights(weights, "Beta", baseline=True)
    (check,) = sst.verify(sst.games.generic(n), 1, index=index, claim="efficiency")
    assert check.condition == Eq(p, 1) & Eq(q, 1)


@pytest.mark.parametrize(
    ("claim", "given", "expected"),
    [
        (lambda F: (2**q * F[1], 2 * F[1]), None, Eq(q, 1)),
        (lambda F: ((F[1] + q * F[2]) ** 2, F[1] ** 2 + p * F[1] * F[2] + F[2] ** 2), None,
         Eq(p, 2) & Eq(q, 1) | Eq(p, -2) & Eq(q, -1)),
        (lambda F: [(q * F[1], F[1]), (F[1], F[2])], None, false),
        (lambda F: (q * F[1] + F[2] / q, F[2] / q), None, false),
        (lambda F: (q * F[1, 2] + p * F[()], 1), None, false),
        (lambda F: (q * F[1, 2] + p * F[()], 1), "capacity", Eq(q, 1)),
        (lambda F: (p * F[1], q * F[2]), lambda F: (F[1], 977 * F[2]), Eq(977 * p - q, 0)),
        (lambda F: (q * F[1], F[2]), lambda F: [F[1] >= 2 * F[2], F[1] <= 2 * F[2]], Eq(q, Rational(1, 2))),
        (lambda F, G: (q * F[1], G[1]), lambda F, G: (F[1], -G[1]), Eq(q, -1)),
        (lambda F: (q * abs(F[1]), F[1]), None, None),
        (lambda F: (q * F[1], F[1]), lambda F: F[1] ** 2 >= 1, None),
        (lambda F: [(q * F[1], F[1]), F[2] >= 0], None, None),
        (lambda F: (F[1], F[2]), None, None),
    ],
)  # fmt: skip
def test_the_condition_of_a_claim(claim, given, expected):
    (check,) = sst.prove(claim, 2, given=given)
    assert (check.verdict, check.condition) == ("refuted", expected)


def test_the_condition_of_a_claim_is_printed():
    assert "sides are defined, it holds exactly if q = 1." in str(sst.prove(lambda F: (q * F[1], F[1]), 1))
