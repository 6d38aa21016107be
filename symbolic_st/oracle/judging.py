"""From a reading and the exact values to a verdict."""

import heapq
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from symbolic_st import progress
from symbolic_st.errors import brief
from symbolic_st.exact.convert import export, whole_number
from symbolic_st.exact.form import ZERO, Form
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.zero import is_zero
from symbolic_st.games.game import Game
from symbolic_st.indices.catalogue import find
from symbolic_st.indices.index import Index
from symbolic_st.oracle import conventions as named
from symbolic_st.oracle.allowance import Precision, precision_of
from symbolic_st.oracle.diagnosis import diagnose
from symbolic_st.oracle.judgement import Entry, Judgement, Verdict, worst_of
from symbolic_st.oracle.reading import Reading
from symbolic_st.oracle.reference import Measured, Reference

_WORST_KEPT = 5


@dataclass(frozen=True)
class Terms:
    """What a backend's output is taken to be."""

    index: Index
    precision: Precision
    conventions: frozenset[str]
    output: int | None = None


def terms_of(
    index: str | Index,
    precision: object,
    tolerance: object,
    conventions: str | Iterable[str],
    output: int | None = None,
) -> Terms:
    chosen = None if output is None else whole_number("output", output, 0)
    return Terms(find(index), precision_of(precision, tolerance), named.checked(conventions), chosen)


def judge(games: Sequence[Game], rows: Sequence[Reading], terms: Terms, order: int, explain: bool = True) -> Judgement:
    verdicts: list[Verdict] = []
    worst: list[tuple[int, Measured]] = []
    compared = failed = 0
    diagnoses, all_zero = None, True
    for row, (game, reading) in enumerate(progress.track(zip(games, rows, strict=True), len(games), "rows")):
        reference = Reference(game, order, terms.precision, "normalised" in terms.conventions)
        measured = _measure(reference, reading, terms, order)
        all_zero = all_zero and not any(m.exact for m in measured if m.cell.coalition)
        verdicts.append(verdict_of(measured, reading))
        compared, failed = compared + len(measured), failed + sum(not m.passes for m in measured)
        worst = heapq.nlargest(_WORST_KEPT, worst + [(row, m) for m in measured], key=lambda pair: _badness(pair[1]))
        if explain and diagnoses is None and verdicts[-1] == "wrong":
            found = diagnose(reference, terms.index, order, measured)
            diagnoses = tuple(replace(d, text=f"Row {row}: {d.text}") if len(games) > 1 else d for d in found)
    return Judgement(
        worst_of(verdicts),
        terms.index.name,
        order,
        str(terms.precision),
        compared,
        failed,
        tuple(_entry(games[row], row, m) for row, m in worst),
        _distinct(reading.problems for reading in rows),
        diagnoses or (),
        _distinct(reading.not_compared for reading in rows),
        _distinct(reading.notes for reading in rows),
        all_zero,
    )


def verdict_of(measured: list[Measured], reading: Reading) -> Verdict:
    undecided = [m for m in measured if m.error is None and m.got is not None and is_zero(m.got - m.exact) is None]
    if reading.problems or sum(not m.passes for m in measured) > len(undecided):
        return "wrong"
    body = [m for m in measured if m.cell.coalition]
    if undecided or not body:
        reading.notes.append("Some values could not be compared.")
        return "inconclusive"
    if not any(m.error for m in measured):
        return "exact"
    if any(m.cell.missing and m.error for m in measured):
        reading.notes.append("A value is missing that is not zero, though it is within the allowance of zero.")
        return "inconclusive"
    if any(m.exact for m in body) and not any(m.discriminates for m in body):
        reading.notes.append("The allowance is so wide that all zeros would pass. Take the offset out of the game.")
        return "inconclusive"
    for size in {m.cell.coalition.bit_count() for m in body if m.exact} - {
        m.cell.coalition.bit_count() for m in body if m.discriminates
    }:
        reading.not_compared.append(f"order {size} to any purpose, as its values are all within the allowance of zero")
    return "rounding"


def _measure(reference: Reference, reading: Reading, terms: Terms, order: int) -> list[Measured]:
    measured = []
    for cell in progress.track(reading.cells, len(reading.cells), "comparing"):
        m = reference.measure(cell, terms.index, order)
        if cell.coalition == 0 and not m.passes and m.got is not None:
            others = (_empty_set(reference, name, order) for name in named.EMPTY_SET.get(terms.index.name, ()))
            if "ignore-empty" in terms.conventions or any(
                reference.measure(cell, terms.index, order, v).passes for v in others
            ):
                continue
        measured.append(m)
    if all(m.cell.coalition for m in measured):
        given = not all(cell.coalition for cell in reading.cells)
        reading.not_compared.append(
            "∅, which follows another convention" if given else "∅, which the result leaves out"
        )
    return measured


def _empty_set(reference: Reference, name: str, order: int) -> Form:
    if name == "zero":
        return ZERO
    return reference.game.at(0) if name == "baseline" else reference.value(find(name), order, 0)


def _badness(m: Measured) -> tuple[bool, Fraction | float]:
    if m.error is None:
        return True, math.inf
    return not m.passes, Fraction(m.error) / (m.allowance or 1)


def _entry(game: Game, row: int, m: Measured) -> Entry:
    remarks = {0: "a cell beside the bias", 2: "half of the pair"}
    remark = "missing" if m.cell.missing else brief(m.cell.value) if m.got is None else remarks.get(m.cell.divisor, "")
    difference = None if m.got is None else m.got - m.exact
    error = None if difference is None else export(difference if difference.symbols else Form.of(size_of(difference)))
    got = None if m.got is None else export(m.got)
    return Entry(
        row,
        game.roster.members(m.cell.coalition),
        got,
        export(m.exact),
        error,
        export(Form.of(m.allowance)),
        m.passes,
        remark,
    )


def _distinct(lists: Iterable[list[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for texts in lists for text in texts))
