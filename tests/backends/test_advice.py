"""What the oracle says of real libraries' output, and where following its advice leads."""

import re

import numpy as np
import pytest
import shap
import xgboost
from catboost import CatBoostClassifier, CatBoostRegressor, Pool
from lightgbm import LGBMRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import symbolic_st as sst
from symbolic_st.oracle import audit_explainer, check, check_model

X = np.random.default_rng(0).normal(size=(300, 3))
Y = X[:, 0] * X[:, 1] + X[:, 2]
QUIET = {"iterations": 8, "depth": 3, "verbose": 0, "allow_writing_files": False, "thread_count": 1}


def contributions(model, rows, **options):
    return model.get_booster().predict(xgboost.DMatrix(rows), pred_contribs=True, **options)


@pytest.mark.parametrize(("offset", "verdict"), [(0, "wrong"), (10_000, "inconclusive")])
def test_saabas_values_never_pass_and_are_named(offset, verdict):
    model = xgboost.XGBRegressor(n_estimators=10, max_depth=3, n_jobs=1).fit(X, Y + offset)
    report = check_model(model, X[:5], contributions(model, X[:5], approx_contribs=True), "SV", precision="float32")
    assert report.verdict == verdict and "Saabas" in report.diagnoses[0].text
    assert check_model(model, X[:5], contributions(model, X[:5]), "SV", precision="float32")

    def approximate(model, x, background, order):
        return contributions(model, x[None], approx_contribs=True)

    assert not audit_explainer(approximate, "SV", models=(model, X), path_dependent=True, isolate=False)


def test_tree_explainers_pass_on_prices():
    prices = 300_000 + 60_000 * Y
    model = xgboost.XGBRegressor(n_estimators=100, max_depth=4, n_jobs=1).fit(X, prices)
    assert check_model(model, X[:10], contributions(model, X[:10]), "SV", precision="float32")
    forest = RandomForestRegressor(10, max_depth=5, random_state=0).fit(X, prices)
    values = shap.TreeExplainer(forest, X[10:30])(X[:5])
    assert check_model(forest, X[:5], values, "SV", background=X[10:30], precision="float32")


@pytest.mark.parametrize("background", [None, X[5:9]], ids=["path-dependent", "interventional"])
def test_the_scale_of_a_log_link_is_named(background):
    model = LGBMRegressor(n_estimators=5, objective="poisson", verbose=-1).fit(X, np.exp(Y))
    values = shap.TreeExplainer(model, background).shap_values(X[:2])
    assert "log link" in str(check_model(model.predict, X[:2], values, "SV", background=X[5:9]))


def test_the_border_of_catboosts_interaction_values():
    model = CatBoostRegressor(**QUIET).fit(X, Y + 5)
    values = model.get_feature_importance(Pool(X[:3]), type="ShapInteractionValues")
    assert "bias-border" in str(check_model(model, X[:3], values, "SII", 2))
    assert check_model(model, X[:3], values, "SII", 2, conventions="bias-border")
    game = sst.games.from_trees(model, X[0])
    assert abs(values[0, 3, 0] - game[()]) > 1e-4 and check(game, values[0], "SII", 2, conventions="bias-border")


def test_a_catboost_classifier_is_judged_on_its_margin():
    model = CatBoostClassifier(**QUIET).fit(X, Y > 0)
    assert check_model(model, X[:3], model.get_feature_importance(Pool(X[:3]), type="ShapValues"), "SV")


def test_the_advice_for_a_catboost_model_with_categories():
    rows = np.column_stack([np.round(X[:, 0]).astype(int), (10 * X[:, 1:]).astype(int)])
    model = CatBoostClassifier(cat_features=[0], **QUIET).fit(rows, Y > 0)
    with pytest.raises(sst.InputError, match="categorical feature '0'") as refusal:
        check_model(model, rows[:1], [[0, 0, 0]], "SV")
    margin = eval(re.search(r"lambda rows: .*\)", str(refusal.value))[0], {"model": model})  # noqa: S307
    values = shap.explainers.Exact(lambda cells: margin(cells.astype(int)), rows[1:5])(rows[:1])
    assert check_model(margin, rows[:1], values, "SV", background=rows[1:5])


@pytest.mark.parametrize(("kind", "target"), [(RandomForestRegressor, Y), (RandomForestClassifier, Y > 0)])
def test_the_advice_for_a_pipeline_that_ends_in_a_forest(kind, target):
    model = make_pipeline(StandardScaler(), kind(3, max_depth=3, random_state=0)).fit(X, target)
    values = shap.TreeExplainer(model[-1])(model[:-1].transform(X[:3]))
    with pytest.raises(sst.InputError, match=re.escape("give model[-1] as the model and model[:-1].transform(X)")):
        check_model(model, X[:3], values, "SV")
    assert check_model(model[-1], model[:-1].transform(X[:3]), values, "SV")
