"""The method `counting`, for games that are never tabulated: orders are counted from the game's own parameters.

The other side integrates the game's g_S, so this checks the very polynomial from which every index is computed.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

from symbolic_st import limits, progress
from symbolic_st.calculus import multilinear, orders
from symbolic_st.calculus.derivative import derivative
from symbolic_st.errors import count_text
from symbolic_st.exact.form import Form
from symbolic_st.exact.layers import Layered, dot, entries, layered
from symbolic_st.games.coalitions import class_count, representatives
from symbolic_st.games.game import Integrands
from symbolic_st.theorems.claim import Case
from symbolic_st.theorems.sides import Sides, shapley_weight

NOTE = "players who are alike in the game's parameters are checked once"


def obstacle(case: Case) -> str | None:
    if case.game.sums_by_size(0) is None:
        return "counting is for compact games only"
    if (work := _work(case)) > limits.OUTPUT_TERMS:
        return f"counting would handle {count_text(work)} terms, and takes up to {limits.OUTPUT_TERMS:,}"
    return None


def seconds(case: Case) -> float:
    return 1e-4 * _work(case) + 1e-5 * case.n**2


def _work(case: Case) -> int:
    return class_count(case.game.classes, case.order) + (1 << case.order) * class_count(
        case.game.classes, case.order - 1
    )


class Counting(Sides[Form]):
    def coalitions(self, label: str) -> Iterable[tuple[int, int]]:
        classes = self.game.classes
        return progress.track(representatives(classes, self.order), class_count(classes, self.order), label)

    def value(self, coalition: int) -> Form:
        return self.game.at(coalition)

    def at_empty_set(self, coalition: int) -> Form:
        return derivative(self.game, coalition, 0, self.formulas.sign)

    def mean_over_orders(self, coalition: int) -> Form:
        return dot(self.game.sums_by_size(coalition) or [], self._shares)

    def at_origin(self, coalition: int) -> Form:
        return entries(self._integrand(coalition), 1)[0]

    def integral(self, coalition: int) -> Form:
        return self._integrate(self._integrand(coalition))

    def shapley_value(self) -> None:
        weights = layered([Form.of(shapley_weight(self.n, size)) for size in range(self.n)])
        for player, _ in self.coalitions("Shapley's weights"):
            if player:
                formula = dot(self.game.sums_by_size(player) or [], weights)
                self.tally.compare(
                    f"I({self.game.roster.text(player)})", self.mean_over_orders(player), formula, player
                )

    @cached_property
    def _shares(self) -> Layered:
        return layered(list(map(Form.of, orders.shares_by_size(self.n, self.order, self.formulas.last))))

    @cached_property
    def _integrand(self) -> Integrands:
        return self.game.integrands(self.order)

    @cached_property
    def _integrate(self) -> Callable[[Layered], Form]:
        return multilinear.integrator(self.formulas.kernel(self.order), self.n - self.order)
