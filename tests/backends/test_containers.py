"""Labels survive every container."""

from collections import namedtuple

import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import shap
import xgboost
from hypothesis import given
from hypothesis import strategies as st

import symbolic_st as sst
from symbolic_st.errors import InputError

FRAMES = {
    "pandas": lambda frame: frame,
    "transposed": lambda frame: frame.T,
    "polars": lambda frame: pl.DataFrame(frame.sort_index().to_dict("list")),
    "table": lambda frame: pa.table(frame.sort_index().to_dict("list")),
    "batch": lambda frame: pa.record_batch(frame.sort_index().to_dict("list")),
    "lists": lambda frame: frame.sort_index().to_dict("list"),
    "records": lambda frame: frame.sort_index().to_dict("records"),
    "named tuples": lambda frame: list(frame.sort_index().itertuples(index=False)),
    "series": lambda frame: [row for _, row in frame.sort_index().iterrows()],
    "structs": lambda frame: pl.DataFrame(frame.sort_index().to_dict("list")).to_struct(),
    "arrow structs": lambda frame: pa.array(frame.sort_index().to_dict("records")),
    "record array": lambda frame: frame.to_records(index=False),
    "lazy": lambda frame: pl.DataFrame(frame.to_dict("list")).lazy(),
    "reader": lambda frame: pa.table(frame.to_dict("list")).to_reader(),
}
REFUSED = {"record array", "lazy", "reader"}
VALUES = pd.DataFrame([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 9.0, 8.0]], columns=["a", "b", "c"])


@pytest.mark.parametrize("kind", FRAMES)
@given(rows=st.permutations(range(3)), columns=st.permutations("abc"), error=st.sampled_from([0, 1]))
def test_a_shuffled_result_gets_the_same_verdict_or_a_refusal(kind, rows, columns, error):
    games = [sst.games.from_dividends(row) for row in VALUES.to_dict("records")]
    result = FRAMES[kind]((VALUES + np.diag([0, error, 0])).loc[rows, columns])
    if kind in REFUSED or (kind in ("pandas", "transposed") and rows != sorted(rows)):
        with pytest.raises(InputError):
            sst.oracle.check(games, result, "SV")
    else:
        assert sst.oracle.check(games, result, "SV").verdict == ("wrong" if error else "exact")


def test_a_named_tuple_is_matched_by_name():
    x = namedtuple("Row", "b a")(b=0, a=1)
    assert sst.games.from_model(lambda rows: rows["a"], x, pd.DataFrame({"a": [0], "b": [0]}))["a"] == 1


def test_by_label_on_a_series():
    game = sst.games.from_dividends({0: 1, 1: 2}, [1, 0])
    assert sst.oracle.check(game, pd.Series([1, 2]), "SV", conventions="by-label").verdict == "exact"


def test_a_multiindex_saved_to_excel(tmp_path):
    index = pd.MultiIndex.from_product([[0, 1], [0, 1]], names=["a", "b"])
    pd.DataFrame({"value": [0, 1, 2, 5]}, index).to_excel(tmp_path / "game.xlsx")
    game = sst.load(tmp_path / "game.xlsx")
    assert (game["a"], game["b"], game["a", "b"]) == (2, 1, 5)


def test_string_views_and_weights_of_pyarrow():
    rows = pa.table({"kind": pa.array(["u", "v"], pa.string_view()), "columns": [1, 2]})

    def predict(table):
        return [(row["kind"] == "u") + row["columns"] for row in table.to_pylist()]

    game = sst.games.from_model(predict, rows[:1], rows, weights=pa.array([1, 3]))
    assert (game[()], 4 * game["kind"], 4 * game["columns"]) == (2, 11, 5)


def test_a_feature_named_columns():
    rows = pd.DataFrame({"columns": [1, 0], "values": [2, 0]})
    assert sst.oracle.check_model(
        lambda frame: frame.sum(axis=1), rows.iloc[0], rows.iloc[0], "SV", background=rows[1:]
    )


def test_xgboost_on_multiindex_columns():
    X = pd.DataFrame(
        np.random.default_rng(0).normal(size=(60, 2)), columns=pd.MultiIndex.from_product([["a"], ["x", "y"]])
    )
    model = xgboost.XGBRegressor(n_estimators=3).fit(X, X.prod(axis=1))
    result = model.get_booster().predict(xgboost.DMatrix(X[:3]), pred_contribs=True)
    assert sst.oracle.check_model(model, X[:3], result, "SV", precision="float32")


def test_lightgbm_with_a_custom_multiclass_objective():
    X = np.random.default_rng(0).normal(size=(200, 3))

    def objective(labels, margins):
        return margins - np.eye(3)[labels.astype(int)], np.ones_like(margins)

    model = lightgbm.LGBMClassifier(n_estimators=3, objective=objective, verbose=-1).fit(X, X.argmax(axis=1))
    assert sst.oracle.check_model(model, X[:2], model.predict(X[:2], pred_contrib=True), "SV").outputs == (0, 1, 2)
    assert sst.oracle.check_model(model, X[:2], model.predict(X[:2], pred_contrib=True), "SV")


def test_a_masker_with_categories():
    X = pd.DataFrame({"kind": pd.Categorical([5, 7, 7]), "size": [1.0, 2.0, 6.0]})
    masker = shap.maskers.Independent(X)
    games = [
        sst.games.from_model(lambda rows: rows.kind.cat.codes * rows["size"], X[1:2], each) for each in (X, masker)
    ]
    assert [games[0][members] for members in sst.subsets(X.columns)] == [games[1][m] for m in sst.subsets(X.columns)]
