"""Typeset formulas as MathML while the manual is built, so that reading it needs neither a network nor a script."""

import re
from itertools import pairwise

from docutils import nodes
from docutils.utils import get_source_line
from math_core import LatexError, LatexToMathML
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.writers.html5 import HTML5Translator

_CONVERTER = LatexToMathML(fancy_error=False)
_PRIMED = re.compile(r"<msup>(<mi>.</mi>)<mo>([′″‴⁗])</mo></msup>")
_DISPLAYED = r"\displaystyle "
_PUNCTUATION = re.compile(r"[.,;:!?)、。）]+")


class FormulaError(SphinxError):
    category = "A formula cannot be typeset"


def mathml(node: nodes.Element, tex: str, is_displayed: bool = False) -> str:
    try:
        markup = _CONVERTER.convert_with_local_state(tex, displaystyle=is_displayed)
    except LatexError as error:
        source, line = get_source_line(node)
        raise FormulaError(f"{source}, line {line}: cannot typeset {node.astext()}: {error}") from None
    # A font's prime is raised already. As a superscript, Chromium would raise and shrink it again.
    return _PRIMED.sub(r'<mrow>\1<mo lspace="0.05em" rspace="0">\2</mo></mrow>', markup)


def _split(tex: str, pattern: str, opening: str, closing: str) -> list[str]:
    """The TeX, cut before each match of a pattern that stands outside all brackets of these kinds."""
    starts = (match.start() for match in re.finditer(pattern, tex))
    cuts = [at for at in starts if sum(map(tex[:at].count, opening)) == sum(map(tex[:at].count, closing))]
    return [piece for start, end in pairwise([0, *cuts, None]) if (piece := tex[start:end]).strip()]


def wrapping(node: nodes.Element, tex: str, style: str = "") -> str:
    """A browser breaks no line within MathML. So each factor, and each member of a long set, is a formula by itself."""
    terms = []
    for term in _split(tex, r" (?:[-+=]|\\approx) ", "({", ")}"):
        pieces = _split(term, r"\\thinspace|(?<=,)" if term.count(",") > 3 else r"\\thinspace", "{", "}")
        terms.append("".join(mathml(node, style + "{}" * piece.startswith(" ") + piece) for piece in pieces))
    return "".join(f'<span class="term">{term}</span>' for term in terms)


def wrapping_rows(node: nodes.Element) -> str:
    """An equation of a worked example, as a grid. Its rows are broken by the browser, and not where LaTeX has it."""
    body = re.sub(r"\\(begin|end)\{aligned\}|\\\\\n&\\qquad \{\}", "", node.astext()).strip()
    cells = (cell for row in body.split("\\\\\n") for cell in row.rpartition("&")[::2])
    return "".join(f'<span class="cell">{wrapping(node, cell, _DISPLAYED)}</span>' for cell in cells)


def _is_worked_example(writer: HTML5Translator) -> bool:
    return writer.builder.current_docname.startswith("gallery/")


def visit_inline(writer: HTML5Translator, node: nodes.math) -> None:
    markup = (wrapping if _is_worked_example(writer) else mathml)(node, node.astext())
    writer.body.append(f'<span class="formula">{markup}{node.get("punctuation", "")}</span>')
    raise nodes.SkipNode


def visit_block(writer: HTML5Translator, node: nodes.math_block) -> None:
    markup = wrapping_rows(node) if _is_worked_example(writer) else mathml(node, node.astext(), is_displayed=True)
    writer.body.append(f"{writer.starttag(node, 'div', CLASS='equation')}{markup}</div>\n")
    raise nodes.SkipNode


def attach_punctuation(app: Sphinx, doctree: nodes.document, name: str) -> None:
    """Move a full stop or a comma into the formula before it. A browser would break the line between the two."""
    if app.builder.format != "html":
        return
    for formula in list(doctree.findall(nodes.math)):
        following = formula.next_node(descend=False, siblings=True)
        if isinstance(following, nodes.Text) and (match := _PUNCTUATION.match(following)):
            formula["punctuation"] = match.group()
            formula.parent[formula.parent.index(formula) + 1] = nodes.Text(following[match.end() :])


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_html_math_renderer("mathml", (visit_inline, None), (visit_block, None))
    app.connect("doctree-resolved", attach_punctuation)
    return {"parallel_read_safe": True}
