"""The explained row and the background as one array of doubles, and the way back to what a model takes."""

import importlib
import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.games.models.inputs import Inputs, is_missing

Vocabulary = Mapping[int, Sequence[Any]]
"""For each column that a model encodes, its categories in the sequence of their codes."""


class EncodedRows:
    """Row 0 is x. An encoded column holds positions in `levels`: the model's categories, then those it has not seen."""

    def __init__(self, inputs: Inputs, vocabulary: Vocabulary) -> None:
        if inputs.has_masked_cells:
            raise InputError("x or the background has masked cells. Give a dense array, with NaN where one is missing.")
        if vocabulary and inputs.is_partly_named:
            raise InputError(
                "The model has categories, and an array beside pandas input could hold them or their codes. "
                "Give both x and background as pandas objects."
            )
        self.vocabulary, self.originals, self._names = vocabulary, inputs.originals, inputs.names
        self.players = inputs.labels
        self.levels = {feature: list(known) for feature, known in vocabulary.items()}
        columns = []
        for feature in range(inputs.width):
            parts = [self._read(feature, part, cells) for part, cells in enumerate(inputs.column(feature))]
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
        if self._names is None:
            is_text = any(isinstance(level, str) for levels in self.levels.values() for level in levels)
            result = rows.astype(object if is_text else np.float64)
            for feature, levels in self.levels.items():
                result[:, feature] = np.array([*levels, math.nan], dtype=object)[codes[feature]]
            return result
        pandas = importlib.import_module("pandas")
        frame = pandas.DataFrame(rows, columns=self._names)
        for feature, levels in self.levels.items():
            frame.isetitem(feature, pandas.Categorical.from_codes(codes[feature], levels))
        return frame

    def _read(self, feature: int, part: int, cells: Array) -> Array:
        if feature in self.levels:
            return self._encoded(feature, part, cells)
        if cells.dtype.kind == "f" and cells.dtype.itemsize <= 8:
            return cells.astype(np.float64)
        return np.array([self._number(feature, part, row, cell) for row, cell in enumerate(cells.tolist())])

    def _encoded(self, feature: int, part: int, cells: Array) -> Array:
        codes = {level: code for code, level in enumerate(self.levels[feature])}
        result = []
        for row, cell in enumerate(cells.tolist()):
            cell = cell.item() if isinstance(cell, np.generic) else cell
            if not is_missing(cell) and not isinstance(cell, str | numbers.Real):
                raise InputError(f"{self._place(feature, part, row)}: {brief(cell)} is neither a text nor a number.")
            result.append(math.nan if is_missing(cell) else codes.setdefault(cell, len(codes)))
        self.levels[feature] = list(codes)
        return np.array(result, dtype=np.float64)

    def _number(self, feature: int, part: int, row: int, cell: Any) -> float:
        cell = cell.item() if isinstance(cell, np.generic) else cell
        if is_missing(cell):
            return math.nan
        if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) <= 2**53):
            return float(cell)
        raise InputError(
            f"{self._place(feature, part, row)}: {brief(cell)} must be a float, or a whole number up to 2^53. "
            "The model has no categories for this column."
        )

    def _place(self, feature: int, part: int, row: int) -> str:
        where = f"background, row {row}" if part else "x"
        return f"{where}, column {brief(self.players[feature])}"
