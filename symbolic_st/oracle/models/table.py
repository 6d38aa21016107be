"""The rows of X, one at a time, and their names."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbolic_st.errors import InputError
from symbolic_st.games.models import frames
from symbolic_st.games.models.inputs import as_matrix


@dataclass(frozen=True)
class ExplainedRows:
    """A frame, a 2-d array or a list of rows."""

    table: Any

    def __len__(self) -> int:
        return len(self.table)

    @property
    def names(self) -> list[Any] | None:
        return list(self.table.index) if frames.is_pandas(self.table) else None

    def part(self, start: int, stop: int) -> "ExplainedRows":
        if frames.is_pandas(self.table):
            return ExplainedRows(self.table.iloc[start:stop])
        if frames.is_frame(self.table):
            return ExplainedRows(frames.wrapped(self.table)[start:stop].to_native())
        return ExplainedRows(self.table[start:stop])

    def row(self, number: int) -> Any:
        """A frame's row stays a frame, so that each column keeps its type."""
        return self.part(number, number + 1).table if frames.is_frame(self.table) else self.table[number]


def explained_rows(table: Any) -> ExplainedRows:
    """From a table, or from a single row."""
    import narwhals

    table = narwhals.to_native(table, pass_through=True)
    if hasattr(type(table), "collect"):
        raise InputError("X is a lazy frame. Give X.collect().")
    rows: Any
    if isinstance(table, list | tuple):
        rows = list(table) if all(map(_is_row, table)) else [table]
    elif frames.is_frame(table):
        rows = table
    elif isinstance(table, Mapping) or frames.is_pandas_series(table):
        rows = [table]
    elif any(hasattr(table, names) for names in ("columns", "column_names", "colnames")):
        raise InputError(f"X is a {type(table).__name__}. Give a frame of pandas, polars or pyarrow.")
    else:
        rows = as_matrix("X", table)
    if not len(rows):
        raise InputError("X has no rows, so there is nothing to judge.")
    return ExplainedRows(rows)


def _is_row(item: object) -> bool:
    return isinstance(item, list | tuple | Mapping) or np.ndim(item) > 0  # type: ignore[arg-type]
