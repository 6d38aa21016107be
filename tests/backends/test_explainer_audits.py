"""`audit_explainer` finds the known faults of real explainers and planted ones, and passes what is right."""

import re
import time
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest
import shap  # noqa: F401  Imported once here, and not in each forked process.
import shapiq  # noqa: F401

import symbolic_st as sst
from audits import explainers
from symbolic_st.oracle import audit_explainer
from symbolic_st.oracle.audits import runner
from symbolic_st.oracle.audits.explainers import audit as selection
from symbolic_st.oracle.audits.explainers import generated, own, recipes
from symbolic_st.oracle.audits.explainers.faults import CHAIN_DEPTH, model_probes

FAULTS = selection.FAULTS["regressors"]
SUBJECTS = {f"{subject.library} {subject.title}": subject for subject in explainers.SUBJECTS}
ROUTING = {
    "scikit-learn/decimal-midpoint",
    "lightgbm/nan-unseen",
    "lightgbm/zero-as-missing",
    "xgboost/zero-as-missing",
}
KNOWN = {
    "shapiq TreeExplainer, path-dependent": ROUTING,
    "shapiq TreeExplainer, interventional": ROUTING,
    "shap TreeExplainer, interventional values": ROUTING | {"lightgbm/decimal-midpoint"},
    "shap TreeExplainer, interventional interaction values": {"scikit-learn/and"},
    "shap TreeExplainer, path-dependent interaction values": ROUTING - {"scikit-learn/decimal-midpoint"},
    "shap Exact explainer": {f"{library}/near-background" for library in ("scikit-learn", "xgboost", "lightgbm")},
    "shapiq TreeExplainer, interventional, ordinary models": {"scikit-learn/unused-feature+categorical"},
    "catboost ShapValues": {"catboost/ensemble"},
    "woodelf-explainer shap_values, path-dependent": ROUTING - {"lightgbm/nan-unseen"},
    "lightgbm pred_contrib, 40 features on a path": {"lightgbm/deep-chain"},
}


def by_predictions(model, x, background, order):
    values = sst.interactions(sst.games.from_model(model.predict, x, background), "STII", order=order)
    return {coalition: float(value) for coalition, value in values.items()}


def pasted(finding, **names):
    exec(finding.test, names)  # noqa: S102
    return names


@pytest.mark.parametrize("name", KNOWN)
def test_known_faults_are_found_and_their_tests_fail(name):
    subject = SUBJECTS[name]
    faults = {trait for fault in KNOWN[name] for trait in fault.partition("/")[2].split("+")}
    report = replace(subject, options={"order": 1, **subject.options, "faults": faults}).run()
    assert report.verdict == "wrong" and subject.reading != "right"
    assert {finding.fault for finding in report.findings} == KNOWN[name]
    for finding in report.findings:
        assert finding.kind == "wrong values"
        with pytest.raises(AssertionError, match="WRONG"):
            pasted(finding)["test_backend"]()


@pytest.mark.parametrize("name", [name for name, subject in SUBJECTS.items() if subject.reading == "right"])
def test_right_explainers_pass(name):
    subject = SUBJECTS[name]
    report = audit_explainer(subject.backend, **{**subject.options, "max_players": 12})
    assert report.verdict == "rounding", report
    assert {verdict for _, verdict in report.outcomes} <= {"exact", "rounding"}


def test_the_default_probes_find_wrong_interactions_beside_a_feature_at_its_background():
    report = audit_explainer(explainers.shap_exact, "STII", order=2, faults="at-background", libraries="lightgbm")
    assert [finding.fault for finding in report.findings] == ["lightgbm/at-background"]


@pytest.mark.parametrize("models", ["regressors", "ordinary"])
def test_every_pair_of_traits_meets_in_one_feature(models):
    probes = selection.selection_of(models, None).probes(["xgboost"], [1], 4, path_dependent=False)
    traits = generated.OF_REGRESSORS if models == "regressors" else generated.OF_ORDINARY_MODELS
    assert {frozenset(pair) for pair in combinations(traits, 2)} <= {probe.traits for probe in probes}
    assert all(generated._dealt(["a", "b"], 4, number, Random(0)).count({"a", "b"}) for number in range(4))


@pytest.mark.parametrize(
    ("option", "wrong"),
    [
        ("early-stopping", lambda model, rows: model.get_booster().inplace_predict(rows)),
        ("link", lambda model, rows: 2 * model.predict(rows)),
    ],
)
def test_an_option_of_the_learner_that_is_not_followed(option, wrong):
    def explain(model, x, background, order):
        return sst.interactions(sst.games.from_model(lambda rows: wrong(model, rows), x, background), "SV")

    report = audit_explainer(explain, "SV", libraries="xgboost", faults=option, isolate=False)
    assert [finding.fault for finding in report.findings] == [f"xgboost/{option}"]


def test_an_explainer_that_only_predicts_passes_every_probe():
    report = audit_explainer(by_predictions, "STII", order=2, max_players=4)
    assert report.verdict == "rounding", report
    assert {fault.partition("/")[2] for fault, _ in report.outcomes} >= set(FAULTS)
    assert any("float32" in text and "xgboost" in text for text in report.not_compared)


def rounds_x(model, x, background, order):
    return by_predictions(model, x.round(3), background, order)


def takes_the_mean_background(model, x, background, order):
    return by_predictions(model, x, background.mean(axis=0)[None], order)


def loses_the_intercept(model, x, background, order):
    model.init_.constant_[:] = 0
    return by_predictions(model, x, background, order)


def stops_at_depth_32(model, x, background, order):
    deep = model.tree_.compute_node_depths() > 32
    model.tree_.children_left[deep] = model.tree_.children_right[deep] = -1
    return by_predictions(model, x, background, order)


def overwrites_x(model, x, background, order):
    x[:] = background[0]
    return by_predictions(model, x, background, order)


@pytest.mark.parametrize(
    ("explain", "fault"),
    [
        (rounds_x, "beside-threshold"),
        (rounds_x, "near-background"),
        (takes_the_mean_background, "at-background"),
        (loses_the_intercept, "intercept"),
        (stops_at_depth_32, "deep-chain"),
        (overwrites_x, "stump"),
    ],
)
def test_planted_faults_are_found_and_the_test_passes_once_they_are_mended(explain, fault):
    options = {"libraries": "sklearn", "faults": fault, "max_players": 4, "order": 1, "isolate": False}
    (finding,) = audit_explainer(explain, "STII", **options).findings
    names = pasted(replace(finding, test=re.sub("from .* as backend", "", finding.test)), backend=explain)
    with pytest.raises(AssertionError, match="WRONG"):
        names["test_backend"]()
    names["backend"] = by_predictions
    names["test_backend"]()


def test_a_failure_shrinks():
    options = {"libraries": "sklearn", "faults": "ensemble"}
    (finding,) = audit_explainer(lambda model, x, *_: np.zeros(len(x)), "SV", **options).findings
    assert finding.n == 1 and "n_estimators=1" in finding.test


def test_a_crash_and_a_hang_are_findings():
    crashed = audit_explainer(lambda *_: 1 / 0, "SV", faults="stump")
    assert [finding.kind for finding in crashed.findings] == ["crash"] * 3
    hung = audit_explainer(lambda *_: time.sleep(60), "SV", timeout=0.3)
    assert (hung.verdict, [finding.kind for finding in hung.findings]) == ("wrong", ["hang"])
    assert len(hung.outcomes) == 1 and hung.not_run > 200


def depth(model):
    if hasattr(model, "tree_"):
        return model.get_depth()
    if hasattr(model, "get_booster"):
        return max(line.count("\t") for line in model.get_booster().get_dump()[0].splitlines())
    return model.booster_.trees_to_dataframe().node_depth.max() - 1


@pytest.mark.parametrize("library", ["scikit-learn", "xgboost", "lightgbm"])
@pytest.mark.parametrize("most", [1, 6, 12, 40])
def test_the_chains_are_deep(library, most):
    chains = [probe for probe in model_probes(library, most) if probe.fault == "deep-chain"]
    assert min(depth(probe.model()) for probe in chains[::3]) >= CHAIN_DEPTH


def test_libraries_that_are_not_installed(monkeypatch):
    monkeypatch.setattr(recipes, "is_installed", lambda module: module != "lightgbm")
    report = audit_explainer(by_predictions, "STII", faults="stump")
    assert report and "models of lightgbm, which is not installed" in report.not_compared
    with pytest.raises(sst.InputError, match="needs lightgbm"):
        audit_explainer(by_predictions, "STII", libraries="lightgbm")
    monkeypatch.setattr(recipes, "is_installed", lambda module: False)
    with pytest.raises(sst.InputError, match=re.escape('pip install ".[backends]"')):
        audit_explainer(by_predictions, "STII")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"libraries": "ngboost"}, "libraries="),
        ({"libraries": []}, "libraries="),
        ({"faults": "ties"}, "faults="),
        ({"order": []}, "order="),
        ({"order": 13}, "order"),
        ({"max_players": 0}, "max_players"),
        ({"path_dependent": "no"}, "path_dependent="),
        ({"path_dependent": True, "faults": "at-background"}, "No probe"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(sst.InputError, match=cause):
        audit_explainer(by_predictions, "STII", **options)


def test_the_manual():
    page = (Path(__file__).parents[2] / "docs/explainers.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    assert blocks and all(f"`{fault}`" in page for fault in (*FAULTS, *selection.FAULTS["ordinary"], *own.FAULTS))
    exec("\n".join(blocks), {})  # noqa: S102


def test_a_fault_that_could_not_be_tested_leaves_the_audit_inconclusive(monkeypatch):
    judge = runner.try_probe

    def try_probe(ask, probe, terms, explain=False):
        outcome = judge(ask, probe, terms, explain)
        is_open = probe.fault.endswith("/and")
        return replace(outcome, result=replace(outcome.result, verdict="inconclusive")) if is_open else outcome

    options = {"libraries": "scikit-learn", "faults": ["and", "at-background"], "isolate": False}
    assert audit_explainer(by_predictions, "STII", **options)
    monkeypatch.setattr(runner, "try_probe", try_probe)
    assert audit_explainer(by_predictions, "STII", **options).verdict == "inconclusive"
