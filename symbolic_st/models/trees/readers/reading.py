"""What a reader hands over, and the checks that all readers make."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import numpy as np

from symbolic_st.errors import InputError
from symbolic_st.exact.convert import whole_number
from symbolic_st.exact.layers import Array
from symbolic_st.models.inputs import Inputs, require_names
from symbolic_st.models.trees.encoding import Vocabulary
from symbolic_st.models.trees.ensemble import Ensemble

TREES_AT_ONCE = 25  # Of XGBoost and LightGBM, in one call that checks their routing.


class Margin(Enum):
    TARGET = auto()
    CLASS_1 = auto()
    UNKNOWN = auto()


_OF_CLASS_1 = {
    *("binary", "cross_entropy", "cross_entropy_lambda"),  # LightGBM
    *("binary:logistic", "binary:logitraw", "binary:hinge", "reg:logistic"),  # XGBoost
    *("Logloss", "CrossEntropy"),  # CatBoost
}
_OF_A_TARGET = {
    *("regression", "regression_l1", "huber", "fair", "quantile", "mape", "poisson", "gamma", "tweedie"),  # LightGBM
    *("lambdarank", "rank_xendcg"),
    *("reg:squarederror", "reg:linear", "reg:squaredlogerror", "reg:pseudohubererror", "reg:absoluteerror"),  # XGBoost
    *("reg:quantileerror", "reg:expectileerror", "reg:gamma", "reg:tweedie", "count:poisson"),
    *("survival:cox", "survival:aft", "rank:ndcg", "rank:map", "rank:pairwise"),
    *("RMSE", "MAE", "MAPE", "Quantile", "Expectile", "Huber", "Lq", "LogCosh", "Poisson", "Tweedie"),  # CatBoost
}


def margin_of(objective: str, *, is_wrapped: bool, is_classifier: bool) -> Margin:
    """`objective` is the name that the booster stores: never an alias, and "custom" for a function.

    A scikit-learn wrapper says what a function was for. A bare booster does not.
    """
    if is_classifier or objective in _OF_CLASS_1:
        return Margin.CLASS_1
    if objective in _OF_A_TARGET or (is_wrapped and objective == "custom"):
        return Margin.TARGET
    return Margin.UNKNOWN


@dataclass(frozen=True)
class Reading:
    """Our copy of a model, and two ways to ask the model itself. Neither of those may route rows by the copy."""

    ensemble: Ensemble
    leaves: Callable[[Array, Any], Array]
    """From a tree's number for each row, and the rows, to the nodes at which they end. The numbers ascend."""
    outputs: Callable[[Any], Array]
    vocabulary: Vocabulary = field(default_factory=dict)
    sums_in: type[np.floating] = np.float64
    largest: float = math.inf
    """`leaves` takes no value larger than this in size, and is asked about this one instead."""
    require_readable: Callable[[Inputs], None] = lambda _: None
    """Refuses rows whose cells the model would not read as we do."""
    together: int = 1
    """How many neighbouring trees `leaves` takes in one call."""


@contextmanager
def asking(failure: str) -> Iterator[None]:
    """Around calls to a library. Its errors share no type, and each of them means that we must refuse."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="X (does not have valid|has) feature names")
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:
            cause = str(error).strip().partition("\n")[0][:300]
            raise InputError(f"{failure}. {type(error).__name__}: {cause}") from error


def chosen_output(output: object, count: int, margin: Margin = Margin.TARGET) -> int:
    """The position among the model's outputs. A binary model has one margin, and it is that of class 1."""
    if output is None:
        if count > 1:
            raise InputError(f"The model has {count} outputs. Choose one with output=, from 0 to {count - 1}.")
        return 0
    if margin is Margin.UNKNOWN and count == 1:
        raise InputError(
            f"output={whole_number('output', output, 0)}: this model has one margin, and its objective does not say "
            "whether that is of a target or of class 1. Leave output out."
        )
    if margin is Margin.CLASS_1 and count == 1:
        if whole_number("output", output, 0, 1) == 0:
            raise InputError("output=0: this model has one margin, that of class 1. Give output=1, or leave it out.")
        return 0
    return whole_number("output", output, 0, count - 1)


def column(outputs: Any, position: int) -> Array:
    return np.reshape(outputs, (len(outputs), -1))[:, position]


def cells(outputs: Any, columns: Array) -> Array:
    """One cell of each row."""
    return np.reshape(outputs, (len(outputs), -1))[np.arange(len(columns)), columns]


def require_columns(inputs: Inputs, count: int, names: Sequence[Any] | None) -> None:
    if inputs.width != count:
        raise InputError(f"x has {inputs.width} columns, but the model has {count} features.")
    if inputs.names is not None and names is not None:
        require_names(inputs.names, names)
