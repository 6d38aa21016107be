"""A check that skips a case still says `proved`. So these tests say which cases each method must compare."""

from fractions import Fraction
from itertools import permutations

import pytest
import sympy

import symbolic_st as sst
from symbolic_st.calculus import multilinear
from symbolic_st.calculus.derivative import alternating
from symbolic_st.exact.convert import to_form
from symbolic_st.games import from_dividends, from_function, from_vector, generic, weighted_voting
from symbolic_st.theorems.axioms.conditions import vanishing
from symbolic_st.theorems.runner import Case, Formulas, plan
from symbolic_st.theorems.shapley_taylor import counting, steps, symmetry
from symbolic_st.theorems.shapley_taylor.claims import SHAPLEY_TAYLOR
from tests import support

CLAIMS = {claim.name: claim for claim in SHAPLEY_TAYLOR}
GAME = from_vector([3, 1, 4, 1, 5, 9, 2, 7], "binary")
p, q = sympy.symbols("p q")


def run(claim, game, order, method=None, show=True, **formulas):
    return plan(CLAIMS[claim], Case(game, order, Formulas(**formulas)), method).run(show)


def test_symmetry_sums_the_index_on_a_coalition_of_each_size():
    empty, sums = [], {}
    for each in run("efficiency", generic(3), 2, "symmetry").comparisons:
        if each.coalition == ():
            empty.append(each.left)
        else:
            sums[each.subject.partition("coefficient of ")[2]] = each.left
    assert empty == [1, 0, 0, 0]
    assert list(sums.values()) == [-1, 0, 0, 1]
    assert list(sums)[1:] == ["F({1})", "F({1, 2})", "F({1, 2, 3})"]


@pytest.mark.parametrize("order", [1, 2, 3])
def test_symmetry_gives_every_coefficient_of_the_sum_for_one_order(order):
    """With made-up signs nothing cancels, so a class that is left out or miscounted shows."""

    def sign(size, present):
        return 10**present * (size + 6)

    def coefficient(coalition):
        places = {S: set(range(1, min(S))) if len(S) == order else set() for S in support.subsets(range(1, 6), order)}
        return sum(sign(len(S), len(coalition - T)) for S, T in places.items() if S and T <= coalition <= T | set(S))

    game = generic(5)
    expected = {game.roster.text(game.roster.mask(T)): coefficient(set(T)) for T in support.subsets(game.players)}
    shown = run("efficiency-per-order", game, order, "symmetry", sign=sign).comparisons
    found = {each.subject.partition("coefficient of F(")[2][:-1]: each.left for each in shown}
    assert found.items() <= expected.items()
    assert set(found.values()) >= set(expected.values()) - {0}
    assert len(found) == len(shown) and "{1, 2, 3, 4, 5}" in found


def test_the_witness_of_symmetry_lies_in_the_class_that_fails(monkeypatch):
    right = symmetry.shapley_weight
    monkeypatch.setattr(symmetry, "shapley_weight", lambda n, t: right(n, t) + (t == 2))
    witness = sst.verify(generic(4), claim="shapley-weights", method="symmetry").witness
    assert "|T ∩ S| = 0, |T - S| = 2" in witness.subject
    assert witness.game[2, 3] == 1
    assert witness.left == sst.interactions(witness.game, "SV")[1] == Fraction(-1, 12)


def test_literal_counts_every_order_and_lattice_every_edge():
    assert run("efficiency-per-order", GAME, 2, "literal").compared == 6
    edges, nodes = 12, 8
    assert run("efficiency-per-order", GAME, 2, "lattice").compared == edges - (nodes - 1) + 1


@pytest.mark.parametrize("wrong", [(2, 0), (2, 1)])
def test_lattice_finds_a_fault_exactly_if_some_order_shows_it(wrong):
    def sign(size, present):
        return 0 if (size, present) == wrong else alternating(size, present)

    for one in support.subsets([1, 2, 3]):
        game = from_function(lambda coalition, one=one: coalition == set(one), 3)
        literal, lattice = (run("efficiency-per-order", game, 2, m, False, sign=sign) for m in ("literal", "lattice"))
        assert lattice.verdict == literal.verdict
        if lattice.witness:
            arrival = tuple(lattice.witness.subject.removeprefix("the sum for the order ").split(" → "))
            assert arrival in permutations("123")


def test_counting_checks_shapley_weights_for_each_kind_of_player(monkeypatch):
    game = weighted_voting(3, [2, 1, 1])
    (check,) = sst.verify(game, claim="shapley-weights", method="counting", show=True)
    assert (check.verdict, [each.left for each in check.comparisons]) == ("proved", [Fraction(2, 3), Fraction(1, 6)])
    monkeypatch.setattr(counting, "shapley_weight", lambda n, size: Fraction(1, 4))
    assert sst.verify(game, claim="shapley-weights", method="counting").verdict == "refuted"


def test_a_monomial_that_is_not_multilinear_is_found_when_all_others_are_right(monkeypatch):
    right = multilinear.Extension.f.func
    monkeypatch.setattr(multilinear.Extension, "f", property(lambda self: right(self) + self.x[0] ** 2))
    assert run("coefficients", GAME, 1).witness.subject.startswith("coefficient of the powers (2, 0, 0")
    failed = [each.subject for each in run("chain-rule", GAME, 1).comparisons if not each.holds]
    assert failed == ["∂² f in the variable of {1}, coefficient of 1", "g^(2) by subsets, coefficient of 1"]


def test_multinomial_coefficients():
    assert [steps.multinomial(alpha) for alpha in [(), (1, 1, 1), (2, 1), (2, 0, 3)]] == [1, 6, 3, 10]


def test_the_recursion_is_checked_from_its_base_for_every_pair_of_disjoint_sets():
    shown = run("delta-recursion", GAME, 1).comparisons
    assert len({each.subject for each in shown}) == 1 + 3 * 3**2
    assert {each.subject: each.left for each in shown}["δ_S F(T) for S = {1}, T = {2, 3}, peeling {1}"] == 7 - 2


def test_a_claim_that_does_not_apply_is_listed_as_not_run():
    index = sst.indices.from_moebius_weights(lambda r: 1)
    assert [check.verdict for check in sst.verify(generic(2), 1, index=index, claim="definition")] == ["not run"]
    assert [check.verdict for check in sst.verify(generic(2), 1, claim="dummy")] == ["proved"]


def test_two_indices_of_one_name_cannot_share_a_table():
    with pytest.raises(sst.InputError, match="same name"):
        sst.axioms(2, 1, ["SV", sst.indices.from_moebius_weights(lambda r: 1, "SV")])


def test_a_table_has_no_answer_for_what_it_did_not_check():
    with pytest.raises(sst.InputError, match="no entry"):
        sst.axioms(1, 1, "SV")["BV", "dummy"]


@pytest.mark.parametrize(
    ("residuals", "values", "holds", "fails"),
    [
        ([p - q], [1 / p], [(2, 2)], [(0, 0), (1, 2)]),
        ([p * (p - 1)], [1 / p], [(1, 5)], [(0, 5), (2, 5)]),
        ([p * q, p - 1], [], [(1, 0)], [(0, 0), (1, 1)]),
        ([p - sympy.sqrt(2)], [1 / p], [(sympy.sqrt(2), 0)], [(-sympy.sqrt(2), 0)]),
        ([sympy.exp(p) - 1, q], [], [(0, 0)], [(1, 0), (0, 1)]),
        ([p - 1], [1 / (sympy.exp(p) - 1)], [(1, 0)], [(0, 0)]),
        ([p, 1], [], [], [(0, 0)]),
        ([p, 0], [], [(0, 0)], [(1, 0)]),
        ([sympy.log(2)], [], [], [(0, 0)]),
    ],
    ids=str,
)
def test_a_condition_holds_just_where_the_residuals_vanish_and_the_values_exist(residuals, values, holds, fails):
    condition = vanishing(map(to_form, residuals), map(to_form, values))
    at = [condition.subs({p: x, q: y}) for x, y in holds + fails]
    assert at == [sympy.true] * len(holds) + [sympy.false] * len(fails)


def test_a_definition_is_compared_with_the_values_on_a_given_game():
    game = from_dividends({(): 1, (1, 2, 3): 6})
    check = sst.verify(game, 2, index="SII", claim="definition", show=True).checks[0]
    assert {each.coalition: each.right for each in check.comparisons} == dict(sst.interactions(game, "SII", 2))


@pytest.mark.parametrize(("method", "games"), [("lattice", 8), ("symmetry", 4)])
def test_an_axiom_is_checked_on_a_whole_basis(method, games):
    options = {"claim": "shapley-value", "method": method}
    shown = sst.verify(generic(3), index="SV", show=True, **options).checks[0]
    assert len(shown.comparisons) == sst.verify(generic(3), index="SV", **options).compared == 3 * games
    wrong_for_all = sst.indices.from_moebius_weights(lambda r: 0 if r == 3 else 1 / r, baseline=True)
    assert sst.verify(generic(3), 1, index=wrong_for_all, **options).verdict == "refuted"
