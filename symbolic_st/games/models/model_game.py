"""The game that SHAP explains, from nothing but a model's predictions."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from functools import cached_property, partial
from typing import Any

import numpy as np
import sympy

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Floats, check_floats, form_at, to_form, whole_number
from symbolic_st.exact.form import Form, Scalar, total
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.layers import Array, array_layers, entries, fits_limbs
from symbolic_st.games.arrays import joined
from symbolic_st.games.game import Game
from symbolic_st.games.models.feature_names import by_name
from symbolic_st.games.models.inputs import read_inputs
from symbolic_st.games.models.mixing import ModelRows, pooled
from symbolic_st.games.models.predictions import output_notes, predicted
from symbolic_st.games.models.substitution import formula_model
from symbolic_st.games.roster import Player, Roster
from symbolic_st.games.table import TableGame


class ModelGame(TableGame):
    """A table that remembers the rows behind it and the predictions: all if they are few, or else the first few."""

    kind = "game of a model"

    def __init__(
        self,
        roster: Roster,
        values: list[Form],
        rows: ModelRows,
        owners: list[int],
        predictions: Array,
        floats: Floats,
    ) -> None:
        super().__init__(roster, values)
        self.rows, self.owners, self.predictions, self.floats = rows, owners, predictions, floats

    @cached_property
    def magnitude(self) -> Scalar:
        """A mean can be far smaller than the predictions that were added up for it."""
        if self.predictions.dtype == object:
            return super().magnitude
        extremes = (size_of(to_form(extreme)) for extreme in (self.predictions.min(), self.predictions.max()))
        return max(super().magnitude, *extremes)


def from_model(
    predict: Any,
    x: Any,
    background: Any,
    *,
    output: int | None = None,
    groups: Mapping[Player, Iterable[Any]] | None = None,
    sample: int | None = None,
    seed: int = 0,
    floats: Floats = "binary",
    batch_size: int = 2**15,
    executor: Executor | None = None,
) -> Game:
    """F(S) is the exact mean prediction, over the background rows, with x's values put in on S.

    `predict` takes a batch of about `batch_size` rows: a frame of pandas, polars or pyarrow if x or the background is
    one, and otherwise an array. `output` picks a column of what it returns. `groups` maps a player's name to its
    columns; the other columns are players of their own.
    In place of a function, `predict` may be a formula, with x as {variable: value}.
    `sample` uses only so many background rows, drawn with `seed`.

    >>> game = from_model(lambda rows: rows[:, 0] * rows[:, 1], [3, 5], [[0, 1], [1, 2]])
    >>> game.players, game[()], game[0], game[0, 1]
    ((0, 1), 1, 9/2, 15)
    >>> from_model("x1 + c*x1*x2", {"x1": "a", "x2": "b"}, [[0, 1]])["x1"]
    a*c + a
    """
    check_floats(floats)
    if background is None:
        raise InputError("background=None must be a row or a table: a list, a dense array or a DataFrame.")
    if isinstance(predict, str | sympy.Expr):
        predict, rows = formula_model(predict, x, background, floats)
    elif callable(predict):
        inputs = read_inputs(x, background)
        predict, rows = by_name(predict, inputs), pooled(inputs, floats)
    else:
        raise InputError(f"predict={brief(predict)} must be a function such as model.predict, or a formula.")
    if sample is not None:
        rows = rows.sampled(whole_number("sample", sample, 1), whole_number("seed", seed, 0))
    roster, owners = _players(rows.columns, groups or {})
    instead = "Group columns with groups=, take fewer rows with sample=, or use from_trees."
    limits.require(roster.n, limits.TABLE_PLAYERS, "players in a model's game", instead)
    coalitions = range(2**roster.n)
    limits.require(rows.count * len(coalitions), limits.PREDICTIONS, "predictions", instead)
    step = max(whole_number("batch_size", batch_size, 1) // rows.count, 1)
    batches = [coalitions[start : start + step] for start in coalitions[::step]]
    if output is not None:
        output = whole_number("output", output, 0)
    work = partial(predicted, predict, rows, owners, output)
    values: list[Form] = []
    kept, names = [], []
    kept_rows = max(limits.Shown.PREDICTIONS_KEPT // len(coalitions), limits.Shown.PREDICTIONS)
    results = progress.mapped(work, batches, executor, "predicting")
    for batch, (predictions, name) in zip(batches, results, strict=True):
        values += _means(predictions, roster, batch, floats)
        kept.append(predictions[:, :kept_rows].copy())
        names.append(name)
    game = ModelGame(roster, values, rows, owners, joined(kept), floats)
    game.notes = output_notes(names, output)
    return game


def _players(columns: list[Player], groups: Mapping[Player, Iterable[Any]]) -> tuple[Roster, list[int]]:
    """The players, in the sequence of their first columns, and the position of each column's player."""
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


def _means(predictions: Array, roster: Roster, batch: range, floats: Floats) -> list[Form]:
    """At array speed if that is possible, and otherwise one by one, so that an error can say which is at fault."""
    count = predictions.shape[1]
    if fits_limbs(predictions, floats) and np.isfinite(predictions).all():
        limbs = array_layers(predictions.ravel())
        layers = [(unit / count, limb.reshape(-1, count).sum(axis=1).tolist()) for unit, limb in limbs]
        return entries(layers, len(batch))
    means = []
    for coalition, row in zip(batch, predictions, strict=True):
        place = f"the prediction for {roster.text(coalition)}, background row"
        means.append(total(form_at(f"{place} {i}", value, floats) for i, value in enumerate(row)) / count)
    return means
