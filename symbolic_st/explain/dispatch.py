"""From a result to its document, and on to a format. A module is imported only when a result or a format needs it."""

import os
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.explain.document import Document, Figure

_DOCUMENTS = {
    "Game": ("results.value_tables", "values_document"),
    "Interactions": ("results.value_tables", "values_document"),
    "SizeWeights": ("results.value_tables", "weights_document"),
    "Trace": ("tracing", "trace_document"),
    "Check": ("results.reports", "report_document"),
    "Report": ("results.reports", "report_document"),
    "Bounds": ("results.reports", "bounds_document"),
    "AxiomTable": ("results.axioms", "axioms_document"),
    "Uniqueness": ("results.axioms", "uniqueness_document"),
    "Characterisation": ("results.axioms", "characterisation_document"),
    "Judgement": ("results.oracle", "judgement_document"),
    "Audit": ("results.oracle", "audit_document"),
    "EstimatorAudit": ("results.oracle", "estimator_document"),
}
"""For each class of results, the module and the function that make its document."""


def document_of(result: object, for_paper: bool = False, digits: int | None = None) -> Document:
    """The document of a result. At a prompt a long one is cut short. For a paper it is whole, and stands alone."""
    ours = (kind.__name__ for kind in type(result).__mro__ if kind.__module__.startswith("symbolic_st."))
    kind = next((name for name in ours if name in _DOCUMENTS), None)
    if kind is None:
        raise TypeError(f"There is no document for a {type(result).__name__}.")
    module, function = _DOCUMENTS[kind]
    make: Callable[..., Document] = getattr(import_module(f"{__package__}.{module}"), function)
    if digits is None:
        return replace(make(result, for_paper=for_paper), for_paper=for_paper)
    if type(digits) is not int or not 1 <= digits <= limits.DIGITS:
        raise InputError(f"digits={brief(digits)} must be a whole number from 1 to {limits.DIGITS:,}.")
    if kind not in ("Game", "Interactions", "Trace"):
        raise InputError("digits= is for games, values and traces. The numbers behind a verdict are not rounded.")
    return replace(make(result, for_paper=for_paper, digits=digits), for_paper=for_paper)


def written(result: object, form: str, for_paper: bool = False, digits: int | None = None, **options: bool) -> str:
    """The result as text, html, latex or markdown. The function of that name in `render` writes it."""
    module = "plain_text" if form == "text" else form
    write: Callable[..., str] = getattr(import_module(f"{__package__}.render.{module}"), form)
    return write(document_of(result, for_paper, digits), **options)


def save_figure(result: object, path: str | os.PathLike[str]) -> None:
    from symbolic_st.explain.figures.export import svg
    from symbolic_st.formats.files import named_errors, write_text

    figures = [block for block in document_of(result).blocks if isinstance(block, Figure)]
    with named_errors(path):
        if Path(path).suffix.lower() != ".svg":
            raise InputError("the name must end in .svg.")
        if not figures:
            raise InputError("there is nothing to plot.")
    write_text(path, svg(figures[0].drawing))
