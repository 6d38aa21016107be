"""The explained row x and the background, as the user gave them. Every game of a model reads them here.

`_header` decides which objects carry column names, and `_part` turns each into an array or a data frame.
Code outside this module meets only those two.
"""

import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.games.arrays import as_objects, cell_array, exact_array, is_numeric, plain
from symbolic_st.games.models import frames
from symbolic_st.games.roster import Player


@dataclass(frozen=True)
class Inputs:
    parts: list[Any]
    """x, and then the background if there is one. Each is a 2-d array or a frame, with columns in one sequence."""
    names: list[Any] | None
    """The column names, if either part has any."""
    originals: list[tuple[int, Any]]
    """The parts that a model can be given as they are, each with the position of its first row. Row 0 is x."""
    is_partly_named: bool
    """Whether one part was given with column names and the other without."""

    @property
    def width(self) -> int:
        return int(self.parts[0].shape[1])

    @property
    def frame(self) -> Any:
        """The part whose library the model is addressed in: the background if it is a frame, or else x, or None."""
        return next(filter(frames.is_frame, reversed(self.parts)), None)

    @property
    def labels(self) -> list[Player]:
        """What the columns are called as players."""
        if self.names is None:
            return list(range(self.width))
        return [int(name) if isinstance(name, int | np.integer) else str(name) for name in self.names]

    @property
    def categorical(self) -> list[int]:
        """The columns that have a type of categories."""
        return sorted({i for part in filter(frames.is_frame, self.parts) for i in frames.category_columns(part)})

    def column(self, position: int) -> list[Array]:
        """The cells of one column, for each part."""
        return [frames.column_cells(part, position) for part in self.parts]


def read_inputs(x: Any, background: Any) -> Inputs:
    """Each may be a list, an array, a Series or a frame; beside named input, also a mapping from column names."""
    given = {"x": x} if background is None else {"x": x, "background": background}
    given = {name: _native(name, rows) for name, rows in given.items()}
    names = _shared_header(given["x"], given.get("background"))
    other_frames = [rows for rows in given.values() if frames.is_frame(rows) and not frames.is_pandas(rows)]
    parts = [_part(name, rows, names, as_pandas=not other_frames) for name, rows in given.items()]
    _require_shapes(*parts)
    if frames.is_pandas_series(x) and frames.is_frame(parts[-1]):
        _require_unrounded_row(x, parts[-1])
    originals = []
    for start, (rows, part) in enumerate(zip(given.values(), parts, strict=True)):
        if frames.is_frame(rows) or (names is None and is_numeric(part)):
            originals.append((start, part))
    is_bare = [not frames.is_frame(rows) and not _named_rows(rows) for rows in given.values()]
    return Inputs(parts, names, originals, is_partly_named=names is not None and any(is_bare))


def as_matrix(name: str, rows: Any, *, of_objects: bool = False) -> Array:
    """One row or several, as a 2-d array."""
    array = cell_array(name, rows) if of_objects else exact_array(name, rows)
    if array.ndim not in (1, 2):
        if hasattr(rows, "toarray"):
            raise InputError(f"{name} is sparse. Give a dense array, with NaN where a value is missing.")
        raise InputError(f"{name} has the shape {array.shape}. Give a row or a table: a list, an array or a DataFrame.")
    return np.atleast_2d(as_objects(array) if array.dtype.kind in "US" else array)


def as_records(name: str, rows: Any) -> Any:
    """A row with column names as a mapping, and a table with them as a list of mappings. Anything else as it is."""
    rows = _native(name, rows)
    names = _shared_header(rows, None)
    if names is None:
        return rows
    if frames.is_frame(rows):
        columns = [as_objects(frames.column_cells(rows, position)) for position in range(len(names))]
        return [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]
    records = [dict(row.items()) for row in _named_rows(rows)]
    return records[0] if frames.is_pandas_series(rows) else records


def _native(name: str, rows: Any) -> Any:
    """A frame as its own library's table. One whose names we cannot read is refused, lest they be dropped."""
    import narwhals

    rows = narwhals.to_native(rows, pass_through=True)
    arrow = sys.modules.get("pyarrow")
    if arrow is not None and isinstance(rows, arrow.RecordBatch):
        return arrow.Table.from_batches([rows])
    if hasattr(type(rows), "collect"):
        raise InputError(f"{name} is a lazy frame. Give {name}.collect().")
    if not frames.is_frame(rows) and any(hasattr(rows, names) for names in ("columns", "column_names", "colnames")):
        raise InputError(f"{name} is a {brief(type(rows).__name__)}. Give a frame of pandas, polars or pyarrow.")
    return rows


def _named_rows(rows: Any) -> list[Any]:
    """The rows, if each is a Series or a mapping; and otherwise none."""
    listed = list(rows) if isinstance(rows, list | tuple) else [rows]
    return listed if all(isinstance(row, Mapping) or frames.is_pandas_series(row) for row in listed) else []


def _header(rows: Any) -> list[Any] | None:
    """The column names that these rows carry, or None. A mapping is only matched against such names."""
    if frames.is_frame(rows):
        return frames.column_names(rows)
    listed = rows if isinstance(rows, list | tuple) else [rows]
    series = next(filter(frames.is_pandas_series, listed), None)
    if series is None:
        return None
    names = list(series.index)
    if series is not rows and all(_header(row) in (None, list(range(len(names)))) for row in listed):
        return None
    if not _named_rows(rows):
        raise InputError(f"Some rows have the column names {brief(names)}, and some have none. Give a DataFrame.")
    return names


def _shared_header(x: Any, background: Any) -> list[Any] | None:
    of_x, of_background = _header(x), _header(background)
    if of_x is not None and of_background is not None and of_x != of_background:
        fault = "They are in different sequences" if set(of_x) == set(of_background) else "They differ"
        raise InputError(
            f"x has the columns {brief(of_x)}, and background has {brief(of_background)}. "
            f"{fault}. Both need the model's columns, in the same sequence."
        )
    names = of_x if of_background is None else of_background
    if repeated := [name for name, count in Counter(names or []).items() if count > 1]:
        raise InputError(f"Two columns have the name {brief(repeated[0])}.")
    return names


def _part(name: str, rows: Any, names: list[Any] | None, *, as_pandas: bool) -> Any:
    if frames.is_frame(rows):
        return rows
    records = _named_rows(rows)
    if names is None and any(isinstance(row, Mapping) for row in records):
        raise InputError(f"{name} is a mapping, which does not give the model's sequence of columns. Give a DataFrame.")
    if names is None or not records:
        return as_matrix(name, rows)
    for record in records:
        if len(record) != len(names) or set(record.keys()) != set(names):
            raise InputError(f"{name} has the columns {brief(list(record.keys()))}, not {brief(names)}.")
    by_name = [dict(record) for record in records]
    cells = object_array(record[column] for record in by_name for column in names).reshape(len(records), len(names))
    if any(np.ma.is_masked(cell) for cell in cells.flat if np.ma.isMaskedArray(cell)):
        raise InputError(f"{name} has masked entries. Fill them with the values that you mean.")
    return frames.array_as_pandas(cells, sys.modules["pandas"].Index(names)) if as_pandas else cells


def _require_shapes(x: Any, background: Any = None) -> None:
    count, width = x.shape
    if count != 1 or not width:
        raise InputError(f"x has the shape {x.shape}. It must be one row: a 1-d array, a Series or a DataFrame.")
    if background is not None and (not len(background) or background.shape[1] != width):
        raise InputError(
            f"background has the shape {background.shape}. It needs at least one row, and x's {width} columns."
        )


def _require_unrounded_row(x: Any, background: Any) -> None:
    """`frame.iloc[row]` has one type for all its cells, so pandas rounds large integers that stand beside floats."""
    for position, (name, cell) in enumerate(x.items()):
        is_large = x.dtype.kind == "f" and isinstance(plain(cell), float) and 2**53 <= abs(float(cell)) <= 2**64
        if is_large and isinstance(plain(frames.column_cells(background, position)[0]), int):
            raise InputError(
                f"x, column {brief(name)}: {cell} is a float among whole numbers, so pandas may have rounded it. "
                "Take the row as a DataFrame, with .iloc[[row]]."
            )
