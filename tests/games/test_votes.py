"""Each kernel of a vote against plain sums, and votes of a real size. All weights are made up."""

import math
import random
from copy import deepcopy
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbolic_st as sst
from symbolic_st import limits
from symbolic_st.games import from_function, weighted_voting
from symbolic_st.games.coalitions import positions
from symbolic_st.games.compact.vote_counts import CountsByHalves, CountsByWeight
from symbolic_st.games.compact.vote_diagonals import DiagonalByHalves, DiagonalByWeight
from symbolic_st.indices.known import KNOWN

BY_WEIGHT, BY_HALVES = (DiagonalByWeight, CountsByWeight), (DiagonalByHalves, CountsByHalves)
SHARES = [3_141_593, 2_718_281, 1_618_034, 1_414_213, 693_147, 414_732]


def plain_sums(quota, weights, coalition):
    """Every winner, counted by how many players of each weight it takes from inside S and from outside."""
    inside = [weights[player] for player in positions(coalition)]
    outside = [weight for player, weight in enumerate(weights) if not coalition >> player & 1]
    groups = [(weight, side.count(weight), side is inside) for side in (inside, outside) for weight in set(side)]
    sums = [0] * (len(outside) + 1)
    for taken in product(*(range(players + 1) for _, players, _ in groups)):
        chosen = list(zip(taken, groups, strict=True))
        if sum(count * weight for count, (weight, _, _) in chosen) >= quota:
            members = sum(count for count, (_, _, is_inside) in chosen if is_inside)
            ways = math.prod(math.comb(players, count) for count, (_, players, _) in chosen)
            sums[sum(taken) - members] += (-1) ** (len(inside) - members) * ways
    return sums


def assert_plain(kernels, quota, weights, coalitions):
    diagonal, counts = (kernel(quota, weights) for kernel in kernels)
    for coalition in coalitions:
        sums = plain_sums(quota, weights, coalition)
        m = len(sums) - 1
        powers = [sum((-1) ** (j - t) * math.comb(m - t, j - t) * sums[t] for t in range(j + 1)) for j in range(m + 1)]
        found = diagonal.integrand(coalition), counts.sums_by_size(coalition)
        assert found == (powers, sums)
        assert {type(number) for row in found for number in row} == {int}


@pytest.mark.parametrize("kernels", [BY_WEIGHT, BY_HALVES])
@given(weights=st.lists(st.integers(0, 9), min_size=1, max_size=6), data=st.data())
def test_each_kernel_at_every_order(kernels, weights, data):
    assert_plain(kernels, data.draw(st.integers(1, sum(weights) + 1)), weights, range(2 ** len(weights)))


@pytest.mark.parametrize("total", [2**62, 2**63 - 2, 2**63 - 1, 2**63, 2**63 + 1, 2**64, 10**40])
def test_totals_at_the_end_of_int64(total):
    weights = [total // 2, 1, total // 4, 2]
    weights.append(total - sum(weights))
    for quota in (1, total // 2, total // 2 + 1, total - 1, total, total + 1):
        assert_plain(BY_HALVES, quota, weights, range(32))


@pytest.mark.slow
@pytest.mark.parametrize("n", [39, 40, 41, 62, 63, 64, 66, 67, 68, 130])
def test_counts_at_the_end_of_int64(n):
    weights = [3, 2] + [1] * (n - 2)
    for quota in (2, n // 3, n // 2 + 2, n, n + 3):
        assert_plain(BY_WEIGHT, quota, weights, [0, 1, 0b110, 0b11101, 2 ** (n - 3) - 1, 2**n - 1])


@pytest.mark.slow
def test_the_most_players_that_halves_take():
    n = limits.VOTING_PLAYERS
    assert max(math.comb(n, j) * 2**j for j in range(n + 1)) < 2**63
    assert_plain(BY_HALVES, 2 * n // 3, [1] * n, [0, 1 << n - 1])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("quota", "weights"),
    [
        (5_000_001, SHARES),
        (5 * 10**30 + 1, [share * 10**24 + share % 7 for share in SHARES]),
        (Fraction(1, 2), [Fraction(share, 10**7 + share) for share in SHARES]),
        (1.0, [math.sqrt(share) / 3000 for share in SHARES]),
    ],
    ids=["shares", "past int64", "fractions", "floats"],
)
def test_six_shareholders(quota, weights, tmp_path):
    game = weighted_voting(quota, weights)
    table = from_function(lambda members: sum(Fraction(weights[i - 1]) for i in members) >= quota, 6)
    for index, order in product(KNOWN, range(1, 7)):
        if index.takes(order):
            assert sst.interactions(game, index, order) == sst.interactions(table, index, order)
    assert sst.verify(game, 3, claim="theorem-3", method="counting").verdict == "proved"
    sst.save(game, tmp_path / "vote.json")
    for copy in sst.load(tmp_path / "vote.json"), deepcopy(game):
        assert sst.shapley_taylor(copy, 2) == sst.shapley_taylor(table, 2)
    sst.example(game, 2)


def countries(n):
    populations = random.Random(n).sample(range(400_000, 84_000_000), n)
    return weighted_voting(Fraction(65, 100) * sum(populations), populations)


@pytest.mark.slow
def test_twenty_seven_countries():
    game = countries(27)
    report = sst.verify(game, 2)
    assert (report.verdict, report.method) == ("proved", "counting")
    assert sum(sst.interactions(game, "SV").values()) == 1
    sst.example(game, 2)


@pytest.mark.parametrize("kernel", [*BY_WEIGHT, *BY_HALVES])
def test_a_kernel_that_misreads_the_quota_is_refuted(kernel, monkeypatch):
    right = kernel.__init__
    monkeypatch.setattr(kernel, "__init__", lambda self, quota, weights: right(self, quota + quota // 20, weights))
    game = countries(22) if kernel in BY_HALVES else weighted_voting(40, [39, 17] + [1] * 60)
    assert sst.verify(game, 2).verdict == "refuted"


def test_what_would_not_fit_in_memory_is_refused():
    with pytest.raises(sst.LimitError, match="Any weights will do for up to 40 players"):
        countries(41)
    with pytest.raises(sst.LimitError, match="bits in the totals"):
        weighted_voting(10**3000, [10**2999 + i for i in range(40)])
