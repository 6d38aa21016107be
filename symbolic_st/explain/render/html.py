"""A document as one HTML file that needs no network. Formulas are plain markup, so they wrap like text."""

from collections.abc import Iterator
from html import escape as escape_markup

from symbolic_st.errors import count_text
from symbolic_st.exact.text import printable
from symbolic_st.explain.document import (
    Code,
    Document,
    Equation,
    Figure,
    Heading,
    Inline,
    Paragraph,
    Strong,
    Table,
)
from symbolic_st.explain.figures import Stepper, stepper_html, svg
from symbolic_st.explain.formula import Formula
from symbolic_st.explain.render.mathematics import Typesetter, is_rounded, relations
from symbolic_st.explain.render.typesetting import typeset

_STYLE = """<style>
.sst{overflow-wrap:anywhere}
.sst .math{font-family:"STIX Two Text",Cambria,"Times New Roman","DejaVu Serif",serif;font-size:1.05em}
.sst .piece{display:inline-block;white-space:pre;text-indent:0}
.sst .equation{margin:.7em 0 .7em 1em;line-height:2;overflow-x:auto;overflow-y:hidden;padding:.2em 0}
.sst .side{display:block;padding-left:2.4em;text-indent:-1.2em}
.sst .side:first-child{text-indent:-2.4em}
.sst .stack{display:inline-flex;flex-direction:column;vertical-align:middle;text-align:center;line-height:1.2}
.sst .fraction{font-size:.85em;margin:0 .12em}
.sst .fraction>:first-child{border-bottom:1px solid}
.sst .limits{font-size:.68em;margin-right:.25em;text-align:left}
.sst .big{font-size:1.5em;vertical-align:middle;line-height:1}
.sst .root{border-top:1px solid}
.sst sub,.sst sup{font-size:.7em;line-height:0}
.sst .scroll{overflow-x:auto}
.sst table{border-collapse:collapse;margin:.8em auto}
.sst th,.sst td{padding:.25em .8em;border-bottom:1px solid #8884;text-align:left;overflow-wrap:break-word}
.sst figure{margin:1.4em 0;text-align:center}
.sst figcaption{font-size:.9em;opacity:.8}
</style>"""
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>body{{max-width:52em;margin:2em auto;padding:0 1em;font:17px/1.5 system-ui,sans-serif;color:#1d2430}}</style>
</head>
<body>
<h1>{title}</h1>
{body}
</body>
</html>
"""


class HtmlMath(Typesetter):
    def sign(self, character: str) -> str:
        return character if character == "\u2009" else super().sign(character)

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
    return escape_markup(printable(text)).replace("$", "<span>$</span>")  # A notebook would look for formulas.


def html(document: Document, fragment: bool = False) -> str:
    body = "\n".join([_STYLE, '<div class="sst">', *_blocks(typeset(document)), "</div>"])
    return body + "\n" if fragment else _PAGE.format(title=escape_markup(printable(document.title)), body=body)


def _blocks(document: Document) -> Iterator[str]:
    math, measure = HtmlMath(document.players), Typesetter(document.players)

    def spans(mark: str, pieces: list[str]) -> str:
        return "".join(f'<span class="piece">{piece}</span>' for piece in [mark + pieces[0], *pieces[1:]])

    def inline(part: Inline) -> str:
        if isinstance(part, Formula):
            mark = "≈ " if is_rounded(part) else ""
            return f'<span class="math">{spans(mark, math.pieces(part))}</span>'
        return f"<b>{escape(part.text)}</b>" if isinstance(part, Strong) else escape(str(part))

    for block in document.blocks:
        match block:
            case Heading(text):
                yield f"<h2>{escape(text)}</h2>"
            case Paragraph(parts):
                yield f"<p>{''.join(map(inline, parts))}</p>"
            case Equation(sides):
                marks = ["", *map(math.sign, relations(sides))]
                rows = [spans(mark, math.pieces(side)) for mark, side in zip(marks, sides, strict=True)]
                joined = (
                    len(rows)
                    if sum(len(measure.whole(side)) for side in sides) < 70
                    else 1 + (len(measure.whole(sides[0])) <= 12)
                )
                lines = "".join(f'<span class="side">{row}</span>' for row in ["".join(rows[:joined]), *rows[joined:]])
                yield f'<div class="equation math">{lines}</div>'
            case Table(header, cells, _, left_out):
                rows = ["".join(f"<th>{inline(part)}</th>" for part in header)]
                rows += ["".join(f"<td>{inline(part)}</td>" for part in row) for row in cells]
                if left_out:
                    rows.append(f'<td colspan="{len(header)}">… and {count_text(left_out)} more rows</td>')
                yield '<div class="scroll"><table>' + "\n".join(f"<tr>{row}</tr>" for row in rows) + "</table></div>"
            case Figure(drawing, caption):
                yield f"<figure>{svg(drawing)}<figcaption>{escape(caption)}</figcaption></figure>"
            case Code(code):
                yield '<pre class="scroll">' + "\n".join(map(escape, code)) + "</pre>"
            case Stepper():
                yield stepper_html(block)
