"""Tables as papers, textbooks and reports have them."""

import zipfile
from fractions import Fraction

import openpyxl
import pytest

import symbolic_st as sst
from symbolic_st.errors import InputError


def shapley(game):
    values = sst.interactions(game, "SV")
    return [values[player] for player in game.players]


def fractions(text):
    return list(map(Fraction, text.split()))


def workbook(tmp_path, rows, change=None, **replacements):
    """`replacements` has, for "sheet" or "book", a text in its XML and what is to stand there."""
    book = openpyxl.Workbook()
    book.calculation.fullCalcOnLoad = None
    for row in rows:
        book.active.append(row)
    if change:
        change(book.active)
    book.save(tmp_path / "plain.xlsx")
    parts = {"xl/worksheets/sheet1.xml": "sheet", "xl/workbook.xml": "book", "xl/styles.xml": "styles"}
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as old, zipfile.ZipFile(tmp_path / "game.xlsx", "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            if parts.get(name) in replacements:
                before, after = replacements[parts[name]]
                assert before in text
                text = text.replace(before, after)
            new.writestr(name, text)
    return tmp_path / "game.xlsx"


ROWS = [["coalition", "value"], ["A", 1], ["B", 2], ["A+B", 46025]]


@pytest.mark.parametrize("absent", ["✗", "-", "–", "", "x", "❌"])
@pytest.mark.parametrize("is_markdown", [False, True])
def test_an_ablation_table(write, absent, is_markdown):
    rows = [
        ["Model", "Aug", "Pretrain", "Acc"],
        ["base", absent, absent, "70%"],
        ["a", "✓", absent, "72.0 ± 0.3%"],
        ["b", absent, "✓", "73% ± 1%"],
        ["**ours**", "✓", "✓", "**78.0%**"],
    ]
    lines = [f"| {' | '.join(row)} |" if is_markdown else ",".join(row) for row in rows]
    if is_markdown:
        lines = ["Table 2: what each part adds.", "", lines[0], "|:--|:-:|---|--:|", *lines[1:], "", "Best in bold."]
    game = sst.load(write("\n".join(lines)), value_column="Acc")
    assert (game.players, game[()], shapley(game)) == (("Aug", "Pretrain"), Fraction(7, 10), fractions("7/200 9/200"))
    assert any("±" in note for note in game.notes)


@pytest.mark.parametrize(
    "cell", ["70.0 / 60.0", "70.1/60.2", "74.0+-0.3", "74 +- 1", "72.0 +2.0", "68 -2", "77.5–78.5", "77-78"]
)
def test_a_cell_with_two_numbers_is_refused(write, cell):
    with pytest.raises(InputError, match=r"line 2.*may be two numbers"):
        sst.load(write(f"coalition,value\nA,{cell}\n"))


@pytest.mark.parametrize(
    ("cell", "value"), [("1/3", "1/3"), ("1 / 3", "1/3"), ("a - b", "a - b"), ("74.0 ± 0.3", "74")]
)
def test_a_cell_with_one_value_is_read(write, cell, value):
    assert str(sst.load(write(f"coalition,value\nA,{cell}\n"))["A"]) == value


def test_a_second_markdown_table_is_refused(write):
    table = "| coalition | value |\n|---|---|\n| A | 1 |\n\n"
    with pytest.raises(InputError, match="line 6: a second table"):
        sst.load(write(table * 2))


def test_a_textbook_game(write, run):
    path = write("coalition,value\nA,12\nB,9\nC,15\nAB,17\nAC,24\nBC,21\nABC,30\n")
    assert shapley(sst.load(path, players=["A", "B", "C"])) == fractions("59/6 41/6 40/3")
    assert "--players A,B,C" in run("values", path, "--index", "SV").stderr
    assert "59/6" in run("values", path, "--index", "SV", "--players", "A,B,C").stdout


def test_an_all_subsets_regression(write, run):
    path = write("n,predictors,rsquare,aic\n1,wt,0.75,166\n1,hp,0.6,181\n2,wt hp,0.83,156\n")
    game = sst.load(path, coalition_column="predictors", value_column="rsquare")
    assert (game["wt"], shapley(game)) == (Fraction(3, 4), fractions("0.34 0.49"))
    said = run("values", path, "--index", "SV").stderr
    assert "'predictors', 'rsquare'" in said and "--coalition-column" in said
    assert "--value-column" in run("values", path, "--index", "SV", "--coalition-column", "predictors").stderr


def test_conversions_by_set_of_channels(write, run):
    path = write("channels,conversions\nMail,30\nSearch,50\nMail+Search,24\nSearch+TV,2\n")
    assert shapley(sst.load(path, coalition_column="channels", dividends=True)) == [42, 63, 1]
    assert "42" in run("values", path, "--index", "SV", "--coalition-column", "channels", "--dividends").stdout


@pytest.mark.parametrize("row", ["Total,80", "Mail > Search,3", "Mail,1"])
def test_what_is_no_dividend_is_refused(write, row):
    with pytest.raises(InputError, match="line 4"):
        sst.load(write(f"coalition,value\nMail,30\nSearch,50\n{row}\n"), dividends=True)


@pytest.mark.parametrize("header", ["party,seats\n", "", "The house in 2024\nPartei,Sitze\n"])
def test_parties_and_seats(write, run, header):
    path = write(header + "Red,41\nBlue,33\nGreen Left,17\nR&D,9\n")
    game = sst.load(path, quota=51)
    assert (game.players, shapley(game)) == (("Red", "Blue", "Green Left", "R&D"), fractions("5/12 1/4 1/4 1/12"))
    assert "5/12" in run("values", path, "--index", "SV", "--quota", "51").stdout


def test_the_quota_is_written_as_the_seats_are(write):
    assert shapley(sst.load(write("A,45%\nB,35%\nC,20%\n"), quota="60%")) == fractions("2/3 1/6 1/6")
    assert shapley(sst.load(write("A;5.500\nB;2.500\nC;2.000\n"), quota="5.001", decimal_mark=",")) == fractions(
        "1 0 0"
    )


@pytest.mark.parametrize(("unit", "quota"), [("%", "51"), ("", "51%"), ("", "2/3")])
def test_a_quota_in_another_unit_is_refused(write, unit, quota):
    with pytest.raises(InputError, match="same unit as the seats"):
        sst.load(write(f"A,45{unit}\nB,35{unit}\nC,20{unit}\n"), quota=quota)


@pytest.mark.parametrize("row", ["Total,74", "Gesamt,74", "Red,3", "Green,many", "Green,1,500"])
def test_what_is_no_party_is_refused(write, row):
    with pytest.raises(InputError, match="line 4"):
        sst.load(write(f"party,seats\nRed,41\nBlue,33\n{row}\n"), quota=51)


@pytest.mark.parametrize(
    ("text", "quota", "line"),
    [
        ("party,seats\nAll parties,100\nA,50\nB,49\nC,1\n", 51, 2),
        ("party,seats\nA,30\nB,25\nC,20\nSitze insgesamt,76\n", 39, 5),
        ("party,share\nA,45.1\nB,35.1\nC,19.9\nAlle,100\n", 51, 5),
        ("party,seats\nA,30\nB,15\nTotal seats,100\n", 51, 4),
        ("party,seats\nA,120\nB,85\nC,64\nGesamt,269\n", 316, 5),
        ("party,seats\nA,40\nB,15\nGovernment total,55\nC,45\n", 51, 4),
        ("holder,shares\nA,2500\nB,1500\nC,900\nShares outstanding,10000\n", 5001, 5),
        ("Party,2021\nA,50\nB,49\nC,1\n", 51, 1),
        ("Party,2021\nA,50000\nB,49000\nC,1000\n", 50001, 1),
    ],
)
def test_a_total_or_a_year_is_no_party(write, text, quota, line):
    with pytest.raises(InputError, match=f"line {line}.* (total|header)"):
        sst.load(write(text), quota=quota)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Party,2021\nA,50\nB,49\nC,1\n", {"value_column": "2021"}),
        ("Party,2017,2021\nA,1,50\nB,2,49\nC,3,1\n", {"value_column": 2021}),
        ("Party,2021\nA,50\nB,49\nC,1\n", {"coalition_column": "Party"}),
        (",party,seats\n0,A,50\n1,B,49\n2,C,1\n", {}),
        ('"","party","n"\n"1","A",50\n"2","B",49\n"3","C",1\n', {}),
        (",seats\nA,50\nB,49\nC,1\n", {}),
    ],
)
def test_the_columns_of_names_and_seats(write, text, options):
    game = sst.load(write(text), quota=51, **options)
    assert (game.players, shapley(game)) == (("A", "B", "C"), fractions("2/3 1/6 1/6"))


def test_a_choice_among_columns_of_seats_is_named(write):
    assert "'value'" in sst.load(write("holder,shares,value\nA,50,500\nB,49,490\nC,1,10\n"), quota=501).notes[0]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("A,60\nB,25\nC,15\n", {"quota": 25}, "1/2 1/2 0"),
        ("A,49\nB,26\nC,25\n", {"quota": 34}, "2/3 1/6 1/6"),
        ("coalition,value\nA,50\nB,30\nC,20\n", {"dividends": True}, "50 30 20"),
        ("A,B,C,size,value\n1,0,0,1,5\n0,1,0,1,3\n0,0,1,1,2\n1,1,0,2,4\n", {"dividends": True}, "7 5 2"),
    ],
)
def test_what_is_only_large_or_short_is_read(write, text, options, expected):
    assert shapley(sst.load(write(text), **options)) == fractions(expected)


def test_a_party_that_looks_like_a_total_can_be_named(write):
    assert shapley(sst.load(write("A,50\nB,49\nC,1\n"), quota=50, players=["A", "B", "C"])) == fractions("2/3 1/6 1/6")


@pytest.mark.parametrize(
    "text",
    ["coalition,value\nA,10\nB,5\nA+B,20\nInsgesamt,35\n", "name,A,B,value\na,1,0,10\nb,0,1,5\nc,1,1,20\nΣ,0,0,35\n"],
)
def test_the_sum_of_the_dividends_is_no_dividend(write, text):
    with pytest.raises(InputError, match="line 5 may be a total"):
        sst.load(write(text), dividends=True)


@pytest.mark.parametrize(
    ("text", "players", "expected"),
    [
        ("coalition,value\n(direct),10\nemail,20\n(direct)+email,30\n", None, {"(direct)": 25, "email": 35}),
        ("coalition,value\nPaid Search,10\nEmail,20\n", ["Paid Search", "Email"], {"Paid Search": 10, "Email": 20}),
        ("coalition,value\nR&D,10\nEmail,20\n", ["R&D", "Email"], {"R&D": 10, "Email": 20}),
        ("|coalition|value|\n|-|-|\n|O`Neil|1|\n|B|3|\n", None, {"O`Neil": 1, "B": 3}),
        ("|coalition|value|\n|-|-|\n|`A`|1|\n|`B`|3|\n|`A` + `B`|6|\n", None, {"A": 4, "B": 6}),
        ("|coalition|value|\n|-|-|\n|**A**|1|\n|**B**|3|\n|**A** + **B**|2**2 + 2**1|\n", None, {"A": 4, "B": 6}),
    ],
)
def test_a_name_is_the_same_alone_and_in_a_coalition(write, text, players, expected):
    game = sst.load(write(text), dividends=True, players=players)
    assert dict(zip(game.players, shapley(game), strict=True)) == expected


@pytest.mark.parametrize("cell", ["", "NA"])
def test_a_bad_cell_drops_no_player_from_the_dividends(write, cell):
    with pytest.raises(InputError, match="line 4: column 'C' holds"):
        sst.load(write(f"A,B,C,value\n1,0,0,2\n0,1,1,3\n1,1,{cell},5\n"), dividends=True)


def test_a_no_break_space_is_a_space(write):
    game = sst.load(write("coalition,value\nNew\u00a0York,1\nOslo,2\nNew York+Oslo,5\n"))
    assert shapley(game) == [2, 3]
    assert sst.oracle.check(game, {"New York": 2, "Oslo": 3}, "SV").verdict == "exact"
    flags = write("New\u00a0York,Oslo,value\n1,0,1\n0,1,2\n1,1,5\n")
    assert shapley(sst.load(flags, players=["New York", "Oslo"])) == [2, 3]


def test_a_key_that_joins_players_is_refused():
    with pytest.raises(InputError, match=r"\('Mail', 'Search'\).*\('Mail\+Search',\)"):
        sst.games.from_dividends({"Mail": 30, "Search": 50, "Mail+Search": 24})
    assert shapley(sst.games.from_dividends({"Mail": 30, "Search": 50, ("Mail", "Search"): 24})) == [42, 62]
    assert sst.games.from_dividends({"R&D": 1, "Sales": 2}).players == ("R&D", "Sales")


@pytest.mark.parametrize("value", ["41.06", "3.0"])
def test_decimals_survive_saving(write, tmp_path, value):
    game = sst.load(write(f"coalition,value\nA,{value}\nB,1\nA+B,5\n"))
    sst.save(game, tmp_path / "saved.json")
    assert str(sst.interactions(sst.load(tmp_path / "saved.json"), "SV")) == str(sst.interactions(game, "SV"))


@pytest.mark.parametrize("number", [27, 36, 50, 58])
def test_an_east_asian_date_is_no_value(tmp_path, number):
    def as_a_date(sheet):
        sheet["B4"].number_format = "mm-dd-yy"

    with pytest.raises(InputError, match="B4 holds a date"):
        sst.load(workbook(tmp_path, ROWS, as_a_date, styles=('numFmtId="14"', f'numFmtId="{number}"')))


def test_a_formula_saved_as_zero_under_manual_calculation(tmp_path):
    saved = {"sheet": ("<v>46025</v>", "<f>B2+B3</f><v>0</v>")}
    assert sst.load(workbook(tmp_path, ROWS, **saved))["A", "B"] == 0
    with pytest.raises(InputError, match="recalculate"):
        sst.load(workbook(tmp_path, ROWS, **saved, book=("<calcPr ", '<calcPr calcMode="manual" ')))


def test_a_merged_cell_is_read_as_it_is_shown(tmp_path):
    merged = "</sheetData>", '</sheetData><mergeCells count="1"><mergeCell ref="B3:B4"/></mergeCells>'
    assert sst.load(workbook(tmp_path, ROWS, sheet=merged))["A", "B"] == 2


def test_an_escape_in_a_name(tmp_path):
    assert sst.load(workbook(tmp_path, [ROWS[0], ["A_x000D_", 1], *ROWS[2:]])).players == ("A", "B")


def test_a_strict_workbook_is_named(tmp_path):
    strict = "schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"
    with pytest.raises(InputError, match="Strict"):
        sst.load(workbook(tmp_path, ROWS, book=strict))
