"""Data frames of any library: their names and cells, and new frames of the same kind.

narwhals speaks to the libraries. pandas is also addressed directly, as its names need not be texts, its columns may
hold any objects, and its categories have a type of their own.
"""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from symbolic_st.exact.layers import Array, object_array
from symbolic_st.games.arrays import exact_array, is_numeric, same_cells


def is_frame(rows: object) -> bool:
    import narwhals

    return is_pandas(rows) or narwhals.dependencies.is_into_dataframe(rows)


def is_pandas(rows: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(rows, pandas.DataFrame)


def is_pandas_series(values: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(values, pandas.Series)


def wrapped(frame: Any) -> Any:
    import narwhals

    return narwhals.from_native(frame, eager_only=True)


def column_names(frame: Any) -> list[Any]:
    if hasattr(frame, "column_names"):  # narwhals would refuse a repeated name, and not say which.
        return list(frame.column_names)
    return list(frame.columns)


def category_columns(frame: Any) -> list[int]:
    import narwhals

    if is_pandas(frame):
        return [position for position, dtype in enumerate(frame.dtypes) if dtype.name == "category"]
    types = wrapped(frame).schema.dtypes()
    return [position for position, dtype in enumerate(types) if dtype in (narwhals.Categorical, narwhals.Enum)]


def column_cells(table: Any, position: int) -> Array:
    """One column of a frame or of a 2-d array."""
    if isinstance(table, np.ndarray):
        return table[:, position]
    return series_cells(table.iloc[:, position] if is_pandas(table) else wrapped(table)[:, position])


def series_cells(series: Any) -> Array:
    """The cells of a Series of pandas or of narwhals."""
    if is_pandas_series(series):
        return np.asarray(series.to_numpy() if is_numeric(series) else series.astype(object).to_numpy())
    if series.dtype.is_integer() or series.dtype.is_float():
        return exact_array("A column", series.to_native())
    return object_array(series.to_list())


def taken(table: Any, sources: Array) -> Any:
    """A table of the same kind and types, whose cell (i, j) is that of row `sources[i, j]` in column j."""
    if isinstance(table, np.ndarray):
        return np.take_along_axis(table, sources, axis=0)
    if is_pandas(table):
        return pandas_frame([table.iloc[rows, position] for position, rows in enumerate(sources.T)], table.columns)
    frame = wrapped(table)
    return side_by_side([frame[:, position][np.ascontiguousarray(rows)] for position, rows in enumerate(sources.T)])


def selected(frame: Any, positions: list[int]) -> Any:
    return frame.iloc[:, positions] if is_pandas(frame) else wrapped(frame)[:, positions].to_native()


def side_by_side(columns: Sequence[Any]) -> Any:
    """Series of narwhals, as a frame of their library."""
    import narwhals

    return narwhals.from_dict({column.name: column for column in columns}).to_native()


def pandas_frame(columns: Sequence[Any], header: Any) -> Any:
    """These Series side by side, whatever their indices."""
    by_position = {position: column.reset_index(drop=True) for position, column in enumerate(columns)}
    return sys.modules["pandas"].DataFrame(by_position).set_axis(header, axis=1)


def array_as_pandas(rows: Array, header: Any) -> Any:
    """Each column gets the type that its cells suggest, unless that would change one."""
    columns = []
    for cells in rows.T:
        given = sys.modules["pandas"].Series(cells, dtype=object if cells.dtype == object else None)
        typed = given.infer_objects()
        is_kept = not is_numeric(typed) or same_cells(cells, series_cells(typed))
        columns.append(typed if is_kept else given)
    return pandas_frame(columns, header)


def coded_frame(like: Any, rows: Array, categories: dict[int, tuple[Array, Any]]) -> Any:
    """A frame with the library and names of `like`. A column in `categories` has codes, -1 for missing, and levels."""
    import narwhals

    if is_pandas(like):
        pandas = sys.modules["pandas"]
        frame = pandas.DataFrame(rows, columns=like.columns)
        for position, (codes, levels) in categories.items():
            if any(level is None for level in levels):  # pandas has no such category.
                frame.isetitem(position, pandas.Series(object_array([*levels, np.nan])[codes], dtype=object))
            else:
                frame.isetitem(position, pandas.Categorical.from_codes(codes, levels))
        return frame
    library, coded = wrapped(like).implementation, category_columns(like)
    columns = [
        _category_series(name, *categories[position], library, is_coded=position in coded)
        if position in categories
        else narwhals.new_series(name, np.ascontiguousarray(rows[:, position]), backend=library)
        for position, name in enumerate(column_names(like))
    ]
    return side_by_side(columns)


def _category_series(name: str, codes: Array, levels: Any, library: Any, *, is_coded: bool) -> Any:
    """A column of categories if the user's is one, and otherwise a plain column."""
    import narwhals

    if null := [code for code, level in enumerate(levels) if level is None]:
        codes = np.where(codes == null[0], -1, codes - (codes > null[0]))
        levels = [level for level in levels if level is not None]
    if is_coded and library.is_pyarrow():
        arrow = library.to_native_namespace()
        coded = arrow.DictionaryArray.from_arrays(arrow.array(codes.astype(np.int32), mask=codes < 0), levels)
        return narwhals.from_native(arrow.chunked_array([coded]), series_only=True).alias(name)
    cells = [None if code < 0 else levels[code] for code in codes.tolist()]
    if is_coded and all(isinstance(level, str) for level in levels):
        return narwhals.new_series(name, cells, narwhals.Enum(levels), backend=library)
    return narwhals.new_series(name, cells, narwhals.new_series(name, levels, backend=library).dtype, backend=library)
