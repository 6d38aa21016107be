"""A document as one HTML file that needs no network. Formulas are plain markup, so they wrap like text."""

import re
from collections.abc import Callable, Iterator
from html import escape as escape_markup
from importlib.resources import files

from rich.cells import cell_len

from symbolic_st.exact.text import printable
from symbolic_st.explain.document import (
    Calculation,
    Code,
    Document,
    Figure,
    Heading,
    Inline,
    Interactive,
    Paragraph,
    Strong,
    Table,
)
from symbolic_st.explain.figures.export import svg
from symbolic_st.explain.formula import Formula
from symbolic_st.explain.language import isolated
from symbolic_st.explain.render.typesetting import Typesetter, prepared

_STYLE = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
_PAGE = """<!DOCTYPE html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<style>
body{{max-width:52em;margin:2em auto;padding:0 16px;font:17px/1.6 system-ui,sans-serif;color:#1f2328;background:#fff}}
h1{{font-size:min(2em,7vw);line-height:1.3}}
@media screen and (prefers-color-scheme:dark){{body{{color:#e6edf3;background:#0d1117}}}}
</style>
</head>
<body>
<h1>{title}</h1>
{body}
</body>
</html>
"""
_PHONE_WIDTH = 36
"""The characters of a table that fit across a phone."""


class HtmlMath(Typesetter):
    def sign(self, character: str) -> str:
        return character if character == "\u2009" else escape_markup(super().sign(character))

    def letters(self, name: str) -> str:
        return f"<i>{name}</i>"

    def scripts(self, base: str, below: str = "", above: str = "") -> str:
        if below and above:
            return f'{base}<span class="stack limits"><span>{above}</span><span>{below}</span></span>'
        if below:
            return f"{base}<sub>{below}</sub>"
        return f"{base}<sup>{above}</sup>" if above else base

    def fraction(self, numerator: str, denominator: str) -> str:
        return f'<span class="stack fraction"><span>{numerator}</span><span>{denominator}</span></span>'

    def root(self, body: str) -> str:
        return f'√<span class="root">{body}</span>'

    def big(self, operator: str, below: str, above: str = "") -> str:
        return self.scripts(f'<span class="big">{operator}</span>', below, above) + "\u2009"


def escape(text: str) -> str:
    marked = isolated(printable(text), escape_markup, "<bdi>", "</bdi>")
    return marked.replace("$", "<span>$</span>")  # A notebook would look for formulas.


def html(document: Document, fragment: bool = False) -> str:
    language = document.words.code
    opening = f'<style>\n{_STYLE}</style>\n<div class="sst" lang="{language}">'
    body = "\n".join([opening, *_blocks(prepared(document)), "</div>"])
    if fragment:
        return body + "\n"
    return _PAGE.format(language=language, title=escape_markup(printable(document.title)), body=body)


def _blocks(document: Document) -> Iterator[str]:
    math, measure = HtmlMath(document), Typesetter(document)

    def spans(mark: str, pieces: list[str]) -> str:
        return "".join(f'<span class="piece">{piece}</span>' for piece in [mark + pieces[0], *pieces[1:]])

    def inline(part: Inline) -> str:
        if isinstance(part, Formula):
            mark = "≈ " if math.is_rounded(part) else ""
            return f'<span class="math">{spans(mark, math.pieces(part))}</span>'
        if isinstance(part, tuple):
            return "".join(map(inline, part))
        return f"<b>{escape(part)}</b>" if isinstance(part, Strong) else escape(str(part))

    for block in document.blocks:
        match block:
            case Heading(text):
                yield f"<h2>{escape(text)}</h2>"
            case Paragraph(parts):
                yield f"<p>{inline(parts)}</p>"
            case Calculation(start, next_lines):
                sides = [start, *(line.formula for line in next_lines)]
                marks = ["", *(math.sign(line.sign) for line in next_lines)]
                rows = [spans(mark, math.pieces(side)) for mark, side in zip(marks, sides, strict=True)]
                joined = len(rows) if sum(map(math.length, sides)) < 70 else 1 + (math.length(start) <= 12)
                lines = "".join(f'<span class="side">{row}</span>' for row in ["".join(rows[:joined]), *rows[joined:]])
                yield f'<div class="equation math">{lines}</div>'
            case Table():
                yield _table(block, inline, measure)
            case Figure(drawing, caption):
                yield f"<figure>{svg(drawing)}<figcaption>{escape(caption)}</figcaption></figure>"
            case Code(code):
                yield '<pre class="scroll">' + "\n".join(map(escape, code)) + "</pre>"
            case Interactive(fragment):
                yield fragment


def _table(table: Table, inline: Callable[[Inline], str], measure: Typesetter) -> str:
    """A table. If it is wide, each cell carries its heading, because a narrow page takes the columns apart."""
    columns = zip(table.header, *table.rows, strict=True)
    is_wide = sum(max(_unbroken_width(part, measure) for part in column) + 2 for column in columns) > _PHONE_WIDTH
    labels = [re.sub("<[^>]*>", "", inline(heading)) for heading in table.header]
    openings = [f'<td data-label="{label}">' if is_wide else "<td>" for label in labels]
    rows = ["".join(f"<th>{inline(part)}</th>" for part in table.header)]
    for row in table.rows:
        rows.append("".join(f"{opening}{inline(part)}</td>" for opening, part in zip(openings, row, strict=True)))
    if table.left_out:
        more = measure.document.words.text("more_rows", count=table.left_out)
        rows.append(f'<td colspan="{len(labels)}">{escape(more)}</td>')
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f'<div class="{"scroll wide" if is_wide else "scroll"}"><table>{body}</table></div>'


def _unbroken_width(part: Inline, measure: Typesetter) -> int:
    """The characters in the longest piece that has to stay on one line."""
    if isinstance(part, Formula):
        return max(map(len, measure.pieces(part))) + 2 * measure.is_rounded(part)
    if isinstance(part, tuple):
        return max((_unbroken_width(each, measure) for each in part), default=0)
    return max(map(cell_len, str(part).replace("\u3000", " ").split(" ")))
