"""The terms on which a backend's output is judged: the index, the precision and the named conventions."""

from collections.abc import Iterable
from dataclasses import dataclass

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import one_or_many, whole_number
from symbolic_st.indices.catalogue import NAMED, find
from symbolic_st.indices.index import Index
from symbolic_st.oracle.judging.allowance import Precision, precision_of

CONVENTIONS = {
    "top-order": "only the coalitions of the full order are reported",
    "normalised": "the backend subtracted F(∅), or its game file's normalization_value, from every value",
    "ignore-empty": "the value of ∅ is not to be compared",
    "by-label": "keys hold the game's labels, not positions",
    "by-position": "whole numbers are positions, and the names on an array's axis are not to be read",
    "by-column": "each column of a group holds the value of the whole group, as in captum",
    "by-group": "a game with groups has one value for each group",
    "full-matrix": "a matrix holds whole pair values off the diagonal, not halves",
    "bias-border": "a matrix has one constant in its last row and column, and 0 where they meet, as in CatBoost",
    "class-first": "an array's class axis comes before the players, as in XGBoost and LightGBM",
    "class-last": "an array's class axis comes last, as in shap",
    "class-list": "the result is a list with one array for each class, as in older shap",
}


@dataclass(frozen=True)
class Terms:
    """What a backend's output is taken to be."""

    index: Index
    precision: Precision
    conventions: frozenset[str]
    output: int | None = None

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        """A known index travels by name: it is told by its identity, which a copy would not have."""
        index = self.index.name if self.index in NAMED else self.index
        return _unpickled, (index, self.precision, self.conventions, self.output)


def _unpickled(index: str | Index, precision: Precision, conventions: frozenset[str], output: int | None) -> Terms:
    return Terms(find(index), precision, conventions, output)


def terms_of(
    index: str | Index,
    precision: object,
    tolerance: object,
    conventions: str | Iterable[str],
    output: int | None = None,
) -> Terms:
    chosen = None if output is None else whole_number("output", output, 0)
    return Terms(find(index), precision_of(precision, tolerance), _checked_conventions(conventions), chosen)


def _checked_conventions(conventions: str | Iterable[str]) -> frozenset[str]:
    names = one_or_many(conventions)
    keys = frozenset(str(name).lower().replace("_", "-").replace("normalized", "normalised") for name in names)
    if unknown := sorted(keys - CONVENTIONS.keys()):
        raise InputError(f"The convention {brief(unknown[0])} is not one of {', '.join(CONVENTIONS)}.")
    for first, second in ("by-label", "by-position"), ("by-column", "by-group"):
        if {first, second} <= keys:
            raise InputError(f"The conventions {first} and {second} exclude each other. State one.")
    return keys
