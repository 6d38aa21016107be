"""From a model to its game, with every check on the way."""

import math
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from symbolic_st import progress
from symbolic_st.errors import InputError
from symbolic_st.exact.form import Scalar
from symbolic_st.exact.layers import Array
from symbolic_st.games.data import Table
from symbolic_st.games.game import Game
from symbolic_st.models.inputs import (
    Background,
    Groups,
    Inputs,
    RowWeights,
    Setup,
    groups_of,
    players_of,
    read_background,
    read_inputs,
    read_offset,
    read_rows,
)
from symbolic_st.models.trees.cross_check import CrossCheck, Steering, mixed_rows
from symbolic_st.models.trees.encoding import EncodedRows
from symbolic_st.models.trees.ensemble import Nodes, Paths
from symbolic_st.models.trees.leaves import ArrivalWeights, Shares, arrivals
from symbolic_st.models.trees.products import Products, grouped, require_room
from symbolic_st.models.trees.readers import count_outputs, read_model
from symbolic_st.models.trees.readers.reading import Reading
from symbolic_st.models.trees.tree_game import TreeGame

KINDS = {True: "path-dependent game of trees", False: "interventional game of trees"}
"""By whether the game goes by covers."""


def from_trees(
    model: Any,
    x: Any,
    background: Any = None,
    *,
    output: int | None = None,
    weights: Any = None,
    groups: Groups | None = None,
    offset: object = None,
) -> Game:
    """The game that explains a tree ensemble of scikit-learn, XGBoost, LightGBM, CatBoost or treelite at the row x.

    With a background, F(S) is the mean output over its rows, with x's values on S. Without one it is path-dependent:
    a split on a feature in S follows x, and any other weighs its children by their covers. Boosted models are
    explained on the margin, and scikit-learn's trees and forests on the probability. `output` is the position of the
    class or target, where there are several. `weights` and `groups` are as in `from_model`, and so is the background.
    `offset` is added to the output, as LightGBM's `init_score` is. Like `base_margin`, it replaces XGBoost's intercept.

    The players are 0..n-1, or the column names of a data frame. Our routing is compared with the model's own at every
    split that the game depends on, and any difference is an InputError. The cost is polynomial: see docs/trees.md.
    """
    return TreeModel(model, background, output, weights, groups).game(x, read_offset(offset))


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
        self._weights, self.groups = weights, groups
        self._model, self._background, self._output = model, background, output
        self._last: tuple[object, Prepared] | None = None

    def prepared(self, x: Any, first_row: int | None = None) -> tuple["Prepared", Inputs, Background]:
        """For one row, or for the batch of X that starts at `first_row`."""
        x = read_rows("x", x)
        given = read_background(self._background, self._weights, x)
        inputs = read_inputs(x, given.rows, first_row)
        self.groups = groups_of(inputs.labels, *players_of(inputs.labels, self.groups))
        layout = inputs.width, inputs.names, inputs.categorical, type(inputs.frame and inputs.frame.source)
        if self._last is None or self._last[0] != layout:
            self._last = layout, Prepared(read_model(self._model, inputs, self._output))
        self._last[1].reading.require_readable(inputs)
        return self._last[1], inputs, given

    def setup(self, x: Table, inputs: Inputs, given: Background, offset: Scalar | None = None) -> Setup:
        return Setup(
            model=self._model,
            is_trees=True,
            x=x,
            background=given.rows,
            count=sum(map(len, inputs.parts[1:])),
            weights=given.weights,
            output=self._output,
            outputs=self._outputs,
            columns=inputs.labels,
            groups=self.groups,
            offset=offset,
        )

    def game(self, x: Any, offset: Scalar | None = None, *, is_checked: bool = False, about: int | None = None) -> Game:
        """The game of `from_trees` at the row x. The routing `is_checked` if x was in a batch of `Prepared.check`.

        If only the dividends that hold the player `about` are needed, others may be left out.
        """
        prepared, inputs, given = self.prepared(x := read_rows("x", x))
        game = prepared.game(inputs, given.weights, self.groups, offset, is_checked, about)
        game.notes, game.setup = given.notes, self.setup(x, inputs, given, offset)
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


class Prepared:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.ensemble = reading, reading.ensemble
        self.nodes = nodes = Nodes(reading.ensemble)
        if not math.isfinite(reading.ensemble.intercept):
            raise InputError(f"The model's intercept is {reading.ensemble.intercept}.")
        if len(infinite := np.flatnonzero(~np.isfinite(nodes.value))):
            raise InputError(f"{nodes.place(infinite[0])}: the value is {nodes.value[infinite[0]]}.")
        self._bounds: dict[bool, Fraction] = {}

    def bound(self, by_covers: bool) -> Fraction:
        """On the sum of the trees' mean absolute outputs."""
        if by_covers not in self._bounds:
            self._bounds[by_covers] = sum((tree.bound(by_covers) for tree in self.ensemble.trees), Fraction(0))
        return self._bounds[by_covers]

    def seen(self, encoded: EncodedRows) -> Array:
        return self.ensemble.seen(encoded.all_known(encoded.rows))

    def game(
        self,
        inputs: Inputs,
        weights: RowWeights | None,
        groups: Groups | None,
        offset: Scalar | None,
        is_checked: bool,
        about: int | None,
    ) -> TreeGame:
        encoded, start = EncodedRows(inputs, self.reading.vocabulary), self.ensemble.start(offset)
        roster, owners = players_of(encoded.players, groups)
        check = None if is_checked else CrossCheck(self.reading, self.nodes, encoded)
        if by_covers := len(encoded.rows) == 1:
            features = None if about is None else [column for column, owner in enumerate(owners) if owner == about]
            products = self._path_dependent(encoded, check, start, features)
        else:
            products = self._interventional(encoded, check, start, weights)
        if check is not None:
            check.outputs()
        if roster.n < len(owners):
            products = grouped(products, owners)
        return TreeGame(roster, KINDS[by_covers], products, self.bound(by_covers) + abs(start))

    def check(self, encoded: EncodedRows, sums: Array, sizes: Array) -> None:
        """The routing of a batch and of the background, at every split. `sums` are our outputs for the batch."""
        check = CrossCheck(self.reading, self.nodes, encoded)
        check.routing(self._steering.rows_around(self.ensemble, encoded, self.reading.together))
        check.outputs((sums, sizes))

    def saabas_values(self, inputs: Inputs) -> list[Fraction]:
        """Each change of the node mean along x's path goes to the feature that was split on."""
        encoded = EncodedRows(inputs, self.reading.vocabulary)
        x, values = self.seen(encoded)[0], [Fraction(0)] * inputs.width
        for tree in self.ensemble.trees:
            node = 0
            while split := tree.splits.get(node):
                child = split.left if split.goes_left(x[[split.feature]])[0] else split.right
                values[split.feature] += tree.weight * (tree.means[child] - tree.means[node])
                node = child
        return values

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self.nodes)

    @cached_property
    def _shares(self) -> Shares:
        return Shares(self.ensemble, self._paths)

    @cached_property
    def _steering(self) -> Steering:
        return Steering(self.ensemble, self.reading.vocabulary, self._paths)

    def _path_dependent(
        self, encoded: EncodedRows, check: CrossCheck | None, start: Fraction, features: list[int] | None
    ) -> Products:
        follows = self._paths.followed(self.seen(encoded)[0])
        products = self._shares.products(follows, start, features)
        if check is not None:
            check.routing(self._steering.rows(encoded.rows[0], follows, self._shares.has_cover, self.reading.together))
        return products

    def _interventional(
        self, encoded: EncodedRows, check: CrossCheck | None, start: Fraction, row_weights: RowWeights | None
    ) -> Products:
        seen = self.seen(encoded)
        weights = ArrivalWeights(len(seen) - 1, row_weights)
        for number, tree in enumerate(self.ensemble.trees):
            progress.tick()
            found, count = [], 0
            for arrival in arrivals(tree, seen):
                count += arrival.present.bit_count() + arrival.absent.bit_count()
                require_room(count)
                found.append(arrival)
            weights.add(tree, found)
            require_room(weights.factors)
            if check is not None:
                check.routing(mixed_rows(number, found, encoded))
        return Products.of(chain([(start, ())], weights.products(seen.shape[1])))
