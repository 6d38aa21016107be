"""g_S of a sum of product games: the integral side of Theorem 3.

On the diagonal, the multilinear extension of a product game is the product of the lines
absent + (present - absent) u. Differentiating in a player replaces its line by the slope.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from symbolic_st.exact.form import Form
from symbolic_st.exact.layers import Layered
from symbolic_st.exact.polynomials import Polynomial, times
from symbolic_st.games.coalitions import positions
from symbolic_st.models.trees.products import Factors, Products


class Diagonal:
    def __init__(self, products: Products) -> None:
        self._members = products.members
        self._units = [Form.of(Fraction(1, denominator)) for denominator in products.denominators]
        self._polynomials: list[Polynomial] = []
        self._lines: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
        """For each player, its intercept and slope in each product in which it has a factor."""
        known: dict[tuple[tuple[int, int], ...], Polynomial] = {}
        shared: dict[tuple[int, int], tuple[int, int]] = {}
        for number, product in enumerate(self._members):
            lines = [shared.setdefault(line, line) for line in _lines_of(product.factors)]
            for (player, _, _), line in zip(product.factors, lines, strict=True):
                self._lines[player][number] = line
            key = tuple(sorted(lines))
            if key not in known:
                known[key] = _multiplied(key)
            self._polynomials.append(known[key])

    def integrand(self, coalition: int) -> Layered:
        lines = sorted((self._lines.get(player, {}) for player in positions(coalition)), key=len)
        numbers = set(lines[0] if lines else range(len(self._members)))
        for other in lines[1:]:
            numbers = other.keys() & numbers
        sums: dict[int, list[int]] = defaultdict(list)
        for number in numbers:
            group, weight, _ = self._members[number]
            polynomial: Sequence[int] = self._polynomials[number]
            for of_player in lines:
                intercept, slope = of_player[number]
                polynomial = _divided(polynomial, intercept, slope)
                weight *= slope
            row = sums[group]
            row += [0] * (len(polynomial) - len(row))
            for power, coefficient in enumerate(polynomial):
                row[power] += weight * coefficient
        return [(self._units[group], row) for group, row in sums.items()]


def _lines_of(factors: Factors) -> list[tuple[int, int]]:
    return [(absent, present - absent) for _, absent, present in factors]


def _multiplied(lines: Sequence[tuple[int, int]]) -> Polynomial:
    result: Polynomial = (1,)
    for line in lines:
        result = times(result, line)
    return result


def _divided(polynomial: Sequence[int], intercept: int, slope: int) -> list[int]:
    """The quotient by a line that is one of the polynomial's factors, so that no division leaves a remainder."""
    if not intercept:
        return [coefficient // slope for coefficient in polynomial[1:]]
    quotient, last = [], 0
    for coefficient in polynomial[:-1]:
        last = (coefficient - slope * last) // intercept
        quotient.append(last)
    return quotient
