"""Finding the header and the rows in delimited text, as it is typed, or saved by a spreadsheet, R or NumPy."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise

from symbolic_st.errors import InputError, brief
from symbolic_st.formats.sheet import (
    ROWS_ABOVE_HEADER,
    DecimalMark,
    HeaderTest,
    Sheet,
    SheetRow,
    header_of,
    heading,
    is_comment,
)

_DELIMITERS = ",;\t|"
_MARKDOWN_RULE = re.compile(r"\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)+\|?")
_CODE = re.compile(r"(?<!\w)(`+)(.+?)\1")
_BOLD = re.compile(r"(?<![\w)])\*\*(\S.*?)\*\*(?![\w(])")  # Not the powers in a**2 + b**2.


def read_sheet(text: str, is_header: HeaderTest) -> Sheet | None:
    """The table below the first row that is a header, if there is such a row."""
    if 'c(\\"' in text:  # R's write.table puts a backslash before the quotes in c("a", "b").
        text = text.replace('\\"', '""')
    lines = io.StringIO(text, newline="").readlines()
    for find in (_in_markdown, _with_marks, _with_spaces, _below_comment):
        if (sheet := find(lines, is_header)) is not None:
            return with_row_names(sheet, text)
    return None


def read_all(text: str) -> Sheet:
    """Every row, split at the delimiter of the last. Only Markdown and NumPy's comment show which is a header.

    A line of delimiters alone is a row of blank cells.
    """
    lines = io.StringIO(text, newline="").readlines()
    last = next((line.strip() for line in reversed(lines) if line.strip() and not is_comment(line.strip())), "")
    delimiter = next((mark for mark in "\t;,| " if mark in re.sub('"[^"]*"', "", last)), ",")
    marked = _in_markdown(lines, any) or _below_comment(lines, lambda cells: len(cells) > 1)
    records = _records([line.strip(" \r\n") + "\n" for line in lines], delimiter, keeps_blank=True)
    return marked or Sheet(delimiter, [], list(records))


def _in_markdown(lines: list[str], is_header: HeaderTest) -> Sheet | None:
    rows = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if "|" in line:
            cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
            cells = [re.sub(r"\\([|_*])", r"\1", _CODE.sub(r"\2", _BOLD.sub(r"\1", cell.strip()))) for cell in cells]
            rows.append(SheetRow(f"line {number}", cells, line))
    if len(rows) < 2 or not _MARKDOWN_RULE.fullmatch(rows[1].source) or not is_header(rows[0].cells):
        return None
    for row in rows[2:]:
        if _MARKDOWN_RULE.fullmatch(row.source):
            raise InputError(f"{row.place}: a second table starts here. Keep one table in the file.")
    return Sheet("|", rows[0].cells, rows[2:])


def _with_marks(lines: list[str], is_header: HeaderTest) -> Sheet | None:
    for delimiter in _DELIMITERS:
        records = _records(lines, delimiter)
        top: list[SheetRow] = []
        with suppress(InputError):  # If this is the delimiter, the error comes again when the rows are read.
            top.extend(islice(records, ROWS_ABOVE_HEADER))
        if (number := header_of(top, is_header)) is not None:
            return _sheet(delimiter, top[number].cells, islice(_records(lines, delimiter), number + 1, None))
    return None


def _with_spaces(lines: list[str], is_header: HeaderTest) -> Sheet | None:
    """Any sentence splits at spaces, so here a header also has to fit the row below it.

    Two spaces in a row enclose a blank cell if that makes all rows alike, and otherwise only align the columns.
    """
    for is_aligned in (False, True):
        records = _records(lines if not is_aligned else [line.strip() + "\n" for line in lines], " ", is_aligned)
        with suppress(InputError):
            for above, below in pairwise(islice(records, ROWS_ABOVE_HEADER)):
                header, first = above.cells, _rejoined(below.cells, " ")
                if is_header(header) and not is_header(first) and len(first) - len(header) in (0, 1):
                    sheet = _sheet(" ", header, chain([below], records))
                    is_even = all(len(row.cells) == len(first) for row in sheet.rows)
                    if is_aligned or (is_even and all(header) and all(any(sheet.cells(c)) for c in range(len(first)))):
                        return sheet
                    break
    return None


def _below_comment(lines: list[str], is_header: HeaderTest) -> Sheet | None:
    """NumPy's savetxt writes its header as a comment, and does not see to it that the rows have the same delimiter."""
    top = [line.strip() for line in lines[:ROWS_ABOVE_HEADER]]
    end = next((number for number, line in enumerate(top) if line and not is_comment(line)), 0)
    for comment in reversed(top[:end]):
        for mark in _DELIMITERS + " ":
            titles = next(_records([comment[1:].strip()], mark), None)
            if titles is None or not is_header(titles.cells):
                continue
            for delimiter in mark + _DELIMITERS + " ":
                first = next(_records(lines, delimiter), None)
                if first and len(_rejoined(first.cells, delimiter)) == len(titles.cells):
                    return _sheet(delimiter, titles.cells, _records(lines, delimiter))
    return None


def _sheet(delimiter: str, header: list[str], records: Iterator[SheetRow]) -> Sheet:
    rows = [row._replace(cells=_rejoined(row.cells, delimiter)) for row in records if row.cells != header]
    return Sheet(delimiter, header, rows)


def _records(
    lines: list[str], delimiter: str, skips_spaces: bool = True, keeps_blank: bool = False
) -> Iterator[SheetRow]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=skips_spaces)
    start = 0
    try:
        for record in reader:
            cells = [_BOLD.sub(r"\1", cell.strip()) for cell in record]
            if (cells if keeps_blank else any(cells)) and not is_comment(delimiter.join(cells)):
                yield SheetRow(f"line {start + 1}", cells, "".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as error:
        raise InputError(f"line {start + 1}: {error}. A quotation mark may be left open.") from None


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


def with_row_names(sheet: Sheet, text: str) -> Sheet:
    """R's write.table starts each row with a name that has no heading: in quotes, or else the row's number.

    Rows are also one cell too long if each has a number that was split. Those are left as they are, to be refused.
    """
    width = len(sheet.header)
    if any(len(row.cells) != width + 1 for row in sheet.rows) or not any(sheet.cells(width)):
        return sheet
    names = sheet.cells(0)
    are_quoted = f'"{sheet.header[-1]}"' in text and all(row.source.startswith('"') for row in sheet.rows)
    are_counted = names == [str(number) for number in range(1, len(names) + 1)]
    may_be_split = all(may_be_one_number(row, width - 1, sheet.delimiter) for row in sheet.rows)
    may_be_coalitions = re.fullmatch("coalitions?", heading(sheet.header[0]))
    is_certain = are_quoted and are_counted and not may_be_coalitions
    is_likely = are_counted or (are_quoted and len(set(names)) == len(names))
    has_names = is_certain or (is_likely and not may_be_split)
    return Sheet(sheet.delimiter, ["", *sheet.header], sheet.rows) if has_names else sheet


_ENDING = r"(?:[eE][+-]?\d+)?(?:\s*[%€$£¥]|/\d+|\s*\*\s*\w.*)?"
_START = r"(?:.*[^\w.])?"  # A sign, or the start of an expression.
_THOUSANDS = re.compile(rf"{_START}[1-9]\d{{0,2}}\n\d{{3}}(?:\.\d*)?{_ENDING}")
_DECIMALS = re.compile(rf"{_START}(?:\d+|[1-9]\d{{0,2}}(?:\.\d{{3}})+)\n\d+{_ENDING}")
_THOUSANDS_AND_DECIMALS = re.compile(rf"{_START}[1-9]\d{{0,2}}\n\d{{3}},\d+")
_NUMBER = re.compile(rf"[+\-−]?(?:\d+[.,]?\d*|\.\d+){_ENDING}")
_NO_NUMBER_GIVEN = {"", "na", "n/a", "nan", "null", "none", "-"}
_HEADING_OF_TEXT = re.compile(
    r"^$|\b(notes?|comments?|remarks?|memo|description|name|text|info|details?|source|unnamed|notas?|notiz(en)?"
    r"|kommentare?|(be|an)merkung(en)?|commentaires?|remarques?|comentarios?)\b|備考|备注|メモ|注|コメント"
)


def may_be_one_number(row: SheetRow, column: int, delimiter: str | None, mark: DecimalMark | None = None) -> bool:
    """Whether this cell and the next may be one number. A quote or a further space between them keeps them apart."""
    pair = row.cells[column : column + 2]
    if delimiter == ",":
        forms = {None: [_THOUSANDS, _DECIMALS], ".": [_THOUSANDS], ",": [_DECIMALS]}[mark]
    elif delimiter == " ":
        forms = [_THOUSANDS, _THOUSANDS_AND_DECIMALS]
    else:
        return False
    return any(form.fullmatch("\n".join(pair)) for form in forms) and delimiter.join(pair) in row.source


def require_headings(sheet: Sheet) -> None:
    """Refuse cells past the last heading. A workbook may have remarks there, as they cannot have moved the others."""
    width = sheet.width
    for row in sheet.rows:
        if sheet.delimiter is None:
            if len(row.cells) > width and _NUMBER.fullmatch(row.cells[width]):
                raise InputError(f"{row.place}: the number {row.cells[width]} has no heading. Give its column one.")
        elif any(row.cells[width:]):
            raise InputError(
                f"{row.place}: {len(row.cells)} cells under {width} headings, or a number that was split. Put quotes "
                f"around a cell that holds a {sheet.delimiter!r}, and brackets in pairs around a coalition."
            )


def require_whole_numbers(
    sheet: Sheet, value: int, members: Collection[int], sizes: list[int], mark: DecimalMark | None
) -> list[str]:
    """Refuse a row whose value may have been split, or moved by a split. Return any doubt about the table as a whole.

    A split pushes a number into a later column, so it shows as a row that is longer than the rest, or as a number in
    a column that does not hold numbers. `members` are the columns that give the coalitions, and `sizes` their sizes.
    """
    spare = [column for column in range(value + 1, len(sheet.header)) if column not in members]
    starts = [column for column in range(value + 1) if sheet.header[column] and column not in members]
    splits = [
        next((column for column in reversed(starts) if may_be_one_number(row, column, sheet.delimiter, mark)), None)
        for row in sheet.rows
    ]
    if all(split is None for split in splits):
        return []
    of_numbers = {column for column in spare if _holds_numbers(sheet, column, splits)}
    shortest = min(len(row.cells) for row in sheet.rows)
    for row, split in zip(sheet.rows, splits, strict=True):
        if split is None:
            continue
        is_too_long = len(row.cells) > max(shortest, len(sheet.header)) and _is_number(row, value + 1)
        if is_too_long or _has_stray_number(row, spare, of_numbers):
            fault = "there may be a number that was split"
            if len(row.cells) > sheet.width:
                fault = f"{len(row.cells)} cells under {sheet.width} headings, or a number that was split"
            raise InputError(f"{row.place}: {fault}: {_either_way(sheet, row, split)}")
    if value + 1 in spare and set(splits) == {value} and sheet.cells(value + 1) != list(map(str, sizes)):
        first = sheet.rows[0]
        return [f"{first.place}, and each row after it: {_either_way(sheet, first, value)}"]
    return []


def _either_way(sheet: Sheet, row: SheetRow, column: int) -> str:
    first, second = row.cells[column : column + 2]
    whole = f"{first}{sheet.delimiter}{second}"
    return f"{brief(whole)} may be one number or two cells. Put quotes around the number, or around {brief(second)}."


def _is_number(row: SheetRow, column: int) -> bool:
    return column < len(row.cells) and _NUMBER.fullmatch(row.cells[column]) is not None


def _has_stray_number(row: SheetRow, spare: list[int], of_numbers: set[int]) -> bool:
    """Whether a number stands in the first column after the value that is not for numbers."""
    first_other = next((column for column in spare if column not in of_numbers), None)
    return first_other is not None and _is_number(row, first_other)


def _holds_numbers(sheet: Sheet, column: int, splits: list[int | None]) -> bool:
    """Whether every row has a number here. There may be gaps if some row that cannot have been split has one."""
    if _HEADING_OF_TEXT.search(heading(sheet.header[column])) or any(len(row.cells) <= column for row in sheet.rows):
        return False
    others = [row.cells[column].lower() for row in sheet.rows if not _is_number(row, column)]
    is_shown = any(split is None and _is_number(row, column) for row, split in zip(sheet.rows, splits, strict=True))
    return set(others) <= _NO_NUMBER_GIVEN and (is_shown or not others)
