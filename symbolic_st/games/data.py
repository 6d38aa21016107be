"""People's data. Each container that is understood is converted here, once, to a `Table`, and any other is refused.

No cell is changed on the way. Left to itself NumPy drops labels and masks, rounds large integers that stand beside
floats, and turns fine dates into integers.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

import numpy as np
import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array, object_array

Container = Literal["list", "array", "mapping", "series", "frame"]
Labels = Sequence[Any] | None
"""A `range` stands for labels that only count, such as pandas' default index."""

_MOST_AXES = 8
_CONTAINERS: dict[str, Container] = {
    **dict.fromkeys(["pandas.DataFrame", "polars.DataFrame", "pyarrow.Table", "pyarrow.RecordBatch"], "frame"),
    **dict.fromkeys(["numpy.ndarray", "torch.Tensor", "pandas.Index", "pandas.ExtensionArray"], "array"),
    **dict.fromkeys(["polars.Series", "pyarrow.Array", "pyarrow.ChunkedArray", "narwhals.Series"], "array"),
    "narwhals.DataFrame": "frame",
    "pandas.Series": "series",
}
_CONVERSIONS = {
    "collect": "is a lazy frame. Give what its .collect() returns",
    "toarray": "is sparse. Give its .toarray(), with NaN where a value is missing",
    **{name: f"is not read. Give what its .{name}() returns" for name in ("to_pandas", "to_arrow", "compute")},
    "columns": "is not read. Give a frame of pandas, polars or pyarrow",
    "__array__": "is not read. If it has no labels to lose, give np.asarray() of it",
}
"""For an object that is refused: what to do if its class has this attribute."""


@dataclass(frozen=True, eq=False)
class Table:
    """Cells with the labels that they came with. The one axis of a vector counts as its columns."""

    name: str
    """Where it came from: an argument or a file."""
    container: Container
    source: Any
    """The user's own frame, with its column types; or else an array."""
    column_labels: Labels = None
    row_labels: Labels = None

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.source.shape)

    def __len__(self) -> int:
        return self.shape[0]

    @property
    def is_frame(self) -> bool:
        return not isinstance(self.source, np.ndarray)

    @property
    def is_pandas(self) -> bool:
        return "pandas.DataFrame" in class_names(type(self.source))

    @property
    def cells(self) -> Array:
        """All of them. Columns of different types become objects, as a common type could round some."""
        if isinstance(self.source, np.ndarray):
            return self.source
        columns = [self.column(position) for position in range(self.shape[1])]
        if len({column.dtype for column in columns}) > 1:
            columns = list(map(as_objects, columns))
        return np.column_stack(columns) if columns else np.zeros(self.shape)

    def column(self, position: int) -> Array:
        if isinstance(self.source, np.ndarray):
            return self.source[:, position]
        return series_cells(self.source.iloc[:, position] if self.is_pandas else wrapped(self.source)[:, position])

    def rows(self, start: int, stop: int) -> Table:
        source = self.source.iloc[start:stop] if self.is_pandas else self.source[start:stop]
        return replace(self, source=source, row_labels=self.row_labels and self.row_labels[start:stop])

    def row(self, number: int) -> Table:
        return self.rows(number, number + 1)

    def columns(self, positions: list[int]) -> Table:
        labels = self.column_labels and tuple(self.column_labels[position] for position in positions)
        return replace(self, source=self.cells[:, positions], column_labels=labels)

    def items(self) -> list[tuple[Any, Any]]:
        """The labels and cells of a mapping or a Series."""
        if self.container not in ("mapping", "series") or self.source.size != len(self.column_labels or ()):
            raise InputError(f"{self.name} must be a mapping or a Series, with one value for each key.")
        return list(zip(self.column_labels or (), self.source.flat, strict=True))

    def vector(self) -> Array:
        if len(self.shape) != 1 or self.container == "mapping":
            found = "is a mapping" if self.container == "mapping" else f"has the shape {self.shape}"
            raise InputError(f"{self.name} must be a list, or an array with one axis. This {found}.")
        return self.cells


def read_table(name: str, thing: Any) -> Table:
    if isinstance(thing, Table):
        return thing
    kinds = class_names(type(thing))
    if kinds & {"narwhals.DataFrame", "narwhals.Series"}:
        return read_table(name, thing.to_native())
    match container_of(type(thing)):
        case "frame" if "pandas.DataFrame" in kinds:
            return Table(name, "frame", thing, _labels(thing.columns), _labels(thing.index))
        case "frame":
            titles = thing.columns if "polars.DataFrame" in kinds else thing.column_names
            if len(set(titles)) < len(titles):
                raise InputError(f"{name}: two columns have the name {brief(max(titles, key=titles.count))}.")
            is_batch = "pyarrow.RecordBatch" in kinds
            return Table(name, "frame", sys.modules["pyarrow"].table(thing) if is_batch else thing, tuple(titles))
        case "series":
            return Table(name, "series", series_cells(thing), _labels(thing.index))
        case "array":
            return _of_array(name, thing, kinds)
        case "mapping":
            return _of_mapping(name, thing if isinstance(thing, Mapping) else thing._asdict())
        case "list":
            return _of_list(name, list(islice(thing, 2 ** (limits.ARRAY_PLAYERS + 1))))
    advice = "is not read. Give a list, an array or a frame of pandas, polars or pyarrow"
    raise InputError(f"{name}, of the type {brief(type(thing).__name__)}, {_conversion(type(thing)) or advice}.")


def class_names(kind: type) -> frozenset[str]:
    """A class and those that it inherits from, as library.Class. So no library is imported to tell its objects."""
    return frozenset(f"{str(each.__module__).partition('.')[0]}.{each.__name__}" for each in kind.__mro__)


def container_of(kind: type) -> Container | None:
    if kind in (float, int, str):  # The usual cells, without the slower tests.
        return None
    if known := class_names(kind) & _CONTAINERS.keys():
        return _CONTAINERS[min(known)]
    if issubclass(kind, Mapping) or (issubclass(kind, tuple) and hasattr(kind, "_asdict")):
        return "mapping"
    return "list" if issubclass(kind, Sequence | Iterator | ValuesView) and not issubclass(kind, str | bytes) else None


def named(labels: Labels) -> Labels:
    """None for labels that only count."""
    return None if isinstance(labels, range) else labels


def _conversion(kind: type) -> str | None:
    found = (advice for attribute, advice in _CONVERSIONS.items() if hasattr(kind, attribute))
    return None if issubclass(kind, np.generic | sympy.Expr) else next(found, None)


def _labels(axis: Any) -> Labels:
    counts = "pandas.RangeIndex" in class_names(type(axis)) and (axis.start, axis.step) == (0, 1)
    return range(len(axis)) if counts else tuple(map(_comparable, axis.tolist()))


def _comparable(label: Any) -> Any:
    """Each missing label becomes the same NaN, which in a list or a dict equals itself."""
    if type(label) is tuple:
        return tuple(map(_comparable, label))
    return np.nan if sys.modules["pandas"].isna(label) is True else label


def _of_array(name: str, thing: Any, kinds: frozenset[str]) -> Table:
    if "torch.Tensor" in kinds:
        thing = thing.detach().cpu().numpy()
    elif kinds & {"pandas.Index", "pandas.ExtensionArray"}:
        thing = series_cells(sys.modules["pandas"].Series(thing))
    elif "numpy.ndarray" not in kinds:
        series = wrapped(sys.modules["pyarrow"].chunked_array([thing]) if "pyarrow.Array" in kinds else thing)
        if series.dtype.is_nested():
            return _of_list(name, series.to_list())
        thing = series_cells(series)
    if thing.dtype.names:
        raise InputError(f"{name} is a structured array, with the fields {brief(thing.dtype.names)}. Give a DataFrame.")
    if np.ma.is_masked(thing):
        raise InputError(f"{name} has masked entries. Fill them with the values that you mean.")
    return Table(name, "array", np.asarray(thing, dtype=thing.dtype.newbyteorder("=") if is_numeric(thing) else None))


def _of_mapping(name: str, mapping: Mapping[Any, Any]) -> Table:
    """One row of cells; or, if each value is a list, the columns of a table."""
    values = list(mapping.values())
    lists = [value for value in values if issubclass(type(value), list | np.ndarray)]
    if any(map(np.ma.is_masked, lists)):
        raise InputError(f"{name} has masked entries. Fill them with the values that you mean.")
    if not values or len(lists) < len(values) or not all(map(np.iterable, lists)):
        return Table(name, "mapping", object_array(values), tuple(mapping))
    if len(set(map(len, values))) > 1:
        raise InputError(f"The lists in {name} differ in length.")
    return Table(name, "mapping", np.column_stack(list(map(object_array, values))), tuple(mapping))


def _of_list(name: str, items: list[Any], depth: int = 0) -> Table:
    """Cells, or rows. Rows that have labels are matched by them."""
    kinds = set(map(type, items))
    of_rows = {kind for kind in kinds if container_of(kind) or _conversion(kind)}
    if not of_rows:
        is_typed = len(kinds) == 1 and issubclass(type(items[0]), float | np.floating | np.integer)
        is_typed = is_typed or (kinds == {int} and max(map(abs, items)) < 2**63)
        return Table(name, "list", np.array(items) if is_typed else object_array(items))
    if of_rows != kinds or depth > _MOST_AXES:
        raise InputError(
            f"{name}={brief(items)} is not an array: it has cells and rows side by side, or too many axes."
        )
    rows = [_of_list(name, item, depth + 1) if type(item) is list else read_table(name, item) for item in items]
    labels = next((row.column_labels for row in rows if named(row.column_labels) is not None), None)
    if labels is None and (odd := [number for number, row in enumerate(rows) if row.shape != rows[0].shape]):
        raise InputError(f"{name}, row {odd[0]}: this is not an array, as its rows differ in length.")
    cells = [row.cells if labels is None else in_sequence(row, labels) for row in rows]
    if len({row.dtype for row in cells}) > 1:
        cells = list(map(as_objects, cells))
    return Table(name, "list" if labels is None else rows[0].container, np.stack(cells), labels)


def in_sequence(table: Table, labels: Sequence[Any]) -> Array:
    """The cells, with the columns in the sequence of these labels."""
    if table.column_labels is None:
        raise InputError(
            f"Some rows have the column names {brief(list(labels))}, and some have none. Give a DataFrame."
        )
    places = {label: place for place, label in enumerate(table.column_labels)}
    if not len(table.column_labels) == len(places) == len(labels) or places.keys() != set(labels):
        raise InputError(f"{table.name} has the columns {brief(list(table.column_labels))}, not {brief(list(labels))}.")
    return table.cells[..., [places[label] for label in labels]]


def wrapped(native: Any) -> Any:
    """A frame or a Series of polars or pyarrow, behind the one interface of narwhals."""
    import narwhals

    return narwhals.from_native(native, eager_only=True, allow_series=True)


def series_cells(series: Any) -> Array:
    """The cells of a Series of pandas or of narwhals."""
    if "pandas.Series" in class_names(type(series)):
        return np.asarray(series.to_numpy() if is_numeric(series) else series.astype(object).to_numpy())
    is_integer = series.dtype.is_integer() and "128" not in str(series.dtype) and not series.null_count()
    return np.asarray(series.to_numpy()) if is_integer or series.dtype.is_float() else object_array(series.to_list())


def as_numbers(cells: Array) -> Array:
    """An array of objects in a type of numbers, if there is one that holds them all."""
    numbers = object_array(map(plain, cells.flat)).reshape(cells.shape)
    if not all(isinstance(cell, int | float | complex | np.floating) for cell in numbers.flat):
        return cells
    typed = np.array(cells.tolist())
    return typed if _same_numbers(numbers, typed) else numbers


def joined(arrays: Sequence[Array]) -> Array:
    """`np.concatenate`, in a type that holds every cell."""
    types = list(dict.fromkeys(array.dtype for array in arrays))
    if all(map(is_numeric, arrays)):
        for dtype in np.result_type(*types), *types:
            with np.errstate(all="ignore"):
                cast = [array.astype(dtype, copy=False) for array in arrays]
            if all(map(same_cells, arrays, cast)):
                return np.concatenate(cast)
    elif len(types) == 1 and any(map(_has_fine_times, arrays)):
        return np.concatenate(arrays)
    return np.concatenate([as_objects(array) for array in arrays])


def as_objects(array: Array) -> Array:
    """Python's own objects, but for dates and durations that Python has no type for."""
    return object_array(array.flat).reshape(array.shape) if _has_fine_times(array) else array.astype(object)


def plain(cell: Any) -> Any:
    """A NumPy scalar as Python's, whose comparisons do not round. A date or a duration stays one."""
    return cell.item() if isinstance(cell, np.generic) and cell.dtype.kind not in "Mm" else cell


def same_cells(before: Array, after: Array) -> bool:
    """Whether a change of type kept every cell. All the marks of a missing cell count as one."""
    if before is after or (before.dtype.kind == after.dtype.kind == "f" and before.itemsize <= after.itemsize):
        return True
    if is_numeric(before) and is_numeric(after):
        return _same_numbers(before, after)
    for old, new in zip(as_objects(before).flat, as_objects(after).flat, strict=True):
        if is_missing(old) or is_missing(new):
            if is_missing(old) != is_missing(new):
                return False
        elif isinstance(old, np.timedelta64) != isinstance(new, np.timedelta64) and is_number(old) != is_number(new):
            return False  # NumPy holds 5 nanoseconds to equal 5.
        elif not np.all(plain(old) == plain(new)):
            return False
    return True


def is_numeric(array: Any) -> bool:
    return isinstance(array.dtype, np.dtype) and array.dtype.kind in "biuf"


def is_number(cell: Any) -> bool:
    return isinstance(plain(cell), int | float)


def is_missing(cell: Any) -> bool:
    pandas = sys.modules.get("pandas")
    differs = cell != cell
    return cell is None or differs is True or differs is np.True_ or (pandas is not None and cell is pandas.NA)


def _same_numbers(before: Array, after: Array) -> bool:
    """Compared as Python's numbers: NumPy would round both sides alike."""
    old, new = before.astype(object), after.astype(object)
    with np.errstate(invalid="ignore"):
        return bool(((old == new) | ((old != old) & (new != new))).all())


def _has_fine_times(array: Array) -> bool:
    """Whether it has dates or durations that `astype(object)` turns into integers, as it does nanoseconds."""
    return array.dtype.kind in "Mm" and any(isinstance(cell, int) for cell in array.astype(object).flat)
