"""`check` raises no false alarm on right explainers' outputs, passed exactly as they are returned."""

import lightgbm
import numpy as np
import pytest
import shap
import xgboost
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier, RandomForestRegressor

import symbolic_st as sst

ROWS = 21
BOOSTING = {"n_estimators": 3, "max_depth": 3, "n_jobs": 1}
LIGHT = {**BOOSTING, "min_child_samples": 3, "verbose": -1}
MODELS = {
    "xgboost": (lambda: xgboost.XGBRegressor(**BOOSTING), 0),
    "xgboost-binary": (lambda: xgboost.XGBClassifier(**BOOSTING), 2),
    "xgboost-classes": (lambda: xgboost.XGBClassifier(**BOOSTING), 3),
    "lightgbm": (lambda: lightgbm.LGBMRegressor(**LIGHT), 0),
    "lightgbm-binary": (lambda: lightgbm.LGBMClassifier(**LIGHT), 2),
    "lightgbm-classes": (lambda: lightgbm.LGBMClassifier(**LIGHT), 3),
    "forest": (lambda: RandomForestRegressor(3, max_depth=5, random_state=0), 0),
    "forest-binary": (lambda: RandomForestClassifier(3, max_depth=4, random_state=0), 2),
    "forest-classes": (lambda: RandomForestClassifier(3, max_depth=4, random_state=0), 3),
    "boosting": (lambda: GradientBoostingRegressor(n_estimators=3, random_state=0), 0),
}
FEATURES = [2, 3, 4, 5, 7]  # With 2 and 3, an axis of classes is as long as one of features.


def outputs(model, rows):
    """Each result, with its order and where it has its classes."""
    explainer = shap.TreeExplainer(model, feature_perturbation="tree_path_dependent")
    yield explainer.shap_values(rows), 1, "class-last"
    yield explainer(rows), 1, "class-last"
    yield explainer.shap_interaction_values(rows), 2, "class-last"
    yield explainer(rows, interactions=True), 2, "class-last"
    if isinstance(model, xgboost.XGBModel):
        yield model.get_booster().predict(xgboost.DMatrix(rows), pred_contribs=True), 1, "class-first"
        yield model.get_booster().predict(xgboost.DMatrix(rows), pred_interactions=True), 2, "class-first"
    if isinstance(model, lightgbm.LGBMModel):
        yield model.predict(rows, pred_contrib=True), 1, "class-first"


def test_there_are_a_thousand_rows():
    assert ROWS * len(MODELS) * len(FEATURES) >= 1000


@pytest.mark.parametrize("n", FEATURES)
@pytest.mark.parametrize("name", MODELS)
def test_right_outputs_pass_and_their_rows_cannot_be_swapped(name, n):
    build, classes = MODELS[name]
    random = np.random.default_rng([n, list(MODELS).index(name)])
    data = random.normal(size=(120 + ROWS, n))
    targets = data[:, 0] * data[:, 1] + data @ random.normal(size=n) + 3
    targets = targets.argsort().argsort() * classes // len(data) if classes else targets * 10.0 ** (n - 4)
    if n % 2 and name != "boosting":
        data[random.random(data.shape) < 0.1] = np.nan
    model, rows = build().fit(data[ROWS:], targets[ROWS:]), data[:ROWS]
    output = n % classes if classes > 2 or name == "forest-binary" else None
    games = [sst.games.from_trees(model, x, output=output) for x in rows]
    for result, order, layout in outputs(model, rows):
        options = {"output": output, "precision": "float32" if "xgboost" in name else "float64"}
        try:
            judgement = sst.oracle.check(games, result, "SII", order, **options)
        except sst.InputError as error:
            assert "can be read in two ways" in str(error)
            judgement = sst.oracle.check(games, result, "SII", order, conventions=layout, **options)
        assert judgement, (order, layout, judgement)
        assert judgement.compared >= ROWS * n**order
    if output is not None:
        options["conventions"] = layout
    assert sst.oracle.check(games[::-1], result, "SII", order, **options).verdict == "wrong"
