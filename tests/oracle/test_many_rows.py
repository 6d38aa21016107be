"""Floats lie within their bounds of the exact values, and give the verdicts that those would."""

import math
import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

import symbolic_st as sst
from symbolic_st.errors import InputError
from symbolic_st.indices.known import find
from symbolic_st.models.trees import building
from symbolic_st.models.trees.ensemble import Ensemble, Split, Tree
from symbolic_st.models.trees.many_rows import ManyRows, Request
from symbolic_st.oracle import checking_models
from symbolic_st.oracle.comparison import Reference
from symbolic_st.oracle.options import Precision
from tests.games.test_trees import N, build, grown, reading_of


def hard(seed):
    """Leaves that cancel, huge ones beside tiny ones, and covers near zero."""
    draw = random.Random(seed)
    trees = []
    for _ in range(3):
        tree, size = grown(draw), 10.0 ** draw.choice([-12, 0, 0, 12])
        covers = [
            cover * draw.choice([1, 1, 1e-200]) if n in tree.leaves else cover for n, cover in enumerate(tree.covers)
        ]
        trees.append(replace(tree, leaves={n: value * size for n, value in tree.leaves.items()}, covers=covers))
    trees.append(replace(trees[0], leaves={n: -value * (1 + 2**-40) for n, value in trees[0].leaves.items()}))
    return Ensemble(trees, 1.5), rows_of(draw, 8, N)


def long(seed, depth):
    """One path with so many features."""
    draw = random.Random(seed)
    splits = {2 * i: Split(i, 2 * i + 1, 2 * i + 2, 1.0) for i in range(depth)}
    leaves = {node: draw.uniform(-9, 9) for node in [*range(1, 2 * depth, 2), 2 * depth]}
    covers = [0.0] * (2 * depth) + [1.0]
    for i in reversed(range(depth)):
        covers[2 * i + 1] = draw.uniform(0, 0.3) * covers[2 * i + 2]
        covers[2 * i] = covers[2 * i + 1] + covers[2 * i + 2]
    return Ensemble([Tree(splits, leaves, covers)]), rows_of(draw, 4, depth)


def rows_of(draw, count, width):
    return np.array([[draw.choice([*range(9), 4.5, math.nan]) for _ in range(width)] for _ in range(count)])


CASES = [*map(hard, range(12)), long(0, 9), long(1, 14), long(2, 40)]


@pytest.mark.parametrize("has_background", [False, True])
@pytest.mark.parametrize("case", range(len(CASES)))
def test_floats_lie_within_their_bounds(case, has_background):
    (model, rows), draw = CASES[case], random.Random(case)
    n, background = rows.shape[1], rows[-3:] if has_background else None
    prepared, (name, order) = (
        building.Prepared(reading_of(model)),
        draw.choice([("SV", 1), ("BII", 2), ("STII", 2), ("FSII", 2)]),
    )
    index, bound = find(name), prepared.bound(not has_background)
    requests = [
        Request(size, [weight.rational for weight in index.weights(n, order, size)], index.total_weight(n, order, size))
        for size in range(1, order + 1)
    ]
    kernel = ManyRows(model, prepared.nodes, list(range(n)), background, None)
    found, (baseline, error) = kernel.values(rows, requests, float(bound)), kernel.baseline(float(bound))
    for number, x in enumerate(rows[: 2 if n > N else None]):
        game = build(model, x, background)
        assert abs(Fraction(model.intercept) + Fraction(baseline) - game[()]) <= error
        exact = sst.interactions(game, index, order)
        for (values, allowed), request in zip(found, requests, strict=True):
            assert allowed < 128 * 2**-52 * bound * request.total_weight
            for members in combinations(range(n), request.size):
                assert abs(Fraction(values[*members, number]) - exact[members]) <= allowed


@pytest.fixture
def check(monkeypatch):
    """`check_model` on an ensemble of our own, by floats or by exact values alone."""

    def check(model, rows, result, *arguments, ours=None, is_screened=True, **options):
        with monkeypatch.context() as patch:
            patch.setattr(building, "read_model", lambda *_: reading_of(model, ours))
            patch.setattr(building, "count_outputs", lambda _: 1)
            if not is_screened:
                patch.setattr(checking_models, "screened", lambda *_: None)
            return sst.oracle.check_model(model, rows, result, *arguments, **options)

    return check


def ordinary(seed, count):
    draw = random.Random(seed)
    return Ensemble([grown(draw) for _ in range(4)], 1.5), rows_of(draw, count, N)


def shapley_values(model, rows, background=None):
    games = {row.tobytes(): build(model, row, background) for row in np.unique(rows, axis=0)}
    values = {key: [float(sst.interactions(game, "SV")[i]) for i in range(N)] for key, game in games.items()}
    return np.array([values[row.tobytes()] for row in rows])


@pytest.mark.parametrize("has_background", [False, True])
@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_results_on_either_side_of_each_threshold(check, precision, has_background):
    model, rows = ordinary(1, 16)
    background = rows[:3] + 1 if has_background else None
    result = shapley_values(model, rows, background)
    for number, factor in enumerate(np.repeat([1 - 1e-12, 1 + 1e-12, 0.99, 1.01, 0.5, 2], 2)):
        _, thresholds = Reference(build(model, rows[number], background), 1, Precision(precision)).scale_and_thresholds(
            find("SV"), 1, 1
        )
        result[number, 0] += float(thresholds.limit if number % 2 else thresholds.allowance) * factor
    fast, exact = (check(model, rows, result, "SV", 1, background, precision, is_screened=way) for way in (True, False))
    assert fast.failed_rows and fast.inconclusive_rows
    for field in "verdict", "failed_rows", "inconclusive_rows", "failed", "compared", "untested", "not_compared":
        assert getattr(fast, field) == getattr(exact, field)
    assert (fast.worst[0].row, fast.worst[0].exact) == (exact.worst[0].row, exact.worst[0].exact)


@pytest.mark.parametrize("name", ["SII", "STII"])
def test_matrices_with_a_bias_and_groups(check, name):
    model, rows = ordinary(2, 8)
    result = np.zeros((8, 4, 4))
    for matrix, x in zip(result, rows, strict=True):
        game = build(model, x).merge([0, 2])
        pairs, singles = (sst.interactions(game, each, 2) for each in (name, name.replace("SII", "k-SII")))
        for (i, first), (j, second) in product(enumerate(game.players), repeat=2):
            matrix[i, j] = singles[first] if i == j else pairs[first, second] / 2
        matrix[3, 3] = game[()]
    assert check(model, rows, result, name, 2, groups={0: [0, 2]}).verdict == "rounding"
    for cell in (0, 1), (2, 2), (3, 3), (3, 0):
        damaged = result.copy()
        damaged[6, *cell] += 1e-3
        assert check(model, rows, damaged, name, 2, groups={0: [0, 2]}).failed_rows == (6,)


def test_one_damaged_value_among_ten_thousand_rows(check):
    model, few = ordinary(3, 20)
    chosen = np.random.default_rng(0).integers(20, size=10_000)
    result = shapley_values(model, few)[chosen]
    result[7654, 2] += 1e-6
    found = check(model, few[chosen], result, "SV")
    assert (found.verdict, found.failed_rows, found.failed) == ("wrong", (7654,), 1)
    assert (found.worst[0].row, found.worst[0].coalition) == (7654, (2,))


@pytest.mark.parametrize(("is_wrong", "trait"), [(np.isnan, "is missing"), (lambda column: column == 4.5, "is 4.5")])
def test_what_the_wrong_rows_share(check, is_wrong, trait):
    model, rows = ordinary(3, 60)
    result = shapley_values(model, rows) + is_wrong(rows[:, [1]])
    assert check(model, rows, result, "SV").notes[0].startswith(f"In every wrong row, feature 1 {trait}.")


def test_exact_results_and_other_cells_than_numbers(check):
    model, rows = ordinary(4, 7)
    result = [[sst.interactions(build(model, x), "SV")[i] for i in range(N)] for x in rows]
    assert check(model, rows, result, "SV").verdict == "exact"
    as_text = [[str(float(value)) for value in row] for row in result]
    assert check(model, rows, as_text, "SV").verdict == "rounding"
    as_text[5][0] = "nan"
    assert check(model, rows, as_text, "SV").failed_rows == (5,)


def test_a_diagnosis_of_many_rows_says_that_few_were_tried(check):
    model, rows = ordinary(3, 60)
    (diagnosis,) = check(model, rows, -shapley_values(model, rows), "SV").diagnoses
    assert diagnosis.kind == "sign" and "2 more that were tried" in diagnosis.text


@pytest.mark.parametrize("change", [{"tie_left": False}, {"missing_left": True}, {"threshold": 1.5}])
def test_a_split_that_is_misread_for_some_row_is_refused(check, change):
    model, _ = long(0, 3)
    (tree,) = model.trees
    ours = Ensemble([replace(tree, splits={**tree.splits, 4: replace(tree.splits[4], **change)})])
    rows = np.array([[0, 0, value] for value in (0, 1, 1.25, 2, 3, math.nan)])  # None of them reaches that split.
    with pytest.raises(InputError, match="routing differs"):
        check(model, rows, np.ones((6, 3)), "SV", ours=ours)
