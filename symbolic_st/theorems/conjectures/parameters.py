"""For which values of its parameters an identity holds on every game of a class."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

import sympy

from symbolic_st.exact.algebra import reciprocal
from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import ZERO, LinearForm, Scalar, Term, combine
from symbolic_st.exact.observer import Unknown
from symbolic_st.theorems.axioms.conditions import vanishing
from symbolic_st.theorems.conjectures.cases import Facts
from symbolic_st.theorems.conjectures.claims import UsersFunction
from symbolic_st.theorems.conjectures.counterexamples import several_games, trial_games
from symbolic_st.theorems.conjectures.premises import Premises
from symbolic_st.theorems.linear.equations import Vector, value_at
from symbolic_st.theorems.linear.region import SolverFault
from symbolic_st.theorems.witnesses import Dividends
from symbolic_st.tracing.formulas import Expression, Relation, relations
from symbolic_st.tracing.functions import Unfinished
from symbolic_st.tracing.statement import Statement

_PARTS_DECIDED = 256  # Linear programs, for the condition of an identity under premises.


def has_parameters(statement: Statement) -> bool:
    """Whether it is a list of equations with parameters, and without abs, max or min."""
    if not all(isinstance(part, Relation) and part.sign == "=" for part in statement.parts):
        return False
    symbols = {
        symbol for each in relations(statement.formula) for symbol in each.left.form.symbols | each.right.form.symbols
    }
    return any(type(symbol) is not Unknown for symbol in symbols) and not symbols & statement.notation.extremes.keys()


def telling_games(statement: Statement, premises: Premises, known: Facts) -> list[Dividends] | None:
    """Games of the class such that, whatever the parameters, equations that hold on these hold on the whole class.

    Each product of parameters multiplies an affine function of the games. That function, less multiples of earlier
    ones, is zero on the games so far. Either it is zero on the whole class, or a game on which it is not is added.
    """
    unknowns, surpluses = premises.unknowns, (each.surplus for each in relations(statement.formula))
    parts = list(dict.fromkeys(part for surplus in surpluses for part in _by_parameters(surplus).values()))
    if len(parts) > _PARTS_DECIDED or any(unknowns.others(unknowns.vector(part)) for part in parts):
        return None

    def at(part: LinearForm, point: Vector) -> Scalar:
        return value_at(unknowns.vector(part), point)

    pivots: list[tuple[LinearForm, Vector]] = []
    for part in parts:
        rest = part
        for earlier, point in pivots:
            rest -= earlier * Fraction(at(rest, point), at(earlier, point))
        try:
            found = known.against(Relation(Expression(rest), "=", Expression(ZERO)))
        except (Unfinished, SolverFault):
            return None
        if isinstance(found, Facts):
            pivots.append((rest, found.region.point))
    return [premises.game_at(point) for _, point in pivots]


def condition(
    claim: UsersFunction, statement: Statement, premises: Premises, games: list[Dividends] | None
) -> Value | None:
    """None if there is any doubt. With premises, `games` are the telling ones."""
    if (
        claim.divides_by_a_variable
        or not premises.is_linear
        or (premises and (games is None or not all(map(premises.are_met, games))))
    ):
        return None
    n, equations = claim.roster.n, list(relations(statement.formula))
    trials = several_games(trial_games(n, every_unanimity_game=False, ordinary=False), n, len(claim.games))
    for game in [*trials, *(games or [])]:
        if (premises.are_met(game) and claim.on(game).doubt) or premises.doubts:
            return None
    terms = {term for each in equations for side in (each.left, each.right) for term in _by_parameters(side.form)}
    values = [*(LinearForm({term: 1}) for term in terms), *map(reciprocal, statement.divisors)]
    if games is not None:
        evaluations = (claim.values_on(claim.games_at(game)) for game in games)
        return vanishing([value(each.surplus) for value in evaluations for each in equations], values)
    coefficients: dict[tuple[int, Term], list[tuple[Scalar, LinearForm]]] = defaultdict(list)
    for number, equation in enumerate(equations):
        for c, of_parameters, of_games in _split(equation.surplus):
            if not of_games.is_polynomial() or not all(type(symbol) is Unknown for symbol in of_games.free_symbols):
                return None
            coefficients[number, of_games].append((c, LinearForm({of_parameters: 1})))
    return vanishing(map(combine, coefficients.values()), values)


def _by_parameters(form: LinearForm) -> dict[Term, LinearForm]:
    parts: dict[Term, dict[Term, Scalar]] = defaultdict(dict)
    for c, of_parameters, of_games in _split(form):
        parts[of_parameters][of_games] = c
    return {term: LinearForm(part) for term, part in parts.items()}


def _split(form: LinearForm) -> Iterator[tuple[Scalar, Term, Term]]:
    """Each coefficient, the factors of its term that do not depend on the games, and the others."""
    for term, c in form.coefficients.items():
        factors = sympy.Mul.make_args(term)
        of_games = [factor for factor in factors if factor.has(Unknown)]
        yield c, sympy.Mul(*(factor for factor in factors if factor not in of_games)), sympy.Mul(*of_games)
