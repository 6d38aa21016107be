"""What all probes of an explainer share: one class of a model, at a row, against a background."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from importlib import import_module
from typing import Any

from symbolic_st.errors import InputError, counted
from symbolic_st.formats.results import Reported
from symbolic_st.games.game import Game
from symbolic_st.models.trees.building import from_trees
from symbolic_st.oracle.audits.probe import Probe
from symbolic_st.oracle.judging.allowance import Precision
from symbolic_st.oracle.judging.terms import Terms
from symbolic_st.oracle.reading import read_rows
from symbolic_st.oracle.reading.rows import OutputRow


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

    def terms(self, stated: Terms) -> Terms:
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

    def read(self, answer: Reported, terms: Terms) -> list[OutputRow]:
        if self.outputs == 1:
            return super().read(answer, terms)
        (row,) = read_rows(answer, [self.game.roster], self.order, terms.conventions, self.output, self.outputs)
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
