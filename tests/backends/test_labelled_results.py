"""Frames and the libraries' own objects are read by their names, and their baselines are compared."""

import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import shap
import shapiq
import xgboost
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import symbolic_st as sst
from symbolic_st.games import from_vector
from symbolic_st.indices.known import KNOWN
from symbolic_st.oracle import check

GAME = from_vector([10, 11, 12, 17], "binary", ["a", "b"])
SWAPPED = from_vector([10, 11, 12, 17], "binary", ["b", "a"])
MATRIX = pd.DataFrame([[2.0, 2.0], [2.0, 1.0]], index=["b", "a"], columns=["b", "a"])
PAIRS = {("b",): 2.0, ("b", "a"): 4.0, ("a",): 1.0}
FRAMES = [pd.DataFrame, pl.DataFrame, pa.table]
VECTORS = [
    pd.Series({"b": 4.0, "a": 3.0}),
    pd.Series({"bias": 10.0, "b": 4.0, "a": 3.0}),
    pd.Series({("b",): 4.0, ("a",): 3.0}),
    pd.DataFrame({"shap": [4.0, 3.0]}, index=["b", "a"]),
    [pd.Series({"b": 4.0, "a": 3.0})],
    {"b": [4.0], "a": [3.0]},
    shap.Explanation(pd.DataFrame({"b": [4.0], "a": [3.0]}), base_values=np.array([10.0])),
    shap.Explanation(np.array([4.0, 3.0]), base_values=10.0, feature_names=["b", "a"]),
    *(make({"b": [4.0], "a": [3.0]}) for make in FRAMES),
    *(make({"id": ["first row"], "b": [4], "base_value": [10], "a": [3]}) for make in FRAMES),
    *(make({"shap": [4.0, 3.0], "column": ["b", "a"]}) for make in FRAMES),
]
OF_ORDER_2 = [
    MATRIX,
    MATRIX[["a", "b"]],
    MATRIX.stack(),
    MATRIX.stack().reset_index(),
    pl.from_pandas(MATRIX[["a", "b"]].reset_index()),
    pd.Series(PAIRS),
    pd.Series(list(PAIRS.values()), index=pd.Index(list(PAIRS), tupleize_cols=False)),
    pd.Series({"b": 2.0, "a & b": 4.0, "a": 1.0}),
    pd.DataFrame([{"b": 2.0, "a & b": 4.0, "a": 1.0}]),
    *(make({"coalition": list(map(list, PAIRS)), "value": list(PAIRS.values())}) for make in FRAMES),
    sst.shapley_taylor(GAME, 2).to_frame()[::-1],
    sst.shapley_taylor(GAME, 2).to_frame()[["coalition", "value"]],
    sst.shapley_taylor(GAME, 2).to_frame().drop(columns="exact"),
    sst.shapley_taylor(GAME, 2).to_frame().set_index("coalition")["exact"],
]


@pytest.mark.parametrize(("result", "order"), [(r, 1) for r in VECTORS] + [(r, 2) for r in OF_ORDER_2])
def test_labels_win(result, order):
    assert check(GAME, result, "STII", order).verdict == "exact"
    assert check(SWAPPED, result, "STII", order).verdict == "wrong"
    with pytest.raises(sst.InputError, match="same names"):
        check(from_vector([10, 11, 12, 17], "binary", ["a", "c"]), result, "STII", order)
    with pytest.raises(sst.InputError):
        check(from_vector([10, 11, 12, 17], "binary"), result, "STII", order)


@pytest.mark.parametrize(
    "result",
    [
        pd.Series([3, 4]),
        pd.Series([3, 4])[::-1],
        pd.Series([3, 4, 10])[::-1],
        pd.DataFrame([[3, 4]], index=["first row"]),
        pd.DataFrame({"shap": [3, 4]}),
        pd.DataFrame({"feature": [1, 0], "shap": [4, 3]}),
        pd.Series({"Feature 1": 4, "Feature 0": 3}),
        pl.DataFrame(np.array([[3, 4, 10]])),
        pd.DataFrame([[3, 4]], index=pd.MultiIndex.from_tuples([("first", 1)])),
        pl.Series([{"b": 4, "a": 3}]),
        pl.Series([3, 4]),
        pa.array([3, 4]),
    ],
)
def test_positions(result):
    assert check(GAME, result, "SV").verdict == "exact"


def test_whole_numbers_in_a_frame():
    game = from_vector([10, 11, 12, 17], "binary")
    assert check(game, pd.Series({2: 4, 1: 3}), "SV").verdict == "exact"
    assert check(game, pd.Series({(2,): 2, (1,): 1, (1, 2): 4}), "STII", 2).verdict == "exact"
    game = from_vector([10, 11, 12, 17], "binary", [1, 0])
    assert check(game, sst.shapley_taylor(game, 2).to_frame(), "STII", 2).verdict == "exact"
    with pytest.raises(sst.InputError, match="by-label or by-position"):
        check(game, pd.Series([3, 4], index=[1, 0]), "SV")


def test_both_columns_of_our_own_frame_count():
    frame = sst.shapley_taylor(GAME / 3, 2).to_frame()
    assert check(GAME / 3, frame, "STII", 2).verdict == "exact"
    assert check(GAME / 3, frame.assign(value=1.0), "STII", 2).verdict == "wrong"


@pytest.mark.parametrize(
    ("result", "order", "message"),
    [
        (MATRIX, 1, "pass order=2"),
        (MATRIX.reset_index(drop=True), 2, "Name the rows too"),
        (MATRIX.stack()[:3], 2, "whole matrix"),
        (pd.DataFrame({"x": [0.5, 1.5], "shap": [3, 4]}, index=["a", "b"]), 1, "Select one"),
        (pd.DataFrame([[3, 4]], columns=["a", "a"]), 1, "same names"),
        (pd.Series({"a": 3, "b": 4, "c": 10}), 1, "same names"),
        (pl.DataFrame({"a": [3], "b": [4]}).lazy(), 1, "collect"),
    ],
)
def test_what_is_unclear_is_refused(result, order, message):
    with pytest.raises(sst.InputError, match=message):
        check(GAME, result, "STII", order)


TABLE = from_vector(np.random.default_rng(0).normal(size=16) + 10, "binary", list("abcd"))


@pytest.mark.parametrize("normalised", [False, True])
@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("index", [index.name for index in KNOWN])
def test_the_baseline_value_of_shapiqs_exact_computer(index, order, normalised, tmp_path):
    order = {"SV": 1, "BV": 1, "Moebius": 4, "Co-Moebius": 4}.get(index, order)
    raw, shift = sst.oracle.value_function(TABLE), float(TABLE[()]) * normalised
    result = shapiq.ExactComputer(game=lambda coalitions: raw(coalitions) - shift, n_players=4)(index, order)
    options = {"tolerance": 1e-7, "conventions": ["normalised"] * normalised}
    for each in (result, result.to_dict(), result.get_n_order(min_order=1, max_order=order)):
        assert check(TABLE, each, index, order, **options)
    result.baseline_value = 999
    result.to_json_file(tmp_path / "values.json")
    for each in (result, tmp_path / "values.json"):
        assert check(TABLE, each, index, order, **options).verdict == "wrong"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("KernelSHAP", {}),
        ("SVARM", {}),
        ("KernelSHAPIQ", {"index": "SII", "max_order": 2}),
        ("KernelSHAPIQ", {"index": "k-SII", "max_order": 2}),
        ("SHAPIQ", {"index": "STII", "max_order": 2}),
        ("SVARMIQ", {"index": "SII", "max_order": 2}),
        ("RegressionFSII", {"max_order": 2}),
        ("RegressionFBII", {"max_order": 2}),
    ],
)
def test_the_baseline_value_of_shapiqs_approximators(name, options):
    result = getattr(shapiq, name)(n=4, **options).approximate(16, sst.oracle.value_function(TABLE))
    assert check(TABLE, result, tolerance=1e-6)


DATA = pd.DataFrame(np.random.default_rng(1).normal(size=(60, 3)).round(1), columns=["New York", "R&D", "x+y"])
TARGET = DATA["New York"] * DATA["R&D"] + DATA["x+y"] + 3


@pytest.mark.parametrize(("index", "order"), [("SV", 1), ("BV", 1), ("SII", 2), ("k-SII", 2), ("BII", 2)])
def test_a_batch_of_shapiqs_tree_explainer(index, order):
    model, rows = RandomForestRegressor(2, max_depth=3, random_state=0).fit(DATA.values, TARGET), DATA.values[:3] + 0.01
    batch = shapiq.TreeExplainer(model, index=index, max_order=order).explain_X(rows)
    games = [sst.games.from_trees(model, x) for x in rows]
    assert check(games, batch, tolerance=1e-9)
    assert check(games[::-1], batch, tolerance=1e-9).verdict == "wrong"


@pytest.mark.parametrize("index", ["SII", "k-SII", "STII", "FSII", "FBII"])
def test_shapiqs_tabular_explainer(index):
    def predict(rows):
        return rows[:, 0] * rows[:, 1] * rows[:, 2] + 5

    rows, background = DATA.values[:2], DATA.values[5:6]
    explainer = shapiq.TabularExplainer(predict, background, index=index, max_order=2, imputer="marginal")
    games = [sst.games.from_model(predict, x, background) for x in rows]
    conventions = ["normalised"] * (index == "FBII")  # Its I(∅) is that of the normalised game.
    assert check(games, explainer.explain_X(rows, budget=8), tolerance=1e-6, conventions=conventions)


@pytest.mark.parametrize("index", ["SII", "STII"])
def test_shapiqs_baseline_imputer_loses_the_baseline_of_a_single_row(index):
    def predict(rows):
        return rows[:, 0] * rows[:, 1] * rows[:, 2] + 5

    x, background = DATA.values[0], DATA.values[5:6]
    result = shapiq.TabularExplainer(predict, background, index=index, imputer="baseline").explain(x, budget=8)
    judgement = check(sst.games.from_model(predict, x, background), result, tolerance=1e-6)
    assert (result.baseline_value, judgement.verdict, judgement.diagnoses[0].kind) == (0, "wrong", "baseline")


@pytest.mark.parametrize("make", [xgboost.XGBClassifier, lambda **kw: lightgbm.LGBMClassifier(verbose=-1, **kw)])
def test_class_1_of_a_binary_boosted_model(make):
    model, rows = make(n_estimators=2, n_jobs=1).fit(DATA.values, TARGET > 3), DATA.values[:3]
    games = [sst.games.from_trees(model, x, output=1) for x in rows]
    explainer = shap.TreeExplainer(model)
    for result in (explainer(rows), explainer.shap_values(rows)):
        assert check(games, result, "SV", output=1, precision="float32")


def test_the_classes_of_a_forest_as_lists_and_by_name():
    model, rows = RandomForestClassifier(2, random_state=0).fit(DATA, TARGET.rank() // 21), DATA[:4] + 0.01
    games = [sst.games.from_trees(model, rows[row : row + 1], output=2) for row in range(4)]
    explanation = shap.TreeExplainer(model)(rows)
    arrays = list(np.moveaxis(explanation.values, -1, 0))
    frames = [pd.DataFrame(array, columns=DATA.columns).iloc[:, ::-1] for array in arrays]
    for result in (explanation, explanation[:, ::-1], arrays, frames):
        assert [bool(check(games, result, "SV", output=output)) for output in (0, 2)] == [False, True]
