"""`check_model` on what shap, shapiq, XGBoost and LightGBM return."""

import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pytest
import shap
import shapiq
import xgboost
from dask.distributed import Client
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression

from symbolic_st.errors import InputError
from symbolic_st.models.trees import building
from symbolic_st.oracle import check_model

TRAINING = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 4)), columns=list("abcd"))
SCORE = TRAINING.a + TRAINING.b * TRAINING.c
TARGETS = {1: SCORE, 2: SCORE > 0, 3: np.digitize(SCORE, [-0.5, 0.5])}
X = TRAINING.iloc[[9, 3, 7, 1, 5, 8]]


def boosted(library, classes):
    if library == "xgboost":
        kind, options = xgboost.XGBClassifier if classes > 1 else xgboost.XGBRegressor, {}
    else:
        kind, options = lightgbm.LGBMClassifier if classes > 1 else lightgbm.LGBMRegressor, {"verbose": -1}
    return kind(n_estimators=3, max_depth=3, n_jobs=1, **options).fit(TRAINING, TARGETS[classes])


def of_xgboost(model, **kind):
    return model.get_booster().predict(xgboost.DMatrix(X), **kind)


EXPLAINERS = {
    "xgboost": ("xgboost", "SV", 1, lambda model: of_xgboost(model, pred_contribs=True)),
    "xgboost pairs": ("xgboost", "SII", 2, lambda model: of_xgboost(model, pred_interactions=True)),
    "lightgbm": ("lightgbm", "SV", 1, lambda model: model.predict(X, pred_contrib=True)),
    "shap": ("xgboost", "SV", 1, lambda model: shap.TreeExplainer(model).shap_values(X)),
    "shap pairs": ("lightgbm", "SII", 2, lambda model: shap.TreeExplainer(model).shap_interaction_values(X)),
}


@pytest.mark.parametrize("classes", TARGETS)
@pytest.mark.parametrize("name", EXPLAINERS)
def test_one_wrong_cell_in_the_last_row_and_class(name, classes):
    library, index, order, explain = EXPLAINERS[name]
    model = boosted(library, classes)
    values = np.array(explain(model))
    assert check_model(model, X, values, index, order, precision="float32")
    values[(-1,) * values.ndim] += 0.01
    judgement = check_model(model, X, values, index, order, precision="float32")
    assert (judgement.verdict, judgement.failed, judgement.failed_rows) == ("wrong", 1, (5,))
    assert (judgement.worst[0].row, judgement.worst[0].output) == (5, 2 if classes == 3 else None)


def test_shapiq_explains_one_class_at_a_time():
    model = RandomForestClassifier(3, max_depth=3, random_state=0).fit(TRAINING.to_numpy(), TARGETS[3])
    explainers = [shapiq.TreeExplainer(model, index="k-SII", max_order=2, class_index=c) for c in range(3)]
    batches = [explainer.explain_X(X.to_numpy()) for explainer in explainers]
    assert check_model(model, X.to_numpy(), batches, precision="float32")
    assert check_model(model, X.to_numpy(), batches[2], precision="float32", output=2)
    with pytest.raises(InputError, match="holds 1 output"):
        check_model(model, X.to_numpy(), batches[0], precision="float32")


def test_an_explanation_with_a_background():
    model, background = RandomForestClassifier(3, max_depth=3, random_state=0).fit(TRAINING, TARGETS[2]), TRAINING[:5]
    explanation = shap.TreeExplainer(model, background)(X)
    assert check_model(model, X, explanation, "SV", 1, background, "float32").outputs == (0, 1)
    assert check_model(model, X, explanation, "SV", 1, background, "float32")
    assert not check_model(model, X, explanation, "SV", 1, None, "float32")


def test_a_model_without_trees():
    model, background = LogisticRegression().fit(TRAINING, TARGETS[3]), TRAINING[:5]
    explanation = shap.ExactExplainer(model.predict_proba, background)(X)
    assert check_model(model.predict_proba, X, explanation, "SV", 1, background)
    with pytest.raises(InputError, match="predict_proba"):
        check_model(model, X, explanation, "SV", 1, background)


def test_rows_and_columns_are_matched_by_name():
    model = boosted("lightgbm", 1)
    frame = pd.DataFrame(model.predict(X, pred_contrib=True), index=X.index, columns=[*"abcd", "bias"])
    assert check_model(model, X, frame.iloc[::-1, ::-1], "SV")
    assert not check_model(model, X, frame.set_axis(X.index[::-1]), "SV")
    assert not check_model(model, X, frame.rename(columns={"a": "b", "b": "a"}), "SV")
    with pytest.raises(InputError, match="rows are named"):
        check_model(model, X, frame.set_axis(X.index + 100), "SV")
    rows, result = (pl.DataFrame(each.to_dict("list")) for each in (X, frame.iloc[:, ::-1]))
    assert check_model(model, rows, result, "SV")


@pytest.mark.parametrize(
    "layout",
    [lambda frame: frame, pd.DataFrame.reset_index, pd.DataFrame.transpose, lambda f: [row for _, row in f.iterrows()]],
)
def test_the_names_of_rows_count_in_every_layout(layout):
    rows = pd.DataFrame([[1.0, 2], [3, 4], [5, 6]], index=pd.Index(list("uvw"), name="id"), columns=["a", "b"])

    def verdict(rows, result):
        return check_model(lambda x: x.a + x.b, rows, layout(result), "SV", background=[[0, 0]]).verdict

    assert verdict(rows, rows[::-1]) == "exact"
    assert verdict(rows, rows.set_axis(rows.index[::-1])) == "wrong"
    with pytest.raises(InputError, match="rows are named"):
        verdict(rows, rows.set_axis(pd.Index(list("pqr"), name="id")))


def test_a_default_index_beside_shuffled_rows_has_two_readings():
    rows, model = TRAINING[:6].iloc[::-1], boosted("lightgbm", 1)
    result = pd.DataFrame(model.predict(rows, pred_contrib=True), columns=[*"abcd", "bias"])
    with pytest.raises(InputError, match="numbered in sequence"):
        check_model(model, rows, result, "SV")
    assert check_model(model, rows.reset_index(drop=True), result, "SV")
    assert check_model(model, rows.sort_index(), result.iloc[::-1].reset_index(drop=True), "SV")


@pytest.mark.parametrize("seed", range(6))
def test_a_linear_model_rounds_at_the_size_of_its_terms(seed):
    noise = np.random.default_rng(seed).normal(size=(100, 2))
    rows = noise * [1000, 1] + [1.7e9, 0]
    model = LinearRegression().fit(rows, noise.sum(axis=1))
    explanation = shap.LinearExplainer(model, rows[:50])(rows[60:63])
    assert check_model(model, rows[60:63], explanation, "SV", background=rows[:50]).verdict == "rounding"
    explanation.values[1, 1] += 1e-3
    assert check_model(model, rows[60:63], explanation, "SV", background=rows[:50]).verdict == "wrong"


def test_each_class_is_read_once(monkeypatch):
    model, outputs, read = boosted("lightgbm", 3), [], building.read_model
    monkeypatch.setattr(building, "read_model", lambda *given: outputs.append(given[-1]) or read(*given))
    assert check_model(model, X, model.predict(X, pred_contrib=True), "SV")
    assert outputs == [0, 1, 2]


def test_dask():
    model = boosted("xgboost", 3)
    arguments = model, X, of_xgboost(model, pred_interactions=True), "SII", 2, None, "float32"
    with Client(processes=False, n_workers=1, threads_per_worker=2, dashboard_address=None) as client:
        assert check_model(*arguments, executor=client) == check_model(*arguments)
