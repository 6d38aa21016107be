"""The document of a result that is asked to show itself."""

import os
from dataclasses import replace
from pathlib import Path

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.explain.document import Document, Figure
from symbolic_st.explain.figures import svg
from symbolic_st.explain.render.html import html
from symbolic_st.explain.render.latex import latex
from symbolic_st.explain.render.markdown import markdown
from symbolic_st.explain.render.text import text
from symbolic_st.explain.results import axioms, estimators, oracle, proofs, reports, traces, values, weights
from symbolic_st.explain.tracing import Trace
from symbolic_st.formats.files import named_errors, write_text
from symbolic_st.games.game import Game
from symbolic_st.indices.interactions import Interactions
from symbolic_st.oracle.judgement import Audit, EstimatorAudit, Judgement
from symbolic_st.theorems.axiom_table import AxiomTable
from symbolic_st.theorems.axioms.characterising import Characterisation
from symbolic_st.theorems.characterisation import Uniqueness
from symbolic_st.theorems.conjectures.bounds import Bounds
from symbolic_st.theorems.verdict import Check, Report
from symbolic_st.theorems.weights import SizeWeights


def document_of(result: object, for_paper: bool = False) -> Document:
    """At a prompt, a long result is cut short. For a paper it is whole, and can be read by itself."""
    match result:
        case Game() | Interactions():
            return values.paper_document(result) if for_paper else values.preview_document(result)
        case Trace():
            return traces.trace_document(result)
        case Check():
            return document_of(Report((result,)), for_paper)
        case Report():
            return reports.report_document(result, for_paper)
        case AxiomTable():
            return axioms.axioms_document(result, for_paper)
        case Uniqueness():
            return axioms.uniqueness_document(result, for_paper)
        case Characterisation():
            return axioms.characterisation_document(result, for_paper)
        case Bounds():
            return proofs.bounds_document(result, for_paper)
        case SizeWeights():
            return weights.weights_document(result, for_paper)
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


def as_latex(result: object, fragment: bool, digits: int | None) -> str:
    return latex(_paper_document(result, digits), fragment)


def as_markdown(result: object, fragment: bool, digits: int | None) -> str:
    return markdown(_paper_document(result, digits), fragment)


def _paper_document(result: object, digits: int | None) -> Document:
    if digits is None:
        return replace(document_of(result, for_paper=True), for_paper=True)
    if type(digits) is not int or not 1 <= digits <= limits.DIGITS:
        raise InputError(f"digits={brief(digits)} must be a whole number from 1 to {limits.DIGITS:,}.")
    if isinstance(result, Game | Interactions):
        return replace(values.paper_document(result, digits), for_paper=True)
    if isinstance(result, Trace):
        return replace(traces.trace_document(result, digits), for_paper=True)
    raise InputError("digits= is for games, values and traces. The numbers behind a verdict are not rounded.")


def save_figure(result: object, path: str | os.PathLike[str]) -> None:
    figures = [block for block in document_of(result).blocks if isinstance(block, Figure)]
    with named_errors(path):
        if Path(path).suffix.lower() != ".svg":
            raise InputError("the name must end in .svg.")
        if not figures:
            raise InputError("there is nothing to plot.")
    write_text(path, svg(figures[0].drawing))
