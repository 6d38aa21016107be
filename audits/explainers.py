"""The explainers of models that are audited, each called as its manual says."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

from audits.subject import Reading, Subject
from symbolic_st.oracle import audit_explainer
from symbolic_st.oracle.audits.explainers.recipes import OPTIONS


def _row(x: Any) -> Any:
    """A frame is a table of one row already."""
    return x[None] if x.ndim == 1 else x


def _shapiq(model: Any, x: Any, **options: Any) -> Any:
    """shapiq explains one class at a time, and one row as a vector."""
    explainer = import_module("shapiq").TreeExplainer
    classes = len(getattr(model, "classes_", ()))
    if not classes:
        return explainer(model, **options).explain(x)
    if classes == 2 and "Forest" not in type(model).__name__:
        return explainer(model, class_index=1, **options).explain(x)
    return [explainer(model, class_index=each, **options).explain(x) for each in range(classes)]


def shapiq_path_dependent(model: Any, x: Any, background: None, order: int) -> Any:
    return _shapiq(model, x, index="k-SII", max_order=order)


def shapiq_interventional(model: Any, x: Any, background: Any, order: int) -> Any:
    options = {"mode": "interventional", "reference_dataset": background, "backend": "shapiq"}
    return _shapiq(model, x, index="STII", max_order=order, **options)


def shap_path_dependent(model: Any, x: Any, background: None, order: int) -> Any:
    explainer = import_module("shap").TreeExplainer(model, feature_perturbation="tree_path_dependent")
    return explainer(_row(x), interactions=order == 2)


def shap_interventional(model: Any, x: Any, background: Any, order: int) -> Any:
    """Without shap's own test of the sum, which would turn some wrong values into errors."""
    explainer = import_module("shap").TreeExplainer(model, background, feature_perturbation="interventional")
    return explainer(_row(x), check_additivity=False) if order == 1 else explainer.shap_interaction_values(_row(x))


def shap_exact(model: Any, x: Any, background: Any, order: int) -> Any:
    return import_module("shap").explainers.Exact(model.predict, background)(_row(x), interactions=order, silent=True)


def shap_exact_margin(model: Any, x: Any, background: Any, order: int) -> Any:
    """For LightGBM."""
    explainer = import_module("shap").explainers.Exact(partial(model.predict, raw_score=True), background)
    return explainer(_row(x), interactions=order, silent=True)


def xgboost_contributions(model: Any, x: Any, background: None, order: int) -> Any:
    options = {"missing": model.missing, "feature_types": model.feature_types, "enable_categorical": True}
    rows = import_module("xgboost").DMatrix(_row(x), **options)
    rounds = 0, getattr(model, "best_iteration", -1) + 1
    kind = {"pred_contribs": order == 1, "pred_interactions": order == 2}
    return model.get_booster().predict(rows, iteration_range=rounds, **kind)


def lightgbm_contributions(model: Any, x: Any, background: None, order: int) -> Any:
    return model.predict(_row(x), pred_contrib=True)


def catboost_shap_values(model: Any, x: Any, background: Any, order: int) -> Any:
    """With a background, CatBoost insists on targets, which play no part. The axis of classes comes first."""

    def pool(rows: Any) -> Any:
        return import_module("catboost").Pool(rows, [0] * len(rows))

    reference = None if background is None else pool(background)
    values = model.get_feature_importance(pool(_row(x)), "ShapValues", thread_count=1, reference_data=reference)[0]
    return values if values.ndim == 1 else list(values)


def woodelf_values(model: Any, x: Any, background: Any, order: int) -> Any:
    """Woodelf takes only frames."""
    frame = import_module("pandas").DataFrame
    explainer = import_module("woodelf").WoodelfExplainer(model, None if background is None else frame(background))
    return explainer.shap_values(frame(_row(x)), verbose=False)


def _subject(library: str, title: str, backend: Callable[..., Any], reading: Reading, **options: Any) -> Subject:
    return Subject(library, title, audit_explainer, backend, {"timeout": 120, **options}, reading)


def _ordinary(subject: Subject, reading: Reading, **options: Any) -> Subject:
    """The same call, on classifiers, categories, frames and histogram boosting."""
    stated = {**subject.options, "models": "ordinary", **options}
    return replace(subject, title=f"{subject.title}, ordinary models", options=stated, reading=reading)


_LONG_PATHS = {"index": "SV", "path_dependent": True, "faults": "deep-chain", "max_players": 40}
_ON_ARRAYS = ["ordinary", "unused-feature", "nan-seen", "nan-unseen", "at-background", "categorical", *OPTIONS]

_SHAPIQ = [
    _subject(
        "shapiq",
        "TreeExplainer, path-dependent",
        shapiq_path_dependent,
        "bug",
        index="k-SII",
        max_players=40,
        path_dependent=True,
    ),
    _subject("shapiq", "TreeExplainer, interventional", shapiq_interventional, "bug", index="STII", max_players=40),
]
_SHAP_BY_PATHS = _subject(
    "shap", "TreeExplainer, path-dependent values", shap_path_dependent, "right", index="SV", path_dependent=True
)
_SHAP = [
    _subject(
        "shap",
        "TreeExplainer, path-dependent interaction values",
        shap_path_dependent,
        "bug",
        index="SII",
        order=2,
        path_dependent=True,
    ),
    _subject(
        "shap",
        "TreeExplainer, interventional values",
        shap_interventional,
        "bug",
        index="SV",
        precision="float32",
        max_players=40,
    ),
]
_SHAP_EXACT = _subject("shap", "Exact explainer", shap_exact, "bug", index="STII", max_players=6)
_BOOSTERS = [
    _subject(
        "xgboost",
        "pred_contribs and pred_interactions",
        xgboost_contributions,
        "right",
        index="SII",
        libraries="xgboost",
        precision="float32",
        max_players=40,
        path_dependent=True,
    ),
    _subject(
        "lightgbm",
        "pred_contrib",
        lightgbm_contributions,
        "right",
        index="SV",
        libraries="lightgbm",
        path_dependent=True,
    ),
]

_ON_CATBOOST = {"index": "SV", "libraries": "catboost", "models": "all"}
_CATBOOST = [
    _subject("catboost", "ShapValues", catboost_shap_values, "bug", path_dependent=True, **_ON_CATBOOST),
    _subject("catboost", "ShapValues with reference data", catboost_shap_values, "not supported", **_ON_CATBOOST),
    _subject(
        "shap",
        "trees of CatBoost, with a background",
        shap_interventional,
        "bug",
        precision="float32",
        index="SV",
        libraries="catboost",
    ),
]
_WOODELF = [
    _subject(
        "woodelf-explainer",
        f"shap_values, {kind}",
        woodelf_values,
        "bug",
        index="SV",
        precision="float32",
        path_dependent=kind == "path-dependent",
    )
    for kind in ("path-dependent", "interventional")
]

SUBJECTS: list[Subject] = [
    *_SHAPIQ,
    *(_ordinary(subject, "bug", faults=_ON_ARRAYS) for subject in _SHAPIQ),
    _SHAP_BY_PATHS,
    *_SHAP,
    *(_ordinary(subject, "bug") for subject in (_SHAP_BY_PATHS, *_SHAP)),
    _subject(
        "shap",
        "TreeExplainer, path-dependent values, 40 features on a path",
        shap_path_dependent,
        "limited precision",
        libraries="scikit-learn",
        **_LONG_PATHS,
    ),
    _subject(
        "shap",
        "TreeExplainer, interventional interaction values",
        shap_interventional,
        "bug",
        index="SII",
        order=2,
        precision="float32",
        libraries="scikit-learn",
        faults="and",
    ),
    _SHAP_EXACT,
    _ordinary(replace(_SHAP_EXACT, backend=shap_exact_margin), "bug", libraries="lightgbm", faults=_ON_ARRAYS),
    *_BOOSTERS,
    *(_ordinary(subject, "right") for subject in _BOOSTERS),
    *_CATBOOST,
    *_WOODELF,
    _subject(
        "lightgbm",
        "pred_contrib, 40 features on a path",
        lightgbm_contributions,
        "limited precision",
        libraries="lightgbm",
        **_LONG_PATHS,
    ),
]
