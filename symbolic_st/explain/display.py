"""Which renderer shows which result, when a result is asked to print itself."""

from itertools import islice

from symbolic_st.exact.convert import export
from symbolic_st.explain import oracle_text, tables, terminal
from symbolic_st.explain.tracing import Trace
from symbolic_st.games.coalitions import up_to
from symbolic_st.games.game import Game
from symbolic_st.indices.result import Interactions
from symbolic_st.oracle.judgement import Audit, Judgement
from symbolic_st.theorems.axiom_table import AxiomTable
from symbolic_st.theorems.characterisation import Uniqueness
from symbolic_st.theorems.verdict import Check, Report

_MOST_ROWS = 64


def render(thing: object, medium: str) -> str:
    if isinstance(thing, Check):
        thing = Report((thing,))
    if isinstance(thing, Report):
        is_sweep = len({check.n for check in thing}) > 1 and not any(check.comparisons for check in thing)
        return tables.sweep_text(thing) if is_sweep else terminal.report_text(thing)
    if isinstance(thing, AxiomTable):
        return tables.axioms_text(thing)
    if isinstance(thing, Uniqueness):
        return tables.uniqueness_text(thing)
    if isinstance(thing, Judgement):
        return oracle_text.judgement_text(thing)
    if isinstance(thing, Audit):
        return oracle_text.audit_text(thing)
    if isinstance(thing, Trace):
        return terminal.trace_text(thing)
    assert isinstance(thing, Game | Interactions)
    rows, left_out = first_rows(thing)
    return terminal.values_text(repr(thing)[1:-1], rows) + (f"\n… and {left_out} more" if left_out else "")


def first_rows(thing: Game | Interactions) -> tuple[terminal.Rows, str]:
    """As many rows as are worth printing, and how many are left out."""
    if isinstance(thing, Game):
        masks, count = up_to(thing.n, thing.n), 1 << thing.n
    else:
        masks, count = thing.masks(_MOST_ROWS), thing.count
    rows = {thing.roster.members(mask): export(thing.at(mask)) for mask in islice(masks, _MOST_ROWS)}
    left_out = count - len(rows)
    return rows, "" if not left_out else f"{left_out:,}" if left_out < 10**12 else "very many"
