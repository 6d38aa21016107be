import json
from dataclasses import replace
from itertools import count

import pytest
import sympy
from sympy import Eq, Rational, gamma, log, sqrt

import symbolic_st as sst
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import LinearForm
from symbolic_st.games import from_vector, generic
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.indices import from_function, from_moebius_weights
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import FSII, STII
from symbolic_st.theorems.axioms.conditions import vanishing
from symbolic_st.theorems.axioms.evaluation import Evaluation
from symbolic_st.theorems.axioms.statements import AXIOMS, NAMED_AXIOMS, Axiom, Statements
from symbolic_st.theorems.characterisation import CHARACTERISING
from symbolic_st.theorems.solving import NotDefined, NotShown, put_in, vanishes

q, p = sympy.symbols("q p")
# null, dummy, efficiency, distribution, recursion, Shapley. The rows SII, BII, STII, FSII and FBII are those of
# Table 1 in Tsai, Yeh and Ravikumar, JMLR 24(94), 2023.
EXPECTED = {
    "SII": "yynnyy",
    "BII": "yynnyn",
    "CHII": "yynnny",
    "k-SII": "yyynny",
    "STII": "yyyyny",
    "FSII": "yyynny",
    "FBII": "yynnnn",
    "Moebius": "yynyyn",
    "Co-Moebius": "yynnyn",
    "Fourier": "ynnnnn",
}


def row(table, index):
    return "".join(
        {"proved": "y", "refuted": "n", "undecided": "?", "not run": "-"}[table[index, a].verdict] for a in AXIOMS
    )


def row_of(function, n=3):
    return row(sst.axioms(n, 2, from_function(function, "mine")), "mine")


@pytest.mark.parametrize(("n", "order"), [(4, 2), (4, 3), (5, 2)])
def test_the_table(n, order):
    table = sst.axioms(n, order)
    assert {index: row(table, index) for index in EXPECTED} == {index: "yy" + r for index, r in EXPECTED.items()}
    for check in table.checks:
        assert check.compared
        if witness := check.witness:
            assert witness.left != witness.right and witness.game[witness.game.players] == 1
            result = sst.interactions(witness.game, check.index, 1 if check.claim == "shapley-value" else order)
            total = sum(result.values()) - result[()]
            assert witness.left == (total if witness.coalition is None else result[witness.coalition])


def test_the_symmetry_method_agrees_and_goes_further():
    for index, answers in EXPECTED.items():
        report = sst.verify(generic(4), 2, index=index, claim=list(AXIOMS), method="symmetry")
        verdicts = [check.verdict[0] for check in report if check.claim in AXIOMS]
        assert "".join(verdicts) == "nn" + answers.replace("y", "p").replace("n", "r")
    assert sst.verify(generic(20), 2, index="FSII", claim="efficiency").method == "symmetry"


def test_at_order_one_recursion_says_nothing():
    assert row(sst.axioms(3, 1), "SV") == "yyyyyy-y"
    assert sst.verify(generic(3), index="SII", claim="recursion").verdict == "proved"


def test_efficiency_on_a_given_game():
    game = sst.games.from_dividends({(1, 2, 3): 1})
    witness = sst.verify(game, 2, index="SII", claim="efficiency").witness
    assert (witness.left, witness.right) == (sympy.Rational(5, 2), 1)
    assert sst.verify(game, 2, index="FSII", claim="efficiency").verdict == "proved"
    assert sst.verify(game, 2, index="SII", claim="dummy").verdict == "undecided"
    assert sst.verify(game, 2, index="SII", claim="theorem-3").verdict == "undecided"


def test_a_function_gets_its_table_and_is_recognised():
    table = sst.axioms(4, 2, from_function(lambda F, S, k: sst.delta(F, S, set(F.players) - S), "mine"))
    assert row(table, "mine") == "yy" + EXPECTED["Co-Moebius"]
    assert [(c.claim, c.note) for c in table.comparisons if c.verdict == "proved"] == [
        ("equals Co-Moebius", "on ∅ too")
    ]
    assert table["mine", "equals SII"].witness.description == "the unanimity game of {1, 2}"


def test_a_difference_on_the_empty_set_alone_is_said():
    table = sst.axioms(3, 2, from_moebius_weights(lambda s, r: 1 / (r - s + 1), "mine", baseline=True))
    assert (table["mine", "equals SII"].verdict, table["mine", "equals SII"].note) == ("proved", "but not on ∅")


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda F, S, k: sst.delta(F, S) * (2 if 3 in S and len(S) == 2 else 1), "ynyyny"),
        (lambda F, S, k: F[S], "yynnny"),
        (lambda F, S, k: sst.delta(F, S) + 1, "n?nnnn"),
        (lambda F, S, k: sst.delta(F, S) ** 2, "n??nn?"),
        (lambda F, S, k: max(sst.delta(F, S), 0), "n??nn?"),
        (lambda F, S, k: sst.delta(F, S) * int(F[()] != 10**9), "????n?"),
    ],
)
def test_functions_that_break_an_axiom_or_cannot_be_traced(function, expected):
    assert row_of(function)[:6] == expected


def test_symmetry_is_never_assumed_of_a_function():
    index = from_function(lambda F, S, k: sst.delta(F, S))
    assert sst.verify(generic(3), 2, index=index, claim="dummy", method="symmetry").verdict == "undecided"
    assert sst.verify(generic(12), 2, index=index, claim="dummy").verdict == "undecided"


@pytest.mark.parametrize(
    ("weight", "axiom", "condition"),
    [
        (lambda s, r: q ** (r - s), "interaction-distribution", sympy.Eq(q, 0)),
        (lambda s, r: q ** (r - s), "shapley-value", sympy.false),
        (lambda s, r: 1 / (1 + q * (r - s)), "shapley-value", sympy.Eq(q, 1)),
        (
            lambda s, r: 1 if r == s else q**2 - 2,
            "interaction-distribution",
            sympy.Eq(q, 2**sympy.S.Half) | sympy.Eq(q, -(2**sympy.S.Half)),
        ),
        (lambda s, r: 1 if r == s else q * (q - 1) if s == 1 else 1 / q, "interaction-distribution", sympy.Eq(q, 1)),
        (
            lambda s, r: 1 if r == s else 0 if r == 2 else p if s == 1 else q,
            "efficiency",
            sympy.Eq(3 * p + 3 * q - 1, 0),
        ),
    ],
)
def test_for_which_values_an_axiom_holds(weight, axiom, condition):
    check = sst.verify(generic(3), 2, index=from_moebius_weights(weight, baseline=True), claim=axiom).checks[0]
    assert (check.verdict, check.condition) == ("refuted", condition)


def test_the_condition_is_in_the_table():
    assert "if q = 1" in str(sst.axioms(3, 2, from_moebius_weights(lambda s, r: 1 / (1 + q * (r - s)))))


@pytest.mark.parametrize(("n", "order"), [(1, 1), (2, 1), (3, 3), (4, 2), (5, 3), (6, 2)])
def test_only_shapley_taylor_obeys_all_four(n, order):
    result = sst.uniqueness(n, order)
    assert (result.verdict, result.dimension, result.other) == ("proved", 0, None)


@pytest.mark.parametrize("axiom", CHARACTERISING)
def test_without_an_axiom_another_index_obeys_the_rest(axiom):
    result = sst.uniqueness(3, 2, without=axiom)
    assert result.verdict == "refuted" and result.dimension and result.differences
    report = sst.verify(generic(3), 2, index=result.other, claim=CHARACTERISING)
    assert [check.verdict for check in report] == ["refuted" if name == axiom else "proved" for name in CHARACTERISING]


def test_a_wrong_axiom_does_not_give_shapley_taylor(monkeypatch):
    wrong = Axiom(lambda statements, game: statements.equals(Evaluation(FSII), False, game), ("index", "FSII"))
    monkeypatch.setitem(NAMED_AXIOMS, "interaction-distribution", wrong)
    result = sst.uniqueness(3, 2)
    assert (result.verdict, result.dimension) == ("refuted", 0)
    assert "STII" not in result.known and result.differences


def test_the_commands(run):
    assert (
        json.loads(run("axioms", "-n", 3, "-k", 2, "--index", "sii", "--json").stdout)["table"]["SII"]["efficiency"]
        == "refuted"
    )
    assert "the sum over S ≠ ∅ is 2 (index), not 1 (game)" in run("axioms", "-n", 3, "-k", 2, "--index", "sii").stdout
    result = run("uniqueness", "-n", 4, "-k", 2, "--without", "interaction distribution", "--json")
    assert (result.exit_code, json.loads(result.stdout)["dimension"]) == (1, 3)
    assert "dimension 0" in run("uniqueness", "-n", 3, "-k", 2).stdout
    assert run("axioms", "-n", 200, "-k", 3).exit_code == 2
    lines = run("verify", "-n", "2..3", "--index", "SII", "--claim", "efficiency").stdout.splitlines()
    assert [line.split()[:3] for line in lines[:3]] == [
        ["n", "k", "verdict"],
        ["2", "1", "REFUTED"],
        ["2", "2", "REFUTED"],
    ]


@pytest.mark.parametrize("index", EXPECTED)
def test_recursion_agrees_with_its_statement_written_out(index):
    def recursion(F):
        others = (1, 3, 4)
        present = sst.games.from_function(lambda T: F[T | {2}] - F[2], others)
        whole, upper, lower = (sst.interactions(G, index, 2) for G in (F, present, sst.games.from_function(F, others)))
        return [(whole[i, 2], upper[i] - lower[i]) for i in others]

    assert sst.prove(recursion, n=4).verdict == sst.verify(generic(4), 2, index=index, claim="recursion").verdict


@pytest.mark.parametrize("order", [2, 3])
def test_recursion_asks_about_exactly_the_two_games_of_its_statement(order):
    """A linear index could not tell if a dividend were moved from one to the other."""
    roster, asked = Roster(3), []
    game = DividendGame(roster, {carrier: LinearForm.of(10**carrier) for carrier in range(8)})

    def evaluate(players, k, dividends):
        if players.n == 2:
            asked.append((k, [DividendGame(players, dividends)[players.members(c)] for c in range(4)]))
        return {}

    list(Statements(evaluate, roster, order).recursion(game.dividends))
    expected = []
    for j, (a, b) in {1: (2, 3), 2: (1, 3), 3: (1, 2)}.items():
        subsets = [(), (a,), (b,), (a, b)]
        expected += [(2, [game[(*T, j)] - game[j] for T in subsets]), (2, [game[T] for T in subsets])]
    assert asked == expected


@pytest.mark.parametrize(("n", "verdict"), [(1, "not run"), (2, "refuted")])
def test_symmetry_is_checked_from_two_players_up(n, verdict):
    index = sst.indices.from_function(lambda F, S, k: F[S] * sum(S))
    assert sst.verify(sst.games.generic(n), 1, index=index, claim="symmetry").checks[0].verdict == verdict


# Indices and conditions that would get a false verdict if one safeguard were missing.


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
