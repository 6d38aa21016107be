"""How rounding errors of right float64 code grow with n, in units of eps * max |F| * the total weight."""

import math
from fractions import Fraction

import numpy as np

import symbolic_st as sst


def worst_errors(n: int) -> list[float]:
    """For the pairs of STII: a plain running sum over all coalitions, and one over their dividends."""
    chance, masks = np.random.default_rng(n), np.arange(2**n)
    sizes = np.bitwise_count(masks).astype(int)
    by_size = np.array([2 / (n * math.comb(n - 1, t)) for t in range(n - 1)])
    worst = [0.0, 0.0]
    for values in (
        chance.normal(size=2**n),
        1000 + chance.random(2**n),
        (sizes > n / 2) * 0.1 + 0.7,
        np.sqrt(sizes + 0.3),
    ):
        exact, dividends = sst.shapley_taylor(sst.games.from_vector(values, "binary", range(n)), 2), values.copy()
        for player in range(n):
            halves = dividends.reshape(-1, 2, 1 << player)
            halves[:, 1] -= halves[:, 0]
        for i, j in ((0, 1), (0, n - 1), (n - 2, n - 1)):
            pair = 1 << i | 1 << j
            weights = by_size[np.bitwise_count(masks & ~pair)] * (-1.0) ** np.bitwise_count(masks & pair)
            around = masks & pair == pair
            routes = (weights * values, dividends[around] / (sizes[around] * (sizes[around] - 1) / 2))
            errors = (abs(Fraction(np.cumsum(terms)[-1]) - Fraction(exact[i, j])) for terms in routes)
            worst = [max(w, float(e) / (2**-52 * abs(values).max() * 4)) for w, e in zip(worst, errors, strict=True)]
    return worst


if __name__ == "__main__":
    for n in (10, 14, 18, 22):
        print("n = {}: direct {:,.1f}, through dividends {:,.1f}".format(n, *worst_errors(n)))
