import re
from fractions import Fraction

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st.exact.layers import array_layers, entries
from symbolic_st.games import from_dividends, from_function, from_table, from_vector, generic
from tests.support import subsets


def test_every_constructor_gives_the_same_game():
    def worth(coalition):
        return 5 + sum(coalition) + 7 * ({1, 3} <= set(coalition))

    coalitions = subsets([1, 2, 3, 4])
    in_binary = sorted(coalitions, key=lambda coalition: sum(2**player for player in coalition))
    for game in (
        from_table({frozenset(coalition): worth(coalition) for coalition in coalitions}),
        from_function(worth, 4),
        from_vector([worth(coalition) for coalition in coalitions], "size"),
        from_vector(np.array([worth(coalition) for coalition in in_binary], dtype=np.float32), "binary"),
        from_dividends({(): 5, 1: 1, 2: 2, 3: 3, 4: 4, (3, 1): 7}),
    ):
        assert game.players == (1, 2, 3, 4)
        assert [game[coalition] for coalition in coalitions] == [worth(coalition) for coalition in coalitions]
        assert isinstance(game[1, 2], sympy.Integer)
        assert game.notes == ()


def test_a_missing_empty_coalition_is_zero_with_a_note():
    for game in (from_table({1: 1, 2: 2, (1, 2): 4}), from_vector([1, 2, 4], "size"), from_vector([1, 2, 4], "binary")):
        assert (game[()], game[2], game[1, 2]) == (0, 2, 4)
        assert "F(∅) = 0" in game.notes[0]


def test_players_are_sorted_unless_the_source_has_a_sequence():
    assert from_dividends({("x10", 10, "x2", 9): 1}).players == (9, 10, "x2", "x10")
    assert from_vector([0, 1, 2, 3], "binary", ["b", "a"])["a"] == 2


def test_a_mixed_list_is_not_rounded_into_an_array():
    game = from_vector([0.5, 2**60 + 1, Fraction(1, 3), "0.1"], "binary")
    assert [game[c] for c in subsets([1, 2])] == [Fraction(1, 2), 2**60 + 1, Fraction(1, 3), Fraction(1, 10)]
    assert from_vector([0.5, 2**60 + 1], "binary")[1] == 2**60 + 1


def test_a_game_does_not_change_with_the_array_it_came_from():
    values = np.arange(4.0)
    game = from_vector(values, "binary")
    values[3] = 99
    assert game[1, 2] == 3


def test_generic_symbols_differ_whatever_the_names():
    game = generic(["a", "b", "a,b", ""])
    assert len({game[coalition] for coalition in subsets(game.players)}) == 16


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: from_table({(1,): 1, (1, 2): 1}), "no value for {2}"),
        (lambda: from_table({(1, 2): 1, (2, 1): 1}), "{1, 2} already has a value at key (1, 2)"),
        (lambda: from_table({(1,): float("nan")}), "coalition {1}: the value nan is not finite"),
        (lambda: from_table({(1, 1): 1}), "appears twice"),
        (lambda: from_table({(1,): 1, ("1",): 1}), "Two players have the name '1'"),
        (lambda: from_table({tuple(range(60)): 1}), "60 is past the limit"),
        (lambda: from_table({(): 1}), "at least one player"),
        (lambda: from_table([1, 2]), "use from_vector"),
        (lambda: from_vector(np.array([0, 1, np.inf, 2]), "binary"), "coalition {2}: the value inf"),
        (lambda: from_vector(range(5), "binary"), "this has 5"),
        (lambda: from_vector(range(4), "gray"), "layout='gray'"),
        (lambda: from_vector(range(4), "size", players=3), "names 3"),
        (lambda: from_vector(np.eye(2), "size"), "shape (2, 2)"),
        (lambda: from_vector(range(4), "size", floats="round"), "floats='round'"),
        (lambda: from_function(lambda coalition: None, 2), "coalition ∅: None is not a value"),
        (lambda: from_dividends({(1, 2): 1, (2, 1): 1}), "two dividends"),
        (lambda: generic(0), "n=0"),
        (lambda: generic(2.5), "n=2.5"),
        (lambda: generic(10**9), "past the limit"),
        (lambda: generic(2)[3], "3 is not a player"),
        (lambda: generic(2)[1.0], "cannot name a player"),
    ],
)
def test_bad_input_names_the_cause(make, message):
    with pytest.raises(sst.InputError, match=re.escape(message)):
        make()


@pytest.mark.parametrize("dtype", [">u8", "<u8", ">i8", ">u4", ">i2", ">u1"])
def test_byte_order_changes_no_value(dtype):
    values = [0, 1, np.iinfo(dtype).min, np.iinfo(dtype).max]
    game = from_vector(np.array(values, dtype=dtype), "binary")
    assert [game[c] for c in subsets([1, 2])] == values
    assert sum(sst.interactions(game, "SV").values()) == values[-1]
    assert [
        form.rational for form in entries([(u, a.tolist()) for u, a in array_layers(np.array(values, dtype))], 4)
    ] == values


@pytest.mark.parametrize("dtype", ["M8[ns]", "m8[ns]", "M8[D]", "m8[Y]", "m8", ">M8[ps]"])
def test_dates_and_durations_are_no_values(dtype):
    times = np.arange(4).astype(dtype)
    for values in times, list(times):
        with pytest.raises(sst.InputError, match=r"dates or durations|is not a"):
            from_vector(values, "binary")
