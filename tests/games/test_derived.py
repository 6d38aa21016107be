import pytest

import symbolic_st as sst
from symbolic_st.games import from_vector, generic

GAME = from_vector([1, 2, 4, 8, 16, 32, 64, 128], "binary", ["a", "b", "c"])


def table(game):
    return game.players, [game[game.roster.members(coalition)] for coalition in range(2 ** len(game.players))]


@pytest.mark.parametrize(
    ("game", "players", "values"),
    [
        (GAME.dual(), "abc", [0, 64, 96, 112, 120, 124, 126, 127]),
        (GAME.restrict(["c", "a"]), "ac", [1, 2, 16, 32]),
        (GAME.merge({"a", "c"}), "ab", [1, 32, 4, 128]),
        (GAME.merge({"b", "c"}, name="x"), "ax", [1, 2, 64, 128]),
        (GAME.relabel({"a": "b", "b": "c", "c": "a"}), "abc", [1, 16, 2, 32, 4, 64, 8, 128]),
        (GAME.relabel({"b": "z"}), "azc", [1, 2, 4, 8, 16, 32, 64, 128]),
    ],
)
def test_each_derived_game(game, players, values, tmp_path):
    sst.save(game, tmp_path / "game.json")
    assert table(game) == table(sst.load(tmp_path / "game.json")) == (tuple(players), values)
    assert sst.verify(game)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: GAME.restrict([]), "at least one"),
        (lambda: GAME.merge([]), "at least one"),
        (lambda: GAME.merge(["a", "b"], name="c"), "Two players"),
        (lambda: GAME.relabel({"a": "b"}), "Two players"),
        (lambda: GAME.relabel({"x": "y"}), "not a player"),
        (lambda: GAME.relabel(["a"]), "must map"),
        (lambda: generic(2, name="G("), "must be a name"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(sst.InputError, match=message):
        call()


def test_generic_games_of_different_names_differ(tmp_path):
    sst.save(generic(2, name="G"), tmp_path / "game.json")
    assert str((sst.load(tmp_path / "game.json") - generic(2))[1]) == "-F(1) + G(1)"
    assert sst.verify(generic(2, name="G"))
