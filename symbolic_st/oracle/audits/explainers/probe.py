"""A probe whose model is fitted from a recipe, so that it can be shrunk and printed."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from importlib import import_module
from typing import Any, Literal

import numpy as np

from symbolic_st.errors import InputError, counted
from symbolic_st.exact.layers import Array
from symbolic_st.formats.results import Reported
from symbolic_st.games.game import Game
from symbolic_st.models.model_game import from_model
from symbolic_st.models.trees.building import from_trees
from symbolic_st.oracle.audits.explainers.recipes import Columns, Recipe, literal
from symbolic_st.oracle.audits.probe import Probe
from symbolic_st.oracle.options import CheckOptions, Precision
from symbolic_st.oracle.reading.names import OutputRow
from symbolic_st.oracle.reading.results import read_result
from symbolic_st.shrinking import without_a_run

_FEWEST_TRAINING_ROWS = 5  # Below this a probe's training data is shrunk no further.


@dataclass(frozen=True, eq=False, kw_only=True)
class ExplainerProbe(Probe):
    """The explainer gets a model and rows of its own, so nothing that it does to them can change the exact game."""

    order: int = 1
    traits: frozenset[str] = frozenset()
    output: int | None = None
    """The class that is judged."""
    outputs: int = 1
    """How many the model has: 1 for a single margin."""

    @property
    @abstractmethod
    def n(self) -> int: ...

    @property
    @abstractmethod
    def library(self) -> str:
        """The module that the model comes from."""

    @abstractmethod
    def model(self) -> Any: ...

    @abstractmethod
    def inputs(self) -> tuple[Any, Any]:
        """x and the background."""

    @abstractmethod
    def setting(self) -> list[str]:
        """Lines of Python that set `model`, `x` and `background`."""

    @property
    def label(self) -> str:
        """The end of a probe's description: the class that is judged, and the fault."""
        judged = "" if self.output is None else f", class {self.output}"
        return f"{judged} ({self.fault})"

    def at_order(self, order: int) -> ExplainerProbe:
        return replace(self, order=order)

    def options(self, stated: CheckOptions) -> CheckOptions:
        return replace(stated, precision=precision_on(self.library, stated.precision), output=self.output)

    @cached_property
    def game(self) -> Game:
        with on_one_thread():
            return from_trees(self.model(), *self.inputs(), output=self.output)

    def __getstate__(self) -> dict[str, Any]:
        """The game is not sent to the explainer's process."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def ask(self, backend: Callable[..., Any]) -> Any:
        return backend(self.model(), *self.inputs(), self.order)

    def read(
        self, answer: Reported, output: int | None, order: int, conventions: frozenset[str]
    ) -> Sequence[OutputRow]:
        if self.outputs == 1:
            return super().read(answer, output, order, conventions)
        (row,) = read_result(answer, [self.game.roster], order, conventions, self.output, self.outputs)
        if row.outputs != self.outputs:
            raise InputError(
                f"It holds {counted(row.outputs, 'output')}, and the model has {self.outputs}. Return the values of "
                "every class: an array with an axis for them, or a list with a result for each."
            )
        return [row]

    def game_source(self) -> str:
        chosen = "" if self.output is None else f", output={self.output}"
        return f"sst.games.from_trees(model, x, background{chosen})"

    def source(self) -> list[str]:
        call = f"result = backend(model, x, background, {self.order})"
        return [*self.setting(), f"game = {self.game_source()}", call]


def precision_on(library: str, stated: Precision) -> Precision:
    """An explainer that only calls `predict` cannot be more precise than the model. XGBoost predicts in float32."""
    single = Precision("float32")
    if library == "xgboost" and stated != Precision("exact") and stated.usual(1, 1) < single.usual(1, 1):
        return single
    return stated


def on_one_thread() -> AbstractContextManager[Any]:
    """Histogram boosting has no option for this, and a process that has started OpenMP's threads cannot fork safely."""
    limit: AbstractContextManager[Any] = _thread_pools().limit(limits=1, user_api="openmp")
    return limit


@cache
def _thread_pools() -> Any:
    import_module("sklearn")  # It loads OpenMP, and depends on threadpoolctl.
    return import_module("threadpoolctl").ThreadpoolController()


@dataclass(frozen=True, eq=False)
class ModelProbe(ExplainerProbe):
    fault: str
    recipe: Recipe
    rows: Array
    targets: Array
    x: Array
    background: Array | None
    columns: Columns = field(default_factory=Columns)
    copies: int = 1
    """How often the model sees each row in training."""
    is_ordinary: bool = False
    scale: Literal["margin", "prediction", "sum"] = "margin"
    """Which of the model's outputs is taken to be explained, where it has more than one."""

    @property
    def n(self) -> int:
        return len(self.x)

    @property
    def library(self) -> str:
        return self.recipe.module

    @property
    def group(self) -> str:
        return self.subject if self.is_ordinary else self.fault

    @property
    def subject(self) -> str:
        return f"{self.recipe.name}, {self.outputs} outputs" if self.is_ordinary else self.fault.partition("/")[0]

    @cached_property
    def game(self) -> Game:
        with on_one_thread():
            if self.scale == "prediction":
                return from_model(self.model().predict, *self.inputs())
            game = from_trees(self.model(), *self.inputs(), output=self.output)
        return game * self.recipe.options["n_estimators"] if self.scale == "sum" else game

    def game_source(self) -> str:
        if self.scale == "prediction":
            return "sst.games.from_model(model.predict, x, background)"
        return super().game_source() + (" * model.n_estimators" if self.scale == "sum" else "")

    def readings(self) -> list[Probe]:
        """Under a link, `predict` may be explained in place of the margin. For a forest, LightGBM's is a sum."""
        if "link" in self.traits and self.background is not None:
            return [replace(self, scale=scale) for scale in ("margin", "prediction")]
        if self.recipe.options.get("boosting_type") == "rf":
            return [replace(self, scale=scale) for scale in ("margin", "sum")]
        return [self]

    def model(self) -> Any:
        rows, targets = (array.repeat(self.copies, axis=0) for array in (self.rows, self.targets))
        with on_one_thread():
            return self.recipe.on(self.columns, self.n).fit(self.columns.table(rows), targets)

    def inputs(self) -> tuple[Any, Any]:
        return self.columns.table(self.x), self.columns.table(self.background)

    def at_order(self, order: int) -> ModelProbe:
        """With as many constant features added as the order calls for."""
        added = max(order - self.n, 0)
        return replace(self._with_columns(lambda a: np.pad(a, [(0, 0)] * (a.ndim - 1) + [(0, added)])), order=order)

    def smaller(self) -> Iterator[Probe]:
        for rounds in ("n_estimators", "max_iter"):
            if self.recipe.options.get(rounds, 1) > 1:
                yield replace(self, recipe=self.recipe.but(**{rounds: 1}))
        if self.background is not None and len(self.background) > 1:
            yield from (replace(self, background=row[None]) for row in self.background)
        for kept in _fewer_positions(self.n):
            if len(kept) >= self.order:
                yield self._with_features(kept)
        if self.order > 1:
            yield replace(self, order=self.order - 1)
        if len(self.rows) >= _FEWEST_TRAINING_ROWS:
            for kept in _fewer_positions(len(self.rows)):
                keeps_the_classes = self.output is None or set(self.targets[kept]) == set(self.targets)
                if keeps_the_classes:
                    yield replace(self, rows=self.rows[kept], targets=self.targets[kept])

    def setting(self) -> list[str]:
        recipe, table = self.recipe.on(self.columns, self.n), self.columns.source
        return [
            *self.columns.definitions(),
            *recipe.source(table(self.rows, self.copies), literal(self.targets, self.copies)),
            f"x, background = {table(self.x)}, {table(self.background)}",
        ]

    def describe(self) -> str:
        at = f" at x = {self.x.tolist()}" if self.n <= 4 else ""
        return f"{self.recipe.name} fitted on {len(self.rows) * self.copies} rows{at}{self.label}"

    def _with_features(self, kept: list[int]) -> ModelProbe:
        fewer = self._with_columns(lambda array: array.take(kept, axis=-1))
        return replace(fewer, columns=self.columns.keeping(kept))

    def _with_columns(self, change: Callable[[Array], Array]) -> ModelProbe:
        background = None if self.background is None else change(self.background)
        return replace(self, rows=change(self.rows), x=change(self.x), background=background)


def _fewer_positions(count: int) -> Iterator[list[int]]:
    return without_a_run(list(range(count)), most_runs=12)
