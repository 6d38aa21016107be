"""With any one piece of the package damaged, a plain `verify` does not say proved."""

from fractions import Fraction

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st.exact.form import ZERO, LinearForm
from symbolic_st.exact.layers import Functional
from symbolic_st.games import coalitions, folding, ranked, table
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.table import GenericGame
from symbolic_st.indices import interactions as result
from symbolic_st.indices.known import STII
from symbolic_st.models.trees.batches import SizeBatch
from symbolic_st.models.trees.products import Products
from symbolic_st.models.trees.tree_game import TreeGame
from symbolic_st.theorems.shapley_taylor import counting, statement


def dividends(n):
    return sst.games.from_dividends({1: 2, (1, 2, 3): 6, (1, 2, 4): -6, (2, 3, 4): "c", tuple(range(1, n + 1)): 5}, n)


def trees(n):
    leaves = [(Fraction(3, 7), ((0, 1, 4), (1, 2, 0), (2, 1, 3))), (Fraction(-2), ((1, 0, 1), (n - 1, 5, 1)))]
    return TreeGame(Roster(n), "trees", Products.of(leaves), lambda: 100)


TABLES = {
    "generic": sst.games.generic,
    "floats": lambda n: sst.games.from_vector(np.random.default_rng(0).normal(size=2**n), "binary"),
    "fractions": lambda n: sst.games.from_vector([Fraction(c**3 % 17, 3) for c in range(2**n)], "binary"),
}
COMPACT = {
    "dividends": dividends,
    "voting": lambda n: sst.games.weighted_voting(n, [3, 2] + [1] * (n - 2)),
    "airport": lambda n: sst.games.airport([1 + i % 3 for i in range(n)]),
    "symmetric": lambda n: sst.games.symmetric([size**4 for size in range(n + 1)]),
    "glove": lambda n: sst.games.glove([1, 2], range(3, n + 1)),
    "sum": lambda n: dividends(n) + 2 * sst.games.airport(range(n)),
    "trees": trees,
}
# One size for each method that `values` takes: literal, lattice, and counting or symmetry.
SMALL = [(kind, n) for kind in TABLES | COMPACT for n in (4, 6)]
CASES = [*SMALL, *((kind, 24) for kind in ["generic", *COMPACT])]
each_case = pytest.mark.parametrize(("kind", "n"), CASES)


def make(kind, n):
    return (TABLES | COMPACT)[kind](n)


def doubled(function):
    return lambda *arguments: [(2 * unit, row) for unit, row in function(*arguments)]


@each_case
def test_without_damage_the_values_are_proved(kind, n):
    report = sst.verify(make(kind, n), 2)
    claim = "weights" if (kind, n) == ("generic", 24) else "values"
    assert report and [check.claim for check in report if check.claim in ("values", "weights") and check] == [claim]


@each_case
@pytest.mark.parametrize("size", [1, 2])
def test_a_wrong_weight(kind, n, size, monkeypatch):
    right = STII.weight
    monkeypatch.setitem(
        vars(STII), "weight", lambda n, k, s, r: Fraction(7, r) if s == size and r > s else right(n, k, s, r)
    )
    assert sst.verify(make(kind, n), 2).verdict == "refuted"


@pytest.mark.parametrize("kind", ["generic", "floats", "dividends", "trees"])
def test_every_weight_set_to_seven(kind, monkeypatch):
    monkeypatch.setitem(vars(STII), "weight", lambda *sizes: 7)
    assert sst.verify(make(kind, 4), 2).verdict == "refuted"


@pytest.mark.parametrize(("kind", "n"), [case for case in SMALL if case[0] in TABLES])
def test_a_doubled_table_kernel(kind, n, monkeypatch):
    monkeypatch.setattr(ranked, "integrand", doubled(ranked.integrand))
    assert sst.verify(make(kind, n), 2).verdict == "refuted"


@pytest.mark.parametrize(("kind", "n"), [case for case in SMALL if case[0] in TABLES])
def test_a_table_kernel_that_is_wrong_for_all_coalitions_at_once_only(kind, n, monkeypatch):
    right = ranked.on_sizes
    monkeypatch.setattr(ranked, "on_sizes", lambda weights: right(weights)[::-1])
    assert sst.verify(make(kind, n), 2).verdict == "refuted"


@pytest.mark.parametrize(
    ("kind", "module", "name", "damage"),
    [
        ("floats", folding, "sums_of_array", lambda layers: layers[:1]),
        ("floats", folding, "_by_size", lambda marks: marks[::-1]),
        ("fractions", ranked, "machine_layers", lambda layers: [(unit, limb >> 1) for unit, limb in layers]),
    ],
)
def test_a_damaged_kernel_for_large_tables(kind, module, name, damage, monkeypatch):
    right = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: damage(right(*arguments)))
    assert sst.verify(make(kind, 9), 2, claim="values").verdict == "refuted"


def test_a_table_kernel_that_is_wrong_for_a_lone_coalition_only(monkeypatch):
    monkeypatch.setattr(sst.games.Game, "integrand", doubled(sst.games.Game.integrand))
    assert sst.verify(make("floats", 4), 2).verdict == "refuted"


@pytest.mark.parametrize("n", [4, 11])
def test_floats_that_lose_their_last_bits_on_the_way_into_the_kernel(n, monkeypatch):
    right = table.array_layers
    monkeypatch.setattr(table, "array_layers", lambda values: list(right(values))[:1])
    game = sst.games.from_vector(np.random.default_rng(0).normal(size=2**n) * np.logspace(0, 9, 2**n), "binary")
    assert sst.verify(game, 1, claim="values").verdict == "refuted"


@pytest.mark.parametrize(("kind", "n"), [case for case in CASES if case[0] in COMPACT])
@pytest.mark.parametrize("pieces", [["integrand"], ["integrand", "sums_by_size"]], ids=["one side", "both alike"])
def test_a_doubled_compact_kernel(kind, n, pieces, monkeypatch):
    game = make(kind, n)
    for piece in pieces:
        monkeypatch.setattr(type(game), piece, doubled(getattr(type(game), piece)))
    assert sst.verify(game, 2).verdict == "refuted"
    if kind != "sum":  # Its `integrands` goes straight to its parts.
        assert sst.verify(game, 2, claim="theorem-3", method="counting").verdict == "refuted"


@pytest.mark.parametrize("n", [4, 6, 24])
def test_a_doubled_batch_of_trees(n, monkeypatch):
    right = SizeBatch.value
    monkeypatch.setattr(SizeBatch, "value", lambda *arguments: 2 * right(*arguments))
    assert sst.verify(trees(n), 2).verdict == "refuted"


@pytest.mark.parametrize("n", [4, 24])
def test_dividends_that_are_overlooked_and_cancel(n, monkeypatch):
    right = DividendGame._carriers_around
    monkeypatch.setattr(
        DividendGame, "_carriers_around", lambda game, c: [r for r in right(game, c) if r not in (0b0111, 0b1011)]
    )
    assert sst.verify(dividends(n), 2, claim="theorem-3", method="counting").verdict == "refuted"


@pytest.mark.parametrize("claim", ["theorem-3", "values"])
@pytest.mark.parametrize("odd", [0, 10, 23])
def test_players_who_are_taken_to_be_alike_and_are_not(claim, odd):
    game = sst.games.weighted_voting(20, [5 if player == odd else 1 for player in range(24)])
    game.classes = (0,) * 24
    assert sst.verify(game, 2, claim=claim).verdict == "refuted"


def test_doubled_values_of_a_named_index(monkeypatch):
    monkeypatch.setattr(ranked, "integrand", doubled(ranked.integrand))
    assert sst.verify(sst.games.generic(4), 2, index="SII").verdict == "refuted"


@pytest.mark.parametrize("kind", ["generic", "floats", "voting"])
def test_values_that_change_on_their_way_out(kind, monkeypatch):
    monkeypatch.setattr(result, "export", lambda form, label=None: 2 * form.expression())
    assert sst.verify(make(kind, 4), 2).verdict == "refuted"


@pytest.mark.parametrize("damage", [lambda found: found[:-1], lambda found: found[1:], lambda f: [*f[:-1], f[-2]]])
@pytest.mark.parametrize(
    ("module", "name", "kind", "n"),
    [
        (statement, "up_to", "generic", 4),
        (statement, "up_to", "floats", 6),
        (result, "up_to", "floats", 4),
        (counting, "representatives", "dividends", 24),
    ],
)
def test_a_short_list_of_coalitions(module, name, kind, n, damage, monkeypatch):
    monkeypatch.setattr(module, name, lambda *arguments: iter(damage(list(getattr(coalitions, name)(*arguments)))))
    assert sst.verify(make(kind, n), 2, claim=["theorem-3", "values"]).verdict == "undecided"


@pytest.mark.parametrize(("kind", "n"), [("generic", 3), ("generic", 24), ("floats", 6), ("voting", 24)])
@pytest.mark.parametrize(
    ("kind_of_side", "nothing"), [(LinearForm, lambda side: ZERO), (Functional, lambda side: side * 0)]
)
def test_a_subtraction_that_leaves_nothing(kind, n, kind_of_side, nothing, monkeypatch):
    game = make(kind, n)
    monkeypatch.setattr(kind_of_side, "__sub__", lambda left, right: nothing(left))
    assert sst.verify(game, 2).verdict != "proved"
    (check,) = sst.verify(game, 2, claim="theorem-3")
    assert check.verdict == "undecided" and "does not tell different sides apart" in check.note


@pytest.mark.parametrize("n", [3, 6, 24])
@pytest.mark.parametrize("name_of", [lambda name: "F", lambda name: name.replace("2", "1")], ids=["one", "some"])
def test_coalitions_that_share_a_symbol(n, name_of, monkeypatch):
    monkeypatch.setattr(GenericGame, "symbol", lambda game, name: sympy.Symbol(name_of(name)))
    assert sst.verify(sst.games.generic(n), 2).verdict != "proved"
    assert sst.verify(sst.games.generic(n), 2, claim="theorem-3").verdict != "proved"


def test_coefficients_that_are_lost_from_both_sides(monkeypatch):
    monkeypatch.setattr(GenericGame, "functional", lambda game, form: Functional.of({0: 0}, game.n))
    assert sst.verify(sst.games.generic(3), 2, claim="theorem-3").verdict == "undecided"
