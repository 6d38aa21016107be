"""The named ways in which a backend's output may be meant."""

from collections.abc import Iterable

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import one_or_many

CONVENTIONS = {
    "top-order": "only the coalitions of the full order are reported",
    "normalised": "the backend saw the game less F(∅), or less its file's normalization_value",
    "ignore-empty": "the value of ∅ is not to be compared",
    "by-label": "keys hold the game's labels, not positions",
    "full-matrix": "a matrix holds whole pair values off the diagonal, not halves",
    "class-first": "an array's class axis comes before the players, as in XGBoost and LightGBM",
    "class-last": "an array's class axis comes last, as in shap",
}

EMPTY_SET = {
    "SV": ("baseline", "SII"),
    "BV": ("baseline", "zero", "BII", "FBII"),
    "SII": ("baseline", "zero", "SII"),
    "BII": ("baseline", "zero", "BII"),
    "CHII": ("baseline", "zero"),
    "Co-Moebius": ("baseline", "Co-Moebius"),
}
"""Where libraries differ on I(∅): F(∅), 0, or another index's value. shapiq relabels indices of order 1 as SV or BV."""


def checked(conventions: str | Iterable[str]) -> frozenset[str]:
    names = one_or_many(conventions)
    keys = frozenset(str(name).lower().replace("_", "-").replace("normalized", "normalised") for name in names)
    if unknown := sorted(keys - CONVENTIONS.keys()):
        raise InputError(f"The convention {brief(unknown[0])} is not one of {', '.join(CONVENTIONS)}.")
    return keys
