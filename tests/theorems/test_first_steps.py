"""What a researcher writes at first: it gets the verdict that was meant, or a message that says what to write."""

from pathlib import Path

import pytest

import symbolic_st as sst
from symbolic_st.games import generic
from symbolic_st.indices import from_function

AND = sst.games.from_dividends({(1, 2): 1})


@pytest.mark.parametrize(
    "are_equal",
    [
        lambda F, G: F == G,
        lambda F, G: not F != G,  # noqa: SIM202
        lambda F, G: F in [G],
        lambda F, G: F.dual() == G.dual(),
        lambda F, G: F.restrict({1}) == G.restrict({1}),
        lambda F, G: F.merge({1, 2}) == G.merge({1, 2}),
        lambda F, G: F.relabel({1: 2, 2: 1}).dual() == G.relabel({1: 2, 2: 1}).dual(),
        lambda F, G: F + G == G + F,
        lambda F, G: F - G == -G / 2,
        lambda F, G: sum([F, G]) == 2 * G,
        lambda F, G: sst.games.from_dividends({(1, 2): 1}) == F,
        lambda F, G: AND + F == AND + G,
        lambda F, G: sst.games.from_function(F, F.players) == sst.games.from_function(G, G.players),
        lambda F, G: F - G == 0,
        lambda F, G: sst.multilinear_extension(F) == sst.multilinear_extension(G),
    ],
)
def test_a_branch_on_equal_games_gets_no_verdict(are_equal):
    def false_where_they_are_equal(F, G):
        return (0, 1) if are_equal(F, G) else (0, 0)

    calls = [
        lambda: sst.prove(false_where_they_are_equal, 2),
        lambda: sst.prove(lambda F, G: (F[1], F[1]), 2, given=false_where_they_are_equal),
        lambda: sst.bounds(lambda F, G: F[1] if are_equal(F, G) else 0 * F[1], 2),
        lambda: sst.verify(generic(2), 1, claim=lambda I, F, G: false_where_they_are_equal(F, G)),
        lambda: sst.characterise([lambda I, F, G: false_where_they_are_equal(F, G)], 2, 1),
    ]
    for call in calls:
        with pytest.raises(sst.InputError, match="compares two games"):
            call()


def test_an_index_that_branches_on_equal_games_is_not_proved_to_obey_an_axiom():
    index = from_function(lambda F, S, k: 1 if F.dual() == F else sst.delta(F, S))
    with pytest.raises(sst.InputError, match="compares two games"):
        sst.verify(generic(2), 2, index=index, claim="efficiency")


def test_games_that_are_added_or_compared_with_other_things_are_not_in_doubt():
    def claim(F, G):
        both = F + G + F if F != "zero" else G
        return sst.interactions(both.dual(), "SV")[1], sst.interactions(2 * F + G, "SV")[1]

    assert sst.prove(claim, 3).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (lambda F: (False, False), "refuted"),
        (lambda F: [False, False], "refuted"),
        (lambda F: [True, F[1] == F[1]], "proved"),
        (lambda F: [True, False], "refuted"),
        (lambda F: [False, False, False], "refuted"),
        (lambda F: [F[1] == 0, F[2] == 0], "refuted"),
        (lambda F: [F[1] > 0, F[1] > 0], "refuted"),
        (lambda F: [F[1] >= F[1] + 1, F[1] >= F[1] + 1], "refuted"),
    ],
)
def test_truth_values_that_can_be_read_in_one_way_get_a_verdict(claim, verdict):
    assert sst.prove(claim, 2).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "subject"),
    [
        (lambda F: (sst.interactions(F, "SV"), sst.interactions(F, "BV")), "the value for {1} (statement 2)"),
        (lambda F: [F[1] >= F[1], ({"a": 0, "b": F[1]}, {"a": 0, "b": F[2]})], "the value for 'b' (statement 3)"),
        (lambda F: [(0, 0), (F[1], F[2])], "the value in statement 2"),
    ],
)
def test_a_counterexample_names_the_entry_that_differs(claim, subject):
    assert sst.prove(claim, 3).witness.subject == subject


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sst.prove(lambda F: F[1], 2), r"it returned a single value\.$"),
        (lambda: sst.prove(lambda F: None, 2), r"it returned None\.$"),
        (lambda: sst.prove(lambda F: sst.interactions(F, "SV"), 2), "it returned a single Interactions"),
        (lambda: sst.prove(lambda F: (F, F.dual()), 2), r"write all\(F\[S\] == G\[S\]"),
        (lambda: sst.prove(lambda F: F != "zero", 2), "compares nothing"),
        (lambda: sst.indices.from_regression(lambda size: 1), r"s \(the same as t\), t \(\|T\|\)"),
        (lambda: sst.prove(lambda F: (0, 0), "all"), "prove needs a number of players"),
        (lambda: sst.bounds(lambda F: F[1], "all"), "bounds needs a number of players"),
        (lambda: sst.characterise(["efficiency"], "all", 1), "needs a number of players"),
        (lambda: sst.uniqueness("all", 1), "needs a number of players"),
        (lambda: sst.verify(3, 2), r"pass sst\.games\.generic\(n\)"),
        (lambda: sst.axioms(3, 2, lambda F, S, k: 0), "from_function"),
    ],
)
def test_a_refusal_says_what_to_write(call, message):
    with pytest.raises(sst.InputError, match=message):
        call()


def test_every_built_in_index_that_obeys_the_axioms_is_named():
    found = sst.characterise(["symmetry", "null-player", "efficiency"], 3, 1)
    assert found.known == ("SV", "CHII", "k-SII", "STII", "FSII", "SGV", "CHGV", "JointSV", "kADD-SHAP")
    assert sst.characterise(["symmetry", "null-player", "efficiency"], 3, 2).known == (
        "k-SII",
        "STII",
        "FSII",
    )


def test_the_guide_shows_what_the_checker_prints(run, tmp_path):
    report = sst.prove(lambda F: sst.shapley_taylor(F, order=2)[1, 2] >= 0, n=3, given="convex")
    sst.save(report, tmp_path / "proof.json")
    printed = run("recheck", tmp_path / "proof.json").stdout
    assert f"```text\n{printed}```" in (Path(__file__).parents[2] / "docs/inequalities.md").read_text(encoding="utf-8")


def test_weights_print_as_two_tables():
    lines = str(sst.weights("STII", 3, 2)).splitlines()
    assert lines[0] == "Weights of STII for n=3, k=2"
    assert lines[2:7] == [
        "         s=0  s=1  s=2",
        "    r=0  1",
        "    r=1  0    1",
        "    r=2  0    0    1",
        "    r=3  0    0    1/3",
    ]
    assert lines[9:] == ["    t=0  1    1    2/3", "    t=1  0    0    1/3", "    t=2  0    0", "    t=3  0"]
    many = str(sst.weights("SV", 200)).splitlines()
    assert len(many) < 200 and many[-1].endswith(" more")
