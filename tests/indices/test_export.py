"""Results on their way to other libraries. Stand-ins record what those would be given."""

import math
import sys
from types import SimpleNamespace

import pytest

import symbolic_st as sst
from symbolic_st.games import from_dividends

GAME = from_dividends({(): 5, 1: "1/3", 2: "sqrt(2)", (1, 2): -2})
WITH_A_SYMBOL = from_dividends({1: 1, 2: "c"})


@pytest.fixture(autouse=True)
def _stand_ins(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", SimpleNamespace(DataFrame=lambda rows, columns: rows))
    monkeypatch.setitem(sys.modules, "shapiq", SimpleNamespace(InteractionValues=lambda values, **said: (values, said)))


def test_shapiq_gets_the_nearest_doubles_by_position():
    values, said = sst.shapley_taylor(GAME, 2).to_shapiq()
    assert values == {(): 5.0, (0,): 1 / 3, (1,): math.sqrt(2), (0, 1): -2.0}
    sizes = {"min_order": 0, "max_order": 2, "n_players": 2}
    assert said == {"index": "STII", "estimated": False, "baseline_value": 5.0, **sizes}


def test_shapiq_gets_neither_a_part_of_a_result_nor_symbols():
    with pytest.raises(sst.InputError, match="not asked for"):
        sst.interactions(GAME, "STII", 2, coalitions=[(), (1,)]).to_shapiq()
    with pytest.raises(sst.InputError, match="have symbols"):
        sst.interactions(WITH_A_SYMBOL, "SV").to_shapiq()


def test_a_frame_has_no_number_for_a_symbol():
    _, number, symbol = sst.interactions(WITH_A_SYMBOL, "SV").to_frame()
    assert number == ((1,), 1, 1, 1.0) and math.isnan(symbol[3])


@pytest.mark.parametrize(("coalitions", "message"), [("12", "list of coalitions"), ([(1, 2)], "than the order")])
def test_chosen_coalitions_are_checked_at_once(coalitions, message):
    with pytest.raises(sst.InputError, match=message):
        sst.interactions(GAME, "SV", coalitions=coalitions)


def test_a_function_is_asked_about_each_of_two_alike_players():
    index = sst.indices.from_function(lambda F, S, k: sum(S))
    assert dict(sst.interactions(sst.games.weighted_voting(2, [1, 1]), index, 1)) == {(): 0, (1,): 1, (2,): 2}


@pytest.mark.parametrize("index", ["SII", "BII", "Co-Moebius", "FBII"])
def test_the_baseline_is_the_value_of_nobody(index):
    _, said = sst.interactions(sst.games.from_vector([10, 11, 12, 16], "binary"), index, 1).to_shapiq()
    assert said["baseline_value"] == 10


def test_a_file_of_values_tells_the_baseline_only_for_some_indices(tmp_path):
    for index in ("STII", "SII"):
        sst.save(sst.interactions(GAME, index, 2), tmp_path / f"{index}.json")
    assert sst.load_values(tmp_path / "STII.json").to_shapiq()[1]["baseline_value"] == 5
    with pytest.raises(sst.InputError, match="needs F"):
        sst.load_values(tmp_path / "SII.json").to_shapiq()
