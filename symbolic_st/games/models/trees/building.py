"""From a model to its game, with every check on the way."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.games.game import Game
from symbolic_st.games.models.inputs import Inputs, read_inputs
from symbolic_st.games.models.trees import trial_rows
from symbolic_st.games.models.trees.checking import CrossCheck
from symbolic_st.games.models.trees.encoding import EncodedRows
from symbolic_st.games.models.trees.ensemble import Ensemble
from symbolic_st.games.models.trees.interventional import ArrivalWeights, arrivals
from symbolic_st.games.models.trees.path_dependent import leaf_products
from symbolic_st.games.models.trees.products import Factors, Products
from symbolic_st.games.models.trees.readers import count_outputs, read_model
from symbolic_st.games.models.trees.readers.reading import Reading
from symbolic_st.games.models.trees.tree_game import TreeGame
from symbolic_st.games.roster import Roster

Weighted = Iterator[tuple[Fraction, Factors]]


def from_trees(model: Any, x: Any, background: Any = None, *, output: int | None = None) -> Game:
    """The game that explains a tree ensemble of scikit-learn, XGBoost or LightGBM at the row x.

    With a background, F(S) is the mean output over its rows, with x's values on S. Without one it is path-dependent:
    a split on a feature in S follows x, and any other weighs its children by their covers. Boosted models are
    explained on the margin, and scikit-learn's trees and forests on the probability. `output` is the position of the
    class or target, where there are several.

    The players are 0..n-1, or the column names of a data frame. Our routing is compared with the model's own at every
    split that the game depends on, and any difference is an InputError. The cost is polynomial: see docs/trees.md.
    """
    return TreeModel(model, background, output).game(x)


class TreeModel:
    """One output of a tree ensemble, for the games of many rows. The model is read once, when the first is asked for.

    It is read again for a row with other columns or kinds of column, and in another process.
    """

    def __init__(self, model: Any, background: Any = None, output: int | None = None) -> None:
        self._model, self._background, self._output = model, background, output
        self._last: tuple[object, Reading] | None = None

    def game(self, x: Any) -> Game:
        """The game of `from_trees` at the row x."""
        inputs = read_inputs(x, self._background)
        layout = inputs.width, inputs.names, inputs.categorical, type(inputs.frame)
        if self._last is None or self._last[0] != layout:
            self._last = layout, read_model(self._model, inputs, self._output)
        reading = self._last[1]
        reading.require_readable(inputs)
        return game_of(reading, inputs)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_last": None}


def output_count(model: Any) -> int | None:
    """How many classes or targets `output` chooses from: 1 for a single margin. None if `from_trees` has no reader."""
    return count_outputs(model)


def game_of(reading: Reading, inputs: Inputs) -> TreeGame:
    ensemble, encoded = reading.ensemble, EncodedRows(inputs, reading.vocabulary)
    roster = Roster(encoded.players)
    _require_finite(ensemble)
    check = CrossCheck(reading, encoded)
    by_covers = len(encoded.rows) == 1
    if by_covers:
        kind, weighted = "path-dependent game of trees", _path_dependent(ensemble, encoded, check)
    else:
        kind, weighted = "interventional game of trees", _interventional(ensemble, encoded, check)
    products = Products.of(chain([(Fraction(ensemble.intercept), ())], weighted))
    check.outputs()
    return TreeGame(roster, kind, products, partial(_bound, ensemble, by_covers))


def _path_dependent(ensemble: Ensemble, encoded: EncodedRows, check: CrossCheck) -> Weighted:
    x = ensemble.seen(encoded.all_known(encoded.rows))[0]
    count = 0
    for number, tree in enumerate(ensemble.trees):
        for weight, factors in leaf_products(tree, x, number):
            count += len(factors)
            _require_room(count)
            yield weight, factors
        check.routing(number, trial_rows.steered_rows(ensemble, number, encoded))


def _interventional(ensemble: Ensemble, encoded: EncodedRows, check: CrossCheck) -> Weighted:
    seen = ensemble.seen(encoded.all_known(encoded.rows))
    weights = ArrivalWeights(len(seen) - 1)
    for number, tree in enumerate(ensemble.trees):
        found, count = [], 0
        for arrival in arrivals(tree, seen):
            count += arrival.present.bit_count() + arrival.absent.bit_count()
            _require_room(count)
            found.append(arrival)
        weights.add(tree, found)
        _require_room(weights.factors)
        check.routing(number, trial_rows.mixed_rows(found, encoded))
    return weights.products(seen.shape[1])


def _require_room(factors: int) -> None:
    limits.require(factors, limits.TREE_FACTORS, "factors in a game of trees", "Use fewer trees or background rows.")


def _require_finite(ensemble: Ensemble) -> None:
    if not math.isfinite(ensemble.intercept):
        raise InputError(f"The model's intercept is {ensemble.intercept}.")
    for number, tree in enumerate(ensemble.trees):
        for leaf, value in tree.leaves.items():
            if not math.isfinite(value):
                raise InputError(f"Tree {number}, node {leaf}: the value is {value}.")


def _bound(ensemble: Ensemble, by_covers: bool) -> Fraction:
    return sum((tree.bound(by_covers) for tree in ensemble.trees), abs(Fraction(ensemble.intercept)))
