"""The generic game for one small n, straight from the definitions. Each coalition's value is a variable."""

from collections.abc import Iterable
from itertools import combinations, takewhile
from math import prod
from typing import TypeAlias

from sympy import QQ, Symbol, ring

from proofs.checker.polynomials import Poly

Coalition: TypeAlias = frozenset[int]
EMPTY: Coalition = frozenset()


def subsets(players: Iterable[int]) -> list[Coalition]:
    members = sorted(players)
    return [frozenset(chosen) for size in range(len(members) + 1) for chosen in combinations(members, size)]


def predecessors(order: Iterable[int], coalition: Coalition) -> Coalition:
    """The players who arrive before every member of the coalition."""
    return frozenset(takewhile(lambda player: player not in coalition, order))


def integrate(value: Poly) -> Poly:
    """The integral over [0, 1] in the last variable of the ring, monomial by monomial."""
    monomials = (value.ring({(*powers[:-1], 0): c / (powers[-1] + 1)}) for powers, c in value.terms())
    return sum(monomials, value.ring.zero)


class GenericGame:
    def __init__(self, size: int) -> None:
        self.players = frozenset(range(size))
        self.coalitions = subsets(self.players)
        names = [*(f"x{i}" for i in range(size)), *(f"F{i}" for i in range(2**size)), "u"]
        self.ring, *variables, self.u = ring([Symbol(name) for name in names], QQ)
        self.x = variables[:size]
        self.value = dict(zip(self.coalitions, variables[size:], strict=True))
        self.extension = self.total(
            prod((x if i in coalition else 1 - x for i, x in enumerate(self.x)), start=value)
            for coalition, value in self.value.items()
        )

    def total(self, values: Iterable[Poly]) -> Poly:
        return sum(values, self.ring.zero)

    def delta(self, coalition: Coalition, at: Coalition = EMPTY) -> Poly:
        return self.total((-1) ** len(coalition - part) * self.value[at | part] for part in subsets(coalition))

    def partial(self, coalition: Coalition, at: Poly) -> Poly:
        """The mixed partial derivative of the multilinear extension, at the point (at, ..., at)."""
        result = self.extension
        for player in coalition:
            result = result.diff(self.x[player])
        size = len(self.x)
        return self.total(
            self.ring({(0,) * size + powers[size:]: coefficient}) * prod([at] * sum(powers[:size]))
            for powers, coefficient in result.items()
        )

    def lift(self, value: Poly) -> Poly:
        """Bring a polynomial in u alone into this game's ring."""
        return self.total(self.u ** powers[-1] * coefficient for powers, coefficient in value.terms())
