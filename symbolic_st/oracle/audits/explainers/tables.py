"""How a probe's numbers reach a model: as arrays or as frames, with some columns taken as categories."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from symbolic_st.exact.layers import Array

CATEGORIES = ["red", "green", "blue", "grey"]
"""Not in alphabetical sequence, so that codes that are made afresh differ from the frame's."""


@dataclass(frozen=True)
class Columns:
    """A categorical column holds codes. In a frame they stand for `CATEGORIES`."""

    categorical: tuple[int, ...] = ()
    in_a_frame: bool = False

    def keeping(self, kept: list[int]) -> "Columns":
        return replace(self, categorical=tuple(kept.index(old) for old in self.categorical if old in kept))

    def table(self, array: Array | None) -> Any:
        """A copy. In a frame, a single row is a frame too, so that each column keeps its type."""
        if array is None or not self.in_a_frame:
            return None if array is None else array.copy()
        pandas = import_module("pandas")
        frame = pandas.DataFrame(array.reshape(-1, array.shape[-1]).copy()).add_prefix("x")
        for name in frame.columns[list(self.categorical)]:
            frame[name] = pandas.Categorical.from_codes(frame[name].fillna(-1).astype(int), CATEGORIES)
        return frame

    def definitions(self) -> list[str]:
        """The lines that `source` relies on."""
        if not self.in_a_frame:
            return []
        names = (f"frame['x{column}']" for column in self.categorical)
        categories = [
            f"    {name} = pd.Categorical.from_codes({name}.fillna(-1).astype(int), {CATEGORIES})" for name in names
        ]
        frame = "    frame = pd.DataFrame(np.atleast_2d(rows)).add_prefix('x')"
        return ["import pandas as pd", "def table(rows):", frame, *categories, "    return frame"]

    def source(self, array: Array | None, copies: int = 1) -> str:
        """An expression for `table`."""
        if array is None:
            return "None"
        return f"table({literal(array, copies)})" if self.in_a_frame else literal(array, copies)


def literal(array: Array, copies: int = 1) -> str:
    text = f"np.array({array.tolist()})".replace("nan", "np.nan")
    return text if copies == 1 else f"{text}.repeat({copies}, axis=0)"
