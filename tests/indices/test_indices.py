import dataclasses
import re
from fractions import Fraction
from math import factorial

import pytest
import sympy
from hypothesis import given

import symbolic_st as sst
from symbolic_st.games import from_dividends, generic
from symbolic_st.indices import from_derivative_weights, from_function, from_moebius_weights
from symbolic_st.indices.known import KNOWN, find
from tests import support

each_index = pytest.mark.parametrize("index", KNOWN, ids=lambda index: index.name)


@pytest.mark.slow
@each_index
def test_the_weights_equal_the_definitions(index):
    report = sst.verify(map(generic, range(1, 6)), index=index.name, claim="definition")
    assert {check.verdict for check in report} == {"proved"}


@each_index
def test_the_values_of_a_given_game_equal_the_definitions(index):
    game = sst.games.from_vector([(7 * i * i + 3) % 11 + support.a * (i % 3) for i in range(16)], "binary")
    assert {check.verdict for check in sst.verify(game, index=index, claim="definition")} == {"proved"}


@each_index
def test_every_definition_refutes_one_wrong_weight(index):
    wrong = dataclasses.replace(index, weight=lambda *at: index.weight(*at) + Fraction(at[2:] == (1, 3), 10**9))
    report = sst.verify(generic(4), 2 if index.takes(2) else 1, index=wrong)
    assert {check.verdict for check in report} == {"refuted"}
    assert report.witness.description == "the unanimity game of {1, 2, 3}"


def test_the_shapley_value_is_kernel_shap_and_owens_integral():
    notes = [check.note for check in sst.verify(generic(6), index="Shapley value") if check.verdict == "proved"]
    assert {"by KernelSHAP's regression", "by Owen's integral"} < set(notes)


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        ("STII", "0 0 1/6"),
        ("k-SII", "0 -1/4 1/3"),
        ("FSII", "0 -1/5 3/10"),
        ("FBII", "3/16 -1/4 1/4"),
        ("SII", "1/5 1/4 1/3"),
        ("BII", "1/16 1/8 1/4"),
        ("CHII", "0 1/4 1/2"),
        ("Co-Moebius", "1 1 1"),
        ("Fourier", "1/16 -1/16 1/16"),
    ],
)
def test_fingerprints_on_the_product_of_four(index, expected):
    result = sst.interactions(from_dividends({(1, 2, 3, 4): 1}), index, 2)
    assert f"{result[()]} {result[1]} {result[1, 2]}" == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("stii", "STII"),
        ("Shapley–Taylor", "STII"),
        ("shapley taylor interaction index", "STII"),
        ("K_SII", "k-SII"),
        ("n-Shapley values", "k-SII"),
        ("Möbius", "Moebius"),
        ("co-mobius", "Co-Moebius"),
        ("Faith-Shap", "FSII"),
        ("Shapley", "SV"),
        ("BANZHAF VALUES", "BV"),
        ("Banzhaf interaction", "BII"),
    ],
)
def test_names(name, expected):
    assert find(name).name == expected


def test_no_name_is_shared():
    assert all(find(name) is index for index in KNOWN for name in (index.name, *index.spelt_out))


@given(support.games_and_orders(max_players=4))
def test_three_ways_to_define_sii(case):
    def weight(n, s, t):
        return Fraction(factorial(t) * factorial(n - s - t), factorial(n - s + 1))

    def function(game, members, order):
        others = support.subsets(set(game.players) - members)
        return sum(weight(game.n, len(members), len(at)) * sst.delta(game, members, at) for at in others)

    game, order = case
    for index in (
        from_moebius_weights(lambda s, r: 1 / (r - s + 1)),
        from_derivative_weights(weight),
        from_function(function),
    ):
        assert sst.interactions(game, index, order) == sst.interactions(game, "SII", order)


def test_weights_and_values_may_both_hold_symbols():
    q, c = sympy.symbols("q c")
    index = from_moebius_weights(lambda s, r: q ** (r - s))
    assert sst.interactions(from_dividends({(1, 2, 3): c, 1: 2}), index, 1)[1] == c * q**2 + 2


def test_chosen_coalitions_only():
    result = sst.interactions(generic(3), "SII", 2, coalitions=[(2, 1), 3])
    assert dict(result) == {key: sst.interactions(generic(3), "SII", 2)[key] for key in [(1, 2), (3,)]}
    assert (1,) not in result


@pytest.mark.parametrize(
    ("index", "order", "message"),
    [
        (lambda: "SHAP-IQ", 2, "must be one of SV, BV"),
        (lambda: "SV", 2, "its order is 1"),
        (lambda: "SII", None, "needs an order"),
        (lambda: from_moebius_weights(lambda s, r: s / r), 2, "pass baseline=True"),
        (lambda: from_moebius_weights(lambda s, r: 1 / 3), 2, "has been rounded"),
        (
            lambda: from_moebius_weights(lambda size: 1),
            2,
            "Name its arguments from n (the number of players), k (the order), s (|S|), r (|R|)",
        ),
        (lambda: from_function(lambda game: 1), 2, "a game, a coalition and the order"),
    ],
)
def test_bad_indices(index, order, message):
    with pytest.raises(sst.InputError, match=re.escape(message)):
        dict(sst.interactions(generic(3), index(), order))
