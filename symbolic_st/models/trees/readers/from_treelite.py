"""Trees out of a treelite model, by the fields of its serialisation format, version 4."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from importlib import import_module
from typing import Any

import numpy as np

from symbolic_st.errors import InputError
from symbolic_st.exact.layers import Array
from symbolic_st.models.inputs import Inputs
from symbolic_st.models.trees.ensemble import Ensemble, Split, Tree
from symbolic_st.models.trees.readers.reading import Margin, Reading, cells, chosen_output, column, require_columns

_LEAF, _CATEGORICAL = 0, 2
_LESS, _LESS_OR_EQUAL = 2, 3
_BINARY_CLASSIFIER = 0


def read(model: Any, inputs: Inputs, output: int | None) -> Reading:
    """A model that is given as treelite's. It predicts by treelite's own rules, whichever library it came from."""
    gtil, header = import_module("treelite.gtil"), model.get_header_accessor()
    require_columns(inputs, model.num_feature, None)
    if inputs.categorical:
        raise InputError("A treelite model keeps no categories. Give the codes of the categorical columns.")
    margin = Margin.CLASS_1 if header.get_field("task_type")[0] == _BINARY_CLASSIFIER else Margin.TARGET
    position = chosen_output(output, output_count(model), margin)
    has_hessians = all(model.get_tree_accessor(i).get_field("sum_hess_present").any() for i in range(model.num_tree))
    found = trees_of(model, position, "sum_hess" if has_hessians else "data_count")
    weight = Fraction(1, max(len(found), 1) if header.get_field("average_tree_output")[0] else 1)
    places, number_type = np.array(list(found)), np.dtype(model.input_type).type

    def leaves(numbers: Array, rows: Any) -> Array:
        return cells(gtil.predict_leaf(model, rows, nthread=1), places[numbers]).astype(int)

    def outputs(rows: Any) -> Array:
        return column(gtil.predict(model, np.asarray(rows, dtype=float), pred_margin=True), position)

    trees = [replace(tree, weight=weight) for tree in found.values()]
    ensemble = Ensemble(trees, float(header.get_field("base_scores")[position]), number_type)
    return Reading(ensemble, leaves, outputs, sums_in=number_type, together=model.num_tree)


def output_count(model: Any) -> int:
    return int(model.get_header_accessor().get_field("num_class").sum())


def trees_of(model: Any, output: int, covers: str) -> dict[int, Tree]:
    """The trees that add to one output, by their positions in the model. `covers` names the field that holds them."""
    header = model.get_header_accessor()
    if header.get_field("num_target")[0] > 1 and header.get_field("num_class").max() > 1:
        raise InputError("A model with several targets that have several classes is not supported.")
    owners = zip(header.get_field("target_id").tolist(), header.get_field("class_id").tolist(), strict=True)
    return {
        position: _tree(model.get_tree_accessor(position), output, covers)
        for position, owner in enumerate(owners)
        if min(owner) < 0 or max(owner) == output  # -1 marks a tree that has a vector in each leaf.
    }


def own_numbers(tree: Tree, left: Sequence[int], right: Sequence[int]) -> dict[int, int]:
    """Our node for each of a library's, whose children are given. treelite may number the nodes afresh."""
    nodes, stack = {}, [(0, 0)]
    while stack:
        own, node = stack.pop()
        nodes[own] = node
        if split := tree.splits.get(node):
            stack += [(left[own], split.left), (right[own], split.right)]
    return nodes


def _tree(accessor: Any, output: int, covers: str) -> Tree:
    def field(name: str) -> Any:
        return accessor.get_field(name).tolist()

    kinds, left, right, features = map(field, ["node_type", "cleft", "cright", "split_index"])
    thresholds, comparisons, missing_left = map(field, ["threshold", "cmp", "default_left"])
    values, vectors, starts = map(field, ["leaf_value", "leaf_vector", "leaf_vector_begin"])
    listed, begin, end, listed_right = (field(f"category_list{s}") for s in ["", "_begin", "_end", "_right_child"])
    splits, leaves, stack = {}, {}, [0]
    while stack:
        node = stack.pop()
        if kinds[node] == _LEAF:
            leaves[node] = vectors[starts[node] + output] if vectors else values[node]
            continue
        is_categorical = kinds[node] == _CATEGORICAL
        if not is_categorical and comparisons[node] not in (_LESS, _LESS_OR_EQUAL):
            raise InputError(f"Node {node} of a tree compares by neither < nor <=, which is not supported.")
        splits[node] = Split(
            features[node],
            left[node],
            right[node],
            thresholds[node],
            tie_left=comparisons[node] == _LESS_OR_EQUAL,
            missing_left=bool(missing_left[node]),
            categories=tuple(listed[begin[node] : end[node]]) if is_categorical else None,
            categories_left=not listed_right[node],
        )
        stack += [left[node], right[node]]
    return Tree(splits, leaves, field(covers))
