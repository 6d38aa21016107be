"""Whether the rounding of floats decides who wins a vote."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import sympy

from symbolic_st import limits
from symbolic_st.exact.form import Scalar
from symbolic_st.exact.functional import over_common_denominator
from symbolic_st.games.compact.base import rational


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
