"""The game of each row and class of a model: from its trees if it has any that can be read, or else from its output."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief, counted, placed
from symbolic_st.exact.convert import whole_number
from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.data import Table, is_numeric, read_table
from symbolic_st.games.game import Game
from symbolic_st.models.inputs import (
    Groups,
    Setup,
    by_name,
    players_of,
    read_background,
    read_inputs,
    read_offset,
    require_same_index,
)
from symbolic_st.models.model_game import from_model, read_link
from symbolic_st.models.predictions import asked, pooled
from symbolic_st.models.trees.building import KINDS, TreeModel, output_count
from symbolic_st.oracle.near_games import setup_of

_METHODS = ("predict", "predict_proba", "decision_function")


class ModelGames:
    """`outputs` is how many the model has. `judged` holds the `output=` of each game of one row."""

    def __init__(
        self,
        model: Any,
        background: Any,
        first_row: Table,
        output: int | None,
        weights: Any,
        link: str | None,
        groups: Groups | None,
    ) -> None:
        self._background, self._weights, self._link, self._groups = background, weights, read_link(link), groups
        self._predict: Callable[[Any], Any] | None = None
        count = output_count(model)
        if count is None:
            _refuse_a_pipeline_of_trees(model, background)
            self._predict = _function_of(model)
            count = _count_predicted(self._predict, first_row, read_background(background, weights, first_row).rows)
        elif self._link is not None:
            raise InputError(
                "link= is applied to probabilities, and a tree model's game is built from its leaves. Give "
                "model.predict_proba in place of the model."
            )
        self.outputs = count
        self.judged: tuple[int | None, ...] = tuple(range(count)) if count > 1 and output is None else (output,)
        if count > 1 and output is not None:
            whole_number("output", output, 0, count - 1)
        self.trees = (
            {} if self._predict else {each: TreeModel(model, background, each, weights, groups) for each in self.judged}
        )
        self.is_routing_checked = False
        """Whether that has been done for all rows at once."""

    def game(self, x: Any, number: int, output: int | None, offset: object = None, about: int | None = None) -> Game:
        with placed(f"X, row {number}"):
            if self._predict is None:
                return self.trees[output].game(x, read_offset(offset), is_checked=self.is_routing_checked, about=about)
            return from_model(
                self._predict,
                x,
                self._background,
                output=output,
                weights=self._weights,
                link=self._link,
                groups=self._groups,
            )

    def described(self, x: Table) -> tuple[Roster, Setup | None, list[str]]:
        """From the first row: the players, what the games are made from, and notes that say which games they are."""
        if self._predict is None:
            trees = self.trees[self.judged[0]]
            with placed("X, row 0"):
                _, inputs, given = trees.prepared(x)
            notes = [f"Each row is compared with its {KINDS[given.rows is None]}.", *given.notes]
            return players_of(inputs.labels, trees.groups)[0], trees.setup(x, inputs, given), notes
        game = self.game(x, 0, self.judged[0])
        setup, name = setup_of(game), getattr(self._predict, "__name__", type(self._predict).__name__)
        assert setup is not None
        mean = "mean" if setup.weights is None else "weighted mean"
        if setup.link is not None:
            mean = f"{setup.link} of the {mean}"
        note = f"Each row's game is the {mean} of {name} over {counted(setup.count, 'background row')}."
        return game.roster, setup, [note, *game.notes]

    def offsets(self, offset: Any, table: Table) -> Array | None:
        """With a column for each class that is judged."""
        if offset is None:
            return None
        if not self.trees:
            raise InputError("offset= is added to the margin of a tree model. For another, make it a column of X.")
        given = read_table("offset", offset)
        require_same_index(given, table, "X")
        cells = given.cells[:, None] if len(given.shape) == 1 else given.cells
        if cells.shape == (len(table), self.outputs) and len(self.judged) < self.outputs:
            cells = cells[:, [output or 0 for output in self.judged]]
        if cells.shape != (len(table), len(self.judged)):
            wanted = f"{counted(len(table), 'row')} and {counted(self.outputs, 'output')}"
            raise InputError(f"offset has the shape {given.shape}, and needs a number for each of {wanted}.")
        for row in np.flatnonzero(~np.isfinite(cells).all(axis=1)) if is_numeric(cells) else range(len(cells)):
            with placed(f"X, row {row}"):
                for cell in cells[row]:
                    read_offset(math.nan if cell is None else cell)
        return cells


@dataclass(frozen=True)
class RowGames(Sequence[Game]):
    """The games of some rows and classes, each built when it is asked for. A slice holds only its own rows."""

    model: ModelGames
    table: Table
    numbers: Sequence[int]
    """They rise. All classes of one row are counted before the next row."""
    offsets: Array | None
    first: int = 0
    """The number in X of the table's first row."""

    def place(self, key: int) -> tuple[int, int | None]:
        """The row of a game, and its `output=`."""
        row, position = divmod(self.numbers[key], len(self.model.judged))
        return row, self.model.judged[position]

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            part = replace(self, numbers=self.numbers[key])
            (start, _), (last, _) = part.place(0), part.place(-1)
            own = slice(start - self.first, last + 1 - self.first)
            offsets = None if self.offsets is None else self.offsets[own]
            return replace(part, table=self.table.rows(own.start, own.stop), offsets=offsets, first=start)
        return self.game(key)

    def game(self, key: int, about: int | None = None) -> Game:
        row, output = self.place(key)
        offset = None if self.offsets is None else self.offsets[row - self.first, self.model.judged.index(output)]
        return self.model.game(self.table.row(row - self.first), row, output, offset, about)

    def __iter__(self) -> Iterator[Game]:
        return (self[number] for number in range(len(self)))  # No IndexError of the model's may end the rows.


def _refuse_a_pipeline_of_trees(model: Any, background: Any) -> None:
    """A tree explainer takes only the last step. It explains its columns and margin, often with no background."""
    steps = getattr(model, "steps", None)
    if (
        isinstance(steps, list)
        and output_count(steps[-1][1]) is not None
        and (background is None or len(_offered(model)) > 1)
    ):
        raise InputError(
            "This Pipeline ends in trees. If a tree explainer explained that last step, give model[-1] as the model "
            "and model[:-1].transform(X) as the rows, with a background only if the explainer had one. If the whole "
            f"pipeline was explained, give the function that was, {' or '.join(_offered(model))}, and its background."
        )


def _offered(model: Any) -> dict[str, Any]:
    offered = {f"model.{name}": getattr(model, name) for name in _METHODS if callable(getattr(model, name, None))}
    return offered | {"model.__call__": model} if callable(model) else offered


def _function_of(model: Any) -> Callable[[Any], Any]:
    """The one function that a model offers. A choice among several is the user's."""
    offered = _offered(model)
    if not offered:
        raise InputError(f"model={brief(model)} must be a fitted model, or a function from rows to predictions.")
    if len(offered) > 1:
        raise InputError(
            f"This {type(model).__name__} can be explained on {' or '.join(offered)}. "
            "In place of the model, give the one that the backend explained."
        )
    function: Callable[[Any], Any] = offered.popitem()[1]
    return function


def _count_predicted(predict: Callable[[Any], Any], x: Any, background: Any) -> int:
    """The number of columns in the predictions for the background."""
    if background is None:
        raise InputError(
            "Only a tree model has a game without a background. With background=, give the rows that the backend "
            "used to stand in for absent features. If it used none, it explained trees: give those as the model."
        )
    with placed("X, row 0"):
        inputs = read_inputs(x, background)
        rows = pooled(inputs, "binary")
        shape = asked(by_name(predict, inputs), rows.mixed(np.zeros((1, inputs.width), dtype=bool))).shape
    if len(shape) not in (1, 2) or shape[0] != rows.count or 0 in shape:
        raise InputError(f"The model returned the shape {shape} for {counted(rows.count, 'row')}.")
    return shape[1] if len(shape) == 2 else 1
