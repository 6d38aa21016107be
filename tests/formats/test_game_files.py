import io
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbolic_st as sst
from symbolic_st.formats.game_tables import TableOptions, read_game
from tests.support import FIXTURES, subsets

CLEAN = 'coalition,value\n{},1\n{1},0.5\n{2},-2\n"{1,2}",1234.5\n'


def table(game):
    return [game[coalition] for coalition in subsets(game.players)]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace('"', ""),
        "My game, 2 players\n\n" + CLEAN.replace("\n", "\n,\n") + "# the end\n",
        "sep=;\nCoalition;VALUE\n∅;1\n1;0,5\n2;−2\n1,2;1.234,5\n",
        "value\tnote\tcoalition\n1\t\t\n1/2\tx\t[1]\n-2\t\t[2]\n1 234.5\t\t[2, 1]\n",
        'coalition , value,\n() , 1,\n"(1,)", "0,5"\n(2,), -2\n(1, 2), 1.2345E+03\n',
        ',coalition,value\n0,frozenset(),1\n1,frozenset({1}),.5\n2,{2},-2\n3,"frozenset({1, 2})","1,234.5"\n',
        "coalition,value\n,1\n1,0.5\n2,-2\n1 2,1234.5",
        "coalition,value\nEmpty,1\n1,0.5\n2,-2\n1|2,1234.5",
    ],
)
def test_a_table_as_people_save_it(write, text):
    game = sst.load(write(text))
    assert (game.players, table(game), game.notes) == ((1, 2), [1, Fraction(1, 2), -2, Fraction(2469, 2)], ())


@pytest.mark.parametrize(
    ("first", "second", "both", "players"),
    [
        ("Ann Lee", "Bob", "Ann Lee + Bob", ("Ann Lee", "Bob")),
        ("{R&D}", "{年齢}", "{R&D, 年齢}", ("R&D", "年齢")),
        ("('a,b',)", "('c',)", "('a,b', 'c')", ("a,b", "c")),
        ("O'Neil", "d'Arc", "O'Neil|d'Arc", ("O'Neil", "d'Arc")),
        ("caf\u00e9", "z", "cafe\u0301+z", ("café", "z")),
    ],
)
def test_names(write, first, second, both, players):
    game = sst.load(write(f'coalition,value\n"{first}",1\n"{second}",a + 2*b^2\n"{both}",3\n'))
    assert game.players == players
    assert list(map(str, table(game))) == ["0", "1", "a + 2*b**2", "3"]
    assert "F(∅) = 0" in game.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "{2},3\n", "game.csv, line 6: {2} already has a value at line 4."),
        (CLEAN.replace("{2},-2\n", ""), "There is no value for {2}."),
        (CLEAN.replace("-2", ""), "line 4: coalition {2}: cannot read the value ''"),
        (CLEAN.replace("-2", "nan"), "line 4: coalition {2}: cannot read the value 'nan': it is not finite"),
        (CLEAN.replace("-2", "3-Jan"), "line 4: the value '3-Jan' looks like a date"),
        (CLEAN.replace("-2", "1/3/2026"), "looks like a date"),
        (CLEAN.replace("0.5", "0,5"), "line 3: 3 cells under 2 headings"),
        (CLEAN.replace("{2}", "{2"), "line 4: the brackets"),
        (CLEAN.replace("{1,2}", "{1,,2}"), "no player beside it"),
        ('coalition,value\n1,"1,234"\n', "is either 1.234 or 1234. Say which mark"),
        ("coalition;value\n1;1.234\n", "--decimal-mark"),
        ("coalition,value,Value\n1,1,2\n", "mean the same"),
        ("coalition,value\n", "no rows"),
        ("coalition,value,note\nA,900,\nB,1,200,\nA+B,2,500,\n", "line 3: 4 cells under 3 headings"),
        ('coalition,value\nA,1.250\nB,2.125\nA+B,"3,5"\n', "is either 1.250 or 1250"),
        ("coalition;value\nA;1.000/3\nB;2,5\n", "has a point"),
        (CLEAN.replace("-2", "(2)"), "accountant"),
        (CLEAN.replace("-2", "3-janv"), "date"),
        (CLEAN + "Total,9\n", "{Total} occurs only at line 6"),
        ("a,b\n1,2\n", "no header row"),
        ("", "nothing in it"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (b"PK\x03\x04broken", "not an npz file"),
        ('{"data_type": "game", "data": {', "not valid JSON"),
        ('{"data_type": "game", "data": {}}', "'metadata'"),
        ('// a vote\n{"kind": "glove"}', "line 1, column 1: this is not valid JSON"),
        ('{"a": 1, "a": 2}', "'a' appears twice"),
    ],
)
def test_a_bad_file_names_the_cause_and_the_place(write, content, message):
    with pytest.raises(sst.InputError, match=re.escape(message)):
        sst.load(write(content))


def test_the_decimal_mark_settles_a_numeral(write):
    path = write("coalition;value\n1;1,234\n")
    assert sst.load(path, decimal_mark=",")[1] == Fraction(1234, 1000)
    assert sst.load(path, decimal_mark=".")[1] == 1234
    assert sst.load(write("coalition;value\n;0,5\n1;1,234\n"))[1] == Fraction(1234, 1000)
    assert sst.load(write("coalition;value\n;1.000,5\n1;1.234\n"))[1] == 1234


def test_what_may_be_a_slip_gets_a_note(write):
    notes = sst.load(write("coalition,value\nA,pi\nB,2\nA+B,4\n,7\n")).notes
    assert "line 5, was read as F(∅)" in notes[0] and "symbols: {pi}" in notes[1]


@pytest.mark.parametrize(("suffix", "players"), [("npz", (0, 1, 2)), ("json", ("a", "b", "c"))])
def test_shapiq_games_are_raw_and_exact(suffix, players):
    path = FIXTURES / f"shapiq_game_normalized.{suffix}"
    game = sst.load(path)
    assert (game.players, table(game)) == (players, [10, 11, 12, 9, Fraction(17.1), 14, 20, 31])
    assert "was not subtracted" in game.notes[0]
    assert sst.load(path, floats="decimal")[players[:2]] == Fraction(171, 10)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("shapiq_game_nan.json", "coalition {0, 1, 2}: the value nan is not finite"),
        ("shapiq_game_partial.json", "no value for {0}, {2}, {0, 1} and 2 more"),
        ("shapiq_iv_STII_2.json", "not a game"),
        ("absent.json", "No such file"),
    ],
)
def test_shapiq_files_that_hold_no_whole_game(name, message):
    with pytest.raises(sst.InputError, match=re.escape(message)):
        sst.load(FIXTURES / name)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"values": [1.0, 2.0], "coalitions": [[True], [True]]}, "{0} has 2 values"),
        ({"values": [1.0], "coalitions": [[True]]}, "no value for ∅"),
        ({"values": [1.0, 2.0], "coalitions": [[0], [2]]}, "only 0 and 1"),
        ({"values": [1.0, 2.0], "coalitions": [[0], [1]], "n_players": 2}, "n_players is 2"),
        ({"values": [1.0], "coalitions": [[0], [1]]}, "shape"),
        ({"values": np.array([1, None]), "coalitions": [[0], [1]]}, "plain arrays"),
        ({"values": [1.0, 2.0]}, "no array 'coalitions'"),
    ],
)
def test_bad_archives(write, arrays, message):
    stream = io.BytesIO()
    np.savez(stream, **arrays)
    with pytest.raises(sst.InputError, match=re.escape(message)):
        sst.load(write(stream.getvalue(), "game.npz"))


@settings(max_examples=300)
@given(st.text("12a{}(),;|+'\" .\n\t#", max_size=25), st.sampled_from(",;\t"))
def test_any_table_gives_a_game_or_an_input_error(rows, delimiter):
    try:
        game = read_game(f"coalition{delimiter}value\n{rows}", TableOptions())
    except sst.InputError as error:
        assert str(error)
    else:
        assert len(table(game)) == 2 ** len(game.players)
