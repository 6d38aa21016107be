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


def test_an_index_that_says_another_sequence_is_not_dropped():
    model, result = boosted("xgboost")
    rows, backwards = X[:3].to_numpy(), pd.Series([1.0, 2.0, 3.0])[::-1]
    with pytest.raises(InputError, match="offset has another index than X"):
        sst.oracle.check_model(model, rows, result[:3], "SV", offset=backwards)
    with pytest.raises(InputError, match="weights has another index than the background"):
        sst.games.from_trees(model, rows[0], rows, weights=backwards)
    with pytest.raises(InputError, match="weights has another index than the background"):
        sst.games.from_trees(model, X[:1], X[:3].set_axis([1, 0, 5]), weights=pd.Series([1, 0, 0]))
    by_position = sst.games.from_trees(model, rows[0], rows, weights=backwards.set_axis([7, 9, 8]))
    assert by_position[()] == sst.games.from_trees(model, rows[0], rows, weights=[3, 2, 1])[()]


@pytest.mark.parametrize(
    "index", [pd.Index([np.nan, 7]), pd.Index([pd.NA, 7], dtype="Int64"), pd.Index([(1, np.nan), (1, 7)])]
)
def test_the_name_of_a_row_may_be_missing(index):
    rows = pd.DataFrame([[1.0, 2.0], [3.0, 4.0]], columns=["a", "b"], index=index)
    for result, verdict in (rows.iloc[::-1], "exact"), (rows.set_axis(index[::-1]), "wrong"):
        assert sst.oracle.check_model(lambda r: r.a + r.b, rows, result, "SV", 1, rows[:1] * 0).verdict == verdict


@pytest.mark.parametrize("width", [4, 30])
def test_a_binary_margin_has_no_second_output(width):
    rows = np.random.default_rng(0).normal(size=(50, width))
    model = LogisticRegression().fit(rows, rows[:, 0] > 0)
    with pytest.raises(InputError, match="leave out output=1"):
        sst.oracle.check_model(model.decision_function, rows[:3], rows[:3], "SV", background=rows[:10], output=1)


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


@pytest.fixture
def shell(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda model, *more: run("check-model", model, "rows.csv", "result.csv", "--index", "SV", *more)


@pytest.mark.parametrize(("row", "options"), [(50, {}), (0, {}), (0, {"header": False, "na_rep": "nan"})])
def test_a_row_of_missing_values_in_a_file(shell, row, options):
    model, rows = boosted("lightgbm")[0], X.copy()
    model.save_model("model")
    rows.iloc[row] = np.nan
    result = pd.DataFrame(np.asarray(model.predict(rows, pred_contrib=True)), columns=[*X, "bias"])
    rows.to_csv("rows.csv", index=False, **options)
    result.to_csv("result.csv", index=False, **options)
    assert (found := shell("model")).exit_code == 0 and "200 rows" in found.stdout
    result.iloc[row] = np.nan
    result.to_csv("result.csv", index=False, **options)
    assert f"Wrong in 1 of 200 rows: {row}." in shell("model").stdout
    rows.iloc[-1] = np.nan
    rows.to_csv("rows.csv", index=False)
    assert (found := shell("model")).exit_code == 2 and "line 201 has only blank cells" in found.stderr


def test_a_saved_model_that_was_stopped_early(shell):
    model = xgboost.XGBRegressor(n_estimators=9, early_stopping_rounds=2).fit(X, Y, eval_set=[(X, -Y)], verbose=False)
    model.save_model("model.json")
    np.savetxt("rows.csv", X, delimiter=",")
    pd.DataFrame(shap.TreeExplainer(model).shap_values(X), columns=X.columns).to_csv("result.csv", index=False)
    assert "--rounds 1 if" in shell("model.json").stderr
    assert [shell("model.json", "--precision", "float32", "--rounds", n).exit_code for n in "134"] == [0, 1, 2]


@pytest.mark.parametrize("library", ["lightgbm", "xgboost"])
def test_categories_that_are_numbers_are_not_taken_for_codes(shell, library):
    rows = X.assign(rate=pd.Categorical([10, 20, 30, 40] * 50))
    target = Y + rows.rate.astype(int) % 20
    if library == "lightgbm":
        model = lightgbm.LGBMRegressor(n_estimators=3, verbose=-1).fit(rows, target).booster_
        result = model.predict(rows, pred_contrib=True)
    else:
        model = xgboost.XGBRegressor(n_estimators=3, enable_categorical=True).fit(rows, target).get_booster()
        result = model.predict(xgboost.DMatrix(rows, enable_categorical=True), pred_contribs=True)
    model.save_model("model.json")
    np.savetxt("result.csv", result, delimiter=",")
    rows.to_csv("rows.csv", index=False)
    assert "position in [10, 20, 30, 40]" in shell("model.json").stderr
    rows.assign(rate=rows.rate.cat.codes).to_csv("rows.csv", index=False)
    assert shell("model.json", "--precision", "float32").exit_code == 0


def test_a_damaged_array(shell, tmp_path):
    boosted("lightgbm")[0].save_model("model")
    np.save("rows.npy", X)
    (tmp_path / "rows.csv").write_bytes((tmp_path / "rows.npy").read_bytes().replace(b"}", b" ", 1))
    assert (found := shell("model")).exit_code == 2 and "not an .npy file" in found.stderr


def test_a_catboost_ranker():
    pool = catboost.Pool(X, Y > 2, group_id=np.arange(200) // 10)
    model = catboost.CatBoostRanker(3, depth=3, verbose=0, allow_writing_files=False).fit(pool)
    assert sst.oracle.check_model(model, X, model.get_feature_importance(pool, "ShapValues"), "SV")


def test_the_layouts_of_classes_that_must_be_stated():
    classes = np.arange(200) % 5
    model = catboost.CatBoostClassifier(3, depth=3, verbose=0, allow_writing_files=False).fit(X, classes)
    values = model.get_feature_importance(catboost.Pool(X), "ShapValues")
    for result, convention in (values[:, :, :-1], "class-first"), (values.swapaxes(1, 2), "class-last"):
        with pytest.raises(InputError, match=f"state the convention {convention}"):
            sst.oracle.check_model(model, X, result, "SV")
        assert sst.oracle.check_model(model, X, result, "SV", conventions=convention)
