"""Weighted voting games."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import Floats, check_floats
from symbolic_st.exact.form import ONE, UNIT, ZERO, LinearForm, Scalar
from symbolic_st.exact.layers import Layered, over_common_denominator
from symbolic_st.games.coalitions import Players, Roster, positions
from symbolic_st.games.compact.base import CompactGame, per_player, rational, rationals
from symbolic_st.games.compact.vote_counts import CountsByHalves, CountsByWeight
from symbolic_st.games.compact.vote_diagonals import DiagonalByHalves, DiagonalByWeight
from symbolic_st.games.game import Game


class VotingGame(CompactGame):
    """Whole weights and a whole quota. Tables by weight serve a small quota, and two halves serve few players."""

    kind = "weighted voting game"
    terms = frozenset([UNIT])
    magnitude = 1

    def __init__(self, roster: Roster, quota: int, weights: list[int]) -> None:
        super().__init__(roster)
        self.quota, self.weights = quota, weights
        self.classes = tuple(weights)
        has_halves, table_size = self.n <= limits.VOTING_PLAYERS, self.n**2 * quota
        if has_halves:
            bits = 4 * sum(weights).bit_length() << (self.n + 1) // 2
            limits.require(bits, limits.TABLE_BITS, "bits in the totals of the weights", "Use rounder weights.")
        else:
            instead = f"Use rounder weights. Any weights will do for up to {limits.VOTING_PLAYERS} players."
            limits.require(table_size, limits.VOTING_TABLE, "players squared, times the quota in whole units", instead)
        # A table by weight is the quicker while it is about as short as the list of one half's subsets.
        short = math.inf if not has_halves else max(2 ** (self.n / 2 - 1), 4096) * (table_size <= limits.VOTING_TABLE)
        length = min(quota, max(sum(weights) - quota, 0) + 1)
        self._diagonal = (DiagonalByWeight if length <= short else DiagonalByHalves)(quota, weights)
        self._counts = (CountsByWeight if quota <= 16 * short else CountsByHalves)(quota, weights)

    def at(self, coalition: int) -> LinearForm:
        return ONE if sum(self.weights[player] for player in positions(coalition)) >= self.quota else ZERO

    def integrand(self, coalition: int) -> Layered:
        return [(ONE, self._diagonal.integrand(coalition))]

    def sums_by_size(self, coalition: int) -> Layered:
        return [(ONE, self._counts.sums_by_size(coalition))]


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


class TwoReadings(NamedTuple):
    """A number at its binary value and as it prints. The two differ only for a float that was rounded."""

    binary: Scalar
    decimal: Scalar
    rounding: Fraction
    """How far, relative to its size, it may lie from the number that was meant."""

    @staticmethod
    def of(value: object) -> "TwoReadings":
        binary, decimal = rational("a number", value, "binary"), rational("a number", value, "decimal")
        if binary == decimal:
            return TwoReadings(binary, decimal, Fraction(0))
        bits = value._prec if isinstance(value, sympy.Float) else 53
        if isinstance(value, np.floating):
            bits = np.finfo(value.dtype).nmant + 1
        return TwoReadings(binary, decimal, max(Fraction(1, 2**bits), abs(Fraction(binary - decimal, binary))))


def decided_by_rounding(quota: TwoReadings, weights: Sequence[TwoReadings]) -> int | None:
    """A coalition that is within rounding of the quota, and does not win in both readings; or None.

    The totals of one half of the players are looked up among the sorted totals of the other.
    """
    margin = quota.binary * (quota.rounding + max(weight.rounding for weight in weights))
    numbers = [margin, *(reading for number in (quota, *weights) for reading in number[:2])]
    margin, binary_quota, decimal_quota, *whole = over_common_denominator(numbers)[0].tolist()
    players = [(1 << i, whole[2 * i], whole[2 * i + 1]) for i in range(len(weights))]
    reach = 3 * margin  # Covers the margin in either reading.
    left, right = (_lightest_by_total(half, decimal_quota + reach) for half in (players[::2], players[1::2]))
    totals = sorted(right)
    for total, (binary, coalition) in left.items():
        missing = decimal_quota - total
        for other in totals[bisect_left(totals, missing - reach) : bisect_right(totals, missing + reach)]:
            in_decimal, in_binary = other - missing, binary + right[other][0] - binary_quota
            if min(in_decimal, in_binary) < 0 and max(in_decimal, in_binary) >= -margin:
                return coalition | right[other][1]
    return None


def _lightest_by_total(players: list[tuple[int, int, int]], most: int) -> dict[int, tuple[int, int]]:
    """For each decimal total up to `most`: the least binary total, and a coalition that has it."""
    lightest = {0: (0, 0)}
    for player, binary, decimal in players:
        for total, (least, coalition) in list(lightest.items()):
            if total + decimal <= most:
                joined = least + binary, coalition | player
                lightest[total + decimal] = min(joined, lightest.get(total + decimal, joined))
        limits.require(len(lightest), limits.ROUNDED_TOTALS, "totals of rounded weights", "Pass floats='decimal'.")
    return lightest
