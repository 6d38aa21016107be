"""Evaluating what a document displays. It reads the displayed trees, and knows nothing of how they were made."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, cached_property, reduce
from itertools import combinations

from symbolic_st.calculus.derivative import derivative
from symbolic_st.exact import algebra
from symbolic_st.exact.form import ONE, ZERO, Form, Scalar, combine, total
from symbolic_st.exact.layers import entries, object_array, subset_sums
from symbolic_st.exact.zero import is_zero
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Document, Equation, Strong, Table
from symbolic_st.games.coalitions import positions, representatives
from symbolic_st.games.game import Game
from symbolic_st.indices.compute import shapley_taylor

Monomial = tuple[str, ...]
Polynomial = dict[Monomial, Form]


class FalseStep(RuntimeError):
    """A derivation holds an equation that is not true, so it is not printed."""


class Checker:
    def __init__(self, game: Game, order: int) -> None:
        self.game, self.order = game, order
        self.index = shapley_taylor(game, order)
        self.powers = cache(lambda coalition: entries(game.integrand(coalition), game.n - coalition.bit_count() + 1))
        self._counted = cache(game.sums_by_size)
        self._derivative = cache(lambda coalition, at: derivative(game, coalition, at))
        self._by_size = cache(self._sum_by_size)

    def check(self, document: Document) -> int:
        """How many equalities were checked."""
        chains: list[Iterable[m.Node]] = []
        for block in document.blocks:
            if isinstance(block, Equation):
                chains.append(block.sides)
            elif isinstance(block, Table) and block.equal:
                chains += [[c for i in block.equal if not isinstance(c := row[i], str | Strong)] for row in block.rows]
        checked = 0
        for number, (first, *others) in enumerate(chains, 1):
            expected = self.evaluate(first)
            for side in others:
                if not all(map(is_zero, _added([(1, expected), (-1, self.evaluate(side))]).values())):
                    raise FalseStep(f"Equation {number} of the derivation does not hold, so nothing was written.")
                checked += 1
        return checked

    def value(self, node: m.Node) -> Form:
        polynomial = self.evaluate(node)
        if polynomial.keys() - {()}:
            raise FalseStep("A variable stands where a value should.")
        return polynomial.get((), ZERO)

    def evaluate(self, node: m.Node) -> Polynomial:
        match node:
            case m.Variable(name, position):
                return {(name if position is None else f"x{position}",): ONE}
            case m.Sum(terms) | m.Rest(m.Sum(terms)):
                return _added((sign, self.evaluate(term)) for sign, term in terms)
            case m.Product(factors):
                return reduce(_multiplied, map(self.evaluate, factors))
            case m.Power(base, m.Number(int(exponent))) if exponent > 0:
                return reduce(_multiplied, [self.evaluate(base)] * exponent)
            case m.Integral(body):
                return _added(
                    (Fraction(1, monomial.count("u") + 1), {tuple(v for v in monomial if v != "u"): form})
                    for monomial, form in self.evaluate(body).items()
                )
            case m.Extension():
                return self._f
            case m.Partial(players, at):
                partial = reduce(_differentiated, (f"x{player}" for player in players), self._f)
                return _added((1, {(at.name,) * len(monomial): form}) for monomial, form in partial.items())
            case m.Diagonal(coalition, at):
                return {(at.name,) * j: form for j, form in enumerate(self.powers(coalition)) if form}
            case m.G(times, at):
                derived = [form * math.perm(j, times) for j, form in enumerate(self.powers(0))][times:]
                if isinstance(at, m.Number):
                    return _added((at.value**j, {(): form}) for j, form in enumerate(derived))
                return {(at.name,) * j: form for j, form in enumerate(derived) if form}
        form = self._constant(node)
        return {(): form} if form else {}

    def _constant(self, node: m.Node) -> Form:
        match node:
            case m.Number(number):
                return Form.of(number)
            case m.Symbol(meaning):
                return algebra.from_expression(meaning)
            case m.Delta(coalition, at) if not coalition & at:
                return self._derivative(coalition, at)
            case m.IndexOf(coalition):
                return self.index.at(coalition)
            case m.BySize():
                return self._by_size(node)
            case m.Power(base, exponent):
                return algebra.power(self.value(base), self.value(exponent))
            case m.Quotient(numerator, denominator):
                return algebra.divide(self.value(numerator), self.value(denominator))
            case m.Call(function, arguments):
                return algebra.from_expression(function(*(self.value(a).expression() for a in arguments)))
        raise FalseStep("The derivation holds a term that has no meaning.")

    def _sum_by_size(self, node: m.BySize) -> Form:
        game, coalition, size = self.game, node.coalition, node.size
        if node.kind == "index":
            classes = representatives(game.classes, size)
            return combine((count, self.index.at(c)) for c, count in classes if c.bit_count() == size)
        if node.kind == "dividends":
            return self.powers(coalition)[size - coalition.bit_count()]
        if (counted := self._counted(coalition)) is not None:
            return combine((row[size], unit) for unit, row in counted if size < len(row))
        others = [1 << player for player in positions(game.roster.everyone & ~coalition)]
        return total(derivative(game, coalition, sum(at)) for at in combinations(others, size))

    @cached_property
    def _f(self) -> Polynomial:
        dividends = subset_sums(object_array(map(self.game.at, range(1 << self.game.n))), -1)
        return {tuple(sorted(f"x{p}" for p in positions(c))): form for c, form in enumerate(dividends) if form}


def _added(weighted: Iterable[tuple[Scalar, Polynomial]]) -> Polynomial:
    groups: dict[Monomial, list[tuple[Scalar, Form]]] = {}
    for weight, polynomial in weighted:
        for monomial, form in polynomial.items():
            groups.setdefault(monomial, []).append((weight, form))
    return {monomial: form for monomial, group in groups.items() if (form := combine(group))}


def _multiplied(left: Polynomial, right: Polynomial) -> Polynomial:
    return _added(
        (1, {tuple(sorted(a + b)): algebra.multiply(x, y)}) for a, x in left.items() for b, y in right.items()
    )


def _differentiated(polynomial: Polynomial, variable: str) -> Polynomial:
    return _added(
        (monomial.count(variable), {monomial[: (i := monomial.index(variable))] + monomial[i + 1 :]: form})
        for monomial, form in polynomial.items()
        if variable in monomial
    )
