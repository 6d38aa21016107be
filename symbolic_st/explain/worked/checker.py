"""Evaluating what a document displays. It reads the displayed trees, and knows nothing of how they were made."""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property, reduce
from itertools import combinations

import sympy

from symbolic_st.exact import algebra
from symbolic_st.exact.form import ONE, ZERO, LinearForm, Scalar, combine, total
from symbolic_st.exact.layers import entries, object_array, subset_sums
from symbolic_st.exact.zero import is_zero
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Document, Equation, Table
from symbolic_st.games.coalitions import positions, representatives, submasks
from symbolic_st.games.game import Game
from symbolic_st.indices.interactions import shapley_taylor

Monomial = tuple[str, ...]
Expanded = dict[Monomial, LinearForm]
"""A formula multiplied out: a coefficient for each product of the variables t, u and x."""


class FalseStep(RuntimeError):
    """A derivation holds an equation that is not true, so it is not printed."""


class _Evaluator(ABC):
    """The arithmetic of formulas. What they say of the game is read in three ways, which a subclass supplies."""

    @abstractmethod
    def term(self, node: m.Delta | m.IndexOf | m.BySize) -> LinearForm:
        """A derivative, a value of the index, or a sum of either."""

    @abstractmethod
    def powers(self, coalition: int) -> Sequence[LinearForm]:
        """The coefficients of g_S."""

    @abstractmethod
    def coefficients_of_f(self) -> Iterable[LinearForm]:
        """The coefficient of x_S in f for each coalition S, in binary order."""

    def value(self, node: m.Formula) -> LinearForm:
        polynomial = self.evaluate(node)
        if polynomial.keys() - {()}:
            raise FalseStep("A variable stands where a value should.")
        return polynomial.get((), ZERO)

    def evaluate(self, node: m.Formula) -> Expanded:
        match node:
            case m.Evaluated(_, shown):
                return self.evaluate(shown)
            case m.Variable(name, position):
                return {(name if position is None else f"x{position}",): ONE}
            case m.Sum(terms) | m.Rest(m.Sum(terms)):
                return _added((sign, self.evaluate(term)) for sign, term in terms)
            case m.Multiplication(factors):
                return reduce(_multiplied, map(self.evaluate, factors))
            case m.Power(base, m.Number(int(exponent))) if exponent > 0:
                return reduce(_multiplied, [self.evaluate(base)] * exponent)
            case m.Integral(body):
                return _added(
                    (Fraction(1, monomial.count("u") + 1), {tuple(v for v in monomial if v != "u"): form})
                    for monomial, form in self.evaluate(body).items()
                )
            case m.ExtensionAtX():
                return self._f
            case m.Partial(players, at):
                partial = reduce(_differentiated, (f"x{player}" for player in players), self._f)
                return _added((1, {(at.name,) * len(monomial): form}) for monomial, form in partial.items())
            case m.OnDiagonal(coalition, at):
                return {(at.name,) * j: form for j, form in enumerate(self.powers(coalition)) if form}
            case m.G(times, at):
                derived = [form * math.perm(j, times) for j, form in enumerate(self.powers(0))][times:]
                if isinstance(at, m.Number):
                    return _added((at.value**j, {(): form}) for j, form in enumerate(derived))
                return {(at.name,) * j: form for j, form in enumerate(derived) if form}
        form = self._constant(node)
        return {(): form} if form else {}

    def _constant(self, node: m.Formula) -> LinearForm:
        match node:
            case m.Number(number):
                return LinearForm.of(number)
            case m.Size(coalition):
                return LinearForm.of(coalition.bit_count())
            case m.Symbol(meaning):
                return algebra.from_expression(meaning)
            case m.Delta(coalition, at) if not coalition & at:
                return self.term(node)
            case m.AlternatingSum(coalition, at) if not coalition & at:
                signs = {subset: (-1) ** (coalition ^ subset).bit_count() for subset in submasks(coalition)}
                return combine((sign, self.term(m.Delta(0, at | subset))) for subset, sign in signs.items())
            case m.BySize("dividends", coalition, size):
                return self.powers(coalition)[size - coalition.bit_count()]
            case m.IndexOf() | m.BySize():
                return self.term(node)
            case m.Power(base, exponent):
                return algebra.power(self.value(base), self.value(exponent))
            case m.Quotient(numerator, denominator):
                return algebra.divide(self.value(numerator), self.value(denominator))
            case m.Call(function, arguments):
                return algebra.from_expression(function(*(self.value(a).expression() for a in arguments)))
        raise FalseStep("The derivation holds a term that has no meaning.")

    @cached_property
    def _f(self) -> Expanded:
        coefficients = enumerate(self.coefficients_of_f())
        return {tuple(sorted(f"x{p}" for p in positions(c))): form for c, form in coefficients if form}


class Checker(_Evaluator):
    """Evaluates formulas on a game."""

    def __init__(self, game: Game, order: int) -> None:
        self.game = game
        self.index = shapley_taylor(game, order)
        self._powers = cache(lambda coalition: entries(game.integrand(coalition), game.n - coalition.bit_count() + 1))
        self._counted = cache(game.sums_by_size)
        self._derivative = cache(self._by_recursion)
        self._by_size = cache(self._sum_by_size)

    def check(self, document: Document) -> int:
        """Evaluate every equality, and return the number of those whose sides take different routes."""
        routes, checked = _Routes(self.game.n), 0
        for number, (sides, is_preview) in enumerate(_equal_sides(document), 1):
            expected = self.evaluate(sides[0])
            for side in sides[1:]:
                if not all(map(is_zero, _added([(1, expected), (-1, self.evaluate(side))]).values())):
                    raise FalseStep(f"Equation {number} of the derivation does not hold, so nothing was written.")
            if not is_preview:
                checked += routes.real_checks(sides)
        return checked

    def term(self, node: m.Delta | m.IndexOf | m.BySize) -> LinearForm:
        if isinstance(node, m.Delta):
            return self._derivative(node.coalition, node.at)
        return self.index.at(node.coalition) if isinstance(node, m.IndexOf) else self._by_size(node)

    def powers(self, coalition: int) -> Sequence[LinearForm]:
        return self._powers(coalition)

    def coefficients_of_f(self) -> Iterable[LinearForm]:
        return subset_sums(object_array(map(self.game.at, range(1 << self.game.n))), -1)

    def _by_recursion(self, coalition: int, at: int) -> LinearForm:
        """δ_S F(T), one player at a time. The derivations write it as an alternating sum, which this checks."""
        if not coalition:
            return self.game.at(at)
        player = 1 << positions(coalition)[0]
        others = coalition ^ player
        return self._by_recursion(others, at | player) - self._by_recursion(others, at)

    def _sum_by_size(self, node: m.BySize) -> LinearForm:
        game, coalition, size = self.game, node.coalition, node.size
        if node.kind == "index":
            classes = representatives(game.classes, size)
            return combine((count, self.index.at(c)) for c, count in classes if c.bit_count() == size)
        if (counted := self._counted(coalition)) is not None:
            return combine((row[size], unit) for unit, row in counted if size < len(row))
        others = [1 << player for player in positions(game.roster.everyone & ~coalition)]
        return total(self._by_recursion(coalition, sum(at)) for at in combinations(others, size))


class _Routes(_Evaluator):
    """Evaluates formulas with an unknown in place of each thing that the checker reads from the game.

    Two sides that are equal even so would be equal whatever the checker had read. They take the same route.
    """

    def __init__(self, n: int) -> None:
        self.n = n
        self._unknowns: dict[Hashable, LinearForm] = defaultdict(lambda: algebra.from_expression(sympy.Dummy()))

    def real_checks(self, sides: Sequence[m.Formula]) -> int:
        """How many sides take another route than the first. A side with the values put in counts as its source."""
        first, *others = dict.fromkeys(side.source if isinstance(side, m.Evaluated) else side for side in sides)
        route = self.evaluate(first)
        if not self._reads_the_game(route):
            return len(others)  # The derivation states a number, and the checker works it out.
        return sum(self.evaluate(side) != route for side in others)

    def term(self, node: m.Delta | m.IndexOf | m.BySize) -> LinearForm:
        return self._unknowns[node]

    def powers(self, coalition: int) -> Sequence[LinearForm]:
        return [self._unknowns["g", coalition, power] for power in range(self.n - coalition.bit_count() + 1)]

    def coefficients_of_f(self) -> Iterable[LinearForm]:
        return [self._unknowns["f", coalition] for coalition in range(1 << self.n)]

    @staticmethod
    def _reads_the_game(route: Expanded) -> bool:
        return any(form.rational is None for form in route.values())


def _equal_sides(document: Document) -> Iterator[tuple[Sequence[m.Formula], bool]]:
    """The sides of each equality, and whether it is a preview."""
    for block in document.blocks:
        if isinstance(block, Equation):
            yield block.sides, block.is_preview
        elif isinstance(block, Table) and block.equal:
            for row in block.rows:
                yield [cell for column in block.equal if isinstance(cell := row[column], m.Formula)], False


def _added(weighted: Iterable[tuple[Scalar, Expanded]]) -> Expanded:
    groups: dict[Monomial, list[tuple[Scalar, LinearForm]]] = {}
    for weight, polynomial in weighted:
        for monomial, form in polynomial.items():
            groups.setdefault(monomial, []).append((weight, form))
    return {monomial: form for monomial, group in groups.items() if (form := combine(group))}


def _multiplied(left: Expanded, right: Expanded) -> Expanded:
    return _added(
        (1, {tuple(sorted(a + b)): algebra.multiply(x, y)}) for a, x in left.items() for b, y in right.items()
    )


def _differentiated(polynomial: Expanded, variable: str) -> Expanded:
    return _added(
        (monomial.count(variable), {monomial[: (i := monomial.index(variable))] + monomial[i + 1 :]: form})
        for monomial, form in polynomial.items()
        if variable in monomial
    )
