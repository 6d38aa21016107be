"""Indices and conditions that would get a false verdict if one safeguard were missing."""

from dataclasses import replace
from itertools import count

import pytest
import sympy
from sympy import Eq, Rational, gamma, log, sqrt

import symbolic_st as sst
from symbolic_st.exact.convert import to_form
from symbolic_st.games import from_vector, generic
from symbolic_st.indices import from_function, from_moebius_weights
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import STII
from symbolic_st.theorems.axioms.conditions import vanishing
from symbolic_st.theorems.solving import NotDefined, NotShown, put_in, vanishes

p, q = sympy.symbols("p q")


class Undeclared(Index):
    """It has the right values, from code that sees through opaque values, and is not declared to be linear."""

    name = "undeclared"

    def on(self, game, order, *, all_at_once=True):
        return STII.on(game, order)


def test_a_users_axiom_is_not_proved_of_an_index_that_may_see_through_opaque_values():
    def efficient(I, F):
        return I(F)[1], F[1] - F[()]

    assert sst.verify(generic(1), 1, index=Undeclared(), claim=efficient).verdict == "undecided"


@pytest.mark.parametrize(("weight", "is_alone"), [(lambda s, r: 1 / r if s else 1, True), (lambda s, r: 1, False)])
def test_efficiency_on_one_game_fails_at_the_empty_set_alone_only_if_the_sum_holds(weight, is_alone):
    game = from_vector([0, 1, 2, 7], "binary")
    (check,) = sst.verify(game, 1, index=from_moebius_weights(weight), claim="efficiency", show=True)
    assert (check.verdict, check.fails_at_empty_set_only) == ("refuted", is_alone)


def test_efficiency_that_holds_does_not_fail_at_the_empty_set():
    (check,) = sst.verify(from_vector([0, 1, 2, 7], "binary"), 1, index="SV", claim="efficiency")
    assert (check.verdict, check.fails_at_empty_set_only) == ("proved", False)


def test_a_function_that_varies_now_and_then_gets_no_verdict_on_one_game():
    calls = count()
    index = from_function(lambda F, S, k: sst.delta(F, S) + int(next(calls) == 5))
    (check,) = sst.verify(from_vector([0, 1], "binary"), 1, index=index, claim="efficiency")
    assert check.verdict == "undecided" and "does not repeat" in check.note


def test_a_function_that_looks_at_a_value_gets_no_condition():
    index = from_function(lambda F, S, k: q * sst.delta(F, S) + (1 if F[()] == 99 else 0))
    (check,) = sst.verify(generic(1), 1, index=index, claim="dummy")
    assert (check.verdict, check.condition) == ("refuted", None)


def test_an_axiom_that_varies_gives_no_equations():
    calls = count()
    with pytest.raises(sst.InputError, match="does not repeat"):
        sst.characterise([lambda I, F: (I(F)[1], next(calls) * F[1])], 1, 1)


def test_an_axiom_that_is_no_polynomial_in_the_game_gives_no_equations():
    with pytest.raises(sst.InputError):
        sst.characterise([lambda I, F: (I(F)[1] * 2 ** F[1], 0)], 1, 1)


def test_without_the_empty_set_its_freedom_does_not_count():
    axioms = ["symmetry", "null-player", "efficiency-sum"]
    assert sst.characterise(axioms, 2, 1, empty_set=False).dimension == 0 < sst.characterise(axioms, 2, 1).dimension


@pytest.mark.parametrize(
    ("residuals", "values", "expected"),
    [
        ([q**2 - 1, 2**q - q - 1], [], Eq(q, 1)),
        ([q**2 - 3 * q + 2, gamma(q + 1) - 2, gamma(q + 2) - 7], [], sympy.false),
        ([q**2 - q], [q**-2], Eq(q, 1)),
        ([q**2 - q], [sqrt(q)], Eq(q, 0) | Eq(q, 1)),
        ([q**2 - q], [1 / sqrt(q)], Eq(q, 1)),
        ([sympy.Symbol("c", positive=True) ** 2 - 4], [], Eq(sympy.Symbol("c", positive=True), 2)),
    ],
    ids=str,
)
def test_each_candidate_is_held_to_every_equation_and_every_value(residuals, values, expected):
    assert vanishing(map(to_form, residuals), map(to_form, values)) == expected


@pytest.mark.parametrize("power", [2 ** (q**2), 2 ** (q**2 + q), (1 + sqrt(2)) ** q], ids=str)
def test_a_power_that_is_not_solved_loses_no_solution(power):
    assert vanishing([to_form(power - power.subs(q, 2))], []).subs(q, 2) == sympy.true


@pytest.mark.parametrize(
    ("expression", "at", "outcome"),
    [
        (log(p + q), 1, NotShown),
        (sqrt(p + q), 1, NotShown),
        (q**p, 2, NotShown),
        (q ** sqrt(2), -1, NotShown),
        (gamma(p + q), 1, NotShown),
        (sympy.tan(q), sympy.pi / 2, NotShown),
        (q ** Rational(1, 3), -1, NotDefined),
        (q ** Rational(-1, 2), 0, NotDefined),
    ],
    ids=str,
)
def test_a_value_is_put_in_only_where_it_is_shown_to_be_defined(expression, at, outcome):
    with pytest.raises(outcome):
        put_in(expression, {q: to_form(at)})


def test_a_zero_that_cannot_be_shown_is_not_taken_for_another_number():
    with pytest.raises(NotShown):
        vanishes(to_form(sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2)))


def test_a_listed_definition_that_leaves_out_a_player_proves_nothing():
    owen = sst.indices.owen([[1], [2]])
    (whole,) = owen.definitions
    partial = replace(whole, rows=lambda roster, order: list(whole.rows(roster, order))[:-1])
    assert sst.verify(generic(2), 1, index=replace(owen, definitions=(partial,))).verdict == "undecided"
