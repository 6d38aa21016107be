"""The verdict on one row. A result gets its verdict here, and so does each explanation of a wrong one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from symbolic_st import progress
from symbolic_st.exact.form import ZERO, Form
from symbolic_st.exact.zero import is_zero
from symbolic_st.indices.catalogue import find
from symbolic_st.oracle.judging.comparison import Measured, Reference
from symbolic_st.oracle.judging.terms import Terms
from symbolic_st.oracle.reading.rows import OutputRow
from symbolic_st.oracle.results import OracleVerdict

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
        row.not_compared.append(f"order {size}, whose exact values are so small that zeros would pass too")
    return "rounding"


def too_small_to_test(measured: Iterable[Measured]) -> int:
    """How many values pass only as a zero in their place would."""
    return sum(m.passes and bool(m.exact) and not m.discriminates for m in measured)


def measure_row(reference: Reference, row: OutputRow, terms: Terms, order: int) -> list[Measured]:
    """Each number beside the exact one. What is left out is noted on the row."""
    measured = []
    cells = [cell for cell in row.cells if not cell.is_baseline_value]
    for cell in progress.track(cells, len(cells), "comparing"):
        m = reference.measure(cell, terms.index, order)
        if not _is_another_convention(m, reference, terms, order):
            measured.append(m)
    if all(cell.coalition for cell in cells):
        row.not_compared.append("∅, which the result leaves out")
    elif all(m.cell.coalition for m in measured):
        row.not_compared.append("∅, which follows another convention")
    return measured + list(_baseline_values(reference, row, terms, order, measured))


def _baseline_values(
    reference: Reference, row: OutputRow, terms: Terms, order: int, measured: list[Measured]
) -> Iterator[Measured]:
    """shapiq's baseline_value beside F(∅), unless it repeats a comparison or follows one of shapiq's conventions."""
    of_empty_set = [m for m in measured if not m.cell.coalition]
    for cell in row.cells:
        if not cell.is_baseline_value:
            continue
        baseline = reference.measure(cell, terms.index, order)
        if any((m.got, m.exact) == (baseline.got, baseline.exact) for m in of_empty_set):
            continue
        if baseline.passes or not (why := _excuse(baseline, reference, row, terms, order)):
            yield baseline
        else:
            row.not_compared.append(f"baseline_value, {why}")


def _excuse(baseline: Measured, reference: Reference, row: OutputRow, terms: Terms, order: int) -> str:
    """The convention by which a baseline_value that is not F(∅) is right, if there is one."""

    def is_near(value: Form) -> bool:
        return reference.measure(replace(baseline.cell, is_bias=False), terms.index, order, value).may_be_right

    if baseline.got is None:
        return ""
    if "ignore-empty" in terms.conventions:
        return "as the value of ∅ is ignored"
    game, name = reference.given, terms.index.name
    if is_near(game.at(0)):
        return "which is F(∅) before the game was normalised"
    if name in _BASELINE_IS_THE_EMPTY_SET:
        others = [other for other in (name, *_EMPTY_SET.get(name, ())) if other != "zero"]
        if any(is_near(_empty_set(reference, other, order)) for other in others):
            return "where shapiq keeps the value of ∅ for this index"
    of_empty_set = (cell for cell in row.cells if not cell.coalition and not cell.is_baseline_value)
    is_plainly_not_normalised = any(reference.measure(cell, terms.index, order).got for cell in of_empty_set)
    if not is_plainly_not_normalised and is_near(game.at(0) - (game.normalization or game.at(0))):
        return "which is that of the normalised game"
    return ""


def _is_another_convention(m: Measured, reference: Reference, terms: Terms, order: int) -> bool:
    """Whether this is a value of ∅ that differs from ours in a way that is allowed."""
    if m.cell.coalition or m.passes or m.got is None:
        return False
    if "ignore-empty" in terms.conventions:
        return True
    others = (_empty_set(reference, name, order) for name in _EMPTY_SET.get(terms.index.name, ()))
    return any(reference.measure(m.cell, terms.index, order, value).may_be_right for value in others)


def _empty_set(reference: Reference, name: str, order: int) -> Form:
    if name == "zero":
        return ZERO
    return reference.game.at(0) if name == "baseline" else reference.value(find(name), order, 0)
