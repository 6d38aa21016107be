"""scikit-learn's trees, forests and gradient boosting. They round to float32, and a tie goes left."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.games.data import as_objects, is_missing
from symbolic_st.models.inputs import Inputs
from symbolic_st.models.trees.ensemble import Ensemble
from symbolic_st.models.trees.readers.from_treelite import own_numbers, trees_of
from symbolic_st.models.trees.readers.reading import Margin, Reading, chosen_output, column, require_columns

_STRUCTURE = (
    *("node_count", "children_left", "children_right", "feature", "threshold", "missing_go_to_left"),
    *("n_node_samples", "weighted_n_node_samples", "impurity"),
)


def require_fitted(model: Any, inputs: Inputs) -> None:
    import_module("sklearn.utils.validation").check_is_fitted(model)
    require_columns(inputs, model.n_features_in_, getattr(model, "feature_names_in_", None))


def read_forest(model: Any, inputs: Inputs, output: int | None) -> Reading:
    require_fitted(model, inputs)
    is_classifier = hasattr(model, "predict_proba")
    if is_classifier and model.n_outputs_ > 1:
        raise InputError(f"A classifier with {model.n_outputs_} targets is not supported. Fit one for each target.")
    position = chosen_output(output, count_forest(model))
    members = getattr(model, "estimators_", [model])
    predict = model.predict_proba if is_classifier else model.predict
    return _reading(members, position, Fraction(1, len(members)), 0.0, lambda rows: column(predict(rows), position))


def read_boosting(model: Any, inputs: Inputs, output: int | None) -> Reading:
    require_fitted(model, inputs)
    is_classifier = hasattr(model, "decision_function")
    position = chosen_output(output, count_boosting(model), Margin.CLASS_1 if is_classifier else Margin.TARGET)
    start, dummy = model.init_, import_module("sklearn.dummy")
    is_prior = type(start) is dummy.DummyClassifier and start.strategy == "prior"
    if not (isinstance(start, str) or type(start) is dummy.DummyRegressor or is_prior):
        raise InputError(f"init={brief(start)} is not supported: the model must start from a constant.")
    intercept = float(model._raw_predict_init(np.zeros((1, model.n_features_in_)))[0, position])
    predict = model.decision_function if is_classifier else model.predict
    members, rate = model.estimators_[:, position], Fraction(float(model.learning_rate))
    return _reading(members, 0, rate, intercept, lambda rows: column(predict(rows), position))


def count_forest(model: Any) -> int:
    is_one_classifier = hasattr(model, "predict_proba") and model.n_outputs_ == 1
    return int(model.n_classes_ if is_one_classifier else model.n_outputs_)


def count_boosting(model: Any) -> int:
    return int(model.estimators_.shape[1])


def _reading(
    members: Any, position: int, weight: Fraction, intercept: float, outputs: Callable[[Any], Array]
) -> Reading:
    for number, member in enumerate(members):
        if np.any(getattr(member, "is_categorical_", None)):
            raise InputError(f"Tree {number} has categorical_features, which treelite does not read. Use from_model.")
    read = trees_of(import_module("treelite.sklearn").import_model(_as_forest(members, position)), 0, "sum_hess")

    def leaves(numbers: Array, rows: Array) -> Array:
        return np.asarray(members[numbers[0]].apply(rows))

    trees = [replace(tree, weight=weight) for tree in read.values()]
    return Reading(Ensemble(trees, intercept, np.float32), leaves, outputs)


def _as_forest(members: Sequence[Any], position: int) -> Any:
    """A regression forest with one output of these trees.

    treelite takes no single tree. It also rounds leaves, when it normalises probabilities or applies a learning rate.
    """
    forest = import_module("sklearn.ensemble").RandomForestRegressor(len(members))
    forest.n_features_in_, forest.n_outputs_, forest.estimators_ = members[0].n_features_in_, 1, []
    for member in members:
        structure = {name: getattr(member.tree_, name) for name in _STRUCTURE}
        value = column(member.tree_.value, position).reshape(-1, 1, 1)
        forest.estimators_.append(SimpleNamespace(tree_=SimpleNamespace(value=value, **structure)))
    return forest


def read_histograms(model: Any, inputs: Inputs, output: int | None) -> Reading:
    require_fitted(model, inputs)
    is_classifier = hasattr(model, "decision_function")
    position = chosen_output(output, model.n_trees_per_iteration_, Margin.CLASS_1 if is_classifier else Margin.TARGET)

    # The model encodes its categorical columns and moves them to the front. treelite undoes that for whole numbers
    # only, so it is given the trees behind the encoder.
    features, vocabulary = list(range(model.n_features_in_)), {}
    if model._preprocessor is not None:
        features.sort(key=lambda feature: not model.is_categorical_[feature])
        for feature, known in zip(
            features, model._preprocessor.named_transformers_["encoder"].categories_, strict=False
        ):
            vocabulary[feature] = _levels(known, inputs)
    bare = copy.copy(model)
    bare._preprocessor = None
    trees = [
        replace(tree, splits={node: replace(s, feature=features[s.feature]) for node, s in tree.splits.items()})
        for tree in trees_of(import_module("treelite.sklearn").import_model(bare), position, "data_count").values()
    ]
    known_categories = model._bin_mapper.make_known_categories_bitsets()

    def leaves(numbers: Array, rows: Any) -> Array:
        """The model cannot name a leaf, so its own predictor is run with the nodes' numbers for values."""
        number = numbers[0]
        predictor = copy.copy(model._predictors[number][position])
        nodes = predictor.nodes = predictor.nodes.copy()
        for own, node in own_numbers(trees[number], nodes["left"].tolist(), nodes["right"].tolist()).items():
            nodes["value"][own] = node
        return np.asarray(predictor.predict(model._preprocess_X(rows, reset=False), *known_categories, 1), dtype=int)

    def outputs(rows: Any) -> Array:
        if is_classifier:
            return column(model.decision_function(rows), position)
        return column(model.predict(rows) if model.loss == "squared_error" else model._raw_predict(rows), position)

    intercept = float(model._baseline_prediction.ravel()[position])
    return Reading(Ensemble(trees, intercept), leaves, outputs, vocabulary)


def count_histograms(model: Any) -> int:
    return int(model.n_trees_per_iteration_)


def _levels(known: Array, inputs: Inputs) -> list[Any]:
    """The encoder's categories, as the input holds them. None, as which it reads a null of polars, is one of them."""
    are_pandas_times = known.dtype.kind in "Mm" and inputs.frame is not None and inputs.frame.is_pandas
    levels = import_module("pandas").Index(known) if are_pandas_times else as_objects(known)
    return [level for level in levels if level is None or not is_missing(level)]
