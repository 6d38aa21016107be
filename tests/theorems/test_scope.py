"""A verdict covers exactly what it names: in the last line, `.verdict`, `bool()` and the exit status."""

import itertools
import random

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st.exact.form import LinearForm
from symbolic_st.games import from_vector, generic
from symbolic_st.indices.index import Index, WeightedIndex
from symbolic_st.theorems.axioms.claims import axiom_claim
from symbolic_st.theorems.runner import Case, plan

M = sst.multilinear_extension
STEPS = "taylor (n=9, k=2); corners, coefficients, chain-rule, delta-recursion (n=9)"


@pytest.mark.parametrize(
    ("arguments", "status", "last_line"),
    [
        (
            "-n 8..9 -k 5 --index FSII",
            3,
            "UNDECIDED: definition of FSII (n=8..9, k=5).",
        ),
        (
            "-n 4 -k 2 --index SII --claim theorem-3 --claim dummy",
            3,
            "UNDECIDED: theorem-3 of SII (n=4, k=2). Proved for every game with 4 players, k=2: dummy of SII.",
        ),
        (
            "-n 9 -k 2",
            0,
            "PROVED for every game with 9 players, k=2: theorem-3, weights, efficiency, efficiency-per-order; "
            f"for every game with 9 players: shapley-weights. Not run: {STEPS}.",
        ),
        ("-n 1..3 -k 2..3 --claim theorem-3", 0, "PROVED for every game with 2..3 players, k=2..3 (k ≤ n): theorem-3."),
        (
            "-n 2 --index SII --claim recursion",
            0,
            "PROVED for every game with 2 players, k=2: recursion of SII. Not run: recursion of SII (n=2, k=1).",
        ),
        (
            "-n 2 -k 1 --claim recursion --claim dummy",
            3,
            "UNDECIDED: recursion of STII (n=2, k=1). Proved for every game with 2 players, k=1: dummy of STII.",
        ),
        (
            "-n 2 -k 2 --index SII --claim dummy --claim efficiency",
            1,
            "REFUTED: efficiency of SII (n=2, k=2). Proved for every game with 2 players, k=2: dummy of SII.",
        ),
    ],
)
def test_the_last_line_and_the_exit_status(run, arguments, status, last_line):
    result = run("verify", *arguments.split())
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (status, last_line)


def test_a_sweep_with_cells_that_were_not_run_is_undecided():
    report = sst.verify([generic(2), generic(9)], [2, 5], index="FSII")
    assert [check.verdict for check in report] == ["proved", "proved", "not run"]
    assert (report.verdict, bool(report)) == ("undecided", False)


def test_a_claim_is_not_called_proved_for_a_size_at_which_one_game_was_left_out():
    games = [sst.games.symmetric(range(22)), sst.games.from_vector([0, 1], "binary")]
    report = sst.verify(games, 1, claim=["theorem-3", "corners"])
    assert report.summary == (
        "UNDECIDED: corners (n=21). Proved for the given games with 1,21 players, k=1: theorem-3; "
        "for the given game with 1 player: corners."
    )


def test_only_what_is_proved_is_true():
    table = sst.axioms(2, 2, "SII")
    assert table["SII", "dummy"] and not table["SII", "efficiency"]
    assert sst.uniqueness(2, 2) and not sst.uniqueness(2, 2, without="efficiency")


def test_a_table_with_an_axiom_left_open_is_not_decided(run, monkeypatch):
    assert sst.axioms(2, 1).is_decided
    assert not sst.axioms(1, 1, sst.indices.from_function(lambda F, S, k: max(F[S], F[S]))).is_decided
    monkeypatch.setattr("symbolic_st.theorems.axioms.evaluation.Evaluation.doubt", lambda *_: "a doubt")
    assert run("axioms", "-n", 2, "-k", 2, "--index", "STII").exit_code == 3


class FortyTwo(Index):
    name = "42"

    def on(self, game, order, *, all_at_once=True):
        return lambda coalition: LinearForm.of(42)


class FortyTwoByWeights(WeightedIndex):
    on = FortyTwo.on


class Undeclared(Index):
    name = "undeclared"

    def on(self, game, order, *, all_at_once=True):
        return sst.interactions(game, "STII", order).at


@pytest.mark.parametrize(
    "index", [FortyTwo(), FortyTwoByWeights("42", (), lambda *_: 1), sst.indices.from_function(lambda *_: 42)]
)
@pytest.mark.parametrize("axiom", ["null-player", "linearity"])
def test_an_index_that_is_42_everywhere_is_refuted(index, axiom):
    assert sst.verify(generic(3), 2, index=index, claim=axiom).verdict == "refuted"


def test_nothing_is_assumed_of_an_index_that_declares_nothing():
    assert {check.verdict for check in sst.axioms(3, 2, Undeclared()).checks} == {"undecided", "refuted"}
    report = sst.verify(generic(20), 2, index=Undeclared(), claim=["linearity", "symmetry", "dummy"])
    assert {check.verdict for check in report} == {"not run"}


@pytest.mark.parametrize("n", [3, 14])
def test_what_holds_by_construction_says_so(n):
    table = sst.axioms(n, 2, "STII")
    found = {check.claim: "by construction" in check.note for check in table.checks if check.by_construction}
    assert found == {"linearity": True, "symmetry": True, "null-player": True}
    assert "by construction" in str(table)


def test_nothing_holds_of_a_function_by_construction():
    table = sst.axioms(2, 2, sst.indices.from_function(lambda F, S, k: sst.delta(F, S)))
    assert not any(check.by_construction for check in table.checks)


@pytest.mark.parametrize("game", [generic(3), from_vector([3, 1, 4, 1, 5, 9, 2, 7], "binary")])
@pytest.mark.parametrize(("index", "order", "alone"), [("SII", 1, True), ("SII", 2, False), ("BII", 1, False)])
def test_efficiency_that_fails_at_the_empty_set_alone_says_so(game, index, order, alone):
    (check,) = sst.verify(game, order, index=index, claim="efficiency")
    assert (check.verdict, check.fails_at_empty_set_only, "∅ alone" in check.note) == ("refuted", alone, alone)


def test_the_table_says_so_too():
    assert "only for the empty" in str(sst.axioms(3, 1, "SII")) and "only for the empty" not in str(
        sst.axioms(3, 1, "SV")
    )


def test_a_function_in_doubt_is_not_said_to_fail_at_the_empty_set_alone():
    index = sst.indices.from_function(lambda F, S, k: abs(F[1] - F[()]) if S else 0)
    (check,) = sst.verify(generic(1), 1, index=index, claim="efficiency")
    assert (check.verdict, check.fails_at_empty_set_only) == ("refuted", False)


@pytest.mark.parametrize(
    "identity",
    [
        lambda F: (M(F).expression, M(F).expression),
        lambda F: (M(F).diagonal(), sum(sst.taylor_expansion(F, 2).terms) + sst.taylor_expansion(F, 2).remainder),
        lambda F: (M(F * sympy.Symbol("x1")).expression, M(F).expression * sympy.Symbol("x1")),
        lambda F: (M(F)(*M(F).variables), M(F).expression),
    ],
)
def test_identities_about_the_extension_are_proved(identity):
    assert sst.prove(identity, 2).verdict == "proved"


@pytest.mark.parametrize("own", [sympy.Symbol("t"), sympy.Dummy("t")])
def test_a_variable_of_the_extension_is_not_the_users(own):
    assert sst.prove(lambda F: (M(F).t, own), 1).verdict == "refuted"


def with_iterator():
    players = iter([1])
    return lambda F: sum(F[i] for i in players)


def with_next():
    players = iter([1])
    return lambda F: F[next(players)]


def with_memo():
    memo = {}
    return lambda F: memo.setdefault(1, F[1])


def with_memo_and_a_branch():
    memo = {}
    return lambda F: max(memo.setdefault(1, F[1]), F[1])


def with_memo_of_a_number():
    memo = {}
    return lambda F: memo[1] if memo else memo.setdefault(1, max(F[1], F[1]))


def with_counter():
    calls = itertools.count()
    return lambda F: F[1] + int(next(calls) > 5)


def with_chance():
    chance = random.Random(1)
    return lambda F: F[1] + chance.randrange(5)


FICKLE = [with_iterator, with_next, with_memo, with_memo_and_a_branch, with_memo_of_a_number, with_counter, with_chance]


@pytest.mark.parametrize("make", FICKLE)
@pytest.mark.parametrize("n", [1, range(1, 3)])
def test_a_function_that_does_not_repeat_itself_is_undecided(make, n):
    value = make()
    report = sst.prove(lambda F: (value(F), F[1]), n)
    assert (report.verdict, report.witness) == ("undecided", None)
    assert "does not repeat itself" in str(report)


@pytest.mark.parametrize("make", FICKLE)
def test_an_index_that_does_not_repeat_itself_is_undecided(make):
    value = make()
    index = sst.indices.from_function(lambda F, S, k: value(F) - F[()] if S else F[()])
    report = sst.verify(generic(1), 1, index=index, claim=["efficiency", "dummy"])
    assert {check.verdict for check in report} == {"undecided"}
    assert "does not repeat itself" in str(report)


def test_nor_is_it_refuted_on_a_given_game():
    value = with_chance()
    index = sst.indices.from_function(lambda F, S, k: value(F) if S else 0)
    assert sst.verify(from_vector([0, 1], "binary"), 1, index=index, claim="efficiency").verdict == "undecided"


def test_a_memo_for_each_game_is_harmless():
    memo = {}
    assert sst.prove(lambda F: (memo.setdefault(F, F[1]), F[1]), 2).verdict == "proved"


def test_a_proof_inside_a_proof_is_a_look_at_a_value():
    def identity(F):
        return int(bool(sst.prove(lambda G: (F[1], 987654321), 1))), 0

    assert sst.prove(identity, 1).verdict == "undecided"


@pytest.mark.parametrize("number", [np.float32(1 / 3), np.float32(1e6 / 3), np.float32(1e9 / 3), np.float16(0.1)])
@pytest.mark.parametrize(
    "use",
    [lambda x, v: x * v, lambda x, v: v * x, lambda x, v: x, lambda x, v: (np.array([x]) * v)[0]],
    ids=["left", "right", "alone", "array"],
)
def test_a_rounded_float_of_any_precision_is_refused(number, use):
    with pytest.raises(sst.InputError, match="has been rounded"):
        sst.prove(lambda F: (use(number, F[1]), F[1] / 3), 1)


@pytest.mark.parametrize("third", [float(np.float32(1 / 3)), sympy.Float(1 / 3, 3)])
def test_a_rounded_float_is_refused_after_it_was_widened(third):
    with pytest.raises(sst.InputError, match="has been rounded"):
        sst.interactions(generic(1), sst.indices.from_moebius_weights(lambda: third), 1)[1]


@pytest.mark.parametrize("number", [np.float32(0.375), np.float16(2.5), np.float32(1000.5), 2.0**-30, 46189 / 2**18])
def test_a_short_float_of_any_precision_is_exact(number):
    exact = sympy.Rational(float(number))
    assert sst.prove(lambda F: (number * F[1], exact * F[1]), 1).verdict == "proved"


def test_values_that_are_out_of_reach_are_not_proved_by_their_weights():
    assert sst.verify(generic(8), 2, claim="values").verdict == "undecided"


def test_a_doubt_is_kept_when_another_claim_on_the_case_runs_meanwhile():
    """As it may on a thread pool."""
    others = []

    def function(F, S, k):
        if others and len(S) == 2 and not hasattr(F[1], "_record") and F[1, 2] - F[1] == 1 == F[1, 2] - F[2]:
            others.pop().run()
        return sst.shapley_taylor(F, k)[S] + int(k == 2 and F[1] == 12345)

    case = Case(generic(2), 2, index=sst.indices.from_function(function))
    others.append(plan(axiom_claim("shapley-value"), case))
    assert plan(axiom_claim("efficiency"), case).run().verdict == "undecided"
    assert not others


def test_verify_says_where_the_proof_for_every_size_is():
    assert "every n and k, by a proof in Coq: see docs/proofs.md" in str(sst.verify(generic(2), 1))
    assert "Coq" not in str(sst.verify(generic(2), index="SII"))
