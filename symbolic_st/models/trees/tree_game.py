"""The game of a tree ensemble."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property

import sympy

from symbolic_st.exact.form import UNIT, LinearForm, Scalar
from symbolic_st.exact.layers import Layered, layered
from symbolic_st.exact.polynomials import Polynomial, times
from symbolic_st.games.coalitions import Roster, positions
from symbolic_st.games.compact.base import CompactGame
from symbolic_st.games.game import Weights, weighted_one_by_one
from symbolic_st.models.inputs import HasSetup
from symbolic_st.models.trees import batches
from symbolic_st.models.trees.products import Factor, Factors, Products


class TreeGame(HasSetup, CompactGame):
    in_decimals = True

    def __init__(self, roster: Roster, kind: str, products: Products, magnitude: Fraction) -> None:
        super().__init__(roster)
        self.kind = kind
        self._products, self.magnitude = products, magnitude

    def at(self, coalition: int) -> LinearForm:
        return LinearForm.of(self._products.at(coalition))

    @property
    def terms(self) -> frozenset[sympy.Expr]:
        return frozenset([UNIT])

    def integrand(self, coalition: int) -> Layered:
        return self._diagonal.integrand(coalition)

    def weighted(self, order: int, weights: Weights) -> Callable[[int], LinearForm]:
        one_by_one = weighted_one_by_one(self.integrand, weights)

        @cache
        def of_size(size: int) -> Callable[[int], LinearForm]:
            if not batches.fits_batch(self._products, self.n, size):
                return one_by_one
            layers = [
                (term, Fraction(scale), batches.SizeBatch(self._products, self.n, size, row))
                for unit, row in layered(weights(size)[: max(self._products.depth - size + 1, 0)])
                for term, scale in unit.coefficients.items()
            ]
            return lambda coalition: LinearForm(
                {term: value for term, scale, batch in layers if (value := batch.value(coalition, scale))}
            )

        return lambda coalition: of_size(coalition.bit_count())(coalition)

    def sums_by_size(self, coalition: int) -> Layered:
        return sums_by_size(self._products, self.n, coalition)

    @cached_property
    def spread(self) -> Scalar | None:
        return None if self._products.factors else 0

    @cached_property
    def _diagonal(self) -> "Diagonal":
        return Diagonal(self._products)


# g_S of a sum of product games: the integral side of Theorem 3.
#
# On the diagonal, the multilinear extension of a product game is the product of the lines
# absent + (present - absent) u. Differentiating in a player replaces its line by the slope.


class Diagonal:
    def __init__(self, products: Products) -> None:
        self._members = products.members
        self._units = [LinearForm.of(Fraction(1, denominator)) for denominator in products.denominators]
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


def sums_by_size(products: Products, n: int, coalition: int) -> Layered:
    """T is a choice among the players on a leaf's path, and a choice among the rest, on which the leaf is silent."""
    members = set(positions(coalition))
    size = len(members)
    on_paths: dict[tuple[int, int], list[int]] = {}
    for group, weight, factors in products.members:
        inside = [factor for factor in factors if factor[0] in members]
        if len(inside) < size:
            continue  # The subsets of S cancel in pairs, with and without a player on which the leaf is silent.
        signed = sum((-1) ** (size - chosen) * total for chosen, total in enumerate(_over_subsets(inside)))
        totals = _over_subsets(factor for factor in factors if factor[0] not in members)
        row = on_paths.setdefault((group, len(totals) - 1), [0] * len(totals))
        for chosen, total in enumerate(totals):
            row[chosen] += weight * signed * total

    choices: dict[int, list[int]] = {}
    sums: dict[int, list[int]] = {}
    for (group, on_path), totals in on_paths.items():
        silent = n - size - on_path
        if silent not in choices:
            choices[silent] = [math.comb(silent, others) for others in range(silent + 1)]
        row = sums.setdefault(group, [0] * (n - size + 1))
        for chosen, total in enumerate(totals):
            for t, ways in enumerate(choices[silent], chosen):
                row[t] += total * ways
    return [(LinearForm.of(Fraction(1, products.denominators[group])), row) for group, row in sums.items()]


def _over_subsets(factors: Iterable[Factor]) -> list[int]:
    """Entry j is the sum of the product's values over the subsets of j of these players."""
    totals = [1]
    for _, absent, present in factors:
        totals = [same * absent + fewer * present for same, fewer in zip([*totals, 0], [0, *totals], strict=True)]
    return totals
