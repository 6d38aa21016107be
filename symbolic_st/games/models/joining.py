"""x and the background in one frame. A column keeps its type if that holds every cell, and no cell is changed."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.games.arrays import as_objects, plain, same_cells
from symbolic_st.games.models import frames
from symbolic_st.games.models.frames import series_cells
from symbolic_st.games.models.inputs import Inputs


def joined_frame(inputs: Inputs) -> Any:
    """The background, with x as one more row."""
    like = inputs.frame
    x, background = (_in_library(part, like) for part in inputs.parts)
    if frames.is_pandas(like):
        columns = [_pandas_column(name, background.iloc[:, i], x.iloc[:, i]) for i, name in enumerate(like.columns)]
        return frames.pandas_frame(columns, like.columns)
    positions = range(inputs.width)
    return frames.side_by_side([_column(frames.wrapped(like)[:, i], background[:, i], x[:, i]) for i in positions])


def _in_library(part: Any, like: Any) -> Any:
    """Beside pandas, a DataFrame. Beside any other frame, an array or a frame of narwhals."""
    if isinstance(part, np.ndarray):
        return frames.array_as_pandas(part, like.columns) if frames.is_pandas(like) else part
    if frames.is_pandas(part) and frames.is_pandas(like):
        return part
    try:
        frame = frames.wrapped(part)
        if frames.is_pandas(like):
            return frame.to_pandas()
        library = frames.wrapped(like).implementation
        if frame.implementation == library:
            return frame
        return frames.wrapped(frame.to_polars() if library.is_polars() else frame.to_arrow())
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
