import dataclasses
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import symbolic_st as sst
from symbolic_st.calculus import multilinear
from symbolic_st.calculus.derivative import alternating
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import ONE, ZERO
from symbolic_st.exact.parse import parse
from symbolic_st.exact.polynomials import raised, times
from symbolic_st.games import from_vector, generic
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.table import GenericGame
from symbolic_st.theorems import tally as tallying
from symbolic_st.theorems.runner import Case, Claim, Formulas, Route, plan, run
from symbolic_st.theorems.shapley_taylor import lattice, literal, steps, symmetry
from symbolic_st.theorems.shapley_taylor.claims import SHAPLEY_TAYLOR
from symbolic_st.theorems.shapley_taylor.statement import require_every_coalition
from symbolic_st.theorems.tally import Refuted, Tally, holds
from symbolic_st.tracing.functions import DOES_NOT_REPEAT
from tests import support

CLAIMS = {claim.name: claim for claim in SHAPLEY_TAYLOR}
METHODS = ["literal", "lattice", "symmetry"]
MISPRINTS = {
    "minus on the last term": Formulas(sign=lambda s, w: -1 if (s, w) == (2, 0) else alternating(s, w)),
    "last member": Formulas(last=True),
    "factor k dropped": Formulas(kernel=lambda k: raised((1, -1), k - 1)),
    "kernel u^(k-1)": Formulas(kernel=lambda k: times(raised((0, 1), k - 1), (k,))),
}
DENSE = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 31]


def check(claim, game, formulas, method=None, order=2):
    return plan(CLAIMS[claim], Case(game, order, formulas), method).run()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", range(1, 6))
def test_every_method_proves_every_order(n, method):
    report = sst.verify(generic(n), method=method)
    assert report and report.method == method
    assert {each.verdict for each in report} == {"proved"}
    assert [each.order for each in report if each.claim == "theorem-3"] == list(range(1, n + 1))


@given(support.games_and_orders(st.one_of(support.rationals, support.symbolic), max_players=3))
def test_the_methods_give_the_same_sides_on_given_games(case):
    literal, lattice = (sst.verify(*case, claim="theorem-3", method=method, show=True) for method in METHODS[:2])
    assert {sst.verify(*case, method=method).verdict for method in METHODS[:2]} == {"proved"}
    assert literal.scope == "this game"
    assert literal.checks[0].comparisons == lattice.checks[0].comparisons


@pytest.mark.parametrize("order", range(1, 6))
def test_the_methods_give_the_same_coefficients(order):
    game = generic(5)
    literal, lattice, symmetry = (
        sst.verify(game, order, claim="theorem-3", method=method, show=True).checks[0].comparisons for method in METHODS
    )
    assert literal == lattice
    by_coalition = {each.coalition: each.left for each in literal}
    classes = [(s, w, t) for s in range(order + 1) for w in range(s + 1) for t in range(5 - s + 1)]
    for (s, w, t), each in zip(classes, symmetry, strict=True):
        value = game[game.players[:w] + game.players[s : s + t]]
        assert each.left == each.right == by_coalition[each.coalition].coeff(value)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("misprint", MISPRINTS)
def test_each_method_refutes_each_misprint_with_a_witness_that_replays(misprint, method):
    refuted = check("theorem-3", generic(4), MISPRINTS[misprint], method)
    assert (refuted.verdict, refuted.method) == ("refuted", method)
    witness = refuted.witness
    assert witness.left != witness.right
    assert sst.shapley_taylor(witness.game, 2)[witness.coalition] in (witness.left, witness.right)
    replayed = check("theorem-3", witness.game, MISPRINTS[misprint], "literal").witness
    assert (replayed.coalition, replayed.left, replayed.right) == (witness.coalition, witness.left, witness.right)


@pytest.mark.parametrize("method", METHODS[:2])
@pytest.mark.parametrize("misprint", MISPRINTS)
def test_misprints_are_refuted_on_a_given_game(misprint, method):
    assert check("theorem-3", from_vector(DENSE, "binary"), MISPRINTS[misprint], method).verdict == "refuted"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("claim", ["efficiency", "efficiency-per-order"])
@pytest.mark.parametrize("wrong", [(1, 0), (1, 1), (2, 0), (2, 1), (2, 2)])
def test_efficiency_fails_with_any_wrong_sign(claim, method, wrong):
    formulas = Formulas(sign=lambda s, w: alternating(s, w) * (-1 if (s, w) == wrong else 1))
    witness = check(claim, generic(4), formulas, method).witness
    assert check(claim, witness.game, formulas, "literal").verdict == "refuted"


@pytest.mark.parametrize("method", METHODS)
def test_efficiency_fails_with_the_last_member(method):
    assert check("efficiency", generic(4), MISPRINTS["last member"], method).verdict == "refuted"
    each_order = check("efficiency-per-order", generic(4), MISPRINTS["last member"], method)
    assert each_order.verdict == ("not run" if method == "symmetry" else "refuted")


@pytest.mark.parametrize("method", METHODS[:2])
def test_a_fault_that_only_some_orders_show_is_found(method):
    """Cut at the last member, the dividend of {1,2,3} is counted twice in every order, and that of {2,3,4} too."""
    game = sst.games.from_dividends({(1, 2, 3): 1, (2, 3, 4): -1})
    assert check("efficiency-per-order", game, MISPRINTS["last member"], method).verdict == "proved"
    sign = Formulas(sign=lambda s, w: 0 if (s, w) == (2, 0) else alternating(s, w))
    only_on_four = sst.games.from_function(lambda coalition: coalition == {4}, 4)
    witness = check("efficiency-per-order", only_on_four, sign, method).witness
    assert witness.subject.startswith("the sum for the order 4 →")


@pytest.mark.parametrize("game", [generic(4), from_vector(DENSE, "binary")], ids=["generic", "given"])
class TestEachStepCanFail:
    @pytest.mark.parametrize("claim", ["coefficients", "delta-recursion"])
    def test_with_a_wrong_sign(self, game, claim):
        assert check(claim, game, MISPRINTS["minus on the last term"]).verdict == "refuted"

    @pytest.mark.parametrize("misprint", ["factor k dropped", "kernel u^(k-1)"])
    def test_taylor_with_a_wrong_kernel(self, game, misprint):
        assert check("taylor", game, MISPRINTS[misprint]).verdict == "refuted"

    def test_chain_rule_without_the_multinomial(self, game, monkeypatch):
        monkeypatch.setattr(steps, "multinomial", lambda alpha: 1)
        assert check("chain-rule", game, Formulas()).verdict == "refuted"

    def test_with_an_extension_that_is_not_multilinear(self, game, monkeypatch):
        right = multilinear.Extension.f.func
        bump = property(lambda self: right(self) + self.x[0] * (1 - self.x[0]))
        monkeypatch.setattr(multilinear.Extension, "f", bump)
        verdicts = [check(claim, game, Formulas()).verdict for claim in ("corners", "coefficients", "chain-rule")]
        assert verdicts == ["proved", "refuted", "refuted"]

    def test_corners_with_a_wrong_extension(self, game, monkeypatch):
        right = multilinear.Extension.f.func
        monkeypatch.setattr(multilinear.Extension, "f", property(lambda self: right(self) * (1 + self.x[3])))
        assert check("corners", game, Formulas()).witness.subject == "f at the corner {4}"


@pytest.mark.parametrize(("method", "module"), list(zip(METHODS, [literal, lattice, symmetry], strict=True)))
def test_shapley_weights_that_leave_the_player_out_of_n_are_refuted(method, module, monkeypatch):
    monkeypatch.setattr(module, "shapley_weight", lambda n, size: Fraction(1, 3 if size in (0, 2) else 6))
    assert sst.verify(generic(4), claim="shapley-weights", method=method).verdict == "refuted"


@pytest.mark.parametrize(
    ("n", "order", "method"), [(5, 2, "literal"), (6, 2, "lattice"), (12, 2, "lattice"), (16, 8, "symmetry")]
)
def test_the_method_is_chosen_by_size(n, order, method):
    report = sst.verify(generic(n), order, claim="theorem-3")
    assert (report.verdict, report.method) == ("proved", method)
    assert ("relabelling" in report.checks[0].note) == (method == "symmetry")


@pytest.mark.slow
def test_a_sweep_in_other_processes_gives_the_same_report():
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn")) as executor:
        for arguments in ({}, {"index": "SV"}, {"index": "SII", "claim": ["efficiency", "dummy"]}):
            games = [generic(2), generic(3), from_vector(DENSE, "size")]
            assert str(sst.verify(games, executor=executor, **arguments)) == str(sst.verify(games, **arguments))
        game = sst.games.from_model("a*b + c", [1, 2, 3], [[0, 1, 1], [2, 2, 5]], batch_size=4, executor=executor)
        assert (game[()], game["a"], game["b", "c"]) == (5, Fraction(9, 2), 5)


def test_lattice_reaches_its_stated_sizes():
    for n, order in [(16, 2), *((12, k) for k in range(1, 13))]:
        for claim in ("theorem-3", "efficiency", "efficiency-per-order"):
            assert plan(CLAIMS[claim], Case(generic(n), order)).route.method == "lattice"


@pytest.mark.slow
def test_a_thousand_players():
    report = sst.verify(generic(1000), 3)
    assert (report.verdict, report.scope) == ("proved", "every game with 1000 players")
    assert [each.verdict for each in report].count("not run") == 5


def test_the_count_is_that_of_the_comparisons():
    assert sst.verify(generic(6), 2, claim="theorem-3").compared == (1 + 6 + 15) * 64
    assert sst.verify(from_vector(DENSE, "size"), 2, claim="theorem-3").compared == 1 + 4 + 6
    assert sst.verify(generic(4), 2, claim="theorem-3", method="symmetry").compared == 1 * 5 + 2 * 4 + 3 * 3


def test_nothing_compared_is_undecided():
    report = sst.verify(generic(20), 2, claim="corners")
    assert (report.verdict, report.compared, bool(report)) == ("undecided", 0, False)
    assert "up to 8 players" in report.checks[0].note
    assert sst.verify(generic(9), 2, claim=["theorem-3", "taylor"]).verdict == "undecided"
    assert Tally(generic(2)).verdict == "undecided"


def test_one_open_comparison_leaves_the_check_undecided_but_a_refutation_wins():
    tally = Tally(from_vector([0, 1], "binary"))
    tally.compare("plain", parse("1"), parse("1"))
    tally.compare("nested", parse("sqrt(3+2*sqrt(2))"), parse("1+sqrt(2)"))
    assert tally.verdict == "undecided" and tally.comparisons[0].subject == "nested"
    with pytest.raises(Refuted):
        tally.compare("wrong", parse("a"), parse("1/a"))
    assert tally.verdict == "refuted"
    assert tally.witness.left.subs(tally.witness.point) != tally.witness.right.subs(tally.witness.point)


def test_a_report_is_as_bad_as_its_worst_check():
    proved = sst.verify(generic(2), 1, claim="theorem-3").checks[0]
    for verdicts, expected in [
        (["proved", "not run"], "proved"),
        (["proved", "undecided"], "undecided"),
        (["undecided", "refuted", "proved"], "refuted"),
        ([], "undecided"),
    ]:
        assert sst.Report(tuple(dataclasses.replace(proved, verdict=v) for v in verdicts)).verdict == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": generic(9), "method": "literal"}, "up to 8 players"),
        ({"game": generic(1001), "order": 2}, "up to 1,000 players"),
        ({"game": [generic(1000)] * 11}, "Ask for one order"),
        ({"game": from_vector(DENSE, "size"), "method": "symmetry"}, "generic game only"),
        ({"game": generic(3), "order": 5}, "order=5"),
        ({"game": generic(3), "claim": "theorem-4"}, "must be one of theorem-3"),
        ({"game": generic(3), "method": "guess"}, "must be one of literal"),
        ({"game": {(): 0}}, "is not a game"),
        ({"game": generic(14), "order": 3, "show": True}, "terms to show"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(sst.InputError, match=message):
        sst.verify(**arguments)


# The way from comparisons to a verdict and its summary, at the steps that ordinary claims do not take.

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
