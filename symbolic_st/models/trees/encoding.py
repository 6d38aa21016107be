"""The explained row and the background as one array of doubles, and the way back to what a model takes."""

import math
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.games.data import as_objects, is_missing, is_number, plain, same_cells
from symbolic_st.models import frames
from symbolic_st.models.inputs import Inputs

Vocabulary = Mapping[int, Sequence[Any] | Array]
"""For each column that a model encodes, its categories in the sequence of their codes. An array fixes their type."""


class EncodedRows:
    """The explained rows, and then the background.

    An encoded column holds positions in `levels`: the model's categories, then those it has not seen.
    """

    def __init__(self, inputs: Inputs, vocabulary: Vocabulary) -> None:
        if vocabulary and inputs.is_partly_named:
            raise InputError(
                "The model has categories, and an array beside named input could hold them or their codes. "
                "Give both x and background with their column names."
            )
        self.vocabulary, self.originals, self._like = vocabulary, inputs.originals, inputs.frame
        self.players, self.explained, self._first = inputs.labels, len(inputs.parts[0]), inputs.first_row
        self.levels = {feature: list(map(plain, known)) for feature, known in vocabulary.items()}
        columns = []
        for feature in range(inputs.width):
            parts = [self._read(feature, number, part.column(feature)) for number, part in enumerate(inputs.parts)]
            columns.append(np.concatenate(parts))
        self.rows = np.column_stack(columns)

    def known(self, feature: int, values: Array) -> Array:
        """A column in which the categories that the model has not seen are missing."""
        if feature not in self.vocabulary:
            return values
        return np.where(values < len(self.vocabulary[feature]), values, np.nan)

    def all_known(self, rows: Array) -> Array:
        return np.column_stack([self.known(feature, values) for feature, values in enumerate(rows.T)])

    def shown(self, rows: Array) -> Any:
        """Rows in the form in which the user would give them to the model."""
        codes = {i: np.nan_to_num(rows[:, i], nan=-1).astype(np.int64) for i in self.levels}
        if self._like is not None:
            return frames.coded_frame(self._like, rows, {i: (codes[i], self._typed_levels(i)) for i in self.levels})
        are_numbers = all(is_number(level) for levels in self.levels.values() for level in levels)
        result = rows.astype(np.float64 if are_numbers else object)
        for feature, levels in self.levels.items():
            result[:, feature] = object_array([*levels, math.nan])[codes[feature]]
        return result

    def _typed_levels(self, feature: int) -> Sequence[Any] | Array:
        """XGBoost takes integer categories only in the very type in which it was fitted."""
        known, levels = self.vocabulary[feature], self.levels[feature]
        if isinstance(known, np.ndarray):
            with suppress(TypeError, ValueError, OverflowError):
                typed = np.array(levels, dtype=known.dtype)
                if same_cells(object_array(levels), typed):
                    return typed
        return levels

    def _read(self, feature: int, part: int, cells: Array) -> Array:
        if feature in self.levels:
            return self._encoded(feature, part, cells)
        are_small = cells.dtype.kind in "biu" and -(2**53) <= int(cells.min()) <= int(cells.max()) <= 2**53
        if are_small or (cells.dtype.kind == "f" and cells.dtype.itemsize <= 8):
            return cells.astype(np.float64)
        return np.array([self._number(feature, part, row, cell) for row, cell in enumerate(as_objects(cells))])

    def _encoded(self, feature: int, part: int, cells: Array) -> Array:
        codes = {level: code for code, level in enumerate(self.levels[feature])}
        result = []
        for row, cell in enumerate(as_objects(cells)):
            cell = plain(cell)
            if not isinstance(cell, Hashable):
                raise InputError(f"{self._place(feature, part, row)}: {brief(cell)} cannot be a category.")
            is_category = not is_missing(cell) or (cell is None and None in codes)
            result.append(codes.setdefault(cell, len(codes)) if is_category else math.nan)
        self.levels[feature] = list(codes)
        return np.array(result, dtype=np.float64)

    def _number(self, feature: int, part: int, row: int, cell: Any) -> float:
        cell = plain(cell)
        if is_missing(cell):
            return math.nan
        if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) <= 2**53):
            return float(cell)
        raise InputError(
            f"{self._place(feature, part, row)}: {brief(cell)} must be a float, or a whole number up to 2^53. "
            "The model has no categories for this column."
        )

    def cell(self, feature: int, value: float) -> object:
        """A value as the user knows it: a category in place of its code."""
        if feature in self.levels and not math.isnan(value):
            return self.levels[feature][int(value)]
        return value

    def place(self, row: int) -> str:
        if row >= self.explained:
            return f"background row {row - self.explained}"
        return "x" if self._first is None else f"row {self._first + row} of X"

    def _place(self, feature: int, part: int, row: int) -> str:
        where = f"background, row {row}" if part else self.place(row)
        return f"{where}, column {brief(self.players[feature])}"
