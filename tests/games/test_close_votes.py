"""A vote with floats is the vote that was typed, or it is refused."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbolic_st as sst
from symbolic_st.games import weighted_voting
from tests.support import subsets


@pytest.mark.parametrize(
    ("quota", "weights", "coalition"),
    [
        (0.9, [0.3] * 3, "{1, 2, 3}"),
        (0.8, [0.1, 0.7, 0.25], "{1, 2}"),
        (1, [1 / 3] * 3, "{1, 2, 3}"),
        (0.1 + 0.2, [0.1, 0.2], "{1, 2}"),
        ("0.7", np.array([0.7, 0.1], dtype=np.float32), "{1}"),
        (0.1, ["0.1", "0.5"], "{1}"),
    ],
)
def test_where_rounding_decides_the_vote_is_refused(quota, weights, coalition):
    with pytest.raises(sst.InputError, match='floats="decimal"') as refusal:
        weighted_voting(quota, weights)
    assert coalition in str(refusal.value)


@pytest.mark.parametrize(
    ("quota", "weights", "floats", "winners"),
    [
        (0.9, [0.3] * 3, "decimal", 1),
        (0.6, [0.3] * 3, "binary", 4),
        (0.51, [0.35, 0.2, 0.45], "binary", 4),
        (math.nextafter(0.5, 1), [0.25, 0.25, 0.5], "binary", 3),
    ],
)
def test_elsewhere_it_is_taken(quota, weights, floats, winners):
    game = weighted_voting(quota, weights, floats=floats)
    assert sum(game[coalition] for coalition in subsets(game.players)) == winners


@given(st.integers(1, 30), st.lists(st.integers(0, 12), min_size=1, max_size=6))
def test_tenths_are_refused_exactly_if_their_doubles_give_another_game(quota, weights):
    everyone = subsets(range(len(weights)))
    typed = [sum(weights[i] for i in coalition) >= quota for coalition in everyone]
    binary = [sum(Fraction(weights[i] / 10) for i in coalition) >= Fraction(quota / 10) for coalition in everyone]
    arguments = quota / 10, [weight / 10 for weight in weights], range(len(weights))
    if typed != binary:
        with pytest.raises(sst.InputError, match="rounding of floats decides"):
            weighted_voting(*arguments)
    else:
        assert [weighted_voting(*arguments)[coalition] for coalition in everyone] == list(map(int, typed))
