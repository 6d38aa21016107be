"""A table of cells under a header, from text or from a workbook, and the numbers as people write them there."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from symbolic_st.errors import InputError, brief

ROWS_ABOVE_HEADER = 30  # In which the header of a table is looked for.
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


def heading(title: object) -> str:
    return re.sub(r"[\s_]+", " ", str(title)).strip(" :*#").casefold()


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


DecimalMark = Literal[".", ","]

_SIGN = r"[+\-−]?"
_OTHER = {".": ",", ",": "."}
_MONTH = r"(jan|f[eé][bv]|m[aä]r|a[pvb]r|ma[yi]|ju[nli]|a[ou][gû]|sep|o[ck]t|nov|d[eéi][cz])[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d{{1,2}}\1\d{{2,4}}([ T][\d:]+)?|\d{{4}}-0\d|\d\d?(-|\. ){_MONTH}(-\d+)?|{_MONTH}-\d\d+", re.I
)
_EITHER_WAY = re.compile(rf"{_SIGN}[1-9]\d{{0,2}}[.,]\d{{3}}")
_WITH_ERROR = re.compile(r"(.*?\d\s*%?)\s*(?:±|\+/-)\s*[\d.,]+\s*%?")
_TWO_NUMBERS = re.compile(rf"{_SIGN}(\d*[.,]\d+\s*/\s*\d*[.,]\d+|[\d.,]+\s*([-+−]|(\+-|[–—])\s*)[\d.,]+)")
"""Two scores, a score and its gain or its error, or a range."""


def has_error(cell: str) -> bool:
    return _WITH_ERROR.fullmatch(cell) is not None


def _numeral(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{_OTHER[mark]}'’ \u00a0\u202f])\d{{3}}(?:(?P=gap)\d{{3}})*"
    return re.compile(rf"{_SIGN}(?:{grouped}|\d*)(?:[{mark}]\d+)?(?:[eE][+-]?\d+)?")


_NUMERALS = {mark: _numeral(mark) for mark in _OTHER}


class Numerals:
    """Rewrites the cells of one table with a decimal point and no grouping.

    `1,234` can be read two ways, and so can `1.234` in a table with semicolons or with decimal commas. It is settled
    by the stated decimal mark, or by other cells that use the same mark in only one way, such as `0,5` or `1,234.5`.
    """

    def __init__(self, cells: Iterable[str], delimiter: str | None, stated: DecimalMark | None) -> None:
        texts = (re.split(r"\s*[%±]|\s*\+/-", cell)[0] for cell in cells if not isinstance(cell, StoredNumber))
        clear = [(cell, mark) for cell in texts for mark in _OTHER if _only_fits(cell, mark)]
        self._stated = stated
        self._evidence = {seen: {mark for cell, mark in clear if seen in cell} for seen in _OTHER}
        self._has_decimal_comma = stated == "," or (not stated and any(mark == "," for _, mark in clear))
        if delimiter != ";" and not self._has_decimal_comma:
            self._evidence["."] = {"."}

    def plain(self, cell: str) -> str:
        if isinstance(cell, StoredNumber):
            return str(cell)
        if isinstance(cell, StoredTruth):
            raise InputError(f"the value {cell} is not a number. Write 1 or 0.")
        if mean := _WITH_ERROR.fullmatch(cell):
            return self.plain(mean[1] + "%" * (cell.endswith("%") and not mean[1].endswith("%")))
        if re.fullmatch(rf"{_SIGN}[\d.,]*\d\s*%", cell):
            return f"{self.plain(cell[:-1].strip())}*0.01"
        if _DATE.fullmatch(cell) and not _NUMERALS[","].fullmatch(cell):
            raise InputError(f"the value {brief(cell)} looks like a date. Format the column as text and type it again.")
        if _TWO_NUMBERS.fullmatch(cell):
            raise InputError(
                f"the value {brief(cell)} may be two numbers, or one that is made of them. Keep the one that you "
                "mean; or write a quotient as 7/6, a difference as 7 - 6, or a mean and its error as 7 ± 0.6."
            )
        if re.fullmatch(r"\([\d.,\s]+\)", cell):
            raise InputError(
                f"the value {brief(cell)} may be an accountant's negative. Write a sign, without brackets."
            )
        if any(unicodedata.category(character) == "Sc" for character in cell):
            raise InputError(
                f"the value {brief(cell)} has a currency sign. Remove it; in a spreadsheet, format the column as "
                "numbers before you save it."
            )
        marks = [mark for mark, numeral in _NUMERALS.items() if numeral.fullmatch(cell)]
        if not marks:
            if self._has_decimal_comma and re.search(r"\d\.\d", cell):
                raise InputError(f"the value {brief(cell)} has a point, in a table with decimal commas.")
            return re.sub(r"(?<=\d),(?=\d)", ".", cell) if self._has_decimal_comma else cell
        if _EITHER_WAY.fullmatch(cell):
            used = "," if "," in cell else "."
            marks = [self._stated] if self._stated else list(self._evidence[used])
            if len(marks) != 1:
                raise InputError(
                    f"the value {brief(cell)} is either {cell.replace(',', '.')} or {re.sub('[.,]', '', cell)}. Say "
                    "which mark is the decimal one: --decimal-mark . or --decimal-mark , (decimal_mark= in Python)."
                )
        if self._stated and self._stated not in marks:
            raise InputError(f"the value {brief(cell)} does not fit the decimal mark {self._stated!r}.")
        return re.sub(rf"[{_OTHER[marks[0]]}'’\s]", "", cell).replace(",", ".")


def _only_fits(cell: str, mark: str) -> bool:
    return bool(_NUMERALS[mark].fullmatch(cell) and not _NUMERALS[_OTHER[mark]].fullmatch(cell))
