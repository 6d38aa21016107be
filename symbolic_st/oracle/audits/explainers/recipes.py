"""The small models that explainers are tried on, as recipes that can be fitted or printed."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import one_or_many
from symbolic_st.exact.layers import Array

CATEGORIES = ["red", "green", "blue", "grey"]
"""Not in alphabetical sequence, so that codes that are made afresh differ from the frame's."""


@dataclass(frozen=True)
class Columns:
    """A categorical column holds codes. In a frame they stand for `CATEGORIES`."""

    categorical: tuple[int, ...] = ()
    in_a_frame: bool = False

    def keeping(self, kept: list[int]) -> "Columns":
        return replace(self, categorical=tuple(kept.index(old) for old in self.categorical if old in kept))

    def table(self, array: Array | None) -> Any:
        """A copy. In a frame, a single row is a frame too, so that each column keeps its type."""
        if array is None or not self.in_a_frame:
            return None if array is None else array.copy()
        pandas = import_module("pandas")
        frame = pandas.DataFrame(array.reshape(-1, array.shape[-1]).copy()).add_prefix("x")
        for name in frame.columns[list(self.categorical)]:
            frame[name] = pandas.Categorical.from_codes(frame[name].fillna(-1).astype(int), CATEGORIES)
        return frame

    def definitions(self) -> list[str]:
        """The lines that `source` relies on."""
        if not self.in_a_frame:
            return []
        names = (f"frame['x{column}']" for column in self.categorical)
        categories = [
            f"    {name} = pd.Categorical.from_codes({name}.fillna(-1).astype(int), {CATEGORIES})" for name in names
        ]
        frame = "    frame = pd.DataFrame(np.atleast_2d(rows)).add_prefix('x')"
        return ["import pandas as pd", "def table(rows):", frame, *categories, "    return frame"]

    def source(self, array: Array | None, copies: int = 1) -> str:
        """An expression for `table`."""
        if array is None:
            return "None"
        return f"table({literal(array, copies)})" if self.in_a_frame else literal(array, copies)


def literal(array: Array, copies: int = 1) -> str:
    text = f"np.array({array.tolist()})".replace("nan", "np.nan")
    return text if copies == 1 else f"{text}.repeat({copies}, axis=0)"


LIBRARIES = {"scikit-learn": "sklearn", "xgboost": "xgboost", "lightgbm": "lightgbm", "catboost": "catboost"}
_ON_REQUEST = "catboost"  # Many explainers do not claim to read it.
_CATBOOST = {"n_estimators": 2, "max_depth": 4, "thread_count": 1, "verbose": 0, "allow_writing_files": False}
OPTIONS = ("dart", "forest", "link", "early-stopping")
_INSTALL = 'In a clone, run: pip install ".[backends]"'


@dataclass(frozen=True)
class Recipe:
    """A model. Fitting it twice on the same rows gives the same one."""

    module: str
    name: str
    options: Mapping[str, Any]
    fit_options: Mapping[str, Any] = field(default_factory=dict)
    stops_early: bool = False
    """It is validated on the targets in reverse, so that its first round is the best."""

    def but(self, **options: Any) -> "Recipe":
        return replace(self, options={**self.options, **options})

    def on(self, columns: Columns, n: int) -> "Recipe":
        """Told which of the n columns are categories, and free to split them into any two sets."""
        positions = list(columns.categorical)
        if not positions:
            return self
        if self.module == "xgboost":
            kinds = {"feature_types": ["c" if column in positions else "q" for column in range(n)]}
            return self.but(enable_categorical=True, **({} if columns.in_a_frame else kinds))
        if self.module == "lightgbm":
            by_sets = self.but(max_cat_to_onehot=2, min_data_per_group=1, cat_l2=0)
            return by_sets if columns.in_a_frame else replace(by_sets, fit_options={"categorical_feature": positions})
        return self.but(categorical_features=positions)

    def fit(self, rows: Any, targets: Array) -> Any:
        validation = {"eval_set": [(rows, targets[::-1])]} if self.stops_early else {}
        model = getattr(import_module(self.module), self.name)(**self.options)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The argument 'eval_set'")  # Older releases of LightGBM have no other.
            return model.fit(rows, targets, **self.fit_options, **validation)

    def source(self, rows: str, targets: str) -> list[str]:
        """Lines that set `model`, from expressions for the rows and targets."""
        validation = ["eval_set=[(rows, targets[::-1])]"] if self.stops_early else []
        return [
            f"from {self.module} import {self.name}",
            f"model = {self.name}({', '.join(_keywords(self.options))})",
            f"rows, targets = {rows}, {targets}",
            f"model.fit({', '.join(['rows', 'targets', *_keywords(self.fit_options), *validation])})",
        ]


def _keywords(options: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in options.items()]


@dataclass(frozen=True)
class Learner:
    """A regressor and a classifier, whose names start alike."""

    module: str
    stem: str
    options: Mapping[str, Any]
    traits: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The options for each trait that needs some."""
    lacks: tuple[str, ...] = ()
    """The traits that its features cannot have."""
    has_margins: bool = True

    def takes(self, trait: str) -> bool:
        return trait in self.traits if trait in (*OPTIONS, "zero-as-missing") else trait not in self.lacks

    def recipe(self, classes: int | None, traits: Sequence[str]) -> Recipe:
        recipe = Recipe(self.module, self.stem + ("Regressor" if classes is None else "Classifier"), self.options)
        for trait in traits:
            recipe = recipe.but(**self.traits.get(trait, {}))
        if "early-stopping" not in traits or self.module == "sklearn.ensemble":  # That holds out rows by itself.
            return recipe
        return replace(recipe, stops_early=True, fit_options={"verbose": False} if self.module == "xgboost" else {})

    def judged(self, classes: int | None) -> list[int | None]:
        """The `output=` of each of its games. Two classes share one margin, which is that of class 1."""
        if classes is None:
            return [None]
        return [1] if classes == 2 and self.has_margins else list(range(classes))


def learners(library: str, are_ordinary: bool) -> list[Learner]:
    """With few trees, and otherwise much as people fit them."""
    trees = {"n_estimators": 2, "max_depth": 4}
    if library == "xgboost":
        traits: dict[str, dict[str, Any]] = {
            "zero-as-missing": {"missing": 0},
            "dart": {"booster": "dart", "n_estimators": 3, "one_drop": 1},
            "forest": {"num_parallel_tree": 2, "subsample": 0.7},
            "link": {"objective": "count:poisson"},
            "early-stopping": {"n_estimators": 3, "early_stopping_rounds": 2},
        }
        return [Learner("xgboost", "XGB", {**trees, "n_jobs": 1}, traits)]
    if library == "lightgbm":
        traits = {
            "zero-as-missing": {"zero_as_missing": True},
            "dart": {"boosting_type": "dart", "n_estimators": 3, "drop_rate": 0.9, "skip_drop": 0},
            "forest": {"boosting_type": "rf", "subsample": 0.7, "subsample_freq": 1},
            "link": {"objective": "poisson"},
            "early-stopping": {"n_estimators": 3, "early_stopping_round": 2},
        }
        return [Learner("lightgbm", "LGBM", {**trees, "n_jobs": 1, "verbose": -1}, traits)]
    seeded, categories = {**trees, "random_state": 0}, ("categorical", "pandas-categorical")
    if library == "catboost":
        return [Learner("catboost", "CatBoost", _CATBOOST, {"link": {"loss_function": "Poisson"}}, categories)]
    forest = Learner("sklearn.ensemble", "RandomForest", seeded, lacks=categories, has_margins=False)
    if not are_ordinary:
        return [forest]
    stopping = {"early-stopping": {"n_estimators": 4, "n_iter_no_change": 1, "tol": 10**6}}
    return [
        forest,
        Learner("sklearn.ensemble", "GradientBoosting", seeded, stopping, (*categories, "nan-seen", "nan-unseen")),
        Learner(
            "sklearn.ensemble",
            "HistGradientBoosting",
            {"max_iter": 2, "random_state": 0},
            {"link": {"loss": "poisson"}},
        ),
    ]


def tree(library: str) -> Recipe:
    """One tree, which is free to give every row a leaf of its own. CatBoost's is symmetric, and so stays shallow."""
    if library == "scikit-learn":
        return Recipe("sklearn.tree", "DecisionTreeRegressor", {"random_state": 0})
    if library == "catboost":
        return Recipe("catboost", "CatBoostRegressor", _CATBOOST).but(n_estimators=1, learning_rate=1.0, max_depth=8)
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
    if library == "catboost":
        return [boosted(library).but(grow_policy=policy) for policy in ("SymmetricTree", "Depthwise", "Lossguide")]
    forest = Recipe("sklearn.ensemble", "RandomForestRegressor", {"n_estimators": 3, "max_depth": 4, "random_state": 0})
    return [boosted(library), forest] if library == "scikit-learn" else [boosted(library)]


def chosen_libraries(libraries: str | Iterable[str] | None) -> tuple[list[str], list[str]]:
    """Those to use, and a remark on each of the others."""
    installed = [name for name, module in LIBRARIES.items() if is_installed(module)]
    if libraries is None:
        if not (chosen := [name for name in installed if name != _ON_REQUEST]):
            raise InputError(f"Auditing an explainer needs one of {', '.join(LIBRARIES)}. {_INSTALL}")
    else:
        names = one_or_many(libraries)
        wanted = {str(name).lower().replace("sklearn", "scikit-learn") for name in names}
        if not wanted or wanted - LIBRARIES.keys():
            raise InputError(f"libraries={brief(libraries)} must name some of {', '.join(LIBRARIES)}.")
        chosen = [name for name in LIBRARIES if name in wanted]
    absent = [name for name in chosen if name not in installed]
    # The learners are built on scikit-learn's, and treelite reads their trees.
    absent += [name for name in ("scikit-learn", "treelite") if not is_installed(LIBRARIES.get(name, name))]
    if absent:
        raise InputError(f"This audit needs {absent[0]}, which is not installed. {_INSTALL}")
    return chosen, [
        f"models of {name}, which {'was not chosen' if name in installed else 'is not installed'}"
        for name in LIBRARIES
        if name not in chosen and (name != _ON_REQUEST or name in installed)
    ]


def is_installed(module: str) -> bool:
    return find_spec(module) is not None
