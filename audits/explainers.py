"""The explainers of models that are audited, each called as its manual says."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from audits.subject import Reading, Subject
from symbolic_st.oracle import audit_explainer


def shapiq_path_dependent(model: Any, x: Any, background: None, order: int) -> Any:
    return import_module("shapiq").TreeExplainer(model, index="k-SII", max_order=order).explain(x)


def shapiq_interventional(model: Any, x: Any, background: Any, order: int) -> Any:
    options = {"mode": "interventional", "reference_dataset": background, "backend": "shapiq"}
    return import_module("shapiq").TreeExplainer(model, index="STII", max_order=order, **options).explain(x)


def shap_path_dependent(model: Any, x: Any, background: None, order: int) -> Any:
    explainer = import_module("shap").TreeExplainer(model, feature_perturbation="tree_path_dependent")
    return explainer(x[None], interactions=order == 2)


def shap_interventional(model: Any, x: Any, background: Any, order: int) -> Any:
    """Without shap's own test of the sum, which would turn some wrong values into errors."""
    explainer = import_module("shap").TreeExplainer(model, background, feature_perturbation="interventional")
    return explainer(x[None], check_additivity=False) if order == 1 else explainer.shap_interaction_values(x[None])


def shap_exact(model: Any, x: Any, background: Any, order: int) -> Any:
    return import_module("shap").explainers.Exact(model.predict, background)(x[None], interactions=order, silent=True)


def xgboost_contributions(model: Any, x: Any, background: None, order: int) -> Any:
    rows = import_module("xgboost").DMatrix(x[None], missing=model.missing)
    return model.get_booster().predict(rows, pred_contribs=order == 1, pred_interactions=order == 2)


def lightgbm_contributions(model: Any, x: Any, background: None, order: int) -> Any:
    return model.predict(x[None], pred_contrib=True)


def _subject(
    library: str, title: str, backend: Callable[..., Any], reading: Reading, remark: str, **options: Any
) -> Subject:
    return Subject(library, title, audit_explainer, backend, {"timeout": 120, **options}, reading, remark)


_SHAPIQ_ROUTING = (
    "Some rows reach another leaf than in the model. scikit-learn rounds its input to float32 and shapiq does not: its "
    "source holds that this cannot be observed, but it can at 0.3 between 0.2 and 0.4. It also departs from LightGBM "
    "on a NaN unseen in training and on `zero_as_missing`, and from XGBoost on `missing=0`."
)
_UNWINDING = (
    "The error grows with the number of different features on one path, and passes float64's allowance only on chains "
    "far deeper than usual trees. The case shown is shrunk until it only just fails; with 40 features the error "
    "is below 1e-9 of the largest leaf."
)
_LONG_PATHS = {"index": "SV", "path_dependent": True, "faults": "deep-chain", "max_players": 40}

SUBJECTS: list[Subject] = [
    _subject(
        "shapiq",
        "TreeExplainer, path-dependent",
        shapiq_path_dependent,
        "bug",
        _SHAPIQ_ROUTING,
        index="k-SII",
        path_dependent=True,
        max_players=40,
    ),
    _subject(
        "shapiq",
        "TreeExplainer, interventional",
        shapiq_interventional,
        "bug",
        "The same faults of routing as in the path-dependent mode.",
        index="STII",
        max_players=40,
    ),
    _subject(
        "shap",
        "TreeExplainer, path-dependent values",
        shap_path_dependent,
        "right",
        "For models of XGBoost and LightGBM, shap returns those libraries' own contributions.",
        index="SV",
        path_dependent=True,
    ),
    _subject(
        "shap",
        "TreeExplainer, path-dependent values, 40 features on a path",
        shap_path_dependent,
        "limited precision",
        _UNWINDING,
        libraries="scikit-learn",
        **_LONG_PATHS,
    ),
    _subject(
        "shap",
        "TreeExplainer, path-dependent interaction values",
        shap_path_dependent,
        "bug",
        "That each cell holds half of a pair's SII is a convention, and is read so. The faults are in missing values, "
        "which `shap_values` gets right on the same models: XGBoost's `missing=` is not passed on to the `DMatrix`, "
        "and LightGBM's rules for an unseen NaN and for `zero_as_missing` are not followed.",
        index="SII",
        order=2,
        path_dependent=True,
    ),
    _subject(
        "shap",
        "TreeExplainer, interventional values",
        shap_interventional,
        "bug",
        "Its values have the precision of float32, which is allowed for here. Beyond that, rows at or beside a "
        "threshold of scikit-learn or LightGBM, a NaN unseen by LightGBM, `zero_as_missing` and XGBoost's `missing=0` "
        "reach another leaf than in the model. shap's additivity check is turned off, so that the values can be seen.",
        index="SV",
        precision="float32",
        max_players=40,
    ),
    _subject(
        "shap",
        "TreeExplainer, interventional interaction values",
        shap_interventional,
        "bug",
        "They are not implemented. shap prints a line that says so, raises no error, and returns zeros. "
        "As that is so for any model, only one kind of probe is run.",
        index="SII",
        order=2,
        precision="float32",
        libraries="scikit-learn",
        faults="and",
    ),
    _subject(
        "shap",
        "Exact explainer",
        shap_exact,
        "bug",
        "Its matrices hold STII, not SII, which is a convention. The masker takes a feature as unchanged if x and the "
        "background pass `numpy.isclose`, to save predictions, so a step between 1,000,000 and 1,000,003 is lost. "
        "If no feature is left, a vector of zeros comes back even where a matrix was asked for.",
        index="STII",
        max_players=6,
    ),
    _subject(
        "xgboost",
        "pred_contribs and pred_interactions",
        xgboost_contributions,
        "right",
        "Right to float32, in which XGBoost works. Each cell holds half of a pair's SII, and the bias comes last.",
        index="SII",
        path_dependent=True,
        libraries="xgboost",
        precision="float32",
        max_players=40,
    ),
    _subject(
        "lightgbm",
        "pred_contrib",
        lightgbm_contributions,
        "right",
        "The bias comes last. LightGBM has no interaction values.",
        index="SV",
        path_dependent=True,
        libraries="lightgbm",
    ),
    _subject(
        "lightgbm",
        "pred_contrib, 40 features on a path",
        lightgbm_contributions,
        "limited precision",
        _UNWINDING,
        libraries="lightgbm",
        **_LONG_PATHS,
    ),
]
