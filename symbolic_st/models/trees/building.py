"""From a model to its game, with every check on the way."""

import math
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from symbolic_st.errors import InputError
from symbolic_st.games.game import Game
from symbolic_st.models.inputs import (
    Groups,
    Inputs,
    RowWeights,
    Setup,
    groups_of,
    players_of,
    read_background,
    read_inputs,
    read_rows,
)
from symbolic_st.models.trees.cross_check import CrossCheck, Steering, mixed_rows
from symbolic_st.models.trees.encoding import EncodedRows
from symbolic_st.models.trees.ensemble import Ensemble, Nodes, Paths
from symbolic_st.models.trees.leaves import ArrivalWeights, Shares, arrivals
from symbolic_st.models.trees.products import Products, grouped, require_room
from symbolic_st.models.trees.readers import count_outputs, read_model
from symbolic_st.models.trees.readers.reading import Reading
from symbolic_st.models.trees.tree_game import TreeGame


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


class Prepared:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._ensemble = reading, reading.ensemble
        self._nodes = nodes = Nodes(reading.ensemble)
        if not math.isfinite(reading.ensemble.intercept):
            raise InputError(f"The model's intercept is {reading.ensemble.intercept}.")
        if len(infinite := np.flatnonzero(~np.isfinite(nodes.value))):
            raise InputError(f"{nodes.place(infinite[0])}: the value is {nodes.value[infinite[0]]}.")
        self._bounds = {by_covers: _Bound(reading.ensemble, by_covers) for by_covers in (False, True)}

    def game(self, inputs: Inputs, row_weights: RowWeights | None = None, groups: Groups | None = None) -> TreeGame:
        self._reading.require_readable(inputs)
        encoded = EncodedRows(inputs, self._reading.vocabulary)
        roster, owners = players_of(encoded.players, groups)
        check = CrossCheck(self._reading, self._nodes, encoded)
        by_covers = len(encoded.rows) == 1
        if by_covers:
            kind, products = "path-dependent game of trees", self._path_dependent(encoded, check)
        else:
            kind, products = "interventional game of trees", self._interventional(encoded, check, row_weights)
        check.outputs()
        if roster.n < len(owners):
            products = grouped(products, owners)
        return TreeGame(roster, kind, products, self._bounds[by_covers])

    def saabas_values(self, inputs: Inputs) -> list[Fraction]:
        """Each change of the node mean along x's path goes to the feature that was split on."""
        encoded = EncodedRows(inputs, self._reading.vocabulary)
        x, values = self._ensemble.seen(encoded.all_known(encoded.rows))[0], [Fraction(0)] * inputs.width
        for tree in self._ensemble.trees:
            node = 0
            while split := tree.splits.get(node):
                child = split.left if split.goes_left(x[[split.feature]])[0] else split.right
                values[split.feature] += tree.weight * (tree.means[child] - tree.means[node])
                node = child
        return values

    @cached_property
    def _by_covers(self) -> tuple[Paths, Shares, Steering]:
        paths = Paths(self._nodes)
        return paths, Shares(self._ensemble, paths), Steering(self._ensemble, self._reading.vocabulary, paths)

    def _path_dependent(self, encoded: EncodedRows, check: CrossCheck) -> Products:
        paths, shares, steering = self._by_covers
        follows = paths.followed(self._ensemble.seen(encoded.all_known(encoded.rows))[0])
        products = shares.products(follows)
        check.routing(steering.rows(encoded.rows[0], follows, shares.has_cover, self._reading.together))
        return products

    def _interventional(self, encoded: EncodedRows, check: CrossCheck, row_weights: RowWeights | None) -> Products:
        seen = self._ensemble.seen(encoded.all_known(encoded.rows))
        weights = ArrivalWeights(len(seen) - 1, row_weights)
        for number, tree in enumerate(self._ensemble.trees):
            found, count = [], 0
            for arrival in arrivals(tree, seen):
                count += arrival.present.bit_count() + arrival.absent.bit_count()
                require_room(count)
                found.append(arrival)
            weights.add(tree, found)
            require_room(weights.factors)
            check.routing(mixed_rows(number, found, encoded))
        return Products.of(chain([(Fraction(self._ensemble.intercept), ())], weights.products(seen.shape[1])))


class _Bound:
    """The magnitude that the games of all rows share. It is computed when first asked for."""

    def __init__(self, ensemble: Ensemble, by_covers: bool) -> None:
        self._ensemble, self._by_covers = ensemble, by_covers

    def __call__(self) -> Fraction:
        return self._value

    @cached_property
    def _value(self) -> Fraction:
        trees, intercept = self._ensemble.trees, Fraction(self._ensemble.intercept)
        return sum((tree.bound(self._by_covers) for tree in trees), abs(intercept))
