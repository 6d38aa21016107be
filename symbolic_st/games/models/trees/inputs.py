"""The explained row and the background, as the user gave them: their shapes, names and cells."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array


@dataclass(frozen=True)
class Inputs:
    names: list[Any] | None
    """The column names of pandas input."""
    columns: list[list[Array]]
    """For each column, its cell in x, and then its cells in the background if there is one."""
    categorical: list[int]
    """The columns that have pandas' category dtype."""
    originals: list[tuple[int, Any]]
    """The parts that a model can be given as they are, each with the position of its first row. Row 0 is x."""
    is_mixed: bool
    """Whether one part comes from pandas and the other does not."""


def read_inputs(x: Any, background: Any) -> Inputs:
    is_series = _is_pandas(x, "Series")
    names = list(x.index) if is_series else list(x.columns) if _is_pandas(x) else None
    row: Any = x if _is_pandas(x) else x.to_numpy() if is_series else _array("x", x)
    row = row[np.newaxis] if row.ndim == 1 else row
    if row.ndim != 2 or len(row) != 1 or not row.shape[1]:
        raise InputError(f"x has the shape {np.shape(x)}. It must be one row: a 1-d array, a Series or a DataFrame.")
    parts = [row]
    if background is not None:
        rows: Any = background if _is_pandas(background) else _array("background", background)
        if rows.ndim != 2 or not len(rows) or rows.shape[1] != row.shape[1]:
            raise InputError(
                f"background has the shape {rows.shape}. It needs at least one row, and x's {row.shape[1]} columns."
            )
        if _is_pandas(rows):
            if names is not None and names != list(rows.columns):
                raise InputError(
                    f"x has the columns {brief(names)}, and background has {brief(list(rows.columns))}. "
                    "They must be the same, in the same sequence."
                )
            names = list(rows.columns)
        parts.append(rows)
    frames = [part for part in parts if _is_pandas(part)]
    return Inputs(
        names,
        [[_cells(part, column) for part in parts] for column in range(row.shape[1])],
        sorted({i for frame in frames for i, dtype in enumerate(frame.dtypes) if dtype.name == "category"}),
        [(start, part) for start, part in enumerate(parts) if _is_pandas(part) or _is_plain(part, names)],
        names is not None and len(frames) + is_series < len(parts),
    )


def is_missing(cell: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return cell is None or (pandas is not None and cell is pandas.NA) or (cell != cell) is True


def _is_plain(part: Array, names: list[Any] | None) -> bool:
    return names is None and part.dtype.kind in "biuf"


def _is_pandas(thing: object, kind: str = "DataFrame") -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(thing, getattr(pandas, kind))


def _array(name: str, thing: Any) -> Array:
    if hasattr(thing, "toarray") or np.ma.isMaskedArray(thing):
        raise InputError(f"{name} is sparse or masked. Give a dense array, with NaN where a value is missing.")
    try:
        array = np.asarray(thing)
        return np.asarray(thing, dtype=object) if array.dtype.kind in "US" else array
    except ValueError as error:
        raise InputError(f"{name}={brief(thing)} is not an array: its rows differ in length.") from error


def _cells(part: Any, column: int) -> Array:
    if not _is_pandas(part):
        return np.asarray(part[:, column])
    cells = part.iloc[:, column]
    is_plain = isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biuf"
    return np.asarray(cells.to_numpy() if is_plain else cells.astype(object).to_numpy())
