"""Finding the header and the rows in delimited text, as it is typed or saved by a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from symbolic_st import limits
from symbolic_st.errors import InputError, brief

_DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Sheet:
    delimiter: str
    header: list[str]
    rows: list[tuple[int, list[str]]]
    """The line on which each row starts, and as many cells as the header has."""

    def column(self, names: frozenset[str]) -> int | None:
        """The column that has one of these headings."""
        found = [place for place, title in enumerate(self.header) if heading(title) in names]
        if len(found) > 1:
            titles = " and ".join(brief(self.header[place]) for place in found)
            raise InputError(f"the columns {titles} mean the same. Rename or remove the one that is not wanted.")
        return found[0] if found else None


def heading(title: str) -> str:
    return re.sub(r"[\s_]+", " ", title).strip(" :*#").casefold()


def read_sheet(text: str, is_header: Callable[[set[str]], bool]) -> Sheet | None:
    """The table below the first row that is a header under one of the usual delimiters, if there is such a row."""
    for delimiter in _DELIMITERS:
        records = _records(text, delimiter)
        try:
            above = islice(records, limits.Effort.ROWS_ABOVE_HEADER)
            header = next((cells for _, cells in above if is_header(set(map(heading, cells)))), None)
        except InputError:
            continue
        if header is not None:
            rows = [(line, _rejoined(cells, delimiter)) for line, cells in records if cells != header]
            return Sheet(delimiter, header, _fitted(rows, header, delimiter))
    return None


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells) and not _is_comment(cells, delimiter):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}. A quotation mark may be left open.") from None


def _is_comment(cells: list[str], delimiter: str) -> bool:
    """A # alone, or before white space. `#,coalition,value` is a header."""
    return re.match(r"#(\s|$)", delimiter.join(cells)) is not None


def _rejoined(cells: list[str], delimiter: str) -> list[str]:
    """Rejoin a coalition such as {1,2} that was typed without quotes, and so was split at its delimiter."""
    joined: list[str] = []
    depth = 0
    for cell in cells:
        if depth > 0:
            joined[-1] += delimiter + cell
        else:
            joined.append(cell)
        depth = max(0, depth + sum(map(cell.count, "{[(")) - sum(map(cell.count, "}])")))
    return cells if depth else joined


def _fitted(rows: list[tuple[int, list[str]]], header: list[str], delimiter: str) -> list[tuple[int, list[str]]]:
    """The rows, cut or padded to the length of the header."""
    named = max(place for place, title in enumerate(header, 1) if title)
    shortest = min((len(cells) for _, cells in rows), default=0)
    for line, cells in rows:
        may_be_split = delimiter == "," and named > 2 and _may_hold_split_number(cells, len(header), shortest)
        if any(cells[named:]) or may_be_split:
            raise InputError(
                f"line {line}: {len(cells)} cells under {named} headings, or a number that was split. "
                f"Put quotes around a cell that holds a {delimiter!r}, and brackets in pairs around a coalition."
            )
    return [(line, (cells + [""] * len(header))[: len(header)]) for line, cells in rows]


def _may_hold_split_number(cells: list[str], header_length: int, shortest_row: int) -> bool:
    """A row that is longer than others, and ends in two whole numbers, may hold a number that was split at a comma."""
    if len(cells) <= shortest_row:
        return False
    runs_past_header = len(cells) > header_length
    continues_with_thousands = re.fullmatch(r"\d{3}", cells[shortest_row]) is not None
    last_two = [cell for cell in cells if cell][-2:]
    ends_in_whole_numbers = all(re.fullmatch(r"-?\d+", cell) for cell in last_two)
    return (runs_past_header or continues_with_thousands) and ends_in_whole_numbers
