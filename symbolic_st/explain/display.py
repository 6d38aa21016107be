"""Which renderer shows which result, when a result is asked to show itself."""

from collections.abc import Callable
from html import escape
from itertools import islice
from typing import Any

from symbolic_st.errors import count_text
from symbolic_st.exact.convert import export
from symbolic_st.explain import notebook, oracle_text, tables, terminal
from symbolic_st.explain.document import Document
from symbolic_st.explain.render.html import html
from symbolic_st.explain.tracing import Trace
from symbolic_st.games.coalitions import up_to
from symbolic_st.games.game import Game
from symbolic_st.indices.result import Interactions
from symbolic_st.oracle.results import Audit, Judgement
from symbolic_st.theorems.axiom_table import AxiomTable
from symbolic_st.theorems.characterisation import Uniqueness
from symbolic_st.theorems.verdict import Check, Report

_MOST_ROWS = 64


def render(thing: object, medium: str) -> str:
    if isinstance(thing, Check):
        thing = Report((thing,))
    as_text, as_page = next(pair for kind, pair in _RENDERERS.items() if isinstance(thing, kind))
    if medium == "text":
        return as_text(thing)
    return html(as_page(thing), fragment=True) if as_page else f"<pre>{escape(as_text(thing))}</pre>"


def _first_rows(thing: Game | Interactions) -> tuple[terminal.Rows, int]:
    """As many rows as are worth showing, and how many are left out."""
    if isinstance(thing, Game):
        masks, count = up_to(thing.n, thing.n), 1 << thing.n
    else:
        masks, count = thing.masks(_MOST_ROWS), thing.count
    rows = {thing.roster.members(mask): export(thing.at(mask)) for mask in islice(masks, _MOST_ROWS)}
    return rows, count - len(rows)


def _values_text(thing: Game | Interactions) -> str:
    rows, left_out = _first_rows(thing)
    return terminal.values_text(repr(thing)[1:-1], rows) + f"\n… and {count_text(left_out)} more" * bool(left_out)


def _values_page(thing: Game | Interactions) -> Document:
    return notebook.values_page(repr(thing)[1:-1], thing.players, *_first_rows(thing))


def _report_text(report: Report) -> str:
    is_sweep = len({check.n for check in report}) > 1 and not any(check.comparisons for check in report)
    return tables.sweep_text(report) if is_sweep else terminal.report_text(report)


_RENDERERS: dict[type, tuple[Callable[[Any], str], Callable[[Any], Document] | None]] = {
    Game: (_values_text, _values_page),
    Interactions: (_values_text, _values_page),
    Report: (_report_text, notebook.report_page),
    Trace: (terminal.trace_text, notebook.trace_page),
    AxiomTable: (tables.axioms_text, notebook.axioms_page),
    Uniqueness: (tables.uniqueness_text, None),
    Judgement: (oracle_text.judgement_text, None),
    Audit: (oracle_text.audit_text, None),
}
