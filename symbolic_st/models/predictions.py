"""Asking a model about the rows of the background, with x's values in some columns. A formula can stand in for it."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from typing import Any

import numpy as np
import sympy

from symbolic_st import progress
from symbolic_st.errors import InputError, brief, counted
from symbolic_st.exact.convert import Floats, export, form_at
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.games.coalitions import Player, membership, sorted_labels
from symbolic_st.games.data import Table, as_objects, in_sequence, joined, read_table
from symbolic_st.models import frames
from symbolic_st.models.inputs import Inputs, RowWeights, read_inputs, require_output


@dataclass(frozen=True)
class ModelRows:
    columns: list[Player]
    pool: Table
    """The background, with x as one more row."""
    population: int | None = None
    """If the background is a sample: the number of rows that it was drawn from."""
    weights: RowWeights | None = None

    @property
    def count(self) -> int:
        """The number of background rows."""
        return len(self.pool) - 1

    def sampled(self, size: int, seed: int) -> "ModelRows":
        if size >= self.count:
            return self
        chance = random.Random(seed)  # Only `random()` is promised to give the same numbers in every Python.
        shuffled = sorted(range(self.count), key=lambda _: chance.random())
        return replace(self._only(sorted(shuffled[:size])), population=self.count)

    def weighted(self, weights: RowWeights) -> "ModelRows":
        """A row of weight 0 is dropped, so the model is never asked about it."""
        return replace(self, weights=weights)._only([row for row, weight in enumerate(weights) if weight])

    def _only(self, kept: list[int]) -> "ModelRows":
        pool = frames.taken(self.pool, np.repeat(np.array([*kept, self.count])[:, None], len(self.columns), axis=1))
        weights = None if self.weights is None else tuple(self.weights[row] for row in kept)
        return replace(self, pool=pool, weights=weights)

    def mixed(self, from_x: Array) -> Table:
        """For each row of flags, all background rows with x's values in the flagged columns."""
        x_row, background_rows = self.count, np.arange(self.count)
        sources = np.where(from_x[:, None, :], x_row, background_rows[:, None]).reshape(-1, len(self.columns))
        return frames.taken(self.pool, sources)


def pooled(inputs: Inputs, floats: Floats) -> ModelRows:
    """x and the background in one table: a frame if the columns have names, and otherwise an array."""
    x, background = inputs.parts
    pool = (
        _pooled_arrays(x.cells, background.cells, floats)
        if inputs.names is None
        else frames.joined_frame(x, background)
    )
    return ModelRows(inputs.labels, read_table("background", pool))


def _pooled_arrays(x: Array, background: Array, floats: Floats) -> Array:
    pool = joined([background, x])
    if pool.dtype != object or not any(isinstance(cell, sympy.Expr) for cell in pool.flat):
        return pool

    def exact(cell: object) -> object:
        """Beside a symbol, a float would make the model's arithmetic round."""
        return cell if isinstance(cell, str) else export(form_at("x or the background", cell, floats))

    return object_array(map(exact, pool.flat)).reshape(pool.shape)


def asked(predict: Callable[[Any], Any], rows: Table) -> Table:
    with progress.uncounted():
        return read_table("the result of predict", predict(rows.source))


def predicted(
    predict: Callable[[Any], Any], rows: ModelRows, owners: list[int], output: int | None, batch: Sequence[int]
) -> tuple[Array, Any, int]:
    """A row for each coalition and a column for each background row; the output's name or None; how many there are."""
    from_x = membership(batch, owners)
    returned = asked(predict, rows.mixed(from_x))
    chosen, name, outputs = _chosen(returned, output, len(batch) * rows.count)
    if (index := _row_numbers(returned)) and index != sorted(index):
        # The index is either the numbers of our rows, or the keys of a table in which they were looked up. If a row
        # is repeated, its key is repeated too, and its number is not.
        again = asked(predict, rows.mixed(np.concatenate([from_x, from_x[:1]])))
        if _row_numbers(again):
            chosen = chosen[np.argsort(index)]
    if isinstance(chosen[0], np.datetime64 | np.timedelta64 | date | timedelta):
        raise InputError("predict returned dates or durations. Convert them to numbers.")
    if chosen.dtype.kind not in "biuf" and any(isinstance(value, str | bytes) for value in as_objects(chosen)):
        raise InputError("predict returned labels, not numbers. Use predict_proba or a margin, with output=.")
    return chosen.reshape(len(batch), rows.count).copy(), name, outputs


def output_notes(names: list[Any], output: int | None) -> tuple[str, ...]:
    """Every batch must have given the same output. If its name is another number than `output`, say so."""
    if output is None:
        return ()
    for name in names:
        if name != names[0]:
            raise InputError(
                f"output={output} is the column {brief(names[0])} in one batch, and {brief(name)} in another. "
                "Let predict return the one column that you mean."
            )
    if str(names[0]).isdecimal() and str(names[0]) != str(output):
        return (f"output={output} counts columns from 0. That column of the predictions is named {names[0]}.",)
    return ()


def _chosen(returned: Table, output: int | None, count: int) -> tuple[Array, Any, int]:
    shape = returned.shape
    if len(shape) not in (1, 2) or shape[0] != count or (len(shape) == 1 and returned.container == "mapping"):
        raise InputError(f"predict returned the shape {shape} for {counted(count, 'row')}.")
    names, outputs = (None, 1) if len(shape) == 1 else (returned.column_labels, shape[1])
    require_output(output, outputs)
    position = output or 0
    if names is None:
        return returned.cells.reshape(count, -1)[:, position], None, outputs
    texts = [str(name) for name in names]
    if set(texts) == set(map(str, range(outputs))) and texts[position] != str(position):
        raise InputError(
            f"predict returns the columns {brief(list(names))}, so output={output} could be a name or a position. "
            "Let predict return the one column that you mean."
        )
    return returned.column(position), names[position], outputs


def _row_numbers(returned: Table) -> list[int] | None:
    """A pandas index that holds 0, 1, 2, ... in some sequence."""
    index = list((returned.column_labels if returned.container == "series" else returned.row_labels) or ())
    return index if set(map(type, index)) == {int} and sorted(index) == list(range(len(index))) else None


def formula_model(
    formula: object, x: Table, background: Table, floats: Floats
) -> tuple[Callable[[Array], Array], ModelRows]:
    """A `predict` that substitutes, and its rows. If x is a list, the variables are all symbols, sorted by name."""
    expression = form_at("the formula", formula, floats).expression()
    symbols = {symbol.name: symbol for symbol in expression.free_symbols}
    names = [str(name) for name in x.column_labels or sorted_labels(symbols)]
    if x.shape[1] != len(names):
        raise InputError(
            f"The formula has the symbols {brief(names)}. Give x as {{variable: value}}, for the variables."
        )

    def exact(rows: Table) -> Array:
        labels = rows.column_labels and tuple(map(str, rows.column_labels))
        cells = in_sequence(replace(rows, column_labels=labels), names) if labels else rows.cells
        forms = (form_at("x or the background", cell, floats) for cell in cells.flat)
        return object_array(form.expression() for form in forms).reshape(cells.shape)

    rows = pooled(read_inputs(exact(x), exact(background)), floats)
    variables = [symbols.get(name, sympy.Symbol(name)) for name in names]
    return partial(_substitute, expression, variables), replace(rows, columns=list(names))


def _substitute(expression: sympy.Expr, variables: list[sympy.Symbol], rows: Array) -> Array:
    return object_array(expression.xreplace(dict(zip(variables, row, strict=True))) for row in rows)
