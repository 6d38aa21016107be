import pickle

import pytest
import sympy

import symbolic_st as sst
from symbolic_st.games import from_dividends, generic
from symbolic_st.indices import from_function, from_moebius_weights

SHAPLEY = ["symmetry", "null-player", "efficiency"]


def balanced_contributions(I, F):
    def loss(i, j):
        return I(F)[i] - I(F.restrict(set(F.players) - {j}))[i]

    return [(loss(i, j), loss(j, i)) for i in F.players for j in F.players if i < j]


def equal_shares(I, F):
    return I(F)[1], I(F)[2]


@pytest.mark.parametrize(
    ("axioms", "dimension", "known", "redundant"),
    [
        (["linearity", *SHAPLEY], 0, "SV", ()),
        ([*SHAPLEY, "dummy"], 0, "SV", ("null-player", "dummy")),
        (["symmetry", "null-player", "efficiency-sum"], 4, "SII", ()),
        (["symmetry", "dummy", "empty-set"], 2, "BV", ()),
        (["efficiency", balanced_contributions], 0, "SV", ()),
        ([*SHAPLEY, balanced_contributions], 0, "SV", ("symmetry", "null-player", "balanced-contributions")),
        ([], 32, "Fourier", ()),
    ],
)
def test_the_dimension_the_known_indices_and_the_redundant_axioms(axioms, dimension, known, redundant):
    found = sst.characterise(axioms, 3, 1)
    assert (found.dimension, len(found.parameters), found.redundant, bool(found)) == (
        dimension,
        dimension,
        redundant,
        not dimension,
    )
    assert known in found.known and ("BV" in found.known) == (known in ("BV", "Fourier"))
    assert not axioms or sst.verify(generic(3), 1, index=found.solution, claim=axioms)


def test_the_general_solution_has_its_parameters():
    found = sst.characterise(["symmetry", "dummy", "empty-set"], 3, 1)
    assert [found.values[(1,), carrier] for carrier in [(1,), (1, 2), (1, 2, 3), (2,)]] == [1, *found.parameters, 0]
    assert sst.interactions(from_dividends({(1, 2, 3): 6}), found.solution, 1)[2] == 6 * found.parameters[1]
    assert "|S| = 1, S ⊆ R  |R| = 3  p2" in str(found) == str(pickle.loads(pickle.dumps(found)))  # noqa: S301


def test_axioms_that_no_index_obeys():
    found = sst.characterise([*SHAPLEY, equal_shares], 2, 1)
    assert (found.dimension, found.known, found.solution, found.values, found.redundant) == (None, (), None, {}, ())
    assert str(found).endswith("There is none.")


def test_an_index_that_is_none_of_the_known_ones():
    found = sst.characterise(["symmetry", "efficiency", equal_shares], 3, 1)
    assert (found.dimension, found.known, found.values[(3,), (1,)]) == (0, (), sympy.Rational(1, 3))


def test_an_axiom_about_particular_games_or_two_games():
    halves = lambda I: (I(from_dividends({(1, 2): 2}))[1], 1)  # noqa: E731
    additive = lambda I, F, G: (I(F + G), {S: I(F)[S] + sst.interactions(G, I, 1)[S] for S in I(F)})  # noqa: E731
    found = sst.characterise(["dummy", "efficiency", halves, additive], 2, 1)
    assert (found.dimension, found.axioms[2:], found.redundant) == (0, ("my axiom", "my axiom 2"), ("my axiom 2",))


@pytest.mark.parametrize(
    ("axiom", "message"),
    [
        (lambda I, F: I(F)[1] >= 0, "must consist of equations"),
        (lambda I, F: (I(F)[1] ** 2, 0), "linear in the index"),
        (lambda I, F: (I(F)[1], sympy.Symbol("c") * F[1]), "without parameters"),
        (lambda I, F: (I(F)[1], max(F[1], 0)), "must consist of equations"),
        (lambda I: (0, int(I(from_dividends({1: 1}))[1] == 1)), "must consist of equations"),
        (lambda I, F: (I(from_dividends({1: F[1]}, 3))[1], 0), "more than n"),
        (lambda I, F: (I(F)[7], 0), "7 is not a player"),
        (lambda: (0, 0), "is no axiom"),
        ("fairness", "must be a function, or one of"),
    ],
)
def test_what_gives_no_linear_equations_is_refused(axiom, message):
    with pytest.raises(sst.InputError, match=message):
        sst.characterise([axiom], 2, 1)


def test_a_users_axiom_in_verify_and_in_the_table():
    report = sst.verify(generic(3), 1, index="CHII", claim=[balanced_contributions, equal_shares, "dummy"])
    assert {check.claim: check.verdict for check in report} == {
        "dummy": "proved",
        "balanced-contributions": "proved",
        "equal-shares": "refuted",
    }
    table = sst.axioms(3, 1, ["SII", "BV"], also=[balanced_contributions, "efficiency-sum", "empty-set"])
    columns = ("balanced_contributions", "efficiency-sum", "empty-set")
    assert [[bool(table[index, c]) for c in columns] for index in ("SII", "BV")] == [[1, 1, 0], [1, 0, 1]]
    assert sst.verify(from_dividends({1: 1, 2: 1}), 1, claim=[equal_shares, "values"]).verdict == "undecided"


def test_an_index_that_depends_on_n_fails_an_axiom_across_sizes():
    index = from_moebius_weights(lambda n, r: 1 / r if r < 2 else 1 / n, baseline=True)
    assert sst.verify(generic(3), 1, index=index, claim=lambda I, F: (I(F.restrict({1, 2}))[1], I(F)[1])).witness


def test_a_users_axiom_is_not_proved_of_a_function_that_looks_at_a_value():
    index = from_function(lambda F, S, k: int(F[1] is sympy.S.Half))
    assert sst.verify(generic(2), 1, index=index, claim=lambda I, F: (I(F)[1], 0)).verdict == "undecided"
