"""The probes on a user's own fitted model: some of its rows, and each special value in each column."""

from __future__ import annotations

import math
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief, placed
from symbolic_st.games.data import as_numbers
from symbolic_st.models.inputs import read_rows
from symbolic_st.models.trees.building import output_count
from symbolic_st.oracle.audits.explainers.probe import ExplainerProbe
from symbolic_st.oracle.audits.probe import Probe

FAULTS = ("ordinary", "missing", "at-background")
_ROWS = 8
"""So many are taken from the table, evenly spaced. Each is explained against the others."""


@dataclass(frozen=True, eq=False)
class OwnProbe(ExplainerProbe):
    fault: str
    name: str
    fitted: Any
    table: Any
    """The rows that were taken."""
    numbers: tuple[int, ...]
    """Their positions in the user's table."""
    row: int
    background: tuple[int, ...] | None
    missing: int | None = None
    """The column in which x is NaN."""
    at_background: int | None = None
    """The column in which the background has x's value."""

    @property
    def n(self) -> int:
        return int(self.table.shape[1])

    @property
    def library(self) -> str:
        modules = [kind.__module__.partition(".")[0] for kind in type(self.fitted).__mro__]
        return "xgboost" if "xgboost" in modules else modules[0]

    @property
    def group(self) -> str:
        return self.name

    def model(self) -> Any:
        model = deepcopy(self.fitted)
        if "best_iteration" in vars(self.fitted):  # A copy of LightGBM's Booster forgets it, and would use all trees.
            model.best_iteration = self.fitted.best_iteration
        return model

    def inputs(self) -> tuple[Any, Any]:
        x = _cells(self.table)[[self.row]].copy()
        background = None if self.background is None else _cells(self.table)[list(self.background)].copy()
        if self.missing is not None:
            _cells(x)[:, self.missing] = np.nan
        if self.at_background is not None:
            _cells(background)[:, self.at_background] = _cells(x)[0, self.at_background]
        return x if _is_frame(x) else x[0], background

    def smaller(self) -> Iterator[Probe]:
        if self.background is not None and len(self.background) > 1:
            for probe in (replace(self, background=(row,)) for row in self.background):
                # If the game barely moves, the test would be inconclusive for a mended explainer.
                if not math.isclose(probe.game[probe.game.players], probe.game[()], rel_tol=1e-3):
                    yield probe
        if self.order > 1:
            yield replace(self, order=self.order - 1)

    def setting(self) -> list[str]:
        is_frame = _is_frame(self.table)
        table, cells = ("X.iloc", ".iloc") if is_frame else ("np.asarray(X)", "")

        def taken(rows: tuple[int, ...] | None) -> str:
            return "None" if rows is None else f"{table}[{[self.numbers[row] for row in rows]}].copy()"

        lines = [
            f"# `model` and `X` are the pair that was given as {self.name}.",
            f"x, background = {taken((self.row,))}, {taken(self.background)}",
        ]
        if self.missing is not None:
            lines.append(f"x{cells}[:, {self.missing}] = float('nan')")
        if self.at_background is not None:
            lines.append(f"background{cells}[:, {self.at_background}] = x{cells}[0, {self.at_background}]")
        return lines if is_frame else [*lines, "x = x[0]"]

    def describe(self) -> str:
        return f"your {type(self.fitted).__name__} at row {self.numbers[self.row]}{self.label}"


def own_probes(name: str, model: Any, table: Any, path_dependent: bool) -> list[OwnProbe]:
    """All of order 1. The row and the class move on with the column."""
    with placed(name):
        outputs = output_count(model)
        if outputs is None:
            raise InputError(f"{brief(model)} is not a tree model that from_trees reads. check_model takes any model.")
        table = _checked_table(table)
        numbers = tuple(np.unique(np.linspace(0, len(table) - 1, _ROWS).astype(int)).tolist())
        taken = _cells(table)[list(numbers)]

        def probe(fault: str, row: int, output: int, **special: Any) -> OwnProbe:
            row %= len(numbers)
            others = None if path_dependent else tuple(other for other in range(len(numbers)) if other != row)
            judged = output % outputs if outputs > 1 else None
            found = OwnProbe(fault, name, model, taken, numbers, row, others, output=judged, outputs=outputs, **special)
            return replace(found, traits=frozenset([fault] if special else []))

        probes = [probe("ordinary", row, output) for row in range(len(numbers)) for output in range(outputs)]
        for plain in probes[::outputs]:
            _ = plain.game  # Rows that do not suit the model are refused here, and not held against the explainer.
    for column in range(table.shape[1]):
        if _holds_nan(table, column):
            probes.append(probe("missing", column, column, missing=column))
        if not path_dependent:
            probes.append(probe("at-background", column, column, at_background=column))
    return probes


def _checked_table(given: Any) -> Any:
    table = read_rows("X", given)
    if table.column_labels is not None and not table.is_pandas:
        raise InputError("X must be a 2-d array or a frame of pandas.")
    if len(table) < 2:
        raise InputError("X needs at least 2 rows: one to explain, and one to explain it against.")
    return as_numbers(table.cells) if table.container == "list" else table.source


def _is_frame(table: Any) -> bool:
    return not isinstance(table, np.ndarray)


def _holds_nan(table: Any, column: int) -> bool:
    kind = table.dtypes.iloc[column] if _is_frame(table) else table.dtype
    return bool(kind.kind == "f" or kind.name == "category")


def _cells(table: Any) -> Any:
    return table.iloc if _is_frame(table) else table
