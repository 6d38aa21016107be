"""scikit-learn's histogram boosting. It compares doubles, and a category that it has not seen is missing."""

import copy
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from symbolic_st.exact.layers import Array
from symbolic_st.games.arrays import as_objects, is_missing
from symbolic_st.models.inputs import Inputs
from symbolic_st.models.trees.ensemble import Ensemble
from symbolic_st.models.trees.readers.from_treelite import own_numbers, trees_of
from symbolic_st.models.trees.readers.objectives import Margin
from symbolic_st.models.trees.readers.of_sklearn import require_fitted
from symbolic_st.models.trees.readers.reading import Reading, chosen_output, column


def read(model: Any, inputs: Inputs, output: int | None) -> Reading:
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


def count(model: Any) -> int:
    return int(model.n_trees_per_iteration_)


def _levels(known: Array, inputs: Inputs) -> list[Any]:
    """The encoder's categories, as the input holds them. None, as which it reads a null of polars, is one of them."""
    are_pandas_times = known.dtype.kind in "Mm" and inputs.frame is not None and inputs.frame.is_pandas
    levels = import_module("pandas").Index(known) if are_pandas_times else as_objects(known)
    return [level for level in levels if level is None or not is_missing(level)]
