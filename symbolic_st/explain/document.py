"""A document as data. Every result and worked example becomes one, and the formats in `render` show it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from symbolic_st.calculus.derivative import DeltaTerm, Expansion
from symbolic_st.calculus.notation import Math, subscript
from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import scalar
from symbolic_st.exact.text import exact_text, printable
from symbolic_st.explain import formula as m
from symbolic_st.explain.language import ENGLISH, Words
from symbolic_st.explain.rounding import approximation
from symbolic_st.games.coalitions import Player, mask_of, set_text

if TYPE_CHECKING:
    from symbolic_st.explain.figures.drawing import Drawing

MOST_ROWS = 64
"""Of a table that grows with the game. Only a paper has more."""
MOST_TERMS = 32
"""Of a sum in a notebook."""


class Strong(str):
    """Text in bold."""


@dataclass(frozen=True)
class DeltaSum:
    """A weighted sum of derivatives, in a game with these players. `str` gives δ_12 F(∅) + (1/3) δ_123 F(∅)."""

    terms: Expansion
    players: Sequence[Player]

    def formula(self, most: int | None) -> m.Formula:
        place = {player: position for position, player in enumerate(self.players)}.__getitem__
        deltas = (m.Delta(mask_of(map(place, term.coalition)), mask_of(map(place, term.at))) for term in self.terms)
        return m.combination(zip((scalar(term.weight) for term in self.terms), deltas, strict=True), most)

    def __str__(self) -> str:
        text = "".join(f" {'-' if term.weight < 0 else '+'} {self._unsigned(term)}" for term in self.terms)
        return ("-" if text.startswith(" -") else "") + text[3:] or "0"

    def _unsigned(self, term: DeltaTerm) -> str:
        size = abs(term.weight)
        factor = "" if size == 1 else f"{exact_text(size)} " if size.is_Integer else f"({exact_text(size)}) "
        delta = f"δ_{subscript(term.coalition, self.players, braces=True)} " if term.coalition else ""
        return printable(f"{factor}{delta}F({set_text(term.at)})")


Inline = str | DeltaSum | m.Formula | tuple["Inline", ...]
"""A `str` is set as text, whatever characters it holds, but for the `Math` in it. A tuple is a run of parts."""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    parts: tuple[Inline, ...]


@dataclass(frozen=True)
class Equation:
    """Formulas of a worked example that the checker must find equal."""

    sides: tuple[m.Formula, ...]
    is_preview: bool = False
    """It states what is derived later. It is checked like any other, but not counted twice."""


@dataclass(frozen=True)
class NextLine:
    """A line of a calculation: a relation or a sign, what follows it, and a remark in the margin."""

    sign: str
    formula: m.Formula
    remark: m.Formula | None = None


@dataclass(frozen=True)
class Calculation:
    """A displayed formula that goes on line by line."""

    start: m.Formula
    next_lines: tuple[NextLine, ...] = ()


@dataclass(frozen=True)
class Table:
    header: tuple[Inline, ...]
    rows: tuple[tuple[Inline, ...], ...]
    equal: tuple[int, ...] = ()
    """The columns that are equal in each row."""
    left_out: int = 0
    reads_as_lines: bool = False
    """Each row can be understood without the header, so plain text leaves the header out."""
    details: tuple[tuple[Block, ...], ...] = ()
    """For plain text: the blocks that stand under each row."""


@dataclass(frozen=True)
class Figure:
    drawing: Drawing
    caption: str


@dataclass(frozen=True)
class Interactive:
    """A finished fragment of HTML, which the other formats leave out."""

    html: str


@dataclass(frozen=True)
class Code:
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Indented:
    """Blocks that belong to the one before them."""

    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Layouts:
    """The same content, laid out once for plain text and once for the formats that typeset."""

    plain: tuple[Block, ...]
    typeset: tuple[Block, ...]


Block = Heading | Paragraph | Equation | Calculation | Table | Figure | Interactive | Code | Indented | Layouts

GAP = Layouts((Paragraph(()),), ())
"""An empty line in plain text. The other formats keep all blocks apart anyway."""


@dataclass(frozen=True)
class Document:
    title: str
    players: tuple[Player, ...]
    """Those of whom its formulas speak."""
    blocks: tuple[Block, ...]
    words: Words = ENGLISH
    """The language of its texts, for the few that a format adds."""
    for_paper: bool = False
    """Nothing in it is cut short, and it explains its notation."""
    rounds: bool = False
    """Long numbers in its formulas are rounded."""


def say(*parts: Inline) -> Paragraph:
    return Paragraph(parts)


def equation(*sides: m.Formula) -> Equation:
    """An equation without the sides that only repeat an earlier one."""
    distinct: dict[m.Formula, m.Formula] = {}
    for side in sides:
        distinct.setdefault(side.shown if isinstance(side, m.Evaluated) else side, side)
    return Equation(tuple(distinct.values()) if len(distinct) > 1 else sides[:2])


def with_decimal(value: Value, in_decimals: bool = False, digits: int | None = None) -> Math:
    """The exact value, and its `approximation` if it has one."""
    decimal = approximation(value, digits, in_decimals)
    return Math(value, f" ≈ {decimal}" if decimal else "", in_decimals=in_decimals)
