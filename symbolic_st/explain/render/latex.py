"""A document as LaTeX: its blocks, its text with the fonts that this needs, and its tables."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from symbolic_st.exact.text import printable
from symbolic_st.explain.document import Calculation, Code, Document, Figure, Heading, Inline, Paragraph, Strong, Table
from symbolic_st.explain.figures.export import tikz
from symbolic_st.explain.formula import Formula
from symbolic_st.explain.language import EAST_ASIAN, RIGHT_TO_LEFT, isolated
from symbolic_st.explain.render.tex_math import TEXT_WIDTH, TexMath, stretches, width
from symbolic_st.explain.render.typesetting import prepared

_PACKAGES = {
    "array": r"\arraybackslash",
    "booktabs": r"\toprule",
    "graphicx": r"\rotatebox",
    "longtable": r"\begin{longtable}",
    "tikz": r"\begin{tikzpicture}",
}
"""Those beside amsmath, each with the command that calls for it."""
_CLASS = "\\documentclass[11pt]{article}\n\\usepackage[a4paper,margin=2.5cm]{geometry}\n"
_SETTINGS = "\\setlength{\\parindent}{0pt}\\setlength{\\parskip}{0.6em}\\allowdisplaybreaks\\sloppy\n"
_SHRUNK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_UNBROKEN_EMS = 10
"""A wider piece of a formula may break after its commas."""
_ESCAPES = {character: rf"\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}",
    "[": "{[}", "]": "{]}",
    "*": "{*}", "∅": r"\ensuremath{\emptyset}", "δ": r"\ensuremath{\delta}",
    "−": r"\ensuremath{-}", "…": r"\dots{}", "→": r"\ensuremath{\to}", "≈": r"\ensuremath{\approx}",
    "×": r"\ensuremath{\times}", "·": r"\ensuremath{\cdot}", "≠": r"\ensuremath{\neq}", "†": r"\dag{}",
    "∂": r"\ensuremath{\partial}", "Δ": r"\ensuremath{\Delta}", "∩": r"\ensuremath{\cap}",
    "≤": r"\ensuremath{\leq}", "≥": r"\ensuremath{\geq}", "⊆": r"\ensuremath{\subseteq}", "∪": r"\ensuremath{\cup}",
    "²": r"\ensuremath{^2}",
    "\u00a0": "~", "\u202f": r"\,", "\u3000": r"\quad{}", "\u200e": "", "\u200f": "", "\u061c": "",
}  # fmt: skip
_BEYOND_PDFLATEX = re.compile(r"[^\x00-\u017fȘșȚț–—‘’“”€]|[ĦħĸĿŀŉŦŧſ]")
_BEYOND_DEFAULT_ENCODING = re.compile(r"[^\x00-\x7f]|\\textquotedbl|\\_")
_LIGATURE = re.compile(r"([-',])(?=\1)|-$")
"""TeX would join this sign to the next one."""
_LONG_WORD = re.compile(rf"(?<=[^-\s{EAST_ASIAN}]{{14}})(?=[^\s{EAST_ASIAN}])")
"""A place in a word of more than 14 letters. East Asian text has no spaces, and its own rules for breaking."""
_LATIN_FONTS = "\\usepackage[T1]{fontenc}\n\\usepackage{lmodern}\n"
_UNICODE_ENGINE = r"""\usepackage{iftex}
\ifPDFTeX
  \errmessage{This text is in a script that pdflatex cannot set. Compile with xelatex}
\fi
\usepackage{fontspec}
\tracinglostchars=3
% The last of these fonts that is installed is used. Add one that has your script, if they do not.
"""
_EAST_ASIAN_FONTS = ("Yu Mincho", "Hiragino Mincho ProN", "Noto Serif CJK JP")
_EAST_ASIAN_BREAKS = '\\ifXeTeX\\XeTeXlinebreaklocale "ja@lb=strict" \\XeTeXlinebreakskip=0pt plus 1pt\\fi\n'
_BIDIRECTIONAL = r"""\TeXXeTstate=1
% Names that run from right to left are set in the sans font.
\let\plainbeginR\beginR
\protected\def\beginR{\sffamily\plainbeginR}
"""
_GAP, _SMALL_GAP = 1.2, 0.8  # Between two columns, in ems.
_SMALL = 0.93  # The width of \small type.
_OTHER_FONTS = 1.25  # Those for other scripts are so much wider.
_UPRIGHT_WIDTH, _UPRIGHT_HEIGHT = 1.2, 14  # Of a heading, in ems.
_UNBROKEN_LINES = 24  # Of a table that stays on one page, and of a row.
_NUMBER = re.compile(r"(\$-?)?\$?([\d.,]+|\\frac\{\d+\}\{\d+\})\$?")


def latex(document: Document, fragment: bool = False) -> str:
    body = "\n\n".join(_blocks(prepared(document))) + "\n"
    body = body.replace("\n\n\\begin{align*}", "\n\\begin{align*}")  # It goes on from the sentence before it.
    names = ["amsmath", *(name for name, command in _PACKAGES.items() if command in body)]
    packages = rf"\usepackage{{{','.join(names)}}}"
    if fragment:
        needs = " and ".join(filter(None, [packages, needs_of(body)]))
        return f"% Needs {needs}.\n\\par\\begingroup{_SETTINGS}{body}\\par\\endgroup\n"
    title = rf"{{\LARGE\bfseries\raggedright {escape(document.title)}\par}}"
    preamble = f"{_CLASS}{packages}\n{_SETTINGS}{fonts_for(title + body)}"
    return f"{preamble}\\begin{{document}}\n{title}\n\n{body}\\end{{document}}\n"


def _blocks(document: Document) -> Iterator[str]:
    tex = TexMath(document)
    for before, block in pairwise((None, *document.blocks)):
        match block:
            case Heading(text):
                yield rf"\subsection*{{{escape(text)}}}"
            case Paragraph(parts):
                yield _inline(parts, tex)
            case Calculation():
                *first, last = tex.rows(block)
                rows = " \\\\*\n".join(filter(None, [" \\\\\n".join(first), last]))  # The last row starts no page.
                yield f"\\begin{{align*}}\n{rows}\n\\end{{align*}}"
            case Table():
                header, *cells = ([_inline(part, tex) for part in row] for row in (block.header, *block.rows))
                more = escape(document.words.text("more_rows", count=block.left_out)) if block.left_out else ""
                yield ("\\nopagebreak\n" if isinstance(before, Paragraph) else "") + _table(header, cells, more)
            case Code(lines):
                code = (r"\mbox{}" + escape(line).replace(" ", r"\ ") for line in lines)
                yield "{\\raggedright\\ttfamily\\small\n" + "\\\\\n".join(code) + "\\par}"
            case Figure(drawing, caption):
                picture = f"{_SHRUNK_TO_FIT}{{%\n{tikz(drawing, escape).rstrip()}}}"
                yield _centred(f"{picture}\n\n\\medskip{{\\small {escape(caption)}\\par}}")


def _inline(part: Inline, tex: TexMath) -> str:
    if isinstance(part, Formula):
        return f"${_breakable_formula(part, tex)}$"
    if isinstance(part, tuple):
        return "".join(_inline(each, tex) for each in part)
    words = breakable(str(part))
    return rf"\textbf{{{words}}}" if isinstance(part, Strong) else words


def _breakable_formula(formula: Formula, tex: TexMath) -> str:
    """A formula that may break within a long number or a long list. By itself, TeX breaks only after a sign."""
    pieces: list[str] = []
    for piece in tex.pieces(formula):
        if pieces and not piece.startswith(" "):
            pieces.append(r"\allowbreak ")
        pieces.append(piece.replace(",", r",\allowbreak ") if width(f"${piece}$") > _UNBROKEN_EMS else piece)
    source = ((r"\approx " if tex.is_rounded(formula) else "") + "".join(pieces)).strip()
    return f"{{{source}}}" if source.startswith(r"\approx") and len(pieces) == 1 else source


def _centred(body: str) -> str:
    return f"\\begin{{center}}\\begin{{minipage}}{{\\linewidth}}\\centering\n{body}\n\\end{{minipage}}\\end{{center}}"


def escape(text: str) -> str:
    return isolated(printable(text), _escaped, r"\mbox{\beginR{}", r"\endR}")


def _escaped(text: str) -> str:
    escaped = "".join(_ESCAPES.get(c, " " if unicodedata.category(c) == "Zs" else c) for c in text)
    return _LIGATURE.sub(r"\g<0>{}", escaped)


def breakable(text: str) -> str:
    """The text, escaped, so that a line may also break inside a very long word."""
    return r"\allowbreak{}".join(map(escape, _LONG_WORD.split(text)))


def needs_unicode_engine(source: str) -> bool:
    return _BEYOND_PDFLATEX.search(source) is not None


def fonts_for(source: str) -> str:
    """The part of a preamble that depends on the scripts in the text."""
    if not needs_unicode_engine(source):
        return _LATIN_FONTS
    if re.search(f"[{EAST_ASIAN}]", source):
        preamble = _font_choices("main", _EAST_ASIAN_FONTS) + _EAST_ASIAN_BREAKS
    else:
        preamble = _font_choices("main", ("DejaVu Serif",))
    if RIGHT_TO_LEFT.search(source):
        preamble += _font_choices("sans", ("DejaVu Sans",)) + _BIDIRECTIONAL
    return _UNICODE_ENGINE + preamble


def _font_choices(family: str, fonts: tuple[str, ...]) -> str:
    return "".join(rf"\IfFontExistsTF{{{font}}}{{\set{family}font{{{font}}}}}{{}}" + "\n" for font in fonts)


def needs_of(fragment: str) -> str:
    """The engine and fonts that a fragment needs, in a few words, for someone who pastes it into a paper."""
    if not needs_unicode_engine(fragment):
        return r"\usepackage[T1]{fontenc}" if _BEYOND_DEFAULT_ENCODING.search(fragment) else ""
    if RIGHT_TO_LEFT.search(fragment):
        return r"xelatex, with \TeXXeTstate=1 and a font that has its script"
    return "an engine and a font that can set its script"


Row = Sequence[str]


@dataclass(frozen=True)
class _Column:
    natural: float
    """Its width if nothing wraps."""
    least: float


def _table(header: Row, rows: Sequence[Row], last_line: str = "") -> str:
    """A table that is no wider than the text, and breaks over pages if it is long. Its cells are LaTeX already.

    What does not fit gives way in this sequence: the type gets smaller, the widest columns wrap, the headings stand
    upright, and at last each row becomes a paragraph. The last line runs across all columns.
    """
    scale = _OTHER_FONTS if any(needs_unicode_engine(cell) for row in (header, *rows) for cell in row) else 1
    sizes = [[[scale * ems for ems in stretches(cell)] for cell in row] for row in (header, *rows)]
    gaps = len(header) - 1
    columns, room = _columns(sizes), (TEXT_WIDTH - gaps * _SMALL_GAP) / _SMALL
    headings = header
    if _least(columns) > room and max(map(sum, sizes[0])) <= _UPRIGHT_HEIGHT:
        headings = [header[0], *(rf"\rotatebox{{90}}{{{heading}}}" for heading in header[1:])]
        columns = _columns([[sizes[0][0], *[[_UPRIGHT_WIDTH]] * gaps], *sizes[1:]])
    is_small = sum(column.natural for column in columns) + gaps * _GAP > TEXT_WIDTH
    widths = _widths(columns, room)
    heights = [max(math.ceil(sum(cell) / (ems or 1)) for cell, ems in zip(row, widths, strict=True)) for row in sizes]
    if _least(columns) > room or max(heights) > _UNBROKEN_LINES:
        return _paragraphs(header, rows, last_line)

    kinds = "".join(
        _wrapping(ems) if ems < column.natural else "r" if all(_NUMBER.fullmatch(row[place]) for row in rows) else "l"
        for place, (column, ems) in enumerate(zip(columns, widths, strict=True))
    )
    head = [r"\toprule", _line(headings), r"\midrule"]
    body = [*map(_line, rows), *([_line([rf"\multicolumn{{{len(header)}}}{{l}}{{{last_line}}}"])] if last_line else [])]
    settings = r"\renewcommand{\arraystretch}{1.3}" + (r"\small\setlength{\tabcolsep}{4pt}" if is_small else "")
    if sum(heights) <= _UNBROKEN_LINES:
        start, end = rf"\begingroup\smallskip\centering{settings}", r"\par\medskip\endgroup"
        lines = [rf"\begin{{tabular}}{{@{{}}{kinds}@{{}}}}", *head, *body, r"\bottomrule", r"\end{tabular}"]
    else:
        start, end = rf"\begingroup{settings}", r"\endgroup"
        repeated = [*head, r"\endhead", r"\bottomrule", r"\endfoot"]
        lines = [rf"\begin{{longtable}}{{@{{}}{kinds}@{{}}}}", *repeated, *body, r"\end{longtable}"]
    return "\n".join([start, *lines, end])


def _columns(sizes: Sequence[Sequence[Sequence[float]]]) -> list[_Column]:
    return [_Column(max(map(sum, cells)), max(map(max, cells))) for cells in zip(*sizes, strict=True)]


def _least(columns: Sequence[_Column]) -> float:
    return sum(column.least for column in columns)


def _widths(columns: Sequence[_Column], room: float) -> list[float]:
    """The widths of the columns. Those that wrap share the room by square roots, which gives the fewest lines."""
    for step in range(200, -1, -1):
        widths = [min(c.natural, max(c.least, step / 20 * math.sqrt(c.natural))) for c in columns]
        if sum(widths) <= room:
            break
    return widths


def _wrapping(ems: float) -> str:
    return rf">{{\raggedright\arraybackslash}}p{{{ems * _SMALL / TEXT_WIDTH:.3f}\linewidth}}"


def _line(row: Row) -> str:
    return " & ".join(row) + r" \\"


def _paragraphs(header: Row, rows: Sequence[Row], last_line: str) -> str:
    def entry(heading: str, cell: str) -> str:
        return rf"\emph{{{heading}}}: {cell}" if heading else cell

    lines = ["; ".join(entry(*pair) for pair in zip(header, row, strict=True) if pair[1]) for row in rows]
    items = (rf"\hangindent=2em {line}\par" for line in [*lines, last_line] if line)
    return "\n".join([r"\begingroup\raggedright", *items, r"\endgroup"])
