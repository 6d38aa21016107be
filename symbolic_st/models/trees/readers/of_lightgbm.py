"""LightGBM. It compares doubles, a tie goes left, and each split has its own idea of what is missing."""

import re
from dataclasses import replace
from fractions import Fraction
from importlib import import_module
from typing import Any

import numpy as np

from symbolic_st.errors import InputError
from symbolic_st.exact.layers import Array
from symbolic_st.models.inputs import Inputs, own_names, require_readable_by_lightgbm
from symbolic_st.models.trees.encoding import Vocabulary
from symbolic_st.models.trees.ensemble import Ensemble, Tree
from symbolic_st.models.trees.readers.from_treelite import trees_of
from symbolic_st.models.trees.readers.reading import (
    TREES_AT_ONCE,
    Reading,
    cells,
    chosen_output,
    column,
    margin_of,
    require_columns,
)

_ZERO_THRESHOLD = float(np.float32(1e-35))  # LightGBM's kZeroThreshold


def read(model: Any, inputs: Inputs, output: int | None) -> Reading:
    lightgbm = import_module("lightgbm")
    is_wrapped = not isinstance(model, lightgbm.Booster)
    booster = model.booster_ if is_wrapped else model
    dump = booster.dump_model()  # Like `predict` and treelite, this stops at `best_iteration`.
    per_round = dump["num_tree_per_iteration"]
    require_columns(inputs, booster.num_feature(), own_names(booster))
    _require_readable(inputs)
    objective = dump.get("objective", "custom").partition(" ")[0]
    margin = margin_of(objective, is_wrapped=is_wrapped, is_classifier=isinstance(model, lightgbm.LGBMClassifier))
    position = chosen_output(output, per_round, margin)
    described = [tree["tree_structure"] for tree in dump["tree_info"][position::per_round]]
    _require_constant_leaves(described)
    if objective == "custom" and per_round > 1:  # treelite asks for an objective, though the trees are read alike.
        text = re.sub("(?m)^objective=.*\n", "", booster.model_to_string(), count=1)
        text = text.replace("\nfeature_names=", f"\nobjective=multiclass num_class:{per_round}\nfeature_names=", 1)
        booster = lightgbm.Booster(model_str=text)
    found = trees_of(import_module("treelite.frontend").from_lightgbm(booster), position, "data_count")
    weight = Fraction(1, len(found) if dump["average_output"] else 1)
    completed = [_completed(tree, root, weight) for tree, root in zip(found.values(), described, strict=True)]

    our_nodes = np.concatenate([nodes for _, nodes in completed] or [np.empty(0)])
    starts = np.cumsum([0, *(len(nodes) for _, nodes in completed)])

    def leaves(numbers: Array, rows: Any) -> Array:
        first, last = int(numbers[0]), int(numbers[-1])
        own = booster.predict(rows, start_iteration=first, num_iteration=last - first + 1, pred_leaf=True)
        return np.asarray(our_nodes[starts[numbers] + cells(own, (numbers - first) * per_round + position)])

    def outputs(rows: Any) -> Array:
        """The raw score of a random forest is the sum of its trees, though it predicts from their mean."""
        return column(model.predict(rows, raw_score=True), position) / weight.denominator

    ensemble = Ensemble([tree for tree, _ in completed], zero_band=_ZERO_THRESHOLD)
    vocabulary = _vocabulary(booster.pandas_categorical or [], inputs)
    together = max(TREES_AT_ONCE // per_round, 1)
    return Reading(ensemble, leaves, outputs, vocabulary, require_readable=_require_readable, together=together)


def count(model: Any) -> int:
    booster = model if isinstance(model, import_module("lightgbm").Booster) else model.booster_
    return int(booster.num_model_per_iteration())


def _completed(tree: Tree, root: dict[str, Any], weight: Fraction) -> tuple[Tree, Array]:
    """The tree with the rules for missing values, which treelite does not keep; and our node for each of its leaves."""
    splits, nodes = {}, np.full(len(tree.leaves), -1)
    stack = [(0, root)]
    while stack:
        node, own = stack.pop()
        split = tree.splits.get(node)
        if split is None:
            nodes[own.get("leaf_index", 0)] = node
            continue
        if split.categories is not None:
            splits[node] = replace(split, missing_left=False, truncates=True)
        elif own["missing_type"] == "None":
            splits[node] = replace(split, missing_left=split.threshold >= 0)
        else:
            splits[node] = replace(
                split, missing_left=own["default_left"], zero_is_missing=own["missing_type"] == "Zero"
            )
        stack += [(split.left, own["left_child"]), (split.right, own["right_child"])]
    return replace(tree, splits=splits, weight=weight), nodes


def _require_constant_leaves(roots: list[dict[str, Any]]) -> None:
    for node in roots:
        while "left_child" in node:
            node = node["left_child"]
        if "leaf_const" in node:
            raise InputError("linear_tree=True is not supported: its leaves are not constants. Use from_model.")


def _require_readable(inputs: Inputs) -> None:
    require_readable_by_lightgbm(inputs)
    for start, part in inputs.originals:
        if isinstance(part, np.ndarray) and part.dtype.kind in "iu" and (part.astype(np.float32) != part).any():
            raise InputError(
                f"{'background' if start else 'x'} has whole numbers past 2^24. LightGBM rounds those in an array of "
                "integers, and not in one of floats. Convert it to the type that you mean."
            )


def _vocabulary(categories: list[list[Any]], inputs: Inputs) -> Vocabulary:
    """The model keeps the categories of pandas' columns, but not which columns they are. An array holds the codes."""
    if inputs.frame is None:
        return {}
    if len(categories) != len(inputs.categorical):
        raise InputError(
            f"The model was fitted on {len(categories)} columns of the category dtype, and the input has "
            f"{len(inputs.categorical)}. Give x as a one-row DataFrame with the dtypes of the training data."
        )
    return dict(zip(inputs.categorical, categories, strict=True))
