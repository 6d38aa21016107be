"""The explained row x and the background, as the user gave them. Every game of a model reads them here.

`_header` decides which objects carry column names, and `_part` turns each into an array or a pandas DataFrame.
Code outside this module meets only those two.
"""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.games.roster import Player


@dataclass(frozen=True)
class Inputs:
    parts: list[Any]
    """x, and then the background if there is one. Each is a 2-d array or a DataFrame, with columns in one sequence."""
    header: Any
    """The column names as a pandas Index, or None if neither part has any."""
    originals: list[tuple[int, Any]]
    """The parts that a model can be given as they are, each with the position of its first row. Row 0 is x."""
    has_masked_cells: bool
    """Whether a masked array hid some cells. `parts` holds the values under the mask."""

    @property
    def width(self) -> int:
        return int(self.parts[0].shape[1])

    @property
    def names(self) -> list[Any] | None:
        return None if self.header is None else list(self.header)

    @property
    def labels(self) -> list[Player]:
        """What the columns are called as players."""
        if self.header is None:
            return list(range(self.width))
        return [int(name) if isinstance(name, int | np.integer) else str(name) for name in self.header]

    @property
    def categorical(self) -> list[int]:
        """The columns that have pandas' category dtype."""
        frames = filter(_is_frame, self.parts)
        return sorted({i for frame in frames for i, dtype in enumerate(frame.dtypes) if dtype.name == "category"})

    @property
    def is_partly_named(self) -> bool:
        """Whether one part has column names and the other does not."""
        return self.header is not None and not all(map(_is_frame, self.parts))

    def column(self, position: int) -> list[Array]:
        """The cells of one column, for each part."""
        return [_cells(part, position) for part in self.parts]


def read_inputs(x: Any, background: Any) -> Inputs:
    """Each may be a list, an array, a Series or a DataFrame; beside pandas input, also a mapping from column names."""
    given = {"x": x} if background is None else {"x": x, "background": background}
    header = _shared_header(x, background)
    parts = [_part(name, rows, header) for name, rows in given.items()]
    _require_shapes(*parts)
    originals = []
    for start, (rows, part) in enumerate(zip(given.values(), parts, strict=True)):
        if _is_frame(rows) or (header is None and is_numeric(part)):
            originals.append((start, part))
    has_masked_cells = any(np.ma.isMaskedArray(rows) and np.ma.is_masked(rows) for rows in given.values())
    return Inputs(parts, header, originals, has_masked_cells)


def as_matrix(name: str, rows: Any, dtype: type | None = None) -> Array:
    """One row or several, as a 2-d array."""
    try:
        array = np.asarray(rows, dtype=dtype)
    except ValueError:
        raise InputError(f"{name}={brief(rows)} is not an array: its rows differ in length.") from None
    if array.ndim not in (1, 2):
        if hasattr(rows, "toarray"):
            raise InputError(f"{name} is sparse. Give a dense array, with NaN where a value is missing.")
        raise InputError(f"{name} has the shape {array.shape}. Give a row or a table: a list, an array or a DataFrame.")
    if array.dtype.kind in "US":  # NumPy has turned the number in (12.0, "melon") into text.
        array = np.asarray(rows, dtype=object)
    return np.atleast_2d(array)


def as_records(rows: Any) -> Any:
    """A row with column names as a mapping, and a table with them as a list of mappings. Anything else as it is."""
    if _header(rows) is None:
        return rows
    return rows.to_dict("records") if _is_frame(rows) else dict(rows.items())


def is_numeric(array: Any) -> bool:
    return isinstance(array.dtype, np.dtype) and array.dtype.kind in "biuf"


def is_missing(cell: Any) -> bool:
    pandas = sys.modules.get("pandas")
    is_nan = (cell != cell) is True
    return cell is None or is_nan or (pandas is not None and cell is pandas.NA)


def _is_frame(rows: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(rows, pandas.DataFrame)


def _header(rows: Any) -> Any:
    """The column names that these rows carry, or None."""
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(rows, pandas.Series):
        return rows.index
    return rows.columns if _is_frame(rows) else None


def _shared_header(x: Any, background: Any) -> Any:
    of_x, of_background = _header(x), _header(background)
    if of_x is not None and of_background is not None and list(of_x) != list(of_background):
        fault = "They are in different sequences" if set(of_x) == set(of_background) else "They differ"
        raise InputError(
            f"x has the columns {brief(list(of_x))}, and background has {brief(list(of_background))}. "
            f"{fault}. Both need the model's columns, in the same sequence."
        )
    header = of_x if of_background is None else of_background
    if header is not None and header.has_duplicates:
        raise InputError(f"Two columns have the name {brief(header[header.duplicated()][0])}.")
    return header


def _part(name: str, rows: Any, header: Any) -> Any:
    if _is_frame(rows):
        return rows
    is_named_row = _header(rows) is not None or (header is not None and isinstance(rows, Mapping))
    if not is_named_row:
        return as_matrix(name, rows)
    cells = dict(rows)
    if cells.keys() != set(header):
        raise InputError(f"{name} has the columns {brief(list(cells))}, not {brief(list(header))}.")
    return sys.modules["pandas"].DataFrame([[cells[column] for column in header]], columns=header)


def _require_shapes(x: Any, background: Any = None) -> None:
    count, width = x.shape
    if count != 1 or not width:
        raise InputError(f"x has the shape {x.shape}. It must be one row: a 1-d array, a Series or a DataFrame.")
    if background is not None and (not len(background) or background.shape[1] != width):
        raise InputError(
            f"background has the shape {background.shape}. It needs at least one row, and x's {width} columns."
        )


def _cells(part: Any, position: int) -> Array:
    if not _is_frame(part):
        return np.asarray(part[:, position])
    cells = part.iloc[:, position]
    return np.asarray(cells.to_numpy() if is_numeric(cells) else cells.astype(object).to_numpy())
