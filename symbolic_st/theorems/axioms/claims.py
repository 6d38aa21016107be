"""The claims that an index obeys an axiom, or equals one of its definitions."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np
import sympy

from symbolic_st import limits, progress
from symbolic_st.calculus.notation import SUM_OF_VALUES, index_value
from symbolic_st.errors import count_text
from symbolic_st.exact.algebra import multiply, reciprocal
from symbolic_st.exact.form import ONE, ZERO, LinearForm, total
from symbolic_st.exact.layers import Functional, over_common_denominator
from symbolic_st.exact.observer import Untraceable
from symbolic_st.games.coalitions import Roster, count_up_to, everyone, is_subset, sizes, up_to
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.table import TableGame
from symbolic_st.indices.index import Definition, Index, ListedDefinition
from symbolic_st.indices.interactions import interactions
from symbolic_st.theorems.axioms.conditions import vanishing
from symbolic_st.theorems.axioms.evaluation import NoValue, Setting, Values
from symbolic_st.theorems.axioms.statements import NAMED_AXIOMS, Axiom, Statements
from symbolic_st.theorems.conjectures.counterexamples import search, trial_games
from symbolic_st.theorems.runner import Case, Claim, Obstacle, Route
from symbolic_st.theorems.shapley_taylor import lattice, symmetry
from symbolic_st.theorems.shapley_taylor.statement import PublicValues, require_every_coalition
from symbolic_st.theorems.tally import Dividends, Equations, Refuted, Tally
from symbolic_st.tracing.formulas import truth
from symbolic_st.tracing.functions import DOES_NOT_REPEAT, REPEATS
from symbolic_st.tracing.values import ValueTrace

ABOUT_ALL_GAMES = Obstacle("this is a claim about all games, so it is checked on the generic game", is_size=False)
NO_PAIRS = "recursion is about coalitions of two or more players, and order 1 has none"


def axiom_claim(name: str) -> Claim:
    return claim_of(name, NAMED_AXIOMS[name])


def claim_of(name: str, axiom: Axiom) -> Claim:
    """`lattice` tries every unanimity game. `symmetry` tries one of each size, so it cannot show what it relies on."""
    routes = [_route("lattice", axiom, every_carrier=True)]
    if axiom.is_declarable:
        routes.append(Route("declaration", partial(take_declaration, axiom), partial(_undeclared, axiom)))
    else:
        routes.append(_route("symmetry", axiom, every_carrier=False))
    if axiom.statement is Statements.efficiency:
        routes.append(Route("literal", _check_sum, _sum_obstacle))
    return Claim(name, axiom.sides, tuple(routes), of_any_index=True, vacuous=partial(_vacuous, axiom))


def _route(method: str, axiom: Axiom, every_carrier: bool) -> Route:
    run, note = partial(_check_axiom, axiom, every_carrier), "" if every_carrier else symmetry.NOTE
    return Route(method, run, partial(_obstacle, every_carrier), "equations", note)


def _vacuous(axiom: Axiom, case: Case) -> str | None:
    if axiom.statement is Statements.symmetry and case.n == 1:
        return "with one player, there are no two players to swap"
    if axiom.statement is Statements.recursion and case.order == 1:
        return NO_PAIRS
    return None


def _obstacle(every_carrier: bool, case: Case) -> Obstacle | None:
    if not case.is_generic:
        return ABOUT_ALL_GAMES
    if not every_carrier and not case.index.is_symmetric:
        return Obstacle("the index is not declared to be symmetric", is_size=False)
    if not case.index.is_linear and case.n > limits.FUNCTION_PLAYERS:
        return Obstacle(f"an index that is a function is checked for up to {limits.FUNCTION_PLAYERS} players")
    if _equation_count(every_carrier, case) > limits.AXIOM_EQUATIONS:
        method = "lattice" if every_carrier else "symmetry"
        return Obstacle(f"the method {method} takes up to {limits.AXIOM_EQUATIONS:,} equations")
    return None


def _equation_count(every_carrier: bool, case: Case) -> int:
    games = 1 << case.n if every_carrier else case.n + 1
    return case.n * count_up_to(case.n, case.order) * games


def _undeclared(axiom: Axiom, case: Case) -> Obstacle | None:
    if not case.is_generic:
        return ABOUT_ALL_GAMES
    return (
        None
        if axiom.construction(case.index)
        else Obstacle("this does not follow from the way in which the index is given", is_size=False)
    )


def take_declaration(axiom: Axiom, case: Case, tally: Tally) -> None:
    tally.by_construction, tally.note = True, f"by construction: {axiom.construction(case.index)}"


def _check_axiom(axiom: Axiom, every_carrier: bool, case: Case, tally: Tally) -> None:
    """On a basis of games, which is a proof if the index is linear. If that is in doubt, on other games too."""
    evaluation, roster = case.evaluation, case.game.roster
    basis = _basis(axiom, every_carrier, case)
    asked: set[Setting] = set()  # An axiom may ask about smaller games, or another order.

    def evaluate(players: Roster, order: int, game: Dividends) -> Values:
        asked.add((players.labels, order))
        return evaluation(players, order, game)

    statements = Statements(evaluate, roster, case.order)

    def equations_on(game: Dividends) -> Iterator[Equations]:
        try:
            yield from axiom.statement(statements, game)
        except NoValue as error:
            tally.doubt = str(error)

    def doubt() -> str | None:
        return next(filter(None, (evaluation.doubt(*setting) for setting in sorted(asked))), tally.doubt)

    games = progress.track(basis, len(basis), "unanimity games")
    holds_elsewhere = _compare_empty_set_last((each for game in games for each in equations_on(game)), tally)
    if tally.witness is None and (reason := doubt()):
        search(tally, trial_games(case.n, every_unanimity_game=False), equations_on)
        tally.doubt = f"no counterexample was found, but {reason}"
    elif tally.witness is None and axiom.construction(case.index):
        take_declaration(axiom, case, tally)
    elif tally.witness is not None:
        if holds_elsewhere and not doubt():
            tally.fail_at_empty_set_only()
        if tally.witness.point and not doubt():
            pairs = [pair for game in basis for each in equations_on(game) for pair in each.pairs()]
            values = {value for game in basis for value in evaluate(roster, case.order, game).values()}
            residuals = {left - right for left, right in pairs if left != right}
            if not doubt():
                tally.condition = vanishing(
                    residuals, values.union(*pairs, map(reciprocal, evaluation.divisors(asked)))
                )
    if not evaluation.repeats(asked, tally.failing_game):
        tally.withdraw(DOES_NOT_REPEAT)


def _basis(axiom: Axiom, every_carrier: bool, case: Case) -> list[Dividends]:
    """Linearity says nothing on a unanimity game. A declaration of it is tested on the game with symbolic dividends."""
    carriers = list(up_to(case.n, case.n)) if every_carrier else [everyone(size) for size in range(case.n + 1)]
    if axiom.statement is Statements.linearity and case.index.is_linear:
        return [{carrier: LinearForm({sympy.Dummy(f"a{carrier}"): 1}) for carrier in carriers}]
    return [{carrier: ONE} for carrier in carriers]


def _compare_empty_set_last(equations: Iterable[Equations], tally: Tally) -> bool:
    """I(∅) is partly a convention, so a counterexample elsewhere says more. Returns whether all the others hold."""
    postponed, holds_elsewhere = [], False
    with suppress(Refuted):
        for each in equations:
            if each.about_empty_set:
                postponed.append(each)
            else:
                tally.compare_all(each)
        holds_elsewhere = tally.all_hold
        for each in postponed:
            tally.compare_all(each)
    return holds_elsewhere


def _sum_obstacle(case: Case) -> Obstacle | None:
    if case.is_generic:
        return Obstacle("the method literal adds up the values of one game, and not of the generic game", is_size=False)
    if count_up_to(case.n, case.order) > limits.OUTPUT_TERMS:
        return Obstacle("there are too many values to add up")
    return None


def _check_sum(case: Case, tally: Tally) -> None:
    """Efficiency on a given game."""
    game = case.game

    def values() -> list[LinearForm]:
        result = interactions(game, case.index, case.order)
        return list(map(result.at, result.masks()))

    first = values()
    if case.index.function and any(values() != first for _ in range(REPEATS)):
        tally.doubt = DOES_NOT_REPEAT
        return
    if case.index.function and not game.symbols:
        trace = ValueTrace(choose=truth)
        try:
            exact = trace.run(values)
        except Untraceable as error:
            tally.doubt = str(error)
            return
        first = exact if trace.differs_from_sympy else first
    if not case.index.is_linear and game.symbols:  # To a function, a symbol equals no number.
        unchecked = (
            "the index is a function that may branch on the game's symbols, which is ruled out only for up to "
            f"{limits.FUNCTION_PLAYERS} players"
        )
        is_small = case.n <= limits.FUNCTION_PLAYERS
        tally.doubt = case.evaluation.doubt(game.players, case.order) if is_small else unchecked
    tally.compare(SUM_OF_VALUES, total(first[1:]), game.at(game.roster.everyone) - game.at(0))
    sum_holds = tally.all_hold and not tally.doubt
    with suppress(Refuted):
        tally.compare(index_value(()), first[0], game.at(0), 0)
    if sum_holds and tally.witness:
        tally.fail_at_empty_set_only()


def definition_claim(definition: Definition | ListedDefinition) -> Claim:
    note = f"by {definition.name}"
    if isinstance(definition, ListedDefinition):
        run, obstacle = partial(_check_listed, definition), partial(_listed_obstacle, definition)
        route = Route("lattice", run, obstacle, "values", note)
    else:
        run, obstacle = partial(_check, definition), partial(_definition_obstacle, definition)
        route = Route("lattice", run, obstacle, note=note)
    return Claim("definition", (definition.name, "Moebius weights"), (route,), of_any_index=True)


def _definition_obstacle(definition: Definition, case: Case) -> Obstacle | None:
    unknowns = count_up_to(case.n, case.order)
    if definition.solves_a_system and unknowns > limits.FIT_UNKNOWNS:
        most = limits.FIT_UNKNOWNS
        return Obstacle(f"the least-squares fit has {count_text(unknowns)} unknowns, and takes up to {most}")
    return lattice.obstacle(case)


def _check(definition: Definition, case: Case, tally: Tally) -> None:
    """The other side is the value that users get or, on a large generic game, the weights written out."""
    n, order = case.n, case.order
    public = None
    if case.is_generic and case.index.has_weights and n > limits.GENERIC_VALUES_PLAYERS:
        tally.note = "checks the weights from which the values are computed"
    else:
        public = PublicValues(case, tally)
    compared = []
    for coalition, row in progress.track(definition.rows(n, order), count_up_to(n, order), definition.name):
        compared.append(coalition)
        for value in public.values(coalition) if public else [declared_row(case.index, n, order, coalition)]:
            tally.compare(index_value(case.game.roster.members(coalition)), row, value, coalition)
    require_every_coalition(compared, case, tally)


def _listed_obstacle(definition: ListedDefinition, case: Case) -> Obstacle | None:
    if not definition.is_rational and case.n > limits.SYMBOLIC_WEIGHT_PLAYERS:
        most = limits.SYMBOLIC_WEIGHT_PLAYERS
        return Obstacle(f"with weights that are not rational, this definition takes up to {most} players")
    if case.n > limits.LISTED_DEFINITION_PLAYERS:
        return Obstacle(f"this definition takes up to {limits.LISTED_DEFINITION_PLAYERS} players")
    return None


def _check_listed(definition: ListedDefinition, case: Case, tally: Tally) -> None:
    """Both sides are linear, so for all games it is enough to try the unanimity games: as dividends, and as tables."""
    roster = case.game.roster
    rows = list(definition.rows(roster, case.order))
    coalitions = [coalition for coalition, _ in rows]
    require_every_coalition(coalitions, case, tally)
    if not case.is_generic:
        public = PublicValues(case, tally)
        for coalition, row in rows:
            defined = total(multiply(weight, case.game.at(place)) for place, weight in row.items())
            for value in public.values(coalition):
                tally.compare(index_value(roster.members(coalition)), defined, value, coalition)
        return
    for carrier in progress.track(up_to(case.n, case.n), 1 << case.n, definition.name):
        sums = [total(weight for place, weight in row.items() if is_subset(carrier, place)) for _, row in rows]
        table = TableGame(roster, [ONE if is_subset(carrier, place) else ZERO for place in range(1 << case.n)])
        for game in (DividendGame(roster, {carrier: ONE}), table):
            values = list(map(interactions(game, case.index, case.order).at, coalitions))
            tally.compare_all(Equations({carrier: ONE}, "I({S})", coalitions, sums, values))


def declared_row(index: Index, n: int, order: int, coalition: int) -> Functional:
    """I(S) as a linear function of the game, from the index's rational weights."""
    size = coalition.bit_count()
    numbers = [weight.rational for weight in index.weights(n, order, size)]
    weights, denominator = over_common_denominator([0] * size + [x for x in numbers if x is not None])
    around = np.arange(1 << n) & coalition == coalition
    return Functional(np.where(around, weights[sizes(n)], 0), denominator).from_unanimity_games()
