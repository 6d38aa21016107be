"""Changing the type of an array only where that changes no cell."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from symbolic_st.exact.layers import Array, object_array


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
