"""A weight's formula in r is the weight for every large r, or else it is refused. Each refusal is tested alone."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy import Rational, binomial, factorial

import symbolic_st as sst
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.observer import Untraceable
from symbolic_st.exact.zero import equal
from symbolic_st.indices import from_function, from_moebius_weights
from symbolic_st.indices.index import WeightedIndex
from symbolic_st.theorems.axioms.every_n import deciding
from symbolic_st.theorems.axioms.every_n.weights import FollowedWeights

A = sympy.Symbol("a")


def formula_of(weight):
    """Of a single player, with the r from which it holds."""
    formulas, threshold = FollowedWeights(from_moebius_weights(weight, baseline=True), 1).large
    return formulas[1], threshold


def efficiency(weight, order=1, baseline=True):
    return sst.verify("all", order, index=from_moebius_weights(weight, baseline=baseline), claim="efficiency").checks[0]


def by_closure(choose):
    return lambda r: choose(r, 2)


def with_keyword_default(r):
    def scaled(value, *, factor=3):
        return math.comb(value, 2) * factor

    return scaled(r)


FOLLOWED = {
    "a negative power": lambda r: (r + 1) ** -2 + (r + 1) ** 0,
    "the size of a negative number": lambda r: abs(20 - r),
    "the size of a positive number": lambda r: abs(r - 20),
    "a comparison that ends false": lambda r: 5 if r <= 20 else 7,
    "a comparison that ends true": lambda r: 5 if 20 - r < 0 else 7,
    "a comparison of equal sides": lambda r: 5 if r + 1 == 1 + r else 7,
    "a comparison that is Python's": lambda r: int(int(r) > 20) + 1,
    "a comparison of factorials": lambda r: 5 if factorial(r + 1) > 30 * factorial(r) else 7,
    "a divisor with a root": lambda r: 1 / (r - 20),
    "a divisor with a parameter": lambda r: r / (r - r + A),
    "a divisor that is zero at a large r": lambda r: 1 / (2**r - 2**20),
    "a divisor that alternates": lambda r: 1 / ((-2) ** r + 64),
    "zero before a factorial": lambda r: (0 * r + factorial(r + 1)) / factorial(r),
    "zero after a factorial": lambda r: (factorial(r + 1) + 0 * r) / factorial(r),
    "zero times a factorial": lambda r: 0 * factorial(r),
    "a smaller factorial": lambda r: factorial(r - 3) / factorial(r + 2),
    "the factorial of a constant": lambda r: factorial(r - r + 4) * r,
    "a binomial below the triangle": lambda r: binomial(r, -1) + 1,
    "a whole polynomial": lambda r: int(r * (r + 1) / 2),
    "a function in a closure": by_closure(math.comb),
    "an inner function": with_keyword_default,
}


@pytest.mark.parametrize("name", FOLLOWED)
def test_a_formula_is_the_weight_from_its_threshold_on(name):
    formula, threshold = formula_of(FOLLOWED[name])
    for r in (*range(threshold, threshold + 25), 200):
        assert equal(formula.at(r), to_form(FOLLOWED[name](sympy.Integer(r))))


def many_steps(r):
    for _ in range(101):
        r = r + 1
    return r


@pytest.mark.parametrize(
    ("weight", "reason"),
    [
        (lambda r: 1 / (r - A), "holds both r and a parameter"),
        (lambda r: 5 if r * A == 0 else 7, "compares a value that holds a parameter"),
        (lambda r: 5 if r == A else 7, "compares a value that holds a parameter"),
        (lambda r: 5 if r > 10**9 else 7, "not settled"),
        (lambda r: 5 if (-1) ** r > 0 else 7, "alternates"),
        (lambda r: 1 / (1 + (-1) ** r), "not settled"),
        (lambda r: 1 / (r - r), "divides by zero"),
        (lambda r: (factorial(r) + r) / factorial(r), "adds or compares values whose factorials"),
        (lambda r: 1 / factorial(r), "factorials of r that do not cancel"),
        (lambda r: factorial(2 * r) / factorial(r), "a multiple of r"),
        (lambda r: factorial(50 - r), "negative number"),
        (lambda r: binomial(2 * r, r), "number of factors grows"),
        (lambda r: int(r) ** -1, "negative power"),
        (lambda r: (r + 1) ** r, "r in the exponent"),
        (lambda r: (r - r) ** r, "r in the exponent"),
        (lambda r: 2 ** (r * r), r"other than a r \+ b"),
        (lambda r: 4 ** (r / 2), r"other than a r \+ b"),
        (lambda r: 2 ** (1 / r), "other than a rational polynomial"),
        (lambda r: 2 ** (A * r), "other than a rational polynomial"),
        (lambda r: 2 ** (2**r), "other than a rational polynomial"),
        (lambda r: 2 ** factorial(r), "other than a rational polynomial"),
        (lambda r: int(r / 2), "not whole for every r"),
        (lambda r: Rational(A * r, 2), "not rational"),
        (lambda r: r * 0.5, "may not be exact"),
        (lambda r: r * sympy.Float(0.5), "may not be exact"),
        (lambda r: r * np.int8(100), "may not be exact"),
        (lambda r: sympy.floor(r), "value that depends on r"),
        (lambda r: sympy.S(r), "value that depends on r"),
        (lambda r: 1 if r is sympy.S.One else 2, "`is`"),
    ],
)
def test_what_no_formula_speaks_for_is_refused_for_its_own_reason(weight, reason):
    with pytest.raises(Untraceable, match=reason):
        formula_of(weight)


def test_a_weight_that_does_not_end_is_refused(monkeypatch):
    monkeypatch.setattr("symbolic_st.tracing.sizes._STEPS_FOLLOWED", 100)
    with pytest.raises(Untraceable, match="more than 100 steps"):
        formula_of(many_steps)


def test_a_refusal_stays_when_a_library_swallows_it():
    with pytest.raises(Untraceable, match="a value that depends on r"):
        formula_of(lambda r: 5 if np.iterable(r) or hasattr(r, "is_even") else 7)


def test_python_integers_may_have_powers_that_are_not_negative():
    index = WeightedIndex("mine", (), lambda n, k, s, r: Fraction(r**0, r**1) if s else r == 0)
    assert sst.verify("all", 1, index=index, claim="efficiency").verdict == "proved"


@pytest.mark.parametrize(
    ("weight", "is_alone"),
    [
        (lambda s, r: 1 / r if s else 1, True),
        (lambda s, r: 1 if not s else 0 if r == 30 else 1 / r, False),
        (lambda s, r: 1 if not s else 1 / r + (r - 1) * (r - 2), False),
        (lambda s, r: 1 if not s else 0 if r % 30 == 0 else 1 / r, False),
        (lambda n, s, r: 1 if not s else 0 if r == 2 and n == 99 else 1 / r, False),
    ],
    ids=["alone", "at one r", "at every large r", "not followed", "not followed at a small r"],
)
def test_a_failure_is_put_down_to_the_empty_set_only_if_all_else_is_proved(weight, is_alone):
    found = efficiency(weight, baseline=False)
    assert (found.verdict, found.fails_at_empty_set_only) == ("refuted", is_alone)


def test_two_indices_are_compared_up_to_the_later_of_their_thresholds():
    late = from_moebius_weights(lambda s, r: 0 if r == 40 else 1 / (r - s + 1), "late", baseline=True)
    assert sst.axioms("all", 1, late)["late", "equals SII"].witness.game.n == 40


def test_a_residual_that_is_not_zero_proves_nothing_even_if_no_r_shows_it(monkeypatch):
    monkeypatch.setattr(deciding, "recurrence", lambda terms: [])
    assert efficiency(lambda r: 1 / r + (r - 1) * (r - 2)).verdict == "undecided"


def test_a_search_that_finds_nothing_proves_nothing():
    assert efficiency(lambda n, r: 1 / r if n < 99 else 0).verdict == "undecided"
    stops = efficiency(lambda n, r: 1 / r if n < 5 else 1 / (n - n))
    assert stops.verdict == "undecided" and stops.note
    function = from_function(lambda game, coalition, order: sst.delta(game, coalition) if game.n < 99 else 0, "mine")
    assert sst.verify("all", 1, index=function, claim="dummy").verdict == "undecided"


def test_a_witness_is_not_called_the_least_if_a_smaller_n_is_open():
    def index(game, coalition, order):
        return abs(game[()] ** 2) * 0 + (sst.delta(game, coalition) if game.n < 3 else 1)

    (found,) = sst.verify("all", 1, index=from_function(index), claim="dummy")
    assert (found.verdict, found.n) == ("refuted", 3) and "perhaps at a smaller n" in found.note


@pytest.mark.parametrize(
    ("claim", "size", "least"),
    [("efficiency", 1, 1), ("shapley-value", 1, 1), ("empty-set", 0, 1), ("interaction-distribution", 0, 1)],
)
def test_an_identity_is_checked_at_the_least_r_that_it_is_about(claim, size, least):
    def weight(s, r):
        return (1 / r if s else int(r == 0)) + int(s == size and r == least)

    assert sst.verify("all", 1, index=from_moebius_weights(weight), claim=claim).verdict == "refuted"
