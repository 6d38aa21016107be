"""The background's rows and their weights, also out of shap's maskers and summaries. shap is never imported."""

import math
import sys
from collections.abc import Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief, counted
from symbolic_st.exact.convert import Floats, form_at
from symbolic_st.games.models import frames

RowWeights = tuple[int, ...]
"""A whole number for each background row. Only their ratios matter."""


@dataclass(frozen=True)
class Background:
    rows: Any
    weights: RowWeights | None = None
    notes: tuple[str, ...] = ()

    def require_count(self, count: int) -> None:
        if self.weights is not None and len(self.weights) != count:
            given = counted(len(self.weights), "weight")
            raise InputError(f"The background has {counted(count, 'row')} and {given}. Give one for each row.")


def read_background(background: Any, weights: Any, x: Any, floats: Floats = "binary") -> Background:
    kinds = {kind.__name__ for kind in type(background).__mro__ if kind.__module__.startswith("shap.")}
    notes: tuple[str, ...] = ()
    if "DenseData" in kinds:
        if weights is not None:
            raise InputError("This summary has weights of its own. To use others, give its .data as the background.")
        background, weights = _summary_rows(background, x), background.weights
        notes = (f"The background is the summary's {counted(len(background), 'row')}, with its weights.",)
    elif "Tabular" in kinds:
        background = _masker_rows(background)
        notes = (f"The background is the {counted(len(background), 'row')} that the masker kept.",)
    elif kinds & {"Masker", "Data"}:
        raise InputError(
            f"background is shap's {type(background).__name__}, which is no dense table of rows. "
            "Give the rows, an Independent or Partition masker, or the result of shap.kmeans."
        )
    if weights is None:
        return Background(background, None, notes)
    if background is None:
        raise InputError("weights= are those of the background's rows, and there is no background.")
    _require_same_index(background, weights)
    return Background(background, _whole_weights(weights, floats), notes)


def _masker_rows(masker: Any) -> Any:
    """A masker that was made from a frame hands frames to the model."""
    return _named(masker.data, masker.feature_names) if masker.output_dataframe else np.asarray(masker.data)


def _summary_rows(summary: Any, x: Any) -> Any:
    """A summary hands arrays to the model, so its names serve only to be held against those of x."""
    if summary.transposed or [list(group) for group in summary.groups] != [[i] for i in range(summary.data.shape[1])]:
        raise InputError("This summary groups or reorders its columns. Give its .data, with weights= and groups=.")
    has_names = list(summary.group_names) != [str(i) for i in range(len(summary.groups))]
    if has_names and (frames.is_pandas(x) or frames.is_pandas_series(x)):
        return _named(summary.data, summary.group_names)
    return summary.data


def _named(rows: Any, names: Any) -> Any:
    return frames.array_as_pandas(np.asarray(rows), sys.modules["pandas"].Index(names))


def _require_same_index(background: Any, weights: Any) -> None:
    if frames.is_pandas(background) and frames.is_pandas_series(weights) and not weights.index.equals(background.index):
        raise InputError("weights has another index than the background. To match them by position, give a list.")


def _whole_weights(weights: Any, floats: Floats) -> RowWeights:
    is_listed = hasattr(weights, "__len__") and not isinstance(weights, str | bytes | Mapping | Set)
    if not is_listed or len(getattr(weights, "shape", [0])) != 1:
        raise InputError(f"weights={brief(weights)} must be a list with a number for each background row.")
    numbers = []
    for row, weight in enumerate(weights):
        number = form_at(f"weights, row {row}", weight, floats).rational
        if number is None or number < 0:
            raise InputError(f"weights, row {row}: {brief(weight)} must be a rational number or a float, at least 0.")
        numbers.append(Fraction(number))
    if not any(numbers):
        raise InputError(f"weights={brief(weights)} must hold a weight above 0.")
    common = math.lcm(*(number.denominator for number in numbers))
    return tuple(int(number * common) for number in numbers)
