"""Weighted voting games."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import Floats, check_floats
from symbolic_st.exact.form import ONE, UNIT, ZERO, Form, Scalar
from symbolic_st.exact.layers import Array, Layered
from symbolic_st.exact.polynomials import binomials
from symbolic_st.games.coalitions import positions
from symbolic_st.games.compact.base import CompactGame, per_player, rational, rationals
from symbolic_st.games.compact.close_votes import TwoReadings, decided_by_rounding
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Players, Roster


class VotingGame(CompactGame):
    """Whole weights and a whole quota. Only total weights below the quota are tracked: above it nothing changes."""

    kind = "weighted voting game"
    terms = frozenset([UNIT])
    magnitude = 1

    def __init__(self, roster: Roster, quota: int, weights: list[int]) -> None:
        super().__init__(roster)
        self.quota, self.weights = quota, weights
        self.classes = tuple(weights)

    def at(self, coalition: int) -> Form:
        return ONE if sum(self.weights[player] for player in positions(coalition)) >= self.quota else ZERO

    def integrand(self, coalition: int) -> Layered:
        """1 - f adds up the low powers of z in Π_i (1 + x_i (z^w_i - 1)), and ∂/∂x_i leaves z^w_i - 1 of its factor."""
        product = self._generating_function
        for player in positions(coalition):
            rest = [product[0] * 0]
            for row in product[:-1]:  # Divide the player's factor out, one power of u at a time.
                rest.append(row - self._step(rest[-1], self.weights[player]))
            product = self._step(np.array(rest[1:]), self.weights[player])
        derivative_of_one = 0 if coalition else 1
        return [(-ONE, product.sum(axis=1).tolist()), (ONE, [derivative_of_one])]

    def sums_by_size(self, coalition: int) -> Layered:
        counts = self._losing_coalitions.copy()
        signs = Counter({0: 1})  # For each weight of a subset W of S, the sum of the signs.
        for weight in (self.weights[player] for player in positions(coalition)):
            for size in range(1, self.n + 1):  # Take away the coalitions that hold this player.
                counts[size, weight:] -= counts[size - 1, : max(self.quota - weight, 0)]
            reachable = {*signs, *(w + weight for w in signs)}
            signs = Counter({w: signs[w - weight] - signs[w] for w in reachable})
        others = self.n - coalition.bit_count()
        every = np.array(binomials(others), dtype=object)
        sums = np.zeros(others + 1, dtype=object)
        for weight, sign in signs.items():
            losing = counts[: others + 1, : max(self.quota - weight, 0)].sum(axis=1)
            sums += sign * (every - losing)
        return [(ONE, list(sums))]

    def _step(self, polynomials: Array, weight: int) -> Array:
        """Multiply by z^weight - 1."""
        result: Array = -polynomials
        result[..., weight:] += polynomials[..., : max(self.quota - weight, 0)]
        return result

    @cached_property
    def _generating_function(self) -> Array:
        """The coefficient of u^j z^w on the diagonal."""
        product = np.zeros((self.n + 1, self.quota), dtype=object)
        product[0, 0] = 1
        for degree, weight in enumerate(self.weights, 1):
            product[1 : degree + 1] += self._step(product[:degree], weight)
        return product

    @cached_property
    def _losing_coalitions(self) -> Array:
        """How many coalitions have each size and weight."""
        counts = np.zeros((self.n + 1, self.quota), dtype=object)
        counts[0, 0] = 1
        for weight in self.weights:
            counts[1:, weight:] = counts[1:, weight:] + counts[:-1, : max(self.quota - weight, 0)]
        return counts


def weighted_voting(
    quota: object,
    weights: Iterable[object] | Mapping[Any, object],
    players: Players | None = None,
    *,
    floats: Floats = "binary",
) -> Game:
    """The game in which a coalition wins 1 if its weights add up to at least the quota.

    >>> game = weighted_voting(3, {"Ann": 2, "Bob": 1, "Cy": 1})
    >>> game["Ann", "Cy"], game["Bob", "Cy"]
    (1, 0)
    """
    check_floats(floats)
    roster, given = per_player("weights", weights, players)
    numbers, needed = rationals("weights", roster, given, floats), rational("quota", quota, floats)
    if not needed:
        raise InputError("quota must be above 0.")
    readings = [_in_whole_units(needed, numbers)]
    read_quota, *read_weights = map(TwoReadings.of, [quota, *given])
    if floats == "binary" and any(number.rounding for number in (read_quota, *read_weights)):
        if (coalition := decided_by_rounding(read_quota, read_weights)) is not None:
            raise InputError(
                f"The rounding of floats decides whether {roster.text(coalition)} reaches the quota. Pass "
                'floats="decimal" to take the numbers as they print, or give them as fractions, such as "1/3".'
            )
        readings.append(_in_whole_units(read_quota.decimal, [weight.decimal for weight in read_weights]))
    least, whole = min(readings)  # They give the same game.
    instead = "Use rounder weights, or from_function for up to 20 players."
    limits.require(roster.n**2 * least, limits.VOTING_WORK, "players squared, times the quota in whole units", instead)
    return VotingGame(roster, least, whole)


def _in_whole_units(quota: Scalar, weights: list[Scalar]) -> tuple[int, list[int]]:
    """The same vote in the largest unit that divides every weight."""
    scale = math.lcm(*(weight.denominator for weight in weights))
    whole = [int(weight * scale) for weight in weights]
    common = math.gcd(*whole) or 1
    whole = [weight // common for weight in whole]
    out_of_reach = sum(whole) + 1
    least = min(math.ceil(Fraction(quota * scale, common)), out_of_reach)
    return least, [min(weight, least) for weight in whole]
