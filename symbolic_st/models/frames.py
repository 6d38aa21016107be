"""New frames for a model, in the library and with the column types of the user's own. No cell is changed.

narwhals speaks to the libraries. pandas is also addressed directly, as its names need not be texts, its columns may
hold any objects, and its categories have a type of their own.
"""

import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.games.data import Table, as_objects, is_numeric, plain, same_cells, series_cells, wrapped


def category_columns(frame: Table) -> list[int]:
    import narwhals

    if frame.is_pandas:
        return [position for position, dtype in enumerate(frame.source.dtypes) if dtype.name == "category"]
    types = wrapped(frame.source).schema.dtypes()
    return [position for position, dtype in enumerate(types) if dtype in (narwhals.Categorical, narwhals.Enum)]


def taken(table: Table, sources: Array) -> Table:
    """A table of the same kind and types, whose cell (i, j) is that of row `sources[i, j]` in column j."""
    frame, by_column = table.source, list(enumerate(np.ascontiguousarray(sources.T))) if table.is_frame else []
    if not table.is_frame:
        result = np.take_along_axis(frame, sources, axis=0)
    elif table.is_pandas:
        result = pandas_frame([frame.iloc[rows, position] for position, rows in by_column], frame.columns)
    elif wrapped(frame).implementation.is_polars():
        result = side_by_side([wrapped(frame)[:, position][rows] for position, rows in by_column])
    else:  # pyarrow cannot take from a column of views.
        plain_types = [{"string_view": "string", "binary_view": "binary"}.get(str(t), t) for t in frame.schema.types]
        columns = [frame[i].cast(plain_types[i]).take(rows).cast(frame[i].type) for i, rows in by_column]
        result = frame.from_arrays(columns, frame.column_names)
    return replace(table, source=result, row_labels=None)


def selected(frame: Table, positions: list[int]) -> Any:
    return frame.source.iloc[:, positions] if frame.is_pandas else wrapped(frame.source)[:, positions].to_native()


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


def coded_frame(like: Table, rows: Array, categories: dict[int, tuple[Array, Any]]) -> Any:
    """A frame with the library and names of `like`. A column in `categories` has codes, -1 for missing, and levels."""
    import narwhals

    if like.is_pandas:
        pandas = sys.modules["pandas"]
        frame = pandas.DataFrame(rows, columns=like.source.columns)
        for position, (codes, levels) in categories.items():
            if any(level is None for level in levels):  # pandas has no such category.
                frame.isetitem(position, pandas.Series(object_array([*levels, np.nan])[codes], dtype=object))
            else:
                frame.isetitem(position, pandas.Categorical.from_codes(codes, levels))
        return frame
    library, coded = wrapped(like.source).implementation, category_columns(like)
    columns = [
        _category_series(name, *categories[position], library, is_coded=position in coded)
        if position in categories
        else narwhals.new_series(name, np.ascontiguousarray(rows[:, position]), backend=library)
        for position, name in enumerate(like.column_labels or ())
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


def joined_frame(x: Table, background: Table) -> Any:
    """The background, with x as one more row. A column keeps its type if that holds every cell."""
    like = background if background.is_frame else x
    last, rows = _in_library(x, like), _in_library(background, like)
    if like.is_pandas:
        header = like.source.columns
        return pandas_frame(
            [_pandas_column(name, rows.iloc[:, i], last.iloc[:, i]) for i, name in enumerate(header)], header
        )
    return side_by_side([_column(wrapped(like.source)[:, i], rows[:, i], last[:, i]) for i in range(like.shape[1])])


def _in_library(part: Table, like: Table) -> Any:
    """Beside pandas, a DataFrame. Beside any other frame, an array or a frame of narwhals."""
    if not part.is_frame:
        return array_as_pandas(part.cells, like.source.columns) if like.is_pandas else part.cells
    if part.is_pandas and like.is_pandas:
        return part.source
    try:
        frame = wrapped(part.source)
        if like.is_pandas:
            return frame.to_pandas()
        library = wrapped(like.source).implementation
        if frame.implementation == library:
            return frame
        return wrapped(frame.to_polars() if library.is_polars() else frame.to_arrow())
    except Exception as error:  # The libraries' errors share no type.
        raise InputError("x and the background are frames of two libraries. Give both in the same one.") from error


def _pandas_column(name: object, background: Any, x: Any) -> Any:
    concat = sys.modules["pandas"].concat
    if x.dtype == "category" and background.dtype != "category":
        x_first = _pandas_column(name, x, background)
        return x_first.iloc[[*range(1, len(x_first)), 0]]
    if background.dtype == "category" and not (x.isin(background.cat.categories) | x.isna()).all():
        raise InputError(f"Column {brief(name)}: x and the background do not have the same categories.")
    with suppress(TypeError, ValueError, OverflowError), np.errstate(all="ignore"):
        cast = x.astype(object).astype(background.dtype)
        if same_cells(series_cells(x), series_cells(cast)):
            return concat([background, cast], ignore_index=True)
    with suppress(TypeError, ValueError, OverflowError):
        promoted = concat([background, x], ignore_index=True)
        cells = np.split(series_cells(promoted), [len(background)])
        if all(map(same_cells, map(series_cells, (background, x)), cells)):
            return promoted
    return concat([background.astype(object), x.astype(object)], ignore_index=True)


def _column(like: Any, background: Any, x: Any) -> Any:
    """One column of polars or pyarrow. These hold no mixed objects, so cells that share no type are refused."""
    import narwhals

    for empty in _empty_columns(like, x):
        # The libraries' errors share no type, and each means that this type will not do.
        with suppress(Exception), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            pieces = [_cast(cells, empty) for cells in (background, x)]
            if all(map(_is_unchanged, (background, x), pieces)):
                return narwhals.concat([piece.alias(like.name).to_frame() for piece in pieces])[:, 0]
    raise InputError(
        f"Column {brief(like.name)}: no type holds both x's {brief(plain(x[0]))} and the background's values "
        f"unchanged. The column's type is {like.dtype}. Convert them to the type that you mean."
    )


def _empty_columns(like: Any, x: Any) -> Iterator[Any]:
    """A column of each type that is worth trying, the best first."""
    import narwhals

    yield like[:0]
    if like.dtype.is_numeric() or like.dtype in (narwhals.Boolean, narwhals.Unknown):
        if not isinstance(x, np.ndarray):
            yield x[:0]
        for dtype in narwhals.Int64, narwhals.Float64:
            yield narwhals.new_series(like.name, [], dtype, backend=like.implementation)


def _cast(cells: Any, empty: Any) -> Any:
    """An array or a Series in the very type of `empty`, of which narwhals' own types keep only a part."""
    import narwhals

    native = empty.to_native()
    dtype = native.type if empty.implementation.is_pyarrow() else native.dtype
    if isinstance(cells, np.ndarray):
        listed = _listed(cells)
        if empty.implementation.is_pyarrow() and empty.dtype == narwhals.Categorical:
            arrow = empty.implementation.to_native_namespace()
            return narwhals.from_native(arrow.chunked_array([arrow.array(listed, dtype)]), series_only=True)
        cells = narwhals.new_series(empty.name, listed, backend=empty.implementation)
    return narwhals.from_native(cells.to_native().cast(dtype), series_only=True)


def _listed(cells: Array) -> Any:
    listed = [plain(cell) for cell in as_objects(cells)]
    if all(isinstance(cell, np.datetime64 | np.timedelta64) for cell in listed):
        return np.array(listed)
    if any(isinstance(cell, float) for cell in listed):  # polars would take the type from the first cell.
        return [float(cell) if isinstance(cell, int) else cell for cell in listed]
    return listed


def _is_unchanged(cells: Any, cast: Any) -> bool:
    is_array = isinstance(cells, np.ndarray)
    if not is_array and cells.dtype == cast.dtype:
        return True
    before = cells if is_array else series_cells(cells)
    if cast.dtype.is_temporal() and not cast.null_count():  # Python's own dates end at microseconds.
        if not is_array and cells.dtype.is_temporal() and not np.array_equal(cells.to_numpy(), cast.to_numpy()):
            return False
        if all(isinstance(cell, np.datetime64 | np.timedelta64) for cell in before):
            return bool(np.array_equal(_listed(before), cast.to_numpy()))
    return same_cells(before, series_cells(cast))
