"""Airport games."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

from symbolic_st import progress
from symbolic_st.exact.convert import Floats, check_floats, has_decimals
from symbolic_st.exact.form import UNIT, LinearForm, Scalar
from symbolic_st.exact.layers import Layered
from symbolic_st.exact.polynomials import binomials
from symbolic_st.games.coalitions import Players, Roster, positions
from symbolic_st.games.compact.base import CompactGame, per_player, rationals
from symbolic_st.games.game import Game, Weights, once_for_each


class AirportGame(CompactGame):
    kind = "airport game"
    terms = frozenset([UNIT])

    def __init__(self, roster: Roster, costs: list[Scalar]) -> None:
        super().__init__(roster)
        self.costs = costs
        self.classes, self.magnitude = tuple(costs), max(costs)
        scale = math.lcm(*(cost.denominator for cost in costs))
        self._unit, self._whole = LinearForm.of(1) / scale, [int(cost * scale) for cost in costs]
        self._integrands: dict[tuple[int, int], tuple[int, ...]] = {}

    def at(self, coalition: int) -> LinearForm:
        return LinearForm.of(max((self.costs[player] for player in positions(coalition)), default=0))

    def integrand(self, coalition: int) -> Layered:
        key = self._size_and_cheapest(coalition)
        if key not in self._integrands:
            self._integrands[key] = self._along_the_runway(*key)
        return [(self._unit, self._integrands[key])]

    def weighted(self, order: int, weights: Weights) -> Callable[[int], LinearForm]:
        return once_for_each(self._size_and_cheapest, super().weighted(order, weights))

    def _size_and_cheapest(self, coalition: int) -> tuple[int, int]:
        """All that g_S depends on. The empty coalition sees the whole runway."""
        costs = [self._whole[player] for player in positions(coalition)]
        return len(costs), min(costs or [max(self._whole)])

    def _along_the_runway(self, size: int, cheapest: int) -> tuple[int, ...]:
        """Each stretch of runway that m players need adds its length times 1 - Π (1 - x_i) to f."""
        result = [0] * (self.n - size + 1)
        if not size:
            result[0] = cheapest
        for end, length, users in self._stretches:
            if end <= cheapest:
                progress.tick()
                for power, ways in enumerate(binomials(users - size)):
                    result[power] += length * ways if (size + power) % 2 else -length * ways
        return tuple(result)

    def sums_by_size(self, coalition: int) -> Layered:
        """δ_S F(T) depends only on the dearest player of T. So does the sign of a subset of S, once added up."""
        signs = {0: 1}
        for cost in (self._whole[player] for player in positions(coalition)):
            before, signs = signs, {dearest: -sign for dearest, sign in signs.items()}
            for dearest, sign in before.items():
                signs[max(dearest, cost)] = signs.get(max(dearest, cost), 0) + sign

        def derivative(cost: int) -> int:
            return sum(sign * max(dearest, cost) for dearest, sign in signs.items())

        others = sorted(self._whole[player] for player in positions(self.roster.everyone & ~coalition))
        result = [derivative(0)] + [0] * len(others)
        for cheaper, cost in enumerate(others):
            if value := derivative(cost):
                progress.tick()
                for size, ways in enumerate(binomials(cheaper), 1):
                    result[size] += value * ways
        return [(self._unit, result)]

    def distinct_values(self, order: int) -> int:
        return order * len(self._stretches) + 1

    @cached_property
    def _stretches(self) -> list[tuple[int, int, int]]:
        """Where each ends, its length, and how many players need it."""
        ends = sorted(self._whole)
        pairs = enumerate(zip([0, *ends], ends, strict=False))
        return [(end, end - start, self.n - shorter) for shorter, (start, end) in pairs if end > start]


def airport(
    costs: Iterable[object] | Mapping[Any, object], players: Players | None = None, *, floats: Floats = "binary"
) -> Game:
    """The game in which a coalition costs as much as its dearest member.

    >>> airport([8, 11, 13, 18])[1, 3]
    13
    """
    check_floats(floats)
    roster, given = per_player("costs", costs, players)
    game = AirportGame(roster, rationals("costs", roster, given, floats))
    game.in_decimals = has_decimals(given)
    return game
