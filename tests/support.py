"""Strategies, and definitions in plain SymPy that share no code with the package."""

from itertools import combinations, permutations
from pathlib import Path

import sympy
from hypothesis import strategies as st

import symbolic_st as sst

FIXTURES = Path(__file__).parent / "fixtures"
u, t, x1, a = sympy.symbols("u t x1 a")

rationals = st.one_of(st.integers(-9, 9), st.fractions(max_denominator=10**25), st.integers(-(10**30), 10**30))
terms = st.sampled_from([1, u, t, x1, a, u * t, x1**2, 1 / (u + t), sympy.log(3), sympy.sqrt(2)])
symbolic = st.builds(lambda c, term, d: c * term + d, st.integers(-3, 3), terms, st.integers(-3, 3))


@st.composite
def games(draw, values=rationals, max_players=5):
    n = draw(st.integers(1, max_players))
    return sst.games.from_vector(draw(st.lists(values, min_size=2**n, max_size=2**n)), "binary")


@st.composite
def games_and_orders(draw, values=rationals, max_players=5):
    game = draw(games(values, max_players))
    return game, draw(st.integers(1, len(game.players)))


def subsets(players, most=None):
    players = list(players)
    return [c for size in range(len(players) + 1 if most is None else most + 1) for c in combinations(players, size)]


def delta(game, coalition, at=()):
    return sum((-1) ** (len(coalition) - len(part)) * game[{*at, *part}] for part in subsets(coalition))


def shapley_taylor(game, coalition, order):
    if len(coalition) < order:
        return delta(game, coalition)
    arrivals = list(permutations(game.players))
    before = [arrival[: min(map(arrival.index, coalition))] for arrival in arrivals]
    return sum(delta(game, coalition, at) for at in before) / sympy.Integer(len(arrivals))


def same(left, right):
    return sympy.cancel(sympy.expand(left - right)) == 0
