"""Exact values of a polynomial on [0, 1]. Its coefficients can be huge and cancel, so floats would give noise."""

import math
from collections.abc import Sequence
from fractions import Fraction

from symbolic_st import limits

_BITS = 14


def samples(polynomial: Sequence[Fraction]) -> list[tuple[Fraction, Fraction]]:
    """Pairs (t, value) from t = 0 to t = 1. They crowd at the ends, where a high degree turns most sharply.

    >>> [(int(t), int(value)) for t, value in samples([Fraction(3), Fraction(-2)])]
    [(0, 3), (1, 1)]
    """
    degree = len(polynomial) - 1
    intervals = 1 if degree <= 1 else min(48 + 2 * degree, limits.Shown.CURVE_INTERVALS)
    places = sorted({round(2**_BITS * math.sin(math.pi / 2 * i / intervals) ** 2) for i in range(intervals + 1)})
    denominator = math.lcm(*(coefficient.denominator for coefficient in polynomial))
    scaled = [int(coefficient * denominator) << _BITS * i for i, coefficient in enumerate(reversed(polynomial))]
    denominator <<= _BITS * max(degree, 0)
    result = []
    for place in places:
        numerator = 0
        for coefficient in scaled:
            numerator = numerator * place + coefficient
        result.append((Fraction(place, 2**_BITS), Fraction(numerator, denominator)))
    return result


def integral(polynomial: Sequence[Fraction]) -> Fraction:
    return sum((Fraction(coefficient, power + 1) for power, coefficient in enumerate(polynomial)), Fraction(0))
