"""Files that hold a plain grid: a backend's values, a model's rows, or a list of parties and their seats."""

import io
from itertools import dropwhile

import numpy as np

from symbolic_st.errors import InputError, brief, placed
from symbolic_st.exact.layers import object_array
from symbolic_st.formats import delimited, workbook
from symbolic_st.formats.coalition_text import label
from symbolic_st.formats.files import START_OF_NPY
from symbolic_st.formats.numerals import DecimalMark, Numerals
from symbolic_st.formats.sheet import Sheet, is_numeral, usable
from symbolic_st.games.data import Table, read_table


def whole_sheet(content: str | bytes, name: str | None = None) -> Sheet:
    """All rows below any title. The first is the header if it holds no number; or else the header is empty."""
    if isinstance(content, str):
        sheet = delimited.read_all(content)
    else:
        sheet = Sheet(None, [], [row for row in workbook.read_cells(content, name) if row.cells])
    header, rows = sheet.header, sheet.rows
    if rows and len(rows[-1].cells) > 1:
        rows = list(dropwhile(lambda row: not any(row.cells[1:]) and not is_numeral(row.cells[0]), rows))
    if rows and not header:
        first = rows[0].cells
        counting = [str(number) for number in range(len(first))]
        if len(first) > 1 and first == counting:
            raise InputError(f"{rows[0].place} may be a header or a row. Give the columns names, or remove the header.")
        if not any(map(is_numeral, first)) or first == ["", *counting[:-1]]:  # pandas writes that for no names.
            header, rows = first, rows[1:]
    if not rows:
        raise InputError("there are no rows in it.")
    sheet = Sheet(sheet.delimiter, header, rows)
    if header and isinstance(content, str):
        sheet = delimited.with_row_names(sheet, content)
    width = len(sheet.first_row)
    for row in rows:
        if len(row.cells) > width or (sheet.delimiter and len(row.cells) < width):
            raise InputError(f"{row.place} has {len(row.cells)} cells, where {width} are expected.")
    return sheet


def read_grid(content: str | bytes, mark: DecimalMark | None) -> Table:
    """An .npy array, or cells of text with each number written plainly. A column without a heading names rows."""
    if isinstance(content, bytes) and content.startswith(START_OF_NPY):
        try:
            return read_table("the array", np.load(io.BytesIO(content), allow_pickle=False))
        except (ValueError, EOFError, MemoryError, SyntaxError) as error:
            raise InputError(f"this is not an .npy file of numbers: {brief(str(error))}.") from None
    sheet = whole_sheet(content)
    width = len(sheet.first_row)
    numerals = Numerals((cell for row in sheet.rows for cell in row.cells), sheet.delimiter, mark)
    cells = []
    for row in sheet.rows:
        with placed(row.place):
            cells += [numerals.plain(cell) if is_numeral(cell) else usable(cell) for cell in row.cells]
        cells += [""] * (width - len(row.cells))
    grid = object_array(cells).reshape(-1, width)
    if not sheet.header:
        return Table("the table", "array", grid[:, 0] if width == 1 else grid)
    kept = [place for place, title in enumerate(sheet.header) if title or any(sheet.cells(place))]
    grid, titles = grid[:, kept], tuple(label(sheet.header[place]) for place in kept)
    if titles[0] != "":
        return Table("the table", "frame", grid, titles)
    return Table("the table", "frame", grid[:, 1:], titles[1:], tuple(map(label, sheet.cells(kept[0]))))
