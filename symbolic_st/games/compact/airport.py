"""Airport games."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from symbolic_st import limits
from symbolic_st.exact.convert import Floats, check_floats
from symbolic_st.exact.form import UNIT, Form, Scalar
from symbolic_st.exact.layers import Layered
from symbolic_st.exact.polynomials import binomials
from symbolic_st.games.coalitions import positions
from symbolic_st.games.compact.base import CompactGame, per_player, rationals
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Players, Roster


class AirportGame(CompactGame):
    kind = "airport game"
    terms = frozenset([UNIT])

    def __init__(self, roster: Roster, costs: list[Scalar]) -> None:
        super().__init__(roster)
        self.costs = costs
        self.classes, self.magnitude = tuple(costs), max(costs)
        scale = math.lcm(*(cost.denominator for cost in costs))
        self._unit, self._whole = Form.of(1) / scale, [int(cost * scale) for cost in costs]

    def at(self, coalition: int) -> Form:
        return Form.of(max((self.costs[player] for player in positions(coalition)), default=0))

    def integrand(self, coalition: int) -> Layered:
        """Each stretch of runway that m players need adds its length times 1 - Π (1 - x_i) to f."""
        size = coalition.bit_count()
        cheapest = min((self._whole[player] for player in positions(coalition)), default=math.inf)
        result = [0] * (self.n - size + 1)
        if not coalition:
            result[0] = max(self._whole)
        for end, length, users in self._stretches:
            if end <= cheapest:
                for power, ways in enumerate(binomials(users - size)):
                    result[power] += length * ways if (size + power) % 2 else -length * ways
        return [(self._unit, result)]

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
                for size, ways in enumerate(binomials(cheaper), 1):
                    result[size] += value * ways
        return [(self._unit, result)]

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
    numbers = rationals("costs", roster, given, floats)
    limits.require(roster.n, limits.AIRPORT_PLAYERS, "players in an airport game")
    return AirportGame(roster, numbers)
