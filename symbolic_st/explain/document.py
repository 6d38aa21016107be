"""A document as data. Every result and worked example becomes one, and the formats in `render` show it."""

from __future__ import annotations

from dataclasses import dataclass

from symbolic_st.calculus.derivative import DeltaTerm, Expansion
from symbolic_st.exact.convert import Value
from symbolic_st.exact.text import exact_text
from symbolic_st.explain.figures import Drawing, Stepper
from symbolic_st.explain.formula import Formula, as_shown
from symbolic_st.explain.language import ENGLISH, Words
from symbolic_st.explain.notation import expansion_text
from symbolic_st.games.coalitions import Player


@dataclass(frozen=True)
class Strong:
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class ExactValue:
    """A value that is never rounded."""

    value: Value
    in_decimals: bool = False

    def __str__(self) -> str:
        return exact_text(self.value, self.in_decimals)


@dataclass(frozen=True)
class DeltaSum:
    """A weighted sum of derivatives, in a game with these players."""

    terms: Expansion
    players: tuple[Player, ...]

    def __str__(self) -> str:
        return expansion_text(self.terms, self.players)


@dataclass(frozen=True)
class Rounded:
    """A decimal such as -1.5e-7, which whoever places it marks with ≈."""

    numeral: str

    def __str__(self) -> str:
        return self.numeral


@dataclass(frozen=True)
class Phrase:
    """Words and values. In a paper, notation in the words such as I({1, 2}) or k=2 is set as mathematics."""

    parts: tuple[Inline, ...]

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


Inline = str | Strong | ExactValue | DeltaSum | Rounded | Phrase | Formula
"""A text is always plain text, whatever characters it holds. `str` gives the text of all but a formula."""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    parts: tuple[Inline, ...]


@dataclass(frozen=True)
class Equation:
    sides: tuple[Formula, ...]
    is_preview: bool = False
    """It states what is derived later. It is checked like any other, but not counted twice."""


@dataclass(frozen=True)
class NextLine:
    """A line of a calculation: a relation or a sign, what follows it, and a remark in the margin."""

    sign: str
    formula: Formula
    remark: Formula | None = None


@dataclass(frozen=True)
class Calculation:
    """A displayed formula that goes on line by line. Only documents for a paper have it."""

    start: Formula
    next_lines: tuple[NextLine, ...]


@dataclass(frozen=True)
class Table:
    header: tuple[Inline, ...]
    rows: tuple[tuple[Inline, ...], ...]
    equal: tuple[int, ...] = ()
    """The columns that are equal in each row."""
    left_out: int = 0
    reads_as_lines: bool = False
    """Each row can be understood without the header, so plain text leaves the header out."""
    details: tuple[RowDetail, ...] = ()


@dataclass(frozen=True)
class RowDetail:
    """More about one row of a table. Where it cannot stand right under the row, it follows the table with its title."""

    row: int
    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class SideBySide:
    """Pairs of values. A row holds what is compared, the left side, the relation and the right side."""

    sides: tuple[str, str]
    rows: tuple[tuple[Inline, Inline, str, Inline], ...]


@dataclass(frozen=True)
class Branch:
    """A derivative with the sign that it has in the total. It is the sum of its children, if it has any."""

    term: DeltaTerm
    remarks: tuple[str, ...]
    children: tuple[Branch, ...]


@dataclass(frozen=True)
class Unfolding:
    """A derivative, taken apart until only values of F are left."""

    root: Branch
    value: Value | None
    """None if it would only repeat the leaves."""
    digits: int | None = None
    in_decimals: bool = False
    leaf_values: tuple[Value, ...] = ()
    """The values of F at the leaves, without their signs."""

    def levels(self) -> list[Expansion]:
        """The terms at each depth, from the root to the leaves. All levels have the same sum."""
        levels, branches = [], [self.root]
        while branches:
            levels.append(tuple(branch.term for branch in branches))
            branches = [child for branch in branches for child in branch.children]
        return levels


@dataclass(frozen=True)
class Figure:
    drawing: Drawing
    caption: str


@dataclass(frozen=True)
class Code:
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Indented:
    """Blocks that belong to the one before them."""

    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Gap:
    """An empty line in plain text. The other formats keep all blocks apart anyway."""


Block = (
    Heading | Paragraph | Equation | Calculation | Table | SideBySide | Unfolding | Figure | Stepper | Code | Indented
    | Gap
)  # fmt: skip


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
    names: tuple[str, ...] = ()
    """Those that a user may have chosen. In a phrase they stay text, even if they look like notation."""


def say(*parts: Inline) -> Paragraph:
    return Paragraph(parts)


def phrase(*parts: Inline) -> Phrase:
    return Phrase(parts)


def tell(*parts: Inline) -> Paragraph:
    """A paragraph that is one phrase."""
    return Paragraph((Phrase(parts),))


def equation(*sides: Formula) -> Equation:
    """Without sides that only repeat an earlier one."""
    distinct: dict[Formula, Formula] = {}
    for side in sides:
        distinct.setdefault(as_shown(side), side)
    return Equation(tuple(distinct.values()) if len(distinct) > 1 else sides[:2])
