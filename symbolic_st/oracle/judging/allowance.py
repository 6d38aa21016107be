"""The two thresholds on an error: up to the one it passes, and past the other it is wrong.

Right and wrong code overlap between them. docs/maintainers.md has the measurements behind the factors.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import form_at
from symbolic_st.exact.form import Scalar

_USUAL_UNITS = 128
SMALL_SHARE = Fraction(1, 10**4)
"""Of max F - min F. An error up to this is small beside what is explained."""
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
            share = SMALL_SHARE * max(Fraction(1), Fraction(weight, 2))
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
