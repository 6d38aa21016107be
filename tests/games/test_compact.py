import re
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import symbolic_st as sst
from symbolic_st.exact.form import ONE
from symbolic_st.exact.layers import entries
from symbolic_st.games import airport, from_dividends, from_function, from_vector, glove, symmetric, weighted_voting
from symbolic_st.games.coalitions import Roster, class_count, count_up_to, representatives
from symbolic_st.games.compact.base import IndicatorGame
from symbolic_st.indices.known import KNOWN
from tests import support
from tests.support import a, subsets

small = st.fractions(0, 5, max_denominator=3)


@st.composite
def compact_games(draw, kind, n=None):
    """A compact game, and its definition as a function of a coalition."""
    n = n or draw(st.integers(1, 5))
    numbers = draw(st.lists(small, min_size=n, max_size=n))
    if kind == "voting":
        quota = draw(small) * 2 + Fraction(1, 7)
        return weighted_voting(quota, numbers), lambda c: sum(numbers[i - 1] for i in c) >= quota
    if kind == "airport":
        return airport(numbers), lambda c: max((numbers[i - 1] for i in c), default=0)
    if kind == "symmetric":
        values = draw(st.lists(support.symbolic, min_size=n + 1, max_size=n + 1))
        return symmetric(values), lambda c: values[len(c)]
    if kind == "glove":
        left = draw(st.sets(st.integers(1, n)))
        return glove(left, set(range(1, n + 1)) - left), lambda c: min(len(c & left), len(c - left))
    if kind == "dividends":
        dividends = draw(st.dictionaries(st.frozensets(st.integers(1, n)), support.rationals, max_size=4))
        return from_dividends(dividends, n), lambda c: sum(d for carrier, d in dividends.items() if carrier <= c)
    (first, f), (second, g) = draw(compact_games("voting", n)), draw(compact_games("glove", n))
    return sum([a * first, -second / 3]) - np.int64(2) * first, lambda c: (a - 2) * int(f(c)) - Fraction(g(c), 3)


KINDS = ["voting", "airport", "symmetric", "glove", "dividends", "sum"]


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_each_fast_path_equals_the_definition(kind, data):
    game, worth = data.draw(compact_games(kind))
    table = from_function(worth, game.players)
    order, index = data.draw(st.integers(1, game.n)), data.draw(st.sampled_from(KNOWN[2:]))
    for coalition in range(2**game.n):
        assert game.at(coalition) == table.at(coalition)
        assert entries(game.integrand(coalition), game.n + 1) == entries(table.integrand(coalition), game.n + 1)
    assert list(map(sst.interactions(game, index, order).at, range(2))) == list(map(index.on(table, order), range(2)))
    assert sst.interactions(game, index, order) == sst.interactions(table, index, order)
    counted, walked = (
        sst.verify(game, order, claim=["theorem-3", "efficiency", "shapley-weights"], method=method, show=True)
        for method in ("counting", "literal")
    )
    assert counted.verdict == walked.verdict == "proved"
    assert set(counted.checks[0].comparisons) <= set(walked.checks[0].comparisons)
    if not game.symbols:
        assert game.magnitude >= table.magnitude


def test_the_indicator_game_equals_its_table():
    game = IndicatorGame(Roster(4), 0b0110)
    assert sst.interactions(game, "SII", 4) == sst.interactions(from_function(lambda c: c == {2, 3}, 4), "SII", 4)


LARGE = {
    "voting": lambda: weighted_voting(40, [9, 7, 7, 5, 3] + [1] * 46),
    "airport": lambda: airport([i // 10 for i in range(100)]),
    "symmetric": lambda: symmetric([a * size**2 + int(size > 100) for size in range(201)]),
    "glove": lambda: glove(range(30), range(30, 70)),
    "dividends": lambda: from_dividends({(1, 2): 3, (2, 500, 1000): a, tuple(range(1, 40)): 1}, 1000),
    "sum": lambda: glove(range(1, 20), range(20, 41)) + 2 * symmetric(range(41)),
}


@pytest.mark.parametrize("kind", LARGE)
def test_theorem_3_at_scale_and_a_corrupt_integrand(kind, monkeypatch):
    game = LARGE[kind]()
    report = sst.verify(game, 2)
    assert (report.verdict, report.method) == ("proved", "counting")
    assert sst.permutation_average(game, game.players[:2]) == sst.shapley_taylor(game, 2)[game.players[:2]]
    part = type(game.parts[0][1] if kind == "sum" else game)
    right = part.integrand
    monkeypatch.setattr(part, "integrand", lambda self, c: [*right(self, c), (ONE / 10**30, [0] * 20 + [1])])
    assert sst.verify(game, 2, claim="theorem-3").verdict == "refuted"


def test_majority_among_a_thousand():
    game = symmetric([int(size >= 500) for size in range(1001)])
    result = sst.shapley_taylor(game, 2)
    assert (len(result), result[7], result[1, 1000]) == (500_501, 0, Fraction(2, 1000 * 999))
    assert sst.interactions(game, "SII", 2)[7] == Fraction(1, 1000)


def test_a_sum_of_tables_and_compact_games():
    table, vote = from_vector(range(8), "binary"), weighted_voting(2, [1, 1, 1])
    assert sst.shapley_taylor(table + vote, 2)[1, 2] == Fraction(1, 3)
    assert sst.verify(table + vote, 2, method="lattice").verdict == "proved"


@given(st.lists(st.integers(0, 3), min_size=1, max_size=7), st.integers(0, 7))
def test_representatives_stand_for_every_coalition(classes, order):
    found = dict(representatives(classes, order))
    assert (len(found), sum(found.values())) == (class_count(classes, order), count_up_to(len(classes), order))


@pytest.mark.parametrize("dtype", [np.float64, np.int64, np.uint64])
def test_the_array_kernel_cannot_overflow(dtype):
    """Every sign that the kernel applies meets an entry of that sign and of the largest size."""
    n, extreme = 18, np.finfo(dtype).max if dtype is np.float64 else np.iinfo(dtype).max
    low = 0 if dtype is np.uint64 else -extreme
    values = np.array([extreme, low, low, extreme] * 2 ** (n - 2), dtype=dtype)
    result = sst.interactions(from_vector(values, "binary"), "BII", 2)
    assert (result[1, 2], result[1, n], result[()]) == (
        2 * (int(extreme) - int(low)),
        0,
        Fraction(int(extreme) + int(low), 2),
    )


def test_a_large_table_equals_its_dividends():
    n, chance = 18, np.random.default_rng(0)
    dividends = {tuple(chance.choice(n, chance.integers(1, 6), replace=False) + 1): i + 1 for i in range(40)}
    dividends = {frozenset(carrier): dividend for carrier, dividend in dividends.items()}
    masks = [(sum(1 << int(i) - 1 for i in carrier), dividend) for carrier, dividend in dividends.items()]
    table = from_vector(sum(dividend * (np.arange(2**n) & mask == mask) for mask, dividend in masks) / 8, "binary")
    for order in (1, 2, 3):
        assert sst.interactions(table, "FSII", order) == sst.interactions(
            from_dividends(dividends, n) / 8, "FSII", order
        )


def test_far_apart_sizes_and_unrelated_denominators_stay_exact():
    for values in (
        [1e-300, 1e300, 5e-324, -1.5, 3.0, 1e-17, 2.0**80, 0.1],
        [Fraction(1, p) for p in sympy.primerange(10**6, 10**6 + 130)][:8],
    ):
        game = from_vector(values, "binary")
        assert all(sst.shapley_taylor(game, 2)[c] == support.shapley_taylor(game, c, 2) for c in subsets([1, 2, 3], 2))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: weighted_voting(0, [1]), "above 0"),
        (lambda: weighted_voting(1, [1, -1]), "weights[2] must be a rational number that is not negative"),
        (lambda: sst.games.weighted_voting(0.9, [0.3] * 3), 'floats="decimal"'),
        (lambda: airport(["a"]), "costs[1] must be a rational"),
        (lambda: airport([1, 2], players=3), "is for 2 players"),
        (lambda: symmetric([0]), "at least one player"),
        (lambda: symmetric("012"), "Give a list"),
        (lambda: glove(2, 3), "left=2 must be a list"),
        (lambda: glove([1, 2], [2]), "in both"),
        (lambda: airport([1]) + airport([1, 2]), "the same players"),
        (lambda: airport([1]) / 0, "division by zero"),
    ],
)
def test_bad_parameters(make, message):
    with pytest.raises(sst.InputError, match=re.escape(message)):
        make()


def test_a_sum_asks_each_part_to_weigh_itself(monkeypatch):
    runway, vote = airport([1, 2, 3]), weighted_voting(2, [1, 1, 1])
    monkeypatch.setattr(runway, "weighted", lambda order, weights: lambda coalition: ONE)
    assert sst.shapley_taylor(a * runway + vote, 2)[1, 2] == a + Fraction(1, 3)
