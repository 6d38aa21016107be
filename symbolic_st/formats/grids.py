"""Files that name no coalitions: a list of a game's values, a backend's array, a model's rows, or parties and seats."""

import io
import re
from itertools import dropwhile
from typing import Literal

import numpy as np

from symbolic_st.errors import InputError, brief, placed
from symbolic_st.exact.layers import object_array
from symbolic_st.formats import delimited, workbook
from symbolic_st.formats.coalition_text import label
from symbolic_st.formats.files import START_OF_NPY
from symbolic_st.formats.sheet import ROWS_ABOVE_HEADER, DecimalMark, Numerals, Sheet, heading, is_numeral, usable
from symbolic_st.games.data import Table, read_table

_PLAIN_ROW = re.compile(r"(?:(?:-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|[A-Za-z]*)(?:\n|\Z))++")


NO_NUMBER = frozenset({"", "na", "n/a", "nan", "-nan", "null", "none", "missing"})
"""How programs write a missing value, in lower case."""
BlankRows = Literal["dropped", "kept between others", "kept"]


def whole_sheet(content: str | bytes, name: str | None = None, blank_rows: BlankRows = "dropped") -> Sheet:
    """All rows below any title. The first is the header if it holds no number; or else the header is empty.

    pandas writes a row of missing values as a row of blank cells. A spreadsheet leaves such rows around its table.
    """
    if isinstance(content, str):
        sheet = delimited.read_all(content)
    else:
        sheet = Sheet(None, [], workbook.read_cells(content, name))
    header, rows = sheet.header, [row for row in sheet.rows if any(row.cells)]
    if rows and len(rows[-1].cells) > 1:
        rows = list(dropwhile(lambda row: not any(row.cells[1:]) and not _is_value(row.cells[0]), rows))
    top = rows[:1]
    if rows and not header:
        first = rows[0].cells
        counting = [str(number) for number in range(len(first))]
        if len(first) > 1 and first == counting:
            raise InputError(f"{rows[0].place} may be a header or a row. Give the columns names, or remove the header.")
        is_text = not any(map(is_numeral, first)) and not all(_is_value(cell) or not cell for cell in first)
        if is_text or first == ["", *counting[:-1]]:  # pandas writes that for no names.
            header, rows = first, rows[1:]
    if not rows:
        raise InputError("there are no rows in it.")
    if blank_rows != "dropped":
        start, end = sheet.rows.index(top[0]), sheet.rows.index(rows[-1]) + 1
        around = [*([] if header else sheet.rows[:start][-1:]), *sheet.rows[end:]]
        if blank_rows == "kept" and (blank := [row for row in around if row.cells and not any(row.cells)]):
            raise InputError(
                f"{blank[0].place} has only blank cells. If it is a row of missing values, write NA in them. If not, "
                "remove it."
            )
        if blank_rows == "kept" or all(_is_value(row.cells[0]) or not row.cells[0] for row in rows):
            rows = sheet.rows[start + (top[0] is not rows[0]) : end]
    sheet = Sheet(sheet.delimiter, header, rows)
    if header and isinstance(content, str):
        sheet = delimited.with_row_names(sheet, content)
    width = len(sheet.first_row)
    for row in rows:
        if len(row.cells) > width or (sheet.delimiter and len(row.cells) < width):
            raise InputError(f"{row.place} has {len(row.cells)} cells, where {width} are expected.")
    return sheet


def _is_value(cell: str) -> bool:
    return is_numeral(cell) or (cell != "" and cell.lower() in {*NO_NUMBER, "inf", "-inf"})


def read_grid(content: str | bytes, mark: DecimalMark | None, blank_rows: BlankRows = "kept between others") -> Table:
    """An .npy array, or cells of text with each number written plainly. A column without a heading names rows."""
    if isinstance(content, bytes) and content.startswith(START_OF_NPY):
        try:
            array = np.load(io.BytesIO(content), allow_pickle=False)
        except Exception as error:  # NumPy has no error of its own for a damaged header.
            raise InputError(f"this is not an .npy file of numbers: {brief(str(error))}.") from None
        return read_table("the array", array)
    sheet = whole_sheet(content, blank_rows=blank_rows)
    width = len(sheet.first_row)
    is_plain = sheet.delimiter not in (None, ";") and mark != ","  # So are most files of programs, and they are long.
    is_plain = is_plain and all(_PLAIN_ROW.fullmatch("\n".join(row.cells)) for row in sheet.rows)
    numerals = Numerals((cell for row in sheet.rows if not is_plain for cell in row.cells), sheet.delimiter, mark)
    cells = []
    for row in sheet.rows:
        with placed(row.place):
            cells += (
                row.cells
                if is_plain
                else [numerals.plain(cell) if is_numeral(cell) else usable(cell) for cell in row.cells]
            )
        cells += [""] * (width - len(row.cells))
    grid = object_array(cells).reshape(-1, width)
    if not sheet.header:
        return Table("the table", "array", grid[:, 0] if width == 1 else grid)
    kept = [place for place, title in enumerate(sheet.header) if title or any(sheet.cells(place))]
    grid, titles = grid[:, kept], tuple(label(sheet.header[place]) for place in kept)
    if titles[0] != "":
        return Table("the table", "frame", grid, titles)
    return Table("the table", "frame", grid[:, 1:], titles[1:], tuple(map(label, sheet.cells(kept[0]))))


VALUE_HEADINGS = frozenset({"value", "values", "値"})

_LETTER_OF_A_SYMBOL = re.compile(r"[^\W\deE]")  # Not e, which a number such as 1e3 has too.
_HEADER_FROM_R = re.compile(r'(""[,; \t])?"(x|V1|values?)"')
_ROW_FROM_R = re.compile(r'"(\d+)"[,; \t](.*)')


def from_workbook(content: bytes, sheet: str | None, decimal_mark: DecimalMark | None) -> list[str]:
    """One column, or one row."""
    rows = workbook.read_cells(content, sheet)
    margin = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows if row.cells), default=0)
    if len(rows) > 1 and (wide := [row for row in rows if len(row.cells) > margin + 1]):
        raise InputError(f"{wide[0].place}: a bare list is one column or one row, and this sheet has more.")
    cells = _below_heading([cell for row in rows for cell in row.cells[margin:] or [""]])
    values = _plain(cells, None, decimal_mark)
    _require_no_blanks(cells, "cell")
    _require_no_heading(cells)
    return list(filter(None, values))


def from_text(text: str, decimal_mark: DecimalMark | None) -> list[str]:
    """One value to a line; or one row, or one list in brackets, split at the first separator that it holds."""
    lines = [line.strip() for line in text.strip().splitlines() if not line.startswith(("# ", "```"))]
    if len(lines) > 1 and all(line.endswith((",", ";")) for line in lines if line):
        lines = [line[:-1] for line in lines]
    lines = _below_heading(_without_row_names(lines))
    cells = list(filter(None, lines))
    bracketed = re.fullmatch(r"\[(.*)\]|c\((.*)\)", " ".join(cells))
    delimiter = ","
    if bracketed or len(cells) == 1:
        row = (bracketed[1] or bracketed[2] or "") if bracketed else cells[0]
        delimiter = _delimiter_of(row)
        _require_no_thousands(row, delimiter)
        cells = row.split(None if delimiter == " " else delimiter)
    else:
        _require_no_blanks(lines, "line")
        _require_one_to_a_line(cells, decimal_mark)
        _require_no_heading(cells)
    return _plain([cell.strip().strip('"') for cell in cells], delimiter, decimal_mark)


def _plain(cells: list[str], delimiter: str | None, decimal_mark: DecimalMark | None) -> list[str]:
    numerals, result = Numerals(cells, delimiter, decimal_mark), []
    for number, cell in enumerate(cells, 1):
        with placed(f"value {number}"):
            result.append(numerals.plain(usable(cell)))
    return result


def _below_heading(cells: list[str]) -> list[str]:
    """What follows the heading, if there is one. Above it there may be titles, but no number."""
    for number, cell in enumerate(cells[:ROWS_ABOVE_HEADER], 1):
        if heading(cell.strip('"')) in VALUE_HEADINGS:
            is_one_of_the_symbols = number > 1 and any(map(_LETTER_OF_A_SYMBOL.search, cells[number:]))
            return cells if is_one_of_the_symbols or (number > 1 and number == len(cells)) else cells[number:]
        if cell.strip('"') and not _LETTER_OF_A_SYMBOL.search(cell):
            break
    return cells


def _without_row_names(lines: list[str]) -> list[str]:
    """R writes a vector under the heading "x", with the number of each row in quotes."""
    if len(lines) < 2 or not _HEADER_FROM_R.fullmatch(lines[0]):
        return lines
    rows = [_ROW_FROM_R.fullmatch(line) for line in lines[1:]]
    values = [row[2] for number, row in enumerate(rows, 1) if row and row[1] == str(number)]
    if len(values) == len(rows):
        return ["value", *values]
    return lines if any(map(_LETTER_OF_A_SYMBOL.search, lines[1:])) else ["value", *lines[1:]]


def _delimiter_of(row: str) -> str:
    for mark in (";", "\t"):
        if mark in row:
            return mark
    has_spaces = re.search(r"\s", row.strip())
    return "," if ", " in row.strip() or not has_spaces else " "


def _is_power_of_two(number: int) -> bool:
    return number.bit_count() == 1


def _require_no_thousands(row: str, delimiter: str) -> None:
    """Refuse what looks like a group of thousands: `1,050` anywhere, or `1,500` where other commas have a space."""
    if delimiter not in ", ":
        return
    is_spaced = ", " in row and not re.search(r",(?!\s|\d{3}(?!\d))", row)
    group = r"\d{3}" if is_spaced else r"0\d\d"
    if found := re.search(rf"(?<![\w.])[1-9]\d{{0,2}}{delimiter}{group}(?!\d)(\.\d+)?", row):
        raise InputError(f"{brief(found[0])} may be one value or two. Put the values one to a line.")


def _require_no_blanks(cells: list[str], what: str) -> None:
    """A list has no labels, so a slip in it would move every later value to another coalition."""
    would_fit_a_game = _is_power_of_two(len(cells)) or _is_power_of_two(len(cells) + 1)
    if "" in cells and would_fit_a_game:
        raise InputError(f"value {cells.index('') + 1} is a blank {what}. Give it a value, or remove the {what}.")


def _require_one_to_a_line(cells: list[str], decimal_mark: DecimalMark | None) -> None:
    if spaced := [cell for cell in cells if re.search(r"\d\s+\d", cell)]:
        raise InputError(
            f"the line {brief(spaced[0])} may hold several values. Put them one to a line, without spaces."
        )
    if cells and all("," in cell for cell in cells[1:]) and decimal_mark is None:
        raise InputError("each line has a comma. Put the values one to a line or, if that is so, give --decimal-mark.")


def _require_no_heading(cells: list[str]) -> None:
    has_later_symbols = any(_LETTER_OF_A_SYMBOL.search(cell) for cell in cells[1:])
    if cells and cells[0].strip('"').isidentifier() and not has_later_symbols:
        raise InputError(
            f"{brief(cells[0])} may be a heading. If it is, call it value; if it is a symbol, write 1* before it."
        )
