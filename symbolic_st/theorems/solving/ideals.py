"""What follows from polynomial equations. SymPy's own Groebner bases cannot be stopped, so these count their work."""

import heapq
import math
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import repeat

import sympy
from sympy.polys.rings import PolyElement

from symbolic_st import limits


class Ideal:
    """The consequences of some equations, as a Groebner basis. Raises `LimitError` once its work is used up."""

    def __init__(self, unknowns: Sequence[sympy.Symbol]) -> None:
        self.ring = sympy.ring(list(unknowns), sympy.QQ, sympy.grevlex)[0]
        self.basis: list[PolyElement] = []
        self._work = 0

    def polynomial(self, expression: sympy.Expr) -> PolyElement:
        if expression.is_Add:
            return sum(map(self.polynomial, expression.args), self.ring.zero)
        if expression.is_Mul:
            return reduce(self.product, map(self.polynomial, expression.args))
        if expression.is_Pow:
            limits.require(int(expression.exp), limits.Effort.DEGREE_SOLVED, "the degree")
            return reduce(self.product, repeat(self.polynomial(expression.base), int(expression.exp)))
        return self.ring(expression)

    def product(self, first: PolyElement, second: PolyElement) -> PolyElement:
        self._spend(2 * _size(first) * _size(second))
        return first * second

    def add(self, equations: Iterable[PolyElement]) -> None:
        """Buchberger's algorithm, with the lowest pair first. The basis is left reduced."""
        ring, basis = self.ring, list(self.basis)
        pairs: list[tuple[object, int, int]] = []

        def include(polynomial: PolyElement) -> None:
            if rest := self._remainder(polynomial, basis):
                self._spend(10 * len(basis))
                for number, other in enumerate(basis):
                    if any(ring.monomial_gcd(rest.LM, other.LM)):
                        heapq.heappush(pairs, (ring.order(ring.monomial_lcm(rest.LM, other.LM)), number, len(basis)))
                basis.append(rest.monic())

        for equation in sorted(equations, key=lambda each: (ring.order(each.LM), len(each))):
            include(equation)
        while pairs and ring.one not in basis:
            first, second = (basis[number] for number in heapq.heappop(pairs)[1:])
            common = ring.monomial_lcm(first.LM, second.LM)
            left, right = (each.mul_monom(ring.monomial_div(common, each.LM)) for each in (first, second))
            include(left - right)
        self.basis = []
        for each in sorted(basis, key=lambda each: ring.order(each.LM)):
            if all(ring.monomial_div(each.LM, lower.LM) is None for lower in self.basis):
                self.basis.append(self._remainder(each, self.basis))

    def add_real_consequences(self) -> None:
        """A quadratic that never changes its sign is zero only where it is stationary: p^2 + q^2 at p = q = 0."""
        while slopes := [slope for each in self.basis if _is_semidefinite(each) for slope in self._slopes(each)]:
            self.add(slopes)

    def roots(self, unknown: sympy.Symbol) -> list[sympy.Expr] | None:
        """The real values that the equations leave it, from the first linear relation among its powers, if any."""
        rows: list[tuple[PolyElement, PolyElement]] = []
        variable, remainder = self.ring(unknown), self.ring.one
        for degree in range(limits.Effort.DEGREE_SOLVED + 1):
            remainder = self._remainder(remainder * variable if degree else remainder, self.basis)
            row, relation = remainder, variable**degree
            for earlier, its_relation in rows:
                if factor := self.ring(row.get(earlier.LM, 0)):
                    row, relation = row - self.product(factor, earlier), relation - self.product(factor, its_relation)
            if not row:
                self._spend(_size(relation) ** 2 * degree)
                return _real_roots(sympy.Poly(relation.as_expr(), unknown))
            rows.append((row.monic(), relation.quo_ground(row.LC)))
        return None

    def _slopes(self, polynomial: PolyElement) -> list[PolyElement]:
        return [polynomial.diff(variable) for variable in self.ring.gens]

    def _remainder(self, polynomial: PolyElement, divisors: list[PolyElement]) -> PolyElement:
        ring, remainder = self.ring, self.ring.zero
        heads = [(divisor.LM, divisor) for divisor in divisors]
        self._spend(sum(map(len, divisors)))
        while polynomial:
            self._spend(len(polynomial) + len(heads))
            monomial, coefficient = polynomial.LT
            for head, divisor in heads:
                if (shift := ring.monomial_div(monomial, head)) is not None:
                    polynomial -= self.product(ring({shift: coefficient}), divisor)
                    break
            else:
                term = ring({monomial: coefficient})
                polynomial, remainder = polynomial - term, remainder + term
        return remainder

    def _spend(self, work: int) -> None:
        self._work += work
        limits.require(self._work, limits.Effort.SOLVING_STEPS, "steps in solving a condition")


def _real_roots(polynomial: sympy.Poly) -> list[sympy.Expr]:
    roots = []
    for factor, _ in polynomial.clear_denoms(convert=True)[1].factor_list()[1]:
        numbers = list(map(int, factor.coeffs()))
        if len(numbers) > 2:  # SymPy splits what these have in common into primes.
            shared = max(math.gcd(*numbers[1:]), math.gcd(*numbers[:-1]))
            limits.require(shared, limits.Effort.NUMBER_FACTORED, "a number to factor")
        roots += factor.real_roots()
    return roots


def _size(polynomial: PolyElement) -> int:
    return sum(1 + (c.numerator.bit_length() + c.denominator.bit_length()) // 256 for c in polynomial.values())


def _is_semidefinite(monic: PolyElement) -> bool:
    """Whether it is a quadratic that is a sum of squares, found by completing one square after another."""
    if sum(monic.LM) != 2:
        return False
    rest = monic
    for variable in monic.ring.gens:
        slope = rest.diff(variable)
        curvature = slope.diff(variable).LC
        if slope and curvature <= 0:
            return False
        if slope:
            rest -= (slope**2).quo_ground(2 * curvature)
    return bool(rest.LC >= 0)
