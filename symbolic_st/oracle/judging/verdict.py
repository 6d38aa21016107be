"""From the rows that were read and the exact values to a verdict."""

import heapq
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from symbolic_st import limits, progress
from symbolic_st.errors import brief
from symbolic_st.exact.convert import export
from symbolic_st.exact.form import Form
from symbolic_st.exact.intervals import size_of
from symbolic_st.games.game import Game
from symbolic_st.oracle.judging.comparison import Measured, Reference
from symbolic_st.oracle.judging.diagnosis import diagnose
from symbolic_st.oracle.judging.row_verdict import measure_row, row_verdict
from symbolic_st.oracle.judging.terms import Terms
from symbolic_st.oracle.judging.trial import Trial, WrongRow
from symbolic_st.oracle.reading.rows import OutputRow
from symbolic_st.oracle.results import Entry, Judgement, OracleVerdict, worst_of


def judge(
    games: Sequence[Game], rows: Sequence[OutputRow], terms: Terms, order: int, explain: bool = True
) -> Judgement:
    """With `explain`, the first wrong row suggests the diagnoses, and all rows have to bear them out."""
    verdicts: list[OracleVerdict] = []
    worst: list[tuple[int, Measured]] = []
    compared = failed = 0
    first_wrong, all_zero = None, True
    for number, (game, row) in enumerate(progress.track(zip(games, rows, strict=True), len(games), "rows")):
        reference = Reference(game, order, terms.precision, "normalised" in terms.conventions)
        measured = measure_row(reference, row, terms, order)
        all_zero = all_zero and not any(m.exact for m in measured if m.cell.coalition)
        verdicts.append(row_verdict(measured, row))
        compared += len(measured)
        failed += sum(not m.passes for m in measured)
        worst = heapq.nlargest(
            limits.Shown.WORST_ENTRIES, worst + [(number, m) for m in measured], key=lambda pair: _badness(pair[1])
        )
        if first_wrong is None and verdicts[-1] == "wrong":
            first_wrong = WrongRow(number, reference, measured)
    diagnoses = []
    if explain and first_wrong is not None:
        diagnoses = diagnose(Trial(games, rows, verdicts, terms, order, first_wrong))
        if len(games) > 1:
            diagnoses = [replace(d, text=f"Row {first_wrong.number}: {d.text}") for d in diagnoses]
    return Judgement(
        verdict=worst_of(verdicts),
        index=terms.index.name,
        order=order,
        precision=str(terms.precision),
        compared=compared,
        failed=failed,
        worst=tuple(_entry(games[number], number, m) for number, m in worst),
        problems=_distinct(row.problems for row in rows),
        diagnoses=tuple(diagnoses),
        not_compared=_distinct(row.not_compared for row in rows),
        notes=_distinct(row.notes for row in rows),
        all_zero=all_zero,
    )


def _badness(m: Measured) -> tuple[bool, Fraction | float]:
    if m.error is None:
        return True, math.inf
    return not m.passes, Fraction(m.error) / (m.allowance or 1)


def _entry(game: Game, row: int, m: Measured) -> Entry:
    got = error = None
    if m.got is not None:
        difference = m.got - m.exact
        got, error = export(m.got), export(difference if difference.symbols else Form.of(size_of(difference)))
    members = game.roster.members(m.cell.coalition)
    return Entry(row, members, got, export(m.exact), error, export(Form.of(m.allowance)), m.passes, _remark(m))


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
