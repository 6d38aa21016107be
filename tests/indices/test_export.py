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
