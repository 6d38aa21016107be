"""The document of a result that is asked to show itself."""

import os
from pathlib import Path

from symbolic_st.errors import InputError
from symbolic_st.explain.document import Document, Figure
from symbolic_st.explain.figures import svg
from symbolic_st.explain.render.html import html
from symbolic_st.explain.render.text import text
from symbolic_st.explain.results import axioms, estimators, oracle, proofs, reports, traces, values
from symbolic_st.explain.tracing import Trace
from symbolic_st.formats.files import named_errors
from symbolic_st.formats.writing import write_text
from symbolic_st.games.game import Game
from symbolic_st.indices.result import Interactions
from symbolic_st.oracle.audits.estimators.results import EstimatorAudit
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
        case EstimatorAudit():
            return estimators.estimator_document(result)
        case Audit():
            return oracle.audit_document(result)
    raise TypeError(f"There is no document for a {type(result).__name__}.")


def as_text(result: object) -> str:
    return text(document_of(result))


def as_html(result: object) -> str:
    return html(document_of(result), fragment=True)


def save_figure(result: object, path: str | os.PathLike[str]) -> None:
    figures = [block for block in document_of(result).blocks if isinstance(block, Figure)]
    with named_errors(path):
        if Path(path).suffix.lower() != ".svg":
            raise InputError("the name must end in .svg.")
        if not figures:
            raise InputError("there is nothing to plot.")
    write_text(path, svg(figures[0].drawing))
