"""A result's document as plain text. Nothing is cut or wrapped, so that the output can be piped."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len

from symbolic_st.errors import count_text
from symbolic_st.exact.text import printable
from symbolic_st.explain.document import Block, Code, Document, Figure, Indented, Inline, Layouts, Paragraph, Table

_WIDEST_PADDED = 48  # Characters of a cell.


def text(document: Document) -> str:
    """A result's document without its figures. A worked example has formulas, and so needs another format."""
    return "\n".join(_lines(document.blocks))


def _lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Paragraph(parts):
                yield printable("".join(map(str, parts)))
            case Table():
                yield from _table(block)
            case Layouts(plain):
                yield from _lines(plain)
            case Code(lines):
                yield from _indented(printable(line).rstrip() for line in lines)
            case Indented(inner):
                yield from _indented(_lines(inner))
            case Figure():
                continue  # A result has its numbers in a table too.
            case _:
                raise TypeError(f"A {type(block).__name__} has no form in plain text.")


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return ("    " + line if line else "" for line in lines)


def _table(table: Table) -> Iterator[str]:
    lines = _columns(table.rows if table.reads_as_lines else [table.header, *table.rows])
    if not table.reads_as_lines:
        yield lines.pop(0)
    for line, details in zip_longest(lines, table.details):
        yield line
        yield from _indented(_lines(details or ()))
    if table.left_out:
        yield f"… and {count_text(table.left_out)} more"


def _columns(rows: Iterable[Sequence[Inline]]) -> list[str]:
    """Rows with their cells lined up. A very wide cell does not widen its column, and an empty column takes no room."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [
        max((width for cell in column if (width := cell_len(cell)) <= _WIDEST_PADDED), default=0)
        for column in zip(*cells, strict=True)
    ]
    return [
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True) if width or cell
        ).rstrip()
        for row in cells
    ]
