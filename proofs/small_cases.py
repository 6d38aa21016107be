"""Each statement for one small n, checked with the package on the generic game. This needs no Coq."""

from collections.abc import Callable
from functools import cache, partial
from itertools import combinations

import sympy

import symbolic_st as sst

MOST_PLAYERS = 4

SmallCase = Callable[[int], bool]


def verified(*claims: str, index: str | None = None) -> SmallCase:
    """The claims of `verify`, at every order."""
    return lambda n: _is_verified(n, claims, index)


@cache
def _is_verified(n: int, claims: tuple[str, ...], index: str | sst.indices.Index | None) -> bool:
    asked = [claim for claim in claims if n > 1 or claim not in ("symmetry", "recursion")]  # These need two players.
    return not asked or bool(sst.verify(sst.games.generic(n), claim=asked, index=index))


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


def for_any_weights(*claims: str) -> SmallCase:
    """The claims on an index with a symbol for each weight."""
    return partial(_holds_with, _any_weight, claims)


def from_identity(claim: str) -> SmallCase:
    """The claim on an index with a symbol for each weight that its identity leaves free."""
    return partial(_holds_with, _OBEYING[claim], (claim,))


def each_half(n: int) -> bool:
    return from_identity("efficiency-sum")(n) and from_identity("empty-set")(n)


def equal_weights(n: int) -> bool:
    """Weights for r < s are never used."""
    one = sst.indices.from_moebius_weights(_any_weight)
    other = sst.indices.from_moebius_weights(lambda s, r: _any_weight(s, r) if r >= s else 0)
    game = sst.games.generic(n)
    return dict(sst.interactions(game, one, n)) == dict(sst.interactions(game, other, n))


def derivative_weights(n: int) -> bool:
    """Every solution of the recurrence is made of differences of its values at n = s + t."""

    def weight(n: int, s: int, t: int) -> sympy.Expr:
        return sum((-1) ** j * sympy.binomial(n - s - t, j) * _any_weight(s, s + t + j) for j in range(n - s - t + 1))

    both = sst.indices.from_derivative_weights(weight), sst.indices.from_moebius_weights(_any_weight)
    first, second = (dict(sst.interactions(sst.games.generic(n), index, n)) for index in both)
    return first == second


def _holds_with(weight: Callable[..., object], claims: tuple[str, ...], n: int) -> bool:
    return _is_verified(n, claims, sst.indices.from_moebius_weights(weight))


def _any_weight(s: int, r: int) -> sympy.Expr:
    return sympy.Symbol(f"m_{s}_{r}")


def _efficient_weight(k: int, s: int, r: int) -> sympy.Expr:
    if s == 0:
        return sympy.Integer(int(r == 0))
    if s > 1:
        return _any_weight(s, r)
    return (1 - sum(sympy.binomial(r, j) * _any_weight(j, r) for j in range(2, k + 1))) / r


_OBEYING: dict[str, Callable[..., object]] = {
    "dummy": lambda s, r: 1 if s == r == 1 else _any_weight(s, r),
    "efficiency": _efficient_weight,
    "efficiency-sum": lambda k, s, r: _efficient_weight(k, s, r) if s else _any_weight(s, r),
    "empty-set": lambda s, r: _any_weight(s, r) if s else int(r == 0),
    "interaction-distribution": lambda k, s, r: 0 if s < k and s < r else _any_weight(s, r),
    "recursion": lambda s, r: _any_weight(0, r - s),
    "shapley-value": lambda s, r: 1 / r if s == 1 else _any_weight(s, r),
}


def _coalitions(n: int, most: int) -> list[tuple[int, ...]]:
    return [coalition for size in range(most + 1) for coalition in combinations(range(1, n + 1), size)]
