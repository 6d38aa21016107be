"""What the oracle found. These are plain data; `explain` renders them."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from symbolic_st.display import Displayable
from symbolic_st.exact.convert import Value
from symbolic_st.games.coalitions import Player

OracleVerdict = Literal["exact", "rounding", "inconclusive", "wrong"]
VERDICTS: tuple[OracleVerdict, ...] = ("exact", "rounding", "inconclusive", "wrong")
PASSING: tuple[OracleVerdict, ...] = ("exact", "rounding")


def worst_of(verdicts: Iterable[OracleVerdict]) -> OracleVerdict:
    """If there is none, nothing has been shown."""
    return max(verdicts, key=VERDICTS.index, default="inconclusive")


@dataclass(frozen=True)
class Entry:
    """One number of the backend's beside the exact one. `got` and `error` are None if it is not a finite number."""

    row: int
    coalition: tuple[Player, ...]
    got: Value | None
    exact: Value
    error: Value | None
    allowance: Value
    passes: bool
    remark: str = ""
    output: int | None = None
    """The class, if `check_model` judged a model that has several."""


@dataclass(frozen=True)
class Diagnosis:
    """An explanation of a wrong result. It is given only if the result passes once that fault is accounted for."""

    kind: Literal[
        "precision", "index", "order", "sign", "factor", "permutation", "baseline", "one-order", "zeros", "game", "sum"
    ]
    text: str


@dataclass(frozen=True)
class Judgement(Displayable):
    """What `check` found. As a truth value, it is true only if the verdict is `exact` or `rounding`."""

    verdict: OracleVerdict
    index: str
    order: int
    precision: str
    compared: int
    failed: int
    worst: tuple[Entry, ...]
    """The entries whose errors are largest in proportion to their allowances."""
    problems: tuple[str, ...] = ()
    """What is wrong other than a value: an empty result, a key outside the game."""
    diagnoses: tuple[Diagnosis, ...] = ()
    not_compared: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """How the result was read."""
    all_zero: bool = False
    """Whether the exact values of the non-empty coalitions are all 0, so that passing shows little."""
    untested: int = 0
    """How many values are not 0, but smaller than their own allowance. `compared` does not count them."""
    tolerance_needed: float = 0
    """The power of ten that, as `tolerance`, lets the errors pass which are neither allowed nor wrong."""
    has_unusual_errors: bool = False
    """Whether an inconclusive row has an error that is more than rounding usually gives."""

    def __bool__(self) -> bool:
        return self.verdict in PASSING

    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True, repr=False, kw_only=True)
class ModelJudgement(Judgement):
    """What `check_model` found. `worst` holds one entry for each of the worst rows. Rows count from 0."""

    rows: int
    outputs: tuple[int, ...]
    """The classes that were judged. It is empty if the model has one output."""
    failed_rows: tuple[int, ...]
    """The rows that are wrong in any class."""
    inconclusive_rows: tuple[int, ...]
    """The other rows that did not pass."""


@dataclass(frozen=True)
class Finding:
    """The smallest case that was found for one kind of failure."""

    kind: Literal["wrong values", "crash", "hang"]
    fault: str
    """The kind of fault that the first failing probe was built to find."""
    case: str
    n: int
    order: int
    detail: str
    """The backend's error, if it gave no values."""
    judgement: Judgement | None
    test: str
    """The source of a pytest test that fails on this case."""


@dataclass(frozen=True)
class WeightRow:
    """One weight of the index: the value of a coalition of s players, on the unanimity game of r who include them."""

    s: int
    r: int
    got: Value | None
    exact: Value
    passes: bool


@dataclass(frozen=True)
class Audit(Displayable):
    """What an audit found. As a truth value, it is true only if the verdict is `exact` or `rounding`."""

    verdict: OracleVerdict
    index: str
    precision: str
    outcomes: tuple[tuple[str, OracleVerdict], ...]
    """For each probe, the kind of fault that it is built to find, and its verdict."""
    findings: tuple[Finding, ...]
    not_run: int = 0
    """Probes that were left out after a hang."""
    not_compared: tuple[str, ...] = ()
    weights: tuple[WeightRow, ...] = ()
    notes: tuple[str, ...] = ()
    """If the verdict is `inconclusive`: what stood in the way on the probes."""

    def __bool__(self) -> bool:
        return self.verdict in PASSING

    def __repr__(self) -> str:
        return str(self)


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
