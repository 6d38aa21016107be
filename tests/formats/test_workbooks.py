import datetime
import io
import re
import zipfile
from fractions import Fraction

import openpyxl
import pytest

import symbolic_st as sst
from symbolic_st import limits

HEADER = ["coalition", "value"]


@pytest.fixture
def book(write):
    """Write sheets of rows. `edits` change the XML to what other programs save."""

    def book(*sheets, edits=(), name="game.xlsx"):
        workbook, plain, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
        for number, rows in enumerate(sheets, 1):
            sheet = workbook.create_sheet(f"S{number}")
            for row in rows:
                sheet.append(row)
        workbook.save(plain)
        with zipfile.ZipFile(plain) as source, zipfile.ZipFile(edited, "w") as target:
            for member in source.namelist():
                text = source.read(member).decode()
                for pattern, replacement in edits:
                    text = re.sub(pattern, replacement, text)
                target.writestr(member, text)
        return write(edited.getvalue(), name)

    return book


def test_numbers_are_read_as_typed(book):
    rows = [["My game"], [], [None, *HEADER, "when"], [None, None, "1/3"], [None, 1, 0.1, datetime.date(2026, 1, 3)]]
    rows += [[None, 2, 1.234, "#N/A", None, "a remark"], [None, "1,2", "0,5", "=1+1"]]
    edits = [("<v>0.1</v>", "<v>0.10000000000000001</v>"), ('<dimension ref="[^"]*"', '<dimension ref="A1"')]
    game = sst.load(book([["About this file"]], rows, edits=edits))
    assert [game[()], game[1], game[2], game[1, 2]] == list(map(Fraction, ["1/3", "0.1", "1.234", "0.5"]))


def test_flags_and_lists(book):
    game = sst.load(book([["a", "b", "value"], [False, None, 0], [True, None, 1], [False, "x", 2], [True, "x", 1e-7]]))
    assert game["a", "b"] == Fraction(1, 10**7)
    for rows in ([[0, 1, 2, 0.1]], [["value"], [0], [1], [2], [0.1]]):
        assert sst.load(book(rows), layout="size")[1, 2] == Fraction(1, 10)
    for rows, message in (([[0], [None], [2], [3]], "value 2 is a blank"), ([[0, 1], [2, 3]], "one column or one row")):
        with pytest.raises(sst.InputError, match=message):
            sst.load(book(rows), layout="size")


def test_a_formula_is_its_saved_result(book):
    game = sst.load(book([HEADER, ["a", "=1/5"]], edits=[("<v ?/>|<v></v>", "<v>0.2</v>")]))
    assert game["a",] == Fraction(1, 5) and "Formulas" in game.notes[-1]
    zero = ("<v ?/>|<v></v>", "<v>0</v>")
    assert sst.load(book([HEADER, ["a", "=1-1"]], edits=[zero, ('fullCalcOnLoad="1"', "")]))["a",] == 0
    with pytest.raises(sst.InputError, match="no saved result"):
        sst.load(book([HEADER, ["a", "=1/5"]], edits=[zero]))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["a", "=1/3"], "game.xlsx, sheet 'S1', row 2: the formula in B2 has no saved result"),
        (['="a"', 1], "the formula in A2"),
        (["a", datetime.date(2026, 1, 3)], "B2 holds a date"),
        ([datetime.time(1, 3), 1], "A2 holds a date or a time"),
        (["a", "#DIV/0!"], "B2 holds the error '#DIV/0!'"),
        (["a", "1,234"], "--decimal-mark"),
        (["a", 1, 500.25], "500.25 has no heading"),
        (["a"], "cannot read the value ''"),
    ],
)
def test_a_cell_that_holds_no_value(book, row, message):
    with pytest.raises(sst.InputError, match=re.escape(message)):
        sst.load(book([HEADER, row]))


def test_a_truth_among_numbers_is_no_symbol(book):
    with pytest.raises(sst.InputError, match="row 3"):
        sst.load(book([HEADER, [None, 2], ["a", True]]))


def test_several_sheets(book, run):
    path = book([HEADER, ["a", 1]], [HEADER, ["a", 2]])
    with pytest.raises(sst.InputError, match="'S1' and 'S2' each hold a table"):
        sst.load(path)
    with pytest.raises(sst.InputError, match="no sheet named 'S3'"):
        sst.load(path, sheet="S3")
    result = book([HEADER, ["a", 2]], name="result.xlsx")
    assert [run("check", path, result, "--index", "SV", "--sheet", name).exit_code for name in ("S1", "S2")] == [1, 0]


def test_a_damaged_workbook(book, write):
    for path in (book([HEADER], edits=[("</sheetData>", "")]), write(book([HEADER], name="b").read_bytes()[:-30])):
        with pytest.raises(sst.InputError, match="this workbook cannot be read"):
            sst.load(path)


@pytest.mark.parametrize("limit", ["WORKBOOK_BYTES", "WORKBOOK_CELLS"])
def test_limits(book, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 4)
    with pytest.raises(sst.LimitError):
        sst.load(book([HEADER, ["a", 1]]))
