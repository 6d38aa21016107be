"""CatBoost. It rounds to float32, a tie goes left, and each feature has its own side for NaN."""

import json
from fractions import Fraction
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.models.inputs import Inputs
from symbolic_st.models.trees.ensemble import Ensemble, Split, Tree
from symbolic_st.models.trees.readers.reading import (
    TREES_AT_ONCE,
    Reading,
    cells,
    chosen_output,
    column,
    margin_of,
    require_columns,
)

Node = dict[str, Any]
"""As CatBoost saves a tree that is not symmetric: `split`, `left` and `right`, or `value` and `weight`."""

_UNREADABLE = {
    "cat": "the categorical feature {}, of which it keeps only hashes and target statistics",
    "text": "the text feature {}",
    "embedding": "the embedding feature {}",
}


def read(model: Any, inputs: Inputs, output: int | None) -> Reading:
    for kind, description in _UNREADABLE.items():
        if positions := getattr(model, f"get_{kind}_feature_indices")():
            raise InputError(
                "This CatBoost model cannot be read exactly, as it has "
                f"{description.format(brief(model.feature_names_[positions[0]]))}. Its own ShapValues have no "
                "background, so they cannot be checked. For an explainer that has one, give as the model "
                'lambda rows: model.predict(rows, prediction_type="RawFormulaVal").'
            )
    with TemporaryDirectory() as folder:
        model.save_model(str(path := Path(folder, "model.json")), format="json")
        document = json.loads(path.read_bytes())
    features = document["features_info"]["float_features"]
    require_columns(inputs, len(features), [f["feature_id"] for f in features] if _has_names(features) else None)
    scale, biases = model.get_scale_and_bias()
    loss = document["model_info"].get("params", {}).get("loss_function", {}).get("type", "")
    is_classifier = type(model).__name__ == "CatBoostClassifier"
    position = chosen_output(output, count(model), margin_of(loss, is_wrapped=False, is_classifier=is_classifier))
    roots = document.get("trees") or [_nested(tree, len(tree["splits"] or ())) for tree in document["oblivious_trees"]]
    found = [_tree(root, features, position, Fraction(scale)) for root in roots]
    our_nodes = np.concatenate([nodes for _, nodes in found])
    starts = np.cumsum([0, *(len(nodes) for _, nodes in found)])

    def leaves(numbers: Array, rows: Any) -> Array:
        first, last = int(numbers[0]), int(numbers[-1])
        own = model.calc_leaf_indexes(rows, ntree_start=first, ntree_end=last + 1, thread_count=1)
        return np.asarray(our_nodes[starts[numbers] + cells(own, numbers - first)])

    def outputs(rows: Any) -> Array:
        predict = import_module("catboost").CatBoost.predict  # That of a ranker has no prediction_type.
        return column(predict(model, rows, prediction_type="RawFormulaVal"), position)

    ensemble = Ensemble([tree for tree, _ in found], float(np.ravel(biases)[position % np.size(biases)]), np.float32)
    return Reading(ensemble, leaves, outputs, together=TREES_AT_ONCE)


def count(model: Any) -> int:
    return int(len(model.get_leaf_values()) // model.get_tree_leaf_counts().sum())


def _has_names(features: list[dict[str, Any]]) -> bool:
    return any(feature["feature_id"] not in ("", str(place)) for place, feature in enumerate(features))


def _nested(tree: dict[str, Any], depth: int, leaf: int = 0) -> Node:
    """A symmetric tree, with its last split at the root, as CatBoost's own ShapValues have it."""
    if depth:
        left, right = (_nested(tree, depth - 1, 2 * leaf + side) for side in (0, 1))
        return {"split": tree["splits"][depth - 1], "left": left, "right": right}
    width = len(tree["leaf_values"]) >> len(tree["splits"] or ())
    weights = tree.get("leaf_weights")
    return {"value": tree["leaf_values"][leaf * width : (leaf + 1) * width], "weight": weights[leaf] if weights else 0}


def _tree(root: Node, features: list[dict[str, Any]], output: int, scale: Fraction) -> tuple[Tree, Array]:
    """The tree, and our node for each of its leaves.

    A part that no training row reached has no shares. It becomes one leaf if all its values are the same, as is usual.
    """
    splits: dict[int, Split] = {}
    leaves: dict[int, float] = {}
    covers: list[float] = []
    our_nodes: list[int] = []

    def add(own: Node) -> int:
        node, first_leaf = len(covers), len(our_nodes)
        covers.append(own.get("weight", 0))
        if "split" not in own:
            leaves[node] = float(np.ravel(own["value"])[output])
            our_nodes.append(node)
            return node
        if "split" in own["left"] and "split" not in own["right"]:  # CatBoost counts a leaf before a subtree beside it.
            right, left = add(own["right"]), add(own["left"])
        else:
            left, right = add(own["left"]), add(own["right"])
        covers[node] = covers[left] + covers[right]
        if not covers[node] and left in leaves and leaves[left] == leaves.get(right):
            leaves[node] = leaves.pop(left)
            del leaves[right], covers[node + 1 :]
            our_nodes[first_leaf:] = [node] * (len(our_nodes) - first_leaf)
        else:
            feature = features[own["split"]["float_feature_index"]]
            border, is_nan_high = float(np.float32(own["split"]["border"])), feature["nan_value_treatment"] == "AsTrue"
            splits[node] = Split(feature["flat_feature_index"], left, right, border, missing_left=not is_nan_high)
        return node

    add(root)
    return Tree(splits, leaves, covers, scale), np.array(our_nodes)
