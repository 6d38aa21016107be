"""The game that SHAP explains, from nothing but a model's predictions."""

from collections.abc import Sequence
from concurrent.futures import Executor
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import sympy

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.algebra import logarithm
from symbolic_st.exact.convert import Floats, check_floats, form_at, has_decimals, to_form, whole_number
from symbolic_st.exact.form import Form, Scalar, combine
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.layers import Array, array_layers, entries, fits_limbs, object_array
from symbolic_st.exact.text import rounded
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.data import joined
from symbolic_st.games.game import Game
from symbolic_st.games.table import TableGame
from symbolic_st.models.inputs import (
    Groups,
    HasSetup,
    RowWeights,
    Setup,
    by_name,
    groups_of,
    players_of,
    read_background,
    read_inputs,
    read_rows,
)
from symbolic_st.models.predictions import ModelRows, formula_model, output_notes, pooled, predicted


class ModelGame(HasSetup, TableGame):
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
    instead = "Group columns with groups=, or use from_trees."
    limits.require(roster.n, limits.TABLE_PLAYERS, "players in a model's game", instead)
    coalitions = range(2**roster.n)
    instead = "Group columns with groups=, take fewer rows with sample=, or use from_trees."
    limits.require(rows.count * len(coalitions), limits.PREDICTIONS, "predictions", instead)
    step = max(whole_number("batch_size", batch_size, 1) // rows.count, 1)
    batches = [coalitions[start : start + step] for start in coalitions[::step]]
    if output is not None:
        output = whole_number("output", output, 0)
    work = partial(predicted, function, rows, owners, output)
    values: list[Form] = []
    kept, names, outputs = [], [], 1
    kept_rows = max(limits.Shown.PREDICTIONS_KEPT // len(coalitions), limits.Shown.PREDICTIONS)
    results = progress.mapped(work, batches, executor, "predicting")
    for batch, (predictions, name, width) in zip(batches, results, strict=True):
        if link is not None:
            require_probabilities(predictions)
        outputs = width
        values += _means(predictions, rows.weights, roster, batch, floats)
        kept.append(predictions[:, :kept_rows].copy())
        names.append(name)
    game = LogitGame(roster, values) if link else ModelGame(roster, values, rows, owners, joined(kept), floats)
    game.notes = (*given.notes, *game.notes, *output_notes(names, output))
    game.setup = Setup(
        model=predict,
        is_trees=False,
        x=x,
        background=given.rows,
        count=count,
        weights=given.weights,
        output=output,
        outputs=outputs,
        columns=rows.columns,
        groups=groups_of(rows.columns, roster, owners),
        link=link,
        sample=sample,
        seed=seed,
        floats=floats,
        batch_size=batch_size,
    )
    return game


def _means(predictions: Array, weights: RowWeights | None, roster: Roster, batch: range, floats: Floats) -> list[Form]:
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

    def __init__(self, roster: Roster, means: Sequence[Form]) -> None:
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


def _logit(probability: Fraction) -> Form:
    """Small odds are split into primes, so that their logarithms cancel. Those of floats would take too long."""
    odds = probability / (1 - probability)
    if probability.denominator <= limits.Effort.FACTORED:
        return logarithm(Form.of(odds))
    return Form({sympy.log(sympy.Rational(odds.numerator, odds.denominator), evaluate=False): 1})
