"""From the rows that were read and the exact values to a verdict."""

import heapq
import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from symbolic_st import progress
from symbolic_st.errors import LimitError, brief, counted
from symbolic_st.exact.convert import export
from symbolic_st.exact.form import LinearForm
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.data import Table
from symbolic_st.games.game import Game
from symbolic_st.oracle.comparison import (
    Measured,
    measure_row,
    quick_size,
    reference_for,
    row_verdict,
    too_small_to_test,
)
from symbolic_st.oracle.diagnosis import Trial, WrongRow, diagnose
from symbolic_st.oracle.judgement import Diagnosis, Entry, Judgement, OracleVerdict, worst_of
from symbolic_st.oracle.options import CheckOptions
from symbolic_st.oracle.reading.names import OnDemand, OutputRow, Read

JUDGING = "judging rows"
WORST_ENTRIES = 5
_BATCHES = 16


class Doubt(NamedTuple):
    """Of the errors in one row that neither pass nor are wrong."""

    relative: Fraction
    """The largest, as `tolerance` measures it."""
    is_unusual: bool
    """Whether any is more than plain floating-point code would make."""
    has_link: bool


@dataclass(frozen=True)
class JudgedRow:
    """What is kept of one game once it is judged. It holds no game, and can be sent between processes."""

    verdict: OracleVerdict
    compared: int
    untested: int
    failed: int
    doubt: Doubt | None
    worst: list[Measured]
    """The values that are furthest off, the worst first."""
    all_zero: bool
    problems: list[str]
    not_compared: list[str]
    notes: list[str]


def judge(games: Sequence[Game], read: Read, options: CheckOptions, order: int, explain: bool = True) -> Judgement:
    """One game for each row. With `explain`, a result that does not pass is diagnosed."""
    rows = read(order, options.conventions)
    with progress.job(f"Judging {counted(len(rows), 'row')}", "Check fewer rows, or a smaller game."):
        judged = judge_rows(games, rows, options, order)
    number, diagnoses = diagnosed(games, read, judged, options, order) if explain else (0, [])
    if len(games) > 1:
        diagnoses = [replace(each, text=f"Row {number}: {each.text}") for each in diagnoses]
    candidates = ((number, m) for number, row in enumerate(judged) for m in row.worst)
    worst = heapq.nlargest(WORST_ENTRIES, candidates, key=lambda pair: badness(pair[1]))
    return summed_up(judged, options, order, [entry(games[number].roster, number, m) for number, m in worst], diagnoses)


def judge_rows(
    games: Sequence[Game],
    rows: Sequence[OutputRow],
    options: CheckOptions,
    order: int,
    executor: Executor | None = None,
) -> list[JudgedRow]:
    """Another process has to read a model for each batch of rows, so an executor gets few batches."""
    step = 1 if executor is None else max(math.ceil(len(rows) / _BATCHES), 1)
    batches = OnDemand(
        math.ceil(len(rows) / step), lambda i: (games[i * step : (i + 1) * step], rows[i * step : (i + 1) * step])
    )
    each = progress.mapped(partial(_judge_batch, options, order), batches, executor, JUDGING)
    return [row for batch in each for row in batch]


def _judge_batch(
    options: CheckOptions, order: int, batch: tuple[Sequence[Game], Sequence[OutputRow]]
) -> list[JudgedRow]:
    pairs = progress.track(zip(*batch, strict=True), len(batch[1]), "rows of a batch")
    return [
        _judged(measure_row(reference_for(game, options, order), row, options, order), row, game) for game, row in pairs
    ]


def diagnosed(
    games: Sequence[Game],
    read: Read,
    judged: Sequence[JudgedRow],
    options: CheckOptions,
    order: int,
    explained: Table | None = None,
) -> tuple[int, list[Diagnosis]]:
    """The first row that does not pass suggests the diagnoses, and all rows have to bear them out."""
    verdicts = [row.verdict for row in judged]
    in_doubt = (number for number, row in enumerate(judged) if row.doubt)
    if (number := verdicts.index("wrong") if "wrong" in verdicts else next(in_doubt, -1)) < 0:
        return 0, []
    found = []
    with suppress(LimitError), progress.job("Diagnosing", ""):  # The verdict stands without a diagnosis.
        read = cache(read)
        reference, cells = reference_for(games[number], options, order), read(order, options.conventions)[number].cells
        first = WrongRow(number, reference, measure_row(reference, OutputRow(cells), options, order))
        found = diagnose(Trial(games, read, verdicts, options, order, first, explained))
    return number, found


def excused(judgement: Judgement, excuse: str) -> Judgement:
    if judgement or not excuse:
        return judgement
    notes = (excuse, *judgement.notes)
    return replace(judgement, verdict="inconclusive", has_unusual_errors=True, diagnoses=(), notes=notes)


def _judged(measured: list[Measured], row: OutputRow, game: Game) -> JudgedRow:
    verdict, doubt = row_verdict(measured, row), None
    untested = 0 if verdict == "exact" else too_small_to_test(measured)
    if verdict == "inconclusive" and (errors := [(m.error or 0, m) for m in measured if m.is_in_doubt]):
        relative = max(Fraction(error, m.scale) for error, m in errors)
        doubt = Doubt(relative, any(error > m.thresholds.usual for error, m in errors), bool(game.sensitivity))
    return JudgedRow(
        verdict=verdict,
        compared=len(measured) - untested,
        untested=untested,
        doubt=doubt,
        failed=sum(not m.passes for m in measured),
        worst=heapq.nlargest(WORST_ENTRIES, measured, key=badness),
        all_zero=not any(m.exact for m in measured if m.cell.coalition),
        problems=row.problems,
        not_compared=row.not_compared,
        notes=row.notes,
    )


def summed_up(
    judged: Sequence[JudgedRow],
    options: CheckOptions,
    order: int,
    worst: Iterable[Entry],
    diagnoses: Iterable[Diagnosis],
) -> Judgement:
    verdict, doubts = worst_of(row.verdict for row in judged), [row.doubt for row in judged if row.doubt]
    relative = max((doubt.relative for doubt in doubts), default=0)
    tolerance = f"1e-{len(str(relative.denominator // relative.numerator)) - 1}" if relative else "0"
    advice = [_what_would_settle(doubts, options, tolerance)] if doubts and verdict == "inconclusive" else []
    return Judgement(
        verdict=verdict,
        index=options.index.name,
        order=order,
        precision=str(options.precision),
        compared=sum(row.compared for row in judged),
        failed=sum(row.failed for row in judged),
        worst=tuple(worst),
        problems=_distinct(row.problems for row in judged),
        diagnoses=tuple(diagnoses),
        not_compared=_distinct(row.not_compared for row in judged),
        notes=(*advice, *_distinct(row.notes for row in judged)),
        all_zero=all(row.all_zero for row in judged),
        untested=sum(row.untested for row in judged),
        tolerance_needed=float(tolerance),
        has_unusual_errors=any(doubt.is_unusual for doubt in doubts),
    )


def _what_would_settle(doubts: Sequence[Doubt], options: CheckOptions, tolerance: str) -> str:
    accept = f"If errors of this size are acceptable to you, pass tolerance={tolerance}."
    if any(doubt.has_link and doubt.is_unusual for doubt in doubts):
        return (
            "The logit link magnifies the rounding error of a probability near 1, and that could account for these "
            f"errors. To get a verdict, have the backend explain the margin instead. {accept}"
        )
    if any(doubt.is_unusual for doubt in doubts):
        return (
            "These errors are more than rounding usually gives. A small fault causes such errors, but so does a very "
            "long sum, or a model whose own terms cancel. To settle it, add up with math.fsum, or check on values for "
            f"which all arithmetic is exact, such as small whole numbers. {accept}"
        )
    finer = ", or have the backend compute in float64" if options.precision.name == "float32" else ""
    return (
        "These errors are not small beside the differences of F that are explained. But F is nearly all offset, and "
        "rounding at its size could cause them. To settle it, take the offset off the game, or off the model's target"
        f"{finer}. {accept}"
    )


def badness(m: Measured) -> tuple[bool, int | float, Fraction | float]:
    """The error in allowances. Its leading bits come first, as long fractions are slow to compare."""
    if m.error is None:
        return True, math.inf, math.inf
    ratio = Fraction(m.error) / (m.allowance or 1)
    return not m.passes, (ratio.numerator << 128) // ratio.denominator, ratio


def entry(roster: Roster, row: int, m: Measured, output: int | None = None) -> Entry:
    got = error = None
    if m.got is not None:
        difference = m.got - m.exact
        got, error = export(m.got), export(difference if difference.symbols else LinearForm.of(quick_size(difference)))
    members, allowance = roster.members(m.cell.coalition), export(LinearForm.of(m.allowance))
    return Entry(row, members, got, export(m.exact), error, allowance, m.passes, _remark(m), output)


def _remark(m: Measured) -> str:
    if m.cell.missing:
        return "missing"
    if m.got is None:
        return brief(m.cell.value)
    if m.cell.is_baseline_value:
        return "baseline_value"
    return {0: "a cell beside the bias", 2: "half of the pair"}.get(m.cell.divisor, "")


def _distinct(lists: Iterable[list[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for texts in lists for text in texts))
