"""One reader for each kind of model. treelite reads the trees; a reader adds the settings that treelite drops."""

from collections.abc import Callable
from typing import Any, NamedTuple

from symbolic_st.errors import InputError, brief, optional
from symbolic_st.models.inputs import Inputs
from symbolic_st.models.trees.readers import (
    from_treelite,
    of_catboost,
    of_lightgbm,
    of_sklearn,
    of_xgboost,
)
from symbolic_st.models.trees.readers.reading import Reading, asking


class TreeReader(NamedTuple):
    read: Callable[[Any, Inputs, int | None], Reading]
    outputs: Callable[[Any], int | None]


_READERS: dict[tuple[str, str], TreeReader] = {
    ("xgboost", "Booster"): TreeReader(of_xgboost.read, of_xgboost.count),
    ("xgboost", "XGBModel"): TreeReader(of_xgboost.read, of_xgboost.count),
    ("lightgbm", "Booster"): TreeReader(of_lightgbm.read, of_lightgbm.count),
    ("lightgbm", "LGBMModel"): TreeReader(of_lightgbm.read, of_lightgbm.count),
    ("catboost", "CatBoost"): TreeReader(of_catboost.read, of_catboost.count),
    ("treelite", "Model"): TreeReader(from_treelite.read, from_treelite.output_count),
    ("sklearn", "BaseDecisionTree"): TreeReader(of_sklearn.read_forest, of_sklearn.count_forest),
    ("sklearn", "ForestRegressor"): TreeReader(of_sklearn.read_forest, of_sklearn.count_forest),
    ("sklearn", "ForestClassifier"): TreeReader(of_sklearn.read_forest, of_sklearn.count_forest),
    ("sklearn", "BaseGradientBoosting"): TreeReader(of_sklearn.read_boosting, of_sklearn.count_boosting),
    ("sklearn", "BaseHistGradientBoosting"): TreeReader(of_sklearn.read_histograms, of_sklearn.count_histograms),
}


def read_model(model: Any, inputs: Inputs, output: int | None) -> Reading:
    reader = _reader_of(model)
    if reader is None:
        raise InputError(
            f"model is a {brief(type(model).__name__)}, not a tree, forest or boosted ensemble of scikit-learn, "
            "XGBoost, LightGBM, CatBoost or treelite. from_model takes any model."
        )
    if reader.read is not of_catboost.read:
        optional("treelite", "trees")
    with asking(f"This {type(model).__name__} cannot be read"):
        return reader.read(model, inputs, output)


def count_outputs(model: Any) -> int | None:
    reader = _reader_of(model)
    with asking(f"This {type(model).__name__} cannot be read"):
        return None if reader is None else reader.outputs(model)


def _reader_of(model: Any) -> TreeReader | None:
    kinds = [(kind.__module__.partition(".")[0], kind.__name__) for kind in type(model).__mro__]
    return next((_READERS[kind] for kind in kinds if kind in _READERS), None)
