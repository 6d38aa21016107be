"""The rows that a model is asked about: those of the background, with x's values in some columns."""

import random
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sympy

from symbolic_st.exact.convert import Floats, export, form_at
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.games.arrays import as_objects, joined
from symbolic_st.games.models import frames
from symbolic_st.games.models.backgrounds import RowWeights
from symbolic_st.games.models.inputs import Inputs
from symbolic_st.games.models.joining import joined_frame
from symbolic_st.games.roster import Player


@dataclass(frozen=True)
class ModelRows:
    columns: list[Player]
    pool: Any
    """An array or a frame: the background, with x as one more row."""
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

    def mixed(self, from_x: Array) -> Any:
        """For each row of flags, all background rows with x's values in the flagged columns."""
        x_row, background_rows = self.count, np.arange(self.count)
        sources = np.where(from_x[:, None, :], x_row, background_rows[:, None]).reshape(-1, len(self.columns))
        return frames.taken(self.pool, sources)

    def mixed_cells(self, from_x: Array, count: int) -> Array:
        """The first few of those rows, as an array of objects for people to read."""
        table = self.mixed(from_x)[:count]
        if isinstance(table, np.ndarray):
            return np.asarray(table)
        return np.column_stack([as_objects(frames.column_cells(table, i)) for i in range(len(self.columns))])


def pooled(inputs: Inputs, floats: Floats) -> ModelRows:
    """x and the background in one table: a frame if the columns have names, and otherwise an array."""
    x, background = inputs.parts
    if inputs.names is None:
        return ModelRows(inputs.labels, _pooled_arrays(x, background, floats))
    return ModelRows(inputs.labels, joined_frame(inputs))


def _pooled_arrays(x: Array, background: Array, floats: Floats) -> Array:
    pool = joined([background, x])
    if pool.dtype != object or not any(isinstance(cell, sympy.Expr) for cell in pool.flat):
        return pool

    def exact(cell: object) -> object:
        """Beside a symbol, a float would make the model's arithmetic round."""
        return cell if isinstance(cell, str) else export(form_at("x or the background", cell, floats))

    return object_array(map(exact, pool.flat)).reshape(pool.shape)
