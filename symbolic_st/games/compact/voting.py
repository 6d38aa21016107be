"""Weighted voting games."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import Floats, check_floats
from symbolic_st.exact.form import ONE, UNIT, ZERO, Form, Scalar
from symbolic_st.exact.layers import Layered
from symbolic_st.games.coalitions import class_count, positions
from symbolic_st.games.compact.base import CompactGame, per_player, rational, rationals
from symbolic_st.games.compact.close_votes import TwoReadings, decided_by_rounding
from symbolic_st.games.compact.costs import bounded, weighing_seconds
from symbolic_st.games.compact.votes.counts_by_halves import CountsByHalves
from symbolic_st.games.compact.votes.counts_by_weight import CountsByWeight
from symbolic_st.games.compact.votes.diagonal_by_halves import DiagonalByHalves
from symbolic_st.games.compact.votes.diagonal_by_weight import DiagonalByWeight
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Players, Roster


class VotingGame(CompactGame):
    """Whole weights and a whole quota. Tables by weight serve a small quota, and two halves serve few players."""

    kind = "weighted voting game"
    terms = frozenset([UNIT])
    magnitude = 1

    def __init__(self, roster: Roster, quota: int, weights: list[int]) -> None:
        super().__init__(roster)
        self.quota, self.weights = quota, weights
        self.classes = tuple(weights)
        diagonals: list[DiagonalByWeight | DiagonalByHalves] = []
        counts: list[CountsByWeight | CountsByHalves] = []
        if self.n <= limits.VOTING_PLAYERS:
            bits = 4 * sum(weights).bit_length() << (self.n + 1) // 2
            limits.require(bits, limits.TABLE_BITS, "bits in the totals of the weights", "Use rounder weights.")
            diagonals.append(DiagonalByHalves(quota, weights))
            counts.append(CountsByHalves(quota, weights))
        if (table_size := self.n**2 * quota) <= limits.VOTING_TABLE:
            diagonals.append(DiagonalByWeight(quota, weights))
            counts.append(CountsByWeight(quota, weights))
        if not diagonals:
            instead = f"Use rounder weights. Any weights will do for up to {limits.VOTING_PLAYERS} players."
            limits.require(table_size, limits.VOTING_TABLE, "players squared, times the quota in whole units", instead)
        pairs = class_count(weights, 2)
        self._diagonal = min(diagonals, key=lambda kernel: kernel.seconds(2, pairs))
        self._counts = min(counts, key=lambda kernel: kernel.seconds(2, pairs))

    def at(self, coalition: int) -> Form:
        return ONE if sum(self.weights[player] for player in positions(coalition)) >= self.quota else ZERO

    def integrand(self, coalition: int) -> Layered:
        return [(ONE, self._diagonal.integrand(coalition))]

    def sums_by_size(self, coalition: int) -> Layered:
        return [(ONE, self._counts.sums_by_size(coalition))]

    def seconds(self, order: int, count: int) -> float:
        return self._diagonal.seconds(order, bounded(count)) + weighing_seconds(self.n, order, count)

    def counting_seconds(self, order: int, count: int) -> float:
        return self._counts.seconds(order, bounded(count)) + weighing_seconds(self.n, order, count)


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
