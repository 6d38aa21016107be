"""Games of hand-built ensembles, against the definitions, which walk the trees one row at a time."""

import itertools
import math
import pickle
import random
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import symbolic_st as sst
from symbolic_st import limits
from symbolic_st.errors import InputError, LimitError
from symbolic_st.exact.convert import form_at
from symbolic_st.exact.layers import entries
from symbolic_st.games import from_trees
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.game import weighted_one_by_one
from symbolic_st.models.inputs import read_inputs
from symbolic_st.models.trees import batches
from symbolic_st.models.trees.building import Prepared
from symbolic_st.models.trees.ensemble import Ensemble, Nodes, Split, Tree
from symbolic_st.models.trees.products import Products
from symbolic_st.models.trees.readers.reading import Reading
from symbolic_st.models.trees.tree_game import TreeGame

N = 4


def child(split, row):
    value = row[split.feature]
    left = value < split.threshold or (value == split.threshold and split.tie_left)
    return split.left if (split.missing_left if math.isnan(value) else left) else split.right


def leaf(tree, row, node=0):
    return leaf(tree, row, child(tree.splits[node], row)) if node in tree.splits else node


def predict(model, row):
    return Fraction(model.intercept) + sum(tree.weight * Fraction(tree.leaves[leaf(tree, row)]) for tree in model.trees)


def expectation(tree, x, mask, node=0):
    if node in tree.leaves:
        return tree.weight * Fraction(tree.leaves[node])
    split = tree.splits[node]
    if mask >> split.feature & 1:
        return expectation(tree, x, mask, child(split, x))
    parts = (Fraction(tree.covers[side]) * expectation(tree, x, mask, side) for side in (split.left, split.right))
    return sum(parts) / Fraction(tree.covers[node])


def literal(model, x, background, mask):
    if background is None:
        return Fraction(model.intercept) + sum(expectation(tree, x, mask) for tree in model.trees)
    rows = [[x[i] if mask >> i & 1 else row[i] for i in range(len(x))] for row in background]
    return sum(predict(model, row) for row in rows) / len(rows)


def reading_of(model, ours=None):
    return Reading(
        ours or model,
        lambda numbers, rows: np.array([leaf(model.trees[t], row) for t, row in zip(numbers, rows, strict=True)]),
        lambda rows: np.array([float(predict(model, row)) for row in rows]),
        together=2,
    )


def build(model, x, background=None, ours=None):
    return Prepared(reading_of(model, ours)).game(read_inputs(x, background), None, None, None, False, None)


def grown(draw):
    """Features repeat on a path, some leaves have no cover, and covers add up only as floats do."""
    splits, leaves, covers = {}, {}, []

    def grow(depth, ranges):
        node = len(covers)
        covers.append(0.0)
        feature = draw.randrange(N)
        low, high = ranges.get(feature, (0, 8))
        if not depth or high - low < 2 or draw.random() < 0.1:
            leaves[node] = draw.choice([0.0, 1e-30, draw.uniform(-9, 9), draw.uniform(-9, 9)])
            covers[node] = draw.uniform(0.1, 9)
            return node
        cut = draw.randrange(low + 1, high)
        left, right = (grow(depth - 1, {**ranges, feature: part}) for part in [(low, cut), (cut, high)])
        if left in leaves and draw.random() < 0.2:
            covers[left] = 0.0
        splits[node] = Split(feature, left, right, cut, draw.random() < 0.5, draw.random() < 0.5)
        covers[node] = covers[left] + covers[right]
        return node

    grow(4, {})
    return Tree(splits, leaves, covers, draw.choice([Fraction(1), Fraction(1, 3)]))


def drawn(seed, with_background):
    draw = random.Random(seed)
    model = Ensemble([grown(draw) for _ in range(3)], draw.uniform(-1, 1))
    x, *background = [[draw.choice([*range(9), math.nan]) for _ in range(N)] for _ in range(6)]
    return model, x, background if with_background else None


BOTH = pytest.mark.parametrize("with_background", [False, True], ids=["path-dependent", "interventional"])


@BOTH
@pytest.mark.parametrize("seed", range(8))
def test_every_route_equals_its_definition(seed, with_background):
    model, x, background = drawn(seed, with_background)
    game, masks = build(model, x, background), range(2**N)
    values = [literal(model, x, background, mask) for mask in masks]
    assert [game.at(mask).rational for mask in masks] == values
    assert game.magnitude >= max(map(abs, values))

    def delta(s, t):
        return sum((-1) ** (s ^ part).bit_count() * values[part | t] for part in masks if part & s == part)

    for s in masks:
        by_size = [[t for t in masks if not t & s and t.bit_count() == size] for size in range(N + 1)]
        integrand, sums = entries(game.integrand(s), N + 1), entries(game.sums_by_size(s), N + 1)
        assert [c.rational for c in integrand] == [sum(delta(s | t, 0) for t in same) for same in by_size]
        assert [c.rational for c in sums] == [sum(delta(s, t) for t in same) for same in by_size]


def assert_batches_equal_the_plain_kernel(game, coalitions, draw):
    """With weights that are arbitrary, that are 0 after the first, and that are symbolic."""
    for pool in ["-3", "0", "5/7", "10**40"], ["0"], ["a", "1/3", "a*b + 2", "log(3)"]:
        rows = [[form_at("weight", w) for w in ["2", *draw.choices(pool, k=game.n - s)]] for s in range(game.n + 1)]
        batched, plain = game.weighted(game.n, rows.__getitem__), weighted_one_by_one(game.integrand, rows.__getitem__)
        for coalition in coalitions:
            assert batches.fits_batch(game._products, game.n, coalition.bit_count())
            assert batched(coalition) == plain(coalition), coalition


@BOTH
@pytest.mark.parametrize("seed", range(8))
def test_batches_of_trees_at_every_order(seed, with_background):
    assert_batches_equal_the_plain_kernel(build(*drawn(seed, with_background)), range(2**N), random.Random(seed))


@pytest.mark.slow
@pytest.mark.parametrize("cells", [2**20, 8])
@pytest.mark.parametrize("seed", range(3))
def test_batches_of_long_products_with_numbers_of_any_size(seed, cells, monkeypatch):
    monkeypatch.setattr("symbolic_st.models.trees.batches.CELLS_AT_ONCE", cells)
    draw, numbers = random.Random(seed), [0, 1, -1, 7, 2**53 + 1, 2**63, -(2**63) - 1, 3**200]

    def factor(player):
        return (player, 1, 0) if draw.random() < 0.3 else (player, *draw.choices(numbers, k=2))

    weighted = [
        (Fraction(draw.choice(numbers), draw.getrandbits(400) + 1), tuple(map(factor, draw.sample(range(7), size))))
        for size in [*range(8)] * 5
    ]
    game = TreeGame(Roster(7), "trees", Products.of(weighted), Fraction(1))
    assert_batches_equal_the_plain_kernel(game, range(2**7), draw)
    for mask in range(2**7):
        terms = (w * math.prod(present if mask >> i & 1 else absent for i, absent, present in fs) for w, fs in weighted)
        assert game.at(mask).rational == sum(terms)


@pytest.mark.slow
def test_batches_whose_coalitions_have_codes_past_64_bits():
    players = range(89, 100)
    game = TreeGame(
        Roster(100), "trees", Products.of([(Fraction(1, 3), tuple((i, i, 2) for i in players))]), Fraction(1)
    )
    coalitions = [sum(1 << player for player in players[start:]) for start in range(12)]
    assert_batches_equal_the_plain_kernel(game, [*coalitions, 2**12 - 1], random.Random(0))


def test_the_smallest_and_largest_floats_as_leaves_and_covers():
    splits = {0: Split(0, 1, 2, 0.5), 2: Split(1, 3, 4, 0.5), 4: Split(0, 5, 6, 2.0)}
    leaves = {1: 5e-324, 3: -1e308, 5: 2.0**-1022, 6: 1 / 3}
    model = Ensemble([Tree(splits, leaves, [1.7e308, 5e-324, 1e300, 0.1, 3.0, 0.0, 2.0**63])], 5e-324)
    for x in [0, 0], [1, 1], [3, 0]:
        game = build(model, x)
        assert [game.at(mask).rational for mask in range(4)] == [literal(model, x, None, mask) for mask in range(4)]
        assert_batches_equal_the_plain_kernel(game, range(4), random.Random(0))


def test_flat_nodes_route_as_their_splits_do():
    draw = random.Random(0)
    values = np.array([-np.inf, -1, -0.5, 0, 0.5, 1, 2.5, 3, 2**31 - 1, 2**32, 2**32 + 3, 1e300, np.inf, np.nan])
    splits = [
        Split(0, 1, 2, draw.choice([0.0, 1.0, np.inf]), *flags[:3], categories, *flags[3:])
        for categories in [None, (), (0, 3), (2, 2**31 - 1)]
        for flags in itertools.product([False, True], repeat=5)
    ]
    nodes = Nodes(Ensemble([Tree({0: split}, {1: 0.0, 2: 1.0}, [2, 1, 1]) for split in splits]))
    for root, split in zip(nodes.roots, splits, strict=True):
        assert list(nodes.goes_left(np.full(len(values), root), values)) == list(split.goes_left(values)), split


def test_a_split_that_no_row_reaches_is_refused():
    splits = {0: Split(0, 1, 2, 1.0), 1: Split(0, 3, 4, 2.0, missing_left=True), 4: Split(1, 5, 6, 0.0)}
    with pytest.raises(InputError, match="Tree 0, node 4: no row was found"):
        build(Ensemble([Tree(splits, dict.fromkeys([2, 3, 5, 6], 1.0), [8, 4, 4, 2, 2, 1, 1])]), [0, 0])


@BOTH
def test_a_game_pickles(with_background):
    game = build(*drawn(0, with_background))
    values, copy = dict(sst.shapley_taylor(game, order=2)), pickle.loads(pickle.dumps(game))  # noqa: S301
    assert dict(sst.shapley_taylor(copy, order=2)) == values and copy.magnitude == game.magnitude


def chain(depth):
    """1 if every feature is above 1/2, and else 0. Each split halves the cover."""
    splits = {2 * i: Split(i, 2 * i + 1, 2 * i + 2, 0.5) for i in range(depth)}
    leaves = {2 * i + 1: 0.0 for i in range(depth)} | {2 * depth: 1.0}
    return Ensemble([Tree(splits, leaves, [0.5 ** ((node + 1) // 2) for node in range(2 * depth + 1)])])


def test_a_chain_40_deep():
    unanimity = build(chain(40), np.ones(40), np.zeros((1, 40)))
    assert sst.shapley_taylor(unanimity, order=2)[3, 39] == Fraction(1, math.comb(40, 2))
    halving = build(chain(40), np.ones(40))
    assert sst.interactions(halving, "SV")[17,] == (1 - Fraction(1, 2**40)) / 40
    assert sst.interactions(halving, "Moebius")[range(25)] == Fraction(1, 2**40)


@BOTH
def test_a_wrong_tie_is_found_where_neither_x_nor_the_background_goes(with_background):
    splits = {0: Split(0, 1, 2, 0.5), 1: Split(1, 3, 4, 1.0)}
    model = Ensemble([Tree(splits, {2: 5.0, 3: 0.0, 4: 1.0}, [4, 2, 2, 1, 1])])
    ours = Ensemble([replace(model.trees[0], splits={**splits, 1: replace(splits[1], tie_left=False)})])
    x, background = [1, 1], [[0, 0]] if with_background else None
    assert all(predict(model, row) == predict(ours, row) for row in [[1, 1], [0, 0]])
    with pytest.raises(InputError, match=r"Tree 0: .* at node 1, where feature 1 is 1\.0"):
        build(model, x, background, ours)


@BOTH
@pytest.mark.parametrize("seed", range(3))
def test_a_corrupted_split_is_refused_or_leaves_the_game_right(seed, with_background):
    model, x, background = drawn(seed, with_background)
    model = replace(model, trees=model.trees[:1])
    (tree,), refused = model.trees, 0
    values = [literal(model, x, background, mask) for mask in range(2**N)]
    for node, split in tree.splits.items():
        for fault in {"tie_left": not split.tie_left}, {"missing_left": not split.missing_left}, {"threshold": 4.5}:
            ours = replace(model, trees=[replace(tree, splits={**tree.splits, node: replace(split, **fault)})])
            try:
                game = build(model, x, background, ours)
            except InputError:
                refused += 1
            else:
                assert [game.at(mask).rational for mask in range(2**N)] == values
    assert refused or not tree.splits


def test_a_wrong_intercept_is_refused():
    with pytest.raises(InputError, match=r"At x the model gives 1\.0, but"):
        build(chain(2), [1, 1], ours=replace(chain(2), intercept=1e-12))


@pytest.mark.parametrize(
    ("x", "background", "message"),
    [
        ([[1, 1], [1, 1]], None, r"x has the shape \(2, 2\)"),
        (1, None, "x, of the type 'int', is not read"),
        ([1, 1], [0, 0, 0], r"background has the shape \(1, 3\)"),
        ([1, 1], np.zeros((0, 2)), "at least one row"),
        ([1, 1], [[0, 0], [0]], "differ in length"),
        ([1, "2"], None, "x, column 1: '2' must be a float"),
        ([1, 1], [[0, 0], [2**53 + 1, 0]], "background, row 1, column 0"),
        ([Fraction(1, 3), 1], None, "x, column 0"),
        (np.ma.array([1, 1], mask=[0, 1]), None, "masked"),
        (np.array([1, 1], "M8[ns]"), None, "x, column 0"),
        ([1, 1], [[0, np.timedelta64(1, "ns")]], "background, row 0, column 1"),
        ([0.5, 2**53 + 1], None, "x, column 1"),
    ],
)
def test_bad_rows(x, background, message):
    with pytest.raises(InputError, match=message):
        build(chain(2), x, background)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"covers": [1, 1, 0, 0, 0]}, "node 2: the cover is 0"),
        ({"covers": []}, "covers that are missing"),
        ({"leaves": {1: 0.0, 3: math.inf, 4: 1.0}}, "node 3: the value is inf"),
    ],
)
def test_bad_trees(change, message):
    with pytest.raises(InputError, match=message):
        build(Ensemble([replace(chain(2).trees[0], **change)]), [1, 1])


@BOTH
def test_the_limit(with_background, monkeypatch):
    monkeypatch.setattr(limits, "TREE_FACTORS", 20)
    with pytest.raises(LimitError, match="factors in a game of trees"):
        build(chain(9), np.ones(9), np.zeros((1, 9)) if with_background else None)


def test_other_models_and_a_missing_treelite(monkeypatch):
    with pytest.raises(InputError, match="from_model takes any model"):
        from_trees(sum, [1])
    monkeypatch.setitem(sys.modules, "treelite", None)
    with pytest.raises(InputError, match=r'pip install "\.\[trees\]"'):
        from_trees(type("Booster", (), {"__module__": "xgboost.core"})(), [1])
