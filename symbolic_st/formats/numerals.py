"""Numbers as spreadsheets write them: decimal commas, grouped thousands, and fractions that became dates."""

import re
from collections.abc import Iterable
from typing import Literal

from symbolic_st.errors import InputError, brief

DecimalMark = Literal[".", ","]

_SIGN = r"[+\-−]?"
_OTHER = {".": ",", ",": "."}
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d{{1,2}}\1\d{{2,4}}([ T][\d:]+)?|\d{{1,2}}[-. ]+({_MONTHS})([- ]\d+)?|({_MONTHS})[- ]\d+", re.I
)
_EITHER_WAY = re.compile(rf"{_SIGN}[1-9]\d{{0,2}}[.,]\d{{3}}")


def _numeral(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{_OTHER[mark]}'’ \u00a0\u202f])\d{{3}}(?:(?P=gap)\d{{3}})*"
    return re.compile(rf"{_SIGN}(?:{grouped}|\d*)(?:[{mark}]\d+)?(?:[eE][+-]?\d+)?")


_NUMERALS = {mark: _numeral(mark) for mark in _OTHER}


class Numerals:
    """Rewrites the cells of one table with a decimal point and no grouping.

    `1,234` can be read two ways, and so can `1.234` in a table with semicolons or with decimal commas. The decimal mark
    settles it: as stated, or as the other cells show it beyond doubt.
    """

    def __init__(self, cells: Iterable[str], delimiter: str, stated: DecimalMark | None) -> None:
        fits = {mark for cell in cells for mark in _OTHER if _only_fits(cell, mark)}
        self._mark: str | None = stated or (fits.pop() if len(fits) == 1 else None)
        self._stated = stated
        self._point_is_plain = delimiter != ";" and not fits

    def plain(self, cell: str) -> str:
        if _DATE.fullmatch(cell) and not _NUMERALS[","].fullmatch(cell):
            raise InputError(f"the value {brief(cell)} looks like a date. Format the column as text and type it again.")
        marks = [mark for mark, numeral in _NUMERALS.items() if numeral.fullmatch(cell)]
        if not marks:
            return re.sub(r"(?<=\d),(?=\d)", ".", cell) if self._mark == "," and "." not in cell else cell
        if _EITHER_WAY.fullmatch(cell):
            marks = [self._mark or self._default_mark(cell)]
        if self._stated and self._stated not in marks:
            raise InputError(f"the value {brief(cell)} does not fit the decimal mark {self._stated!r}.")
        return re.sub(rf"[{_OTHER[marks[0]]}'’\s]", "", cell).replace(",", ".")

    def _default_mark(self, cell: str) -> str:
        if "." in cell and self._point_is_plain:
            return "."
        raise InputError(
            f"the value {brief(cell)} is either {cell.replace(',', '.')} or {re.sub('[.,]', '', cell)}. "
            "Say which mark is the decimal one, with --decimal-mark . or --decimal-mark , (decimal_mark= in Python)."
        )


def _only_fits(cell: str, mark: str) -> bool:
    return bool(_NUMERALS[mark].fullmatch(cell) and not _NUMERALS[_OTHER[mark]].fullmatch(cell))
