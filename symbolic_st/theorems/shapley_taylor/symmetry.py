"""The method `symmetry`: on the generic game, one S for each size and one coefficient for each class.

Relabelling the players changes neither side, so the coefficient of F(T) in I_S depends only on |S|, on the number w of
members of S in T, and on the number t of other players in T. On each side it is a factor in w times a factor in t.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from symbolic_st import limits, progress
from symbolic_st.calculus import multilinear, orders
from symbolic_st.calculus.notation import SUM_OF_VALUES, index_value
from symbolic_st.exact.form import ONE, LinearForm, Scalar
from symbolic_st.exact.layers import over_common_denominator
from symbolic_st.games.coalitions import everyone
from symbolic_st.games.compact.base import IndicatorGame
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Game
from symbolic_st.theorems.runner import Case, Obstacle
from symbolic_st.theorems.shapley_taylor.statement import shapley_weight
from symbolic_st.theorems.tally import Tally
from symbolic_st.theorems.witnesses import describe

NOTE = "relies on relabelling the players"
UNIT = "classes of coefficients"

SplitCoefficients = tuple[Sequence[int], Sequence[Scalar]]


def obstacle(case: Case) -> Obstacle | None:
    if not case.is_generic:
        return Obstacle("the method symmetry is for the generic game only", is_size=False)
    if case.n > limits.SYMMETRY_PLAYERS:
        return Obstacle(f"the method symmetry takes up to {limits.SYMMETRY_PLAYERS:,} players")
    return None


def per_order_obstacle(case: Case) -> Obstacle | None:
    if case.formulas.last:
        return Obstacle("symmetry follows single orders only when they are cut at the first member of S")
    return obstacle(case)


class Symmetry:
    def __init__(self, case: Case, tally: Tally) -> None:
        self.game, self.n, self.order, self.formulas, self.tally = case.game, case.n, case.order, case.formulas, tally
        self.index = case.index

    def theorem_3(self) -> None:
        for size in progress.track(range(self.order + 1), self.order + 1, "Theorem 3"):
            outside: Sequence[Scalar]
            if size < self.order:
                outside = multilinear.outside_at_origin(self.n - size)
            else:
                outside = multilinear.outside_integrals(self.n - size, self.formulas.kernel(size))
            self._compare_classes(size, self._index(size, self.order), (multilinear.inside_factors(size), outside))

    def weights(self) -> None:
        """On the unanimity game of an R ⊇ S, g_S(u) is u^(|R| - |S|), and the value is the index's weight."""
        n, order = self.n, self.order
        integrate = multilinear.integrator(self.formulas.kernel(order), n - order)
        for size in progress.track(range(order + 1), order + 1, "weights"):
            subject = index_value(self.game.roster.members(everyone(size)))
            for power, weight in zip(range(n - size + 1), self.index.weights(n, order, size), strict=True):
                expected = integrate([(ONE, [0] * power + [1])]) if size == order else LinearForm.of(0**power)
                self.tally.compare_on(partial(self._unanimity, size + power), subject, weight, expected, everyone(size))

    def shapley_value(self) -> None:
        self._compare_classes(1, self._index(1, 1), ([-1, 1], [shapley_weight(self.n, t) for t in range(self.n)]))

    def efficiency(self) -> None:
        n, order, choose = self.n, self.order, self._choose
        self._compare_classes(0, self._index(0, order), ([1], [1] + [0] * n))
        signs, shares = self._index(order, order)
        counts, denominator = over_common_denominator(shares)
        for size in progress.track(range(n + 1), n + 1, "efficiency"):
            top = sum(
                signs[w] * choose(size, w) * choose(n - size, order - w) * int(counts[size - w])
                for w in range(max(0, size + order - n), min(order, size) + 1)
            )
            summed = LinearForm.of(top) / denominator + self._lower(size)
            self._compare_sum(SUM_OF_VALUES, everyone(size), summed)

    def efficiency_per_order(self) -> None:
        """Any order is 1, 2, ..., n relabelled. A class of T: it starts with 1..p, lacks p + 1, and has r players.

        F(T) occurs in δ_S F(1..q), where S starts at q + 1, if q <= p and S holds the r - q later players of T.
        """
        n, order, sign, choose = self.n, self.order, self.formulas.sign, self._choose
        for size in progress.track(range(n + 1), n + 1, "each order"):
            earlier = self._lower(size)
            for start in range(max(0, size - order - 1), size + 1):
                later = size - start
                if size < n or not later:
                    at_gap = sign(order, later) * choose(n - size - 1, order - 1 - later) if later < order else 0
                    example = everyone(start) | everyone(later) << start + 1
                    self._compare_sum("the sum for the players' own order", example, LinearForm.of(earlier + at_gap))
                if 0 < later <= order:
                    earlier += sign(order, later) * choose(n - size, order - later)

    def _index(self, size: int, order: int) -> SplitCoefficients:
        signs = [self.formulas.sign(size, present) for present in range(size + 1)]
        if size < order:
            return signs, [1] + [0] * (self.n - size)
        return signs, orders.shares_by_size(self.n, size, self.formulas.last)

    def _lower(self, size: int) -> int:
        """The coefficient of an F(T) of this size in the sum of the δ_S F(∅) with 0 < |S| < k."""
        sign = self.formulas.sign
        return sum(sign(s, size) * self._choose(self.n - size, s - size) for s in range(max(size, 1), self.order))

    def _compare_classes(self, size: int, left: SplitCoefficients, right: SplitCoefficients) -> None:
        """Classes whose factors are equal on both sides are compared together, unless they are to be shown."""
        insides, outsides = (self._grouped(list(zip(left[i], right[i], strict=True))) for i in (0, 1))
        for w, (a, c), count_w in insides:
            for t, (b, d), count_t in outsides:
                subject = index_value(self.game.roster.members(everyone(size)))
                subject += f", coefficient of F(T) with |T ∩ S| = {w}, |T - S| = {t}"
                example = self._indicator(everyone(w) | everyone(t) << size)
                sides = LinearForm.of(a * b), LinearForm.of(c * d)
                self.tally.compare_on(example, subject, *sides, everyone(size), count_w * count_t)

    def _grouped(self, pairs: list[tuple[Scalar, Scalar]]) -> list[tuple[int, tuple[Scalar, Scalar], int]]:
        """The first place of each distinct pair, the pair, and how often it occurs."""
        places: dict[object, list[int]] = {}
        for place, pair in enumerate(pairs):
            places.setdefault(place if self.tally.show else pair, []).append(place)
        return [(group[0], pairs[group[0]], len(group)) for group in places.values()]

    def _compare_sum(self, subject: str, coalition: int, summed: LinearForm) -> None:
        expected = LinearForm.of((coalition == self.game.roster.everyone) - (coalition == 0))
        if self.tally.show:
            subject += f", coefficient of F({self.game.roster.text(coalition)})"
        self.tally.compare_on(self._indicator(coalition), subject, summed, expected)

    def _indicator(self, coalition: int) -> Callable[[], tuple[Game, str]]:
        roster = self.game.roster
        return lambda: (IndicatorGame(roster, coalition), f"the game that is 1 on {roster.text(coalition)} alone")

    def _unanimity(self, size: int) -> tuple[Game, str]:
        game = DividendGame(self.game.roster, {everyone(size): ONE})
        return game, describe(game)

    def _choose(self, count: int, chosen: int) -> int:
        return self._pascal[count][chosen] if 0 <= chosen <= count else 0

    @cached_property
    def _pascal(self) -> list[list[int]]:
        """Subsets are counted by a recurrence too. No more than `order` players are ever chosen."""
        rows = [[1]]
        for _ in range(self.n):
            rows.append([a + b for a, b in zip([*rows[-1], 0], [0, *rows[-1]], strict=True)][: self.order + 1])
        return rows
