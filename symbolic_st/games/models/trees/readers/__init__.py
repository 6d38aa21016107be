"""One reader for each kind of model. treelite reads the trees; a reader adds the settings that treelite drops."""

from collections.abc import Callable
from typing import Any

from symbolic_st.errors import InputError, brief, optional
from symbolic_st.games.models.inputs import Inputs
from symbolic_st.games.models.trees.readers import of_histograms, of_lightgbm, of_sklearn, of_xgboost
from symbolic_st.games.models.trees.readers.reading import Reading, asking

Reader = Callable[[Any, Inputs, int | None], Reading]

_READERS: dict[tuple[str, str], Reader] = {
    ("xgboost", "Booster"): of_xgboost.read,
    ("xgboost", "XGBModel"): of_xgboost.read,
    ("lightgbm", "Booster"): of_lightgbm.read,
    ("lightgbm", "LGBMModel"): of_lightgbm.read,
    ("sklearn", "BaseDecisionTree"): of_sklearn.read_forest,
    ("sklearn", "ForestRegressor"): of_sklearn.read_forest,
    ("sklearn", "ForestClassifier"): of_sklearn.read_forest,
    ("sklearn", "BaseGradientBoosting"): of_sklearn.read_boosting,
    ("sklearn", "BaseHistGradientBoosting"): of_histograms.read,
}


def read_model(model: Any, inputs: Inputs, output: int | None) -> Reading:
    kinds = [(kind.__module__.partition(".")[0], kind.__name__) for kind in type(model).__mro__]
    reader = next((_READERS[kind] for kind in kinds if kind in _READERS), None)
    if reader is None:
        raise InputError(
            f"model is a {brief(type(model).__name__)}, not a tree, forest or boosted ensemble of scikit-learn, "
            "XGBoost or LightGBM. from_model takes any model."
        )
    optional("treelite", "trees")
    with asking(f"This {type(model).__name__} cannot be read"):
        return reader(model, inputs, output)
