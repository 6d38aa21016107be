"""How long `verify` takes, by each method."""

import numpy as np
from timing import best_of

import symbolic_st as sst

THEOREM = ["theorem-3", "efficiency"]
TABLE = np.random.default_rng(0).normal(size=2**10)
JOBS = {
    "every claim, a table of 10 players, k = 3": lambda: sst.verify(sst.games.from_vector(TABLE, "binary"), 3),
    "literal, n = 8, k = 4": lambda: sst.verify(sst.games.generic(8), 4, claim=THEOREM, method="literal"),
    "lattice, n = 12, k = 6": lambda: sst.verify(sst.games.generic(12), 6, claim=THEOREM),
    "lattice, n = 14, k = 14": lambda: sst.verify(sst.games.generic(14), 14, claim=THEOREM),
    "lattice, n = 16, k = 2": lambda: sst.verify(sst.games.generic(16), 2, claim=THEOREM),
    "symmetry, n = 1,000, k = 500": lambda: sst.verify(sst.games.generic(1000), 500, claim=THEOREM),
}


def proved(name: str) -> None:
    assert JOBS[name]()


if __name__ == "__main__":
    for name in JOBS:
        print(f"{name}: {best_of(1, lambda name=name: proved(name)):.3g} s")
