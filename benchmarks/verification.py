"""How long `verify` takes, by each method."""

import numpy as np
from timing import best_of

import symbolic_st as sst


def close_to_banzhaf(F: sst.games.Game) -> object:
    return 4 * (sst.interactions(F, "SV")[1] - sst.interactions(F, "BV")[1]) <= 1


def in_the_core(F: sst.games.Game) -> object:
    return sum(sst.interactions(F, "SV")[i] for i in (1, 2, 3)) >= F[1, 2, 3]


def SV(F: sst.games.Game) -> sst.Interactions:
    return sst.interactions(F, "SV")


def BV(F: sst.games.Game) -> sst.Interactions:
    return sst.interactions(F, "BV")


def ranked_alike(F: sst.games.Game) -> object:
    return sorted(F.players, key=SV(F).get) == sorted(F.players, key=BV(F).get)


def bounded_by_the_norm(F: sst.games.Game) -> object:
    return SV(F)[1] ** 2 <= sum(F[T] ** 2 for T in sst.subsets(F.players))


def fits_best(F: sst.games.Game, G: sst.games.Game) -> object:
    values, coalitions = sst.interactions(F, "FBII", 2), sst.subsets(F.players)
    fit = {T: sum(values[S] for S in sst.subsets(T) if len(S) <= 2) for T in coalitions}
    return sum((F[T] - fit[T]) ** 2 for T in coalitions) <= sum((F[T] - G[T]) ** 2 for T in coalitions)


def rival_has_degree_two(F: sst.games.Game, G: sst.games.Game) -> object:
    return all(sst.delta(G, S) == 0 for S in sst.subsets(G.players) if len(S) > 2)


ON_CAPACITIES = {
    "0 <= SV(1) <= 1": (lambda F: 0 <= SV(F)[1] <= 1, 4, "proved"),
    "|SV(1) - BV(1)| <= 1/4": (lambda F: 4 * abs(SV(F)[1] - BV(F)[1]) <= 1, 4, "proved"),
    "|SV(1) - BV(1)| <= 1/5": (lambda F: 5 * abs(SV(F)[1] - BV(F)[1]) <= 1, 4, "refuted"),
    "SV and BV rank three alike": (ranked_alike, 3, "proved"),
    "SV and BV rank four alike": (ranked_alike, 4, "refuted"),
}
THEOREM = ["theorem-3", "efficiency"]
TABLE = np.random.default_rng(0).normal(size=2**10)
JOBS = {
    "every claim, a table of 10 players, k = 3": lambda: sst.verify(sst.games.from_vector(TABLE, "binary"), 3),
    "literal, n = 8, k = 4": lambda: sst.verify(sst.games.generic(8), 4, claim=THEOREM, method="literal"),
    "lattice, n = 12, k = 6": lambda: sst.verify(sst.games.generic(12), 6, claim=THEOREM),
    "lattice, n = 14, k = 14": lambda: sst.verify(sst.games.generic(14), 14, claim=THEOREM),
    "lattice, n = 16, k = 2": lambda: sst.verify(sst.games.generic(16), 2, claim=THEOREM),
    "symmetry, n = 1,000, k = 500": lambda: sst.verify(sst.games.generic(1000), 500, claim=THEOREM),
    "an inequality on capacities, n = 10": lambda: sst.prove(close_to_banzhaf, 10, given="capacity"),
    "an inequality on convex games, n = 8": lambda: sst.prove(in_the_core, 8, given=["convex", "zero-at-empty"]),
    "a quadratic bound, n = 8": lambda: sst.prove(bounded_by_the_norm, 8),
    "FBII is the best fit, n = 7": lambda: sst.prove(fits_best, 7, given=rival_has_degree_two),
    "FBII is the best fit, n = 8": lambda: sst.prove(fits_best, 8, given=rival_has_degree_two),
}


def proved(name: str) -> None:
    assert JOBS[name]()


def decided(name: str) -> None:
    claim, n, verdict = ON_CAPACITIES[name]
    assert sst.prove(claim, n, given="capacity").verdict == verdict


if __name__ == "__main__":
    for name in ON_CAPACITIES:
        print(f"{name}: {best_of(1, lambda name=name: decided(name)):.3g} s")
    for name in JOBS:
        print(f"{name}: {best_of(1, lambda name=name: proved(name)):.3g} s")
