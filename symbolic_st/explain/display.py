"""The document of a result that is asked to show itself."""

from symbolic_st.explain.document import Document
from symbolic_st.explain.render.html import html
from symbolic_st.explain.render.text import text
from symbolic_st.explain.results import axioms, oracle, proofs, reports, traces, values
from symbolic_st.explain.tracing import Trace
from symbolic_st.games.game import Game
from symbolic_st.indices.result import Interactions
from symbolic_st.oracle.results import Audit, Judgement
from symbolic_st.theorems.axiom_table import AxiomTable
from symbolic_st.theorems.axioms.characterising import Characterisation
from symbolic_st.theorems.characterisation import Uniqueness
from symbolic_st.theorems.conjectures.bounds import Bounds
from symbolic_st.theorems.verdict import Check, Report


def document_of(result: object) -> Document:
    match result:
        case Game() | Interactions():
            return values.preview_document(result)
        case Trace():
            return traces.trace_document(result)
        case Check():
            return reports.report_document(Report((result,)))
        case Report():
            return reports.report_document(result)
        case AxiomTable():
            return axioms.axioms_document(result)
        case Uniqueness():
            return axioms.uniqueness_document(result)
        case Characterisation():
            return axioms.characterisation_document(result)
        case Bounds():
            return proofs.bounds_document(result)
        case Judgement():
            return oracle.judgement_document(result)
        case Audit():
            return oracle.audit_document(result)
    raise TypeError(f"There is no document for a {type(result).__name__}.")


def as_text(result: object) -> str:
    return text(document_of(result))


def as_html(result: object) -> str:
    return html(document_of(result), fragment=True)
