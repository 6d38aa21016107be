"""XGBoost. It rounds to float32, a tie goes right, and its wrappers keep `missing` and stop at `best_iteration`."""

import json
import math
from bisect import bisect_right
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from importlib import import_module
from itertools import pairwise
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.models.inputs import Inputs
from symbolic_st.models.trees.encoding import Vocabulary
from symbolic_st.models.trees.ensemble import Ensemble
from symbolic_st.models.trees.readers.from_treelite import output_count, trees_of
from symbolic_st.models.trees.readers.reading import (
    TREES_AT_ONCE,
    Reading,
    cells,
    chosen_output,
    column,
    margin_of,
    require_columns,
)

# The numbers by which a saved model names the type of its integer categories.
_INTEGER_TYPES = dict(enumerate(["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"], start=9))


def read(model: Any, inputs: Inputs, output: int | None) -> Reading:
    xgboost = import_module("xgboost")
    is_wrapped = not isinstance(model, xgboost.Booster)
    booster = model.get_booster() if is_wrapped else model
    missing = float(model.missing) if is_wrapped and model.missing is not None else math.nan
    require_columns(inputs, booster.num_features(), booster.feature_names)
    if json.loads(booster.save_config())["learner"]["gradient_booster"]["name"] == "gblinear":
        raise InputError("booster='gblinear' has no trees. Use from_model.")
    if not booster.num_boosted_rounds():
        raise InputError("The model has no trees: it was trained for 0 rounds.")
    if is_wrapped and hasattr(booster, "best_iteration"):
        booster = booster[: booster.best_iteration + 1]

    document = json.loads(booster.save_raw("json"))
    learner = document["learner"]
    forest = learner["gradient_booster"].get("gbtree", learner["gradient_booster"])["model"]
    categories, weights = take_categories(forest), _take_weights(learner["gradient_booster"], forest)
    frontend = import_module("treelite.frontend")
    objective = learner["objective"]["name"]
    is_new_objective = objective == "reg:expectileerror"
    if is_new_objective:  # treelite does not know it, and has no need to: the trees are read alike.
        learner["objective"] = {"name": "reg:squarederror"}
    was_edited = bool(categories or weights or is_new_objective)
    lite = frontend.from_xgboost_json(json.dumps(document)) if was_edited else frontend.from_xgboost(booster)
    is_classifier = isinstance(model, xgboost.XGBClassifier)
    margin = margin_of(objective, is_wrapped=is_wrapped, is_classifier=is_classifier)
    position = chosen_output(output, output_count(lite), margin)
    found = trees_of(lite, position, "sum_hess")
    trees = [replace(tree, weight=weights[place]) if weights else tree for place, tree in found.items()]
    places, rounds = np.array(list(found)), forest["iteration_indptr"]
    if unknown := [feature for feature in inputs.categorical if feature not in categories]:
        raise InputError(f"Column {brief(inputs.labels[unknown[0]])}: the model keeps no categories for it.")

    def matrix(rows: Any) -> Any:
        return xgboost.DMatrix(rows, missing=missing, enable_categorical=True)

    @lru_cache(maxsize=len(rounds))
    def part(first: int, last: int) -> Any:
        return booster[first : last + 1]

    def leaves(numbers: Array, rows: Any) -> Array:
        first, last = (bisect_right(rounds, places[number]) - 1 for number in (numbers[0], numbers[-1]))
        own = part(first, last).predict(matrix(rows), pred_leaf=True, validate_features=False)
        return cells(own, places[numbers] - rounds[first]).astype(int)

    def outputs(rows: Any) -> Array:
        if is_wrapped:
            return column(model.predict(rows, output_margin=True, validate_features=False), position)
        return column(model.inplace_predict(rows, predict_type="margin", validate_features=False), position)

    # The margin of an empty range of rounds is the intercept, after the objective's link and the model's rounding.
    blank = matrix(np.full((1, inputs.width), np.nan))
    start = booster.predict(blank, output_margin=True, validate_features=False, iteration_range=(1, 1))
    ensemble = Ensemble(trees, float(column(start, position)[0]), np.float32, missing, offset_replaces_intercept=True)
    vocabulary = {} if inputs.frame is None else categories
    together = max(TREES_AT_ONCE // output_count(lite), 1)
    return Reading(ensemble, leaves, outputs, vocabulary, np.float32, _largest(missing), together=together)


def count(model: Any) -> int | None:
    booster = model if isinstance(model, import_module("xgboost").Booster) else model.get_booster()
    learner = json.loads(booster.save_config())["learner"]
    if learner["gradient_booster"]["name"] == "gblinear":
        return None
    return max(int(learner["learner_model_param"].get(name, 1)) for name in ("num_class", "num_target"))


def _largest(missing: float) -> float:
    """XGBoost predicts from infinities, but names leaves only for a DMatrix, which refuses them.

    The largest float stands in for them, unless a value could then be taken for `missing`, or cease to be.
    """
    largest = float(np.finfo(np.float32).max)
    return math.inf if abs(missing) >= largest else largest


def take_categories(forest: dict[str, Any]) -> Vocabulary:
    """Remove the encoder of pandas' categories, which treelite refuses, and return what it knows."""
    categories: dict[int, list[str] | Array] = {}
    for feature, known in enumerate(forest.get("cats", {}).get("enc", [])):
        if known.get("offsets"):
            text = bytes(byte % 256 for byte in known["values"])
            categories[feature] = [text[start:end].decode() for start, end in pairwise(known["offsets"])]
        elif known["values"]:
            categories[feature] = np.array(known["values"], dtype=_INTEGER_TYPES.get(known.get("type", 15)))
    if categories:
        forest["cats"] = {key: [] for key in forest["cats"]}
    return categories


def _take_weights(*holders: dict[str, Any]) -> list[Fraction]:
    """Set dropout's weights to 1 and return them, as treelite would round their products with the leaves."""
    for holder in holders:
        if weights := holder.get("weight_drop"):
            holder["weight_drop"] = [1.0] * len(weights)
            return [Fraction(float(np.float32(weight))) for weight in weights]
    return []
