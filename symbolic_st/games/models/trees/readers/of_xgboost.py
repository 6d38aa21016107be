"""XGBoost. It rounds to float32, a tie goes right, and its wrappers keep `missing` and stop at `best_iteration`."""

import json
import math
from bisect import bisect_right
from dataclasses import replace
from fractions import Fraction
from importlib import import_module
from itertools import pairwise
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.games.models.inputs import Inputs
from symbolic_st.games.models.trees.ensemble import Ensemble
from symbolic_st.games.models.trees.readers.from_treelite import output_count, trees_of
from symbolic_st.games.models.trees.readers.reading import Reading, chosen_output, column, require_columns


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
    categories, weights = _take_categories(forest), _take_weights(learner["gradient_booster"], forest)
    frontend = import_module("treelite.frontend")
    was_edited = bool(categories or weights)
    lite = frontend.from_xgboost_json(json.dumps(document)) if was_edited else frontend.from_xgboost(booster)
    position = chosen_output(output, output_count(lite), binary=learner["objective"]["name"].startswith("binary:"))
    found = trees_of(lite, position, "sum_hess")
    trees = [replace(tree, weight=weights[place]) if weights else tree for place, tree in found.items()]
    places, rounds = list(found), forest["iteration_indptr"]
    if unknown := [feature for feature in inputs.categorical if feature not in categories]:
        raise InputError(f"Column {brief(inputs.labels[unknown[0]])}: the model keeps no categories for it.")

    def matrix(rows: Any) -> Any:
        return xgboost.DMatrix(rows, missing=missing, enable_categorical=True)

    def leaves(number: int, rows: Any) -> Array:
        step = bisect_right(rounds, places[number]) - 1
        own = booster[step : step + 1].predict(matrix(rows), pred_leaf=True, validate_features=False)
        return column(own, places[number] - rounds[step]).astype(int)

    def outputs(rows: Any) -> Array:
        own = model.predict(rows if is_wrapped else matrix(rows), output_margin=True, validate_features=False)
        return column(own, position)

    # The margin of an empty range of rounds is the intercept, after the objective's link and the model's rounding.
    blank = matrix(np.full((1, inputs.width), np.nan))
    start = booster.predict(blank, output_margin=True, validate_features=False, iteration_range=(1, 1))
    ensemble = Ensemble(trees, float(column(start, position)[0]), np.float32, missing)
    return Reading(ensemble, leaves, outputs, {} if inputs.names is None else categories, np.float32)


def _take_categories(forest: dict[str, Any]) -> dict[int, list[Any]]:
    """Remove the encoder of pandas' categories, which treelite refuses, and return what it knows."""
    categories: dict[int, list[Any]] = {}
    for feature, known in enumerate(forest.get("cats", {}).get("enc", [])):
        if known.get("offsets"):
            text = bytes(byte % 256 for byte in known["values"])
            categories[feature] = [text[start:end].decode() for start, end in pairwise(known["offsets"])]
        elif known["values"]:
            categories[feature] = known["values"]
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
