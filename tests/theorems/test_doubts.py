"""Each safeguard against a false proof, in a case where no other one would step in."""

from dataclasses import replace
from fractions import Fraction

import pytest
import sympy

import symbolic_st as sst
from symbolic_st import limits
from symbolic_st.calculus.derivative import alternating
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.layers import Functional
from symbolic_st.games import from_dividends, from_vector, generic
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.indices import from_function, from_moebius_weights
from symbolic_st.indices.known import STII
from symbolic_st.shrinking import shrink
from symbolic_st.theorems.axioms import characterising
from symbolic_st.theorems.axioms.evaluation import Evaluation
from symbolic_st.theorems.claim_names import claims_named
from symbolic_st.theorems.conjectures.counterexamples import simpler_games, trial_games
from symbolic_st.theorems.runner import Case, Formulas, plan
from symbolic_st.theorems.tally import Tally

c = sympy.Symbol("c")
HIDDEN_ZERO = sympy.sqrt(3 + 2 * sympy.sqrt(2)) - 1 - sympy.sqrt(2)


def is_number(value):
    """Tells a replay from the run on opaque values, and leaves no trace in that run."""
    return not hasattr(value, "_expression")


def test_one_true_pair_does_not_prove_another_that_no_replay_refutes():
    def identity(F):
        return [(F[1], F[1]), (sympy.prod(F[1] - value for value in tried), 0)]

    tried = {DividendGame(Roster(1), dividends)[1] for dividends in trial_games(1)}
    check = sst.prove(identity, n=1).checks[0]
    assert check.verdict != "proved"
    assert identity(from_dividends({1: 987654321}))[1][0] != 0


def test_sides_that_cannot_be_told_apart_are_not_proved_equal():
    check = sst.prove(lambda F: (HIDDEN_ZERO, 0), n=1).checks[0]
    assert (check.verdict, check.note.partition(";")[0]) == ("undecided", "the sides cannot be shown to be equal")


def test_a_doubt_from_an_early_replay_is_not_forgotten():
    def identity(F):
        return (1, 1) if is_number(F[1]) and F[1] == F[()] == 0 else (F[1], F[1])

    check = sst.prove(identity, n=1).checks[0]
    assert check.verdict == "undecided" and "gives another result" in check.note


def test_a_replay_that_returns_fewer_pairs_is_a_doubt():
    assert sst.prove(lambda F: [(F[1], F[1])] * (1 if is_number(F[1]) else 2), n=1).verdict == "undecided"


def test_a_replay_may_write_the_same_value_in_another_way():
    def identity(F):
        return (F[1] * c / (c + 1) + F[1] / (c + 1) if is_number(F[1]) else F[1]), F[1]

    assert sst.prove(identity, n=1).verdict == "proved"


def test_a_rounded_value_refutes_nothing_even_beside_exact_ones():
    def identity(F):
        return (F[1] + 0.001 if is_number(F[1]) else F[1]), F[1]

    assert sst.prove(identity, n=1).verdict == "undecided"


@pytest.mark.parametrize(
    "fails_if",
    [
        lambda values: not any(values),
        lambda values: values == [0, 0, 1, 1, 0, 0, 1, 1],
        lambda values: values == [0, 0, 0, 0, 0, 0, 0, -1],
        lambda values: values == [0, 0, 0, 0, 0, 0, 0, 2],
        lambda values: all(1000 < abs(v) < 10**8 for v in values) and min(values) < 0,
        lambda values: all(0 < v < 1000 for v in values) and len(set(values)) > 2,
        lambda values: 0 < abs(values[0]) < Fraction(1, 10**30),
        lambda values: 0 < abs(values[1]) < Fraction(1, 10**30),
        lambda values: values[0] > 10**30,
        lambda values: values[0].denominator == 7,
    ],
    ids=["zero", "unanimity", "negative", "double", "dense", "positive", "tiny", "all tiny", "huge", "fraction"],
)
def test_each_kind_of_game_is_tried(fails_if):
    games = (DividendGame(Roster(3), dividends) for dividends in trial_games(3))
    assert any(fails_if([game.at(mask).rational for mask in range(8)]) for game in games)


def test_a_false_identity_gets_a_unanimity_game_as_witness_among_many_players():
    witness = sst.prove(lambda F: (sst.delta(F, {2, 5}) * (1 - sst.delta(F, {4})), 0), n=5).witness
    assert witness.description == "the unanimity game of {2, 5}"


def test_a_failing_game_is_shrunk_as_far_as_it_fails():
    def fails(game):
        return 1 in game and 2 in game and game[2].rational < 0

    assert shrink({mask: LinearForm.of(-9) for mask in range(4)}, simpler_games, fails) == {
        1: LinearForm.of(1),
        2: LinearForm.of(-1),
    }


def test_a_witness_names_its_pair_and_a_point_at_which_the_sides_differ():
    witness = sst.prove(lambda F: [(0, 0), (c * F[1], -c * F[1])], n=1).witness
    assert witness.subject == "the value in statement 2"
    assert witness.left.subs(witness.point) == witness.point[c] != 0


@pytest.mark.parametrize(
    ("identity", "message"),
    [
        (lambda F: ({1: F[1]}, {1: F[1], 2: 5}), "different keys"),
        (lambda F: ((F[1], F[1]), (5, 5)), "must return a comparison"),
        (lambda F: [[F[1], F[1]], [5, 5]], "must return a comparison"),
        (lambda F: (F[1], F[1], 5, 5), "must return a comparison"),
        (lambda F: [(F[1], F[1], 5), (5, 0, 0)], "must return a comparison"),
        (lambda F: {(0, 0): 5}, "must return a comparison"),
        (lambda F: (F[1], [F[1]]), "must return a comparison"),
        (lambda F: ({0: 0}, [0]), "must return a comparison"),
    ],
)
def test_sides_that_could_be_paired_wrongly_are_refused(identity, message):
    with pytest.raises(sst.InputError, match=message):
        sst.prove(identity, n=1)


@pytest.mark.parametrize(
    ("function", "doubt"),
    [
        (lambda F, S, k: c * F[S], None),
        (lambda F, S, k: F[S] ** 2, "not linear"),
        (lambda F, S, k: F[S] * F[()] if S else F[S], "not linear"),
        (lambda F, S, k: F[S] + len(S), "not linear"),
        (lambda F, S, k: 0 if F[S] is sympy.S.Half else F[S], "uses `is`"),
        (lambda F, S, k: Fraction(F[S]), "asks for the type"),
        (lambda F, S, k: abs(F[S]), "not linear"),
        (lambda F, S, k: F[S] * (2 if is_number(F[S]) else 1), "gives another result"),
    ],
)
def test_a_function_is_linear_only_if_each_of_its_values_is(function, doubt):
    found = Evaluation(from_function(function)).doubt((1,), 1)
    assert found is None if doubt is None else doubt in found


def test_a_function_without_a_value_on_some_game_is_not_proved():
    def function(F, S, k):
        return 1 // 0 if is_number(F[()]) and F[()] == 1 else sst.delta(F, S)

    check = sst.verify(generic(1), 1, index=from_function(function), claim="dummy").checks[0]
    assert check.verdict == "undecided" and "has no exact value" in check.note


def test_a_function_that_rounds_is_not_proved():
    index = from_function(lambda F, S, k: float(sst.delta(F, S)))
    assert sst.verify(generic(1), 1, index=index, claim="dummy").verdict == "undecided"


def shapley(F, S, k):
    return sst.interactions(F, "SV")[S]


@pytest.mark.parametrize(
    ("function", "n", "value", "verdict"),
    [
        (shapley, 2, "a", "proved"),
        (shapley, limits.FUNCTION_PLAYERS, "a", "proved"),
        (shapley, limits.FUNCTION_PLAYERS + 1, "a", "undecided"),
        (lambda F, S, k: shapley(F, S, k) + int(F[1] == 987654321), 2, "a", "undecided"),
        (lambda F, S, k: shapley(F, S, k) + int(F[1] == 987654321), 2, 5, "proved"),
    ],
)
def test_a_function_that_branches_is_not_proved_on_a_given_game_with_symbols(function, n, value, verdict):
    game = from_dividends({1: value, (1, 2): 3}, n)
    assert sst.verify(game, 1, index=from_function(function), claim="efficiency").verdict == verdict


def test_a_definition_that_leaves_out_a_coalition_proves_nothing():
    whole = STII.definitions[0]
    partial = replace(whole, rows=lambda n, k: list(whole.rows(n, k))[:-1])
    report = sst.verify(generic(2), 2, index=replace(STII, definitions=(partial,)), claim="definition")
    assert (report.verdict, report.checks[0].note) == ("undecided", "some coalitions were left out, or came twice")


@pytest.mark.parametrize(("index", "verdict"), [("FSII", "proved"), ("k-SII", "proved"), ("BV", "refuted")])
def test_efficiency_on_a_given_game_takes_off_the_baseline(index, verdict):
    game = from_vector([3, 1, 4, 1, 5, 9, 2, 7], "binary")
    assert sst.verify(game, 1, index=index, claim="efficiency").verdict == verdict


@pytest.mark.parametrize("game", [generic(2), from_vector([3, 1, 4, 1], "binary")], ids=["generic", "given"])
def test_efficiency_fails_if_only_the_empty_set_is_wrong(game):
    index = from_moebius_weights(lambda s, r: 1 / r if s else 0)
    witness = sst.verify(game, 1, index=index, claim="efficiency").witness
    assert (witness.coalition, witness.left, witness.right) == ((), 0, witness.game[()])


@pytest.mark.parametrize("method", ["literal", "lattice", "symmetry"])
def test_each_method_checks_the_empty_set_in_efficiency(method):
    formulas = Formulas(sign=lambda s, w: alternating(s, w) if s else -1)
    check = plan(claims_named("efficiency", STII)[0], Case(generic(2), 1, formulas), method).run()
    assert (check.verdict, check.witness.coalition) == ("refuted", ())


def test_each_single_player_is_held_to_the_axioms():
    """The index is Shapley-Taylor, but for the first player alone in the unanimity game of everyone."""

    def function(F, S, k):
        return sst.delta(F, S) + ({1} == S) * sst.delta(F, F.players)

    report = sst.verify(generic(2), 2, index=from_function(function), claim="interaction-distribution")
    assert (report.verdict, report.witness.coalition) == ("refuted", (1,))


def test_an_index_that_differs_for_one_coalition_is_not_called_equal():
    for odd in ({1}, {2}, {1, 2}):
        index = from_function(lambda F, S, k, odd=odd: sst.delta(F, S) * (1 + (odd == S)), "mine")
        assert sst.axioms(2, 2, index)["mine", "equals Moebius"].witness.coalition == tuple(odd)


def test_a_shown_comparison_keeps_each_side_in_its_place():
    game = generic(1)
    tally = Tally(game, show=True)
    tally.compare("unequal", Functional.of({1: 2}, 1), Functional.of({0: 3}, 1))
    (shown,) = tally.comparisons
    assert (shown.left, shown.right, shown.holds, tally.verdict) == (2 * game[1], 3 * game[()], False, "refuted")
    assert [[(term.weight, term.coalition, term.at) for term in side] for side in shown.expansions] == [
        [(2, (), (1,))],
        [(3, (), ())],
    ]


def test_a_sweep_reaches_every_order_of_its_largest_game():
    report = sst.verify([generic(3), generic(1)], claim="theorem-3")
    assert [(check.n, check.order) for check in report] == [(3, 1), (3, 2), (3, 3), (1, 1)]


def test_uniqueness_lists_exactly_where_the_other_index_differs():
    result = sst.uniqueness(2, 2, without="efficiency")
    differing = set()
    for carrier in [(), (1,), (2,), (1, 2)]:
        game = from_dividends({carrier: 1}, 2)
        theirs, ours = sst.interactions(game, result.other, 2), sst.shapley_taylor(game, 2)
        differing |= {(S, carrier, theirs[S], ours[S]) for S in ours if theirs[S] != ours[S]}
    assert {(d.coalition, d.carrier, d.value, d.shapley_taylor) for d in result.differences} == differing != set()
    with pytest.raises(sst.InputError, match="n=2, k=2 only"):
        sst.interactions(generic(1), result.other, 1)[1]


def test_uniqueness_does_not_ignore_a_misspelt_axiom():
    with pytest.raises(sst.InputError, match="must be one of"):
        sst.uniqueness(2, 1, without="symetry")


def test_uniqueness_checks_what_the_solver_returns(monkeypatch):
    wrong = lambda system: (0, dict.fromkeys(system.asked, LinearForm.of(7)))  # noqa: E731
    monkeypatch.setattr(characterising.LinearSystem, "solve", wrong)
    with pytest.raises(RuntimeError, match="not a solution"):
        sst.uniqueness(2, 1)


def test_an_identity_counts_its_pairs_on_symbols_and_in_each_replay():
    check = sst.prove(lambda F: [(F[1], F[1])] * 3, n=2).checks[0]
    games = len(list(trial_games(2)))
    assert (check.compared, check.note) == (3 * (1 + games), f"also run on {games} games of numbers; rechecked")


def test_no_condition_is_given_if_the_index_is_in_doubt_for_fewer_players():
    def function(F, S, k):
        return sst.delta(F, S) * c ** len(S) if F.n == 2 else sst.delta(F, S) ** 3

    check = sst.verify(generic(2), 2, index=from_function(function), claim="recursion").checks[0]
    assert (check.verdict, check.condition) == ("refuted", None)


def test_the_first_witness_is_kept_with_a_point_that_tells_its_sides_apart():
    tally = Tally(from_vector([0, 1], "binary"), show=True)
    tally.compare("first", LinearForm({c: 1}), LinearForm({c: -1}))
    tally.compare("second", LinearForm.of(1), LinearForm.of(2))
    assert tally.witness.subject == "first" and tally.witness.point[c] != 0
