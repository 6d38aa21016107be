"""A backend's numbers beside the exact ones, and the verdict on one row. Each diagnosis is judged here too."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache

from symbolic_st import progress
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import ZERO, LinearForm, Scalar, Term
from symbolic_st.exact.intervals import enclose, size_of
from symbolic_st.exact.zero import is_zero
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Game, Integrands
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import K_SII, MOEBIUS, SII, SV, find
from symbolic_st.oracle.judgement import OracleVerdict
from symbolic_st.oracle.options import CheckOptions, Precision, Thresholds
from symbolic_st.oracle.reading.names import OutputCell, OutputRow


@dataclass(frozen=True)
class Measured:
    """`error` is None if no size can be put on it: the backend gave no number, or the sides differ in symbols."""

    cell: OutputCell
    got: LinearForm | None
    exact: LinearForm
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
        self.known_spread: Scalar | None = None
        """A lower bound on max F - min F, if the caller has one."""
        self._integrand: Integrands | None = None
        self._values: dict[tuple[Index, int], Callable[[int], LinearForm]] = {}
        self._known: dict[tuple[Index, int, Hashable], LinearForm] = {}
        self._thresholds: dict[tuple[Index, int, int], tuple[Scalar, Thresholds]] = {}

    def keep_integrands(self) -> None:
        """From now on, get any further index from g_S, and keep those. A diagnosis tries a few values of many."""
        self._integrand = cache(self.game.integrands(self._order))

    def value(self, index: Index, order: int, coalition: int) -> LinearForm:
        if coalition.bit_count() > order:
            return ZERO
        if (index, order) not in self._values:
            if index.has_weights and self._integrand is not None:
                self._values[index, order] = index.on_integrands(self._integrand, self.game.n, order)
            else:
                self._values[index, order] = index.on(self.game, order)
        key = index, order, self.game.likeness(coalition) if index.is_symmetric else coalition
        if key not in self._known:
            self._known[key] = self._values[index, order](coalition)
        return self._known[key]

    def measure(self, cell: OutputCell, index: Index, order: int, exact: LinearForm | None = None) -> Measured:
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
        if self.known_spread is not None:
            return self.known_spread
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


def reference_for(game: Game, options: CheckOptions, order: int) -> Reference:
    return Reference(game, order, options.precision, "normalised" in options.conventions)


def index_of_cell(index: Index, on_diagonal: bool) -> Index:
    """The diagonal of an SII matrix holds the Shapley value less half of each pair, which is k-SII of order 2."""
    return K_SII if on_diagonal and index is SII else index


def _error(difference: LinearForm, allowance: Scalar) -> Scalar | None:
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


_EMPTY_SET = {
    "SV": ("baseline", "SII"),
    "BV": ("baseline", "zero", "BII", "FBII"),
    "SII": ("baseline", "zero", "SII"),
    "BII": ("baseline", "zero", "BII"),
    "CHII": ("baseline", "zero"),
    "Co-Moebius": ("baseline", "Co-Moebius"),
    **dict.fromkeys(("SGV", "BGV", "CHGV", "IGV", "EGV"), ("baseline", "zero")),
}
"""Where libraries differ on I(∅): F(∅), 0, or another index's value. shapiq relabels indices of order 1 as SV or BV."""

_BASELINE_IS_THE_EMPTY_SET = ("BV", "BII", "FBII")
"""For these indices shapiq overwrites its baseline_value with I(∅)."""


def row_verdict(measured: list[Measured], row: OutputRow) -> OracleVerdict:
    """What stands in the way of a clear verdict is noted on the row."""
    undecided = [m for m in measured if m.error is None and m.got is not None and is_zero(m.got - m.exact) is None]
    in_doubt = [m for m in measured if m.is_in_doubt]
    if row.problems or sum(not m.passes for m in measured) > len(undecided) + len(in_doubt):
        return "wrong"
    if in_doubt:
        return "inconclusive"
    body = [m for m in measured if m.cell.coalition]
    if undecided or not body:
        row.notes.append(
            "Some values could not be compared: it could not be decided whether they equal the exact ones."
            if undecided
            else "The result has no value for a non-empty coalition, so the index could not be compared."
        )
        return "inconclusive"
    if not any(m.error for m in measured):
        return "exact"
    if any(m.cell.missing and m.error for m in measured):
        row.notes.append(
            "A value is missing whose exact value is tiny, but not zero. The backend may have lost it, or may have "
            "computed 0 and left that out."
        )
        return "inconclusive"
    nonzero_orders = {m.cell.size for m in body if m.exact}
    tested_orders = {m.cell.size for m in body if m.discriminates}
    if nonzero_orders and not tested_orders:
        row.notes.append(
            "The allowance is so wide that all zeros would pass, so this result shows nothing. The allowance grows "
            "with the game's largest value: subtract any large constant from the game, or ask for more precision."
        )
        return "inconclusive"
    for size in sorted(nonzero_orders - tested_orders):
        row.not_compared.append(too_small_an_order(size))
    return "rounding"


LEAVES_OUT_THE_EMPTY_SET = "∅, which the result leaves out"


def too_small_an_order(size: int) -> str:
    return f"order {size}, whose exact values are so small that zeros would pass too"


def too_small_to_test(measured: Iterable[Measured]) -> int:
    """How many values pass only as a zero in their place would."""
    return sum(m.passes and bool(m.exact) and not m.discriminates for m in measured)


def measure_row(reference: Reference, row: OutputRow, options: CheckOptions, order: int) -> list[Measured]:
    """Each number beside the exact one. What is left out is noted on the row."""
    measured = []
    cells = [cell for cell in row.cells if not cell.is_baseline_value]
    for cell in progress.track(cells, len(cells), "comparing"):
        m = reference.measure(cell, options.index, order)
        if not _is_another_convention(m, reference, options, order):
            measured.append(m)
    if all(cell.coalition for cell in cells):
        row.not_compared.append(LEAVES_OUT_THE_EMPTY_SET)
    elif all(m.cell.coalition for m in measured):
        row.not_compared.append("∅, which follows another convention")
    return measured + list(_baseline_values(reference, row, options, order, measured))


def _baseline_values(
    reference: Reference, row: OutputRow, options: CheckOptions, order: int, measured: list[Measured]
) -> Iterator[Measured]:
    """shapiq's baseline_value beside F(∅), unless it repeats a comparison or follows one of shapiq's conventions."""
    of_empty_set = [m for m in measured if not m.cell.coalition]
    for cell in row.cells:
        if not cell.is_baseline_value:
            continue
        baseline = reference.measure(cell, options.index, order)
        if any((m.got, m.exact) == (baseline.got, baseline.exact) for m in of_empty_set):
            continue
        if baseline.passes or not (why := _excuse(baseline, reference, row, options, order)):
            yield baseline
        else:
            row.not_compared.append(f"baseline_value, {why}")


def _excuse(baseline: Measured, reference: Reference, row: OutputRow, options: CheckOptions, order: int) -> str:
    """The convention by which a baseline_value that is not F(∅) is right, if there is one."""

    def is_near(value: LinearForm) -> bool:
        other = reference.measure(replace(baseline.cell, is_bias=False), options.index, order, value)
        return _fits_better(other, baseline)

    if baseline.got is None:
        return ""
    if "ignore-empty" in options.conventions:
        return "as the value of ∅ is ignored"
    game, name = reference.given, options.index.name
    if is_near(game.at(0)):
        return "which is F(∅) before the game was normalised"
    if name in _BASELINE_IS_THE_EMPTY_SET:
        others = [other for other in (name, *_EMPTY_SET.get(name, ())) if other != "zero"]
        if any(is_near(_empty_set(reference, other, order)) for other in others):
            return "where shapiq keeps the value of ∅ for this index"
    of_empty_set = (cell for cell in row.cells if not cell.coalition and not cell.is_baseline_value)
    is_plainly_not_normalised = any(reference.measure(cell, options.index, order).got for cell in of_empty_set)
    if not is_plainly_not_normalised and is_near(game.at(0) - (game.normalization or game.at(0))):
        return "which is that of the normalised game"
    return ""


def _is_another_convention(m: Measured, reference: Reference, options: CheckOptions, order: int) -> bool:
    """Whether this is a value of ∅ that differs from ours in a way that is allowed."""
    if m.cell.coalition or m.passes or m.got is None:
        return False
    if "ignore-empty" in options.conventions:
        return True
    others = (_empty_set(reference, name, order) for name in _EMPTY_SET.get(options.index.name, ()))
    return any(_fits_better(reference.measure(m.cell, options.index, order, value), m) for value in others)


def _fits_better(other: Measured, own: Measured) -> bool:
    """An error that is in doubt stays so, unless another convention makes it pass."""
    return other.passes or (other.is_in_doubt and not own.is_in_doubt)


def _empty_set(reference: Reference, name: str, order: int) -> LinearForm:
    if name == "zero":
        return ZERO
    return reference.game.at(0) if name == "baseline" else reference.value(find(name), order, 0)


_BITS = 256
_CLOSE = 2**64
"""Bounds are used if their distance from zero is so many times their width."""


def size_if_not_zero(form: LinearForm) -> Scalar | None:
    """A close upper bound on the absolute value, if the enclosures of its terms show that it is not zero."""
    low = high = 0
    for term, coefficient in form.coefficients.items():
        if (bounds := _scaled_bounds(term)) is None:
            return None
        least, most = sorted(coefficient.numerator * bound for bound in bounds)
        low += least // coefficient.denominator
        high += -(-most // coefficient.denominator)  # Rounded up.
    if high < 0:
        low, high = -high, -low
    return Fraction(high, 2**_BITS) if low > (high - low) * _CLOSE else None


def quick_size(constant: LinearForm) -> Scalar:
    """`size_of`, by the quicker way where that is close enough."""
    if constant.rational is None and (size := size_if_not_zero(constant)):
        return size
    return size_of(constant)


@lru_cache(maxsize=2**14)
def _scaled_bounds(term: Term) -> tuple[int, int] | None:
    bounds = None if term.free_symbols else enclose(term, _BITS)
    return None if bounds is None else (math.floor(bounds[0] * 2**_BITS), math.ceil(bounds[1] * 2**_BITS))
