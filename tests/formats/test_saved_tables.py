"""Tables as R, NumPy and people in other countries save them, and cells that may be the rest of a number."""

import io
import re
from fractions import Fraction

import numpy as np
import pytest

import symbolic_st as sst
from symbolic_st.formats.coalition_text import members
from symbolic_st.formats.game_tables import read_rows
from tests.support import subsets

VALUES = [1, Fraction(1, 2), -2, 7]


def table(game):
    return [game[coalition] for coalition in subsets(game.players)]


@pytest.mark.parametrize(
    "text",
    [
        "coalition,value,note\nA,1,500.25\n",
        "coalition,value,note\nA,1,500.25\nB,2,fine\nA+B,4,\n",
        "coalition,value,note\nA,0,5\nB,1,5\nA+B,2,25\n",
        "coalition,value,why\nA,-1.234,5\nB,2,fine\nA+B,4,\n",
        "coalition,value,why\nA,1,5e-3\nB,2\nA+B,4\n",
        "coalition,value,why\nA,1,500.25\nB,2,none\nA+B,4,-\n",
        "coalition,value,why\nA,1,000/3\nB,2,\nA+B,4,\n",
        "coalition,value,why\nA,a+0,5\nB,2,\nA+B,4,\n",
        "coalition,value,,note\nA,1,500,\nB,2,,\nA+B,4,,\n",
        "coalition,value,note,by\nA,1,500.25,fine\nB,2,fine,me\nA+B,4,,\n",
        "coalition,value,runs,why\nA,1,500,9\nB,2,9,fine\nA+B,4,9,\n",
        "coalition,cost,value,why\nA,1,500,9\nB,2,9,fine\nA+B,4,9,\n",
        "value,coalition,why\n0,5,1\n2,2,\n4,1+2,\n",
        "coalition value why\nA 1 500.25\nB 2 fine\nA+B 4 fine\n",
        "coalition,value\n1,0,5\n2,1,5\n3,2,5\n",
        '"coalition","value"\n"1",0,5\n"2",1,5\n',
    ],
)
def test_the_rest_of_a_number_is_never_dropped(write, text):
    for read in (lambda: sst.load(write(text)), lambda: read_rows(text, None)):
        with pytest.raises(sst.InputError, match=r"line 2: .* a number that was split"):
            read()


@pytest.mark.parametrize(
    "text",
    [
        "coalition,value,note\n,0,\nA,1,3 runs\nB,2,2026-01-05\nA+B,4,0.5\n",
        'coalition,value,note\n,0,\nA,1,"500.25"\nB,"2",500\nA+B,4, 500\n',
        "coalition;value;note\n;0\nA;1;500\nB;2\nA+B;4\n",
        "coalition,value,size\n,0,0\nA,1,1\nB,2,1\nA+B,4,2\n",
        "coalition,value,size,note\n,0,0\nA,1,1,fine\nB,2,1\nA+B,4,2,\n",
        "coalition,value,error\n,0,\nA,1,0.25\nB,2,0\nA+B,4,NA\n",
        "coalition,value,cost\n,0,0\nA,1,500.25\nB,2,12.5\nA+B,4,300\n",
        "value,coalition\n0,\n1,1\n2,2\n4,1+2\n",
    ],
)
def test_notes_and_columns_of_their_own(write, text):
    game = sst.load(write(text))
    assert (table(game), game.notes) == ([0, 1, 2, 4], ())
    assert [value for _, value in read_rows(text, None)] == ["0", "1", "2", "4"]


def test_a_column_that_may_be_decimals_throughout_is_named(write):
    text = "coalition,value,runs\n,0,10\nA,1,10\nB,2,10\nA+B,4,20\n"
    game = sst.load(write(text))
    assert table(game) == [0, 1, 2, 4] and "'0,10' may be one number" in game.notes[0]
    assert sst.load(write(text), decimal_mark=".").notes == ()
    with pytest.raises(sst.InputError, match="may be one number"):
        read_rows(text, None)


@pytest.mark.parametrize("text", ["0, 1,500.25, 7", "0,1,000,7", "0 1 000 7"])
def test_thousands_in_a_list(write, text):
    with pytest.raises(sst.InputError, match="one value or two"):
        sst.load(write(text), layout="size")


@pytest.mark.parametrize(
    "text",
    [
        '"coalition" "value"\n"1" "" 1\n"2" "a" 0.5\n"3" "b" -2\n"4" "a+b" 7\n',
        "coalition value\n1  1\n2 a 0.5\n3 b -2\n4 a+b 7\n",
        "A value table for two\ncoalition  value\n{}         1\n{a}        0.5\n{b}       -2\n{a, b}     7\n",
        '"coalition" "value"\n"1" character(0) 1\n"2" a 0.5\n"3" b -2\n"4" c("a", "b") 7\n',
        '"coalition"\t"value"\n"w"\t"character(0)"\t1\n"x"\t"a"\t0.5\n"y"\t"b"\t-2\n"z"\t"c(\\"a\\", \\"b\\")"\t7\n',
        '"","coalition","value"\n"1","character(0)",1\n"2","a",0.5\n"3","b",-2\n"4","c(""a"", ""b"")",7\n',
        '"a" "b" "value"\n"1" FALSE FALSE 1\n"2" TRUE FALSE 0,5\n"3" FALSE TRUE -2\n"4" TRUE TRUE 7\n',
        '"a","b","value"\n"1",0,0,1\n"2",1,0,0.5\n"3",0,1,-2\n"4",1,1,7\n',
        "a,b,value\n0.00,0.00,1\n1.00,0.00,0.5\n0.00,1.00,-2\n1.00,1.00,7\n",
        "a;b;value\n-1,00;-1,00;1\n1,00;-1,00;0,5\n-1,00;1,00;-2\n1,00;1,00;7\n",
        "```csv\na,b,value\n0,0,1\n1,0,0.5\n0,1,-2\n1,1,7\n```\n",
        "Team,,Value\na,b,value\n0,0,1\n1,0,0.5\n0,1,-2\n1,1,7\n",
        "a,b,value\nF,F,1\nT,F,0.5\nF,T,-2\nT,T,7\n",
        "a,b,value\n,,1\nx,,0.5\n,X,-2\nx,x,7\n",
        "value,a,b\n1\n0.5,1\n-2,,1\n7,1,1\n",
        "a,b,value,checked\n0,0,1,x\n1,0,0.5,\n0,1,-2,x\n1,1,7,\n",
        "coalition,value\n,1\na,0.5\nb,-2\na、b,7\n",
        "coalition,value\n,1\na,0.5\nb,-2\na＋b,7\n",
    ],
)
def test_other_ways_to_save_a_table(write, text):
    game = sst.load(write(text))
    assert (game.players, table(game)) == (("a", "b"), VALUES)


@pytest.mark.parametrize(("first", "mark"), [("R&D", "、"), ("研究、開発", "+")])
def test_a_name_may_hold_the_other_separator(write, first, mark):
    assert set(sst.load(write(f"coalition,value\n{first},1\nb,2\n{first}{mark}b,4\n")).players) == {first, "b"}


def test_ranges_from_r(write):
    cells = ["integer(0)", "1", "2", "3", "1:2", "c(1, 3)", "2:3", "1:3"]
    text = '"coalition" "value"\n' + "".join(f'"{row + 1}" {cell} {row}\n' for row, cell in enumerate(cells))
    assert table(sst.load(write(text))) == table(sst.games.from_vector(range(8), "size"))
    key, _ = read_rows("coalition,value\n1,0\n3,0\n1:3,5\n", None)[-1]
    assert members(key.text, key.separator) == ["1:3"]


@pytest.mark.parametrize("text", ['"x"\n"1" 1\n"2" 0.5\n"3" -2\n"4" 7\n', '"","x"\n"1",1\n"2",0.5\n"3",-2\n"4",7\n'])
def test_a_vector_from_r(write, text):
    assert table(sst.load(write(text), layout="size")) == VALUES


@pytest.mark.parametrize(
    "text",
    ['My game\n""\nvalue\n1\n0.5\n-2\n7\n', "value,\n1,\n0.5,\n-2,\n7,\n", "```csv\n1\n0.5\n-2\n7\n```\n"],
)
def test_what_surrounds_a_list(write, text):
    assert table(sst.load(write(text), layout="size")) == VALUES


@pytest.mark.parametrize("header", ["a b value", "a,b,value", "The value of a team\na, b, value"])
@pytest.mark.parametrize("options", [{}, {"delimiter": ","}, {"delimiter": "\t", "fmt": "%g"}, {"fmt": "%8.2f"}])
def test_savetxt(write, header, options):
    stream = io.StringIO()
    np.savetxt(stream, [[0, 0, 1], [1, 0, 0.5], [0, 1, -2], [1, 1, 7]], header=header, footer="end", **options)
    game = sst.load(write(stream.getvalue()))
    assert (game.players, table(game)) == (("a", "b"), VALUES)


def test_t_and_f_are_values_only_beside_such_flags(write):
    assert table(sst.load(write("a,b,value\nF,F,F\nT,F,F\nF,T,F\nT,T,T\n"))) == [0, 0, 0, 1]
    assert str(sst.load(write("coalition,value\na,T\n"))["a",]) == "T"


@pytest.mark.parametrize("encoding", ["cp932", "utf-16", "utf-16-le"])
def test_the_encoding_is_passed_to_the_decoder(run, write, encoding):
    path = write("coalition,value\n年,1\n月,2\n年、月,5\n".encode(encoding))
    assert sst.load(path, encoding=encoding).players == ("年", "月")
    assert "--encoding" in run("values", path, "--index", "SV").stderr
    table = write("coalition,value\n年,2\n月,3\n".encode(encoding), "result.csv")
    for result in (table, write("[2, 3]", "result.json")):
        assert run("check", path, result, "--index", "SV", "--encoding", encoding).exit_code == 0


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("nonsense", "not the name of"), ("hex", "not the name of"), (5, "not the name of"), ("ascii", "line 2: this is")],
)
def test_a_wrong_encoding(write, encoding, message):
    with pytest.raises(sst.InputError, match=re.escape(message)):
        sst.load(write("coalition,value\né,1\n"), encoding=encoding)
