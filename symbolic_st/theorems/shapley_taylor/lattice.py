"""The method `lattice`: count orders as maximal chains, and compare every coefficient for every S."""

import math
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property

import numpy as np

from symbolic_st import limits, progress
from symbolic_st.calculus import lattice, orders
from symbolic_st.calculus.derivative import at_empty_set, signed_corners, weighted_derivatives
from symbolic_st.calculus.multilinear import Coefficients
from symbolic_st.errors import count_text
from symbolic_st.exact.form import Form, combine
from symbolic_st.exact.functional import Functional, over_common_denominator
from symbolic_st.games.coalitions import count_up_to, of_size, positions, subset_array, up_to
from symbolic_st.theorems.claim import Case, Obstacle
from symbolic_st.theorems.shapley_taylor.literal import SingleOrders
from symbolic_st.theorems.shapley_taylor.statement import Sides, shapley_weight


def coefficients(case: Case) -> int:
    """How many are compared. Each counts once for each term of a given game's values, up to the cost of a full form."""
    return (count_up_to(case.n, case.order) << case.n) * (1 if case.is_generic else min(case.game.width, 64))


def edge_terms(case: Case) -> int:
    return math.comb(case.n, case.order) * case.order << case.n


def obstacle(case: Case) -> Obstacle | None:
    return _past_limits(case, coefficients)


def per_order_obstacle(case: Case) -> Obstacle | None:
    return _past_limits(case, edge_terms)


def values_obstacle(case: Case) -> Obstacle | None:
    if case.is_generic and case.n > limits.GENERIC_VALUES_PLAYERS:
        return Obstacle(f"lattice writes out the values of up to {limits.GENERIC_VALUES_PLAYERS} generic players")
    return obstacle(case)


def _past_limits(case: Case, work: Callable[[Case], int]) -> Obstacle | None:
    if case.n > limits.LATTICE_PLAYERS:
        return Obstacle(f"lattice takes up to {limits.LATTICE_PLAYERS} players")
    if work(case) > limits.LATTICE_COEFFICIENTS:
        count = count_text(work(case))
        return Obstacle(f"lattice would handle {count} coefficients, and takes up to {limits.LATTICE_COEFFICIENTS:,}")
    return None


def per_order_seconds(case: Case) -> float:
    return 4e-7 * edge_terms(case)


def seconds(case: Case) -> float:
    return coefficients(case) * (5e-8 if case.is_generic else 2e-7) + 5e-4 * count_up_to(case.n, case.order)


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
            held = combine((1, entry) if isinstance(entry, Form) else (entry, unit) for entry, unit in entries)
            self.tally.tie("a value of F, as the table holds it,", self.game.at(coalition), held, coalition)

    def shapley_value(self) -> None:
        weights, denominator = over_common_denominator(shapley_weight(self.n, size) for size in range(self.n))
        for player in of_size(self.n, 1):
            places = subset_array(self.game.roster.everyone & ~player)
            formula = weighted_derivatives(self.n, player, places, weights[np.bitwise_count(places)])
            subject = f"I({self.game.roster.text(player)})"
            self.tally.compare(subject, self.mean_over_orders(player), formula * Fraction(1, denominator), player)

    def efficiency_per_order(self) -> None:
        """Each edge adds the derivatives of the S that are cut on it, and an order's sum is that along its chain.

        All chains have the same sum exactly if, at every node, all edges into it bring the same partial sum. Then one
        order settles them all. Where two edges disagree, two orders that differ only below that node are compared.
        """
        n, order, last, top = self.n, self.order, self.formulas.last, self.game.roster.everyone
        corners = cache(lambda coalition: signed_corners(coalition, self.formulas.sign))
        single = SingleOrders(self.case)
        reached: dict[int, tuple[tuple[int, ...], dict[int, int]]] = {0: ((), {})}
        for tail in progress.track(up_to(n, n - 1), top, "each order"):
            path, so_far = reached.pop(tail)
            for player in positions(top & ~tail):
                sums = defaultdict(int, so_far)
                for coalition in orders.cut_on_edge(n, order, tail, player, last):
                    at = tail & ~coalition
                    for sign, corner in corners(coalition):
                        sums[at | corner] += sign
                head, arrival = tail | 1 << player, ((*path, player), {c: x for c, x in sums.items() if x})
                known = reached.setdefault(head, arrival)
                if known is not arrival:
                    self.tally.compared += 1
                if known[1] != arrival[1]:
                    for start, _ in (known, arrival):
                        single.compare(self.tally, (*start, *positions(top & ~head)))
        single.compare(self.tally, reached[top][0])
