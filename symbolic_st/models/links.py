"""The logit of a mean probability. Its logarithms are carried as exact constants, and never evaluated."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import sympy

from symbolic_st import forecast, limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.algebra import logarithm
from symbolic_st.exact.form import Form, Scalar
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.layers import Array
from symbolic_st.exact.text import rounded
from symbolic_st.games.roster import Roster
from symbolic_st.games.table import TableGame
from symbolic_st.models.setups import HasSetup

SECONDS_PER_LOGIT = 2e-3

_NOTE = (
    "F is the logit of the mean prediction. Its logarithms are exact, so a float can match them only up to rounding."
)


class LogitGame(HasSetup, TableGame):
    kind = "game of a model, on the logit scale"
    notes: tuple[str, ...] = (_NOTE,)

    def __init__(self, roster: Roster, means: Sequence[Form]) -> None:
        self._probabilities = []
        for coalition, mean in enumerate(means):
            if mean.rational is None or not 0 < mean.rational < 1:
                shown = "not a rational number" if mean.rational is None else rounded(Fraction(mean.rational), 6)
                raise InputError(
                    f"link='logit' needs a mean prediction above 0 and below 1. For {roster.text(coalition)} it is "
                    f"{shown}."
                )
            self._probabilities.append(Fraction(mean.rational))
        super().__init__(roster, list(map(cache(_logit), self._probabilities)))

    @cached_property
    def magnitude(self) -> Scalar:
        """At least 1: near a probability of 1/2 the logit is small, and its rounding error is not."""
        extremes = min(self._probabilities), max(self._probabilities)
        return max(1, *(size_of(_logit(probability)) for probability in extremes))

    @cached_property
    def sensitivity(self) -> Scalar:
        """A relative error e in p moves the logit by about e / (1 - p)."""
        return 1 / (1 - max(self._probabilities))


def read_link(link: Any) -> str | None:
    """The link's name, or None for the identity. shap's two functions stand for their names."""
    name = getattr(link, "__name__", link) if getattr(link, "__module__", None) == "shap.links" else link
    if name is not None and not (isinstance(name, str) and name in ("identity", "logit")):
        raise InputError(f"link={brief(link)} must be 'logit' or 'identity'. Apply any other inside predict.")
    return "logit" if name == "logit" else None


def require_time_for_logits(count: int) -> None:
    forecast.require_time(count * SECONDS_PER_LOGIT, "The exact logarithms", "Group columns with groups=.")


def require_probabilities(predictions: Array) -> None:
    if predictions.dtype != object and ((predictions < 0) | (predictions > 1)).any():
        span = f"from {predictions.min():.6g} to {predictions.max():.6g}"
        raise InputError(f"link='logit' needs probabilities, and predict returned numbers {span}.")


def _logit(probability: Fraction) -> Form:
    """Small odds are split into primes, so that their logarithms cancel. Those of floats would take too long."""
    odds = probability / (1 - probability)
    if probability.denominator <= limits.Effort.FACTORED:
        return logarithm(Form.of(odds))
    return Form({sympy.log(sympy.Rational(odds.numerator, odds.denominator), evaluate=False): 1})
