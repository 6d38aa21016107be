"""Results to show in each format, the awkward ones too."""

from functools import cache

import numpy as np
import sympy

import symbolic_st as sst
from symbolic_st.games import from_dividends, from_vector, generic

NAME = r"<i>`$*\x_"
GAME = from_dividends({(NAME, "y"): "a/3", "y": 1})
INDEX = sst.indices.from_moebius_weights(lambda n, k, s, r: 1, name=NAME)


def crashing(value_function, n, order):
    raise ValueError(NAME)


# One result of each kind. Where a user's text can get into it, that text is markup in every format.
RESULTS = {
    "game": lambda: GAME,
    "values": lambda: sst.shapley_taylor(GAME, 2),
    "trace": lambda: sst.trace(GAME, GAME.players),
    "report": lambda: sst.verify(GAME, 1, show=True),
    "generic report": lambda: sst.verify(generic(3), 2, show=True),
    "refutation": lambda: sst.verify(generic(3), 2, index=INDEX, claim="efficiency"),
    "sweep": lambda: sst.verify([generic(2), generic(3)], 2, index=INDEX, claim="efficiency"),
    "axioms": lambda: sst.axioms(3, 1, [INDEX, "SII"]),
    "uniqueness": lambda: sst.uniqueness(3, 2, without=["interaction-distribution"]),
    "judgement": lambda: sst.oracle.check(from_dividends({(NAME, "y"): 1}), {0: 1, 1: 0.5}, "SV"),
    "audit": lambda: sst.oracle.audit(crashing, "SV", max_players=2),
}


q = sympy.Symbol("q")
FEATURES = ["MedInc", "HouseAge", "AveRooms", "Latitude"]
SALES = from_vector(["0", "41.06", "12.5", "60.1", "7", "50.25", "20", "75.3"], "binary", ["Ann", "Bo", "Cy"])
FLOATS = from_vector(np.random.default_rng(0).normal(size=16) * np.logspace(-9, 2, 16), "binary", FEATURES)
FRACTIONS = from_vector([0, "1/a", "1/b", "1/(a+b)", "1/c", "1/(a+c)", "1/(b+c)", "1/(a+b+c)"], "binary")
HUGE = sympy.Rational(3**200, 7**100)
BIASED = sst.indices.from_moebius_weights(lambda n, k, s, r: q ** (r - s), name="biased")
ROOTS = sst.indices.from_moebius_weights(lambda n, k, s, r: (q**3 - 2 * q + sympy.S.Half) ** (r - s), name="cubic")


def pair(F):
    return sst.shapley_taylor(F, 2)[1, 2]


def shapley(F, player=1):
    return sst.interactions(F, "SV")[player]


def positivity(index, F):
    return index(F)[1] >= F[1] - F[()]


def dense(F):
    """False only near one game, all of whose dividends differ from 0."""
    return F[1, 2, 3, 4] >= 1000


NEAR_CUBES = [lambda F: [(F[c], (3 + sum(c)) ** 2 * (-1) ** len(c)) for c in sst.interactions(F, "Moebius", 4)]]

_MADE = {
    "rational": lambda: sst.shapley_taylor(sst.games.weighted_voting(5, [3, 2, 1, 1]), 2),
    "decimal": lambda: sst.shapley_taylor(SALES, 2),
    "decimal game": lambda: SALES,
    "floats": lambda: sst.shapley_taylor(FLOATS, 2),
    "symbolic": lambda: sst.shapley_taylor(from_dividends({(1, 2, 3): "log(3)/(a+alpha) + sqrt(2)", 1: "c^2"}), 2),
    "fractions": lambda: sst.shapley_taylor(FRACTIONS, 1),
    "huge": lambda: sst.shapley_taylor(from_dividends({(1, 2): -HUGE, 1: HUGE * q, 3: "pi"}), 1),
    "long root": lambda: from_vector([sympy.sqrt(sum(sympy.symbols("x1:20"))), 2**q], "binary"),
    "generic": lambda: sst.shapley_taylor(generic(4), 2),
    "generic names": lambda: sst.interactions(generic(FEATURES, name="v"), "SV"),
    "wide generic": lambda: sst.interactions(generic(9), "SV", coalitions=[(1,)]),
    "many values": lambda: sst.shapley_taylor(sst.games.symmetric([s**3 for s in range(13)]), 2),
    "decimal trace": lambda: sst.trace(SALES, SALES.players),
    "generic trace": lambda: sst.trace(generic(5), [1, 2, 3, 4], at=[5]),
    "verified": lambda: sst.verify(generic(9), 2),
    "shown": lambda: sst.verify(SALES, 2, claim=["theorem-3", "efficiency"], show=True),
    "long sweep": lambda: sst.verify([generic(n) for n in (2, 3, 4)]),
    "every n": lambda: sst.verify("all", 2, index="FSII", claim="efficiency"),
    "all axioms": lambda: sst.axioms(3, 2),
    "axioms for every n": lambda: sst.axioms("all", 2, ["SII", "STII"]),
    "conditions": lambda: sst.axioms(3, 2, [BIASED, ROOTS, "SGV"], also=["efficiency-sum", "empty-set", positivity]),
    "convex": lambda: sst.prove(lambda F: pair(F) >= 0, 4, given="convex", name="pairs are not negative"),
    "long proof": lambda: sst.prove(lambda F: pair(F) <= 0, 7, given="submodular"),
    "two games": lambda: sst.prove(
        lambda F, G: [F[1] + G[2] <= F[1, 2] + G[1, 2] + 1, shapley(F) >= shapley(F, 2), (F[1, 2], G[1, 2])],
        2,
        given=["capacity", lambda game: game[1] >= game[2]],
    ),
    "several sizes": lambda: sst.prove(lambda F: shapley(F) >= F[1], [2, 3], given="superadditive"),
    "squeezed": lambda: sst.prove(lambda F: (F[1], F[()]), 2, given=["monotone", lambda F: F[1, 2] <= F[()]]),
    "identity": lambda: sst.prove(lambda a_1, b: (a_1[1] * (b[1] + q), a_1[1] * b[1] + q * a_1[1]), 2),
    "by cases": lambda: sst.prove(
        lambda F: max(abs(shapley(F) - F[1]), F[2]) <= 1 and (F[1] > 0) == (F[1] >= 1),
        2,
        given=["simple", lambda F: F[1] != F[2] or shapley(F) < 1],
    ),
    "other names": lambda: sst.prove(
        lambda F: (
            sst.interactions(F.restrict([1, 2]), BIASED, 1)[1] / q + shapley(F.dual()) ** 2
            == (sst.delta(F, 1) + q * sst.delta(F, [1, 2])) / q + shapley(F + 1) * shapley(F) + 0 * F.dual()[1]
        ),
        3,
    ),
    "refuted": lambda: sst.prove(lambda F: pair(F) >= 0, 3, given="monotone"),
    "dense witness": lambda: sst.prove(dense, 4, given=NEAR_CUBES),
    "undecided": lambda: sst.prove(lambda F: F[1] ** 4 >= 0, 2),
    "bounds": lambda: sst.bounds(lambda F: sst.interactions(F, "FSII", 2)[1], 4, given="capacity"),
    "unbounded": lambda: sst.bounds(shapley, 3, given="monotone"),
    "weights": lambda: sst.weights(BIASED, 4, 2),
    "characterisation": lambda: sst.characterise(["symmetry", "dummy", "efficiency"], 3, 2),
}
PAPERS = {kind: cache(make) for kind, make in (_MADE | RESULTS).items()}
