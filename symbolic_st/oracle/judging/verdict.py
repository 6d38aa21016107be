"""From the rows that were read and the exact values to a verdict."""

import heapq
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from symbolic_st import limits, progress
from symbolic_st.errors import brief
from symbolic_st.exact.convert import export
from symbolic_st.exact.form import ZERO, Form
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.zero import is_zero
from symbolic_st.games.game import Game
from symbolic_st.indices.catalogue import find
from symbolic_st.oracle.judging.comparison import Measured, Reference
from symbolic_st.oracle.judging.diagnosis import diagnose
from symbolic_st.oracle.judging.terms import Terms
from symbolic_st.oracle.reading.rows import OutputRow
from symbolic_st.oracle.results import Entry, Judgement, OracleVerdict, worst_of

_EMPTY_SET = {
    "SV": ("baseline", "SII"),
    "BV": ("baseline", "zero", "BII", "FBII"),
    "SII": ("baseline", "zero", "SII"),
    "BII": ("baseline", "zero", "BII"),
    "CHII": ("baseline", "zero"),
    "Co-Moebius": ("baseline", "Co-Moebius"),
}
"""Where libraries differ on I(∅): F(∅), 0, or another index's value. shapiq relabels indices of order 1 as SV or BV."""


def judge(
    games: Sequence[Game], rows: Sequence[OutputRow], terms: Terms, order: int, explain: bool = True
) -> Judgement:
    """With `explain`, the first wrong row is diagnosed."""
    verdicts: list[OracleVerdict] = []
    worst: list[tuple[int, Measured]] = []
    compared = failed = 0
    diagnoses, all_zero = None, True
    for number, (game, row) in enumerate(progress.track(zip(games, rows, strict=True), len(games), "rows")):
        reference = Reference(game, order, terms.precision, "normalised" in terms.conventions)
        measured = _measure(reference, row, terms, order)
        all_zero = all_zero and not any(m.exact for m in measured if m.cell.coalition)
        verdicts.append(_row_verdict(measured, row))
        compared += len(measured)
        failed += sum(not m.passes for m in measured)
        worst = heapq.nlargest(
            limits.Shown.WORST_ENTRIES, worst + [(number, m) for m in measured], key=lambda pair: _badness(pair[1])
        )
        if explain and diagnoses is None and verdicts[-1] == "wrong":
            found = diagnose(reference, terms.index, order, measured)
            diagnoses = tuple(replace(d, text=f"Row {number}: {d.text}") if len(games) > 1 else d for d in found)
    return Judgement(
        verdict=worst_of(verdicts),
        index=terms.index.name,
        order=order,
        precision=str(terms.precision),
        compared=compared,
        failed=failed,
        worst=tuple(_entry(games[number], number, m) for number, m in worst),
        problems=_distinct(row.problems for row in rows),
        diagnoses=diagnoses or (),
        not_compared=_distinct(row.not_compared for row in rows),
        notes=_distinct(row.notes for row in rows),
        all_zero=all_zero,
    )


def _row_verdict(measured: list[Measured], row: OutputRow) -> OracleVerdict:
    """What stands in the way of a clear verdict is noted on the row."""
    undecided = [m for m in measured if m.error is None and m.got is not None and is_zero(m.got - m.exact) is None]
    if row.problems or sum(not m.passes for m in measured) > len(undecided):
        return "wrong"
    body = [m for m in measured if m.cell.coalition]
    if undecided or not body:
        row.notes.append("Some values could not be compared.")
        return "inconclusive"
    if not any(m.error for m in measured):
        return "exact"
    if any(m.cell.missing and m.error for m in measured):
        row.notes.append("A value is missing that is not zero, though it is within the allowance of zero.")
        return "inconclusive"
    nonzero_orders = {m.cell.size for m in body if m.exact}
    tested_orders = {m.cell.size for m in body if m.discriminates}
    if nonzero_orders and not tested_orders:
        row.notes.append("The allowance is so wide that all zeros would pass. Take the offset out of the game.")
        return "inconclusive"
    for size in sorted(nonzero_orders - tested_orders):
        row.not_compared.append(f"order {size}, whose exact values are so small that zeros would pass too")
    return "rounding"


def _measure(reference: Reference, row: OutputRow, terms: Terms, order: int) -> list[Measured]:
    measured = []
    for cell in progress.track(row.cells, len(row.cells), "comparing"):
        m = reference.measure(cell, terms.index, order)
        if not _is_another_convention(m, reference, terms, order):
            measured.append(m)
    if all(cell.coalition for cell in row.cells):
        row.not_compared.append("∅, which the result leaves out")
    elif all(m.cell.coalition for m in measured):
        row.not_compared.append("∅, which follows another convention")
    return measured


def _is_another_convention(m: Measured, reference: Reference, terms: Terms, order: int) -> bool:
    """Whether this is a value of ∅ that differs from ours in a way that is allowed."""
    if m.cell.coalition or m.passes or m.got is None:
        return False
    if "ignore-empty" in terms.conventions:
        return True
    others = (_empty_set(reference, name, order) for name in _EMPTY_SET.get(terms.index.name, ()))
    return any(reference.measure(m.cell, terms.index, order, value).passes for value in others)


def _empty_set(reference: Reference, name: str, order: int) -> Form:
    if name == "zero":
        return ZERO
    return reference.game.at(0) if name == "baseline" else reference.value(find(name), order, 0)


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
    return {0: "a cell beside the bias", 2: "half of the pair"}.get(m.cell.divisor, "")


def _distinct(lists: Iterable[list[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for texts in lists for text in texts))
