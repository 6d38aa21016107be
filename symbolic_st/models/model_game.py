"""The game that SHAP explains, from nothing but a model's predictions."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import sympy

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.algebra import logarithm
from symbolic_st.exact.convert import Floats, check_floats, form_at, has_decimals, to_form, whole_number
from symbolic_st.exact.form import ZERO, LinearForm, Scalar, combine
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.layers import Array, Layered, array_layers, entries, fits_limbs, object_array
from symbolic_st.exact.text import rounded
from symbolic_st.games.coalitions import Roster, mask_of
from symbolic_st.games.compact.base import CompactGame
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.data import as_numbers, joined, same_cells
from symbolic_st.games.game import Game, Weights
from symbolic_st.games.table import TableGame
from symbolic_st.models.inputs import (
    Groups,
    HasSetup,
    RowWeights,
    Setup,
    by_name,
    groups_of,
    linear_coefficients,
    players_of,
    read_background,
    read_inputs,
    read_rows,
)
from symbolic_st.models.predictions import ModelRows, formula_model, output_notes, pooled, predicted

_FACTORED = 10**6  # The largest denominator of a probability whose logit is split into logarithms of primes.
SHOWN_PREDICTIONS = 8
"""For each coalition, in a worked example."""
_KEPT_PREDICTIONS = 2**20


class ModelGame(HasSetup, TableGame):
    """A table that remembers the rows behind it and the predictions: all if they are few, or else the first few."""

    kind = "game of a model"

    def __init__(
        self,
        roster: Roster,
        values: list[LinearForm],
        rows: ModelRows,
        owners: list[int],
        predictions: Array,
        floats: Floats,
    ) -> None:
        super().__init__(roster, values)
        self.rows, self.owners, self.predictions, self.floats = rows, owners, predictions, floats
        self.in_decimals = has_decimals(predictions[[0, -1]].flat)

    @cached_property
    def magnitude(self) -> Scalar:
        """A mean can be far smaller than the predictions that were added up for it."""
        if self.predictions.dtype == object:
            return super().magnitude
        if self.rows.weights is not None:  # A large prediction with little weight adds little error.
            kept = self.rows.weights[: self.predictions.shape[1]]
            sizes = _means(np.abs(self.predictions.astype(float)), kept, self.roster, range(1 << self.n), "binary")
            share = Fraction(sum(kept), sum(self.rows.weights))
            return max(super().magnitude, *(size_of(size) * share for size in sizes))
        extremes = (size_of(to_form(extreme)) for extreme in (self.predictions.min(), self.predictions.max()))
        return max(super().magnitude, *extremes)


def from_model(
    predict: Any,
    x: Any,
    background: Any,
    *,
    output: int | None = None,
    groups: Groups | None = None,
    weights: Any = None,
    link: str | None = None,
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
    `sample` uses only so many background rows, drawn with `seed`. `weights` has a number for each row, and makes the
    mean a weighted one. The background may also be a tabular masker of shap's, or the result of `shap.kmeans`.
    With `link="logit"`, F(S) is the logit of that mean, in exact logarithms.
    Past 20 players, a linear model or formula is read as it is, and any other is asked only about the features in which
    x differs from the background.

    >>> game = from_model(lambda rows: rows[:, 0] * rows[:, 1], [3, 5], [[0, 1], [1, 2]])
    >>> game.players, game[()], game[0], game[0, 1]
    ((0, 1), 1, 9/2, 15)
    >>> from_model("x1 + c*x1*x2", {"x1": "a", "x2": "b"}, [[0, 1]])["x1"]
    a*c + a
    >>> from_model(lambda rows: rows[:, 0], [0.5], [[0], [1]], weights=[1, 3], link="logit")[()]
    log(3)
    """
    check_floats(floats)
    x = read_rows("x", x)
    link, given = read_link(link), read_background(background, weights, x, floats)
    if given.rows is None:
        raise InputError("background=None must be a row or a table: a list, a dense array or a DataFrame.")
    if isinstance(predict, str | sympy.Expr):
        function, rows = formula_model(predict, x, given.rows, floats)
    elif callable(predict):
        inputs = read_inputs(x, given.rows)
        function, rows = by_name(predict, inputs), pooled(inputs, floats)
    else:
        raise InputError(f"predict={brief(predict)} must be a function such as model.predict, or a formula.")
    count = rows.count
    if given.weights is not None:
        rows = rows.weighted(given.weights)
    if sample is not None:
        rows = rows.sampled(whole_number("sample", sample, 1), whole_number("seed", seed, 0))
    roster, owners = players_of(rows.columns, groups)
    if output is not None:
        output = whole_number("output", output, 0)
    asking = _Asking(function, rows, output, link, floats, whole_number("batch_size", batch_size, 1), executor)
    game: ModelGame | LogitGame | AdditiveGame | WithNullPlayers
    if roster.n <= limits.TABLE_PLAYERS and rows.count << roster.n <= limits.PREDICTIONS:
        game = asking.table(roster, owners)
        if link is None and (linear := linear_coefficients(predict, output, rows.columns)) is not None:
            game.magnitude = max(game.magnitude, _size_of_terms(*linear, rows))
    elif link is None and (additive := _additive(predict, asking, roster, owners)) is not None:
        game = additive
    else:
        game = _without_null_players(asking, roster, owners)
    game.notes = (*given.notes, *game.notes, *output_notes(asking.names, output))
    game.setup = Setup(
        model=predict,
        is_trees=False,
        x=x,
        background=given.rows,
        count=count,
        weights=given.weights,
        output=output,
        outputs=asking.outputs,
        columns=rows.columns,
        groups=groups_of(rows.columns, roster, owners),
        link=link,
        sample=sample,
        seed=seed,
        floats=floats,
        batch_size=batch_size,
    )
    return game


@dataclass
class _Asking:
    """How the model is asked, and what its answers have shown."""

    predict: Callable[[Any], Any]
    rows: ModelRows
    output: int | None
    link: str | None
    floats: Floats
    batch_size: int
    executor: Executor | None
    names: list[Any] = field(default_factory=list)
    outputs: int = 1

    def means(self, roster: Roster, owners: list[int], coalitions: Sequence[int]) -> tuple[list[LinearForm], Array]:
        """The mean prediction for each coalition, and the first predictions themselves."""
        step = max(self.batch_size // self.rows.count, 1)
        batches = [coalitions[start : start + step] for start in range(0, len(coalitions), step)]
        work = partial(predicted, self.predict, self.rows, owners, self.output)
        values, kept, kept_rows = [], [], max(_KEPT_PREDICTIONS // len(coalitions), SHOWN_PREDICTIONS)
        results = progress.mapped(work, batches, self.executor, "predicting")
        for batch, (predictions, name, self.outputs) in zip(batches, results, strict=True):
            if self.link is not None:
                require_probabilities(predictions)
            values += _means(predictions, self.rows.weights, roster, batch, self.floats)
            kept.append(predictions[:, :kept_rows].copy())
            self.names.append(name)
        return values, joined(kept)

    def table(self, roster: Roster, owners: list[int]) -> "ModelGame | LogitGame":
        values, kept = self.means(roster, owners, range(1 << roster.n))
        return (
            LogitGame(roster, values) if self.link else ModelGame(roster, values, self.rows, owners, kept, self.floats)
        )


class AdditiveGame(HasSetup, DividendGame):
    kind = "game of a linear model"


def _additive(model: Any, asking: _Asking, roster: Roster, owners: list[int]) -> AdditiveGame | None:
    """The game of a linear model of scikit-learn, or of a formula in which no term joins two players."""
    rows = asking.rows
    if isinstance(model, str | sympy.Expr):
        owner_of = dict(zip(rows.columns, owners, strict=True))
        terms = form_at("the formula", model, asking.floats).coefficients
        if any(len({owner_of.get(symbol.name) for symbol in term.free_symbols} - {None}) > 1 for term in terms):
            return None
        (start, *singles), _ = asking.means(roster, owners, [0, *(1 << i for i in range(roster.n))])
        game = AdditiveGame(roster, {0: start} | {1 << i: value - start for i, value in enumerate(singles)})
        game.in_decimals = has_decimals([model])
        return game
    if (linear := linear_coefficients(model, asking.output, rows.columns)) is None:
        return None
    intercept, coefficients = linear
    dividends, size = {0: to_form(intercept)}, _size_of_terms(intercept, coefficients, rows)
    for column, (coefficient, owner) in enumerate(zip(coefficients.tolist(), owners, strict=True)):
        cells, slope = as_numbers(rows.pool.column(column)), Fraction(coefficient)
        mean, x = _means(cells[None, :-1], rows.weights, roster, [0], "binary")[0], form_at("x", cells[-1])
        dividends[0] += mean * slope
        dividends[1 << owner] = dividends.get(1 << owner, ZERO) + (x - mean) * slope
    game = AdditiveGame(roster, dividends)
    game.magnitude, game.in_decimals = size, True
    tried = [0, roster.everyone, *(1 << i for i in range(roster.n))]
    for coalition, own in zip(tried, asking.means(roster, owners, tried)[0], strict=True):
        if size_of(own - game.at(coalition)) > size * (len(owners) + 2) * Fraction(1, 2**23):
            raise InputError(f"For {roster.text(coalition)}, the model does not predict what its coefficients give.")
    return game


def _size_of_terms(intercept: float, coefficients: Array, rows: ModelRows) -> Scalar:
    """A linear model rounds at this size, however far its terms cancel."""
    largest = (np.abs(rows.pool.column(column).astype(float)).max() for column in range(len(coefficients)))
    terms = (abs(Fraction(slope)) * Fraction(cell) for slope, cell in zip(coefficients.tolist(), largest, strict=True))
    return sum(terms, abs(Fraction(intercept)))


class WithNullPlayers(HasSetup, CompactGame):
    """A game of a few players, among others who change nothing."""

    def __init__(self, roster: Roster, inner: Game) -> None:
        super().__init__(roster)
        self._inner, self._bits = inner, [roster.mask([player]) for player in inner.players]
        self.kind, self.notes, self.in_decimals = inner.kind, inner.notes, inner.in_decimals
        self.classes = tuple(player if player in inner.players else None for player in roster.labels)
        if not inner.symbols:
            self.magnitude, self.spread, self.sensitivity = inner.magnitude, inner.spread, inner.sensitivity

    def at(self, coalition: int) -> LinearForm:
        return self._inner.at(self._within(coalition))

    @property
    def terms(self) -> frozenset[sympy.Expr]:
        return self._inner.terms

    def integrand(self, coalition: int) -> Layered:
        return [] if coalition & ~sum(self._bits) else self._inner.integrand(self._within(coalition))

    def weighted(self, order: int, weights: Weights) -> Callable[[int], LinearForm]:
        inner = self._inner.weighted(min(order, self._inner.n), lambda size: weights(size)[: self._inner.n - size + 1])
        return lambda coalition: ZERO if coalition & ~sum(self._bits) else inner(self._within(coalition))

    def _within(self, coalition: int) -> int:
        return mask_of(player for player, bit in enumerate(self._bits) if coalition & bit)


def _without_null_players(asking: _Asking, roster: Roster, owners: list[int]) -> WithNullPlayers:
    """A feature that has x's value in every background row is a null player."""
    differing = {owner for column, owner in enumerate(owners) if not _is_constant(asking.rows.pool.column(column))}
    players = sorted(differing) or [0]
    what = "players in a model's game, without those in which x equals the background"
    limits.require(len(players), limits.TABLE_PLAYERS, what, "Group columns with groups=, or use from_trees.")
    instead = "Group columns with groups=, take fewer rows with sample=, or use from_trees."
    limits.require(asking.rows.count << len(players), limits.PREDICTIONS, "predictions", instead)
    inner_owners = [players.index(owner) if owner in players else 0 for owner in owners]
    return WithNullPlayers(roster, asking.table(Roster([roster.labels[i] for i in players]), inner_owners))


def _is_constant(cells: Array) -> bool:
    """A model may tell 0.0 from -0.0, and 1 from True."""
    is_alike = all(type(cell) is type(cells[0]) and str(cell) == str(cells[0]) for cell in cells)
    return is_alike and same_cells(cells, cells[[0] * len(cells)])


def _means(
    predictions: Array, weights: RowWeights | None, roster: Roster, batch: Sequence[int], floats: Floats
) -> list[LinearForm]:
    """At array speed if that is possible, and otherwise one by one, so that an error can say which is at fault."""
    count = predictions.shape[1]
    whole = count if weights is None else sum(weights)

    def added(limb: Array) -> Any:
        return limb.sum(axis=1) if weights is None else limb.astype(object) @ object_array(weights)

    if fits_limbs(predictions, floats) and np.isfinite(predictions).all():
        limbs = array_layers(predictions.ravel())
        layers = [(unit / whole, added(limb.reshape(-1, count)).tolist()) for unit, limb in limbs]
        return entries(layers, len(batch))
    means = []
    for coalition, row in zip(batch, predictions, strict=True):
        place = f"the prediction for {roster.text(coalition)}, background row"
        forms = (form_at(f"{place} {i}", value, floats) for i, value in enumerate(row))
        means.append(combine(zip(weights or [1] * count, forms, strict=True)) / whole)
    return means


_NOTE = (
    "F is the logit of the mean prediction. Its logarithms are exact, so a float can match them only up to rounding."
)


class LogitGame(HasSetup, TableGame):
    kind = "game of a model, on the logit scale"
    notes: tuple[str, ...] = (_NOTE,)

    def __init__(self, roster: Roster, means: Sequence[LinearForm]) -> None:
        self._probabilities = []
        for coalition, mean in enumerate(means):
            if mean.rational is None or not 0 < mean.rational < 1:
                shown = "not a rational number" if mean.rational is None else rounded(Fraction(mean.rational), 6)
                raise InputError(
                    f"link='logit' needs a mean prediction above 0 and below 1. For {roster.text(coalition)} it is "
                    f"{shown}."
                )
            self._probabilities.append(Fraction(mean.rational))
        with progress.job("Taking the exact logarithms", "Group columns with groups=."):
            logits = list(map(cache(_logit), progress.track(self._probabilities, len(means), "logarithms")))
        super().__init__(roster, logits)

    @cached_property
    def magnitude(self) -> Scalar:
        """At least 1: near a probability of 1/2 the logit is small, and its rounding error is not."""
        extremes = min(self._probabilities), max(self._probabilities)
        return max(1, *(size_of(_logit(probability)) for probability in extremes))

    @cached_property
    def sensitivity(self) -> Scalar:
        """A relative error e in p moves the logit by about e / (1 - p)."""
        return 1 / (1 - max(self._probabilities))


def read_link(link: Any) -> str | None:
    """The link's name, or None for the identity. shap's two functions stand for their names."""
    name = getattr(link, "__name__", link) if getattr(link, "__module__", None) == "shap.links" else link
    if name is not None and not (isinstance(name, str) and name in ("identity", "logit")):
        raise InputError(f"link={brief(link)} must be 'logit' or 'identity'. Apply any other inside predict.")
    return "logit" if name == "logit" else None


def require_probabilities(predictions: Array) -> None:
    if predictions.dtype != object and ((predictions < 0) | (predictions > 1)).any():
        span = f"from {predictions.min():.6g} to {predictions.max():.6g}"
        raise InputError(f"link='logit' needs probabilities, and predict returned numbers {span}.")


def _logit(probability: Fraction) -> LinearForm:
    """Small odds are split into primes, so that their logarithms cancel. Those of floats would take too long."""
    odds = probability / (1 - probability)
    if probability.denominator <= _FACTORED:
        return logarithm(LinearForm.of(odds))
    return LinearForm({sympy.log(sympy.Rational(odds.numerator, odds.denominator), evaluate=False): 1})
