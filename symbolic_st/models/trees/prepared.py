"""A reading of a model with all that its rows share; and from it the game of a row, with every check on the way."""

import math
from fractions import Fraction
from functools import cached_property
from itertools import chain

import numpy as np

from symbolic_st.errors import InputError
from symbolic_st.models.inputs import Groups, Inputs, RowWeights, players_of
from symbolic_st.models.trees.checking import CrossCheck
from symbolic_st.models.trees.encoding import EncodedRows
from symbolic_st.models.trees.ensemble import Ensemble
from symbolic_st.models.trees.grouping import grouped
from symbolic_st.models.trees.interventional import ArrivalWeights, arrivals
from symbolic_st.models.trees.nodes import Nodes
from symbolic_st.models.trees.path_dependent import Shares
from symbolic_st.models.trees.paths import Paths
from symbolic_st.models.trees.products import Products, require_room
from symbolic_st.models.trees.readers.reading import Reading
from symbolic_st.models.trees.tree_game import TreeGame
from symbolic_st.models.trees.trial_rows import Steering, mixed_rows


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
