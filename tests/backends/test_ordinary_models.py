"""`audit_explainer` on classifiers, categories, frames and a user's own models."""

import re
from itertools import product

import lightgbm
import numpy as np
import pandas as pd
import pytest
import shap  # noqa: F401  Imported once here, and not in each forked process.
from lightgbm import LGBMClassifier
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier
from sklearn.linear_model import LinearRegression

import symbolic_st as sst
from audits import explainers
from symbolic_st.models.trees.building import output_count
from symbolic_st.oracle import audit_explainer
from symbolic_st.oracle.audits.explainers import audit as selection
from symbolic_st.oracle.audits.explainers import recipes

FAULTS = selection.FAULTS["ordinary"]


def by_class(model, values_of):
    count = output_count(model)
    return values_of(None) if count == 1 else [values_of(output) for output in range(count)]


def floats(game, order):
    return {coalition: float(value) for coalition, value in sst.interactions(game, "STII", order=order).items()}


def right(model, x, background, order):
    return by_class(model, lambda output: floats(sst.games.from_trees(model, x, background, output=output), order))


def by_predictions(model, x, background, order):
    """It never reads a tree."""

    def predict(rows):
        if type(model).__name__.startswith("XGB"):
            return model.predict(rows, output_margin=True)
        if type(model).__name__.startswith("LGBM"):
            return model.predict(rows, raw_score=True)
        methods = (getattr(model, name, None) for name in ("decision_function", "predict_proba", "predict"))
        return next(filter(None, methods))(rows)

    return by_class(model, lambda output: floats(sst.games.from_model(predict, x, background, output=output), order))


def assert_fails_until_mended(finding, explain, **names):
    exec(re.sub("from .* as backend", "", finding.test), names)  # noqa: S102
    names["backend"] = explain
    with pytest.raises(AssertionError, match="WRONG"):
        names["test_backend"]()
    names["backend"] = right
    names["test_backend"]()


@pytest.mark.parametrize(("explain", "path_dependent", "order"), [(by_predictions, False, 3), (right, True, 1)])
def test_a_right_explainer_gets_no_false_alarm(explain, path_dependent, order):
    report = audit_explainer(explain, "STII", models="all", order=order, path_dependent=path_dependent, max_players=4)
    assert report.verdict == "rounding", report
    assert [verdict for _, verdict in report.outcomes].count("inconclusive") <= 2  # Where all values are next to 0.
    assert {fault.partition("/")[2] for fault, _ in report.outcomes} >= set(FAULTS) - {"at-background"}


@pytest.mark.parametrize("library", recipes.LIBRARIES)
def test_the_features_of_the_probes_interact(library):
    """Some traits leave few features that matter, and a classifier can be sure of its class with fewer."""
    degrees = []
    for probe in selection.selection_of("all", None).probes([library], [1], 4, path_dependent=False):
        if probe.copies > 1:
            dividends = sst.interactions(probe.game, "Moebius", 4)
            degrees.append(
                max(len(coalition) for coalition, value in dividends.items() if abs(value) > 1e-4 or not coalition)
            )
    assert np.mean(np.array(degrees) >= 2) > 0.9 and np.mean(np.array(degrees) >= 3) > 0.6


def test_the_fault_of_shap_on_categorical_splits_is_found():
    options = {"precision": "float32", "libraries": "sklearn", "faults": ["ordinary", "categorical"]}
    report = audit_explainer(explainers.shap_interventional, "SV", models="all", **options)
    found = [finding for finding in report.findings if finding.kind == "wrong values"]
    assert {finding.fault for finding in found} == {"scikit-learn/categorical"}
    assert_fails_until_mended(found[0], explainers.shap_interventional)


def swaps_two_classes(model, x, background, order):
    values = right(model, x, background, order)
    return [values[0], values[2], values[1]] if output_count(model) == 3 else values


def sorts_the_categories(model, x, background, order):
    for frame, name in product((x, background), x.select_dtypes("category")):
        frame[name] = frame[name].cat.rename_categories(sorted(frame[name].cat.categories))
    return right(model, x, background, order)


def loses_a_nan_in_the_third_column(model, x, background, order):
    x[2:3] = np.nan_to_num(x[2:3])
    return right(model, x, background, order)


def crashes_or_negates(model, x, background, order):
    if (background[:, 0] == x[0]).all():
        raise IndexError
    is_faulty = (background[:, -1] == x[-1]).all()
    return right(model, *((background[0], x[None]) if is_faulty else (x, background)), order)


@pytest.mark.parametrize(
    ("explain", "fault"),
    [
        (swaps_two_classes, "ordinary"),
        (swaps_two_classes, "pandas"),
        (sorts_the_categories, "pandas-categorical"),
        (loses_a_nan_in_the_third_column, "nan-seen"),
        (crashes_or_negates, "at-background"),
    ],
)
def test_planted_faults_are_found(explain, fault):
    options = {"models": "ordinary", "libraries": "lightgbm", "faults": fault, "order": 1, "isolate": False}
    findings = audit_explainer(explain, "STII", **options).findings
    assert_fails_until_mended([finding for finding in findings if finding.kind == "wrong values"][-1], explain)
    assert any(finding.kind == "crash" for finding in findings) == (explain is crashes_or_negates)


@pytest.fixture(scope="module")
def table():
    chance = np.random.default_rng(0)
    frame = pd.DataFrame({"age": chance.normal(size=200), "rooms": chance.integers(1, 5, 200)})
    frame["town"] = pd.Categorical(chance.choice(["b", "a", "c"], 200), ["b", "c", "a"])
    frame.loc[::5, "age"] = np.nan
    return frame, (frame.age.fillna(1) > 0) * 1 + (frame.rooms > 2) * (frame.town == "c")


def takes_nan_for_minus_nine(model, x, background, order):
    x = x.fillna({"age": -9}) if isinstance(x, pd.DataFrame) else np.nan_to_num(x, nan=-9)
    return right(model, x, background, order)


@pytest.mark.parametrize("as_array", [False, True])
def test_a_model_of_the_user(table, as_array):
    rows, classes = table
    rows = rows.assign(town=rows.town.cat.codes).to_numpy() if as_array else rows
    model = LGBMClassifier(n_estimators=3, n_jobs=1, verbose=-1).fit(rows, classes)
    report = audit_explainer(by_predictions, "STII", models=(model, rows), max_players=2)
    assert report and "all models but those given" in report.not_compared
    assert {fault for fault, _ in report.outcomes} == {
        f"models[0]/{f}" for f in ("ordinary", "missing", "at-background")
    }
    for explain, fault in product((takes_nan_for_minus_nine, swaps_two_classes), ("missing", "at-background")):
        (finding,) = audit_explainer(explain, "STII", models=[(model, rows)], faults=fault, order=1).findings
        assert_fails_until_mended(finding, explain, model=model, X=rows)


def test_one_class_does_not_pass_for_all():
    rows = np.arange(12.0).reshape(6, 2)
    model = RandomForestClassifier(2, random_state=0).fit(rows, [0, 0, 0, 1, 1, 1])
    (finding,) = audit_explainer(lambda *case: right(*case)[1], "STII", models=(model, rows)).findings
    assert "every class" in finding.detail


def test_values_that_the_model_refuses_are_left_out():
    rows = np.arange(12.0).reshape(6, 2)
    model = GradientBoostingRegressor(n_estimators=2).fit(rows, range(6))
    report = audit_explainer(by_predictions, "STII", models=(model, rows))
    assert report and any("models[0] refuses" in text for text in report.not_compared)


def test_bad_models():
    rows = np.arange(12.0).reshape(6, 2)
    model = GradientBoostingRegressor(n_estimators=2).fit(rows, range(6))
    for models, cause in [
        *((bad, "models=") for bad in ("classifiers", None, [], model, [model, rows], ("all", "ordinary"))),
        ((LinearRegression().fit(rows, range(6)), rows), "not a tree model"),
        ((GradientBoostingRegressor(), rows), r"models\[0\]"),
        ((model, rows[:1]), "2 rows"),
        *(((model, bad), r"models\[0\]") for bad in (rows[:, :1], None, "rows", rows[0], [[1], [1, 2]])),
    ]:
        with pytest.raises(sst.InputError, match=cause):
            audit_explainer(right, "STII", models=models)
    with pytest.raises(sst.InputError, match="other models="):
        audit_explainer(right, "STII", faults="categorical")


def test_the_explainer_gets_a_booster_that_stops_where_the_user_s_does():
    rows = np.random.default_rng(0).normal(size=(200, 3))
    booster = lightgbm.train({"verbose": -1, "n_jobs": 1}, lightgbm.Dataset(rows, rows[:, 0] * rows[:, 1]), 4)
    booster.best_iteration = 2

    def contributions(rounds):
        return lambda model, x, background, order: model.predict(x[None], pred_contrib=True, num_iteration=rounds)

    options = {"models": (booster, rows), "path_dependent": True, "faults": "ordinary"}
    assert audit_explainer(contributions(None), "SV", **options).verdict == "rounding"
    assert audit_explainer(contributions(4), "SV", **options).verdict == "wrong"


def test_a_model_that_cannot_be_pickled():
    rows = np.arange(12.0).reshape(6, 2)
    model = GradientBoostingRegressor(n_estimators=2).fit(rows, range(6))
    model.callback = lambda: None
    with pytest.raises(sst.InputError, match="isolate=False"):
        audit_explainer(by_predictions, "STII", models=(model, rows))
    assert audit_explainer(by_predictions, "STII", models=(model, rows), isolate=False)


def test_a_fault_without_a_probe_is_listed_as_not_compared():
    rows = np.arange(12).reshape(6, 2)
    model = RandomForestClassifier(2, random_state=0).fit(rows, [0, 0, 0, 1, 1, 1])
    on_integers = audit_explainer(right, "STII", models=(model, rows), order=1)
    assert "missing values on models[0], as no column of its X can hold NaN" in on_integers.not_compared
    named = audit_explainer(right, "STII", libraries="scikit-learn", faults=["stump", "zero-as-missing"], order=1)
    assert "zero-as-missing, for which these models and options have no probe" in named.not_compared
