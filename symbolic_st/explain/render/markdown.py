"""A document as Markdown, as GitHub renders it."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from symbolic_st.exact.text import printable
from symbolic_st.explain.document import Calculation, Code, Document, Figure, Heading, Inline, Paragraph, Strong, Table
from symbolic_st.explain.formula import Formula
from symbolic_st.explain.language import isolated
from symbolic_st.explain.render.tex_math import TexMath
from symbolic_st.explain.render.typesetting import prepared

_MARKUP = re.compile(r"[\\`*_\[\]<>|$&~#@]|:(?=\S)|(?<=www)\.")
_LIST_MARK = re.compile(r"^(\d*)([-+.)])")
"""At the start of a paragraph, this could begin a list or a rule."""


def escape(text: str) -> str:
    """Plain text as Markdown. A dollar sign gets a span, as GitHub drops backslashes before it looks for formulas."""

    def plain(piece: str) -> str:
        return _MARKUP.sub(lambda match: "\\" + match.group(), piece).replace(r"\$", r"<span>\$</span>")

    return isolated(printable(text), plain, "&lrm;", "&lrm;")


def markdown(document: Document, fragment: bool = False, figure_files: Sequence[str] = ()) -> str:
    """The document as Markdown. Its figures are left out, unless `figure_files` names a file for each."""
    parts = list(_blocks(prepared(document), iter(figure_files)))
    if not fragment:
        parts.insert(0, f"# {escape(document.title)}")
    return "\n\n".join(parts) + "\n"


def _blocks(document: Document, files: Iterator[str]) -> Iterator[str]:
    tex = TexMath(document)

    def inline(part: Inline) -> str:
        if isinstance(part, Strong):
            return f"<b>{escape(part)}</b>"  # Stars would fail next to punctuation.
        if isinstance(part, Formula):
            return f"${tex.inline(part).replace('}_', '} _ ')}$"  # There, an underscore could open an emphasis.
        if isinstance(part, tuple):
            return "".join(map(inline, part))
        return escape(str(part))

    for block in document.blocks:
        match block:
            case Heading(text):
                yield f"## {escape(text)}"
            case Paragraph(parts):
                yield _LIST_MARK.sub(r"\1\\\2", inline(parts).strip())
            case Calculation():
                rows = " \\\\\n".join(tex.rows(block))
                body = f"\\begin{{aligned}}\n{rows}\n\\end{{aligned}}" if "&" in rows else rows
                yield f"```math\n{body}\n```"
            case Table(header, cells, _, left_out):
                head, *others = ("| " + " | ".join(map(inline, row)) + " |" for row in (header, *cells))
                yield "\n".join([head, "|" + "---|" * len(header), *others])
                if left_out:
                    yield escape(document.words.text("more_rows", count=left_out))
            case Code(lines):
                code = "\n".join(map(printable, lines))
                fence = max(["``", *re.findall("`+", code)], key=len) + "`"
                yield f"{fence}\n{code}\n{fence}"
            case Figure(drawing, caption) if name := next(files, None):
                yield f"![{escape(drawing.description)}]({quote(name)})"
                yield escape(caption)
