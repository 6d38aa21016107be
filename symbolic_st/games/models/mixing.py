"""The rows that a model is asked about: those of the background, with x's values in some columns."""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Floats, export, form_at
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.games.models.inputs import Inputs, is_numeric
from symbolic_st.games.roster import Player


@dataclass(frozen=True)
class ModelRows:
    columns: list[Player]
    pool: Any
    """An array or a DataFrame: the background, with x as one more row."""
    population: int | None = None
    """If the background is a sample: the number of rows that it was drawn from."""

    @property
    def count(self) -> int:
        """The number of background rows."""
        return len(self.pool) - 1

    def sampled(self, size: int, seed: int) -> "ModelRows":
        if size >= self.count:
            return self
        chance = random.Random(seed)  # Only `random()` is promised to give the same numbers in every Python.
        shuffled = sorted(range(self.count), key=lambda _: chance.random())
        kept = [*sorted(shuffled[:size]), self.count]
        pool = self.pool[kept] if isinstance(self.pool, np.ndarray) else self.pool.iloc[kept]
        return ModelRows(self.columns, pool, population=self.count)

    def mixed(self, from_x: Array) -> Any:
        """For each row of flags, all background rows with x's values in the flagged columns."""
        x_row, background_rows = self.count, np.arange(self.count)
        sources = np.where(from_x[:, None, :], x_row, background_rows[:, None]).reshape(-1, len(self.columns))
        if isinstance(self.pool, np.ndarray):
            return np.take_along_axis(self.pool, sources, axis=0)
        columns = [self.pool.iloc[rows, position] for position, rows in enumerate(sources.T)]
        return _frame(columns, self.pool.columns)


def pooled(inputs: Inputs, floats: Floats) -> ModelRows:
    """x and the background in one table: a DataFrame if the columns have names, and otherwise an array."""
    x, background = inputs.parts
    if inputs.header is None:
        return ModelRows(inputs.labels, _pooled_arrays(x, background, floats))
    return ModelRows(inputs.labels, _pooled_frames(x, background, inputs.header))


def _pooled_arrays(x: Array, background: Array, floats: Floats) -> Array:
    if not (is_numeric(x) and is_numeric(background)):
        x, background = x.astype(object), background.astype(object)
    pool = np.concatenate([background, x])
    if pool.dtype != object or not any(isinstance(cell, sympy.Expr) for cell in pool.flat):
        return pool

    def exact(cell: object) -> object:
        """Beside a symbol, a float would make the model's arithmetic round."""
        return cell if isinstance(cell, str) else export(form_at("x or the background", cell, floats))

    return object_array(map(exact, pool.flat)).reshape(pool.shape)


def _pooled_frames(x: Any, background: Any, header: Any) -> Any:
    import pandas

    def as_frame(part: Any) -> Any:
        return pandas.DataFrame(part, columns=header).infer_objects() if isinstance(part, np.ndarray) else part

    x, background = as_frame(x), as_frame(background)
    return _frame([_joined(name, background[name], x[name]) for name in header], header)


def _frame(columns: list[Any], header: Any) -> Any:
    """These Series side by side, whatever their indices."""
    import pandas

    by_position = {position: column.reset_index(drop=True) for position, column in enumerate(columns)}
    return pandas.DataFrame(by_position).set_axis(header, axis=1)


def _joined(name: object, background: Any, x: Any) -> Any:
    """One column of both, in the background's type if that holds x's value unchanged."""
    import pandas

    if x.dtype == "category" and background.dtype != "category":
        x_first = _joined(name, x, background)
        return x_first.iloc[[*range(1, len(x_first)), 0]]
    if background.dtype == "category" and not (x.isin(background.cat.categories) | x.isna()).all():
        raise InputError(f"Column {brief(name)}: x and the background do not have the same categories.")
    try:
        cast = x.astype(object).astype(background.dtype)
        unchanged = (cast.isna() == x.isna()).all() and cast.dropna().tolist() == x.dropna().tolist()
    except (TypeError, ValueError, OverflowError):
        unchanged = False
    return pandas.concat([background, cast if unchanged else x], ignore_index=True)
