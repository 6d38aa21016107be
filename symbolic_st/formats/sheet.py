"""A table of cells under a header, whether it came from text or from a workbook."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from symbolic_st.errors import InputError, brief

HeaderTest = Callable[[list[str]], bool]


class StoredNumber(str):
    """A cell that a workbook holds as a number. Its point is a decimal point, whatever the other cells use."""


class CalculatedNumber(StoredNumber):
    """The result of a formula, as the workbook saved it."""


class StoredTruth(str):
    """A cell that a workbook holds as TRUE or FALSE, and so is not the name of a symbol."""


class UnusableCell(str):
    """What is wrong with a cell. It is an error only in a column that is read."""


def usable(cell: str) -> str:
    if isinstance(cell, UnusableCell):
        raise InputError(str(cell))
    return cell


class SheetRow(NamedTuple):
    place: str
    cells: list[str]
    source: str = ""
    """The row as it stands in a text, with its quotes and spaces."""


@dataclass(frozen=True)
class Sheet:
    delimiter: str | None
    """None in a workbook."""
    header: list[str]
    rows: list[SheetRow]
    """A row may be shorter or longer than the header."""

    def column(self, names: Collection[str]) -> int | None:
        """The column that has one of these headings."""
        found = [place for place, title in enumerate(self.header) if heading(title) in names]
        if len(found) > 1:
            titles = " and ".join(brief(self.header[place]) for place in found)
            raise InputError(f"the columns {titles} mean the same. Rename or remove the one that is not wanted.")
        return found[0] if found else None

    def cells(self, column: int) -> list[str]:
        """One for each row, and blank where a row ends before it."""
        return [row.cells[column] if column < len(row.cells) else "" for row in self.rows]

    @property
    def first_row(self) -> list[str]:
        return self.header or self.rows[0].cells

    @property
    def width(self) -> int:
        """The number of columns up to the last that has a heading."""
        return max(place for place, title in enumerate(self.header, 1) if title)


def heading(title: str) -> str:
    return re.sub(r"[\s_]+", " ", title).strip(" :*#").casefold()


def is_comment(line: str) -> bool:
    """A # alone, or before white space. `#,coalition,value` is a header. A Markdown fence is skipped likewise."""
    return re.match(r"#(\s|$)|```\w*$", line) is not None


def header_of(rows: list[SheetRow], is_header: HeaderTest) -> int | None:
    """Which of these rows is the header. Of several that follow each other, the upper ones are titles."""
    found = None
    for number, row in enumerate(rows):
        if is_header(row.cells) and (found is None or not any(map(is_numeral, row.cells))):
            found = number
        elif found is not None:
            break
    return found


def is_numeral(cell: str) -> bool:
    return re.fullmatch(r"[-+−]?[.,]?\d[-+.,/\d'’\s]*([eE][-+]?\d+)?%?", cell) is not None
