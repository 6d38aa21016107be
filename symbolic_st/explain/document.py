"""A document as data: prose, equations, tables and figures."""

from dataclasses import dataclass

from symbolic_st.explain.figures import Drawing, Stepper
from symbolic_st.explain.formula import Formula, as_shown


@dataclass(frozen=True)
class Strong:
    text: str


Inline = str | Strong | Formula
"""A text is always plain text, whatever characters it holds."""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    parts: tuple[Inline, ...]


@dataclass(frozen=True)
class Equation:
    sides: tuple[Formula, ...]


@dataclass(frozen=True)
class Table:
    header: tuple[Inline, ...]
    rows: tuple[tuple[Inline, ...], ...]
    equal: tuple[int, ...] = ()
    """The columns that are equal in each row."""
    left_out: int = 0


@dataclass(frozen=True)
class Figure:
    drawing: Drawing
    caption: str


Block = Heading | Paragraph | Equation | Table | Figure | Stepper


@dataclass(frozen=True)
class Document:
    title: str
    players: tuple[str, ...]
    """As they are written in formulas."""
    blocks: tuple[Block, ...]


def say(*parts: Inline) -> Paragraph:
    return Paragraph(parts)


def equation(*sides: Formula) -> Equation:
    """Without sides that only repeat an earlier one."""
    distinct: dict[Formula, Formula] = {}
    for side in sides:
        distinct.setdefault(as_shown(side), side)
    return Equation(tuple(distinct.values()) if len(distinct) > 1 else sides[:2])
