"""Formulas as LaTeX, for both LaTeX and Markdown.

No backslash is followed by punctuation within a line, because Markdown would take it for an escape.
"""

from collections.abc import Sequence

from symbolic_st.explain import formula as m
from symbolic_st.explain.render.mathematics import Typesetter, is_rounded, relations

_LINE_WIDTH = 62
_SIGNS = {
    "−": " - ", "+": " + ", "=": " = ", "≈": r" \approx ", "·": r" \cdot ", "\u2009": r"\thinspace ", "′": "'",
    "∂": r"\partial", "Δ": r"\Delta", "δ": r"\delta", "∅": r"\emptyset ", "⊇": r"\supseteq ", "⋯": r"\cdots ",
    "∩": r"\cap ", "…": r"\dots ", "{": r"\lbrace ", "}": r"\rbrace ", "|": r"\vert ", "∪": r"\cup ",
    "⊆": r"\subseteq ", "≠": r" \neq ", "≤": r" \leq ", "≥": r" \geq ", "∞": r"\infty ",
    "<": " < ", ">": " > ",
}  # fmt: skip
_GREEK = "alpha beta gamma epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau phi chi psi omega"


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
        mark = r"\approx " if is_rounded(node) else ""
        return (mark + self.whole(node)).strip()

    def lines(self, sides: Sequence[m.Formula]) -> list[str]:
        """The rows of an alignment. A long first side gets rows of its own."""
        measure = Typesetter(self.players)
        widths = [list(map(len, measure.pieces(side))) for side in sides]
        marks = ["", *map(self.sign, relations(sides))]
        if sum(map(sum, widths)) + 3 * len(sides) <= _LINE_WIDTH + 8:
            return ["&" + "".join(mark + self.whole(side) for mark, side in zip(marks, sides, strict=True))]
        is_short = sum(widths[0]) <= 12
        rows: list[str] = []
        for place, (side, mark, piece_widths) in enumerate(zip(sides, marks, widths, strict=True)):
            if place == 0 and is_short:
                continue
            rows.append(("" if rows or not is_short else self.whole(sides[0]) + " ") + "&" + mark)
            used = 0
            for piece, width in zip(self.pieces(side), piece_widths, strict=True):
                if used and used + width > _LINE_WIDTH:
                    rows.append(r"&\qquad {}")
                    used = 4
                rows[-1] += piece
                used += width
        return rows
