import re
import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbolic_st as sst
from symbolic_st.formats.game_tables import TableOptions, read_game
from tests.support import FIXTURES, subsets


def table(game):
    return [game[coalition] for coalition in subsets(game.players)]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("b,a,value\n0,0,1\n1,0,0.5\n0,1,-2\n1,1,7\n", {}),
        (",b,a,value\n0,False,False,1\n1,True,False,0.5\n2,False,True,-2\n3,True,True,7\n", {}),
        ("Trial 4\n\nrun;b;a;size;Value\n1;-1;-1;0;1\n2;+1;-1;1;0,5\n3;-1;+1;1;-2\n4;+1;+1;2;7\n", {}),
        ("y\tb\ta\tnote\n7\t1.0\tYES\tx\n-2\t0.0\tyes\t\n1/2\t1.0\tno\t\n1\t0.0\tNo\t\n", {"value_column": "Y"}),
        ("a,b,wins,value\n0,0,0,1\n0,1,0,0.5\n1,0,0,-2\n1,1,1,7\n", {"players": ["b", "a"]}),
        ("coalition,value\n,1\na,-2\nb,0.5\na b,7\n", {"players": ["b", "a"]}),
    ],
)
def test_one_column_for_each_player(write, text, options):
    game = sst.load(write(text), **options)
    assert (game.players, table(game)) == (("b", "a"), [1, Fraction(1, 2), -2, 7])


@pytest.mark.parametrize(
    "text",
    [
        "{}\n1\n2\n3\n4\n5\n6\n0.5\n",
        "\ufeffValue\r\n{}\r\n1\r\n2\r\n\r\n\r\n3\r\n4\r\n5\r\n6\r\n0,5\r\n",
        "{},1,2,3,4,5,6,1/2",
        "{};1;2;3;4;5;6;0,5\n",
        "{}  1 2 3 4 5 6   0.5\n",
        '[\n  {},\n  1, 2, 3, 4, 5, 6,\n  "1/2"\n]',
        "[{},1,2, 3,4, 5,6, 0.5]",
        "c({}, 1, 2, 3, 4, 5, 6, 0.5)",
    ],
)
@pytest.mark.parametrize(("layout", "pair", "third"), [("binary", 3, 4), ("size", 4, 3)])
def test_the_four_layouts_of_a_list(write, text, layout, pair, third):
    for content, empty in ((text.format(9), 9), (re.sub(r"\{\}[,;]?\s*", "", text), 0)):
        game = sst.load(write(content), layout=layout)
        assert (game[()], game[1, 2], game[3], game[1, 2, 3]) == (empty, pair, third, Fraction(1, 2))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b,wins,value\n0,0,0,1\n0,1,0,2\n1,0,0,3\n1,1,1,7\n", {}, "name the right ones with --players"),
        ("a,b,value\n0,0,1\n0,1,2\n1,,3\n1,1,7\n", {}, "line 4: column 'b' holds ''"),
        ("a,b,value\n0,0,1\n0,1,2\n1,2,3\n1,1,7\n", {}, "line 4: column 'b' holds '2'"),
        ("a,b,value\n0,0,1\n0,1,2\n1,0,3\n1,0,7\n", {}, "line 5: {a} already has a value at line 4"),
        ("a,a,value\n0,0,1\n0,1,2\n1,0,3\n1,1,7\n", {}, "2 columns are named 'a'"),
        ("a,value\n0,1\n1,2\n", {"players": ["z"]}, "0 columns are named 'z'"),
        ("team,value\nAnn,1\n", {}, "no column named coalition"),
        ("a,b,y\n0,0,1\n", {}, "--value-column"),
        ("[0, 1, 2, 3]", {}, "--layout"),
        ("0\n1\n2\n3\n4\n", {"layout": "size"}, "this has 5"),
        ("0\n1,234\n2\n3\n", {"layout": "size"}, "value 2: the value '1,234' is either"),
        ("0,,2,3", {"layout": "size"}, "stands for no number"),
        (",0\n0,10\n1,20\n2,30\n", {"layout": "size"}, "each line has a comma"),
        ("0\n5\n\n20\n", {"layout": "size"}, "value 3 is a blank line"),
        ("0\n100 200 300\n400 500 600\n900\n", {"layout": "size"}, "several values"),
        ("x\n1\n2\n3\n", {"layout": "size"}, "may be a heading"),
        ("A,B,value,note\n0,0,0\n1,0,5\n0,1,6\n1,1,1,000\n", {}, "line 5: there may be a number that was split"),
        ("# nothing\n", {"layout": "size"}, "this has 0"),
        ("0,1\n2,3\n", {"layout": "size"}, "one to a line"),
        ("coalition,value\n" + "".join(f"p{i},1\n" for i in range(60)), {}, "60 is past the limit of 20"),
        ((FIXTURES / "shapiq_game_normalized.json").read_text(), {"layout": "size"}, "are for tables"),
    ],
)
def test_what_is_unclear_is_refused(write, text, options, message):
    with pytest.raises(sst.InputError, match=re.escape(message)):
        sst.load(write(text), **options)


def test_a_simple_game_as_true_and_false(write):
    assert table(sst.load(write("a,b,value\n0,0,False\n1,0,False\n0,1,False\n1,1,True\n"))) == [0, 0, 0, 1]


@pytest.mark.slow
def test_standard_input():
    command = [
        sys.executable,
        "-m",
        "symbolic_st",
        "values",
        "-",
        "--index",
        "SV",
        "--layout",
        "size",
        "--players",
        "年,b",
    ]
    result = subprocess.run(command, input=b"1 2 4", capture_output=True, check=True)
    assert "{年}       3/2" in result.stdout.decode()


@settings(max_examples=300)
@given(st.text('01ab[]c(),; .\n\t#"-', max_size=25), st.sampled_from([None, "size"]))
def test_any_text_gives_a_game_or_an_input_error(rows, layout):
    try:
        game = read_game(rows if layout else f"a,b,value\n{rows}", TableOptions(layout=layout))
    except sst.InputError as error:
        assert str(error)
    else:
        assert len(table(game)) == 2 ** len(game.players)
