"""Each statement for one small n, checked with the package on the generic game. This needs no Coq."""

from collections.abc import Callable
from functools import cache
from itertools import combinations

import sympy

import symbolic_st as sst

MOST_PLAYERS = 4

SmallCase = Callable[[int], bool]


def verified(*claims: str, index: str | None = None) -> SmallCase:
    """The claims of `verify`, at every order."""
    return lambda n: _is_verified(n, claims, index)


@cache
def _is_verified(n: int, claims: tuple[str, ...], index: str | None) -> bool:
    asked = [claim for claim in claims if claim != "symmetry" or n > 1]  # One player cannot be swapped.
    return bool(sst.verify(sst.games.generic(n), claim=asked, index=index))


def moebius_inversion(n: int) -> bool:
    game = sst.games.generic(n)
    rebuilt = sst.games.from_dividends({R: sst.delta(game, R) for R in _coalitions(n, n)}, n)
    of_dividends = sst.games.from_dividends({R: game[R] for R in _coalitions(n, n)}, n)
    return all(rebuilt[T] == game[T] == sst.delta(of_dividends, T) for T in _coalitions(n, n))


def taylor_by_coalition(n: int) -> bool:
    f, u = sst.multilinear_extension(sst.games.generic(n)), sympy.Symbol("u")

    def term(coalition: tuple[int, ...], k: int) -> sympy.Expr:
        g = f.diagonal(coalition)
        if len(coalition) < k:
            return f.t ** len(coalition) * g.subs(f.t, 0)
        return f.t**k * k * sympy.Poly((1 - u) ** (k - 1) * g.subs(f.t, f.t * u), u).integrate().eval(1)

    sums = (sum(term(coalition, k) for coalition in _coalitions(n, k)) for k in range(1, n + 1))
    return all(sympy.expand(total - f.diagonal()) == 0 for total in sums)


def uniqueness(n: int) -> bool:
    return all(sst.uniqueness(n, k) for k in range(1, n + 1))


def _coalitions(n: int, most: int) -> list[tuple[int, ...]]:
    return [coalition for size in range(most + 1) for coalition in combinations(range(1, n + 1), size)]
