"""From which r on a sum of multiples of c^r r^d keeps its sign.

If f(T) > 0, and f(r + 1) - c f(r) is never negative from T on for some c > 0, then f is positive from T on. That
difference is a shorter sum of the same kind. So finitely many values of f settle it, and no root is looked for.
"""

from itertools import pairwise

from symbolic_st import limits
from symbolic_st.theorems.axioms.every_n.ratios import GrowthSum, recurrence, value_at


def settled(terms: GrowthSum, start: int) -> int | None:
    """A threshold, from `start` on, past which the sum is not zero and has one sign on the even r and one on the odd.

    The coefficients must be rational. None if there is no such threshold within the limit.
    """
    low, high = start - 1, start
    while not _keeps_its_signs(terms, high):
        if high >= limits.EVERY_N_THRESHOLD:
            return None
        low, high = high, min(2 * high + 1, limits.EVERY_N_THRESHOLD)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if _keeps_its_signs(terms, middle) else (middle, high)
    return high


def _keeps_its_signs(terms: GrowthSum, start: int) -> bool:
    """A negative base is positive in steps of two."""
    step = 2 if any(base < 0 for (base, _), _ in terms) else 1
    roots = sorted(base**step for base in recurrence(terms))
    for first in range(start, start + step):
        values = [value_at(terms, first + step * i).rational or 0 for i in range(len(roots))]
        if not values or values[0] == 0:
            return False
        sign = 1 if values[0] > 0 else -1
        for root in roots:
            if sign * values[0] < 0:
                return False
            values = [later - root * earlier for earlier, later in pairwise(values)]
    return True
