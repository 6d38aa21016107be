"""The options of a check: the index, the named conventions, and the precision with the thresholds that it sets."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import form_at, one_or_many, whole_number
from symbolic_st.exact.form import Scalar
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import NAMED, find

# The two thresholds on an error: up to the one it passes, and past the other it is wrong.
#
# Right and wrong code overlap between them. docs/maintainers.md has the measurements behind the factors.


_USUAL_UNITS = 128
_FORMATS = {"float64": (52, 1074), "float32": (23, 149)}  # The bits of precision, and of the smallest number.


class Thresholds(NamedTuple):
    allowance: Scalar
    """An error up to this passes."""
    usual: Scalar
    """Plain floating-point code stays within this. It is more than the allowance if F is nearly all offset."""
    limit: Scalar
    """An error past this is wrong."""


@dataclass(frozen=True)
class Precision:
    """That in which a backend computes, and the user's own threshold if they have stated one."""

    name: str
    tolerance: Scalar | None = None

    def usual(self, n: int, scale: Scalar) -> Scalar:
        """`scale` is max |F| times the total size of the weights."""
        if self.tolerance is not None or self.name == "exact":
            return (self.tolerance or 0) * scale + self._underflow(scale)
        # A plain sum over all coalitions loses more as they grow in number. Past a table's reach, nobody forms one.
        growth = 2 ** (3 * (n - 10) // 4) if self.name == "float64" and 10 < n <= limits.ARRAY_PLAYERS else 1
        return _USUAL_UNITS * growth * self.eps * scale + self._underflow(scale)

    def thresholds(
        self, n: int, magnitude: Scalar, weight: Scalar, spread: Callable[[Scalar], Scalar | None], link: Scalar = 0
    ) -> Thresholds:
        """For a value whose weights have this total size.

        `spread(enough)` is a lower bound on max F - min F, which may stop at `enough`. It is None for a constant game.
        `link` is how far a link can move F for each unit of relative error in what it is applied to.
        """
        scale = magnitude * weight
        allowance = limit = usual = self.usual(n, scale)
        if scale and link:  # This comes from the format alone: a stated tolerance is not magnified.
            limit += Precision(self.name).usual(n, weight * link)
        if scale and self.tolerance is None and self.name != "exact":
            share = small_share(weight)
            if (explained := spread(usual / share)) is not None:
                allowance = min(usual, max(self.eps * scale + self._underflow(scale), share * explained))
            limit = max(limit, round(2 ** (_FORMATS[self.name][0] / 3)) * self.eps * scale)  # That is eps^(2/3).
        return Thresholds(allowance, usual, limit)

    @property
    def eps(self) -> Fraction:
        return Fraction(1, 2 ** _FORMATS[self.name][0])

    def _underflow(self, scale: Scalar) -> Scalar:
        return Fraction(_USUAL_UNITS, 2 ** _FORMATS[self.name][1]) if self.name in _FORMATS and scale else 0

    def __str__(self) -> str:
        return self.name if self.tolerance is None else f"tolerance {float(self.tolerance):.3g}"


def small_share(weight: Scalar) -> Fraction:
    """Of max F - min F. An error up to this is small beside what is explained."""
    return Fraction(1, 10**4) * max(Fraction(1), Fraction(weight, 2))


def precision_of(precision: object, tolerance: object) -> Precision:
    name = getattr(precision, "__name__", str(precision))
    if name not in (*_FORMATS, "exact"):
        raise InputError(f"precision={brief(precision)} must be 'float64', 'float32' or 'exact'.")
    if tolerance is None:
        return Precision(name)
    number = form_at("tolerance", tolerance, "decimal").rational
    if number is None or not 0 <= number <= 1:
        raise InputError(
            f"tolerance={brief(tolerance)} must be a number from 0 to 1. It is a relative error: it is multiplied by "
            "the game's largest value and by the total weight of the index."
        )
    return Precision(name, number)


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
class CheckOptions:
    """What a backend's output is taken to be."""

    index: Index
    precision: Precision
    conventions: frozenset[str]
    output: int | None = None

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        """A known index travels by name: it is told by its identity, which a copy would not have."""
        index = self.index.name if self.index in NAMED else self.index
        return _unpickled, (index, self.precision, self.conventions, self.output)


def _unpickled(
    index: str | Index, precision: Precision, conventions: frozenset[str], output: int | None
) -> CheckOptions:
    return CheckOptions(find(index), precision, conventions, output)


def check_options(
    index: str | Index,
    precision: object,
    tolerance: object,
    conventions: str | Iterable[str],
    output: int | None = None,
) -> CheckOptions:
    chosen = None if output is None else whole_number("output", output, 0)
    return CheckOptions(find(index), precision_of(precision, tolerance), _checked_conventions(conventions), chosen)


def _checked_conventions(conventions: str | Iterable[str]) -> frozenset[str]:
    names = one_or_many(conventions)
    keys = frozenset(str(name).lower().replace("_", "-").replace("normalized", "normalised") for name in names)
    if unknown := sorted(keys - CONVENTIONS.keys()):
        raise InputError(f"The convention {brief(unknown[0])} is not one of {', '.join(CONVENTIONS)}.")
    for first, second in ("by-label", "by-position"), ("by-column", "by-group"):
        if {first, second} <= keys:
            raise InputError(f"The conventions {first} and {second} exclude each other. State one.")
    return keys
