"""What a model's game is made from: the row x, the background with its weights, the groups and the names of columns."""

import math
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief, counted
from symbolic_st.exact.convert import Floats, form_at
from symbolic_st.exact.form import Scalar
from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import Player, Roster
from symbolic_st.games.data import Table, as_numbers, class_names, in_sequence, is_numeric, plain, read_table, wrapped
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
    first_row: int | None = None
    """If x is a batch of the rows of X: the number of its first."""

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


def read_inputs(x: Any, background: Any, first_row: int | None = None) -> Inputs:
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
    if (count != 1 and first_row is None) or not width:
        raise InputError(f"x has the shape {count, width}. It must be one row: a 1-d array, a Series or a DataFrame.")
    if not len(parts[-1]) or parts[-1].shape[1] != width:
        raise InputError(
            f"background has the shape {parts[-1].shape}. It needs at least one row, and x's {width} columns."
        )
    if given[0].container == "series" and count == 1 and parts[-1].is_frame:
        _require_unrounded_row(given[0], parts[-1])
    originals = [
        (start * count, part.source)
        for start, part in enumerate(parts)
        if given[start].is_frame or (not any(each.is_frame for each in parts) and is_numeric(part.source))
    ]
    return Inputs(
        parts, names, originals, names is not None and any(part.column_labels is None for part in given), first_row
    )


def _part(table: Table, names: list[Any] | None, *, as_pandas: bool) -> Table:
    if table.is_frame or table.container == "array":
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


def require_same_index(given: Table, rows: Table, name: str) -> None:
    """What is given for each row is matched by position, so its own labels must not say otherwise."""
    own = given.column_labels if len(given.shape) == 1 else given.row_labels
    labels = rows.row_labels or range(len(rows))
    if own and list(own) != list(labels) and (rows.row_labels or set(own) == set(labels)):
        raise InputError(
            f"{given.name} has another index than {name}. To match them by position, give a list or an array, or a "
            "file without the index."
        )


def _whole_weights(weights: Table, background: Table, floats: Floats) -> RowWeights:
    numbers = []
    for row, weight in enumerate(weights.vector()):
        number = form_at(f"weights, row {row}", weight, floats).rational
        if number is None or number < 0:
            raise InputError(
                f"weights, row {row}: {brief(plain(weight))} must be a rational number or a float, at least 0."
            )
        numbers.append(Fraction(number))
    require_same_index(weights, background, "the background")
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


def own_names(model: Any) -> list[Any] | None:
    """None if the model was fitted without names, or is of no kind that we know."""
    is_lightgbm_booster = _is_lightgbm(model) and hasattr(model, "feature_name")
    names = model.feature_name() if is_lightgbm_booster else getattr(model, "feature_names_in_", None)
    if "catboost.CatBoost" in class_names(type(model)):
        names = (
            None if model.feature_names_ == list(map(str, range(len(model.feature_names_)))) else model.feature_names_
        )
    if names is None and type(model).__module__.startswith("xgboost"):
        names = getattr(model, "feature_names", None)
    if names is None or list(names) == [f"Column_{i}" for i in range(len(names))]:
        return None
    return list(names)


def require_names(given: Sequence[Any], own: Sequence[Any]) -> None:
    for position, (name, expected) in enumerate(zip(*spelled_alike(given, own), strict=True)):
        if name != expected:
            raise InputError(
                f"Column {position} is {brief(given[position])}, but in the model it is {brief(str(own[position]))}."
            )


def require_readable_by_lightgbm(inputs: Inputs) -> None:
    """Given any other column of polars or pyarrow, LightGBM can end the whole process."""
    import narwhals

    for part in inputs.parts:
        if part.is_frame and not part.is_pandas:
            for name, dtype in wrapped(part.source).schema.items():
                if not (dtype.is_integer() or dtype.is_float() or dtype == narwhals.Boolean):
                    raise InputError(f"Column {brief(name)} is {dtype}. Outside pandas, LightGBM takes only numbers.")


def by_name(predict: Callable[[Any], Any], inputs: Inputs) -> Callable[[Any], Any]:
    """If `predict` is a fitted model's method, it gets the columns in the sequence in which it was fitted."""
    method: Any = predict
    while isinstance(method, partial):
        method = method.func
    model = getattr(method, "__self__", None)
    if _is_lightgbm(model):
        require_readable_by_lightgbm(inputs)
    own = own_names(model)
    if own is None or inputs.names is None:
        return predict
    given, expected = spelled_alike(inputs.names, own)
    if given == expected:
        return predict
    if sorted(given) == sorted(expected):
        return partial(_in_sequence, predict, [given.index(name) for name in expected])
    if len(own) != inputs.width:
        return partial(_with_other_columns, predict, inputs.names, own)
    if inputs.names != list(range(inputs.width)):  # These are pandas' positions, and no names.
        require_names(inputs.names, own)
    return predict


def spelled_alike(given: Sequence[Any], own: Sequence[Any]) -> tuple[list[str], list[str]]:
    """XGBoost joins the levels of a MultiIndex with spaces, and LightGBM stores a space as "_"."""
    expected, texts = [str(name) for name in own], []
    for name in given:
        spellings = [str(name), " ".join(map(str, name)) if isinstance(name, tuple) else str(name)]
        texts.append(next((text for text in spellings if text in expected), str(name).replace(" ", "_")))
    return texts, expected


def _is_lightgbm(model: Any) -> bool:
    return any(kind.__module__.startswith("lightgbm.") for kind in type(model).__mro__)


def _in_sequence(predict: Callable[[Any], Any], positions: list[int], rows: Any) -> Any:
    return predict(frames.selected(read_table("rows", rows), positions))


def _with_other_columns(predict: Callable[[Any], Any], given: list[Any], own: list[Any], rows: Any) -> Any:
    """A pipeline that picks its columns by name may do with more or fewer. Any other model raises an error."""
    try:
        return predict(rows)
    except Exception as error:
        raise InputError(f"x has the columns {brief(given)}, but the model was fitted on {brief(own)}.") from error


@dataclass(frozen=True, eq=False, kw_only=True)
class Setup:
    """The arguments of `from_trees` or of `from_model`."""

    model: Any
    is_trees: bool
    x: Any
    background: Any
    count: int
    """The number of background rows."""
    weights: RowWeights | None
    output: int | None
    outputs: int
    """How many there are to choose from."""
    columns: list[Player]
    groups: Groups | None
    offset: Scalar | None = None
    link: str | None = None
    sample: int | None = None
    seed: int = 0
    floats: Floats = "binary"
    batch_size: int = 2**15

    @property
    def grouped_columns(self) -> dict[Player, Player] | None:
        """The player of each column, if there are groups."""
        owners = {column: group for group, members in (self.groups or {}).items() for column in members}
        return {column: owners.get(column, column) for column in self.columns} if owners else None


class HasSetup:
    setup: Setup | None = None

    def __getstate__(self) -> dict[str, object]:
        """A game can be pickled even if its model cannot."""
        return vars(self) | {"setup": None}


def read_offset(offset: object) -> Scalar | None:
    number = None if offset is None else form_at("offset", offset).rational
    if number is None and offset is not None:
        raise InputError(f"offset={brief(offset)} must be a rational number or a float.")
    return number


def require_output(output: int | None, outputs: int) -> None:
    if outputs == 1 and output:
        raise InputError(f"predict returns one output, so leave out output={output}.")
    if outputs != 1 and (output is None or output >= outputs):
        raise InputError(f"predict returns {outputs} outputs. Choose one with output=, counting from 0.")


_LINEAR_REGRESSORS = {"sklearn.LinearModel", "sklearn.BaseSGDRegressor"}


def linear_coefficients(predict: Any, output: int | None, columns: list[Player]) -> tuple[float, Array] | None:
    """The intercept and the slopes, if this is scikit-learn's own linear method of a fitted model."""
    model: Any = getattr(predict, "__self__", None)
    method = getattr(predict, "__func__", None)
    linear = {"predict": _LINEAR_REGRESSORS, "decision_function": {"sklearn.LinearClassifierMixin"}}
    kinds = linear.get(getattr(method, "__name__", ""), set())
    if not kinds & class_names(type(model)) or not str(method.__module__).startswith("sklearn."):
        return None
    if "sklearn.ClassifierMixin" in class_names(type(model)) and kinds is _LINEAR_REGRESSORS:
        return None
    slopes, own = np.atleast_2d(getattr(model, "coef_", [])), own_names(model)
    if slopes.shape[1] != len(columns):
        return None
    require_output(output or 0, len(slopes))
    given, expected = spelled_alike(columns, own or ())
    places = [expected.index(name) for name in given] if sorted(given) == sorted(expected) else slice(None)
    return float(np.broadcast_to(model.intercept_, len(slopes))[output or 0]), slopes[output or 0][places]
