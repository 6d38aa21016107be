"""Compare the two sides of a statement in every small case. This can refute a prose step; it never proves one."""

from functools import cache
from math import comb, factorial, prod

from proofs.checker.algebra import require_defined
from proofs.checker.errors import Rejected, require
from proofs.checker.generic import Coalition, GenericGame, integrate
from proofs.checker.polynomials import RING, Poly, Substitution, affine, k, n, split, substitute, u
from proofs.checker.ranges import EVERYWHERE
from proofs.checker.statements import Count, Defined, Identity, Integral, Quantity, Side, Statement, Sum
from proofs.checker.terms import Factor, Kind, Term

LIMIT = 5


def compare_small_cases(statement: Statement, limit: int = LIMIT) -> int:
    """The number of cases compared: all those whose parameters are at most `limit`."""
    cases = 0
    if isinstance(statement, Identity):
        for point in statement.on.points(limit):
            left, right = evaluate(statement.left, point), evaluate(statement.right, point)
            if left != right:
                raise Rejected(f"at {point} the two sides are {left} and {right}")
            cases += 1
    else:
        for size in range(1, limit + 1):
            game = GenericGame(size)
            for order in range(1, size + 1):
                coalitions = list(statement.scope.coalitions(game, order))
                lefts, rights = (_values(side, game, order, coalitions) for side in (statement.left, statement.right))
                for coalition, left, right in zip(coalitions, lefts, rights, strict=True):
                    where = f"n={size}, k={order}, S={[player + 1 for player in sorted(coalition)]}"
                    if left != right:
                        raise Rejected(f"the two sides differ on the generic game at {where}")
                    cases += 1
    require(cases > 0, "there is no small case to compare")
    return cases


def evaluate(quantity: Quantity, point: Substitution) -> Poly:
    """The value at an integer point, as a polynomial in u."""
    match quantity:
        case Term():
            term = quantity.at(point)
            require_defined(term, EVERYWHERE)
            return prod(map(_factor, term.above), start=RING.one) / prod(map(_factor, term.below), start=RING.one)
        case Integral():
            return integrate(evaluate(quantity.integrand, point))
        case Sum():
            first, last = (_integer(substitute(affine(end), point)) for end in (quantity.first, quantity.last))
            values = (evaluate(quantity.summand, {**point, quantity.index: i}) for i in range(first, last + 1))
            return sum(values, RING.zero)
        case Count():
            return evaluate(quantity.factor, point) * quantity.enumerate(*map(_integer, quantity.at(point).arguments))


def _values(side: Side, game: GenericGame, order: int, coalitions: list[Coalition]) -> list[Poly]:
    if isinstance(side, Defined):
        return [side.value(game, order, coalition) for coalition in coalitions]
    basis, rest = side.basis, side.basis.rest

    @cache
    def weight(size: int) -> Poly:
        point = {n: len(game.players), k: order, basis.size: size}
        if not basis.sizes.contains(point):
            raise Rejected(f"{point} occurs in the sum but not in its declared sizes")
        return game.lift(evaluate(side.weight, point))

    return [
        game.total(weight(size) * value for size, value in basis.terms(game, order, coalition))
        + (rest.value(game, order, coalition) if rest else 0)
        for coalition in coalitions
    ]


def _factor(factor: Factor) -> Poly:
    first = factor.arguments[0]
    if not first.is_ground:
        raise Rejected(f"{first} has no value here")
    match factor.kind:
        case Kind.POLYNOMIAL:
            return first
        case Kind.FACTORIAL:
            return factorial(_integer(first))
        case Kind.BINOMIAL:
            return comb(*map(_integer, factor.arguments))
        case Kind.POWER_OF_U:
            return u ** _integer(first)
        case Kind.POWER_OF_COMPLEMENT:
            return (1 - u) ** _integer(first)


def _integer(value: Poly) -> int:
    part, constant = split(value)
    if part:
        raise Rejected(f"{value} has no value here")
    return constant
