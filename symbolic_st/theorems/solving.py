"""Solving polynomial conditions on the parameters of a claim."""

import heapq
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import repeat

import sympy
from sympy.polys.rings import PolyElement

from symbolic_st import limits
from symbolic_st.exact import algebra
from symbolic_st.exact.algebra import TRIAL_DIVISION, divide, exponential, from_expression, logarithm
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import ONE, ZERO, LinearForm, total
from symbolic_st.exact.intervals import enclose, is_positive
from symbolic_st.exact.zero import is_zero

_DEGREE_SOLVED = 64  # Of a polynomial in a condition.
_SOLVING_STEPS = 10**6  # Operations on terms, after which a condition is left as it stands.
_NUMBER_FACTORED = 10**24  # To write down the roots of a polynomial.
# Making equations polynomial, with an unknown of its own for each part such as 2^q, log(q) or sqrt(q).
#
# What ties these parts to each other is mostly forgotten. So solutions may be gained, but none is lost.


class StandIns:
    def __init__(self, expressions: Iterable[sympy.Expr]) -> None:
        self.unknowns: dict[sympy.Expr, sympy.Symbol] = {}
        """For each part. A parameter stands for itself."""
        self.relations: list[sympy.Expr] = []
        """These are zero, and say what a root is the root of."""
        self._growths: dict[sympy.Symbol, tuple[sympy.Expr, sympy.Expr]] = {}
        parts = {part for expression in expressions for part in expression.atoms(sympy.Pow, sympy.exp)}
        rates = (rate for part in parts for rate, _ in _exponent_terms(part))
        self._steps = math.lcm(*(int(rate.q) for rate in rates))

    def numerator(self, expression: sympy.Expr) -> sympy.Expr:
        """A polynomial in the unknowns, which is zero wherever the expression is."""
        return sympy.together(self.written(expression)).as_numer_denom()[0]

    def written(self, part: sympy.Expr) -> sympy.Expr:
        if part.is_Rational:
            return part
        if part.is_Add or part.is_Mul:
            return part.func(*map(self.written, part.args))
        if part.is_Pow and part.exp.is_Integer:
            return self.written(part.base) ** part.exp
        if part.is_Pow and part.exp.is_Rational:
            root = sympy.Pow(part.base, sympy.Rational(1, part.exp.q), evaluate=False)
            if root not in self.unknowns:
                equation = self._unknown(root) ** part.exp.q - self.written(part.base)
                self.relations.append(sympy.together(equation).as_numer_denom()[0])
            return self._unknown(root) ** part.exp.p
        if terms := _exponent_terms(part):
            return sympy.Mul(*(self._power(part.as_base_exp()[0], rate, symbol) for rate, symbol in terms))
        return self._unknown(part)

    def telling(self, parameter: sympy.Symbol) -> Iterator[sympy.Symbol]:
        """The unknowns whose value fixes that of the parameter."""
        yield from (self.unknowns[part] for part in (parameter, sympy.log(parameter)) if part in self.unknowns)
        yield from (unknown for unknown, (_, symbol) in self._growths.items() if symbol == parameter)

    def parameter_at(self, unknown: sympy.Symbol, root: sympy.Expr) -> sympy.Expr | None:
        """The value of the parameter at which one of those unknowns has this value, if there is one."""
        if unknown not in self._growths:
            return root if self.unknowns.get(unknown) == unknown else exponential(from_expression(root)).expression()
        value = from_expression(root)
        if not is_above_zero(value):
            return None
        return (divide(_log(root), logarithm(from_expression(self._growths[unknown][0]))) * self._steps).expression()

    def _power(self, base: sympy.Expr, rate: sympy.Rational, symbol: sympy.Expr) -> sympy.Expr:
        """base^(rate symbol). Each prime has one unknown, so that 4^q is the square of 2^q."""
        limits.require(abs(int(rate * self._steps)), _DEGREE_SOLVED, "the degree")
        if symbol == 1:
            return self.written(base**rate) if rate.is_Integer else self._unknown(sympy.Pow(base, rate, evaluate=False))
        primes = {base: 1} if base == sympy.E else sympy.factorrat(base, limit=TRIAL_DIVISION)
        factors = []
        for prime, count in primes.items():
            unknown = self._unknown(prime ** (symbol / self._steps))
            self._growths[unknown] = sympy.Integer(prime) if base.is_Rational else prime, symbol
            factors.append(unknown ** (count * rate * self._steps))
        return sympy.Mul(*factors)

    def _unknown(self, part: sympy.Expr) -> sympy.Symbol:
        return self.unknowns.setdefault(part, part if part.is_Symbol else sympy.Dummy())


def _log(root: sympy.Expr) -> LinearForm:
    if root.is_Pow and root.base.is_Rational and root.exp.is_Rational:
        return divide(logarithm(from_expression(root.base)), from_expression(1 / root.exp))
    return logarithm(from_expression(root))


def _exponent_terms(part: sympy.Expr) -> list[tuple[sympy.Rational, sympy.Expr]]:
    """If it is e or a positive fraction, to a power that is affine in parameters: each coefficient and its symbol."""
    base, exponent = part.as_base_exp()
    terms = [term.as_coeff_Mul() for term in sympy.Add.make_args(exponent)]
    is_affine = exponent.free_symbols and all(symbol.is_Symbol or symbol == 1 for _, symbol in terms)
    return terms if is_affine and (base == sympy.E or (base.is_Rational and base > 0)) else []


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
            limits.require(int(expression.exp), _DEGREE_SOLVED, "the degree")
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
        for degree in range(_DEGREE_SOLVED + 1):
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
        limits.require(self._work, _SOLVING_STEPS, "steps in solving a condition")


def _real_roots(polynomial: sympy.Poly) -> list[sympy.Expr]:
    roots = []
    for factor, _ in polynomial.clear_denoms(convert=True)[1].factor_list()[1]:
        numbers = list(map(int, factor.coeffs()))
        if len(numbers) > 2:  # SymPy splits what these have in common into primes.
            shared = max(math.gcd(*numbers[1:]), math.gcd(*numbers[:-1]))
            limits.require(shared, _NUMBER_FACTORED, "a number to factor")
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


class NotDefined(Exception):
    """It certainly has no real value at this point."""


class NotShown(Exception):
    """Exact algebra does not tell."""


def vanishes(form: LinearForm) -> bool:
    if (answer := is_zero(form)) is None:
        raise NotShown
    return answer


def is_above_zero(constant: LinearForm) -> bool:
    if is_positive(constant.expression()):
        return True
    if is_positive(-constant.expression()) or vanishes(constant):
        return False
    raise NotShown


def put_in(expression: sympy.Expr, point: Mapping[sympy.Expr, LinearForm]) -> LinearForm:
    """The point gives values to parameters, and may give them to other parts. Parameters that it leaves out stay."""
    if expression in point:
        return point[expression]
    if expression.free_symbols.isdisjoint(point):
        return algebra.from_expression(expression)
    for gamma in expression.atoms(sympy.gamma):
        argument = put_in(gamma.args[0], point)
        if argument.symbols or enclose(sympy.gamma(argument.expression(), evaluate=False), 64) is None:
            raise NotShown  # Another factor may cancel a pole of Γ.
    parts = [put_in(part, point) for part in expression.args if isinstance(part, sympy.Expr)]
    if expression.is_Add:
        return total(parts)
    if expression.is_Mul:
        return reduce(algebra.multiply, parts)
    if expression.is_Pow:
        return _power(*parts)
    if len(expression.args) != 1 or len(parts) != 1 or parts[0].symbols:
        raise NotShown
    return _function(expression.func, parts[0])


def _power(base: LinearForm, exponent: LinearForm) -> LinearForm:
    number = exponent.rational
    if number is not None and number.denominator == 1:
        if number < 0 and vanishes(base):
            raise NotDefined
        return algebra.power(base, exponent)
    if base.symbols or exponent.symbols:
        raise NotShown
    if is_above_zero(base):
        return ONE if base == ONE else algebra.power(base, exponent)
    if number is None:
        raise NotShown
    if number > 0 and vanishes(base):
        return ZERO
    raise NotDefined


def _function(function: type, argument: LinearForm) -> LinearForm:
    if function is sympy.exp:
        return algebra.exponential(argument)
    if function is sympy.log:
        if not is_above_zero(argument):
            raise NotDefined
        return algebra.logarithm(argument)
    if enclose(function(argument.expression(), evaluate=False), 64) is None:
        raise NotShown
    return to_form(function(argument.expression(), evaluate=function is not sympy.gamma))
