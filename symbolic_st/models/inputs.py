"""The explained row x, the background with its weights, and the groups of columns."""

import math
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief, counted
from symbolic_st.exact.convert import Floats, form_at
from symbolic_st.games.arrays import as_numbers, is_numeric, plain
from symbolic_st.games.data import Table, class_names, in_sequence, read_table
from symbolic_st.games.roster import Player, Roster
from symbolic_st.models import frames

RowWeights = tuple[int, ...]
"""A whole number for each background row. Only their ratios matter."""
Groups = Mapping[Player, Iterable[Any]]


@dataclass(frozen=True)
class Inputs:
    parts: list[Table]
    """x, and then the background if there is one. Each has rows, and columns in one sequence."""
    names: list[Any] | None
    """The column names, if either part has any."""
    originals: list[tuple[int, Any]]
    """The parts that a model can be given as they are, each with the position of its first row. Row 0 is x."""
    is_partly_named: bool
    """Whether one part was given with column names and the other without."""

    @property
    def width(self) -> int:
        return self.parts[0].shape[1]

    @property
    def frame(self) -> Table | None:
        """The part whose library the model is addressed in: the background if it is a frame, or else x."""
        return next((part for part in reversed(self.parts) if part.is_frame), None)

    @property
    def labels(self) -> list[Player]:
        """What the columns are called as players."""
        if self.names is None:
            return list(range(self.width))
        return [int(name) if isinstance(name, int | np.integer) else str(name) for name in self.names]

    @property
    def categorical(self) -> list[int]:
        """The columns that have a type of categories."""
        return sorted({i for part in self.parts if part.is_frame for i in frames.category_columns(part)})


def read_rows(name: str, rows: Any) -> Table:
    """One row or several, with two axes."""
    table = read_table(name, rows)
    if len(table.shape) not in (1, 2):
        raise InputError(f"{name} has the shape {table.shape}. Give a row or a table: a list, an array or a DataFrame.")
    if table.is_frame:
        return table
    return replace(
        table, source=np.atleast_2d(table.cells.astype(object) if table.cells.dtype.kind in "US" else table.cells)
    )


def read_inputs(x: Any, background: Any) -> Inputs:
    given = [read_rows("x", x)] + ([] if background is None else [read_rows("background", background)])
    headers = [list(part.column_labels) for part in given if part.container != "mapping" and part.column_labels]
    if len(headers) == 2 and headers[0] != headers[1]:
        fault = "They are in different sequences" if set(headers[0]) == set(headers[1]) else "They differ"
        raise InputError(
            f"x has the columns {brief(headers[0])}, and background has {brief(headers[1])}. "
            f"{fault}. Both need the model's columns, in the same sequence."
        )
    names = headers[0] if headers else None
    if repeated := [name for name, count in Counter(names or []).items() if count > 1]:
        raise InputError(f"Two columns have the name {brief(repeated[0])}.")
    as_pandas = all(part.is_pandas for part in given if part.is_frame)
    parts = [_part(part, names, as_pandas=as_pandas) for part in given]
    count, width = parts[0].shape
    if count != 1 or not width:
        raise InputError(f"x has the shape {count, width}. It must be one row: a 1-d array, a Series or a DataFrame.")
    if not len(parts[-1]) or parts[-1].shape[1] != width:
        raise InputError(
            f"background has the shape {parts[-1].shape}. It needs at least one row, and x's {width} columns."
        )
    if given[0].container == "series" and parts[-1].is_frame:
        _require_unrounded_row(given[0], parts[-1])
    originals = [
        (start, part.source)
        for start, part in enumerate(parts)
        if given[start].is_frame or (names is None and is_numeric(part.source))
    ]
    return Inputs(parts, names, originals, names is not None and any(part.column_labels is None for part in given))


def _part(table: Table, names: list[Any] | None, *, as_pandas: bool) -> Table:
    if table.is_frame or (table.column_labels is None and table.container == "array"):
        return table
    if table.column_labels is None:
        return replace(table, source=as_numbers(table.cells) if table.cells.dtype == object else table.cells)
    if names is None:
        raise InputError(
            f"{table.name} is a mapping or a named tuple, which does not give the model's sequence of columns. "
            "Give a DataFrame, or a list of the values in that sequence."
        )
    cells = in_sequence(table, names)
    source = frames.array_as_pandas(cells, sys.modules["pandas"].Index(names)) if as_pandas else cells
    return replace(table, source=source, column_labels=names)


def _require_unrounded_row(x: Table, background: Table) -> None:
    """`frame.iloc[row]` has one type for all its cells, so pandas rounds large integers that stand beside floats."""
    for position, (name, cell) in enumerate(x.items()):
        is_large = x.cells.dtype.kind == "f" and 2**53 <= abs(float(cell)) <= 2**64
        if is_large and isinstance(plain(background.column(position)[0]), int):
            raise InputError(
                f"x, column {brief(name)}: {cell} is a float among whole numbers, so pandas may have rounded it. "
                "Take the row as a DataFrame, with .iloc[[row]]."
            )


@dataclass(frozen=True)
class Background:
    rows: Table | None
    weights: RowWeights | None = None
    notes: tuple[str, ...] = ()


def read_background(background: Any, weights: Any, x: Table, floats: Floats = "binary") -> Background:
    """From rows, or from one of shap's maskers and summaries."""
    kinds, notes = class_names(type(background)), []
    if "shap.DenseData" in kinds:
        if weights is not None:
            raise InputError("This summary has weights of its own. To use others, give its .data as the background.")
        background, weights = _summary_rows(background, x), background.weights
        notes.append(f"The background is the summary's {counted(len(background), 'row')}, with its weights.")
    elif "shap.Tabular" in kinds:  # One that was made from a frame hands frames to the model.
        background = (
            _named(background.data, background.feature_names, x) if background.output_dataframe else background.data
        )
        notes.append(f"The background is the {counted(len(background), 'row')} that the masker kept.")
    elif kinds & {"shap.Masker", "shap.Data"}:
        raise InputError(
            f"background is shap's {type(background).__name__}, which is no dense table of rows. "
            "Give the rows, an Independent or Partition masker, or the result of shap.kmeans."
        )
    rows = None if background is None else read_rows("background", background)
    if weights is None:
        return Background(rows, None, tuple(notes))
    if rows is None:
        raise InputError("weights= are those of the background's rows, and there is no background.")
    return Background(rows, _whole_weights(read_table("weights", weights), rows, floats), tuple(notes))


def _summary_rows(summary: Any, x: Table) -> Any:
    """A summary hands arrays to the model, so its names serve only to be held against those of x."""
    if summary.transposed or [list(group) for group in summary.groups] != [[i] for i in range(summary.data.shape[1])]:
        raise InputError("This summary groups or reorders its columns. Give its .data, with weights= and groups=.")
    has_names = list(summary.group_names) != [str(i) for i in range(len(summary.groups))]
    is_pandas = x.is_pandas or x.container == "series"
    return _named(summary.data, summary.group_names, x) if has_names and is_pandas else summary.data


def _named(rows: Any, names: Any, x: Table) -> Any:
    """shap keeps the cells of a frame, and not its categories. Those of x stand in, if they hold every cell."""
    frame = frames.array_as_pandas(np.asarray(rows), sys.modules["pandas"].Index(names))
    for name, dtype in x.source.dtypes.items() if x.is_pandas else ():
        if dtype == "category" and name in frame and frame[name].dropna().isin(dtype.categories).all():
            frame[name] = frame[name].astype(dtype)
    return frame


def _whole_weights(weights: Table, background: Table, floats: Floats) -> RowWeights:
    numbers = []
    for row, weight in enumerate(weights.vector()):
        number = form_at(f"weights, row {row}", weight, floats).rational
        if number is None or number < 0:
            raise InputError(
                f"weights, row {row}: {brief(plain(weight))} must be a rational number or a float, at least 0."
            )
        numbers.append(Fraction(number))
    if weights.column_labels and background.row_labels and list(weights.column_labels) != list(background.row_labels):
        raise InputError("weights has another index than the background. To match them by position, give a list.")
    if not any(numbers):
        raise InputError("weights must hold a weight above 0.")
    if len(numbers) != len(background):
        given = counted(len(numbers), "weight")
        raise InputError(f"The background has {counted(len(background), 'row')} and {given}. Give one for each row.")
    common = math.lcm(*(number.denominator for number in numbers))
    return tuple(int(number * common) for number in numbers)


def players_of(columns: list[Player], groups: Groups | None) -> tuple[Roster, list[int]]:
    """The players, in the sequence of their first columns, and the position of each column's player."""
    groups = groups or {}
    if not isinstance(groups, Mapping):
        raise InputError(f"groups={brief(groups)} must map each group's name to its columns.")
    names = Roster(columns)
    group_of: dict[Player, Player] = {}
    for name, members in groups.items():
        held = names.members(names.mask(members))
        if not held or any(column in group_of for column in held):
            raise InputError(f"The group {brief(name)} is empty, or shares a column with another group.")
        group_of |= dict.fromkeys(held, name)
    # The flag keeps a group apart from a column of the same name, so that the roster refuses the pair.
    owners = [(column in group_of, group_of.get(column, column)) for column in columns]
    players = list(dict.fromkeys(owners))
    return Roster([name for _, name in players]), [players.index(owner) for owner in owners]


def groups_of(columns: list[Player], roster: Roster, owners: list[int]) -> Groups | None:
    """The way back from `players_of`, as lists that can be read again. None if each column is its own player."""
    groups: dict[Player, list[Player]] = {}
    for column, owner in zip(columns, owners, strict=True):
        groups.setdefault(roster.labels[owner], []).append(column)
    return {name: held for name, held in groups.items() if held != [name]} or None
