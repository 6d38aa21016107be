"""Whole data sets on the real libraries: offsets, wide models, and models that are saved in files."""

import pickle

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import shap
import treelite
import xgboost
from sklearn.linear_model import LogisticRegression, Ridge

import symbolic_st as sst
from symbolic_st.errors import InputError

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(200, 3)).round(2), columns=["age", "size", "rate"])
X.loc[::7, "size"] = np.nan
Y, OFFSET = X.age * X.rate + X["size"].fillna(2), np.float32(RANDOM.normal(size=200))


def boosted(library):
    """A model, and its own contributions."""
    if library == "lightgbm":
        model = lightgbm.LGBMRegressor(n_estimators=5, verbose=-1).fit(X, Y).booster_
        return model, model.predict(X, pred_contrib=True)
    if library == "catboost":
        model = catboost.CatBoostRegressor(5, depth=3, verbose=0, allow_writing_files=False).fit(X, Y)
        return model, model.get_feature_importance(catboost.Pool(X), type="ShapValues")
    model = xgboost.XGBRegressor(n_estimators=5).fit(X, Y).get_booster()
    return model, model.predict(xgboost.DMatrix(X), pred_contribs=True)


@pytest.mark.parametrize("rows", [3, 200])
def test_base_margin_and_init_score(rows):
    model, _ = boosted("xgboost")
    result = model.predict(xgboost.DMatrix(X, base_margin=OFFSET), pred_contribs=True)[:rows]
    assert sst.oracle.check_model(model, X[:rows], result, "SV", precision="float32", offset=OFFSET[:rows])
    assert not sst.oracle.check_model(model, X[:rows], result, "SV", precision="float32", offset=-OFFSET[:rows])
    assert sst.oracle.check(sst.games.from_trees(model, X[:1], offset=OFFSET[0]), result[0], "SV", precision="float32")
    model = lightgbm.LGBMRegressor(n_estimators=5, verbose=-1).fit(X, Y, init_score=OFFSET)
    result = model.predict(X, pred_contrib=True)[:rows] + np.outer(OFFSET[:rows], [0, 0, 0, 1])
    assert sst.oracle.check_model(model, X[:rows], result, "SV", offset=OFFSET[:rows])
    with pytest.raises(InputError, match="offset has the shape"):
        sst.oracle.check_model(model, X[:rows], result, "SV", offset=OFFSET[:2])


def test_catboost_with_a_background_and_its_interactions():
    model, _ = boosted("catboost")
    pairs = model.get_feature_importance(catboost.Pool(X), type="ShapInteractionValues")
    assert sst.oracle.check_model(model, X, pairs, "SII", 2, conventions="bias-border")
    rows = X.to_numpy()
    exact = shap.explainers.Exact(model.predict, rows[1:5])(rows[8:14])
    assert sst.oracle.check_model(model, rows[8:14], exact, "SV", background=rows[1:5])


@pytest.mark.parametrize("policy", ["Depthwise", "Lossguide"])
def test_catboosts_trees_that_are_not_symmetric(policy):
    model = catboost.CatBoostRegressor(3, depth=8, grow_policy=policy, verbose=0, allow_writing_files=False).fit(X, Y)
    rows = X.to_numpy()
    exact = shap.explainers.Exact(model.predict, rows[1:5])(rows[8:14])
    assert sst.oracle.check_model(model, rows[8:14], exact, "SV", background=rows[1:5])


def test_a_linear_model_of_thirty_features():
    rows = RANDOM.normal(size=(50, 30))
    ridge, logistic = Ridge().fit(rows, rows.sum(axis=1)), LogisticRegression().fit(rows, rows[:, 0] > 0)
    for model, method in (ridge, ridge), (logistic, logistic.decision_function):
        result = shap.LinearExplainer(model, rows)(rows[:2])
        assert sst.oracle.check_model(method, rows[:2], result, "SV", background=rows)
        assert sst.oracle.check_model(method, rows[1:3], result, "SV", background=rows).verdict == "wrong"
    with pytest.raises(sst.LimitError, match="players in a model's game"):
        sst.games.from_model(logistic.predict, rows[0], rows)


@pytest.mark.parametrize("name", ["xgboost.json", "xgboost.ubj", "lightgbm.txt", "catboost.cbm", "treelite.bin"])
def test_from_a_shell(run, tmp_path, name):
    library, path = name.partition(".")[0], tmp_path / name
    model, result = boosted(library)
    treelite.frontend.from_xgboost(model).serialize(path) if library == "treelite" else model.save_model(str(path))
    X[list(X) if library == "treelite" else ["rate", "age", "size"]].to_csv(tmp_path / "rows.csv")
    pd.DataFrame(result, columns=[*X, "BIAS"]).to_csv(tmp_path / "result.csv", index=False, na_rep="NA")
    command = (
        "check-model",
        path,
        tmp_path / "rows.csv",
        tmp_path / "result.csv",
        "--index",
        "SV",
        "--precision",
        "float32",
    )
    assert (found := run(*command)).exit_code == 0 and "200 rows" in found.stdout
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert (found := run(*command)).exit_code == 2 and name in found.stderr


def test_arrays_from_a_shell_and_a_pickle(run, tmp_path):
    model, result = boosted("lightgbm")
    model.save_model(tmp_path / "model")
    result[17, 1] += 0.01
    np.save(tmp_path / "rows.npy", X.to_numpy())
    np.save(tmp_path / "result.npy", result)
    command = "check-model", tmp_path / "model", tmp_path / "rows.npy", tmp_path / "result.npy", "--index", "SV"
    assert (found := run(*command)).exit_code == 1 and "Wrong in 1 of 200 rows: 17." in found.stdout
    (tmp_path / "model").write_bytes(pickle.dumps(model))
    assert (found := run(*command)).exit_code == 2 and "pickle" in found.stderr
