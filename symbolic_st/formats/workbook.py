"""The cells of an .xlsx workbook, as text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.formats.sheet import (
    ROWS_ABOVE_HEADER,
    CalculatedNumber,
    HeaderTest,
    Sheet,
    SheetRow,
    StoredNumber,
    StoredTruth,
    UnusableCell,
    header_of,
    is_comment,
)

_CONTENTS = "xl/workbook.xml"
_AWAITS_CALCULATION = re.compile(rb"""fullCalcOnLoad=["'](1|true)|calcMode=["']manual""")
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z0-9]+:[A-Z0-9]+)""")
_STRICT = b"purl.oclc.org/ooxml/spreadsheetml"
_EAST_ASIAN_DATES = {*range(27, 37), *range(50, 59), *range(71, 82)}
"""The built-in formats of dates and times that openpyxl does not know (ECMA-376, part 1, 18.8.30)."""


def is_workbook(content: bytes) -> bool:
    """Whether an archive names the main part of a workbook. A damaged one does too."""
    return _CONTENTS.encode() in content


def read_sheet(content: bytes, name: str | None, is_header: HeaderTest) -> Sheet | None:
    """The table on the named sheet, or on the only one that has a table."""
    tables = {}
    for title, rows in _sheets(content, name).items():
        if (number := header_of(rows[:ROWS_ABOVE_HEADER], is_header)) is not None:
            header = rows[number].cells
            tables[title] = Sheet(None, header, [row for row in rows[number:] if row.cells != header])
    _require_one(list(tables))
    return next(iter(tables.values()), None)


def read_cells(content: bytes, name: str | None) -> list[SheetRow]:
    """The rows of the named sheet, or of the only one that is not empty. Blank rows between others are kept."""
    sheets = {title: rows for title, rows in _sheets(content, name, keeps_blank=True).items() if rows}
    _require_one(list(sheets))
    return next(iter(sheets.values()), [])


def _require_one(titles: list[str]) -> None:
    if len(titles) > 1:
        raise InputError(
            f"the sheets {' and '.join(map(brief, titles))} each hold a table. Choose a game's with --sheet "
            "(sheet= in Python); a result needs a file of its own."
        )


def _sheets(content: bytes, name: str | None, keeps_blank: bool = False) -> dict[str, list[SheetRow]]:
    import openpyxl

    if not is_workbook(content):
        raise InputError("this is not an .xlsx workbook. Save a table as .xlsx or CSV.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.require(unpacked, limits.WORKBOOK_BYTES, "bytes in the unpacked workbook", "Save the table as CSV.")
        if _STRICT in archive.read(_CONTENTS):
            raise InputError('this is a Strict Open XML (OOXML) workbook. Save it as a plain "Excel Workbook".')
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles and extensions, which are not read.
            # A workbook gives either its formulas or their results, so it is opened for each.
            typed, saved = (
                openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=results, keep_links=False)
                for results in (False, True)
            )
            return {
                title: _trimmed(list(_rows(typed[title], saved[title], archive)), keeps_blank)
                for title in _chosen(typed.worksheets, name)
            }
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file.
        raise InputError(f"this workbook cannot be read: {brief(str(error))}. Save it again as .xlsx.") from None


def _chosen(worksheets: list[Any], name: str | None) -> list[str]:
    if name is None:
        return [sheet.title for sheet in worksheets if sheet.sheet_state == "visible"]
    titles = [sheet.title for sheet in worksheets]
    if name not in titles:
        raise InputError(f"there is no sheet named {brief(name)}. The sheets are {brief(titles)}.")
    return [name]


def _rows(typed: Any, saved: Any, archive: zipfile.ZipFile) -> Iterator[SheetRow]:
    from openpyxl.utils import range_boundaries

    is_calculated = not _AWAITS_CALCULATION.search(archive.read(_CONTENTS))
    typed.reset_dimensions()  # Some programs state too small a range, which would cut the table short.
    saved.reset_dimensions()
    count, rows = 0, []
    for entries, results in zip(typed.iter_rows(), saved.iter_rows(), strict=True):
        count += 1 + len(entries)
        limits.require(count, limits.WORKBOOK_CELLS, "cells in a sheet", "Save the table as CSV.")
        rows.append([_text(entry, result, is_calculated) for entry, result in zip(entries, results, strict=True)])
    for area in _MERGED.findall(archive.read(typed._worksheet_path)):
        _show_merged(rows, *range_boundaries(area.decode()))
    for number, cells in enumerate(rows, 1):
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) != 1 or not is_comment(cells[0]):
            yield SheetRow(f"sheet {brief(typed.title)}, row {number}", cells)


def _show_merged(rows: list[list[str]], left: int, top: int, right: int, bottom: int) -> None:
    """A merged cell holds for each of its rows, and hides whatever else they have there."""
    for cells in rows[top - 1 : bottom]:
        cells += [""] * (left - len(cells))
        cells[left - 1 : right] = [rows[top - 1][left - 1]] + [""] * len(cells[left:right])


def _trimmed(rows: list[SheetRow], keeps_blank: bool) -> list[SheetRow]:
    filled = [number for number, row in enumerate(rows) if row.cells]
    return rows[filled[0] : filled[-1] + 1] if filled and keeps_blank else [rows[number] for number in filled]


def _text(entry: Any, result: Any, is_calculated: bool) -> str:
    value, is_formula = result.value, entry.data_type == "f"
    if is_formula:
        is_missing = value is None and result.data_type != "str"  # With that type, the result is empty text.
        is_placeholder = value == 0 and not is_calculated  # XlsxWriter saves 0 for every formula.
        if is_missing or is_placeholder:
            return UnusableCell(
                f"the formula in {entry.coordinate} has no saved result. Open the workbook in a spreadsheet program, "
                "recalculate it, and save it."
            )
    if value is None:
        return ""
    if result.data_type == "e":
        return UnusableCell(f"{entry.coordinate} holds the error {brief(value)}.")
    if isinstance(value, str):
        return re.sub("_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), value).strip()
    if isinstance(value, bool):
        return StoredTruth(str(value).upper())
    if isinstance(value, int | float) and result.style_array.numFmtId not in _EAST_ASIAN_DATES:
        # The shortest decimal that gives this double is what was typed, as a cell takes only 15 digits.
        return (CalculatedNumber if is_formula else StoredNumber)(repr(value).removesuffix(".0"))
    return UnusableCell(
        f"{entry.coordinate} holds a date or a time, {value}. Format the column as text and type it again."
    )
