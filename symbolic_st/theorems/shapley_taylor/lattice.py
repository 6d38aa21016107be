"""The method `lattice`: count orders as maximal chains, and compare every coefficient for every S."""

from collections import Counter
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations, compress, repeat
from operator import add

import numpy as np

from symbolic_st import limits, progress
from symbolic_st.calculus import lattice, orders
from symbolic_st.calculus.derivative import at_empty_set, signed_corners, weighted_derivatives
from symbolic_st.calculus.multilinear import Coefficients
from symbolic_st.calculus.notation import index_value
from symbolic_st.exact.form import LinearForm, combine
from symbolic_st.exact.layers import Functional, over_common_denominator
from symbolic_st.games.coalitions import count_up_to, everyone, of_size, positions, subset_array, up_to
from symbolic_st.theorems.runner import Case, Obstacle
from symbolic_st.theorems.shapley_taylor.literal import SingleOrders
from symbolic_st.theorems.shapley_taylor.statement import Sides, shapley_weight

_USUAL_PLAYERS = 14  # Up to here the generic game is compared coefficient by coefficient at every order,
_LATTICE_COEFFICIENTS = 2**26  # and past that, if there are no more than so many.


def obstacle(case: Case) -> Obstacle | None:
    if case.n > limits.LATTICE_PLAYERS:
        return Obstacle(f"the method lattice takes up to {limits.LATTICE_PLAYERS} players")
    return None


def values_obstacle(case: Case) -> Obstacle | None:
    if case.is_generic and case.n > limits.GENERIC_VALUES_PLAYERS:
        return Obstacle(f"the values of the generic game are checked for up to {limits.GENERIC_VALUES_PLAYERS} players")
    return obstacle(case)


def is_default(case: Case) -> bool:
    """On a large generic game `symmetry` is instant, so it takes over long before the time limit."""
    if not case.is_generic or case.n <= _USUAL_PLAYERS:
        return True
    return count_up_to(case.n, case.order) << case.n <= _LATTICE_COEFFICIENTS


def per_order_is_default(case: Case) -> bool:
    return is_default(case) and not (case.is_generic and case.n > _USUAL_PLAYERS + 2)


class Lattice(Sides[Functional]):
    @cached_property
    def chains(self) -> lattice.Chains:
        return lattice.chains(self.game.roster)

    @cached_property
    def calculus(self) -> Coefficients:
        return Coefficients(self.n)

    def value(self, coalition: int) -> Functional:
        return Functional.of({coalition: 1}, self.n)

    def at_empty_set(self, coalition: int) -> Functional:
        return at_empty_set(self.n, coalition, self.formulas.sign)

    def mean_over_orders(self, coalition: int) -> Functional:
        return orders.mean_by_chains(self.n, self.chains, coalition, self.formulas.sign, self.formulas.last)

    def at_origin(self, coalition: int) -> Functional:
        return self.calculus.at_origin(coalition)

    def integral(self, coalition: int) -> Functional:
        return self.calculus.integral(coalition, self.formulas.kernel(self.order))

    def values(self) -> None:
        """Both sides read a given game from its layers, so those are held against its own values too."""
        super().values()
        if self.case.is_generic:
            return
        layers = [(unit, table.tolist()) for unit, table in self.game.layers()]
        for coalition in range(1 << self.n):
            entries = ((table[coalition], unit) for unit, table in layers)
            held = combine((1, entry) if isinstance(entry, LinearForm) else (entry, unit) for entry, unit in entries)
            self.tally.cross_check("a value of F, as the table holds it,", self.game.at(coalition), held, coalition)

    def shapley_value(self) -> None:
        weights, denominator = over_common_denominator(shapley_weight(self.n, size) for size in range(self.n))
        for player in of_size(self.n, 1):
            places = subset_array(self.game.roster.everyone & ~player)
            formula = weighted_derivatives(self.n, player, places, weights[np.bitwise_count(places)])
            subject = index_value(self.game.roster.members(player))
            self.tally.compare(subject, self.mean_over_orders(player), formula * Fraction(1, denominator), player)

    def efficiency_per_order(self) -> None:
        """Each edge adds the derivatives of the S that are cut on it, and an order's sum is that along its chain.

        All chains have the same sum exactly if, at every node, all edges into it bring the same partial sum. Then one
        order settles them all. Where two edges disagree, two orders that differ only below that node are compared.
        """
        top = self.game.roster.everyone
        single = SingleOrders(self.case)
        # Start with the values that no order changes. Most terms then cancel on the way, and the sums stay short.
        start = single.below_the_order + self.value(0)
        reached: dict[int, tuple[tuple[int, ...], dict[int, int]]]
        reached = {0: ((), {c: int(start.numerators[c]) for c in start.support()})}
        for tail in progress.track(up_to(self.n, self.n - 1), top, "each order"):
            path, so_far = reached.pop(tail)
            for player in positions(top & ~tail):
                head, sums = tail | 1 << player, self._along_edge(so_far, tail, player)
                if head not in reached:
                    reached[head] = (*path, player), sums
                    continue
                self.tally.compared += 1
                other_path, other_sums = reached[head]
                if sums != other_sums:
                    for first in (other_path, (*path, player)):
                        single.compare(self.tally, (*first, *positions(top & ~head)))
        single.compare(self.tally, reached[top][0])

    def _along_edge(self, so_far: dict[int, int], tail: int, player: int) -> dict[int, int]:
        """The coefficients of a partial sum, after the derivatives that are cut on this edge have been added."""
        pool = tail if self.formulas.last else self.game.roster.everyone & ~tail & ~(1 << player)
        if pool.bit_count() not in self._edges:
            self._edges[pool.bit_count()] = _edge_coefficients(self.case, pool.bit_count())
        absent = _near(tail, pool, self.order - 1)
        reached, sums = absent + [coalition | 1 << player for coalition in absent], so_far.copy()
        totals = list(map(add, map(sums.pop, reached, repeat(0)), self._edges[pool.bit_count()]))
        sums.update(compress(zip(reached, totals, strict=True), totals))  # Those that are not 0.
        return sums

    @cached_property
    def _edges(self) -> dict[int, list[int]]:
        return {}


def _edge_coefficients(case: Case, pool_size: int) -> list[int]:
    """What an edge adds, if the other members of S come from a pool of the first players and the next one arrives.

    The derivatives reach the coalitions that are `_near` the edge's tail. This gives the coefficients of those, first
    without the player who arrives and then with that player.
    """
    pool, last = everyone(pool_size), case.formulas.last
    tail = pool if last else 0
    sums: Counter[int] = Counter()
    for coalition in orders.cut_on_edge(pool_size + 1, case.order, tail, pool_size, last):
        for sign, corner in signed_corners(coalition, case.formulas.sign):
            sums[tail & ~coalition | corner] += sign
    absent = _near(tail, pool, case.order - 1)
    return [sums[coalition | arriving] for arriving in (0, 1 << pool_size) for coalition in absent]


def _near(tail: int, pool: int, most: int) -> list[int]:
    """The coalitions that differ from the tail in at most so many players of the pool."""
    changes = [(tail ^ 1 << position) - tail for position in positions(pool)] if most else []
    chosen = chain.from_iterable(combinations(changes, size) for size in range(most + 1))
    return list(map(sum, chosen, repeat(tail)))
