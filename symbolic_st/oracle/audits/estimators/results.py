"""What the audit of an estimator found. These are plain data; `explain` renders them."""

import os
from dataclasses import dataclass
from typing import Literal

from symbolic_st.display import Displayable

EstimatorVerdict = Literal["consistent", "wrong", "inconclusive"]


@dataclass(frozen=True)
class BudgetRow:
    """The runs on one game at one budget. Errors are fractions of the range of the game's values."""

    game: str
    order: int
    budget: int
    seeds: int
    error: float
    """The root mean square, over the seeds and the coalitions."""
    bias: float
    """The largest size of a coalition's mean error. Chance alone makes it more than 0."""
    most_calls: int
    """The most values of the game that one run asked for."""


@dataclass(frozen=True, repr=False)
class EstimatorAudit(Displayable):
    """What `audit_estimator` found. As a truth value, it is true only if the verdict is `consistent`."""

    verdict: EstimatorVerdict
    index: str
    reasons: tuple[str, ...]
    """Each error that stays, or why the audit is inconclusive."""
    bias_bound: float | None
    """If it is consistent: at the largest budget, no value's bias is above this fraction of the game's range."""
    false_alarm_rate: float
    """The level of the tests, and of `bias_bound`. docs/estimators.md has the rates that were measured."""
    rows: tuple[BudgetRow, ...]
    not_compared: tuple[str, ...]

    @property
    def kept_budget(self) -> bool:
        """Whether no run asked for more values of the game than its budget allowed."""
        return all(row.most_calls <= row.budget for row in self.rows)

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Write the error against the budget as an SVG file. A notebook shows it too."""
        self._save_figure(path)

    def __bool__(self) -> bool:
        return self.verdict == "consistent"

    def __repr__(self) -> str:
        return str(self)
