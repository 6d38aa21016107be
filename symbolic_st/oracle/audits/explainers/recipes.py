"""The small models that explainers are tried on, as recipes that can be fitted or printed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import one_or_many
from symbolic_st.exact.layers import Array
from symbolic_st.oracle.judging.allowance import Precision

LIBRARIES = {"scikit-learn": "sklearn", "xgboost": "xgboost", "lightgbm": "lightgbm"}
_INSTALL = 'In a clone, run: pip install ".[backends]"'


@dataclass(frozen=True)
class Recipe:
    """A regressor. Fitting it twice on the same rows gives the same model."""

    module: str
    name: str
    options: Mapping[str, Any]

    def but(self, **options: Any) -> "Recipe":
        return Recipe(self.module, self.name, {**self.options, **options})

    def fit(self, rows: Array, targets: Array) -> Any:
        return getattr(import_module(self.module), self.name)(**self.options).fit(rows, targets)

    def precision(self, stated: Precision) -> Precision:
        """An explainer that only calls `predict` cannot be more precise than the model. XGBoost predicts in float32."""
        single = Precision("float32")
        if self.module == "xgboost" and stated != Precision("exact") and stated.relative(1) < single.relative(1):
            return single
        return stated

    def __str__(self) -> str:
        return f"{self.name}({', '.join(f'{name}={value!r}' for name, value in self.options.items())})"


def tree(library: str) -> Recipe:
    """One tree, which is free to give every row a leaf of its own."""
    if library == "scikit-learn":
        return Recipe("sklearn.tree", "DecisionTreeRegressor", {"random_state": 0})
    single = {"n_estimators": 1, "learning_rate": 1.0, "n_jobs": 1}
    if library == "xgboost":
        return Recipe("xgboost", "XGBRegressor", single).but(max_depth=64, reg_lambda=0, base_score=0.0)
    return Recipe("lightgbm", "LGBMRegressor", single).but(
        num_leaves=64, min_child_samples=1, min_data_in_bin=1, verbose=-1
    )


def boosted(library: str) -> Recipe:
    """A few shallow trees, with a learning rate and a fitted intercept."""
    rounds = {"n_estimators": 4, "learning_rate": 0.3, "max_depth": 3}
    if library == "scikit-learn":
        return Recipe("sklearn.ensemble", "GradientBoostingRegressor", rounds).but(random_state=0)
    if library == "xgboost":
        return Recipe("xgboost", "XGBRegressor", rounds).but(n_jobs=1)
    return tree(library).but(**rounds)


def ensembles(library: str) -> list[Recipe]:
    forest = Recipe("sklearn.ensemble", "RandomForestRegressor", {"n_estimators": 3, "max_depth": 4, "random_state": 0})
    return [boosted(library), forest] if library == "scikit-learn" else [boosted(library)]


def zero_as_missing(library: str) -> list[Recipe]:
    options: dict[str, dict[str, Any]] = {"xgboost": {"missing": 0}, "lightgbm": {"zero_as_missing": True}}
    return [tree(library).but(**options[library])] if library in options else []


def chosen_libraries(libraries: str | Iterable[str] | None) -> tuple[list[str], list[str]]:
    """Those to use, and a remark on each of the others."""
    installed = [name for name, module in LIBRARIES.items() if _is_installed(module)]
    if libraries is None:
        if not (chosen := installed):
            raise InputError(f"Auditing an explainer needs one of {', '.join(LIBRARIES)}. {_INSTALL}")
    else:
        names = one_or_many(libraries)
        wanted = {str(name).lower().replace("sklearn", "scikit-learn") for name in names}
        if not wanted or wanted - LIBRARIES.keys():
            raise InputError(f"libraries={brief(libraries)} must name some of {', '.join(LIBRARIES)}.")
        chosen = [name for name in LIBRARIES if name in wanted]
    absent = [name for name in chosen if name not in installed]
    # All three libraries' regressors are built on scikit-learn's, and treelite reads their trees.
    absent += [name for name in ("scikit-learn", "treelite") if not _is_installed(LIBRARIES.get(name, name))]
    if absent:
        raise InputError(f"This audit needs {absent[0]}, which is not installed. {_INSTALL}")
    return chosen, [
        f"models of {name}, which {'was not chosen' if name in installed else 'is not installed'}"
        for name in LIBRARIES
        if name not in chosen
    ]


def _is_installed(module: str) -> bool:
    return find_spec(module) is not None
