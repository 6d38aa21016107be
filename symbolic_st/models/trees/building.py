"""From a model to its game, with every check on the way."""

from fractions import Fraction
from functools import cached_property
from typing import Any

from symbolic_st.games.game import Game
from symbolic_st.models.inputs import Groups, groups_of, players_of, read_background, read_inputs, read_rows
from symbolic_st.models.setups import Setup
from symbolic_st.models.trees.prepared import Prepared
from symbolic_st.models.trees.readers import count_outputs, read_model


def from_trees(
    model: Any,
    x: Any,
    background: Any = None,
    *,
    output: int | None = None,
    weights: Any = None,
    groups: Groups | None = None,
) -> Game:
    """The game that explains a tree ensemble of scikit-learn, XGBoost, LightGBM, CatBoost or treelite at the row x.

    With a background, F(S) is the mean output over its rows, with x's values on S. Without one it is path-dependent:
    a split on a feature in S follows x, and any other weighs its children by their covers. Boosted models are
    explained on the margin, and scikit-learn's trees and forests on the probability. `output` is the position of the
    class or target, where there are several. `weights` and `groups` are as in `from_model`, and so is the background.

    The players are 0..n-1, or the column names of a data frame. Our routing is compared with the model's own at every
    split that the game depends on, and any difference is an InputError. The cost is polynomial: see docs/trees.md.
    """
    return TreeModel(model, background, output, weights, groups).game(x)


class TreeModel:
    """One output of a tree ensemble, for the games of many rows. The model is read once, when the first is asked for.

    It is read again for a row with other columns or kinds of column, and in another process.
    """

    def __init__(
        self,
        model: Any,
        background: Any = None,
        output: int | None = None,
        weights: Any = None,
        groups: Groups | None = None,
    ) -> None:
        self._weights, self._groups = weights, groups
        self._model, self._background, self._output = model, background, output
        self._last: tuple[object, Prepared] | None = None

    def game(self, x: Any) -> Game:
        """The game of `from_trees` at the row x."""
        x = read_rows("x", x)
        given = read_background(self._background, self._weights, x)
        inputs = read_inputs(x, given.rows)
        count = sum(map(len, inputs.parts[1:]))
        self._groups = groups_of(inputs.labels, *players_of(inputs.labels, self._groups))
        layout = inputs.width, inputs.names, inputs.categorical, type(inputs.frame and inputs.frame.source)
        if self._last is None or self._last[0] != layout:
            self._last = layout, Prepared(read_model(self._model, inputs, self._output))
        game = self._last[1].game(inputs, given.weights, self._groups)
        game.notes = given.notes
        game.setup = Setup(
            model=self._model,
            is_trees=True,
            x=x,
            background=given.rows,
            count=count,
            weights=given.weights,
            output=self._output,
            outputs=self._outputs,
            columns=inputs.labels,
            groups=self._groups,
        )
        return game

    def saabas_values(self, x: Any) -> list[Fraction]:
        """For each column, at the row whose game was made last."""
        assert self._last
        return self._last[1].saabas_values(read_inputs(x, None))

    @cached_property
    def _outputs(self) -> int:
        return count_outputs(self._model) or 1

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_last": None}


def output_count(model: Any) -> int | None:
    """How many classes or targets `output` chooses from: 1 for a single margin. None if `from_trees` has no reader."""
    return count_outputs(model)
