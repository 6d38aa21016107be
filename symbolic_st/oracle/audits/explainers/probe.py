"""One question to an explainer: a model, a row and a background."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from symbolic_st import limits
from symbolic_st.exact.layers import Array
from symbolic_st.games.game import Game
from symbolic_st.games.models.trees.building import from_trees
from symbolic_st.oracle.audits.explainers.recipes import Recipe
from symbolic_st.oracle.audits.probe import Probe
from symbolic_st.oracle.judging.terms import Terms
from symbolic_st.shrinking import without_a_run


@dataclass(frozen=True, eq=False)
class ModelProbe(Probe):
    """The explainer gets a model and arrays of its own, so nothing that it does to them can change the exact game."""

    fault: str
    recipe: Recipe
    rows: Array
    targets: Array
    x: Array
    background: Array | None
    order: int = 1

    @property
    def n(self) -> int:
        return len(self.x)

    @property
    def group(self) -> str:
        return self.fault

    def terms(self, stated: Terms) -> Terms:
        return replace(stated, precision=self.recipe.precision(stated.precision))

    def model(self) -> Any:
        return self.recipe.fit(self.rows.copy(), self.targets.copy())

    @cached_property
    def game(self) -> Game:
        return from_trees(self.model(), self.x, self.background)

    def __getstate__(self) -> dict[str, Any]:
        """The game is not sent to the explainer's process."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def ask(self, backend: Callable[..., Any]) -> Any:
        background = None if self.background is None else self.background.copy()
        return backend(self.model(), self.x.copy(), background, self.order)

    def at_order(self, order: int) -> ModelProbe:
        """With as many constant features added as the order calls for."""
        added = max(order - self.n, 0)
        return replace(self._with_columns(lambda a: np.pad(a, [(0, 0)] * (a.ndim - 1) + [(0, added)])), order=order)

    def smaller(self) -> Iterator[Probe]:
        if self.recipe.options.get("n_estimators", 1) > 1:
            yield replace(self, recipe=self.recipe.but(n_estimators=1))
        if self.background is not None and len(self.background) > 1:
            yield from (replace(self, background=row[None]) for row in self.background)
        for kept in _fewer_positions(self.n):
            if len(kept) >= self.order:
                yield self._with_features(kept)
        if self.order > 1:
            yield replace(self, order=self.order - 1)
        if len(self.rows) >= limits.Effort.FEWEST_TRAINING_ROWS:
            for kept in _fewer_positions(len(self.rows)):
                yield replace(self, rows=self.rows[kept], targets=self.targets[kept])

    def source(self) -> list[str]:
        return [
            f"from {self.recipe.module} import {self.recipe.name}",
            f"model = {self.recipe}",
            f"model.fit({_literal(self.rows)}, {_literal(self.targets)})",
            f"x, background = {_literal(self.x)}, {_literal(self.background)}",
            "game = sst.games.from_trees(model, x, background)",
            f"result = backend(model, x, background, {self.order})",
        ]

    def describe(self) -> str:
        at = f" at x = {self.x.tolist()}" if self.n <= 4 else ""
        return f"{self.recipe.name} fitted on {len(self.rows)} rows{at} ({self.fault})"

    def _with_features(self, kept: list[int]) -> ModelProbe:
        return self._with_columns(lambda array: array.take(kept, axis=-1))

    def _with_columns(self, change: Callable[[Array], Array]) -> ModelProbe:
        background = None if self.background is None else change(self.background)
        return replace(self, rows=change(self.rows), x=change(self.x), background=background)


def _fewer_positions(count: int) -> Iterator[list[int]]:
    return without_a_run(list(range(count)), most_runs=12)


def _literal(array: Array | None) -> str:
    return "None" if array is None else f"np.array({array.tolist()})".replace("nan", "np.nan")
