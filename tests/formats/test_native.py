import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import symbolic_st as sst
from symbolic_st import games
from symbolic_st.formats import loading as native
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.compact.base import IndicatorGame
from tests import support
from tests.support import FIXTURES, subsets

PLAYERS = ["z, 'y'", 7, "年齢"]
GAMES = {
    "table": games.from_vector([0.1, "1/3", "a/(a+b)", "log(6)", "sqrt(2)*E", "exp(-1/2)", 1e300, -4], "size", PLAYERS),
    "dividends": games.from_dividends({(): 1, (7, "年齢"): "c^2"}, PLAYERS),
    "symmetric": games.symmetric([0, "a", 2, "1/7"], PLAYERS),
    "weighted-voting": games.weighted_voting("3/2", ["1/2", 1, 5], PLAYERS),
    "airport": games.airport(["0.1", 3, 2], PLAYERS),
    "glove": games.glove([3], [2, 1]),
    "generic": games.generic(PLAYERS),
    "indicator": IndicatorGame(Roster(PLAYERS), 5),
}
GAMES["sum"] = "b" * GAMES["airport"] - GAMES["table"] / 3 + GAMES["symmetric"]
VERSION_1 = FIXTURES / "version-1"


def table(game):
    return game.players, [game[coalition] for coalition in subsets(game.players)]


@pytest.mark.parametrize("kind", GAMES)
def test_games_and_their_results_round_trip(kind, tmp_path):
    game, path = GAMES[kind], tmp_path / "file.json"
    sst.save(game, path)
    assert json.loads(path.read_text())["kind"] == kind
    assert table(sst.load(path)) == table(game)
    for result in (sst.interactions(game, "FSII", 2), sst.interactions(game, "SV", coalitions=game.players[1:])):
        sst.save(result, path)
        again = sst.load_values(path)
        assert (again, again.index, again.order, again.players) == (result, result.index, result.order, result.players)
        assert sst.oracle.check(game, path).verdict == "exact"


@pytest.mark.parametrize("kind", GAMES)
def test_files_of_version_1_still_open(kind):
    """These files are never written again."""
    assert table(sst.load(VERSION_1 / f"{kind}.json")) == table(GAMES[kind])
    assert sst.load_values(VERSION_1 / "values.json") == sst.interactions(GAMES["table"], "FSII", 2)


@given(support.games(support.rationals | support.symbolic, max_players=3))
def test_any_table_round_trips(game):
    assert table(native.read_game(json.loads(json.dumps(native.game_document(game))))) == table(game)


def test_ten_thousand_digits(tmp_path, run):
    number = Fraction(7**12000, 3**21000)
    sst.save(games.symmetric([0, number * support.a + number, number]), tmp_path / "long.json")
    (tmp_path / "values.json").write_text(run("values", tmp_path / "long.json", "-k", 2, "--json").stdout)
    assert sst.load_values(tmp_path / "values.json")[1] == number * support.a + number


def test_a_typed_vote_of_51_players(run, write):
    case = json.loads((FIXTURES / "published.json").read_text())[-1]
    document = {"format": "symbolic-st/game", "version": 1, "kind": "weighted-voting", "quota": 27.0}
    path = write(json.dumps(document | {"weights": [weight / 10 for weight in case["game"]["weights"]]}), "vote.json")
    assert case["exact"]["1"] in run("values", path, "--index", "SV").stdout
    assert run("verify", path, "-k", 2).exit_code == 0


def test_a_witness_is_a_game_file(run, write):
    claim = ["-k", 2, "--index", "CHII", "--claim", "efficiency"]
    witness = json.loads(run("verify", "-n", 3, *claim, "--json").stdout)["checks"][0]["witness"]
    assert run("verify", write(json.dumps(witness["game"]), "witness.json"), *claim).exit_code == 1


def test_a_failed_save_leaves_the_old_file(write, monkeypatch):
    path = write("old", "game.json")
    for value in (sympy.pi, sympy.Symbol("p", positive=True), sympy.sin(1), sympy.Symbol("a b")):
        with pytest.raises(sst.InputError, match="would not read back"):
            sst.save(games.from_vector([value], "size"), path)
    with pytest.raises(sst.InputError, match=r"must end in \.json"):
        sst.save(GAMES["glove"], path.with_suffix(".csv"))

    def half(self, text, **options):
        self.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", half)
    with pytest.raises(sst.InputError, match="No space left"):
        sst.save(GAMES["glove"], path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"version": 2}, "reads version 1 of the format, not 2"),
        ({"kind": "auction"}, "must be one of table"),
        ({"kind": "sum", "parts": [{"kind": "airport", "costs": [1], "weight": 3}]}, "'weight' is not a field"),
        ({"kind": "sum", "parts": [{"kind": "airport", "costs": [1], "players": [2]}]}, "'players' is not a field"),
        ({"kind": "airport"}, 'needs "costs"'),
        ({"kind": "table", "values": [{"coalition": [1], "value": "1/0"}]}, "entry 1: coalition {1}"),
        ({"kind": "table", "values": [[1, 2]]}, "entry 1 is not one"),
        ({"kind": "glove", "left": [1], "right": [2], "players": 3}, "neither left nor right"),
        ({"kind": "sum", "parts": [{"kind": "sum"}]}, "must be one of"),
        ({"format": "symbolic-st/values"}, "not a game"),
    ],
)
def test_bad_documents(write, fields, message):
    with pytest.raises(sst.InputError, match=re.escape(message)):
        sst.load(write(json.dumps({"format": "symbolic-st/game", "version": 1} | fields), "game.json"))


junk = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.sampled_from(["a", "1/2", "", "table", 10**30, 0.5]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["kind", "coalition", "value"]), inner),
    max_leaves=6,
)


@settings(max_examples=400)
@given(st.sampled_from([*GAMES, "values"]), st.data())
def test_any_damaged_document_is_read_or_refused(kind, data):
    document = json.loads((VERSION_1 / f"{kind}.json").read_text())
    document[data.draw(st.sampled_from(sorted(document)))] = data.draw(junk)
    try:
        thing = native.read_values(document) if kind == "values" else native.read_game(document)
    except sst.InputError as error:
        assert str(error)
    else:
        assert str(thing)
