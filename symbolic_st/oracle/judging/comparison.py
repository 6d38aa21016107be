"""The exact values that a backend's numbers are held against, and the comparison of one number with one of them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache, cached_property

from symbolic_st import forecast
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import ZERO, Form, Scalar
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.zero import is_zero
from symbolic_st.games.coalitions import count_up_to
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Game, Integrands
from symbolic_st.indices.catalogue import K_SII, MOEBIUS, SII, SV
from symbolic_st.indices.index import Index
from symbolic_st.oracle.judging.allowance import Precision, Thresholds
from symbolic_st.oracle.judging.sizes import quick_size, size_if_not_zero
from symbolic_st.oracle.judging.terms import Terms
from symbolic_st.oracle.reading.rows import OutputCell


@dataclass(frozen=True)
class Measured:
    """`error` is None if no size can be put on it: the backend gave no number, or the sides differ in symbols."""

    cell: OutputCell
    got: Form | None
    exact: Form
    error: Scalar | None
    scale: Scalar
    thresholds: Thresholds

    @property
    def allowance(self) -> Scalar:
        return self.thresholds.allowance

    @cached_property
    def passes(self) -> bool:
        return self.error is not None and self.error <= self.allowance

    @property
    def is_in_doubt(self) -> bool:
        """It neither passes nor is wrong."""
        return not self.passes and self.error is not None and self.error <= self.thresholds.limit

    @property
    def may_be_right(self) -> bool:
        return self.passes or self.is_in_doubt

    @property
    def discriminates(self) -> bool:
        """Whether a zero in this place would fail."""
        return bool(self.exact.symbols) or quick_size(self.exact) > self.allowance


class Reference:
    """One game, with the exact values and the allowances that have been asked of it."""

    def __init__(self, game: Game, order: int, precision: Precision, normalised: bool = False) -> None:
        magnitude = 0 if game.symbols else game.magnitude  # That of the game on which the backend starts to round.
        self.given = game
        if normalised:
            game = game - DividendGame(game.roster, {0: game.normalization or game.at(0)})
        self.game, self.precision = game, precision
        self._order, self._magnitude = order, magnitude
        self._integrand: Integrands | None = None
        self._values: dict[tuple[Index, int], Callable[[int], Form]] = {}
        self._known: dict[tuple[Index, int, Hashable], Form] = {}
        self._thresholds: dict[tuple[Index, int, int], tuple[Scalar, Thresholds]] = {}

    def keep_integrands(self) -> None:
        """From now on, get any further index from g_S, and keep those. A diagnosis tries a few values of many."""
        self._integrand = cache(self.game.integrands(self._order))

    def value(self, index: Index, order: int, coalition: int) -> Form:
        if coalition.bit_count() > order:
            return ZERO
        if (index, order) not in self._values:
            if index.has_weights and self._integrand is not None:
                self._values[index, order] = index.on_integrands(self._integrand, self.game.n, order)
            else:
                self._require_time(index, order)
                self._values[index, order] = index.on(self.game, order)
        key = index, order, self.game.likeness(coalition) if index.is_symmetric else coalition
        if key not in self._known:
            self._known[key] = self._values[index, order](coalition)
        return self._known[key]

    def measure(self, cell: OutputCell, index: Index, order: int, exact: Form | None = None) -> Measured:
        """Against the index or, to try out an explanation, against another value with the same allowance."""
        index = index_of_cell(index, cell.on_diagonal)
        if cell.is_bias:
            index, exact = MOEBIUS, self.game.at(0)
        if exact is None:
            exact = self.value(index, order, cell.coalition) if cell.divisor else ZERO
            if cell.divisor > 1:
                exact /= cell.divisor
        scale, thresholds = self.scale_and_thresholds(index, order, min(cell.size, order))
        try:
            got = to_form(cell.value)
        except InputError:
            return Measured(cell, None, exact, None, scale, thresholds)
        return Measured(cell, got, exact, _error(got - exact, thresholds.allowance), scale, thresholds)

    def scale_and_thresholds(self, index: Index, order: int, size: int) -> tuple[Scalar, Thresholds]:
        if (index, order, size) not in self._thresholds:
            n, magnitude = self.game.n, self._magnitude
            weight = index.total_weight(n, order, size) if magnitude else 0
            thresholds = self.precision.thresholds(n, magnitude, weight, self._spread, self.given.sensitivity)
            self._thresholds[index, order, size] = magnitude * weight, thresholds
        return self._thresholds[index, order, size]

    def _spread(self, enough: Scalar) -> Scalar | None:
        """A Shapley value is a mean of differences of F, and so is no larger than max F - min F."""
        if self._gain >= enough:
            return self._gain
        if self.given.spread is None:
            return max(self._gain, self._largest_shapley_value)
        return self.given.spread or None

    @cached_property
    def _gain(self) -> Scalar:
        return quick_size(self.given.at(self.given.roster.everyone) - self.given.at(0))

    @cached_property
    def _largest_shapley_value(self) -> Scalar:
        return max(quick_size(self.value(SV, 1, 1 << player)) for player in range(self.game.n))

    def _require_time(self, index: Index, order: int) -> None:
        """An index without weights goes through all the dividends for each value."""
        if index.is_linear and not index.has_weights:
            seconds = index.seconds(self.game, order, count_up_to(self.game.n, order))
            forecast.require_time(seconds, f"The exact values of {index.name}", "Check a smaller game.")


def reference_for(game: Game, terms: Terms, order: int) -> Reference:
    return Reference(game, order, terms.precision, "normalised" in terms.conventions)


def index_of_cell(index: Index, on_diagonal: bool) -> Index:
    """The diagonal of an SII matrix holds the Shapley value less half of each pair, which is k-SII of order 2."""
    return K_SII if on_diagonal and index is SII else index


def _error(difference: Form, allowance: Scalar) -> Scalar | None:
    if difference.rational is not None:
        return size_of(difference)
    if size := size_if_not_zero(difference):
        return size
    if vanishes := is_zero(difference):
        return 0
    if difference.symbols:
        return None
    bound = size_of(difference)
    return None if vanishes is None and bound > allowance else bound  # A constant that may be zero is not wrong.
