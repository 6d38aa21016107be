"""The method `counting`, for games that are never tabulated: orders are counted from the game's own parameters.

The other side integrates the game's g_S, so this checks the very polynomial from which every index is computed.
Both sides read the parameters, and could misread them alike. So g_S is also tied to the game's own values, at both ends
of the diagonal.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property

from symbolic_st import limits, progress
from symbolic_st.calculus import multilinear, orders
from symbolic_st.calculus.derivative import derivative
from symbolic_st.calculus.notation import index_value
from symbolic_st.errors import count_text
from symbolic_st.exact.form import LinearForm, combine
from symbolic_st.exact.layers import Layered, dot, entries, layered
from symbolic_st.games.coalitions import class_count, representatives
from symbolic_st.games.game import Integrands
from symbolic_st.theorems.runner import Case, Obstacle
from symbolic_st.theorems.shapley_taylor.statement import Sides, number_of_coalitions, shapley_weight

_VALUES_CHECKED = 2**12  # Of F, against which `counting` holds g_S at each end.
NOTE = "of the players whom the game's parameters treat alike, one is checked for all"

Tie = tuple[str, LinearForm, LinearForm, int]
"""The arguments of `Tally.tie`."""


def obstacle(case: Case) -> Obstacle | None:
    if case.game.sums_by_size(0) is None:
        return Obstacle("the method counting is for compact games only", is_size=False)
    if (work := _work(case)) > limits.OUTPUT_TERMS:
        most = limits.OUTPUT_TERMS
        return Obstacle(f"the method counting would handle {count_text(work)} terms, and takes up to {most:,}")
    return None


def _work(case: Case) -> int:
    classes = case.game.classes
    return class_count(classes, case.order) + (class_count(classes, case.order - 1) << case.order)


class Counting(Sides[LinearForm]):
    def coalitions(self, label: str) -> Iterator[tuple[int, int]]:
        chosen = dict(representatives(self.game.classes, self.order))
        if sum(chosen.values()) != number_of_coalitions(self.case):
            self.tally.doubt = "the coalitions that were checked do not stand for all"
        return iter(progress.track(chosen.items(), len(chosen), label))

    def theorem_3(self) -> None:
        super().theorem_3()
        self._cross_check()

    def values(self) -> None:
        super().values()
        self._cross_check()

    def _cross_check(self) -> None:
        for pair in self.case.once("cross-checks", lambda: [*self._ends_of_the_diagonal(), *self._alike_players()]):
            self.tally.cross_check(*pair)

    def _ends_of_the_diagonal(self) -> Iterator[Tie]:
        """g_S(0) = δ_S F(∅) and g_S(1) = δ_S F(N - S), for the single players and the largest S that are checked.

        Where that would look up too many values of F, an evenly spaced share of the largest is taken.
        """
        roster, chosen = self.game.roster, [c for c, _ in representatives(self.game.classes, self.order)]
        largest = [c for c in chosen if c.bit_count() == self.order > 1]
        step = 1 + (len(largest) << self.order) // _VALUES_CHECKED
        for coalition in [c for c in chosen if c.bit_count() <= 1] + largest[::step]:
            g = self._integrand(coalition)
            ends = (0, entries(g, 1)[0]), (roster.everyone & ~coalition, combine((sum(row), unit) for unit, row in g))
            for u, (at, value) in enumerate(ends):
                subject = f"g_S({u}) against δ_S F({roster.text(at)}), for S = {roster.text(coalition)},"
                yield subject, derivative(self.game, coalition, at), value, coalition

    def _alike_players(self) -> Iterator[Tie]:
        """The first player of a class stands for the others, so they must have the same g_S. Most have it verbatim."""
        classes: dict[Hashable, list[int]] = {}
        for position, key in enumerate(self.game.classes):
            classes.setdefault(key, []).append(1 << position)
        for first, *others in classes.values():
            shared = self._integrand(first) if others else []
            for player in others:
                if (own := self._integrand(player)) != shared:
                    subject = f"g_S of {self.game.roster.text(player)} and of {self.game.roster.text(first)}"
                    for power, pair in enumerate(zip(entries(own, self.n), entries(shared, self.n), strict=True)):
                        yield f"the coefficient of u^{power} in {subject}", *pair, player

    def value(self, coalition: int) -> LinearForm:
        return self.game.at(coalition)

    def at_empty_set(self, coalition: int) -> LinearForm:
        return self.case.once(("at ∅", coalition), lambda: derivative(self.game, coalition, 0, self.formulas.sign))

    def mean_over_orders(self, coalition: int) -> LinearForm:
        return self.case.once(("mean", coalition), lambda: dot(self.game.sums_by_size(coalition) or [], self._shares))

    def at_origin(self, coalition: int) -> LinearForm:
        return entries(self._integrand(coalition), 1)[0]

    def integral(self, coalition: int) -> LinearForm:
        return self._integrate(self._integrand(coalition))

    def shapley_value(self) -> None:
        weights = layered([LinearForm.of(shapley_weight(self.n, size)) for size in range(self.n)])
        for player, _ in self.coalitions("Shapley's weights"):
            if player:
                formula = dot(self.game.sums_by_size(player) or [], weights)
                self.tally.compare(
                    index_value(self.game.roster.members(player)), self.mean_over_orders(player), formula, player
                )

    @cached_property
    def _shares(self) -> Layered:
        return layered(list(map(LinearForm.of, orders.shares_by_size(self.n, self.order, self.formulas.last))))

    @cached_property
    def _integrand(self) -> Integrands:
        return self.game.integrands(self.order)

    @cached_property
    def _integrate(self) -> Callable[[Layered], LinearForm]:
        return multilinear.integrator(self.formulas.kernel(self.order), self.n - self.order)
