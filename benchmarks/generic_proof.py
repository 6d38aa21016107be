"""Theorem 3 on the generic game with n = 6 and k = 2, against the SymPy script that a user would write."""

import math
from itertools import combinations, permutations

import sympy
from timing import best_of, report

import symbolic_st as sst

N, K = 6, 2


def plain_sympy() -> None:
    players = range(N)
    coalitions = [frozenset(c) for size in range(N + 1) for c in combinations(players, size)]
    value = {coalition: sympy.Symbol(f"F{sorted(coalition)}") for coalition in coalitions}
    x, u = sympy.symbols(f"x:{N}"), sympy.Symbol("u")
    f = sum(value[c] * math.prod(x[i] if i in c else 1 - x[i] for i in players) for c in coalitions)

    def delta(members: frozenset[int], at: frozenset[int]) -> sympy.Expr:
        return sum((-1) ** len(members - part) * value[at | part] for part in coalitions if part <= members)

    for members in (c for c in coalitions if len(c) <= K):
        partial = sympy.diff(f, *(x[i] for i in members)) if members else f
        if len(members) < K:
            left, right = delta(members, frozenset()), partial.subs(dict.fromkeys(x, 0))
        else:
            before = (frozenset(order[: min(map(order.index, members))]) for order in permutations(players))
            left = sum(delta(members, at) for at in before) / math.factorial(N)
            right = sympy.integrate(K * (1 - u) ** (K - 1) * partial.subs(dict.fromkeys(x, u)), (u, 0, 1))
        assert sympy.expand(left - right) == 0


def ours(method: str | None) -> None:
    assert sst.verify(sst.games.generic(N), K, claim="theorem-3", method=method).verdict == "proved"


if __name__ == "__main__":
    peer = best_of(1, plain_sympy)
    report("Theorem 3, n = 6, k = 2, default method", best_of(5, lambda: ours(None)), "plain SymPy", peer)
    report("Theorem 3, n = 6, k = 2, literal", best_of(5, lambda: ours("literal")), "plain SymPy", peer)
