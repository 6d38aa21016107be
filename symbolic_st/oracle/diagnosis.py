"""What a wrong result is instead. A guess is offered only once the whole result has passed under it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice, permutations
from typing import Any

from symbolic_st import progress
from symbolic_st.errors import InputError
from symbolic_st.exact.algebra import multiply
from symbolic_st.exact.convert import export
from symbolic_st.exact.form import ZERO, LinearForm, total
from symbolic_st.exact.text import rational_text, rounded
from symbolic_st.games.coalitions import mask_of, positions
from symbolic_st.games.game import Game
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import KNOWN, NAMED
from symbolic_st.oracle.comparison import (
    Measured,
    Reference,
    index_of_cell,
    measure_row,
    quick_size,
    reference_for,
    row_verdict,
)
from symbolic_st.oracle.judgement import PASSING, Diagnosis, OracleVerdict
from symbolic_st.oracle.near_games import near_games
from symbolic_st.oracle.options import CheckOptions, Precision
from symbolic_st.oracle.reading.names import OutputCell, OutputRow, Read

_PLAYERS_PERMUTED = 6  # Up to here a diagnosis tries every sequence of the players.
_PLAYERS_FOR_RARER_INDICES = 12  # Up to here a diagnosis tries the generalized values.
_DIGITS_AGREEING = 4  # At least, before a diagnosis blames the precision.
Repair = Callable[[Measured, Reference], OutputCell]

TRYING = "trying a diagnosis"


@dataclass(frozen=True)
class WrongRow:
    number: int
    reference: Reference
    measured: list[Measured]


@dataclass(frozen=True)
class Hypothesis:
    """A diagnosis with what it claims: that the result passes on other terms, or once its wrong rows are repaired.

    It may also claim that the result passes on another game, or only that something holds of each wrong row.
    """

    diagnosis: Diagnosis
    options: CheckOptions | None = None
    order: int | None = None
    repair: Repair | None = None
    instead: Callable[[Game], Game] | None = None
    """From a row's game to the one that it is judged on."""
    holds: Callable[[list[Measured], Reference], bool] | None = None


@dataclass(frozen=True)
class Trial:
    """A result that was judged wrong."""

    games: Sequence[Game]
    read: Read
    verdicts: Sequence[OracleVerdict]
    options: CheckOptions
    order: int
    first: WrongRow
    explained: Any = None
    """The table whose rows the games explain, if it is known."""

    def bears_out(self, hypothesis: Hypothesis) -> bool:
        others = (number for number in range(len(self.games)) if number != self.first.number)
        try:
            return self._passes(self.first.number, hypothesis) and all(
                self._passes(number, hypothesis) for number in progress.track(others, len(self.games) - 1, TRYING)
            )
        except InputError:  # On those terms, `check` would refuse the result.
            return False

    def _passes(self, number: int, hypothesis: Hypothesis) -> bool:
        if (hypothesis.repair or hypothesis.holds) and self.verdicts[number] != "wrong":
            return self.verdicts[number] != "inconclusive"
        options, order = hypothesis.options or self.options, hypothesis.order or self.order
        row, is_first = self.read(order, options.conventions)[number], number == self.first.number
        if row.problems:
            return False
        reference = self.first.reference
        if hypothesis.instead is not None:
            game = hypothesis.instead(reference.given if is_first else self.games[number])
            reference = reference_for(game, options, order)
        elif not is_first or order > self.order or replace(options, index=self.options.index) != self.options:
            reference = reference_for(self.games[number], options, order)
        cells = row.cells
        if hypothesis.holds is not None:
            return hypothesis.holds(measure_row(reference, OutputRow(cells), options, order), reference)
        if hypothesis.repair is not None:
            measured = self.first.measured if is_first else measure_row(reference, OutputRow(cells), options, order)
            cells = [hypothesis.repair(m, reference) for m in measured]
        # Most hypotheses fail on one of the first values, which spares the work of the others.
        if not all(reference.measure(cell, options.index, order).passes for cell in cells if cell.coalition):
            return False
        row = OutputRow(cells)
        return row_verdict(measure_row(reference, row, options, order), row) in PASSING


def diagnose(trial: Trial) -> list[Diagnosis]:
    def first_true(hypotheses: Iterable[Hypothesis]) -> list[Diagnosis]:
        return [hypothesis.diagnosis for hypothesis in islice(filter(trial.bears_out, hypotheses), 1)]

    if any(m.got is None or m.got.rational is None or m.error is None for m in trial.first.measured):
        return []
    trial.first.reference.keep_integrands()
    if trial.verdicts[trial.first.number] != "wrong":  # Any other diagnosis could accuse code that is right.
        return first_true(_near_game(trial))
    for explain in (_precision, _bias_border, _empty_set_alone, _zeros):
        if found := first_true(explain(trial)):
            return found
    if not any(m.got for m in _body(trial)):
        return []
    found = _other_indices(trial)
    for explain in (_other_order, _factor, _permutation, _spread_baseline, _one_order, _near_game):
        found += first_true(explain(trial))
    return found or first_true(_right_sum(trial))


def _body(trial: Trial) -> list[Measured]:
    return [m for m in trial.first.measured if m.cell.is_attribution]


def _failing(trial: Trial) -> list[Measured]:
    return [m for m in trial.first.measured if not m.passes]


def _stating(trial: Trial, convention: str) -> CheckOptions:
    return replace(trial.options, conventions=trial.options.conventions | {convention})


def _with_value(m: Measured, value: LinearForm) -> OutputCell:
    return replace(m.cell, value=export(value), missing=False)


def _put_right(size: int, m: Measured, reference: Reference) -> OutputCell:
    """The repair for a claim that the values of this order, and no others, are wrong."""
    return _with_value(m, m.exact) if m.cell.size == size and m.cell.divisor else m.cell


def _precision(trial: Trial) -> Iterator[Hypothesis]:
    failing, stated = _failing(trial), trial.options.precision
    if not failing or not all(m.scale and not m.cell.missing for m in failing):
        return
    relative = max(Fraction(m.error or 0) / m.scale for m in failing)
    largest = max((Fraction(quick_size(m.exact)) / m.scale for m in _body(trial) if m.scale), default=0)
    if relative * 10**_DIGITS_AGREEING > largest:
        return

    def hypothesis(said: str, option: str, precision: Precision) -> Hypothesis:
        text = f"The values are right {said}. If that is precise enough for you, pass {option}."
        return Hypothesis(Diagnosis("precision", text), replace(trial.options, precision=precision))

    if relative > Fraction(1, 2**30):
        option = "precision='float32' (--precision float32)"
        yield hypothesis("at float32 precision", option, replace(stated, name="float32"))
    most = math.floor(math.log10(relative.denominator) - math.log10(relative.numerator))
    for digits in (most, most - 1):  # Another row may be a little further off.
        tolerance = Fraction(1, 10**digits)
        said = f"to within 1e-{digits}, relative to the size of the game and of the index's weights"
        yield hypothesis(said, f"tolerance=1e-{digits}", replace(stated, tolerance=tolerance))


def _bias_border(trial: Trial) -> Iterator[Hypothesis]:
    if any(not m.cell.divisor for m in _failing(trial)):
        text = "A constant fills the last row and column. If that is intended, state the convention bias-border."
        yield Hypothesis(Diagnosis("baseline", text), _stating(trial, "bias-border"))


def _empty_set_alone(trial: Trial) -> Iterator[Hypothesis]:
    failing = _failing(trial)
    if {m.cell.size for m in failing} != {0}:
        return
    text = f"Only {'baseline_value' if all(m.cell.is_baseline_value for m in failing) else 'the value of ∅'} is wrong"
    if not any(m.got for m in failing):
        lost = (
            f"{text}: it is 0, so the baseline was lost. If the backend subtracts F(∅) from the game on purpose, "
            "state the convention normalised."
        )
        yield Hypothesis(Diagnosis("baseline", lost), _stating(trial, "normalised"))
    yield Hypothesis(Diagnosis("baseline", f"{text}."), repair=partial(_put_right, 0))


def _zeros(trial: Trial) -> Iterator[Hypothesis]:
    def repair(m: Measured, reference: Reference) -> OutputCell:
        return m.cell if m.got else _with_value(m, m.exact)

    if _failing(trial) and not any(m.got for m in _body(trial)):
        but = " but that of ∅" if any(m.got for m in trial.first.measured) else ""
        yield Hypothesis(Diagnosis("zeros", f"Every value{but} is zero."), repair=repair)


def _other_indices(trial: Trial) -> list[Diagnosis]:
    """All the common indices that fit are named together. If none does, the rarer ones are tried."""
    is_small = trial.first.reference.game.n <= _PLAYERS_FOR_RARER_INDICES
    rarer = [index for index in NAMED if index not in KNOWN and (is_small or index.has_weights)]
    return _fitting(trial, KNOWN) or _fitting(trial, rarer)


def _fitting(trial: Trial, indices: Iterable[Index]) -> list[Diagnosis]:
    others = [index for index in indices if index is not trial.options.index and index.takes(trial.order)]

    def claim(names: list[str]) -> Diagnosis:
        text = f"These are the {' or '.join(names)} values of this game."
        return Diagnosis("index", text if len(names) == 1 else f"{text} On this game those indices agree.")

    def fits(index: Index) -> bool:
        return trial.bears_out(Hypothesis(claim([index.name]), replace(trial.options, index=index)))

    names = [index.name for index in others if fits(index)]
    return [claim(names)] if names else []


def _other_order(trial: Trial) -> Iterator[Hypothesis]:
    index, n = trial.options.index, trial.first.reference.game.n
    for order in dict.fromkeys([trial.order + 1, trial.order - 1, n]):
        if 1 <= order <= n and order != trial.order and index.takes(order):
            text = f"These are the {index.name} values of this game at order {order}."
            yield Hypothesis(Diagnosis("order", text), order=order)


def _factor(trial: Trial) -> Iterator[Hypothesis]:
    """One factor for all values, or one for each order."""
    body = _body(trial)
    ratios: dict[int, Fraction] = {}
    for size in sorted({m.cell.size for m in body}):
        group = [m for m in body if m.cell.size == size]
        pivot = max(group, key=lambda m: abs(Fraction(m.exact.rational or 0)))
        if pivot.discriminates and pivot.got is not None and pivot.exact.rational:
            is_right = all(m.passes for m in group)
            ratios[size] = Fraction(1) if is_right else Fraction(pivot.got.rational or 0) / pivot.exact.rational
    simple = {size: ratio.limit_denominator(1000) for size, ratio in ratios.items()}
    shared = dict.fromkeys(ratios, next(iter(ratios.values()), Fraction(1)))
    for factors in (simple, shared, ratios):
        distinct = set(factors.values())
        if distinct <= {1} or 0 in distinct or sum(m.discriminates for m in body) <= len(distinct):
            continue
        if len(distinct) == 1:
            (factor,) = distinct
            text = f"Every value is {_times(factor)} the right one."
            yield _divided(text, dict.fromkeys(range(trial.order + 1), factor))
            text = f"Every value but that of ∅ is {_times(factor)} the right one."
            yield _divided(text, dict.fromkeys(range(1, trial.order + 1), factor))
        changed = {size: factor for size, factor in factors.items() if factor != 1}
        text = " ".join(f"The values of order {size} are {_times(f)} the right ones." for size, f in changed.items())
        yield _divided(text, changed)


def _times(factor: Fraction) -> str:
    return f"{rational_text(factor)} times" if factor.denominator <= 1000 else f"about {rounded(factor, 6)} times"


def _divided(text: str, factors: dict[int, Fraction]) -> Hypothesis:
    """The claim that the result passes once the values of each order are divided by that order's factor."""

    def repair(m: Measured, reference: Reference) -> OutputCell:
        if m.got is None or m.cell.size not in factors or m.cell.missing:
            return m.cell
        return _with_value(m, m.got * (1 / factors[m.cell.size]))

    return Hypothesis(Diagnosis("sign" if set(factors.values()) == {-1} else "factor", text), repair=repair)


def _permutation(trial: Trial) -> Iterator[Hypothesis]:
    body, roster = _body(trial), trial.first.reference.game.roster
    n = roster.n

    def ranked(values: list[LinearForm]) -> list[int]:
        """The players, by the sum of the values that they are part of."""
        sums = [Fraction(0)] * n
        for m, value in zip(body, values, strict=True):
            for player in positions(m.cell.coalition):
                sums[player] += value.rational or 0
        return sorted(range(n), key=sums.__getitem__)

    def repair(guess: tuple[int, ...], m: Measured, reference: Reference) -> OutputCell:
        return replace(m.cell, coalition=mask_of(guess[player] for player in positions(m.cell.coalition)))

    pairs = zip(ranked([m.got or ZERO for m in body]), ranked([m.exact for m in body]), strict=True)
    guesses = [tuple(range(n))[::-1], tuple(right for _, right in sorted(pairs))]
    names = [roster.text(mask_of([player])) for player in range(n)]
    for guess in [*guesses, *(permutations(range(n)) if n <= _PLAYERS_PERMUTED else ())]:
        swaps = [f"{names[i]} has the values of {names[j]}" for i, j in enumerate(guess) if i != j]
        if len(swaps) > 4:
            swaps = [*swaps[:4], "…"]
        if swaps:
            text = f"The players are {'reversed' if guess == guesses[0] else 'permuted'}: {', '.join(swaps)}."
            yield Hypothesis(Diagnosis("permutation", text), repair=partial(repair, guess))


def _spread_baseline(trial: Trial) -> Iterator[Hypothesis]:
    """Setting F(∅) to 0, and leaving the other values, takes (-1)^|R| F(∅) off every dividend."""
    n, stated = trial.first.reference.game.n, trial.options.index
    if not trial.first.reference.game.at(0) or not stated.has_weights:
        return

    def share(size: int, on_diagonal: bool) -> LinearForm:
        weights = index_of_cell(stated, on_diagonal).weights(n, trial.order, size)
        return total(w * ((-1) ** (size + j) * math.comb(n - size, j)) for j, w in enumerate(weights))

    shares = {(size, diagonal): share(size, diagonal) for size in range(trial.order + 1) for diagonal in (False, True)}

    def repair(m: Measured, reference: Reference) -> OutputCell:
        baseline = reference.game.at(0)
        if m.got is None or not m.cell.divisor:
            return m.cell
        if m.cell.is_bias or not (m.cell.coalition or m.got):
            return _with_value(m, m.got + baseline)
        return _with_value(m, m.got + multiply(baseline, shares[m.cell.size, m.cell.on_diagonal]) / m.cell.divisor)

    text = "These are the values of the game in which F(∅) alone is replaced by 0, so the baseline was lost."
    yield Hypothesis(Diagnosis("baseline", text), repair=repair)


def _one_order(trial: Trial) -> Iterator[Hypothesis]:
    failing = _failing(trial)
    sizes = {m.cell.size for m in failing}
    if len(sizes) != 1 or sizes == {0} or len({m.cell.size for m in _body(trial)}) == 1:
        return
    (size,) = sizes
    text = f"Only the values of order {size} are wrong."
    if all(m.cell.missing for m in failing):
        missing = (
            f"{text} They are missing: if the backend reports only its highest order, state the convention top-order."
        )
        yield Hypothesis(Diagnosis("one-order", missing), _stating(trial, "top-order"))
    yield Hypothesis(Diagnosis("one-order", text), repair=partial(_put_right, size))


def _in_float32(trial: Trial) -> CheckOptions | None:
    """The terms for a backend that also computes in float32, unless that alone would cover the first row's errors."""
    float32, n = Precision("float32"), trial.first.reference.game.n
    is_covered = all((m.error or 0) <= float32.usual(n, m.scale) for m in trial.first.measured)
    if is_covered or trial.options.precision != Precision("float64"):
        return None
    return replace(trial.options, precision=float32)


def _near_game(trial: Trial) -> Iterator[Hypothesis]:
    coarser = _in_float32(trial)

    for near in near_games(trial.first.reference.given, trial.order, trial.explained):
        instead = lru_cache(maxsize=1)(near.beside)
        yield Hypothesis(Diagnosis("game", f"These are the values of {near.name}."), instead=instead)
        if coarser is not None:
            diagnosis = Diagnosis("game", f"At float32 precision, these are the values of {near.name}.")
            yield Hypothesis(diagnosis, coarser, instead=instead)


def _adds_up(measured: list[Measured], reference: Reference) -> bool:
    """Whether the values, like the exact ones, add up to F(N) - F(∅), and all else is right."""
    body = [m for m in measured if m.cell.is_attribution]
    others = [m for m in measured if not m.cell.is_attribution]
    if any(m.error is None for m in body) or not all(m.passes for m in others):
        return False
    game = reference.game
    gain = game.at(game.roster.everyone) - game.at(0)
    allowance = sum(m.allowance for m in body)
    error = total(m.got or ZERO for m in body) - gain
    if total(m.exact for m in body) != gain or error.symbols or quick_size(error) > allowance:
        return False
    return max(m.error or 0 for m in body) > 2 * allowance  # Or else the sum is no better than its parts.


def _right_sum(trial: Trial) -> Iterator[Hypothesis]:
    text = "the sum is right: the values add up to F(N) - F(∅), but divide it among the players differently."
    yield Hypothesis(Diagnosis("sum", f"Only {text}"), holds=_adds_up)
    if (coarser := _in_float32(trial)) is not None:
        diagnosis = Diagnosis("sum", f"At float32 precision, only {text}")
        yield Hypothesis(diagnosis, coarser, holds=_adds_up)
