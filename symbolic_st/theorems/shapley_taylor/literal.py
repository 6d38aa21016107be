"""The method `literal`: walk all n! orders; build f, differentiate it and integrate it."""

import math
from collections import Counter
from functools import cache, cached_property
from itertools import permutations

import numpy as np

from symbolic_st import limits, progress
from symbolic_st.calculus import orders
from symbolic_st.calculus.derivative import at_empty_set, derivative, weighted_derivatives
from symbolic_st.calculus.multilinear import Extension
from symbolic_st.calculus.notation import index_value
from symbolic_st.exact.form import LinearForm, combine
from symbolic_st.exact.layers import Array, Functional
from symbolic_st.games.coalitions import of_size, submasks, up_to
from symbolic_st.theorems.runner import Case, Obstacle
from symbolic_st.theorems.shapley_taylor.statement import Sides, shapley_weight
from symbolic_st.theorems.tally import Tally


def obstacle(case: Case) -> Obstacle | None:
    if case.n > limits.LITERAL_PLAYERS:
        return Obstacle(f"the method literal walks all n! orders, and takes up to {limits.LITERAL_PLAYERS} players")
    return None


class Literal(Sides[LinearForm]):
    @cached_property
    def extension(self) -> Extension:
        return Extension(self.game)

    def value(self, coalition: int) -> LinearForm:
        return self.game.at(coalition)

    def at_empty_set(self, coalition: int) -> LinearForm:
        return derivative(self.game, coalition, 0, self.formulas.sign)

    def mean_over_orders(self, coalition: int) -> LinearForm:
        return orders.mean_by_walking(self.game, coalition, self.formulas.sign, self.formulas.last)

    def at_origin(self, coalition: int) -> LinearForm:
        return self.extension.at_origin(coalition)

    def integral(self, coalition: int) -> LinearForm:
        return self.extension.integral(coalition, self.formulas.kernel(self.order))

    def shapley_value(self) -> None:
        for player in of_size(self.n, 1):
            formula = combine(
                (shapley_weight(self.n, at.bit_count()), self.value(at | player) - self.value(at))
                for at in submasks(self.game.roster.everyone & ~player)
            )
            self.tally.compare(
                index_value(self.game.roster.members(player)), self.mean_over_orders(player), formula, player
            )

    def efficiency_per_order(self) -> None:
        """Orders whose sums have the same coefficients are compared together."""
        sums = SingleOrders(self.case)
        counts: Counter[bytes] = Counter()
        first: dict[bytes, tuple[int, ...]] = {}
        for arrival in progress.track(permutations(range(self.n)), math.factorial(self.n), "each order"):
            key = sums.total(arrival).numerators.tobytes()
            counts[key] += 1
            first.setdefault(key, arrival)
        for key, arrival in first.items():
            sums.compare(self.tally, arrival, counts[key])


class SingleOrders:
    """The sum of the index over S ≠ ∅, for one order of arrival at a time."""

    def __init__(self, case: Case) -> None:
        self._case = case
        n, order, sign = case.n, case.order, case.formulas.sign
        self._top = list(of_size(n, order))
        lower = (at_empty_set(n, c, sign).numerators for c in up_to(n, order - 1) if c)
        self.below_the_order = Functional(sum(lower, np.zeros(1 << n, dtype=np.int64)))
        self._derivative = cache(self._coefficients) if n <= limits.LITERAL_PLAYERS else self._coefficients

    def total(self, arrival: tuple[int, ...]) -> Functional:
        result = self.below_the_order.numerators.copy()
        for coalition in self._top:
            result += self._derivative(coalition, orders.predecessors(arrival, coalition, self._case.formulas.last))
        return Functional(result)

    def compare(self, tally: Tally, arrival: tuple[int, ...], times: int = 1) -> None:
        roster = self._case.game.roster
        subject = "the sum for the order " + " → ".join(roster.text(1 << player)[1:-1] for player in arrival)
        if times > 1:
            subject += f" (and {times - 1:,} more)"
        tally.compare(subject, self.total(arrival), Functional.of({roster.everyone: 1, 0: -1}, roster.n), times=times)

    def _coefficients(self, coalition: int, at: int) -> Array:
        case = self._case
        return weighted_derivatives(case.n, coalition, np.array([at]), np.array([1]), case.formulas.sign).numerators
