"""A result's document as plain text. Nothing is cut or wrapped, so that the output can be piped."""

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from symbolic_st import limits
from symbolic_st.errors import count_text
from symbolic_st.exact.text import printable
from symbolic_st.explain.document import (
    Block,
    Branch,
    Code,
    Document,
    Figure,
    Gap,
    Indented,
    Inline,
    Paragraph,
    SideBySide,
    Table,
    Unfolding,
)
from symbolic_st.explain.notation import delta_text, expansion_text, value_text
from symbolic_st.games.coalitions import Player

_INDENT = "    "


def text(document: Document) -> str:
    """Figures are left out. Typeset formulas, which only worked examples have, need one of the other formats."""
    return "\n".join(_lines(document.blocks, document.players))


def _lines(blocks: Iterable[Block], players: Sequence[Player]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Gap():
                yield ""
            case Paragraph(parts):
                yield "".join(map(_inline, parts))
            case Table():
                yield from _table(block, players)
            case SideBySide():
                yield from _side_by_side(block)
            case Unfolding():
                yield from _unfolding(block, players)
            case Code(lines):
                yield from _indented(printable(line).rstrip() for line in lines)
            case Indented(inner):
                yield from _indented(_lines(inner, players))
            case Figure():
                continue  # A result has its numbers in a table too.
            case _:
                raise TypeError(f"A {type(block).__name__} has no form in plain text.")


def _inline(part: Inline) -> str:
    return printable(str(part))


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (_INDENT + line if line else "" for line in lines)


def _table(table: Table, players: Sequence[Player]) -> Iterator[str]:
    if table.reads_as_lines:
        lines = _columns(table.rows)
    else:
        header, *lines = _columns([table.header, *table.rows])
        yield header
    details = {detail.row: detail.blocks for detail in table.details}
    for row, line in enumerate(lines):
        yield line
        yield from _indented(_lines(details.get(row, ()), players))
    if table.left_out:
        yield f"… and {count_text(table.left_out)} more"


def _columns(rows: Iterable[Sequence[Inline]]) -> list[str]:
    """Rows with their cells lined up. A very wide cell does not widen its column, and an empty column takes no room."""
    cells = [list(map(_inline, row)) for row in rows]
    widths = [
        max((width for cell in column if (width := cell_len(cell)) <= limits.Shown.PADDED_CELL), default=0)
        for column in zip(*cells, strict=True)
    ]
    return [
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True) if width or cell
        ).rstrip()
        for row in cells
    ]


def _side_by_side(block: SideBySide) -> Iterator[str]:
    for row in block.rows:
        subject, left, relation, right = map(_inline, row)
        if len(left) + len(right) < limits.Shown.SIDES_ON_ONE_LINE:
            yield f"{subject}:  {left} {relation} {right}"
        else:
            yield f"{subject}:"
            yield from _indented(_columns([[block.sides[0], "", left], [block.sides[1], relation, right]]))


def _unfolding(block: Unfolding, players: Sequence[Player]) -> Iterator[str]:
    """A tree, and then the sum of its leaves."""

    def tree(branch: Branch, lead: str, indent: str) -> Iterator[str]:
        name = delta_text(branch.term.coalition, branch.term.at, players)
        yield printable(_INDENT.join([lead + name, *branch.remarks]))
        for child in branch.children:
            twig, stem = ("└── ", "    ") if child is branch.children[-1] else ("├── ", "│   ")
            sign = "+ " if child.term.weight > 0 else "- "
            yield from tree(child, indent + twig + sign, indent + stem)

    levels = block.levels()
    sides = [expansion_text(levels[0], players), expansion_text(levels[-1], players)]
    if block.value is not None:
        sides.append(value_text(block.value, block.digits, block.in_decimals))
    yield from tree(block.root, "", "")
    yield ""
    yield " = ".join(sides)
