"""x and a background, as arrays, DataFrames or the variables of a formula, and the rows that mix the two."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import sympy

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Floats, export, form_at
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.games.roster import Player, sorted_labels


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
        drawn = sorted(sorted(range(self.count), key=lambda _: chance.random())[:size])
        return ModelRows(self.columns, getattr(self.pool, "iloc", self.pool)[[*drawn, self.count]], self.count)

    def mixed(self, from_x: Array) -> Any:
        """For each row of flags, all background rows with x's values in the flagged columns."""
        sources = np.where(from_x[:, None, :], self.count, np.arange(self.count)[:, None]).reshape(-1, from_x.shape[1])
        if isinstance(self.pool, np.ndarray):
            return np.take_along_axis(self.pool, sources, axis=0)
        taken = (column.iloc[sources[:, i]].reset_index(drop=True) for i, (_, column) in enumerate(self.pool.items()))
        return type(self.pool)(dict(zip(self.pool.columns, taken, strict=True))).set_axis(self.pool.columns, axis=1)


def read_rows(x: Any, background: Any, floats: Floats) -> ModelRows:
    if hasattr(x, "iloc") or hasattr(background, "iloc"):
        return _frame_rows(x, background)
    point, others = _matrix("x", x), _matrix("background", background)
    _require_shapes(point.shape, others.shape)
    if point.dtype.kind not in "biuf" or others.dtype.kind not in "biuf":
        point, others = point.astype(object), others.astype(object)
    pool = np.concatenate([others, point])
    if pool.dtype == object and any(isinstance(cell, sympy.Expr) for cell in pool.flat):
        exact = (c if isinstance(c, str) else export(form_at("x or the background", c, floats)) for c in pool.flat)
        pool = object_array(exact).reshape(pool.shape)
    return ModelRows(list(range(pool.shape[1])), pool)


def formula_rows(
    formula: object, x: Any, background: Any, floats: Floats
) -> tuple[Callable[[Array], Array], ModelRows]:
    """A `predict` that substitutes, and its rows. If x is a list, the variables are all symbols, sorted by name."""
    expression = form_at("the formula", formula, floats).expression()
    symbols = {symbol.name: symbol for symbol in expression.free_symbols}
    x, background = _as_records(x), _as_records(background)
    x = x[0] if isinstance(x, list) and len(x) == 1 and isinstance(x[0], Mapping) else x
    names = [str(name) for name in (x if isinstance(x, Mapping) else sorted_labels(symbols))]

    def in_sequence(row: Any) -> Any:
        if not isinstance(row, Mapping):
            return row
        by_name = {str(name): value for name, value in row.items()}
        if by_name.keys() != set(names):
            raise InputError(f"A background row has the variables {brief(list(by_name))}, and x has {brief(names)}.")
        return [by_name[name] for name in names]

    rows = [background] if isinstance(background, Mapping) or not isinstance(background, Sequence) else background
    point = _matrix("x", in_sequence(x), object)
    others = _matrix("background", background if hasattr(background, "shape") else list(map(in_sequence, rows)), object)
    if point.shape[1] != len(names):
        raise InputError(
            f"The formula has the symbols {brief(names)}. Give x as {{variable: value}}, for the variables."
        )
    _require_shapes(point.shape, others.shape)
    cells = (form_at("x or the background", cell, floats).expression() for cell in [*others.flat, *point.flat])
    variables = [symbols.get(name, sympy.Symbol(name)) for name in names]
    return partial(_substitute, expression, variables), ModelRows(
        list(names), object_array(cells).reshape(-1, len(names))
    )


def _as_records(rows: Any) -> Any:
    """pandas' rows as mappings, so that their names count."""
    if not hasattr(rows, "iloc"):
        return rows
    return rows.to_dict("records") if rows.ndim == 2 else dict(rows.items())


def _substitute(expression: sympy.Expr, variables: list[sympy.Symbol], rows: Array) -> Array:
    return object_array(expression.xreplace(dict(zip(variables, row, strict=True))) for row in rows)


def _matrix(name: str, rows: Any, dtype: type | None = None) -> Array:
    """NumPy would turn the numbers in (12.0, "melon") into text, so such lists become arrays of objects."""
    try:
        array = np.asarray(rows, dtype=dtype)
    except ValueError:
        raise InputError(f"The rows of {name} are not all of one length.") from None
    if array.ndim not in (1, 2):
        raise InputError(f"{name}={brief(rows)} must be a row or a table: a list, a dense array or a DataFrame.")
    return np.atleast_2d(np.asarray(rows, dtype=object) if array.dtype.kind in "US" else array)


def _require_shapes(point: tuple[int, ...], others: tuple[int, ...]) -> None:
    if point[0] != 1:
        raise InputError(f"x must be one row, and has {point[0]}.")
    if not others[0] or others[1] != point[1]:
        raise InputError(f"The background needs at least one row of {point[1]} columns, and has the shape {others}.")


def _frame_rows(x: Any, background: Any) -> ModelRows:
    import pandas

    def cells(name: str, rows: Any, columns: Any) -> Any:
        if isinstance(rows, Mapping | pandas.Series):
            return pandas.DataFrame([dict(rows)])
        if isinstance(rows, pandas.DataFrame):
            return rows
        matrix = _matrix(name, rows)
        _require_shapes((1, len(columns)), matrix.shape)
        return pandas.DataFrame(matrix, columns=columns).infer_objects()

    model = background if hasattr(background, "iloc") else x
    columns = model.columns if isinstance(model, pandas.DataFrame) else model.index
    point, others = cells("x", x, columns), cells("background", background, columns)
    _require_shapes(point.shape, others.shape)
    if columns.has_duplicates or set(point.columns) != set(columns):
        raise InputError(f"x has the columns {brief(list(point.columns))}, not {brief(list(columns))}, each once.")
    if hasattr(x, "iloc") and list(point.columns) != list(columns):
        raise InputError("x and the background have their columns in different sequences. Give both in the model's.")
    pool = {name: _joined(name, others[name], point[name]) for name in columns}
    labels: list[Player] = [int(name) if isinstance(name, int | np.integer) else str(name) for name in columns]
    return ModelRows(list(labels), pandas.DataFrame(pool).set_axis(columns, axis=1))


def _joined(name: object, background: Any, x: Any) -> Any:
    """One column of both, in the background's type if that holds x's value unchanged."""
    import pandas

    if x.dtype == "category" and background.dtype != "category":
        return _joined(name, x, background).iloc[[*range(1, len(background) + 1), 0]].reset_index(drop=True)
    if background.dtype == "category" and not (x.isin(background.cat.categories) | x.isna()).all():
        raise InputError(f"Column {brief(name)}: x and the background do not have the same categories.")
    try:
        cast = x.astype(object).astype(background.dtype)
        unchanged = (cast.isna() == x.isna()).all() and cast.dropna().tolist() == x.dropna().tolist()
    except (TypeError, ValueError, OverflowError):
        unchanged = False
    return pandas.concat([background, cast if unchanged else x], ignore_index=True)
