"""A document as LaTeX."""

import re
from collections.abc import Iterator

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
from symbolic_st.explain.figures import tikz
from symbolic_st.explain.formula import Formula
from symbolic_st.explain.render.mathematics import Typesetter
from symbolic_st.explain.render.tex_math import TexMath
from symbolic_st.explain.render.typesetting import typeset

_ESCAPES = {character: rf"\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}",
    "[": "{[}", "]": "{]}",
    "*": "{*}", "-": "-{}", "'": "'{}", ",": ",{}", "∅": r"\ensuremath{\emptyset}", "δ": r"\ensuremath{\delta}",
    "−": r"\ensuremath{-}", "…": r"\dots{}", "→": r"\ensuremath{\to}", "≈": r"\ensuremath{\approx}",
    "×": r"\ensuremath{\times}", "·": r"\ensuremath{\cdot}", "≠": r"\ensuremath{\neq}", "†": r"\dag{}",
    "∂": r"\ensuremath{\partial}", "Δ": r"\ensuremath{\Delta}", "∩": r"\ensuremath{\cap}",
}  # fmt: skip
_BEYOND_PDFLATEX = re.compile(r"[^\x00-\u017fȘșȚț–—‘’“”€]|[ĦħĸĿŀŉŦŧſ]")
_PACKAGES = "amsmath,amssymb,array,tikz"
_TABLE_WIDTH = 72

_PREAMBLE = rf"""\documentclass[11pt]{{article}}
\usepackage[a4paper,margin=2.5cm]{{geometry}}
\usepackage{{{_PACKAGES}}}
\setlength{{\parindent}}{{0pt}}
\setlength{{\parskip}}{{0.6em}}
\allowdisplaybreaks
\sloppy
"""
_LATIN_FONTS = "\\usepackage[T1]{fontenc}\n\\usepackage{lmodern}\n"
_UNICODE_FONTS = r"""\usepackage{iftex}
\ifPDFTeX
  \errmessage{Some names are in a script that pdflatex cannot set. Compile with xelatex}
\fi
\usepackage{fontspec}
% Name a font that has your script here, if this one does not.
\IfFontExistsTF{FONT}{\setmainfont{FONT}}{}
\tracinglostchars=3
"""


def escape(text: str) -> str:
    return "".join(_ESCAPES.get(character, character) for character in printable(text))


def needs_unicode_engine(source: str) -> bool:
    return _BEYOND_PDFLATEX.search(source) is not None


def latex(document: Document, fragment: bool = False) -> str:
    body = "\n\n".join(_blocks(typeset(document))) + "\n"
    if fragment:
        return f"% Needs \\usepackage{{{_PACKAGES}}} and \\usepackage[T1]{{fontenc}}.\n{body}"
    font = "Noto Serif CJK JP" if re.search("[\u2e80-\ud7ff]", body) else "DejaVu Serif"
    fonts = _UNICODE_FONTS.replace("FONT", font) if needs_unicode_engine(body) else _LATIN_FONTS
    title = rf"{{\LARGE\bfseries {escape(document.title)}\par}}"
    return f"{_PREAMBLE}{fonts}\\begin{{document}}\n{title}\n\n{body}\\end{{document}}\n"


def _blocks(document: Document) -> Iterator[str]:
    tex = TexMath(document.players)
    for block in document.blocks:
        match block:
            case Heading(text):
                yield rf"\subsection*{{{escape(text)}}}"
            case Paragraph(parts):
                yield "".join(_inline(part, tex) for part in parts)
            case Equation(sides):
                yield "\n".join(
                    [r"\vspace{-\baselineskip}\begin{align*}", " \\\\\n".join(tex.lines(sides)), r"\end{align*}"]
                )
            case Table():
                yield _table(block, tex)
            case Code(lines):
                rows = (r"\mbox{}" + escape(line).replace(" ", r"\ ") for line in lines)
                yield "{\\raggedright\\ttfamily\\small\n" + "\\\\\n".join(rows) + "\\par}"
            case Figure(drawing, caption):
                yield _centred(f"{tikz(drawing, escape)}\n\n\\medskip{{\\small {escape(caption)}\\par}}")


def _inline(part: Inline, tex: TexMath) -> str:
    if isinstance(part, Formula):
        return "$" + tex.inline(part).replace(",", r",\allowbreak ") + "$"
    words = r"\allowbreak{}".join(map(escape, re.split(r"(?<=\S{14})(?=\S)", str(part))))
    return rf"\textbf{{{words}}}" if isinstance(part, Strong) else words


def _table(table: Table, tex: TexMath) -> str:
    """Columns wrap only if the table would be too wide; then the widest give way."""
    measure = Typesetter(tex.players)

    def width(part: Inline) -> int:
        return len(measure.whole(part) if isinstance(part, Formula) else str(part))

    widths = [max(map(width, column)) + 2 for column in zip(table.header, *table.rows, strict=True)]
    cap = next(cap for cap in range(_TABLE_WIDTH, 0, -1) if sum(min(w, cap) + 2 for w in widths) <= _TABLE_WIDTH)
    columns = "".join(
        "l" if w <= cap else rf">{{\raggedright\arraybackslash}}p{{{cap / _TABLE_WIDTH:.2f}\linewidth}}" for w in widths
    )
    head, *rows = (" & ".join(_inline(part, tex) for part in row) + r" \\" for row in (table.header, *table.rows))
    if table.left_out:
        rows.append(
            rf"\multicolumn{{{len(widths)}}}{{l}}{{{escape(f'… and {count_text(table.left_out)} more rows')}}} \\"
        )
    pages = (rows[start : start + 20] for start in range(0, len(rows), 20))
    start = rf"\renewcommand{{\arraystretch}}{{1.45}}\begin{{tabular}}{{{columns}}}"
    return "\n".join(
        _centred("\n".join([start, r"\hline", head, r"\hline", *page, r"\hline", r"\end{tabular}"])) for page in pages
    )


def _centred(body: str) -> str:
    return f"\\begin{{center}}\\begin{{minipage}}{{\\linewidth}}\\centering\n{body}\n\\end{{minipage}}\\end{{center}}"
