"""Formulas as LaTeX, for both LaTeX and Markdown: how they are written, how wide they are, and where they break.

No backslash is followed by punctuation within a line, because Markdown would take it for an escape.
"""

import re
from collections.abc import Iterator

from rich.cells import cell_len

from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Calculation
from symbolic_st.explain.render.typesetting import Typesetter

# Formulas as LaTeX, for both LaTeX and Markdown.
#
# No backslash is followed by punctuation within a line, because Markdown would take it for an escape.


_SIGNS = {
    "−": " - ", "+": " + ", "=": " = ", "≈": r" \approx ", "·": r" \cdot ", "\u2009": r"\thinspace ", "′": "'",
    "∂": r"\partial", "Δ": r"\Delta", "δ": r"\delta", "∅": r"\emptyset ", "⊇": r"\supseteq ", "⋯": r"\cdots ",
    "∩": r"\cap ", "…": r"\dots ", "{": r"\lbrace ", "}": r"\rbrace ", "|": r"\vert ", "∪": r"\cup ",
    "⊆": r"\subseteq ", "≠": r" \neq ", "≤": r" \leq ", "≥": r" \geq ", "∞": r"\infty ",
    "<": " < ", ">": " > ",
}  # fmt: skip
_GREEK = "alpha beta gamma epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau phi chi psi omega"
_SHORT_START, _INDENT, _GAP = 8, 2, 2  # In ems. A wider start of a calculation gets rows of its own.
TEXT_WIDTH = 32.5
"""The least of the article class, which is at 11 points."""
_TOKEN = re.compile(r"\\[A-Za-z]+ ?|\\.|.", re.DOTALL)
_CHARACTERS = (
    dict.fromkeys("ijl.,:;'![]", 0.28)
    | dict.fromkeys("Ifrst() -~", 0.39)
    | dict.fromkeys("0123456789acegoz/*?", 0.5)
    | dict.fromkeys("bdhknpquvxy", 0.56)
    | dict.fromkeys("mMW", 1.0)
)
_OTHER_CHARACTER = 0.78
_SPACED_SIGNS = dict.fromkeys(
    ["+", "-", "=", "<", ">", r"\approx", r"\neq", r"\leq", r"\geq", r"\cdot", r"\subseteq", r"\cup"], 1.35
)
"""With the space around them. A formula can break after each."""
_COMMANDS = (
    dict.fromkeys([r"\text", r"\mathit", r"\ensuremath", r"\mbox", r"\bigl", r"\bigr", r"\beginR", r"\endR"], 0.0)
    | dict.fromkeys([r"\lbrace", r"\rbrace", r"\emptyset", r"\delta", r"\{", r"\}", r"\vert", r"\dag"], 0.5)
    | {r"\thinspace": 0.17, r"\dots": 1.4, r"\cdots": 1.4, r"\sum": 1.6, r"\quad": 1.0}
)
_OTHER_COMMAND = 0.9
_SCRIPT, _BOLD, _ITALIC = 0.8, 1.17, 1.12


class TexMath(Typesetter):
    def sign(self, character: str) -> str:
        return _SIGNS[character]

    def letters(self, name: str) -> str:
        if name == "π" or name in _GREEK.split():
            return r"\pi " if name == "π" else rf"\{name} "
        return name if len(name) == 1 else rf"\mathit{{{name}}}"

    def words(self, text: str) -> str:
        return "-" if text == "−" else rf"\text{{{text}}}"

    def scripts(self, base: str, below: str = "", above: str = "") -> str:
        lower = f"_{{{below}}}" if below else ""
        upper = f"^{{{above}}}" if above else ""
        return base.rstrip() + lower + upper if below or above else base

    def fraction(self, numerator: str, denominator: str) -> str:
        return rf"\frac{{{numerator}}}{{{denominator}}}"

    def root(self, body: str) -> str:
        return rf"\sqrt{{{body}}}"

    def big(self, operator: str, below: str, above: str = "") -> str:
        return self.scripts(r"\int" if operator == "∫" else r"\sum", below, above) + " "

    def bracket(self, character: str) -> str:
        return r"\bigl[" if character == "[" else r"\bigr]"

    def inline(self, node: m.Formula) -> str:
        mark = r"\approx " if self.is_rounded(node) else ""
        return (mark + self.whole(node)).strip()

    def rows(self, calculation: Calculation) -> list[str]:
        """The rows of an alignment that fits the text. A single row has no point of alignment."""
        start = self.whole(calculation.start)
        lines = [[self.sign(line.sign), *self.pieces(line.formula)] for line in calculation.next_lines]
        remarks = [self.whole(line.remark) if line.remark else "" for line in calculation.next_lines]
        on_one_line = start + "".join(piece for line in lines for piece in line)
        if not any(remarks) and displayed_width(on_one_line) <= TEXT_WIDTH:
            return [on_one_line]
        is_short = displayed_width(start) <= _SHORT_START
        room = TEXT_WIDTH - (displayed_width(start) if is_short else 0)
        room -= _GAP + max(map(displayed_width, remarks)) if any(remarks) else 0
        rows = [] if is_short else _filled(["", *self.pieces(calculation.start)], room)
        for next_line, line, remark in zip(calculation.next_lines, lines, remarks, strict=True):
            is_term = next_line.sign in "+−"
            rows += _filled([r"\quad {}" + line[0], *line[1:]], room - 1) if is_term else _filled(line, room)
            rows[-1] += remark and f" && {remark}"
        return [f"{start} {rows[0]}", *rows[1:]] if is_short else rows


def _filled(line: list[str], room: float) -> list[str]:
    """A sign and the pieces after it, on as many rows as they need. The sign stays with the first piece."""
    sign, first, *pieces = line
    rows, used = [f"&{sign}{first}"], displayed_width(sign + first)
    for piece in pieces:
        if used + displayed_width(piece) > room:
            rows.append(r"&\qquad {}")
            used = _INDENT
        rows[-1] += piece
        used += displayed_width(piece)
    return rows


_Group = list["str | _Group"]


def width(tex: str) -> float:
    """How wide TeX will set a line of our own LaTeX, in ems of Computer Modern. The estimate errs on the wide side."""
    return sum(stretches(tex))


def displayed_width(formula: str) -> float:
    """The width of a displayed formula, in which fractions have their full size."""
    return width("$" + formula.replace(r"\frac", r"\dfrac") + "$")


def stretches(tex: str) -> list[float]:
    """The widths between the places at which a line can break."""
    result = [0.0]
    for ems, may_break in _widths(_grouped(tex), in_formula=False):
        result[-1] += ems
        if may_break:
            result.append(0.0)
    return result


def _grouped(tex: str) -> _Group:
    open_groups: list[_Group] = [[]]
    for token in _TOKEN.findall(tex):
        if token == "{":
            open_groups.append([])
        elif token == "}":
            closed = open_groups.pop()
            open_groups[-1].append(closed)
        else:
            open_groups[-1].append(token.rstrip() if len(token) > 2 else token)
    return open_groups[0]


def _widths(group: str | _Group, in_formula: bool) -> Iterator[tuple[float, bool]]:
    """The width of each thing, and whether a line can break after it."""

    def whole(inner: str | _Group) -> float:
        return sum(ems for ems, _ in _widths(inner, in_formula))

    tokens = iter(group)
    for token in tokens:
        if isinstance(token, list):
            yield whole(token), False
        elif token == "$":
            in_formula = not in_formula
        elif token in (r"\frac", r"\dfrac"):
            scale = _SCRIPT if token == r"\frac" else 1
            yield 0.25 + scale * max(whole(next(tokens)), whole(next(tokens))), False
        elif token == r"\textbf":
            yield from ((_BOLD * ems, may_break) for ems, may_break in _widths(next(tokens), in_formula))
        elif token == r"\allowbreak" or (in_formula and token == " "):
            yield 0, token != " "
        elif in_formula and token in "_^":
            yield _SCRIPT * whole(next(tokens)), False
        elif in_formula and token in _SPACED_SIGNS:
            yield _SPACED_SIGNS[token], True
        elif token.startswith("\\"):
            yield _COMMANDS.get(token, _OTHER_COMMAND), False
        elif cell_len(token) > 1:
            yield 1, True
        else:
            ems = _CHARACTERS.get(token, _OTHER_CHARACTER)
            if in_formula:
                yield 0.45 if token == "," else ems * _ITALIC if token.isalpha() else ems, False
            else:
                yield ems, token in " -"
