"""What HTML, Markdown and LaTeX do alike before they write a document: its `Math` becomes formulas.

What is left is a flat run of headings, paragraphs, calculations, tables, figures and code.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import sympy

from symbolic_st import limits
from symbolic_st.calculus.notation import Math, Sentence
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import (
    MOST_TERMS,
    Block,
    Calculation,
    DeltaSum,
    Document,
    Equation,
    Indented,
    Inline,
    Layouts,
    NextLine,
    Paragraph,
    Table,
    say,
)
from symbolic_st.explain.naming import Naming, value_formula
from symbolic_st.explain.render.typesetter import has_rounded_number

_TOKEN = re.compile(r"-?\d[\d.]*(?:e[-+]?\d+)?|[A-Za-zδ]_.| and | ?[-=≠≈≤≥⊆∩] |, |.")
_SIGNS: dict[str, m.Formula | str] = {" - ": "−", " ": "\u2009", " and ": m.Word(" and ")}
_PLAIN_NAME = re.compile("[A-Za-z0-9]{1,14}")


def prepared(document: Document) -> Document:
    preparation, naming = _Preparation(document), Naming(document.players, ())
    blocks = list(preparation.blocks(document.blocks))
    if document.for_paper and (game := next((each.game for each in preparation.deltas if each.coalition), None)):
        coalition, at = m.Lettered(1, "S"), m.Lettered(2, "T")
        definition = m.Written((m.Delta(coalition, at, game), "=", m.AlternatingSum(coalition, at, game)))
        blocks.append(say("Here ", definition, " is the discrete derivative."))
    if preparation.deltas and naming.legend:
        blocks.append(Table(document.words.headings("legend.headings"), tuple(naming.legend)))
    return replace(document, players=naming.players, blocks=tuple(blocks))


class _Preparation:
    """A notebook's long sums are cut. A paper's are not, and so one that is too long is refused."""

    def __init__(self, document: Document) -> None:
        self.deltas: list[m.Delta] = []
        self._document, self._most = document, None if document.for_paper else MOST_TERMS
        self._term_count = 0

    def blocks(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            match block:
                case Indented(inner) | Layouts(typeset=inner):
                    yield from self.blocks(inner)
                case Paragraph(parts):
                    yield say(*map(self._inline, parts))
                case Table():
                    header, *rows = (tuple(map(self._inline, row)) for row in (block.header, *block.rows))
                    yield replace(block, header=header, rows=tuple(rows))
                case Equation(sides):
                    is_rounded = [self._document.rounds and has_rounded_number(side) for side in sides]
                    signs = ["≈" if any(pair) else "=" for pair in pairwise(is_rounded)]
                    yield Calculation(sides[0], tuple(map(NextLine, signs, sides[1:])))
                case Calculation(start, next_lines):
                    for formula in (start, *(line.formula for line in next_lines)):
                        self._counted(formula)
                    yield block
                case _:
                    yield block

    def _inline(self, part: object) -> Inline:
        match part:
            case Math():
                formula = self._formula(part, part.in_decimals)
                return self._counted(formula) if formula else str(part)
            case Sentence():
                return tuple(map(self._inline, part.parts))
            case DeltaSum():
                return self._counted(part.formula(self._most))
            case range():
                return f"{part[0]} to {part[-1]}" if len(part) > 1 else str(part[0])
        if isinstance(part, m.Formula):
            return self._counted(part)
        return part if isinstance(part, str) else str(part)

    def _formula(self, part: object, in_decimals: bool) -> m.Formula | None:
        """A `Math`, or a part of one, as a formula. None if a name or a value in it cannot stand in one."""
        match part:
            case Math():
                found = [self._formula(each, in_decimals) for each in part.parts]
                return m.Written(tuple(filter(None, found))) if all(found) else None
            case tuple():
                if len(part) > limits.Shown.MEMBERS or not all(_PLAIN_NAME.fullmatch(str(name)) for name in part):
                    return None
                return m.Written(("{", *m.members(part), "}") if part else ("∅",))
            case range():
                numbers = [part[0], "…", part[-1]] if len(part) > 2 else part
                return m.Written(tuple(m.listing(map(str, numbers))))
            case str():
                return m.Written(tuple(map(_token, _TOKEN.findall(part))))
        assert isinstance(part, sympy.Basic)
        return value_formula(part, in_decimals, self._most)

    def _counted(self, formula: m.Formula) -> m.Formula:
        nodes = list(m.printed(formula))
        self.deltas += [node for node in nodes if isinstance(node, m.Delta)]
        self._term_count += 1 + sum(len(node.terms) - 1 for node in nodes if isinstance(node, m.Sum))
        if self._document.for_paper:
            instead = "Take fewer players or claims. `save` and --json have no such limit."
            limits.require(self._term_count, limits.PAPER_TERMS, "terms to typeset", instead)
        return formula


def _token(text: str) -> m.Formula | str:
    """A numeral, a letter with any subscript, or a sign, in the notation that `Math` is given."""
    if text[0].isalpha():
        letter = m.Variable(text[0]) if text[0].isascii() else text[0]
        return m.Written((letter,), below=m.Written((_token(text[2:]),)) if text[2:] else None)
    return m.decimal(text) if text.lstrip("-")[:1].isdigit() else _SIGNS.get(text, text.strip())
