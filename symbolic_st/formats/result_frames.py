"""A data frame or a pandas Series of results as plain data, with all of its names."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from symbolic_st.errors import InputError


@dataclass(frozen=True)
class ResultFrame:
    """An axis has None for its names if it only counts 0, 1, …, as a default RangeIndex does."""

    index: tuple[Any, ...] | None
    titles: tuple[Any, ...] | None
    columns: tuple[tuple[Any, ...], ...]
    is_series: bool = False


def is_frame(thing: object) -> bool:
    """A Series of polars or pyarrow has no names, and is an array."""
    if isinstance(thing, int | float | list | tuple | dict) or type(thing).__module__ == "numpy":
        return False
    if hasattr(thing, "iloc"):
        return True
    from narwhals import dependencies

    return bool(dependencies.is_into_dataframe(thing) or dependencies.is_polars_lazyframe(thing))


def result_frame(frame: Any) -> ResultFrame:
    if hasattr(frame, "iloc"):  # narwhals keeps no index, and takes no titles that repeat.
        if frame.ndim == 1:
            return ResultFrame(_names(frame.index), None, (tuple(frame.tolist()),), is_series=True)
        columns = tuple(tuple(column.tolist()) for _, column in frame.items())
        return ResultFrame(_names(frame.index), _names(frame.columns), columns)
    import narwhals
    from narwhals.exceptions import NarwhalsError

    try:
        table = narwhals.from_native(frame)
        if isinstance(table, narwhals.LazyFrame):
            raise InputError("The result is a lazy frame. Give what its collect() returns.")
        return ResultFrame(None, tuple(table.columns), tuple(tuple(table[title].to_list()) for title in table.columns))
    except NarwhalsError as error:
        raise InputError(f"The frame cannot be read: {error}") from None


def frame_of_columns(columns: Mapping[Any, Any]) -> ResultFrame:
    """A mapping from titles to lists."""
    if len(set(map(len, columns.values()))) > 1:
        raise InputError("The lists in the result differ in length. Give each one value for each game.")
    return ResultFrame(None, tuple(columns), tuple(map(tuple, columns.values())))


def _names(axis: Any) -> tuple[Any, ...] | None:
    if (getattr(axis, "start", None), getattr(axis, "step", None)) == (0, 1):
        return None
    return tuple(map(without_padding, axis.tolist())) if axis.nlevels > 1 else tuple(axis.tolist())


def without_padding(key: tuple[Any, ...]) -> tuple[Any, ...]:
    """pandas pads the short keys of a MultiIndex with blanks, and so turns their whole numbers into floats."""
    members = (member for member in key if not is_blank(member))
    return tuple(int(member) if isinstance(member, float) and member.is_integer() else member for member in members)


def is_blank(cell: object) -> bool:
    if isinstance(cell, str):
        return not cell
    return cell is None or type(cell).__name__ == "NAType" or (isinstance(cell, float) and math.isnan(cell))
