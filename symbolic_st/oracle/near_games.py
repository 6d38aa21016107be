"""The games that a backend may have explained in place of the stated one. Each is one change to the game's setup."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.form import LinearForm, total
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import SCANNED_PLAYERS, Game
from symbolic_st.games.table import from_vector
from symbolic_st.indices.known import find
from symbolic_st.models.inputs import RowWeights, Setup, players_of
from symbolic_st.models.model_game import from_model
from symbolic_st.models.trees.building import TreeModel, output_count

_CLASSES_TRIED = 10  # As the one whose values a wrong result holds.
_UNASKED_PREDICTIONS = 5_000_000
_LOGIT_PLAYERS = 11
_KEPT_BY_SHAP = 100
_LOG_LINK = "With a log link, the trees add up to the logarithm of the prediction"

Change = Callable[[Setup], Setup]


@dataclass(frozen=True)
class NearGame:
    name: str
    """It completes "These are the values of"."""
    make: Callable[[Setup], Game]

    def beside(self, game: Game) -> Game:
        """This neighbour of one row's game."""
        setup = setup_of(game)
        try:
            near = None if setup is None else self.make(setup)
        except Exception as error:  # A model may fail in any way on a call that the user never made.
            raise InputError("The near game cannot be made.") from error
        if near is None or near.players != game.players:
            raise InputError("The near game has other players.")
        return near


def setup_of(game: Game) -> Setup | None:
    return getattr(game, "setup", None)


def near_games(game: Game, order: int, explained: Any) -> Iterator[NearGame]:
    """`explained` is the table of all the rows that were explained, or None."""
    setup = setup_of(game)
    if setup is None:
        return
    row = np.zeros((1, len(setup.columns)))
    zeros = "the game with one row of zeros as its background", _setting(background=row, weights=None, sample=None)
    for name, change in (*_backgrounds(setup, explained), *_classes(setup), *_scales(setup), zeros):
        yield NearGame(name, partial(_Maker(game.n, setup).changed, change))
    if callable(setup.model) and setup.link is None and game.n <= SCANNED_PLAYERS:
        yield NearGame("the logarithm of the mean prediction, as under a log link", _Maker(game.n, setup).logarithm)
    if order == 1 and (setup.is_trees or _is_a_method_of_trees(setup)):
        name = "Saabas's method, as from approx_contribs: the changes of the node mean along x's path"
        yield NearGame(f"{name}. They are not Shapley values", _Maker(game.n, setup).saabas)
    if setup.groups and order == 1:
        name = "the single columns, added up by group. A group that plays as one player has different values"
        yield NearGame(name, _Maker(game.n, setup).added_up)


def _setting(**fields: Any) -> Change:
    return lambda setup: replace(setup, **fields)


def _backgrounds(setup: Setup, explained: Any) -> Iterator[tuple[str, Change]]:
    if setup.background is None:
        if explained is not None:
            kept = _kept_by_shap(len(explained))
            rows = "X" if kept is None else f"the {_KEPT_BY_SHAP} rows of X that shap keeps"
            yield (
                f"the interventional game, with {rows} as the background",
                _setting(background=explained, weights=kept),
            )
        return
    if setup.is_trees:
        yield "the path-dependent game, which has no background", _setting(background=None, weights=None)
    if setup.sample is not None and setup.sample < setup.count:
        yield "the game on the whole background, not on the sample", _setting(sample=None)
    if setup.weights is not None and len(set(setup.weights)) > 1:
        yield "the game in which all background rows weigh the same", _setting(weights=None)
    if kept := _kept_by_shap(setup.count):
        name = (
            f"the game on the {_KEPT_BY_SHAP} of the {setup.count:,} background rows that shap keeps. "
            f"To make shap use all of them, give it a masker with max_samples={setup.count}"
        )
        yield name, _setting(weights=kept, sample=None)


def _kept_by_shap(count: int) -> RowWeights | None:
    """1 for each row that shap's maskers keep: the first of a shuffle with seed 0. None if they keep all."""
    if count <= _KEPT_BY_SHAP:
        return None
    kept = set(np.random.RandomState(0).permutation(count)[:_KEPT_BY_SHAP].tolist())
    return tuple(int(row in kept) for row in range(count))


def _classes(setup: Setup) -> Iterator[tuple[str, Change]]:
    """Two classes change places, so that a result for all classes can be borne out too."""

    def swapped(pair: dict[int | None, int | None], setup: Setup) -> Setup:
        return replace(setup, output=pair.get(setup.output, setup.output))

    for other in range(min(setup.outputs, _CLASSES_TRIED) if setup.outputs > 1 else 0):
        if other != setup.output:
            yield (
                f"class {other}, not of class {setup.output}",
                partial(swapped, {setup.output: other, other: setup.output}),
            )


def _scales(setup: Setup) -> Iterator[tuple[str, Change]]:
    """A margin, a probability, and the two ways from a probability to a logit."""
    if setup.is_trees:
        if setup.background is not None and hasattr(setup.model, "predict_proba"):
            yield "the mean of predict_proba, not of the margin", partial(_of_probability, None)
            yield "the logit of the mean of predict_proba", partial(_of_probability, "logit")
        elif setup.background is not None and hasattr(setup.model, "predict"):
            yield f"the mean of predict, not of the margin. {_LOG_LINK}", _of_prediction
        return
    if _is_a_method_of_trees(setup):
        yield f"the trees' path-dependent game, which has no background. {_LOG_LINK}", partial(_of_trees, False)
        name = f"the trees' own output, which for a boosted model is the margin. {_LOG_LINK}"
        yield name, partial(_of_trees, True)
    if setup.link is not None:
        yield "the mean prediction, without the link", _setting(link=None)
    if callable(setup.model):
        yield "the mean of the logit of each prediction", partial(_through, _logit)
        yield "the mean of the logarithm of each prediction, as under a log link", partial(_through, np.log)
    if setup.link is None:
        yield "the logit of the mean prediction. If that is intended, pass link='logit'", _setting(link="logit")


def _of_probability(link: str | None, setup: Setup) -> Setup:
    output = 1 if setup.outputs == 1 else setup.output
    return replace(setup, model=setup.model.predict_proba, is_trees=False, output=output, link=link)


def _of_trees(has_background: bool, setup: Setup) -> Setup:
    trees = replace(setup, model=setup.model.__self__, is_trees=True)
    return trees if has_background else replace(trees, background=None, weights=None)


def _of_prediction(setup: Setup) -> Setup:
    return replace(setup, model=setup.model.predict, is_trees=False)


def _is_a_method_of_trees(setup: Setup) -> bool:
    return output_count(getattr(setup.model, "__self__", None)) is not None


def _logit(probabilities: Any) -> Any:
    return np.log(probabilities) - np.log1p(-probabilities)


def _through(link: Callable[[Any], Any], setup: Setup) -> Setup:
    """Here the link is part of the model, and in floats, as a backend would take it."""

    def linked(rows: Any) -> Any:
        with np.errstate(all="ignore"):
            return link(np.asarray(setup.model(rows), dtype=float))

    return replace(setup, model=linked, link=None)


def _predictions(n: int, setup: Setup) -> int:
    """How many rows the model is asked about, to make this game of n players."""
    if setup.is_trees:
        return 0
    rows = setup.count if setup.weights is None else sum(weight != 0 for weight in setup.weights)
    return min(rows, setup.sample or rows) * (1 << n)


class _Maker:
    """Makes one near game for each row, and reads a tree model once for all that share its setup."""

    def __init__(self, n: int, stated: Setup) -> None:
        self._n, self._stated_predictions, self._stated_link = n, _predictions(n, stated), stated.link
        self._trees: dict[int | None, tuple[Setup, TreeModel]] = {}

    def changed(self, change: Change, setup: Setup) -> Game:
        return self._game(self._n, change(setup))

    def added_up(self, setup: Setup) -> Game:
        """The additive game in which each group is worth the Shapley values of its columns."""
        columns = self._game(len(setup.columns), replace(setup, groups=None))
        value = find("SV").on(columns, 1)
        return _additive(columns, [value(1 << column) for column in range(columns.n)], setup)

    def saabas(self, setup: Setup) -> Game:
        """The additive game that has those values."""
        plain = replace(
            setup if setup.is_trees else _of_trees(False, setup), background=None, weights=None, groups=None
        )
        trees = self._tree_model(plain)
        return _additive(
            trees.game(setup.x, setup.offset), list(map(LinearForm.of, trees.saabas_values(setup.x))), setup
        )

    def logarithm(self, setup: Setup) -> Game:
        means = self._game(self._n, setup)
        with np.errstate(all="ignore"):
            table = np.log([float(means.at(coalition).expression()) for coalition in range(1 << means.n)])
        game = from_vector(table, "binary", means.players)
        game.magnitude = max(1, game.magnitude)  # Near a mean of 1 the logarithm is small, and its error is not.
        return game

    def _game(self, n: int, setup: Setup) -> Game:
        if setup.is_trees:
            return self._tree_model(setup).game(setup.x, setup.offset)
        if (predictions := _predictions(n, setup)) > self._stated_predictions:  # Nobody has agreed to wait for these.
            limits.require(predictions, _UNASKED_PREDICTIONS, "predictions for a near game")
        if setup.link is not None and self._stated_link is None:
            limits.require(n, _LOGIT_PLAYERS, "players in a near game with a link")
        options = ("output", "groups", "weights", "link", "sample", "seed", "floats", "batch_size")
        return from_model(setup.model, setup.x, setup.background, **{name: getattr(setup, name) for name in options})

    def _tree_model(self, setup: Setup) -> TreeModel:
        last, trees = self._trees.get(setup.output, (setup, None))
        is_same = last.model is setup.model and last.background is setup.background
        if trees is None or not is_same or (last.weights, last.groups) != (setup.weights, setup.groups):
            trees = TreeModel(setup.model, setup.background, setup.output, setup.weights, setup.groups)
            self._trees[setup.output] = setup, trees
        return trees


def _additive(columns: Game, values: list[LinearForm], setup: Setup) -> Game:
    """Each player is worth the values of its columns. They were rounded as those of the game `columns` would be."""
    roster, owners = players_of(list(columns.players), setup.groups)
    dividends = {
        1 << player: total(value for value, owner in zip(values, owners, strict=True) if owner == player)
        for player in range(roster.n)
    }
    game = DividendGame(roster, {0: columns.at(0), **dividends})
    game.magnitude = max(game.magnitude, columns.magnitude)
    return game
