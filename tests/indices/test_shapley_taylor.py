from itertools import permutations

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import symbolic_st as sst
from tests import support
from tests.support import games_and_orders, same, subsets

floats = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize("values", [support.rationals, support.symbolic, floats], ids=["rational", "symbolic", "float"])
@given(data=st.data())
def test_the_index_is_the_average_over_orders(values, data):
    game, order = data.draw(games_and_orders(values, max_players=4))
    result = sst.shapley_taylor(game, order)
    assert list(result) == subsets(game.players, order)
    for coalition in list(result)[::2]:
        assert same(result[coalition], support.shapley_taylor(game, coalition, order))


def test_single_orders_are_efficient_and_average_to_the_index():
    game = sst.games.generic(4)
    results = [sst.shapley_taylor(game, 2, arrival=arrival) for arrival in permutations(game.players)]
    assert {sum(result.values()) for result in results} == {game[1, 2, 3, 4]}
    assert sum(result[2, 4] for result in results) / 24 == sst.shapley_taylor(game, 2)[2, 4]
    assert sst.shapley_taylor(game, 2, arrival=[3, 2, 1, 4])[2, 4] == sst.delta(game, {2, 4}, at={3})


def test_a_table_with_a_symbol_in_every_cell():
    game = sst.games.from_vector(sympy.symbols("v:64"), "binary")
    assert sst.shapley_taylor(game, 2)[1, 6] == sst.permutation_average(game, {1, 6})


def test_the_result_is_a_read_only_mapping():
    result = sst.shapley_taylor(sst.games.from_dividends({("a", "b", "c"): 1}), order=2)
    assert result["b", "a"] == result[{"a", "b"}] == sympy.Rational(1, 3)
    assert (len(result), result.index, result.order, result.players) == (7, "STII", 2, ("a", "b", "c"))
    assert ("a", "b", "c") not in result and ("z",) not in result and result.get("z") is None
    with pytest.raises(TypeError):
        result["a",] = 1
    with pytest.raises(KeyError, match="more players than the order"):
        result["a", "b", "c"]


@pytest.mark.parametrize("order", [0, 4, 1.5, "2", True, None])
def test_the_order_is_checked(order):
    with pytest.raises(sst.InputError, match=r"between 1 and the number of players \(3\)"):
        sst.shapley_taylor(sst.games.generic(3), order)


@pytest.mark.parametrize("arrival", [[1, 2], [1, 2, 2], {1, 2, 3}])
def test_an_arrival_is_a_permutation(arrival):
    with pytest.raises(sst.InputError):
        sst.shapley_taylor(sst.games.generic(3), 2, arrival=arrival)
