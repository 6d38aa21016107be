"""The way from comparisons to a verdict and its summary, at the steps that ordinary claims do not take."""

from dataclasses import replace

import pytest
import sympy

import symbolic_st as sst
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import ONE, ZERO
from symbolic_st.games import from_vector, generic
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.table import GenericGame
from symbolic_st.theorems import tally as tallying
from symbolic_st.theorems.runner import Case, Claim, Route, plan, run
from symbolic_st.theorems.shapley_taylor.statement import require_every_coalition
from symbolic_st.theorems.tally import Tally, holds
from symbolic_st.tracing.functions import DOES_NOT_REPEAT

c = sympy.Symbol("c")
HIDDEN_ZERO = sympy.sqrt(3 + 2 * sympy.sqrt(2)) - 1 - sympy.sqrt(2)
TRUE, FALSE = (ONE, ">=", ZERO), (ZERO, ">=", ONE)


def agreeing():
    """A tally with one comparison, which held."""
    tally = Tally(from_vector([0, 1], "binary"))
    tally.compare("one", ONE, ONE)
    return tally


@pytest.mark.parametrize(
    ("surplus", "outcome"),
    [
        (sympy.sqrt(2) - 1, True),
        (1 - sympy.sqrt(2), False),
        (c / (c + 1) + 1 / (c + 1) - 1, True),
        (HIDDEN_ZERO, None),
        (c, None),
        (-c, None),
    ],
    ids=str,
)
def test_an_inequality_is_decided_only_where_the_sign_is_known(surplus, outcome):
    assert holds(to_form(surplus), ">=", ZERO) is outcome
    assert holds(ZERO, "<=", to_form(surplus)) is outcome


@pytest.mark.parametrize("broken", [">=", "<="])
def test_nothing_is_proved_if_a_false_inequality_would_pass(broken, monkeypatch):
    monkeypatch.setattr(tallying, "holds", lambda left, sign, right: sign == broken or holds(left, sign, right))
    tally = agreeing()
    assert tally.verdict == "undecided"
    tally.doubt = None  # A route that sets its own doubts does not mend the comparison.
    assert tally.verdict == "undecided"


def test_nothing_is_proved_if_zero_is_not_seen_to_be_zero(monkeypatch):
    monkeypatch.setattr(tallying, "is_zero", lambda form: False)
    assert agreeing().verdict == "undecided"


@pytest.mark.parametrize("steps", [[FALSE, TRUE], [TRUE, FALSE], [(to_form(c), ">=", ZERO)]])
def test_each_step_of_a_proof_must_hold_and_its_failure_lasts(steps):
    tally = agreeing()
    tally.confirm("a step fails", [TRUE, TRUE])
    assert tally.verdict == "proved"
    tally.confirm("a step fails", steps)
    assert tally.verdict == "undecided"
    tally.doubt = None
    assert tally.verdict == "undecided"


def test_a_withdrawn_refutation_leaves_nothing_behind():
    tally = Tally(from_vector([0, 1], "binary"), show=True)
    tally.compare("unequal", ZERO, ONE)
    tally.fail_at_empty_set_only()
    assert not tally.all_hold
    tally.withdraw("it does not repeat")
    assert (tally.verdict, tally.witness, tally.fails_at_empty_set_only) == ("undecided", None, False)


def test_a_check_in_doubt_has_neither_a_proof_nor_a_construction():
    def route(case, tally):
        tally.proof = sst.prove(lambda F: (F[1], F[1]), 1).checks[0].proof
        tally.by_construction, tally.doubt = True, "a doubt"

    check = plan(Claim("mine", ("left", "right"), (Route("mine", route),)), Case(generic(1), 1)).run()
    assert (check.verdict, check.proof, check.by_construction) == ("undecided", None, False)


@pytest.mark.parametrize(
    ("coalitions", "verdict"),
    [([0, 1, 2], "proved"), ([0, 1, 4], "undecided"), ([0, 1, 3], "undecided"), ([0, 1, 1], "undecided")],
    ids=["all", "a stranger", "too large", "twice"],
)
def test_no_other_coalition_stands_in_for_one_that_is_left_out(coalitions, verdict):
    tally = agreeing()
    require_every_coalition(coalitions, Case(generic(2), 1), tally)
    assert tally.verdict == verdict


@pytest.mark.parametrize("verdict", ["refuted", "undecided", "not run"])
@pytest.mark.parametrize("place", [0, 1])
def test_a_summary_does_not_list_as_proved_what_was_not(verdict, place):
    (proved,) = sst.verify(generic(1), 1, claim="theorem-3")
    checks = [proved]
    checks.insert(place, replace(proved, claim="the-other-claim", verdict=verdict))
    sentences = sst.Report(tuple(checks)).summary.split(". ")
    (of_proofs,) = (sentence for sentence in sentences if "theorem-3" in sentence)
    assert "the-other-claim" not in of_proofs
    assert any("the-other-claim" in sentence for sentence in sentences)


def test_the_scope_leaves_out_the_games_on_which_nothing_ran():
    small, large = sst.verify([generic(1), generic(2)], 1, claim="theorem-3")
    assert sst.Report((small, replace(large, verdict="not run"))).scope == small.scope


def test_nothing_is_proved_without_a_comparison():
    assert Tally(from_vector([0, 1], "binary")).verdict == "undecided"


def test_one_comparison_that_cannot_be_told_leaves_the_check_undecided():
    tally = agreeing()
    tally.compare("hidden", to_form(HIDDEN_ZERO), ZERO)
    tally.compare("one", ONE, ONE)
    assert tally.verdict == "undecided"


def test_one_value_written_in_two_ways_is_equal():
    assert holds(to_form(c / (c + 1) + 1 / (c + 1)), "=", ONE) is True


@pytest.mark.parametrize("name", ["equal", "_equal_coefficients"])
def test_nothing_is_proved_if_unequal_sides_would_pass(name, monkeypatch):
    monkeypatch.setattr(tallying, name, lambda left, right: True)
    assert agreeing().verdict == "undecided"


def test_nothing_is_proved_if_two_coalitions_share_a_symbol(monkeypatch):
    monkeypatch.setattr(GenericGame, "symbol", lambda game, name: c)
    assert "symbol of its own" in Tally(GenericGame(Roster(1), "F")).doubt


def test_a_function_that_varies_in_one_check_loses_its_verdicts_in_all():
    def steady(case, tally):
        tally.compare("one", ONE, ONE)

    def varying(case, tally):
        tally.withdraw(DOES_NOT_REPEAT)

    case = Case(from_vector([0, 1], "binary"), 1)
    claims = [Claim("mine", ("left", "right"), (Route("mine", route),)) for route in (steady, varying)]
    assert [check.verdict for check in run([plan(claim, case) for claim in claims])] == ["undecided", "undecided"]


def test_an_axiom_of_the_users_that_is_not_run_is_owed():
    report = sst.verify(from_vector([0, 1], "binary"), 1, claim=["theorem-3", lambda I, F: (0, 1)])
    assert report.verdict == "undecided"


def test_a_report_in_which_nothing_ran_says_so():
    (proved,) = sst.verify(generic(1), 1, claim="theorem-3")
    assert sst.Report((replace(proved, verdict="not run"),)).summary.startswith("UNDECIDED: no claim was checked")
